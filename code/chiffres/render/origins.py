"""Writes into built pages the lines that computed each value.

Quarto never sees these line numbers. So when an added line moves them, the pages that quote those
values are edited in place, and neither they nor the PDF have to be rendered again.
"""

import html
import re
from pathlib import Path

from chiffres.base.files import write_if_changed
from chiffres.book.contents import Book
from chiffres.book.quotations import LINE_ATTRIBUTES

# A span up to its key, then the attributes that an earlier call wrote.
SPAN = re.compile(
    rf"""(<span [^<>]*?\bdata-key="([^"]*)")(?: data-(?:{"|".join(LINE_ATTRIBUTES)})="[^"]*")*"""
)

# By the key of a quotation, its attributes as HTML.
Origins = dict[str, str]


def origins_of(book: Book) -> Origins:
    """The origin of each quote in the chapters to check."""
    return {
        key: "".join(
            f' data-{name}="{html.escape(text)}"'
            for name, text in quotation.origin.items()
            if name in LINE_ATTRIBUTES
        )
        for key, quotation in {each.key: each for each in book.quotations.values()}.items()
    }


def _with_origins(page: str, origins: Origins) -> str:
    def rewritten(span: re.Match[str]) -> str:
        key = html.unescape(span[2])
        return span[1] + origins[key] if key in origins else span[0]

    return SPAN.sub(rewritten, page)


def write_origins(path: Path, origins: Origins) -> None:
    """Gives the values of this page their origins. A value whose key is unknown is left alone."""
    write_if_changed(path, _with_origins(path.read_bytes().decode(), origins))


def has_origins(path: Path, origins: Origins) -> bool:
    """Whether `write_origins` would leave this page as it is."""
    page = path.read_bytes().decode(errors="replace")
    return page == _with_origins(page, origins)
