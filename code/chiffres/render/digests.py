"""Digests of what goes into an output. They need no trace, so a plain `quarto render` has them."""

import glob
import os
from pathlib import Path
from typing import Any

from chiffres.base.files import digest, file_digest
from chiffres.base.memo import tool_digest
from chiffres.base.yamls import strings_in
from chiffres.book.contents import Book
from chiffres.book.quotations import written
from chiffres.gate.shown import outputs_of
from chiffres.parse.blocks import Chapter
from chiffres.project.configuration import Project


def settings_digest(project: Project) -> str:
    """The digest of the configuration, the files that it names, the extensions and this tool."""
    names = [*project.config_files, *project.files_named_by(project.config_file, project.config)]
    paths = {*(project.root / name for name in names), *project.root.glob("_extensions/**/*")}
    paths |= set(project.root.glob("_brand.y*ml"))
    files = {str(p.relative_to(project.root)): file_digest(p) for p in paths if p.is_file()}
    resources = _resources(project, ".", project.section("project"))
    return digest(project.config, files, resources, tool_digest())


def chapter_digest(chapter: Chapter, book: Book) -> str:
    """The digest of the chapter's sources, named files, quoted values and results.

    The digest of its sources comes first, before a dash. Any chapter that it embeds counts too.
    """
    return "".join(_digest_alone(each, book) for each in (chapter, *book.embedded_in(chapter)))


def _digest_alone(chapter: Chapter, book: Book) -> str:
    project = book.project
    sources: object = chapter.files
    if not chapter.is_ours:
        # `files` lacks a notebook's code and outputs.
        sources = [chapter.files, file_digest(project.root / chapter.name)]
    quotations = book.quotations_of(quote for quote in chapter.quotes if not quote.varies)
    computed: object = book.results_digest(chapter)
    units = book.results_of(chapter)
    moving = {u for u, r in units.items() if r.volatile or any(s.varies for s in u.steps)}
    if moving:
        # Code that runs each time may give random identifiers, which no reader sees.
        computed = (
            [(r.key, r.files) if u in moving else (r.steps, r.page) for u, r in units.items()],
            [lines for _, lines in outputs_of(chapter, book).values()],
        )
    return f"{digest(sources)[:16]}-" + digest(
        {name: file_digest(project.root / name) for name in named_files(chapter, project)},
        _resources(project, Path(chapter.name).parent.as_posix(), chapter.metadata),
        [written(quotation) for quotation in quotations],
        computed,
    )


def named_files(chapter: Chapter, project: Project) -> list[str]:
    """The YAML files that apply to the chapter, and the files that they or its metadata name."""
    return [
        *project.metadata_files(chapter.name, chapter.metadata),
        *project.files_named_by(chapter.name, chapter.metadata),
    ]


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
