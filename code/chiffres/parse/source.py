"""A chapter's text with its includes expanded, and where each line came from."""

import json
import os
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, count
from pathlib import Path

from chiffres.base.files import read_text
from chiffres.base.findings import BookError, Place
from chiffres.parse.ownership import RULES

INCLUDE = re.compile(RULES["include"])
MAX_LINES = 200_000


def _notebook_prose(root: Path, name: str) -> Iterator[tuple[str, int]]:
    """Each line of a notebook's text cells, with its line number in the JSON file."""
    text = (root / name).read_text(encoding="utf-8-sig", errors="replace")
    try:
        cells = [cell for cell in json.loads(text)["cells"] if cell["cell_type"] != "code"]
    except (ValueError, KeyError, TypeError):
        raise BookError(Place(name), "this is not a Jupyter notebook") from None
    position, number = 0, 1
    for cell in cells:
        for line in "".join(cell["source"]).split("\n"):
            found = text.find(json.dumps(line, ensure_ascii=False)[1:-1], position)
            number += text.count("\n", position, max(position, found))
            position = max(position, found)
            yield line, number
        yield "", number
    yield "", number


class Source:
    """Lines of text. Each is given as its text, its file's name, and its number in that file."""

    def __init__(self, lines: list[tuple[str, str, int]]) -> None:
        self.lines = [text for text, _, _ in lines]
        self._origins = [(file, number) for _, file, number in lines]
        # The text of each file that was read.
        self.files: dict[str, str] = {}
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]

    @classmethod
    def of_text(cls, text: str, name: str) -> "Source":
        """A source made from this text, in which includes are not expanded."""
        return cls([(line, name, number) for number, line in enumerate(text.split("\n"), 1)])

    @classmethod
    def read(cls, root: Path, name: str, site_root: Path | None = None) -> "Source":
        """Reads the page `name` under `root`. Raises `BookError` if an include fails.

        An include that starts with a slash is looked for in `site_root`, or else in `root`.
        """
        texts: dict[str, str] = {}

        def expand(file: str, stack: tuple[str, ...]) -> Iterator[tuple[str, str, int]]:
            if file.endswith(".ipynb"):
                texts[file], numbered = "", _notebook_prose(root, file)
            else:
                texts[file] = read_text(root, file)
                numbered = zip(texts[file].removesuffix("\n").split("\n"), count(1))
            for line, number in numbered:
                if not (match := INCLUDE.fullmatch(line)):
                    yield line, file, number
                    continue
                target = match[1] or match[2] or match[3]
                # Quarto resolves nested includes from the chapter, not from the including file.
                base = (site_root or root) if target[0] == "/" else (root / name).parent
                included = Path(os.path.relpath(base / target.lstrip("/"), root)).as_posix()
                if included in stack:
                    raise BookError(Place(file, number), f"{target} includes itself")
                if not (root / included).is_file():
                    raise BookError(Place(file, number), f"no file {included} to include")
                yield from expand(included, (*stack, included))

        lines = []
        for line in expand(name, (name,)):
            lines.append(line)
            if len(lines) > MAX_LINES:
                raise BookError(Place(name), f"over the limit of {MAX_LINES} lines", "split it")
        source = cls(lines)
        source.files = texts
        return source

    def place(self, index: int, col: int = 1) -> Place:
        """The place of line `index`, counted from 0."""
        return Place(*self._origins[min(index, len(self._origins) - 1)], col)

    def place_after(self, index: int, offset: int) -> Place:
        """The place `offset` characters after the start of line `index`."""
        position = self._starts[index] + offset
        line = bisect_right(self._starts, position) - 1
        return self.place(line, position - self._starts[line] + 1)
