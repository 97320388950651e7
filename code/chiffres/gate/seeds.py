"""Judges a chapter's claims again under other seeds, to find lessons that rest on one draw."""

from collections.abc import Iterator
from dataclasses import replace

from chiffres.base.findings import Finding, Place
from chiffres.base.report import Report
from chiffres.book.contents import Book
from chiffres.book.values import Values
from chiffres.gate.claims import Claims
from chiffres.parse.blocks import LANGUAGES, Chunk
from chiffres.parse.markup import Mark
from chiffres.run.results import Result
from chiffres.run.schedule import Runner
from chiffres.run.units import Step, Unit

OFTEN_ENOUGH = 0.9


def check_seeds(book: Book, runs: int) -> Report:
    """Reports each claim of the book's chosen chapters that fails in over a tenth of the runs.

    A claim with `draw=` gets a notice instead. Code that sets no seed at all gets a finding.
    """
    units = [unit for unit in book.results if unit.chapter in book.chapter_names]
    report = Report(list(book.faults))
    first = _results_with_other_seeds(book, units, range(1, 2), report)
    seeded = [u for results in first for u in units if {"type": "reseeded"} in results[u].events]
    if not seeded:
        if not report.findings:
            message = "this code sets no seed, so there is none to shift"
            place = units[0].place if units else Place(book.project.config_file)
            report.findings.append(Finding(place, "seeds", message))
        return report
    others = _results_with_other_seeds(book, seeded, range(2, runs + 1), report)
    by_run = [_values(book, results) for results in [*first, *others]]
    claims = [mark for mark in book.marks if mark.kind == "claim"]
    for mark in claims:
        _judge(mark, by_run, report)
    report.counts = {"claims": len(claims), "other seeds": len(by_run)}
    return report


def _for_run(unit: Unit, run: int) -> Unit:
    """A copy of the unit whose seeds are shifted as in run number `run`."""

    def reseeded(step: Step) -> Step:
        keeps_seeds = isinstance(step.origin, Chunk) and step.origin.written.get("reseed") is False
        return replace(step, request=step.request | {"seed_run": 0 if keeps_seeds else run})

    return replace(unit, steps=list(map(reseeded, unit.steps)), variant=f".seed-{run}")


def _results_with_other_seeds(
    book: Book, units: list[Unit], runs: range, report: Report
) -> list[dict[Unit, Result]]:
    """For each run, the result of each unit. A run that fails is left out, and reported."""
    variants = [{unit: _for_run(unit, run) for unit in units} for run in runs]
    to_run = [variant for of_run in variants for variant in of_run.values()]
    runner = Runner(book.project, to_run)
    runner.store.cache_dir = book.project.state_dir / "seeds"
    runner.run(to_run)
    for failure in runner.failures.values():
        report.findings.append(replace(failure, message=f"with other seeds, {failure.message}"))
    return [
        {unit: runner.results[variant] for unit, variant in of_run.items()}
        for of_run in variants
        if runner.failures.keys().isdisjoint(of_run.values())
    ]


def _values(book: Book, results: dict[Unit, Result]) -> Values:
    """The book's values, with these results in place of its own."""
    values = Values()
    for value in book.values:
        if not value.is_computed:
            values.add(value)
    for unit, result in (book.results | results).items():
        values.add_result(unit, result)
    return values


def _judge(claim: Mark, by_run: list[Values], report: Report) -> None:
    held = sum(not any(Claims(values).findings([claim], True)) for values in by_run)
    if held >= OFTEN_ENOUGH * len(by_run):
        return
    message = f"this claim holds for {held} of {len(by_run)} other seeds"
    if reason := claim.attributes.get("draw"):
        report.notices.append(Finding(claim.place, "seeds", f"{message} ({reason})"))
    else:
        fix = 'make the lesson hold, or say how often it does and add draw="the reason"'
        context = (claim.sentence, *_values_in_each_run(claim, by_run))
        report.findings.append(Finding(claim.place, "seeds", message, fix, context))


def _values_in_each_run(claim: Mark, runs: list[Values]) -> Iterator[str]:
    for name in dict.fromkeys(claim.names):
        for language in LANGUAGES:
            found = sorted(v.value for values in runs if (v := values.get(name, language)))
            if found:
                texts = (f"{each:.4g}" if isinstance(each, float) else str(each) for each in found)
                yield f"{language}({name}): {' '.join(texts)}"
