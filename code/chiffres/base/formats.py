"""How a value is displayed, in the book's language.

A new format needs a case in `_magnitude` and in `read_back`, and its unit in gate/typed/units.py.
"""

import re
import sys
from datetime import datetime
from decimal import ROUND_HALF_UP, Context, Decimal, localcontext
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from babel import Locale
from babel.numbers import format_decimal, get_currency_symbol, get_decimal_symbol, is_currency

Scalar = int | float | str

NARROW_SPACE = "\u202f"
MINUS = "\u2212"
SPEC = re.compile(
    r"(?P<sign>\+?|=(?=p\d))"
    r"(?:(?P<word>int|frac|plain|auto|text|date|month)"
    r"|(?P<letters>(?!int)[a-z]{3}|p)(?P<digits>[0-6])?)"
    r"(?P<exact>!?)"
)
# The formats that show a value in hundredths.
TIMES_100 = ("pct", "pts")
# Any other three letters are a currency's code.
WITH_DIGITS = ("pct", "dec", "pts", "sci", "sig", "p")
KNOWN = (
    "pct, dec, pts, sci, sig, p or a currency such as eur or usd, followed by 0 to 6; "
    "int, frac, plain, auto, text, date or month"
)
# Stands for a format where inline code is shown as stock Quarto shows it.
STOCK = "stock"
# As Python and knitr write a number: -1.5e-07, np.float64(2.5), 1.5\times 10^{5}, 10^{5}.
STOCK_NUMBER = re.compile(
    r"(?:np\.\w+\(|\\ensuremath\{)?(-?)(\d+\.?\d*)??"
    r"(?:e([-+]\d+)|(?:\\times )?10\^\{(-?\d+)\})?[)}]?"
)
MAX_DECIMALS = 6
TRUTHS = {"fr": ("faux", "vrai")}
# Room for every digit of the largest float.
EXACT = Context(prec=400, rounding=ROUND_HALF_UP)
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
LARGEST_DENOMINATOR = 10_000
# With no format, a whole number that names something, rather than counts it, is not grouped.
LABEL = re.compile(
    r"(?i)(?<![^\W_])(an|année|annee|year|yr|zip|postal|postcode|id|seed|graine)(?![^\W_])"
)
RECENT_YEARS = range(1900, 2100)


class FormatError(ValueError):
    pass


@cache
def locale_of(lang: str) -> Locale:
    return Locale.parse(lang.replace("-", "_"))


def is_money(kind: str) -> bool:
    """Whether these letters of a format name a currency, as "usd" does."""
    if kind in WITH_DIGITS or len(kind) != 3 or kind == "int":
        return False
    return kind == "eur" or is_currency(kind.upper())


class Spec(NamedTuple):
    """A format's parts: "+pct1!" has the sign "+", the kind "pct", one digit, and is exact."""

    sign: str
    kind: str
    digits: int | None
    # Whether it keeps to its digits, even for a value that then shows as zero or as 100 %.
    is_exact: bool


def parse_format(spec: str) -> Spec | None:
    """The parts of a format such as "pct1", or None if there is no such format."""
    match = SPEC.fullmatch(spec)
    if not match:
        return None
    kind, digits = match["word"] or match["letters"], match["digits"]
    if match["letters"] and kind not in WITH_DIGITS and not is_money(kind):
        return None
    return Spec(match["sign"], kind, int(digits) if digits else None, bool(match["exact"]))


def display(value: Scalar, spec: str, lang: str) -> str:
    """The value as the book shows it in this format and language.

    Raises FormatError, a ValueError, if the format is unknown or does not fit the value.
    Example: `display(0.7976, "pct1", "fr")` gives "79,8 %".
    """
    if not (parts := parse_format(spec)):
        raise FormatError(f"unknown format '{spec}': use {KNOWN}")
    sign, kind, decimals = parts.sign, parts.kind, parts.digits or 0
    if isinstance(value, bool) and kind in ("text", "auto"):
        return TRUTHS.get(lang[:2], ("false", "true"))[value]
    if kind in ("date", "month"):
        return _date(value, kind, locale_of(lang))
    if isinstance(value, str):
        if kind not in ("text", "auto"):
            raise FormatError(f"the format '{spec}' is for numbers, and this value is text")
        return value
    if kind == "text":
        raise FormatError("the format 'text' is for text, and this value is a number")
    if kind in ("dec", "p") and parts.digits is None:
        raise FormatError(f"say how many decimals, as in {kind}2")
    if kind == "sig" and not decimals:
        raise FormatError("say how many significant digits, as in sig2")
    if kind == "p" and not (0 <= value <= 1 and decimals):
        raise FormatError(
            f"the format '{spec}' is for a probability, with decimals: this is {value}"
        )
    if kind in ("int", "plain") and 0 < abs(value) < 1 and not parts.is_exact:
        raise FormatError(f"{value} is not a count: use dec2 or pct1, say")
    if abs(value) > sys.float_info.max:
        raise FormatError("this number is too large to show")
    with localcontext(EXACT):
        number, locale = Decimal(str(value + 0)), locale_of(lang)
        if kind == "p":
            return _p_value(number, decimals, locale, with_relation=bool(sign))
        if (kind in ("dec", *TIMES_100) or is_money(kind)) and not parts.is_exact:
            decimals = _enough_decimals(abs(number), kind, decimals)
        text = _magnitude(abs(number), kind, decimals, locale)
    if not re.search("[1-9]", text):
        return text
    return (MINUS if number < 0 else sign) + text


def default_format(value: Scalar, name: str = "") -> str:
    """The format of a quote that names none. Only text and whole numbers have one."""
    if isinstance(value, str | bool):
        return "text"
    if value == int(value):
        return "plain" if LABEL.search(name) else "int"
    raise FormatError(f"{value} needs a format, such as dec2 or pct1")


def inline_format(value: Scalar, code: str) -> str:
    """The format of inline code, which cannot name one. What may be a year is not grouped."""
    is_label = type(value) is int and (value in RECENT_YEARS or LABEL.search(code))
    return "plain" if is_label else "auto"


def read_back(text: str, spec: str, lang: str) -> float | None:
    """The inverse of `display`, to the digits that it showed. None if the text is no number.

    Reversals are judged on what it gives for the lock's texts.
    """
    if spec == STOCK and (stock := STOCK_NUMBER.fullmatch(text)) and any(stock.groups()[1:]):
        return float(f"{stock[1]}{stock[2] or 1}e{stock[3] or stock[4] or 0}")
    mark = get_decimal_symbol(locale_of(lang))
    parts = re.fullmatch(r"\D*?(\d[\d\s.,'’]*)(?:/(\d+)|×\s10([⁻⁰¹²³⁴-⁹]+))?\D*", text)
    if not parts or "text" in spec:
        return None
    digits = re.sub(rf"[^\d{mark}]", "", parts[1]).replace(mark, ".")
    power = int(
        (parts[3] or "0").translate({raised: plain for plain, raised in SUPERSCRIPTS.items()})
    )
    if any(kind in spec for kind in TIMES_100):
        power -= 2
    sign = "-" if MINUS in text or text.startswith("-") else ""
    return float(f"{sign}{digits}e{power}") / int(parts[2] or 1)


def _date(value: Scalar, kind: str, locale: Locale) -> str:
    # Slow to import, and a kernel seldom needs it.
    from babel.dates import format_date, format_skeleton

    try:
        day = datetime.fromisoformat(value if isinstance(value, str) else "")
    except ValueError:
        raise FormatError(f"the format '{kind}' is for a date, and this is {value!r}") from None
    if kind == "month":
        return format_skeleton("yMMMM", day, locale=locale)
    return format_date(day, "long", locale)


def _enough_decimals(number: Decimal, kind: str, decimals: int) -> int:
    """Adds decimals until a number that is not 0, or not 100 %, no longer shows as that."""
    shown = number * 100 if kind in TIMES_100 else number
    while (rounded := round(shown, decimals)) != shown and (
        rounded == 0 or (rounded == 100 and kind == "pct")
    ):
        decimals += 1
    return decimals


def _p_value(number: Decimal, decimals: int, locale: Locale, with_relation: bool) -> str:
    step = Decimal(10) ** -decimals
    relation = "=" if with_relation else ""
    if number < step:
        relation = "<"
    elif 1 - step < number < 1:
        relation = ">"
    bounded = number if number == 1 else min(max(number, step), 1 - step)
    return f"{relation}\xa0{_digits(bounded, decimals, locale)}".lstrip("\xa0")


def _digits(number: Decimal, decimals: int, locale: Locale) -> str:
    if decimals > MAX_DECIMALS and number < 1:
        return _magnitude(number, "sci", 0, locale)
    pattern = "#,##0" + ("." + "0" * decimals if decimals else "")
    return format_decimal(round(number, decimals), pattern, locale)


def _with_unit(digits: str, pattern: str, currency: str = "") -> str:
    """Put the digits in one of the locale's patterns, such as '#,##0.00 ¤'."""
    shape = pattern.partition(";")[0]
    if currency[-1:].isalpha():
        shape = shape.replace("¤#", "¤\xa0#")
    shape = shape.replace("¤", currency).replace("\xa0", NARROW_SPACE)
    return re.sub(r"[#0][#0,.]*", digits, shape)


def _magnitude(number: Decimal, kind: str, decimals: int, locale: Locale) -> str:
    match kind:
        case "pct":
            digits = _digits(number * 100, decimals, locale)
            return _with_unit(digits, locale.percent_formats[None].pattern)
        case _ if is_money(kind):
            symbol = "€" if kind == "eur" else get_currency_symbol(kind.upper(), locale)
            digits = _digits(number, decimals, locale)
            return _with_unit(digits, locale.currency_formats["standard"].pattern, symbol)
        case "sig":
            number = Context(prec=decimals, rounding=ROUND_HALF_UP).plus(number)
            places = max(0, decimals - 1 - number.adjusted()) if number else 0
            if places > MAX_DECIMALS:
                return _magnitude(number, "sci", decimals - 1, locale)
            return _digits(number, places, locale)
        case "pts":
            points = round(number * 100, decimals)
            unit = "point" if locale.plural_form(points) == "one" else "points"
            return f"{_digits(points, decimals, locale)}\xa0{unit}"
        case "sci":
            mantissa, _, exponent = f"{number:.{decimals}e}".partition("e")
            power = str(int(exponent)).translate(SUPERSCRIPTS)
            digits = _digits(Decimal(mantissa), decimals, locale)
            return f"{digits}{NARROW_SPACE}×{NARROW_SPACE}10{power}" if number else digits
        case "frac":
            return _fraction(number)
        case "plain":
            return f"{round(number, 0):f}"
        case "auto":
            if 0 < number < Decimal("1e-6"):
                return _magnitude(number, "sci", 2, locale)
            # Up to four decimals, the author has rounded it already.
            decimals = max(2, 5 - number.adjusted()) if number != round(number, 4) else 4
            while round(number, decimals) == round(number) != number:
                decimals += 1
            number = round(number, decimals)
            return format_decimal(number.normalize(), locale=locale, decimal_quantization=False)
    return _digits(number, decimals, locale)


def _fraction(number: Decimal) -> str:
    exact = Fraction(number)
    simple = exact.limit_denominator(LARGEST_DENOMINATOR)
    if abs(simple - exact) > min(exact / 10**11, Fraction(1, 10**10)):
        raise FormatError(f"{number} is not exactly a fraction with a denominator up to 10,000")
    return str(simple)
