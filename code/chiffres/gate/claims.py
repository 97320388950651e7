"""Claims: words tied to a condition, which must hold with Python's values and with R's."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from typing import Any

from chiffres.base.findings import Finding, suggestion
from chiffres.base.formats import Scalar
from chiffres.book.expressions import ExpressionError, evaluate
from chiffres.book.values import COUNTED, GIVEN, Value, Values
from chiffres.parse.markup import Mark
from chiffres.parse.names import names_in

MAX_LENGTH = 1000
FUNCTIONS_OF_A_NAME = ("rank", "top", "bottom", "python", "r")
LANGUAGES = {"python": "Python", "r": "R"}


class MissingValueError(ExpressionError):
    """A condition names a value that the book does not have."""


class Claims:
    """Judges claims. `used` gathers the names of the values that their conditions read."""

    def __init__(self, values: Values) -> None:
        self.values = values
        self.used: set[str] = set()
        # How many claims have `in=`.
        self.naming_a_language = 0

    @cached_property
    def families(self) -> dict[str, list[str]]:
        """The names that share each prefix, among which `rank`, `top` and `bottom` compare."""
        families: dict[str, list[str]] = {}
        for name in self.values.by_name | self.values.missing:
            families.setdefault(name.rpartition(".")[0], []).append(name)
        return families

    def findings(self, marks: Iterable[Mark], has_all_values: bool) -> Iterator[Finding]:
        """A finding for each claim among these marks that is false or cannot be judged.

        Without `has_all_values`, a claim that names an unknown value is skipped.
        """
        for mark in (mark for mark in marks if mark.kind == "claim"):
            text = " ".join(mark.attributes.get("if", "").split())
            if "in" in mark.attributes:
                self.naming_a_language += 1
            try:
                readings = self._readings(text, mark.attributes.get("in"))
            except ExpressionError as error:
                if not has_all_values and isinstance(error, MissingValueError):
                    continue
                message = f"cannot check this claim: {error}"
                if error.fix:
                    fix = error.fix
                elif re.search(r"\d,\d|%", text):
                    fix = "write 0.2, not 0,2 or 20%"
                else:
                    fix = 'write [words]{.claim if="a.x > a.y"}'
            else:
                if all(readings.values()):
                    continue
                message, fix = _false_claim(text, readings)
            yield Finding(mark.place, "claim", message, fix, (mark.sentence,))

    def _readings(self, text: str, named: str | None) -> dict["_Condition", bool]:
        """Whether the condition holds with Python's values, with R's, or with those of `named`."""
        if named is not None and named not in LANGUAGES:
            raise ExpressionError(f"unknown language '{named}'", 'write in="python" or in="r"')
        first = _Condition(self, text, named or "python")
        try:
            readings = {first: first.holds()}
        finally:
            self.used |= set(first.names)
        if named and named not in first.origins:
            message = f"none of its values is recorded in {LANGUAGES[named]}"
            raise MissingValueError(message, f'record them there, or remove in="{named}"')
        if not named and first.has_twins:
            second = _Condition(self, text, "r")
            try:
                readings[second] = second.holds()
            except ExpressionError as error:
                raise ExpressionError(f"in R, {error}", "check what R records") from None
        return readings


def _false_claim(text: str, readings: dict["_Condition", bool]) -> tuple[str, str]:
    """The finding's message and its fix."""
    false = [reading for reading, holds in readings.items() if not holds]
    fix = "change the sentence and its condition to what the data shows"
    if len(false) > 1:
        lines = "".join(f"\nin {LANGUAGES[each.language]}, {each.values_read}" for each in false)
        return f"false claim in Python and in R: {text}{lines}", fix
    if true := next((reading.language for reading, holds in readings.items() if holds), None):
        fix = (
            "make the sentence true in both languages, "
            f'or say in it that it is about {LANGUAGES[true]} and add in="{true}"'
        )
    where = f" in {LANGUAGES[language]}" if (language := false[0].verdict_language) else ""
    return f"false claim{where}: {text}, with {false[0].values_read}", fix


class _Condition:
    """A condition read in one language. A name that this language lacks keeps its only value."""

    def __init__(self, claims: Claims, text: str, language: str) -> None:
        self.claims, self.text, self.language = claims, text, language
        self.names = names_in(text[:MAX_LENGTH])
        # The values read so far, by name and by the language in `r(name)` or `python(name)`, or "".
        self.seen: dict[tuple[str, str], Value] = {}

    @property
    def origins(self) -> set[str]:
        return {value.origin for value in self.seen.values()} & set(LANGUAGES)

    @property
    def has_twins(self) -> bool:
        """Whether it reads a name that both languages record, so that R may judge it otherwise."""
        values = self.claims.values
        names = (name for name, pin in self.seen if not pin)
        return any(len(values.by_name[name]) > 1 or name in values.missing for name in names)

    @property
    def verdict_language(self) -> str:
        """The language to which the verdict belongs, if it belongs to one."""
        if self.has_twins:
            return self.language
        return min(self.origins) if len(self.origins) == 1 else ""

    @property
    def values_read(self) -> str:
        """The values that it has read, for a message: "a.x = 0.7, r(a.y) = 0.8"."""
        plain = (self.verdict_language, GIVEN, COUNTED)
        texts = (
            f"{value.origin}({name}) = {value.value}"
            if pin or value.origin not in plain
            else f"{name} = {value.value}"
            for (name, pin), value in self.seen.items()
        )
        return ", ".join(dict.fromkeys(texts))

    def holds(self) -> bool:
        """Evaluates the condition. Raises `ExpressionError` if it cannot be judged."""
        if not 0 < len(self.text) <= MAX_LENGTH:
            raise ExpressionError(f"it needs a condition of at most {MAX_LENGTH} characters")
        of_a_name = {function: partial(self.of_name, function) for function in FUNCTIONS_OF_A_NAME}
        answer = evaluate(self.text, self.value, of_a_name)
        if not self.seen:
            raise ExpressionError("its condition names no value, so it could never fail")
        if not isinstance(answer, bool):
            raise ExpressionError("its condition gives a value, not true or false")
        return answer

    def value(self, name: str, pin: str = "") -> Scalar:
        """The value of this name. `pin` is the language of `r(name)` or `python(name)`."""
        values = self.claims.values
        # A name that only the other language has is read from it, and may be missing there.
        language = pin or (self.language if name in values.by_name else "")
        if why := values.why_missing(name, language):
            raise ExpressionError(why, "compute it, or take it out of the container in the code")
        if not (found := values.get(name, pin or self.language) or values.get(name, pin)):
            where = f" in {pin}" if pin else suggestion(name, values.by_name)
            raise MissingValueError(f"unknown value '{name}'{where}")
        self.seen[name, pin] = found
        return found.value

    def of_name(self, function: str, name: str) -> Scalar:
        """The result of `rank(name)`, or of another function in FUNCTIONS_OF_A_NAME."""
        if function in LANGUAGES:
            return self.value(name, function)
        own: Any = self.value(name)
        family = [other for other in self.claims.families[name.rpartition(".")[0]] if other != name]
        if not family or "." not in name:
            raise ExpressionError(f"no other value shares the prefix of '{name}' to rank it among")
        self.names += family
        others = [self.value(other) for other in family]
        if function == "rank":
            return 1 + len([other for other in others if other > own])
        return all(own > other if function == "top" else own < other for other in others)
