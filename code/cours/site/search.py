"""The search index: the text of each section, read from the built pages."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import html

from chiffres import write_if_changed
from cours.site.plan import Page

# A script, since a page opened from the disk may not fetch JSON.
NAME, PREFIX = "recherche.js", "window.indexDuLivre = "
# Formulas are still TeX here, a search must not give an answer away, and each chapter holds a
# hidden bibliography.
LEFT_OUT = (
    ".//script | .//noscript | .//details | .//*[@role='tablist'"
    " or contains(@class, 'math') and string-length() > 2 or contains(@class, 'cell-output-stdout')"
    " or @id='refs' and @style or @class='gamme']"
)
# A term where it is defined, and the one or two English names that follow it.
TERM = ".//*[@class='terme']"
DEFINED = f"{TERM} | {TERM}/following-sibling::*[position() < 3][self::em]"
# Appendices and a chapter's closing sections recall a term, and do not teach it.
CLOSING, BESIDE_THE_LESSON = re.compile(r"-(exercices|gammes|retenir|plus-loin|quiz)$"), 0.7

# In a glossary entry, the sentence that gives other French names, each between « and ».
ALSO_CALLED, QUOTED = re.compile(r"On dit aussi[^.]*"), re.compile(r"«\s*(.*?)\s*»")


def name_of(page: Page) -> str:
    """As in "Chapitre 4 · Mesurer"."""
    return " · ".join(filter(None, [page.label, page.title.replace("'", "’")]))


def parsed(page: Path) -> Any:
    return html.parse(page, html.HTMLParser(encoding="utf-8")).getroot()


def read_fresh(pages: list[Page], output: Path) -> dict[Page, Any]:
    """The pages that were written since the index was, parsed."""
    index = output / NAME
    since = index.stat().st_mtime_ns if index.exists() else 0
    return {
        page: parsed(output / page.href)
        for page in pages
        if (output / page.href).stat().st_mtime_ns >= since
    }


def _text(element: Any) -> str:
    return " ".join(element.text_content().split())


def _synonyms(term: Any, definition: Any) -> dict[str, object]:
    """All the names of a glossary entry, and the anchors of the sections that it refers to."""
    english = [name.strip() for names in term.xpath("em") for name in _text(names).split(",")]
    french = QUOTED.findall(" ".join(ALSO_CALLED.findall(_text(definition))))
    links = definition.xpath(".//a/@href[contains(., '#sec-')]")
    return {
        "names": [_text(term.xpath(".//*[@id]")[0]), *english, *french],
        "lessons": [link.partition("#")[2] for link in links],
    }


def _entries(page: Page, tree: Any) -> Iterator[dict[str, object]]:
    # Until the home page is rendered, Quarto leaves a redirection in its place.
    if (main := tree.find(".//main")) is None:
        return
    for element in main.xpath(LEFT_OUT):
        element.drop_tree()

    def taken(anchor: str, title: Any, *rest: Any) -> dict[str, object]:
        terms = [_text(term) for element in rest for term in element.xpath(DEFINED)]
        around = title.xpath("ancestor::section[h2]/@id")
        is_lesson = page.has_goals and not any(CLOSING.search(name) for name in around)
        for element in (title, *rest):
            element.drop_tree()
        return {
            "href": f"{page.href}#{anchor}".rstrip("#"),
            "section": "".join(around),
            "chapter": name_of(page),
            "title": _text(title),
            "terms": " ".join(terms),
            "text": " ".join(map(_text, rest)),
            "weight": 1 if is_lesson else BESIDE_THE_LESSON,
        }

    for term in main.xpath(".//dt[.//@id]"):
        synonyms = _synonyms(term, term.getnext())
        yield taken(term.xpath(".//@id")[0], term, term.getnext()) | synonyms
    for level in ("h3", "h2"):
        for section in main.xpath(f".//section[@id][{level}]"):
            yield taken(section.get("id"), section.find(level), section)
    yield taken("", main.find(".//h1"), main)


def update(pages: list[Page], fresh: dict[Page, Any], output: Path) -> None:
    path = output / NAME
    old = json.loads(path.read_bytes()[len(PREFIX) :]) if path.exists() else {}
    index = {
        page.href: list(_entries(page, fresh[page])) if page in fresh else old.get(page.href, [])
        for page in pages
    }
    write_if_changed(path, PREFIX + json.dumps(index, ensure_ascii=False))
    path.touch()
