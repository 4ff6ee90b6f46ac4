import json
import subprocess
import sys
from pathlib import Path

import dtdsim
import pandas as pd
import pytest

NOVELS = ["corpora/novelist-a", "corpora/novelist-b"]
EDITS = ["fixtures/edit/draft.xml", "fixtures/edit/final.xml"]


def command_line(*arguments):
    command = [sys.executable, "-m", "dtdsim", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


@pytest.mark.filterwarnings("ignore::dtdsim.Note")
@pytest.mark.parametrize(
    ("call", "arguments"),
    [
        (lambda: dtdsim.matrix(NOVELS), ["matrix", *NOVELS]),
        (
            lambda: dtdsim.matrix(map(Path, NOVELS), "js", ignore="p"),
            ["matrix", *NOVELS, "--measure=js", "--ignore=p"],
        ),
        (lambda: dtdsim.matrix(NOVELS[0], against=NOVELS), ["matrix", NOVELS[0], "--against", *NOVELS]),
        (lambda: dtdsim.explain(*NOVELS), ["explain", *NOVELS]),
        (lambda: dtdsim.stats(NOVELS), ["stats", *NOVELS]),
        (
            lambda: dtdsim.stats(NOVELS, show="element", top=2),
            ["stats", *NOVELS, "--show=element", "--top=2"],
        ),
        (lambda: dtdsim.audit("fixtures/delivery"), ["audit", "fixtures/delivery"]),
        (
            lambda: dtdsim.audit("fixtures/delivery", summary=True),
            ["audit", "fixtures/delivery", "--summary"],
        ),
        (lambda: dtdsim.diff(*EDITS), ["diff", *EDITS]),
        (lambda: dtdsim.diff(*EDITS, text=True), ["diff", *EDITS, "--text"]),
    ],
)
def test_rows_are_those_of_the_command_line(call, arguments):
    rows = call()
    assert rows == json.loads(command_line(*arguments, "--format=json"))
    assert pd.DataFrame(rows).shape == (len(rows), len(rows[0]))


@pytest.mark.filterwarnings("ignore::dtdsim.Note")
@pytest.mark.parametrize("language", ["rnc", "rng", "dtd", "xsd"])
def test_an_inferred_schema_is_that_of_the_command_line(language):
    text = command_line("infer", *NOVELS, "--format", language)
    assert dtdsim.infer(NOVELS, language) == [{"file": f"schema.{language}", "text": text}]


def test_texts_are_diffed_too():
    assert [row["edit"] for row in dtdsim.diff("<p>one</p>", b"<p>two</p>")] == ["text"]
    assert dtdsim.diff("<p/>", "<p></p>") == []


def test_a_broken_file_is_an_error_unless_skipped(tmp_path):
    (tmp_path / "good.xml").write_text("<a/>")
    (tmp_path / "bad.xml").write_text("<a>")
    with pytest.raises(dtdsim.MalformedError, match=r"bad\.xml"):
        dtdsim.stats(tmp_path)
    with pytest.warns(dtdsim.Note, match=r"skipped .*bad\.xml"):
        assert len(dtdsim.read_trees(tmp_path, skip_broken=True)) == 1


def test_no_column_hides_another():
    with pytest.raises(dtdsim.UsageError, match="called name"):
        dtdsim.matrix([f"name={NOVELS[0]}", NOVELS[1]])
