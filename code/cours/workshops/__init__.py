"""The functions that a reader completes in the page (docs/course.md, « Workshops »).

The path of a workshop: `blocks` and `markup` read it, `generators` and `cases` give it more cases,
`answers` computes what they must return with `trials`, and `store` keeps that between builds.
"""

from chiffres import Book, BookError, Chapter, Place, Project, with_divs
from cours.workshops import markup, store
from cours.workshops.markup import (
    CLASS,
    EDIT,
    HINTS,
    MISTAKES,
    SOLUTION,
    YOUR_CODE,
    around,
    identifier,
)
from cours.workshops.store import Version, Workshop

__all__ = [
    "CLASS",
    "EDIT",
    "HINTS",
    "MISTAKES",
    "SOLUTION",
    "YOUR_CODE",
    "Version",
    "Workshop",
    "around",
    "identifier",
    "prepare",
    "workshops",
]


def prepare(project: Project) -> None:
    """The hook that every command runs first. Raises BookError on a faulty workshop."""
    sources = markup.read_book(project.root, project.chapters)
    store.load(sources, project)
    store.forget_all_but(sources, project.state_dir)


def workshops(chapter: Chapter, book: Book) -> list[Workshop]:
    """The chapter's workshops, in order, with the answers of their cases."""
    sources = markup.read_book(book.project.root, [chapter.name])
    fences = {around(divs) for divs in {divs for _, divs in with_divs(chapter)}} - {""}
    for name in set(map(identifier, fences)) - {source.id for source in sources}:
        message = f"the workshop '{name}' is not in this chapter's own file"
        raise BookError(Place(chapter.name), message, "move it out of the included file")
    return store.load(sources, book.project)
