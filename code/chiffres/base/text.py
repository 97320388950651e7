"""Edits text, and writes it into Markdown so that it stays text."""

import re
from collections.abc import Iterable

PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


# The start and the end of a span, and the text that replaces it.
Edit = tuple[int, int, str]


def with_edits(text: str, edits: Iterable[Edit]) -> str:
    """The text with these spans replaced. An edit that starts inside an earlier one is skipped.

    Example: `with_edits("a b c", [(4, 5, "C"), (0, 1, "")])` gives " b C".
    """
    pieces, position = [], 0
    for start, end, replacement in sorted(edits):
        if start >= position:
            pieces += [text[position:start], replacement]
            position = end
    return "".join([*pieces, text[position:]])


def markdown_text(text: str) -> str:
    """The Markdown that Pandoc shows as exactly this text."""
    # Typst would turn -- into a dash and ... into an ellipsis; the joiner is invisible.
    text = re.sub(r"([-.])(?=\1)", "\\1\u2060", text)
    # Pandoc counts even escaped brackets, to find the end of a link or a note.
    return PUNCTUATION.sub(lambda m: f"&#{ord(m[0])};" if m[0] in "[]" else f"\\{m[0]}", text)
