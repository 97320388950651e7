"""What a chunk shows, as the lines that the lock keeps: no styling, and nothing that varies."""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator

from chiffres.base.files import digest
from chiffres.book.contents import Book
from chiffres.book.outputs import Shown
from chiffres.book.timings import without_timings
from chiffres.gate.plotly import plotly_lines
from chiffres.kernel.figure_words import FORMAT_2
from chiffres.parse.blocks import Chapter, Chunk

MAX_LINES, MAX_WIDTH, DIGITS = 60, 400, 9
# What changes from one run to the next, with what replaces it.
NOISE = {
    # An address in memory, a random identifier, a temporary folder.
    r"\b0x[\da-f]{6,}\b|\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b|/\S*/chiffres-\S+": "…",
    # When a model was fitted, in its summary.
    r"(?<=Date: )\w{3}, \d\d \w{3} \d{4}|(?<=Date: )\d{4}-\d\d-\d\d \d\d:\d\d": "…",
    r"(?<=Time: )\d\d:\d\d:\d\d": "…",
    # A progress bar's speed, and what %time prints.
    r"\[[\d:]+<[\d:?]+,[^\]]*\]|(?<=CPU times: ).*|(?<=Wall time: ).*|.* per loop \(mean.*": "…",
    # A rule's length follows the width of its columns.
    r"[-=─_:]{3,}": "---",
}
LONG_NUMBER = re.compile(r"(?<![\w.])(\d*\.\d{9,}(e[-+]?\d+)?|\d(\.\d+)?e-(1[4-7]))(?![\w.])")
NOT_CONTENT = re.compile(
    r"(?is)<style\b.*?</style>|<script\b(?![^>]*application/json).*?</script>|<!--.*?-->"
)


def _shortened(match: re.Match[str]) -> str:
    number = float(match[0])
    # A number around 1e-16 is a zero with a rounding error.
    if 1e-18 < number < 1e-13:
        return "0"
    # The factor moves a number off a rounding tie, which the processor's last bits would decide.
    return f"{number * (1 + 1.37e-12):.{DIGITS}g}"


def _without_markup(text: str) -> str:
    if re.search(r"</\w+>", text):
        text = re.sub(
            r"(?s)<table\b.*?</table>", lambda t: " ".join(t[0].split()), NOT_CONTENT.sub("", text)
        )
        text = re.sub(r"(?i)</(tr|p|div|li|caption|h\d)>", "\n", text)
        text = html.unescape(re.sub(r"<[^<>]*>", " ", text))
    return re.sub(r"(?m)^`{3,}.*|^:{3,}.*", "", text)


def _raw_lines(shown: Shown, in_format_2: bool) -> Iterator[str]:
    if figure := plotly_lines(shown.text) or shown.summary:
        # A figure lists its lines in today's words, then in those of lock format 2, each after a
        # prefix. An older committed result has only the latter, with no prefix.
        earlier = [line.removeprefix(FORMAT_2) for line in figure if line.startswith(FORMAT_2)]
        current = [line for line in figure if not line.startswith(FORMAT_2)]
        yield from earlier if earlier and in_format_2 else current
    elif shown.kind in ("rich", "markdown"):
        yield from _without_markup(shown.text).split("\n")
    else:
        yield from without_timings(shown).split("\n")


def lines_of(outputs: Iterable[Shown], in_format_2: bool = False) -> list[str]:
    """These outputs as plain lines. What exceeds the limits is replaced by its digest.

    `in_format_2` words figures as a lock of that format did.
    """
    lines = []
    for line in (line for shown in outputs for line in _raw_lines(shown, in_format_2)):
        line = unicodedata.normalize("NFC", " ".join(line.split()))
        for pattern, replacement in NOISE.items():
            line = re.sub(pattern, replacement, line)
        if line := LONG_NUMBER.sub(_shortened, line):
            lines.append(
                line if len(line) <= MAX_WIDTH else f"{line[:MAX_WIDTH]}… #{digest(line)[:8]}"
            )
    if rest := lines[MAX_LINES:]:
        lines[MAX_LINES:] = [f"… and {len(rest)} more lines, #{digest(rest)[:8]}"]
    return lines


def _in_first_format_that_shows(
    by_format: Iterable[list[Shown]], in_format_2: bool = False
) -> list[str]:
    return next(filter(None, (lines_of(outputs, in_format_2) for outputs in by_format)), [])


def _in_both_languages(chunk: Chunk, chapter: Chapter, book: Book) -> list[str]:
    if chunk.varies:
        return [f"(varies: {chunk.varies})"]
    lines = _in_first_format_that_shows(book.outputs_by_format(chunk, chapter))
    in_r = _in_first_format_that_shows(book.outputs_by_format(chunk, chapter, in_r=True))
    return [*lines, "with R's variables:", *in_r] if in_r else lines


def as_in_format_2(chunk: Chunk, chapter: Chapter, book: Book) -> list[str]:
    """The lines that a lock of format 2 would hold for what this chunk shows."""
    return _in_first_format_that_shows(book.outputs_by_format(chunk, chapter), in_format_2=True)


def _names(chapter: Chapter) -> Iterator[str]:
    """Each chunk's name in the lock.

    One with no label is named after its code, so that a new chunk above it renames nothing.
    """
    repeats: Counter[str] = Counter()
    for chunk in chapter.chunks:
        name = f"{chapter.name}#{chunk.label or digest(chunk.code.text)[:8]}"
        repeats[name] += 1
        yield name if repeats[name] == 1 else f"{name}.{repeats[name]}"


def outputs_of(chapter: Chapter, book: Book) -> dict[str, tuple[Chunk, list[str]]]:
    """Each chunk that shows something, with its lines, by its name in the lock."""
    each = book.project.memos.remembered(
        f"outputs {chapter.name}",
        book.state_of(chapter),
        lambda: [_in_both_languages(chunk, chapter, book) for chunk in chapter.chunks],
    )
    named = zip(_names(chapter), chapter.chunks, each, strict=True)
    return {name: (chunk, lines) for name, chunk, lines in named if lines}
