"""A machine without the data builds from the committed results, so they must be today's."""

import math
from collections.abc import Iterator

from chiffres.base.files import ABSENT
from chiffres.base.findings import BookError, Finding
from chiffres.base.report import Report
from chiffres.book.contents import Book
from chiffres.book.outputs import shown_by
from chiffres.gate.shown import lines_of
from chiffres.kernel.protocol import Event
from chiffres.run.results import Result
from chiffres.run.store import Store
from chiffres.run.units import Step, Unit

# Another processor may give other last digits, which an iterative fit makes grow.
NOISE = 1e-7


def _values(events: list[Event]) -> list[Event]:
    kept = (event for event in events if event["type"] in ("value", "inline"))
    return [{key: item for key, item in event.items() if item or key == "value"} for event in kept]


def _same_values(ours: list[Event], theirs: list[Event]) -> bool:
    def same(one: Event, other: Event) -> bool:
        a, b = one["value"], other["value"]
        is_close = a == b or (
            float in (type(a), type(b))
            and str not in (type(a), type(b))
            and math.isclose(a, b, rel_tol=NOISE, abs_tol=1e-12)
        )
        return is_close and one | {"value": 0} == other | {"value": 0}

    return len(ours) == len(theirs) and all(map(same, ours, theirs))


def _shown(step: Step, events: list[Event]) -> list[str]:
    # Whether or not it is shown today: an option that needs no run can show it.
    return lines_of(shown_by(events, step.options | {"include": True, "output": True}))


def differences(unit: Unit, fresh: Result, committed: Result) -> Iterator[str]:
    if fresh.key != committed.key:
        yield "its chunks changed"
        return
    is_migrated = {"type": "migrated"} in committed.page
    for ours, theirs in ((fresh.files, committed.files), (fresh.packages, committed.packages)):
        names = ours.keys() & theirs.keys() if is_migrated else ours.keys() | theirs.keys()
        yield from (
            f"{n} changed" for n in sorted(names) if ours.get(n, ABSENT) != theirs.get(n, ABSENT)
        )
    for step, events, kept in zip(unit.steps, fresh.steps, committed.steps, strict=True):
        if not _same_values(_values(events), _values(kept)):
            yield f"{step.place()} gives other values"
        elif not is_migrated and _shown(step, events) != _shown(step, kept):
            yield f"{step.place()} shows something else"


def check_committed(book: Book, report: Report) -> None:
    store, names = Store(book.project), {chapter.name for chapter in book.chapters}
    for unit, result in book.results.items():
        if (
            unit.chapter not in names
            or unit in book.not_recomputed
            or not store.needs_committing(result)
        ):
            continue
        try:
            committed = store.committed(unit)
        except BookError as error:
            report.findings.append(error.finding)
            continue
        cause = next(differences(unit, result, committed), "") if committed else ""
        if (cause or not committed) and not book.project.invocation.params:
            message = f"the committed results of {unit} are " + (
                f"outdated: {cause}" if cause else "missing"
            )
            fix = f"run 'chiffres accept', and commit {store.committed_name(unit)}"
            report.findings.append(Finding(unit.place, "stale", message, fix))
