"""chiffres.lock: what the reader was shown when the author last read it."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from chiffres.base.files import read_text, write_if_changed
from chiffres.base.findings import BookError, Place

LOCK = "chiffres.lock"
FORMAT = 2
HEADER = (
    f"# chiffres.lock, format {FORMAT}. Written by 'chiffres accept': review it, do not edit it."
)
ENTRY = re.compile(r"((?:`[^`]*`|[^`])+?) =(?: (.*))?")
SECTION = re.compile(r"@@ (output|paragraphs) (.+)")


@dataclass
class Lock:
    # Each quoted value as it is displayed.
    quotes: dict[str, str] = field(default_factory=dict)
    # What each chunk prints or draws, by "chapter#label".
    outputs: dict[str, list[str]] = field(default_factory=dict)
    # For each chapter, a digest of each paragraph that quotes a number.
    paragraphs: dict[str, list[str]] = field(default_factory=dict)
    # False for a book with no lock yet, or with one of format 1, which held quotes alone.
    has_outputs: bool = True


def dump(lock: Lock) -> str:
    """The lock's text, in the current format."""
    lines = [HEADER, *(f"{key} = {lock.quotes[key]}".rstrip(" ") for key in sorted(lock.quotes))]
    for kind, sections in (("output", lock.outputs), ("paragraphs", lock.paragraphs)):
        for name in sorted(filter(sections.get, sections)):
            lines += ["", f"@@ {kind} {name}", *(f"| {line}" for line in sections[name])]
    return "\n".join([*lines, ""])


def parse(text: str) -> Lock:
    """Reads a lock of format 1 or 2. Raises BookError if it is damaged or of a later format."""
    header, *lines = text.split("\n")
    version = re.match(r"# chiffres\.lock, format (\d+)\.", header)
    if version and int(version[1]) > FORMAT:
        message = (
            f"this lock has format {version[1]}, and this chiffres reads up to format {FORMAT}"
        )
        raise BookError(Place(LOCK), message, "upgrade chiffres", "format")
    fix = "restore it from version control, or write it anew with 'chiffres accept'"
    if not version:
        raise BookError(Place(LOCK), "the lock's first line is damaged", fix, "drift")
    lock = Lock(has_outputs=int(version[1]) > 1)
    section: list[str] | None = None
    for number, line in enumerate((line.strip(" ") for line in lines), 2):
        opening, entry = SECTION.fullmatch(line), ENTRY.fullmatch(line)
        sections = lock.outputs if opening and opening[1] == "output" else lock.paragraphs
        if opening and opening[2] not in sections:
            section = sections[opening[2]] = []
        elif section is not None and line.startswith("| "):
            section.append(line[2:])
        elif section is None and entry and entry[1] not in lock.quotes:
            lock.quotes[entry[1]] = entry[2] or ""
        elif line:
            raise BookError(
                Place(LOCK, number), "this line is damaged or repeated", fix, "drift", line
            )
    return lock


def read(root: Path) -> Lock:
    """The project's lock, or an empty one if it has none. Raises as `parse` does."""
    return parse(read_text(root, LOCK)) if (root / LOCK).exists() else Lock(has_outputs=False)


def write(root: Path, lock: Lock) -> None:
    write_if_changed(root / LOCK, dump(lock))
