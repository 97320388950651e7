"""The book as data: its chapters, what their code gave, and each quote joined to its value."""

import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from chiffres.base.files import digest
from chiffres.base.findings import Finding
from chiffres.book.outputs import Shown, shown_by
from chiffres.book.quotations import Quotation
from chiffres.book.values import Values
from chiffres.kernel.protocol import Event
from chiffres.parse.blocks import Chapter, Chunk
from chiffres.parse.markup import Mark, Passage, Quote
from chiffres.parse.paragraphs import EMBED
from chiffres.project.configuration import Project
from chiffres.run.results import Result
from chiffres.run.units import Unit, options_in


@dataclass
class Book:
    """A project's chapters, results and values. `open_book` fills one, and hooks receive it.

    def woven(book):
        print(book.values.get("model.accuracy", "r").value)
    """

    project: Project
    all_chapters: list[Chapter]
    # The chapters to check. The others run only if these need their values.
    chapters: list[Chapter]
    values: Values = field(default_factory=Values)
    units: list[Unit] = field(default_factory=list)
    results: dict[Unit, Result] = field(default_factory=dict)
    # Units whose data is not on this machine, with the files they lack.
    not_recomputed: dict[Unit, list[str]] = field(default_factory=dict)
    events: dict[Chunk, list[Event]] = field(default_factory=dict)
    # For each chunk with an `in-r` option, its events with R's variables.
    drawn_in_r: dict[Chunk, list[Event]] = field(default_factory=dict)
    quotations: dict[Quote, Quotation] = field(default_factory=dict)
    # The findings that stop any build, previews included.
    faults: list[Finding] = field(default_factory=list)
    notices: list[Finding] = field(default_factory=list)
    # False if a unit failed. Unknown names and false claims are then not reported: it causes them.
    has_all_values: bool = True
    _results_digests: dict[Chapter, str] = field(default_factory=dict, init=False, repr=False)
    _states: dict[Chapter, str] = field(default_factory=dict, init=False, repr=False)

    @property
    def is_whole(self) -> bool:
        """Whether every chapter is checked."""
        return len(self.chapters) == len(self.all_chapters)

    @cached_property
    def chapter_names(self) -> set[str]:
        """The names of the chapters to check."""
        return {chapter.name for chapter in self.chapters}

    @cached_property
    def passages(self) -> list[Passage]:
        """Those of the chapters to check, in reading order."""
        return [passage for chapter in self.chapters for passage in chapter.passages]

    @cached_property
    def marks(self) -> list[Mark]:
        return [mark for chapter in self.chapters for mark in chapter.marks]

    def embedded_in(self, chapter: Chapter) -> list[Chapter]:
        """The other chapters from which this one embeds a cell."""
        # A path that starts with a slash is from the project's root.
        folder = posixpath.dirname(f"/{chapter.name}")
        paths = (posixpath.join(folder, name) for name, _ in EMBED.findall(chapter.text))
        names = {posixpath.normpath(path)[1:] for path in paths} - {chapter.name}
        return [other for other in self.all_chapters if other.name in names]

    def quotations_of(self, quotes: Iterable[Quote]) -> list[Quotation]:
        """The quotations of these quotes. A quote that has a fault has none."""
        return [self.quotations[quote] for quote in quotes if quote in self.quotations]

    def outputs_by_format(
        self, chunk: Chunk, chapter: Chapter, in_r: bool = False
    ) -> Iterator[list[Shown]]:
        """What the chunk shows in each format. `in_r` gives what it draws with R's variables."""
        events = (self.drawn_in_r if in_r else self.events).get(chunk, [])
        for rank, format in enumerate(chapter.formats.values()):
            yield list(shown_by(events, options_in(format, chunk), rank))

    def results_of(self, chapter: Chapter) -> dict[Unit, Result]:
        """The results of this chapter's units."""
        return {
            unit: result for unit, result in self.results.items() if unit.chapter == chapter.name
        }

    def results_digest(self, chapter: Chapter) -> str:
        """A digest of all that this chapter's code gave."""
        if chapter not in self._results_digests:
            results = self.results_of(chapter).values()
            in_r = [self.drawn_in_r.get(chunk) for chunk in chapter.chunks]
            self._results_digests[chapter] = digest([(r.steps, r.page) for r in results], in_r)
        return self._results_digests[chapter]

    def state_of(self, chapter: Chapter) -> str:
        """A digest of its text, options and results, without the values of other chapters."""
        if chapter not in self._states:
            self._states[chapter] = digest(
                *(chapter.name, chapter.text, chapter.files, chapter.formats),
                repr([chunk.options for chunk in chapter.chunks]),
                self.results_digest(chapter),
                *(self.project.config, repr(self.project.variables)),
            )
        return self._states[chapter]
