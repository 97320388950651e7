"""Runs chapters again as other processors would, to find what depends on the last bits."""

from dataclasses import replace

from chiffres.base.findings import Finding, Place
from chiffres.base.processor import PROCESSORS, can_imitate
from chiffres.base.report import Report, say
from chiffres.book.contents import Book
from chiffres.book.pipeline import open_book
from chiffres.gate.checks import check_sources

FIX = "make the computation stable, or quote it with fewer digits"


def check_processors(book: Book) -> Report:
    """The gate's findings on the newest and the oldest other processor that can be imitated.

    A book that fails the gate as it is gets those findings instead, since the lock is the
    reference. Committed results are not compared: they keep more digits than a reader sees.
    """
    if (report := check_sources(book)).findings:
        return report
    report = Report(counts={"other processors": 0})
    place = Place(book.project.config_file)
    only = [] if book.is_whole else sorted(book.chapter_names)
    others = [name for name in PROCESSORS if name != book.project.processor and can_imitate(name)]
    # The newest and the oldest differ the most.
    for name in dict.fromkeys([*others[:1], *others[-1:]]):
        say(f"computing as {name}")
        report.counts["other processors"] += 1
        other = open_book(replace(book.project, processor=name), only)
        report.findings += (
            replace(finding, message=f"on {name}, {finding.message}", fix=FIX)
            for finding in check_sources(other).findings
            if finding.kind != "stale"
        )
    if not report.counts["other processors"]:
        message = "no other processor can be imitated here, so nothing was checked"
        report.findings.append(Finding(place, "processor", message, "run it on x86_64 Linux"))
    return report
