"""Reads a project's chapter, and gives its chunks the options that Quarto resolves for it."""

import re
from functools import partial

from chiffres.base.files import file_digest
from chiffres.base.findings import BookError, Finding, Place
from chiffres.base.yamls import has_key
from chiffres.parse import options
from chiffres.parse.blocks import Chapter
from chiffres.parse.chapter import parse_chapter
from chiffres.parse.code.r_parser import RParser
from chiffres.parse.source import Source
from chiffres.project.configuration import Project
from chiffres.project.quarto_private import cell_option_names
from chiffres.run.units import is_evaluated, options_in


def read_chapter(project: Project, name: str, r: RParser) -> Chapter:
    """The parsed chapter. If it cannot be read, an empty one that holds the fault."""
    try:
        source = Source.read(project.root, name)
        # `source.files` holds no text for a notebook.
        inputs = {n: text or file_digest(project.root / n) for n, text in source.files.items()}
        chapter = project.memos.remembered(
            f"chapter {name}",
            inputs,
            lambda: parse_chapter(name, source, r),
            lambda _: not r.failure,
        )
        if chapter.is_ours and chapter.has_code and not chapter.faults:
            _apply_page_options(project, chapter)
    except BookError as error:
        return Chapter(name, faults=[error.finding])
    return chapter


def _apply_page_options(project: Project, chapter: Chapter) -> None:
    known = sorted(cell_option_names(project.quarto.share) | options.OTHER_NAMES)
    for chunk in chapter.chunks:
        chapter.faults += options.misspelt(chunk.written, known, chunk.place_of)
    files = project.metadata_files(chapter.name, chapter.metadata)
    chapter.formats = project.quarto.formats(chapter.name, chapter.metadata, files)
    written = [project.config, chapter.metadata, *map(project.read_yaml, files)]
    place_of = partial(_place_of, project, chapter)
    for format in chapter.formats.values():
        page = {key: value for key, value in options_in(format).items() if value is not None}
        chapter.faults += options.bad_values(page, True, place_of)
        own = {key: None for key in page if any(has_key(data, key) for data in written)}
        allowed = [*known, "plotly-connected", "ipynb-shell-interactivity"]
        chapter.faults += options.misspelt(own, allowed, place_of)
        if format["metadata"].get("server"):
            message = "a page with a server cannot be checked"
            fix = "name its engine, as 'engine: knitr'"
            chapter.faults.append(Finding(Place(chapter.name), "source", message, fix))
    expects_warnings = any(has_key(data, "warning") for data in written)
    for chunk in chapter.chunks:
        each = [options_in(format, chunk) for format in chapter.formats.values()]
        chunk.options = each[0] | {key: any(o[key] for o in each) for key in ("echo", "include")}
        chunk.options["eval"] = is_evaluated(chunk, chapter)
        if not expects_warnings and "warning" not in chunk.written:
            chunk.options.pop("warning", None)


def _place_of(project: Project, chapter: Chapter, key: str) -> Place:
    if match := re.search(rf"(?m)^ *({re.escape(key)}):", chapter.text):
        return Place.at(chapter.name, chapter.text, match.start(1))
    return project.place_of(f"{key}:")
