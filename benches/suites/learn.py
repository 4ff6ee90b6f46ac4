"""The stochastic distance beside x-ted's plain one, training beside the distance alone and beside BEDL."""

import itertools
import subprocess
from collections.abc import Iterator
from pathlib import Path

import digits
from disturbed import Process, articles
from harness import SCRATCH, Command, Row, data, dtdsim, measure, output
from tree_workloads import brackets

from suites.ted import PEERS, Peer, install

FOLDER = SCRATCH / "learn"
MODEL = FOLDER / "trained.model"
ONE_PASS = ["--iterations", "1", "-o", str(MODEL)]


def write(name: str, lines: list[str]) -> Path:
    (FOLDER / name).write_text("".join(f"{line}\n" for line in lines))
    return FOLDER / name


def on_documents(x_ted: Command) -> Iterator[Row]:
    for workload in ["xml-novels", "xml-plays", "xml-articles"]:
        trees = brackets(workload)
        names = [f"{trees}:{line}" for line in range(1, len(trees.read_text().splitlines()) + 1)]
        pairs = write("pairs.tsv", [f"{a}\t{b}" for a, b in itertools.combinations(names, 2)])
        em = dtdsim("train-ed", "--pairs", pairs, *ONE_PASS, runs=1)
        peer = Peer("x-ted", x_ted, workload).time(limit=120)
        joint, normalised = (
            dtdsim("ted", trees, "--model", MODEL, "--score", s, runs=1) for s in ["joint", "normalised"]
        )
        yield Row("ted --model --score joint", workload, joint.cpu, joint.megabytes, "x-ted", peer.cpu)
        yield Row("ted --model", workload, normalised.cpu, normalised.megabytes, "x-ted", peer.cpu)
        remark = f"costs {em.cpu / joint.cpu:.1f} distances"
        yield Row("train-ed, one pass", workload, em.cpu, em.megabytes, "--score joint", joint.cpu, remark)
    two = dtdsim("train-ed", "--pairs", pairs, *ONE_PASS, threads=2, runs=1)
    yield Row("train-ed -j 2, one pass", workload, two.wall, two.megabytes, "-j 1", em.wall)
    two = dtdsim("ted", trees, "--model", MODEL, "--score", "joint", threads=2, runs=1)
    yield Row("ted -j 2 --model --score joint", workload, two.wall, two.megabytes, "-j 1", joint.wall)


def on_large_pairs() -> Iterator[Row]:
    article = articles("jats-plos", range(5000, 7000))[:1]
    python = "\t".join(brackets("large.pairs").read_text().splitlines()[:2])
    for workload, pairs in {
        f"an article of {article[0].count('{'):,} nodes, disturbed": Process(article).write_pairs(
            article, FOLDER / "a.tsv"
        ),
        "the first pair of large, 6,000 nodes": write("b.tsv", [python]),
    }.items():
        own = dtdsim("train-ed", "--pairs", pairs, *ONE_PASS, runs=1)
        yield Row("train-ed, one pass", workload, own.cpu, own.megabytes)


def on_strings(python: str | Path) -> Iterator[Row]:
    subprocess.run([python, "-m", "pip", "install", "-q", "proto-dist-ml==1.0.1"], check=True)
    columns = (data(f"trees/strings.{kind}").read_text().splitlines() for kind in ["labels", "bracket"])
    lines = [f"{label}\t{tree}" for label, tree in zip(*columns, strict=True)]
    train, test = write("train.bracket", lines[:100]), write("test.bracket", lines[100:])
    seconds, its_errors = subprocess.check_output(
        [python, PEERS / "bedl_peer.py", train, test], text=True
    ).split()
    own = dtdsim("train-ed", "--classes", train, "-o", MODEL)
    errors = round(100 * (1 - digits.share_right("--model", MODEL, "--train", train, "--", test)))
    remark = f"errors in 100: {errors}; BEDL: {its_errors}"
    yield Row(
        "train-ed --classes", "strings", own.wall, own.megabytes, "edist's BEDL", float(seconds), remark
    )


def on_digits(x_ted: Command) -> Iterator[Row]:
    train, test = digits.write_idx(digits.TRAIN), digits.write_idx(digits.TEST)
    training = dtdsim("train-ed", "--classes", train, "--iterations", "2", "-o", MODEL, runs=1)
    yield Row("train-ed --classes, two passes", "6,000 digits", training.cpu, training.megabytes)

    some = [
        [tree for _, tree in output("tree", digits.write_idx(part[::50]))]
        for part in [digits.TEST, digits.TRAIN]
    ]
    rows = output("ted", write("test.bracket", some[0]), "--against", write("train.bracket", some[1]))[1:]
    lines = [
        f"{a.split(':')[-1]} {int(b.split(':')[-1]) + len(some[0])} {distance}" for a, b, distance in rows
    ]
    sample = [*x_ted, write("both.bracket", some[0] + some[1])]
    start, peer = (measure([*sample, write("sample.dist", part)], runs=1).cpu for part in [[], lines])
    peer = (peer - start) * len(digits.TRAIN) * len(digits.TEST) / len(lines)

    workload, remark = "24 million digit pairs", f"x-ted timed on {len(lines):,} pairs"
    tenth = digits.write_idx(digits.TEST[::10])
    table = dtdsim(
        "ted", tenth, "--against", train, "--model", MODEL, "--score", "best", "--layout", "square", runs=1
    )
    yield Row(
        "ted --model --score best",
        workload,
        10 * table.cpu,
        table.megabytes,
        "x-ted",
        peer,
        f"{remark}, dtdsim on a tenth",
    )
    search = dtdsim("classify", "--model", MODEL, "--train", train, "--", test, runs=1)
    yield Row("classify --model", workload, search.cpu, search.megabytes, "x-ted", peer, remark)


def run() -> Iterator[Row]:
    FOLDER.mkdir(exist_ok=True)
    x_ted = install()["x-ted"]
    yield from on_documents(x_ted)
    yield from on_large_pairs()
    yield from on_strings(x_ted[0])
    yield from on_digits(x_ted)
