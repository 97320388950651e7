"""What both languages' sessions share."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from chiffres.base.formats import display
from chiffres.kernel.channel import channel, emit
from chiffres.kernel.checkpoint import Checkpoints
from chiffres.kernel.imports import Imports
from chiffres.kernel.recording import scalar
from chiffres.kernel.variables import AskedVariables
from chiffres.kernel.watch import Watch


class Session:
    def __init__(self, settings: dict[str, Any]) -> None:
        self.lang, self.share = settings["lang"], Path(settings["share"])
        self.imports = Imports()
        self.watch, self.asked = Watch(self.imports), AskedVariables()
        # The variables that the language set as it started.
        self.defaults: dict[str, str] = {}

    def fmt(self, value: object, spec: str = "auto") -> str:
        return display(scalar(value), spec, self.lang)

    def packages(self) -> list[str]:
        return self.watch.packages()

    def variables(self) -> set[str]:
        return self.asked.names

    def is_resumable(self) -> bool:
        """Whether what has run so far would have run the same before any other chunks."""
        return True

    def serve(self, environment: dict[str, str]) -> None:
        self._checkpoints = Checkpoints(environment, self.on_resume)
        while True:
            self.answer(*self.next_request())

    def on_resume(self) -> None:
        pass

    def next_request(self) -> tuple[str, Any]:
        """The next that is for this language, once those for any kernel are answered."""
        common: dict[str, Callable[[Any], None]] = {
            "report": self._report,
            "can_fork": self._can_fork,
            "checkpoint": self._checkpoints.leave,
            "variables": self._checkpoints.take_variables,
        }
        while (request := channel.next_request())[0] in common:
            common[request[0]](request[1])
        return request

    def answer(self, method: str, request: Any) -> None:
        getattr(self, method)(request)

    def _report(self, _request: object) -> None:
        emit(
            "report",
            packages=self.packages(),
            variables=sorted(self.variables()),
            defaults=self.defaults,
            modules=sorted(self.imports.attempted),
            import_folders=[os.path.abspath(f) for f in [*sys.path, *sys.path_importer_cache]],  # noqa: PTH100
        )

    def _can_fork(self, _request: object) -> None:
        emit("can_fork", answer=self.is_resumable() and self._checkpoints.is_possible())
