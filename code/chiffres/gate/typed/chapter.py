"""The typed-number check of a whole chapter. Reads the sources and runs none of their code."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from chiffres.base.files import read_text
from chiffres.base.findings import Finding, Place
from chiffres.book.givens import masked
from chiffres.gate.typed.code import CodeScan
from chiffres.gate.typed.flow import Flow, Verb
from chiffres.gate.typed.listings import language_of
from chiffres.gate.typed.marks import MarkedBlocks, prose_of
from chiffres.gate.typed.prose import marked_spans, typed_in, typed_references, typed_spans
from chiffres.parse.blocks import LANGUAGES, Chapter, Chunk, Code, Declared, Listing
from chiffres.parse.code.python import python_tree
from chiffres.parse.code.r_parser import RParser
from chiffres.parse.code.tree import UnreadableError
from chiffres.parse.markup import Passage, Quote
from chiffres.parse.source import Source
from chiffres.project.configuration import Project

WITH_HASH_COMMENTS = ("python", "r", "bash", "sh", "julia")
OUTPUT_VERBS = ("printed", "displayed", "drawn")


def _inline_code(quote: Quote) -> Code:
    place = quote.place
    source = Source([(quote.expression, place.file, place.line)])
    return Code(quote.language, quote.expression, source, 0, place.col - 1)


def _recording(item: Declared, language: str) -> Code:
    text = f'record("", {item.expression})'
    return Code(language, text, Source([(text, item.place.file, item.place.line)]), 0)


def _steps(chapter: Chapter, language: str) -> Iterator[tuple[Code, str, Chunk | Quote]]:
    """The code that one session runs, in order, each with the text in which to follow literals."""
    for block in chapter.in_order():
        if isinstance(block, Passage):
            for quote in (quote for quote in block.quotes if quote.language == language):
                yield _inline_code(quote), quote.expression, quote
        elif block.code.language == language and block.options["eval"]:
            yield block.code, masked(block), block
            for code in (_recording(item, language) for item in block.records):
                yield code, code.text, block


# Findings, notices, and the counts of facts and of examples.
Tally = tuple[set[Finding], set[Finding], int, int]


class TypedNumbers:
    def __init__(self, lang: str, project: Project | None = None, r: RParser | None = None) -> None:
        self.lang, self.project, self.r = lang, project, r or RParser()
        self.findings: set[Finding] = set()
        self.notices: set[Finding] = set()
        self.facts = self.examples = 0

    @property
    def tally(self) -> Tally:
        return self.findings, self.notices, self.facts, self.examples

    def add(self, tally: Tally) -> None:
        findings, notices, facts, examples = tally
        self.findings |= findings
        self.notices |= notices
        self.facts += facts
        self.examples += examples

    def prepare(self, chapters: Iterable[Chapter]) -> None:
        """Optional: start R once for all these chapters, and not once for each."""
        self.r.prepare(text for chapter in chapters for _, text, _ in _steps(chapter, "r"))

    def count(self, passage: Passage) -> None:
        self.facts += sum(mark.kind == "fact" for mark in passage.marks)
        self.examples += sum(mark.kind == "example" for mark in passage.marks)

    def chapter(self, chapter: Chapter, drawn: Mapping[Chunk, set[str]]) -> None:
        blocks = MarkedBlocks(chapter)
        self.findings.update(blocks.findings)
        for passage, in_blocks in prose_of(chapter, blocks):
            self.count(passage)
            self.findings.update(typed_in(passage, self.lang, in_blocks))
            self.notices.update(typed_references(passage, in_blocks))
        for passage in chapter.passages:
            self.findings.update(self._indirect(chapter, passage, blocks))
        for block in chapter.blocks:
            if isinstance(block, Listing) and language_of(block) in WITH_HASH_COMMENTS:
                self.findings.update(self._scan([block.code], blocks.codes).comments(block.code))
        self.prepare([chapter])
        for language in {chunk.code.language for chunk in chapter.chunks} | set(LANGUAGES):
            self._session(chapter, language, blocks, drawn)

    def helper(self, root: Path, name: str, drawn: set[str]) -> None:
        text, language = read_text(root, name), "python" if name.endswith(".py") else "r"
        code, flow = Code(language, text, Source.of_text(text, name), 0), Flow()
        scan = self._scan([code], set())
        self._follow(flow, code, text, None)
        literals = (finding for use in flow.uses for finding in scan.literals(use, ()))
        self._add_once(literals, scan.shown_text(), scan.drawn_text(code, drawn))

    def _scan(self, codes: list[Code], marked: set[Code]) -> CodeScan:
        scan = CodeScan(codes, self.lang, marked)
        self.facts += len(scan.facts)
        return scan

    def _add_once(self, *groups: Iterable[Finding]) -> None:
        """One finding for each place: the last group's, where several see the same number."""
        self.findings.update({f.place: f for group in groups for f in group}.values())

    def _session(
        self, chapter: Chapter, language: str, blocks: MarkedBlocks, drawn: Mapping[Chunk, set[str]]
    ) -> None:
        chunks = [chunk for chunk in chapter.chunks if chunk.code.language == language]
        flow, marked, silent = Flow(), set(blocks.codes), set()
        for code, text, origin in _steps(chapter, language) if language in LANGUAGES else ():
            if isinstance(origin, Quote):
                if _is_marked(origin.passage, origin.start, blocks):
                    marked.add(code)
            else:
                marked.update([code] * (origin.code in marked))
                if not (origin.options["include"] and origin.options["output"]):
                    silent.add(code)
            verb: Verb = "inline" if isinstance(origin, Quote) else "displayed"
            self._follow(flow, code, text, verb)
        scan = self._scan([chunk.code for chunk in chunks], marked)
        shown = {chunk.code for chunk in chunks if chunk.shown}
        uses = (use for use in flow.uses if use.code not in silent or use.verb not in OUTPUT_VERBS)
        texts = {text for chunk in chunks for text in drawn.get(chunk, ())}
        self._add_once(
            (finding for use in uses for finding in scan.literals(use, shown)),
            scan.shown_text(),
            *(scan.comments(c.code) if c.shown else scan.drawn_text(c.code, texts) for c in chunks),
        )

    def _follow(self, flow: Flow, code: Code, text: str, verb: Verb | None) -> None:
        try:
            tree = self.r.tree(text) if code.language == "r" else python_tree(text)
            flow.run(code, tree, verb)
        except (UnreadableError, RecursionError) as error:
            flow.names.clear()
            reason = str(error) if isinstance(error, UnreadableError) else "it is nested too deeply"
            place = Place(code.place().file) if reason == self.r.failure else code.place()
            message = f"literals were not followed in this code: {reason}"
            self.notices.add(Finding(place, "typed", message))

    def _indirect(
        self, chapter: Chapter, passage: Passage, blocks: MarkedBlocks
    ) -> Iterator[Finding]:
        """Numbers that a variable brings, and link labels that are shown for want of a target."""
        for variable in passage.variables:
            value = self._variable(chapter, variable.key)
            if self._has_number(value, passage) and not _is_marked(passage, variable.start, blocks):
                message = f"typed number in {variable.key.replace('.', ' ', 1)}: '{value}'"
                fix = "record it and quote it, or write it here and mark it as a fact"
                yield Finding(variable.place, "typed", message, fix, (variable.sentence,))
        for link in (link for link in passage.links if self._has_number(link.key, passage)):
            defined = re.search(rf"(?im)^ *\[{re.escape(link.key)}\]:", chapter.text)
            if not defined and not _is_marked(passage, link.start, blocks):
                fix = "define this link, or record the number and quote it"
                yield Finding(
                    link.place, "typed", f"typed number '{link.key}'", fix, (link.sentence,)
                )

    def _has_number(self, text: str, passage: Passage) -> bool:
        return any(typed_spans(Passage(text, passage.locate), self.lang))

    def _variable(self, chapter: Chapter, key: str) -> str:
        value: Any = {"meta": chapter.metadata}
        if self.project:
            value = {"meta": self.project.config | chapter.metadata, "var": self.project.variables}
        for part in key.split("."):
            value = value.get(part, "") if isinstance(value, dict) else ""
        return str(value)


def _is_marked(passage: Passage, offset: int, blocks: MarkedBlocks) -> bool:
    spans = [*marked_spans(passage), *blocks.spans[passage]]
    return any(start <= offset < end for start, end in spans)
