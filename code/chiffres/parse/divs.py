"""Which fenced divs (`::: {.name}`) stand around each part of a chapter."""

import re
from collections.abc import Iterator

from chiffres.parse.blocks import Chapter, Chunk, Listing, Metadata
from chiffres.parse.markup import CODE_OR_COMMENT, DIV_FENCE, Located, Passage

Item = Located | Metadata | Listing | Chunk
FENCE = re.compile(rf"{DIV_FENCE}([^:\s].*)?")


def with_fences(chapter: Chapter) -> Iterator[tuple[Item, tuple[Located, ...]]]:
    """Each line of prose, listing and chunk, with the opening fences of the divs around it."""
    fences: tuple[Located, ...] = ()
    for block in chapter.blocks:
        if not isinstance(block, Passage):
            yield block, fences
            continue
        text = CODE_OR_COMMENT.sub(lambda code: re.sub(".", "`", code[0]), block.text)
        for line in re.finditer(r".+", text):
            if fence := FENCE.fullmatch(text, *line.span()):
                fences = (*fences, Located(block, *fence.span(1))) if fence[1] else fences[:-1]
            yield Located(block, *line.span()), fences


def with_divs(chapter: Chapter) -> Iterator[tuple[Item, tuple[str, ...]]]:
    """Each line of prose, listing and chunk, with the attributes of the divs around it.

    in_notes = [item for item, divs in with_divs(chapter) if "{.callout-note}" in divs]
    """
    return ((item, tuple(fence.text for fence in fences)) for item, fences in with_fences(chapter))
