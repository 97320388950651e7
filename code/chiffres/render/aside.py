"""Renders a one-file format beside the others, since one Quarto uses only one core."""

import shutil
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import Self

from chiffres.base.files import write_if_changed
from chiffres.base.report import say
from chiffres.project.configuration import Project
from chiffres.render.parts import Part
from chiffres.render.published import Published
from chiffres.render.reads import SCRIPTS, Reads, traces_in
from chiffres.render.record import Record
from chiffres.render.whole import Renderer, RenderError, delete_outputs
from chiffres.trace.reader import Trace
from chiffres.trace.strace import traced


def _copy_of(project: Project, folder: Path) -> Project:
    """Two renders cannot share a folder. The copy has the cache, so it runs no code."""

    def is_needed(path: Path) -> bool:
        if path.is_dir():
            is_hidden = path.name.startswith(".") and path != project.state_dir
            return not is_hidden and path != project.output_dir
        # An editor marks an unsaved file with a link to nowhere.
        return path.is_file()

    def unneeded(parent: str, names: list[str]) -> list[str]:
        return [name for name in names if not is_needed(Path(parent, name))]

    shutil.copytree(project.root, folder, ignore=unneeded)
    return replace(project, root=folder)


class Aside:
    """Renders a part in a copy of the project while the `with` block runs. Then call `collect`."""

    def __init__(self, renderer: Renderer, part: Part) -> None:
        self.renderer, self.part, self.started = renderer, part, time.time()
        self.log, self.trace = renderer.scratch / "log", renderer.scratch / "aside"
        self.copy = _copy_of(renderer.record.project, renderer.scratch / "book")

    def __enter__(self) -> Self:
        say(f"rendering here, and {self.part.format} beside it")
        command = traced(["quarto", "render", "--to", self.part.format], self.trace)
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                command, cwd=self.copy.root, env=self.renderer.variables, stdout=log, stderr=log
            )
        return self

    def __exit__(self, *_: object) -> None:
        status = self.process.wait()
        output = self.log.read_text()
        if status or "warn" in output.lower():
            print(output, file=sys.stderr)

    def collect(self) -> Reads | None:
        """Brings the output into the project. Returns and raises as `Renderer.render` does."""
        if self.process.returncode:
            raise RenderError(self.process.returncode)
        record, of_copy = self.renderer.record, Record(self.copy)
        delete_outputs(record, [self.part])
        here, there = (Published(each.project.root, each.folder) for each in (record, of_copy))
        for name, sources in of_copy.made_from.items():
            write_if_changed(record.folder / name, (of_copy.folder / name).read_bytes())
            record.made_from[name], record.files[name] = sources, of_copy.files[name]
            here.take_answer(name, there)
        record.save_outputs()

        traces = {}
        for reader, trace in traces_in(self.trace, self.copy).items():
            traces[reader] = Trace()
            traces[reader].add(trace, self.copy.root, record.project.root)
        # The files that hooks wrote are in the copy only. Track the hooks' inputs instead.
        from_hooks = traces.get(SCRIPTS, Trace()).written
        for trace in traces.values():
            trace.read -= from_hooks
        return (
            Reads(record.project, traces, self.renderer.scratch, self.started) if traces else None
        )
