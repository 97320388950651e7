"""Whether the output folder is what a render would write today."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from chiffres.base.findings import Finding, Place
from chiffres.book.contents import Book
from chiffres.gate import frozen
from chiffres.project.configuration import Project
from chiffres.render.expected import expectations
from chiffres.render.manifest import REBUILD, SETTINGS, Manifest, chapter_digest, settings_digest
from chiffres.render.parts import Part, parts_of
from chiffres.render.published import PDF_FORMATS, Published
from chiffres.render.renders import Renders
from chiffres.trace.disk import Disk

EVERYTHING = Part("")


def is_current(book: Book, part: Part) -> bool:
    """Known to be, from a traced render."""
    renders = Renders(book.project)
    render = renders.by_format.get(part.format)
    return bool(
        render
        and render.is_complete
        and not renders.changed_reads(render)
        and not check_published(book, part)
    )


def _holder(part: Part, project: Project, manifest: Manifest) -> Callable[[str], bool]:
    """Whether a file of the output folder is this part's."""
    if not part.suffix:
        render = Renders(project).by_format.get(part.format) if part.format else None
        return lambda name: not render or name in render.outputs
    others = [other for other in parts_of(project) if other != part]
    # All but the others' own outputs goes with the site, or with any part if there is none.
    if all(other.is_one_file for other in others):
        return lambda name: not (name in manifest.made_from and any(o.made(name) for o in others))
    return lambda name: name in manifest.made_from and part.made(name)


def _missing_formats(project: Project, manifest: Manifest, part: Part) -> Iterator[str]:
    formats = [part.format] if part.format else project.formats
    names = (name for name in formats if name.endswith((*PDF_FORMATS, "html")))
    for suffix in {".pdf" if name.endswith(PDF_FORMATS) else ".html" for name in names}:
        outputs = (
            sources for output, sources in manifest.made_from.items() if output.endswith(suffix)
        )
        built = {name for sources in outputs for name in sources}
        if lacking := [name for name in project.chapters if name not in built]:
            yield f"no {suffix[1:].upper()} was built for {lacking[0]}" + " and others" * (
                len(lacking) > 1
            )


def check_published(book: Book, part: Part = EVERYTHING) -> list[Finding]:
    found = list(all_published(book, part))
    excused = set(frozen.in_pages(found, book.project.root))
    return [finding for finding in found if finding not in excused]


def all_published(book: Book, part: Part = EVERYTHING) -> Iterator[Finding]:
    """Frozen numbers included."""
    project, manifest = book.project, Manifest.load(book.project)
    folder = Place(Path(os.path.relpath(project.output_dir, project.root)).as_posix())
    if not manifest.made_from:
        fix = "render it, or leave this step out with --sources"
        yield Finding(folder, "published", "the book is not built here", fix)
        return
    today = {chapter.name: chapter_digest(chapter, book) for chapter in book.chapters}
    holds = _holder(part, project, manifest)
    faults = manifest.faults(project, today | {SETTINGS: settings_digest(project)})
    outdated = [
        Finding(Place(Path(folder.file, name).as_posix()), "published", message, REBUILD)
        for name, message in faults
        if holds(name)
    ]
    yield from outdated
    # A variable differs between a terminal and CI, which only `build` has to mind.
    if not outdated and (changed := _changed_files(project, part)):
        yield Finding(
            folder, "published", f"this is outdated: {', '.join(changed[:3])} changed", REBUILD
        )
    yield from (
        Finding(folder, "published", m, REBUILD) for m in _missing_formats(project, manifest, part)
    )

    wanted = {chapter.name: expectations(chapter, book) for chapter in book.chapters}
    # A site that is built alone may link to a PDF that is not built yet.
    with_pdf = not part.format or any(name.endswith(".pdf") for name in manifest.made_from)
    published = Published(project.root, project.output_dir, with_pdf)
    for output, sources in manifest.made_from.items():
        chapters = {name: state for name, state in sources.items() if name in project.chapters}
        is_there = holds(output) and (project.output_dir / output).is_file()
        if is_there and chapters.items() <= today.items():
            yield from published.findings(output, [wanted[name] for name in chapters], links=True)


def _changed_files(project: Project, part: Part) -> list[str]:
    disk, renders = Disk(project), Renders(project).by_format
    own = (render for name, render in renders.items() if part.format in ("", name))
    return list(dict.fromkeys(n for render in own for n in render.footprint.changed_paths(disk)))
