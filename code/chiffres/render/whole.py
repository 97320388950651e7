"""Runs `quarto render` under a trace, for some parts of the output and leaving the others."""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from chiffres.base.files import write_if_changed
from chiffres.render.parts import Part, parts_of
from chiffres.render.reads import Reads, traces_in
from chiffres.render.record import Record
from chiffres.run.store import VOUCHED_FOR
from chiffres.trace.strace import traced


class RenderError(Exception):
    """Quarto failed with this exit status, and has printed why."""

    def __init__(self, status: int) -> None:
        self.status = status


@dataclass
class Renderer:
    """Starts Quarto in the record's project, and keeps the record current."""

    record: Record
    # An empty temporary folder.
    scratch: Path

    @property
    def variables(self) -> dict[str, str]:
        return os.environ | {"TMPDIR": str(self.scratch), VOUCHED_FOR: "yes"}

    def render(self, *arguments: str, **variables: str) -> Reads | None:
        """Returns what the render read, or None if it could not be traced. Raises RenderError."""
        project, log, started = self.record.project, self.scratch / "trace", time.time()
        command = traced(["quarto", "render", *arguments], log)
        variables = self.variables | variables
        try:
            status = subprocess.call(command, cwd=project.root, env=variables)
        finally:
            self.record.reload_outputs()
        if status:
            raise RenderError(status)
        traces = traces_in(log, project)
        return Reads(project, traces, self.scratch, started) if traces else None

    def render_whole(self, parts: list[Part]) -> Reads | None:
        """As `render`, for every chapter of these parts. The other parts stay as they are."""
        others = [part for part in parts_of(self.record.project) if part not in parts]
        formats = ",".join(part.format for part in parts)
        if not others:
            return self.render()
        if all(part.is_one_file for part in others):
            with _preserved(self.record, others):
                return self.render("--to", formats)
        delete_outputs(self.record, parts)
        return self.render("--to", formats, "--no-clean")


@contextmanager
def _preserved(record: Record, parts: list[Part]) -> Iterator[None]:
    """Puts back the files of these one-file parts, after Quarto has emptied the output folder."""
    kept = {
        name: ((record.folder / name).read_bytes(), sources, record.files[name])
        for name, sources in record.made_from.items()
        if any(part.makes(name) for part in parts)
        and name in record.files
        and (record.folder / name).is_file()
    }
    try:
        yield
    finally:
        for name, (content, sources, digest) in kept.items():
            write_if_changed(record.folder / name, content)
            record.made_from[name], record.files[name] = sources, digest
            record.save_outputs()


def delete_outputs(record: Record, parts: list[Part]) -> None:
    """Deletes the files of the one-file parts among these: the next may have another name."""
    for name in list(record.made_from):
        if any(part.is_one_file and part.makes(name) for part in parts):
            (record.folder / name).unlink(missing_ok=True)
            record.forget([name])
            record.save_outputs()
