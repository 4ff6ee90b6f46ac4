"""RELAX NG: `audit` beside jing, and what a schema adds to `matrix`."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from harness import SCRATCH, Row, data, dtdsim, measure

TEI_ALL = data("schemas/tei-p5/tei_all.rng")


def collections(corpus: Path) -> list[Path]:
    return sorted(path for path in corpus.iterdir() if path.is_dir())


def repeated(name: str, times: int) -> Path:
    """A corpus whose collections hold each of their documents `times` times."""
    corpus = SCRATCH / f"{name}-{times}x"
    if not corpus.exists():
        for collection in collections(data(name)):
            for copy in range(times):
                shutil.copytree(collection, corpus / collection.name / str(copy))
    return corpus


def describe(name: str, corpus: Path) -> str:
    sizes = [path.stat().st_size for path in corpus.rglob("*.xml")]
    return f"{name}, {len(sizes):,} files, {sum(sizes) / 1e6:.0f} MB"


def audit(name: str, corpus: Path, schema: Path) -> Row:
    ours = dtdsim("audit", "--schema", schema, *collections(corpus))
    jing = measure(["jing", "-i", schema, *sorted(corpus.rglob("*.xml"))], runs=2)
    remark = f"{jing.cpu / ours.cpu:.3g} times in processor seconds"
    command = f"audit -j1 --schema {schema.name}"
    return Row(command, describe(name, corpus), ours.wall, ours.megabytes, "jing -i", jing.wall, remark)


def matrix(name: str, corpus: Path, schema: Path) -> Row:
    typed, free = (dtdsim("matrix", "--schema", choice, *collections(corpus)) for choice in (schema, "none"))
    remark = f"takes {typed.cpu / free.cpu:.3g} times the processor seconds"
    command = f"matrix -j1 --schema {schema.name}"
    return Row(command, describe(name, corpus), typed.wall, typed.megabytes, "--schema none", free.wall, remark)


def run() -> Iterator[Row]:
    plays, novels = repeated("tei-dracor", 17), repeated("tei-eltec-spa", 9)
    yield audit("DraCor", data("tei-dracor"), TEI_ALL)
    yield audit("DraCor repeated", plays, TEI_ALL)
    yield audit("ELTeC", data("tei-eltec-spa"), data("tei-eltec-spa/eltec-1.rng"))
    yield matrix("DraCor repeated", plays, TEI_ALL)
    yield matrix("ELTeC repeated", novels, TEI_ALL)
    for schema in (TEI_ALL, data("schemas/docbook/5.0/docbook.rng")):
        loading = dtdsim("tree", "--schema", schema, next(data("tei-sonetos").rglob("*.xml")), runs=9)
        yield Row(f"tree --schema {schema.name}", "loading the schema", loading.wall, loading.megabytes)
