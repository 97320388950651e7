"""Reads committed results of format 1, whose steps held our own kinds of output."""

from pathlib import Path
from typing import Any

from chiffres.base.files import digest, file_digest
from chiffres.base.text import markdown_text
from chiffres.kernel.protocol import Event
from chiffres.kernel.tables import column_texts
from chiffres.parse.blocks import Chunk
from chiffres.parse.markup import Quote
from chiffres.run.results import Result, portable_digest
from chiffres.run.units import Step, Unit

# Format 1 also listed what a kernel loads for itself.
KERNEL_PACKAGES = """appnope asttokens babel cffi colorama comm debugpy decorator executing
ipykernel ipython ipython-pygments-lexers
jedi jinja2 jupyter-client jupyter-core markupsafe matplotlib-inline
nest-asyncio nest-asyncio2 packaging parso pexpect platformdirs prompt-toolkit psutil ptyprocess
pure-eval pycparser pygments pyzmq rpy2 rpy2-rinterface setuptools stack-data tornado traitlets
typing-extensions tzlocal wcwidth"""
IMAGES = {"svg": "image/svg+xml", "png": "image/png"}


def _was_run(step: Step) -> bool:
    return bool(step.options["eval"])


def _keys(unit: Unit) -> set[str]:
    def request(step: Step, by_format: bool) -> dict[str, Any]:
        chunk = step.origin if isinstance(step.origin, Chunk) else None
        # A size that nobody set was 7 by 5 whatever the format.
        size = step.options if by_format or not chunk else chunk.written
        return {
            "code": step.code,
            "inline": isinstance(step.origin, Quote),
            "table": bool(chunk and chunk.wants_table),
            "width": size.get("fig-width", 7),
            "height": size.get("fig-height", 5),
            "error": step.options["error"],
        }

    where = unit.language, unit.directory, unit.lang, unit.import_path
    steps = list(filter(_was_run, unit.steps))
    return {digest(*where, [request(step, flag) for step in steps]) for flag in (True, False)}


def _table(event: dict[str, Any], lang: str) -> str:
    columns = []
    for title, *cells in zip(event["columns"], *event["rows"], strict=True):
        numbers = iter(column_texts([c for c in cells if not isinstance(c, str)], lang))
        texts = [cell if isinstance(cell, str) else next(numbers) for cell in [title, *cells]]
        first, *rest = (markdown_text(" ".join(text.splitlines())) for text in texts)
        columns.append([first, "---", *rest])
    return "\n".join(f"| {' | '.join(row)} |" for row in zip(*columns, strict=True))


def _events(event: dict[str, Any], lang: str) -> list[Any]:
    def display(mime: str, content: str, **metadata: Any) -> list[Event]:
        return [
            {
                "type": "output",
                "output_type": "display_data",
                "data": {mime: content},
                "metadata": metadata,
            }
        ]

    def stream(name: str) -> list[Event]:
        return [{"type": "output", "output_type": "stream", "name": name, "text": event["text"]}]

    match event["type"]:
        case "stdout" | "stderr":
            return stream(event["type"])
        case "warning":
            return [event, *stream("stderr")]
        case "error":
            name, _, cause = event["text"].partition(": ")
            return [
                {
                    "type": "output",
                    "output_type": "error",
                    "ename": name,
                    "evalue": cause,
                    "traceback": [],
                }
            ]
        case "figure":
            return display(
                IMAGES[event["format"]], event["data"], chiffres={"texts": event["texts"]}
            )
        case "table":
            return display("text/markdown", _table(event, lang))
        case "markdown" | "html":
            return display(f"text/{event['type']}", event["text"])
    return [event]


def from_format_1(content: dict[str, Any], unit: Unit, root: Path) -> Result:
    """The result in today's format. It has the unit's key only if its code is still the same."""
    key, old_steps = content["key"], iter(content["steps"])
    steps = []
    if key in _keys(unit):
        key = unit.key
        for step in unit.steps:
            old = next(old_steps) if _was_run(step) else []
            steps.append([new for event in old for new in _events(event, unit.lang)])
    files = {
        name: portable_digest(root / name) if file_digest(root / name) == state else state
        for name, state in content["files"].items()
        if not name.startswith("..")
    }
    packages = {k: v for k, v in content["packages"].items() if k not in KERNEL_PACKAGES.split()}
    return Result(key, files, packages, content["written"], steps, [{"type": "migrated"}])
