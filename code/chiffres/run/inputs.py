"""All that one run of a unit depended on, from its trace and from its kernel's report."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from chiffres.kernel.protocol import KernelReport
from chiffres.project.configuration import Project
from chiffres.run.environment import kernel_environment
from chiffres.run.units import Step, Unit
from chiffres.trace import marks
from chiffres.trace.disk import Disk
from chiffres.trace.footprint import Footprint
from chiffres.trace.reader import Trace
from chiffres.trace.variables import Variables


@dataclass
class Inputs:
    footprint: Footprint
    variables: Variables

    @classmethod
    def of(
        cls, unit: Unit, project: Project, trace: Trace, report: KernelReport, home: Path
    ) -> "Inputs":
        """With the states that files have now. `home` is the kernel's private folder."""
        ignored = [home, project.state_dir]
        modules, import_folders = report["modules"], report["import_folders"]
        footprint = Footprint.of(trace, Disk(project), ignored, modules, import_folders)
        by_author = [
            mark.removeprefix(marks.VARIABLE)
            for mark in trace.marks
            if mark.startswith(marks.VARIABLE)
        ]
        environment = kernel_environment(unit, project)
        defaults = {k: v for k, v in report["defaults"].items() if k not in environment}
        return cls(footprint, Variables.of(environment, report["variables"], by_author, defaults))

    def with_states(self, states: Mapping[str, dict[str, str]]) -> "Inputs":
        """A copy in which these states, given by use and by name, replace the recorded ones."""
        paths = {use: own | states.get(use, {}) for use, own in self.footprint.paths.items()}
        return replace(self, footprint=replace(self.footprint, paths=paths))

    def changes(self, environment: dict[str, str], steps: list[Step], disk: Disk) -> Iterator[str]:
        """The paths and variables that have changed for a run of these steps."""
        yield from self.footprint.changed_paths(disk)
        code = "\n".join(step.code for step in steps)
        yield from self.variables.changed(environment, self.footprint, disk, code)
