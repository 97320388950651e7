"""Runs an R unit's steps as a knitr document."""

import json

from chiffres.base.findings import BookError
from chiffres.kernel.protocol import Event
from chiffres.run.execution import Execution, Run
from chiffres.run.units import Step, Unit


def knit(execution: Execution, formats: list[str]) -> None:
    """Fills in `execution.run`, up to the first step that fails, with a layout for each format."""
    unit, kernel = execution.unit, execution.kernel
    request = {
        "document": _frame(unit),
        "formats": formats,
        "params": json.dumps(unit.settings["params"]),
        "page": unit.settings["page"],
        "page_folder": str((execution.root / unit.chapter).parent),
    }
    step, chunks = unit.steps[0], 0
    if not _take(execution, step, kernel.events("knit", request)):
        return
    page = {"chunks": _chunks_of(unit), "front_matter": "\n".join(unit.front_matter)}
    if not _take(execution, step, kernel.ask("parse", page)):
        return
    for step in unit.steps:
        execution.begin(step)
        is_chunk = "head" in step.request
        chunks += is_chunk
        told = {"table": False, "code": step.code, "rank": chunks, **step.request}
        if not _take(execution, step, kernel.events("chunk" if is_chunk else "inline", told)):
            return
        execution.offer_checkpoint(step)
        recorded = step.request.get("record", [])
        if is_chunk and not _take(execution, step, kernel.events("close", recorded)):
            return
    _take(execution, step, kernel.events("page"))


def _chunks_of(unit: Unit) -> str:
    """The unit's chunks as Markdown, for knitr to parse."""
    blocks = []
    for step in unit.steps:
        if head := step.request.get("head"):
            closing_fence = head[0].partition("{")[0]
            blocks.append("\n".join([*head, *filter(None, [step.code]), closing_fence]))
    return "\n\n".join(blocks)


def _frame(unit: Unit) -> str:
    """The document that knitr starts on. The kernel serves the steps inside its one chunk."""
    blocks = ["```{r}\n```"]
    if front_matter := unit.settings["front_matter"]:
        blocks.insert(0, "\n".join(["---", *front_matter, "---"]))
    if unit.settings["has_ojs"]:
        # Quarto defines ojs_define only where it sees such a cell.
        blocks.append("```{ojs}\n```")
    return "\n\n".join(blocks)


def _take(execution: Execution, step: Step, events: list[Event]) -> bool:
    """Adds the events to the run. Returns whether the unit may go on."""
    run, kernel = execution.run, execution.kernel
    for event in events:
        if event["type"] == "error":
            execution.fail(step, event)
        elif event["type"] == "stopped":
            fix = "remove what follows, or put it in a comment"
            run.failure = kernel.fault("knitr stopped here, before the end of the chapter", fix)
        elif event["type"] == "headers":
            run.page.append(event)
        elif run.steps:
            run.steps[-1].append(event)
        if event["type"] == "knitted":
            shown = event["layouts"][0]["shown"]
            kernel.printed += sum(len(item["text"]) for item in shown if item["kind"] == "stdout")
            kernel.check_limits()
    return not run.failure


def add_format(run: Run, other: Run, rank: int, unit: Unit) -> None:
    """Gives the format of this rank the layouts of `other`, a run for that format alone."""
    if other.failure:
        raise other.failure
    if run.trace and other.trace:
        run.trace.add(other.trace, other.home, run.home)
    for step, ours, theirs in zip(unit.steps, run.steps, other.steps, strict=True):
        if _values(ours) != _values(theirs):
            message = "this records other values in another format"
            raise BookError(step.place(), message, kind="value")
    for ours, theirs in zip([*run.steps, run.page], [*other.steps, other.page], strict=True):
        for own, new in zip(_shown(ours), _shown(theirs), strict=False):
            if own["type"] == "inline" and new["type"] == "inline":
                if "texts" in own:
                    own["texts"][rank] = new.get("texts", [str(new["value"])])[0]
                if own["value"] != new["value"]:
                    own.setdefault("by_format", []).append([rank, new["value"]])
            elif own["type"] in ("knitted", "headers") and new["type"] in ("knitted", "headers"):
                own["layouts"][rank] = new["layouts"][0]


def _shown(events: list[Event]) -> list[Event]:
    return [event for event in events if event["type"] in ("inline", "knitted", "headers")]


def _values(events: list[Event]) -> list[Event]:
    return [event for event in events if event["type"] == "value"]
