"""Every use, from Python, of what Quarto does not document: its resources and its own indexes.

Tried with Quarto 1.9.38, and with 1.10.18 on a small book. Check this file at each new version.
`share` is the folder of its resources. A function that reads an index raises one of `UNREADABLE`
if the file is missing or has another shape.
"""

import ast
import json
import os
import re
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any, TypedDict

from chiffres.base.files import write_if_changed

FOLDER = ".quarto"
UNREADABLE = (OSError, ValueError, KeyError, TypeError)
SearchEntries = list[dict[str, Any]]


class Labels(TypedDict):
    """What a cross-reference from another page can point to."""

    # Quarto's entry for each figure, table or section, by label. It holds the number and caption.
    entries: dict[str, Any]
    # The labels that name the whole chapter.
    of_the_chapter: list[str]
    # For the label of each subfigure, that of its figure.
    parents: dict[str, str]
    headings: list[str]
    options: Any


@cache
def cell_option_names(share: Path) -> set[str]:
    """The cell options that Quarto's schema and its knitr hooks list."""
    schemas = [*share.glob("schema/cell-*.yml"), *share.glob("schema/document-[ef][xi]*.yml")]
    text = "".join(path.read_text(encoding="utf-8") for path in schemas)
    hooks = (share / "rmd/hooks.R").read_text(encoding="utf-8")
    in_hooks = re.findall(r'^    "(\w+-[\w-]+)",?$', hooks, re.MULTILINE)
    return {*re.findall(r"^- name: (\S+)", text, re.MULTILINE), *in_hooks}


def setup_cell(share: Path, settings: dict[str, Any]) -> Iterator[tuple[str, ast.stmt]]:
    """The statements of the hidden cell that Quarto puts first in a notebook.

    Each comes after the name of the library that it sets up, or after "" if it needs none.
    """
    template = (share / "jupyter/lang/python/setup.py").read_text(encoding="utf-8")
    for statement in ast.parse(template.format(**settings).replace("\n%reset", "\n")).body:
        match statement:
            case ast.Try(body=[ast.Import(names=[library]), *_]):
                yield library.name.partition(".")[0], statement
            # Its only loop lists every module's file, for Quarto's daemon, which we do not use.
            case ast.For():
                pass
            case _:
                yield "", statement


def cache_folders() -> list[Path]:
    """Where Quarto and Deno keep caches outside the project. They check these themselves."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    return [cache / "quarto", data / "quarto", Path(os.environ.get("DENO_DIR") or cache / "deno")]


def _outline_file(root: Path, source: str) -> Path:
    return root / FOLDER / "idx" / f"{source}.json"


def outline(root: Path, source: str) -> dict[str, Any]:
    """A page's title and metadata, from which Quarto makes every page's navigation and numbers."""
    index = json.loads(_outline_file(root, source).read_bytes())
    parts = dict(index["markdown"])
    # Of the page's text, only whether there is any matters to other pages.
    has_text = bool(parts["markdown"].strip())
    return parts | {"markdown": has_text, "srcMarkdownNoYaml": "", "title": index.get("title")}


def holds_bibliography(page_outline: dict[str, Any]) -> bool:
    """Whether this is the outline of the page that lists the book's references."""
    return bool(page_outline.get("containsRefs"))


def expire_outline(root: Path, source: str) -> None:
    """Has Quarto read the page's title again. It does so when its index is older than the page."""
    path = _outline_file(root, source)
    write_if_changed(path, "")
    os.utime(path, (0, 0))


def expire_embedded(root: Path) -> None:
    """Has Quarto make embedded notebooks again. It would keep them when only their data changed."""
    for path in (root / FOLDER / "embed").rglob("*.embed.ipynb"):
        path.unlink()


def labels(root: Path, source: str, output: str) -> Labels:
    """The labels that Quarto found when it last rendered this source to this page."""
    folder = root / FOLDER / "xref"
    name = json.loads((folder / "INDEX").read_bytes())[source][PurePosixPath(output).name]
    index = json.loads((folder / name).read_bytes())
    entries = {entry["key"]: entry for entry in index["entries"]}
    return {
        "entries": entries,
        "of_the_chapter": sorted(
            key
            for key, entry in entries.items()
            if key.startswith("sec-") and not any(entry["order"].get("section", [])[1:])
        ),
        "parents": {key: entry["parent"] for key, entry in entries.items() if entry.get("parent")},
        "headings": index["headings"],
        "options": index.get("options"),
    }


def _page_of(entry: dict[str, Any]) -> str:
    return str(entry["href"]).partition("#")[0]


def _edit_search_index(folder: Path, change: Callable[[SearchEntries], SearchEntries]) -> None:
    if (path := folder / "search.json").is_file():
        entries = change(json.loads(path.read_bytes()))
        write_if_changed(path, json.dumps(entries, indent=2, ensure_ascii=False))


def remove_from_search_index(folder: Path, page: str) -> None:
    """Call it before this page is rendered alone: Quarto would keep the sections that are gone."""
    _edit_search_index(folder, lambda entries: [e for e in entries if _page_of(e) != page])


def sort_search_index(folder: Path, pages: list[str]) -> None:
    """Restores the order of a whole render. Quarto puts last a page that is rendered alone."""
    ranks = {page: rank for rank, page in enumerate(pages)}
    _edit_search_index(
        folder, lambda entries: sorted(entries, key=lambda e: ranks.get(_page_of(e), len(ranks)))
    )
