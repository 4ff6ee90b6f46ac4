"""Threads, signals, fork and memory."""

import multiprocessing
import os
import random
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import dtdsim
import pytest

import examples

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs fork, signals and /proc")


def random_tree(seed, size):
    rng = random.Random(seed)
    nodes = [(str(rng.randrange(50)), []) for _ in range(size)]
    for place in range(1, size):
        nodes[rng.randrange(place)][1].append(nodes[place])
    return dtdsim.Tree(nodes[0])


def random_table(seed, rows):
    rng = random.Random(seed)
    return "<table>" + "".join(f"<tr><td>{rng.random()}<td>{rng.random()}" for _ in range(rows))


def work(seed):
    trees = [random_tree(seed + size, size) for size in (10, 300, 600)]
    return (
        dtdsim.distances(trees).tolist(),
        [dtdsim.distance(tree, trees[2]) for tree in trees],
        dtdsim.teds([random_table(seed, 5)] * 2, [random_table(0, 5)] * 2).tolist(),
        dtdsim.matrix(["corpora/novelist-a", "corpora/novelist-b"]),
    )


# Each would take minutes.
LONG_CALLS = {
    "distances": lambda: (dtdsim.distances, [random_tree(seed, 1500) for seed in range(400)]),
    "teds": lambda: (dtdsim.teds, [random_table(0, 1000)] * 2000, [random_table(1, 1000)] * 2000),
    "train": lambda: (dtdsim.train, [(random_tree(0, 300), random_tree(1, 300))] * 2000),
}


@on_linux
@pytest.mark.parametrize("name", LONG_CALLS)
def test_another_thread_runs_meanwhile_and_its_ctrl_c_stops_the_call(name):
    function, *arguments = LONG_CALLS[name]()
    start = time.monotonic()
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        function(*arguments)
    assert time.monotonic() - start < 20, "the call ran to its end"
    assert dtdsim.distances(["{a}", "{b}"])[0, 1] == 1


@on_linux
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_works_after_its_parent_has():
    wanted = [work(seed) for seed in range(2)]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(work, range(2)).get(timeout=120) == wanted


def test_results_do_not_depend_on_threads():
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(work, range(4)))
    dtdsim.set_threads(1)
    try:
        assert [work(seed) for seed in range(4)] == together
    finally:
        dtdsim.set_threads(None)


@on_linux
def test_labels_are_freed():
    def resident_bytes():
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")

    def call(numbers):
        for number in numbers:
            dtdsim.distance(f"{{a{{{number:0100}}}}}", (f"b{number:0100}", []))

    call(range(50_000))
    before = resident_bytes()
    call(range(50_000, 250_000))
    # Kept labels would take 60 MB.
    assert resident_bytes() - before < 5_000_000


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manuals_examples_give_what_they_show(page):
    examples.run(Path(page))


def test_the_command_line_is_included():
    def run(*arguments):
        command = [Path(sys.executable).with_name("dtdsim"), *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    assert run("--version").stdout == f"dtdsim {dtdsim.__version__}\n"
    assert run("ted", "fixtures/edit/draft.xml", "fixtures/edit/final.xml").stdout.endswith("\t5\n")
    assert run("diff", "fixtures/edit/draft.xml", "fixtures/edit/final.xml").returncode == 1
    assert run("ted", "absent.xml").returncode == 2
