"""What Quarto runs before and after a render."""

import json
import os
import time
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

from chiffres.base.files import write_if_changed
from chiffres.base.findings import BookError, Finding, Place
from chiffres.base.report import Report
from chiffres.book.contents import Book
from chiffres.book.weave import weave
from chiffres.gate import frozen
from chiffres.parse.blocks import Chapter, Metadata
from chiffres.project.configuration import Project
from chiffres.render import draft
from chiffres.render.expected import expectations, page_of
from chiffres.render.manifest import DRAFT, SETTINGS, Manifest, chapter_digest, settings_digest
from chiffres.render.published import Published
from chiffres.render.search_index import put_in_order

# Quarto's clock for files is the file system's, which runs a few milliseconds behind.
CLOCK_SLACK = 0.05
STATE = "render.json"
# Probed by our scripts, so that a trace can tell them from the rest of a render.
SCRIPT_MARK = "/chiffres/script"
# Set by `build` for one page of a site that it keeps whole.
ONE_OF_MANY = "CHIFFRES_ONE_OF_MANY"


def is_strict(project: Project) -> bool:
    """A whole-book render, or any that publishes, fails on a finding. Others mark a draft."""
    command = project.invocation.command
    return command == "publish" or (
        command != "preview" and bool(os.environ.get("QUARTO_PROJECT_RENDER_ALL"))
    )


def listed(kind: str) -> list[str]:
    file = os.environ.get(f"QUARTO_USE_FILE_FOR_PROJECT_{kind}_FILES")
    if file and not os.environ.get("CHIFFRES_FROM_ENGINE"):
        return Path(file).read_text(encoding="utf-8").splitlines()
    return os.environ.get(f"QUARTO_PROJECT_{kind}_FILES", "").splitlines()


def before(project: Project) -> tuple[Report, bool]:
    """Run, check and weave. Returns the report, and whether the render may go on."""
    from chiffres.book.pipeline import open_book
    from chiffres.gate.checks import check_sources

    if len(files := project.invocation.files) > 1:
        message = f"Quarto would join this file to {files[0]} as it stands, unchecked"
        raise BookError(Place(files[1]), message, "render one file at a time, or the whole project")
    started = time.time() - CLOCK_SLACK
    os.access(SCRIPT_MARK, os.F_OK)
    names = listed("INPUT")
    if ONE_OF_MANY in os.environ:
        # The hooks get what they get in a whole render. `build` runs the gate before and after.
        book = open_book(project)
        report = Report(list(book.faults))
    else:
        book = open_book(project, names)
        report = check_sources(book)
    if book.faults or (report.findings and is_strict(project)):
        return report, False

    state = _state(project)
    session = os.environ.get("CHIFFRES_SESSION")
    if not (os.environ.get("CHIFFRES_FROM_ENGINE") and state.get("session") == session):
        state = {"session": session, "started": started, "chapters": {}}
    all_files = {name for chapter in book.all_chapters for name in chapter.files}
    for chapter in (chapter for chapter in book.chapters if not names or chapter.name in names):
        own = [f for f in report.findings if draft.concerns(f, list(chapter.files), all_files)]
        about = {"digest": chapter_digest(chapter, book), "findings": draft.listing(own)}
        state["chapters"][chapter.name] = about | {"expected": expectations(chapter, book)}
        if chapter.is_ours:
            _write_woven(chapter, book, about["findings"])
    _write_quotes(book)
    project.call_hook("woven", book)
    state["pages"] = [f"{page_of(chapter)}.html" for chapter in book.all_chapters]
    state["settings"] = settings_digest(project)
    write_if_changed(project.state_dir / STATE, json.dumps(state))
    return report, True


def _state(project: Project) -> dict[str, Any]:
    with suppress(OSError, ValueError):
        return dict(json.loads((project.state_dir / STATE).read_bytes()))
    return {}


def _write_woven(chapter: Chapter, book: Book, findings: str) -> None:
    project = book.project
    woven = {
        "session": os.environ.get("CHIFFRES_SESSION"),
        "stamp": uuid.uuid4().hex,
        "sources": chapter.files,
        "layouts": weave(chapter, book),
        "draft": findings and draft.as_markdown(findings, project.lang),
    }
    write_if_changed(project.state_dir / "woven" / f"{chapter.name}.json", json.dumps(woven))
    # Quarto keeps a title until its index is older than the source, but a value can move alone.
    texts = [
        text for block in chapter.blocks if isinstance(block, Metadata) for text in block.texts
    ]
    quotes = (quote for passage in chapter.passages for quote in passage.quotes)
    if any(quote.context == "heading" or quote.passage in texts for quote in quotes):
        index = project.root / ".quarto/idx" / f"{chapter.name}.json"
        write_if_changed(index, "")
        os.utime(index, (0, 0))


def _write_quotes(book: Book) -> None:
    """For the shortcode that serves the pages of other engines."""
    quotes = (
        q for c in book.chapters if not c.is_ours for p in c.passages for q in p.quotes if q.words
    )
    shown = {
        " ".join(q.words): {"key": book.quotations[q].key, "text": book.quotations[q].text}
        for q in quotes
    }
    if not os.environ.get("CHIFFRES_FROM_ENGINE"):
        write_if_changed(book.project.state_dir / "quotes.json", json.dumps(shown))


def _chapters_in(output: str, project: Project, chapters: dict[str, Any]) -> dict[str, Any]:
    if project.is_book and not output.endswith(".html"):
        return chapters
    return {
        name: c
        for name, c in chapters.items()
        if c["expected"]["page"] == Path(output).with_suffix("").as_posix()
    }


def after(project: Project) -> Report:
    """Read back what the render wrote, mark the drafts, and note it all."""
    state, report = _state(project), Report()
    os.access(SCRIPT_MARK, os.F_OK)
    folder = Path(os.environ.get("QUARTO_PROJECT_OUTPUT_DIR", project.output_dir))
    if ONE_OF_MANY in os.environ:
        put_in_order(folder, state["pages"])
    project.call_hook("rendered", project)
    outputs = [
        Path(os.path.relpath(project.root / name, folder)).as_posix() for name in listed("OUTPUT")
    ]
    published = Published(project.root, folder, any(name.endswith(".pdf") for name in outputs))
    manifest = Manifest.load(project)
    held = {output: _chapters_in(output, project, state["chapters"]) for output in outputs}
    read: dict[str, list[Finding]] = {output: [] for output in outputs}
    # The engine calls before Quarto has resolved references, and the page is then rewritten.
    for output in outputs if not os.environ.get("CHIFFRES_FROM_ENGINE") else ():
        expected = [chapter["expected"] for chapter in held[output].values()]
        read[output] += published.findings(output, expected, is_strict(project))
    excused = set(frozen.in_pages([f for each in read.values() for f in each], project.root))
    for output, chapters in held.items():
        found = [finding for finding in read[output] if finding not in excused]
        report.findings += found
        manifest.made_from[output] = {
            SETTINGS: state["settings"],
            **{n: c["digest"] for n, c in chapters.items()},
        }
        if listing := "\n".join(
            filter(None, [*(c["findings"] for c in chapters.values()), draft.listing(found)])
        ):
            manifest.made_from[output][DRAFT] = ""
            if output.endswith(".html"):
                draft.mark_page(folder / output, listing, project.lang)
    if folder.resolve() == project.output_dir.resolve():
        manifest.record_files(project, state["started"])
        if ONE_OF_MANY in os.environ:
            manifest.forget_gone(project)
        manifest.save(project)
    return report
