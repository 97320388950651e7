"""The drills of each chapter: their titles for the filter, and their draws for the page."""

import hashlib
import json
from pathlib import Path
from typing import TYPE_CHECKING

from chiffres import Project, write_if_changed
from cours.bank import catalogue
from cours.exercices import BY_CHAPTER
from cours.site import copies

if TYPE_CHECKING:
    from cours.bank.draws import Draw

FOLDER = "gammes"
# A script, since a page opened from the disk may not fetch JSON.
PREFIX = "window.gammesDuChapitre = "


def _for_page(draw: "Draw", html: dict[str, str]) -> dict[str, object]:
    from cours.bank.markup import form_of, inline
    from cours.bank.templates import rounded

    parts = zip(draw.exercise.questions, draw.questions, draw.solutions, draw.answers, strict=True)
    questions = [
        {
            "text": inline(html[text]),
            "form": form_of(question),
            "options": [inline(html[option]) for option in question.options.values()],
            "answer": answer,
            "shown": rounded(answer, question.decimals),
            "tolerance": question.tolerance,
            "solution": html[solution],
        }
        for question, text, solution, answer in parts
    ]
    # What the reader typed is kept under this, so that it never shows beside other data.
    identifier = hashlib.sha256(json.dumps([draw.statement, draw.answers]).encode()).hexdigest()
    return {"id": identifier[:8], "statement": html[draw.statement], "questions": questions}


def _write_all(folder: Path) -> list[Path]:
    # Most builds draw nothing, and need not load Jinja.
    from cours.bank import draws, markup

    drawn = {name: draws.for_site(name) for name in catalogue.CHAPTER_OF}
    html = markup.convert((draw for some in drawn.values() for draw in some), "site")
    files = {}
    for chapter, names in BY_CHAPTER.items():
        data = {name: [_for_page(draw, html) for draw in drawn[name]] for name in names}
        files[folder / f"{chapter}.js"] = PREFIX + json.dumps(data, ensure_ascii=False)
        titles = [{"name": name, "title": catalogue.load(name).title} for name in names]
        files[folder / f"{chapter}.json"] = json.dumps(titles, ensure_ascii=False)
    for path, text in files.items():
        write_if_changed(path, text)
    return list(files)


def write(project: Project) -> None:
    inputs = [catalogue.digests(), project.memos.file_digest(__file__)]
    project.memos.keep_written("drills", inputs, lambda: _write_all(project.state_dir / FOLDER))


def publish(project: Project, output: Path) -> None:
    for chapter in BY_CHAPTER:
        copies.copy(project.state_dir / FOLDER / f"{chapter}.js", output / FOLDER / f"{chapter}.js")
