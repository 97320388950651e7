"""What a chunk shows its reader, whichever engine ran it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from chiffres.base.files import digest
from chiffres.base.findings import Finding
from chiffres.kernel.protocol import Event, Output
from chiffres.parse.blocks import Chunk
from chiffres.parse.options import Options
from chiffres.run.units import Step

COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
# The text that Jupyter prints for a drawing call's result. The second pattern applies only beside a
# figure. Quarto 1.10 drops more such text than 1.9, so all is dropped here and the two agree.
ARTIST = re.compile(r"\[?<matplotlib|<seaborn\.|<ggplot:")
ECHO_BESIDE_A_FIGURE = re.compile(r"[<(\[].*[>)\]]\Z|Text\([-\d].*\Z|(?s:.*)<matplotlib\.")


@dataclass(frozen=True)
class Shown:
    """One output of a chunk.

    `rich` is the HTML, LaTeX or Markdown form of an object; `markdown` was printed with `asis`.
    """

    kind: Literal["stdout", "text", "markdown", "rich", "figure"]
    text: str = ""
    # For a figure: what it shows, and the strings drawn in it.
    summary: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    # For a Jupyter output: every form that it comes in.
    data: dict[str, Any] = field(default_factory=dict)


def _is_echo(output: Output, has_image: bool) -> bool:
    if output["output_type"] != "execute_result" or list(output["data"]) != ["text/plain"]:
        return False
    text = output["data"]["text/plain"].strip()
    return bool(ARTIST.match(text) or (has_image and ECHO_BESIDE_A_FIGURE.match(text)))


def jupyter_outputs(events: list[Event], options: Options) -> list[Output]:
    """A Python chunk's outputs, as Quarto gets them.

    Quarto has no `message` option for Python. Here `message: false` hides stderr, except warnings.
    """
    outputs = [event for event in events if event["type"] == "output"]
    has_image = any(mime.startswith("image/") for o in outputs for mime in o.get("data", ()))
    outputs = [output for output in outputs if not _is_echo(output, has_image)]
    if not options["message"]:
        warnings = "".join(f"{e['text']}\n" for e in events if e["type"] == "warning")
        outputs = [output for output in outputs if output.get("name") != "stderr"]
        if warnings:
            outputs.append(
                {"type": "output", "output_type": "stream", "name": "stderr", "text": warnings}
            )
    return outputs if options["eval"] else []


def is_image(mime: str) -> bool:
    return mime.startswith("image/") or mime.endswith("/pdf")


def _displayed(output: Output) -> Shown:
    data, about = output["data"], output["metadata"].get("chiffres", {})
    if images := list(filter(is_image, data)):
        summary = about.get("summary") or (
            [] if about else [f"image {digest(data[images[0]])[:8]}"]
        )
        return Shown("figure", "", summary, about.get("texts", []), data)
    for mime in ("text/html", "text/markdown", "text/latex", "application/javascript"):
        if mime in data:
            return Shown("rich", data[mime], data=data)
    return Shown("stdout", COLOUR_CODE.sub("", data.get("text/plain", "")) + "\n", data=data)


def shown_by(events: list[Event], options: Options, rank: int = 0) -> Iterator[Shown]:
    """The outputs that a reader sees in the chapter's format number `rank`, with these options."""
    for event in (event for event in events if event["type"] == "knitted"):
        yield from (Shown(**item) for item in event["layouts"][rank]["shown"])
    if not (options["include"] and options["output"]):
        return
    for output in jupyter_outputs(events, options):
        if output["output_type"] == "error":
            yield Shown("text", f"{output['ename']}: {output['evalue']}")
        elif output.get("name") == "stdout":
            kind: Any = "markdown" if options["output"] == "asis" else "stdout"
            yield Shown(kind, COLOUR_CODE.sub("", output["text"]))
        elif output.get("name") == "stderr":
            if options.get("warning", True):
                yield Shown("text", COLOUR_CODE.sub("", output["text"]))
        elif output["data"]:
            yield _displayed(output)


def drawn_texts(events: list[Event]) -> set[str]:
    """Every string drawn in these events' figures."""
    everything = {"include": True, "output": True, "eval": True, "message": True}
    return {text for shown in shown_by(events, everything) for text in shown.texts}


def output_faults(step: Step, events: list[Event]) -> Iterator[Finding]:
    """Findings for an unexpected warning, and for a figure or table chunk that gave none."""
    for event in events:
        if event["type"] == "warning" and "warning" not in step.options:
            fix = "mend its cause, or set '#| warning: true' to show it or 'false' to hide it"
            message = f"unexpected {event['text'].strip()}"
            yield Finding(step.place(event["line"]), "execution", message, fix)
    chunk = step.origin
    if not isinstance(chunk, Chunk) or not _must_show(chunk):
        return
    kinds = {shown.kind for shown in shown_by(events, chunk.options)}
    if kinds & {"figure", "rich"}:
        return
    if chunk.label.startswith("fig-") or "fig-cap" in chunk.written:
        yield Finding(chunk.place, "execution", "this figure chunk drew nothing")
    if chunk.wants_table:
        yield Finding(
            chunk.place, "execution", "this table chunk gave no table", "end it with a data frame"
        )


def _must_show(chunk: Chunk) -> bool:
    """Whether no option hides the chunk's output or sends it elsewhere."""
    options = chunk.options
    is_plain = all(chunk.written.get(key, True) is True for key in ("eval", "include"))
    is_diverted = {"fig-show", "fig-keep", "results", "child"} & set(options) or options["error"]
    return (
        is_plain
        and not is_diverted
        and options["output"] is True
        and options["eval"]
        and options["include"]
    )
