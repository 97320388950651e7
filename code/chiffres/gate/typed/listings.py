"""The parts of a fenced block that a reader takes for prose or for output, and not for code."""

import keyword
import re
from collections.abc import Iterator
from itertools import pairwise

from chiffres.gate.typed.numerals import Span
from chiffres.parse.blocks import Listing
from chiffres.parse.chapter import DRAWN_BY_QUARTO
from chiffres.parse.code.tokens import Token, tokenize
from chiffres.parse.markup import ATTRIBUTE, SHOWN_ATTRIBUTES, Context, Passage
from chiffres.parse.names import names_a_score

# The languages of listings that hold pasted output, code, and data.
OUTPUT = {"", "text", "txt", "plain", "plaintext", "output", "stdout", "log", "default", "console"}
OUTPUT |= {"csv", "tsv"}
SCRIPTS = ("python", "py", "python3", "pycon", "ipython", "r", "rout", "julia")
DATA = ("json", "jsonl", "yaml", "yml", "toml")
FILE_NAME = re.compile(r"\S+\.[A-Za-z]\w*")
DIAGRAM_OPTION = re.compile(r"^[ \t>]*(?:%%|//)\| ?(?:(?P<key>[\w-]+):)?(?P<text>.*)", re.MULTILINE)
DIAGRAM_LABEL = re.compile(
    r'\[[^\[\]=\n]*\]|\([^()\n]*\)|\|[^|\n]*\||(?<=label=)"[^"]*"|(?<=label = )"[^"]*"'
    r'|(?<=\w)\{[^{}=\n]*\}|(?<=-- )[^\n>-]*(?= -->)|(?<=\w): .*|(?<=" :).*|(?<=title ).*'
)
PROMPT = re.compile(r"[ \t]*(?:>>>|\$|>|In \[\d*\]:|julia>) ")
CONTINUED = re.compile(r"[ \t]*(?:\.\.\.:?|\+)(?: |$)")
# The start of a line that a console printed, as `[1] 0.88`, `array([0.88])` or `AUC: 0.88`.
PRINTED = re.compile(
    r"\s*(?:\[\d+\]|Out ?\[\d+\]:|(?=(?:array|tensor|np\.float\d+)\(|[\[({][^()]*\d\.\d[^()]*\)?$)"
    r"|(?=[-\d.e]+\s*%?\s*$|[^\W\d][\w .-]*:\s+-?[\d.]+\s*%?\s*$))"
)
ENTRY = re.compile(r"""(?:(?P<key>[\w .-]{1,60})["']?\s*[:=][\s"'\[]*)?(?P<number>\d++[.,]\d++)""")
# A number with this many significant decimals is a measurement, and not a setting.
MEASURED_DIGITS = 3


def shown_in(listing: Listing) -> Iterator[Passage]:
    """The parts of the listing to check as prose: captions, a diagram's labels, pasted output."""
    passage, language = listing.passage, listing.code.language
    if passage.context != "code":
        yield passage
        return

    def part(span: Span, context: Context) -> Passage:
        start, end = span
        return Passage(passage.visible[start:end], lambda at: passage.locate(start + at), context)

    text, body = passage.visible, passage.text.find("\n") + 1
    for pair in ATTRIBUTE.finditer(text, 0, body):
        if pair[3] in SHOWN_ATTRIBUTES and not FILE_NAME.fullmatch(pair[4].strip("\"'")):
            yield part(pair.span(4), "markdown")
    spans: list[Span] = []
    if language in DRAWN_BY_QUARTO:
        yield from (part(span, "markdown") for span in _diagram_captions(text))
        drawing = DIAGRAM_OPTION.sub(lambda option: " " * len(option[0]), text)
        if language != "ojs":
            spans += (label.span() for label in DIAGRAM_LABEL.finditer(drawing, body))
    elif language in OUTPUT:
        spans.append((body, len(text)))
    elif language in DATA:
        spans += _measured_entries(text, body)
    elif language in SCRIPTS or PROMPT.match(listing.code.text):
        spans += _output_lines(listing, body)
    yield from (part(span, "code") for span in spans)


def _diagram_captions(text: str) -> Iterator[Span]:
    key = ""
    for option in DIAGRAM_OPTION.finditer(text):
        key = option["key"] or key
        if key in SHOWN_ATTRIBUTES:
            yield option.span("text")


def _measured_entries(text: str, body: int) -> Iterator[Span]:
    """The numbers that are named like a score, or have too many digits to be a setting."""
    for entry in ENTRY.finditer(text, body):
        decimals = re.split("[.,]", entry["number"])[1].lstrip("0")
        if names_a_score(entry["key"] or "") or len(decimals) >= MEASURED_DIGITS:
            yield entry.span("number")


def _is_operand(token: Token) -> bool:
    is_keyword = keyword.iskeyword(token.text) or token.text in ("case", "match", "repeat")
    return token.kind == "number" or (token.kind == "name" and not is_keyword)


def _output_lines(listing: Listing, body: int) -> Iterator[Span]:
    """The lines that are pasted output.

    After a prompt, these are the lines without one. Otherwise, those that could not be code.
    """
    text, depth, prompted = listing.passage.visible, 0, False
    for line in re.compile(r".+").finditer(text, body):
        start = min(line.start() + listing.code.indent, line.end())
        content = text[start : line.end()]
        if PROMPT.match(content):
            prompted = True
            continue
        tokens = [token for token in tokenize(content) if token.kind != "comment"]
        printed = PRINTED.match(content)
        # As in a table: a number follows a name or a number, with only spaces between.
        is_row = any(
            _is_operand(a) and b.kind == "number" and a.start + len(a.text) < b.start
            for a, b in pairwise(tokens)
        )
        if prompted:
            is_output = not CONTINUED.match(content)
        else:
            is_output = depth == 0 and bool(printed or is_row)
        if is_output:
            yield start + (printed.end() if printed else 0), line.end()
        else:
            brackets = [token.text for token in tokens if token.kind == "symbol"]
            depth = max(0, depth + sum((b in "([{") - (b in ")]}") for b in brackets))
