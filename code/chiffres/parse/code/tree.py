"""The one shape of syntax tree that Python and R are both brought to."""

import re
from collections.abc import Sequence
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
    "function",  # The parameters, then the body.
    "shared",  # A name that a function assigns outside itself.
    "other",
]


class Node(NamedTuple):
    kind: Kind
    start: int
    text: str = ""
    children: Sequence["Node"] = ()
    # The argument's keyword, or the item's key.
    key: str = ""


class UnreadableError(Exception):
    """Says why a piece of code has no tree."""


def parsable(code: str) -> str:
    """As long as the code, but in ASCII, so that every parser's columns are offsets."""
    return re.sub(r"[^\n -~]", lambda odd: " " if odd[0].isspace() else "x", code)


def line_starts(code: str) -> list[int]:
    return [0, *(newline.end() for newline in re.finditer("\n", code))]
