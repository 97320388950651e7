"""Reads a chunk's `record` and `given` options, and copies them to the other tab of a tabset."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from chiffres.base.findings import BookError, Finding
from chiffres.base.formats import KNOWN, parse_format
from chiffres.parse.blocks import LANGUAGES, Chapter, Chunk, Declared
from chiffres.parse.code.r_parser import RParser
from chiffres.parse.divs import with_fences
from chiffres.parse.givens import ChapterCode, find_givens
from chiffres.parse.markup import QUOTE, Located
from chiffres.parse.names import NAME, absolute

ITEM = re.compile(rf"(?:(\.?{NAME.pattern})\s*=(?!=)\s*)?(\S.*)", re.DOTALL)
TOLERANCE = re.compile(r"(?:±|\+-)\s*(\d*\.?\d+(?:e-?\d+)?)")
BRACKETS = (("(", ")"), ("[", "]"), ("{", "}"))


def read_declarations(chapter: Chapter, r: RParser) -> Iterator[Finding]:
    """Fills each chunk's `records`, `givens` and `literals`, and yields the faults in them."""
    for chunk in chapter.chunks:
        if "varies" in chunk.written and not chunk.varies:
            message = "'varies' must give the reason, in words"
            yield Finding(chunk.place_of("varies"), "source", message)
        yield from _shortcodes_in(chunk, chapter.prefix)
        try:
            chunk.records = list(_items(chunk, "record"))
            chunk.givens = list(_items(chunk, "given", [name for name, *_ in chapter.givens]))
        except BookError as error:
            yield error.finding
    code = ChapterCode(chapter, r)
    for one, others in _in_tabsets(chapter):
        _share_records(one, others, code)
        _share_givens(one, others, code)
    yield from find_givens(code)


def _shortcodes_in(chunk: Chunk, prefix: str) -> Iterator[Finding]:
    """A finding for each quote in the chunk's code."""
    for match in QUOTE.finditer(chunk.code.text):
        name = absolute((match[1] or "name").split()[0], prefix)
        item = f"{name} = NUMBER"
        fix = f"write the number itself, and add this option to the chunk: #| given: [{item}]"
        message = "a quote inside code would not run in an editor"
        yield Finding(chunk.code.locate(match.start()), "source", message, fix)


def _items(chunk: Chunk, option: str, stated: Collection[str] = ()) -> Iterator[Declared]:
    """The items of one option. `stated` are the full names under the front matter's `given:`."""

    def refuse(message: str, fix: str) -> BookError:
        return BookError(chunk.place_of(option), message, fix)

    listed, differs = chunk.written.get(option, []), chunk.written.get("differs", "")
    if not isinstance(differs, str):
        raise BookError(chunk.place_of("differs"), "'differs' must give the reason, in words")
    for entry in listed if isinstance(listed, list) else [listed]:
        for text, spec in entry.items() if isinstance(entry, dict) else [(entry, "")]:
            item = ITEM.fullmatch(str(text).strip())
            if not item or any(item[2].count(a) != item[2].count(b) for a, b in BRACKETS):
                fix = "list one item to a line, after '#|   - ', if one holds a comma"
                raise refuse(f"cannot read '{text}' under '{option}'", fix)
            if "±" in item[2]:
                raise refuse(f"cannot read '{text}'", "put a colon before the ±")
            if not item[1] and not NAME.fullmatch(item[2]):
                raise refuse(f"'{text}' needs a name", f"write: name = {text}")
            name = item[1] or item[2]
            is_full_name = (item[1] and "." in name) or name in stated
            if not is_full_name:
                name = f".{name}"
            tolerance = TOLERANCE.search(spec := str(spec or ""))
            words = TOLERANCE.sub("", spec).split()
            formats = [w for w in words if w != ("exact" if option == "record" else "alone")]
            if formats[1:] or not all(map(parse_format, formats)):
                fix = f"write a format ({KNOWN}), then any tolerance, as in: auc: dec3 ± 0.01"
                raise refuse(f"cannot read '{spec}' after '{text}'", fix)
            yield Declared(
                name,
                item[2],
                chunk.place_of(option),
                "".join(formats),
                float(tolerance[1]) if tolerance else 0,
                "" if tolerance or "exact" in words else differs.strip(),
                "alone" in words,
            )


def _in_tabsets(chapter: Chapter) -> Iterator[tuple[Chunk, list[Chunk]]]:
    """Each chunk of a tabset, with the other language's chunks in that tabset.

    These start with the one at the same position in its tab, which is likeliest to do the same.
    """
    tabsets: dict[Located, list[Chunk]] = {}
    for item, fences in with_fences(chapter):
        around = [fence for fence in fences if "panel-tabset" in fence.text]
        if isinstance(item, Chunk) and around and item.code.language in LANGUAGES:
            tabsets.setdefault(around[-1], []).append(item)
    for chunks in tabsets.values():
        for one in chunks:
            rank = [c for c in chunks if c.code.language == one.code.language].index(one)
            if others := [c for c in chunks if c.code.language != one.code.language]:
                yield one, others[rank:] + others[:rank][::-1]


def _share_records(one: Chunk, others: list[Chunk], code: ChapterCode) -> None:
    """Copies each record to the other tab, if that tab assigns its variable and lacks the name."""
    prefix = code.chapter.prefix
    listed = {absolute(item.name, prefix) for other in others for item in other.records}
    for item in one.records:
        if absolute(item.name, prefix) not in listed:
            holders = (other for other in others if code.assigns(other, item.expression))
            if twin := next(holders, None):
                twin.records.append(item)


def _share_givens(one: Chunk, others: list[Chunk], code: ChapterCode) -> None:
    """Copies each given to the other tab, which gets a finding later if it lacks the literal."""
    prefix = code.chapter.prefix
    listed = {absolute(item.name, prefix) for other in others for item in other.givens}
    for item in one.givens:
        if absolute(item.name, prefix) not in listed and not item.is_alone:
            holders = (other for other in others if code.literals(other).holds(item.expression))
            twin = next(holders, others[0])
            twin.givens.append(replace(item, place=twin.place))
