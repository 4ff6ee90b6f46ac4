import pickle
from pathlib import Path

import dtdsim
import pytest
from sklearn.metrics import silhouette_score

PAIRS = [("{a{b}}", "{a{x}}"), ("{a{b}{c}}", "{a{x}{c}}"), ("{a{c{b}{b}}}", "{a{c{x}{x}}}")]
VENDORS = Path("fixtures/vendors")


@pytest.mark.parametrize("score", ["joint", "normalised", "best"])
def test_a_learned_edit_is_cheap(score):
    model = dtdsim.train(PAIRS)
    learned, other = (dtdsim.distance("{a{b}}", b, model=model, score=score) for b in ["{a{x}}", "{a{c}}"])
    assert learned < other


def test_a_model_survives_pickling_and_saving(tmp_path):
    model = dtdsim.train(PAIRS, objective="conditional", ops="subtree")
    model.save(tmp_path / "a.model")
    trees = [tree for pair in PAIRS for tree in pair]
    for copy in [pickle.loads(pickle.dumps(model)), dtdsim.Model.load(tmp_path / "a.model")]:
        assert copy.rows() == model.rows()
        assert (dtdsim.distances(trees, model=copy) == dtdsim.distances(trees, model=model)).all()


def test_a_models_matrix_suits_scikit_learn():
    trees = dtdsim.read_trees([VENDORS / "ours", VENDORS / "theirs"])
    matrix = dtdsim.distances(trees.values(), model=dtdsim.train(VENDORS / "pairs.tsv"))
    assert -1 <= silhouette_score(matrix, [Path(name).name for name in trees], metric="precomputed") <= 1


def test_listed_documents_teach_what_their_pairs_file_does():
    rows = (VENDORS / "pairs.tsv").read_text().splitlines()[1:]
    paths = [[VENDORS / cell for cell in row.split("\t")] for row in rows]
    wanted = dtdsim.train(VENDORS / "pairs.tsv").rows()
    assert dtdsim.train(paths).rows() == wanted
    assert dtdsim.train([[path.read_text() for path in pair] for pair in paths]).rows() == wanted


def test_a_model_reads_documents_with_its_view():
    pair = ("<a k='1'><b/></a>", "<a k='2'><b/></a>")
    model = dtdsim.train([pair], attr="k")
    trees = [dtdsim.Tree(xml, attr="k") for xml in pair]
    assert dtdsim.distance(*pair, model=model, score="joint") == dtdsim.distance(
        *trees, model=model, score="joint"
    )
    with pytest.raises(dtdsim.UsageError):
        dtdsim.distance(*pair, model=model, ignore="b")


@pytest.mark.parametrize("pairs", [[], [("{a}",)]])
def test_training_needs_pairs(pairs):
    with pytest.raises(dtdsim.UsageError):
        dtdsim.train(pairs)
