"""Which exercises an exam holds, and the time that it states."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil
from random import Random

from cours.bank.catalogue import CHAPTER_OF, load

# Of an exam's time, the percentage that its exercises may fill. The rest is for rereading.
WORKING_PERCENT = 80
USUAL_MINUTES = 90


@dataclass(frozen=True)
class Preset:
    title: str
    chapters: range
    minutes: int


PRESETS = {
    "partiel": Preset("Examen partiel de classification", range(1, 6), 90),
    "final": Preset("Examen final de classification", range(1, 12), 120),
}


def work(names: Iterable[str]) -> int:
    return sum(load(name).minutes for name in names)


def time_for(names: Iterable[str]) -> int:
    """The minutes to state for these exercises, rounded up to five."""
    return 5 * ceil(work(names) * 100 / (5 * WORKING_PERCENT))


def fits(names: Iterable[str], minutes: int) -> bool:
    return work(names) * 100 <= minutes * WORKING_PERCENT


def of_chapters(chapters: Iterable[int]) -> list[str]:
    return [name for name, chapter in CHAPTER_OF.items() if chapter in chapters]


def shortest(chapters: Iterable[int]) -> list[str]:
    """The quickest exercise of each chapter."""
    return [min(of_chapters([each]), key=lambda name: load(name).minutes) for each in chapters]


def usual_time(chapters: list[int]) -> int:
    """USUAL_MINUTES, unless these chapters need more or cannot fill them."""
    return max(time_for(shortest(chapters)), min(USUAL_MINUTES, time_for(of_chapters(chapters))))


def choose(chapters: list[int], minutes: int, seed: int) -> list[str]:
    """One exercise of each chapter, then a second of each and so on while they fit, in book order.

    The shortest of each chapter must fit.
    """
    chance, chosen = Random(f"paper {seed}"), list[str]()
    order = chance.sample(chapters, len(chapters))
    while True:
        before = len(chosen)
        for chapter in order:
            served = {chapter, *(CHAPTER_OF[name] for name in chosen)}
            reserved = shortest(each for each in chapters if each not in served)
            unused = [name for name in of_chapters([chapter]) if name not in chosen]
            if fitting := [name for name in unused if fits([*chosen, name, *reserved], minutes)]:
                chosen.append(chance.choice(fitting))
        if len(chosen) == before:
            return [name for name in CHAPTER_OF if name in chosen]
