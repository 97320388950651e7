"""Reads a page as its reader does: no numeral that nobody answers for, and nothing lost."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from chiffres.base.files import read_text
from chiffres.base.findings import BookError, Finding, Place
from chiffres.gate.typed.numerals import in_digits
from chiffres.gate.typed.prose import FACT, in_sentence
from chiffres.parse.markup import ADDRESS, HIDDEN, VALUE
from chiffres.render.expected import letters, numeral_key

NOT_PROSE = {"script", "style", "pre", "code", "nav", "svg", "math", "template", "time"}
# Values, marks, output, references, and the numbers that Quarto or a theme gives to things.
ACCOUNTED_FOR = re.compile(
    r"(?<!\S)(chiffre|fact|example|chiffres-(numbering|draft)|math|cell-output\S*|cell-annotation"
    r"|quarto-xref|citation|csl-\S+|footnote-(ref|back)|(header|toc)-section-number|chapter-number"
    r"|theorem-title|date(-modified)?|doi|quarto-(listing|appendix-(bibtex|citeas)|title-affiliations)"
    r"|code-annotation-\S+|ojs-\S+|cell-code)(?!\S)"
)
INLINE = {
    "a",
    "span",
    "em",
    "strong",
    "b",
    "i",
    "u",
    "s",
    "sub",
    "sup",
    "small",
    "mark",
    "abbr",
    "q",
    "del",
}
# As in "Figure 3.1" or "Note 2", which Quarto writes with a no-break space.
NUMBERED_FLOAT = re.compile(r"^\s*[^\W\d]+\.?\xa0(?:[A-Z]\.)?\d+(?:\.\d+)*")
LOCATION = re.compile(rf"{ADDRESS}|\S+[/@]\S*\.[a-zA-Z]\w{{0,6}}\b")
PROBE = 16


def _pieces(element: Any) -> Iterator[str]:
    if not isinstance(element.tag, str):
        return
    edge = "" if element.tag in INLINE | {"code"} else "\n\n"
    if element.tag in NOT_PROSE or ACCOUNTED_FOR.search(element.get("class", "")):
        yield edge + (VALUE if "chiffre" in element.classes else HIDDEN) + edge
        return
    yield edge + (element.get("alt", "") if element.tag == "img" else "") + (element.text or "")
    for child in element:
        yield from _pieces(child)
        yield child.tail or ""
    yield edge


def place_in(root: Path, files: list[str], *wanted: str) -> Place | None:
    """Where the first of these texts that can be found stands in a page's sources."""
    sources = {}
    for name in files:
        with suppress(BookError):
            sources[name] = read_text(root, name)
    for words in filter(None, (text.split() for text in wanted)):
        pattern = re.compile(r"(?<![\w.,])" + r"\s*".join(map(re.escape, words)) + r"(?!\d)")
        for name, text in sources.items():
            if match := pattern.search(text):
                line = text.count("\n", 0, match.start()) + 1
                return Place(name, line, match.start() - text.rfind("\n", 0, match.start()))
    return None


def unaccounted_numerals(
    page: Any, expected: dict[str, Any], root: Path, name: str
) -> Iterator[Finding]:
    if expected["numerals"] is None or page.find("body") is None:
        return
    known = set(expected["numerals"])
    for block in "".join(_pieces(page.find("body"))).split("\n\n"):
        text = re.sub(r"[ \t\n]+", " ", LOCATION.sub(HIDDEN, NUMBERED_FLOAT.sub("", block))).strip()
        for start, end in in_digits(text):
            if numeral_key(numeral := text[start:end]) not in known:
                files, nearby = expected["files"], text[max(0, start - 12) : end].partition(" ")[2]
                place = place_in(root, files, nearby, numeral, "{{< env", "child") or Place(
                    files[0]
                )
                message = f"{name} shows '{numeral}', which no computation produced"
                fix = f"record it and quote it, or mark it {FACT}"
                around = (
                    text[max(0, start - 60) : end + 60].replace(HIDDEN, "…").replace(VALUE, "…")
                )
                number = in_sentence(text, start, end, "page", name)
                yield Finding(place, "typed", message, fix, (around,), number)


def _lost(item: dict[str, Any], what: str, name: str) -> Finding:
    fix = "look above it for a comment, a tag or a div that is never closed"
    place = Place(item["file"], item["line"], item["col"])
    return Finding(
        place,
        "published",
        f"this {what} is not in {name}",
        fix,
        tuple(filter(None, [item.get("run")])),
    )


def _lost_words(words: list[dict[str, Any]], is_found: list[bool], name: str) -> Iterator[Finding]:
    kept_divs = {line["div"] for line, found in zip(words, is_found, strict=True) if found} | {""}
    lost = [
        line
        for line, found in zip(words, is_found, strict=True)
        if not found and line["div"] in kept_divs
    ]
    for line in {line["paragraph"]: line for line in reversed(lost)}.values():
        yield _lost(line, "text", name)


def lost_from_page(page: Any, expected: dict[str, Any], name: str) -> Iterator[Finding]:
    shown = "//text()[not(ancestor::script or ancestor::style or ancestor::head)]"
    text = letters("".join([*page.xpath(shown), *page.xpath("//@alt | //@title | //title/text()")]))
    yield from _lost_words(
        expected["words"], [letters(w["run"]) in text for w in expected["words"]], name
    )
    for kind, tag in (("figure", "img"), ("table", "table")):
        tags = f".//{tag} | .//embed | .//svg" if kind == "figure" else ".//table"
        left = len(page.xpath(tags))
        for item in (item for item in expected["floats"] if item["kind"] == kind):
            labelled = item["label"].startswith(("fig-", "tbl-"))
            holders = (
                page.xpath("//*[starts-with(@id, $label)]", label=item["label"])
                if labelled
                else [page]
            )
            left -= 1
            if left < 0 or not any(h.tag == tag or h.xpath(tags) for h in holders):
                yield _lost(item, kind, name)


def lost_from_pdf(text: str, expected: dict[str, Any], name: str) -> Iterator[Finding]:
    """A page's head or a table's next column may cut a line, so any end of one will do."""
    runs = [(line["paragraph"], letters(line["run"])) for line in expected["words"]]
    found: set[str] = set()
    for paragraph, run in runs:
        if paragraph not in found and (run[:PROBE] in text or run[-PROBE:] in text):
            found.add(paragraph)
    yield from _lost_words(expected["words"], [paragraph in found for paragraph, _ in runs], name)
