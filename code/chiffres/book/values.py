"""The book's named values: given in a front matter, recorded by a chunk, or inline code."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from chiffres.base.findings import Finding, Place
from chiffres.base.formats import Scalar
from chiffres.book.origins import Origin, origin_of, recorded_in
from chiffres.kernel.protocol import Event
from chiffres.parse.blocks import LANGUAGES, Chunk, Declared
from chiffres.parse.markup import Quote
from chiffres.parse.names import NAME, absolute
from chiffres.run.results import Result
from chiffres.run.units import Step, Unit

GIVEN = "given"
COUNTED = "counted"


@dataclass(frozen=True)
class Value:
    name: str
    value: Scalar
    # "python", "r", GIVEN, or COUNTED for the tool's own counts.
    origin: str
    place: Place
    chapter: str = ""
    tolerance: float = 0
    chunk: Chunk | None = None
    # Why it is not compared with its twin in the other language.
    differs: str = ""
    # For inline code: whether its text is Markdown, and its text in the formats where it differs.
    is_markdown: bool = False
    by_format: tuple[tuple[int, Scalar], ...] = ()
    format: str = ""
    # The name of the dict, vector or table that it was recorded with.
    container: str = ""
    # The code that was read to get it, and the chunks that had run by then.
    expression: str = ""
    earlier: list[Chunk] = field(default_factory=list, compare=False, repr=False)
    # For a difference or a ratio.
    operands: tuple["Value", ...] = ()

    @property
    def is_computed(self) -> bool:
        return self.origin in LANGUAGES

    @cached_property
    def source(self) -> Origin:
        """The line that computed it, or else where it was recorded."""
        if computed := [value.source for value in self.operands if value.is_computed]:
            return computed[0]._replace(is_shown=all(each.is_shown for each in computed))
        member = self.name.rpartition(".")[2] if self.container else ""
        found = self.expression and origin_of(self.expression, member, self.earlier)
        is_in_sight = bool(self.chunk and self.chunk.shown)
        is_in_option = self.chunk and self.place == self.chunk.place_of("record")
        return found or Origin(self.place, self.chunk, is_in_sight and not is_in_option)


class Values:
    def __init__(self) -> None:
        self.by_name: dict[str, dict[str, Value]] = {}
        self.inline: dict[Quote, Value] = {}
        # Each with the name of the value that it is about.
        self.faults: list[tuple[str, Finding]] = []

    def __iter__(self) -> Iterator[Value]:
        return (value for origins in self.by_name.values() for value in origins.values())

    def get(self, name: str, language: str = "") -> Value | None:
        """Python's value where both languages recorded one, unless `language` says otherwise."""
        origins = self.by_name.get(name, {})
        if language:
            return origins.get(language)
        return origins.get("python") or next(iter(origins.values()), None)

    def _refuse(self, value: Value, message: str, fix: str) -> None:
        self.faults.append((value.name, Finding(value.place, "value", message, fix)))

    def add(self, value: Value) -> None:
        if not NAME.fullmatch(value.name):
            fix = "use letters, digits and underscores, in parts joined by dots"
            self._refuse(value, f"'{value.name}' is not a valid name", fix)
            return
        origins = self.by_name.setdefault(value.name, {})
        for other in origins.values():
            if {other.origin, value.origin} != {"python", "r"}:
                message = f"'{value.name}' is recorded twice: first at {other.place}"
                self._refuse(value, message, "give each value its own name")
                return
        origins[value.origin] = value

    def add_given(self, value: Value) -> None:
        """An input may be given many times, and must be the same each time."""
        if not (first := self.get(value.name, GIVEN)):
            self.add(value)
        elif first.value != value.value:
            message = f"'{value.name}' is given as {value.value} here"
            message += f", and as {first.value} at {first.place}"
            self._refuse(value, message, "make them the same")
        elif not first.chunk or not first.format:
            kept = first if first.chunk else value
            self.by_name[value.name][GIVEN] = replace(kept, format=first.format or value.format)

    def usual_format(self, name: str) -> str:
        return next((v.format for v in self.by_name.get(name, {}).values() if v.format), "")

    def add_result(self, unit: Unit, result: Result) -> None:
        repeats: Counter[str] = Counter()
        chunks: list[Chunk] = []
        for step, events in zip(unit.steps, result.steps, strict=True):
            chunks += [step.origin] if isinstance(step.origin, Chunk) else []
            for event in events:
                if event["type"] == "value":
                    self.add(_recorded(event, step, unit, list(chunks)))
                elif event["type"] == "inline" and isinstance(step.origin, Quote):
                    name = f"{unit.chapter} `{{{unit.language}}} {' '.join(step.code.split())}`"
                    repeats[name] += 1
                    self.inline[step.origin] = Value(
                        name + (f"#{repeats[name]}" if repeats[name] > 1 else ""),
                        *(event["value"], unit.language, step.place(), unit.chapter),
                        is_markdown=bool(event.get("markdown")),
                        by_format=tuple((rank, text) for rank, text in event.get("by_format", ())),
                        expression=step.code.strip(),
                        earlier=list(chunks),
                    )


def _recorded(event: Event, step: Step, unit: Unit, earlier: list[Chunk]) -> Value:
    chunk = step.origin if isinstance(step.origin, Chunk) else None
    whole, place = event.get("of") or event["name"], step.place(event["line"])
    if chunk and not event["line"]:
        item = next(item for item in chunk.records if item.name == whole)
    else:
        expression = recorded_in(step.line(event["line"]))
        stated = event.get("format", ""), event["tolerance"], event.get("differs", "")
        item = Declared(whole, expression, place, *stated)
    return Value(
        *(absolute(event["name"], unit.prefix), event["value"], unit.language, place, unit.chapter),
        *(item.tolerance, chunk, item.differs),
        format=item.format,
        container=absolute(whole, unit.prefix) if "of" in event else "",
        expression=item.expression,
        earlier=earlier,
    )
