"""The steps of every page, read from the built pages, so that any page can show the progress."""

import json
from pathlib import Path
from typing import Any

from chiffres import write_if_changed
from cours.site.plan import Page
from cours.site.search import name_of, parsed

# A script, since a page opened from the disk may not fetch JSON.
NAME, PREFIX = "parcours.js", "window.parcoursDuLivre = "


def steps(tree: Any) -> list[dict[str, str]]:
    """The kind and the prefix of each step that theme/filters/progress.lua put in a page."""
    return [
        {"kind": step.get("data-etape"), "prefix": step.get("data-prefixe")}
        for step in tree.xpath("//*[@data-etape]")
    ]


def update(pages: list[Page], fresh: dict[Page, Any], output: Path) -> None:
    """Write the steps of all `pages`. Those that are not in `fresh` keep their known steps."""
    path = output / NAME
    old = json.loads(path.read_bytes()[len(PREFIX) :]) if path.exists() else {}
    by_page = {}
    for page in pages:
        if page in fresh:
            found = steps(fresh[page])
        elif page.href in old:
            found = old[page.href]["steps"]
        else:
            found = steps(parsed(output / page.href))
        is_lesson = page != pages[0] and not page.is_appendix
        by_page[page.href] = {"name": name_of(page), "isLesson": is_lesson, "steps": found}
    write_if_changed(path, PREFIX + json.dumps(by_page, ensure_ascii=False))
