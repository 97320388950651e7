"""All that a run depended on, on this machine, and whether it still stands as it stood."""

import hashlib
import mmap
import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any

from chiffres.files import ABSENT, TOOL, digest, file_digest
from chiffres.run.trace import Trace

INSTALLED = (f"{sys.prefix}/", f"{sys.base_prefix}/", "/usr/", "/lib")
# Not files, or caches that a library keeps of what else it reads.
NOT_INPUTS = re.compile(
    r"^/(proc|sys|dev|run|chiffres)(/|$)|/__pycache__(/|$)|/fontconfig(/|$)|/\.cache/R/sass/|/fontlist-v[\w.-]+$"
)
# They tell where or how a command was started, and differ between a terminal and a render.
NOT_SETTINGS = re.compile(
    r"_|(OLD)?PWD|SHLVL|NO_COLOR|(QUARTO_(?!PROFILE)|DENO_|CHIFFRES_|PYTEST_|SSH_|XDG_SESSION)\w*"
)
# How a path was used, which decides what a change is.
READ, LISTED, SEARCHED, EXAMINED = "read", "listed", "searched", "examined"


def _fingerprint(value: str) -> str:
    return hashlib.sha256(os.fsencode(value)).hexdigest()[:16]


def settings_in(environment: Mapping[str, str]) -> dict[str, str]:
    """Without their values, and without the repeats that nested activations add to a path."""
    return {
        name: _fingerprint(":".join(dict.fromkeys(text.split(":"))) if "PATH" in name else text)
        for name, text in environment.items()
        if not NOT_SETTINGS.fullmatch(name)
    }


class Disk:
    """Today's state of files, each looked at once. Paths in the project are relative to it."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._states: dict[tuple[str, str], str] = {}
        self._listings: dict[str, list[str]] = {}
        self._mentions: dict[tuple[str, str], bool] = {}
        # Every unit asks for the same thousands of installed files.
        self.examined = cache(partial(self._state, EXAMINED))

    def state(self, use: str, name: str, modules: frozenset[str] = frozenset()) -> str:
        if use == SEARCHED:
            return digest([e for e in self._listing(name) if e.partition(".")[0] in modules])
        if (use, name) not in self._states:
            self._states[use, name] = self._state(use, name)
        return self._states[use, name]

    def _listing(self, name: str) -> list[str]:
        if name not in self._listings:
            self._listings[name] = []
            with suppress(OSError):
                entries = os.listdir(self.root / name)  # noqa: PTH208
                self._listings[name] = sorted(
                    e for e in entries if re.search(r"^\w+$|\.(py|so)$", e)
                )
        return self._listings[name]

    def _state(self, use: str, name: str) -> str:
        is_outside = name[0] == "/"
        try:
            status = os.stat(name if is_outside else self.root / name)  # noqa: PTH116
            if stat.S_ISDIR(status.st_mode) and use == EXAMINED:
                return "folder"
            if stat.S_ISDIR(status.st_mode) or (use == READ and not is_outside):
                return file_digest(self.root / name)
        except (FileNotFoundError, NotADirectoryError):
            return ABSENT
        except OSError as error:
            return str(error.strerror)
        # An installer sets the time of change of every copy that it links to, and so does a clone.
        changed = status.st_ctime_ns if is_outside and not name.startswith(INSTALLED) else 0
        return f"{status.st_size} {status.st_mtime_ns} {changed}"

    def mentions(self, name: str, variable: str) -> bool:
        if (name, variable) not in self._mentions:
            self._mentions[name, variable] = False
            word = re.compile(rb"(?<![A-Z_])%b(?![A-Z_])" % re.escape(os.fsencode(variable)))
            with (
                suppress(OSError, ValueError),
                (self.root / name).open("rb") as file,
                mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content,
            ):
                first = content.find(os.fsencode(variable))
                self._mentions[name, variable] = first >= 0 and bool(word.search(content, first))
        return self._mentions[name, variable]


@dataclass
class Footprint:
    # For each use, the state of each path.
    paths: dict[str, dict[str, str]] = field(default_factory=dict)
    # Installed files are many and seldom change, so one digest stands for all their states.
    installed: list[str] = field(default_factory=list)
    installed_state: str = ""
    written: list[str] = field(default_factory=list)
    modules: list[str] = field(default_factory=list)
    settings: dict[str, str] = field(default_factory=dict)
    # Variables that the run asked for, and those found since to be named in none of its files.
    asked: list[str] = field(default_factory=list)
    unknown_to_it: list[str] = field(default_factory=list)

    @classmethod
    def of(
        cls,
        trace: Trace,
        disk: Disk,
        ignored: Iterable[Path],
        modules: Iterable[str] = (),
        import_folders: Iterable[str] = (),
    ) -> "Footprint":
        root, skipped = f"{disk.root}/", tuple(f"{folder}/" for folder in (*ignored, TOOL))

        def names(paths: set[str]) -> list[str]:
            kept = (p for p in paths if not (f"{p}/".startswith(skipped) or NOT_INPUTS.search(p)))
            return sorted((f"{p}/".removeprefix(root)[:-1] or ".") if p != "/" else p for p in kept)

        searched = trace.searched | (trace.maybe_searched & set(import_folders))
        listed = trace.listed | (trace.maybe_searched - searched)
        listed = {path for path in listed if not path.startswith(INSTALLED)}
        # A module's file is only examined when its bytecode is read in its place.
        read = trace.read | {path for path in trace.examined if path.endswith(".py")}
        is_installed = {
            p for p in read | trace.examined if p.startswith(INSTALLED) and p[: len(root)] != root
        }
        uses = {
            READ: read - is_installed,
            LISTED: listed,
            SEARCHED: {
                p for p in searched if not p.startswith(INSTALLED) or p.endswith("-packages")
            },
            EXAMINED: (trace.examined | trace.absent) - read - is_installed,
        }
        footprint = cls(installed=names(is_installed), modules=sorted(modules))
        footprint.written = [name for name in names(trace.written) if name[0] != "/"]
        footprint.written = [name for name in footprint.written if (disk.root / name).is_file()]
        footprint.installed_state = footprint._installed_state(disk)
        for use, paths in uses.items():
            footprint.paths[use] = {n: disk.state(use, n, frozenset(modules)) for n in names(paths)}
        # What appeared after the run had looked for it is a change already.
        footprint.paths[EXAMINED] |= dict.fromkeys(
            names(trace.absent - read - trace.examined), ABSENT
        )
        return footprint

    @classmethod
    def of_unit(
        cls,
        trace: Trace,
        disk: Disk,
        ignored: Iterable[Path],
        report: Mapping[str, Any],
        environment: Mapping[str, str],
    ) -> "Footprint":
        """With what its kernel reports, which no system call shows."""
        footprint = cls.of(trace, disk, ignored, report["modules"], report["import_folders"])
        footprint.settings, footprint.asked = settings_in(environment), report["variables"]
        return footprint

    def _installed_state(self, disk: Disk) -> str:
        return _fingerprint("".join(map(disk.examined, self.installed)))

    def changed_paths(self, disk: Disk) -> Iterator[str]:
        modules = frozenset(self.modules)
        for use, states in self.paths.items():
            yield from (
                name for name, was in states.items() if disk.state(use, name, modules) != was
            )
        yield from (name for name in self.written if not (disk.root / name).exists())
        if self._installed_state(disk) != self.installed_state:
            yield "an installed package"

    def changed_variables(self, disk: Disk, settings: dict[str, str], code: str) -> Iterator[str]:
        """Compiled code and other programs ask for a variable unseen, but must hold its name."""
        names = {name for name, _ in settings.items() ^ self.settings.items()}
        for name in sorted(names - set(self.unknown_to_it)):
            files = (*self.paths[READ], *self.installed)
            if name in self.asked or name in code or any(disk.mentions(f, name) for f in files):
                yield f"${name}"
            else:
                self.unknown_to_it.append(name)

    def touched_since(self, root: Path, moment: float) -> Iterator[str]:
        """What was saved while the run went on: it may have read the version before."""
        own_folders = {os.path.dirname(name) or "." for name in self.written}  # noqa: PTH120
        for name in (*self.paths[READ], *(self.paths[LISTED].keys() - own_folders)):
            with suppress(OSError):
                if (root / name).stat().st_ctime > moment:
                    yield name
