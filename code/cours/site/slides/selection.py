"""Which blocks of a rendered chapter go on slides, and which go together."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

# The ends of the identifiers of the sections that are for work at home.
LEFT_OUT = re.compile(r"-(exercices|gammes|plus-loin)$")
# The first that a block matches gives its kind. Any other block stays in the book.
KINDS = {
    "subsection": "self::section",
    "paragraph": "self::p[not(.//*[@class='math display'] or .//img)]",
    "formula": "self::p[.//*[@class='math display']]",
    "list": "self::ul | self::ol | self::dl | self::blockquote",
    "box": "self::*[@class='piege' or @class='remarque']",
    "exercise": "self::*[@class='exercice']",
    "quiz": "self::*[@class='quiz']",
    "left out": "self::details | self::*[contains(@class, 'atelier')]",
    "code": "self::*[@class='onglets']",
    "figure": "descendant-or-self::*[starts-with(@id, 'fig-')]//img",
    "table": "descendant-or-self::table",
}
TEXT = ("paragraph", "formula", "list")
# What a slide of text holds at a readable size, and what a block takes beside its own characters.
ROOM, MARGIN, FORMULA = 760, 60, 150
# A paragraph of this size goes above the figure, table or result that follows it.
LEAD, TAKE_A_LEAD = 250, ("figure", "tableau", "resultat")
# One printed line seldom says what its numbers are, and the paragraph after it does.
PRINTED_LINES = range(2, 11)


@dataclass(frozen=True)
class Slide:
    # A class of deck.css.
    kind: str
    # The section of the page that it comes from.
    section: Any
    blocks: list[Any]
    # A short paragraph that brings them in.
    lead: Any = None

    @property
    def headings(self) -> list[Any]:
        """Its section's, then its subsection's if it is in one."""
        return list(self.section.xpath("ancestor-or-self::section/*[1]"))

    @property
    def language(self) -> str:
        """The one language that all its text is for, or else nothing."""
        content = [block for block in self.blocks if kind_of(block) not in ("", "code")]
        found = {block.xpath("string(ancestor-or-self::*/@data-langage)") for block in content}
        return str(found.pop()) if len(found) == 1 else ""


def kind_of(block: Any) -> str:
    return next((kind for kind, path in KINDS.items() if block.xpath(path)), "")


def outputs(tabs: Any) -> dict[str, list[Any]]:
    """By language, the last plot that its tab draws, or else what it prints.

    It is empty unless each language has a plot, or prints a table that a slide can hold.
    """
    found = {}
    for tab in tabs.find_class("onglet"):
        printed = tab.xpath(".//*[contains(@class, 'cell-output')]/pre")
        lines = sum(len(each.text_content().splitlines()) for each in printed)
        plot = tab.xpath("(.//img)[last()]")
        if not plot and lines not in PRINTED_LINES:
            return {}
        found[tab.get("data-nom").lower()] = plot or printed
    return found


def _is_interactive(figure: Any) -> bool:
    label = figure.xpath("descendant-or-self::*[starts-with(@id, 'fig-')]/@id")[0]
    return bool(figure.xpath("//script[@id=$data]", data=label.replace("fig-", "donnees-", 1)))


def _reads_a_result(tabs: Any) -> bool:
    """Whether the paragraph after this code quotes a value, or has an output to read."""
    after = tabs.getnext()
    if after is None or kind_of(after) != "paragraph":
        return False
    return bool(after.find_class("chiffre") or outputs(tabs))


def _is_for_a_slide(paragraph: Any, before: str, after: str) -> bool:
    """Whether it opens a section, defines or stresses something, or goes with its neighbour."""
    return bool(
        before in ("heading", "formula")
        or after in ("formula", "list", "table")
        or paragraph.get("data-langage")
        or paragraph.xpath(".//strong | .//*[@class='terme']")
        or (before == "code" and _reads_a_result(paragraph.getprevious()))
        or (after == "code" and _reads_a_result(paragraph.getnext()))
        or (after == "figure" and _is_interactive(paragraph.getnext()))
    )


def _size(block: Any) -> int:
    if kind_of(block) == "formula":
        return FORMULA
    # Formulas are still TeX, which is far longer than what it shows.
    tex = sum(len(formula.text_content()) for formula in block.find_class("math"))
    lines = max(1, len(block.findall("li")))
    return len(block.text_content()) - tex // 2 + MARGIN * lines


def _pages(blocks: list[Any]) -> Iterator[list[Any]]:
    """Fills slides in order. A sentence stays with the formula or the list that it holds."""
    units: list[list[Any]] = []
    for block in blocks:
        ends_a_sentence = (block.text or "")[:1].islower()
        if units and (kind_of(block) in ("formula", "list") or ends_a_sentence):
            units[-1].append(block)
        else:
            units.append([block])
    page: list[Any] = []
    for unit in units:
        if page and sum(map(_size, page + unit)) > ROOM:
            yield page
            page = []
        page += unit
    if page:
        yield page


def _of_block(section: Any, block: Any, kind: str) -> Iterator[Slide]:
    if kind == "subsection":
        yield from _of_section(block)
    elif kind == "quiz":
        yield from (Slide("quiz", section, [each]) for each in block.find_class("question"))
    elif kind in ("box", "exercise"):
        inside = [child for child in block[1:] if kind_of(child) in (*TEXT, "table")]
        for page in _pages(inside):
            yield Slide(block.get("class"), section, [block[0], *page])
    elif kind in ("figure", "table"):
        yield Slide("figure" if kind == "figure" else "tableau", section, [block])


def _text_then(section: Any, text: list[Any], after: list[Slide]) -> list[Slide]:
    """The slides of `text`, then `after`. A short paragraph that would be alone leads the next."""
    before = [Slide("texte", section, page) for page in _pages(text)]
    if before and after and after[0].section is section and after[0].kind in TAKE_A_LEAD:
        last, *others = before[-1].blocks
        is_short = not others and kind_of(last) == "paragraph" and _size(last) <= LEAD
        is_full = after[0].kind == "resultat" and sum(map(_size, after[0].blocks[1:])) > LEAD
        if is_short and not is_full:
            return [*before[:-1], replace(after[0], lead=last), *after[1:]]
    return before + after


def _of_section(section: Any) -> Iterator[Slide]:
    blocks = section.xpath("*")[1:]
    kinds = ["heading", *map(kind_of, blocks), ""]
    text: list[Any] = []
    for rank, block in enumerate(blocks):
        before, kind, after = kinds[rank : rank + 3]
        found: list[Slide] = []
        if kind == "paragraph" and not _is_for_a_slide(block, before, after):
            continue
        is_alone = kind == "paragraph" and after not in ("formula", "list")
        if is_alone and before == "code" and outputs(blocks[rank - 1]):
            found = [Slide("resultat", section, [blocks[rank - 1], block])]
        elif kind in TEXT:
            text.append(block)
        else:
            found = list(_of_block(section, block, kind))
        if found:
            yield from _text_then(section, text, found)
            text = []
    yield from _text_then(section, text, [])


def slides(main: Any) -> list[Slide]:
    """The slides of a page's sections, in its order. They refer to its elements, uncopied."""
    sections = main.xpath("section[h2]")
    return [slide for s in sections if not LEFT_OUT.search(s.get("id")) for slide in _of_section(s)]
