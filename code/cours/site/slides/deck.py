"""The HTML of one deck: a title, the goals, an outline, then the slides that `selection` chose."""

import re
from copy import deepcopy
from html import escape
from itertools import pairwise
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
# Under this ratio of its width to its height, an image is larger with its caption beside it.
TALL = 1.75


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


def _is_tall(body: Any) -> bool:
    image = body.find(".//img[@width][@height]")
    return image is not None and int(image.get("width")) < TALL * int(image.get("height"))


def _section(slide: Slide) -> Any:
    chain = slide.section.xpath("ancestor-or-self::section/*[1]")
    blocks = [_copy(block) for block in slide.blocks]
    link = f"#{slide.section.get('id')}"
    if slide.kind in ("piege", "remarque", "exercice"):
        above, title = chain[-1], _words("h2", blocks.pop(0))
    else:
        above, title = chain[0] if len(chain) > 1 else None, _words("h2", chain[-1])
    if slide.kind == "resultat":
        blocks[0] = _outputs(blocks[0])
    body = E.div(CLASS("corps"), *blocks)
    if _is_tall(body):
        body.set("class", "corps haute")
    for paragraph in body.xpath("p"):
        _one_sentence_a_line(paragraph)
    for question in body.find_class("question"):
        _question(question)
    trail = E.p(CLASS("fil"), E.span() if above is None else _words("span", above))
    trail.append(E.a("Dans le livre", href=link))
    lead = [] if slide.lead is None else [E.div(CLASS("chapeau"), _copy(slide.lead))]
    return E.section(CLASS(f"diapo-{slide.kind}"), trail, title, *lead, body)


def _opening(main: Any, chosen: list[Slide]) -> list[Any]:
    """The goals, and an outline that leads to the first slide of each section."""
    goals = map(_copy, main.find_class("objectifs")[0][1:])
    tops = [slide.section.xpath("ancestor-or-self::section/h2")[0] for slide in chosen]
    outline = [
        E.li(_words("a", top, href=f"#/{rank}"))
        for rank, (previous, top) in enumerate(pairwise([None, *tops]), start=3)
        if top is not previous
    ]
    return [
        E.section(CLASS(f"diapo-{kind}"), E.p(CLASS("fil")), E.h2(title), E.div(CLASS("corps"), *b))
        for kind, title, b in (("texte", "Objectifs", goals), ("plan", "Plan", [E.ul(*outline)]))
    ]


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

    # lxml may take what follows a <source> for its content.
    for narrow_version in main.xpath(".//source"):
        narrow_version.drop_tag()
    for note in main.find_class("footnote-ref"):
        note.drop_tree()
    # A lazy image would come in after its slide.
    for image in main.iter("img"):
        image.attrib.pop("loading", None)
    chosen = slides(main)
    return Template(template).substitute(
        name=escape(name_of(page)),
        label=escape(page.label),
        title=written([_words("h1", main.find(".//h1"))]),
        page=escape(f"../{page.href}"),
        slides=written([*_opening(main, chosen), *map(_section, chosen)]),
        figures=written([_copy(element) for element in main.xpath(OF_FIGURES)]),
    )
