"""Compares what each paragraph's quotes show today with what the lock holds for them."""

import json
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

from chiffres.base.files import digest, write_if_changed
from chiffres.base.formats import read_back
from chiffres.book.contents import Book
from chiffres.book.quotations import Quotation
from chiffres.book.values import COUNTED
from chiffres.gate.lock import Entry, Lock, Texts, chapter_of
from chiffres.parse.blocks import Chapter
from chiffres.parse.markup import Located, Passage
from chiffres.parse.paragraphs import paragraphs_in, text_of

# A line such as a callout's fence, which may quote in its title.
FENCE = re.compile(r"(?m)^[ \t>]*:::.*")


def by_key(quotations: Iterable[Quotation]) -> dict[str, list[Quotation]]:
    """The quotations by their key in the lock. Left out: `.varies`, and `chiffres.*` counts."""
    grouped: dict[str, list[Quotation]] = {}
    for quotation in quotations:
        if quotation.value.origin != COUNTED and not quotation.quote.varies:
            grouped.setdefault(quotation.key, []).append(quotation)
    return grouped


@dataclass(frozen=True)
class Reversal:
    """Two values of a paragraph that have swapped order, or one that has changed sign."""

    quotations: tuple[Quotation, ...]
    # The version of the paragraph that they are compared with.
    was: Texts


@dataclass(eq=False)
class Paragraph:
    """A paragraph that quotes a locked value."""

    # Its name in the lock.
    name: str
    located: Located
    quotations: list[Quotation]
    today: Texts
    # Its old texts, once for each side of a merge. A new quote is in none of these.
    versions: list[Texts] = field(default_factory=list)
    reversals: list[Reversal] = field(default_factory=list)
    # Whether its words have changed since it had those old texts.
    is_edited: bool = False

    @cached_property
    def moves(self) -> dict[str, list[str]]:
        """The keys that have moved, each with its old texts, and the new keys, each with `[]`."""
        old = {key: [v[key] for v in self.versions if key in v] for key in self.today}
        return {
            key: [text for text in dict.fromkeys(texts) if text != self.today[key]]
            for key, texts in old.items()
            if set(texts) != {self.today[key]}
        }


def _quoting(passage: Passage, book: Book) -> Iterator[tuple[Located, list[Quotation]]]:
    """Each paragraph or fence of the passage that holds quotes, with their quotations."""
    fences = (Located(passage, *match.span()) for match in FENCE.finditer(passage.text))
    spans = sorted([*paragraphs_in(passage), *fences], key=lambda span: span.start)
    inside: dict[int, list[Quotation]] = defaultdict(list)
    for quotation in book.quotations_of(passage.quotes):
        rank = bisect_right(spans, quotation.quote.start, key=lambda span: span.start) - 1
        inside[rank].append(quotation)
    return ((spans[rank], quotations) for rank, quotations in inside.items())


def _paragraphs_of(chapter: Chapter, book: Book) -> Iterator[Paragraph]:
    repeats: Counter[str] = Counter()
    for passage in (passage for passage in chapter.passages if passage.quotes):
        for located, quotations in _quoting(passage, book):
            if keys := by_key(reading for each in quotations for reading in each.readings):
                name = f"{chapter.name}@{digest(text_of(located))[:8]}"
                repeats[name] += 1
                name += f".{repeats[name]}" if repeats[name] > 1 else ""
                today = {key: first.locked for key, (first, *_) in keys.items()}
                yield Paragraph(name, located, quotations, today)


def compared_paragraphs(book: Book, lock: Lock) -> list[Paragraph]:
    """The paragraphs of the chosen chapters, each with its old versions and its reversals."""
    paragraphs = [p for chapter in book.chapters for p in _paragraphs_of(chapter, book)]
    history = _History(book, lock, paragraphs)
    for paragraph in paragraphs:
        history.look_up(paragraph)
        if any(paragraph.moves.values()):
            paragraph.reversals = list(_reversals(paragraph, book.project.lang))
    history.save()
    return paragraphs


def _digest_in(name: str) -> str:
    return name.rpartition("@")[2][:8]


class _History:
    """What the lock, and this machine's earlier checks, know of each paragraph."""

    def __init__(self, book: Book, lock: Lock, paragraphs: list[Paragraph]) -> None:
        self.lock, self.texts, self.paragraphs = lock, lock.texts(), paragraphs
        # Paragraphs that were reworded and not accepted, with the texts that a check saw in them.
        # An edit clears a paragraph's reversal, but not an edit made before its values moved.
        self._file = book.project.state_dir / "reworded.json"
        self.reworded: dict[str, Texts] = {}
        with suppress(OSError, ValueError):
            self.reworded = json.loads(self._file.read_bytes())
        present = {paragraph.name for paragraph in paragraphs}
        self.by_digest: dict[str, list[Entry]] = defaultdict(list)
        # By chapter, the versions of the locked paragraphs whose words are no longer there.
        self.gone: dict[str, list[Texts]] = defaultdict(list)
        for name, entry in lock.entries.items():
            if entry.versions:
                self.by_digest[_digest_in(name)].append(entry)
                if name not in present:
                    self.gone[chapter_of(name)] += lock.versions(entry)

    def look_up(self, paragraph: Paragraph) -> None:
        """Sets the paragraph's `versions` and `is_edited`."""
        name, today = paragraph.name, paragraph.today
        seen = self.reworded.get(name, {})
        if name in self.lock.entries:
            found = self.lock.versions(self.lock.entries[name])
        elif any(today.get(key, text) != text for key, text in seen.items()):
            found = [seen]
        elif self.lock.is_absent_or_format_1:
            # A lock of format 1 cannot say whether a paragraph was edited.
            found = self.lock.unplaced_versions
        else:
            # It was moved here, or else it is an edit of one of this chapter's locked paragraphs.
            moved = self.by_digest.get(_digest_in(name), [])
            found = [version for entry in moved for version in self.lock.versions(entry)]
            paragraph.is_edited = not found
            found = found or self.gone[chapter_of(name)]
        # For a quote that is new in this paragraph, the old text is the one locked elsewhere.
        elsewhere = {
            key: text if text in self.texts[key] else self.texts[key][0]
            for key, text in today.items()
            if key in self.texts
        }
        own = [{key: version[key] for key in today if key in version} for version in found]
        if paragraph.is_edited:
            paragraph.versions = [*filter(None, own)]
            known = {key for version in own for key in version}
            paragraph.versions.append({k: t for k, t in elsewhere.items() if k not in known})
        else:
            paragraph.versions = [elsewhere | version for version in own]

    def save(self) -> None:
        """Remembers the reworded paragraphs whose values have not moved."""
        steady = {
            paragraph.name: {
                key: text for key, text in paragraph.today.items() if key in self.texts
            }
            for paragraph in self.paragraphs
            if not any(paragraph.moves.values())
        }
        reworded = {
            name: v for name, v in (self.reworded | steady).items() if name not in self.lock.entries
        }
        write_if_changed(self._file, json.dumps(reworded))


def _reversals(paragraph: Paragraph, lang: str) -> Iterator[Reversal]:
    numbers = [q for q in paragraph.quotations if not isinstance(q.value.value, str)]
    in_r = [quotation.in_r or quotation for quotation in numbers]
    for was in paragraph.versions:
        for found in dict.fromkeys([*_reversed(numbers, was, lang), *_reversed(in_r, was, lang)]):
            # An author who edits a paragraph has reread it. But if the lock holds two versions of
            # these values, the edit may come from a merge, and the reversal stands.
            sides = {tuple(v.get(q.key) for q in found) for v in paragraph.versions}
            if not paragraph.is_edited or sum(None not in side for side in sides) > 1:
                yield Reversal(found, was)


def _sign(number: float) -> int:
    return (number > 0) - (number < 0)


def _reversed(
    quotations: list[Quotation], was: Texts, lang: str
) -> Iterator[tuple[Quotation, ...]]:
    """Each value that has changed sign, and each pair that has changed order."""
    numbers = {}
    for quotation in {q.key: q for q in quotations if q.key in was}.values():
        texts = was[quotation.key], quotation.text
        old, new = (read_back(text, quotation.spec, lang) for text in texts)
        if old is not None and new is not None:
            numbers[quotation] = old, new
    yield from ((q,) for q, (old, new) in numbers.items() if old * new < 0)
    for (one, a), (other, b) in combinations(numbers.items(), 2):
        before, now = _sign(a[0] - b[0]), _sign(a[1] - b[1])
        # Between values of one format, a tie that appears or ends counts too: a sentence that
        # says "better" or "the same" is then wrong.
        is_reversed = before * now < 0 or (before != now and one.spec == other.spec)
        if is_reversed and one.value != other.value:
            yield one, other
