"""Where something is wrong, and what to do about it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import lru_cache
from typing import Literal


@dataclass(frozen=True, order=True)
class Place:
    """A file's name from the project's root, and a position from 1, as `Place("a.qmd", 12)`."""

    file: str
    line: int = 1
    col: int = 1

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.col}"

    @classmethod
    def at(cls, file: str, text: str, offset: int) -> "Place":
        """The place of this offset in the text of that file."""
        return cls(file, text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset))


Setting = Literal["prose", "formula", "alt", "listing", "code", "literal", "page"]


@dataclass(frozen=True)
class Typed:
    """A typed number, between the two halves of its sentence or of its line of code."""

    text: str
    before: str
    after: str
    setting: Setting
    # The built page that shows it, if no source does.
    page: str = ""


@dataclass(frozen=True, order=True)
class Finding:
    """One thing that is wrong. `context` holds the lines to show under its message."""

    place: Place
    # One of those in docs/reference.md, or a hook's own. It sets the rank in report.py, and only
    # "typed" can be frozen. What stops a preview is being among `Book.faults`, whatever the kind.
    kind: str
    message: str
    fix: str = ""
    context: tuple[str, ...] = ()
    typed: Typed | None = field(default=None, compare=False)
    # A report lists the highest first, and equals by place.
    priority: float = field(default=0, compare=False)
    # Whether it only follows from another finding. Only the styles `full` and `json` list it.
    follows: bool = field(default=False, compare=False)
    # For a paragraph to reread, the keys of its values that differ from the lock.
    keys: tuple[str, ...] = field(default=(), compare=False)


class BookError(Exception):
    """A fault after which the work cannot go on. The command prints it as a finding.

    Example, in a hook: `raise BookError(Place("data/x.csv"), "this file is empty", "fill it")`.
    """

    def __init__(
        self, place: Place, message: str, fix: str = "", kind: str = "source", line: str = ""
    ) -> None:
        super().__init__(f"{place}: {message}")
        self.finding = Finding(place, kind, message, fix, (line,) if line else ())


def refuse_later_format(file: str, what: str, found: int, known: int) -> None:
    """Raises BookError if this stored file, such as a "lock", is from a later version."""
    if found > known:
        message = f"this {what} has format {found}, and this chiffres reads up to format {known}"
        raise BookError(Place(file), message, "upgrade chiffres", "format")


def suggestion(word: str, known: Iterable[str]) -> str:
    """The words " (did you mean X?)" for the closest known word, or nothing if none is close."""
    names = tuple(known)
    close = get_close_matches(word, names if len(names) <= 30 else _shortlist(word, names), n=1)
    return f" (did you mean {close[0]}?)" if close else ""


def _shortlist(word: str, names: tuple[str, ...]) -> list[str]:
    """The names that share most of the word's rarer trigrams: difflib is too slow to try all."""
    index = _by_trigram(names)
    shared: Counter[str] = Counter()
    counted = 0
    for holders in sorted((index.get(trigram, []) for trigram in _trigrams(word)), key=len):
        if counted > 2000:
            break
        shared.update(holders)
        counted += len(holders)
    return [name for name, _ in shared.most_common(8)]


@lru_cache(maxsize=4)
def _by_trigram(names: tuple[str, ...]) -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for name in sorted(names, key=lambda name: (len(name), name)):
        for trigram in _trigrams(name):
            index.setdefault(trigram, []).append(name)
    return index


def _trigrams(word: str) -> list[str]:
    padded = f"  {word}  "
    return sorted({padded[start : start + 3] for start in range(len(padded) - 2)})
