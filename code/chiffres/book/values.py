"""The book's named values: given in a front matter, recorded by a chunk, or inline code."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from chiffres.base.findings import Finding, Place
from chiffres.base.formats import Scalar
from chiffres.book.origins import Origin, Question, at_place
from chiffres.kernel.protocol import Recorded
from chiffres.parse.blocks import LANGUAGES, Chunk, Declared
from chiffres.parse.markup import Quote
from chiffres.parse.names import NAME, absolute
from chiffres.run.results import Result
from chiffres.run.units import Unit

GIVEN = "given"
COUNTED = "counted"


@dataclass(frozen=True)
class Value:
    """One named number or string, as one language computed it or as it is given."""

    name: str
    value: Scalar
    # "python", "r", GIVEN, or COUNTED for the tool's own counts.
    origin: str
    place: Place
    chapter: str = ""
    tolerance: float = 0
    chunk: Chunk | None = None
    # Why it is not compared with the other language's value of the same name.
    differs: str = ""
    # For inline code: whether its text is Markdown, and its text in the formats where it differs.
    is_markdown: bool = False
    by_format: tuple[tuple[int, Scalar], ...] = ()
    # For a number from inline code: what stock Quarto writes, in each format or once for all.
    stock_texts: tuple[str, ...] = ()
    format: str = ""
    # The name of the dict, vector or table that it was recorded with.
    container: str = ""
    # The code that computed it, if that was looked for.
    computed_at: Origin | None = field(default=None, compare=False, repr=False)

    @property
    def is_computed(self) -> bool:
        return self.origin in LANGUAGES

    @property
    def source(self) -> Origin:
        """The lines that computed it, or else the line where it is written or recorded."""
        return self.computed_at or at_place(self.place, self.chunk)


# Gives the origin of each of a unit's values.
FindOrigins = Callable[[Unit, list[Question]], list[Origin]]


class Values:
    """The book's values. `by_name` holds each under its name, then under its `origin`."""

    def __init__(self) -> None:
        self.by_name: dict[str, dict[str, Value]] = {}
        self.inline: dict[Quote, Value] = {}
        # The members of containers that have no value: by name, then by language, why not.
        self.missing: dict[str, dict[str, str]] = {}
        # Each fault, with the name of the value that it is about.
        self.faults: list[tuple[str, Finding]] = []

    def __iter__(self) -> Iterator[Value]:
        return (value for origins in self.by_name.values() for value in origins.values())

    def get(self, name: str, language: str = "") -> Value | None:
        """Python's value where both languages recorded one, unless `language` says otherwise."""
        origins = self.by_name.get(name, {})
        if language:
            return origins.get(language)
        return origins.get("python") or next(iter(origins.values()), None)

    def why_missing(self, name: str, language: str = "") -> str:
        """As "'auc.knn' is infinite in R", if this language, or else any, has no value for it."""
        for origin, why in self.missing.get(name, {}).items():
            if language in ("", origin):
                return f"'{name}' is {why} in {origin.capitalize()}"
        return ""

    def _refuse(self, value: Value, message: str, fix: str) -> None:
        self.faults.append((value.name, Finding(value.place, "value", message, fix)))

    def add(self, value: Value) -> None:
        """Adds a value, or a fault if its name is invalid or taken. Python and R may share one."""
        if not NAME.fullmatch(value.name):
            fix = "use letters, digits and underscores, in parts joined by dots"
            self._refuse(value, f"'{value.name}' is not a valid name", fix)
            return
        origins = self.by_name.setdefault(value.name, {})
        for other in origins.values():
            if {other.origin, value.origin} != {"python", "r"}:
                message = f"'{value.name}' is recorded twice: first at {other.place}"
                self._refuse(
                    value, message, "give each value its own name" + _or_prefix(value, other)
                )
                return
        origins[value.origin] = value

    def add_given(self, value: Value) -> None:
        """Adds an input. It may be given many times, and is a fault if it then differs."""
        if not (first := self.get(value.name, GIVEN)):
            self.add(value)
        elif first.value != value.value:
            message = f"'{value.name}' is given as {value.value} here"
            message += f", and as {first.value} at {first.place}"
            self._refuse(value, message, "make them the same" + _or_prefix(value, first))
        elif not first.chunk or not first.format:
            kept = first if first.chunk else value
            self.by_name[value.name][GIVEN] = replace(kept, format=first.format or value.format)

    def usual_format(self, name: str) -> str:
        """The format that this value was recorded or given with, or ""."""
        return next((v.format for v in self.by_name.get(name, {}).values() if v.format), "")

    def add_result(self, unit: Unit, result: Result, origins: FindOrigins | None = None) -> None:
        """Adds what this unit recorded and what its inline code gave."""
        found = list(_values_in(unit, result))
        if origins:
            answers = origins(unit, [question for _, question in found])
            found = [
                (replace(value, computed_at=answer), question)
                for (value, question), answer in zip(found, answers, strict=True)
            ]
        for value, question in found:
            quote = unit.steps[question.step].origin
            if isinstance(quote, Quote) and not question.line:
                self.inline[quote] = value
            else:
                self.add(value)
        for event in (event for event in result.events if event["type"] == "missing"):
            for name, why in event["members"].items():
                self.missing.setdefault(absolute(name, unit.prefix), {})[unit.language] = why


def _or_prefix(one: Value, other: Value) -> str:
    if one.chapter == other.chapter:
        return ""
    return ", or, if two pages have the same file name, set 'prefix:' in the front matter of one"


def _values_in(unit: Unit, result: Result) -> Iterator[tuple[Value, Question]]:
    repeats: Counter[str] = Counter()
    for position, (step, events) in enumerate(zip(unit.steps, result.steps, strict=True)):
        for event in events:
            if event["type"] == "value":
                yield _recorded(event, position, unit)
            elif event["type"] == "inline" and isinstance(step.origin, Quote):
                name = f"{unit.chapter} `{{{unit.language}}} {' '.join(step.code.split())}`"
                repeats[name] += 1
                value = Value(
                    name=f"{name}#{repeats[name]}" if repeats[name] > 1 else name,
                    value=event["value"],
                    origin=unit.language,
                    place=step.place(),
                    chapter=unit.chapter,
                    is_markdown=bool(event.get("markdown")),
                    by_format=tuple((rank, text) for rank, text in event.get("by_format", ())),
                    stock_texts=tuple(event.get("texts", ())),
                )
                yield value, Question(position, 0, step.code.strip(), "")


def _recorded(event: Recorded, position: int, unit: Unit) -> tuple[Value, Question]:
    step = unit.steps[position]
    chunk = step.origin if isinstance(step.origin, Chunk) else None
    whole, place = event.get("of") or event["name"], step.place(event["line"])
    # Line 0 is the `record` option, whose expressions may themselves call `record`.
    listed = chunk.records if chunk and not event["line"] else []
    item = next((item for item in listed if item.name == whole), None) or Declared(
        whole, "", place, event.get("format", ""), event["tolerance"], event.get("differs", "")
    )
    value = Value(
        name=absolute(event["name"], unit.prefix),
        value=event["value"],
        origin=unit.language,
        place=place,
        chapter=unit.chapter,
        tolerance=item.tolerance,
        chunk=chunk,
        differs=item.differs,
        format=item.format,
        container=absolute(whole, unit.prefix) if "of" in event else "",
    )
    member = event["name"].removeprefix(whole).removeprefix(".")
    line = event["line"] if chunk else max(event["line"], 1)
    return value, Question(position, line, item.expression, member)
