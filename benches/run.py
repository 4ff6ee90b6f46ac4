#!/usr/bin/env python3
"""Times dtdsim beside its peers and prints a Markdown table."""

import argparse
import importlib
import pkgutil
import subprocess

import suites
from harness import REPOSITORY, SCRATCH, Row

PAGE = REPOSITORY / "docs" / "benchmarks.md"
HEADER = [
    "| suite | command | workload | seconds | MB | baseline | its seconds | times as fast | remark |",
    "|---|---|---|--:|--:|---|--:|--:|---|",
]


def figure(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def line(suite: str, row: Row) -> str:
    cells = [suite, f"`{row.command}`", row.workload, figure(row.seconds), figure(row.megabytes)]
    cells += [row.baseline, figure(row.baseline_seconds), figure(row.ratio), row.remark]
    return f"| {' | '.join(cells)} |"


def update_page(suite: str, lines: list[str]) -> None:
    """Replaces a suite's rows in the table, which ends the page."""
    text, _, table = PAGE.read_text().partition("\n".join(HEADER) + "\n")
    kept = [old for old in table.splitlines() if not old.startswith(f"| {suite} |")]
    rows = sorted(kept + lines, key=lambda row: row.split("|")[1])
    PAGE.write_text(text + "\n".join(HEADER + rows) + "\n")


def main() -> None:
    known = [module.name for module in pkgutil.iter_modules(suites.__path__)]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(known)} (default: all)")
    parser.add_argument("--update", action="store_true", help=f"write the rows into {PAGE.name}")
    parser.add_argument("--no-build", action="store_true", help="time the binary that is there")
    options = parser.parse_args()

    if not options.no_build:
        subprocess.run(
            ["cargo", "build", "--release", "--locked", "--bins", "--examples"], cwd=REPOSITORY, check=True
        )
    SCRATCH.mkdir(parents=True, exist_ok=True)
    print(*HEADER, sep="\n")
    for suite in options.suites or known:
        lines = []
        for row in importlib.import_module(f"suites.{suite}").run():
            lines.append(line(suite, row))
            print(lines[-1], flush=True)
        if options.update:
            update_page(suite, lines)


if __name__ == "__main__":
    main()
