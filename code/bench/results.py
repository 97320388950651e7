"""What the benchmark prints. Each figure goes out as soon as it is known."""

import textwrap
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

import click

from bench.measure import Cost, Failure, median_wall, summary


def figure(label: str, costs: Sequence[Cost], ours: Sequence[Cost] = ()) -> None:
    ratio = f"  {median_wall(costs) / median_wall(ours):.2f} times ours" if ours else ""
    click.echo(f"  {label:30}{summary(costs)}{ratio}")


@dataclass
class Results:
    # By row, then by chapter, which is "" for the whole book.
    ours: dict[str, dict[str, list[Cost]]] = field(default_factory=dict)
    ratios: dict[str, float] = field(default_factory=dict)
    failed: list[str] = field(default_factory=list)

    def compare(self, row: str, chapter: str, ours: list[Cost], stock: list[Cost]) -> float:
        self.ours.setdefault(row, {})[chapter] = ours
        click.echo(f"{row}, {chapter or 'whole book'}")
        figure("ours", ours)
        figure("stock", stock, ours)
        return median_wall(stock) / median_wall(ours)

    def conclude(self, row: str, ratio: float) -> None:
        self.ratios[row] = ratio
        click.echo(f"{row}: {ratio:.2f}\n")

    @contextmanager
    def attempt(self, what: str) -> Iterator[None]:
        """An hour of other figures must not go with one that fails."""
        try:
            yield
        except Exception as error:
            self.failed.append(what)
            reason = str(error) if isinstance(error, Failure) else traceback.format_exc()
            click.echo(f"FAILED {what}\n{textwrap.indent(reason, '  | ')}\n")

    def recap(self) -> None:
        if self.failed:
            click.echo(f"failed, {'; '.join(self.failed)}")
        for row, ratio in self.ratios.items():
            click.echo(f"{row}: {ratio:.2f}")
