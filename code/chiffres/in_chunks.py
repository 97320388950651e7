"""`record` and `fmt` as imports, so that a chunk also runs in an editor."""

import builtins
from pathlib import Path

from chiffres.base.formats import display
from chiffres.kernel.recording import scalar
from chiffres.project.configuration import language_of


def record(
    name: str, value: object, tolerance: float = 0, differs: str = "", format: str = ""
) -> None:
    """Records a value, or each member of a container, for the prose to quote under this name.

    `tolerance` is how far R's value of that name may be, and `differs` the reason not to compare
    them. `format` is that of quotes that name none. Outside a build it does nothing.
    Example: `record("auc", 0.7412, tolerance=0.01, format="dec2")`.
    """
    if session := getattr(builtins, "__chiffres__", None):
        session.record(name, value, tolerance, differs, format)


def fmt(value: object, spec: str = "auto") -> str:
    """The value as a quote would show it, in the project's language: `fmt(0.7976, "pct1")`."""
    session = getattr(builtins, "__chiffres__", None)
    return display(scalar(value), spec, session.lang if session else language_of(Path.cwd()))
