#!/usr/bin/env python3
"""Tells the kingdom of glycans from their trees, with unit costs and with learned ones."""

from digits import share_right
from harness import SCRATCH, data, output

MODEL = SCRATCH / "glycans.model"


def main() -> None:
    SCRATCH.mkdir(parents=True, exist_ok=True)
    print("split", "unit costs", "learned", "learned, -k 1", sep="\t")
    for split in sorted(data("glycans").glob("split*")):
        train, test = (sorted((split / part).iterdir()) for part in ["train", "test"])
        output("train-ed", "--classes", *train, "-o", MODEL, "--format", "table")
        methods = [[], ["--model", str(MODEL)], ["--model", str(MODEL), "-k", "1"]]
        shares = (share_right(*options, "--train", *train, "--", *test) for options in methods)
        print(split.name, *(f"{share:.1%}" for share in shares), sep="\t", flush=True)


if __name__ == "__main__":
    main()
