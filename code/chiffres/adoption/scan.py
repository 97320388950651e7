"""The typed-number check alone, on any .qmd files, in a project or not, likely results first."""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from chiffres.base.findings import BookError, Place
from chiffres.base.report import Report
from chiffres.gate import lock
from chiffres.gate.typed.chapter import TypedNumbers
from chiffres.gate.typed.likelihood import ranked
from chiffres.gate.typed.near_miss import with_near_misses
from chiffres.gate.typed.printed import Printed
from chiffres.parse.blocks import Chapter
from chiffres.parse.chapter import parse_chapter
from chiffres.parse.code.r_parser import RParser
from chiffres.parse.source import Source
from chiffres.project.configuration import Project
from chiffres.project.quarto import pages_in


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if not (found := [path / name for name in sorted(pages_in(path))]):
        raise BookError(Place(os.path.relpath(path)), "no .qmd, .md or .ipynb file in this folder")
    return found


def _project_of(folder: Path) -> Project | None:
    try:
        return Project.find(folder, with_quarto=False)
    except BookError:
        return None


def _locked_outputs(root: Path) -> dict[str, list[str]]:
    with suppress(BookError):
        return lock.read(root).outputs
    return {}


def _printed(chapter: Chapter, file: Path, root: Path, locked: dict[str, list[str]]) -> Printed:
    page, printed = Path(os.path.relpath(file.resolve(), root.resolve())).as_posix(), Printed()
    names = (f"{page}#{c.label or f'chunk-{n}'}" for n, c in enumerate(chapter.chunks, 1))
    if outputs := [
        (c, locked[n]) for c, n in zip(chapter.chunks, names, strict=True) if n in locked
    ]:
        printed.add(chapter, outputs)
    else:
        printed.add_saved(chapter, file, root)
    return printed


def scan(paths: Iterable[Path], lang: str) -> Report:
    report, facts, examples, project_of, r = Report(), 0, 0, cache(_project_of), RParser()
    files = list(dict.fromkeys(file for path in paths for file in _files(path)))
    locked = cache(_locked_outputs)
    for file in files:
        project = project_of(file.parent)
        root = project.root if project else file.parent
        name = os.path.relpath(file)
        try:
            chapter = parse_chapter(name, Source.read(Path(), name, root), r)
        except BookError as error:
            report.findings.append(error.finding)
            continue
        own_lang = chapter.metadata.get("lang") or (
            project.config.get("lang", "") if project else ""
        )
        typed = TypedNumbers(lang or str(own_lang), project, r)
        typed.chapter(chapter, {})
        printed = _printed(chapter, file, root, locked(root))
        found = ranked(typed.findings, printed, typed.lang)
        report.findings += with_near_misses(found, printed, typed.lang)
        report.notices += typed.notices
        facts, examples = facts + typed.facts, examples + typed.examples
    report.counts = {"files": len(files), "marked facts": facts, "marked examples": examples}
    return report
