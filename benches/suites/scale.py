"""Time and memory as the input grows tenfold, and what profiles and archives cost."""

import itertools
import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from harness import SCRATCH, Row, data, dtdsim, measure
from workloads import MAIN_CORPORA, copies, describe, documents, write_dump


def many_files(count: int) -> Path:
    """Hard links to the sonnets, a thousand to a folder."""
    folder = SCRATCH / f"files-{count}"
    if not folder.exists():
        sonnets = itertools.cycle(documents(copies("tei-sonetos", 1)))
        for number in range(count):
            (folder / str(number // 1000)).mkdir(parents=True, exist_ok=True)
            os.link(next(sonnets), folder / str(number // 1000) / f"{number}.xml")
    return folder


def growth() -> Iterator[Row]:
    for count in (10_000, 100_000):
        timing = dtdsim("matrix", many_files(count))
        remark = f"{count / timing.wall:,.0f} files a second"
        yield Row("matrix -j1", f"{count:,} sonnets", timing.wall, timing.megabytes, remark=remark)
    dump = SCRATCH / "dump.xml"
    for megabytes in (200, 2000):
        write_dump(dump, megabytes)
        size = dump.stat().st_size / 1e6
        timing = dtdsim("matrix", "--root", "character", dump, runs=2)
        workload, remark = f"one file of {size:,.0f} MB", f"{size / timing.wall:.0f} MB a second"
        yield Row("matrix --root -j1", workload, timing.wall, timing.megabytes, remark=remark)
    dump.unlink()


def two_cores() -> Iterator[Row]:
    """One large file, as it is and packed."""
    dump = SCRATCH / "dump.xml"
    write_dump(dump, 400)
    subprocess.run(["gzip", "--keep", "--force", dump], check=True)
    packed = dump.with_suffix(".xml.gz")
    for file, workload in ((dump, "one file of 400 MB"), (packed, "its gzip")):
        for command in ("matrix", "stats", "audit", "audit --top 0"):
            one, two = (dtdsim(*command.split(), file, threads=threads, runs=5) for threads in (1, 2))
            yield Row(f"{command} -j2", workload, two.wall, two.megabytes, "-j1", one.wall)
        file.unlink()


def profiles() -> Iterator[Row]:
    folders = [copies(corpus, 3) for corpus in MAIN_CORPORA]
    workload, direct = f"5 corpora x 3: {describe(folders)}", dtdsim("matrix", *folders)
    saved = SCRATCH / "all.profile"
    fit = dtdsim("fit", *folders, "-o", saved)
    remark = f"the profile takes {saved.stat().st_size / 1000:.0f} kB"
    yield Row("fit -j1", workload, fit.wall, fit.megabytes, "matrix", direct.wall, remark)
    loaded = dtdsim("matrix", saved)
    yield Row("matrix -j1", "that profile", loaded.wall, loaded.megabytes, "matrix on its files", direct.wall)

    articles = [copies(corpus, 3) for corpus in ("jats-elife", "jats-plos")]
    grouped = dtdsim("fit", *articles, "--group-by", "journal-title", "-o", saved)
    remark = f"{sum(len(documents(folder)) for folder in articles) / grouped.wall:,.0f} articles a second"
    workload, plain = f"JATS x 3: {describe(articles)}", dtdsim("matrix", *articles).wall
    yield Row("fit --group-by -j1", workload, grouped.wall, grouped.megabytes, "matrix", plain, remark)


def archives() -> Iterator[Row]:
    for kind, unpack in (("gztar", ["tar", "-xOf"]), ("zip", ["unzip", "-p"])):
        archive = shutil.make_archive(str(SCRATCH / "jats-plos"), kind, data("jats-plos"))
        ours, peer = dtdsim("matrix", archive), measure([*unpack, archive])
        yield Row("matrix -j1", Path(archive).name, ours.wall, ours.megabytes, " ".join(unpack), peer.wall)


def run() -> Iterator[Row]:
    yield from growth()
    yield from two_cores()
    yield from profiles()
    yield from archives()
