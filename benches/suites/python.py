"""The Python package beside its peers, in one process on one thread, and its memory over a million calls.

PUBTABNET names the `src` folder of PubTabNet, whose `metric.py` is the reference for TEDS.
"""

import json
import subprocess
import sys
from collections.abc import Iterator

from harness import REPOSITORY, SCRATCH, Row, data

PEERS = ["apted", "Distance", "edist", "lxml", "table_recognition_metric", "tqdm", "x-ted", "zss"]


def run() -> Iterator[Row]:
    environment = SCRATCH / "python-peers"
    python = environment / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    subprocess.run([python, "-m", "pip", "install", "-q", REPOSITORY, *PEERS], check=True)
    command = [python, REPOSITORY / "benches" / "peers" / "python_peers.py", data()]
    for line in subprocess.check_output(command, text=True).splitlines():
        yield Row(**json.loads(line))
