"""Draws an exercise's data, for the site or for an exam. No draw serves both."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from random import Random

from cours.bank.catalogue import load
from cours.bank.exercise import Exercise, UnfitDrawError, Values
from cours.bank.templates import fill

ON_THE_SITE = 12
MOST_TRIES = 20_000


@dataclass(frozen=True)
class Draw:
    """An exercise with its data. Its texts are Markdown, and its lists follow the questions."""

    exercise: Exercise
    values: Values

    @property
    def statement(self) -> str:
        return fill(self.exercise.statement, self.values)

    @property
    def questions(self) -> tuple[str, ...]:
        return tuple(fill(question.text, self.values) for question in self.exercise.questions)

    @property
    def solutions(self) -> tuple[str, ...]:
        return tuple(fill(question.solution, self.values) for question in self.exercise.questions)

    @property
    def answers(self) -> tuple[float, ...]:
        """Each is a number, or the place of the right option, from 0."""
        return tuple(
            list(question.options).index(str(self.values[question.answer]))
            if question.options
            else round(self.values[question.answer], 11)
            for question in self.exercise.questions
        )


def stream(name: str, seed: str) -> Iterator[Draw]:
    """Fit draws, always the same for one seed. Raises RuntimeError when the tries run out."""
    exercise, chance = load(name), Random(f"{name} {seed}")
    failures = 0
    while failures < MOST_TRIES:
        failures += 1
        with suppress(UnfitDrawError):
            yield Draw(exercise, exercise.draw(chance))
            failures = 0
    raise RuntimeError(f"{name}: no fit draw in {MOST_TRIES} tries; loosen its `require`")


def _unlike(name: str, seed: str, public: list[Draw]) -> Iterator[Draw]:
    """Draws whose data never repeats, and whose answers are not those of a public draw."""
    known, seen = {draw.answers for draw in public}, set()
    for draw in islice(stream(name, seed), MOST_TRIES):
        text = (draw.statement, draw.questions)
        if text not in seen and draw.answers not in known:
            seen.add(text)
            yield draw
    raise RuntimeError(f"{name}: only {len(seen)} different draws; widen its ranges")


def for_site(name: str) -> list[Draw]:
    return list(islice(_unlike(name, "site", []), ON_THE_SITE))


def for_exam(name: str, seed: int, copies: int) -> list[Draw]:
    """One for each copy. Asking for more copies leaves the first ones as they were."""
    return list(islice(_unlike(name, f"exam {seed}", for_site(name)), copies))
