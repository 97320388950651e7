"""Units that share files: which they are, and how a chapter's two languages take turns."""

import math
import os
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from chiffres.base.files import digest
from chiffres.run.units import Unit
from chiffres.trace.disk import FOLDER, LISTED, SEARCHED, WRITTEN, is_outside
from chiffres.trace.footprint import Footprint, folder_of

# The units that run at one time: one unit, or a chapter's two if they share a file.
Stage = tuple[Unit, ...]


def files_written(footprint: Footprint) -> set[str]:
    """What the run wrote, except folders outside the project, which libraries make once."""
    written = footprint.paths[WRITTEN].items()
    return {name for name, state in written if state != FOLDER or not is_outside(name)}


def affected_by(written: set[str], footprint: Footprint) -> set[str]:
    """The names in the footprint whose state may change when these paths are written."""
    folders = set(map(folder_of, written))
    modules = set(footprint.modules)
    import_folders = {
        folder_of(name)
        for name in written
        if os.path.basename(name).partition(".")[0] in modules  # noqa: PTH119
    }
    names = {name for states in footprint.paths.values() for name in states}
    return (
        {name for name in names if name in written or folder_of(name) in written}
        | (folders & footprint.paths[LISTED].keys())
        | (import_folders & footprint.paths[SEARCHED].keys())
    )


def digest_of(stage: Stage) -> str:
    """The digest of both units' code and of their chunks' order. Empty for a stage of one."""
    if len(stage) == 1:
        return ""
    turns = sorted((step.rank, unit.language) for unit in stage for step in unit.steps)
    return digest([unit.key for unit in stage], [language for _, language in turns])


@dataclass(frozen=True)
class Group:
    """Units that must run one stage after another, in the book's order."""

    stages: tuple[Stage, ...]

    @property
    def units(self) -> list[Unit]:
        return [unit for stage in self.stages for unit in stage]

    @property
    def digest(self) -> str:
        return digest([(u.slug, u.key) for u in self.units], list(map(digest_of, self.stages)))


def _by_chapter(units: Iterable[Unit]) -> list[Stage]:
    return [tuple(own) for _, own in groupby(units, lambda unit: (unit.variant, unit.chapter))]


def one_group(units: list[Unit]) -> Group:
    """All these units as one group, for when no trace says which of them share files."""
    return Group(tuple(_by_chapter(units)))


def groups_of(units: list[Unit], footprints: list[tuple[Unit, Footprint]]) -> list[Group]:
    """Splits the units, given in the book's order, so that no two groups share a written file."""
    links = {
        frozenset((writer, other))
        for writer, footprint in footprints
        if (written := files_written(footprint))
        for other, theirs in footprints
        if other is not writer and affected_by(written, theirs)
    }
    members = {unit: frozenset([unit]) for unit in units}
    for one, other in links:
        merged = members[one] | members[other]
        members |= dict.fromkeys(merged, merged)
    groups = []
    for together in dict.fromkeys(members.values()):
        stages: list[Stage] = []
        for stage in _by_chapter(unit for unit in units if unit in together):
            stages += [stage] if frozenset(stage) in links else [(unit,) for unit in stage]
        groups.append(Group(tuple(stages)))
    return groups


class Turns:
    """Makes the units of a stage, each in a thread, run their steps in the page's order."""

    def __init__(self, stage: Stage) -> None:
        self.is_shared = len(stage) > 1
        self._reached = dict.fromkeys(stage, -math.inf)
        self._changed = threading.Condition()

    def wait(self, unit: Unit, rank: float) -> None:
        """Returns once the other units have run all their steps that come before this rank."""
        with self._changed:
            self._reached[unit] = max(rank, self._reached[unit])
            self._changed.notify_all()
            self._changed.wait_for(lambda: min(self._reached.values()) >= rank)

    def end(self, unit: Unit) -> None:
        """Returns once all the units have ended."""
        self.wait(unit, math.inf)
