"""A typed number that is close to a nearby output and differs from it: stale, or miscopied."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal

from chiffres.base.findings import Finding, Place, Typed
from chiffres.gate.typed.amounts import Amount, amount_of
from chiffres.gate.typed.likelihood import MADE_UP
from chiffres.gate.typed.printed import Block, Printed

FIRST_OF_ALL = 1000
# In paragraphs, above and below: where a near miss is looked for, and where a match clears it.
NEAR, FAR = (3, 2), (15, 6)
TOLERANCE = Decimal("0.05")
# Among more numbers than this, one is close by chance, unless the sentence names its line.
FEW = 6
# A longer line of a listing is prose.
MOST_WORDS = 10
BOUND = re.compile(
    r"(?i)(?:\b(?:than|over|under|above|below|least|most|almost|nearly|up to|between|exceeds?"
    r"|(?:plus|moins|près) de|presque|entre|dépasse|(?:sup|inf)érieure?s? à)|[<>≤≥]=?)[\W\x00]*\Z"
)
ROUGHLY = re.compile(r"(?i)(?:\b(?:about|around|roughly|approximately|environ)|[~≈])[\W\x00]*\Z")
CONVENTION = re.compile(r"(?i)[\W\x00]*(?:confiden|credible|interval|CI\b|level|de confiance)")
WORD = re.compile(r"[^\W\d_]{3,}")
COMMON = {"the", "and", "for", "with", "les", "des", "est", "sur", "une"}


def is_near_miss(finding: Finding) -> bool:
    return finding.priority >= FIRST_OF_ALL


def with_near_misses(findings: Iterable[Finding], printed: Printed, lang: str) -> list[Finding]:
    amounts = {f: amount_of(f.typed, lang) if f.typed else None for f in findings}
    return [_reported(finding, printed, amounts) for finding in amounts]


def _reported(finding: Finding, printed: Printed, amounts: dict[Finding, Amount | None]) -> Finding:
    typed, amount = finding.typed, amounts[finding]
    if not typed or not amount or not _is_exact(typed, amount):
        return finding
    around = list(printed.around(finding.place, *FAR))
    holders = [b for b in around if b.place.line <= finding.place.line <= b.last_line]
    # Two pasted outputs are two different runs.
    kinds = ("computed",) if holders else ("computed", "pasted")
    outputs = [block for block in printed.around(finding.place, *NEAR) if block.kind in kinds]
    if not (misses := list(_misses(typed, amount, outputs))) or any(
        _bears_out(block, amount) for block in around if block not in holders
    ):
        return finding
    # In "62.5%, against 61%", the output is the first number's, and the second is another thing.
    beside = [
        other
        for each, other in amounts.items()
        if other and other.digits > 1 and _is_beside(each.place, finding.place)
    ]
    if not (misses := [m for m in misses if not any(a.agrees_with(m[1]) for a in beside)]):
        return finding
    _, number, line, block = min(misses, key=lambda miss: miss[0])
    return replace(
        finding,
        message=f"{finding.message} differs from {number:f}, which a nearby output shows",
        fix=f"if it is that result, it is wrong: {finding.fix}",
        context=(*finding.context, f"output at {block.place}: {line.strip()}"),
        priority=FIRST_OF_ALL + max(0, finding.priority),
    )


def _is_beside(one: Place, other: Place) -> bool:
    return one.file == other.file and abs(one.line - other.line) <= 1


def _is_exact(typed: Typed, amount: Amount) -> bool:
    """Stated as a measurement, with enough digits for a difference to mean something."""
    enough = 2 if amount.has_decimals or amount.is_percent else 3
    return (
        amount.digits >= enough
        and typed.setting != "literal"
        and not (amount.is_year or BOUND.search(typed.before) or CONVENTION.match(typed.after))
        and not MADE_UP.search(typed.before)
        and not (amount.is_percent and amount.value == 100)
    )


def _bears_out(block: Block, amount: Amount) -> bool:
    if block.kind == "code":
        return any(amount.value in amount.readings(number) for number, _ in block.numbers)
    return any(amount.agrees_with(number) for number, _ in block.numbers)


def _misses(
    typed: Typed, amount: Amount, outputs: list[Block]
) -> Iterator[tuple[Decimal, Decimal, str, Block]]:
    words = set(WORD.findall(f"{typed.before} {typed.after}".lower())) - COMMON
    leeway = amount.step * bool(ROUGHLY.search(typed.before))
    for block in outputs:
        for number, line in block.numbers:
            for reading in amount.readings(number):
                gap = abs(reading - amount.value)
                is_close = gap <= TOLERANCE * amount.value or _is_transposed(reading, amount)
                # A count is not a miss for a measurement, nor a row's number for a score.
                is_alike = number % 1 != 0 or not (amount.has_decimals or amount.is_percent)
                if is_close and is_alike and gap > leeway and _stands_out(block, line, words):
                    yield gap, number, line, block


def _stands_out(block: Block, line: str, words: set[str]) -> bool:
    if block.kind == "pasted" and len(WORD.findall(line)) > MOST_WORDS:
        return False
    return len(block.numbers) <= FEW or (
        bool(words & set(WORD.findall(line.lower())))
        and sum(line == other for _, other in block.numbers) <= FEW
    )


def _is_transposed(reading: Decimal, amount: Amount) -> bool:
    typed, shown = str(int(amount.value / amount.step)), str(round(reading / amount.step))
    swaps = (typed[:i] + typed[i + 1] + typed[i] + typed[i + 2 :] for i in range(len(typed) - 1))
    return len(typed) > 2 and shown in swaps
