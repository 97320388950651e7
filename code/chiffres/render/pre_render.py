"""The script that Quarto runs before a render: it runs the code, checks, and weaves the pages."""

import json
import os
import time
import uuid
from pathlib import Path

from chiffres.base.files import write_if_changed
from chiffres.base.findings import BookError, Place
from chiffres.base.report import Report
from chiffres.book.contents import Book
from chiffres.book.pipeline import open_book
from chiffres.book.weave import weave
from chiffres.gate.checks import check_sources
from chiffres.parse.blocks import LANGUAGES, Chapter, Metadata
from chiffres.project import quarto_private
from chiffres.project.configuration import Project
from chiffres.render import draft
from chiffres.render.digests import chapter_digest, settings_digest
from chiffres.render.expected import expectations
from chiffres.render.handover import (
    EMBED,
    FROM_ENGINE,
    ONE_OF_MANY,
    Handover,
    WovenChapter,
    files_of_render,
    is_strict,
)
from chiffres.render.origins import origins_of
from chiffres.render.parts import page_of
from chiffres.trace import marks

# The file system's clock runs a few milliseconds behind `time.time()`.
CLOCK_SLACK = 0.05


def pre_render(project: Project) -> tuple[Report, bool]:
    """Returns the report, and whether the render may go on. If it may, the pages are woven."""
    if len(files := project.invocation.files) > 1:
        message = f"Quarto would join this file to {files[0]} as it stands, unchecked"
        raise BookError(Place(files[1]), message, "render one file at a time, or the whole project")
    started = time.time() - CLOCK_SLACK
    marks.mark(marks.SCRIPT)
    names = files_of_render("INPUT")
    if EMBED in os.environ:
        return _weave_to_embed(open_book(project, names))
    if ONE_OF_MANY in os.environ:
        # The hooks get the whole book. `build` runs the gate itself, before and after.
        book = open_book(project)
        report = Report(list(book.faults))
    else:
        book = open_book(project, names)
        embedded = {other.name for c in book.chapters for other in book.embedded_in(c)}
        if names and not embedded <= set(names):
            book = open_book(project, [*names, *embedded])
        report = check_sources(book)
    if book.faults or (report.findings and is_strict(project)):
        return report, False

    session = os.environ.get("CHIFFRES_SESSION")
    handover = Handover(session, started)
    if FROM_ENGINE in os.environ and (earlier := Handover.load(project)).session == session:
        handover = earlier
    all_files = {name for chapter in book.all_chapters for name in chapter.files}
    for chapter in book.chapters:
        if names and chapter.name not in names:
            continue
        files = [name for shown in (chapter, *book.embedded_in(chapter)) for name in shown.files]
        own = [f for f in report.findings if draft.concerns(f, files, all_files)]
        findings = draft.listing(own)
        handover.chapters[chapter.name] = WovenChapter(
            chapter_digest(chapter, book), findings, expectations(chapter, book)
        )
        if project.settings.get("editions") and _may_write_pdf(project):
            editions = {each: expectations(chapter, book, each) for each in LANGUAGES}
            handover.chapters[chapter.name].editions = editions
        if chapter.is_ours:
            _write_woven(chapter, book, findings)
    if FROM_ENGINE not in os.environ:
        _write_quotes(book)
        quarto_private.expire_embedded(project.root)
    project.call_hook("woven", book)
    handover.pages = [page_of(chapter) for chapter in book.all_chapters]
    handover.origins |= origins_of(book)
    handover.settings_digest = settings_digest(project)
    handover.save(project)
    return report, True


def _weave_to_embed(book: Book) -> tuple[Report, bool]:
    """The code runs once more for the notebook, so its values are compared with the lock again."""
    # What a format can show, and the committed results, are judged for the page's own formats.
    findings = [f for f in check_sources(book).findings if f.kind not in ("output", "stale")]
    if book.faults or (findings and is_strict(book.project)):
        return Report([*book.faults, *findings]), False
    write_if_changed(Path(os.environ[EMBED]), json.dumps(weave(book.chapters[0], book)))
    return Report(), True


def _may_write_pdf(project: Project) -> bool:
    return ONE_OF_MANY not in os.environ and project.invocation.to != ["html"]


def _write_woven(chapter: Chapter, book: Book, findings: str) -> None:
    """Writes the file from which the engine hands the page to Quarto."""
    project = book.project
    woven = {
        "session": os.environ.get("CHIFFRES_SESSION"),
        "stamp": uuid.uuid4().hex,
        "sources": chapter.files,
        "layouts": weave(chapter, book),
        "draft": draft.as_markdown(findings, project.lang) if findings else "",
    }
    write_if_changed(project.state_dir / "woven" / f"{chapter.name}.json", json.dumps(woven))
    # A value in a title can change while the source does not, and Quarto would keep the old title.
    metadata = [t for block in chapter.blocks if isinstance(block, Metadata) for t in block.texts]
    if any(quote.context == "heading" or quote.passage in metadata for quote in chapter.quotes):
        quarto_private.expire_outline(project.root, chapter.name)


def _write_quotes(book: Book) -> None:
    """Writes the values for the `val` shortcode, which serves the pages of other engines."""
    quotes = (q for c in book.chapters if not c.is_ours for q in c.quotes if q.words)
    shown = {
        " ".join(each.quote.words): {"key": each.key, "text": each.text}
        for each in book.quotations_of(quotes)
    }
    write_if_changed(book.project.state_dir / "quotes.json", json.dumps(shown))
