"""A unit's result, as it is stored: the same on every machine."""

import ast
import json
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from chiffres.base.files import digest, file_digest
from chiffres.kernel.protocol import Event
from chiffres.parse.code.tokens import tokenize

FORMAT = 2
CODE_SUFFIXES = (".py", ".r")


def portable_digest(path: Path) -> str:
    """As `file_digest`, but blind to the comments and the layout of Python and R files."""
    with suppress(OSError, SyntaxError, ValueError):
        if path.suffix == ".py":
            return digest(ast.unparse(ast.parse(path.read_bytes())))
        if path.suffix.lower() == ".r":
            tokens = tokenize(path.read_text(encoding="utf-8-sig"))
            lines = "\0".join(
                t.text if t.kind != "string" else repr(t.text)
                for t in tokens
                if t.kind != "comment"
            )
            return digest([line.strip("\0") for line in lines.split("\n") if line.strip("\0")])
    return file_digest(path)


def read_committed(path: Path) -> tuple[int, dict[str, Any]]:
    """The format and the content of a committed result. Raises ValueError with the cause."""
    try:
        content = json.loads(path.read_bytes())
        version, checksum = content.pop("format"), content.pop("checksum", None)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ValueError("it is damaged, or a merge has mixed two results") from None
    if version not in range(1, FORMAT + 1):
        raise ValueError(f"it has format {version}, and this chiffres reads up to format {FORMAT}")
    if checksum != digest(content):
        raise ValueError("it was edited or damaged, or a merge has mixed two results")
    return version, content


@dataclass(frozen=True)
class Result:
    key: str
    # What it read in the project, and the versions of the packages that it loaded.
    files: dict[str, str]
    packages: dict[str, str]
    written: list[str]
    # One list of events for each step of the unit, and those that concern its whole page.
    steps: list[list[Event]]
    page: list[Event] = field(default_factory=list)
    # Why it cannot be kept beyond one command; empty if it can.
    volatile: str = ""

    @property
    def events(self) -> list[Event]:
        """The events of all its steps, in order."""
        return [event for events in self.steps for event in events]

    def dump(self) -> str:
        """The text of its committed file."""
        whole = {"format": FORMAT, "checksum": digest(vars(self)), **vars(self)}
        return json.dumps(whole, ensure_ascii=False, indent=1) + "\n"
