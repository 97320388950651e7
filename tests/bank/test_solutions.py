"""The arithmetic that the worked solutions print is right, as a reader would redo it."""

import math
import re
from contextlib import suppress
from itertools import islice, pairwise

from cours.bank import draws
from cours.bank.catalogue import CHAPTER_OF

FRACTION = r"\\frac\{((?:[^{}]|\{[^{}]*\})*)\}\{((?:[^{}]|\{[^{}]*\})*)\}"
TO_PYTHON = [
    (r"(?<=\d),(?=\d)", "."),
    (r"\u202f|\\left|\\right|[.,]\s*$", ""),
    ("−", "-"),
    (r"\\log_2 (\\frac\{\d+\}\{\d+\})", r"*log2(\1)"),
    (FRACTION, r"((\1)/(\2))"),
    (FRACTION, r"((\1)/(\2))"),
    (r"\\ln ([\d.]+)", r"log(\1)"),
    (r"\\times|\\,", "*"),
    (r"e\^", "exp"),
    (r"\\sqrt", "sqrt"),
    (r"\^", "**"),
    (r"\{", "("),
    (r"\}", ")"),
    (r"\)\s*\(", ")*("),
]
FUNCTIONS = {name: getattr(math, name) for name in ("exp", "log", "log2", "sqrt")}


def equalities(text):
    """Each (left, right, gap allowed) of the formulas, leaving out the sides that hold a letter."""
    for formula in re.findall(r"\$+([^$]+)\$+", text):
        sides = []
        for side in re.split(r"=|\\approx", formula):
            for pattern, replacement in TO_PYTHON:
                side = re.sub(pattern, replacement, side)
            with suppress(NameError, SyntaxError):
                sides.append((eval(side, dict(FUNCTIONS)), side.strip()))
        for (left, _), (right, written) in pairwise(sides):
            decimals = len(written.partition(".")[2]) if re.fullmatch(r"-?[\d.]+", written) else 3
            yield left, right, 10**-decimals if r"\approx" in formula else 1e-9


def is_right(text):
    return all(abs(left - right) <= gap for left, right, gap in equalities(text))


def test_a_lost_sign_is_seen():
    assert is_right(r"$1 / (1 + e^{−2,5}) \approx 0,924$")
    assert not is_right(r"$1 / (1 + e^{2,5}) \approx 0,924$")


def test_every_printed_equality_holds():
    checked = 0
    for name in CHAPTER_OF:
        for draw in islice(draws.stream(name, "solutions"), 30):
            for text in draw.solutions:
                assert is_right(text), text
                checked += len(list(equalities(text)))
    assert checked > 30 * 2 * len(CHAPTER_OF)
