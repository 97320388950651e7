"""A record of what a render wrote and from what, so that an edited or outdated output shows."""

import glob
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from chiffres.base.files import digest, file_digest, write_if_changed
from chiffres.base.memo import tool_digest
from chiffres.base.yamls import strings_in
from chiffres.book.contents import Book
from chiffres.book.quotations import written
from chiffres.gate.shown import outputs_of
from chiffres.parse.blocks import Chapter
from chiffres.project.configuration import Project

NAME = ".chiffres.json"
REBUILD = "render the book again"
SETTINGS, DRAFT = "the project's settings", "draft"


def settings_digest(project: Project) -> str:
    """The configuration and the files that it names, the extensions, and this tool."""
    names = [*project.config_files, *project.files_named_by(project.config_file, project.config)]
    paths = {*(project.root / name for name in names), *project.root.glob("_extensions/**/*")}
    paths |= set(project.root.glob("_brand.y*ml"))
    files = {str(p.relative_to(project.root)): file_digest(p) for p in paths if p.is_file()}
    resources = _resources(project, ".", project.section("project"))
    return digest(project.config, files, resources, tool_digest())


def _resources(project: Project, folder: str, settings: dict[str, Any]) -> list[str]:
    """The names of the files that `resources:` has Quarto copy, so that a new one is noticed."""
    if project.output_dir == project.root:
        return []
    names: set[str] = set()
    for pattern in strings_in(settings.get("resources")):
        # As in Quarto, a pattern that is not anchored matches in any folder.
        start = {"/": ".", ".": folder}.get(pattern[:1], f"{folder}/**")
        for whole in (f"{start}/{pattern.strip('/')}", f"{start}/{pattern.strip('/')}/**"):
            names.update(glob.glob(whole, root_dir=project.root, recursive=True))  # noqa: PTH207
    paths = (project.root / name for name in names)
    files = (p for p in paths if p.is_file() and not p.is_relative_to(project.output_dir))
    return sorted({os.path.relpath(path, project.root) for path in files})


def chapter_digest(chapter: Chapter, book: Book) -> str:
    project = book.project
    named = [
        *project.metadata_files(chapter.name, chapter.metadata),
        *project.files_named_by(chapter.name, chapter.metadata),
    ]
    quotations = (book.quotations.get(quote) for p in chapter.passages for quote in p.quotes)
    results = book.results_of(chapter).values()
    given: object = book.results_digest(chapter)
    if any(result.volatile for result in results):
        # What runs each time may hold random identifiers, which no reader sees.
        given = (
            [(r.key, r.files) if r.volatile else (r.steps, r.page) for r in results],
            [lines for _, lines in outputs_of(chapter, book).values()],
        )
    return digest(
        chapter.files
        if chapter.is_ours
        else [chapter.files, file_digest(project.root / chapter.name)],
        {name: file_digest(project.root / name) for name in named},
        _resources(project, Path(chapter.name).parent.as_posix(), chapter.metadata),
        [written(quotation) for quotation in quotations if quotation],
        given,
    )


@dataclass
class Manifest:
    # For each page or PDF: the digest of each chapter in it, and of the settings.
    made_from: dict[str, dict[str, str]] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)

    @classmethod
    def load(cls, project: Project) -> "Manifest":
        with suppress(OSError, ValueError, TypeError):
            return cls(**json.loads((project.output_dir / NAME).read_bytes()))
        return cls()

    def save(self, project: Project) -> None:
        write_if_changed(
            project.output_dir / NAME, json.dumps(asdict(self), indent=1, sort_keys=True)
        )

    def record_files(self, project: Project, since: float) -> None:
        """Only what this render wrote: rendering one page must not bless an edit to another."""
        for name in self._present(project):
            path = project.output_dir / name
            if path.stat().st_ctime >= since:
                self.files[name] = file_digest(path)

    def forget(self, names: Iterable[str]) -> None:
        for name in names:
            self.made_from.pop(name, None)
            self.files.pop(name, None)

    def forget_gone(self, project: Project) -> None:
        self.forget(self.files.keys() - self._present(project))

    def _present(self, project: Project) -> set[str]:
        folder = project.output_dir
        if folder == project.root:
            return {name for name in self.made_from if (folder / name).is_file()}
        start = len(str(folder)) + 1
        paths = (f"{parent}/{name}" for parent, _, names in os.walk(folder) for name in names)
        return {path[start:] for path in filter(os.path.isfile, paths)} - {NAME}

    def tampered(self, project: Project) -> Iterator[tuple[str, str]]:
        """Each file that is not as a render left it, and how."""
        present = self._present(project)
        for name in sorted(present | set(self.files)):
            if name not in present:
                yield name, "this file was built, and is gone"
            elif name not in self.files:
                yield name, "no render wrote this file"
            elif self.files[name] != project.memos.file_digest(project.output_dir / name):
                yield name, "this file was edited after it was built"

    def faults(self, project: Project, today: dict[str, str]) -> Iterator[tuple[str, str]]:
        tampered = dict(self.tampered(project))
        yield from tampered.items()
        for name in sorted(self.files.keys() - tampered.keys()):
            source = project.root / name
            if DRAFT in self.made_from.get(name, ()):
                yield name, "this is a draft, rendered with findings"
            elif name in self.made_from:
                if changed := [
                    s for s, state in self.made_from[name].items() if today.get(s) != state
                ]:
                    yield name, f"this is outdated: {', '.join(changed[:3])} changed"
            elif (
                source.is_file()
                and source.suffix != ".html"
                and project.memos.file_digest(source) != self.files[name]
            ):
                yield name, f"this is outdated: {name} changed"
