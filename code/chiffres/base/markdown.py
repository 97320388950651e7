"""Writes text into Markdown so that it stays text."""

import re

PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def markdown_text(text: str) -> str:
    """The Markdown that Pandoc shows as exactly this text."""
    # Typst would turn -- into a dash and ... into an ellipsis; the joiner is invisible.
    text = re.sub(r"([-.])(?=\1)", "\\1\u2060", text)
    # Pandoc counts even escaped brackets, to find the end of a link or a note.
    return PUNCTUATION.sub(lambda m: f"&#{ord(m[0])};" if m[0] in "[]" else f"\\{m[0]}", text)
