"""What one page of a book gives to the others: its title, its labels and its citations."""

import re
from pathlib import PurePosixPath
from typing import Any, TypedDict

from chiffres.parse.blocks import Chapter
from chiffres.project import quarto_private
from chiffres.project.configuration import Project
from chiffres.project.quarto_private import Labels
from chiffres.render.parts import page_of

CITED = re.compile(r'\bdata-cites="([^"]*)"')
ADDRESS = re.compile(r"""\b(?:href|src|data|poster|srcset|data-src)="([^"#:]+)["#]""")


class Exports(TypedDict):
    outline: dict[str, Any]
    labels: Labels
    # The works that it cites, in order, which decide the bibliography.
    cited: list[str]
    # The files that it links to or embeds, which Quarto copies to the site.
    addresses: list[str]


def exports_of(project: Project, chapter: Chapter) -> Exports:
    """The exports of its last render. Raises one of `quarto_private.UNREADABLE` if unknown."""
    page = (project.output_dir / page_of(chapter)).read_text(encoding="utf-8")
    own_figures = f"{PurePosixPath(chapter.name).stem}_files/"
    return {
        "outline": quarto_private.outline(project.root, chapter.name),
        "labels": quarto_private.labels(project.root, chapter.name, page_of(chapter)),
        "cited": CITED.findall(page),
        "addresses": sorted({a for a in ADDRESS.findall(page) if not a.startswith(own_figures)}),
    }


def changed_labels(before: Labels, after: Labels) -> set[str] | None:
    """The labels that are new, gone or renumbered. The pages that name one must be rendered.

    None if the change may also affect pages that name none of them.
    """
    old, new = before["entries"], after["entries"]
    changed = {key for key in old.keys() | new.keys() if old.get(key) != new.get(key)}
    # A link to a chapter does not hold the chapter's label.
    of_the_chapter = {*before["of_the_chapter"], *after["of_the_chapter"]}
    if before["options"] != after["options"] or changed & of_the_chapter:
        return None
    changed |= {key for key, parent in after["parents"].items() if parent in changed}
    return changed | (set(before["headings"]) ^ set(after["headings"]))
