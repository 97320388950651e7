"""The numbers in a chapter's code and pasted output, and which of them are near a sentence."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from chiffres.base.findings import Place
from chiffres.gate.typed.listings import OUTPUT
from chiffres.parse.blocks import Chapter, Chunk, Listing
from chiffres.parse.code.tokens import tokenize
from chiffres.parse.paragraphs import prose_paragraphs

NUMBER = re.compile(
    r"(?<![\w.#:/])(?<!\d-)(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)|\d{1,30})(?:\.\d+)?(?:e[-+]?\d{1,2})?"
    r"(?![\w:/]|[.-]\d)"
)
# R's index of a row or a column, and the name under a pandas series.
NOT_A_VALUE = re.compile(r"^\s*\[\d+,?\]|\[,\d+\]|^Name: .*")
PASTED_IN_CODE = re.compile(r"(?m)^\s*(?:#>|## (?=\[1\]))(.*)")


@dataclass(frozen=True)
class Block:
    """A fenced block's lines, and the numbers in its code and its output, without their signs."""

    lines: range
    in_code: list[Decimal]
    in_output: list[Decimal]


def _numbers(lines: Iterable[str]) -> list[Decimal]:
    found = (number for line in lines for number in NUMBER.findall(NOT_A_VALUE.sub("", line)))
    return [Decimal(number.replace(",", "")) for number in found]


class Nearby:
    """A chapter's chunks and pasted outputs, to be looked up by the place of a sentence."""

    def __init__(self, chapter: Chapter) -> None:
        # Both by file, since a chapter may include others.
        self.blocks: defaultdict[str, list[Block]] = defaultdict(list)
        self.paragraph_lines: defaultdict[str, list[int]] = defaultdict(list)
        for block in chapter.blocks:
            if isinstance(block, Chunk | Listing):
                self._add(block)
        places = (paragraph.place for paragraph in prose_paragraphs(chapter.blocks))
        for file, line in sorted({(place.file, place.line) for place in places}):
            self.paragraph_lines[file].append(line)

    def _add(self, block: Chunk | Listing) -> None:
        code, lines = block.code, block.code.text.split("\n")
        is_output = isinstance(block, Listing) and code.language in OUTPUT
        output = lines if is_output else PASTED_IN_CODE.findall(code.text)
        literals = []
        if isinstance(block, Chunk):
            literals = [t.text.rstrip("L") for t in tokenize(code.text) if t.kind == "number"]
        if output or isinstance(block, Chunk):
            span = range(code.place().line, code.place(len(lines)).line + 1)
            self.blocks[code.place().file].append(Block(span, _numbers(literals), _numbers(output)))

    def blocks_around(self, place: Place, above: int, below: int) -> list[Block]:
        """The chunks and pasted outputs that lie within so many paragraphs of this place."""
        starts = self.paragraph_lines[place.file]
        here = bisect_right(starts, place.line)
        return [
            block
            for block in self.blocks[place.file]
            if -below < here - bisect_right(starts, block.lines.start) <= above
        ]
