"""A chapter's paragraphs, and those that speak of a chunk."""

import re
from collections.abc import Iterator

from chiffres.parse.blocks import Chapter, Chunk
from chiffres.parse.markup import Located, Passage

# Lines up to a blank one or a div's fence.
PARAGRAPH = re.compile(r"(?m)(?:^(?![ \t>]*(?:$|:::)).*\n?)+")


def paragraphs_in(passage: Passage) -> list[Located]:
    """Its paragraphs, in order. A blank line or a div's fence ends one."""
    return [Located(passage, *match.span()) for match in PARAGRAPH.finditer(passage.text)]


def text_of(paragraph: Located) -> str:
    """The paragraph's source on one line."""
    return " ".join(paragraph.passage.text[paragraph.start : paragraph.end].split())


def _is_heading(paragraph: Located) -> bool:
    return text_of(paragraph).startswith("#")


def about(chunk: Chunk, chapter: Chapter, chapters: list[Chapter]) -> Iterator[Located]:
    """The paragraphs that speak of this chunk.

    They are its captions, the paragraph before it, those after it, and any in `chapters` that cite
    its label.
    """
    yield from (Located(text, 0, len(text.text)) for text in chunk.captions.values())
    position = chapter.blocks.index(chunk)
    before = (
        p
        for block in chapter.blocks[:position]
        if isinstance(block, Passage)
        for p in paragraphs_in(block)
    )
    yield from [paragraph for paragraph in before if not _is_heading(paragraph)][-1:]
    yield from _following(chapter, position)
    for passage in (passage for each in chapters for passage in each.passages):
        for reference in (r for r in passage.references if r.key.lower() == chunk.label.lower()):
            yield from (p for p in paragraphs_in(passage) if p.start <= reference.start < p.end)


def _following(chapter: Chapter, position: int) -> list[Located]:
    """The paragraphs after a chunk, up to the next heading or chunk.

    Headings and chunks that come before any prose are skipped: they are the other tabs.
    """
    found: list[Located] = []
    for block in chapter.blocks[position + 1 :]:
        if isinstance(block, Chunk) and block.options["include"] and found:
            break
        if not isinstance(block, Passage):
            continue
        for paragraph in paragraphs_in(block):
            if not _is_heading(paragraph):
                found.append(paragraph)
            elif found:
                return found
    return found
