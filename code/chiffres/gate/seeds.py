"""Judges a chapter's claims again under other seeds, to find lessons that rest on one draw."""

import re
from collections.abc import Iterator
from dataclasses import replace

from chiffres.base.findings import Finding
from chiffres.base.report import Report
from chiffres.book.contents import Book
from chiffres.book.values import Values
from chiffres.gate.claims import Claims
from chiffres.parse.blocks import Chunk
from chiffres.parse.markup import Mark
from chiffres.parse.names import names_in
from chiffres.run.schedule import Runner
from chiffres.run.units import Step, Unit

SEED = re.compile(
    r"((?<![\w.])(?:random_state|seed|graine)\s*(?:=|<-)\s*"
    r"|(?:default_rng|RandomState|\bseed)\(\s*)(\d+)\b(?!\.)"
)
# Far enough that a loop over seeds in one run meets none of the next run's.
SHIFT = 10_000
OFTEN_ENOUGH = 0.9


def _reseeded(step: Step, run: int) -> Step:
    if isinstance(step.origin, Chunk) and step.origin.written.get("reseed") is False:
        return step
    return replace(step, code=SEED.sub(lambda m: f"{m[1]}{int(m[2]) + run * SHIFT}", step.code))


def _values_by_run(book: Book, runs: int) -> list[Values]:
    names = {chapter.name for chapter in book.chapters}
    variants: list[dict[Unit, Unit]] = [{} for _ in range(runs)]
    for run, of_run in enumerate(variants, 1):
        for unit in (unit for unit in book.results if unit.chapter in names):
            steps = [_reseeded(step, run) for step in unit.steps]
            if (other := replace(unit, steps=steps, variant=f".seed-{run}")).key != unit.key:
                of_run[unit] = other
    units = [unit for of_run in variants for unit in of_run.values()]
    runner = Runner(book.project, units)
    runner.store.cache_dir = book.project.state_dir / "seeds"
    runner.run(units)
    for unit, failure in runner.failures.items():
        book.faults.append(replace(failure, message=f"with other seeds, {failure.message}"))
        variants = [of_run for of_run in variants if unit not in of_run.values()]
    return [_values(book, runner, of_run) for of_run in variants]


def _values(book: Book, runner: Runner, variants: dict[Unit, Unit]) -> Values:
    values = Values()
    for value in (value for value in book.values if not value.is_computed):
        values.add(value)
    for unit, result in book.results.items():
        values.add_result(unit, runner.results[variants[unit]] if unit in variants else result)
    return values


def _ranges(mark: Mark, runs: list[Values]) -> Iterator[str]:
    for name in dict.fromkeys(names_in(mark.attributes.get("if", ""))):
        for language in ("python", "r"):
            found = sorted(v.value for values in runs if (v := values.get(name, language)))
            if found:
                yield f"{language}({name}): {' '.join(map(_short, found))}"


def _short(value: object) -> str:
    return f"{value:.4g}" if isinstance(value, float) else str(value)


def check_seeds(book: Book, runs: int) -> Report:
    by_run = _values_by_run(book, runs)
    report = Report(list(book.faults))
    claims = [mark for mark in book.marks if mark.kind == "claim"]
    for mark in claims:
        held = sum(not any(Claims(values).findings([mark], True)) for values in by_run)
        if held < OFTEN_ENOUGH * len(by_run):
            message = f"this claim holds for {held} of {len(by_run)} other seeds"
            if reason := mark.attributes.get("draw"):
                report.notices.append(Finding(mark.place, "seeds", f"{message} ({reason})"))
                continue
            fix = 'make the lesson hold, or say how often it does and add draw="the reason"'
            context = (mark.sentence, *_ranges(mark, by_run))
            report.findings.append(Finding(mark.place, "seeds", message, fix, context))
    report.counts = {"claims": len(claims), "other seeds": len(by_run)}
    return report
