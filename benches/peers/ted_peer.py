"""`ted_peer.py x-ted|edist TREES DISTANCES` recomputes the distances with a package, and prints the seconds."""

import importlib
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple


class Tree(NamedTuple):
    """Nodes in preorder."""

    labels: list[str]
    parents: list[int]
    children: list[list[int]]


def parse(brackets: str) -> Tree:
    tree, parent = Tree([], [], []), -1
    for token in re.findall(r"\{[^{}]*|\}", brackets):
        if token == "}":
            parent = tree.parents[parent]
            continue
        node = len(tree.labels)
        tree.labels.append(token[1:])
        tree.parents.append(parent)
        tree.children.append([])
        if parent >= 0:
            tree.children[parent].append(node)
        parent = node
    return tree


def measure(package: str) -> Callable[[Tree, Tree], int]:
    if package == "x-ted":
        x_ted = importlib.import_module("xted").x_ted_compute
        return lambda a, b: int(x_ted(a.parents, a.labels, b.parents, b.labels))
    edist = importlib.import_module("edist.ted").standard_ted
    return lambda a, b: int(edist(a.labels, a.children, b.labels, b.children))


def main(package: str, trees_file: str, distances_file: str) -> int:
    distance = measure(package)
    # x-ted imports more on its first call, which belongs to its start.
    distance(parse("{a}"), parse("{b}"))
    trees = [parse(line) for line in Path(trees_file).read_text().splitlines()]
    start = time.process_time()
    for line in Path(distances_file).read_text().splitlines():
        a, b, expected = map(int, line.split())
        if distance(trees[a - 1], trees[b - 1]) != expected:
            print(f"{package} disagrees on {line}", file=sys.stderr)
            return 2
    print(time.process_time() - start)
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
