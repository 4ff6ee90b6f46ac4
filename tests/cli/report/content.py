"""Checks that the page says what the commands say.

Usage: content.py DTDSIM [CHECK...], in a folder with copies of corpora and dtds.
"""

import math
from itertools import combinations
from pathlib import Path

from browser import box, choose, chosen, fits_its_width, opened, texts, value
from inputs import NAMES, collections, documents, dtdsim, rows, run_checks, write
from playwright.sync_api import expect

SAMPLES = sorted(str(folder) for folder in Path("corpora").iterdir() if folder.is_dir())


def every_cause_of_a_zero_has_its_place_and_source() -> None:
    write("old/1.xml", "<doc>\n<head>Old &lt;/script></head>\n<p>one</p>\n<sig>Ada</sig>\n</doc>")
    padding = "words " * 99
    write("new/1.xml", f"<doc><title>{padding}</title><p>{padding}<hi>loud</hi></p></doc>")
    write("more/1.xml", "<doc>\n<head/>\n<p><hi>loud</hi></p>\n<!-- </script> -->\n<date>1850</date>\n</doc>")
    with opened("matrix", "old", "new", "more") as page:
        choose(page, 0, 2)
        assert value(page) == "0"
        assert sorted(texts(page, ".clashes .point")) == ["after p in doc", "first in p"]
        clash = page.locator(".clashes > li", has_text="after p in doc")
        assert clash.locator("summary").all_inner_texts() == ["old/1.xml:4", "more/1.xml:5"]
        assert clash.locator("mark").all_inner_texts() == ["<sig>Ada</sig>", "<date>1850</date>"]
        expect(clash).to_contain_text("<!-- </script> -->", use_inner_text=True)
        choose(page, 1, 2)
        assert texts(page, ".clashes mark")[0].startswith("<title>words")
        choose(page, 0, 1)
        assert "<hi>loud</hi></p></doc>" in texts(page, ".habits mark")


def pairs_are_explained_as_explain_does() -> None:
    zeros = 0
    for inputs in [SAMPLES, documents(8)]:
        with opened("matrix", *inputs) as page:
            for a, b in combinations(range(len(inputs)), 2):
                choose(page, a, b)
                said = rows("explain", inputs[a], inputs[b], "--top=999")
                details = [
                    (row["finding"], row["detail"].replace("`", ""), row["divergence"]) for row in said
                ]
                points = {detail.split(",")[0] for finding, detail, _ in details if finding == "zero"}
                assert set(texts(page, ".clashes .point")) == points, (inputs[a], inputs[b])
                assert bool(points) == (value(page) == "0")
                assert page.locator(".clashes pre").count() == 2 * len(points)
                zeros += len(points) > 1
                # Equal terms may come in either order.
                terms = {detail: term for finding, detail, term in details if finding == "habit"}
                listed = [terms[habit] for habit in texts(page, ".habits p")]
                assert all(map(math.isclose, listed, terms.values())) and len(listed) == min(8, len(terms))
    assert zeros > 10


def each_measure_has_the_values_of_its_table() -> None:
    inputs = SAMPLES[:5]
    with opened("matrix", *inputs, "--measure=quadratic", "--all") as page:
        expect(page.get_by_label("quadratic")).to_be_checked()
        for measure in ["quadratic", "cosine", "js", "local"]:
            page.get_by_label(measure, exact=True).check()
            table = rows("matrix", *inputs, "--all", "--cluster", "--measure", measure)
            names = texts(page, ".rows span")
            assert names == [row["name"] for row in table]
            values = [row[name] for row in table for name in names]
            for shown, exact in zip(texts(page, ".figures span"), values, strict=True):
                assert math.isclose(float(shown), exact, rel_tol=5e-4), (measure, shown, exact)


def attributes_are_compared_in_profiles_too() -> None:
    for number in range(3):
        write(f"typed/{number}.xml", f"<doc><div type='act' id='d{number}'/></doc>")
        write(f"classed/{number}.xml", f"<doc><div class='act' id='e{number}'/></doc>")
    dtdsim("fit", "typed", "-o", "typed.profile")
    for typed in ["typed", "typed.profile"]:
        with opened("matrix", typed, "classed") as page:
            assert sorted(texts(page, ".fields p")) == [
                "class on div: 0% against 100% of documents",
                "type on div: 100% against 0% of documents",
            ]
            assert ("Not audited 1 profile" in texts(page, "#settings div")) == (typed != "typed")


def a_document_is_found_among_320_with_its_nearest() -> None:
    documents(320)
    pairs = rows("matrix", "documents", "--each", "--measure=js", "--top=1")
    closest = next(pair for pair in pairs if pair["a"] == "paper-271.xml")
    with opened("matrix", "documents", "--each", "--measure=js") as page:
        page.fill("#search", "no such")
        expect(page.locator("#found")).to_have_text("0 found")
        page.fill("#search", "PAPER-27")
        expect(page.locator("#found li")).to_have_count(10)
        page.fill("#search", "PAPER-271")
        assert chosen(page) == ["paper-271.xml", closest["b"]]
        assert texts(page, "#nearest button")[0] == closest["b"]
        values = [float(text) for text in texts(page, "#nearest td:nth-child(2)")]
        assert len(values) == 10 and values == sorted(values, reverse=True)


def what_was_left_out_and_the_settings_are_named() -> None:
    inputs = collections(["delivery", "archive"])
    write("delivery/cut.xml", "<doc>\n<p>\n</doc>")
    write("delivery/manifest.xml", "<files/>")
    with opened("matrix", *inputs, "--ignore=fig", "--unwrap=i", "--smooth=0.5") as page:
        overview = page.locator("#overview")
        for words in [
            "delivery/cut.xml:3",
            "delivery/manifest.xml",
            "--ignore=fig --unwrap=i",
            "--smooth=0.5",
        ]:
            expect(overview).to_contain_text(words, use_inner_text=True)
        expect(page.locator("#pair")).to_contain_text("Without smoothing, the cosine would be 0")
        page.get_by_role("button", name="stray: 1 document").click()
        assert texts(page, "#findings .place") == ["delivery/manifest.xml"]


def names_stay_text_and_within_their_room() -> None:
    names = collections(["back`tick`s `", "long-" * 39 + "tail!", *NAMES[:3]])
    with opened("matrix", *names) as page:
        choose(page, 0, 1)
        assert chosen(page) == names[:2]
        assert texts(page, ".clashes p")[:2] == ["first in doc", "A has head"]
        assert any(name.endswith("tail!") for name in texts(page, ".rows span"))
        assert box(page.locator(".cells"))["width"] > 400
        assert box(page.locator("#findings td.detail").first)["width"] > 800
        assert fits_its_width(page) and page.locator("img, body script:not(:last-child)").count() == 0
        assert page.evaluate(
            "[...document.querySelectorAll('.paged .scroll')].every((one) => one.scrollWidth <= one.clientWidth)"
        )
    write("ticks/1.xml", "<!DOCTYPE a [<!ELEMENT a EMPTY><!ATTLIST a b (c) #IMPLIED>]><a b='x`y`z'/>")
    with opened("audit", "ticks") as page:
        expect(page.locator("#findings p").first).to_contain_text("x`y`z")


def audit_and_stats_write_their_own_parts() -> None:
    with opened("audit", *SAMPLES) as page:
        assert texts(page, "h2") == ["Audit"]
        page.locator("#findings").get_by_role("button", name="Show more").click()
        assert texts(page, "#findings .badge") == [row["finding"] for row in rows("audit", *SAMPLES)]
        causes = rows("audit", *SAMPLES, "--summary")
        assert texts(page, "#causes td:nth-child(3)") == [str(row["documents"]) for row in causes]
    inputs = collections([f"volume-{number}" for number in range(8)])
    with opened("stats", *inputs) as page:
        assert texts(page, "h2") == ["Statistics"]
        page.get_by_label("Filter").fill("list/LI")
        page.get_by_label("Collections").select_option(index=1)
        (row,) = (row for row in rows("stats", *inputs) if row["name"] == "list/li")
        together = [sum(row[name + part] for name in inputs) for part in ["", " documents"]]
        amounts = [together, *([row[name], row[f"{name} documents"]] for name in inputs[6:])]
        assert texts(page, "td.amount") == [f"{times:,} in {holders}" for times, holders in amounts]


run_checks(
    [
        every_cause_of_a_zero_has_its_place_and_source,
        pairs_are_explained_as_explain_does,
        each_measure_has_the_values_of_its_table,
        attributes_are_compared_in_profiles_too,
        a_document_is_found_among_320_with_its_nearest,
        what_was_left_out_and_the_settings_are_named,
        names_stay_text_and_within_their_room,
        audit_and_stats_write_their_own_parts,
    ]
)
