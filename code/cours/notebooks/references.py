"""What each `@key` of the book reads as, in a file that has neither links nor bibliography."""

import re
from collections.abc import Iterator
from pathlib import Path

from chiffres import Book, Chapter, Chunk, Located, file_digest, read_text, with_divs
from cours.site.plan import Page, pages

HEADING = re.compile(r"(#+) +(.*?) *(?:\{([#.][^{}]*)\})?$")
CAPTION = re.compile(r": +(.*?) *\{#(tbl-[\w-]+)[^{}]*\}$", re.DOTALL)
ENTRY = re.compile(r"^@\w+\{([^,]+),(.*?)^\}", re.MULTILINE | re.DOTALL)


def _places(chapter: Chapter, page: Page) -> Iterator[tuple[str, str]]:
    """Subsections show no number, so they go by their section's. Chunks' tables only count."""
    whole = page.label[:1].lower() + page.label[1:]
    sections = tables = 0
    for item, divs in with_divs(chapter):
        if isinstance(item, Chunk):
            tables += item.label.startswith("tbl-")
        elif isinstance(item, Located):
            line = item.passage.text[item.start : item.end]
            if caption := CAPTION.match(line):
                tables += 1
                yield caption[2], f"tableau {page.number}.{tables}"
            elif not divs and (heading := HEADING.match(line)):
                marks, title, attributes = heading.groups("")
                if marks == "##" and ".unnumbered" not in attributes:
                    sections += 1
                    yield f"{chapter.name}#{title}", f"{page.number}.{sections}"
                for key in re.findall(r"#(sec-\S+)", attributes):
                    yield key, whole if marks == "#" else f"section {page.number}.{sections}"


def _works(bibliography: str) -> Iterator[tuple[str, str]]:
    for key, body in ENTRY.findall(bibliography):
        fields = dict(re.findall(r"(\w+) *= *\{(.*)\},?$", body, re.MULTILINE))
        people = (fields.get("author") or fields.get("editor") or fields["title"]).split(" and ")
        names = [re.sub("[{}]", "", person.partition(",")[0]) for person in people]
        who = f"{names[0]} et al." if len(names) > 2 else " et ".join(names)
        yield key, f"{who} ({fields.get('year', 's. d.')})"


def references(book: Book) -> dict[str, str]:
    """Also the number that a heading shows, under `chapter#title`."""
    chapters = {chapter.name: chapter for chapter in book.all_chapters}
    names = dict(_works(read_text(book.project.root, book.project.config["bibliography"])))
    code = file_digest(Path(__file__))

    def places_of(page: Page) -> dict[str, str]:
        chapter = chapters[page.source]
        inputs = [code, repr(page), chapter.text]
        return book.project.memos.remembered(
            f"places of {page.source}", inputs, lambda: dict(_places(chapter, page))
        )

    for page in pages(book):
        names[f"{page.source}#{page.title}"] = page.number
        names |= places_of(page)
    return names
