"""What a chunk shows, as the lines that the lock keeps: no styling, and nothing that varies."""

import html
import json
import re
import unicodedata
from array import array
from base64 import b64decode
from collections.abc import Iterable, Iterator

from chiffres.base.files import digest
from chiffres.book.contents import Book
from chiffres.book.outputs import Shown, shown_by
from chiffres.kernel.figures import series_line
from chiffres.kernel.protocol import Event
from chiffres.parse.blocks import Chapter, Chunk
from chiffres.run.units import options_in

MAX_LINES, MAX_WIDTH, DIGITS = 60, 400, 9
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
PLOTLY = re.compile(r'Plotly\.newPlot\(\s*"[^"]*",\s*(?=\[)')
# Plotly's names for the types of its binary arrays, with those of Python's `array`.
PACKED = dict(zip(("i1", "u1", "i2", "u2", "i4", "u4", "f4", "f8"), "bBhHiIfd", strict=True))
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


def _plotly_lines(traces: list[dict[str, object]]) -> Iterator[str]:
    for trace in traces:
        for key in ("x", "y", "z", "values", "labels", "text", "name"):
            cells = trace.get(key)
            if isinstance(cells, dict) and cells.get("dtype") in PACKED:
                cells = array(PACKED[cells["dtype"]], b64decode(cells["bdata"])).tolist()
            if isinstance(cells, list) and all(isinstance(cell, int | float) for cell in cells):
                yield series_line(str(trace.get("type")), {key: cells})
            elif cells is not None:
                yield f"{trace.get('type')} {key}: {cells}"


def _raw_lines(shown: Shown) -> Iterator[str]:
    if plot := PLOTLY.search(shown.text):
        yield from _plotly_lines(json.JSONDecoder().raw_decode(shown.text, plot.end())[0])
    elif shown.kind == "figure":
        yield from shown.summary
    elif shown.kind in ("rich", "markdown"):
        yield from _without_markup(shown.text).split("\n")
    else:
        yield from shown.text.split("\n")


def lines_of(outputs: Iterable[Shown]) -> list[str]:
    """These outputs as plain lines. What exceeds the limits is replaced by its digest."""
    lines = []
    for line in (line for shown in outputs for line in _raw_lines(shown)):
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


def _in_both_languages(chunk: Chunk, chapter: Chapter, book: Book) -> list[str]:
    lines, in_r = (
        _in_first_format_that_shows(chunk, chapter, events.get(chunk, []))
        for events in (book.events, book.drawn_in_r)
    )
    return [*lines, "with R's variables:", *in_r] if in_r else lines


def _in_first_format_that_shows(chunk: Chunk, chapter: Chapter, events: list[Event]) -> list[str]:
    formats = enumerate(chapter.formats.values())
    found = (
        lines_of(shown_by(events, options_in(format, chunk), rank)) for rank, format in formats
    )
    return next(filter(None, found), [])


def outputs_of(chapter: Chapter, book: Book) -> dict[str, tuple[Chunk, list[str]]]:
    """Each chunk that shows something, with its lines, by its name in the lock."""
    each = book.project.memos.remembered(
        f"outputs {chapter.name}",
        book.state_of(chapter),
        lambda: [_in_both_languages(chunk, chapter, book) for chunk in chapter.chunks],
    )
    return {
        f"{chapter.name}#{chunk.label or f'chunk-{number}'}": (chunk, lines)
        for number, (chunk, lines) in enumerate(zip(chapter.chunks, each, strict=True), 1)
        if lines
    }
