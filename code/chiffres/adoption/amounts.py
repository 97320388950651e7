"""The amount that a typed number states, and whether a printed number matches it."""

import re
from dataclasses import dataclass
from decimal import Decimal

from chiffres.base.findings import Typed

PERCENT_AFTER = re.compile(r"[\s\x00\\]*(?:%|per ?cent|pour ?cent)")
THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
YEAR = re.compile(r"(?:1[6-9]|20)\d\d")


@dataclass(frozen=True)
class Amount:
    """A typed number's value, with the digits that were typed: 0.80 is not 0.8."""

    value: Decimal
    is_percent: bool
    is_year: bool

    @property
    def step(self) -> Decimal:
        """The unit of its last significant digit: 0.01 in 0.80, and 1000 in 54,000."""
        shown = self.value if self.has_decimals or self.is_percent else self.value.normalize()
        return Decimal(1).scaleb(int(shown.as_tuple().exponent))

    @property
    def has_decimals(self) -> bool:
        return int(self.value.as_tuple().exponent) < 0

    @property
    def digits(self) -> int:
        """How many significant digits it has."""
        return len(str(int(self.value / self.step)))

    def readings(self, printed: Decimal) -> tuple[Decimal, ...]:
        """The ways to read a printed number as this amount: 0.8 may stand for 80 %."""
        return (printed, printed * 100) if self.is_percent and printed <= 1 else (printed,)

    def agrees_with(self, printed: Decimal) -> bool:
        """Whether this amount is the printed number rounded, cut short, or with more digits."""
        unit = Decimal(1).scaleb(int(printed.as_tuple().exponent))
        for reading, scale in zip(self.readings(printed), (1, 100), strict=False):
            slack = max(self.step, unit * scale if unit < 1 else 0) / 2
            if -slack <= reading - self.value <= slack or 0 <= reading - self.value < self.step:
                return True
        return False


def amount_of(typed: Typed, lang: str) -> Amount | None:
    """The amount that this number states. None for words, fractions, dates and the like."""
    text = re.sub(r"[\s{}€%]|\\[,;: ]?", "", typed.text)
    is_grouped = THOUSANDS.fullmatch(text) and not lang.lower().startswith("fr")
    text = text.replace(",", "" if is_grouped else ".")
    if not re.fullmatch(r"[0-9]{1,15}(?:\.[0-9]{1,12})?", text):
        return None
    is_percent = "%" in typed.text or bool(PERCENT_AFTER.match(typed.after))
    # As in ".75", whose point is not part of the numeral.
    if re.search(r"(?<![\w.])\.\Z", typed.before) and text.isdecimal():
        text = f"0.{text}"
    return Amount(Decimal(text), is_percent, bool(YEAR.fullmatch(typed.text)))
