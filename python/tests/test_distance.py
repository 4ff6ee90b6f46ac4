import pickle
import random
from pathlib import Path
from xml.etree import ElementTree

import apted.helpers
import dtdsim
import lxml.etree
import numpy as np
import pytest
import zss
from sklearn.cluster import DBSCAN
from sklearn.metrics import silhouette_score
from sklearn.neighbors import KNeighborsClassifier

XML = "<a xmlns:n='urn:n'><!-- c --><n:b k='v'>text<é/></n:b><?p?><d/></a>"
BRACKETS = "{a{b{é}}{d}}"


def random_node(rng, size):
    nodes = [zss.Node(rng.choice("abcd")) for _ in range(size)]
    for place in range(1, size):
        rng.choice(nodes[:place]).addkid(nodes[place])
    return nodes[0]


def test_every_form_gives_the_same_tree(tmp_path):
    declared = f"\n<?xml version='1.0' encoding='ISO-8859-1'?>{XML}"
    (tmp_path / "a.xml").write_bytes(declared.strip().encode("latin1"))
    forms = [
        *[BRACKETS, XML, declared, XML.encode("utf-16"), tmp_path / "a.xml", dtdsim.Tree(XML)],
        *[ElementTree.fromstring(XML), lxml.etree.fromstring(XML), lxml.etree.parse(tmp_path / "a.xml")],
        *[("a", [("b", [["é", ()]]), ("d", [])]), apted.helpers.Tree.from_text(BRACKETS)],
    ]
    assert [str(dtdsim.Tree(form)) for form in forms] == [BRACKETS] * len(forms)
    assert dtdsim.distances(forms, against=["{a}"]).tolist() == [[3]] * len(forms)


@pytest.mark.parametrize("parse", [str, ElementTree.fromstring, lxml.etree.fromstring])
def test_a_view_applies_to_text_and_to_elements(parse):
    tree = dtdsim.Tree(parse(XML), attr="k", ignore=["é"], text="content", rename={"d": "e"}, root=None)
    assert str(tree) == "{a{b[k=v]{text}}{e}}"


def test_an_elements_tail_is_neither_read_nor_lost():
    child = lxml.etree.fromstring("<a><b>x</b>tail</a>")[0]
    assert (str(dtdsim.Tree(child, text=True)), child.tail) == ("{b{#text}}", "tail")


def test_a_text_is_no_tag():
    a, b = (dtdsim.Tree(xml, text="content") for xml in ["<p>note</p>", "<p><note/></p>"])
    assert dtdsim.distance(a, b) == 1


def test_trees_are_values():
    tree = dtdsim.Tree(("{\\", [(" \n", [(1, [])]), ("", [])]))
    copy = pickle.loads(pickle.dumps(tree))
    assert (copy, hash(copy), eval(repr(tree), vars(dtdsim))) == (tree, hash(tree), tree)
    assert (len(tree), tree.label, [str(child) for child in tree.children]) == (4, "{\\", ["{ \n{1}}", "{}"])


def test_depth_takes_no_stack_and_a_cycle_ends():
    deep = ("a", [])
    for _ in range(100_000):
        deep = ("a", [deep])
    assert dtdsim.distance(deep, "{a}") == 100_000
    cycle = ["a", []]
    cycle[1].append(cycle)
    with pytest.raises(dtdsim.LimitError, match="holds itself"):
        dtdsim.Tree(cycle)


def test_distances_are_those_of_zss_under_any_costs():
    rng = random.Random(1)
    labels = [None, *"abcd"]
    table = {(old, new): rng.randrange(1, 20) / 8 * (old != new) for old in labels for new in labels}
    nodes = [random_node(rng, rng.randrange(1, 30)) for _ in range(12)]
    edits = {
        "insert_cost": lambda node: table[None, node.label],
        "remove_cost": lambda node: table[node.label, None],
        "update_cost": lambda a, b: table[a.label, b.label],
    }
    wanted = [[zss.distance(a, b, zss.Node.get_children, **edits) for b in nodes] for a in nodes]
    for costs in [table, lambda old, new: table[old, new]]:
        assert dtdsim.distances(nodes, costs=costs).tolist() == wanted
        assert [dtdsim.distance(nodes[0], b, costs=costs) for b in nodes] == wanted[0]


def test_single_calls_agree_with_the_matrix_at_every_size():
    rng = random.Random(2)
    trees = [dtdsim.Tree(random_node(rng, size)) for size in [1, 10, 100, 700, 800]]
    for options in [{}, {"normalise": True}, {"ops": "subtree"}]:
        singles = [[dtdsim.distance(a, b, **options) for b in trees] for a in trees]
        assert dtdsim.distances(trees, **options).tolist() == singles
    assert dtdsim.distance("{a{b}{c}}", "{a{d{b}{c}}}", ops="subtree") == 4


def test_costs_may_be_a_table_in_a_file(tmp_path):
    (tmp_path / "costs.tsv").write_text("from\tto\tcost\na\tb\t0.25\n")
    assert dtdsim.distance("{a}", "{b}", costs=tmp_path / "costs.tsv") == 0.25


def test_the_matrix_suits_scikit_learn():
    trees = dtdsim.read_trees(["corpora/letters", "corpora/novelist-a"])
    classes = [Path(name).parent.name for name in trees]
    matrix = dtdsim.distances(trees.values(), normalise=True)
    assert matrix.dtype == np.float64 and matrix.flags.c_contiguous and matrix.flags.writeable
    assert silhouette_score(matrix, classes, metric="precomputed") > 0
    assert len(DBSCAN(metric="precomputed").fit_predict(matrix)) == len(trees)
    classifier = KNeighborsClassifier(1, metric="precomputed").fit(matrix, classes)
    assert classifier.predict(dtdsim.distances(["<letter/>"], trees.values(), normalise=True)) == ["letters"]


def test_a_matrix_may_be_small():
    shapes = [dtdsim.distances(*sides).shape for sides in [([],), (["{a}"],), (["{a}"], []), ([], ["{a}"])]]
    assert shapes == [(0, 0), (1, 1), (1, 0), (0, 1)]


@pytest.mark.parametrize(
    ("a", "options", "error", "message"),
    [
        ("{a", {}, dtdsim.MalformedError, "last }"),
        ("a.xml", {}, dtdsim.MalformedError, "pathlib.Path"),
        ("<a><b></a>", {}, dtdsim.MalformedError, "<tree 0>:1:"),
        (Path("absent.xml"), {}, FileNotFoundError, "absent.xml"),
        (Path("corpora/essays"), {}, dtdsim.UsageError, "4 trees"),
        (3, {}, TypeError, "not int"),
        (("a", ["b"]), {}, TypeError, "not str"),
        ("{a}", {"ops": "leaf"}, dtdsim.UsageError, "ops"),
        ("{a}", {"score": "best"}, dtdsim.UsageError, "model"),
        ("{a}", {"cost": 1}, TypeError, "'cost'"),
        ("{a}", {"costs": {"a": 1}}, dtdsim.UsageError, "pair of labels"),
        ("{a}", {"costs": {("a", None): -1}}, ValueError, 'from "a" to None'),
        ("{a}", {"costs": lambda old, new: 1 / 0}, ZeroDivisionError, "zero"),
    ],
)
def test_bad_input_raises(a, options, error, message):
    with pytest.raises(error, match=message):
        dtdsim.distance(a, "{a}", **options)


def test_an_error_keeps_its_place_through_pickle():
    with pytest.raises(dtdsim.Error) as raised:
        dtdsim.Tree("<a>\n</b>")
    error = pickle.loads(pickle.dumps(raised.value))
    assert (type(error), error.file, error.line) == (dtdsim.MalformedError, "<tree 0>", 2)
