"""`--measure local`, `stats`, `audit` and `classify` beside plain `matrix`."""

import itertools
from collections.abc import Iterator
from pathlib import Path

from harness import SCRATCH, Row, data, dtdsim
from workloads import collections, copies, describe, documents

COMMANDS = [["matrix", "--measure", "local"], ["stats"], ["audit"], ["classify", "--leave-one-out"]]


def beside_matrix(name: str, inputs: list[Path], runs: int) -> Iterator[Row]:
    plain, workload = dtdsim("matrix", *inputs, runs=runs), f"{name}: {describe(inputs)}"
    for command in COMMANDS:
        own = dtdsim(*command, *inputs, runs=runs)
        remark = f"takes {own.wall / plain.wall:.1f}x as long"
        yield Row(" ".join(command), workload, own.wall, own.megabytes, "plain `matrix`", plain.wall, remark)


def many_collections(count: int) -> Row:
    """Leave-one-out among collections of eight articles each."""
    articles = itertools.cycle(documents(data("jats-elife")) + documents(data("jats-plos")))
    manifest = SCRATCH / f"journals-{count}.tsv"
    manifest.parent.mkdir(parents=True, exist_ok=True)
    rows = (f"{next(articles)}\tjournal{number // 8}\n" for number in range(8 * count))
    manifest.write_text("".join(rows))
    own = dtdsim("classify", "--leave-one-out", "--group-by", manifest, runs=1)
    return Row("classify --leave-one-out", f"{count} collections of 8 articles", own.wall, own.megabytes)


def run() -> Iterator[Row]:
    yield many_collections(30)
    yield many_collections(300)
    for corpus in ["jats-elife", "tei-dracor", "svg"]:
        yield from beside_matrix(corpus, collections(data(corpus)), runs=5)
    # Thousands of documents in one collection show what grows with their number.
    for corpus, other in [("jats-elife", "jats-plos"), ("tei-sonetos", "dita")]:
        yield from beside_matrix(f"{corpus} x20 and {other}", [copies(corpus, 20), data(other)], runs=2)
