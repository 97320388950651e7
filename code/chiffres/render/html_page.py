"""Reads a page back: nothing is lost or unresolved, and every numeral has a known origin."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from chiffres.base.files import read_text
from chiffres.base.findings import BookError, Finding, Place
from chiffres.gate.typed.numerals import Span, in_digits
from chiffres.gate.typed.prose import FACT, in_sentence
from chiffres.parse.markup import ADDRESS, HIDDEN, VALUE
from chiffres.render.expected import (
    IN_A_SPAN,
    REBUILD,
    Expected,
    ExpectedValue,
    letters,
    lost,
    lost_paragraphs,
    numeral_key,
    numerals_in,
    squeezed,
)

UNRESOLVED = re.compile(
    r"\{\{<\s*val\b|\]\(<|\?@[\w-]+|\?(?:val|var|meta|env):[\w.(]|\{\.(?:claim|fact|chiffre)\b"
    r"|`\{(?:python|r)\}|CHIFFRES[A-Z\d]+END"
)
NOT_PROSE = {"script", "style", "pre", "code", "nav", "svg", "math", "template", "time"}
# Values, marks, output, references, and the numbers that Quarto or a theme gives to things.
ACCOUNTED_FOR = re.compile(
    r"(?<!\S)(chiffre|fact|example|chiffres-(numbering|draft)|math|cell-output\S*|cell-annotation"
    r"|quarto-xref|citation|csl-\S+|footnote-(ref|back)|(header|toc)-section-number|chapter-number"
    r"|theorem-title|date(-modified)?|doi|quarto-(listing|appendix-(bibtex|citeas)|title-affiliations)"
    r"|code-annotation-\S+|ojs-\S+|cell-code)(?!\S)"
)
INLINE = re.compile("a|span|em|strong|b|i|u|s|sub|sup|small|mark|abbr|q|del|code")
# As in "Figure 3.1" or "Note 2", which Quarto writes with a no-break space.
NUMBERED_FLOAT = re.compile(r"^\s*[^\W\d]+\.?\xa0(?:[A-Z]\.)?\d+(?:\.\d+)*")
LOCATION = re.compile(rf"{ADDRESS}|\S+[/@]\S*\.[a-zA-Z]\w{{0,6}}\b")


class Link(NamedTuple):
    address: str
    text: str
    line: int


def parse(path: Path) -> Any:
    """The page as an lxml tree, which the other functions take as `page`."""
    from lxml import html

    parser = html.HTMLParser(encoding="utf-8")
    return html.document_fromstring(path.read_bytes() or b"<html/>", parser=parser)


def links_in(page: Any) -> list[Link]:
    """The links and images of the page's main text."""
    return [
        Link(e.get("href") or e.get("src") or "", e.text_content().strip(), e.sourceline or 1)
        for e in page.xpath("//main//a[@href] | //main//img[@src]")
    ]


def anchors_in(page: Any) -> set[str]:
    """What may follow a # in a link to this page."""
    return set(map(str, page.xpath("//@id | //a/@name")))


def findings(page: Any, name: str, chapters: list[Expected], root: Path) -> Iterator[Finding]:
    """`name` is the page's name in the findings. Removes any draft notice from the tree."""
    yield from _wrong_values(page, name, [v for chapter in chapters for v in chapter.values])
    for notice in page.find_class("chiffres-draft"):
        notice.drop_tree()
    for element, message in _unresolved(page):
        yield Finding(Place(name, element.sourceline or 1), "published", message, "mend the source")
    for chapter in chapters:
        yield from _unknown_numerals(page, name, chapter, root)
        yield from _lost_text(page, name, chapter)
        yield from _lost_floats(page, name, chapter)


def _wrong_values(page: Any, name: str, values: list[ExpectedValue]) -> Iterator[Finding]:
    texts = {value.key: value.text for value in values}
    spans: Counter[str] = Counter()
    for span in page.find_class("chiffre"):
        key, text = span.get("data-key"), span.text_content()
        if key in texts and squeezed(text) != squeezed(texts[key]):
            message = f"'{key}' reads {text} here, and was computed as {texts[key]}"
            yield Finding(Place(name, span.sourceline or 1), "published", message, REBUILD)
        spans[key] += 1
    attributes = page.xpath("//@alt | //@title | //@aria-label | //@href")
    whole = squeezed(" ".join([page.text_content(), *attributes]).replace("\\,", ""))
    for value in values:
        if value.context in IN_A_SPAN:
            spans[value.key] -= 1
            if spans[value.key] < 0:
                yield value.missing(name)
        elif value.context not in ("conditional", "typst") and squeezed(value.text) not in whole:
            yield value.missing(name)


def _unresolved(page: Any) -> Iterator[tuple[Any, str]]:
    """Each element that shows source syntax where a result should be, with a message."""
    prose = "//body//text()[not(ancestor::code or ancestor::pre or ancestor::script)] | //@alt"
    for text in page.xpath(prose):
        if match := UNRESOLVED.search(text):
            yield text.getparent(), f"left unresolved: {text[match.start() :][:60].strip()}"
    for element in page.xpath("//code[not(ancestor::pre)]"):
        if re.match(r"\{(python|r)[} ,].*\n", element.text_content()):
            yield element, "a chunk was printed and not run"
    for element in page.xpath("//pre[@class='{python}' or @class='{r}']"):
        yield element, "a chunk was printed and not run"
    for element in page.xpath("//span[contains(@class, 'citation')]//strong"):
        if element.text_content().endswith("?"):
            yield element, f"broken citation: {element.text_content()}"
    for element in page.find_class("quarto-unresolved-ref"):
        yield element, f"broken reference: {element.text_content()}"


def _prose(element: Any) -> Iterator[str]:
    """The text, with blank lines between blocks, and one character for each part that is exempt."""
    if not isinstance(element.tag, str):
        return
    edge = "" if INLINE.fullmatch(element.tag) else "\n\n"
    if element.tag in NOT_PROSE or ACCOUNTED_FOR.search(element.get("class", "")):
        yield edge + (VALUE if "chiffre" in element.classes else HIDDEN) + edge
        return
    yield edge + (element.get("alt", "") if element.tag == "img" else "") + (element.text or "")
    for child in element:
        yield from _prose(child)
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
                return Place.at(name, text, match.start())
    return None


def as_prose(block: str) -> str:
    """A block's text on one line, without its addresses or the number of its figure or table."""
    return re.sub(r"[ \t\n]+", " ", LOCATION.sub(HIDDEN, NUMBERED_FLOAT.sub("", block))).strip()


def unknown_numeral(text: str, span: Span, name: str, files: list[str], root: Path) -> Finding:
    """The finding on a numeral of the output `name`, placed in these sources if they hold it."""
    start, end = span
    numeral, with_words_before = text[start:end], text[max(0, start - 12) : end].partition(" ")[2]
    # If no source holds the numeral, a variable or a child document may have brought it.
    place = place_in(root, files, with_words_before, numeral, "{{< env", "child")
    around = text[max(0, start - 60) : end + 60].replace(HIDDEN, "…").replace(VALUE, "…")
    return Finding(
        place or Place(files[0]),
        "typed",
        f"{name} shows '{numeral}', which no computation produced",
        f"record it and quote it, or mark it {FACT}",
        (around,),
        in_sentence(text, start, end, "page", name),
    )


def _unknown_numerals(page: Any, name: str, chapter: Expected, root: Path) -> Iterator[Finding]:
    if chapter.numerals is None or page.find("body") is None:
        return
    known = set(chapter.numerals)
    for text in map(as_prose, "".join(_prose(page.find("body"))).split("\n\n")):
        # Only to save time: the rules of `in_digits` are slow to compile.
        if known.issuperset(numerals_in([text])):
            continue
        for start, end in in_digits(text):
            if numeral_key(text[start:end]) not in known:
                yield unknown_numeral(text, (start, end), name, chapter.files, root)


def _lost_text(page: Any, name: str, chapter: Expected) -> list[Finding]:
    shown = "//text()[not(ancestor::script or ancestor::style or ancestor::head)]"
    text = letters("".join([*page.xpath(shown), *page.xpath("//@alt | //@title | //title/text()")]))
    found = [line for line in chapter.words if letters(line.text) in text]
    return lost_paragraphs(chapter.words, found, name)


def _lost_floats(page: Any, name: str, chapter: Expected) -> Iterator[Finding]:
    for kind, tags in (("figure", ["img", "embed", "svg"]), ("table", ["table"])):
        count = len(list(page.iter(*tags)))
        wanted = [item for item in chapter.floats if item.kind == kind]
        for rank, item in enumerate(wanted, 1):
            holders = [page]
            if item.label.startswith(("fig-", "tbl-")):
                holders = page.xpath("//*[starts-with(@id, $label)]", label=item.label)
            if rank > count or not any(list(holder.iter(*tags)) for holder in holders):
                yield lost(item.place, kind, name)
