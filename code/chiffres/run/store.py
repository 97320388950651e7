"""A result's two homes: this machine's cache, and the copy committed with the book."""

import json
import os
import shutil
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import Path

from chiffres.files import TOOL, digest, file_digest, read_checked, write_checked, write_if_changed
from chiffres.findings import BookError, Place
from chiffres.project import Project
from chiffres.run.environment import kernel_environment
from chiffres.run.footprint import Disk, Footprint, settings_in
from chiffres.run.processor import DEFAULT
from chiffres.run.results import Result, portable_digest, unsealed
from chiffres.run.units import Unit
from chiffres.run.versions import Versions

COMMITTED = "chiffres-results"
KEPT_PER_UNIT = 3
# Set by a command that starts others, so that what must run each time runs once for them all.
COMMAND = "CHIFFRES_COMMAND"
# Set by a command that checks the cache before and after the one that it starts.
VOUCHED_FOR = "CHIFFRES_VOUCHED_FOR"


@cache
def runtime() -> str:
    drivers = ["execute", "kernel", "checkpoints", "environment", "processor"]
    drivers += ["trace", "footprint", "chance", "schedule"]
    sources = [*sorted(TOOL.glob("in_kernel/*.*")), *(TOOL / f"run/{name}.py" for name in drivers)]
    return digest([file_digest(path) for path in [*sources, TOOL / "quote/formats.py"]])


class Store:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.disk, self.versions = Disk(project.root), Versions(project)
        folder = "cache" if project.processor == DEFAULT else f"processors/{project.processor}"
        self.cache_dir = project.state_dir / folder
        self.footprints: dict[Unit, Footprint] = {}
        # For a unit whose own code is as it was, the first input found to have changed.
        self.changes: dict[Unit, str] = {}

    def folder(self, unit: Unit) -> Path:
        return self.cache_dir / f"{Path(unit.slug).name}-{digest(unit.slug)[:8]}"

    def _entry(self, unit: Unit) -> Path:
        return self.folder(unit) / f"{digest(unit.key, runtime())[:24]}.result"

    def cached(self, unit: Unit) -> Result | None:
        if not (content := read_checked(self._entry(unit))):
            return None
        entry = json.loads(content)
        result, footprint = Result(**entry["result"]), Footprint(**entry["footprint"])
        if result.volatile and entry["command"] != os.environ.get(COMMAND, ""):
            return None
        # Without its data, the command that vouches took the committed result, and not this one.
        if os.environ.get(VOUCHED_FOR) and not set(self.project.missing_data) & set(result.files):
            return result
        settings, known = (
            settings_in(kernel_environment(unit, self.project)),
            len(footprint.unknown_to_it),
        )
        code = "\n".join(step.code for step in unit.steps)
        variables = footprint.changed_variables(self.disk, settings, code)
        if change := next(chain(footprint.changed_paths(self.disk), variables), None):
            self.changes[unit] = change
            return None
        if len(footprint.unknown_to_it) > known:
            with suppress(OSError):
                self.save(unit, result, footprint)
        self.footprints[unit] = footprint
        return result

    def save(self, unit: Unit, result: Result, footprint: Footprint) -> None:
        entry = {
            "result": vars(result),
            "footprint": vars(footprint),
            "command": os.environ.get(COMMAND),
        }
        write_checked(self._entry(unit), json.dumps(entry).encode())
        self.footprints[unit] = footprint
        entries = sorted(self.folder(unit).glob("[!.]*.*"), key=lambda path: -path.stat().st_mtime)
        for old in entries[KEPT_PER_UNIT:]:
            old.unlink()

    def note_seconds(self, unit: Unit, seconds: float) -> None:
        write_if_changed(self.folder(unit) / "seconds", f"{seconds:.1f}")

    def expected_seconds(self, unit: Unit) -> float:
        with suppress(OSError, ValueError):
            return float((self.folder(unit) / "seconds").read_text())
        # Never run here: data too large to ship is the best sign of a long unit, then much code.
        heavy = (self.project.root / self.committed_name(unit)).exists()
        return 60 * heavy + sum(len(step.code) for step in unit.steps) / 2000

    def forget_all_but(self, units: list[Unit]) -> None:
        for folder in set(self.cache_dir.glob("*")) - {self.folder(unit) for unit in units}:
            shutil.rmtree(folder, ignore_errors=True)

    def committed_name(self, unit: Unit) -> str:
        return f"{COMMITTED}/{unit.slug}.json"

    def committed(self, unit: Unit) -> Result | None:
        name = self.committed_name(unit)
        try:
            version, content = unsealed(self.project.root / name)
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
        root = self.project.root
        return [
            *(["its chunks"] if result.key != unit.key else []),
            *(name for name, was in result.files.items() if portable_digest(root / name) != was),
            *(name for name, was in result.packages.items() if self.versions.version(name) != was),
        ]

    def needs_committing(self, result: Result) -> bool:
        return any(name in result.files for name in self.project.optional_data)
