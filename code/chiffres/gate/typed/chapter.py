"""The typed-number check of one chapter or helper file. It runs none of their code."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from chiffres.base.files import read_text
from chiffres.base.findings import Finding, Place
from chiffres.book.givens import masked
from chiffres.gate.typed.code import CodeScan
from chiffres.gate.typed.flow import Flow, Use, Verb
from chiffres.gate.typed.listings import shown_in
from chiffres.gate.typed.marks import MarkedBlocks
from chiffres.gate.typed.numerals import Span
from chiffres.gate.typed.prose import typed_in, typed_references, typed_spans
from chiffres.parse.blocks import LANGUAGES, Chapter, Chunk, Code, Declared, Listing
from chiffres.parse.code.r_parser import RParser
from chiffres.parse.code.statements import tree_of
from chiffres.parse.code.tree import UnreadableError
from chiffres.parse.markup import Passage, Quote
from chiffres.parse.source import Source
from chiffres.project.configuration import Project

WITH_HASH_COMMENTS = ("python", "r", "bash", "sh", "julia")
OUTPUT_VERBS = ("printed", "displayed", "drawn")


def _prose_of(chapter: Chapter, blocks: MarkedBlocks) -> Iterator[tuple[Passage, list[Span]]]:
    """Each passage that is read as prose, with what marked divs cover of it."""
    listings = {block.passage: block for block in chapter.blocks if isinstance(block, Listing)}
    for passage in chapter.passages:
        if listing := listings.get(passage):
            for part in shown_in(listing):
                yield part, [(0, len(part.text))] if listing.code in blocks.codes else []
        else:
            yield passage, blocks.spans[passage]


def _inline_code(quote: Quote) -> Code:
    place = quote.place
    source = Source([(quote.expression, place.file, place.line)])
    return Code(quote.language, quote.expression, source, 0, place.col - 1)


def _recording(item: Declared, language: str) -> Code:
    """The call to `record` that an item of `#| record:` stands for."""
    text = f'record("", {item.expression})'
    source = Source([(text, item.place.file, item.place.line)])
    return Code(language, text, source, 0, option=f"#| record: {item.expression}")


def _steps(chapter: Chapter, language: str) -> Iterator[tuple[Code, str, Chunk | Quote]]:
    """The code that one session runs, in order, with the text to parse and its chunk or quote."""
    for block in chapter.in_order():
        if isinstance(block, Passage):
            for quote in (quote for quote in block.quotes if quote.language == language):
                yield _inline_code(quote), quote.expression, quote
        elif block.code.language == language and block.options["eval"]:
            yield block.code, masked(block), block
            for code in (_recording(item, language) for item in block.records):
                yield code, code.text, block


def r_code_of(chapter: Chapter) -> Iterator[str]:
    """Every text that the check of this chapter will ask R to parse."""
    yield from (text for _, text, _ in _steps(chapter, "r"))
    yield from (masked(chunk) for chunk in chapter.chunks if chunk.code.language == "r")


@dataclass
class Tally:
    """What the check found, and how many marked facts and examples it let through."""

    findings: set[Finding] = field(default_factory=set)
    notices: set[Finding] = field(default_factory=set)
    facts: int = 0
    examples: int = 0

    def add(self, other: "Tally") -> None:
        self.findings |= other.findings
        self.notices |= other.notices
        self.facts += other.facts
        self.examples += other.examples

    def add_prose(self, passage: Passage, lang: str, in_blocks: Iterable[Span] = ()) -> None:
        """Checks a passage. `in_blocks` is what marked divs cover of it."""
        self.findings.update(typed_in(passage, lang, in_blocks))
        self.facts += sum(mark.kind == "fact" for mark in passage.marks)
        self.examples += sum(mark.kind == "example" for mark in passage.marks)

    def add_code(self, scan: CodeScan, findings: Iterable[Finding]) -> None:
        """Adds the scan's findings and its facts. Of findings at one place, the last is kept."""
        self.findings.update({finding.place: finding for finding in findings}.values())
        self.facts += len(scan.facts)


class TypedNumbers:
    """The check for typed numbers, in prose whose language is `lang`, as "fr".

    `project` gives the values of `{{< meta >}}` and `{{< var >}}`.
    """

    def __init__(self, lang: str, project: Project | None = None, r: RParser | None = None) -> None:
        self.lang, self.project, self.r = lang, project, r or RParser()

    def chapter(self, chapter: Chapter, drawn: Mapping[Chunk, set[str]]) -> Tally:
        """Checks a chapter. `drawn` holds the texts in each chunk's figures, if it was run."""
        blocks = MarkedBlocks(chapter)
        tally = Tally(set(blocks.findings))
        for passage, in_blocks in _prose_of(chapter, blocks):
            tally.add_prose(passage, self.lang, in_blocks)
            tally.notices.update(typed_references(passage, in_blocks))
        for passage in chapter.passages:
            tally.findings.update(self._in_variables_and_links(chapter, passage, blocks))
        for block in chapter.blocks:
            if isinstance(block, Listing) and block.code.language in WITH_HASH_COMMENTS:
                scan = CodeScan([block.code], self.lang, blocks.codes)
                tally.add_code(scan, scan.comments(block.code))
        self.r.prepare(r_code_of(chapter))
        for language in {chunk.code.language for chunk in chapter.chunks} | set(LANGUAGES):
            self._check_session(tally, chapter, language, blocks, drawn)
        return tally

    def helper(self, root: Path, name: str, drawn: set[str]) -> Tally:
        """Checks a Python or R file. `drawn` holds the texts in the figures of its chapters."""
        text, language = read_text(root, name), "python" if name.endswith(".py") else "r"
        code, flow, tally = Code(language, text, Source.of_text(text, name), 0), Flow(), Tally()
        self._follow(tally, flow, code, text, None)
        scan = CodeScan([code], self.lang)
        found = [finding for use in flow.uses for finding in scan.literals(use, ())]
        found += self._shown_text(scan, code, text)
        found += scan.drawn_text(code, drawn)
        tally.add_code(scan, found)
        return tally

    def _check_session(
        self,
        tally: Tally,
        chapter: Chapter,
        language: str,
        blocks: MarkedBlocks,
        drawn: Mapping[Chunk, set[str]],
    ) -> None:
        """Checks the chapter's chunks and inline code in one language."""
        uses, marked = self._uses(tally, chapter, language, blocks)
        chunks = [chunk for chunk in chapter.chunks if chunk.code.language == language]
        scan = CodeScan([chunk.code for chunk in chunks], self.lang, marked)
        shown = {chunk.code for chunk in chunks if chunk.shown}
        texts = {text for chunk in chunks for text in drawn.get(chunk, ())}
        found = [finding for use in uses for finding in scan.literals(use, shown)]
        for chunk in chunks:
            found += self._shown_text(scan, chunk.code, masked(chunk))
            found += (
                scan.comments(chunk.code) if chunk.shown else scan.drawn_text(chunk.code, texts)
            )
        tally.add_code(scan, found)

    def _uses(
        self, tally: Tally, chapter: Chapter, language: str, blocks: MarkedBlocks
    ) -> tuple[list[Use], set[Code]]:
        """Where the session records or shows literals, and its code that a mark covers."""
        flow, marked, without_output = Flow(), set(blocks.codes), set()
        if language not in LANGUAGES:
            return [], marked
        for code, text, origin in _steps(chapter, language):
            if isinstance(origin, Quote):
                if blocks.covers(origin):
                    marked.add(code)
                self._follow(tally, flow, code, text, "inline")
                continue
            if origin.code in marked:
                marked.add(code)
            if not (origin.options["include"] and origin.options["output"]):
                without_output.add(code)
            self._follow(tally, flow, code, text, "displayed")
        uses = [u for u in flow.uses if u.code not in without_output or u.verb not in OUTPUT_VERBS]
        return uses, marked

    def _follow(self, tally: Tally, flow: Flow, code: Code, text: str, verb: Verb | None) -> None:
        """Runs the flow on `text`, which is this code with its givens masked, or adds a notice."""
        try:
            flow.run(code, tree_of(text, code.language, self.r), verb)
        except (UnreadableError, RecursionError) as error:
            flow.names.clear()
            reason = str(error) if isinstance(error, UnreadableError) else "it is nested too deeply"
            # If R itself failed, one notice stands for the whole file.
            place = Place(code.place().file) if reason == self.r.failure else code.place()
            message = f"literals and strings were not checked in this code: {reason}"
            tally.notices.add(Finding(place, "typed", message))

    def _shown_text(self, scan: CodeScan, code: Code, text: str) -> list[Finding]:
        if code.language in LANGUAGES:
            # `_follow` gives the notice, unless this code never runs.
            with suppress(UnreadableError, RecursionError):
                return list(scan.shown_text(code, tree_of(text, code.language, self.r)))
        return []

    def _in_variables_and_links(
        self, chapter: Chapter, passage: Passage, blocks: MarkedBlocks
    ) -> Iterator[Finding]:
        """Numbers in a variable's value, or in the label of a link that has no target."""
        for variable in passage.variables:
            value = self._variable(chapter, variable.key)
            if self._has_number(value, passage) and not blocks.covers(variable):
                message = f"typed number in {variable.key.replace('.', ' ', 1)}: '{value}'"
                fix = "record it and quote it, or write it here and mark it as a fact"
                yield Finding(variable.place, "typed", message, fix, (variable.sentence,))
        for link in (link for link in passage.links if self._has_number(link.key, passage)):
            defined = re.search(rf"(?im)^ *\[{re.escape(link.key)}\]:", chapter.text)
            if not defined and not blocks.covers(link):
                fix = "define this link, or record the number and quote it"
                yield Finding(
                    link.place, "typed", f"typed number '{link.key}'", fix, (link.sentence,)
                )

    def _has_number(self, text: str, passage: Passage) -> bool:
        return any(typed_spans(Passage(text, passage.locate), self.lang))

    def _variable(self, chapter: Chapter, key: str) -> str:
        """The value of "meta.key" or "var.key", as text."""
        value: Any = {"meta": chapter.metadata}
        if self.project:
            value = {"meta": self.project.config | chapter.metadata, "var": self.project.variables}
        for part in key.split("."):
            value = value.get(part, "") if isinstance(value, dict) else ""
        return str(value)
