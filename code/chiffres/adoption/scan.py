"""The typed-number check alone, on any .qmd files, in a project or not, likely results first."""

import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from chiffres.adoption.likelihood import ranked
from chiffres.adoption.nearby import Nearby
from chiffres.base.findings import BookError, Place
from chiffres.base.report import Report
from chiffres.gate.typed.allowed import allowed_among
from chiffres.gate.typed.chapter import Tally, TypedNumbers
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


def scan(paths: Iterable[Path], lang: str) -> Report:
    """The typed numbers of these files and folders, each with its priority. Runs no code.

    With an empty `lang`, each file is read in its own language, or else in its project's.
    """
    report, total, project_of, r = Report(), Tally(), cache(_project_of), RParser()
    files = list(dict.fromkeys(file for path in paths for file in _files(path)))
    for file in files:
        project = project_of(file.parent)
        root = project.root if project else file.parent
        name = os.path.relpath(file)
        try:
            chapter = parse_chapter(name, Source.read(Path(), name, root), r)
        except BookError as error:
            report.findings.append(error.finding)
            continue
        of_project = project.config.get("lang", "") if project else ""
        own_lang = str(lang or chapter.metadata.get("lang") or of_project)
        tally = TypedNumbers(own_lang, project, r).chapter(chapter, {})
        tally.findings -= allowed_among(tally.findings, project)
        report.findings += ranked(tally.findings, Nearby(chapter), own_lang)
        total.add(tally)
    report.notices += total.notices
    report.counts = {
        "files": len(files),
        "marked facts": total.facts,
        "marked examples": total.examples,
    }
    return report
