"""Runs R in this process, through rpy2. The R files beside this one hand chunks to knitr."""

import base64
import json
import os
import tempfile
from pathlib import Path
from typing import Any

import rpy2.rinterface as r

from chiffres.base.members import Pairs, Table
from chiffres.kernel import chance
from chiffres.kernel.channel import emit
from chiffres.kernel.figure_words import Layer, axis_lines, describe
from chiffres.kernel.protocol import Chance, Start
from chiffres.kernel.recording import emit_value, scalar
from chiffres.kernel.session import Session
from chiffres.kernel.tables import column_texts
from chiffres.kernel.variables import FRONT_MATTER

# An R session, such as an editor's, exports these to the commands that it starts.
SET_BY_R = ("R_HOME", "R_LIBS_USER", "R_LIBS_SITE")


def _from_r(value: object) -> object:
    if not isinstance(value, dict):
        return value
    if "missing" in value:
        return float(value["missing"])
    if "rows" in value:
        rows = [list(map(_from_r, row)) for row in value["rows"]]
        return Table(value["columns"], rows, value["keys"])
    return Pairs(value["keys"], list(map(_from_r, value["items"])))


class RSession(Session):
    """Answers the driver's requests for an R unit: see protocol.py."""

    def __init__(self, settings: Start) -> None:
        super().__init__(settings)
        self.directory = settings["directory"]
        # Where knitr writes figures and libraries, laid out as the project is.
        self.folder = Path(tempfile.mkdtemp())
        self._sent: dict[Path, int] = {}
        r.initr(interactive=False)
        # Not under an attached package, or R warns when `future` serializes the call stack.
        self.r = r.baseenv["new.env"](parent=r.baseenv["asNamespace"]("stats"))
        for script in sorted(Path(__file__).parent.glob("*.R")):
            r.baseenv["sys.source"](str(script), envir=self.r)
        # R holds a bare pointer to the callback, so it has to be kept alive here.
        self._callback = self._answer
        self._r_callback = self.r["to_python"] = r.rternalize(self._callback)
        self.r["start"](str(self.share))
        # rpy2 has just read every variable, to compare it with R's.
        self.asked.names.clear()
        self.asked.at_start = os.environ.copy()
        self.defaults = dict(
            zip(SET_BY_R, self.r["values_of"](r.StrSexpVector(SET_BY_R)), strict=True)
        )

    def knit(self, request: dict[str, Any]) -> None:
        """Starts knitr, and never returns: steps.R takes the next requests from inside it."""
        page = self.folder / request["page"]
        page.parent.mkdir(parents=True, exist_ok=True)
        page.touch()
        self._files()
        self.r["knit_unit"](json.dumps(request | {"input": str(page), "cwd": self.directory}))

    def packages(self) -> list[str]:
        return [f"r:{name}" for name in self.r["packages_loaded"]()]

    def variables(self) -> set[str]:
        return self.asked.names | set(self.r["variables_asked"]())

    def is_resumable(self) -> bool:
        return not self.r["has_looked_ahead"]()[0]

    def _answer(self, request: Any) -> Any:
        """Serves R's `ask(method, ...)` with the method below of that name."""
        method, arguments = json.loads(request[0])
        try:
            answer = {"value": getattr(self, f"_{method}")(**arguments)}
        except (TypeError, ValueError) as error:
            answer = {"error": str(error)}
        return r.StrSexpVector([json.dumps(answer)])

    def _next(self) -> tuple[str, Any]:
        return self.next_request()

    def _figure(self, layers: list[Any], axes: list[Any], texts: list[str]) -> list[str]:
        lines: list[str] = []
        for axis in axes:
            lines += axis_lines(axis["name"], axis["limits"], axis["extent"])
            if axis["is_log"]:
                lines.append(f"{axis['name']} has a log scale")
        # R sends an empty named list as an array.
        drawn = [Layer(**layer | {"styles": dict(layer["styles"])}) for layer in layers]
        return describe(drawn, lines, texts)

    def _emit(self, event: Any) -> None:
        emit(event)

    def _chance(self, source: Chance, line: int) -> None:
        chance.report(source, line)

    def _variable(self, name: str) -> None:
        self.asked.ask_as_author(name)

    def _read_front_matter(self) -> None:
        self.asked.names.add(FRONT_MATTER)
        self.asked.ask_as_author(FRONT_MATTER)

    def _record(self, value: object, **fields: Any) -> None:
        emit_value(value=_from_r(value), **fields)

    def _fmt(self, value: object, spec: str) -> str:
        return self.fmt(value, spec)

    def _number(self, value: object, texts: list[str]) -> None:
        emit({"type": "inline", "value": scalar(value), "texts": texts})

    def _column(self, cells: list[Any]) -> list[str]:
        numbers = [None if cell == "NA" else float(cell) for cell in cells]
        return column_texts(numbers, self.lang)

    def _files(self) -> dict[str, str]:
        """The files that knitr has written since the last call, in base64."""
        new = {}
        for path in sorted(self.folder.rglob("*")):
            stamp = path.stat().st_mtime_ns
            if path.is_file() and path.suffix != ".rmarkdown" and self._sent.get(path) != stamp:
                self._sent[path] = stamp
                new[str(path.relative_to(self.folder))] = base64.b64encode(
                    path.read_bytes()
                ).decode()
        return new
