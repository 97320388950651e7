"""What a page gives to the other pages of a book, as Quarto's own indexes and the page tell it."""

import json
import re
from pathlib import Path, PurePosixPath
from typing import Any

from chiffres.parse.blocks import Chapter
from chiffres.project.configuration import Project
from chiffres.render.expected import page_of

CITED = re.compile(r'\bdata-cites="([^"]*)"')
ADDRESS = re.compile(r"""\b(?:href|src|data|poster|srcset|data-src)="([^"#:]+)["#]""")
Reach = dict[str, Any]


def output_of(chapter: Chapter) -> str:
    return f"{page_of(chapter)}.html"


def index_file(project: Project, chapter: Chapter) -> Path:
    return project.root / ".quarto/idx" / f"{chapter.name}.json"


def outline(project: Project, chapter: Chapter) -> dict[str, Any]:
    """Its title, metadata and kind, which decide every page's navigation and numbers."""
    index = json.loads(index_file(project, chapter).read_bytes())
    about = dict(index["markdown"]) | {"markdown": bool(index["markdown"]["markdown"].strip())}
    return about | {"srcMarkdownNoYaml": "", "title": index.get("title")}


def labels(project: Project, chapter: Chapter) -> dict[str, Any]:
    folder, page = project.root / ".quarto/xref", PurePosixPath(output_of(chapter)).name
    name = json.loads((folder / "INDEX").read_bytes())[chapter.name][page]
    index = dict(json.loads((folder / name).read_bytes()))
    # Lua lists them in another order at each render.
    return index | {"entries": sorted(index["entries"], key=lambda entry: entry["key"])}


def reach_of(project: Project, chapter: Chapter) -> Reach:
    """Raises OSError, ValueError or KeyError where Quarto has left no answer."""
    page = (project.output_dir / output_of(chapter)).read_text(encoding="utf-8")
    own = f"{PurePosixPath(chapter.name).stem}_files/"
    return {
        "outline": outline(project, chapter),
        "labels": labels(project, chapter),
        "cited": CITED.findall(page),
        "addresses": sorted({a for a in ADDRESS.findall(page) if not a.startswith(own)}),
    }


def moved_labels(before: Reach, after: Reach) -> set[str] | None:
    """None for a change that a reference to them would not reveal."""
    old, new = ({e["key"]: e for e in each["labels"]["entries"]} for each in (before, after))
    moved = {key for key in old.keys() | new.keys() if old.get(key) != new.get(key)}
    # A link to a chapter does not hold its label.
    chapters = (e for e in (*old.values(), *new.values()) if e["key"].startswith("sec-"))
    if before["labels"].get("options") != after["labels"].get("options") or any(
        entry["key"] in moved and not any(entry["order"].get("section", [])[1:])
        for entry in chapters
    ):
        return None
    moved |= {key for key, entry in new.items() if entry.get("parent") in moved}
    return moved | (set(before["labels"]["headings"]) ^ set(after["labels"]["headings"]))
