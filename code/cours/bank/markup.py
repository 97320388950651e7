"""Turns the Markdown of many draws into HTML or Typst, in one call to Pandoc."""

import re
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

from cours.bank.catalogue import TYPOGRAPHY
from cours.bank.draws import Draw
from cours.bank.exercise import Question

READER = "commonmark+tex_math_dollars+pipe_tables+fenced_divs+smart"
BREAK = "FINDUFRAGMENT"
WRITERS = {
    "site": ["--to=html", "--katex"],
    "moodle": ["--to=html", "--mathjax", "--syntax-highlighting=none"],
    "paper": ["--to=typst"],
}
DECIMALS = ("", "une décimale", "deux décimales", "trois décimales", "quatre décimales")


def form_of(question: Question) -> str:
    """What a student is told of the answer to give."""
    if question.options:
        return "une seule réponse"
    return DECIMALS[question.decimals] or "nombre entier"


def _texts(draw: Draw) -> Iterator[str]:
    yield from (draw.exercise.title, draw.statement, *draw.questions, *draw.solutions)
    for question in draw.exercise.questions:
        yield from (question.partial, *question.options.values())


def convert(draws: Iterable[Draw], medium: str, language: str = "") -> dict[str, str]:
    """Maps each text of these draws to its markup, for a medium of WRITERS.

    With a `language`, "python" or "r", the other's listings are left out.
    """
    texts = list(dict.fromkeys(text for draw in draws for text in _texts(draw)))
    filters = [f"--lua-filter={path}" for path in (Path(__file__).with_suffix(".lua"), TYPOGRAPHY)]
    options = [f"--from={READER}", "--wrap=none", "--columns=10000", f"--metadata=only:{language}"]
    output = subprocess.run(
        ["pandoc", *options, *filters, *WRITERS[medium]],
        input=f"\n\n{BREAK}\n\n".join(texts),
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    ).stdout
    parts = re.split(rf"(?:<p>)?{BREAK}(?:</p>)?", output)
    return dict(zip(texts, map(str.strip, parts), strict=True))


def inline(html: str) -> str:
    """The content of a single paragraph."""
    return html.removeprefix("<p>").removesuffix("</p>")
