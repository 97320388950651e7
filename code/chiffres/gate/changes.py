"""Words a change for the author, inside its sentence or line: "North has [5 → 2] nests"."""

import difflib
import os
import re
from collections.abc import Iterator

from chiffres.base.text import with_edits
from chiffres.book.contents import Book
from chiffres.book.quotations import Quotation
from chiffres.parse.markup import Located

MAX_CHANGED_LINES = 8
BETWEEN_WORDS = re.compile(r"([,:;)]* \(?|\)$)")
# A figure's weighted sum tells that a point has moved, and means nothing to a reader.
SHAPE = re.compile(r", shape -?[\d.e+-]+(?=\))")
# A colour's code is shown only if its name, as "blue", has not changed.
COLOUR_CODE = re.compile(r" #[\da-f]{6}$")
# How the lock opens the line of a figure's layer: "image 1 of 4: cells …" is the first image, which
# has four cells. The name of a series or a colour follows, unlike in a printed "fold 1 of 5: …".
LAYER = re.compile(
    r'^(?P<kind>[a-z]+|legend key) (?:(?P<rank>\d+)|(?P<label>".*")) of (?P<size>\d+)'
    r"(?=(?:, in [a-z ]+)?: (?:[a-z]0?|cells|left|values|colour|scale of colours|lightness) )"
)
# What a layer of each kind is made of, if not of points.
MADE_OF = {"image": "cell", "heatmap": "cell", "bars": "bar", "bar": "bar", "legend key": "mark"}
MADE_OF |= {"rectangles": "rectangle", "segments": "segment", "arrows": "arrow", "pie": "slice"}


def _value(quotation: Quotation, moves: dict[str, list[str]]) -> str:
    texts = []
    for reading in quotation.readings:
        if (old := moves.get(reading.key)) is None:
            texts.append(reading.locked)
        else:
            texts.append(f"{' or '.join(old) or 'new'} → {reading.locked}")
    if all(reading.key not in moves for reading in quotation.readings):
        return texts[0]
    return f"[{'; in R, '.join(dict.fromkeys(texts))}]"


def in_place(paragraph: Located, book: Book, moves: dict[str, list[str]]) -> tuple[str, ...]:
    """The paragraph's lines, with each quote replaced by its value, and marks by their words.

    `moves` has the old texts of each key that has moved.
    """
    passage, span = paragraph.passage, range(paragraph.start, paragraph.end)
    known = book.quotations_of(quote for quote in passage.quotes if quote.start in span)
    edits = [(q.quote.start, q.quote.end, _value(q, moves)) for q in known]
    for mark in (mark for mark in passage.marks if mark.start in span and not mark.block):
        edits += [(mark.start, mark.start + 1, ""), (mark.close, mark.end, "")]
    # Each edit keeps the line ends that it covers, so that the lines match the source's.
    in_paragraph = [
        (start - span.start, end - span.start, new + "\n" * passage.text.count("\n", start, end))
        for start, end, new in edits
    ]
    return tuple(with_edits(paragraph.text, in_paragraph).rstrip().split("\n"))


def _layer_name(layer: re.Match[str]) -> str:
    """The lock's "image 1 of 4" as "image no. 1 (4 cells)"."""
    name = layer["label"] or f"no. {layer['rank']}"
    marks = MADE_OF.get(layer["kind"], "point") + ("" if layer["size"] == "1" else "s")
    return f"{layer['kind']} {name} ({layer['size']} {marks})"


def _changed_words(old: str, new: str) -> str:
    was, now = BETWEEN_WORDS.split(old), BETWEEN_WORDS.split(new)
    if was[1::2] == now[1::2]:
        return "".join(a if a == b else f"[{a} → {b}]" for a, b in zip(was, now, strict=True))
    was, now = old.split(" "), new.split(" ")
    start = len(os.path.commonprefix([was, now]))
    end = len(os.path.commonprefix([was[start:][::-1], now[start:][::-1]]))
    before, after = (" ".join(words[start : len(words) - end]) for words in (was, now))
    return " ".join([*now[:start], f"[{before} → {after}]", *now[len(now) - end :]])


def _changed_line(old: str, new: str) -> str:
    """The new line with its changes. A figure's layer keeps only the clauses that changed."""
    old, new = SHAPE.sub("", old), SHAPE.sub("", new)
    if old == new:
        return f"{new.partition(': ')[0]}: some points have moved, with the same range and mean"
    if COLOUR_CODE.sub("", old) != COLOUR_CODE.sub("", new):
        old, new = COLOUR_CODE.sub("", old), COLOUR_CODE.sub("", new)
    (old_name, _, was), (name, colon, now) = old.partition(": "), new.partition(": ")
    if not (was and now) or was.count("; ") != now.count("; "):
        return _changed_words(old, new)
    pairs = zip(was.split("; "), now.split("; "), strict=True)
    clauses = "; ".join(_changed_words(a, b) for a, b in pairs if a != b)
    return _changed_words(old_name, name) + colon + (clauses or now)


def _changed_lines(old: list[str], new: list[str]) -> Iterator[str]:
    for kind, a, b, c, d in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind == "replace" and b - a == d - c:
            yield from map(_changed_line, old[a:b], new[c:d])
        elif kind != "equal":
            yield from (f"- {SHAPE.sub('', line)}" for line in old[a:b])
            yield from (f"+ {SHAPE.sub('', line)}" for line in new[c:d])


def changed_lines(old: list[str], new: list[str]) -> list[str]:
    """The first lines of an output that differ: each with its changes, or after a - or a +."""
    old, new = ([LAYER.sub(_layer_name, line) for line in side] for side in (old, new))
    lines = list(dict.fromkeys(_changed_lines(old, new)))
    if rest := lines[MAX_CHANGED_LINES + 1 :]:
        lines[MAX_CHANGED_LINES:] = [f"… and {len(rest) + 1} more"]
    return lines
