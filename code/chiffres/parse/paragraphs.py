"""A chapter's paragraphs, and those that speak of a chunk."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import takewhile
from pathlib import PurePath

from chiffres.parse.blocks import Chapter, Chunk
from chiffres.parse.markup import Located, Passage

# Lines up to a blank one or a div's fence.
PARAGRAPH = re.compile(r"(?m)(?:^(?![ \t>]*(?:$|:::)).*\n?)+")
# The page, and the cell's label unless the whole page is embedded.
EMBED = re.compile(r"""(?<!\{)\{\{<\s*embed\s+["']?([^<>]+?\.qmd)(?:#([^\s"'>]+))?[^>]*>\}\}""")


def paragraphs_in(passage: Passage) -> list[Located]:
    """Its paragraphs, in order. A blank line or a div's fence ends one."""
    return [Located(passage, *match.span()) for match in PARAGRAPH.finditer(passage.text)]


def prose_paragraphs(blocks: Iterable[object]) -> list[Located]:
    """The paragraphs of these blocks of a chapter, without its captions, titles and listings."""
    return [p for block in blocks if isinstance(block, Passage) for p in paragraphs_in(block)]


def text_of(paragraph: Located) -> str:
    """The paragraph's source on one line."""
    return " ".join(paragraph.text.split())


def _is_heading(paragraph: Located) -> bool:
    return text_of(paragraph).startswith("#")


def _cited_by(paragraph: Located) -> set[str]:
    references = paragraph.passage.references
    return {r.key.lower() for r in references if paragraph.start <= r.start < paragraph.end}


def around_chunk(
    chunk: Chunk, chapter: Chapter, chapters: list[Chapter], changed: Collection[str]
) -> Iterator[Located]:
    """The paragraphs that speak of this chunk.

    They are its captions, the paragraph before it, those after it, and any in `chapters` that cite
    its label. `changed` holds the labels of all the changed chunks, in lower case: a paragraph
    nearby that cites only another of them is left out, since it speaks of that one.
    """
    yield from (Located(text, 0, len(text.text)) for text in chunk.captions.values())
    position = chapter.blocks.index(chunk)
    before = prose_paragraphs(chapter.blocks[:position])
    last = [paragraph for paragraph in before if not _is_heading(paragraph)][-1:]
    for paragraph in (*last, *_following(chapter, position)):
        cited = _cited_by(paragraph)
        if chunk.label.lower() in cited or cited.isdisjoint(changed):
            yield paragraph
    for passage in (passage for each in chapters for passage in each.passages):
        for reference in (r for r in passage.references if r.key.lower() == chunk.label.lower()):
            yield from (p for p in paragraphs_in(passage) if p.start <= reference.start < p.end)


def around_embeds(chunk: Chunk, chapter: Chapter, page: Chapter) -> Iterator[Located]:
    """The paragraphs around each place where `page` embeds this chunk of `chapter`.

    They are the one before, which may be a slide's title, and those up to the next heading.
    """
    paragraphs = prose_paragraphs(page.blocks)
    for rank, paragraph in enumerate(paragraphs):
        if any(
            PurePath(name).name == PurePath(chapter.name).name and label in ("", chunk.label)
            for name, label in EMBED.findall(text_of(paragraph))
        ):
            after = takewhile(lambda p: not _is_heading(p), paragraphs[rank + 1 :])
            around = [*paragraphs[:rank][-1:], paragraph, *after]
            yield from (p for p in around if EMBED.sub("", text_of(p)).strip())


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
