"""Cell options: reads the few that we act on, and finds mistakes. Quarto and knitr apply them."""

import re
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from typing import Any, NamedTuple

from chiffres.base.findings import Finding, Place
from chiffres.base.yamls import FLAG, Expression, Rule

Options = dict[str, Any]
POSITIVE: Rule = (lambda v: type(v) in (int, float) and 0 < v < 1e9, "a positive number")
RULES: dict[str, Rule] = {
    "echo": (lambda v: isinstance(v, bool) or v == "fenced", "true, false or fenced"),
    "output": (lambda v: isinstance(v, bool) or v == "asis", "true, false or asis"),
    **dict.fromkeys(("eval", "include", "warning", "message", "error", "reseed"), FLAG),
    **dict.fromkeys(("timeout", "fig-width", "fig-height"), POSITIVE),
    "in-r": (lambda v: isinstance(v, str) and bool(v.strip()), "R code, as in list(x = x)"),
}
# For these, knitr also takes the positions of the expressions or conditions concerned.
TAKE_POSITIONS = ("echo", "eval", "warning", "message", "error")
# `warning` has no default: a warning that nobody expected stops the build.
DEFAULTS: Options = {
    **dict.fromkeys(("echo", "eval", "include", "output", "message"), True),
    "error": False,
    "timeout": 300,
    "fig-width": 7,
    "fig-height": 5,
}
# The options whose text is shown to a reader.
CAPTION_OPTIONS = (
    *("fig-cap", "fig-subcap", "fig-scap", "fig-alt", "tbl-cap", "tbl-subcap", "tab-cap"),
    *("lst-cap", "code-summary", "filename"),
)
OUR_OPTIONS = ("record", "given", "differs", "reseed", "varies", "in-r")
# Valid options that neither Quarto's schema nor its knitr hooks list.
OTHER_NAMES = {
    *("timeout", "freeze", "dev", "dpi", "engine", "filename", "lang", "background", "size"),
    *("split", "render", "df-print", "tab-cap", "fig-id", "fig-note", "crop", "class-chunk"),
    *("attr-chunk", "cache-extra", "connection", "output-var", "fig-valign", *OUR_OPTIONS),
}
# Options that editors add to a cell.
OTHER_NAMES |= {"vscode", "editable", "colab", "slideshow", "scrolled", "collapsed", "execution"}
ARGUMENT = re.compile(r"""(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[^"',()\[\]{}])+|.""", re.DOTALL)
STRING = re.compile(r"""(["'])((?:(?!\1)[^\\]|\\.)*)\1""", re.DOTALL)
CONSTANTS = {"TRUE": True, "T": True, "FALSE": False, "F": False}


class WrittenOption(NamedTuple):
    """An option as it stands in a chunk. Its offsets are in the text that it was read from."""

    name: str
    value: Any
    start: int
    # The start and end of its value, or of each item if the value is a list.
    spans: list[tuple[int, int]]


def dashed(name: object) -> str:
    """An option's name in Quarto's spelling: knitr's `fig.cap` is `fig-cap`."""
    return str(name).replace(".", "-")


def _arguments(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each piece between commas, outside strings and brackets."""
    start = depth = 0
    for piece in ARGUMENT.finditer(text):
        depth += (piece[0] in "([{") - (piece[0] in ")]}")
        if piece[0] == "," and not depth:
            yield start, piece.start()
            start = piece.end()
    yield start, len(text)


def knitr_options(text: str) -> Iterator[WrittenOption]:
    """Each option in knitr's syntax, as in `label, echo=FALSE`. R code is an `Expression`."""
    for start, end in _arguments(text):
        argument = re.fullmatch(r"\s*(?:([\w.-]+)\s*=\s*)?(.*?)\s*", text[start:end], re.DOTALL)
        if not argument or not (raw := argument[2]):
            continue
        value: Any = CONSTANTS.get(raw, Expression(raw) if argument[1] else raw)
        if string := STRING.fullmatch(raw):
            value = re.sub(r"""\\(["'\\])""", r"\1", string[2])
        elif argument[1] and re.fullmatch(r"\d+\.?\d*", raw):
            value = float(raw)
        span = start + argument.start(2), start + argument.end(2)
        yield WrittenOption(dashed(argument[1] or "label"), value, span[0], [span])


def bad_values(
    options: Options, by_knitr: bool, locate: Callable[[str], Place]
) -> Iterator[Finding]:
    """A finding for each option whose value is of the wrong kind.

    `by_knitr` says that knitr reads these options, so R code and positions are valid too.
    """
    for key, value in options.items():
        if isinstance(value, Expression):
            if not by_knitr or key == "timeout":
                message = f"option '{key}' is R code, which only an R chunk's knitr options can be"
                yield Finding(locate(key), "source", message, "write its value")
        elif key in RULES and not RULES[key][0](value):
            may_be_positions = by_knitr and key in TAKE_POSITIONS
            if not (may_be_positions and isinstance(value, int | float | list)):
                message = f"option '{key}' must be {RULES[key][1]}, not {value!r}"
                yield Finding(locate(key), "source", message)


def misspelt(
    options: Options, known: list[str], locate: Callable[[str], Place]
) -> Iterator[Finding]:
    """A finding for each unknown option whose name is close to a known one.

    Any other name is the author's own, which Quarto passes on to filters and hooks.
    """
    for key in (key for key in options if key not in known):
        if close := get_close_matches(key.lower().replace("_", "-"), known, n=1, cutoff=0.75):
            yield Finding(
                locate(key), "source", f"unknown option '{key}' (did you mean {close[0]}?)"
            )
