"""Every check that reads the sources, gathered in one report."""

from collections.abc import Iterator
from dataclasses import replace

from chiffres.base.findings import BookError, Finding
from chiffres.base.report import Report
from chiffres.book.contents import Book
from chiffres.book.quotations import Quotation
from chiffres.book.values import GIVEN, Value
from chiffres.gate import frozen, lock
from chiffres.gate.agreement import Agreement
from chiffres.gate.claims import Claims
from chiffres.gate.committed import committed_findings
from chiffres.gate.drift import add_drift
from chiffres.gate.references import broken_references
from chiffres.gate.typed.allowed import allowed_among
from chiffres.gate.typed.book import typed_numbers
from chiffres.gate.typed.units import wrong_units
from chiffres.gate.unshowable import unshowable_outputs
from chiffres.parse.code.r_parser import RParser


def check_sources(book: Book) -> Report:
    """The gate: every finding on the book's chosen chapters and their results.

    It runs no code and does not read the output folder. The book's own faults are among the
    findings.
    """
    report = Report(findings=list(book.faults))
    typed = typed_numbers(book)
    claims = Claims(book.values)
    values = [value for value in book.values if value.chapter in book.chapter_names]
    agreement = Agreement(book.values, book.chapter_names)
    allowed = allowed_among(typed.findings, book.project)
    report.findings += typed.findings - allowed
    report.notices += typed.notices
    report.findings += wrong_units(book.quotations.values(), RParser(book.project.memos))
    report.findings += claims.findings(book.marks, book.has_all_values)
    report.findings += broken_references(book)
    used = claims.used | {name for c in book.all_chapters for q in c.quotes for name in q.names}
    report.findings += agreement.findings(book.has_all_values, used)
    report.findings += unshowable_outputs(book)
    try:
        add_drift(report, book, lock.read(book.project.root))
    except BookError as error:
        report.findings.append(error.finding)
    # The `accept` that a drift asks for writes the committed results too.
    has_drift = any(finding.kind in ("drift", "reversal") for finding in report.findings)
    report.findings += (replace(stale, follows=has_drift) for stale in committed_findings(book))

    report.findings += _unused_givens(values)
    report.notices += [*book.notices, *book.project.quarto.version_notices()]
    if not book.faults:
        report.notices += _unused_results(
            values, used | agreement.compared | agreement.not_compared
        )
    results = [q for q in book.quotations.values() if q.value.is_computed]
    shown = sum(map(_is_shown, results))
    report.counts = {
        "quotes": len(book.quotations),
        "quoted results": len(results),
        "percent of them from shown code": 100 * shown // len(results) if results else 0,
        "claims": sum(mark.kind == "claim" for mark in book.marks),
        "claims that name their language": claims.naming_a_language,
        "compared in Python and R": len(agreement.compared),
        "declared different and not compared": len(agreement.not_compared),
        "marked facts": typed.facts,
        "marked examples": typed.examples,
        "allowed numbers": len(allowed),
        "values left out of the lock": sum(quote.varies for quote in book.quotations),
        "outputs left out of the lock": sum(
            bool(c.varies) for x in book.chapters for c in x.chunks
        ),
        "given values": sum(value.origin == GIVEN for value in values),
    }
    frozen.excuse(report, book.project.root, book.is_whole and not book.faults)
    return report


def _is_shown(quotation: Quotation) -> bool:
    """Whether a reader sees the code that computed this value, in each language."""
    return all(reading.value.source.is_shown for reading in quotation.readings)


def _unused_givens(values: list[Value]) -> Iterator[Finding]:
    for value in (value for value in values if value.origin == GIVEN and not value.chunk):
        message = f"no chunk uses the given value '{value.name}', so it is only a typed number"
        fix = f"add '#| given: [{value.name} = variable]' to its chunk, or mark it as a fact"
        yield Finding(value.place, "typed", message, fix)


def _unused_results(values: list[Value], used: set[str]) -> Iterator[Finding]:
    computed = [value for value in values if value.is_computed]
    wanted = {value.container or value.name for value in computed if value.name in used}
    for value in computed:
        if (name := value.container or value.name) not in wanted:
            yield Finding(value.place, "unused", f"nothing uses '{name}'")
