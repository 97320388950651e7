"""The outputs that another engine left on disk: in a notebook, or in Quarto's `_freeze/`."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from chiffres.base.findings import Place
from chiffres.book.outputs import Shown
from chiffres.gate.shown import lines_of
from chiffres.parse.blocks import Chapter, Chunk

# They only help to order findings, so a file that cannot be read is passed over.
UNREADABLE = (OSError, ValueError, KeyError, TypeError, AttributeError)
CELL = re.compile(r"(?ms)^(:{3,}) *\{[^}\n]*\.cell[ }].*?^\1 *$")
CELL_OUTPUT = re.compile(
    r"(?ms)^:{3,} *\{[^}\n]*\.cell-output[^\n]*\n(.*?)^:{3,} *$|^(?:#>|##) ([^\n]*)"
)
IMAGE = re.compile(r"!\[.*|<img\b[^>]*>")


def in_notebook(name: str, path: Path) -> list[tuple[Place, str, list[str]]]:
    """For each code cell: where its outputs stand, its code, and their lines."""
    found = []
    with suppress(*UNREADABLE):
        text = path.read_text(encoding="utf-8-sig")
        cells = (cell for cell in json.loads(text)["cells"] if cell["cell_type"] == "code")
        openings = (
            number
            for number, line in enumerate(text.split("\n"), 1)
            if line.lstrip().startswith('"outputs":')
        )
        for cell, line in zip(cells, openings, strict=False):
            texts = (
                o.get("text") or o.get("data", {}).get("text/plain", "") for o in cell["outputs"]
            )
            lines = lines_of(Shown("stdout", "".join(each)) for each in texts)
            found.append((Place(name, line), "".join(cell["source"]), lines))
    return found


def in_freeze(chapter: Chapter, path: Path, root: Path) -> list[tuple[Chunk, list[str]]]:
    with suppress(*UNREADABLE):
        page = path.resolve().relative_to(root.resolve()).with_suffix("")
        results = (root / "_freeze" / page / "execute-results").glob("*.json")
        for file in sorted(results, key=lambda file: (file.stem != "html", file))[:1]:
            return list(_cells(chapter, json.loads(file.read_bytes())["result"]["markdown"]))
    return []


def _cells(chapter: Chapter, markdown: str) -> Iterator[tuple[Chunk, list[str]]]:
    """A cell does not name its chunk: the code that it echoes tells, or the prose above it."""
    source = [line.strip() for line in chapter.text.split("\n")]
    left, end = list(chapter.chunks), 0
    for cell in CELL.finditer(markdown):
        above = markdown[end : cell.start()].strip().rpartition("\n")[2].strip()
        end = cell.end()
        echoed = (c for c in left if c.code.text and f"\n{c.code.text}\n" in cell[0])
        following = (c for c in left if _line_above(c, source) == above)
        if chunk := next(echoed, None) or next(following, None):
            del left[: left.index(chunk) + 1]
            outputs = (IMAGE.sub("", a or b) for a, b in CELL_OUTPUT.findall(cell[0]))
            yield chunk, lines_of(Shown("rich", output) for output in outputs)


def _line_above(chunk: Chunk, source: list[str]) -> str:
    before = (source[index] for index in reversed(range(chunk.code.first)))
    return next((line for line in before if line and not line.startswith(("#|", "```{"))), "")
