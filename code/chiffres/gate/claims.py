"""Claims: words tied to a condition. The condition is interpreted here, never executed."""

import ast
import operator
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any

from chiffres.base.findings import Finding, suggestion
from chiffres.base.formats import Scalar
from chiffres.book.values import COUNTED, GIVEN, Value, Values
from chiffres.parse.markup import Mark
from chiffres.parse.names import with_names_replaced

MAX_LENGTH = 1000
ARITHMETIC = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
COMPARISONS = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
FUNCTIONS_OF_NUMBERS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "min": min,
    "max": max,
    "about": lambda value, target, tolerance: _rounded(abs(value - target)) <= tolerance,
}
FUNCTIONS_OF_A_NAME = ("rank", "top", "bottom", "python", "r")
LANGUAGES = {"python": "Python", "r": "R"}


class ConditionError(ValueError):
    def __init__(self, message: str, fix: str = "") -> None:
        super().__init__(message)
        self.fix = fix


class MissingValueError(ConditionError):
    pass


def _rounded(number: float) -> float:
    """Values are stored with twelve digits, so the last digit of a sum of them is noise."""
    return float(f"{number:.11g}") if isinstance(number, float) else number


class Claims:
    """Judges claims. `used` gathers the names of the values that their conditions read."""

    def __init__(self, values: Values) -> None:
        self.values = values
        self.used: set[str] = set()
        self.naming_a_language = 0

    @cached_property
    def families(self) -> dict[str, list[str]]:
        """The names that share each prefix, among which `rank`, `top` and `bottom` compare."""
        families: dict[str, list[str]] = {}
        for name in self.values.by_name:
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
            except ConditionError as error:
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
            raise ConditionError(f"unknown language '{named}'", 'write in="python" or in="r"')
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
            except ConditionError as error:
                raise ConditionError(f"in R, {error}", "check what R records") from None
        return readings


def _false_claim(text: str, readings: dict["_Condition", bool]) -> tuple[str, str]:
    """The finding's message and its fix."""
    false = [reading for reading, holds in readings.items() if not holds]
    fix = "change the sentence and its condition to what the data shows"
    if len(false) > 1:
        facts = "".join(f"\nin {LANGUAGES[each.language]}, {each.facts}" for each in false)
        return f"false claim in Python and in R: {text}{facts}", fix
    if true := next((reading.language for reading, holds in readings.items() if holds), None):
        fix = (
            "make the sentence true in both languages, "
            f'or say in it that it is about {LANGUAGES[true]} and add in="{true}"'
        )
    where = f" in {LANGUAGES[language]}" if (language := false[0].verdict_language) else ""
    return f"false claim{where}: {text}, with {false[0].facts}", fix


class _Condition:
    """A condition read in one language. A name that this language lacks keeps its only value."""

    def __init__(self, claims: Claims, text: str, language: str) -> None:
        self.claims, self.text, self.language = claims, text, language
        self.names: list[str] = []
        # By name, and by the language that r() or python() pins, if any.
        self.seen: dict[tuple[str, str], Value] = {}

    @property
    def origins(self) -> set[str]:
        return {value.origin for value in self.seen.values()} & set(LANGUAGES)

    @property
    def has_twins(self) -> bool:
        return any(len(self.claims.values.by_name[name]) > 1 for name, pin in self.seen if not pin)

    @property
    def verdict_language(self) -> str:
        """The language to which the verdict belongs, if it belongs to one."""
        if self.has_twins:
            return self.language
        return min(self.origins) if len(self.origins) == 1 else ""

    @property
    def facts(self) -> str:
        plain = (self.verdict_language, GIVEN, COUNTED)
        facts = (
            f"{value.origin}({name}) = {value.value}"
            if pin or value.origin not in plain
            else f"{name} = {value.value}"
            for (name, pin), value in self.seen.items()
        )
        return ", ".join(dict.fromkeys(facts))

    def holds(self) -> bool:
        if not 0 < len(self.text) <= MAX_LENGTH:
            raise ConditionError(f"it needs a condition of at most {MAX_LENGTH} characters")
        try:
            answer = self.evaluate(
                ast.parse(with_names_replaced(self.text, self.placeholder), mode="eval").body
            )
        except ConditionError:
            raise
        except (
            SyntaxError,
            TypeError,
            ValueError,
            ArithmeticError,
            RecursionError,
            MemoryError,
        ) as error:
            raise ConditionError(getattr(error, "msg", None) or str(error)) from None
        if not self.seen:
            raise ConditionError("its condition names no value, so it could never fail")
        if not isinstance(answer, bool):
            raise ConditionError("its condition gives a value, not true or false")
        return answer

    def placeholder(self, name: str) -> str:
        """A name such as knn.k.70 is not valid Python, so the parser gets _0, _1… in its place."""
        self.names.append(name)
        return f"_{len(self.names) - 1}"

    def value(self, name: str, pin: str = "") -> Scalar:
        values = self.claims.values
        if not (found := values.get(name, pin or self.language) or values.get(name, pin)):
            where = f" in {pin}" if pin else suggestion(name, values.by_name)
            raise MissingValueError(f"unknown value '{name}'{where}")
        self.seen[name, pin] = found
        return found.value

    def number(self, node: ast.expr) -> float:
        if isinstance(number := self.evaluate(node), str):
            raise ConditionError("text can only be compared with == or !=")
        return float(number)

    def evaluate(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value=int() | float() | str() as constant):
                return constant
            case ast.Name(id=name) if name[1:].isdigit():
                return self.value(self.names[int(name[1:])])
            case ast.UnaryOp(op=ast.USub()):
                return -self.number(node.operand)
            case ast.UnaryOp(op=ast.Not()):
                return not self.truth(node.operand)
            case ast.BoolOp():
                truths = [self.truth(part) for part in node.values]
                return all(truths) if isinstance(node.op, ast.And) else any(truths)
            case ast.BinOp() if type(node.op) in ARITHMETIC:
                return ARITHMETIC[type(node.op)](self.number(node.left), self.number(node.right))
            case ast.Compare() if all(type(op) in COMPARISONS for op in node.ops):
                sides = [_rounded(self.evaluate(side)) for side in (node.left, *node.comparators)]
                pairs = zip(node.ops, sides, sides[1:], strict=False)
                return all(COMPARISONS[type(op)](left, right) for op, left, right in pairs)
            case ast.Call(func=ast.Name(id=function), keywords=[]) if (
                function in FUNCTIONS_OF_NUMBERS
            ):
                return FUNCTIONS_OF_NUMBERS[function](*map(self.number, node.args))
            case ast.Call(func=ast.Name(id=function), args=[ast.Name(id=name)], keywords=[]):
                if function in FUNCTIONS_OF_A_NAME:
                    return self.of_name(function, self.names[int(name[1:])])
        allowed = ", ".join([*FUNCTIONS_OF_NUMBERS, *FUNCTIONS_OF_A_NAME])
        raise ConditionError(
            f"only names, numbers, + - * /, comparisons, and, or, not, {allowed} are allowed"
        )

    def truth(self, node: ast.expr) -> bool:
        if not isinstance(answer := self.evaluate(node), bool):
            raise ConditionError("and, or and not join comparisons, not values")
        return answer

    def of_name(self, function: str, name: str) -> Scalar:
        if function in LANGUAGES:
            return self.value(name, function)
        own: Any = self.value(name)
        family = [other for other in self.claims.families[name.rpartition(".")[0]] if other != name]
        if not family or "." not in name:
            raise ConditionError(f"no other value shares the prefix of '{name}' to rank it among")
        self.names += family
        others = [self.value(other) for other in family]
        if function == "rank":
            return 1 + len([other for other in others if other > own])
        return all(own > other if function == "top" else own < other for other in others)
