"""Notes the environment variables that code asks for, which no system call shows."""

import json
import os
import sys
from types import FrameType
from typing import Any

from chiffres.kernel.imports import is_authors
from chiffres.trace import marks

# Holds, as JSON, the variables that only the author's own code gets.
WITHHELD = "CHIFFRES_WITHHELD"
# Holds a digest of the page's front matter. R asks for it when code first reads `metadata`, and the
# result then depends on it as on any variable.
FRONT_MATTER = "CHIFFRES_FRONT_MATTER"
# The modules that stand between a caller and `os.environ[name]`.
GO_BETWEENS = ("os", "collections.abc", "_collections_abc")


class AskedVariables:
    """A new instance starts to watch `os.environ`. R's side calls `ask_as_author` itself."""

    def __init__(self) -> None:
        self.names: set[str] = set()
        self._asked_by_author: set[str] = set()
        # R gives some variables a default as it starts, so its session renews this copy.
        self.at_start = os.environ.copy()
        look_up = type(os.environ).__getitem__

        def noting(environment: Any, name: Any) -> Any:
            caller = sys._getframe(1)
            # Ignore a copy made for a child process: trace/variables.py searches its files.
            if caller.f_code.co_name not in ("copy", "__iter__"):
                self.names.add(os.fsdecode(name))
                if _is_authors_call(caller):
                    self.ask_as_author(os.fsdecode(name))
            return look_up(environment, name)

        type(os.environ).__getitem__ = noting  # type: ignore[method-assign]

    def ask_as_author(self, name: str) -> None:
        """The variable now counts. If it was withheld, all code gets it from here on."""
        if name in self._asked_by_author or "\0" in name:
            return
        self._asked_by_author.add(name)
        marks.mark(marks.VARIABLE + name)
        withheld = json.loads(self.at_start.get(WITHHELD, "{}"))
        # The author's code may have set it since, and that value stays.
        if name in withheld and os.environ.get(name) == self.at_start.get(name):
            os.environ[name] = withheld[name]


def _is_authors_call(frame: FrameType) -> bool:
    while frame.f_back and frame.f_globals.get("__name__") in GO_BETWEENS:
        frame = frame.f_back
    return is_authors(frame.f_code.co_filename)
