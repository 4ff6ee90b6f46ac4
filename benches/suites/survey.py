"""`stats`, `audit` and `classify` beside `matrix`, and `audit` beside xmllint."""

from collections.abc import Iterator
from pathlib import Path

from harness import Row, data, dtdsim, measure
from workloads import collections, copies, describe, documents

COMMANDS = [["stats"], ["audit"], ["classify", "--leave-one-out"]]


def beside_matrix(name: str, inputs: list[Path], runs: int) -> Iterator[Row]:
    plain, workload = dtdsim("matrix", *inputs, runs=runs), f"{name}: {describe(inputs)}"
    for command in COMMANDS:
        own = dtdsim(*command, *inputs, runs=runs)
        remark = f"takes {own.wall / plain.wall:.1f}x as long"
        yield Row(" ".join(command), workload, own.wall, own.megabytes, "plain `matrix`", plain.wall, remark)


def beside_xmllint(corpus: str) -> Row:
    peer = measure(["xmllint", "--nonet", "--noout", "--valid", *documents(data(corpus))], runs=1)
    own = dtdsim("audit", *collections(data(corpus)))
    workload = f"{corpus}: {describe([data(corpus)])}"
    return Row("audit", workload, own.wall, own.megabytes, "`xmllint --valid`", peer.wall)


def run() -> Iterator[Row]:
    yield beside_xmllint("jats-elife")
    yield beside_xmllint("shakespeare")
    for corpus in ["jats-elife", "tei-dracor", "svg"]:
        yield from beside_matrix(corpus, collections(data(corpus)), runs=5)
    # Thousands of documents in one collection show what grows with their number.
    for corpus, other in [("jats-elife", "jats-plos"), ("tei-sonetos", "dita")]:
        yield from beside_matrix(f"{corpus} x20 and {other}", [copies(corpus, 20), data(other)], runs=2)
