"""Compares what the reader would see today with the lock: quotes, outputs, and their order."""

import difflib
import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from chiffres.base.files import digest, write_if_changed
from chiffres.base.findings import Finding, Place
from chiffres.base.formats import read_back
from chiffres.base.report import Report
from chiffres.book.contents import Book
from chiffres.book.quotations import Quotation
from chiffres.book.values import COUNTED
from chiffres.gate.lock import LOCK, Lock
from chiffres.gate.shown import outputs_of
from chiffres.parse.blocks import Chapter, Chunk
from chiffres.parse.markup import Located
from chiffres.parse.paragraphs import about, paragraphs_in, text_of

ACCEPT = "if the sentences still hold, run 'chiffres accept'"
MAX_CHANGED_LINES = 12


def by_key(quotations: Iterable[Quotation]) -> dict[str, list[Quotation]]:
    """The quotations by their key in the lock. The tool's own counts are not locked."""
    grouped: dict[str, list[Quotation]] = {}
    for quotation in quotations:
        if quotation.value.origin != COUNTED and not quotation.quote.varies:
            grouped.setdefault(quotation.key, []).append(quotation)
    return grouped


def _sign(number: float) -> int:
    return (number > 0) - (number < 0)


def _cited(paragraph: Located) -> str:
    text = text_of(paragraph)
    return f"{paragraph.place}: {text[:160]}…" if len(text) > 160 else f"{paragraph.place}: {text}"


class Output(NamedTuple):
    chapter: Chapter
    chunk: Chunk
    lines: list[str]


@dataclass(frozen=True)
class Reversal:
    """Values of one paragraph that have swapped order, or one that has changed sign."""

    paragraph: Located
    quotations: tuple[Quotation, ...]


class Drift:
    def __init__(self, book: Book, lock: Lock) -> None:
        self.book, self.lock = book, lock
        self.quoted = by_key(q for each in book.quotations.values() for q in each.readings)
        self._seen_file = book.project.state_dir / "paragraphs.json"

    @cached_property
    def outputs(self) -> dict[str, Output]:
        """What each chunk shows today, by its name in the lock."""
        return {
            name: Output(chapter, chunk, lines)
            for chapter in self.book.chapters
            for name, (chunk, lines) in outputs_of(chapter, self.book).items()
        }

    @cached_property
    def paragraphs(self) -> dict[str, dict[str, tuple[Located, list[Quotation]]]]:
        """For each chapter, by digest, the paragraphs that quote numbers."""
        found: dict[str, dict[str, tuple[Located, list[Quotation]]]] = {}
        for chapter in self.book.chapters:
            found[chapter.name] = {}
            for passage in (passage for passage in chapter.passages if passage.quotes):
                known = filter(None, map(self.book.quotations.get, passage.quotes))
                numbers = [
                    q for q in known if not isinstance(q.value.value, str) and q.key in self.quoted
                ]
                for paragraph in paragraphs_in(passage):
                    inside = [
                        q for q in numbers if paragraph.start <= q.quote.start < paragraph.end
                    ]
                    if inside:
                        found[chapter.name][digest(text_of(paragraph))[:8]] = paragraph, inside
        return found

    def _has_moved(self, quotation: Quotation) -> bool:
        return any(self.lock.quotes.get(q.key, q.text) != q.text for q in quotation.readings)

    def _written_for_locked_values(self) -> set[str]:
        """The digests of the paragraphs that were written before their values moved.

        These are the locked ones, and those that a later check saw while their values were still
        the locked ones. Today's are added to that second list, which is kept between commands.
        """
        seen: list[str] = []
        with suppress(OSError, ValueError):
            seen = json.loads(self._seen_file.read_bytes())
        paragraphs = (item for each in self.paragraphs.values() for item in each.items())
        steady = {key for key, (_, quotes) in paragraphs if not any(map(self._has_moved, quotes))}
        write_if_changed(self._seen_file, json.dumps(sorted({*seen, *steady})))
        lines = (line for lines in self.lock.paragraphs.values() for line in lines)
        return {*seen, *" ".join(lines).split()}

    @cached_property
    def reversals(self) -> list[Reversal]:
        """Those of the paragraphs that nobody has edited since their values moved."""
        unedited = self._written_for_locked_values()
        found: list[Reversal] = []
        for paragraphs in self.paragraphs.values():
            for key, (paragraph, quotes) in paragraphs.items():
                # A lock of format 1 cannot say whether a paragraph was edited.
                is_unedited = key in unedited or not self.lock.has_outputs
                if is_unedited and any(map(self._has_moved, quotes)):
                    in_r = [quotation.in_r or quotation for quotation in quotes]
                    pairs = dict.fromkeys([*self._reversed(quotes), *self._reversed(in_r)])
                    found += (Reversal(paragraph, pair) for pair in pairs)
        return found

    def _reversed(self, quotations: list[Quotation]) -> Iterator[tuple[Quotation, ...]]:
        """Each value that has changed sign, and each pair that has changed order."""
        numbers = {}
        for quotation in {q.key: q for q in quotations if q.key in self.lock.quotes}.values():
            texts = self.lock.quotes[quotation.key], quotation.text
            was, now = (read_back(text, quotation.spec, self.book.project.lang) for text in texts)
            if was is not None and now is not None:
                numbers[quotation] = was, now
        yield from ((q,) for q, (was, now) in numbers.items() if was * now < 0)
        for (one, a), (other, b) in combinations(numbers.items(), 2):
            was, now = _sign(a[0] - b[0]), _sign(a[1] - b[1])
            # Between values of one format, a tie that appears or ends counts too: a sentence that
            # says "better" or "the same" is then wrong.
            is_reversed = was * now < 0 or (was != now and one.spec == other.spec)
            if is_reversed and one.value != other.value:
                yield one, other

    def add_to(self, report: Report) -> None:
        """Reports each quote or output that differs from the lock, and each reversal."""
        changed = list(self._changed_outputs())
        if changed and not self.lock.has_outputs:
            message = "outputs and figures are not locked yet: run 'chiffres accept'"
            report.notices.append(Finding(Place(LOCK), "drift", message))
            changed = []
        moved = [*self._quotes(), *changed, *map(self._reversal, self.reversals)]
        if self.book.project.invocation.params:
            # The lock holds what the default parameters give, so others may differ from it.
            report.notices += moved
        else:
            report.findings += moved
        if self.book.is_whole and not self.book.faults:
            for key in set(self.lock.quotes) - set(self.quoted):
                report.notices.append(
                    Finding(Place(LOCK), "unused", f"'{key}' is no longer quoted")
                )

    def _quotes(self) -> Iterator[Finding]:
        for key, quotations in self.quoted.items():
            text, old = quotations[0].locked, self.lock.quotes.get(key)
            if text != old:
                change = f"is new: {text}" if old is None else f"moved from {old} to {text}"
                sentences = tuple(f"{q.quote.place}: {q.quote.sentence}" for q in quotations)
                yield Finding(
                    quotations[0].quote.place, "drift", f"'{key}' {change}", ACCEPT, sentences
                )

    def _reversal(self, reversal: Reversal) -> Finding:
        moves = [
            f"'{q.value.name}' ({self.lock.quotes[q.key]}, now {q.text})"
            for q in reversal.quotations
        ]
        change = "have changed order" if len(moves) > 1 else "has changed sign"
        message = f"{' and '.join(moves)} {change}"
        place = reversal.paragraph.place
        name = f"{place.file}:{place.line}"
        fix = f"edit this paragraph; if it still holds, run 'chiffres accept {name}'"
        return Finding(place, "reversal", message, fix, (text_of(reversal.paragraph),))

    def _changed_outputs(self) -> Iterator[Finding]:
        locked, today = self.lock.outputs, {name: o.lines for name, o in self.outputs.items()}
        # The locked outputs that are no longer under their name, each with its chapter.
        displaced = [
            (name.rpartition("#")[0], lines)
            for name, lines in locked.items()
            if today.get(name) != lines
        ]
        for name, (chapter, chunk, lines) in self.outputs.items():
            # A chunk that was renamed, or renumbered by a new one above it, has not changed.
            kept_its_label = chunk.label and name in locked
            is_renamed = (chapter.name, lines) in displaced and not kept_its_label
            if locked.get(name) != lines and not is_renamed:
                yield self._output(name, chapter, chunk, lines)
        if not self.book.has_all_values:
            return
        # The chunks that used to show something, and now show nothing.
        for chapter in self.book.chapters:
            for chunk in (c for c in chapter.chunks if c.label and c.options["include"]):
                if (name := f"{chapter.name}#{chunk.label}") in locked and name not in today:
                    yield self._output(name, chapter, chunk, [])

    def _output(self, name: str, chapter: Chapter, chunk: Chunk, lines: list[str]) -> Finding:
        old = self.lock.outputs.get(name)
        changes = list(difflib.unified_diff(old or [], lines, n=0))[2:]
        changes = [f"{line[0]} {line[1:]}" for line in changes if line[0] != "@"]
        if rest := changes[MAX_CHANGED_LINES:]:
            changes[MAX_CHANGED_LINES:] = [f"… and {len(rest)} more"]
        what = f"what {name.rpartition('#')[2]} shows {'is new' if old is None else 'has changed'}"
        to_reread = dict.fromkeys(map(_cited, about(chunk, chapter, self.book.all_chapters)))
        return Finding(chunk.place, "drift", "\n".join([what, *changes]), ACCEPT, tuple(to_reread))
