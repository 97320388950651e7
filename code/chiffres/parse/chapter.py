"""Reads a chapter into its blocks. Faults are collected, so that one run reports them all."""

import json
import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import TYPE_CHECKING

import yaml

from chiffres.base.findings import BookError, Finding, Place
from chiffres.base.text import with_edits
from chiffres.base.yamls import Expression, entries, load_yaml, scalars_in
from chiffres.parse import options as cell_options
from chiffres.parse.blocks import LANGUAGES, Chapter, Chunk, Code, Listing, Metadata, stand_in
from chiffres.parse.code.r_parser import RParser
from chiffres.parse.declared import read_declarations
from chiffres.parse.markup import ATTRIBUTE, CODE_OR_COMMENT, Context, Passage
from chiffres.parse.names import absolute
from chiffres.parse.options import CAPTION_OPTIONS, OUR_OPTIONS, WrittenOption, dashed
from chiffres.parse.ownership import RULES, is_ours, languages_in
from chiffres.parse.source import Source

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

DRAWN_BY_QUARTO = tuple(RULES["languages_drawn"])
SHOWN_METADATA = ("title", "subtitle", "description", "abstract")
# What follows the fence of a chunk, as `{r label, echo=FALSE}`, and that of a listing.
CHUNK_HEADER = re.compile(r"\{ *([A-Za-z]\w*)([ ,].*)?\}")
LISTING_HEADER = re.compile(r"[^\s{]*\s*(\{.*\})?")
RAW = re.compile(r"\{=(\w+)\}")
MAX_FALSE_FENCES = 20
OPTION_LINE = re.compile(r"#\s*\| ?(.*)")
KNITR_STYLE = re.compile(r"[\w.-]+\s*(=|,|$)")
# Our options, with the lines that continue them. No engine sees them.
OUR_OPTION_LINES = re.compile(rf"^({'|'.join(OUR_OPTIONS)}):.*(\n[ \]-].*)*\n?", re.MULTILINE)
# The options and the metadata whose text is not ordinary Markdown.
CONTEXTS: dict[str, Context] = {"fig-alt": "plain", "filename": "plain", "title": "heading"}


def parse_chapter(name: str, source: Source, r: RParser | None = None) -> Chapter:
    """The chapter in this source. What is wrong with it is in its `faults`.

    R is started if the chapter's `given` or `record` options concern R code that `r` has not seen.
    """
    return _Parser(name, source).parse(r or RParser())


@cache
def _block_parser() -> "MarkdownIt":
    # The import is slow, and a command that finds every chapter in the memo never needs it.
    from markdown_it import MarkdownIt

    parser = MarkdownIt("zero", {"maxNesting": 100})
    # The `code` rule stays off, so indented text is prose, as in Pandoc's footnotes.
    return parser.enable(["fence", "list", "blockquote", "heading"]).disable("inline")


class _Lines:
    """The lines of a YAML block or of a chunk's options, with their places in the source."""

    def __init__(self, source: Source, first: int, lines: list[str]) -> None:
        self.source, self.first, self.lines, self.text = source, first, lines, "\n".join(lines)

    def place(self, offset: int) -> Place:
        """The place in the source of this offset in `text`."""
        index = self.text.count("\n", 0, offset)
        margin = len(self.source.lines[self.first + index]) - len(self.lines[index])
        return self.source.place(
            self.first + index, margin + offset - self.text.rfind("\n", 0, offset)
        )

    def locate(self, start: int, text: str, offset: int) -> Place:
        """The place of `text[offset]`, where `text` was parsed from what stands at `start`."""
        # Parsing YAML or an R string only drops characters, so the rest can be matched in order.
        position = start - 1
        for character in "".join(text[: offset + 1].split()):
            position = max(position, self.text.find(character, position + 1))
        return self.place(max(start, position))


class _Parser:
    """Fills a chapter. Its methods take lines by their index in the source, from 0."""

    def __init__(self, name: str, source: Source) -> None:
        text = "\n".join(source.lines)
        self.languages = languages_in(text)
        self.chapter = Chapter(name, text, is_ours=is_ours(name, text), files=source.files)
        self.source, self.defaults = source, dict(cell_options.DEFAULTS)

    def refuse(self, place: Place, message: str, fix: str = "") -> None:
        """Adds a fault, unless another engine runs the page: that engine judges its syntax."""
        if self.chapter.is_ours:
            self.chapter.faults.append(Finding(place, "source", message, fix))

    def parse(self, r: RParser) -> Chapter:
        lines = self.source.lines
        start = next((index for index, line in enumerate(lines) if line.strip()), 0)
        position = body = self.read_metadata(start, len(lines), is_front=True) or 0
        for token, start, end in self.fences(body):
            if not self.is_commented_out(position, start):
                self.read_prose(position, start)
                self.read_fenced_block(token, start, end)
                position = end
        self.read_prose(position, len(lines))
        for chunk in self.chapter.chunks:
            chunk.options = self.defaults | chunk.written
        if self.chapter.is_ours:
            self.chapter.faults += read_declarations(self.chapter, r)
            self.add_prefix()
        return self.chapter

    def add_prefix(self) -> None:
        """Writes the chapter's prefix before the leading dot of each quoted or claimed name."""
        prefix = self.chapter.prefix
        for quote in self.chapter.quotes:
            quote.words = [absolute(word, prefix) for word in quote.words]
        for mark in self.chapter.marks:
            if "if" in mark.attributes:
                mark.attributes["if"] = absolute(mark.attributes["if"], prefix)

    def fences(self, body: int) -> list[tuple["Token", int, int]]:
        """Each fenced block, with its first line and the line after it.

        As in Pandoc, a fence is prose if it is never closed or if words follow it.
        """
        lines = self.source.lines[body:]
        for _ in range(MAX_FALSE_FENCES):
            tokens = _block_parser().parse("\n".join(lines) + "\n")
            found = [(t, t.map[0], t.map[1]) for t in tokens if t.type == "fence" and t.map]
            for token, start, end in found:
                is_closed = end - start - token.content.count("\n") >= 2
                info = token.info.strip()
                is_listing = is_closed and LISTING_HEADER.fullmatch(info)
                if not CHUNK_HEADER.fullmatch(info) and not is_listing:
                    # Erase this fence, and parse again: the later ones may now pair differently.
                    lines[start] = lines[start].replace(token.markup, "x")
                    break
            else:
                return [(token, body + start, body + end) for token, start, end in found]
        self.refuse(self.source.place(body + start), "too many fences open no code block")
        return []

    def is_commented_out(self, first: int, index: int) -> bool:
        """Whether an HTML comment that opens from line `first` on is still open at line `index`."""
        before = "\n".join(self.source.lines[first:index]).rpartition("-->")[2]
        return (
            "<!--" in before
            and any("-->" in line for line in self.source.lines[index:])
            and "<!--" in CODE_OR_COMMENT.sub("", before)
        )

    def passage(self, text: str, locate: Callable[[int], Place], context: Context) -> Passage:
        return Passage(text, locate, context, frozenset(self.languages))

    def passage_of_lines(self, start: int, end: int, context: Context) -> Passage:
        text = "".join(f"{line}\n" for line in self.source.lines[start:end])
        return self.passage(text, partial(self.source.place_after, start), context)

    def read_prose(self, start: int, end: int) -> None:
        """Adds these lines as prose, apart from any YAML block among them."""
        lines, index = self.source.lines, start
        while index < end:
            may_open = lines[index].rstrip() == "---" and (
                index == start or not lines[index - 1].strip()
            )
            count = len(self.chapter.blocks)
            after = None
            if may_open and not self.is_commented_out(start, index):
                after = self.read_metadata(index, end)
            if after:
                self.chapter.blocks.insert(count, self.passage_of_lines(start, index, "markdown"))
                start = after
            index = after or index + 1
        if start < end:
            self.chapter.blocks.append(self.passage_of_lines(start, end, "markdown"))

    def read_metadata(self, start: int, limit: int, is_front: bool = False) -> int | None:
        """Adds the YAML block that opens at this line, and returns the line after it.

        Returns None if no block opens here.
        """
        lines = self.source.lines
        if start + 1 >= limit or lines[start].rstrip() != "---" or not lines[start + 1].strip():
            return None
        end = next((i for i in range(start + 1, limit) if lines[i].rstrip() in ("---", "...")), 0)
        if not end:
            return None
        block = _Lines(self.source, start + 1, lines[start + 1 : end])
        try:
            data = load_yaml(block.text, self.source.place(start + 1))
        except BookError as error:
            if is_front:
                self.chapter.faults.append(error.finding)
            return end + 1 if is_front else None
        if not data and not is_front:
            return None
        self.chapter.metadata |= data
        if isinstance(execute := data.get("execute"), dict):
            self.defaults |= execute
        texts, shift = {}, len(lines[start]) + 1
        for key, value in entries(block.text):
            self.chapter.yaml[key.value] = block.text[key.start_mark.index : value.end_mark.index]
            if key.value == "given":
                self.read_givens(block, key, value)
                continue
            for node in scalars_in(value):
                if key.value in SHOWN_METADATA or "`" in node.value or "{{<" in node.value:
                    passage = self.passage_of_metadata(block, key.value, node)
                    texts[passage] = shift + node.start_mark.index, shift + node.end_mark.index
        texts = {
            p: span for p, span in texts.items() if p.quotes or p in self.chapter.titles.values()
        }
        self.chapter.blocks.append(Metadata("\n".join(lines[start : end + 1]) + "\n", texts))
        return end + 1

    def passage_of_metadata(self, block: _Lines, key: str, node: yaml.ScalarNode) -> Passage:
        usual: Context = "markdown" if key in SHOWN_METADATA else "heading"
        context = "plain" if key.startswith("date") else CONTEXTS.get(key, usual)
        locate = partial(block.locate, node.start_mark.index, node.value)
        passage = self.passage(node.value, locate, context)
        if key in SHOWN_METADATA:
            self.chapter.titles[key] = passage
        return passage

    def read_givens(self, block: _Lines, key: yaml.Node, section: yaml.Node) -> None:
        """Reads the `given:` section. A name that is repeated is kept each time."""
        if isinstance(section, yaml.MappingNode):
            for name, value in section.value:
                text = value.value if isinstance(value.value, str) else "…"
                self.chapter.givens.append(
                    (str(name.value), text, block.place(name.start_mark.index))
                )
        elif section.value:
            self.refuse(block.place(key.start_mark.index), "'given' must hold 'name: number' lines")

    def read_fenced_block(self, token: "Token", start: int, end: int) -> None:
        """Adds these lines as a chunk, or as a listing if nothing runs them."""
        info, lines = token.info.strip(), token.content.split("\n")[:-1]
        prefix = self.source.lines[start].partition(token.markup)[0]
        header = CHUNK_HEADER.fullmatch(info)
        if not header or header[1] in DRAWN_BY_QUARTO:
            code = Code(_listing_language(info), token.content, self.source, start + 1, len(prefix))
            passage = self.passage_of_lines(start, end, _listing_context(info))
            self.chapter.blocks.append(Listing(code, passage))
            return
        place, language = self.source.place(start, len(prefix) + 1), header[1].lower()
        if end - start - len(lines) < 2:
            self.refuse(place, "this chunk is never closed", f"end it with {token.markup}")
        if language not in LANGUAGES and "r" not in self.languages:
            fix = f"write ```{language} to show it; knitr runs it in a chapter with an R chunk"
            self.refuse(place, f"nothing runs a {{{language}}} chunk beside Python", fix)

        option_lines = []
        while lines and (option := OPTION_LINE.match(lines[0])):
            option_lines.append(option[1])
            lines.pop(0)
        first = start + 1 + len(option_lines)
        while lines and not lines[0].strip():
            first += 1
            lines.pop(0)
        if lines and OPTION_LINE.match(lines[0]):
            message = "options after a blank line would be ignored"
            self.refuse(self.source.place(first), message, "remove the blank line above")

        code = Code(language, "\n".join(lines).rstrip(), self.source, first, len(prefix))
        chunk = Chunk(code, place, prefix)
        after_language = self.source.lines[start].partition("{")[2].partition(header[1])[2]
        opening = _Lines(self.source, start, [after_language])
        arguments = self.read_options(chunk, opening, header[2] or "", is_knitr=True)
        block = _Lines(self.source, start + 1, option_lines)
        is_knitr = bool(KNITR_STYLE.match(block.text)) and "=" in block.text
        option_text = self.read_options(chunk, block, block.text, is_knitr)
        chunk.head = [f"{'`' * len(token.markup)}{{{header[1]}{arguments}}}"]
        for line in OUR_OPTION_LINES.sub("", option_text).splitlines():
            chunk.head.append(f"#| {line}".rstrip())
        if self.chapter.is_ours:
            by_knitr = language != "python"
            self.chapter.faults += cell_options.bad_values(chunk.written, by_knitr, chunk.place_of)
        self.chapter.blocks.append(chunk)

    def read_options(self, chunk: Chunk, block: _Lines, text: str, is_knitr: bool) -> str:
        """Adds these options to the chunk, and returns their text with stand-ins for captions."""
        found = cell_options.knitr_options(text) if is_knitr else self.yaml_options(block)
        captions = []
        for key, value, at, spans in found:
            chunk.written[key], chunk.option_places[key] = value, block.place(at)
            items = value if isinstance(value, list) else [value]
            if key not in CAPTION_OPTIONS or len(items) != len(spans):
                continue
            for index, (item, span) in enumerate(zip(items, spans, strict=True)):
                if isinstance(item, str) and item.strip() and not isinstance(item, Expression):
                    name = f"{key}.{index}" if items is value else key
                    locate = partial(block.locate, span[0], item)
                    chunk.captions[name] = self.passage(item, locate, CONTEXTS.get(key, "markdown"))
                    captions.append((span, name))
        edits = []
        for (start, end), name in captions:
            caption = chunk.captions[name]
            # `echo: fenced` shows the options, so a caption without quotes or marks is kept.
            if chunk.written.get("echo") != "fenced" or caption.quotes or caption.marks:
                end = start + len(text[start:end].rstrip())
                edits.append((start, end, json.dumps(stand_in(name))))
        return with_edits(text, edits)

    def yaml_options(self, block: _Lines) -> Iterator[WrittenOption]:
        try:
            values = load_yaml(block.text, self.source.place(block.first))
        except BookError as error:
            self.refuse(error.finding.place, error.finding.message, error.finding.fix)
            return
        for key, node in entries(block.text):
            spans = [(item.start_mark.index, item.end_mark.index) for item in scalars_in(node)]
            value = values.get(key.value)
            yield WrittenOption(dashed(key.value), value, key.start_mark.index, spans)


def _listing_language(info: str) -> str:
    """The language after a fence, in `python` or `{#lst-a .python}`. A raw block has none."""
    if info.startswith("{") and (attributes := list(ATTRIBUTE.finditer(info))):
        return next((each[2].lower() for each in attributes if each[1] == "."), "")
    word = re.search(r"\w+", info)
    return word[0].lower() if word and not RAW.fullmatch(info) else ""


def _listing_context(info: str) -> Context:
    if not (raw := RAW.fullmatch(info)):
        return "code"
    return "html" if raw[1] == "html" else "typst"
