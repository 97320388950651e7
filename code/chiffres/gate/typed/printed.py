"""The numbers that a chapter's code holds or has printed, and how far each is from a sentence."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Literal

from chiffres.base.findings import Place
from chiffres.gate.typed.listings import OUTPUT, language_of
from chiffres.gate.typed.saved_outputs import in_freeze, in_notebook
from chiffres.parse.blocks import Chapter, Chunk, Listing
from chiffres.parse.code.tokens import tokenize
from chiffres.parse.markup import Passage
from chiffres.parse.paragraphs import paragraphs_in

NUMBER = re.compile(
    r"(?<![\w.#:/])(?<!\d-)(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)|\d{1,30})(?:\.\d+)?(?:e[-+]?\d{1,2})?"
    r"(?![\w:/]|[.-]\d)"
)
# R's index of a row, and the type or the name under a column.
NOT_A_VALUE = re.compile(r"^\s*\[\d+,?\]|\[,\d+\]|^Name: .*")
PASTED_IN_CODE = re.compile(r"(?m)^\s*(?:#>|## (?=\[1\]))(.*)")


@dataclass(frozen=True)
class Block:
    kind: Literal["code", "computed", "pasted"]
    place: Place
    lines: list[str]
    last_line: int = 0

    @cached_property
    def numbers(self) -> list[tuple[Decimal, str]]:
        """Each without its sign, and with its line."""
        lines = self.lines
        if self.kind == "code":
            lines = [t.text.rstrip("L") for t in tokenize("\n".join(lines)) if t.kind == "number"]
        return [
            (Decimal(number.replace(",", "")), line)
            for line in lines
            for number in NUMBER.findall(NOT_A_VALUE.sub("", line))
        ]


class Printed:
    def __init__(self) -> None:
        self.blocks: defaultdict[str, list[Block]] = defaultdict(list)
        self.paragraphs: defaultdict[str, list[int]] = defaultdict(list)

    def add(self, chapter: Chapter, outputs: Iterable[tuple[Chunk, list[str]]]) -> None:
        for chunk, lines in outputs:
            self._add(Block("computed", chunk.place, lines))
        for block in chapter.blocks:
            if isinstance(block, Passage):
                for place in (paragraph.place for paragraph in paragraphs_in(block)):
                    self.paragraphs[place.file].append(place.line)
            elif isinstance(block, Chunk | Listing):
                self._add_fenced(block)
        for file in chapter.files:
            self.paragraphs[file] = sorted(set(self.paragraphs[file]))

    def add_saved(self, chapter: Chapter, path: Path, root: Path) -> None:
        """For a chapter that we have not run."""
        self.add(chapter, in_freeze(chapter, path, root))
        for place, code, lines in (
            in_notebook(chapter.name, path) if path.suffix == ".ipynb" else ()
        ):
            self._add(Block("code", place, code.split("\n")))
            self._add(Block("computed", place, lines))

    def _add_fenced(self, block: Chunk | Listing) -> None:
        code, lines = block.code, block.code.text.split("\n")
        place, last = code.place(), code.place(len(lines)).line
        if isinstance(block, Listing) and language_of(block) in OUTPUT:
            self._add(Block("pasted", place, lines, last))
            return
        self._add(Block("pasted", place, PASTED_IN_CODE.findall(code.text), last))
        if isinstance(block, Chunk):
            self._add(Block("code", place, lines, last))

    def _add(self, block: Block) -> None:
        if block.lines:
            self.blocks[block.place.file].append(block)

    def around(self, place: Place, above: int, below: int) -> Iterator[Block]:
        """The blocks that lie within so many paragraphs of this place."""
        starts = self.paragraphs[place.file]
        here = bisect_right(starts, place.line)
        for block in self.blocks[place.file]:
            if -below < here - bisect_right(starts, block.place.line) <= above:
                yield block
