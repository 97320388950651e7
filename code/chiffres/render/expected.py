"""What the outputs of a chapter must hold, and which numerals they may hold."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from chiffres.base.files import read_text
from chiffres.base.findings import Finding, Place
from chiffres.base.yamls import strings_in
from chiffres.book.contents import Book
from chiffres.gate.typed.numerals import NUMERAL, Span
from chiffres.parse.blocks import Chapter, Chunk, Listing, Metadata
from chiffres.parse.languages import language_spans, with_languages
from chiffres.parse.markup import HIDDEN, Located, Passage
from chiffres.parse.paragraphs import paragraphs_in
from chiffres.render.digests import named_files
from chiffres.render.parts import page_of

REBUILD = "render the book again"
CONDITIONAL = re.compile(r"\.(content-visible|content-hidden|hidden|notes)\b|^(hidden|notes)\b")
CONDITIONAL_CLASSES = {"content-visible", "content-hidden", "hidden"}
SITE_ALONE = re.compile(r"""\.content-visible +when-format=["']?html["']? *\}""")
# Words that stay together on the page, whatever Pandoc makes of what is around them.
PLAIN_WORDS = re.compile(r"[^\W\d_](?:[^\W\d_]|[,;'’*-]| (?! )){15,}")
NOT_PROSE = re.compile(
    r"(?m)^[\s>]*(?::::.*|\[[^\]]*\]:.*|(?:[-*+] +)?\S+)|\\[a-zA-Z]+(?:\{[^{}]*\})*"
)
# The captions that every format shows, each with what it is the caption of.
CAPTIONS = {"fig-cap": "figure", "fig-alt": "figure", "tbl-cap": "table"}
# In these contexts, a page holds the value in a span of its own.
IN_A_SPAN = ("markdown", "noted", "html")


@dataclass(frozen=True)
class ExpectedValue:
    key: str
    text: str
    # The quote's context; or "noted" just before a footnote's mark; or "conditional" if a format
    # may leave the value out or show it differently.
    context: str
    place: Place

    def missing(self, output: str) -> Finding:
        message = f"'{self.key}' does not appear as {self.text} in {output}"
        return Finding(self.place, "published", message, REBUILD)


@dataclass(frozen=True)
class ExpectedWords:
    """The longest run of plain words in one line of prose."""

    text: str
    paragraph: Place
    # The div that holds the line, if the project has filters: one may drop a whole div on purpose.
    div: str
    place: Place


@dataclass(frozen=True)
class ExpectedFloat:
    # "figure" or "table".
    kind: str
    label: str
    place: Place


@dataclass(frozen=True)
class Expected:
    page: str = ""
    # The chapter's sources and the files that they name, in which to find a finding's place.
    files: list[str] = field(default_factory=list)
    # By Quarto's own `draft` option, which leaves the page empty.
    is_draft: bool = False
    values: list[ExpectedValue] = field(default_factory=list)
    words: list[ExpectedWords] = field(default_factory=list)
    floats: list[ExpectedFloat] = field(default_factory=list)
    # The numerals that the page may show outside values and outputs. None if they are not known.
    numerals: list[str] | None = None
    # For an edition of the PDF, where no tag tells them apart: those of the tables that code made.
    table_numerals: list[str] = field(default_factory=list)


def expectations(chapter: Chapter, book: Book, edition: str = "") -> Expected:
    """What `Published` looks for in this chapter's outputs, or in one language's edition."""
    quotations = book.quotations_of(chapter.quotes)
    quoted = [(q.key, q.text, q.is_code_output, q.value.by_format) for q in quotations]
    in_r = [q.in_r.text for q in quotations if edition == "r" and q.in_r]
    expected = book.project.memos.remembered(
        f"expectations {chapter.name} {edition}",
        [book.state_of(chapter), quoted, in_r, [other.text for other in book.embedded_in(chapter)]],
        lambda: _Reader(chapter, book, edition).expected(),
    )
    if edition and expected.numerals is not None and _holds_bibliography(chapter, book):
        names = strings_in(book.project.config.get("bibliography"))
        works = numerals_in(read_text(book.project.root, name) for name in names)
        expected = replace(expected, numerals=[*expected.numerals, *works])
    files = [*chapter.files, *named_files(chapter, book.project)]
    return replace(expected, files=list(dict.fromkeys(files)))


def _holds_bibliography(chapter: Chapter, book: Book) -> bool:
    """Pandoc puts it in the div `#refs`, or else at the end."""
    holders = (c for c in book.all_chapters if any("refs" in p.identifiers for p in c.passages))
    return chapter.name == next(holders, book.all_chapters[-1]).name


def numerals_in(texts: Iterable[str]) -> list[str]:
    """Each once, as `Expected.numerals` spells them."""
    return sorted({numeral_key(match[0]) for text in texts for match in NUMERAL.finditer(text)})


def letters(text: str) -> str:
    """The text's letters alone, in lower case: typesetting changes the rest."""
    return re.sub(r"[\W\d_]+", "", unicodedata.normalize("NFKC", text).casefold())


def squeezed(text: str) -> str:
    """The text without its spaces, and with one shape for quotation marks and for dashes."""
    text = unicodedata.normalize("NFKC", text).translate(str.maketrans("’‘“”−–—", "''\"\"---"))
    return re.sub(r"[\s\u2060\\]|text\{|[{}]", "", text)


def numeral_key(numeral: str) -> str:
    """The numeral as `Expected.numerals` spells it."""
    return re.sub(r"\s|\{|\}", "", numeral)


def lost(place: Place, what: str, output: str, *context: str) -> Finding:
    """The finding on a text, a figure or a table that an output lacks."""
    fix = "look above it for a comment, a tag or a div that is never closed"
    return Finding(place, "published", f"this {what} is not in {output}", fix, context)


def lost_paragraphs(
    lines: list[ExpectedWords], found: list[ExpectedWords], output: str
) -> list[Finding]:
    """A finding for the first line of each paragraph that is not among those `found`."""
    are_found, divs_kept = set(found), {line.div for line in found} | {""}
    findings: dict[Place, Finding] = {}
    for line in lines:
        if line not in are_found and line.div in divs_kept:
            findings.setdefault(line.paragraph, lost(line.place, "text", output, line.text))
    return list(findings.values())


def _is_asis(chunk: Chunk) -> bool:
    return "asis" in (chunk.options["output"], chunk.options.get("results"))


class _Reader:
    """Sorts a chapter into what every format shows and what some format may leave out.

    For an edition, it first sets aside what belongs to the other language or to the site alone.
    """

    def __init__(self, chapter: Chapter, book: Book, edition: str) -> None:
        self.chapter, self.book, self.edition = chapter, book, edition
        self.absent: dict[Passage, list[Span]] = {
            p: [(start, end) for start, end, only in language_spans(p) if edition not in ("", only)]
            for p in chapter.passages
        }
        self.chunks = list(chapter.chunks)
        self.optional: dict[Passage, list[Span]] = {
            p: [(s.start, s.end) for s in p.bracketed if CONDITIONAL_CLASSES & set(s.classes)]
            for p in chapter.passages
        }
        # Each line of prose that is not optional, with the div that holds it.
        self.lines: list[tuple[Located, str]] = []
        self.floats: list[ExpectedFloat] = []
        for item, divs, language in with_languages(chapter):
            if edition and (language not in ("", edition) or any(map(SITE_ALONE.search, divs))):
                self._set_aside(item)
            else:
                self._sort(item, divs)

    def expected(self) -> Expected:
        chapter, values = self.chapter, list(self._values())
        # Another engine writes its results as plain text, so their numerals cannot be told apart.
        is_prose_alone = chapter.name.endswith(".md") and not chapter.has_code
        are_numerals_known = chapter.is_ours or is_prose_alone
        are_numerals_known &= not self._varies_as_plain_text()
        drafts = strings_in(self.book.project.section("website").get("drafts"))
        return Expected(
            page=page_of(chapter),
            is_draft=bool(chapter.metadata.get("draft")) or chapter.name in drafts,
            values=values,
            words=list(self._words()),
            floats=self.floats,
            numerals=self._numerals(values) if are_numerals_known else None,
            table_numerals=numerals_in(self._tables()) if self.edition else [],
        )

    def _varies_as_plain_text(self) -> bool:
        """Whether the page may hold, outside any value or output, the numerals of another run."""
        quotations = self.book.quotations_of(q for q in self.chapter.quotes if q.varies)
        return any(q.is_code_output or q.quote.context not in IN_A_SPAN for q in quotations) or any(
            chunk.varies and _is_asis(chunk) for chunk in self.chapter.chunks
        )

    def _set_aside(self, item: Located | Metadata | Listing | Chunk) -> None:
        if isinstance(item, Located):
            self.absent[item.passage].append((item.start, item.end))
        elif isinstance(item, Listing):
            self.absent[item.passage] = [(0, len(item.passage.text))]
        elif isinstance(item, Chunk):
            self.chunks.remove(item)
            self.absent |= {text: [(0, len(text.text))] for text in item.captions.values()}

    def _visible(self, passage: Passage) -> str:
        """As `Passage.visible`, with what the edition lacks hidden too."""
        text = passage.visible
        for start, end in self.absent.get(passage, []):
            text = text[:start] + HIDDEN * (end - start) + text[end:]
        return text

    def _tables(self) -> Iterator[str]:
        for chunk in self.chunks:
            for outputs in self.book.outputs_by_format(chunk, self.chapter):
                yield from (re.sub(r"<[^<>]*>", " | ", s.text) for s in outputs if s.kind == "rich")

    def _make_optional(self, passage: Passage) -> None:
        self.optional.setdefault(passage, []).append((0, len(passage.text)))

    def _is_optional(self, text: Located) -> bool:
        return any(
            first < text.end and text.start < last for first, last in self.optional[text.passage]
        )

    def _sort(self, item: Located | Metadata | Listing | Chunk, divs: tuple[str, ...]) -> None:
        is_conditional = any(CONDITIONAL.search(div) for div in divs)
        if isinstance(item, Metadata):
            for text in item.texts:
                if text is not self.chapter.titles.get("title"):
                    self._make_optional(text)
        elif isinstance(item, Chunk):
            kinds = set() if is_conditional else self._floats_in_every_format(item)
            self.floats += [ExpectedFloat(kind, item.label, item.place) for kind in sorted(kinds)]
            for key, caption in item.captions.items():
                if CAPTIONS.get(key) not in kinds:
                    self._make_optional(caption)
                elif key != "fig-alt":
                    self.lines.append((Located(caption, 0, len(caption.text)), ""))
        elif isinstance(item, Listing):
            if is_conditional:
                self._make_optional(item.passage)
        elif is_conditional:
            self.optional[item.passage].append((item.start, item.end))
        else:
            self.lines.append((item, divs[-1] if divs else ""))

    def _floats_in_every_format(self, chunk: Chunk) -> set[str]:
        by_format = []
        for outputs in self.book.outputs_by_format(chunk, self.chapter):
            kinds = set()
            for shown in outputs:
                if shown.kind == "rich" and re.search(r"(?m)<table\b|^\|.*\|$", shown.text):
                    kinds.add("table")
                elif shown.kind == "figure" and "text/html" not in shown.data:
                    kinds.add("figure")
            by_format.append(kinds)
        return set.intersection(*by_format) if by_format else set()

    def _values(self) -> Iterator[ExpectedValue]:
        for quotation in self.book.quotations_of(q for q in self.chapter.quotes if not q.varies):
            quote = quotation.quote
            if any(start <= quote.start < end for start, end in self.absent[quote.passage]):
                continue
            if self.edition == "r":
                quotation = quotation.readings[-1]
            context: str = quote.context
            if (
                quotation.is_code_output
                or quotation.value.by_format
                or self._is_optional(quote)
                or (not self.chapter.is_ours and context != "markdown")
            ):
                context = "conditional"
            elif context == "markdown" and quote.passage.text.startswith(("[^", "^["), quote.end):
                context = "noted"
            yield ExpectedValue(quotation.key, quotation.text, context, quote.place)

    def _words(self) -> Iterator[ExpectedWords]:
        chapter = self.chapter
        paragraphs = {p: [(q.start, q.end) for q in paragraphs_in(p)] for p in chapter.passages}
        has_filters = self.book.project.config.get("filters") or chapter.metadata.get("filters")
        visible = {passage: self._visible(passage) for passage in chapter.passages}
        for line, div in self.lines:
            passage = line.passage
            text = list(visible[passage][line.start : line.end].replace("\n", " "))
            for start, end in passage.formulas:
                for index in range(max(start, line.start), min(end, line.end)):
                    text[index - line.start] = HIDDEN
            runs = PLAIN_WORDS.findall(NOT_PROSE.sub(HIDDEN, "".join(text)))
            start, end = next((s for s in paragraphs[passage] if s[0] <= line.start < s[1]), (0, 0))
            is_raw_latex = "\\begin{" in passage.text[start:end]
            if runs and not is_raw_latex and not self._is_optional(line):
                longest = max(runs, key=len).strip()
                yield ExpectedWords(
                    longest, passage.locate(start), div if has_filters else "", line.place
                )

    def _numerals(self, values: list[ExpectedValue]) -> list[str]:
        """Those that the check of the sources has judged, or that code wrote as plain Markdown."""
        chapter, project = self.chapter, self.book.project
        texts = [self._visible(passage).replace(HIDDEN, " ") for passage in chapter.passages]
        embedded = (chunk for other in self.book.embedded_in(chapter) for chunk in other.chunks)
        texts += [caption.visible for chunk in embedded for caption in chunk.captions.values()]
        texts += [value.text for value in values if value.context not in IN_A_SPAN]
        quotations = self.book.quotations_of(chapter.quotes)
        texts += [str(text) for quotation in quotations for _, text in quotation.value.by_format]
        texts += strings_in([project.section("book"), project.section("website")])
        texts += map(str, project.settings.get("allow", {}))
        if any(passage.variables for passage in chapter.passages):
            texts += [str(project.variables), str(chapter.metadata)]
        for chunk in self.chunks:
            # A dashboard takes a value box's text out of its output.
            is_asis = _is_asis(chunk) or chunk.written.get("content") == "valuebox"
            for outputs in self.book.outputs_by_format(chunk, self.chapter):
                texts += [shown.text for shown in outputs if shown.kind == "markdown" or is_asis]
            for event in self.book.events.get(chunk, []):
                if event["type"] == "knitted":
                    texts += event["computed_captions"]
        return numerals_in(texts)
