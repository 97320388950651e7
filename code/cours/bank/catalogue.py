"""The exercises by name, and the files that they come from."""

from functools import cache
from importlib import import_module
from pathlib import Path

from chiffres import file_digest
from cours.bank.exercise import Exercise
from cours.exercices import BY_CHAPTER

ROOT = Path(__file__).parents[3]
FOLDER = ROOT / "code/cours/exercices"
TYPOGRAPHY = ROOT / "theme/filters/typography.lua"
# The number of each exercise's chapter, in the book's order.
CHAPTER_OF = {name: rank for rank, names in enumerate(BY_CHAPTER.values(), 1) for name in names}


def source_of(name: str) -> Path:
    return FOLDER / f"{name.replace('-', '_')}.py"


@cache
def load(name: str) -> Exercise:
    exercise: Exercise = import_module(f"cours.exercices.{source_of(name).stem}").EXERCISE
    return exercise


def digests() -> list[str]:
    """Those of every file that a draw or its text depends on."""
    files = [*FOLDER.glob("*.py"), *Path(__file__).parent.glob("*.*"), TYPOGRAPHY]
    return [file_digest(path) for path in sorted(files)]
