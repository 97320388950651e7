"""The `prepare` hook that refuses a typed number in an exercise's prose, by `chiffres scan`."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from chiffres import BookError, Place, Project
from cours.bank import catalogue
from cours.bank.exercise import Exercise

FIX = "compute it in `draw`, and write <<its_name>>"


def texts_of(exercise: Exercise) -> Iterator[str]:
    yield from (exercise.title, exercise.statement)
    for question in exercise.questions:
        yield from (question.text, *question.options.values(), question.solution, question.partial)


def _names_a_value(tag: list[tuple[str, str]]) -> bool:
    """Whether the tokens of a tag, each a kind and a text, hold a name that is not a filter's."""
    after = zip(["", *(text for _, text in tag)], tag, strict=False)
    return any(kind == "name" and previous != "|" for previous, (kind, _) in after)


def prose_of(template: str) -> str:
    """What a template holds of its own: each value becomes "x", unless it is all literals."""
    from cours.bank.templates import JINJA

    parts: list[str] = []
    tag: list[tuple[str, str]] = []
    for _, kind, text in JINJA.lex(JINJA.preprocess(template)):
        if kind == "data":
            parts.append(text)
        elif kind == "variable_end":
            parts.append("x" if _names_a_value(tag) else " ".join(text for _, text in tag))
        elif kind == "block_end":
            parts.append(" ")
        elif kind == "variable_begin":
            tag = []
        elif kind != "whitespace":
            tag.append((kind, text))
    return "".join(parts)


def _place(source: Path, line: str) -> Place:
    """The line of the source that has most words in common with this line of prose."""
    words = set(line.split())
    shared = [len(words & set(each.split())) for each in source.read_text("utf-8").splitlines()]
    return Place(source.relative_to(catalogue.ROOT).as_posix(), shared.index(max(shared)) + 1)


def check(exercises: dict[str, Exercise]) -> None:
    """Raises BookError on the first typed number of these exercises, given by name."""
    pages = {name: "\n\n".join(map(prose_of, texts_of(each))) for name, each in exercises.items()}
    with TemporaryDirectory() as folder:
        for name, page in pages.items():
            Path(folder, f"{name}.qmd").write_text(page, encoding="utf-8")
        command = [sys.executable, "-m", "chiffres", "scan", "--lang=fr", "--format=json", folder]
        report = subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout
    for finding in json.loads(report)["findings"]:
        name = Path(finding["file"]).stem
        line = pages[name].split("\n")[finding["line"] - 1]
        place = _place(catalogue.source_of(name), line)
        raise BookError(place, finding["message"], FIX, finding["kind"], line)


def prepare(project: Project) -> None:
    def check_all() -> bool:
        check({name: catalogue.load(name) for name in catalogue.CHAPTER_OF})
        return True

    project.memos.remembered("prose of the bank", catalogue.digests(), check_all)
