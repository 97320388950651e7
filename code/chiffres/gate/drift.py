"""What the reader would be shown today, against the lock: quotes, outputs, and their order."""

import difflib
import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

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
    grouped: dict[str, list[Quotation]] = {}
    for quotation in quotations:
        if quotation.value.origin != COUNTED:
            grouped.setdefault(quotation.key, []).append(quotation)
    return grouped


def _sign(number: float) -> int:
    return (number > 0) - (number < 0)


def _cited(paragraph: Located) -> str:
    text = text_of(paragraph)
    return f"{paragraph.place}: {text[:160]}{'…' * (len(text) > 160)}"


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
    def outputs(self) -> dict[str, tuple[Chapter, Chunk, list[str]]]:
        found = ((c, outputs_of(c, self.book)) for c in self.book.chapters)
        return {name: (c, *output) for c, outputs in found for name, output in outputs.items()}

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
                    if inside := [
                        q for q in numbers if paragraph.start <= q.quote.start < paragraph.end
                    ]:
                        found[chapter.name][digest(text_of(paragraph))[:8]] = paragraph, inside
        return found

    def _has_moved(self, quotation: Quotation) -> bool:
        return any(self.lock.quotes.get(q.key, q.text) != q.text for q in quotation.readings)

    def _words_of_old_values(self) -> set[str]:
        """Paragraphs written before their values moved: those locked, and those seen since."""
        seen: list[str] = []
        with suppress(OSError, ValueError):
            seen = json.loads(self._seen_file.read_bytes())
        paragraphs = (item for each in self.paragraphs.values() for item in each.items())
        steady = {key for key, (_, quotes) in paragraphs if not any(map(self._has_moved, quotes))}
        write_if_changed(self._seen_file, json.dumps(sorted({*seen, *steady})))
        return {
            *seen,
            *(key for lines in self.lock.paragraphs.values() for key in " ".join(lines).split()),
        }

    @cached_property
    def reversals(self) -> list[Reversal]:
        old_words = self._words_of_old_values()
        found: list[Reversal] = []
        for key, (paragraph, quotes) in (
            i for each in self.paragraphs.values() for i in each.items()
        ):
            # A lock of format 1 cannot say whether a paragraph was edited.
            if (key in old_words or not self.lock.has_outputs) and any(
                map(self._has_moved, quotes)
            ):
                in_r = [quotation.in_r or quotation for quotation in quotes]
                pairs = dict.fromkeys([*self._reversed(quotes), *self._reversed(in_r)])
                found += (Reversal(paragraph, pair) for pair in pairs)
        return found

    def _reversed(self, quotations: list[Quotation]) -> Iterator[tuple[Quotation, ...]]:
        numbers = {}
        for quotation in {q.key: q for q in quotations if q.key in self.lock.quotes}.values():
            texts = self.lock.quotes[quotation.key], quotation.text
            was, now = (read_back(text, quotation.spec, self.book.project.lang) for text in texts)
            if was is not None and now is not None:
                numbers[quotation] = was, now
        yield from ((q,) for q, (was, now) in numbers.items() if was * now < 0)
        for (one, a), (other, b) in combinations(numbers.items(), 2):
            was, now = _sign(a[0] - b[0]), _sign(a[1] - b[1])
            # A tie counts between two of a kind: "better" no longer holds, or "the same".
            if one.value != other.value and (
                was * now < 0 or (was != now and one.spec == other.spec)
            ):
                yield one, other

    def report(self, report: Report) -> None:
        moved = [*self._quotes(), *self._outputs(report), *map(self._reversal, self.reversals)]
        # The lock holds what the default parameters give.
        (report.notices if self.book.project.invocation.params else report.findings).extend(moved)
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
        message = " and ".join(moves) + (
            " have changed order" if moves[1:] else " has changed sign"
        )
        place = reversal.paragraph.place
        name = f"{place.file}:{place.line}"
        fix = f"edit this paragraph; if it still holds, run 'chiffres accept {name}'"
        return Finding(place, "reversal", message, fix, (text_of(reversal.paragraph),))

    def _outputs(self, report: Report) -> Iterator[Finding]:
        locked, today = (
            self.lock.outputs,
            {name: lines for name, (*_, lines) in self.outputs.items()},
        )
        # A chunk that was renamed or has moved down still shows what was read.
        elsewhere = [
            (name.rpartition("#")[0], lines)
            for name, lines in locked.items()
            if today.get(name) != lines
        ]
        for name, (chapter, chunk, lines) in self.outputs.items():
            if locked.get(name) != lines and not (
                (chapter.name, lines) in elsewhere and not (chunk.label and name in locked)
            ):
                if self.lock.has_outputs:
                    yield self._output(name, chapter, chunk, lines)
                elif not any(notice.kind == "drift" for notice in report.notices):
                    message = "outputs and figures are not locked yet: run 'chiffres accept'"
                    report.notices.append(Finding(Place(LOCK), "drift", message))
        for chapter in self.book.chapters if self.book.has_all_values else ():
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
