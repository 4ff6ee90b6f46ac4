"""`ted` and `diff` beside themselves: with costs, on two cores, on large inputs and in search."""

from collections.abc import Iterator
from pathlib import Path

from harness import SCRATCH, Row, dtdsim
from tree_workloads import REAL, TINY, arguments, brackets, cost_table, small_trees, two_combs, two_versions


def with_costs() -> Iterator[Row]:
    for workload in REAL:
        inputs = arguments(workload)
        unit = dtdsim("ted", *inputs)
        for places in [2, 15]:
            own = dtdsim("ted", *inputs, "--costs", cost_table(workload, places))
            name = f"{workload.removesuffix('.pairs')}, costs of {places} places"
            yield Row("ted --costs", name, own.cpu, own.megabytes, "unit costs", unit.cpu)


def on_two_cores() -> Iterator[Row]:
    one_pair = SCRATCH / "one-pair.bracket"
    one_pair.write_text("\n".join(brackets("large.pairs").read_text().splitlines()[:2]))
    workloads = {name: arguments(name) for name in ["swissprot", "xml-plays", "small1000"]}
    workloads["one pair of large"] = [one_pair]
    for name, inputs in workloads.items():
        one, two = (dtdsim("ted", *inputs, threads=threads, runs=5) for threads in [1, 2])
        yield Row("ted -j 2", name, two.wall, two.megabytes, "-j 1", one.wall)


def on_versions() -> Iterator[Row]:
    for edits in [20, 1000]:
        files = two_versions(100_000, edits)
        reading = dtdsim("tree", *files)
        costs = ["--costs", str(cost_table("xml-plays", 2))]
        commands = [["ted"], ["diff", "--structure"], ["ted", "--ops", "subtree"], ["ted", *costs]]
        for command in commands if edits == 20 else commands[:2]:
            own = dtdsim(*command, *files)
            shown = " ".join(command).removesuffix(f" {costs[1]}")
            yield Row(
                shown, f"100,000 elements, {edits:,} edits", own.cpu, own.megabytes, "tree", reading.cpu
            )


def on_combs() -> Iterator[Row]:
    for labels, kind in [("abcdefgh", "eight labels"), ("a", "one label")]:
        for levels in [5_000, 50_000, 500_000]:
            file = two_combs(levels, 20, labels)
            own, reading = dtdsim("ted", file), dtdsim("tree", file)
            workload = f"a comb of {levels:,} levels and {kind}, 20 edits"
            yield Row("ted", workload, own.cpu, own.megabytes, "tree", reading.cpu)


def on_a_long_list() -> Iterator[Row]:
    option, short = arguments(TINY)
    long = SCRATCH / "tiny-ten-times.tsv"
    long.write_bytes(10 * Path(short).read_bytes())
    tenth, own = dtdsim("ted", option, short), dtdsim("ted", option, long)
    remark = f"a tenth takes {tenth.megabytes:.0f} MB"
    yield Row(
        "ted --pairs", "2,000,000 tiny pairs", own.cpu, own.megabytes, "ten tenths", 10 * tenth.cpu, remark
    )


def in_search() -> Iterator[Row]:
    trees = small_trees(10_000)
    every_pair = dtdsim("ted", trees, runs=1)
    for option in [["--top", "1"], ["--within", "5"]]:
        own = dtdsim("ted", trees, *option, runs=1)
        yield Row(
            " ".join(["ted", *option]),
            "10,000 small trees",
            own.cpu,
            own.megabytes,
            "all pairs",
            every_pair.cpu,
        )


def run() -> Iterator[Row]:
    for part in [with_costs, on_two_cores, on_versions, on_combs, on_a_long_list, in_search]:
        yield from part()
