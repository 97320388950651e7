"""Writes the lock, and the results that a machine without the data needs."""

import re
import textwrap
from collections.abc import Collection, Iterator
from contextlib import suppress

from chiffres.base.files import write_if_changed
from chiffres.base.findings import BookError, Place, suggestion
from chiffres.book.contents import Book
from chiffres.gate import lock
from chiffres.gate.lock import Entry, Lock, Texts, chapter_of
from chiffres.gate.outputs import Output, Pictures, compared_outputs
from chiffres.gate.paragraphs import Paragraph, Reversal, compared_paragraphs
from chiffres.parse.paragraphs import text_of
from chiffres.run.results import read_committed
from chiffres.run.store import COMMITTED, Store

TITLE_WIDTH = 60


def accept(book: Book, reread: Collection[str] = ()) -> list[str]:
    """Locks what the book's chosen chapters show today, and returns one line for each change.

    A paragraph with a reversal keeps its old values, unless `reread` names it, as file:line, or
    names one of those values. Raises BookError for a name that is neither, or for a damaged lock.
    """
    old = lock.read(book.project.root)
    paragraphs, outputs = compared_paragraphs(book, old), list(compared_outputs(book, old))
    for name in reread:
        is_named = (_is_named(p, reversal, name) for p in paragraphs for reversal in p.reversals)
        if name not in book.values.by_name and not any(is_named):
            known = [*book.project.chapters, *book.values.by_name]
            message = f"not a chapter, a value, or a paragraph to reread{suggestion(name, known)}"
            raise BookError(Place(name), message)
    new = Lock()
    if not book.is_whole:
        others = {n: e for n, e in old.entries.items() if chapter_of(n) not in book.chapter_names}
        new = Lock(others, old.unplaced)
    placed = [(p.located.place, p.name, _entry(p, reread)) for p in paragraphs]
    placed += ((o.chunk.place, o.name, Entry(lines=o.lines)) for o in outputs if o.lines)
    new.entries |= {name: entry for _, name, entry in sorted(placed, key=lambda each: each[:2])}
    lock.write(book.project.root, new)
    _commit_results(book)
    pictures = Pictures(book)
    for output in outputs:
        pictures.keep(output, output.lines)
    pictures.forget_all_but(new)
    today = {key: text for paragraph in paragraphs for key, text in paragraph.today.items()}
    return [*_moved_values(old, new, today), *_changed_outputs(old, new, outputs)]


def _is_named(paragraph: Paragraph, reversal: Reversal, name: str) -> bool:
    """Whether this argument of `accept` names the paragraph, or a value of its reversal."""
    located = paragraph.located
    first, last = located.place, located.passage.locate(located.end - 1)
    if place := re.fullmatch(r"(.+?):(\d+)(:\d+)?", name):
        return place[1] == first.file and first.line <= int(place[2]) <= last.line
    return any(name == quotation.value.name for quotation in reversal.quotations)


def _entry(paragraph: Paragraph, reread: Collection[str]) -> Entry:
    """The paragraph's new entry: today's texts, or the old ones while a reversal is not reread."""
    unread = [
        r.was for r in paragraph.reversals if not any(_is_named(paragraph, r, n) for n in reread)
    ]
    versions = [was for rank, was in enumerate(unread) if was not in unread[:rank]]
    title = textwrap.shorten(text_of(paragraph.located), TITLE_WIDTH, placeholder="…")
    return Entry(title, versions or [paragraph.today])


def _moved_values(old: Lock, new: Lock, today: Texts) -> Iterator[str]:
    """A line "key: old -> new" for each key whose text has changed.

    The new text is today's, even if the lock keeps the old one for a reversal.
    """
    before, after = old.texts(), new.texts()
    for key in sorted(before.keys() | after.keys()):
        was, now = before.get(key, []), after.get(key, [])
        shown = [today[key]] if key in today else now
        gone, come = [t for t in was if t not in now + shown], [t for t in now if t not in was]
        if gone or come:
            sides = gone or was or ["(new)"], come or shown or ["(gone)"]
            yield f"{key}: {' -> '.join(map(' or '.join, sides))}"


def _changed_outputs(old: Lock, new: Lock, outputs: list[Output]) -> Iterator[str]:
    for output in (output for output in outputs if output.has_changed):
        yield f"what {output.name} shows {'has changed' if output.locked else 'is new'}"
    matched = [output.locked for output in outputs]
    for name, entry in old.entries.items():
        if entry.lines and name not in new.entries and entry.lines not in matched:
            yield f"what {name} showed is gone"


def _commit_results(book: Book) -> None:
    """Writes the results that need optional data to chiffres-results/, and deletes unused ones."""
    root, store, kept = book.project.root, Store(book.project), set()
    for unit, result in book.results.items():
        if unit.chapter in book.chapter_names and store.needs_committing(result):
            kept.add(path := root / store.committed_name(unit))
            if unit not in book.not_recomputed:
                write_if_changed(path, result.dump())
    if not book.is_whole:
        return
    for path in set((root / COMMITTED).rglob("*.json")) - kept:
        # An unused result is deleted only if this machine has the data to compute it again.
        with suppress(ValueError):
            if not any(
                name in read_committed(path)[1]["files"] for name in book.project.missing_data
            ):
                path.unlink()
