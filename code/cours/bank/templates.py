"""An exercise's texts: Markdown, with Jinja's tags written so that they do not clash with TeX.

`<<x>>` is a value, `<% if x %>` a statement, and so is a line that starts with `%%`.
"""

from collections.abc import Iterable
from functools import cache

from jinja2 import Environment, StrictUndefined, Template
from jinja2.ext import Extension

from chiffres import display
from cours.bank.exercise import Values

EXACT_DECIMALS = 4


def is_short(number: float) -> bool:
    return abs(number - round(number, EXACT_DECIMALS)) < 1e-11


def rounded(number: float, decimals: int = 3) -> str:
    """`<<x|rounded>>` gives "0,333". A half goes away from zero, whatever its last bits."""
    return display(round(number, 11), f"dec{decimals}!", "fr")


def exact(value: object) -> str:
    """`<<x>>`. Raises ValueError on a number too long to be shown without rounding it."""
    if not isinstance(value, int | float):
        return str(value)
    if not is_short(value):
        raise ValueError(f"{value} has over {EXACT_DECIMALS} decimals: use |rounded or |equals")
    return display(round(float(value), EXACT_DECIMALS), "auto", "fr")


def equals(number: float, decimals: int = 3) -> str:
    r"""In a formula, `<<x|equals>>` gives "= 0,25" or "\approx 0,333"."""
    return f"= {exact(number)}" if is_short(number) else rf"\approx {rounded(number, decimals)}"


def percent(share: float) -> str:
    return f"{exact(100 * share)}\u202f%"


def signed(number: float) -> str:
    """A term of a sum: "+ 2" or "- 2"."""
    return f"{'-' if number < 0 else '+'} {exact(abs(number))}"


def factor(number: float) -> str:
    """A factor of a product: "2" or "(−2)"."""
    return f"({exact(number)})" if number < 0 else exact(number)


def joined(values: Iterable[object], separator: str = " | ") -> str:
    """By default, the cells of a table's row."""
    return separator.join(map(exact, values))


def listed(values: Iterable[object]) -> str:
    """As in "A, B et C"."""
    *first, last = map(exact, values)
    return f"{', '.join(first)} et {last}" if first else last


class KeepMinus(Extension):
    """Jinja would read the sign of `<<-x>>` as an order to strip spaces, and show `x`."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return source.replace("<<-", "<< -")


JINJA = Environment(
    extensions=[KeepMinus],
    variable_start_string="<<",
    variable_end_string=">>",
    block_start_string="<%",
    block_end_string="%>",
    comment_start_string="<#",
    comment_end_string="#>",
    line_statement_prefix="%%",
    undefined=StrictUndefined,
    finalize=exact,
)
JINJA.filters |= {f.__name__: f for f in (rounded, equals, percent, signed, factor, joined, listed)}
JINJA.globals["zip"] = zip


@cache
def _compiled(text: str) -> Template:
    return JINJA.from_string(text)


def fill(text: str, values: Values) -> str:
    """The Markdown of a template, for these values."""
    return _compiled(text).render(values).strip()
