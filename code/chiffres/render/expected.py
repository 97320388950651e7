"""What the outputs of a chapter must hold, and may hold, as data that a later process reads."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from chiffres.base.yamls import strings_in
from chiffres.book.contents import Book
from chiffres.book.outputs import shown_by
from chiffres.gate.typed.numerals import NUMERAL
from chiffres.parse.blocks import Chapter, Chunk, Listing, Metadata
from chiffres.parse.divs import with_divs
from chiffres.parse.markup import HIDDEN, Located, Passage
from chiffres.parse.paragraphs import paragraphs_in
from chiffres.run.units import options_in

CONDITIONAL = re.compile(r"\.(content-visible|content-hidden|hidden|notes)\b|^(hidden|notes)\b")
CONDITIONAL_SPAN = re.compile(
    r"\[(?:[^\[\]]|\[[^\[\]]*\]){0,2000}+\]\{[^{}]*\.(content-\w+|hidden)\b"
)
# Words that stay together on the page, whatever Pandoc makes of what is around them.
RUN = re.compile(r"[^\W\d_](?:[^\W\d_]|[,;'’*-]| (?! )){15,}")
NOT_PROSE = re.compile(
    r"(?m)^[\s>]*(?::::.*|\[[^\]]*\]:.*|(?:[-*+] +)?\S+)|\\[a-zA-Z]+(?:\{[^{}]*\})*"
)
ALWAYS_SHOWN = ("fig-cap", "tbl-cap", "fig-alt")


def letters(text: str) -> str:
    return re.sub(r"[\W\d_]+", "", unicodedata.normalize("NFKC", text).casefold())


def numeral_key(numeral: str) -> str:
    return re.sub(r"\s|\{|\}", "", numeral)


class Expectations:
    def __init__(self, chapter: Chapter, book: Book) -> None:
        self.chapter, self.book = chapter, book
        # What some format may leave out, and for each line of prose the div that holds it.
        self.optional: dict[Passage, list[tuple[int, int]]] = {p: [] for p in chapter.passages}
        self.lines: list[tuple[Located, str]] = []
        self.floats: list[dict[str, Any]] = []
        for item, divs in with_divs(chapter):
            self._sort(item, divs, any(CONDITIONAL.search(div) for div in divs))
        for passage in (
            p for p in chapter.passages if ".content-" in p.text or ".hidden" in p.text
        ):
            self.optional[passage] += [
                span.span() for span in CONDITIONAL_SPAN.finditer(passage.text)
            ]

    def _leave_out(self, passage: Passage) -> None:
        self.optional.setdefault(passage, []).append((0, len(passage.text)))

    def _sort(
        self, item: Located | Metadata | Listing | Chunk, divs: tuple[str, ...], hidden: bool
    ) -> None:
        if isinstance(item, Metadata):
            for text in (t for t in item.texts if t is not self.chapter.titles.get("title")):
                self._leave_out(text)
        elif isinstance(item, Chunk):
            kinds = set() if hidden else self._shown_in_every_format(item)
            self.floats += [
                {"kind": kind, "label": item.label, **vars(item.place)} for kind in kinds
            ]
            for key, caption in item.captions.items():
                if (
                    key not in ALWAYS_SHOWN
                    or ("table" if key == "tbl-cap" else "figure") not in kinds
                ):
                    self._leave_out(caption)
                elif key != "fig-alt":
                    self.lines.append((Located(caption, 0, len(caption.text)), ""))
        elif isinstance(item, Listing):
            if hidden:
                self._leave_out(item.passage)
        elif hidden:
            self.optional[item.passage].append((item.start, item.end))
        else:
            self.lines.append((item, "".join(divs[-1:])))

    def _shown_in_every_format(self, chunk: Chunk) -> set[str]:
        each = []
        for rank, format in enumerate(self.chapter.formats.values()):
            shown = list(shown_by(self.book.events.get(chunk, []), options_in(format, chunk), rank))
            tables = any(
                s.kind == "rich" and re.search(r"(?m)<table\b|^\|.*\|$", s.text) for s in shown
            )
            images = any(s.kind == "figure" and "text/html" not in s.data for s in shown)
            each.append({kind for kind, found in (("table", tables), ("figure", images)) if found})
        return set.intersection(*each) if each else set()

    def _is_optional(self, passage: Passage, start: int, end: int) -> bool:
        return any(first < end and start < last for first, last in self.optional[passage])

    def values(self) -> Iterator[dict[str, Any]]:
        for quote in (quote for passage in self.chapter.passages for quote in passage.quotes):
            if quotation := self.book.quotations.get(quote):
                context: str = quote.context
                if context == "markdown" and quote.passage.text.startswith(("[^", "^["), quote.end):
                    context = "noted"
                is_free = quotation.is_code_output or quotation.value.by_format
                if (
                    is_free
                    or self._is_optional(quote.passage, quote.start, quote.end)
                    or (not self.chapter.is_ours and context not in ("markdown", "noted"))
                ):
                    context = "conditional"
                yield {
                    "key": quotation.key,
                    "text": quotation.text,
                    "context": context,
                    **vars(quote.place),
                }

    def words(self) -> Iterator[dict[str, Any]]:
        """For each line of prose, its longest run of plain words."""
        starts = {p: [(q.start, q.end) for q in paragraphs_in(p)] for p in self.chapter.passages}
        has_filters = bool(
            self.book.project.config.get("filters") or self.chapter.metadata.get("filters")
        )
        for line, div in self.lines:
            passage = line.passage
            text = list(passage.visible[line.start : line.end].replace("\n", " "))
            for start, end in passage.formulas:
                for index in range(max(start, line.start), min(end, line.end)):
                    text[index - line.start] = HIDDEN
            runs = RUN.findall(NOT_PROSE.sub(HIDDEN, "".join(text)))
            first, last = next((s for s in starts[passage] if s[0] <= line.start < s[1]), (0, 0))
            is_raw = "\\begin{" in passage.text[first:last]
            if runs and not is_raw and not self._is_optional(passage, line.start, line.end):
                paragraph = str(passage.locate(first))
                # A filter may drop a whole div on purpose.
                group = div if has_filters else ""
                yield {
                    "run": max(runs, key=len).strip(),
                    "paragraph": paragraph,
                    "div": group,
                    **vars(line.place),
                }

    def numerals(self) -> list[str]:
        """Those that another check has judged, or that code wrote outside any span or cell."""
        chapter, project = self.chapter, self.book.project
        texts = [passage.visible.replace(HIDDEN, " ") for passage in chapter.passages]
        texts += [
            v["text"] for v in self.values() if v["context"] not in ("markdown", "noted", "html")
        ]
        quotations = filter(
            None, (self.book.quotations.get(q) for p in chapter.passages for q in p.quotes)
        )
        texts += [str(text) for quotation in quotations for _, text in quotation.value.by_format]
        texts += strings_in([project.section("book"), project.section("website")])
        if any(passage.variables for passage in chapter.passages):
            texts += [str(project.variables), str(chapter.metadata)]
        for chunk in chapter.chunks:
            for rank, format in enumerate(chapter.formats.values()):
                events = self.book.events.get(chunk, [])
                shown = shown_by(events, options_in(format, chunk), rank)
                is_bare = "asis" in (chunk.options["output"], chunk.options.get("results"))
                texts += [s.text for s in shown if s.kind == "markdown" or is_bare]
                texts += [text for event in events for text in event.get("computed_captions", ())]
        return sorted({numeral_key(match[0]) for text in texts for match in NUMERAL.finditer(text)})


def page_of(chapter: Chapter) -> str:
    name = Path(chapter.name)
    outputs = [chapter.metadata.get("output-file")]
    if isinstance(formats := chapter.metadata.get("format"), dict) and isinstance(
        formats.get("html"), dict
    ):
        outputs.insert(0, formats["html"].get("output-file"))
    stem = next((Path(str(output)).stem for output in outputs if output), name.stem)
    return (name.parent / stem).as_posix()


def expectations(chapter: Chapter, book: Book) -> dict[str, Any]:
    project = book.project
    quotations = (book.quotations.get(quote) for p in chapter.passages for quote in p.quotes)
    quoted = [q and (q.key, q.text, q.is_code_output, q.value.by_format) for q in quotations]
    files = [*chapter.files, *project.metadata_files(chapter.name, chapter.metadata)]
    files += project.files_named_by(chapter.name, chapter.metadata)
    return {"files": list(dict.fromkeys(files))} | project.memos.remembered(
        f"expectations {chapter.name}",
        [book.state_of(chapter), quoted],
        lambda: _expectations(chapter, book),
    )


def _expectations(chapter: Chapter, book: Book) -> dict[str, Any]:
    expected = Expectations(chapter, book)
    # Another engine writes its inline results as plain text.
    is_known = chapter.is_ours or not any(q.language for p in chapter.passages for q in p.quotes)
    is_known = is_known and (
        chapter.is_ours or (not chapter.chunks and chapter.name.endswith(".md"))
    )
    drafts = strings_in(book.project.section("website").get("drafts"))
    return {
        "page": page_of(chapter),
        "is_draft": bool(chapter.metadata.get("draft")) or chapter.name in drafts,
        "values": list(expected.values()),
        "words": list(expected.words()),
        "floats": expected.floats,
        "numerals": expected.numerals() if is_known else None,
    }
