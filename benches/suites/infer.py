"""`infer` beside trang, and the commands that share its evidence. `held_out.py` compares the schemas."""

from collections.abc import Iterator
from pathlib import Path

from harness import SCRATCH, Row, data, dtdsim, measure
from workloads import copies, describe, documents, standalone

CORPORA = ["jats-elife", "jats-plos", "musicxml", "tei-dracor", "tei-eltec-spa", "shakespeare", "records"]


def infer(name: str, folder: Path) -> Row:
    ours = dtdsim("infer", folder, runs=5)
    trang = measure(["trang", "-I", "xml", *documents(folder), SCRATCH / "trang.rnc"], runs=2)
    remark = f"{trang.cpu / ours.cpu:.3g} times in processor seconds; trang takes {trang.megabytes:.0f} MB"
    return Row(
        "infer -j1", f"{name}: {describe([folder])}", ours.wall, ours.megabytes, "trang", trang.wall, remark
    )


def run() -> Iterator[Row]:
    for corpus in CORPORA:
        yield infer(corpus, standalone(corpus))
    plays, many_plays = data("tei-dracor"), copies("tei-dracor", 17)
    yield infer("DraCor repeated", many_plays)
    commands: dict[str, list[str | Path]] = {
        "infer --subset tei_all.rng": ["infer", "--subset", data("schemas/tei-p5/tei_all.rng")],
        "audit --against": ["audit", "--top", "0", "--against", plays, "--"],
        "find sp/stage": ["find", "sp/stage"],
        "stats --fields": ["stats", "--fields"],
    }
    for name, command in commands.items():
        timing = dtdsim(*command, many_plays)
        yield Row(f"{name} -j1", f"DraCor repeated: {describe([many_plays])}", timing.wall, timing.megabytes)
