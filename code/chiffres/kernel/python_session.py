"""Python chunks are ordinary Jupyter cells. This adds `record`, places for faults, and formats."""

import ast
import base64
import builtins
import numbers
import sys
import traceback
import warnings
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import partial
from importlib import import_module
from types import FrameType
from typing import Any

from chiffres.base.members import is_instance
from chiffres.kernel import figures
from chiffres.kernel.chance import ChanceWatch
from chiffres.kernel.channel import channel, emit
from chiffres.kernel.imports import INLINE_CODE
from chiffres.kernel.jupyter import Jupyter
from chiffres.kernel.protocol import FAULT, Inline, Start, StepRequest
from chiffres.kernel.recording import depends, emit_value, scalar
from chiffres.kernel.seeds import Seeds
from chiffres.kernel.session import Session
from chiffres.kernel.tables import pandas_table, polars_table
from chiffres.project.quarto_private import setup_cell

MIME_TYPES = {"svg": "image/svg+xml", "pdf": "application/pdf"}


class PythonSession(Session):
    """Answers the driver's requests for a Python unit: see protocol.py."""

    def __init__(self, jupyter: Jupyter, settings: Start) -> None:
        sys.path[:0] = settings["path"]
        super().__init__(settings)
        self.jupyter, shell = jupyter, jupyter.shell
        self.shell = shell
        self.chance = ChanceWatch(self.imports, self._current_line)
        self.seeds = Seeds(self.imports) if settings["shifts_seeds"] else None
        if self.seeds:
            shell.ast_transformers.append(self.seeds)
        self.request: StepRequest = {"table": False, "sized": False}
        self._usual_size: Any = None
        defined = self._run_setup_cell(settings["setup"])
        self.imports.after("matplotlib", self._set_up_matplotlib)
        self._jupyter_format = shell.display_formatter.format
        shell.display_formatter.format = self._format
        shell.events.register("post_run_cell", self._report_error)
        shell.events.register("post_run_cell", lambda _: self.chance.check_draws())
        warnings.showwarning = self._warn
        vars(builtins).update(record=self.record, fmt=self.fmt, depends=depends)
        vars(builtins).update(ojs_define=defined["ojs_define"])

    def _run_setup_cell(self, settings: dict[str, Any]) -> dict[str, Any]:
        """Returns what Quarto's cell defines. A library is set up once the chapter imports it."""
        namespace: dict[str, Any] = {"print": lambda *_: None}

        def run(statement: ast.stmt, _library: object = None) -> None:
            exec(compile(ast.Module([statement], []), "<Quarto setup>", "exec"), namespace)

        for library, statement in setup_cell(self.share, settings):
            if library:
                self.imports.after(library, partial(run, statement))
            else:
                run(statement)
        return namespace

    def answer(self, method: str, request: Any) -> None:
        """Every request runs inside Jupyter, so that inline code has the same context as a cell."""
        if method == "cell":
            self.jupyter.run(request, is_cell=True)
            return
        reply = self.jupyter.run(f"__chiffres__.{method}({request!a})", is_cell=False)
        if reply["status"] == "error":
            channel.send(FAULT, {key: reply[key] for key in ("ename", "evalue")})

    def on_resume(self) -> None:
        for stream in self.jupyter.streams:
            stream.skip_others()

    def record(
        self, name: str, value: object, tolerance: float = 0, differs: str = "", format: str = ""
    ) -> None:
        emit_value(name, value, self._current_line(), tolerance, differs, format)

    def record_listed(self, items: list[list[str]]) -> None:
        """Records each name and expression of a `record` option, and stops at the first error."""
        for name, expression in items:
            try:
                emit_value(name, self._evaluate(expression), 0)
            except Exception as error:
                text = str(error).removeprefix(f"cannot record '{name}': ")
                emit({"type": "error", "text": f"cannot record '{expression}': {text}", "line": 0})
                return
        self.chance.check_draws()

    def prepare(self, request: StepRequest) -> None:
        self.request = request
        if self.seeds:
            self.seeds.run = request["seed_run"]
        self._size_figures()
        # Python shows a warning only once until the filters change. This lets each chunk show it.
        warnings.filterwarnings("default", message="chiffres")

    def inline(self, request: dict[str, Any]) -> None:
        try:
            value = self._evaluate(request["code"])
            self.chance.check_draws()
            emit(self._inline(value))
        except Exception as error:
            emit({"type": "error", "text": f"{type(error).__name__}: {error}", "line": 1})

    def _evaluate(self, expression: str) -> Any:
        return eval(compile(expression.strip(), INLINE_CODE, "eval"), self.shell.user_ns)

    def _inline(self, value: Any) -> Inline:
        is_numpy = type(value).__module__ == "numpy" and getattr(value, "ndim", 1) == 0
        plain = value.item() if is_numpy else value
        if isinstance(plain, bool):
            return {"type": "inline", "value": str(plain)}
        if isinstance(plain, str):
            return {"type": "inline", "value": scalar(value)}
        data = self._jupyter_format(value)[0]
        if isinstance(value, numbers.Real | Decimal) and list(data) == ["text/plain"]:
            return {"type": "inline", "value": scalar(value), "texts": [data["text/plain"]]}
        if text := data.get("text/markdown"):
            return {"type": "inline", "value": text, "markdown": True}
        if text := data.get("text/latex") if "text/html" not in data else None:
            return {"type": "inline", "value": text, "markdown": True}
        if text := data.get("text/html"):
            return {"type": "inline", "value": f"`` {text} ``{{=html}}", "markdown": True}
        return {"type": "inline", "value": scalar(data["text/plain"])}

    def _set_up_matplotlib(self, matplotlib: Any) -> None:
        # Or else the identifiers inside an SVG are random.
        matplotlib.rcParams["svg.hashsalt"] = "chiffres"
        self._size_figures()

    def _size_figures(self) -> None:
        """A chunk's own size holds for that chunk alone."""
        if not (matplotlib := sys.modules.get("matplotlib")):
            return
        if self._usual_size:
            matplotlib.rcParams["figure.figsize"], self._usual_size = self._usual_size, None
        if self.request["sized"]:
            self._usual_size = matplotlib.rcParams["figure.figsize"]
            matplotlib.rcParams["figure.figsize"] = self.request["figures"][0][:2]

    def _format(self, shown: Any, *arguments: Any, **keywords: Any) -> tuple[Any, Any]:
        data, metadata = self._jupyter_format(shown, *arguments, **keywords)
        module = sys.modules.get("matplotlib.figure")
        if self.request["table"] and is_instance(shown, "polars", "DataFrame", "Series"):
            data["text/html"] = polars_table(shown, self.lang)
        elif self.request["table"] and is_instance(shown, "pandas", "DataFrame", "Series"):
            data["text/html"] = pandas_table(shown, self.lang)
        elif module and isinstance(shown, module.Figure) and len(data) > 1:
            metadata["chiffres"] = {
                "texts": figures.texts_of(shown),
                "summary": list(figures.summary(shown)),
                "variants": list(self._variants(shown)),
            }
        return data, metadata

    def _variants(self, figure: Any) -> Iterator[dict[str, str]]:
        """The same figure for each other format that wants another size or another kind of file."""
        wanted: Any = self.request.get("figures", [])
        size = list(figure.get_size_inches())
        for width, height, kind, dpi in wanted[1:]:
            if size == wanted[0][:2]:
                figure.set_size_inches(width, height)
            data = import_module("IPython.core.pylabtools").print_figure(figure, kind, dpi=dpi)
            text = data if isinstance(data, str) else base64.b64encode(data).decode()
            yield {MIME_TYPES.get(kind, f"image/{kind}"): text}
            figure.set_size_inches(size)

    def _lines(self, frames: Iterable[tuple[FrameType, int]]) -> list[int]:
        """The current line of each frame that runs this cell's own code, outermost first."""
        own = [(f.f_code.co_filename, n) for f, n in frames if f.f_globals is self.shell.user_ns]
        return [line for name, line in own if name == own[0][0]] or [1]

    def _current_line(self) -> int:
        return self._lines(reversed(list(traceback.walk_stack(sys._getframe()))))[-1]

    def _report_error(self, outcome: Any) -> None:
        if error := outcome and (outcome.error_before_exec or outcome.error_in_exec):
            line = self._lines(traceback.walk_tb(error.__traceback__))[-1]
            if outcome.error_before_exec:
                line = getattr(error, "lineno", None) or 1
            text = error.msg if isinstance(error, SyntaxError) else error
            emit({"type": "error", "text": f"{type(error).__name__}: {text}", "line": line})

    def _warn(self, message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
        # Without Python's usual prefix, which is a path on this machine.
        text = f"{category.__name__}: {message}"
        print(text, file=sys.stderr)
        emit({"type": "warning", "text": text, "line": self._current_line()})
