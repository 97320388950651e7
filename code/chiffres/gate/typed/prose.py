"""Numbers that a reader would see in the prose, and that no computation produced."""

import re
from collections.abc import Container, Iterable, Iterator

from chiffres.base.findings import Finding, Setting, Typed
from chiffres.gate.typed import numerals
from chiffres.gate.typed.numerals import Span
from chiffres.parse.markup import COVERING_MARKS, HIDDEN, Located, Mark, Passage, excerpt_span

FACT = '[…]{.fact source="…"}'
# Where a number stands, by its passage's context. Any other context is prose.
SETTINGS: dict[str, Setting] = {"plain": "alt", "code": "listing"}
NUMBERED = re.compile(
    r"\b(?i:chap(?:itre|ter)|section|fig(?:ure|\.)|table(?:au)?)s?\s\d++(?:\.\d++)*+"
    r"(?!\s(?:de|du|of|in)\b|[\];])"
)


def typed_spans(
    passage: Passage, lang: str, marked: Container[int] = ()
) -> Iterator[tuple[int, int, bool]]:
    """The start and end of each typed number, and whether it is in words.

    Numerals that start at a `marked` offset may be left out, which spares the slow rules.
    """
    text = passage.visible
    prose = list(text) if passage.formulas else [text]
    for start, end in passage.formulas:
        prose[start:end] = HIDDEN * (end - start)
        yield from ((start + a, start + b, False) for a, b in numerals.in_formula(text[start:end]))
    yield from ((start, end, False) for start, end in numerals.in_digits("".join(prose), marked))
    yield from ((start, end, True) for start, end in numerals.in_words(text, lang))


def in_sentence(text: str, start: int, end: int, setting: Setting, page: str = "") -> Typed:
    """The number at this span of the text, with the rest of its sentence."""
    first, last = excerpt_span(text, start, end)
    number = " ".join(text[start:end].split())
    return Typed(number, text[first:start], text[end:last], setting, page)


def _setting(passage: Passage, offset: int) -> Setting:
    if any(start <= offset < end for start, end in passage.formulas):
        return "formula"
    return SETTINGS.get(passage.context, "prose")


def marked_spans(passage: Passage) -> list[Span]:
    """What the passage's `.fact` and `.example` spans cover."""
    return [(mark.start, mark.close) for mark in passage.marks if mark.kind in COVERING_MARKS]


def _offsets(spans: Iterable[Span]) -> set[int]:
    return {offset for start, end in spans for offset in range(start, end)}


def _missing_reason(mark: Mark) -> Iterator[Finding]:
    if any(mark.attributes.get(key, "").strip() for key in ("source", "reason")):
        return
    if mark.kind == "fact":
        message = "this fact has no source or reason"
        fix = 'add source="…" for an outside fact, or reason="…" for a convention'
    elif mark.kind == "varies":
        message, fix = "this .varies has no reason", 'add reason="…": why it differs on each run'
    else:
        message, fix = "this example has no reason", 'add reason="…": why its numbers are made up'
    yield Finding(mark.place, "typed", message, fix, (mark.sentence,))


def typed_in(passage: Passage, lang: str, in_blocks: Iterable[Span] = ()) -> Iterator[Finding]:
    """A finding for each typed number that no mark covers, and for each mark with no reason.

    `in_blocks` is what marked divs cover of this passage.
    """
    for mark in (mark for mark in passage.marks if mark.kind != "claim"):
        yield from _missing_reason(mark)
    marked = _offsets([*marked_spans(passage), *in_blocks])
    # A claim covers a quantity in words, which its condition checks.
    claimed = _offsets((m.start, m.close) for m in passage.marks if m.kind == "claim")
    for start, end, in_words in typed_spans(passage, lang, marked):
        if start in marked or (in_words and start in claimed):
            continue
        where = Located(passage, start, end)
        typed = " ".join(where.text.split())
        if in_words:
            fix = f'write [{typed}]{{.claim if="about(name, …, …)"}}, or quote a value'
        else:
            fix = f"record it and write {{{{< val name{_format_of(typed)} >}}}}, or mark it {FACT}"
        number = in_sentence(passage.visible, start, end, _setting(passage, start))
        message = f"typed number '{typed}'"
        yield Finding(where.place, "typed", message, fix, (where.sentence,), number)


def typed_references(passage: Passage, in_blocks: Iterable[Span] = ()) -> Iterator[Finding]:
    """A notice for each reference such as "figure 3", which is wrong once a figure is added."""
    marked = _offsets([*marked_spans(passage), *in_blocks])
    for match in NUMBERED.finditer(passage.visible):
        if match.end() - 1 not in marked:
            where, message = Located(passage, *match.span()), f"'{match[0]}' is numbered by hand"
            fix = "if it is in this book, refer to it by its label, as @sec-name or @fig-name"
            yield Finding(where.place, "typed", message, fix, (where.sentence,))


def _format_of(typed: str) -> str:
    """The format that would show a value as this number is typed, after a space; or nothing."""
    if "/" in typed or "frac" in typed:
        return " frac"
    decimals = re.search(r"(?:[.,]|\{,\})(\d+)", typed)
    count = min(6, len(decimals[1])) if decimals else 0
    kind = "pct" if "%" in typed else "eur" if "€" in typed else "dec" if count else ""
    return f" {kind}{count}" if kind else ""
