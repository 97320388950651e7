"""`chiffres build`: renders as little as it can while giving the result of a whole render."""

import os
import tempfile
import uuid
from copy import deepcopy
from pathlib import Path

from filelock import FileLock

from chiffres.base.report import Report, say
from chiffres.book.contents import Book
from chiffres.book.pipeline import open_book
from chiffres.gate.checks import check_sources
from chiffres.project.configuration import Project
from chiffres.render.aside import Aside
from chiffres.render.page_by_page import NeedsWholeRenderError, PageByPage, note_pages
from chiffres.render.parts import SITE, Part, parts_of
from chiffres.render.reads import Reads
from chiffres.render.record import Record, Render
from chiffres.render.up_to_date import check_published, is_up_to_date
from chiffres.render.whole import Renderer
from chiffres.run.store import COMMAND


def build(project: Project, to: str = "") -> Report:
    """Brings every format up to date, or the format `to`, and returns the gate's report.

    Renders nothing if the sources have a finding. Raises RenderError if Quarto fails.
    """
    os.environ[COMMAND] = uuid.uuid4().hex
    parts = parts_of(project, to)
    with FileLock(project.state_dir / "build.lock"):
        book = open_book(project)
        report = check_sources(book)
        if report.findings:
            return report
        outdated = [part for part in parts if not is_up_to_date(book, part)]
        may_go_by_pages = True
        while outdated:
            with tempfile.TemporaryDirectory() as scratch:
                builder = _Builder(book, Path(scratch).resolve(), may_go_by_pages)
                builder.render(outdated)
            # Any file may have been saved during the render.
            book = open_book(Project.find(project.root))
            report = check_sources(book)
            found = {} if book.faults else {part: check_published(book, part) for part in parts}
            site = builder.rendered_by_pages
            if site and not report.findings and found[site]:
                # Render every page if a partial render left a problem, such as an unused file.
                outdated, may_go_by_pages = [site], False
            else:
                outdated = []
                report.findings += [finding for each in found.values() for finding in each]
    return report


class _Builder:
    """One round of rendering, which it notes in the record."""

    def __init__(self, book: Book, scratch: Path, may_go_by_pages: bool) -> None:
        self.book, self.record = book, Record(book.project)
        self.renderer = Renderer(self.record, scratch)
        # The renders that can be built upon, copied because rendering page by page changes them.
        self.earlier: dict[str, Render] = {}
        if may_go_by_pages:
            renders = self.record.renders.items()
            self.earlier = {name: deepcopy(each) for name, each in renders if each.is_complete}
        self.rendered_by_pages: Part | None = None

    def render(self, parts: list[Part]) -> None:
        for name, render in self.record.renders.items():
            # A part with no known suffix may write over the outputs of any other.
            if any(part.format == name or not part.suffix for part in parts):
                render.is_complete = False
        self.record.save_renders()
        project = self.book.project
        format_aside = project.settings.get("render-aside")
        if format_aside and format_aside not in project.formats:
            say(f"render-aside names '{format_aside}', which is not a format of this project")
        aside = next((p for p in parts if p.format == format_aside and p.is_one_file), None)
        try:
            if aside and len(parts) > 1:
                with Aside(self.renderer, aside) as other_render:
                    self._render_here([part for part in parts if part != aside])
                self._note([aside], other_render.collect())
            else:
                self._render_here(parts)
        finally:
            self.record.save_renders()

    def _render_here(self, parts: list[Part]) -> None:
        site = next((part for part in parts if part.suffix == SITE), None)
        if site and (render := self.earlier.get(site.format)):
            try:
                PageByPage(self.book, site, render, self.renderer).update()
            except NeedsWholeRenderError as reason:
                say(f"rendering every page: {reason}")
            else:
                self.record.renders[site.format], self.rendered_by_pages = render, site
                parts = [part for part in parts if part != site]
        if parts:
            self._note(parts, self.renderer.render_whole(parts))

    def _note(self, parts: list[Part], reads: Reads | None) -> None:
        for part in parts:
            self.record.renders.pop(part.format, None)
            if reads:
                written = self.record.written_since(reads.started)
                outputs = [n for n in written if n in self.record.made_from and part.makes(n)]
                render = Render(reads.footprint(), reads.variables(), outputs)
                self.record.renders[part.format] = render
                if part.suffix == SITE:
                    note_pages(self.book, render, reads)
