"""A long-running caller of the Rust library."""

from collections.abc import Iterator

from harness import DTDSIM, Row, measure


def run() -> Iterator[Row]:
    for texts in (100_000, 1_000_000):
        timing = measure([DTDSIM.parent / "examples" / "fresh_readers", str(texts)], runs=1)
        workload = f"{texts:,} distinct texts and names"
        yield Row("examples/fresh_readers.rs", workload, timing.wall, timing.megabytes)
