"""A unit while it runs: what the two languages' drivers share."""

from dataclasses import dataclass, field
from pathlib import Path

from chiffres.base.findings import BookError, Place
from chiffres.kernel.protocol import Error, Event, KernelReport
from chiffres.run.driver import Kernel
from chiffres.run.resume.checkpoints import Checkpoints
from chiffres.run.sharing import Turns
from chiffres.run.units import Step, Unit
from chiffres.trace.reader import Trace


@dataclass
class Run:
    """What one run of a unit gave."""

    # The events of each step, up to the first that fails; then those of the page as a whole.
    steps: list[list[Event]] = field(default_factory=list)
    page: list[Event] = field(default_factory=list)
    failure: BookError | None = None
    # Both are None if the kernel died, and the trace is also None where strace cannot run.
    report: KernelReport | None = None
    trace: Trace | None = None
    # The kernel's private folder.
    home: Path = Path()
    # The last chunk that a checkpoint stood for, and the seconds that this spared.
    resumed_after: Place | None = None
    spared: float = 0


@dataclass
class Execution:
    unit: Unit
    root: Path
    kernel: Kernel
    checkpoints: Checkpoints
    turns: Turns
    run: Run

    def begin(self, step: Step) -> list[Event]:
        """Waits for the step's turn and starts its time limit. Returns the list for its events."""
        self.turns.wait(self.unit, step.rank)
        self.kernel.begin(step.place(), step.options["timeout"])
        self.run.steps.append([])
        return self.run.steps[-1]

    def offer_checkpoint(self, step: Step) -> None:
        """To call after a step's code. The time that it takes does not count against the limit."""
        self.checkpoints.offer(self.kernel, self.run.steps)
        self.kernel.begin(step.place(), step.options["timeout"])

    def fail(self, step: Step, error: Error) -> None:
        place, line = step.place(error["line"]), step.line(error["line"])
        self.run.failure = BookError(place, error["text"], "", "execution", line)
