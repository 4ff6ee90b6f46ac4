#!/usr/bin/env python3
"""The digit experiment: 1-NN on the 10,000 MNIST test digits, the first 6,000 to train and the rest to test."""

import argparse
import gzip
import importlib
import struct
from pathlib import Path
from typing import NamedTuple

from harness import SCRATCH, data, output

FOLDER = SCRATCH / "digits"
PIXELS = 28 * 28
TRAIN, TEST = range(6000), range(6000, 10000)
PAPER = "--pairing paper --shape-weight 1 --init uniform --tolerance 1e-4"


class Method(NamedTuple):
    """A form of tree, the options of `train-ed` if costs are learned, and the score to classify by."""

    form: str
    training: str | None = None
    score: str = "best"


METHODS = {
    "string-unit": Method("string"),
    "string-paper": Method("string", f"--objective conditional {PAPER}", "joint"),
    "quadtree-unit": Method("quadtree"),
    "quadtree-paper": Method("quadtree", f"--objective joint {PAPER}", "joint"),
    "quadrants-unit": Method("quadrants"),
    "scan-unit": Method("scan"),
    "scan-joint": Method("scan", "--objective joint --iterations 5"),
    "scan-neighbours": Method("scan", ""),
}
# For comparing objectives and shape weights, with --validate.
TRIALS = {
    "scan-conditional": Method("scan", "--objective conditional --iterations 5"),
    "scan-neighbours-5": Method("scan", "--iterations 5"),
    **{
        f"quadrants-joint-{n}": Method("quadrants", f"--objective joint --iterations 5 --shape-weight 1/{n}")
        for n in [1, 4, 16]
    },
}


def digits(chosen: range) -> tuple[bytes, bytes]:
    """The pixels and the labels of some digits."""
    pixels = gzip.decompress(data("digits/t10k-images-idx3-ubyte.gz").read_bytes())[16:]
    labels = gzip.decompress(data("digits/t10k-labels-idx1-ubyte.gz").read_bytes())[8:]
    return b"".join(pixels[i * PIXELS : (i + 1) * PIXELS] for i in chosen), bytes(labels[i] for i in chosen)


def write_idx(chosen: range) -> Path:
    """Saves some digits with their labels beside them, and returns the file of pictures."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    (pixels, labels), name = digits(chosen), f"{chosen.start}-{chosen.stop}-{chosen.step}"
    (FOLDER / f"{name}-labels-idx1-ubyte").write_bytes(struct.pack(">II", 0x801, len(chosen)) + labels)
    pictures = FOLDER / f"{name}-images-idx3-ubyte"
    pictures.write_bytes(struct.pack(">IIII", 0x803, len(chosen), 28, 28) + pixels)
    return pictures


def accuracy(name: str, method: Method, train: Path, test: Path) -> float:
    options: list[str | Path] = ["--image", method.form]
    if method.training is not None:
        model = FOLDER / f"{name}.model"
        output("train-ed", "--classes", train, *options, *method.training.split(), "-o", model)
        options = ["--model", model, "--score", method.score]
    return share_right(*options, "--train", train, "--", test)


def share_right(*arguments: str | Path) -> float:
    header, *rows = output("classify", "--by", "ted", *arguments)
    return sum(row[header.index("collection")] == row[header.index("actual")] for row in rows) / len(rows)


def pixel_accuracy(train: range, test: range) -> float:
    """Of the nearest neighbour by Euclidean distance between grey levels. This needs NumPy."""
    numpy = importlib.import_module("numpy")
    (known, classes), (unknown, actual) = (
        (
            numpy.frombuffer(pixels, "uint8").reshape(-1, PIXELS).astype(float),
            numpy.frombuffer(labels, "uint8"),
        )
        for pixels, labels in [digits(train), digits(test)]
    )
    nearest = ((known**2).sum(axis=1) - 2 * unknown @ known.T).argmin(axis=1)
    return float((classes[nearest] == actual).mean())


def main() -> None:
    methods = {**METHODS, **TRIALS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "rows", nargs="*", default=[*METHODS, "pixels"], help=f"of {', '.join(methods)}, pixels"
    )
    parser.add_argument(
        "--validate", action="store_true", help="train on 2,000 training digits and test on 1,000 others"
    )
    options = parser.parse_args()
    parts = (TRAIN[::3], TRAIN[1::6]) if options.validate else (TRAIN, TEST)
    train, test = map(write_idx, parts)
    print("row\taccuracy")
    for name in options.rows:
        share = pixel_accuracy(*parts) if name == "pixels" else accuracy(name, methods[name], train, test)
        print(f"{name}\t{share:.2%}", flush=True)


if __name__ == "__main__":
    main()
