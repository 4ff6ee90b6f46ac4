"""Hands dtdsim's tables and trees to Biopython and pandas.

Usage: check.py DTDSIM, in an empty folder.
"""

import io
import math
from typing import Any

import pandas as pd
from Bio import Phylo
from Bio.Phylo import TreeConstruction
from inputs import NAMES, collections, dtdsim, run_checks

# Biopython's functions carry no annotations.
phylo: Any = Phylo
construction: Any = TreeConstruction


def matrix(inputs: list[str], *options: str) -> str:
    return dtdsim("matrix", *inputs, *options)


def table(inputs: list[str], *options: str) -> pd.DataFrame:
    return pd.read_csv(io.StringIO(matrix(inputs, *options)), sep="\t", index_col=0)


def pandas() -> None:
    inputs = collections(NAMES)
    tsv = table(inputs)
    assert list(tsv.index) == list(tsv.columns) == NAMES
    assert tsv.equals(pd.read_csv(io.StringIO(matrix(inputs, "--format=csv")), index_col=0))
    long = pd.read_csv(io.StringIO(matrix(inputs, "--format=csv", "--layout=long")))
    assert len(long) == 10
    assert all(tsv[a][b] == cosine for a, b, cosine in long.itertuples(index=False))


def biopython() -> None:
    """Biopython's own clustering of the PHYLIP distances has the shape of the Newick tree."""
    inputs = collections(NAMES)
    tree = phylo.read(io.StringIO(matrix(inputs, "--measure=js", "--format=newick")), "newick")
    assert sorted(leaf.name for leaf in tree.get_terminals()) == sorted(NAMES)

    count, *rows = (line.split() for line in matrix(inputs, "--measure=js", "--format=phylip").splitlines())
    assert count == ["5"] and [row[0] for row in rows] == [name.replace(" ", "_") for name in NAMES]
    triangle = [[float(cell) for cell in row[1 : index + 2]] for index, row in enumerate(rows)]
    distances, js = construction.DistanceMatrix(NAMES, triangle), table(inputs, "--measure=js")
    assert all(math.isclose(distances[a, b], 1 - js[a][b], abs_tol=1e-12) for a in NAMES for b in NAMES)

    def clades(root: Any) -> dict[frozenset[str], Any]:
        return {
            frozenset(leaf.name for leaf in node.get_terminals()): node for node in root.get_nonterminals()
        }

    assert clades(construction.DistanceTreeConstructor().upgma(distances)).keys() == clades(tree).keys()
    for node in clades(tree).values():
        left, right = (child.get_terminals() for child in node.clades)
        mean = sum(distances[a.name, b.name] for a in left for b in right) / (len(left) * len(right))
        assert math.isclose(tree.distance(left[0], right[0]), mean)


run_checks([pandas, biopython])
