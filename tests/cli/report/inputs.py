"""Made-up inputs, and the dtdsim that the command line names. Files are written to the current folder."""

import json
import random
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

NAMES = ["<img src onerror=alert(1)>", 'it\'s "so" (a,b):c;', "a&amp;b_c <!--<script>", "año 日本", "plain"]


def dtdsim(*arguments: str) -> str:
    """The output of a run, which may have found something wrong with the documents."""
    run = subprocess.run([sys.argv[1], "-q", *arguments], capture_output=True, encoding="utf-8", check=False)
    assert run.returncode in (0, 1), run.stderr
    return run.stdout


def rows(*arguments: str) -> Any:
    return json.loads(dtdsim(*arguments, "--format=json"))


def write(path: str, text: str) -> str:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, encoding="utf-8")
    return path


def collections(names: list[str]) -> list[str]:
    """Collections in four families. The first has a header and a document all its own."""
    chance = random.Random(7)
    for index, name in enumerate(names):
        weights = [1 + 6 * (index % 4 == kind) + chance.random() for kind in range(4)]
        for number in range(6):
            blocks = chance.choices(["<p/>", "<p><i/></p>", "<list><li/></list>", "<fig/>"], weights, k=30)
            head = "<head/>" if index == 0 else ""
            odd = "<table><tr/><tr/></table><map/>" if index == number == 0 else ""
            write(f"{name}/{number}.xml", f"<doc>{head}{odd}{''.join(blocks)}</doc>")
    return names


def journals(count: int) -> list[str]:
    return collections([f"journal-{number:02}" for number in range(count)])


def documents(count: int) -> list[str]:
    """Random trees in the folder `documents`, with a tag on each line. Most of their cosines are 0."""
    chance = random.Random(11)

    def tree(name: str, depth: int) -> str:
        children = chance.choices("abcdef"[depth : depth + 3], k=chance.randrange(5 - depth))
        return f"<{name}>\n{''.join(tree(child, depth + 1) for child in children)}</{name}>\n"

    def document() -> str:
        return f"<doc>\n{tree('front', 1)}{tree('body', 0)}{tree('back', 2)}</doc>"

    return [write(f"documents/paper-{number:03}.xml", document()) for number in range(count)]


def run_checks(checks: list[Callable[[], None]]) -> None:
    """Runs them all, or those that the command line goes on to name."""
    for check in checks:
        if check.__name__ in sys.argv[2:] or not sys.argv[2:]:
            check()
