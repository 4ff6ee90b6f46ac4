"""Reading XML: `matrix` and `tree` beside expat's xmlwf and pugixml, which only parse the files."""

import subprocess
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from harness import REPOSITORY, SCRATCH, Row, Timing, data, dtdsim, measure
from workloads import MAIN_CORPORA, copies, describe, documents

# Other vocabularies, with small files or large DTDs.
OTHER_CORPORA = ["tei-p4-perseus", "musicxml", "dita", "svg", "records", "docbook"]


def xmlwf(folders: list[Path]) -> Timing:
    """One process checks every file, goes on after a broken one, and reads no DTD."""
    files = [file for folder in folders for file in documents(folder)]
    return measure(["xmlwf", "-k", *files], runs=10, finding=2)


def pugixml(folders: list[Path]) -> Timing:
    """One process builds the tree of each file with the default options. It reads no DTD, and checks little."""
    program, source = SCRATCH / "pugixml", REPOSITORY / "benches" / "peers" / "pugixml.cpp"
    subprocess.run(["c++", "-O2", source, "-lpugixml", "-o", program], check=True)
    return measure([program, *(file for folder in folders for file in documents(folder))], runs=10)


def xmllint(folder: Path) -> Timing:
    return measure(["xmllint", "--noout", "--nonet", "--loaddtd", "--stream", *documents(folder)], runs=1)


def beside_xmlwf(command: str, workload: str, folders: list[Path], peer: Timing, threads: int = 1) -> Row:
    ours = dtdsim(*command.split(), *folders, threads=threads, runs=10)
    label = f"{command} -j{threads}"
    return Row(label, f"{workload}: {describe(folders)}", ours.wall, ours.megabytes, "xmlwf", peer.wall)


def run() -> Iterator[Row]:
    folders = [copies(corpus, 3) for corpus in MAIN_CORPORA]
    peer = xmlwf(folders)
    for threads in (1, 2):
        yield beside_xmlwf("matrix", "5 corpora x 3", folders, peer, threads)
    yield beside_xmlwf("tree", "5 corpora x 3", folders, peer)
    plain = dtdsim("matrix", *folders, runs=10)
    workload = f"5 corpora x 3: {describe(folders)}"
    yield Row("matrix -j1", workload, plain.wall, plain.megabytes, "pugixml", pugixml(folders).wall)
    for command in ("stats", "matrix --text", "matrix --attr type", "matrix --text=content"):
        own = dtdsim(*command.split(), *folders, runs=3 if "content" in command else 10)
        remark = f"takes {own.wall / plain.wall:.2f}x as long"
        yield Row(f"{command} -j1", workload, own.wall, own.megabytes, "plain `matrix`", plain.wall, remark)
    for corpus in OTHER_CORPORA:
        usual, large = data(corpus), copies(corpus, 10)
        row = beside_xmlwf("matrix", corpus, [usual], xmlwf([usual]))
        yield replace(row, remark=f"xmllint, which also reads the DTDs: {xmllint(usual).wall:.2g} s")
        yield beside_xmlwf("matrix", f"{corpus} x 10", [large], xmlwf([large]))
