"""Writes the lock, and the results that a machine without the data needs."""

import re
import textwrap
from collections.abc import Collection, Iterator
from contextlib import suppress

from chiffres.base.files import write_if_changed
from chiffres.base.findings import BookError, Place, suggestion
from chiffres.book.contents import Book
from chiffres.gate import lock
from chiffres.gate.drift import Drift, Reversal
from chiffres.run.results import read_committed
from chiffres.run.store import COMMITTED, Store


def _is_named(reversal: Reversal, name: str) -> bool:
    paragraph = reversal.paragraph
    first, last = paragraph.place, paragraph.passage.locate(paragraph.end - 1)
    if place := re.fullmatch(r"(.+?):(\d+)(:\d+)?", name):
        return place[1] == first.file and first.line <= int(place[2]) <= last.line
    return any(name == quotation.value.name for quotation in reversal.quotations)


def accept(book: Book, reread: Collection[str] = ()) -> list[str]:
    """Locks what the book's chosen chapters show today, and returns one line for each change.

    A reversal is accepted only if `reread` names its paragraph, as file:line, or one of its values.
    Raises BookError for a name that is neither.
    """
    try:
        old = lock.read(book.project.root)
    except BookError as error:
        # A damaged lock is written anew, which takes the whole book. A later format is left alone.
        if error.finding.kind == "format" or not book.is_whole:
            raise
        old = lock.Lock()
    drift = Drift(book, old)
    for name in reread:
        if name not in book.values.by_name and not any(_is_named(r, name) for r in drift.reversals):
            known = [*book.project.chapters, *book.values.by_name]
            message = f"not a chapter, a value, or a paragraph to reread{suggestion(name, known)}"
            raise BookError(Place(name), message)
    unread = [r for r in drift.reversals if not any(_is_named(r, name) for name in reread)]
    new = _todays_lock(drift, unread)
    lock.write(book.project.root, new)
    _commit_results(book)
    return list(_changes(old, new))


def _changes(old: lock.Lock, new: lock.Lock) -> Iterator[str]:
    for key in sorted(old.quotes.keys() | new.quotes.keys()):
        if old.quotes.get(key) != new.quotes.get(key):
            yield f"{key}: {old.quotes.get(key, '(new)')} -> {new.quotes.get(key, '(gone)')}"
    for name in sorted(old.outputs.keys() | new.outputs.keys()):
        if old.outputs.get(name) != new.outputs.get(name):
            yield f"what {name} shows"


def _todays_lock(drift: Drift, unread: list[Reversal]) -> lock.Lock:
    """The values of the reversals that nobody has reread keep their old text."""
    old, judged = drift.lock, {chapter.name for chapter in drift.book.chapters}
    new = lock.Lock()
    if not drift.book.is_whole:
        outputs = {
            n: lines for n, lines in old.outputs.items() if n.rpartition("#")[0] not in judged
        }
        new = lock.Lock(dict(old.quotes), outputs, dict(old.paragraphs))
    held_back = {q.key for reversal in unread for q in reversal.quotations}
    new.quotes |= {key: quotations[0].locked for key, quotations in drift.quoted.items()}
    new.quotes |= {key: old.quotes[key] for key in held_back}
    new.outputs |= {name: output.lines for name, output in drift.outputs.items()}
    # A paragraph that was reread, and quotes a value that another holds back, is left out of the
    # lock. It then counts as edited, and is not reported again.
    unread_paragraphs = {reversal.paragraph for reversal in unread}
    for name, paragraphs in drift.paragraphs.items():
        digests = []
        for digest, (paragraph, quotations) in paragraphs.items():
            keys = {reading.key for quotation in quotations for reading in quotation.readings}
            if paragraph in unread_paragraphs or keys.isdisjoint(held_back):
                digests.append(digest)
        new.paragraphs[name] = textwrap.wrap(" ".join(digests), 90)
    return new


def _commit_results(book: Book) -> None:
    root, store = book.project.root, Store(book.project)
    judged, kept = {chapter.name for chapter in book.chapters}, set()
    for unit, result in book.results.items():
        if unit.chapter in judged and store.needs_committing(result):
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
