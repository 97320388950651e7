"""The typed-number check of a whole book: its chapters, its helper files and its configuration.

The findings of each chapter and helper are kept in the memo. On the course, that saves 0.8 s on
each check of the whole book, which `build` runs twice.
"""

from collections.abc import Iterator
from functools import cache, partial

from chiffres.base.files import ABSENT, file_digest
from chiffres.base.findings import Place
from chiffres.base.yamls import strings_in
from chiffres.book.contents import Book
from chiffres.book.outputs import drawn_texts
from chiffres.gate.typed.chapter import Tally, TypedNumbers, r_code_of
from chiffres.parse.blocks import Chapter
from chiffres.parse.chapter import SHOWN_METADATA
from chiffres.parse.code.r_parser import RParser
from chiffres.parse.markup import Passage
from chiffres.project.configuration import Project
from chiffres.project.quarto import PAGES
from chiffres.run.results import CODE_SUFFIXES

SHOWN_IN_CONFIG = (*SHOWN_METADATA, "part", "text", "page-footer")


def typed_numbers(book: Book) -> Tally:
    """Checks the book's chosen chapters, the helper files that they read, and `_quarto.yml`."""
    project, total = book.project, Tally()

    @cache
    def checker() -> TypedNumbers:
        parser = RParser(project.memos)
        # R is slow to start, so it parses the code of every chapter at once.
        parser.prepare(text for chapter in book.chapters for text in r_code_of(chapter))
        return TypedNumbers(project.lang, project, parser)

    def in_chapter(chapter: Chapter) -> Tally:
        drawn = {chunk: drawn_texts(book.events.get(chunk, [])) for chunk in chapter.chunks}
        return checker().chapter(chapter, drawn)

    def in_helper(name: str, drawn: set[str]) -> Tally:
        return checker().helper(project.root, name, drawn)

    def is_complete(_: Tally) -> bool:
        """If R failed, the R code was not checked, and the answer must not be kept."""
        return not checker().r.failure

    remembered = project.memos.remembered
    for chapter in book.chapters:
        slot, state = f"typed {chapter.name}", book.state_of(chapter)
        total.add(remembered(slot, state, partial(in_chapter, chapter), is_complete))
    for name, drawn in _helpers(book).items():
        slot = f"typed {name} for {sorted(book.chapter_names)}"
        inputs = [file_digest(project.root / name), sorted(drawn), project.lang]
        total.add(remembered(slot, inputs, partial(in_helper, name, drawn), is_complete))
    for text in _shown_in_config([project.section("book"), project.section("website")]):
        total.add_prose(_config_passage(project, text), project.lang)
    return total


def _helpers(book: Book) -> dict[str, set[str]]:
    """The Python and R files that the chapters read, each with the texts in their figures."""
    helpers: dict[str, set[str]] = {}
    for chapter in book.chapters:
        for result in book.results_of(chapter).values():
            drawn = drawn_texts(result.events)
            for name, state in result.files.items():
                if name.lower().endswith(CODE_SUFFIXES) and state != ABSENT:
                    helpers.setdefault(name, set()).update(drawn)
    return helpers


def _shown_in_config(node: object) -> Iterator[str]:
    if isinstance(node, list):
        yield from (text for child in node for text in _shown_in_config(child))
    elif isinstance(node, dict):
        for key, child in node.items():
            texts = strings_in(child) if key in SHOWN_IN_CONFIG else _shown_in_config(child)
            yield from (text for text in texts if not text.lower().endswith(PAGES))


def _config_passage(project: Project, text: str) -> Passage:
    def locate(offset: int) -> Place:
        start = project.place_of(text[:20])
        return Place(start.file, start.line, start.col + offset)

    return Passage(text, locate)
