"""Writes the lock, and the results that a machine without the data needs."""

import re
import textwrap
from collections.abc import Collection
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
    """Returns one line for each change. `reread` names paragraphs, as file:line, or values."""
    try:
        old = lock.read(book.project.root)
    except BookError as error:
        if error.finding.kind == "format" or not book.is_whole:
            raise
        old = lock.Lock()
    drift = Drift(book, old)
    for name in reread:
        if name not in book.values.by_name and not any(_is_named(r, name) for r in drift.reversals):
            known = [*book.project.chapters, *book.values.by_name]
            message = f"not a chapter, a value, or a paragraph to reread{suggestion(name, known)}"
            raise BookError(Place(name), message)
    new = _todays_lock(
        drift, [r for r in drift.reversals if not any(_is_named(r, n) for n in reread)]
    )
    lock.write(book.project.root, new)
    _commit_results(book)
    keys, names = (
        sorted(a.keys() | b.keys())
        for a, b in ((old.quotes, new.quotes), (old.outputs, new.outputs))
    )
    return [
        *(
            f"{key}: {old.quotes.get(key, '(new)')} -> {new.quotes.get(key, '(gone)')}"
            for key in keys
            if old.quotes.get(key) != new.quotes.get(key)
        ),
        *(f"what {name} shows" for name in names if old.outputs.get(name) != new.outputs.get(name)),
    ]


def _todays_lock(drift: Drift, unread: list[Reversal]) -> lock.Lock:
    old, judged = drift.lock, {chapter.name for chapter in drift.book.chapters}
    new = lock.Lock()
    if not drift.book.is_whole:
        outputs = {
            n: lines for n, lines in old.outputs.items() if n.rpartition("#")[0] not in judged
        }
        new = lock.Lock(dict(old.quotes), outputs, dict(old.paragraphs))
    new.quotes |= {key: quotations[0].locked for key, quotations in drift.quoted.items()}
    new.quotes |= {q.key: old.quotes[q.key] for reversal in unread for q in reversal.quotations}
    new.outputs |= {name: lines for name, (*_, lines) in drift.outputs.items()}
    # A paragraph that was reread stays cleared while another holds its values back.
    held = {reversal.paragraph for reversal in unread}
    keys = {q.key for reversal in unread for q in reversal.quotations}
    for name, paragraphs in drift.paragraphs.items():
        settled = (
            k
            for k, (p, quotes) in paragraphs.items()
            if p in held or not keys & {q.key for each in quotes for q in each.readings}
        )
        new.paragraphs[name] = textwrap.wrap(" ".join(settled), 90)
    return new


def _commit_results(book: Book) -> None:
    root, store = book.project.root, Store(book.project)
    judged, kept = {chapter.name for chapter in book.chapters}, set()
    for unit, result in book.results.items():
        if unit.chapter in judged and store.needs_committing(result):
            kept.add(path := root / store.committed_name(unit))
            if unit not in book.not_recomputed:
                write_if_changed(path, result.dump())
    for path in set((root / COMMITTED).rglob("*.json")) - kept if book.is_whole else ():
        # Only what this machine could compute again.
        with suppress(ValueError):
            if not any(
                name in read_committed(path)[1]["files"] for name in book.project.missing_data
            ):
                path.unlink()
