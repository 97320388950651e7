"""Brings the output up to date, with as little rendering as is sure to give a whole one's."""

import os
import tempfile
import uuid
from pathlib import Path

from filelock import FileLock

from chiffres.base.report import Report, say
from chiffres.book.contents import Book
from chiffres.book.pipeline import open_book
from chiffres.gate.checks import check_sources
from chiffres.project.configuration import Project
from chiffres.render.manifest import Manifest
from chiffres.render.pages import Pages, UnsureError, note_pages
from chiffres.render.parts import SITE, Part, parts_of
from chiffres.render.reads import Reads
from chiffres.render.renders import Render, Renders
from chiffres.render.up_to_date import check_published, is_current
from chiffres.render.whole import Aside, Quarto, RenderError, render_whole
from chiffres.run.store import COMMAND


def build(project: Project, to: str = "") -> Report:
    """Raises RenderError if Quarto fails."""
    os.environ[COMMAND] = uuid.uuid4().hex
    parts = parts_of(project, to)
    with FileLock(project.state_dir / "build.lock"):
        book = open_book(project)
        report = check_sources(book)
        stale = [] if report.findings else [part for part in parts if not is_current(book, part)]
        # What pages alone leave wrong, such as a copy that no page asks for, a whole render mends.
        for by_pages in (True, False):
            if not stale:
                break
            with tempfile.TemporaryDirectory() as scratch:
                builder = _Builder(book, Quarto(book.project, Path(scratch).resolve()))
                builder.render(stale, by_pages)
            # Anything may have been saved meanwhile.
            book = open_book(Project.find(project.root))
            report = check_sources(book)
            found = {part: check_published(book, part) for part in parts if not book.faults}
            stale = [] if report.findings else [part for part in builder.by_pages if found[part]]
            report.findings += [finding for each in found.values() for finding in each if not stale]
    return report


class _Builder:
    def __init__(self, book: Book, quarto: Quarto) -> None:
        self.book, self.project, self.quarto = book, book.project, quarto
        self.renders = Renders(book.project)
        self.by_pages: list[Part] = []

    def render(self, stale: list[Part], by_pages: bool) -> None:
        known = self.renders.by_format
        site = next((part for part in stale if part.suffix == SITE and by_pages), None)
        site = site if site and site.format in known and known[site.format].is_complete else None
        for name, render in known.items():
            # What cannot be told apart by its outputs may write over any other.
            render.is_complete &= all(part.suffix and part.format != name for part in stale)
        self.renders.save()
        apart = self.project.settings.get("render-aside")
        if apart and apart not in self.project.formats:
            say(f"render-aside names '{apart}', which is not a format of this project")
        aside = next((part for part in stale if part.format == apart and part.is_one_file), None)
        try:
            if aside and stale[1:]:
                with Aside(self.quarto, aside) as beside:
                    self._render_here([part for part in stale if part != aside], site)
                self._note([aside], beside.adopt())
            else:
                self._render_here(stale, site)
        finally:
            self.renders.save()

    def _render_here(self, parts: list[Part], site: Part | None) -> None:
        if site:
            # Files are noted as they are followed, which holds only if every page is then made.
            render = Renders(self.project).by_format.get(site.format)
            try:
                if not render:
                    raise UnsureError("another render has just ended")
                Pages(self.book, site, render, self.quarto).update(self.renders)
                render.is_complete, self.renders.by_format[site.format] = True, render
                self.by_pages, parts = [site], [part for part in parts if part != site]
            except UnsureError as reason:
                say(f"rendering every page{f': {reason}' * bool(str(reason))}")
        if parts:
            status, reads = render_whole(self.quarto, parts)
            if status:
                raise RenderError(status)
            self._note(parts, reads)

    def _note(self, parts: list[Part], reads: Reads | None) -> None:
        folder, made = self.project.output_dir, Manifest.load(self.project).made_from
        for part in parts:
            self.renders.by_format.pop(part.format, None)
            if reads:
                paths = {name: folder / name for name in made if part.made(name)}
                outputs = [n for n, path in paths.items() if _is_newer(path, reads.started)]
                render = Render(reads.footprint(), reads.variables(), outputs)
                self.renders.by_format[part.format] = render
                if part.suffix == SITE:
                    note_pages(self.book, render, reads)


def _is_newer(path: Path, moment: float) -> bool:
    return path.exists() and path.stat().st_ctime >= moment
