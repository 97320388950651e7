"""A unit typed after a quote whose format does not fit it, as in "0,89 %" for 0.886."""

import re
from collections.abc import Iterable, Iterator

from chiffres.base.findings import Finding
from chiffres.base.formats import STOCK, is_money, parse_format
from chiffres.book.quotations import Quotation
from chiffres.parse.code.literals import number_in
from chiffres.parse.code.r_parser import RParser
from chiffres.parse.code.statements import tree_of
from chiffres.parse.code.tree import PRODUCT, UnreadableError, walk
from chiffres.parse.markup import Quote

# The spaces and the markup that may stand between a quote and its unit.
BETWEEN = r"(?:[^\S\n]|\n(?!\s*\n)|[\x00*_\]$~}]|\\[,;:! ]|\\(?:text|mathrm)\{|\\(?=%)){0,200}+"
UNIT = re.compile(
    rf"""{BETWEEN}(?:
    (?P<pct>[%％]|(?:pour[\s-]?cents?|per\s?cent)\b)
    |(?P<pts>(?:percentage\s+points?|points?|pts?|pp)\b
        (?!\s+(?:d[’']|(?:de|du|des|of)\s+(?!pourcentage|plus|moins|mieux))))
    |(?P<eur>€|(?P<word>euros?|EUR)\b))""",
    re.VERBOSE | re.IGNORECASE,
)
WITH_UNIT = ("pct", "pts", "eur")


def wrong_units(quotations: Iterable[Quotation], r: RParser) -> Iterator[Finding]:
    """A finding for each quote whose format does not fit the unit that is typed after it."""
    for quotation in quotations:
        quote, value = quotation.quote, quotation.value.value
        unit = UNIT.match(quote.passage.visible, quote.end)
        spec = parse_format("auto" if quotation.spec == STOCK else quotation.spec)
        if not unit or not spec or isinstance(value, str) or quote.context == "code":
            continue
        wanted = next(kind for kind in WITH_UNIT if unit[kind])
        decimals = spec.digits or 0
        has_unit = spec.kind in WITH_UNIT or is_money(spec.kind)
        if has_unit:
            problem = "this format already writes a unit"
        elif wanted == "eur" and not unit["word"] and not quote.language:
            problem = "the format should write the currency"
        elif wanted != "eur" and _is_proportion(value, wanted) and not _is_times_100(quote, r):
            problem, decimals = f"{value:.6g} is not multiplied by 100", max(0, decimals - 2)
        else:
            continue
        name = "name" if quote.language else quotation.value.name
        fix = f"write {{{{< val {name} {spec.sign}{wanted}{decimals} >}}}} with no unit after it"
        if wanted != "eur" and not has_unit:
            fix += "; a value that is already in hundredths must be recorded as a proportion"
        message = f"this shows '{quotation.text} {unit[wanted]}': {problem}"
        yield Finding(quote.place, "typed", message, fix, (quote.sentence,))


def _is_proportion(value: float, unit: str) -> bool:
    """Whether the value is a share of 1. A larger one is taken to be in percent already.

    Exactly 1 counts before "%", but not before "point", where it may be a count.
    """
    return 0 < abs(value) < 1 or (abs(value) == 1 and unit == "pct")


def _is_times_100(quote: Quote, r: RParser) -> bool:
    """Whether this is inline code that multiplies something by 100."""
    code = quote.expression
    try:
        products = [node for node in walk(tree_of(code, quote.language, r)) if node.text == PRODUCT]
    except UnreadableError:
        return False
    factors = (code[factor.start : factor.end] for each in products for factor in each.children)
    return any(number_in(factor) in (100, -100) for factor in factors)
