"""Reading XML: `matrix` and `tree` beside expat's xmlwf, which only checks the files."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from harness import Row, Timing, data, dtdsim, measure
from workloads import MAIN_CORPORA, copies, describe, documents

# Other vocabularies, with small files or large DTDs.
OTHER_CORPORA = ["tei-p4-perseus", "musicxml", "dita", "svg", "records", "docbook"]


def xmlwf(folders: list[Path]) -> Timing:
    """One process checks every file, goes on after a broken one, and reads no DTD."""
    files = [file for folder in folders for file in documents(folder)]
    return measure(["xmlwf", "-k", *files], runs=10, finding=2)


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
    yield beside_xmlwf("matrix --text --attr type", "5 corpora x 3", folders, peer)
    yield beside_xmlwf("tree", "5 corpora x 3", folders, peer)
    for corpus in OTHER_CORPORA:
        usual, large = data(corpus), copies(corpus, 10)
        row = beside_xmlwf("matrix", corpus, [usual], xmlwf([usual]))
        yield replace(row, remark=f"xmllint, which also reads the DTDs: {xmllint(usual).wall:.2g} s")
        yield beside_xmlwf("matrix", f"{corpus} x 10", [large], xmlwf([large]))
