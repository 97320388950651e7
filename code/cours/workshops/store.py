"""Keeps each workshop's cases and answers, so that only a change to its code computes them again.

`<id>.<language>.json` is what the page fetches. The project's memos hold a note on each workshop:
what those two files were made from, and the little that a build needs of them.
"""

import hashlib
import json
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from chiffres import Project, file_digest, write_if_changed
from cours.workshops import trials
from cours.workshops.markup import Source

FOLDER = "essais"
NOTES = "notes on the workshops"
Note = dict[str, Any]


@dataclass(frozen=True)
class Case:
    call: str
    expected: list[float]


@dataclass(frozen=True)
class Version:
    """A workshop in one language."""

    language: str
    function: str
    starter: str
    solution: str
    # The examples that the chapter lists.
    cases: list[Case]
    # The solution, with each listed mistake made in it.
    mistakes: list[str]
    # The file of all the cases, with what each mistake returns on them, and its digest.
    file: Path
    digest: str

    def to_complete(self, cases: int | None = None) -> str:
        """The starter, then its first examples to try it on."""
        blocks = [self.starter]
        for case in self.cases[:cases]:
            shown = [f"{number:.4g}" for number in case.expected]
            rounded = "" if list(map(float, shown)) == case.expected else ", arrondi"
            call = case.call
            if self.language == "python":
                call = f"print({call})".replace("\n", "\n" + " " * len("print("))
            blocks.append(f"# Résultat attendu{rounded} : {', '.join(shown)}\n{call}")
        return "\n\n".join(blocks)


@dataclass(frozen=True)
class Workshop:
    id: str
    versions: dict[str, Version]


def _makers() -> list[str]:
    """The code that computes answers, and the environment, whose folder is named after its pins."""
    files = [*trials.HERE.glob("*.py"), *trials.HERE.glob("*.R"), *trials.SCRIPTS.values()]
    return [sys.prefix, *map(file_digest, sorted(files))]


def _key(source: Source, makers: list[str]) -> str:
    programs = [asdict(program) for program in source.programs.values()]
    return hashlib.sha256(json.dumps([makers, programs]).encode()).hexdigest()


def _file(source: Source, language: str, folder: Path) -> Path:
    return folder / f"{source.id}.{language}.json"


def _is_kept(source: Source, note: Note | None, key: str, folder: Path) -> bool:
    """False if the files are missing, damaged, or made from other code."""
    if not note or note["key"] != key:
        return False
    return all(
        file_digest(_file(source, language, folder)) == note[language]["digest"]
        for language in source.programs
    )


def _workshop(source: Source, note: Note, folder: Path) -> Workshop:
    versions = {
        language: Version(
            language,
            program.function,
            program.starter,
            program.solution,
            [Case(call, note[language]["expected"][call]) for call in program.examples],
            program.mistakes,
            _file(source, language, folder),
            note[language]["digest"],
        )
        for language, program in source.programs.items()
    }
    return Workshop(source.id, versions)


def _compute(sources: list[Source], makers: list[str], folder: Path) -> dict[str, Note]:
    """Writes the files of these workshops, and returns their notes by identifier."""
    # Most builds compute nothing, and need not load the generators.
    from cours.workshops.answers import compute

    notes = {}
    for source, by_language in zip(sources, compute(sources), strict=True):
        note: Note = {"key": _key(source, makers)}
        for language, answers in by_language.items():
            expected = dict(zip(answers.calls, answers.expected, strict=True))
            cases = [asdict(Case(*pair)) for pair in expected.items()]
            file = _file(source, language, folder)
            content = {"cases": cases, "mistakes": answers.mistakes}
            write_if_changed(file, json.dumps(content, separators=(",", ":")))
            note[language] = {
                "digest": file_digest(file),
                "expected": {call: expected[call] for call in source.programs[language].examples},
            }
        notes[source.id] = note
    return notes


def load(sources: list[Source], project: Project) -> list[Workshop]:
    """The workshops with their answers. Those that are not kept are computed first, together."""
    if not sources:
        return []
    folder, makers, notes = project.state_dir / FOLDER, _makers(), project.memos.table(NOTES)
    missing = [s for s in sources if not _is_kept(s, notes.get(s.id), _key(s, makers), folder)]
    if missing:
        print(f"cours: computing the cases of {len(missing)} workshop(s)", file=sys.stderr)
        notes |= _compute(missing, makers, folder)
        project.memos.keep_table(NOTES, notes)
    return [_workshop(source, notes[source.id], folder) for source in sources]


def forget_all_but(sources: list[Source], state_dir: Path) -> None:
    """Removes the files of workshops that the book no longer has."""
    names = {source.id for source in sources}
    for path in (state_dir / FOLDER).glob("[!.]*"):
        if path.name.partition(".")[0] not in names:
            path.unlink(missing_ok=True)
