"""Gives a unit its kernel: a fork of the last checkpoint that still holds, or else a new one."""

import os
import shutil
import sys
import tempfile
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from chiffres.base.files import digest, read_pickled, write_pickled
from chiffres.base.processor import DEFAULT
from chiffres.kernel.protocol import Event, Message
from chiffres.parse.blocks import Chunk
from chiffres.project.configuration import Project
from chiffres.run.chance import why_volatile
from chiffres.run.driver import LOG, SCRATCH, Kernel
from chiffres.run.environment import kernel_environment
from chiffres.run.inputs import Inputs
from chiffres.run.resume import resident
from chiffres.run.resume.keeper import BEFORE_THE_EDIT
from chiffres.run.store import runner_digest
from chiffres.run.units import Unit
from chiffres.trace.disk import Disk
from chiffres.trace.reader import Trace, TraceReader
from chiffres.trace.strace import why_untraced

# Less work than this is quicker to do again than to leave and check a checkpoint for.
WORTH_SECONDS = 0.5
# Until a unit is edited, its checkpoints are this many times rarer, to save memory.
RARER_UNTIL_EDITED = 10
# A chapter grows at its end. This share of edits is expected in its last chunk; the rest, anywhere.
SHARE_IN_LAST_CHUNK = 0.5
MAX_SCRATCH_BYTES = 100_000_000
STATE, SOCKET = "state", "socket"


@dataclass
class DriverState:
    """All that the driver knew when it left a checkpoint."""

    transcript: list[list[Message]]
    trace: Trace
    inputs: Inputs
    seconds: float


class Checkpoints:
    """The checkpoints of one unit. Use them only while holding the project's run lock."""

    def __init__(self, unit: Unit, project: Project, are_wanted: bool) -> None:
        self.unit, self.project, self.started = unit, project, time.time()
        self.environment = kernel_environment(unit, project)
        is_trial = unit.variant or project.processor != DEFAULT
        are_wanted = are_wanted and resident.is_wanted() and not is_trial and not why_untraced()
        self.folder = resident.folder_of(project) if are_wanted else None
        self.owner = digest(unit.slug)[:8]
        # The last step that was not run, and how long it had taken to get there.
        self.resumed_after, self.spared = -1, 0.0
        self._last = self.started

    @cached_property
    def names(self) -> list[str]:
        """For each step, the name of the checkpoint after its code.

        That is before its `record` option is evaluated, so editing the option runs no chunk.
        """
        unit, names = self.unit, []
        past = digest(runner_digest(), sys.executable, unit.setting)
        for step in unit.steps:
            body = {key: value for key, value in step.request.items() if key != "record"}
            names.append(digest(past, step.code, body)[:12])
            past = digest(past, step.code, step.request)
        return names

    @cached_property
    def _before_the_edit(self) -> str:
        """The name of the last checkpoint before the first step that changed since the last run.

        It is empty on a first run, and the last name if nothing changed. It saves today's names.
        """
        slot = f"checkpoints of {self.unit.slug}"
        known = self.project.memos.table(slot)
        self.project.memos.keep_table(slot, dict.fromkeys(self.names))
        same = [name for name in self.names if name in known]
        return same[-1] if same else ""

    @cached_property
    def _last_chunk(self) -> int:
        """The index of the last step that is a chunk which runs and is shown, or else 0."""
        chunks = {n: s.origin for n, s in enumerate(self.unit.steps) if isinstance(s.origin, Chunk)}
        return max((n for n, c in chunks.items() if c.shown and c.options["eval"]), default=0)

    def _share_of_edits_after(self, index: int) -> float:
        """The estimated chance that the next edit can resume from this step's checkpoint."""
        evenly = (1 - SHARE_IN_LAST_CHUNK) * (1 - index / len(self.unit.steps))
        return evenly + (SHARE_IN_LAST_CHUNK if index < self._last_chunk else 0)

    @contextmanager
    def kernel(self, folder: Path, stop: threading.Event) -> Iterator[Kernel]:
        """A kernel resumed from the latest checkpoint that holds, or a new one in `folder`."""
        for checkpoint in self._latest_first():
            with ExitStack() as stack:
                if kernel := self._resumed(checkpoint, stop, stack):
                    yield kernel
                    return
            shutil.rmtree(checkpoint, ignore_errors=True)
        home = Path(tempfile.mkdtemp(prefix=self._prefix, dir=self.folder)).resolve()
        with resident.locked(home):
            kernel = Kernel(home, TraceReader(home / LOG, folder), stop)
            try:
                kernel.start(folder, self.environment)
                yield kernel
            finally:
                kernel.close()
                if not any(home.glob(f"*/{STATE}")):
                    shutil.rmtree(home, ignore_errors=True)

    @property
    def _prefix(self) -> str:
        return f"{self.owner}-" if self.folder else "chiffres-"

    def _latest_first(self) -> list[Path]:
        """The checkpoints that match today's code, latest first. It deletes the others."""
        if not self.folder:
            return []
        found = []
        for state in self.folder.glob(f"{self.owner}-*/*/{STATE}"):
            if state.parent.name in self.names:
                found.append(state.parent)
                with suppress(OSError):
                    self._mark(state.parent)
            else:
                shutil.rmtree(state.parent, ignore_errors=True)
        return sorted(found, key=lambda path: self.names.index(path.name), reverse=True)

    def _mark(self, checkpoint: Path) -> None:
        """Tells the keeper that it was just used, and whether it comes just before the edit."""
        os.utime(checkpoint)
        (checkpoint / BEFORE_THE_EDIT).unlink(missing_ok=True)
        if checkpoint.name == self._before_the_edit:
            (checkpoint / BEFORE_THE_EDIT).touch()

    def _resumed(self, checkpoint: Path, stop: threading.Event, stack: ExitStack) -> Kernel | None:
        home, index = checkpoint.parent, self.names.index(checkpoint.name)
        # The keeper may drop it at any moment.
        try:
            stack.enter_context(resident.locked(home))
            state: DriverState | None = read_pickled(checkpoint / STATE, runner_digest())
            steps, disk = self.unit.steps[: index + 1], Disk(self.project)
            if not state or any(state.inputs.changes(self.environment, steps, disk)):
                return None
            shutil.rmtree(home / SCRATCH)
            shutil.copytree(checkpoint / SCRATCH, home / SCRATCH, symlinks=True)
            reader = TraceReader(home / LOG, self.project.root)
            reader.resume(state.trace)
            kernel = Kernel(home, reader, stop)
        except OSError:
            return None
        stack.callback(kernel.close)
        if not kernel.resume(checkpoint / SOCKET, self.environment):
            return None
        kernel.replay = deque(state.transcript)
        self.resumed_after, self.spared, self._last = index, state.seconds, time.time()
        return kernel

    def offer(self, kernel: Kernel, steps: list[list[Event]]) -> None:
        """Leaves a checkpoint after the last of these steps, if that saves time and is safe."""
        seconds, index = time.time() - self._last, len(steps) - 1
        if not self.folder or index <= self.resumed_after:
            return
        is_edited = self._before_the_edit not in ("", self.names[-1])
        is_likely_used = is_edited or index + 1 == self._last_chunk
        worth = WORTH_SECONDS * (1 if is_likely_used else RARER_UNTIL_EDITED)
        if self.names[index] != self._before_the_edit and seconds < worth:
            return
        if not (state := self._state(kernel, steps)):
            return
        checkpoint = kernel.home / self.names[index]
        try:
            shutil.copytree(kernel.scratch, checkpoint / SCRATCH, symlinks=True)
            write_pickled(checkpoint / STATE, state, runner_digest())
            self._mark(checkpoint)
            keeper = resident.keeper_of(self.project, self.folder)
        except OSError:
            shutil.rmtree(checkpoint, ignore_errors=True)
            return
        about = {"folder": str(checkpoint), "unit": self.owner, "seconds": state.seconds}
        about["share_of_edits"] = self._share_of_edits_after(index)
        request = {"socket": str(checkpoint / SOCKET), "keeper": str(keeper), "about": about}
        kernel.begin(self.unit.place)
        kernel.ask("checkpoint", request)
        self._last = time.time()

    def _state(self, kernel: Kernel, steps: list[list[Event]]) -> DriverState | None:
        kernel.begin(self.unit.place)
        if not kernel.can_fork():
            return None
        report, trace = kernel.report(), kernel.reader.read()
        if not trace:
            return None
        if sum(path.lstat().st_size for path in kernel.scratch.rglob("*")) > MAX_SCRATCH_BYTES:
            return None
        inputs = Inputs.of(self.unit, self.project, trace, report, kernel.home)
        if inputs.footprint.changed_during(trace, Disk(self.project), self.started):
            return None
        if why_volatile(self.unit.steps[: len(steps)], steps, trace, self.project.root):
            return None
        seconds = self.spared + time.time() - self.started
        return DriverState(kernel.transcript, trace, inputs, seconds)
