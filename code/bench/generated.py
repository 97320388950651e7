"""A generated book that nothing was tuned on, to see how the tool's own cost grows."""

import random
from pathlib import Path

import click

from bench.edits import CODE, PROSE, Edit
from bench.results import figure
from bench.sides import Side, temporary
from chiffres.adoption.init import init

QUOTES_PER_CHAPTER = 100
SIZES = (10, 100)
WORDS = "le un score modèle jeu pli seuil classe mesure donne reste dépasse selon avec sans et"


def _chapter(number: int, chapters: int, draws: random.Random) -> str:
    """About three pages of prose, whose quotes reach into any chapter."""
    code = f"for i in range({QUOTES_PER_CHAPTER}):\n    record(f'c{number}.v{{i}}', (i + 1) / 137)"
    lines = [f"# Chapitre {{#sec-c{number}}}\n\n```{{python}}\n{code}\n```\n"]
    for index in range(QUOTES_PER_CHAPTER):
        name = f"c{draws.randrange(chapters)}.v{index}"
        words = " ".join(draws.choices(WORDS.split(), k=12))
        claim = f'[positif]{{.claim if="{name} > 0"}}.\n' if index % 5 == 4 else "$x_i^2$."
        lines.append(f"{words} {{{{< val {name} pct2 >}}}} {claim}")
    return "\n".join(lines)


def generate(folder: Path, chapters: int) -> None:
    draws = random.Random(chapters)
    names = ["index.qmd", *(f"c{number}.qmd" for number in range(1, chapters))]
    for number, name in enumerate(names):
        (folder / name).write_text(_chapter(number, chapters, draws), encoding="utf-8")
    config = f"project: {{type: book}}\nlang: fr\nbook: {{title: Essai, chapters: {names}}}\n"
    (folder / "_quarto.yml").write_text(config)
    init(folder)


def growth(chapters: int, repeat: int) -> None:
    click.echo(f"{chapters} chapters, {chapters * QUOTES_PER_CHAPTER} quoted values")
    with temporary(Side) as side:
        side.folder.mkdir()
        generate(side.folder, chapters)
        # What changes the state that it starts from runs once.
        for label, command, runs in (
            ("scan", "chiffres scan .", repeat),
            ("accept, empty cache", "chiffres accept", 1),
            ("check --sources", "chiffres check --sources", repeat),
            ("quarto render", "quarto render", repeat),
            ("check", "chiffres check", repeat),
            ("build, first", "chiffres build", 1),
            ("build, nothing changed", "chiffres build", repeat),
        ):
            figure(label, [side.run(*command.split()) for _ in range(runs)])
        middle = f"c{chapters // 2}.qmd"
        # The gate would stop a build whose outputs have changed, so this code prints nothing.
        for label, edit in (
            ("build after one word", Edit(middle, "\n```\n", " ", " {}", PROSE)),
            ("build after a chunk edit", Edit(middle, "```{python}", "for ", "{} = None\n", CODE)),
        ):
            costs = [
                side.after([edit], lambda: side.run("chiffres", "build")) for _ in range(repeat)
            ]
            figure(label, costs)
