"""Puts an existing book under the gate: freezes its typed numbers, and locks the rest."""

import os
import subprocess
import uuid
from collections import Counter
from pathlib import Path

from chiffres.adoption import obstacles
from chiffres.adoption.init import init
from chiffres.base.findings import Finding, Place
from chiffres.base.report import Report, say
from chiffres.book.contents import Book
from chiffres.book.pipeline import open_book
from chiffres.gate import frozen
from chiffres.gate.accept import accept
from chiffres.gate.checks import check_sources
from chiffres.gate.frozen import FROZEN, entry_of
from chiffres.gate.lock import LOCK
from chiffres.project.configuration import Project
from chiffres.render.up_to_date import check_published, published_findings
from chiffres.run.store import COMMAND

LOG_LINES = 20


def adopt(folder: Path, with_pages: bool = True) -> Report:
    """Adopts the project that holds this folder, and returns the gate's report.

    On any finding, nothing is frozen. In a book that is already adopted, the frozen list can only
    shrink. `with_pages` renders the book, to freeze the numbers that only its pages show.
    """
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
        report = _freeze_and_lock(root, with_pages)
    except BaseException:
        (root / FROZEN).unlink(missing_ok=True)
        raise
    if report.findings:
        (root / FROZEN).unlink(missing_ok=True)
        report.counts = {}
        say("nothing is frozen yet: mend what follows, then run 'chiffres adopt' again")
        return report
    files = f"{FROZEN}, {LOCK}, .gitattributes and _extensions/"
    say(f"adopted: commit {files}; 'chiffres scan .' lists what to mend")
    return report


def _open(root: Path) -> Book:
    """Opens the book as a new command would, so that code which runs each time runs again."""
    os.environ[COMMAND] = uuid.uuid4().hex
    return open_book(Project.find(root))


def _freeze_and_lock(root: Path, with_pages: bool) -> Report:
    book = _open(root)
    if obstacles.allow_warnings(book):
        book = _open(root)
    if book.faults:
        return Report(obstacles.faults_with_advice(book))
    accept(book)
    if any(result.volatile for result in book.results.values()):
        # A second run shows whether it gives what was just accepted.
        book = _open(root)
    entries = [entry_of(f) for f in set(check_sources(book).findings) if f.kind == "typed"]
    frozen.write(root, entries)
    report = check_sources(book)
    obstacles.explain_chance(book, report)
    report.notices += obstacles.left_to_other_engines(book)
    if report.findings or not with_pages:
        return report
    failure = _render(book.project)
    if in_pages := {finding for finding in published_findings(book) if finding.kind == "typed"}:
        frozen.write(root, [*entries, *map(entry_of, in_pages)])
        report.counts["frozen in built pages"] = len(in_pages)
        # The first render marked those pages as drafts.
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
    found = list(published_findings(book)) if in_pages else []
    # Keep the pages' entries if a page is missing or outdated: a render might still show them.
    if all(finding.kind == "typed" for finding in found):
        in_pages = list(map(entry_of, frozen.in_pages(found, root)))
    new = [*map(entry_of, report.frozen), *in_pages]
    frozen.write(root, new)
    gone = Counter(entry.number for entry in old) - Counter(entry.number for entry in new)
    return [f"'{number}' is no longer frozen" for number in sorted(gone.elements())]
