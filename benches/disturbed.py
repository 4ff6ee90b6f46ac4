"""Real articles, each with a copy that a known process has disturbed."""

import random
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from harness import data, output

WRAPPERS = ["wrap-1", "wrap-2", "wrap-3"]


def articles(corpus: str, nodes: range, *view: str) -> list[str]:
    """The distinct trees of a corpus that have so many nodes, in a fixed random order."""
    trees = sorted({tree for [tree] in output("tree", data(corpus), *view) if tree.count("{") in nodes})
    random.Random(1).shuffle(trees)
    return trees


def tags(trees: Sequence[str]) -> Counter[str]:
    return Counter(tag for tree in trees for tag in re.findall(r"\{([^{}]*)", tree))


class Process:
    """Renames every tag, drops some nodes and wraps others. No name hints at the one it replaced."""

    def __init__(self, trees: Sequence[str], rate: float = 0.1) -> None:
        self.random, self.rate = random.Random(2), rate
        names = sorted(tags(trees))
        self.random.shuffle(names)
        self.renaming = {name: f"t{number}" for number, name in enumerate(names)}

    def disturb(self, tree: str) -> str:
        parts: list[str] = []
        closings: list[int] = []
        for token in re.findall(r"\{[^{}]*|\}", tree):
            if token == "}":
                parts.append("}" * closings.pop())
                continue
            draw = self.random.random() if closings else 1.0
            labels = [] if draw < self.rate else [self.renaming[token[1:]]]
            if self.rate <= draw < 2 * self.rate:
                labels.insert(0, self.random.choice(WRAPPERS))
            parts.extend("{" + label for label in labels)
            closings.append(len(labels))
        return "".join(parts)

    def write_pairs(self, trees: Sequence[str], file: Path) -> Path:
        file.write_text("".join(f"{tree}\t{self.disturb(tree)}\n" for tree in trees))
        return file
