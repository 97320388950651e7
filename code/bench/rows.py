"""The rows of the benchmark: each is one piece of an author's day, done on both sides."""

import shutil
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

import click

from bench import preview
from bench.edits import Edit, last_chunk, rewording
from bench.measure import Cost, Failure
from bench.results import Results
from bench.sides import Side
from chiffres.book.contents import Book
from chiffres.run.store import Store

# In the order that lets each start from what the one before left.
ROWS = ("cold", "noop", "render", "site", "prose", "chunk", "chunk-r", "preview")
CHUNK_ROWS = {"chunk": "python", "chunk-r": "r"}
NEED_WHOLE_BOOK = {"noop", "render", "site", "preview"}


@dataclass(frozen=True)
class Target:
    chapter: str
    prose: Edit
    # By row.
    chunks: dict[str, Edit]


def targets(book: Book) -> list[Target]:
    """The heaviest chapter and the median one, by the time that their units last took."""
    store, found = Store(book.project), []
    for chapter in book.chapters:
        chunks = {row: e for row, lang in CHUNK_ROWS.items() if (e := last_chunk(chapter, lang))}
        if (prose := rewording(chapter)) and len(chunks) == len(CHUNK_ROWS):
            units = (unit for unit in book.units if unit.chapter == chapter.name)
            seconds = sum(map(store.expected_seconds, units))
            found.append((seconds, Target(chapter.name, prose, chunks)))
    if len(found) < 2:
        raise Failure("the benchmark needs two chapters with prose, Python and R")
    found.sort(key=lambda pair: -pair[0])
    return [found[0][1], found[len(found) // 2][1]]


@dataclass
class ColdRow:
    results: Results
    ours: list[Cost] = field(default_factory=list)
    stock: list[Cost] = field(default_factory=list)

    def add_round(self, ours: Side, stock: Side) -> None:
        # Ours last, so that its checkpoints do not age while stock builds.
        stock_cost, our_cost = stock.build(), ours.build()
        self.stock.append(stock_cost)
        self.ours.append(our_cost)
        self.results.conclude("cold", self.results.compare("cold", "", self.ours, self.stock))


@dataclass
class WarmRows:
    rows: Collection[str]
    repeat: int
    targets: list[Target]
    ours: Side
    stock: Side
    results: Results

    def warm_up(self, book: Book) -> None:
        """In place of a cold build. The chapters to edit run here, and leave their checkpoints."""
        store, chapters = Store(book.project), [target.chapter for target in self.targets]
        edited = [unit for unit in book.units if unit.chapter in chapters]
        rerun = [store.folder(unit).name for unit in edited if CHUNK_ROWS.keys() & self.rows]
        cache = self.ours.folder / store.cache_dir.relative_to(book.project.root)
        shutil.copytree(store.cache_dir, cache, ignore=lambda *_: rerun)
        is_whole = bool(NEED_WHOLE_BOOK.intersection(self.rows))
        click.echo(f"untimed, each side first builds {'the book' if is_whole else 'both pages'}\n")
        for side in (self.stock, self.ours):
            if is_whole:
                side.build()
            else:
                for chapter in chapters:
                    side.page(chapter)

    def run(self) -> None:
        for rows, work in (
            (["noop", "render"], self.unchanged),
            (["site"], self.site),
            (["prose"], self.prose),
            (list(CHUNK_ROWS), self.chunks),
            (["preview"], self.preview),
        ):
            if wanted := [row for row in rows if row in self.rows]:
                with self.results.attempt(" and ".join(wanted)):
                    work()

    def unchanged(self) -> None:
        """Stock has one command for both rows."""
        ours: dict[str, list[Cost]] = {row: [] for row in ("noop", "render") if row in self.rows}
        if "noop" in ours:
            ours["noop"] = [self.ours.build() for _ in range(self.repeat)]
        stock = []
        for _ in range(self.repeat):
            stock.append(self.stock.render())
            if "render" in ours:
                ours["render"].append(self.ours.render())
        for row, costs in ours.items():
            self.results.conclude(row, self.results.compare(row, "", costs, stock))

    def _reworded(self, row: str, timed: Callable[[Side, Edit], Cost]) -> None:
        ratios = []
        for target in self.targets:
            ours, stock = [], []
            for _ in range(self.repeat):
                ours.append(timed(self.ours, target.prose))
                stock.append(timed(self.stock, target.prose))
            ratios.append(self.results.compare(row, target.chapter, ours, stock))
        self.results.conclude(row, min(ratios))

    def site(self) -> None:
        if "render" in self.rows:
            click.echo("untimed, we first build the site, since a plain render has replaced it")
            self.ours.site()
        self._reworded("site", lambda side, edit: side.after([edit], side.site))

    def prose(self) -> None:
        self._reworded("prose", lambda side, edit: side.after([edit]))

    def _chunks_of(self, target: Target) -> dict[str, float]:
        """The first edit at each place, as the rows `first` and `first-r`, then repeated edits.

        Jupyter runs the whole chapter after any edit to its code, so one run serves both languages.
        """
        edits = {row: edit for row, edit in target.chunks.items() if row in self.rows}
        ratios = {}
        for kind, runs in (("first", 1), ("chunk", self.repeat)):
            ours: dict[str, list[Cost]] = {row.replace("chunk", kind): [] for row in edits}
            stock = []
            for _ in range(runs):
                for costs, edit in zip(ours.values(), edits.values(), strict=True):
                    costs.append(self.ours.after([edit]))
                stock.append(self.stock.after(list(edits.values())))
            for row, costs in ours.items():
                ratios[row] = self.results.compare(row, target.chapter, costs, stock)
        return ratios

    def chunks(self) -> None:
        heaviest, middle = self.targets
        ratios = self._chunks_of(heaviest)
        self.results.ratios |= ratios
        with self.results.attempt(f"chunk edits on {middle.chapter}"):
            self._chunks_of(middle)
        for row, ratio in ratios.items():
            self.results.conclude(row, ratio)

    def _previewed(self, side: Side) -> list[list[Cost]]:
        with preview.serving(side) as port:
            return [
                [preview.save_to_reload(side, port, target.prose) for _ in range(self.repeat)]
                for target in self.targets
            ]

    def preview(self) -> None:
        """One server at a time, since each polls its files."""
        costs = zip(
            self.targets, self._previewed(self.ours), self._previewed(self.stock), strict=True
        )
        ratios = [self.results.compare("preview", t.chapter, *both) for t, *both in costs]
        self.results.conclude("preview", min(ratios))
