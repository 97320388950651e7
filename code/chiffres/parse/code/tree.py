"""One kind of syntax tree, to which both Python and R code are converted."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

Kind = Literal[
    "number",
    "string",
    "constant",  # None, TRUE, NA
    "name",
    "call",  # A method's receiver, or what is piped in, is the first child.
    "arithmetic",
    "collection",
    "text",  # An f-string: a string that holds its whole source, then its fields.
    "part",  # The first child's item or attribute; `text` is its key, if that is written out.
    "assign",  # The value, then the targets.
    "sequence",
    "branch",  # Children that may or may not run.
    "loop",  # The variable, what it runs over, then the body.
    # The parameters, the body, then the default values, each with its parameter's name as `key`.
    # `text` is the name that `def` or `class` gives it. A comprehension is a function too.
    "function",
    "shared",  # A name that a function assigns outside itself.
    "other",
]
# The `text` of an "other" node: what an import assigns, and the arguments `*list` and `**dict`.
IMPORTED = "import"
UNPACKED = "*"
# The `text` of an "arithmetic" node: a multiplication, and Python's `+` or `%`.
PRODUCT = "×"
MAY_JOIN_TEXT = "+"


class Node(NamedTuple):
    """A piece of code. `start` and `end` are offsets in the code's text.

    `f(x, k=2)` is a "call" with the text "f". Its children are the "name" x, and the "number" 2
    with the key "k". The text of a method's call starts with a dot, as ".fit".
    """

    kind: Kind
    start: int
    text: str = ""
    children: Sequence["Node"] = ()
    # The argument's keyword, or the item's key.
    key: str = ""
    end: int = 0


def walk(node: Node) -> Iterator[Node]:
    """This node and all those inside it, each before its children."""
    yield node
    for child in node.children:
        yield from walk(child)


class UnreadableError(Exception):
    """Says why a piece of code has no tree."""


def parsable(code: str) -> str:
    """The code with each character replaced by an ASCII one, so that columns count characters."""
    return re.sub(r"[^\n -~]", lambda odd: " " if odd[0].isspace() else "x", code)


def line_starts(code: str) -> list[int]:
    """The offset at which each line starts."""
    return [0, *(newline.end() for newline in re.finditer("\n", code))]
