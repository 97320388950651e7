"""The state of a file or a folder today, as one string that changes when it does."""

import os
import re
import stat
from collections.abc import Iterable
from contextlib import suppress
from functools import cache

from chiffres.base.files import ABSENT, BUILD_PRODUCTS, digest
from chiffres.project.configuration import Project

# How a run used a path, which decides what a change is.
READ, WRITTEN, LISTED, SEARCHED, EXAMINED = "read", "written", "listed", "searched", "examined"
FOLDER, SPECIAL = "folder", "neither a file nor a folder"


def is_outside(name: str) -> bool:
    """Paths in the project are named relative to its root, and all others are absolute."""
    return name[0] == "/"


class Disk:
    """Looks at each path once. Make another to see what has changed since."""

    def __init__(self, project: Project) -> None:
        self.root, self.memos = str(project.root), project.memos
        self._states: dict[tuple[str, str], str] = {}
        # Every unit asks about the same thousands of installed files and import folders.
        self._installed_state = cache(self._size_and_time)
        self._importable = cache(self._importable_names)

    def path(self, name: str) -> str:
        return name if is_outside(name) else f"{self.root}/{name}"

    def state(self, use: str, name: str, modules: frozenset[str] = frozenset()) -> str:
        """`modules` are those that the run tried to import, for a SEARCHED folder."""
        if use == SEARCHED:
            return digest([e for e in self._importable(name) if e.partition(".")[0] in modules])
        if (use, name) not in self._states:
            self._states[use, name] = self._state(use, name)
        return self._states[use, name]

    def installed_state(self, names: Iterable[str]) -> str:
        """One digest for many installed files, by size and time of modification alone.

        An installer moves the time of change of every file that it makes a hard link to.
        """
        return digest("".join(map(self._installed_state, names)))

    def _size_and_time(self, name: str) -> str:
        try:
            status = os.stat(self.path(name))  # noqa: PTH116
        except OSError:
            return ABSENT
        return FOLDER if stat.S_ISDIR(status.st_mode) else f"{status.st_size} {status.st_mtime_ns}"

    def _importable_names(self, name: str) -> list[str]:
        with suppress(OSError):
            entries = os.listdir(self.path(name))  # noqa: PTH208
            return sorted(entry for entry in entries if re.search(r"^\w+$|\.(py|so)$", entry))
        return []

    def _state(self, use: str, name: str) -> str:
        path, target = self.path(name), ""
        try:
            status = os.lstat(path)
            if stat.S_ISLNK(status.st_mode):
                # Code that resolves a link goes on under the name that it points to.
                target = os.readlink(path) if use in (EXAMINED, WRITTEN) else ""  # noqa: PTH115
                status = os.stat(path)  # noqa: PTH116
            return target + self._content(use, name, status)
        except (FileNotFoundError, NotADirectoryError):
            return target + ABSENT
        except OSError as error:
            return str(error.strerror)

    def _content(self, use: str, name: str, status: os.stat_result) -> str:
        if stat.S_ISDIR(status.st_mode):
            if use in (EXAMINED, WRITTEN):
                return FOLDER
            left_out = BUILD_PRODUCTS if name == "." else {"__pycache__"}
            return digest(sorted(set(os.listdir(self.path(name))) - left_out))  # noqa: PTH208
        if not stat.S_ISREG(status.st_mode):
            return SPECIAL
        if is_outside(name):
            return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        if use == EXAMINED:
            return f"{status.st_size} {status.st_mtime_ns}"
        return self.memos.file_digest(self.path(name), status)
