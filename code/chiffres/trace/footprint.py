"""Every path that a run touched, each with its state when the run ended."""

import os
import re
import stat
import sys
import sysconfig
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from chiffres.base.files import TOOL, Folders
from chiffres.trace.disk import EXAMINED, LISTED, READ, SEARCHED, WRITTEN, Disk, is_outside
from chiffres.trace.reader import Trace

INSTALLED = (
    *(sys.prefix, sys.base_prefix, sysconfig.get_path("stdlib"), sysconfig.get_path("purelib")),
    *("/usr", "/lib", "/lib64", "/bin", "/sbin", "/etc"),
)
# Outside the project only: what is not a file, and indexes that the system or a library keeps of
# other things. What a run finds through an index is traced in its own right.
NOT_FILES = re.compile(
    r"^/(proc|sys|dev(?!/shm/))(/|$)|^/etc/(ld\.so\.cache|passwd|group)$"
    r"|cache/fontconfig(/|$)|/\.cache/R/sass(/|$)|/fontlist-v[\w.-]+$"
)
# In place of a state. It equals none, so the footprint never holds.
CHANGED_DURING_THE_RUN = "changed during the run"
AN_INSTALLED_FILE = "an installed package"


def _installed_beside(root: str) -> list[str]:
    """The folders of installed software, without any that holds the project at `root`."""
    return [place for place in INSTALLED if root not in Folders(place)]


def folder_of(name: str) -> str:
    return os.path.dirname(name) or "."  # noqa: PTH120


def _written_by(trace: Trace) -> set[str]:
    written = set(trace.written)
    for path in trace.maybe_written - written:
        if not os.path.exists(path) or os.stat(path).st_ctime >= trace.started:  # noqa: PTH110, PTH116
            written.add(path)
    for moved in trace.moved:
        for folder, folders, files in os.walk(moved):
            written.update(f"{folder}/{name}" for name in (*folders, *files))
    if trace.moved:
        used, moved_folders = trace.read | trace.examined | trace.listed, Folders(*trace.moved)
        written.update(path for path in used if path in moved_folders)
    return written


def _detector(moment: float) -> Callable[[str], bool]:
    """Tells whether a path's file changed after this moment, or the path now leads elsewhere."""

    @cache
    def has_changed(path: str) -> bool:
        try:
            status = os.lstat(path)
        except OSError:
            return False
        # A new entry gives a folder's two times one value. A rename moves the time of change alone.
        has_only_new_entries = (
            stat.S_ISDIR(status.st_mode) and status.st_ctime_ns == status.st_mtime_ns
        )
        if status.st_ctime > moment and not has_only_new_entries:
            return True
        if stat.S_ISLNK(status.st_mode) and os.path.exists(path):  # noqa: PTH110
            return has_changed(os.path.realpath(path)) or has_changed(folder_of(path))
        return path != "/" and has_changed(folder_of(path))

    return has_changed


@dataclass
class Footprint:
    """Make one with `of` as a run ends. `changed_paths` later says if the run still holds."""

    # Where the project lay.
    root: str = ""
    # For each use, the state of each path.
    paths: dict[str, dict[str, str]] = field(default_factory=dict)
    # Installed files are many and seldom change, so one digest stands for all their states.
    installed: list[str] = field(default_factory=list)
    installed_state: str = ""
    # The modules that the run tried to import.
    modules: list[str] = field(default_factory=list)

    @classmethod
    def of(
        cls,
        trace: Trace,
        disk: Disk,
        ignored: Iterable[Path],
        modules: Collection[str] = (),
        import_folders: Iterable[str] = (),
    ) -> "Footprint":
        """With the states that `disk` sees now. `ignored` are the tool's own folders."""
        own = [*ignored, TOOL]
        project, skipped = Folders(disk.root), Folders(*own)
        installed = Folders(*_installed_beside(disk.root))
        # Resolving a path looks at each folder above it.
        above = {str(parent) for folder in (*own, Path(disk.root)) for parent in folder.parents}

        def names(paths: set[str]) -> Iterator[str]:
            for path in sorted(paths):
                if path in skipped or "/__pycache__/" in f"{path}/":
                    continue
                if path in project:
                    yield path[len(disk.root) + 1 :] or "."
                elif not NOT_FILES.search(path):
                    yield path

        written = _written_by(trace)
        # Shared memory outside the project serves the run's own workers, and dies with them.
        shared = {p for p in written if p.startswith("/dev/shm/") and p not in project}
        searched = trace.searched | (trace.maybe_searched & set(import_folders))
        # A module's file is only examined when its bytecode is read in its place.
        read = trace.read | {path for path in trace.examined if path.endswith(".py")}
        examined = trace.examined - above
        software = {path for path in (read | examined) - written if path in installed}
        uses = {
            READ: read - software,
            WRITTEN: written,
            LISTED: trace.listed | (trace.maybe_searched - searched),
            SEARCHED: {p for p in searched if p not in installed or p.endswith("-packages")},
            EXAMINED: (examined | trace.absent) - above - read - written - software,
        }
        footprint = cls(disk.root, installed=list(names(software)), modules=sorted(modules))
        footprint.installed_state = disk.installed_state(footprint.installed)
        tried = frozenset(modules)
        for use, paths in uses.items():
            kept = names(paths - shared)
            footprint.paths[use] = {name: disk.state(use, name, tried) for name in kept}
        return footprint

    def changed_during(
        self, trace: Trace, disk: Disk, moment: float, written_beside: Collection[str] = ()
    ) -> list[str]:
        """The inputs that something else changed after `moment`, when the traced run began.

        The run may have seen the version before. Call it after the states were taken.
        `written_beside` are the names that a run which took turns with it wrote.
        """
        has_changed, written = _detector(moment), {*self.paths[WRITTEN], *written_beside}
        found = trace.read | trace.listed | trace.examined
        # A folder that the run renamed makes all that it holds look changed.
        moved = Folders(*trace.moved)
        own_folders = set(map(folder_of, written))

        @cache
        def own_paths() -> set[str]:
            return {os.path.realpath(disk.path(name)) for name in written}

        def is_foreign(path: str) -> bool:
            return path not in moved and os.path.realpath(path) not in own_paths()

        def has_new_entries(name: str, path: str) -> bool:
            if not os.path.isdir(path) or os.stat(path).st_mtime <= moment:  # noqa: PTH112, PTH116
                return False
            if name not in own_folders:
                return True
            files = (entry.path for entry in os.scandir(path) if entry.is_file())
            return any(has_changed(file) and is_foreign(file) for file in files)

        def is_changed(name: str) -> bool:
            path = os.path.normpath(disk.path(name))
            if name in self.paths[LISTED] and has_new_entries(name, path):
                return True
            is_gone = path in found and not os.path.lexists(path)
            return (is_gone or has_changed(path)) and is_foreign(path)

        inputs = (*self.paths[READ], *self.paths[LISTED], *self.paths[EXAMINED], *self.installed)
        return [name for name in inputs if name not in written and is_changed(name)]

    def invalidate(self, names: Iterable[str]) -> None:
        """From now on, `changed_paths` gives these names."""
        self.paths[READ] |= dict.fromkeys(names, CHANGED_DURING_THE_RUN)

    def changed_paths(self, disk: Disk) -> Iterator[str]:
        """The names whose state is no longer the recorded one; none if the footprint holds."""
        modules, has_moved = frozenset(self.modules), self.root != disk.root
        for use, states in self.paths.items():
            for name, was in states.items():
                if disk.state(use, name, modules) != was or (
                    has_moved and self._differs_elsewhere(use, name, disk)
                ):
                    yield name
        if disk.installed_state(self.installed) != self.installed_state:
            yield AN_INSTALLED_FILE

    def _differs_elsewhere(self, use: str, name: str, disk: Disk) -> bool:
        """In a moved or copied project, a path has two meanings, and both must hold.

        The trace cannot tell a path that the code spells in full from one that it found by
        starting from the project.
        """
        if not is_outside(name):
            if not os.path.isdir(self.root):  # noqa: PTH112
                return False
            other = os.path.relpath(f"{self.root}/{name}", disk.root)
            other = "." if name == "." and use == LISTED else other
        elif _is_the_machines(name, self.root):
            return False
        else:
            other = os.path.normpath(disk.path(os.path.relpath(name, self.root)))
        return disk.state(use, other, frozenset(self.modules)) != self.paths[use][name]

    def new_states(self, names: Collection[str], disk: Disk) -> dict[str, dict[str, str]]:
        """By use, today's states of those of these names that have changed since the run ended."""
        modules = frozenset(self.modules)
        return {
            use: {
                name: now
                for name, was in states.items()
                if name in names
                and was != CHANGED_DURING_THE_RUN
                and (now := disk.state(use, name, modules)) != was
            }
            for use, states in self.paths.items()
        }


@cache
def _is_the_machines(path: str, root: str) -> bool:
    """Whether it is installed software or a user's setting, which no project takes along."""
    home, places = str(Path.home()), _installed_beside(root)
    is_above_one = any(place in Folders(path) for place in (home, *places))
    return path in Folders(*places) or path.startswith(f"{home}/.") or is_above_one
