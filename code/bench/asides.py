"""Stock's other ways, given beside a row's ratio: knitr's chunk cache, and inline code."""

import re

import click

from bench.edits import OUTPUTS, PROSE, STEM, Edit, text_in
from bench.measure import Cost, Failure
from bench.results import Results, figure
from bench.rows import CHUNK_ROWS, Target
from bench.sides import Side, copy_of
from bench.stock import INLINE, KNITR, stop_caching_python
from chiffres.book import Book

ERROR = re.compile(r"\b\w*Error\b: .*")


def _printed(side: Side, chapter: str) -> list[str]:
    words = text_in(side.html(chapter), OUTPUTS).split()
    return [word for word in words if not word.startswith(STEM.upper())]


def _same_outputs_after(side: Side, edit: Edit, printed: list[str]) -> Cost:
    cost = side.after([edit])
    if _printed(side, edit.chapter) != printed:
        raise Failure("a wrong page, whose outputs differ from those of a run from the top")
    return cost


def _knitr(book: Book, target: Target, repeat: int, results: Results) -> None:
    # R first, while the Python chunks are still cached.
    rows = [row for row in reversed(CHUNK_ROWS) if row in results.ratios]
    with copy_of(book, KNITR) as side:
        click.echo(f"untimed, knitr first runs {target.chapter}")
        side.page(target.chapter)
        printed = _printed(side, target.chapter)
        for row in rows:
            edit, label = target.chunks[row], "knitr, every chunk cached"
            click.echo(f"beside {row}, {target.chapter}")
            try:
                costs = [_same_outputs_after(side, edit, printed) for _ in range(repeat)]
            except Failure as failure:
                if CHUNK_ROWS[row] != "python":
                    raise
                reason = "".join(ERROR.findall(str(failure))[-1:]) or failure
                click.echo(f"  {label:30}FAILS, {reason}")
                # knitr restores R's variables, and none of Python's.
                stop_caching_python(side.folder / target.chapter)
                label = "knitr, R chunks alone cached"
                costs = [_same_outputs_after(side, edit, printed) for _ in range(repeat)]
            figure(label, costs, results.ours[row][target.chapter])


def _inline(book: Book, target: Target, repeat: int, results: Results) -> None:
    with copy_of(book, INLINE) as side:
        # Any page without code builds Quarto's index, which the first edit must not pay for.
        side.page(next(chapter.name for chapter in book.chapters if not chapter.chunks))
        costs = [side.after([target.prose]) for _ in range(repeat)]
        if "{python}" in text_in(side.html(target.chapter), PROSE):
            raise Failure("inline code was published, and not run")
    click.echo(f"beside prose, {target.chapter}")
    figure("stock, numbers as inline code", costs, results.ours["prose"][target.chapter])


def run(book: Book, targets: list[Target], repeat: int, results: Results) -> None:
    for name, rows, aside in (("knitr", CHUNK_ROWS, _knitr), ("inline code", ["prose"], _inline)):
        for target in targets if results.ratios.keys() & rows else ():
            with results.attempt(f"{name} on {target.chapter}"):
                aside(book, target, repeat, results)
                click.echo()
