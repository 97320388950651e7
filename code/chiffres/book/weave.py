"""A chapter with its values in place, and its chunks as the engine hands them to Quarto."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from chiffres.base.formats import display
from chiffres.base.text import Edit, with_edits
from chiffres.book.contents import Book
from chiffres.book.outputs import is_image, jupyter_outputs
from chiffres.book.quotations import attribute_text, written
from chiffres.kernel.protocol import Output
from chiffres.parse.blocks import Chapter, Chunk, Listing, Metadata, stand_in
from chiffres.parse.markup import ATTRIBUTE, Mark, Passage, Quote
from chiffres.parse.options import OUR_OPTIONS
from chiffres.project.quarto import Format
from chiffres.run.units import code_of, drawing, options_in

# Text, or a chunk: knitr's Markdown or a notebook cell, with its captions and its margin.
Piece = str | dict[str, Any]
ANY_FORMAT = "*"
NOT_FOR_JUPYTER = ("timeout", "message", "cache", "freeze", "fig-width", "fig-height", *OUR_OPTIONS)
PASSED_TO_CELLS = ("code-fold", "code-summary", "fig-align")
SHORTCODE = re.compile(r"\{\{<.*?>\}\}")


def _without_mark(mark: Mark) -> list[Edit]:
    """The edits that remove this mark and keep its words."""
    if mark.block:
        # The class stays, since a fence with no attribute would close a div.
        pairs = ATTRIBUTE.finditer(mark.passage.text, mark.start, mark.end)
        return [(*pair.span(), "") for pair in pairs if pair[3] in ("source", "reason")]
    own = (f".{mark.kind}", "if", "in", "draw", "source", "reason")
    others = [
        key if key[0] in ".#" else f'{key}="{attribute_text(setting)}"'
        for key, setting in mark.attributes.items()
        if key not in own
    ]
    # Without its brackets, "1912. " at the start of a line would open a list.
    text = mark.passage.text
    starts_line = text[max(0, mark.start - 1) : mark.start] in ("", "\n")
    opens_list = starts_line and text[mark.start + 1 : mark.close].isdigit()
    if mark.passage.context == "markdown" and (others or opens_list):
        return [(mark.close, mark.end, f"]{{{' '.join(others)}}}")]
    return [(mark.start, mark.start + 1, ""), (mark.close, mark.end, "")]


def _quoted(quote: Quote, book: Book, rank: int) -> str:
    quotation = book.quotations[quote]
    if rank in (others := dict(quotation.value.by_format)):
        quotation = replace(quotation, text=display(others[rank], "auto", book.project.lang))
    return written(quotation)


def woven_passage(passage: Passage, book: Book, rank: int = 0) -> str:
    """The passage with values in place of its quotes and without its marks, in format `rank`."""
    edits = [(quote.start, quote.end, _quoted(quote, book, rank)) for quote in passage.quotes]
    for mark in passage.marks:
        edits += _without_mark(mark)
    return with_edits(passage.text, edits)


def _metadata(block: Metadata, book: Book, rank: int) -> str:
    edits = []
    for passage, (start, end) in block.texts.items():
        if passage.quotes or passage.marks:
            text = json.dumps(woven_passage(passage, book, rank), ensure_ascii=False)
            edits.append((start, start + len(block.text[start:end].rstrip()), text))
    return with_edits(block.text, edits)


def _balanced(caption: str) -> str:
    """Escape the brackets that have no partner, as in ]0, 1], or they would end the caption."""
    opened, lone = [], []
    for bracket in re.finditer(r"\\.|\$[^$]+\$|`[^`]+`|([\[\]])", caption):
        if bracket[1] == "[":
            opened.append(bracket.start())
        elif bracket[1] and opened:
            opened.pop()
        elif bracket[1]:
            lone.append(bracket.start())
    return with_edits(caption, [(index, index, "\\") for index in opened + lone])


def _captions(chunk: Chunk, book: Book, rank: int) -> Iterator[tuple[str, str]]:
    """Each caption's stand-in, with its text: Markdown for a figure, else an attribute's value."""
    for name, passage in chunk.captions.items():
        text = ""
        if all(quote in book.quotations for quote in passage.quotes):
            text = " ".join(filter(None, woven_passage(passage, book, rank).split("\n")))
        if name.startswith("tbl-subcap."):
            text = json.dumps(text, ensure_ascii=False)[1:-1]
        is_markdown = name.startswith(("fig-cap", "fig-subcap"))
        yield stand_in(name), _balanced(text) if is_markdown else attribute_text(text)


def _as_stored(output: Output, variant: int, is_markdown: bool) -> dict[str, Any]:
    """The output as a notebook file stores it, with printed shortcodes escaped.

    `variant` picks the copy of a figure that was drawn for this format.
    """

    def lines(text: Any, escape: bool) -> Any:
        if not isinstance(text, str):
            return text
        return re.findall(r".*\n|.+", SHORTCODE.sub(r"{\g<0>}", text) if escape else text)

    stored: dict[str, Any] = {key: value for key, value in output.items() if key != "type"}
    if "text" in output:
        stored["text"] = lines(output["text"], not is_markdown)
    if "data" in output:
        data, stored["metadata"] = output["data"], dict(output["metadata"])
        variants = stored["metadata"].pop("chiffres", {}).get("variants", [])
        if 0 < variant <= len(variants):
            data, stored["metadata"] = variants[variant - 1], {}
        stored["data"] = {mime: lines(text, mime == "text/plain") for mime, text in data.items()}
    return stored


def _add_versions_in_r(outputs: list[dict[str, Any]], in_r: list[dict[str, Any]]) -> None:
    """Gives each image R's as its version `r`, and that one's own versions as `r.NAME`."""

    def images(stored: list[dict[str, Any]]) -> list[dict[str, Any]]:
        return [output for output in stored if any(map(is_image, output.get("data", ())))]

    for ours, theirs in zip(images(outputs), images(in_r), strict=False):
        others = {f"r.{k}": data for k, data in theirs["metadata"].get("versions", {}).items()}
        versions = {**ours["metadata"].get("versions", {}), "r": theirs["data"], **others}
        ours["metadata"]["versions"] = versions


def _cell(chunk: Chunk, chapter: Chapter, book: Book, format: Format) -> dict[str, Any]:
    options = options_in(format, chunk)
    metadata = {key: options[key] for key in PASSED_TO_CELLS if key in options}
    metadata |= {k: v for k, v in chunk.written.items() if k not in NOT_FOR_JUPYTER}
    for name in chunk.captions:
        key, _, index = name.partition(".")
        items = list(metadata[key]) if index else [None]
        items[int(index or 0)] = stand_in(name)
        metadata[key] = items if index else items[0]
    drawings = list(dict.fromkeys(drawing(options_in(f, chunk)) for f in chapter.formats.values()))
    variant = drawings.index(drawing(options))
    is_asis = options["output"] == "asis"
    outputs, in_r = (
        [
            _as_stored(output, variant, is_asis and output.get("name") == "stdout")
            for output in jupyter_outputs(events.get(chunk, []), options)
        ]
        for events in (book.events, book.drawn_in_r)
    )
    _add_versions_in_r(outputs, in_r)
    head = chunk.head[1:] if options["echo"] == "fenced" else []
    source = "\n".join([*head, code_of(chunk, book.project)])
    return {
        "cell_type": "code",
        "metadata": metadata | {"language": chunk.code.language},
        "source": re.findall(r".*\n|.+", source),
        "outputs": outputs,
    }


def _layout(chapter: Chapter, book: Book, rank: int, format: Format) -> dict[str, Any]:
    pieces: list[Piece] = []
    knitted = []
    for block in chapter.blocks:
        if isinstance(block, Metadata):
            pieces.append(_metadata(block, book, rank))
        elif not isinstance(block, Chunk):
            passage = block.passage if isinstance(block, Listing) else block
            pieces.append(woven_passage(passage, book, rank))
        else:
            piece = {"prefix": block.prefix, "captions": dict(_captions(block, book, rank))}
            events = book.events.get(block, [])
            layouts = [event["layouts"][rank] for event in events if event["type"] == "knitted"]
            knitted += layouts
            if layouts:
                pieces.append(piece | {"markdown": layouts[0]["markdown"]})
            else:
                pieces.append(piece | {"cell": _cell(block, chapter, book, format)})
    page = [event for result in book.results_of(chapter).values() for event in result.page]
    knitted += [event["layouts"][rank] for event in page if event["type"] == "headers"]
    return {
        "format": format,
        "pieces": pieces,
        "files": {
            name: data for each in knitted for name, data in dict(each.get("files", {})).items()
        },
        "header": "".join(each.get("header", "") for each in knitted),
        "widgets": next((event["state"] for event in page if event["type"] == "widgets"), None),
    }


def weave(chapter: Chapter, book: Book) -> dict[str, dict[str, Any]]:
    """What engine.js needs to write the page, by format. With no code, `ANY_FORMAT` serves all."""
    formats = (chapter.formats or {ANY_FORMAT: {}}).items()
    return {
        name: _layout(chapter, book, rank, format) for rank, (name, format) in enumerate(formats)
    }
