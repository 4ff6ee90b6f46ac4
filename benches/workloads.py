"""Larger inputs, made from the real corpora."""

import shutil
from pathlib import Path

from harness import SCRATCH, data

MAIN_CORPORA = ["shakespeare", "tei-eltec-spa", "jats-elife", "jats-plos", "tei-dracor"]
EXTENSIONS = {".xml", ".dita", ".svg", ".html", ".musicxml"}


def copies(corpus: str, count: int) -> Path:
    """A folder that holds `count` copies of a corpus."""
    folder = SCRATCH / f"{corpus}-x{count}"
    for copy in range(count):
        if not (folder / str(copy)).exists():
            shutil.copytree(data(corpus), folder / str(copy), copy_function=shutil.copyfile)
    return folder


def collections(corpus: Path) -> list[Path]:
    return sorted(path for path in corpus.iterdir() if path.is_dir())


def documents(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix in EXTENSIONS)


def describe(folders: list[Path]) -> str:
    sizes = [file.stat().st_size for folder in folders for file in documents(folder)]
    return f"{len(sizes):,} files, {sum(sizes) / 1e6:,.0f} MB"
