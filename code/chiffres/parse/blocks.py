"""What a chapter is made of: metadata, prose, listings and chunks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath
from typing import Any

from chiffres.base.findings import Finding, Place
from chiffres.parse.code.literals import Literal
from chiffres.parse.markup import Mark, Passage, Quote
from chiffres.parse.options import Options
from chiffres.parse.source import Source
from chiffres.project.quarto import Format

LANGUAGES = ("python", "r")


@dataclass(eq=False)
class Code:
    """The text of a chunk or a listing. It starts at line `first` of `source`, counted from 0."""

    language: str
    text: str
    source: Source
    first: int
    # How many characters stand before each of its lines in the source, as in a list.
    indent: int = 0
    # If the tool wrote the text: the option that it stands for, which a finding shows.
    option: str = ""

    def place(self, line: int = 1, col: int = 1) -> Place:
        """The place in the source of this line and column of the text, both counted from 1."""
        return self.source.place(self.first + line - 1, self.indent + col)

    def locate(self, offset: int) -> Place:
        """The place in the source of this offset in the text."""
        in_text = Place.at("", self.text, offset)
        return self.place(in_text.line, in_text.col)


@dataclass(frozen=True)
class Declared:
    """An item of a chunk's `record` or `given` option."""

    # A leading dot stands for the chapter's prefix.
    name: str
    expression: str
    place: Place
    format: str = ""
    tolerance: float = 0
    # The reason why Python's and R's values are not compared, or "" if they are.
    differs: str = ""
    # For a given: the other tab need not have it.
    is_alone: bool = False


@dataclass(eq=False)
class Chunk:
    """An executable code block, with its options.

    labels = [c.label for c in chapter.chunks if c.shown and c.code.language == "r"]
    """

    code: Code
    place: Place
    # What stands before its opening fence, in a list or a block quote.
    prefix: str
    # The options written in it, with dashes for dots in their names, and the place of each.
    written: Options = field(default_factory=dict)
    option_places: dict[str, Place] = field(default_factory=dict)
    # The options written in it, completed with those of its page and the defaults.
    options: Options = field(default_factory=dict)
    # By option, and as "fig-subcap.0" for the items of a list.
    captions: dict[str, Passage] = field(default_factory=dict)
    # The opening fence and the option lines, with a stand-in for each caption: a caption may
    # quote values that no chunk has computed yet, and rewording it must run nothing.
    head: list[str] = field(default_factory=list)
    records: list[Declared] = field(default_factory=list)
    givens: list[Declared] = field(default_factory=list)
    # The numbers that stand in its code for its givens.
    literals: list[tuple[Declared, Literal]] = field(default_factory=list)

    def place_of(self, option: str) -> Place:
        """The place of this option, or of the chunk if the option is not written in it."""
        return self.option_places.get(option, self.place)

    @property
    def label(self) -> str:
        """Its `label` option, or ""."""
        return str(self.written.get("label", ""))

    @property
    def shown(self) -> bool:
        """Whether a reader sees its code."""
        return bool(self.options["echo"] and self.options["include"])

    @property
    def varies(self) -> str:
        """Why its output is left out of the lock, or "" if it is locked."""
        reason = self.written.get("varies")
        return " ".join(reason.split()) if isinstance(reason, str) else ""

    @property
    def wants_table(self) -> bool:
        """Whether its label or its caption announces a table."""
        return self.label.startswith("tbl-") or "tbl-cap" in self.written


def stand_in(caption: str) -> str:
    """The word that holds the place of a caption, such as "fig-cap", until its values are known."""
    return f"CHIFFRES{caption.upper().replace('-', '').replace('.', '')}END"


@dataclass(eq=False)
class Listing:
    """A fenced block that is shown and not run."""

    code: Code
    passage: Passage


@dataclass(eq=False)
class Metadata:
    """A YAML block. It reaches Quarto as it was written, but for the texts that quote a value."""

    text: str
    # Where each text that a reader sees, or that holds a quote, starts and ends.
    texts: dict[Passage, tuple[int, int]]


@dataclass(eq=False)
class Chapter:
    """One page of the project, with its includes expanded. `name` is its path from the root.

    names = [name for quote in chapter.quotes for name in quote.names]
    """

    name: str
    text: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    # Its title, subtitle, description and abstract, by those keys.
    titles: dict[str, Passage] = field(default_factory=dict)
    blocks: list[Metadata | Passage | Listing | Chunk] = field(default_factory=list)
    # The name, the number as written, and the place of each line of its front matter's `given:`.
    givens: list[tuple[str, str, Place]] = field(default_factory=list)
    # What is wrong with it, and stops any build.
    faults: list[Finding] = field(default_factory=list)
    # False for a page that another engine runs: only its prose is ours to check.
    is_ours: bool = True
    # The text of the chapter's own file, and of those that it includes.
    files: dict[str, str] = field(default_factory=dict)
    # Each top-level entry of its metadata, as it is written.
    yaml: dict[str, str] = field(default_factory=dict)
    # Quarto's options for each output format. Empty if the chapter has no code that we run.
    formats: dict[str, Format] = field(default_factory=dict)

    @property
    def prefix(self) -> str:
        """What a leading dot stands for in a name: its `prefix:`, or else its file's stem."""
        stem = re.sub(r"\W", "_", PurePath(self.name).stem)
        return str(self.metadata.get("prefix") or re.sub(r"^(?=\d)", "_", stem))

    @cached_property
    def chunks(self) -> list[Chunk]:
        return [block for block in self.blocks if isinstance(block, Chunk)]

    def in_order(self) -> Iterator[Passage | Chunk]:
        """Its passages and chunks in reading order. A chunk's captions follow the chunk."""
        for block in self.blocks:
            if isinstance(block, Metadata):
                yield from block.texts
                continue
            yield block.passage if isinstance(block, Listing) else block
            if isinstance(block, Chunk) and block.written.get("include") is not False:
                yield from block.captions.values()

    @cached_property
    def passages(self) -> list[Passage]:
        """All its text that may hold a quote: titles, prose, listings and captions."""
        return [block for block in self.in_order() if isinstance(block, Passage)]

    @cached_property
    def quotes(self) -> list[Quote]:
        """Its quotes and its inline code, in reading order."""
        return [quote for passage in self.passages for quote in passage.quotes]

    @cached_property
    def marks(self) -> list[Mark]:
        return [mark for passage in self.passages for mark in passage.marks]

    @property
    def has_code(self) -> bool:
        """Whether it has a chunk or inline code."""
        return bool(self.chunks) or any(quote.language for quote in self.quotes)
