import signal
import sys
from collections.abc import Collection
from pathlib import Path

import click

from bench import asides, generated
from bench.measure import Failure
from bench.results import Results
from bench.rows import ROWS, ColdRow, WarmRows, targets
from bench.sides import copy_of
from bench.stock import BEST
from chiffres.book.pipeline import open_book
from chiffres.project.configuration import Project


def compare(rows: Collection[str], repeat: int, repeat_asides: int, results: Results) -> None:
    """The slowest figures come last, so that a run cut short has most of its rows."""
    book = open_book(Project.find(Path.cwd()))
    if book.faults or book.not_recomputed:
        raise click.ClickException("the book must build, with the no-show file in data/")
    book.project.call_hook("woven", book)
    edited, cold = targets(book), ColdRow(results)
    click.echo(f"heaviest chapter {edited[0].chapter}, middle chapter {edited[1].chapter}\n")
    with copy_of(book) as ours, copy_of(book, BEST) as stock:
        warm = WarmRows(rows, repeat, edited, ours, stock, results)
        if "cold" in rows:
            cold.add_round(ours, stock)
        else:
            warm.warm_up(book)
        warm.run()
    if repeat_asides:
        asides.run(book, edited, repeat_asides, results)
    for _ in range(repeat - 1 if "cold" in rows else 0):
        with results.attempt("cold"), copy_of(book) as ours, copy_of(book, BEST) as stock:
            cold.add_round(ours, stock)


@click.command()
@click.option("--row", "rows", multiple=True, type=click.Choice(ROWS), help="Default: all.")
@click.option("--repeat", default=3, type=click.IntRange(1), show_default=True)
@click.option(
    "--asides",
    "repeat_asides",
    type=click.IntRange(0),
    help="Runs of knitr's cache and of inline code; 0 leaves them out. Default: as --repeat.",
)
@click.option("--generated", "on_generated", is_flag=True, help="Time generated books instead.")
def main(rows: tuple[str, ...], repeat: int, repeat_asides: int | None, on_generated: bool) -> None:
    """Time our build and stock Quarto on the same chunks. Run it on an idle machine."""
    # As Ctrl-C does, so that the copies and their daemons go.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    results = Results()
    try:
        if on_generated:
            for chapters in generated.SIZES:
                with results.attempt(f"{chapters} chapters"):
                    generated.growth(chapters, repeat)
        else:
            compare(
                rows or ROWS, repeat, repeat if repeat_asides is None else repeat_asides, results
            )
    except Failure as failure:
        raise click.ClickException(str(failure)) from None
    finally:
        results.recap()
    sys.exit(bool(results.failed))


main(prog_name="./livre bench")
