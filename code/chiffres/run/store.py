"""Where results are kept: this machine's cache, and the files committed with the book.

A unit runs again if it has no entry for its `Unit.key` and for this version of the tool, if its
result is volatile (chance.py), if a path or a variable that it used has changed (inputs.py), or if
it shares files with a unit that ran beside it (schedule.py).
"""

import os
import shutil
import uuid
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import cast

from chiffres.base.files import TOOL, digest, file_digest, read_pickled, write_pickled
from chiffres.base.findings import BookError, Finding, Place
from chiffres.base.processor import DEFAULT
from chiffres.project.configuration import Project
from chiffres.project.versions import Versions
from chiffres.run.environment import kernel_environment
from chiffres.run.inputs import Inputs
from chiffres.run.results import Result, portable_digest, read_committed
from chiffres.run.units import Unit
from chiffres.trace.disk import Disk
from chiffres.trace.footprint import Footprint

COMMITTED = "chiffres-results"
KEPT_PER_UNIT = 3
# How much code a language runs in a second, very roughly. It only decides which unit starts first.
CHARACTERS_A_SECOND = {"python": 2000, "r": 700}
# Set by a command that starts others, so that what must run each time runs once for them all.
COMMAND = "CHIFFRES_COMMAND"
# Set by a command that checks the cache before and after the one that it starts.
VOUCHED_FOR = "CHIFFRES_VOUCHED_FOR"


@cache
def runner_digest() -> str:
    """A digest of the tool's code that runs units. No entry outlives a change to it."""
    patterns = ["kernel/*.*", "trace/*.py", "run/**/*.py"]
    patterns += ["base/files.py", "base/formats.py", "base/members.py", "project/quarto_private.py"]
    sources = [path for pattern in patterns for path in TOOL.glob(pattern)]
    return digest([file_digest(path) for path in sorted(sources)])


@dataclass
class Entry:
    """One run of a unit. It has a result or a failure, and a failure is kept in memory only."""

    # The command that ran it.
    command: str
    # The digest of the stage that it ran in. Empty unless Python and R took turns.
    stage: str
    result: Result | None = None
    failure: Finding | None = None
    # None if they are not known: the entry then serves its own command alone.
    inputs: Inputs | None = None
    # Whether the units that it shares files with were known, and waited for their turn.
    ran_in_order: bool = False
    # The digest of its group, and the states in which that group's later units left its files.
    group: str = ""
    later_states: dict[str, dict[str, str]] = field(default_factory=dict)
    seconds: float = 0
    # For a run that resumed from a checkpoint: after which chunk, and the time that this spared.
    resumed_after: str = ""
    spared_seconds: float = 0

    @classmethod
    def read(cls, path: Path) -> "Entry | None":
        """None if the file is missing or damaged, or if another version of the tool wrote it."""
        return cast(Entry | None, read_pickled(path, runner_digest()))

    @property
    def summary(self) -> str:
        """For the line that reports the run."""
        if not self.result:
            return "failed"
        text = f"{self.seconds:.1f} s"
        if self.resumed_after:
            text += f", resumed after {self.resumed_after}"
        if self.result.volatile and self.inputs:
            text += f", and runs each time: {self.result.volatile}"
        return text


class Store:
    """The cached and the committed results of one project, as one command sees them."""

    def __init__(self, project: Project) -> None:
        self.project, self.versions = project, Versions(project)
        folder = "cache" if project.processor == DEFAULT else f"processors/{project.processor}"
        self.cache_dir = project.state_dir / folder
        self.command = os.environ.get(COMMAND) or uuid.uuid4().hex
        # For a unit whose own code is as it was, the first input found to have changed.
        self.changes: dict[Unit, str] = {}
        self._entries: dict[Unit, Entry | None] = {}

    def folder(self, unit: Unit) -> Path:
        return self.cache_dir / f"{Path(unit.slug).name}-{digest(unit.slug)[:8]}"

    def _path(self, unit: Unit) -> Path:
        return self.folder(unit) / f"{unit.key[:24]}.result"

    def _newest_first(self, unit: Unit) -> list[Path]:
        with suppress(FileNotFoundError):
            paths = self.folder(unit).glob("*.result")
            return sorted(paths, key=lambda path: -path.stat().st_mtime)
        return []

    def reload(self) -> None:
        """Forgets the entries read so far, which another command may have replaced."""
        self._entries.clear()

    def entry(self, unit: Unit) -> Entry | None:
        """The last run of the unit's present code, whether or not it still holds."""
        if unit not in self._entries:
            self._entries[unit] = Entry.read(self._path(unit))
        return self._entries[unit]

    def _last_success(self, unit: Unit) -> Entry | None:
        """Of its present code if there is one, and else of its earlier code."""
        entry = self.entry(unit)
        if entry and entry.result:
            return entry
        return next(map(Entry.read, self._newest_first(unit)), None)

    def last_footprints(self, unit: Unit) -> list[Footprint]:
        """Of its last success, and of a failure since, which may have stopped before it wrote."""
        success, last = self._last_success(unit), self.entry(unit)
        entries = [success] if last is success else [success, last]
        return [entry.inputs.footprint for entry in entries if entry and entry.inputs]

    def is_vouched_for(self, entry: Entry) -> bool:
        """Whether the entry needs no check, as under `build`, which checks before and after."""
        if not entry.result or not os.environ.get(VOUCHED_FOR):
            return False
        # Without its data, that command took the committed result, and not this one.
        return set(self.project.missing_data).isdisjoint(entry.result.files)

    def holds(self, unit: Unit, entry: Entry, disk: Disk, group: str = "") -> bool:
        """Whether no input of the entry has changed.

        With the digest of its `group`, files are expected as that group's later units left them.
        """
        is_for_one_command = not entry.inputs or (entry.result and entry.result.volatile)
        if is_for_one_command and entry.command != self.command:
            return False
        if not entry.inputs or self.is_vouched_for(entry):
            return True
        inputs = entry.inputs.with_states(entry.later_states if group == entry.group else {})
        unused_before = len(inputs.variables.unused)
        environment = kernel_environment(unit, self.project)
        if change := next(inputs.changes(environment, unit.steps, disk), None):
            self.changes[unit] = change
            return False
        # Finding that a variable is unused takes a long search, so the answer is saved.
        if len(inputs.variables.unused) > unused_before:
            with suppress(OSError):
                self.save(unit, entry)
        return True

    def save(self, unit: Unit, entry: Entry) -> None:
        """Keeps the entry for this command, and on disk too unless it is a failure."""
        self._entries[unit] = entry
        if entry.result:
            write_pickled(self._path(unit), entry, runner_digest())
            for old in self._newest_first(unit)[KEPT_PER_UNIT:]:
                old.unlink(missing_ok=True)

    def expected_seconds(self, unit: Unit) -> float:
        """How long a run from the top should take."""
        if entry := self._last_success(unit):
            return entry.seconds + entry.spared_seconds
        # A guess for a unit that never ran here. One with committed results reads large data.
        seconds = sum(len(step.code) for step in unit.steps) / CHARACTERS_A_SECOND[unit.language]
        is_committed = (self.project.root / self.committed_name(unit)).exists()
        return seconds + 60 if is_committed else seconds

    def forget_all_but(self, units: list[Unit]) -> None:
        """Deletes the cached entries of every other unit."""
        for folder in set(self.cache_dir.glob("*")) - {self.folder(unit) for unit in units}:
            shutil.rmtree(folder, ignore_errors=True)

    def committed_name(self, unit: Unit) -> str:
        return f"{COMMITTED}/{unit.slug}.json"

    def committed(self, unit: Unit) -> Result | None:
        """None if the unit has no committed result. Raises BookError if it is damaged."""
        name = self.committed_name(unit)
        try:
            version, content = read_committed(self.project.root / name)
        except FileNotFoundError:
            return None
        except ValueError as error:
            fix = "restore it from version control, or run 'chiffres accept' with the data in place"
            raise BookError(Place(name), f"cannot use this result: {error}", fix, "stale") from None
        if version == 1:
            from chiffres.run.migrate import from_format_1

            return from_format_1(content, unit, self.project.root)
        return Result(**content)

    def changes_since(self, result: Result, unit: Unit) -> list[str]:
        """What differs today from when this result was computed, perhaps on another machine."""
        root, keys = self.project.root, (unit.key, unit.key_with_front_matter)
        return [
            *(["its chunks"] if result.key not in keys else []),
            *(name for name, was in result.files.items() if portable_digest(root / name) != was),
            *(name for name, was in result.packages.items() if self.versions.version(name) != was),
        ]

    def needs_committing(self, result: Result) -> bool:
        """Whether the result rests on optional data."""
        return any(name in result.files for name in self.project.optional_data)
