#!/usr/bin/env python3
"""Infers a schema from half of each corpus, with dtdsim and with trang, and has jing judge both.

It counts the documents of the other half that are valid, and the planted errors that are caught.
"""

import argparse
import random
import subprocess
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from harness import DTDSIM, SCRATCH
from workloads import documents, standalone

CORPORA = ["jats-elife", "jats-plos", "musicxml", "tei-dracor", "tei-eltec-spa", "tei-sonetos", "shakespeare"]
CORPORA += ["docbook", "dita", "svg", "xhtml"]
PLANTED_OF_EACH_KIND = 100
# Errors are planted in so many documents, the smallest that both schemas allow.
HOSTS = 12

# Each way to spoil a document, by the markup that it spoils, so that common markup does not crowd out the rest.
Spoilers = dict[str, list[Callable[[], None]]]


def misspellings(root: Element) -> Spoilers:
    """Drops the second letter of an attribute's value, or of a leaf's text, where that is one word."""

    def in_attribute(element: Element, name: str, word: str) -> Callable[[], None]:
        return lambda: element.set(name, word[0] + word[2:])

    def in_text(element: Element, word: str) -> Callable[[], None]:
        return lambda: setattr(element, "text", word[0] + word[2:])

    def is_word(value: str) -> bool:
        return len(value) > 2 and value.replace("-", "").isalpha()

    found: Spoilers = defaultdict(list)
    for element in root.iter():
        for name, value in element.items():
            if is_word(value):
                found[f"{element.tag}@{name}"].append(in_attribute(element, name, value))
        if len(element) == 0 and is_word(text := element.text or ""):
            found[element.tag].append(in_text(element, text))
    return found


def omissions(root: Element) -> Spoilers:
    """Removes the only child of some name."""

    def omit(parent: Element, child: Element) -> Callable[[], None]:
        return lambda: parent.remove(child)

    found: Spoilers = defaultdict(list)
    for parent in root.iter():
        for child in {child.tag: child for child in parent}.values():
            if sum(other.tag == child.tag for other in parent) == 1:
                found[f"{parent.tag}/{child.tag}"].append(omit(parent, child))
    return found


def swaps(root: Element) -> Spoilers:
    """Swaps two neighbours of different names."""

    def swap(parent: Element, at: int) -> Callable[[], None]:
        return lambda: parent.__setitem__(slice(at, at + 2), [parent[at + 1], parent[at]])

    found: Spoilers = defaultdict(list)
    for parent in root.iter():
        for at in range(len(parent) - 1):
            if parent[at].tag != parent[at + 1].tag:
                found[f"{parent.tag}/{parent[at].tag}+{parent[at + 1].tag}"].append(swap(parent, at))
    return found


KINDS = {"misspelt": misspellings, "missing": omissions, "order": swaps}


def invalid(schema: Path, files: list[Path]) -> set[Path]:
    report = subprocess.run(["jing", schema, *files], capture_output=True, text=True, check=False)
    named = {Path(line.split(":")[0]) for line in report.stdout.splitlines()}
    if not named <= set(files):
        raise SystemExit(f"jing cannot use {schema}:\n{report.stdout[:1000]}")
    return named


def plant(hosts: list[Path], folder: Path, draw: random.Random) -> list[Path]:
    planted = []
    for kind, spoilers_of in KINDS.items():
        for number in range(PLANTED_OF_EACH_KIND if hosts else 0):
            tree = ElementTree.parse(draw.choice(hosts))
            if spoilers := spoilers_of(tree.getroot()):
                draw.choice(spoilers[draw.choice(sorted(spoilers))])()
                planted.append(folder / f"{kind}-{number}.xml")
                tree.write(planted[-1], encoding="utf-8")
    return planted


def compare(corpus: str, seed: int) -> list[str]:
    draw = random.Random(seed)
    files = documents(standalone(corpus))
    draw.shuffle(files)
    seen, unseen = files[::2], files[1::2]
    folder = SCRATCH / "held-out" / f"{corpus}-{seed}"
    folder.mkdir(parents=True, exist_ok=True)
    ours, theirs = folder / "dtdsim.rng", folder / "trang.rng"
    subprocess.run([DTDSIM, "-q", "infer", *seen, "-o", ours], check=True)
    subprocess.run(["trang", "-I", "xml", *seen, theirs], check=True)

    refused = [invalid(schema, files) for schema in (ours, theirs)]
    allowed = set(files) - refused[0] - refused[1]
    planted = plant(sorted(allowed, key=lambda file: (file.stat().st_size, file))[:HOSTS], folder, draw)
    caught = [invalid(schema, planted) for schema in (ours, theirs)]
    row = [corpus, str(seed), str(len(unseen)), *(str(len(set(unseen) - own)) for own in refused)]
    for kind in KINDS:
        row += [str(sum(file.name.startswith(kind) for file in own)) for own in caught]
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", default=CORPORA)
    parser.add_argument("--seeds", type=int, nargs="+", default=[11])
    options = parser.parse_args()
    pairs = [f"{what} {tool}" for what in ("valid", *KINDS) for tool in ("dtdsim", "trang")]
    print("corpus", "seed", "unseen", *pairs, sep="\t")
    for corpus in options.corpora:
        for seed in options.seeds:
            print(*compare(corpus, seed), sep="\t", flush=True)


if __name__ == "__main__":
    main()
