"""The findings on what differs from the lock. A paragraph to reread is printed once."""

from collections.abc import Iterator
from dataclasses import replace

from chiffres.base.findings import Finding, Place
from chiffres.base.report import Report
from chiffres.book.contents import Book
from chiffres.gate.changes import changed_lines, in_place
from chiffres.gate.lock import LOCK, Lock
from chiffres.gate.outputs import Output, Pictures, compared_outputs, means_the_same
from chiffres.gate.paragraphs import Paragraph, compared_paragraphs
from chiffres.parse.markup import Located
from chiffres.parse.paragraphs import around_chunk, around_embeds

ACCEPT = "if the words still hold, run 'chiffres accept'"
MAX_NAMED, MAX_CITED = 3, 160


def add_drift(report: Report, book: Book, lock: Lock) -> None:
    """Adds a finding for each paragraph and each output that differs from the lock.

    If the report has a false claim in a changed paragraph, that claim shows the paragraph, and the
    paragraph's own finding is marked as `follows`.
    """
    moved = [paragraph for paragraph in compared_paragraphs(book, lock) if paragraph.moves]
    printed = _show_claims_in_place(report, book, moved)
    with_reversal = [p for p in moved if p.reversals and p.located.place not in printed]
    found = []
    for paragraph in moved:
        finding = _paragraph_finding(paragraph, book, is_only_reversal=len(with_reversal) == 1)
        found.append(replace(finding, follows=finding.place in printed))
    printed |= {paragraph.located.place for paragraph in moved}
    pictures, unlocked = Pictures(book), ""
    outputs = list(compared_outputs(book, lock))
    changed = {output.chunk.label.lower() for output in outputs if output.has_changed}
    for output in outputs:
        if output.locked and not output.has_changed:
            if not pictures.of(output, output.locked):
                pictures.keep(output, output.locked)
            if not means_the_same(output.locked, output.lines):
                unlocked = "the colours, sizes and limits of figures"
        elif not lock.is_absent_or_format_1:
            cited = tuple(_cited(_speaking_of(output, changed), book, printed))
            found.append(_output_finding(output, pictures, cited))
        else:
            unlocked = "outputs and figures"
    if unlocked:
        message = f"{unlocked} are not locked yet: run 'chiffres accept'"
        report.notices.append(Finding(Place(LOCK), "drift", message))
    if book.project.invocation.params:
        # The lock holds what the default parameters give, so others may differ from it.
        report.notices += found
    else:
        report.findings += found


def _show_claims_in_place(report: Report, book: Book, moved: list[Paragraph]) -> set[Place]:
    """Shows each moved paragraph under its first false claim. Returns those paragraphs' places."""
    claims = {f.place: rank for rank, f in enumerate(report.findings) if f.kind == "claim"}
    printed: set[Place] = set()
    for paragraph in moved:
        located = paragraph.located
        marks = (m for m in located.passage.marks if located.start <= m.start < located.end)
        for rank in (claims[mark.place] for mark in marks if mark.place in claims):
            lines = () if located.place in printed else in_place(located, book, paragraph.moves)
            report.findings[rank] = replace(report.findings[rank], context=lines)
            printed.add(located.place)
    return printed


def _paragraph_finding(paragraph: Paragraph, book: Book, is_only_reversal: bool) -> Finding:
    """The fix names the paragraph if it is the only reversal. Several share one general fix."""
    place, lines = paragraph.located.place, in_place(paragraph.located, book, paragraph.moves)
    if not paragraph.reversals:
        return Finding(
            place, "drift", _moves_message(paragraph), ACCEPT, lines, keys=(*paragraph.moves,)
        )
    first, *others = dict.fromkeys(reversal.quotations for reversal in paragraph.reversals)
    message = " and ".join(f"'{quotation.value.name}'" for quotation in first)
    message += " have changed order" if len(first) > 1 else " has changed sign"
    message += f", and {len(others)} more reversal(s)" if others else ""
    name = f"{place.file}:{place.line}" if is_only_reversal else "FILE:LINE"
    fix = f"edit the paragraph; if it still holds, run 'chiffres accept {name}'"
    if paragraph.is_edited:
        fix = f"a merge left two versions: once the paragraph holds, run 'chiffres accept {name}'"
    return Finding(place, "reversal", message, fix, lines, keys=(*paragraph.moves,))


def _moves_message(paragraph: Paragraph) -> str:
    (key, old), *others = paragraph.moves.items()
    if not others:
        text = paragraph.today[key]
        return f"'{key}' moved from {' or '.join(old)} to {text}" if old else f"'{key}' is new"
    readings = (reading for quotation in paragraph.quotations for reading in quotation.readings)
    names = list(dict.fromkeys(f"'{q.value.name}'" for q in readings if q.key in paragraph.moves))
    rest = f" and {len(names) - MAX_NAMED} more" if names[MAX_NAMED:] else ""
    change = "moved" if any(paragraph.moves.values()) else "are new" if names[1:] else "is new"
    return f"{', '.join(names[:MAX_NAMED])}{rest} {change}"


def _speaking_of(output: Output, changed: set[str]) -> Iterator[Located]:
    """The paragraphs to reread when this output changes, on the pages that embed it too."""
    book, chunk, chapter = output.book, output.chunk, output.chapter
    yield from around_chunk(chunk, chapter, book.all_chapters, changed)
    for page in (page for page in book.all_chapters if chapter in book.embedded_in(page)):
        yield from around_embeds(chunk, chapter, page)


def _output_finding(output: Output, pictures: Pictures, cited: tuple[str, ...]) -> Finding:
    chunk, old = output.chunk, output.locked or []
    message = f"what {chunk.label or 'this chunk'} shows {'has changed' if old else 'is new'}"
    if paths := pictures.keep(output, output.lines):
        message += f": see {', '.join(paths)}"
        message += f", which was {', '.join(was)}" if (was := pictures.of(output, old)) else ""
    # A lock of format 2 words figures differently: use whichever wording is closer to the lock's.
    lines = max(
        output.lines, output.in_format_2, key=lambda lines: len(_openings(lines) & _openings(old))
    )
    changes = changed_lines(old, lines) if old or not paths else []
    return Finding(chunk.place, "drift", "\n".join([message, *changes]), ACCEPT, cited)


def _openings(lines: list[str]) -> set[tuple[str, ...]]:
    """The first two words of each line."""
    return {tuple(line.split()[:2]) for line in lines}


def _cited(paragraphs: Iterator[Located], book: Book, printed: set[Place]) -> Iterator[str]:
    """The place and the first words of each paragraph not yet in `printed`, to which it adds."""
    for paragraph in paragraphs:
        if paragraph.place not in printed:
            printed.add(paragraph.place)
            text = " ".join(" ".join(in_place(paragraph, book, {})).split())
            yield f"{paragraph.place}: {text[:MAX_CITED]}{'…' if text[MAX_CITED:] else ''}"
