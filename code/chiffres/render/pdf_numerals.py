"""Finds the numerals of a PDF's prose that are neither a value nor in the checked sources."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from chiffres.base.findings import Finding, Place
from chiffres.gate.typed.numerals import NUMERAL, in_digits
from chiffres.render.expected import IN_A_SPAN, Expected, letters, numeral_key
from chiffres.render.html_page import as_prose, unknown_numeral
from chiffres.render.pdf_tags import Block

# How many letters of a line tell its chapter.
PROBE = 24
HEADING_NUMBER = re.compile(r"^\s*(?:[A-Z]|\d+)(?:\.\d+)*\.?\s")


def unknown_numerals(
    pages: list[list[Block]], name: str, chapters: list[Expected], root: Path
) -> Iterator[Finding]:
    """A page may show the numerals of its chapters, and each value as often as it is quoted."""
    if not any(pages):
        yield Finding(Place(name), "published", "this PDF has no tags, so its prose cannot be read")
    accounts = [_Account(chapter) for chapter in chapters]
    for blocks, ranks in zip(pages, _chapters_by_page(pages, chapters), strict=True):
        files = [file for rank in ranks for file in chapters[rank].files]
        for block in blocks:
            text = _prose(block)
            for start, end in in_digits(text):
                key = numeral_key(text[start:end])
                if not any(accounts[rank].take(key, "Table" in block.tags) for rank in ranks):
                    yield unknown_numeral(text, (start, end), name, files, root)


def _prose(block: Block) -> str:
    text = block.text.replace("\r\n", " ")
    is_heading = any(re.fullmatch(r"H\d?", tag) for tag in block.tags)
    return as_prose(HEADING_NUMBER.sub("", text) if is_heading else text)


class _Account:
    """The numerals that one chapter may still show."""

    def __init__(self, chapter: Expected) -> None:
        self.known = None if chapter.numerals is None else set(chapter.numerals)
        self.in_tables = set(chapter.table_numerals)
        texts = (value.text for value in chapter.values if value.context in IN_A_SPAN)
        self.values = Counter(numeral_key(m[0]) for text in texts for m in NUMERAL.finditer(text))

    def take(self, key: str, is_in_table: bool) -> bool:
        """Whether the chapter accounts for one more of this numeral."""
        if self.known is None or key in self.known or (is_in_table and key in self.in_tables):
            return True
        # A value in percent may be quoted as a number, with its sign typed after it.
        if self.values[key] <= 0:
            key = key.removesuffix("%")
        self.values[key] -= 1
        return self.values[key] >= 0


def _chapters_by_page(pages: list[list[Block]], chapters: list[Expected]) -> list[list[int]]:
    """For each page, the ranks of the chapters that it may hold text of.

    A template may move text, as solutions to the end. So these are the chapters whose words are on
    the page, then those of the nearest words before and after it.
    """
    owners: dict[str, int | None] = {}
    for rank, chapter in enumerate(chapters):
        for probe in {letters(line.text)[:PROBE] for line in chapter.words}:
            owners[probe] = None if probe in owners else rank
    found = []
    for blocks in pages:
        text = letters("".join(block.text for block in blocks))
        hits = (owners.get(text[start : start + PROBE]) for start in range(len(text)))
        found.append([rank for rank in hits if rank is not None])
    # One line alone may be a coincidence, such as the title of a cited work.
    sure = [[rank for rank in ranks if ranks.count(rank) > 1] for ranks in found]
    by_page = []
    for number, ranks_here in enumerate(found):
        before = next((each[-1] for each in reversed(sure[:number]) if each), 0)
        after = next((each[0] for each in sure[number + 1 :] if each), len(chapters) - 1)
        # A chapter with no such words, as a bibliography, lies between its neighbours.
        between = [] if sure[number] else range(before, after if before <= after else len(chapters))
        by_page.append(list(dict.fromkeys([*ranks_here, before, *between, after])))
    return by_page
