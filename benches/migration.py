#!/usr/bin/env python3
"""Trains on a real migration from TEI P4 to P5, and looks for errors planted in other files of it."""

import argparse
import csv
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple
from xml.parsers import expat

from harness import DTDSIM, SCRATCH, data, dtdsim

FOLDER = SCRATCH / "migration"
MODEL = FOLDER / "tei.model"
FIRST_ROWS = 5

Row = dict[str, str]


class Element(NamedTuple):
    """An element within `text`, with the offsets of its start tag and of its end tag."""

    name: str
    start: int
    end: int
    words: tuple[str, ...]


def elements(xml: bytes) -> list[Element]:
    parser = expat.ParserCreate()
    found: list[Element] = []
    opened: list[tuple[str, int, int]] = []
    words: list[str] = []

    def close(name: str) -> None:
        _, start, first_word = opened.pop()
        if any(outer == "text" for outer, *_ in opened):
            found.append(Element(name, start, parser.CurrentByteIndex, tuple(words[first_word:][:8])))

    parser.StartElementHandler = lambda name, _: opened.append((name, parser.CurrentByteIndex, len(words)))
    parser.EndElementHandler = close
    parser.CharacterDataHandler = lambda text: words.extend(text.split())
    parser.Parse(xml, True)
    return found


def dropped(xml: bytes, element: Element) -> bytes:
    return xml[: element.start] + xml[xml.index(b">", element.end) + 1 :]


def renamed(xml: bytes, element: Element, name: str) -> bytes:
    old, new = element.name.encode(), name.encode()
    is_empty_tag = xml[: element.end].endswith(b"/>") and xml.count(b"<", element.start, element.end) == 1
    if not is_empty_tag:
        xml = xml[: element.end] + xml[element.end :].replace(old, new, 1)
    return xml[: element.start] + xml[element.start :].replace(old, new, 1)


def diff(a: Path, b: Path, *options: str | Path) -> list[Row]:
    run = subprocess.run([DTDSIM, "-q", "diff", a, b, *options], capture_output=True, text=True, check=False)
    if run.returncode > 1:
        sys.exit(run.stderr)
    return list(csv.DictReader(run.stdout.splitlines(), delimiter="\t"))


def counts(rows: list[Row], side: str, label: str, edits: set[str]) -> Counter[tuple[str, ...]]:
    """How often each kind of these edits befalls `label`."""
    kinds: Counter[tuple[str, ...]] = Counter()
    for row in rows:
        if row[side] == label and row["edit"] in edits:
            kinds[row["edit"], row["from"], row["to"]] += int(row["count"])
    return kinds


def is_found(a: Path, planted: bytes, clean: list[Row], side: str, label: str, edits: set[str]) -> bool:
    """Whether one of the first rows has an edit of `label` that the file did not have before."""
    (FOLDER / "planted.xml").write_bytes(planted)
    rows = diff(a, FOLDER / "planted.xml", "--model", MODEL)
    new = counts(rows, side, label, edits) - counts(clean, side, label, edits)
    return any(kind in new for kind in counts(rows[:FIRST_ROWS], side, label, edits))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", default="test.tsv", help="the pairs to plant errors in")
    parser.add_argument("--errors", type=int, default=5, help="of each kind in each file")
    options = parser.parse_args()
    FOLDER.mkdir(parents=True, exist_ok=True)
    csv.field_size_limit(1 << 30)
    source, draw = data("tei-p4-p5"), random.Random(0)
    training = dtdsim("train-ed", "--pairs", source / "train.tsv", "-o", MODEL, runs=1)
    print(f"training\t{training.cpu:.1f} s\t{training.megabytes:.0f} MB", flush=True)

    rows: Counter[str] = Counter()
    trials: dict[str, list[bool]] = {"dropped note": [], "wrong renaming": []}
    for line in (source / options.pairs).read_text().splitlines()[1:]:
        a, b = (source / name for name in line.split("\t"))
        clean, xml, before = diff(a, b, "--model", MODEL), b.read_bytes(), " ".join(a.read_text().split())
        rows.update(model=len(clean), plain=len(diff(a, b)), structure=len(diff(a, b, "--structure")))
        inside = elements(xml)
        # A note that the old file lacks cannot have been lost in converting it.
        notes = [e for e in inside if e.name == "note" and e.words and " ".join(e.words[:2]) in before]
        for note in draw.sample(notes, min(len(notes), options.errors)):
            trials["dropped note"].append(is_found(a, dropped(xml, note), clean, "from", "note", {"delete"}))
        for element in draw.sample(inside, options.errors):
            name = draw.choice(sorted({other.name for other in inside} - {element.name}))
            edits = {"relabel", "keep", "wrap", "insert"}
            planted = renamed(xml, element, name)
            trials["wrong renaming"].append(is_found(a, planted, clean, "to", name, edits))
    print(*(f"rows, {kind}\t{count}" for kind, count in rows.items()), sep="\n")
    for kind, found in trials.items():
        print(f"{kind} in the first {FIRST_ROWS} rows\t{sum(found)} of {len(found)}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
