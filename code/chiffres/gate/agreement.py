"""Compares twins: the two values that Python and R record under one name."""

import math
import re
import unicodedata
from collections.abc import Collection, Iterator
from os.path import commonprefix

from chiffres.base.findings import Finding
from chiffres.book.values import Value, Values

# Up to here, a tolerance only absorbs the rounding of floats, even around zero.
FLOAT_NOISE = 1e-8
DIFFERS = """'#| differs: the reason', or differs="the reason" in record"""


class Agreement:
    """The values that these chapters record, sorted into twins and values with no twin."""

    def __init__(self, values: Values, chapters: Collection[str]) -> None:
        self.chapters = chapters
        self.twins: list[tuple[Value, Value]] = []
        self.alone: list[Value] = []
        for origins in values.by_name.values():
            if len(origins) == 1:
                self.alone += origins.values()
            elif any(value.chapter in chapters for value in origins.values()):
                self.twins.append((origins["python"], origins["r"]))
        self.not_compared = {r.name for python, r in self.twins if python.differs or r.differs}
        self.compared = {r.name for _, r in self.twins} - self.not_compared

    def findings(self, has_all_values: bool, used: Collection[str]) -> Iterator[Finding]:
        """Twins that disagree, tolerances that check nothing, and twins with a misspelt name.

        `used` holds the names that the book quotes or puts in a claim.
        """

        def matters(value: Value) -> bool:
            """False for a member of a recorded container that the book never uses."""
            return not value.container or value.name in used

        for python, r in self.twins:
            yield from _compare(python, r, matters(python) or matters(r))
        # If a unit has failed, a name may lack its twin for that reason alone.
        if not has_all_values:
            return
        for python, r in _misspelt_twins(self.alone):
            is_judged = python.chapter in self.chapters or r.chapter in self.chapters
            if is_judged and (matters(python) or matters(r)):
                message = (
                    f"'{r.name}' is recorded only in R, and '{python.name}' only in Python "
                    f"({python.place}), so they are not compared"
                )
                fix = "spell them alike; if they are two things, give them names further apart"
                yield Finding(r.place, "agreement", message, fix)


def _compare(python: Value, r: Value, matters: bool) -> Iterator[Finding]:
    """A finding if the twins disagree, or if their tolerance is turned off or too wide."""
    tolerant = max(python, r, key=lambda value: value.tolerance)
    tolerance = tolerant.tolerance
    if python.differs or r.differs:
        if tolerance:
            excused = python if python.differs else r
            message = f"'{r.name}' has a tolerance, but 'differs' at {excused.place} turns it off"
            yield Finding(tolerant.place, "agreement", message, "keep one of the two")
    elif not _agree(python, r, tolerance):
        limit = f", beyond the tolerance of {tolerance}" if tolerance else ""
        message = (
            f"'{r.name}' is {python.value} in Python ({python.place}) and {r.value} in R{limit}"
        )
        fix = f"compute the same thing; if draws or methods differ, state a tolerance or {DIFFERS}"
        yield Finding(r.place, "agreement", message, fix)
    elif matters and _checks_nothing(python, r, tolerance):
        message = (
            f"a tolerance of {tolerance} checks nothing: it is at least half of '{r.name}', "
            f"which is {python.value} in Python and {r.value} in R"
        )
        fix = f"state the gap that the method allows; if they cannot be compared, write {DIFFERS}"
        yield Finding(tolerant.place, "agreement", message, fix)


def _agree(python: Value, r: Value, tolerance: float) -> bool:
    if isinstance(python.value, str) or isinstance(r.value, str):
        return python.value == r.value
    noise = 0 if isinstance(python.value, int) and isinstance(r.value, int) else 1e-9
    return math.isclose(python.value, r.value, rel_tol=noise, abs_tol=tolerance + 1e-12)


def _checks_nothing(python: Value, r: Value, tolerance: float) -> bool:
    if isinstance(python.value, str) or isinstance(r.value, str):
        return False
    return tolerance > FLOAT_NOISE and 2 * tolerance >= max(abs(python.value), abs(r.value))


def _misspelt_twins(alone: list[Value]) -> Iterator[tuple[Value, Value]]:
    """Each pair of a Python and an R value whose names differ only by a slip."""
    index: dict[str, list[Value]] = {}
    for python in (value for value in alone if value.origin == "python"):
        for key in _keys(python.name):
            index.setdefault(key, []).append(python)
    for r in (value for value in alone if value.origin == "r"):
        near = {python.name: python for key in _keys(r.name) for python in index.get(key, ())}
        yield from ((near[name], r) for name in sorted(near) if _is_misspelling(name, r.name))


def _words(name: str) -> list[str]:
    """Its runs of letters and of digits, without case or accents."""
    letters = unicodedata.normalize("NFD", name.casefold())
    return re.findall(r"\d+|[^\W\d_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def _keys(name: str) -> set[str]:
    """Keys that two names share if they differ by one typo, so that few pairs are compared."""
    text = "".join(_words(name))
    return {text, _in_any_order(name), *(text[:i] + text[i + 1 :] for i in range(len(text)))}


def _in_any_order(name: str) -> str:
    return ".".join(sorted(name.split(".")))


def _is_misspelling(one: str, other: str) -> bool:
    words, others = _words(one), _words(other)
    # k.5 and k.7 are two settings, not two spellings.
    if list(filter(str.isdigit, words)) != list(filter(str.isdigit, others)):
        return False
    if "".join(words) == "".join(others) or _in_any_order(one) == _in_any_order(other):
        return True
    if len(words) != len(others):
        return False
    changed = [pair for pair in zip(words, others, strict=True) if pair[0] != pair[1]]
    return len(changed) == 1 and _is_typo(*changed[0])


def _is_typo(word: str, other: str) -> bool:
    """Whether two letters are swapped, or one differs in a word longer than "lda" and "qda"."""
    length, start = max(len(word), len(other)), len(commonprefix([word, other]))
    word, other = word[start:], other[start:]
    if word[:2] == other[:2][::-1] and word[2:] == other[2:]:
        return length >= 3
    return length >= 4 and (word[1:] in (other, other[1:]) or word == other[1:])
