"""RELAX NG: `audit` beside jing, and what a schema adds to `matrix`."""

from collections.abc import Iterator
from pathlib import Path

from harness import Row, data, dtdsim, measure
from workloads import copies, describe, documents


def audit(name: str, folder: Path, schema: Path) -> Iterator[Row]:
    jing = measure(["jing", schema, *documents(folder)], runs=2)
    for threads in (1, 2):
        ours = dtdsim("audit", "--schema", schema, folder, threads=threads)
        command = f"audit -j{threads} --schema {schema.name}"
        workload = f"{name}: {describe([folder])}"
        remark = f"{jing.cpu / ours.cpu:.3g} times in processor seconds"
        yield Row(command, workload, ours.wall, ours.megabytes, "jing", jing.wall, remark)


def matrix(name: str, folder: Path, schema: Path) -> Row:
    collections = sorted(folder.iterdir())
    typed, free = (dtdsim("matrix", "--schema", choice, *collections) for choice in (schema, "none"))
    command = f"matrix -j1 --schema {schema.name}"
    workload = f"{name}: {describe([folder])}"
    remark = f"takes {typed.wall / free.wall:.3g} times as long"
    return Row(command, workload, typed.wall, typed.megabytes, "--schema none", free.wall, remark)


def run() -> Iterator[Row]:
    tei_all = data("schemas/tei-p5/tei_all.rng")
    plays, novels = copies("tei-dracor", 17), copies("tei-eltec-spa", 9)
    yield from audit("DraCor", data("tei-dracor"), tei_all)
    yield from audit("DraCor repeated", plays, tei_all)
    yield matrix("DraCor repeated", plays, tei_all)
    yield matrix("ELTeC repeated", novels, tei_all)
    sonnet = documents(data("tei-sonetos"))[0]
    for schema in (tei_all, data("schemas/docbook/5.0/docbook.rng")):
        loading = dtdsim("tree", "--schema", schema, sonnet, runs=9)
        workload = "loading the schema, and one sonnet"
        yield Row(f"tree --schema {schema.name}", workload, loading.wall, loading.megabytes)
