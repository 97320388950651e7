"""chiffres.frozen: the typed numbers that a book had when it was adopted, which do not fail."""

import operator
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from chiffres.base.files import read_text, write_if_changed
from chiffres.base.findings import BookError, Finding, Place, Typed, refuse_later_format
from chiffres.base.report import Report
from chiffres.parse.markup import VALUE

FROZEN = "chiffres.frozen"
FORMAT = 1
HEADER = f"# {FROZEN}, format {FORMAT}. Typed numbers that do not fail. The list can only shrink."
SECTION = re.compile(r"@@ (source|page) (.+)")
ENTRY = re.compile(r"([^«»]*)«(.+)»([^«»]*)")
# A nearby number is stored as '#', typed or computed, so that quoting it leaves the entry valid.
WORD = re.compile(rf"(?P<number>{VALUE}+|\d+(?:[.,]\d+|\s\d{{3}}\b)*)|[^\W\d_]+")
# A sign or a leading point, which the check does not count as part of the number.
PREFIX = re.compile(r"(?<![\w.%-])[-−]?\.?\Z")
WORDS_KEPT = 5


@dataclass(frozen=True, order=True)
class Entry:
    """A frozen number. The words around it identify it, so it may move to another line."""

    # True for a number that only a built page shows. `file` is then that page.
    in_page: bool
    file: str
    before: tuple[str, ...]
    number: str
    after: tuple[str, ...]

    def __str__(self) -> str:
        return " ".join([*self.before, f"«{self.number}»", *self.after])


def _words(text: str) -> tuple[str, ...]:
    return tuple("#" if word["number"] else word[0] for word in WORD.finditer(text))


def entry_of(finding: Finding) -> Entry:
    """The entry that would freeze this finding, which is of the kind "typed"."""
    typed = finding.typed or Typed(finding.message, "".join(finding.context[:1]), "", "prose")
    sign = PREFIX.search(typed.before) if typed.setting != "literal" and finding.typed else None
    return Entry(
        bool(typed.page),
        typed.page or finding.place.file,
        _words(typed.before)[-WORDS_KEPT:],
        " ".join(f"{sign[0] if sign else ''}{typed.text}".split()),
        _words(typed.after)[:WORDS_KEPT],
    )


def read(root: Path) -> list[Entry]:
    """The project's entries; none if it has no list. Raises BookError if the list is damaged."""
    if not (root / FROZEN).exists():
        return []
    header, *lines = read_text(root, FROZEN).split("\n")
    version = re.match(rf"# {FROZEN}, format (\d+)\.", header)
    fix = "restore it from version control"
    if not version:
        raise BookError(Place(FROZEN), "this file's first line is damaged", fix, "frozen")
    refuse_later_format(FROZEN, "list", int(version[1]), FORMAT)
    entries, section = [], None
    for number, line in enumerate(lines, 2):
        if opening := SECTION.fullmatch(line):
            section = opening
        elif section and (entry := ENTRY.fullmatch(line)):
            before, after = tuple(entry[1].split()), tuple(entry[3].split())
            entries.append(Entry(section[1] == "page", section[2], before, entry[2], after))
        elif line.strip():
            raise BookError(Place(FROZEN, number), "this line is damaged", fix, "frozen", line)
    return entries


def write(root: Path, entries: Iterable[Entry]) -> None:
    """Writes the project's list, sorted by file."""
    lines = [HEADER]
    for (in_page, file), own in groupby(sorted(entries), lambda entry: (entry.in_page, entry.file)):
        lines += ["", f"@@ {'page' if in_page else 'source'} {file}", *map(str, own)]
    write_if_changed(root / FROZEN, "\n".join([*lines, ""]))


def _has_same_words(old: Entry, new: Entry) -> bool:
    return (old.before, old.after) == (new.before, new.after)


def _is_reworded(old: Entry, new: Entry) -> bool:
    """Whether most words around it remain, and it has not swapped places with another number."""
    kept = (Counter(old.before) & Counter(new.before)) + (Counter(old.after) & Counter(new.after))
    return (
        old.file == new.file
        and old.before.count("#") == new.before.count("#")
        and 2 * kept.total() > len(old.before) + len(old.after)
    )


def _covered(findings: Iterable[Finding], entries: Iterable[Entry]) -> list[Finding]:
    """The findings that an entry covers. Each covers at most one, and exact matches go first."""
    unused: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        unused[entry.number].append(entry)
    if not unused:
        return []
    left = {f: entry_of(f) for f in sorted(set(findings)) if f.kind == "typed"}
    covered = []
    for resembles in (operator.eq, _has_same_words, _is_reworded):
        for finding, new in list(left.items()):
            if old := next((old for old in unused[new.number] if resembles(old, new)), None):
                unused[new.number].remove(old)
                covered.append(finding)
                del left[finding]
    return covered


def in_pages(findings: Iterable[Finding], root: Path) -> list[Finding]:
    """Among these findings on built pages, those that are frozen."""
    # The check of the sources has reported a damaged list.
    with suppress(BookError):
        return _covered(findings, (entry for entry in read(root) if entry.in_page))
    return []


def excuse(report: Report, root: Path, is_whole: bool) -> None:
    """Moves the frozen numbers from the report's `findings` to its `frozen`.

    `is_whole` says that the report covers the whole book, so that an unused entry can be reported.
    """
    try:
        entries = read(root)
    except BookError as error:
        report.findings = [*(f for f in report.findings if f.kind != "typed"), error.finding]
        return
    in_sources = [entry for entry in entries if not entry.in_page]
    report.frozen = _covered(report.findings, in_sources)
    excused = set(report.frozen)
    report.findings = [finding for finding in report.findings if finding not in excused]
    report.counts["frozen numbers"] = len(excused)
    report.counts["frozen in built pages"] = len(entries) - len(in_sources)
    if is_whole and (gone := len(in_sources) - len(excused)):
        message = f"{gone} frozen number(s) are gone: 'chiffres accept' drops them from the list"
        report.notices.append(Finding(Place(FROZEN), "frozen", message))
