"""A chapter's lines and fenced code, each with the divs around it.

The `prepare` hook runs before the tool has parsed any chapter, so it cannot use `with_divs`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from chiffres import Place

CODE = r"(?P<ticks>```+) *(?P<info>[^`\n]*)\n(?P<code>(?:.*\n)*?)(?P=ticks)`* *$"
COMMENT = r"<!--(?s:.*?)-->"
DIV_FENCE = r":::+ *(?P<attributes>.*)"
BLOCK = re.compile(rf"^(?:{CODE}|{COMMENT}|{DIV_FENCE}|(?P<prose>.*\S.*))", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    """A line of prose, the opening fence of a div (with no text), or fenced code."""

    text: str
    place: Place
    # The attributes of each div around it, the outermost first.
    divs: tuple[str, ...]
    # For code, what follows its opening fence: "python" for a listing, "{python}" for a chunk.
    info: str | None = None

    def place_of(self, offset: int) -> Place:
        """The line of a character of fenced code."""
        return Place(self.place.file, self.place.line + 1 + self.text.count("\n", 0, offset))


def blocks(name: str, text: str) -> Iterator[Block]:
    """Those of the file `name`, in order. Comments and closing fences are left out."""
    divs: tuple[str, ...] = ()
    line, position = 1, 0
    for found in BLOCK.finditer(text):
        line += text.count("\n", position, found.start())
        position = found.start()
        if found["ticks"]:
            yield Block(found["code"], Place(name, line), divs, found["info"].strip())
        elif found["prose"]:
            yield Block(found["prose"], Place(name, line), divs)
        elif found["attributes"]:
            divs = (*divs, found["attributes"])
            yield Block("", Place(name, line), divs)
        elif found["attributes"] is not None:
            divs = divs[:-1]
