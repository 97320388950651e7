"""Checks that the committed results, which a machine without the data uses, are today's."""

import math
from collections.abc import Iterator

from chiffres.base.files import ABSENT
from chiffres.base.findings import BookError, Finding
from chiffres.book.contents import Book
from chiffres.book.outputs import shown_by
from chiffres.gate.shown import lines_of
from chiffres.kernel.protocol import Event
from chiffres.run.results import Result
from chiffres.run.store import Store
from chiffres.run.units import Step, Unit

# Another processor may give other last digits, which an iterative fit makes grow.
NOISE = 1e-7


def _values(events: list[Event]) -> list[dict[str, object]]:
    """The events that carry a value, without their empty fields."""
    kept = (event for event in events if event["type"] in ("value", "inline", "variables"))
    # `texts`, a number as stock Quarto prints it, may show digits that another processor changes.
    plain = ({**event, "texts": None} for event in kept)
    return [{key: item for key, item in event.items() if item or key == "value"} for event in plain]


def _is_close(one: object, other: object) -> bool:
    """Whether two pieces of JSON data are equal, but for the last digits of their floats."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_is_close(one[k], other[k]) for k in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_is_close, one, other))
    if (
        isinstance(one, int | float)
        and isinstance(other, int | float)
        and float in (type(one), type(other))
    ):
        return math.isclose(one, other, rel_tol=NOISE, abs_tol=1e-12)
    return one == other


def _shows_the_same(step: Step, events: list[Event], kept: list[Event]) -> bool:
    # Hidden output counts too: an author without the data can show it by changing an option.
    options = step.options | {"include": True, "output": True}
    fresh, old = list(shown_by(events, options)), lines_of(shown_by(kept, options))
    return old == lines_of(fresh) or old == lines_of(fresh, in_format_2=True)


def differences(unit: Unit, fresh: Result, committed: Result) -> Iterator[str]:
    """A phrase for each way in which the committed result differs from the fresh one."""
    if committed.key not in (fresh.key, unit.key_with_front_matter):
        yield "its chunks changed"
        return
    # Format 1 recorded fewer inputs, and stored outputs in another way.
    is_migrated = {"type": "migrated"} in committed.page
    for ours, theirs in ((fresh.files, committed.files), (fresh.packages, committed.packages)):
        names = ours.keys() & theirs.keys() if is_migrated else ours.keys() | theirs.keys()
        yield from (
            f"{n} changed" for n in sorted(names) if ours.get(n, ABSENT) != theirs.get(n, ABSENT)
        )
    for step, events, kept in zip(unit.steps, fresh.steps, committed.steps, strict=True):
        if step.varies:
            continue
        if not _is_close(_values(events), _values(kept)):
            yield f"{step.place()} gives other values"
        elif not is_migrated and not _shows_the_same(step, events, kept):
            yield f"{step.place()} shows something else"


def committed_findings(book: Book) -> Iterator[Finding]:
    """A finding for each unit that ran here, and whose committed result is missing or outdated."""
    store = Store(book.project)
    for unit, result in book.results.items():
        has_run_here = unit.chapter in book.chapter_names and unit not in book.not_recomputed
        if not (has_run_here and store.needs_committing(result)):
            continue
        try:
            committed = store.committed(unit)
        except BookError as error:
            yield error.finding
            continue
        if book.project.invocation.params:
            # The committed results are those of the default parameters.
            continue
        if not committed:
            problem = "missing"
        elif cause := next(differences(unit, result, committed), ""):
            problem = f"outdated: {cause}"
        else:
            continue
        fix = f"run 'chiffres accept', and commit {store.committed_name(unit)}"
        yield Finding(unit.place, "stale", f"the committed results of {unit} are {problem}", fix)
