#!/usr/bin/env python3
"""Times dtdsim beside its peers and prints a tab-separated table."""

import argparse
import csv
import importlib
import pkgutil
import subprocess

import suites
from harness import REPOSITORY, SCRATCH, Row

RESULTS = REPOSITORY / "benches" / "results.tsv"
HEADER = [
    "suite",
    "command",
    "workload",
    "seconds",
    "megabytes",
    "baseline",
    "baseline_seconds",
    "times_as_fast",
    "remark",
]


def figure(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def cells(suite: str, row: Row) -> list[str]:
    ours = [suite, row.command, row.workload, figure(row.seconds), figure(row.megabytes)]
    return [*ours, row.baseline, figure(row.baseline_seconds), figure(row.ratio), row.remark]


def replace_results(suite: str, rows: list[list[str]]) -> None:
    with RESULTS.open(newline="") as file:
        _, *old_rows = csv.reader(file, delimiter="\t")
    kept = [row for row in old_rows if row[0] != suite]
    with RESULTS.open("w", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerows([HEADER, *sorted(kept + rows, key=lambda row: row[0])])


def main() -> None:
    known = [module.name for module in pkgutil.iter_modules(suites.__path__)]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(known)} (default: all)")
    parser.add_argument("--update", action="store_true", help=f"write the rows into {RESULTS.name}")
    parser.add_argument("--no-build", action="store_true", help="time the binary that is there")
    options = parser.parse_args()

    if not options.no_build:
        subprocess.run(
            ["cargo", "build", "--release", "--locked", "--bins", "--examples"], cwd=REPOSITORY, check=True
        )
    SCRATCH.mkdir(parents=True, exist_ok=True)
    print(*HEADER, sep="\t")
    for suite in options.suites or known:
        rows = []
        for row in importlib.import_module(f"suites.{suite}").run():
            rows.append(cells(suite, row))
            print(*rows[-1], sep="\t", flush=True)
        if options.update:
            replace_results(suite, rows)


if __name__ == "__main__":
    main()
