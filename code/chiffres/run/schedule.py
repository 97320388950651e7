"""Gives each unit a result: from the cache, from its committed copy, or by running it."""

import os
import re
import sys
import threading
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from chiffres.files import ABSENT
from chiffres.findings import BookError, Finding
from chiffres.project import Project
from chiffres.report import say
from chiffres.run.chance import why_volatile
from chiffres.run.environment import kernel_environment
from chiffres.run.footprint import EXAMINED, LISTED, READ, Disk, Footprint
from chiffres.run.results import Result, portable_digest
from chiffres.run.store import Store
from chiffres.run.trace import Trace
from chiffres.run.units import Unit

if TYPE_CHECKING:
    from chiffres.run.execute import Run

# Libraries try any text as a path, and Python several endings for a package's first file.
FILE_NAME = re.compile(r"(?!.*(__init__|pydevd))[\w ./-]{0,200}\.[a-zA-Z]\w{0,9}")


def _changed_meanwhile(unit: Unit, name: str) -> BookError:
    message = f"{name} changed while the book's code was running"
    return BookError(unit.place, message, "run the build again", "stale")


class Runner:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.store = Store(project)
        self.results: dict[Unit, Result] = {}
        self.failures: dict[Unit, Finding] = {}
        # Units whose data is not on this machine, with the files they lack.
        self.not_recomputed: dict[Unit, list[str]] = {}
        self._stop = threading.Event()

    def stale(self, units: list[Unit]) -> list[Unit]:
        """Take the results that still hold, and return the units that have to run."""
        for unit in units:
            if unit not in self.results and unit not in self.failures:
                try:
                    if result := self.store.cached(unit) or self._committed(unit):
                        self.results[unit] = result
                except BookError as error:
                    self.failures[unit] = error.finding
        return [unit for unit in units if unit not in self.results and unit not in self.failures]

    def _committed(self, unit: Unit) -> Result | None:
        if not self.project.missing_data or not (result := self.store.committed(unit)):
            return None
        missing = [name for name in self.project.missing_data if name in result.files]
        if not missing:
            return None
        if changes := [n for n in self.store.changes_since(result, unit) if n not in missing]:
            message = f"{', '.join(changes[:5])} changed, and {missing[0]} is needed to recompute"
            raise BookError(unit.place, message, self.project.optional_data[missing[0]], "stale")
        self.not_recomputed[unit] = missing
        return result

    def run(self, units: list[Unit]) -> None:
        units = sorted(self.stale(units), key=self.store.expected_seconds, reverse=True)
        if not units:
            return
        from concurrent.futures import ThreadPoolExecutor, as_completed

        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
        jobs = min(len(units), int(self.project.settings.get("jobs", cores)))
        cause = f", since {change} changed" if (change := self.store.changes.get(units[0])) else ""
        say(f"running {len(units)} stale unit(s), {jobs} at a time: first {units[0]}{cause}")
        with ThreadPoolExecutor(jobs) as pool:
            try:
                running = {pool.submit(self._run_one, unit): unit for unit in units}
                for count, done in enumerate(as_completed(running), 1):
                    say(f"[{count}/{len(units)}] {running[done]} {done.result()}")
            except BaseException:
                self._stop.set()
                pool.shutdown(cancel_futures=True)
                raise
        self._drop_overtaken()

    def _drop_overtaken(self) -> None:
        """A result that held when the run began may rest on a file that has changed since."""
        now = Disk(self.project.root)
        for unit, footprint in self.store.footprints.items():
            changed = (
                name for name in footprint.changed_paths(now) if name in footprint.paths[READ]
            )
            if unit in self.results and (name := next(changed, None)):
                self.failures[unit] = _changed_meanwhile(unit, name).finding
                del self.results[unit]

    def shared_files(self) -> Iterator[Finding]:
        """Units run in any order, and a cached one not at all, so none may feed another."""
        writers = {name: unit for unit, result in self.results.items() for name in result.written}
        for unit, result in self.results.items():
            for name in (name for name in result.files if writers.get(name, unit) is not unit):
                message = f"this code reads {name}, which {writers[name]} writes"
                fix = "write it in a 'prepare' hook, or compute it in a module that both import"
                yield Finding(unit.place, "stale", message, fix)

    def _run_one(self, unit: Unit) -> str:
        from filelock import FileLock

        from chiffres.run.execute import execute

        self.store.folder(unit).mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self.store.folder(unit) / "lock"):
                if result := self.store.cached(unit):
                    self.results[unit] = result
                    return "was run by another build"
                started = time.time()
                run = execute(unit, self.project, self._stop)
                result, footprint = self._result_of(run, unit, started)
                self.store.save(unit, result, footprint)
                self.store.note_seconds(unit, time.time() - started + run.spared)
                self.results[unit] = result
        except BookError as error:
            self.failures[unit] = error.finding
            return "failed"
        again = f", and runs each time: {result.volatile}" if result.volatile else ""
        resumed = f", resumed after {run.resumed_after}" if run.resumed_after else ""
        return f"{time.time() - started:.1f} s{resumed}{again}"

    def _result_of(self, run: "Run", unit: Unit, started: float) -> tuple[Result, Footprint]:
        root = self.project.root
        footprint = Footprint.of_unit(
            run.trace or self._guessed_trace(unit),
            Disk(root),
            [run.home, self.project.state_dir],
            run.report,
            kernel_environment(unit, self.project),
        )
        absent = [name for name, state in footprint.paths[EXAMINED].items() if state == ABSENT]
        if run.failure:
            missing = [name for name in self.project.missing_data if name in absent]
            fix = self.project.optional_data[missing[0]] if missing else run.failure.finding.fix
            run.failure.finding = replace(run.failure.finding, fix=fix)
            raise run.failure
        touched = list(footprint.touched_since(root, started))
        for name in (name for name in touched if name[0] != "/" and name in footprint.paths[READ]):
            raise _changed_meanwhile(unit, name)

        looked_for = (
            n for n in absent if FILE_NAME.fullmatch(n) or n in self.project.optional_data
        )
        names = sorted(
            n
            for n in (*footprint.paths[READ], *footprint.paths[LISTED], *looked_for)
            if n[0] != "/"
        )
        files = {name: ABSENT if name in absent else portable_digest(root / name) for name in names}
        packages = self.store.versions.versions_of(run.report["packages"])
        volatile = why_volatile(unit.steps, run.steps, run.trace, footprint, root)
        volatile = volatile or "".join(f"{name} changed as it ran" for name in touched[:1])
        return Result(
            unit.key, files, packages, footprint.written, run.steps, run.page, volatile
        ), footprint

    def _guessed_trace(self, unit: Unit) -> Trace:
        """Enough to keep committed results in step where nothing can be traced."""
        root, known = self.project.root, self.store.committed(unit)
        code = "\n".join(step.code for step in unit.steps)
        names = {name for name in self.project.optional_data if Path(name).name in code}
        paths = {root / name for name in names | set(known.files if known else ())}
        read = {str(path) for path in paths if path.exists()}
        return Trace(read=read, absent=set(map(str, paths)) - read)
