"""A page that was rendered with findings says so, and lists them."""

import re
from html import escape
from pathlib import Path

from chiffres.base.files import write_if_changed
from chiffres.base.findings import Finding
from chiffres.base.report import as_lines, causes, in_order

TITLES = {"fr": "Brouillon : cette page n’a pas passé la vérification"}
TITLE = "Draft: this page has not passed its checks"
STYLE = (
    "position:relative;z-index:10000;margin:1em;padding:1em;border:3px solid #b42318;"
    "background:#fef3f2;color:#55160c;font:1rem/1.4 sans-serif"
)
LIST_STYLE = "white-space:pre-wrap;color:inherit;background:none;margin:.5em 0 0"
MAX_LISTED = 50


def concerns(finding: Finding, own_files: list[str], all_files: set[str]) -> bool:
    """Whether the chapter made of `own_files` lists this finding.

    A finding that is in no chapter, such as one in a helper, is listed by them all.
    """
    cited = {line.partition(":")[0] for line in finding.context}
    is_in_no_chapter = finding.place.file not in all_files
    return is_in_no_chapter or not {finding.place.file, *cited}.isdisjoint(own_files)


def listing(findings: list[Finding]) -> str:
    """The findings as the text of a draft's notice. Empty if there are none."""
    return "\n".join(as_lines(causes(in_order(findings))[:MAX_LISTED]))


def as_markdown(text: str, lang: str) -> str:
    """The notice that holds this listing, for a format other than HTML."""
    ticks = "`" * (3 + max(map(len, re.findall("`+", text)), default=0))
    title = TITLES.get(lang[:2], TITLE)
    return f'::: chiffres-draft\n**{title}**\n\n{ticks}{{shortcodes="false"}}\n{text}\n{ticks}\n:::'


def mark_page(path: Path, text: str, lang: str) -> None:
    """Adds the notice with this listing to a built page, and asks search engines to skip it."""
    notice = (
        f'<div class="chiffres-draft" role="alert" style="{STYLE}">'
        f"<strong>{TITLES.get(lang[:2], TITLE)}</strong>"
        f'<pre style="{LIST_STYLE}">{escape(text)}</pre></div>'
    )
    page = path.read_text(encoding="utf-8")
    page = page.replace("</head>", '<meta name="robots" content="noindex">\n</head>', 1)
    opening = re.search(r"<main\b[^>]*>", page) or re.search(r"<body\b[^>]*>|\Z", page)
    position = opening.end() if opening else 0
    write_if_changed(path, page[:position] + notice + page[position:])
