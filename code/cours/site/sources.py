"""A plain page for each source file that made a value, with an anchor on every line."""

import json
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from chiffres import Project, file_digest, read_text, write_if_changed
from cours.site.plan import Page
from cours.site.search import parsed

FOLDER = "sources"
CITED = "cited-sources.json"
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


def publish(root: Path, name: Path, output: Path) -> None:
    page = Template(read_text(root, TEMPLATE)).substitute(
        name=escape(name.as_posix()), lines=_lines(read_text(root, name.as_posix()))
    )
    write_if_changed(output / page_of(name), page)


def update(project: Project, pages: list[Page], fresh: dict[Page, Any], output: Path) -> None:
    """One page's render leaves the same source pages as the whole book's."""
    memo = project.state_dir / CITED
    old = json.loads(memo.read_bytes()) if memo.exists() else {}
    by_page = {}
    for page in pages:
        state = file_digest(output / page.href)
        if old.get(page.href, [""])[0] == state:
            by_page[page.href] = old[page.href]
        else:
            tree = fresh[page] if page in fresh else parsed(output / page.href)
            by_page[page.href] = [state, sorted(cited(tree))]
    write_if_changed(memo, json.dumps(by_page))
    names = {Path(name) for _, each in by_page.values() for name in each}
    for name in (name for name in names if (project.root / name).is_file()):
        publish(project.root, name, output)
    for path in set(output.glob(f"{FOLDER}/*")) - {output / page_of(name) for name in names}:
        path.unlink()
