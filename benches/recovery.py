#!/usr/bin/env python3
"""Checks that `train-ed --pairs` recovers a known disturbance of real JATS articles.

With --weights, compares shape weights on other, harder pairs.
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from disturbed import Process, articles, tags
from harness import SCRATCH, output

FOLDER = SCRATCH / "recovery"
MODEL = FOLDER / "trained.model"
OFTEN = 20


class Task:
    """Pairs to train on, and held-out trees whose disturbed copies are to be found."""

    def __init__(self, train: Sequence[str], held_out: Sequence[str], rate: float) -> None:
        self.process = Process([*train, *held_out], rate)
        self.pairs = self.process.write_pairs(train, FOLDER / "pairs.tsv")
        self.frequent = [tag for tag, count in tags(train).items() if count >= OFTEN]
        self.originals = write(held_out, "originals")
        self.copies = write([self.process.disturb(tree) for tree in held_out], "copies")

    def train(self, *options: str) -> int:
        """How many of the frequent tags have their new name as their likeliest fate."""
        rows = output("train-ed", "--pairs", self.pairs, "-o", MODEL, *options)[1:]
        likeliest = {row[0]: row[1] for row in reversed(rows)}
        return sum(likeliest[tag] == self.process.renaming[tag] for tag in self.frequent)

    def found(self, *options: str | Path) -> float:
        """The percentage of held-out trees whose nearest copy is their own."""
        rows = output("ted", self.originals, "--against", self.copies, "--top", "1", *options)[1:]
        return 100 * sum(a.rsplit(":")[-1] == b.rsplit(":")[-1] for a, b, *_ in rows) / len(rows)


def write(trees: Sequence[str], name: str) -> Path:
    file = FOLDER / f"{name}.bracket"
    file.write_text("".join(f"{tree}\n" for tree in trees))
    return file


def recover(name: str, trees: Sequence[str], train: int, held_out: int) -> bool:
    task = Task(trees[:train], trees[train:][:held_out], 0.1)
    recovered, learned = task.train(), task.found("--model", MODEL)
    figures = [
        f"{learned:.0f}%",
        f"{task.found('--model', MODEL, '--score', 'best'):.0f}%",
        f"{task.found():.0f}%",
    ]
    print(name, train, f"{recovered} of {len(task.frequent)}", held_out, *figures, sep="\t", flush=True)
    return recovered == len(task.frequent) and learned >= 95


def compare_weights() -> None:
    trees = articles("jats-plos", range(20, 80), "--root=sec,ref,fig,table-wrap")
    print("disturbed", "shape weight", "tags recovered", "partner found", sep="\t")
    for rate in [0.1, 0.2, 0.3]:
        task = Task(trees[:150], trees[150:450], rate)
        for weight in ["1", "1/2", "1/4", "1/8", "1/16"]:
            recovered = f"{task.train('--shape-weight', weight)} of {len(task.frequent)}"
            print(
                f"{rate:.0%}", weight, recovered, f"{task.found('--model', MODEL):.1f}%", sep="\t", flush=True
            )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weights", action="store_true")
    FOLDER.mkdir(parents=True, exist_ok=True)
    if parser.parse_args().weights:
        compare_weights()
        return 0
    print(
        "trees", "training pairs", "tags recovered", "held out", "normalised", "best", "unit costs", sep="\t"
    )
    whole = recover("whole articles", articles("jats-elife", range(200, 2000)), 30, 50)
    fronts = recover("front matter", articles("jats-plos", range(60, 400), "--root=front"), 40, 70)
    return 0 if whole and fronts else 1


if __name__ == "__main__":
    sys.exit(main())
