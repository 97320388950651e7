"""Renders the pages of a book that changed, then those that they reach. In doubt, it gives up."""

import os
import re
import shutil
from pathlib import Path

from chiffres.base.files import file_digest
from chiffres.base.report import say
from chiffres.base.yamls import strings_in
from chiffres.book.contents import Book
from chiffres.parse.blocks import Chapter
from chiffres.render import reach
from chiffres.render.manifest import SETTINGS, Manifest, chapter_digest, settings_digest
from chiffres.render.parts import Part
from chiffres.render.reads import COPIES, OTHERS, QUARTO, SCRIPTS, Reads
from chiffres.render.renders import Render, Renders
from chiffres.render.scripts import ONE_OF_MANY
from chiffres.render.search_index import forget_page
from chiffres.render.whole import Quarto
from chiffres.trace.disk import Disk

# With these, Quarto takes more from other pages than its indexes hold, or hides what it took.
UNFOLLOWED = re.compile(
    r"""\blisting['"]?:|last-modified|ref-hyperlink|\{\{<\s*embed\b|include-\w+-(body|header).*md\b"""
)
OUR_SCRIPTS = {"chiffres pre-render", "chiffres post-render"}
# Quarto starts anew for each page, which then costs about three pages of a whole render.
COST_OF_A_PAGE, ALWAYS_WORTH = 3, 3
NO_ANSWER = (OSError, ValueError, KeyError, TypeError)


class UnsureError(Exception):
    """Why the whole site has to be rendered."""


def _can_go_by_pages(book: Book) -> bool:
    project, section = book.project, book.project.section("project")
    scripts = set(strings_in([section.get("pre-render"), section.get("post-render")]))
    is_finished_by_others = scripts - OUR_SCRIPTS or "rendered" in project.settings.get("hooks", {})
    files = {name for c in book.chapters for name in project.metadata_files(c.name, c.metadata)}
    texts = [str(project.config), *(str(project.read_yaml(name)) for name in files)]
    texts += (chapter.text for chapter in book.chapters)
    return (not is_finished_by_others or "page-by-page" in project.settings) and not any(
        map(UNFOLLOWED.search, texts)
    )


def note_pages(book: Book, render: Render, reads: Reads) -> None:
    """After a whole render of the site: all that the next one needs to go page by page."""
    readers = reads.readers(render.footprint)
    if all(c.name in readers for c in book.chapters) and not reads.leaves_files_for_other_pages():
        try:
            render.reach = {c.name: reach.reach_of(book.project, c) for c in book.chapters}
            render.readers = readers
        except NO_ANSWER:
            return


class Pages:
    def __init__(self, book: Book, part: Part, render: Render, quarto: Quarto) -> None:
        self.book, self.project, self.part = book, book.project, part
        self.render, self.quarto = render, quarto
        self.chapters = {chapter.name: chapter for chapter in book.chapters}
        self.waiting: set[str] = set()
        # Files that the site holds a copy of, and that have changed.
        self.to_copy: set[str] = set()

    def update(self, renders: Renders) -> None:
        """Raises UnsureError, perhaps after some pages, if the whole site has to be rendered."""
        try:
            self._find_changes(renders)
            allowed = max(ALWAYS_WORTH, len(self.chapters) // COST_OF_A_PAGE)
            while self.waiting:
                if len(self.waiting) > allowed:
                    raise UnsureError("many pages changed")
                allowed -= 1
                # The bibliography is made from the other pages as they stand.
                name = min(self.waiting, key=lambda n: (n == self._bibliography(), n))
                self._render(self.chapters[name])
        except NO_ANSWER as error:
            raise UnsureError("Quarto's indexes are missing") from error
        for name in self.to_copy:
            if file_digest(self.project.root / name) != file_digest(self.project.output_dir / name):
                raise UnsureError(f"{name} changed")

    def _find_changes(self, renders: Renders) -> None:
        project, render = self.project, self.render
        if render.reach.keys() != self.chapters.keys() or not _can_go_by_pages(self.book):
            raise UnsureError("")
        manifest, settings = Manifest.load(project), settings_digest(project)
        for name, chapter in self.chapters.items():
            sources, known = manifest.made_from[reach.output_of(chapter)], render.reach[name]
            if sources[SETTINGS] != settings:
                raise UnsureError(f"{SETTINGS} changed")
            if sources != {SETTINGS: settings, name: chapter_digest(chapter, self.book)}:
                self.waiting.add(name)
            if reach.labels(project, chapter) != known["labels"]:
                raise UnsureError("another render has changed Quarto's indexes")
        for name, _ in manifest.tampered(project):
            raise UnsureError(f"{name} is not as it was built")
        disk = Disk(project)
        for name in renders.changed_variables(render, disk):
            raise UnsureError(f"{name} changed")
        self._follow_files(set())

    def _follow_files(self, from_hooks: set[str]) -> None:
        """Finds the pages that each changed file reaches, and notes the file as it now is."""
        footprint, disk = self.render.footprint, Disk(self.project)
        for name in list(footprint.changed_paths(disk)):
            readers = {reader for reader, names in self.render.readers.items() if name in names}
            if pages := {c.name for c in self.chapters.values() if name in c.files}:
                # Quarto opens every source, and what it takes from one is the page's reach.
                shared = readers & {OTHERS}
            else:
                shared = readers & {QUARTO, OTHERS, *([] if name in from_hooks else [SCRIPTS])}
                if COPIES in readers:
                    self.to_copy.add(name)
                    pages = self._mentioning({Path(name).name})
            if shared or not readers:
                raise UnsureError(f"{name} changed")
            self.waiting |= pages | (readers & self.chapters.keys())
            for use, states in footprint.paths.items():
                if name in states:
                    states[name] = disk.state(use, name)

    def _mentioning(self, words: set[str]) -> set[str]:
        def mentions(chapter: Chapter) -> bool:
            page = (self.project.output_dir / reach.output_of(chapter)).read_text(encoding="utf-8")
            return any(word in page or word in chapter.text for word in words)

        return {name for name, chapter in self.chapters.items() if words and mentions(chapter)}

    def _bibliography(self) -> str:
        pages = (n for n in self.chapters if self.render.reach[n]["outline"].get("containsRefs"))
        return next(pages, "")

    def _render(self, chapter: Chapter) -> None:
        project, render, name = self.project, self.render, chapter.name
        say(f"rendering {name}")
        # A whole render starts from none of these. Quarto trusts its index by the time of day.
        source = Path(name)
        figures = project.output_dir / source.with_name(f"{source.stem}_files")
        shutil.rmtree(figures, ignore_errors=True)
        reach.index_file(project, chapter).unlink(missing_ok=True)
        forget_page(project.output_dir, reach.output_of(chapter))
        # Quarto takes its argument for a pattern.
        if re.search(r"[*?\[\]{}()!\\]", name):
            raise UnsureError("")
        arguments = [os.path.join(os.curdir, name), "--to", self.part.format]  # noqa: PTH118
        status, reads = self.quarto.render(arguments, {ONE_OF_MANY: "yes"})
        if status or not reads or name not in reads.traces or reads.leaves_files_for_other_pages():
            raise UnsureError(f"{name} could not be rendered alone")
        self._follow_files(set(map(reads.name_of, reads.from_hooks)))
        self.waiting.discard(name)
        render.footprint, render.variables = reads.footprint(render.footprint), reads.variables()
        for reader, names in reads.readers(render.footprint).items():
            render.readers[reader] = sorted({*names, *render.readers.get(reader, ())})
        self._follow_reach(chapter)

    def _follow_reach(self, chapter: Chapter) -> None:
        name, bibliography = chapter.name, self._bibliography()
        before, after = self.render.reach[name], reach.reach_of(self.project, chapter)
        self.render.reach[name] = after
        moved = reach.moved_labels(before, after)
        if before["outline"] != after["outline"] or moved is None:
            raise UnsureError(f"the title or the metadata of {name} changed")
        self.waiting |= self._mentioning(moved) - {name}
        # Only a whole render knows whether the site still needs that file.
        pages = {Path(reach.output_of(other)).name for other in self.chapters.values()}
        for address in set(before["addresses"]) - set(after["addresses"]):
            if Path(address).name not in pages:
                raise UnsureError(f"{name} no longer uses {address}")
        if name == bibliography and after["cited"]:
            # Alone, Quarto would list this page's works first.
            raise UnsureError(f"{name} cites works and lists them")
        if bibliography and before["cited"] != after["cited"] and name != bibliography:
            self.waiting.add(bibliography)
