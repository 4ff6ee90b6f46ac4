"""Larger inputs, made from the real corpora."""

import os
import shutil
import subprocess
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


def standalone(corpus: str) -> Path:
    """A corpus's well-formed documents with their entities expanded and no DOCTYPE, so that no tool reads a DTD."""
    folder = SCRATCH / f"{corpus}-standalone"
    if not folder.exists():
        folder.mkdir(parents=True)
        environment = {**os.environ, "XML_CATALOG_FILES": str(data("schemas/catalog.xml"))}
        options = ["--nonet", "--loaddtd", "--noent", "--dropdtd", "--encode", "UTF-8"]
        for number, file in enumerate(documents(data(corpus))):
            run = subprocess.run(
                ["xmllint", *options, file], capture_output=True, env=environment, check=False
            )
            if run.returncode == 0 and b"error" not in run.stderr:
                (folder / f"{number:04}.xml").write_bytes(run.stdout)
    return folder


def write_dump(path: Path, megabytes: int) -> None:
    """The dictionary's records, over and over under one root."""
    text = next(data("records").rglob("kanjidic*.xml")).read_bytes()
    start, end = text.index(b"<character>"), text.rindex(b"</kanjidic2>")
    with path.open("wb") as dump:
        dump.write(text[:start])
        while dump.tell() < megabytes * 1e6:
            dump.write(text[start:end])
        dump.write(text[end:])
