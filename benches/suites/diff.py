"""`diff` and `patch` on real commits, on a real migration, and on very large files with few changes.

XMLDIFF names the `xmldiff` program to compare with. Times are processor seconds.
"""

import csv
import os
import random
import re
import shutil
import statistics
from collections.abc import Callable, Iterator
from pathlib import Path

from harness import DTDSIM, SCRATCH, Command, Row, data, dtdsim, measure

# A run of the peer that takes longer counts as this long.
PEER_LIMIT = 8
CHANGES = 10


def pairs(table: Path) -> list[tuple[Path, Path]]:
    with table.open(newline="") as file:
        _, *rows = csv.reader(file, delimiter="\t")
    return [(table.parent / row[0], table.parent / row[1]) for row in rows]


def processor_seconds(command: Command) -> float:
    """For runs so short that the harness's wrappers would take as long."""
    silent = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    environment = {**os.environ, "XML_CATALOG_FILES": ""}
    process = os.posix_spawn(command[0], tuple(command), environment, file_actions=silent)
    _, status, usage = os.wait4(process, 0)
    assert os.waitstatus_to_exitcode(status) in (0, 1), command
    return usage.ru_utime + usage.ru_stime


def commits() -> Iterator[Row]:
    versions = pairs(data("versions/pairs.tsv"))
    own = statistics.geometric_mean(processor_seconds([DTDSIM, "diff", *pair]) for pair in versions)
    workload = f"{len(versions)} real commits, geometric mean"
    peer = shutil.which(os.environ.get("XMLDIFF", ""))
    if peer is None:
        yield Row("diff", workload, own)
        return
    for options in [[], ["--fast-match"]]:
        runs = (measure([peer, *options, *pair], runs=1, limit=PEER_LIMIT) for pair in versions)
        seconds = statistics.geometric_mean(run.cpu for run in runs)
        yield Row("diff", workload, own, None, f"`{' '.join(['xmldiff', *options])}`", seconds)


def migration() -> Row:
    listed = pairs(data("tei-p4-p5/train.tsv")) + pairs(data("tei-p4-p5/test.tsv"))
    runs = [dtdsim("diff", *pair, runs=1) for pair in listed]
    workload = f"TEI P4 to P5, the most for any of {len(listed)} pairs"
    return Row("diff", workload, max(run.cpu for run in runs), max(run.megabytes for run in runs))


def large(name: str, count: int, part: Callable[[int], str]) -> Iterator[Row]:
    """Two versions of a made-up file, of whose parts a few are deleted or get a new word."""
    old, new, patch = (SCRATCH / f"diff-{name}-{version}.xml" for version in ["old", "new", "patch"])
    parts = [part(number) for number in range(count)]
    old.write_text(f"<all>\n{''.join(parts)}</all>\n")
    for change, at in enumerate(random.Random(1).sample(range(count), CHANGES)):
        parts[at] = parts[at].replace("</", " new</", 1) if change % 3 else ""
    new.write_text(f"<all>\n{''.join(parts)}</all>\n")

    workload = f"{old.stat().st_size / 1e6:.0f} MB of {name}, {CHANGES} changes"
    reading, own = dtdsim("stats", old, new), dtdsim("diff", old, new)
    remark = f"takes {own.cpu / reading.cpu:.1f}x as long"
    yield Row("diff", workload, own.cpu, own.megabytes, "`stats` on both", reading.cpu, remark)
    for arguments in [["diff", old, new, "--format", "patch", "-o", patch], ["patch", old, patch]]:
        own = dtdsim(*map(str, arguments), runs=1)
        command = "patch" if arguments[0] == "patch" else "diff --format patch"
        yield Row(command, workload, own.cpu, own.megabytes)


def run() -> Iterator[Row]:
    yield from commits()
    yield migration()

    plays = "".join(path.read_text() for path in sorted(data("shakespeare").rglob("*.xml")))
    speeches = re.findall(r"(?s)<SPEECH>.*?</SPEECH>\n", plays)
    words = re.findall(r"[a-z]+", plays[:300_000])
    chance = random.Random(1)

    def text(length: int) -> str:
        return " ".join(chance.choices(words, k=length))

    def record(number: int) -> str:
        fields = f"    <name>{text(3)}</name>\n    <price>{chance.randrange(999)}</price>\n"
        return f'  <item id="i{number}">\n{fields}  </item>\n'

    yield from large("records", 1_160_000, record)
    yield from large("speeches", 425_000, lambda number: speeches[number % len(speeches)])
    yield from large("prose", 165_000, lambda _: f"<p>{text(60)} <hi>so</hi> {text(60)}</p>\n")
