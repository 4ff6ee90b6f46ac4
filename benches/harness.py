"""Timing whole commands, and the rows that the benchmark table is made of."""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
# Generated inputs and installed peers are kept here between runs.
SCRATCH = Path(os.environ.get("DTDSIM_SCRATCH", REPOSITORY / "target" / "bench"))
DTDSIM = REPOSITORY / "target" / "release" / "dtdsim"

Command = Sequence[str | Path]


def data(name: str = "") -> Path:
    """A path in the folder of unpacked corpora."""
    if "DTDSIM_DATA" not in os.environ:
        sys.exit("Set DTDSIM_DATA to the folder of unpacked corpora.")
    return Path(os.environ["DTDSIM_DATA"]).resolve() / name


@dataclass(frozen=True)
class Timing:
    """One run: seconds on the clock, seconds of processor time, and peak memory."""

    wall: float
    cpu: float
    megabytes: float
    timed_out: bool = False


@dataclass(frozen=True)
class Row:
    """A line of the table. `ratio` says how many times faster dtdsim is than its baseline."""

    command: str
    workload: str
    seconds: float
    megabytes: float | None = None
    baseline: str = ""
    baseline_seconds: float | None = None
    remark: str = ""

    @property
    def ratio(self) -> float | None:
        return None if self.baseline_seconds is None else self.baseline_seconds / self.seconds


def measure(command: Command, runs: int = 3, limit: float = 600, finding: int = 1) -> Timing:
    """The fastest of `runs` runs, each stopped after `limit` seconds. Output is discarded.

    The exit status `finding` is a result too: a difference, or a broken file.
    """
    return min((_run_once(command, limit, finding) for _ in range(runs)), key=lambda timing: timing.wall)


def dtdsim(*arguments: str | Path, threads: int = 1, runs: int = 3) -> Timing:
    """Times dtdsim, with the corpora's catalog."""
    return measure([DTDSIM, "-j", str(threads), *arguments], runs)


def output(*arguments: str | Path) -> list[list[str]]:
    """The tab-separated rows that dtdsim prints."""
    text = subprocess.check_output([DTDSIM, "-q", *arguments], text=True, env=_environment())
    return [line.split("\t") for line in text.splitlines()]


def _environment() -> dict[str, str]:
    return {**os.environ, "XML_CATALOG_FILES": str(data("schemas/catalog.xml"))}


def _run_once(command: Command, limit: float, finding: int) -> Timing:
    environment = _environment()
    with tempfile.NamedTemporaryFile("r") as memory, tempfile.TemporaryFile("w+") as errors:
        # GNU time measures memory, since a child of Python starts with Python's own peak.
        wrapped: Command = ["time", "-qf%M", "-o", memory.name, "timeout", str(limit), *command]
        start = time.perf_counter()
        process = subprocess.Popen(wrapped, stdout=subprocess.DEVNULL, stderr=errors, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        timed_out = process.returncode == 124
        if process.returncode not in (0, finding) and not timed_out:
            errors.seek(0)
            sys.exit(f"{shlex.join(map(str, command))[:300]} failed:\n{errors.read()[-2000:]}")
        return Timing(wall, usage.ru_utime + usage.ru_stime, int(memory.read()) / 1000, timed_out)
