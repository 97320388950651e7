"""The names of values, on their own and inside a claim's condition."""

import re
from collections.abc import Callable

NAME = re.compile(r"[^\W\d]\w*+(?:\.\w++)*+")
STRING_OR_NAME = re.compile(
    rf"""'[^']*'|"[^"]*"|(?<![\w.])(?!(?:and|or|not)\b(?!\.))({NAME.pattern})(?!\s*\()"""
)
RELATIVE = re.compile(r"""'[^']*'|"[^"]*"|((?<![\w.)])\.(?=[^\W\d]))""")


def absolute(text: str, prefix: str) -> str:
    """A name or a condition, with the chapter's prefix before each leading dot."""
    return RELATIVE.sub(lambda match: f"{prefix}." if match[1] else match[0], text)


def names_in(condition: str) -> list[str]:
    """The names of the values that a claim's condition uses, with repeats."""
    return list(filter(None, STRING_OR_NAME.findall(condition)))


def with_names_replaced(condition: str, replace: Callable[[str], str]) -> str:
    """The condition with each value's name replaced by `replace(name)`."""
    return STRING_OR_NAME.sub(lambda match: replace(match[1]) if match[1] else match[0], condition)
