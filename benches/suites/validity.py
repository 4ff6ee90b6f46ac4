"""Validation by DTDs: `audit` beside libxml2, which loads each DTD once and is timed from within Python.

Times are processor seconds on one core. `--top 0` leaves out the ranking of unusual documents, which is
no check and which the peer does not do.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from harness import REPOSITORY, SCRATCH, Row, data, dtdsim, output
from workloads import copies, describe, documents

PEER = REPOSITORY / "benches" / "peers" / "lxml_peer.py"
# Each with the copies that make about 100 MB. libxml2 refuses the DTDs of DITA as an entity bomb.
CORPORA = {"jats-elife": 10, "jats-plos": 6, "musicxml": 5, "records": 6, "shakespeare": 13}


def install() -> Path:
    environment = SCRATCH / "lxml"
    python = environment / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    subprocess.run([python, "-m", "pip", "install", "-q", "lxml==6.2.1"], check=True)
    return python


def peer_seconds(python: Path, folder: Path) -> float:
    environment = {**os.environ, "XML_CATALOG_FILES": str(data("schemas/catalog.xml"))}
    printed = subprocess.check_output([python, PEER, *documents(folder)], text=True, env=environment)
    seconds, invalid = printed.split()
    rows = output("audit", "--top", "0", "--fail-on", "none", folder)
    if len({row[0] for row in rows if row[1] == "invalid"}) != int(invalid):
        sys.exit(f"libxml2 and audit disagree on {folder}")
    return float(seconds)


def compare(python: Path, name: str, folder: Path) -> Iterator[Row]:
    peer = min(peer_seconds(python, folder) for _ in range(3))
    for options in (["--top", "0"], []):
        ours = dtdsim("audit", *options, folder)
        workload = f"{name}: {describe([folder])}"
        yield Row(" ".join(["audit -j1", *options]), workload, ours.cpu, ours.megabytes, "lxml", peer)


def run() -> Iterator[Row]:
    python = install()
    for corpus, count in CORPORA.items():
        yield from compare(python, corpus, data(corpus))
        yield from compare(python, f"{corpus} x{count}", copies(corpus, count))
