"""A plain page for each source file that made a value, with an anchor on every line."""

import json
from functools import partial
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from chiffres import Project, file_digest, read_text, write_if_changed
from cours.site.plan import Page
from cours.site.search import parsed

FOLDER = "sources"
TEMPLATE = "theme/site/source.html"


def cited(tree: Any) -> set[str]:
    places = tree.xpath("//@data-source | //@data-twin-source")
    for listed in tree.xpath("//@data-origines"):
        for origin in json.loads(listed):
            places += [origin[key] for key in ("source", "twinSource") if key in origin]
    return {place.rpartition(":")[0] for place in places}


def page_of(name: Path) -> Path:
    """Flat and with no leading underscore, which some static hosts would hide."""
    return Path(FOLDER, "-".join(name.parts).lstrip("_") + ".html")


def _lines(text: str) -> str:
    lines, in_chunk = [], False
    for number, line in enumerate(text.rstrip("\n").split("\n"), 1):
        is_fence = line.lstrip().startswith("```")
        kind = ' class="code"' if in_chunk or is_fence else ""
        in_chunk ^= is_fence
        lines.append(f'<span id="L{number}"{kind}>{escape(line, quote=False)}\n</span>')
    return "".join(lines)


def publish(root: Path, name: Path, output: Path) -> list[Path]:
    page = Template(read_text(root, TEMPLATE)).substitute(
        name=escape(name.as_posix()), lines=_lines(read_text(root, name.as_posix()))
    )
    write_if_changed(output / page_of(name), page)
    return [output / page_of(name)]


def update(project: Project, pages: list[Page], fresh: dict[Page, Any], output: Path) -> None:
    """One page's render leaves the same source pages as the whole book's."""

    def cited_by(page: Page) -> set[str]:
        path = output / page.href
        return project.memos.remembered(
            f"sources cited by {page.href}",
            [file_digest(path), file_digest(Path(__file__))],
            lambda: cited(fresh[page] if page in fresh else parsed(path)),
        )

    names = {Path(name) for page in pages for name in cited_by(page)}
    for name in (name for name in names if (project.root / name).is_file()):
        read = (project.root / name, project.root / TEMPLATE, Path(__file__))
        project.memos.keep_written(
            f"source page of {name}",
            [*map(file_digest, read), output.name],
            partial(publish, project.root, name, output),
        )
    for path in set(output.glob(f"{FOLDER}/*")) - {output / page_of(name) for name in names}:
        path.unlink()
