"""Keeps each workshop's cases and answers, so that only a change to its code computes them again.

`<id>.<language>.json` is what the page fetches. `<id>.note` says what those two were made from,
and holds the little that a build needs of them.
"""

import hashlib
import json
import sys
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from chiffres import file_digest, write_if_changed
from cours.workshops import trials
from cours.workshops.markup import Source

FOLDER = "essais"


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


def _kept(source: Source, key: str, folder: Path) -> Workshop | None:
    """None if the files are missing, damaged, or made from other code."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        note = json.loads((folder / f"{source.id}.note").read_bytes())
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
        if note["key"] == key and all(file_digest(v.file) == v.digest for v in versions.values()):
            return Workshop(source.id, versions)
    return None


def _compute(sources: list[Source], makers: list[str], folder: Path) -> None:
    # Most builds compute nothing, and need not load the generators.
    from cours.workshops.answers import compute

    for source, by_language in zip(sources, compute(sources), strict=True):
        note: dict[str, Any] = {"key": _key(source, makers)}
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
        write_if_changed(folder / f"{source.id}.note", json.dumps(note))


def load(sources: list[Source], state_dir: Path) -> list[Workshop]:
    """The workshops with their answers. Those that are not kept are computed first, together."""
    if not sources:
        return []
    folder, makers = state_dir / FOLDER, _makers()
    kept = [_kept(source, _key(source, makers), folder) for source in sources]
    if missing := [source for source, found in zip(sources, kept, strict=True) if not found]:
        print(f"cours: computing the cases of {len(missing)} workshop(s)", file=sys.stderr)
        _compute(missing, makers, folder)
        kept = [_kept(source, _key(source, makers), folder) for source in sources]
    return [workshop for workshop in kept if workshop]


def forget_all_but(sources: list[Source], state_dir: Path) -> None:
    """Removes the files of workshops that the book no longer has."""
    names = {source.id for source in sources}
    for path in (state_dir / FOLDER).glob("[!.]*"):
        if path.name.partition(".")[0] not in names:
            path.unlink(missing_ok=True)
