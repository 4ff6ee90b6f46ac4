"""The inputs of the edit distance suites."""

import functools
import random
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path
from xml.etree import ElementTree

from harness import DTDSIM, SCRATCH, Command, data, output

REAL = [
    "swissprot",
    "python",
    "dblp",
    "bolzano",
    "large.pairs",
    "xml-novels",
    "xml-plays",
    "xml-articles",
    "small1000",
]
NEAR = ["near10.pairs", "near100.pairs"]
SHAPES = [f"shape-{shape}.pairs" for shape in ["left", "right", "binary", "random", "mixed", "zigzag"]]
# Made up here: 200,000 pairs of random trees with 3 to 12 nodes.
TINY = "tiny.pairs"


def brackets(workload: str) -> Path:
    return _tiny_trees() if workload == TINY else data(f"trees/{workload}.bracket")


@functools.cache
def distances(workload: str) -> Path:
    """The pairs by line numbers, and their distances, which the peers check."""
    if workload != TINY:
        return data(f"trees/{workload}.dist")
    rows, file = output("ted", *arguments(TINY))[1:], SCRATCH / "tiny.dist"
    file.write_text("".join(f"{2 * pair + 1} {2 * pair + 2} {row[2]}\n" for pair, row in enumerate(rows)))
    return file


@functools.cache
def _tiny_trees() -> Path:
    draw, file = random.Random(1), SCRATCH / "tiny.bracket"

    def tree(nodes: int) -> str:
        children, left = "", nodes - 1
        while left:
            size = draw.randint(1, left)
            children, left = children + tree(size), left - size
        return f"{{{draw.choice('abcdefgh')}{children}}}"

    file.write_text("".join(f"{tree(draw.randint(3, 12))}\n" for _ in range(400_000)))
    return file


def arguments(workload: str) -> list[str | Path]:
    """What makes `dtdsim ted` compute a workload's pairs."""
    if not workload.endswith(".pairs"):
        return [brackets(workload)]
    lines = brackets(workload).read_text().splitlines()
    pairs = SCRATCH / f"{workload}.tsv"
    pairs.write_text("".join(f"{a}\t{b}\n" for a, b in zip(lines[::2], lines[1::2], strict=True)))
    return ["--pairs", pairs]


def cost_table(workload: str, places: int) -> Path:
    """Random, asymmetric costs for all edits among a workload's 30 commonest labels."""
    draw = random.Random(1)
    counts = Counter(re.findall(r"\{([\w-]+)(?=[{}])", brackets(workload).read_text()))
    labels = ["", *(label for label, _ in counts.most_common(30))]
    rows = [f"{a}\t{b}\t{draw.uniform(0.5, 2):.{places}f}\n" for a in labels for b in labels if a != b]
    table = SCRATCH / f"{workload}.{places}.costs"
    table.write_text("from\tto\tcost\n" + "".join(rows))
    return table


def _maximal_subtrees(tree: str, least: int, most: int) -> Iterator[str]:
    end = 0
    starts: list[tuple[int, int]] = []
    spans, opened = [], 0
    for brace in re.finditer("[{}]", tree):
        if brace[0] == "{":
            starts.append((brace.start(), opened))
            opened += 1
        else:
            start, before = starts.pop()
            if least <= opened - before <= most:
                spans.append((start, brace.end()))
    for start, stop in sorted(spans):
        if start >= end:
            end = stop
            yield tree[start:stop]


def small_trees(count: int) -> Path:
    """Distinct subtrees of 20 to 60 nodes, from real documents of several kinds."""
    folders = ["jats-elife", "jats-plos", "shakespeare", "tei-dracor", "musicxml", "docbook", "xhtml"]
    command: Command = [DTDSIM, "tree", "-q", "--text", "--catalog", data("schemas/catalog.xml")]
    printed = subprocess.run([*command, *map(data, folders)], capture_output=True, text=True, check=False)
    found = {subtree for tree in printed.stdout.splitlines() for subtree in _maximal_subtrees(tree, 20, 60)}
    found.update(brackets("small1000").read_text().splitlines())
    file = SCRATCH / f"small{count}.bracket"
    file.write_text("\n".join(random.Random(1).sample(sorted(found), count)) + "\n")
    return file


def two_combs(levels: int, edits: int, labels: str) -> Path:
    """A spine with a leaf on either side of each level, before and after random edits at any depth."""
    draw = random.Random(1)

    def leaf() -> str:
        return f"{{{draw.choice(labels)}}}"

    # What each level has before the next one, and after it.
    old = [(f"{{{draw.choice(labels)}{leaf()}", f"{leaf()}}}") for _ in range(levels)]
    new = old.copy()
    for edit, level in enumerate(draw.sample(range(1, levels), edits)):
        before, after = old[level]
        relabelled, unwrapped = ("{new" + before[2:], after), (before[2:], after[:-1])
        new[level] = [relabelled, unwrapped, (before + leaf(), after), (before, "}")][edit % 4]
    file = SCRATCH / f"comb-{levels}-{edits}-{labels}.bracket"
    with file.open("w") as out:
        for comb in [old, new]:
            print(*(before for before, _ in comb), *(after for _, after in comb[::-1]), sep="", file=out)
    return file


def two_versions(elements: int, edits: int) -> list[Path]:
    """Plays joined into one document, before and after random relabellings, unwrappings and wrappings."""
    old, size = ElementTree.Element("PLAYS"), 1
    for file in sorted(data("shakespeare").rglob("*.xml")):
        if size < elements:
            old.append(ElementTree.parse(file).getroot())
            size += sum(1 for _ in old[-1].iter())
    new, draw = deepcopy(old), random.Random(1)
    for edit in range(edits):
        parent = draw.choice([element for element in new.iter() if len(element)])
        at = draw.randrange(len(parent))
        if edit % 3 == 0:
            parent[at].tag = "NOTE"
        elif edit % 3 == 1:
            parent[at : at + 1] = list(parent[at])
        else:
            wrapper = ElementTree.Element("GROUP")
            wrapper.extend(parent[at : at + 3])
            parent[at : at + 3] = [wrapper]
    files = [SCRATCH / f"{version}-{elements}-{edits}.xml" for version in ["old", "new"]]
    for root, file in zip([old, new], files, strict=True):
        ElementTree.ElementTree(root).write(file, encoding="utf-8")
    return files
