"""Opens dtdsim's pages in Chromium."""

import atexit
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Literal

from inputs import dtdsim
from playwright.sync_api import Browser, FloatRect, Locator, Page, sync_playwright

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@cache
def chromium() -> Browser:
    playwright = sync_playwright().start()
    atexit.register(playwright.stop)
    return playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


@contextmanager
def opened(*arguments: str, width: int = 1360, theme: Literal["light", "dark"] = "light") -> Iterator[Page]:
    """The page that a command writes. It may not fail, alert, or ask for anything but itself."""
    dtdsim(*arguments, "-o", "page.html")
    address = Path("page.html").resolve().as_uri()
    page = chromium().new_page(viewport={"width": width, "height": 900}, color_scheme=theme, offline=True)
    surprises: list[object] = []
    page.on("pageerror", lambda error: surprises.append(error))
    page.on("console", lambda message: surprises.append(message.text))
    page.on("request", lambda request: surprises.append(request.url))
    page.on("dialog", lambda dialog: surprises.append(dialog.message))
    page.goto(address)
    yield page
    page.close()
    assert set(surprises) == {address}, surprises


def choose(page: Page, a: int, b: int) -> None:
    """Opens a pair by its rows, in the order of the inputs."""
    for side, row in enumerate([a, b]):
        page.locator("#pair select").nth(side).select_option(index=row)


def chosen(page: Page) -> list[str]:
    return page.locator("#values bdi").all_text_contents()


def value(page: Page) -> str:
    return page.inner_text(".value.current strong")


def texts(page: Page, selector: str) -> list[str]:
    return page.locator(selector).all_text_contents()


def box(locator: Locator) -> FloatRect:
    found = locator.bounding_box()
    assert found
    return found


def click_cell(page: Page, row: int, column: int, size: int) -> None:
    cells = page.locator(".cells")
    step = box(cells)["width"] / size
    cells.click(position={"x": (column + 0.5) * step, "y": (row + 0.5) * step})


def fits_its_width(page: Page) -> bool:
    return bool(page.evaluate("document.documentElement.scrollWidth <= innerWidth"))
