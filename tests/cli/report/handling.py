"""Checks the page by mouse and keyboard, on small and dark screens, and on paper.

Usage: handling.py DTDSIM [CHECK...], in an empty folder.
"""

from itertools import combinations

import pypdfium2  # type: ignore[import-untyped]
from axe_playwright_python.sync_playwright import Axe  # type: ignore[import-untyped]
from browser import box, chosen, click_cell, fits_its_width, opened, texts, value
from inputs import documents, journals, run_checks, write
from playwright.sync_api import Page, expect


def back_restores_the_pair_with_its_value() -> None:
    with opened("matrix", *journals(5)) as page:

        def state() -> tuple[list[str], list[str], str, str]:
            return (
                chosen(page),
                texts(page, "#pair option:checked"),
                value(page),
                page.inner_text("#explanation"),
            )

        click_cell(page, 1, 3, size=5)
        names, first = texts(page, ".rows span"), state()
        assert first[:3] == ([names[1], names[3]], [names[1], names[3]], texts(page, ".figures span")[8])
        click_cell(page, 4, 2, size=5)
        second = state()
        assert second[2] != first[2]
        page.get_by_label("local").check()
        page.get_by_role("link", name="Audit").click()
        for expected in [second, first]:
            page.go_back()
            assert state() == expected
        page.reload()
        assert state() == first


def paper_has_the_whole_matrix() -> None:
    names = journals(45)
    with opened("matrix", *names, theme="dark") as page:
        page.check("#zoom")
        sheets = pypdfium2.PdfDocument(page.pdf(format="A4"))
    sheet = next(sheet for sheet in sheets if "exactly 0" in sheet.get_textpage().get_text_range())
    on_sheet = sheet.get_textpage().get_text_bounded()
    assert set(names) <= set(on_sheet.splitlines())
    (cells,) = (
        image
        for image in sheet.get_objects()
        if isinstance(image, pypdfium2.PdfImage) and image.get_px_size() == (45, 45)
    )
    left, bottom, right, top = cells.get_bounds()
    assert (
        0 < left < right < sheet.get_width() and 0 < bottom < top < sheet.get_height() and right - left > 300
    )
    assert "Made by dtdsim" in sheets[len(sheets) - 1].get_textpage().get_text_range()


def the_map_keeps_points_apart_and_named() -> None:
    inputs = [write(f"alone/{number}.xml", f"<root-{number % 40}/>") for number in range(45)]
    with opened("matrix", *inputs) as page:
        points = page.locator("#map .point")
        assert points.all_text_contents() == [f"{number}.xml" for number in range(45)]
        for a, b in combinations(map(box, points.all()), 2):
            is_beside = a["x"] + a["width"] <= b["x"] or b["x"] + b["width"] <= a["x"]
            assert is_beside or abs(a["y"] - b["y"]) >= a["height"]
        points.nth(3).locator("text").click()
        assert chosen(page) == ["3.xml", "43.xml"]


def names_stay_in_view_when_zoomed() -> None:
    documents(320)
    with opened("matrix", "documents", "--each") as page:
        page.check("#zoom")
        page.locator("#grid").scroll_into_view_if_needed()
        page.focus("#grid")
        for key in ["Shift+ArrowDown"] * 20 + ["End"]:
            page.keyboard.press(key)
        assert page.evaluate("Math.min(grid.scrollTop, grid.scrollLeft)") > 3000
        assert [page.locator(".names .chosen").nth(side).get_attribute("title") for side in [1, 0]] == chosen(
            page
        )
        for part in [".cursor", ".rows .chosen", ".columns .chosen"]:
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
        assert len(texts(page, ".rows span")) == 320 and box(page.locator(".rows .chosen"))["height"] >= 12


def the_keyboard_reaches_everything() -> None:
    with opened("matrix", *journals(5)) as page:

        def tab_to(selector: str) -> None:
            for _ in range(100):
                page.keyboard.press("Tab")
                if page.locator(f"{selector}:focus-visible").count():
                    return
            raise AssertionError(f"Tab does not reach {selector}")

        tab_to("#measures input")
        page.keyboard.press("ArrowRight")
        expect(page.locator(".value.current")).to_contain_text("js")
        tab_to("#search")
        page.keyboard.type("journal-0\n")
        assert chosen(page)[0] == "journal-00"
        tab_to("#grid")
        for key in ["Shift+ArrowDown", "ArrowUp", "Home", "ArrowRight"]:
            page.keyboard.press(key)
        names = texts(page, ".rows span")
        assert chosen(page) == [names[3], names[1]]
        tab_to("#nearest tr:last-child button")
        page.keyboard.press("Enter")
        assert chosen(page) == [names[3], page.inner_text(":focus")]
        tab_to("#pair summary")
        page.keyboard.press("Enter")
        expect(page.locator("#pair summary:focus + pre")).to_be_attached()
        tab_to("#findings button")
        page.keyboard.press("Enter")
        assert page.locator("#findings tbody tr").count() > 20
        tab_to("#amounts input")


def check_accessibility(page: Page) -> None:
    page.evaluate("document.querySelectorAll('details').forEach((details) => (details.open = true))")
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()
    assert fits_its_width(page)


def every_page_is_accessible_in_both_themes_and_on_a_phone() -> None:
    inputs = journals(3)
    write("journal-01/cut.xml", "<doc>\n<p>\n</doc>")
    for command in ["matrix", "audit", "stats"]:
        with opened(command, *inputs) as page:
            check_accessibility(page)
        with opened(command, *inputs, width=360, theme="dark") as page:
            check_accessibility(page)
            expect(page.locator("body")).to_have_css("background-color", "rgb(16, 19, 24)")
    with opened("matrix", *journals(45), width=360) as page:
        assert (
            box(page.locator(".rows span").first)["height"] >= 10
            and box(page.locator("#pair"))["width"] > 320
        )
        page.check("#zoom")
        check_accessibility(page)


run_checks(
    [
        back_restores_the_pair_with_its_value,
        paper_has_the_whole_matrix,
        the_map_keeps_points_apart_and_named,
        names_stay_in_view_when_zoomed,
        the_keyboard_reaches_everything,
        every_page_is_accessible_in_both_themes_and_on_a_phone,
    ]
)
