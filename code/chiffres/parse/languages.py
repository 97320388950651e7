"""Which parts of a chapter are for the readers of one language alone."""

import re
from collections.abc import Iterator

from chiffres.parse.blocks import LANGUAGES, Chapter
from chiffres.parse.divs import Item, with_divs
from chiffres.parse.markup import Located, Passage

ONLY = re.compile(r"\.only-(python|r)\b")
TAB = re.compile(r"#+ +(\S.*?) *(?:\{[^{}]*\} *)?")


def with_languages(chapter: Chapter) -> Iterator[tuple[Item, tuple[str, ...], str]]:
    """As `with_divs`, with the language of the item's tab or `.only-…` div, or "" for both."""
    # By the depth of each open tabset: the "##" that opens its tabs, and the current tab's title.
    tabs: dict[int, tuple[str, str]] = {}
    for item, divs in with_divs(chapter):
        tabs = {depth: tab for depth, tab in tabs.items() if depth <= len(divs)}
        if isinstance(item, Located) and divs and "panel-tabset" in divs[-1]:
            line = item.text.strip()
            if heading := TAB.fullmatch(line):
                hashes = line.partition(" ")[0]
                if tabs.get(len(divs), (hashes,))[0] == hashes:
                    tabs[len(divs)] = hashes, heading[1].lower()
        named = [title for _, title in tabs.values() if title in ("python", "r")]
        named += ONLY.findall(" ".join(divs))
        yield item, divs, named[-1] if named else ""


def language_spans(passage: Passage) -> Iterator[tuple[int, int, str]]:
    """The start, end and language of each `[words]{.only-python}` and `[words]{.only-r}`."""
    for span in passage.bracketed:
        for language in LANGUAGES:
            if f"only-{language}" in span.classes:
                yield span.start, span.end, language
