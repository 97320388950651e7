"""What a reader who chose R sees: in each sentence, all the values become R's, or none does."""

from collections.abc import Iterator
from dataclasses import replace

from chiffres.base.findings import BookError, Finding
from chiffres.book.contents import Book
from chiffres.book.quotations import Quotation, resolve
from chiffres.parse.blocks import Chunk
from chiffres.parse.markup import Passage

SWAPPABLE = ("markdown", "html")


def add_readings(book: Book) -> None:
    """Sets `in_r` on the book's quotations, and adds a notice where a sentence cannot switch."""
    for chapter in book.chapters:
        # A figure that is drawn for both languages has a caption that reads like any sentence.
        chunks = (chunk for chunk in chapter.chunks if "in-r" not in chunk.written)
        captions = {p: chunk for chunk in chunks for p in chunk.captions.values()}
        for passage in (passage for passage in chapter.passages if passage.quotes):
            for sentence in _sentences(passage, book):
                _read(sentence, captions.get(passage), book)


def _sentences(passage: Passage, book: Book) -> Iterator[list[Quotation]]:
    """For each sentence, its quotes that show a Python value without asking for that language."""
    sentences: dict[int, list[Quotation]] = {}
    for quotation in book.quotations_of(passage.quotes):
        if quotation.value.origin == "python" and not quotation.pin:
            sentences.setdefault(quotation.quote.sentence_span[0], []).append(quotation)
    yield from sentences.values()


def _in_r(quotation: Quotation, book: Book) -> Quotation | None:
    if not quotation.twin:
        return None
    try:
        return resolve(quotation.quote, book.values, book.project.lang, "r", book.project.settings)
    except BookError as error:
        book.faults.append(replace(error.finding, message=f"in R, {error.finding.message}"))
        return None


def _read(sentence: list[Quotation], caption_of: Chunk | None, book: Book) -> None:
    in_r = {quotation: _in_r(quotation, book) for quotation in sentence}
    differing = [q for q, other in in_r.items() if not other or other.text != q.text]
    obstacle = "it is a caption" if caption_of else _obstacle(in_r, differing)
    for quotation, other in in_r.items():
        if caption_of and caption_of.code.language == "r":
            book.quotations[quotation.quote] = other or quotation
        else:
            book.quotations[quotation.quote] = replace(
                quotation, in_r=None if obstacle else other, differs_in_r=quotation in differing
            )
    if obstacle and differing and not caption_of and not _is_about_python(sentence[0]):
        message = (
            f"this sentence shows Python's '{differing[0].value.name}' to R readers: {obstacle}"
        )
        book.notices.append(Finding(differing[0].quote.place, "reading", message))


def _is_about_python(quotation: Quotation) -> bool:
    start, end = quotation.quote.sentence_span
    marks = quotation.quote.passage.marks
    return any(m.attributes.get("in") == "python" and start <= m.start < end for m in marks)


def _obstacle(in_r: dict[Quotation, Quotation | None], differing: list[Quotation]) -> str:
    """Why this sentence cannot switch to R's values, or "" if it can."""
    for quotation, other in in_r.items():
        if not other:
            return f"R does not record '{quotation.value.name}'"
        if _is_about_python(quotation):
            return "it is about Python"
    fixed = (q for q in differing if q.quote.context not in SWAPPABLE)
    return "it stands where it cannot be swapped" if any(fixed) else ""
