"""Where a value comes from: the lines that took part in computing it, or else its whole chunk."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from chiffres.base.findings import Place
from chiffres.parse.blocks import LANGUAGES, Chunk
from chiffres.parse.code.producers import Producers, Span, is_accessor, producers_of
from chiffres.parse.code.r_parser import RParser
from chiffres.parse.code.statements import Statement, statements_of, tree_of
from chiffres.parse.code.tree import Node, UnreadableError, walk
from chiffres.run.units import Step, Unit


class Origin(NamedTuple):
    """Lines of one source file."""

    file: str
    lines: tuple[int, ...]
    # The chunk that holds them all, if one does, and the lines to mark in its code, from 1.
    chunk: Chunk | None = None
    chunk_lines: tuple[int, ...] = ()
    # Whether a reader sees all the code that computed the value.
    is_shown: bool = False

    def __str__(self) -> str:
        return f"{self.file}:{ranges(self.lines)}"


class Question(NamedTuple):
    """A value whose origin is sought."""

    step: int
    # The line of its call to `record`, or 0 for inline code and for the `record` option.
    line: int
    # The inline code, or the option's expression.
    expression: str
    # Its keys in the container that was recorded, joined by dots.
    member: str


def ranges(lines: Iterable[int]) -> str:
    """Ascending line numbers as text: 3, 4, 5 and 8 give "3-5,8"."""
    groups = groupby(enumerate(lines), lambda pair: pair[1] - pair[0])
    runs = [[line for _, line in group] for _, group in groups]
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def at_place(place: Place, chunk: Chunk | None) -> Origin:
    """The origin that is this one line of this chunk's code, or of no chunk."""
    if not chunk:
        return Origin(place.file, (place.line,))
    line = place.line - chunk.code.place().line + 1
    return Origin(place.file, (place.line,), chunk, (line,), chunk.shown)


def code_to_parse(unit: Unit) -> list[str]:
    """All the code that `answers` parses for this unit."""
    listed = (pair[1] for step in unit.steps for pair in step.request.get("record", ()))
    return [*map(_code_run, unit.steps), *listed]


def _code_run(step: Step) -> str:
    """The step's code. Empty if knitr only lays the chunk out, or runs another language."""
    if not isinstance(chunk := step.origin, Chunk):
        return step.code.strip()
    return chunk.code.text if chunk.options["eval"] and chunk.code.language in LANGUAGES else ""


def answers(unit: Unit, questions: list[Question], r: RParser) -> list[Producers]:
    """The code that produced each value. It depends only on the unit's key, so it can be kept."""
    statements = statements_of(map(_code_run, unit.steps), unit.language, r)
    statements = [_as_run(statement, unit.steps[statement.step]) for statement in statements]
    found = []
    for question in questions:
        producers = Producers([], False)
        with suppress(UnreadableError, RecursionError):
            producers = _answer(question, statements, unit, r)
        found.append(producers)
    return found


def _as_run(statement: Statement, step: Step) -> Statement:
    """The statement, marked as uncertain under `error: true` or knitr's `eval: [1, 3]`."""
    written = step.origin.written if isinstance(step.origin, Chunk) else {}
    if not step.options["error"] and written.get("eval", True) is True:
        return statement
    return statement._replace(changes=[c._replace(runs="maybe") for c in statement.changes])


def _answer(question: Question, statements: list[Statement], unit: Unit, r: RParser) -> Producers:
    member = question.member.split(".") if question.member else []
    before = [statement for statement in statements if statement.step <= question.step]
    if question.line:
        return _of_call(question, member, before, unit)
    if not isinstance(unit.steps[question.step].origin, Chunk):
        # The inline code itself is not a statement that came before it.
        before = [statement for statement in before if statement.step < question.step]
    nodes = tree_of(question.expression, unit.language, r).children
    if len(nodes) != 1:
        return Producers([], False)
    return producers_of(question.expression, nodes[0], member, before, unit.language)


def _lines(code: str, start: int, end: int) -> range:
    return range(code.count("\n", 0, start) + 1, code.count("\n", 0, end) + 2)


def _of_call(
    question: Question, member: list[str], before: list[Statement], unit: Unit
) -> Producers:
    """The producers for a call to `record`. R gives the line of its top-level statement."""
    step, code = question.step, _code_run(unit.steps[question.step])

    def is_at_line(node: Node) -> bool:
        return question.line in _lines(code, node.start, node.end)

    here = [s for s in before if s.step == step and is_at_line(s.node) and "record" in s.reads]
    if len(here) != 1:
        return Producers([], False)
    node = here[0].node
    if node.kind == "call" and node.text == "record":
        named = [child for child in node.children if child.key == "value"]
        unnamed = [child for child in node.children if not child.key]
        if (values := named or unnamed[1:2] or unnamed) and is_accessor(values[0]):
            earlier = before[: before.index(here[0])]
            found = producers_of(code, values[0], member, earlier, unit.language)
            if found.spans:
                return found
    calls = [n for n in walk(node) if n.kind == "call" and n.text == "record" and is_at_line(n)]
    if len(calls) == 1 and unit.language == "python":
        node = calls[0]
    return Producers([Span(step, node.start, node.end)], True)


def origin_from(producers: Producers, question: Question, unit: Unit) -> Origin:
    """The lines of these producers. With none, the place of the question and its whole chunk."""
    lines: list[tuple[Chunk, int]] = []
    for step, start, end in sorted(producers.spans):
        if isinstance(chunk := unit.steps[step].origin, Chunk):
            lines += [(chunk, line) for line in _lines(chunk.code.text, start, end)]
    if not lines:
        return _without_producers(question, unit.steps[question.step])
    last, file = lines[-1][0], lines[-1][0].code.place(lines[-1][1]).file
    places = (chunk.code.place(line) for chunk, line in lines)
    in_file = tuple(sorted({place.line for place in places if place.file == file}))
    is_shown = producers.is_complete and all(chunk.shown for chunk, _ in lines)
    if any(chunk is not last for chunk, _ in lines):
        return Origin(file, in_file, is_shown=is_shown)
    return Origin(file, in_file, last, tuple(sorted({line for _, line in lines})), is_shown)


def _without_producers(question: Question, step: Step) -> Origin:
    place, chunk = step.place(0), step.origin
    if not isinstance(chunk, Chunk):
        return at_place(place, None)
    whole = tuple(_lines(chunk.code.text, 0, len(chunk.code.text)))
    if not question.line:
        return Origin(place.file, (place.line,), chunk, whole)
    lines = tuple(chunk.code.place(line).line for line in whole)
    return Origin(place.file, lines, chunk, whole, chunk.shown)
