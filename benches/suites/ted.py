"""`ted` on one core beside x-ted, edist and the apted crate, and beside TopDiff if TOPDIFF names it.

Each peer runs on the whole of each workload, and is stopped once it is behind the fastest so far. A
peer's seconds leave out its start and its reading of the trees; dtdsim's include both. TOPDIFF is
a program that takes the arguments of peers/apted.
"""

import os
import statistics
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace

from harness import REPOSITORY, SCRATCH, Command, Row, Timing, dtdsim, measure
from tree_workloads import NEAR, REAL, SHAPES, TINY, arguments, brackets, distances

PEERS = REPOSITORY / "benches" / "peers"
PYTHON_PEERS = ["x-ted", "edist"]


def install() -> dict[str, Command]:
    environment, target = SCRATCH / "ted-peers", SCRATCH / "apted"
    python = environment / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    subprocess.run([python, "-m", "pip", "install", "-q", "x-ted==0.2.0", "edist==1.2.2"], check=True)
    subprocess.run(
        ["cargo", "build", "-q", "--release", "--target-dir", target], cwd=PEERS / "apted", check=True
    )
    peers: dict[str, Command] = {name: [python, PEERS / "ted_peer.py", name] for name in PYTHON_PEERS}
    return {**peers, "apted": [target / "release" / "apted-peer"]}


class Peer:
    """A peer on one workload."""

    def __init__(self, name: str, command: Command, workload: str) -> None:
        self.name, self.workload = name, workload
        self.command = [*command, brackets(workload)]
        self.start = measure([*self.command, os.devnull], runs=1).cpu

    def time(self, limit: float) -> Timing:
        timing = measure([*self.command, distances(self.workload)], runs=1, limit=limit + self.start)
        return replace(timing, cpu=timing.cpu - self.start)


def fastest(peers: list[Peer], limit: float) -> tuple[Peer, Timing]:
    best, least = peers[0], peers[0].time(limit)
    for peer in peers[1:]:
        timing = peer.time(limit=least.wall)
        if not timing.timed_out and timing.cpu < least.cpu:
            best, least = peer, timing
    return best, least


def compare(workload: str, commands: dict[str, Command]) -> Row:
    own = dtdsim("ted", *arguments(workload))
    peers = [Peer(name, command, workload) for name, command in commands.items()]
    if workload == "large.pairs":
        timings = [(peer, peer.time(limit=60)) for peer in peers]
        peer, timing = min(timings, key=lambda pair: pair[1].cpu)
        lean, least = min(timings, key=lambda pair: pair[1].megabytes)
        remark = f"leanest peer: {lean.name}, {least.megabytes:.0f} MB"
    else:
        peer, timing = fastest(peers, limit=8 if workload in NEAR else 60)
        remark = "peer stopped unfinished" if timing.timed_out else ""
    return Row("ted", workload.removesuffix(".pairs"), own.cpu, own.megabytes, peer.name, timing.cpu, remark)


def compare_tiny(commands: dict[str, Command]) -> Row:
    """A Python peer takes far longer to read these than to compare them, so it times that part itself."""
    own = dtdsim("ted", *arguments(TINY))
    # Its reading fills 500 MB, whose time varies too much for one run to be taken from another.
    apted = [*commands["apted"], brackets(TINY)]
    start, whole = (measure([*apted, pairs], runs=5).cpu for pairs in (os.devnull, distances(TINY)))
    seconds = {"apted": whole - start}
    for name in PYTHON_PEERS:
        seconds[name] = float(subprocess.check_output([*commands[name], brackets(TINY), distances(TINY)]))
    best = min(seconds, key=seconds.__getitem__)
    return Row("ted", "tiny", own.cpu, own.megabytes, best, seconds[best])


def run() -> Iterator[Row]:
    peers = install()
    real = []
    for workload in REAL:
        real.append(compare(workload, peers))
        yield real[-1]
    own = statistics.geometric_mean(row.seconds for row in real)
    others = statistics.geometric_mean(row.baseline_seconds or 0 for row in real)
    yield Row("ted", "geometric mean of the nine above", own, None, "fastest peer", others)
    # The peer that is safe on any shape goes first, so that it sets the others' limit.
    yield from (compare(workload, dict(sorted(peers.items()))) for workload in SHAPES)
    yield compare_tiny(peers)
    near: dict[str, Command] = {"x-ted": peers["x-ted"]}
    if "TOPDIFF" in os.environ:
        near = {"TopDiff": [os.environ["TOPDIFF"]]}
    yield from (compare(workload, near) for workload in NEAR)
