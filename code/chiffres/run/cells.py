"""Runs a Python unit's steps as the cells of a notebook."""

import base64
import json
import re
import sysconfig
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast

from chiffres.kernel.protocol import EVENT, Error, Event, Message, Output
from chiffres.run.driver import Kernel
from chiffres.run.execution import Execution
from chiffres.run.units import Step

ADDRESS = re.compile(r"(?<= at )0x[\da-f]{6,}")


class _Notebook:
    """Jupyter's own bookkeeping of outputs: updates, clearing and widgets.

    This is every use of nbclient's private state. Tried with nbclient 0.11.0.
    """

    def __init__(self) -> None:
        from nbclient import NotebookClient
        from nbformat import v4

        self._format: Any = v4
        client = NotebookClient(self._format.new_notebook(), record_timing=False)
        self._client = cast(Any, client)
        # An output widget would send the kernel back what it has just been sent.
        nobody = SimpleNamespace(msg=lambda *_, **__: None, send=lambda _: None)
        self._client.kc = SimpleNamespace(session=nobody, shell_channel=nobody)
        self.cells: list[Any] = self._client.nb.cells

    def add_cell(self, code: str) -> None:
        self.cells.append(self._format.new_code_cell(code))
        self._client.clear_before_next_output = False

    def take(self, message: Message) -> None:
        """Applies a message of the kernel to the last cell."""
        message["header"] = {"msg_type": message["msg_type"]}
        message["buffers"] = list(map(base64.b64decode, message["buffers"]))
        self._client.process_message(message, self.cells[-1], len(self.cells) - 1)

    def widgets(self) -> dict[str, Any]:
        self._client.set_widgets_metadata()
        return dict(json.loads(json.dumps(self._client.nb.metadata.get("widgets", {}))))


def run_cells(execution: Execution) -> None:
    """Fills in `execution.run`, up to the first step that fails."""
    kernel, run, notebook = execution.kernel, execution.run, _Notebook()
    for step in execution.unit.steps:
        events = execution.begin(step)
        events += _run_cell(kernel, step, notebook)
        errors = _errors(events, notebook.cells[-1].outputs)
        if errors and not step.request.get("error"):
            execution.fail(step, errors[0])
            return
        execution.offer_checkpoint(step)
        if "record" in step.request:
            recorded = kernel.events("record_listed", step.request["record"])
            events += recorded
            if errors := _errors(recorded, []):
                execution.fail(step, errors[0])
                return
    # Only now, since a later cell may update the outputs of an earlier one.
    for events, cell in zip(run.steps, notebook.cells, strict=True):
        events[:] = [event for event in events if event["type"] != "error"]
        events += _repeatable(cell.outputs, execution.root)
    if widgets := notebook.widgets():
        run.page.append({"type": "widgets", "state": widgets})


def _run_cell(kernel: Kernel, step: Step, notebook: _Notebook) -> list[Event]:
    notebook.add_cell(step.code)
    if step.request.get("inline"):
        return kernel.events("inline", {"code": step.code})
    events = kernel.events("prepare", {k: v for k, v in step.request.items() if k != "record"})
    for message in kernel.messages("cell", step.code):
        if message["msg_type"] == EVENT:
            events.append(message["content"])
        else:
            notebook.take(message)
    return events


def _errors(events: list[Event], outputs: list[Any]) -> list[Error]:
    errors = [event for event in events if event["type"] == "error"]
    # An object that cannot be displayed gives an error output, but does not fail its cell.
    for output in outputs:
        if "ename" in output:
            errors.append({"type": "error", "text": f"{output.ename}: {output.evalue}", "line": 1})
    return errors


def _repeatable(outputs: list[Any], root: Path) -> list[Output]:
    """The outputs without addresses and paths, and with printed text joined as on any run."""
    events: list[Output] = []
    for output in json.loads(json.dumps(outputs)):
        output.pop("execution_count", None)
        if plain := output.get("data", {}).get("text/plain"):
            output["data"]["text/plain"] = ADDRESS.sub("0x…", plain)
        if "traceback" in output:
            output["evalue"] = _without_machine_paths(output["evalue"], root)
            output["traceback"] = [_without_machine_paths(t, root) for t in output["traceback"]]
        if "name" in output and events and events[-1].get("name") == output["name"]:
            events[-1]["text"] += output["text"]
        else:
            events.append(cast(Output, {"type": "output", **output}))
    for event in events:
        # A progress bar returns to the start of its line, and a terminal shows its last frame.
        if "\r" in event.get("text", ""):
            lines = (line.rstrip("\r").rpartition("\r")[2] for line in event["text"].split("\n"))
            event["text"] = "\n".join(lines)
    return events


def _without_machine_paths(text: str, root: Path) -> str:
    """A traceback names each file from the project, or from the folder that it is imported from."""
    text = re.sub(r"[~/][^\s\x1b]*-packages/", "", text)
    for folder in (Path(sysconfig.get_path("stdlib")), root):
        # IPython writes the home folder as a tilde.
        short = re.sub(f"^{re.escape(str(Path.home()))}/", "~/", str(folder))
        text = text.replace(f"{short}/", "").replace(f"{folder}/", "")
    return text
