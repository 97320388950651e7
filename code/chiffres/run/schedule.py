"""Gives each unit a result: from the cache, from its committed copy, or by running it.

Units run side by side until their traces show that they share a file. Those that do form a group,
which runs in the book's order. After each round, every result is checked against the disk again,
and those that no longer hold are run again.
"""

import os
import sys
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from chiffres.base.findings import BookError, Finding
from chiffres.base.report import say
from chiffres.project.configuration import Project
from chiffres.run.results import Result
from chiffres.run.sharing import (
    Group,
    Stage,
    affected_by,
    digest_of,
    files_written,
    groups_of,
    one_group,
)
from chiffres.run.store import Entry, Store
from chiffres.run.units import Unit
from chiffres.trace.disk import Disk
from chiffres.trace.strace import why_untraced

# The most runs of a group whose inputs keep changing. Its last run then serves this command only.
MAX_ROUNDS = 3


class Runner:
    """`units` are all those of the book, in its order."""

    def __init__(self, project: Project, units: list[Unit]) -> None:
        self.project, self.units = project, units
        self.store = Store(project)
        self.results: dict[Unit, Result] = {}
        self.failures: dict[Unit, Finding] = {}
        # Units whose data is not on this machine, with the files they lack.
        self.not_recomputed: dict[Unit, list[str]] = {}
        self._stop = threading.Event()
        self._is_untraced = False
        self._finished: list[Unit] = []
        self._expected = 0

    def load_known(self, wanted: list[Unit]) -> list[Group]:
        """Fills `results` and `failures` without running code. Returns the groups that must run."""
        disk, stale = Disk(self.project), []
        for group in self._groups(wanted):
            if not self._load(group, disk):
                stale.append(group)
        return stale

    def run(self, wanted: list[Unit]) -> None:
        """Each wanted unit ends up in `results` or in `failures`."""
        if not (stale := self.load_known(wanted)):
            return
        with self._alone() as has_waited:
            if has_waited:
                self.store.reload()
                stale = self.load_known(wanted)
            if stale and not self._is_untraced and (reason := why_untraced()):
                say(f"no cache: {reason}. Every unit runs each time, in the book's order")
                self._is_untraced = True
                stale = self.load_known(wanted)
            rounds: Counter[tuple[Group, ...]] = Counter()
            while stale and rounds[tuple(stale)] < MAX_ROUNDS:
                rounds[tuple(stale)] += 1
                self._run_round(stale)
                stale = self.load_known(wanted)
            for group in stale:
                self._use_without_caching(group)

    @contextmanager
    def _alone(self) -> Iterator[bool]:
        """Holds the lock that lets one command at a time run code. Yields whether it waited."""
        from filelock import FileLock, Timeout

        lock, has_waited = FileLock(self.project.state_dir / "run.lock"), False
        try:
            lock.acquire(blocking=False)
        except Timeout:
            say("waiting for another command that is running this project's code")
            lock.acquire()
            has_waited = True
        try:
            yield has_waited
        finally:
            lock.release()

    def _groups(self, wanted: list[Unit]) -> list[Group]:
        if self._is_untraced:
            return [one_group([unit for unit in self.units if unit in wanted])]
        footprints = [(u, each) for u in self.units for each in self.store.last_footprints(u)]
        groups = groups_of(self.units, footprints)
        return [group for group in groups if not set(group.units).isdisjoint(wanted)]

    def _load(self, group: Group, disk: Disk) -> bool:
        """Loads the group's known results, and returns False if one of its units must run.

        If a unit is known to fail, those after it get its failure and need not run.
        """
        for unit in group.units:
            self.results.pop(unit, None)
            self.failures.pop(unit, None)
        results: dict[Unit, Result] = {}
        for stage in group.stages:
            found = {unit: self._outcome(unit, stage, group, disk) for unit in stage}
            if None in found.values():
                return False
            results |= {unit: each for unit, each in found.items() if isinstance(each, Result)}
            if failures := {u: each for u, each in found.items() if isinstance(each, Finding)}:
                first = next(iter(failures.values()))
                self.failures |= {u: first for u in group.units if u not in results} | failures
                break
        self.results |= results
        return True

    def _outcome(
        self, unit: Unit, stage: Stage, group: Group, disk: Disk, at_its_turn: bool = False
    ) -> Result | Finding | None:
        """What running the unit on this disk would give, if that is known without running it.

        Its files are compared with their states after the group's last unit. With `at_its_turn`,
        they are compared with their states after this unit.
        """
        entry, digest = self.store.entry(unit), "" if at_its_turn else group.digest
        is_usable = entry and self._ran_without_race(unit, entry, stage, group)
        if entry and is_usable and self.store.holds(unit, entry, disk, digest):
            self.not_recomputed.pop(unit, None)
            return entry.result or entry.failure
        try:
            return self._committed(unit)
        except BookError as error:
            return error.finding

    def _ran_without_race(self, unit: Unit, entry: Entry, stage: Stage, group: Group) -> bool:
        """False if another unit may have changed its files as it ran, which no footprint shows.

        That is so if the other language of its stage has changed since; or if it ran before its
        group was known, and either failed or wrote the same file as another of the group.
        """
        if not entry.inputs or self.store.is_vouched_for(entry):
            return True
        if entry.stage != digest_of(stage):
            return False
        if entry.ran_in_order or len(group.units) == 1:
            return True
        others = (f for u in group.units if u is not unit for f in self.store.last_footprints(u))
        written = files_written(entry.inputs.footprint)
        return not entry.failure and not any(written & files_written(o) for o in others)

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

    def _run_round(self, groups: list[Group]) -> None:
        from concurrent.futures import ThreadPoolExecutor

        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
        jobs = int(self.project.settings.get("jobs", cores))
        if jobs > 1:
            groups = sorted(groups, key=lambda g: -sum(map(self.store.expected_seconds, g.units)))
        self._finished, self._expected = [], sum(len(group.units) for group in groups)
        changes, units = self.store.changes, groups[0].units
        first = next((unit for unit in units if unit in changes), units[0])
        cause = f", since {changes[first]} changed" if first in changes else ""
        jobs = min(jobs, len(groups))
        say(f"running {self._expected} stale unit(s), {jobs} at a time: first {first}{cause}")
        with ThreadPoolExecutor(jobs) as pool:
            try:
                list(pool.map(self._run_group, groups))
            except BaseException:
                self._stop.set()
                pool.shutdown(cancel_futures=True)
                raise

    def _run_group(self, group: Group) -> None:
        if len(group.stages) == 1:
            self._run_stage(group.stages[0], in_order=len(group.units) > 1)
            return
        # A second pass gives an early unit what a later one wrote, as a second render would.
        for _ in range(2):
            done = self._run_in_order(group)
            if not self._note_later_writes(group, done):
                break

    def _run_in_order(self, group: Group) -> list[Stage]:
        """Runs each stage that does not hold when its turn comes, up to the first that fails."""
        for count, stage in enumerate(group.stages, 1):
            disk = Disk(self.project)
            outcomes = [self._outcome(unit, stage, group, disk, at_its_turn=True) for unit in stage]
            if None in outcomes:
                outcomes = self._run_stage(stage, in_order=True)
            if any(isinstance(outcome, Finding) for outcome in outcomes):
                return list(group.stages[:count])
        return list(group.stages)

    def _note_later_writes(self, group: Group, done: list[Stage]) -> bool:
        """Saves in each entry the states in which the later stages left its files.

        Returns whether a later stage changed an earlier one's input, which needs a second pass.
        """
        disk, has_changed_an_input = Disk(self.project), False
        entries = [
            {u: (e, e.inputs.footprint) for u in stage if (e := self.store.entry(u)) and e.inputs}
            for stage in done
        ]
        written = [
            {name for _, footprint in stage.values() for name in files_written(footprint)}
            for stage in entries
        ]
        for rank, stage in enumerate(entries, 1):
            so_far, later = set().union(*written[:rank]), set().union(*written[rank:])
            for unit, (entry, footprint) in stage.items():
                states = footprint.new_states(affected_by(later, footprint), disk)
                changed = {name for names in states.values() for name in names}
                has_changed_an_input |= bool(changed - so_far)
                self.store.save(unit, replace(entry, group=group.digest, later_states=states))
        return has_changed_an_input

    def _run_stage(self, stage: Stage, in_order: bool) -> list[Result | Finding | None]:
        from chiffres.run.entries import run_stage

        entries = run_stage(stage, self.store, self._stop)
        for unit, entry in entries.items():
            entry.ran_in_order = in_order
            self.store.save(unit, entry)
            self._finished.append(unit)
            count = len(self._finished)
            say(f"[{count}/{max(count, self._expected)}] {unit} {entry.summary}")
        return [entry.result or entry.failure for entry in entries.values()]

    def _use_without_caching(self, group: Group) -> None:
        """Uses the last runs for this command only, since their inputs cannot be checked."""
        disk = Disk(self.project)
        for stage in group.stages:
            for unit in stage:
                entry = self.store.entry(unit)
                if entry and entry.inputs and not self._outcome(unit, stage, group, disk):
                    cause = (
                        f"{self.store.changes.get(unit, 'a file that it shares')} keeps changing"
                    )
                    say(f"{unit} runs each time: {cause}")
                    result = entry.result and replace(entry.result, volatile=cause)
                    unchecked = replace(
                        entry, command=self.store.command, result=result, inputs=None
                    )
                    self.store.save(unit, unchecked)
        self._load(group, disk)
