"""`python_peers.py DATA [PART...]` times the package and its peers, and prints each row as JSON.

Times are processor seconds. dtdsim's include its conversions; a peer's trees are built beforehand. Each peer
must give the same values.
"""

import importlib
import itertools
import json
import math
import os
import random
import resource
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import ted_peer

dtdsim = importlib.import_module("dtdsim")
Job = Callable[[], Sequence[float]]

# It finds the same distance, but divides by the number of nodes in place of elements.
DEFINED_OTHERWISE = ["table_recognition_metric"]
REAL_TREES = ["bolzano", "dblp", "python", "swissprot", "xml-articles", "xml-novels", "xml-plays"]


def timed(job: Job) -> tuple[float, Sequence[float]]:
    """The fastest of as many runs as start within half a second."""
    times: list[float] = []
    while sum(times) < 0.5:
        start = time.process_time()
        values = job()
        times.append(time.process_time() - start)
    return min(times), values


def race(command: str, workload: str, own: Job, peers: dict[str, Job], calls: int = 1) -> None:
    seconds, values = timed(own)
    for name, job in peers.items():
        peer_seconds, peer_values = timed(job)
        if name not in DEFINED_OTHERWISE and not all(
            math.isclose(a, b, abs_tol=1e-9) for a, b in zip(values, peer_values, strict=True)
        ):
            sys.exit(f"{name} disagrees on {workload}")
        row = {"command": command, "workload": workload, "seconds": seconds / calls, "baseline": name}
        print(json.dumps({**row, "baseline_seconds": peer_seconds / calls}), flush=True)


def tables(data: Path) -> None:
    files = sorted((data / "tables/truth").iterdir())
    truths = [file.read_text("utf-8") for file in files]
    predictions = [(data / "tables/predicted" / file.name).read_text("utf-8") for file in files]

    def each(score: Callable[[str, str], float]) -> Job:
        return lambda: list(map(score, predictions, truths))

    peers = {"table_recognition_metric": each(importlib.import_module("table_recognition_metric").TEDS())}
    if "PUBTABNET" in os.environ:
        sys.path.append(os.environ["PUBTABNET"])
        peers["metric.py"] = each(importlib.import_module("metric").TEDS().evaluate)
    race("teds", "20 PubTabNet pairs, a call each", each(dtdsim.teds), peers)


def matrices(data: Path) -> None:
    for name in REAL_TREES:
        all_pairs(name, (data / f"trees/{name}.bracket").read_text().splitlines())


def all_pairs(name: str, texts: list[str]) -> None:
    places = list(itertools.combinations(range(len(texts)), 2))
    rows, columns = map(list, zip(*places, strict=True))
    trees = [ted_peer.parse(text) for text in texts]
    pairs = [(trees[a].parents, trees[a].labels, trees[b].parents, trees[b].labels) for a, b in places]
    batch = importlib.import_module("xted").x_ted_batch_compute
    race("distances", name, lambda: dtdsim.distances(texts)[rows, columns], {"x-ted": lambda: batch(pairs)})


def random_brackets(rng: random.Random, size: int) -> str:
    children = []
    left = size - 1
    while left:
        child_size = rng.randint(1, left)
        children.append(random_brackets(rng, child_size))
        left -= child_size
    return "{" + rng.choice("abcdef") + "".join(children) + "}"


def single_calls(_data: Path) -> None:
    rng = random.Random(1)
    texts = [random_brackets(rng, 10) for _ in range(1001)]
    zss, apted = map(importlib.import_module, ["zss", "apted"])
    helpers = importlib.import_module("apted.helpers")

    def each(distance: Callable[[Any, Any], float], convert: Callable[[str], Any]) -> Job:
        trees = list(map(convert, texts))
        return lambda: list(map(distance, trees[1:], trees[:-1]))

    def by_zss(a: Any, b: Any) -> Any:
        return zss.simple_distance(a, b, lambda node: node.children, lambda node: node.name, str.__ne__)

    peers = {name: each(ted_peer.measure(name), ted_peer.parse) for name in ["x-ted", "edist"]}
    peers["zss"] = each(by_zss, helpers.Tree.from_text)
    peers["apted"] = each(lambda a, b: apted.APTED(a, b).compute_edit_distance(), helpers.Tree.from_text)

    def as_pair(node: Any) -> tuple[str, list[Any]]:
        return node.name, list(map(as_pair, node.children))

    forms: dict[str, Callable[[str], Any]] = {
        "Trees": dtdsim.Tree,
        "bracket text": str,
        "pairs": lambda text: as_pair(helpers.Tree.from_text(text)),
    }
    for form, convert in forms.items():
        race("distance", f"ten nodes, as {form}", each(dtdsim.distance, convert), peers, len(texts) - 1)


def memory(_data: Path) -> None:
    def peak_after(numbers: range) -> float:
        for number in numbers:
            dtdsim.distance(f"{{a{{b{number}}}}}", (f"c{number}", []))
            dtdsim.teds(f"<table><td>{number}<x{number}>", "<table><td>1")
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000

    start = time.process_time()
    early, late = peak_after(range(100_000)), peak_after(range(100_000, 1_000_000))
    row = {"command": "distance, teds", "workload": "a million calls each, all labels new", "megabytes": late}
    remark = f"{early:.1f} MB after a tenth of them"
    print(json.dumps({**row, "seconds": time.process_time() - start, "remark": remark}), flush=True)


if __name__ == "__main__":
    dtdsim.set_threads(1)
    # Memory comes first, while the process's peak is its own.
    for part in [memory, single_calls, tables, matrices]:
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            part(Path(sys.argv[1]))
