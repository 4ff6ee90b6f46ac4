"""Hands dtdsim's output to the programs that it is meant for: a browser, Biopython and pandas.

Usage: check.py DTDSIM FOLDER CHECK. Inputs and screenshots are written to FOLDER.
"""

import io
import math
import random
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
from Bio import Phylo
from Bio.Phylo import TreeConstruction
from playwright.sync_api import Page, expect, sync_playwright

DTDSIM, FOLDER = sys.argv[1], Path(sys.argv[2])
NAMES = ["<img src onerror=alert(1)>", 'it\'s "so" (a,b):c;', "a&amp;b_c <!--<script>", "año 日本", "plain"]
# Biopython's functions carry no annotations.
phylo: Any = Phylo
construction: Any = TreeConstruction


def collections(names: list[str]) -> list[Path]:
    """Made-up collections in four families. The first has a header and a document all its own."""
    chance = random.Random(7)
    for index, name in enumerate(names):
        (FOLDER / name).mkdir()
        weights = [1 + 6 * (index % 4 == kind) + chance.random() for kind in range(4)]
        for number in range(6):
            blocks = chance.choices(["<p/>", "<p><i/></p>", "<list><li/></list>", "<fig/>"], weights, k=30)
            head = "<head/>" if index == 0 else ""
            odd = "<table><tr/><tr/></table><map/>" if index == number == 0 else ""
            (FOLDER / name / f"{number}.xml").write_text(f"<doc>{head}{odd}{''.join(blocks)}</doc>")
    return [FOLDER / name for name in names]


def matrix(inputs: list[Path], *options: str) -> str:
    return subprocess.check_output([DTDSIM, "matrix", "-q", *inputs, *options], encoding="utf-8")


def table(inputs: list[Path], *options: str) -> pd.DataFrame:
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


@contextmanager
def opened(inputs: list[Path], *options: str) -> Iterator[Page]:
    """The report in Chromium. It may not fail, alert, or ask for anything but itself."""
    report = FOLDER / "report.html"
    report.write_text(matrix(inputs, "--format=html", *options), encoding="utf-8")
    surprises: list[object] = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1360, "height": 900}, offline=True)
        page.on("pageerror", lambda error: surprises.append(error))
        page.on("console", lambda message: surprises.append(message.text))
        page.on("request", lambda request: surprises.append(request.url))
        page.on("dialog", lambda dialog: surprises.append(dialog.message))
        page.goto(report.as_uri())
        yield page
        page.screenshot(path=FOLDER / "report.png", full_page=True)
    assert surprises == [report.as_uri()], surprises


def chosen(page: Page) -> list[str]:
    return page.locator("option:checked").all_text_contents()


def click_cell(page: Page, row: int, column: int, size: int) -> None:
    frame = page.locator(".cells + rect").bounding_box()
    assert frame
    step = frame["width"] / size
    page.mouse.click(frame["x"] + (column + 0.5) * step, frame["y"] + (row + 0.5) * step)


def small_page() -> None:
    inputs = collections(NAMES[:3])
    cosines = table(inputs, "--cluster")
    order = list(cosines.index)
    with opened(inputs) as page:
        assert page.locator(".rows text").all_text_contents() == order
        assert page.locator("img").count() == 0 and page.locator("script").count() == 2
        click_cell(page, 2, 1, size=3)
        assert chosen(page) == [order[2], order[1]]
        assert math.isclose(float(page.inner_text("#value")), cosines[order[1]][order[2]], rel_tol=1e-3)
        expect(page.locator("#habits li").first).to_contain_text("against")
        expect(page.locator("#habits li").first).to_contain_text(".xml:1")
        expect(page.locator("#zero")).to_be_hidden()
        expect(page.locator("#unusual tbody tr").first).to_contain_text(f"{NAMES[0]}/0.xml")

        page.keyboard.press("Home")
        assert chosen(page) == [order[2], order[0]]
        expect(page.locator("#zero")).to_contain_text("first in doc, B always has head")
        first, _, second, *_ = page.locator("#habits b").first.inner_text().split()

        for key in ["Tab", "Home", "Tab", "End"]:
            page.keyboard.press(key)
        assert chosen(page) == [order[0], order[2]]
        expect(page.locator("#zero")).to_contain_text("first in doc, A always has head")
        expect(page.locator("#habits b").first).to_contain_text(f"{second} against {first}")


def large_page() -> None:
    inputs = collections([f"journal-{number}" for number in range(200)])
    order = list(table(inputs, "--measure=js", "--cluster").index)
    with opened(inputs, "--measure=js") as page:
        assert page.locator(".point").count() == 200
        click_cell(page, 20, 150, size=200)
        assert chosen(page) == [order[20], order[150]]
        page.screenshot(path=FOLDER / "overview.png")
        page.check("#zoom")
        page.focus("#grid")
        page.keyboard.press("Shift+ArrowDown")
        page.keyboard.press("End")
        assert chosen(page) == [order[30], order[199]]
        expect(page.locator(".cursor").last).to_be_in_viewport()
        name = page.locator(".rows .chosen").bounding_box()
        assert name and name["height"] >= 10


{check.__name__: check for check in [pandas, biopython, small_page, large_page]}[sys.argv[3]]()
