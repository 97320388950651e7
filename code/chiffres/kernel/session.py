"""What the sessions of both languages share: the loop of requests, and the report."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from chiffres.base.formats import display
from chiffres.kernel.channel import channel, emit
from chiffres.kernel.checkpoint import Checkpoints
from chiffres.kernel.imports import Imports
from chiffres.kernel.protocol import Start
from chiffres.kernel.recording import scalar
from chiffres.kernel.variables import AskedVariables


class Session:
    """A subclass has one public method for each request of its language: see protocol.py."""

    def __init__(self, settings: Start) -> None:
        self.lang, self.share = settings["lang"], Path(settings["share"])
        self.imports, self.asked = Imports(), AskedVariables()
        # The variables that the language set as it started.
        self.defaults: dict[str, str] = {}

    def fmt(self, value: object, spec: str = "auto") -> str:
        return display(scalar(value), spec, self.lang)

    def packages(self) -> list[str]:
        return self.imports.packages()

    def variables(self) -> set[str]:
        return self.asked.names

    def is_resumable(self) -> bool:
        """Whether what has run so far would have run the same, whatever chunks came after it."""
        return True

    def on_resume(self) -> None:
        """Called in a kernel that a checkpoint has just forked."""

    def serve(self, environment: dict[str, str]) -> None:
        """Answers requests until the driver hangs up. `environment` is the one at the start."""
        self._checkpoints = Checkpoints(environment, self.on_resume)
        while True:
            self.answer(*self.next_request())

    def next_request(self) -> tuple[str, Any]:
        """Answers the requests that any kernel knows, and returns the first that is not one."""
        common: dict[str, Callable[[Any], None]] = {
            "report": self._report,
            "can_fork": self._can_fork,
            "checkpoint": self._checkpoints.leave,
            "environment": self._checkpoints.take_variables,
        }
        while True:
            method, argument = channel.next_request()
            if method not in common:
                return method, argument
            common[method](argument)

    def answer(self, method: str, request: Any) -> None:
        getattr(self, method)(request)

    def _report(self, _request: object) -> None:
        folders = [*sys.path, *sys.path_importer_cache]
        emit(
            {
                "type": "report",
                "packages": self.packages(),
                "variables": sorted(self.variables()),
                "defaults": self.defaults,
                "modules": sorted(self.imports.attempted),
                "import_folders": list(map(os.path.abspath, folders)),
            }
        )

    def _can_fork(self, _request: object) -> None:
        answer = self.is_resumable() and self._checkpoints.is_possible()
        emit({"type": "can_fork", "answer": answer})
