"""Every command, option family and format, on tiny inputs and on the corpora of other vocabularies."""

import re
from collections.abc import Iterator
from pathlib import Path

from harness import DTDSIM, REPOSITORY, SCRATCH, Row, data, dtdsim, measure
from workloads import collections, copies, describe

SAMPLES = REPOSITORY / "corpora"


def tiny() -> Iterator[Row]:
    """On the samples, a run is little more than its start."""
    start, folders, fixtures = dtdsim("--version", runs=20), collections(SAMPLES), REPOSITORY / "fixtures"
    runs: dict[str, list[str | Path]] = {
        **{command: [*folders] for command in ("matrix", "stats", "audit", "ted", "tree")},
        "explain": [*folders[:2]],
        "classify": ["--train", *folders, "--", folders[0]],
        "fit": [*folders, "-o", SCRATCH / "tiny.profile"],
        "schema": [REPOSITORY / "dtds/literary.dtd"],
        "diff": [fixtures / "edit/draft.xml", fixtures / "edit/final.xml"],
        "train-ed": ["--pairs", fixtures / "vendors/pairs.tsv"],
        "completions": ["bash"],
        "man": [],
    }
    for command, arguments in runs.items():
        own = dtdsim(command, *arguments, runs=20)
        yield Row(command, "the samples", own.wall, own.megabytes, "`--version`", start.wall)


def beside(command: str, base: str, inputs: list[Path], workload: str) -> Row:
    own, baseline = (dtdsim(*words.split(), *inputs, runs=2) for words in (command, base))
    shown = re.sub(r" -o \S+", "", command)
    return Row(shown, workload, own.wall, own.megabytes, f"`{base}`", baseline.wall)


def growing() -> Iterator[Row]:
    """Ten times the files should take no more than ten times as long, or a hundred for all pairs."""
    commands = ["tree", "stats", "audit", "classify --leave-one-out --train", f"fit -o {SCRATCH}/x.profile"]
    for corpus in ("musicxml", "docbook"):
        usual = collections(data(corpus))
        large = [copies(f"{corpus}/{folder.name}", 10) for folder in usual]
        for command in ["explain", *commands]:
            count = 2 if command == "explain" else None
            small, big = (dtdsim(*command.split(), *inputs[:count], runs=2) for inputs in (usual, large))
            workload = f"{corpus} x 10: {describe(large[:count])}"
            yield Row(command.split()[0], workload, big.wall, big.megabytes, "a tenth of it", small.wall)
    one = copies("dita", 1)
    for command in ["ted", "matrix --each"]:
        small, big = (dtdsim(*command.split(), folder, runs=1) for folder in (one, copies("dita", 10)))
        workload = "dita x 10: 100 times the pairs"
        yield Row(command, workload, big.wall, big.megabytes, "a tenth of it", small.wall)


def sizes(corpus: str) -> Iterator[tuple[str, list[Path]]]:
    """The samples, a corpus and ten times that, each as a name and its collections."""
    usual = collections(data(corpus))
    yield "the samples", collections(SAMPLES)
    yield corpus, usual
    yield f"{corpus} x 10", [copies(f"{corpus}/{folder.name}", 10) for folder in usual]


def options() -> Iterator[Row]:
    views = ["--root body --ignore note --unwrap hi --namespaces", "--text=content", "--schema none"]
    for name, inputs in sizes("tei-p4-perseus"):
        for option in [*views, "--all --smooth 1", "--group-by title"]:
            yield beside(f"matrix {option}", "matrix", inputs, name)
    edits = ["--normalise", "--ops subtree", "--top 3", "--within 1000", "--cluster", "--text=content"]
    for name, inputs in sizes("dita"):
        yield from (beside(f"ted {option}", "ted", inputs, name) for option in edits)
        yield beside("classify --by ted --leave-one-out --train", "ted", inputs, name)
        yield beside(f"train-ed --iterations 1 -o {SCRATCH}/x.model --classes", "ted", inputs, name)
    records = collections(data("records"))
    for command in ["explain", "explain --measure cosine", "stats", "audit"]:
        yield beside(f"{command} --text=content", "matrix --text=content", records, "records")


def formats() -> Iterator[Row]:
    base = "matrix --each --measure js"
    for workload, inputs in sizes("svg"):
        for name in ["table", "csv", "json", "markdown", "phylip", "newick", "svg", "html"]:
            yield beside(f"{base} --format {name}", base, inputs, workload)
    old, new = data("schemas/docbook/4.5/docbookx.dtd"), data("schemas/docbook/5.0/docbook.rng")
    loading = measure(["xmllint", "--noout", "--dtdvalid", old, _empty_paragraph()])
    for name in ["tsv", "dot"]:
        own = dtdsim("schema", old, "--format", name)
        yield Row(
            f"schema --format {name}",
            "DocBook 4.5",
            own.wall,
            own.megabytes,
            "xmllint loading it",
            loading.wall,
        )
    own, alone = dtdsim("schema", old, "--against", new), dtdsim("schema", new)
    yield Row(
        "schema --against", "DocBook 4.5 and 5.0", own.wall, own.megabytes, "`schema` on 5.0", alone.wall
    )


def _empty_paragraph() -> Path:
    (SCRATCH / "para.xml").write_text("<para/>")
    return SCRATCH / "para.xml"


def library() -> Iterator[Row]:
    example = ["env", "RAYON_NUM_THREADS=1", str(DTDSIM.parent / "examples" / "compare")]
    for command, corpus in (("matrix", "musicxml"), ("ted", "svg")):
        for name, inputs in sizes(corpus):
            own, baseline = measure([*example, command, *inputs]), dtdsim(command, *inputs)
            shown = f"examples/compare.rs {command}"
            yield Row(shown, name, own.wall, own.megabytes, f"`{command}`", baseline.wall)


def run() -> Iterator[Row]:
    for part in (tiny, growing, options, formats, library):
        yield from part()
