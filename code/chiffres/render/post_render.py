"""The script that Quarto runs after a render: it reads the outputs back, and records them."""

import os
from pathlib import Path

from chiffres.base.files import file_digest
from chiffres.base.findings import Finding
from chiffres.base.report import Report
from chiffres.gate import frozen
from chiffres.project import quarto_private
from chiffres.project.configuration import Project
from chiffres.render import draft
from chiffres.render.editions import compile_r_edition, edition_of
from chiffres.render.handover import (
    FROM_ENGINE,
    ONE_OF_MANY,
    Handover,
    WovenChapter,
    files_of_render,
    is_strict,
)
from chiffres.render.origins import write_origins
from chiffres.render.published import Published
from chiffres.render.record import DRAFT, SETTINGS, Record
from chiffres.trace import marks


def post_render(project: Project) -> Report:
    """Returns the findings on what the render wrote. A page with any is marked as a draft."""
    marks.mark(marks.SCRIPT)
    handover = Handover.load(project)
    folder = Path(os.environ.get("QUARTO_PROJECT_OUTPUT_DIR", project.output_dir))
    paths = (project.root / name for name in files_of_render("OUTPUT"))
    outputs = [Path(os.path.relpath(path, folder)).as_posix() for path in paths]
    to_update = set(outputs)
    if ONE_OF_MANY in os.environ:
        quarto_private.sort_search_index(folder, handover.pages)
        # When `build` renders one page, lines may have moved under the values of any other.
        to_update.update(handover.pages)
    for name in to_update:
        if name.endswith(".html") and (folder / name).is_file():
            write_origins(folder / name, handover.origins)
    if FROM_ENGINE not in os.environ:
        outputs += compile_r_edition(project, folder, outputs)
    project.call_hook("rendered", project)
    contents = {output: _chapters_in(output, project, handover) for output in outputs}
    # The engine calls this script before Quarto has resolved the page's references.
    found = {} if FROM_ENGINE in os.environ else _read_back(project, folder, contents)

    record = Record(project)
    for output, chapters in contents.items():
        digests = {name: chapter.digest for name, chapter in chapters.items()}
        record.made_from[output] = {SETTINGS: handover.settings_digest, **digests}
        listings = [chapter.findings for chapter in chapters.values()]
        listings.append(draft.listing(found.get(output, [])))
        if listing := "\n".join(filter(None, listings)):
            record.made_from[output][DRAFT] = ""
            if output.endswith(".html"):
                draft.mark_page(folder / output, listing, project.lang)
    if folder.resolve() == record.folder.resolve():
        # Only what this render wrote: rendering one page must not hide an edit to another.
        for name in record.written_since(handover.started):
            record.files[name] = file_digest(folder / name)
        if ONE_OF_MANY in os.environ:
            record.forget(record.files.keys() - record.present())
        record.save_outputs()
    return Report([finding for findings in found.values() for finding in findings])


def _chapters_in(output: str, project: Project, handover: Handover) -> dict[str, WovenChapter]:
    if project.is_book and not output.endswith(".html"):
        return handover.chapters
    page = Path(output).with_suffix(".html").as_posix()
    return {name: each for name, each in handover.chapters.items() if each.expected.page == page}


def _read_back(
    project: Project, folder: Path, contents: dict[str, dict[str, WovenChapter]]
) -> dict[str, list[Finding]]:
    """The findings on each output, without the typed numbers that are frozen."""
    published = Published(project.root, folder, any(name.endswith(".pdf") for name in contents))
    found = {}
    for output, chapters in contents.items():
        edition = edition_of(output, list(contents), project)
        expected = [each.editions.get(edition, each.expected) for each in chapters.values()]
        found[output] = published.findings(output, expected, is_strict(project), edition)
    excused = set(frozen.in_pages([f for each in found.values() for f in each], project.root))
    return {output: [f for f in each if f not in excused] for output, each in found.items()}
