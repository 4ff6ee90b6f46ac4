"""How fast `matrix` compares collections once they are read, and how many fit in memory."""

import random
import shutil
from collections.abc import Iterator
from pathlib import Path

from harness import SCRATCH, Row, Timing, data, dtdsim

CORPORA = ["jats-elife", "jats-plos"]
ARTICLES_A_JOURNAL = 8
# Measure, options, and enough collections for the pairs to outweigh the reading.
MEASURES = [
    ("cosine", [], 400),
    ("quadratic", [], 400),
    ("coemission", [], 400),
    ("js", [], 1000),
    ("cosine", ["--smooth", "1"], 200),
]


def journals(count: int) -> list[Path]:
    """Made-up journals, each a random handful of one publisher's articles."""
    home = SCRATCH / "journals"
    shutil.rmtree(home, ignore_errors=True)
    publishers = [sorted(shutil.copytree(data(name), home / name).glob("*/*.xml")) for name in CORPORA]
    chance = random.Random(1)
    folders = [home / f"{number:04}" for number in range(count)]
    for number, folder in enumerate(folders):
        folder.mkdir()
        for article in chance.sample(publishers[number % 2], ARTICLES_A_JOURNAL):
            (folder / article.name).hardlink_to(article)
    return folders


def timed_pairs(folders: list[Path], options: list[str], threads: int = 1) -> tuple[Timing, str, str]:
    """A whole run, its workload, and its pairs a second once the time of a one-pair run is taken off."""
    pairs = len(folders) * (len(folders) - 1) // 2
    whole = dtdsim("matrix", *folders, *options, threads=threads, runs=1)
    reading = dtdsim("matrix", *folders, *options, "--shard", f"1/{pairs}", threads=threads, runs=1)
    rate = float(f"{pairs / (whole.cpu - reading.cpu):.2g}")
    workload = f"{len(folders):,} collections of {ARTICLES_A_JOURNAL} JATS articles, {pairs:,} pairs"
    return whole, workload, f"{rate:,.0f} pairs a second a core"


def beside_plain_matrix(command: list[str], inputs: list[Path], workload: str) -> Row:
    plain, own = (dtdsim(*words, *inputs, runs=5) for words in (["matrix"], command))
    remark = f"takes {own.wall / plain.wall:.1f}x as long"
    return Row(" ".join(command), workload, own.wall, own.megabytes, "plain `matrix`", plain.wall, remark)


def run() -> Iterator[Row]:
    kinds = sorted(folder for name in CORPORA for folder in data(name).iterdir() if folder.is_dir())
    yield beside_plain_matrix(["matrix", "--each"], kinds, "320 JATS articles, 51,040 pairs")
    research = [data("jats-elife/research-article"), data("jats-plos/research-plos-one")]
    for command in (["explain"], ["explain", "--measure", "cosine"]):
        yield beside_plain_matrix(command, research, "eLife against PLOS ONE research articles")

    folders = journals(3000)
    for measure, extra, count in MEASURES:
        options = ["--measure", measure, *extra]
        timing, workload, rate = timed_pairs(folders[:count], options)
        yield Row(" ".join(["matrix", *options]), workload, timing.wall, timing.megabytes, remark=rate)
    for count in (1000, 3000):
        timing, workload, rate = timed_pairs(folders[:count], [], threads=2)
        yield Row("matrix -j2", workload, timing.wall, timing.megabytes, remark=rate)
