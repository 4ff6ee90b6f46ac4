import csv
import os
import random
import re
from pathlib import Path

import dtdsim
import numpy as np
import plain_teds
import pytest

TABLE = "<table><tr><td>12</td><td><b>34</b></td></tr></table>"
# DTDSIM_CHANGES=5000 makes a longer run.
CHANGES = int(os.environ.get("DTDSIM_CHANGES", "2000"))

NAMES = """a abbr address b base big blockquote body br caption center col colgroup dd dir div dl dt em embed
fieldset font form frame frameset h1 h6 head hr html i iframe img input legend li link listing math menu meta
noframes noscript ol optgroup option p plaintext pre s script select small span strike style sub sup svg table
tbody td template textarea tfoot th thead title tr tt u ul unk wbr xmp x:y"""
ELEMENTS = NAMES.split()
COMMON = ["table", "thead", "tbody", "tr", "tr", "td", "td", "td", "th", "b", "i", "sup", "br", "unk"]
ODDITIES = [
    *["<", ">", "&", "&amp;", "&lt", "&nbsp;", "&#x1F600;", "&#150;", "&notit;", "&#0;", "\0", "\r\n", " "],
    *["<!-- <td> -->", "<!--", "<![CDATA[x]]>", "<?x?>", "<!DOCTYPE html>", "</>", "</ td>", '"', "x" * 70],
    *["<td colspan=2>", "<TD ROWSPAN=' 02 ' rowspan=x>", "<td colspan=1 a='>'>", "<td colspan>", "<td", "é≥"],
]


def piece(rng):
    if rng.random() < 0.3:
        return rng.choice(ODDITIES)
    return rng.choice(["<{}>", "<{}>", "</{}>", "</{}>", "<{}/>"]).format(
        rng.choice(rng.choice([ELEMENTS, COMMON]))
    )


def changed(html, rng):
    """`html` with some of its tags and characters dropped, repeated, moved, replaced or added."""
    pieces = re.findall(r"<[^<>]*>|.", html, re.DOTALL)
    for _ in range(rng.choice([1, 2, 4, 10])):
        start = rng.randrange(len(pieces) + 1)
        span = slice(start, start + rng.choice([0, 1, 1, 3, 30]))
        old = pieces[span]
        pieces[span] = rng.choice([[], old * 2, [piece(rng)], [piece(rng), *old]])
        if rng.random() < 0.2:
            place = rng.randrange(len(pieces) + 1)
            pieces[place:place] = old
    return "".join(pieces)


def check(predicted, truth, rng):
    structure_only, unwrap = rng.random() < 0.2, rng.choice([(), (), (), ("b", "tbody")])
    wanted = plain_teds.teds(predicted, truth, structure_only, unwrap)
    found = dtdsim.teds(predicted, truth, structure_only, unwrap=unwrap)
    assert found == pytest.approx(wanted, abs=1e-9), (predicted, truth, structure_only, unwrap)


def samples(data):
    with (data / "tables/teds.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    sides = [data / "tables" / side for side in ("predicted", "truth")]
    return rows, *([(side / f"{row['name']}.html").read_text("utf-8") for row in rows] for side in sides)


def test_the_samples_have_the_scores_of_pubtabnets_script(data):
    rows, predicted, truth = samples(data)
    for column in ["teds", "teds_structure"]:
        found = dtdsim.teds(predicted, truth, structure_only=column == "teds_structure")
        np.testing.assert_allclose(found, [float(row[column]) for row in rows], rtol=0, atol=1e-9)


def test_changed_samples_have_the_scores_of_the_definition(data):
    _, predicted, truth = samples(data)
    rng = random.Random(1)
    # The plain programme is slow, so the smaller tables come up more often.
    weights = [html.count("<td") ** -1.5 for html in truth]
    for place in rng.choices(range(len(truth)), weights, k=CHANGES):
        check(changed(rng.choice([predicted, truth])[place], rng), truth[place], rng)


@pytest.mark.filterwarnings("ignore::dtdsim.Note")
def test_tag_soup_has_the_scores_of_the_definition():
    rng = random.Random(2)
    truth = Path("fixtures/tables/truth/fares.html").read_text()
    for _ in range(CHANGES):
        check(changed(truth, rng), truth, rng)
        before, within = ("".join(piece(rng) for _ in range(rng.randrange(most))) for most in (5, 25))
        soup = f"{before}<table>{rng.choice(['', '<tr><td>'])}{within}"
        check(soup, changed(soup, rng), rng)


def test_each_tag_within_each_element_is_nested_as_by_lxml():
    for outer, inner in ((outer, inner) for outer in ELEMENTS for inner in ELEMENTS):
        for start in ["<table><td>", "<table><div>", ""]:
            html = f"{start}<{outer}><{inner}>x</{outer}>y<table><tr><td>"
            assert dtdsim.teds(html, TABLE) == pytest.approx(plain_teds.teds(html, TABLE)), html


@pytest.mark.parametrize("depth", [250, 251, 252, 253, 254, 5000])
def test_a_runaway_prediction_is_cut_where_lxml_cuts_it(depth):
    predicted = "<table><tr><td>" + "<b>x" * depth + "<td>34"
    assert dtdsim.teds(predicted, TABLE) == pytest.approx(plain_teds.teds(predicted, TABLE), abs=1e-9)


def test_no_prediction_stops_a_batch():
    bad = ["", " ", None, float("nan"), "no table", "<table><td rowspan=x>", "\ud800", b"\xff"]
    scores = dtdsim.teds([TABLE, *bad], [TABLE] * (len(bad) + 1))
    assert scores.tolist() == [1] + [0] * len(bad)
    assert dtdsim.teds([], []).shape == (0,)


def test_a_truth_that_is_no_table_is_noted():
    with pytest.warns(dtdsim.Note, match="index 1: there is no table"):
        assert dtdsim.teds([TABLE, TABLE], [TABLE, f"<div>{TABLE}"]).tolist() == [1, 0]


def test_lists_must_match():
    with pytest.raises(dtdsim.UsageError, match="2 predictions for 1"):
        dtdsim.teds([TABLE, TABLE], [TABLE])
    for predicted, truth in [
        (TABLE, [TABLE]),
        ([TABLE], TABLE),
        ({"a": TABLE}, {"a": TABLE}),
        (Path(), Path()),
    ]:
        with pytest.raises(TypeError):
            dtdsim.teds(predicted, truth)
