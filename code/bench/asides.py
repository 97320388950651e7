"""Stock's other ways, given beside a row's ratio: knitr's chunk cache, and inline code."""

import re
from collections import Counter

import click

from bench.edits import OUTPUTS, PROSE, STEM, text_in
from bench.measure import Failure
from bench.results import Results, figure
from bench.rows import CHUNK_ROWS, Target
from bench.sides import Side, copy_of
from bench.stock import INLINE, KNITR, stop_caching_python
from chiffres.book.contents import Book

# An object's address changes with each run, and a long repr may lose its "0".
ADDRESS = re.compile(r"x[0-9a-f]{8,}")
ERROR = re.compile(r"\b\w*Error\b: .*")


def _printed(side: Side, chapter: str) -> Counter[str]:
    words = ADDRESS.sub("", text_in(side.html(chapter), OUTPUTS)).split()
    return Counter(word for word in words if not word.startswith(STEM.upper()))


def _say_what_differs(before: Counter[str], after: Counter[str]) -> None:
    if before != after:
        lost, gained = (" ".join(words)[:200] for words in (before - after, after - before))
        click.echo(f"  its outputs DIFFER from a run from the top, losing [{lost}] for [{gained}]")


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
                costs = [side.after([edit]) for _ in range(repeat)]
            except Failure as failure:
                if CHUNK_ROWS[row] != "python":
                    raise
                reason = "".join(ERROR.findall(str(failure))[-1:]) or failure
                click.echo(f"  {label:30}FAILS, {reason}")
                # knitr restores R's variables, and none of Python's.
                stop_caching_python(side.folder / target.chapter)
                label = "knitr, R chunks alone cached"
                costs = [side.after([edit]) for _ in range(repeat)]
            figure(label, costs, results.ours[row][target.chapter])
            _say_what_differs(printed, _printed(side, target.chapter))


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
