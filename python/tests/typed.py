"""Calls that the stubs must accept, with the types that they must give. mypy checks this; nothing runs it."""

from pathlib import Path
from xml.etree import ElementTree

import dtdsim
import numpy as np
from numpy.typing import NDArray
from typing_extensions import assert_type

assert_type(dtdsim.distance(Path("a.xml"), ElementTree.fromstring("<a/>"), attr="type"), float)
assert_type(dtdsim.distance(("a", [("b", [])]), "{a}", costs={("b", None): 2}), float)
assert_type(dtdsim.distance("{a}", "{b}", costs=lambda old, new: float(old != new)), float)
assert_type(dtdsim.distances(dtdsim.read_trees("essays").values()), NDArray[np.float64])
assert_type(dtdsim.teds("<table>", "<table>"), float)
assert_type(dtdsim.teds(["<table>", None], ["<table>", "<table>"]), NDArray[np.float64])
assert_type(dtdsim.train([("{a}", "{b}")]), dtdsim.Model)
