"""Compares what each chunk shows with the lock, and keeps the pictures of what is locked."""

import base64
import difflib
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from chiffres.base.files import digest, write_if_changed
from chiffres.book.contents import Book
from chiffres.book.outputs import shown_by
from chiffres.gate.lock import Lock, chapter_of
from chiffres.gate.shown import as_in_format_2, outputs_of
from chiffres.parse.blocks import Chapter, Chunk

PICTURES = ".chiffres/pictures"
COLOUR = re.compile(r"colour \d+, of (.+): (.+)")
SUFFIXES = {"image/svg+xml": ".svg", "image/png": ".png", "image/jpeg": ".jpg"}
SUFFIXES |= {"application/pdf": ".pdf"}


@dataclass(eq=False)
class Output:
    """A chunk's output: `lines` today, and `locked` in the lock, which is None if it is new."""

    book: Book
    name: str
    chapter: Chapter
    chunk: Chunk
    lines: list[str]
    locked: list[str] | None = None

    @cached_property
    def in_format_2(self) -> list[str]:
        return as_in_format_2(self.chunk, self.chapter, self.book)

    def matches(self, locked: list[str]) -> bool:
        """Whether these locked lines, of format 2 or 3, describe what the chunk shows today."""
        return means_the_same(locked, self.lines) or locked == self.in_format_2

    @property
    def has_changed(self) -> bool:
        return self.locked is None or not self.matches(self.locked)


def means_the_same(old: list[str], new: list[str]) -> bool:
    """Whether these lines are equal, or differ only by a change of palette.

    A change of palette replaces all of a layer's colours, with colours that the figure did not
    use. Any other change of colour may carry data.
    """
    if old == new or len(old) != len(new):
        return old == new
    palette = {match[2] for match in map(COLOUR.fullmatch, old) if match}
    is_kept: dict[tuple[int, str], set[bool]] = defaultdict(set)
    figure = 0
    for one, other in zip(old, new, strict=True):
        figure += one.startswith("colour 1,")
        was, now = COLOUR.fullmatch(one), COLOUR.fullmatch(other)
        if was and now and was[1] == now[1] and (was[2] == now[2] or now[2] not in palette):
            is_kept[figure, was[1]].add(was[2] == now[2])
        elif one != other:
            return False
    return all(len(answers) == 1 for answers in is_kept.values())


def compared_outputs(book: Book, lock: Lock) -> Iterator[Output]:
    """Each chunk of the chosen chapters that shows something, or that used to."""
    by_chapter: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for name, entry in lock.entries.items():
        if entry.lines:
            by_chapter[chapter_of(name)][name] = entry.lines
    for chapter in book.chapters:
        locked, today = by_chapter[chapter.name], outputs_of(chapter, book)
        outputs = [Output(book, name, chapter, *shown) for name, shown in today.items()]
        for chunk in (c for c in chapter.chunks if c.label and c.options["include"]):
            name = f"{chapter.name}#{chunk.label}"
            if name in locked and name not in today and book.has_all_values:
                outputs.append(Output(book, name, chapter, chunk, []))
        for output in (output for output in outputs if output.name in locked):
            output.locked = locked.pop(output.name)
        _match_renamed([o for o in outputs if o.locked is None], list(locked.values()))
        yield from outputs


def _match_renamed(outputs: list[Output], left: list[list[str]]) -> None:
    """Sets `locked` on outputs with a new name, from the locked ones whose name is `left` over.

    An output with no label, and no equal among them, gets the one that is most like it.
    """
    for output in outputs:
        output.locked = next(filter(output.matches, left), None)
    left = [lines for lines in left if all(lines != output.locked for output in outputs)]
    for output in (output for output in outputs if output.has_changed and not output.chunk.label):
        words = " ".join(output.lines).split()
        likeness = (difflib.SequenceMatcher(None, " ".join(old).split(), words) for old in left)
        if ratios := [each.quick_ratio() for each in likeness]:
            output.locked = left.pop(ratios.index(max(ratios)))


def _images(output: Output) -> Iterator[tuple[str, bytes]]:
    """The suffix and the content of each picture that the chunk shows in the first format."""
    book, chunk = output.book, output.chunk
    events = [*book.events.get(chunk, []), *book.drawn_in_r.get(chunk, [])]
    for event in (event for event in events if event["type"] == "knitted"):
        for name, data in dict(event["layouts"][0].get("files") or {}).items():
            if "_files/figure-" in name:
                yield Path(name).suffix, base64.b64decode(data)
    for shown in shown_by(events, output.chunk.options):
        if mime := next((mime for mime in SUFFIXES if mime in shown.data), ""):
            data = shown.data[mime]
            yield SUFFIXES[mime], data.encode() if "svg" in mime else base64.b64decode(data)


class Pictures:
    """The pictures kept on this machine, so that a finding can point to the old and the new one.

    Each is named DIGEST-LABEL.N.svg, with the digest of the output's lines.
    """

    def __init__(self, book: Book) -> None:
        self.root = book.project.root
        self.kept: dict[str, list[str]] = defaultdict(list)
        for path in sorted((self.root / PICTURES).glob("[!.]*")):
            self.kept[path.name.partition(".")[0]].append(f"{PICTURES}/{path.name}")

    def of(self, output: Output, lines: list[str]) -> list[str]:
        """The paths, from the project's root, of what the chunk drew when it had these lines."""
        return self.kept.get(_stem(output, lines), [])

    def keep(self, output: Output, lines: list[str]) -> list[str]:
        """Keeps what the chunk draws today as its pictures for these lines. Returns their paths."""
        stem, paths = _stem(output, lines), []
        for number, (suffix, data) in enumerate(_images(output), 1):
            paths.append(f"{PICTURES}/{stem}.{number}{suffix}")
            write_if_changed(self.root / paths[-1], data)
        return paths

    def forget_all_but(self, lock: Lock) -> None:
        """Deletes the pictures of the outputs that this lock does not hold."""
        wanted = {digest(entry.lines)[:8] for entry in lock.entries.values() if entry.lines}
        for stem, paths in self.kept.items():
            if stem[:8] not in wanted:
                for path in paths:
                    (self.root / path).unlink(missing_ok=True)


def _stem(output: Output, lines: list[str]) -> str:
    return re.sub(r"\W+", "-", f"{digest(lines)[:8]}-{output.chunk.label or 'figure'}")
