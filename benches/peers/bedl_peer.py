"""`bedl_peer.py TRAIN TEST` trains edist's BEDL on chains, and prints its seconds and its 1-NN errors."""

import importlib
import re
import sys
import time
from pathlib import Path


def read(file: str) -> tuple[list[list[str]], list[int]]:
    """Each chain as a string, on which BEDL is faster than on a tree, and each class."""
    rows = [line.split("\t") for line in Path(file).read_text().splitlines()]
    return [re.findall(r"\w+", chain) for _, chain in rows], [int(label) for label, _ in rows]


def main(train_file: str, test_file: str) -> None:
    numpy, bedl, sed = map(importlib.import_module, ["numpy", "edist.bedl", "edist.sed"])
    (known, classes), (unknown, actual) = read(train_file), read(test_file)
    start = time.perf_counter()
    model = bedl.BEDL(1).fit(known, numpy.array(classes))
    seconds = time.perf_counter() - start
    nearest = (numpy.argmin([sed.sed(x, y, model._delta) for y in known]) for x in unknown)
    print(seconds, sum(classes[found] != label for found, label in zip(nearest, actual, strict=True)))


if __name__ == "__main__":
    main(*sys.argv[1:])
