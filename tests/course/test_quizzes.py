"""A reader who knows nothing must not be able to guess a quiz's right option."""

import re

import pytest
from scipy.stats import binomtest

# Each guess takes a question's options and the previous key, and gives the options that it bets on.
GUESSES = {
    "the shortest": lambda options, _: of_length(options, min),
    "the longest": lambda options, _: of_length(options, max),
    "the middle length": lambda options, _: of_length(options, lambda sizes: sorted(sizes)[1]),
    "the first": lambda options, _: [0],
    "the last": lambda options, _: [len(options) - 1],
    "the previous key": lambda options, previous: [] if previous is None else [previous],
}


def of_length(options, choose):
    sizes = [len(option) for option in options]
    return [place for place, size in enumerate(sizes) if size == choose(sizes)]


def questions(text):
    """Each question's options, its key, and the key before it. A quoted value counts as a number."""
    previous = None
    for question in re.sub(r"\{\{< val .*?>\}\}", "12 %", text).split("{.question")[1:]:
        marks, options = zip(*re.findall(r"(?m)^- \[(.)\] (.+)", question), strict=True)
        key = marks.index("x")
        yield [re.sub(r"\{\.[^{}]*\}", "", option) for option in options], key, previous
        previous = key


@pytest.mark.parametrize("name", GUESSES)
def test_a_blind_guess_wins_about_one_time_in_three(book, name):
    """Too seldom is a fault too: the reader would then rule that option out."""
    wins = [
        bets == [key]
        for chapter in book.chapters
        for options, key, previous in questions(chapter.text)
        if len(bets := GUESSES[name](options, previous)) == 1
    ]
    assert binomtest(sum(wins), len(wins), 1 / 3).pvalue > 0.02, f"{sum(wins)} of {len(wins)}"
