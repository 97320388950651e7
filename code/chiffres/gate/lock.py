"""chiffres.lock: what each paragraph and each chunk showed when an author last read it.

    ## North ({{< val .a >}}) beats South ({{<…
    doc.qmd@5ad68afa {"doc.a int": "5", "doc.b int": "3"}

    ## doc.qmd#totals
    doc.qmd#totals 1| total 8

It is laid out for git. Entries go by file name, and then as in their chapter. A title and a blank
line part them, so that changes to two entries never touch. Each line names its entry, so the file
still reads after a merge has kept the lines of both sides, with conflict markers or without.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from chiffres.base.files import read_text, write_if_changed
from chiffres.base.findings import BookError, Place, refuse_later_format

LOCK = "chiffres.lock"
FORMAT = 3
HEADER = (
    f"# chiffres.lock, format {FORMAT}. Written by 'chiffres accept': review it, do not edit it."
)
VERSION = re.compile(r"(?m)^# chiffres\.lock, format (\d+)\.")
PARAGRAPH = re.compile(r"(.+?@[\da-f]{8}(?:\.\d+)?) (\{.*\})")
OUTPUT = re.compile(r"([^`]+?#.+?) (\d+)\| (.*)")
MARKER = re.compile(r"([<|=>])\1{6,}(?: .*)?")
# The lines of formats 1 and 2.
VALUE = re.compile(r"((?:`[^`]*`|[^`])+?) =(?: (.*))?")
SECTION = re.compile(r"@@ (output|paragraphs) (.+)")
FIX = "restore it from version control, or delete what is damaged"

# The text of each quote of a paragraph, by its key.
Texts = dict[str, str]


@dataclass
class Entry:
    """A paragraph, named CHAPTER@DIGEST, or a chunk's output, named CHAPTER#LABEL."""

    title: str = ""
    # What a paragraph's quotes showed when it was accepted. A merge can leave two versions.
    versions: list[Texts] = field(default_factory=list)
    # What a chunk showed.
    lines: list[str] = field(default_factory=list)


@dataclass
class Lock:
    """The lock in memory, whichever format it was read from."""

    entries: dict[str, Entry] = field(default_factory=dict)
    # Formats 1 and 2 did not tie texts to paragraphs: they listed one for each key, or two after a
    # merge. A paragraph with an empty version uses these, until the whole book is accepted.
    unplaced: dict[str, list[str]] = field(default_factory=dict)
    # True for a book with no lock yet, or with one of format 1, which named no paragraph or output.
    is_absent_or_format_1: bool = False

    @cached_property
    def unplaced_versions(self) -> list[Texts]:
        """The unplaced texts as two versions, one for each side of a merge."""
        return [{key: texts[side] for key, texts in self.unplaced.items()} for side in (0, -1)]

    def versions(self, entry: Entry) -> list[Texts]:
        """The entry's versions, with `unplaced_versions` in place of an empty one."""
        if all(entry.versions):
            return entry.versions
        return [*filter(None, entry.versions), *self.unplaced_versions]

    def texts(self) -> dict[str, list[str]]:
        """Every text that it holds for each key."""
        found = defaultdict(list, {key: list(texts) for key, texts in self.unplaced.items()})
        for version in (version for entry in self.entries.values() for version in entry.versions):
            for key, text in version.items():
                _add_once(text, found[key])
        return dict(found)


def chapter_of(name: str) -> str:
    """The chapter in an entry's name."""
    return name.rpartition("@" if PARAGRAPH.fullmatch(f"{name} {{}}") else "#")[0]


def _add_once[T](item: T, items: list[T]) -> None:
    if item not in items:
        items.append(item)


def dump(lock: Lock) -> str:
    """The lock's text, in the current format."""
    lines = [HEADER]
    lines += (f"{k} = {text}".rstrip(" ") for k, texts in lock.unplaced.items() for text in texts)
    for name in sorted(lock.entries, key=chapter_of):
        entry = lock.entries[name]
        lines += ["", f"## {entry.title or name}"]
        lines += (f"{name} {json.dumps(texts, ensure_ascii=False)}" for texts in entry.versions)
        lines += (f"{name} {number}| {line}" for number, line in enumerate(entry.lines, 1))
    # The last entry needs its blank line too, and editors would remove one that ends the file.
    return "\n".join([*lines, "", "## end", ""])


def _both_sides(text: str) -> Iterator[tuple[int, str]]:
    """The numbered lines, without blank ones, conflict markers, or a conflict's common ancestor."""
    is_ancestor = False
    for number, line in enumerate((line.strip(" ") for line in text.split("\n")), 1):
        if marker := MARKER.fullmatch(line):
            is_ancestor = marker[1] == "|"
        elif line and not is_ancestor and not VERSION.match(line):
            yield number, line


def _texts(text: str) -> Texts | None:
    try:
        texts: Texts = json.loads(text)
    except ValueError:
        return None
    return texts if all(isinstance(each, str) for each in texts.values()) else None


def parse(text: str) -> Lock:
    """Reads a lock of any format, or a merge of two.

    Raises BookError if it is damaged or of a later format.
    """
    version = max(map(int, VERSION.findall(text)), default=0)
    refuse_later_format(LOCK, "lock", version, FORMAT)
    if not version:
        fix = "restore it from version control, or delete the lock to start with no old values"
        raise BookError(Place(LOCK), "the lock's first line is damaged", fix, "format")
    lock, title, section = Lock(is_absent_or_format_1=version == 1), "", None
    numbered: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for number, line in _both_sides(text):
        if line.startswith("## "):
            title = line[3:]
        elif opening := SECTION.fullmatch(line):
            section = opening
        elif section and section[1] == "output" and line.startswith("| "):
            lock.entries.setdefault(section[2], Entry()).lines.append(line[2:])
        elif section and line.startswith("| "):
            for digest in line[2:].split():
                _add_once({}, lock.entries.setdefault(f"{section[2]}@{digest}", Entry()).versions)
        elif (found := PARAGRAPH.fullmatch(line)) and (texts := _texts(found[2])) is not None:
            _add_once(texts, lock.entries.setdefault(found[1], Entry(title)).versions)
        elif output := OUTPUT.fullmatch(line):
            lock.entries.setdefault(output[1], Entry())
            _add_once((int(output[2]), output[3]), numbered[output[1]])
        elif value := VALUE.fullmatch(line):
            _add_once(value[2] or "", lock.unplaced.setdefault(value[1], []))
        else:
            raise BookError(Place(LOCK, number), "this line is damaged", FIX, "format", line)
    # If a merge has left an output in both formats 2 and 3, the lines of format 3 are kept.
    for name, lines in numbered.items():
        lock.entries[name].lines = [line for _, line in sorted(lines, key=lambda pair: pair[0])]
    return lock


def read(root: Path) -> Lock:
    """The project's lock, or an empty one if it has none. Raises as `parse` does."""
    if not (root / LOCK).exists():
        return Lock(is_absent_or_format_1=True)
    return parse(read_text(root, LOCK))


def write(root: Path, lock: Lock) -> None:
    """Writes the project's lock, in the current format."""
    write_if_changed(root / LOCK, dump(lock))
