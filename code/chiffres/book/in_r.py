"""Draws each figure that has an `in-r` option again: the same Python code, with R's variables.

That is a third unit of the chapter, which runs after the other two. The variables are part of its
code, so it is cached like any other, and runs again only when they or the drawing code change.
"""

import json
from collections.abc import Iterator
from dataclasses import replace

from chiffres.base.findings import Finding
from chiffres.book.contents import Book
from chiffres.book.outputs import output_faults, shown_by
from chiffres.kernel.protocol import Event
from chiffres.parse.blocks import Chunk
from chiffres.run.schedule import Runner
from chiffres.run.units import IN_R, Step, Unit

LOAD = "from chiffres.kernel.in_r import load\nload(globals(), {!r})"


def units_in_r(book: Book) -> list[Unit]:
    """One unit for each chapter whose R result holds the variables of a figure."""
    variables = {
        step.variables_for: json.dumps(event["value"])
        for unit, result in book.results.items()
        for step, events in zip(unit.steps, result.steps, strict=True)
        for event in events
        if event["type"] == "variables"
    }
    units = []
    for unit in (unit for unit in book.results if unit.language == "python"):
        steps = []
        for step in unit.steps:
            if isinstance(chunk := step.origin, Chunk) and chunk in variables:
                request = step.request.copy()
                request.pop("record", None)
                load = Step(LOAD.format(variables[chunk]), chunk.place_of("in-r"), request)
                steps += [load, replace(step, request=request)]
        if steps:
            setup = [step for step in unit.steps if step.rank < 0]
            units.append(replace(unit, steps=setup + steps, variant=IN_R))
    return units


def draw_in_r(book: Book, units: list[Unit]) -> None:
    """Fills in `book.drawn_in_r`. Only the units of the chapters to check are run, or can fail."""
    runner = Runner(book.project, units)
    wanted = [unit for unit in units if unit.chapter in book.chapter_names]
    runner.run(wanted)
    runner.load_known([unit for unit in units if unit not in wanted])
    faults = [runner.failures[unit] for unit in wanted if unit in runner.failures]
    for unit, result in runner.results.items():
        for step, events in zip(unit.steps, result.steps, strict=True):
            if isinstance(step.origin, Chunk):
                book.drawn_in_r[step.origin] = events
                if unit in wanted:
                    faults += output_faults(step, events)
                    faults += _count_faults(step.origin, book)
    fix = "the chunk has only the variables of its 'in-r', and must import what it uses"
    for fault in faults:
        message = f"with R's variables, {fault.message}"
        book.faults.append(replace(fault, message=message, fix=fault.fix or fix))


def _count_faults(chunk: Chunk, book: Book) -> Iterator[Finding]:
    def count(events: list[Event]) -> int:
        return sum(shown.kind == "figure" for shown in shown_by(events, chunk.options))

    in_python, in_r = count(book.events[chunk]), count(book.drawn_in_r[chunk])
    if in_python != in_r:
        message = f"this chunk draws {in_r} figure(s), and {in_python} with Python's"
        yield Finding(chunk.place, "execution", message, "draw as many in both")
