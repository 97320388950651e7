"""Reads a PDF back: every value and paragraph is there, and no reference is left unresolved."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from chiffres.base.findings import Finding, Place
from chiffres.render.expected import (
    REBUILD,
    Expected,
    ExpectedValue,
    letters,
    lost_paragraphs,
    squeezed,
)
from chiffres.render.pdf_numerals import unknown_numerals
from chiffres.render.pdf_tags import blocks_of

# Fewer patterns than for a page: a listing may show our syntax, and a PDF does not mark code.
UNRESOLVED = re.compile(r"\?@[\w-]+|\?val:\S+|\{\.chiffre\b|\(\s*[\w:-]+\?\s*\)(?<=\d\?\))")
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
HYPHEN = re.compile("[-\ufffe\x02]")
SHOWN_CONTEXTS = ("markdown", "noted", "heading", "math", "title", "code", "typst")
# How many letters of a line are looked for, at either end.
PROBE = 16


def pdf_findings(
    path: Path, name: str, chapters: list[Expected], root: Path | None = None
) -> Iterator[Finding]:
    """`name` is the PDF's name in the findings. The line of a place in it is a page's number.

    Given the project's `root`, it also finds the numerals that nothing accounts for.
    """
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(path) as document:
            pages, blocks = [], []
            for page in document:
                text_page = page.get_textpage()
                pages.append(text_page.get_text_range())
                blocks.append(blocks_of(page, text_page) if root else [])
    except pypdfium2.PdfiumError:
        yield Finding(Place(name), "published", "this PDF is damaged", REBUILD)
        return
    if root and chapters:
        yield from unknown_numerals(blocks, name, chapters, root)
    for number, page_text in enumerate(pages, 1):
        for left in UNRESOLVED.findall(page_text):
            yield Finding(Place(name, number), "published", f"left unresolved on this page: {left}")
    text = unicodedata.normalize("NFKC", "\n".join(pages))
    all_letters = letters(text)
    for chapter in chapters:
        yield from _lost_text(all_letters, chapter, name)
    values = [v for chapter in chapters for v in chapter.values if v.context in SHOWN_CONTEXTS]
    yield from (value.missing(name) for value in _missing_values(text, values))


def _lost_text(all_letters: str, chapter: Expected, name: str) -> list[Finding]:
    """A page break or a table's column may cut a line, so one end of one line finds a paragraph."""
    paragraphs: set[Place] = set()
    for line in chapter.words:
        if line.paragraph not in paragraphs:
            own = letters(line.text)
            if own[:PROBE] in all_letters or own[-PROBE:] in all_letters:
                paragraphs.add(line.paragraph)
    found = [line for line in chapter.words if line.paragraph in paragraphs]
    return lost_paragraphs(chapter.words, found, name)


def _missing_values(text: str, values: list[ExpectedValue]) -> Iterator[ExpectedValue]:
    """Each number of the text can stand for one value only."""
    numbers, whole = Counter(NUMBER.findall(text)), squeezed(text)
    for value in values:
        # A footnote's number or an exponent is read back joined to the digits before it.
        if value.context in ("noted", "math") and squeezed(value.text) in whole:
            continue
        shown = unicodedata.normalize("NFKC", value.text)
        if not NUMBER.search(shown):
            if squeezed(shown).replace("-", "") not in HYPHEN.sub("", whole):
                yield value
            continue
        # A narrow space may be read back as none, so 110 527 is looked for in both spellings.
        for spelling in (NUMBER.findall(shown), NUMBER.findall(shown.replace(" ", ""))):
            if all(numbers[number] > 0 for number in spelling):
                numbers.subtract(spelling)
                break
        else:
            yield value
