"""`record` and `fmt` as imports, so that a chunk also runs in an editor."""

import builtins
from contextlib import suppress
from functools import cache
from pathlib import Path

from chiffres.base.formats import display
from chiffres.kernel.recording import scalar


def record(
    name: str, value: object, tolerance: float = 0, differs: str = "", format: str = ""
) -> None:
    """Outside a build, there is nowhere to record."""
    if session := getattr(builtins, "__chiffres__", None):
        session.record(name, value, tolerance, differs, format)


def fmt(value: object, spec: str = "auto") -> str:
    session = getattr(builtins, "__chiffres__", None)
    return display(scalar(value), spec, session.lang if session else _lang_of(Path.cwd()))


@cache
def _lang_of(folder: Path) -> str:
    from chiffres.base.findings import BookError
    from chiffres.project.configuration import Project

    with suppress(BookError):
        return Project.find(folder, with_quarto=False).lang
    return "en"
