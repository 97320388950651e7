"""Runs one unit: Python's steps as the cells of a notebook, R's as a knitr document."""

import base64
import importlib.util
import json
import re
import sysconfig
import threading
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from chiffres.base.findings import BookError, Place
from chiffres.kernel.channel import EVENT
from chiffres.project.configuration import Project
from chiffres.project.versions import Versions
from chiffres.run.driver import Kernel
from chiffres.run.resume.checkpoints import Checkpoints
from chiffres.run.sharing import Turns
from chiffres.run.units import Event, Step, Unit
from chiffres.trace.reader import Trace

ADDRESS = re.compile(r"(?<= at )0x[\da-f]{6,}")
ASKS_FORMAT = re.compile(r"rmarkdown\.pandoc\.to|QUARTO_EXECUTE_INFO")
LEAST_FOR_R = {"R": ("r:base", (4, 3)), "rpy2": ("rpy2", (3, 6))}


@dataclass
class Run:
    # The events of each step, up to the first that fails; then those of the page as a whole.
    steps: list[list[Event]] = field(default_factory=list)
    page: list[Event] = field(default_factory=list)
    report: Event = field(default_factory=dict)
    trace: Trace | None = None
    home: Path = Path()
    failure: BookError | None = None
    # The last chunk that a checkpoint stood for, and the seconds that this spared.
    resumed_after: Place | None = None
    spared: float = 0


def _failure(step: Step, error: Event) -> BookError:
    place, line = step.place(error["line"]), step.line(error["line"])
    return BookError(place, error["text"], "", "execution", line)


def _without_machine_paths(text: str, root: Path) -> str:
    """A traceback names each file from the project, or from the folder that it is imported from."""
    text = re.sub(r"[~/][^\s\x1b]*-packages/", "", text)
    for folder in (Path(sysconfig.get_path("stdlib")), root):
        # IPython writes the home folder as a tilde.
        short = re.sub(f"^{re.escape(str(Path.home()))}/", "~/", str(folder))
        text = text.replace(f"{short}/", "").replace(f"{folder}/", "")
    return text


def _settled(outputs: list[Any], root: Path) -> list[Event]:
    """Printed text arrives cut by timing, and a progress bar as all its frames."""
    events: list[Event] = []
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
            events.append({"type": "output", **output})
    for event in (event for event in events if "\r" in event.get("text", "")):
        lines = (line.rstrip("\r").rpartition("\r")[2] for line in event["text"].split("\n"))
        event["text"] = "\n".join(lines)
    return events


def _notebook() -> Any:
    """Jupyter's own bookkeeping of outputs: updates, clearing and widgets."""
    from nbclient import NotebookClient
    from nbformat import v4

    notebook: Any = NotebookClient(v4.new_notebook(), record_timing=False)  # type: ignore[no-untyped-call]
    # An output widget would send the kernel back what it has just been sent.
    unheard = SimpleNamespace(msg=lambda *_, **__: None, send=lambda _: None)
    notebook.kc = SimpleNamespace(session=unheard, shell_channel=unheard)
    return notebook


def _run_cell(kernel: Kernel, step: Step, notebook: Any) -> list[Event]:
    from nbformat import v4

    notebook.nb.cells.append(v4.new_code_cell(step.code))  # type: ignore[no-untyped-call]
    notebook.clear_before_next_output = False
    if step.request.get("inline"):
        return kernel.events("inline", {"code": step.code})
    events = kernel.events("prepare", {k: v for k, v in step.request.items() if k != "record"})
    for message in kernel.messages("cell", step.code):
        if message["msg_type"] == EVENT:
            events.append(message["content"])
        else:
            message["header"] = {"msg_type": message["msg_type"]}
            message["buffers"] = list(map(base64.b64decode, message["buffers"]))
            notebook.process_message(message, notebook.nb.cells[-1], len(notebook.nb.cells) - 1)
    return events


def _run_cells(
    kernel: Kernel, unit: Unit, run: Run, checkpoints: Checkpoints, turns: Turns
) -> None:
    notebook, root = _notebook(), checkpoints.project.root
    for step in unit.steps:
        turns.wait(unit, step.rank)
        kernel.begin(step.place(), step.options["timeout"])
        run.steps.append(events := _run_cell(kernel, step, notebook))
        errors = [event for event in events if event["type"] == "error"]
        # An object that cannot be displayed fails without failing its cell.
        outputs = notebook.nb.cells[-1].outputs
        errors += [{"text": f"{o.ename}: {o.evalue}", "line": 1} for o in outputs if "ename" in o]
        if errors and not step.request.get("error"):
            run.failure = _failure(step, errors[0])
            return
        checkpoints.offer(kernel, run.steps)
        if "record" in step.request:
            kernel.begin(step.place(), step.options["timeout"])
            events += (recorded := kernel.events("record_listed", step.request["record"]))
            if recorded and recorded[-1]["type"] == "error":
                run.failure = _failure(step, recorded[-1])
                return
    for events, cell in zip(run.steps, notebook.nb.cells, strict=True):
        events[:] = [event for event in events if event["type"] != "error"]
        events += _settled(cell.outputs, root)
    notebook.set_widgets_metadata()
    if widgets := notebook.nb.metadata.get("widgets"):
        run.page.append({"type": "widgets", "state": json.loads(json.dumps(widgets))})


def _frame(unit: Unit) -> str:
    """The document that knitr starts on. The kernel serves the steps inside its one chunk."""
    front_matter = unit.settings["front_matter"]
    blocks = ["\n".join(["---", *front_matter, "---"])] if front_matter else []
    # Quarto defines ojs_define only where it sees such a cell.
    return "\n\n".join([*blocks, "```{r}\n```", *["```{ojs}\n```"] * unit.settings["has_ojs"]])


def _chunks(unit: Unit) -> str:
    return "\n\n".join(
        "\n".join([*head, *filter(None, [step.code]), head[0].partition("{")[0]])
        for step in unit.steps
        if (head := step.request.get("head"))
    )


def _taken(events: list[Event], step: Step, kernel: Kernel, run: Run) -> bool:
    """Files the events of an R step, and says whether the unit may go on."""
    for event in events:
        if event["type"] == "error":
            run.failure = _failure(step, event)
        elif event["type"] == "stopped":
            fix = "remove what follows, or put it in a comment"
            run.failure = kernel.fault("knitr stopped here, before the end of the chapter", fix)
        else:
            (run.page if event["type"] == "headers" else run.steps[-1]).append(event)
            shown = (
                item for layout in event.get("layouts", ())[:1] for item in layout.get("shown", ())
            )
            kernel.printed += sum(len(item["text"]) for item in shown if item["kind"] == "stdout")
            kernel.check_limits()
    return not run.failure


def _knit(
    kernel: Kernel, unit: Unit, run: Run, checkpoints: Checkpoints, turns: Turns, formats: list[str]
) -> None:
    request = {
        "document": _frame(unit),
        "formats": formats,
        "params": json.dumps(unit.settings["params"]),
        "page": unit.settings["page"],
        "page_folder": str((checkpoints.project.root / unit.chapter).parent),
    }
    step, rank = unit.steps[0], 0
    if not (
        _taken(kernel.events("knit", request), step, kernel, run)
        and _taken(kernel.ask("parse", _chunks(unit)), step, kernel, run)
    ):
        return
    for step in unit.steps:
        turns.wait(unit, step.rank)
        kernel.begin(step.place(), step.options["timeout"])
        run.steps.append([])
        is_chunk = "head" in step.request
        rank += is_chunk
        told = {"table": False, "code": step.code, "rank": rank} | step.request
        if not _taken(kernel.events("chunk" if is_chunk else "inline", told), step, kernel, run):
            return
        checkpoints.offer(kernel, run.steps)
        kernel.begin(step.place(), step.options["timeout"])
        closing = kernel.events("close", step.request.get("record", [])) if is_chunk else []
        if not _taken(closing, step, kernel, run):
            return
    _taken(kernel.events("page"), step, kernel, run)


def _run_once(
    unit: Unit, project: Project, stop: threading.Event, turns: Turns, formats: list[str]
) -> Run:
    directory = project.root / unit.directory
    settings = {
        **{"language": unit.language, "lang": unit.lang, "setup": unit.settings},
        **{
            "path": project.import_path,
            "share": str(project.quarto.share),
            "directory": str(directory),
        },
    }
    # A checkpoint knows nothing of what the other language did to its files.
    is_resumable = formats == unit.settings.get("formats", []) and not turns.is_shared
    checkpoints = Checkpoints(unit, project, is_resumable)
    # As in Quarto, R starts at the root, where its profile is, and knitr moves it.
    with checkpoints.kernel(project.root if unit.language == "r" else directory, stop) as kernel:
        run = Run(home=kernel.home, spared=checkpoints.spared)
        if checkpoints.resumed_after >= 0:
            run.resumed_after = unit.steps[checkpoints.resumed_after].place()
        kernel.begin(unit.place)
        _start(kernel, settings)
        if unit.language == "r":
            _knit(kernel, unit, run, checkpoints, turns, formats)
        else:
            _run_cells(kernel, unit, run, checkpoints, turns)
        kernel.begin(unit.place)
        run.report = kernel.ask("report")[-1]
        run.trace = kernel.reader.read()
    return run


def _start(kernel: Kernel, settings: dict[str, Any]) -> None:
    try:
        kernel.events("start", settings)
    except BookError as error:
        language = settings["language"]
        fix = ""
        if language == "r":
            fix = "R chunks need R on the PATH, with the rmarkdown package"
            if importlib.util.find_spec("rpy2") is None:
                fix = "R chunks need rpy2: install chiffres[r]"
        raise kernel.fault(f"cannot start {language}: {error.finding.message}", fix) from None


def _check_r_versions(unit: Unit, versions: Versions) -> None:
    for name, (package, least) in LEAST_FOR_R.items():
        found = versions.version(package)
        numbers = tuple(map(int, re.findall(r"\d+", found)))
        if numbers and numbers < least:
            needed = ".".join(map(str, least))
            message = f"R chunks need {name} {needed} or later, and this is {name} {found}"
            raise BookError(unit.place, message, f"upgrade {name}", "execution")


def execute(unit: Unit, project: Project, stop: threading.Event, turns: Turns) -> Run:
    """A chunk's error comes back in the run. A kernel that dies or times out raises BookError."""
    if unit.language == "r":
        _check_r_versions(unit, Versions(project))
    formats = unit.settings.get("formats", [])
    run = _run_once(unit, project, stop, turns, formats)
    asked = any(event.pop("asked_format", False) for event in run.page)
    if not run.failure and (asked or ASKS_FORMAT.search(_chunks(unit) if formats else "")):
        for rank, format in list(enumerate(formats))[1:]:
            _adopt(run, _run_once(unit, project, stop, turns, [format]), rank, unit)
    return run


def _adopt(run: Run, other: Run, rank: int, unit: Unit) -> None:
    """Takes one format's layouts, for code that asked which format it serves."""
    if other.failure:
        raise other.failure
    if run.trace and other.trace:
        run.trace.add(other.trace, other.home, run.home)
    for step, ours, theirs in zip(
        [*unit.steps, None], [*run.steps, run.page], [*other.steps, other.page], strict=True
    ):
        values = [[e for e in events if e["type"] == "value"] for events in (ours, theirs)]
        if step and values[0] != values[1]:
            raise BookError(
                step.place(), "this records other values in another format", kind="value"
            )
        if ours and theirs and "layouts" in ours[-1]:
            ours[-1]["layouts"][rank] = theirs[-1]["layouts"][0]
        elif ours and ours[-1]["type"] == "inline" and ours[-1]["value"] != theirs[-1]["value"]:
            ours[-1].setdefault("by_format", []).append([rank, theirs[-1]["value"]])
