"""Puts an existing book under the gate: freezes its typed numbers, and locks the rest."""

import os
import subprocess
import uuid
from collections import Counter
from pathlib import Path

from chiffres.adoption import obstacles
from chiffres.adoption.init import init
from chiffres.base.findings import Finding, Place
from chiffres.base.report import Report, as_text, in_order, say
from chiffres.book.contents import Book
from chiffres.book.pipeline import open_book
from chiffres.gate import frozen
from chiffres.gate.accept import accept
from chiffres.gate.checks import check_sources
from chiffres.gate.frozen import FROZEN, entry_of
from chiffres.gate.lock import LOCK
from chiffres.gate.typed.near_miss import is_near_miss
from chiffres.project.configuration import Project
from chiffres.render.up_to_date import all_published, check_published
from chiffres.run.store import COMMAND

LOG_LINES = 20


def adopt(folder: Path, with_pages: bool = True) -> Report:
    root = Project.find(folder).root
    if (root / FROZEN).exists():
        say(f"this book is already adopted: nothing is added to {FROZEN}, and nothing is accepted")
        book = _open(root)
        for line in shrink(book, check_sources(book)):
            say(line)
        return check_sources(book)
    for line in init(root):
        say(line)
    # The list cannot grow later, so it is kept only if it is complete.
    try:
        report = _first_time(root, with_pages)
    except BaseException:
        (root / FROZEN).unlink(missing_ok=True)
        raise
    if report.findings:
        (root / FROZEN).unlink(missing_ok=True)
        report.counts = {}
        say("nothing is frozen yet: mend what follows, then run 'chiffres adopt' again")
        return report
    for finding in filter(is_near_miss, in_order(report.frozen)):
        say(f"frozen, but probably an error in the book:\n{as_text(finding)}")
    say(f"adopted: commit {FROZEN}, {LOCK} and _extensions/; 'chiffres scan .' lists what to mend")
    return report


def _open(root: Path) -> Book:
    """As a new command would: what draws at random or reads the clock runs again."""
    os.environ[COMMAND] = uuid.uuid4().hex
    return open_book(Project.find(root))


def _first_time(root: Path, with_pages: bool) -> Report:
    book = _open(root)
    if obstacles.allow_warnings(book):
        book = _open(root)
    if book.faults:
        return Report(obstacles.of_faults(book))
    accept(book)
    book = _open(root) if any(result.volatile for result in book.results.values()) else book
    entries = [entry_of(f) for f in set(check_sources(book).findings) if f.kind == "typed"]
    frozen.write(root, entries)
    report = check_sources(book)
    obstacles.explain_chance(book, report)
    report.notices += obstacles.left_to_other_engines(book)
    if report.findings or not with_pages:
        return report
    failure = _render(book.project)
    if in_pages := {finding for finding in all_published(book) if finding.kind == "typed"}:
        frozen.write(root, [*entries, *map(entry_of, in_pages)])
        report.counts["frozen in built pages"] = len(in_pages)
        # Those pages were marked as drafts.
        failure = _render(book.project)
    report.findings += failure or check_published(book)
    return report


def _render(project: Project) -> list[Finding]:
    say("rendering, to read the pages as their readers do")
    done = subprocess.run(
        ["quarto", "render"],
        cwd=project.root,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        env=os.environ | {"NO_COLOR": "1"},
    )
    if not done.returncode:
        return []
    log = tuple(filter(str.strip, done.stdout.splitlines()))[-LOG_LINES:]
    fix = "mend this, or adopt the sources alone with 'chiffres adopt --sources'"
    return [Finding(Place(project.config_file), "published", "the render failed", fix, log)]


def shrink(book: Book, report: Report) -> list[str]:
    """Drops the frozen numbers that are gone, and returns a line for each.

    Only the whole book can tell a sentence that is gone from one that has moved.
    """
    root = book.project.root
    if book.faults or not book.is_whole or not (old := frozen.read(root)):
        return []
    in_pages = [entry for entry in old if entry.in_page]
    found = list(all_published(book)) if in_pages else []
    # Pages that are missing or outdated say nothing of what a render would show.
    if all(finding.kind == "typed" for finding in found):
        in_pages = list(map(entry_of, frozen.in_pages(found, root)))
    new = [*map(entry_of, report.frozen), *in_pages]
    frozen.write(root, new)
    gone = Counter(entry.number for entry in old) - Counter(entry.number for entry in new)
    return [f"'{number}' is no longer frozen" for number in sorted(gone.elements())]
