"""`examples.py PAGE` runs the page's Python blocks. A line `expression  # value` must give that value."""

import ast
import re
import sys
from pathlib import Path


def run(page):
    blocks = re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    assert blocks, f"{page} has no example"
    names = {}
    for block in blocks:
        lines = block.splitlines()
        for statement in ast.parse(block).body:
            code = ast.unparse(statement)
            _, _, shown = lines[statement.end_lineno - 1].partition("  # ")
            if isinstance(statement, ast.Expr) and shown:
                value = eval(code, names)
                value = value.tolist() if hasattr(value, "tolist") else value
                assert value == ast.literal_eval(shown), f"{code} gives {value!r}"
            else:
                exec(code, names)  # noqa: S102


if __name__ == "__main__":
    run(Path(sys.argv[1]))
