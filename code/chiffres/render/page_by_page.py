"""Renders only the pages of a site that changed, and then the pages that these affect."""

import re
import shutil
from contextlib import suppress
from pathlib import Path

from chiffres.base.files import file_digest
from chiffres.base.report import say
from chiffres.base.yamls import strings_in
from chiffres.book.contents import Book
from chiffres.parse.blocks import Chapter
from chiffres.project import quarto_private
from chiffres.render.digests import chapter_digest, settings_digest
from chiffres.render.exports import changed_labels, exports_of
from chiffres.render.handover import ONE_OF_MANY
from chiffres.render.parts import Part, page_of
from chiffres.render.reads import COPIES, OTHERS, QUARTO, SCRIPTS, Reads
from chiffres.render.record import SETTINGS, Render
from chiffres.render.up_to_date import changed_variables
from chiffres.render.whole import Renderer, RenderError
from chiffres.trace.disk import Disk

# Features with which a page depends on other pages in ways that Quarto's indexes do not show.
UNFOLLOWED = re.compile(
    r"""\blisting['"]?:|last-modified|ref-hyperlink|\{\{<\s*embed\b|include-\w+-(body|header).*md\b"""
)
OUR_SCRIPTS = {"chiffres pre-render", "chiffres post-render"}
# Quarto starts anew for each page, which then takes as long as three pages of a whole render.
COST_OF_A_PAGE = 3
# However small the book, this many pages are rendered one by one.
ALWAYS_ALLOWED = 3
# Quarto takes its argument for a pattern.
PATTERN_CHARACTER = re.compile(r"[*?\[\]{}()!\\]")


class NeedsWholeRenderError(Exception):
    """Its message says why every page has to be rendered."""


def note_pages(book: Book, render: Render, reads: Reads) -> None:
    """After a whole render of the site, adds to `render` what `PageByPage` needs, if known."""
    readers = reads.readers(render.footprint)
    if all(c.name in readers for c in book.chapters) and not reads.leaves_files_for_other_pages():
        with suppress(*quarto_private.UNREADABLE):
            render.exports = {c.name: exports_of(book.project, c) for c in book.chapters}
            render.readers = readers


def _refuse_unfollowed_features(book: Book) -> None:
    project, section = book.project, book.project.section("project")
    scripts = set(strings_in([section.get("pre-render"), section.get("post-render")]))
    has_own_scripts = scripts - OUR_SCRIPTS or "rendered" in project.settings.get("hooks", {})
    if has_own_scripts and not project.settings.get("page-by-page"):
        raise NeedsWholeRenderError("the project has render scripts, and does not set page-by-page")
    files = {name for c in book.chapters for name in project.metadata_files(c.name, c.metadata)}
    texts = [str(project.config), *(str(project.read_yaml(name)) for name in files)]
    for text in (*texts, *(chapter.text for chapter in book.chapters)):
        if feature := UNFOLLOWED.search(text):
            raise NeedsWholeRenderError(f"the book uses {feature[0]}")


class PageByPage:
    """Brings a site up to date from `render`, its last render, which is updated as it goes."""

    def __init__(self, book: Book, site: Part, render: Render, renderer: Renderer) -> None:
        self.book, self.project, self.site = book, book.project, site
        self.render, self.renderer = render, renderer
        self.chapters = {chapter.name: chapter for chapter in book.chapters}
        # The chapters that are still to be rendered.
        self.waiting: set[str] = set()
        # Files that the site holds a copy of, and that have changed.
        self.to_copy: set[str] = set()

    def update(self) -> None:
        """Raises NeedsWholeRenderError in any doubt, perhaps after rendering some pages."""
        try:
            self._find_changes()
            allowed = max(ALWAYS_ALLOWED, len(self.chapters) // COST_OF_A_PAGE)
            while self.waiting:
                if len(self.waiting) > allowed:
                    raise NeedsWholeRenderError("many pages changed")
                allowed -= 1
                # The bibliography comes last, since Quarto makes it from the other pages.
                name = min(self.waiting, key=lambda n: (n == self._bibliography(), n))
                self._render(self.chapters[name])
        except quarto_private.UNREADABLE as error:
            raise NeedsWholeRenderError("Quarto's indexes are missing") from error
        for name in self.to_copy:
            if file_digest(self.project.root / name) != file_digest(self.project.output_dir / name):
                raise NeedsWholeRenderError(f"{name} changed")

    def _find_changes(self) -> None:
        project, render, record = self.project, self.render, self.renderer.record
        _refuse_unfollowed_features(self.book)
        if render.exports.keys() != self.chapters.keys():
            raise NeedsWholeRenderError("what each page depends on is not known")
        settings = settings_digest(project)
        for name, chapter in self.chapters.items():
            sources = record.made_from[page_of(chapter)]
            if sources[SETTINGS] != settings:
                raise NeedsWholeRenderError(f"{SETTINGS} changed")
            if sources != {SETTINGS: settings, name: chapter_digest(chapter, self.book)}:
                self.waiting.add(name)
            labels = quarto_private.labels(project.root, name, page_of(chapter))
            if labels != render.exports[name]["labels"]:
                raise NeedsWholeRenderError("another render has changed Quarto's indexes")
        if altered := record.altered_files():
            raise NeedsWholeRenderError(f"{min(altered)} is not as it was built")
        if variables := changed_variables(record, render, Disk(project)):
            raise NeedsWholeRenderError(f"{variables[0]} changed")
        self._follow_files(from_hooks=set())

    def _follow_files(self, from_hooks: set[str]) -> None:
        """Queues the pages that each changed file affects, and notes the file's new state."""
        footprint, disk = self.render.footprint, Disk(self.project)
        for name in list(footprint.changed_paths(disk)):
            readers = {reader for reader, names in self.render.readers.items() if name in names}
            if pages := {c.name for c in self.chapters.values() if name in c.files}:
                # Quarto opens every source, but takes from it only the page's exports.
                affects_all = OTHERS in readers
            else:
                is_input_of_hooks = SCRIPTS in readers and name not in from_hooks
                affects_all = QUARTO in readers or OTHERS in readers or is_input_of_hooks
                if COPIES in readers:
                    self.to_copy.add(name)
                    pages = self._mentioning({Path(name).name})
            if affects_all or not readers:
                raise NeedsWholeRenderError(f"{name} changed")
            self.waiting |= pages | (readers & self.chapters.keys())
            for use, states in footprint.paths.items():
                if name in states:
                    states[name] = disk.state(use, name)

    def _mentioning(self, words: set[str]) -> set[str]:
        """The chapters whose source or page holds one of these words."""

        def mentions(chapter: Chapter) -> bool:
            page = (self.project.output_dir / page_of(chapter)).read_text(encoding="utf-8")
            return any(word in page or word in chapter.text for word in words)

        return {name for name, chapter in self.chapters.items() if words and mentions(chapter)}

    def _bibliography(self) -> str:
        """The chapter that lists the references, or an empty string."""
        for name in self.chapters:
            if quarto_private.holds_bibliography(self.render.exports[name]["outline"]):
                return name
        return ""

    def _render(self, chapter: Chapter) -> None:
        project, render, name = self.project, self.render, chapter.name
        say(f"rendering {name}")
        # Remove what the page's last render left, as a whole render does.
        figures = project.output_dir / Path(name).with_name(f"{Path(name).stem}_files")
        shutil.rmtree(figures, ignore_errors=True)
        quarto_private.expire_outline(project.root, name)
        quarto_private.remove_from_search_index(project.output_dir, page_of(chapter))
        reads = None
        if not PATTERN_CHARACTER.search(name):
            with suppress(RenderError):
                arguments = [f"./{name}", "--to", self.site.format]
                reads = self.renderer.render(*arguments, **{ONE_OF_MANY: "yes"})
        if not reads or name not in reads.traces or reads.leaves_files_for_other_pages():
            raise NeedsWholeRenderError(f"{name} could not be rendered alone")
        self._follow_files(set(map(reads.name_of, reads.from_hooks)))
        self.waiting.discard(name)
        render.footprint, render.variables = reads.footprint(render.footprint), reads.variables()
        for reader, names in reads.readers(render.footprint).items():
            render.readers[reader] = sorted({*names, *render.readers.get(reader, ())})
        self._follow_exports(chapter)

    def _follow_exports(self, chapter: Chapter) -> None:
        """Queues the pages that use what this page, just rendered, now gives differently."""
        name, bibliography = chapter.name, self._bibliography()
        before, after = self.render.exports[name], exports_of(self.project, chapter)
        self.render.exports[name] = after
        labels = changed_labels(before["labels"], after["labels"])
        if before["outline"] != after["outline"] or labels is None:
            raise NeedsWholeRenderError(f"the title or the metadata of {name} changed")
        self.waiting |= self._mentioning(labels) - {name}
        # Only a whole render tells whether another page still needs a file that this one dropped.
        pages = {Path(page_of(other)).name for other in self.chapters.values()}
        for address in set(before["addresses"]) - set(after["addresses"]):
            if Path(address).name not in pages:
                raise NeedsWholeRenderError(f"{name} no longer uses {address}")
        if name == bibliography and after["cited"]:
            # Rendered alone, this page would list its own works first.
            raise NeedsWholeRenderError(f"{name} cites works and lists them")
        if bibliography and before["cited"] != after["cited"] and name != bibliography:
            self.waiting.add(bibliography)
