"""Traced renders. Quarto uses one core, so a one-file format can be made beside the others."""

import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from chiffres.base.files import write_if_changed
from chiffres.base.report import say
from chiffres.project.configuration import Project
from chiffres.render.manifest import Manifest
from chiffres.render.parts import Part, parts_of
from chiffres.render.reads import SCRIPTS, Reads, traces_in
from chiffres.run.store import VOUCHED_FOR
from chiffres.trace.reader import Trace
from chiffres.trace.strace import traced


class RenderError(Exception):
    def __init__(self, status: int) -> None:
        self.status = status


@dataclass
class Quarto:
    project: Project
    scratch: Path

    @property
    def variables(self) -> dict[str, str]:
        return os.environ | {"TMPDIR": str(self.scratch), VOUCHED_FOR: "yes"}

    def render(self, arguments: list[str], variables: dict[str, str]) -> tuple[int, Reads | None]:
        """The exit status, and what it read if that could be traced."""
        log, started = self.scratch / "trace", time.time()
        command = traced(["quarto", "render", *arguments], log)
        variables = self.variables | variables
        status = subprocess.call(command, cwd=self.project.root, env=variables)
        traces = {} if status else traces_in(log, self.project)
        return status, Reads(self.project, traces, self.scratch, started) if traces else None


def _move_outputs(names: list[str], source: Path, manifest: Manifest, project: Project) -> None:
    """Into the output folder, with what `manifest` says of them."""
    ours = Manifest.load(project)
    for name in names:
        write_if_changed(project.output_dir / name, (source / name).read_bytes())
        ours.made_from[name], ours.files[name] = manifest.made_from[name], manifest.files[name]
    if names:
        ours.save(project)


def _forget_outputs(project: Project, parts: list[Part]) -> None:
    """Before one-file formats are made anew, perhaps under another name."""
    manifest = Manifest.load(project)
    if old := [n for n in manifest.made_from if any(p.is_one_file and p.made(n) for p in parts)]:
        for name in old:
            (project.output_dir / name).unlink(missing_ok=True)
        manifest.forget(old)
        manifest.save(project)


def render_whole(quarto: Quarto, parts: list[Part]) -> tuple[int, Reads | None]:
    """The other parts stay as they are, though Quarto empties the output folder."""
    project, every = quarto.project, parts_of(quarto.project)
    if parts == every:
        return quarto.render([], {})
    formats = ["--to", ",".join(part.format for part in parts)]
    manifest, others = Manifest.load(project), [part for part in every if part not in parts]
    if not all(part.is_one_file for part in others):
        _forget_outputs(project, parts)
        return quarto.render([*formats, "--no-clean"], {})
    kept = [name for name in manifest.made_from if any(part.made(name) for part in others)]
    kept = [n for n in kept if n in manifest.files and (project.output_dir / n).is_file()]
    for name in kept:
        write_if_changed(quarto.scratch / "kept" / name, (project.output_dir / name).read_bytes())
    try:
        return quarto.render(formats, {})
    finally:
        _move_outputs(kept, quarto.scratch / "kept", manifest, project)


def _copy_of(project: Project, folder: Path) -> Project:
    """Two renders cannot share a folder. The copy has the cache, so it runs nothing."""

    def unneeded(parent: str, names: list[str]) -> list[str]:
        paths = (Path(parent, name) for name in names)
        hidden = (p for p in paths if p == project.output_dir or (p.is_dir() and p.name[0] == "."))
        # An editor marks an unsaved file with a link to nowhere.
        special = (
            name
            for name in names
            if not Path(parent, name).is_dir() and not Path(parent, name).is_file()
        )
        return [*(path.name for path in hidden if path != project.state_dir), *special]

    shutil.copytree(project.root, folder, ignore=unneeded)
    return replace(project, root=folder)


class Aside:
    """Renders one part in a copy of the project, while the block that it opens renders others."""

    def __init__(self, quarto: Quarto, part: Part) -> None:
        self.quarto, self.part, self.started = quarto, part, time.time()
        self.log, self.trace = quarto.scratch / "log", quarto.scratch / "aside"
        self.copy = _copy_of(quarto.project, quarto.scratch / "book")

    def __enter__(self) -> Self:
        say(f"rendering here, and {self.part.format} beside it")
        command = traced(["quarto", "render", "--to", self.part.format], self.trace)
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                command, cwd=self.copy.root, env=self.quarto.variables, stdout=log, stderr=log
            )
        return self

    def __exit__(self, *_: object) -> None:
        if self.process.wait() | ("warn" in (output := self.log.read_text()).lower()):
            print(output, file=sys.stderr)

    def adopt(self) -> Reads | None:
        if self.process.returncode:
            raise RenderError(self.process.returncode)
        project, theirs = self.quarto.project, Manifest.load(self.copy)
        _forget_outputs(project, [self.part])
        _move_outputs(list(theirs.made_from), self.copy.output_dir, theirs, project)
        traces = {}
        for reader, trace in traces_in(self.trace, self.copy).items():
            traces[reader] = Trace()
            traces[reader].add(trace, self.copy.root, project.root)
        if not traces:
            return None
        # What hooks wrote, they wrote in the copy: it follows from what they read.
        from_hooks = traces.get(SCRIPTS, Trace()).written
        for trace in traces.values():
            trace.read -= from_hooks
        return Reads(project, traces, self.quarto.scratch, self.started)
