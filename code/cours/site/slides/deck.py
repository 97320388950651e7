"""The HTML of one deck: a title, the goals, an outline, then the slides that `selection` chose."""

import re
from copy import deepcopy
from html import escape
from itertools import groupby
from string import Template
from typing import Any
from urllib.parse import urljoin, urlsplit

from lxml import html
from lxml.html.builder import CLASS, E

from cours.site.plan import Page
from cours.site.search import name_of
from cours.site.slides.selection import Slide, outputs, slides

# After a full stop that ends no initial, and before a capital or the next element.
BETWEEN_SENTENCES = re.compile(r"(?:(?<=[.?!])(?<!\b[A-Z]\.)|(?<=[.?!]\s»)) (?=[A-ZÀ-Ý«]|$)")
# What an interactive figure brings to its page.
OF_FIGURES = ".//script[starts-with(@id, 'donnees-') or @src] | .//link[@rel='stylesheet']"
# What is left of the gate's marks around several blocks.
MARKS = ".//section/div[not(@class or @id) or @class='fact' or @class='example']"
# A longer table takes two slides.
ROWS = 10
# Ratios of an image's width to its height.
TALL, WIDE = 1.75, 2.1


def _copy(element: Any) -> Any:
    copy = deepcopy(element)
    copy.tail = None
    return copy


def _words(tag: str, heading: Any, **attributes: str) -> Any:
    """The content of a heading, under another tag."""
    copy = _copy(heading)
    copy.tag = tag
    copy.attrib.clear()
    copy.attrib.update(attributes)
    return copy


def _one_sentence_a_line(paragraph: Any) -> None:
    def split(text: str | None, place: int) -> str:
        first, *others = BETWEEN_SENTENCES.split(text or "")
        for rank, sentence in enumerate(others):
            gap = E.span(" ", CLASS("alinea"))
            gap.tail = sentence
            paragraph.insert(place + rank, gap)
        return first

    for child in list(paragraph):
        child.tail = split(child.tail, paragraph.index(child) + 1)
    paragraph.text = split(paragraph.text, 0)


def _question(question: Any) -> None:
    """Its answers stay in sight, and the next step shows why each is right or wrong."""
    for answer in question.xpath("details"):
        answer.tag = answer.find("summary").tag = "div"
        answer.find_class("contenu")[0].attrib.update(
            {"class": "contenu fragment", "data-fragment-index": "0"}
        )


def _outputs(tabs: Any) -> Any:
    shown = outputs(tabs).items()
    versions = (E.div(CLASS(f"only-{name}"), *map(_copy, parts)) for name, parts in shown)
    return E.div(CLASS("sortie"), *versions)


def _shape(body: Any) -> str:
    """The class by which deck.css puts the text beside the slide's image, or under it."""
    image = body.find(".//img[@width][@height]")
    if image is None:
        return ""
    ratio = int(image.get("width")) / int(image.get("height"))
    return "haute" if ratio < TALL else "large" if ratio > WIDE else ""


def _section(slide: Slide) -> Any:
    chain = slide.headings
    blocks = [_copy(block) for block in slide.blocks]
    link = f"#{slide.section.get('id')}"
    if slide.kind in ("piege", "remarque", "exercice"):
        above, title = chain[-1], _words("h2", blocks.pop(0))
    else:
        above, title = chain[0] if len(chain) > 1 else None, _words("h2", chain[-1])
    if slide.kind == "resultat":
        blocks[0] = _outputs(blocks[0])
    body = E.div(CLASS("corps"), *blocks)
    body.set("class", f"corps {_shape(body)}".strip())
    for paragraph in body.xpath("p"):
        _one_sentence_a_line(paragraph)
    for question in body.find_class("question"):
        _question(question)
    trail = E.p(CLASS("fil"), E.span() if above is None else _words("span", above))
    trail.append(E.a("Dans le livre", href=link))
    lead = [] if slide.lead is None else [E.div(CLASS("chapeau"), _copy(slide.lead))]
    section = E.section(CLASS(f"diapo-{slide.kind}"), trail, title, *lead, body)
    if slide.language:
        section.set("data-langage", slide.language)
    return section


def _sections(main: Any) -> list[Any]:
    """The goals, an outline that leads to the first slide of each section, and the lesson."""
    outline, lesson = E.ul(), []
    for top, group in groupby(slides(main), lambda slide: slide.headings[0]):
        first, *others = map(_section, group)
        first.set("id", top.getparent().get("id"))
        outline.append(E.li(_words("a", top, href=f"#/{first.get('id')}")))
        lesson += [first, *others]

    def opening(kind: str, title: str, *blocks: Any) -> Any:
        body = E.div(CLASS("corps"), *blocks)
        return E.section(CLASS(f"diapo-{kind}"), E.p(CLASS("fil")), E.h2(title), body)

    goals = map(_copy, main.find_class("objectifs")[0][1:])
    return [opening("texte", "Objectifs", *goals), opening("plan", "Plan", outline), *lesson]


def _simplify(main: Any) -> None:
    """Removes what a slide has no use for, and what would hide a block from `selection`."""
    # lxml may take what follows a <source> for its content.
    for narrow_version in main.xpath(".//source"):
        narrow_version.drop_tag()
    for note in main.find_class("footnote-ref"):
        note.drop_tree()
    # A lazy image would come in after its slide.
    for image in main.iter("img"):
        image.attrib.pop("loading", None)
    for mark in main.xpath(MARKS):
        mark.drop_tag()
    for passage in main.xpath(".//div[@class='only-python' or @class='only-r']"):
        for block in passage.xpath("*"):
            block.set("data-langage", passage.get("class").removeprefix("only-"))
        passage.drop_tag()
    for table in main.xpath(f".//section/*[.//table[count(tbody/tr) > {ROWS}]][not(.//details)]"):
        _halve(table)


def _halve(block: Any) -> None:
    """Puts the second half of a table's rows in a copy of its block, after it."""
    second = _copy(block)
    block.addnext(second)
    for element in second.xpath("descendant-or-self::*[@id]"):
        del element.attrib["id"]
    rows, copies = (each.xpath(".//tbody/tr") for each in (block, second))
    middle = len(rows) // 2
    for row in rows[middle:] + copies[:middle]:
        row.drop_tree()


def html_of(page: Page, tree: Any, template: str) -> str:
    """`tree` is the chapter's rendered page, which this changes. The deck is one folder deep."""
    main = tree.find(".//main")

    def from_the_deck(address: str) -> str:
        if address.startswith("#/") or urlsplit(address).scheme:
            return address
        return ".." + urljoin(f"/{page.href}", address)

    def written(elements: list[Any]) -> str:
        for element in elements:
            element.rewrite_links(from_the_deck)
        lines = (html.tostring(each, encoding="unicode", with_tail=False) for each in elements)
        return "\n".join(dict.fromkeys(lines))

    _simplify(main)
    return Template(template).substitute(
        name=escape(name_of(page)),
        label=escape(page.label),
        title=written([_words("h1", main.find(".//h1"))]),
        page=escape(f"../{page.href}"),
        slides=written(_sections(main)),
        figures=written([_copy(element) for element in main.xpath(OF_FIGURES)]),
    )
