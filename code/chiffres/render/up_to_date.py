"""Whether the output folder is what a render would write today."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from chiffres.base.findings import Finding, Place
from chiffres.book.contents import Book
from chiffres.gate import frozen
from chiffres.project.configuration import Project
from chiffres.render.digests import chapter_digest, settings_digest
from chiffres.render.editions import edition_of
from chiffres.render.expected import REBUILD, expectations
from chiffres.render.origins import has_origins, origins_of
from chiffres.render.parts import Part, parts_of
from chiffres.render.published import Published
from chiffres.render.reads import render_environment
from chiffres.render.record import DRAFT, SETTINGS, Record, Render
from chiffres.trace.disk import READ, Disk, is_outside
from chiffres.trace.footprint import Footprint
from chiffres.trace.variables import OF_THE_SESSION

EVERYTHING = Part("")
OUTDATED = "this is outdated"
# The files in which an author may ask for a variable: pages, filters, hooks and settings.
ASKING_SUFFIXES = (".qmd", ".md", ".lua", ".py", ".r", ".ts", ".sh", ".yml", ".yaml")


def is_up_to_date(book: Book, part: Part) -> bool:
    """Whether this part needs no render, judged from all that its last render read.

    False if that render was not traced, as a plain `quarto render` is not.
    """
    record, disk = Record(book.project), Disk(book.project)
    render = record.renders.get(part.format)
    if not render or not render.is_complete or any(render.footprint.changed_paths(disk)):
        return False
    return not changed_variables(record, render, disk) and not check_published(book, part)


def changed_variables(record: Record, render: Render, disk: Disk) -> list[str]:
    """As "$NAME", the environment variables that have changed and that the render may have used."""
    variables, footprint = render.variables, render.footprint
    today, known_unused = render_environment(record.project), len(variables.unused)
    changed = list(variables.changed(today, footprint, disk))
    # Unlike a kernel, Quarto gets the terminal's variables. They count if the author asks for them.
    for name in variables.differing(today):
        is_of_the_session = name != "_" and OF_THE_SESSION.fullmatch(name)
        if is_of_the_session and _is_asked_for(name, footprint, record.project):
            changed.append(f"${name}")
    # Finding that a variable is unused takes a long search, so the answer is saved.
    if len(variables.unused) > known_unused:
        record.save_renders()
    return changed


def _is_asked_for(variable: str, footprint: Footprint, project: Project) -> bool:
    """Whether a file of the project that the render read has the name in quotes, or after `env`."""
    asking = re.compile(rf"""(["'$]|\$\{{|\benv\s+){re.escape(variable)}\b""")
    names = (name for name in footprint.paths[READ] if name.lower().endswith(ASKING_SUFFIXES))
    paths = (project.root / name for name in names if not is_outside(name))
    return any(asking.search(path.read_text(errors="replace")) for path in paths if path.is_file())


def check_published(book: Book, part: Part = EVERYTHING) -> list[Finding]:
    """The findings on the output folder: what is missing, edited, outdated or wrong in a page."""
    found = list(published_findings(book, part))
    excused = set(frozen.in_pages(found, book.project.root))
    return [finding for finding in found if finding not in excused]


def published_findings(book: Book, part: Part = EVERYTHING) -> Iterator[Finding]:
    """As `check_published`, with the typed numbers that are frozen too."""
    project, record = book.project, Record(book.project)
    folder = Path(os.path.relpath(project.output_dir, project.root))

    def finding(name: str, message: str, fix: str = REBUILD) -> Finding:
        # Whatever else is mended, the render that comes next brings the output up to date.
        place, follows = Place((folder / name).as_posix()), message.startswith(OUTDATED)
        return Finding(place, "published", message, fix, follows=follows)

    if not record.made_from:
        fix = "render it, or leave this step out with --sources"
        yield finding(".", "the book is not built here", fix)
        return
    today = {chapter.name: chapter_digest(chapter, book) for chapter in book.chapters}
    is_in_part = _membership(part, record)
    faults = _outdated_files(record, today | {SETTINGS: settings_digest(project)})
    faults = {
        name: why for name, why in (faults | record.altered_files()).items() if is_in_part(name)
    }
    yield from (finding(name, why) for name, why in faults.items())
    # Variables are left to `build`: they differ between the terminal that builds and that of CI.
    if not faults and (changed := _changed_reads(record, part)):
        yield finding(".", _outdated(changed))
    yield from (finding(".", message) for message in _missing_formats(record, part))

    by_name = {chapter.name: chapter for chapter in book.chapters}
    # A site that is built alone may link to a PDF that is not built yet.
    with_pdf = not part.format or any(name.endswith(".pdf") for name in record.made_from)
    published, origins = Published(project.root, project.output_dir, with_pdf), origins_of(book)
    for output, sources in record.made_from.items():
        # In the book's order, as a PDF holds them.
        chapters = {name: sources[name] for name in project.chapters if name in sources}
        is_there = is_in_part(output) and (project.output_dir / output).is_file()
        if is_there and chapters.items() <= today.items():
            is_a_page = output.endswith(".html") and output not in faults
            if is_a_page and not has_origins(project.output_dir / output, origins):
                yield finding(output, _outdated(["the lines that computed its values"]))
            edition = edition_of(output, list(record.made_from), project)
            expected = [expectations(by_name[name], book, edition) for name in chapters]
            yield from published.findings(output, expected, links=True, edition=edition)


def _outdated(changed: list[str]) -> str:
    return f"{OUTDATED}: {', '.join(changed[:3])} changed"


def _outdated_files(record: Record, today: dict[str, str]) -> dict[str, str]:
    """For each draft, outdated page or outdated copy of a file, a sentence that says why."""
    project, outdated = record.project, {}
    for name, built in record.files.items():
        sources, original = record.made_from.get(name), project.root / name
        if sources is None:
            is_a_copy = original.is_file() and original.suffix != ".html"
            if is_a_copy and project.memos.file_digest(original) != built:
                outdated[name] = _outdated([name])
        elif DRAFT in sources:
            outdated[name] = "this is a draft, rendered with findings"
        elif changed := [source for source, was in sources.items() if today.get(source) != was]:
            outdated[name] = _outdated([_part_of(n, sources[n], today.get(n, "")) for n in changed])
    return outdated


def _part_of(source: str, was: str, now: str) -> str:
    """What has changed in this source, from its two digests."""
    has_same_text = was.partition("-")[0] == now.partition("-")[0]
    return f"the results or files of {source}" if has_same_text else source


def _changed_reads(record: Record, part: Part) -> list[str]:
    """The files that the part's last traced render read, and that have changed since."""
    disk = Disk(record.project)
    renders = (render for name, render in record.renders.items() if part.format in ("", name))
    return list(dict.fromkeys(n for each in renders for n in each.footprint.changed_paths(disk)))


def _membership(part: Part, record: Record) -> Callable[[str], bool]:
    """A function that tells whether a file of the output folder belongs to this part."""
    if not part.suffix:
        render = record.renders.get(part.format) if part.format else None
        return lambda name: not render or name in render.outputs
    others = [other for other in parts_of(record.project) if other != part]
    if all(other.is_one_file for other in others):
        # Styles, figures and copies belong to the site, or to every part if there is no site.
        return lambda name: not (name in record.made_from and any(o.makes(name) for o in others))
    return lambda name: name in record.made_from and part.makes(name)


def _missing_formats(record: Record, part: Part) -> Iterator[str]:
    formats = [part.format] if part.format else record.project.formats
    for kind, endings in (("html", ("html",)), ("pdf", ("typst", "pdf"))):
        if not any(name.endswith(endings) for name in formats):
            continue
        outputs = [output for output in record.made_from if output.endswith(f".{kind}")]
        built = {chapter for output in outputs for chapter in record.made_from[output]}
        if lacking := [name for name in record.project.chapters if name not in built]:
            others = " and others" if len(lacking) > 1 else ""
            yield f"no {kind.upper()} was built for {lacking[0]}{others}"
