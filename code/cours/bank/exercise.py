"""What the source of an exercise is made of. Its texts are templates: see templates.py."""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import Any

Values = dict[str, Any]
# For each number of decimals asked, the accepted gap to the exact answer.
TOLERANCES = {0: 0.0, 1: 0.1, 2: 0.01, 3: 0.002, 4: 0.0002}
YES_NO = {"oui": "Oui", "non": "Non"}


class UnfitDrawError(Exception):
    """The data has a tie or an empty case, or is easier or harder than other draws."""


def require(*conditions: object) -> None:
    """In an exercise's `draw`: has the data drawn again unless all the conditions hold."""
    if not all(conditions):
        raise UnfitDrawError


def distinct(numbers: list[Any]) -> bool:
    """Whether there is no tie, the last bits of a float aside."""
    return len({round(number, 9) for number in numbers}) == len(numbers)


def named(word: str, letters: str) -> dict[str, str]:
    """Options such as {"A": "L'arbre A", "B": "L'arbre B"}."""
    return {letter: f"{word} {letter}" for letter in letters}


@dataclass(frozen=True)
class Question:
    """`answer` names a drawn value: a number, or one of the keys of `options`.

    The table of answers shows that key, so it is a short word.
    A question worth several points says in `partial` what earns one of them.
    """

    answer: str
    text: str
    solution: str
    decimals: int = 3
    options: dict[str, str] = field(default_factory=dict)
    points: int = 1
    partial: str = ""

    @property
    def tolerance(self) -> float:
        return TOLERANCES[self.decimals]


@dataclass(frozen=True)
class Exercise:
    """`draw` returns every value that the texts and the answers name.

    `minutes` is the time that a student is expected to need, with a calculator.
    """

    title: str
    minutes: int
    draw: Callable[[Random], Values]
    statement: str
    questions: list[Question]

    @property
    def points(self) -> int:
        return sum(question.points for question in self.questions)
