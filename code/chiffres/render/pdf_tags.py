"""The prose of a tagged PDF, told by its tags from code, formulas, figures and numbering."""

import ctypes
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from chiffres.parse.markup import HIDDEN

# As a page's classes do, these tags account for their numerals. So does being outside every tag,
# as a page's number and its running head are.
ACCOUNTED_FOR = {"Code", "Formula", "Link", "Reference", "Lbl", "TOC"}
INLINE = {"Span", "Strong", "Em", "Quote"}


class Block(NamedTuple):
    """A paragraph, a heading or a cell. `tags` are those around it, the outermost first."""

    text: str
    tags: tuple[str, ...]


def blocks_of(page: Any, text_page: Any) -> list[Block]:
    """For a page of pypdfium2 and its text. One `HIDDEN` stands for each part that is not prose."""
    from pypdfium2 import raw

    tree = raw.FPDF_StructTree_GetForPage(page)
    if not tree:
        return []
    try:
        reader = _Reader(raw, _marked_texts(raw, text_page))
        for rank in range(raw.FPDF_StructTree_CountChildren(tree)):
            if element := raw.FPDF_StructTree_GetChildAtIndex(tree, rank):
                reader.read(element, ())
        return reader.blocks
    finally:
        raw.FPDF_StructTree_Close(tree)


def _marked_texts(raw: Any, text_page: Any) -> dict[int, str]:
    """The page's text, by the number that joins each stretch of it to a tag."""
    texts: dict[int, list[str]] = defaultdict(list)
    handle, number = text_page.raw, -1
    for index in range(text_page.count_chars()):
        # PDFium adds spaces and line ends of its own, which go with the text before them.
        if shape := raw.FPDFText_GetTextObject(handle, index):
            number = raw.FPDFPageObj_GetMarkedContentID(shape)
        texts[number].append(chr(raw.FPDFText_GetUnicode(handle, index)))
    return {number: "".join(characters) for number, characters in texts.items()}


class _Reader:
    def __init__(self, raw: Any, texts: dict[int, str]) -> None:
        self.raw, self.texts = raw, texts
        self.blocks: list[Block] = []

    def _string(self, getter: Any, element: Any) -> str:
        buffer = ctypes.create_string_buffer(getter(element, None, 0))
        getter(element, buffer, len(buffer))
        return buffer.raw.decode("utf-16-le").rstrip("\0")

    def _children(self, element: Any, tags: tuple[str, ...]) -> Iterator[str]:
        raw = self.raw
        for rank in range(raw.FPDF_StructElement_CountChildren(element)):
            if child := raw.FPDF_StructElement_GetChildAtIndex(element, rank):
                yield self.read(child, tags)
            elif (number := raw.FPDF_StructElement_GetChildMarkedContentID(element, rank)) >= 0:
                yield self.texts.get(number, "")

    def read(self, element: Any, tags: tuple[str, ...]) -> str:
        """Adds the element's blocks, and returns what it gives to the block around it."""
        tag = self._string(self.raw.FPDF_StructElement_GetType, element)
        if tag in ACCOUNTED_FOR:
            return HIDDEN
        # The words drawn in a figure are the lock's to check. Its alt text is prose.
        if alt := tag == "Figure" and self._string(self.raw.FPDF_StructElement_GetAltText, element):
            self.blocks.append(Block(alt, (*tags, tag)))
            return HIDDEN
        text = "".join(self._children(element, (*tags, tag)))
        if tag in INLINE:
            return text
        self.blocks.append(Block(text, (*tags, tag)))
        return "\n\n"
