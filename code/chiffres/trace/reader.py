"""Reads the log of strace: every path that a program and its children touched, and how."""

import codecs
import os
import re
import time
from dataclasses import dataclass, field
from pathlib import Path

from chiffres.base.files import Folders
from chiffres.trace import marks

LINE = re.compile(r"(\d+) +(?:<\.\.\. \w+ resumed>)?(.*)")
UNFINISHED = " <unfinished ...>"
# A descriptor, which strace follows with <its path>; a quoted path; or one and then the other.
DESCRIPTOR = r"(AT_FDCWD|\d+)<([^>\\]*(?:\\.[^>\\]*)*)>"
PATH = re.compile(rf'(?:{DESCRIPTOR}, )?"([^"\\]*(?:\\.[^"\\]*)*)"')
# Searched for after a call's last path, and never inside one.
FAILURE = re.compile(r"\) += -1 E")
FORKS = ("clone", "fork", "vfork")
CHANGES = ("mkdir", "creat", "truncate", "mknod", "unlink", "rmdir", "utime", "futime")
CHANGES_ATTRIBUTES = re.compile(r"[fl]?(chmod|chown|setxattr|removexattr)")
NOT_SERVERS = re.compile(r'AF_UNSPEC|AF_NETLINK|sun_path=@?"[^"]*(nscd|systemd|dbus|X11|chiffres-)')


@dataclass
class Trace:
    """Absolute paths. What a program reads after writing it is under `written` alone."""

    started: float = field(default_factory=time.time)
    read: set[str] = field(default_factory=set)
    listed: set[str] = field(default_factory=set)
    # Listed by Python's import system alone, which cares for the names that it looks for.
    searched: set[str] = field(default_factory=set)
    # Listed just after a look at the folder, by a Python that we do not run: perhaps to import.
    maybe_searched: set[str] = field(default_factory=set)
    examined: set[str] = field(default_factory=set)
    # Named in a call that failed, nearly always because nothing is there.
    absent: set[str] = field(default_factory=set)
    # Created, changed or removed.
    written: set[str] = field(default_factory=set)
    # Opened for reading and writing, as a database is even for a query.
    maybe_written: set[str] = field(default_factory=set)
    # Both ends of each rename, which takes along all that a folder holds.
    moved: set[str] = field(default_factory=set)
    programs: set[str] = field(default_factory=set)
    marks: set[str] = field(default_factory=set)
    used_network: bool = False

    def add(self, other: "Trace", folder: Path, stands_for: Path) -> None:
        """Adds the paths of `other`. Those in `folder` are renamed to lie in `stands_for`."""
        self.used_network |= other.used_network
        inside = Folders(folder)

        def renamed(path: str) -> str:
            return f"{stands_for}{path.removeprefix(str(folder))}" if path in inside else path

        for name, paths in vars(other).items():
            if isinstance(paths, set):
                vars(self)[name].update(map(renamed, paths))


def _unescaped(text: str) -> str:
    return os.fsdecode(codecs.escape_decode(text)[0]) if "\\" in text else text


@dataclass
class WorkingFolder:
    """Shared by the threads of a process."""

    path: str


class TraceReader:
    """Reads a log as it grows. `folder` is where the program started."""

    def __init__(self, log: Path, folder: Path) -> None:
        self.log, self.position, self.trace = log, 0, Trace()
        self.start_folder = str(folder)
        # By process or thread number.
        self.folders: dict[str, WorkingFolder] = {}
        self.previous_path: dict[str, str] = {}
        self.unfinished: dict[str, str] = {}
        # A child's first calls can be logged before the call that says whose child it is.
        self.orphans: dict[str, list[str]] = {}
        self.other_pythons: set[str] = set()

    def resume(self, trace: Trace) -> None:
        """Goes on from this trace, for a fork of the program. It skips the log's lines so far."""
        self.trace, self.position = trace, self.log.stat().st_size

    def read(self) -> Trace | None:
        """The whole trace so far, or None if nothing was traced."""
        if not self.log.exists():
            return None
        with self.log.open("rb") as file:
            file.seek(self.position)
            lines, newline, _ = file.read().rpartition(b"\n")
        self.position += len(lines + newline)
        return self.take(lines.decode("ascii", "replace").split("\n"))

    def take(self, lines: list[str]) -> Trace:
        """Adds these lines of a log to the trace, and returns it."""
        for line in lines:
            if match := LINE.match(line):
                process, text = match[1], self.unfinished.pop(match[1], "") + match[2]
                if text.endswith(UNFINISHED):
                    self.unfinished[process] = text.removesuffix(UNFINISHED)
                elif process not in self.folders and (process in self.orphans or self._is_forking):
                    self.orphans.setdefault(process, []).append(text)
                else:
                    self._call(process, text)
        while self.orphans:
            self._adopt(next(iter(self.orphans)))
        return self.trace

    @property
    def _is_forking(self) -> bool:
        return any(text.startswith(FORKS) for text in self.unfinished.values())

    def _adopt(self, process: str) -> None:
        for text in self.orphans.pop(process, ()):
            self._call(process, text)

    def _call(self, process: str, text: str) -> None:
        name = text.partition("(")[0]
        if process not in self.folders:
            self.folders[process] = WorkingFolder(self.start_folder)
        folder = self.folders[process]
        if name.startswith(FORKS):
            if (child := text.rpartition("= ")[2]).isdigit():
                self.folders[child] = folder if "CLONE_FS" in text else WorkingFolder(folder.path)
                self._adopt(child)
        elif name == "connect":
            self.trace.used_network |= not NOT_SERVERS.search(text)
        elif name == "fchdir":
            if descriptor := re.search(DESCRIPTOR, text):
                folder.path = _unescaped(descriptor[2])
        elif name != "getcwd" and (match := PATH.search(text)) and match[3]:
            if name.startswith(("rename", "link", "symlink")):
                self._two_paths(folder, name, match)
            else:
                self._one_path(process, name, match)

    def _path(self, folder: WorkingFolder, match: re.Match[str]) -> str:
        if match[1] == "AT_FDCWD":
            folder.path = _unescaped(match[2])
        path = _unescaped(match[3])
        if path[0] != "/":
            path = f"{(_unescaped(match[2]) if match[1] else folder.path).rstrip('/')}/{path}"
        if "/../" in path:
            # After a symbolic link, `..` is the parent of its target, so the disk must be asked.
            head, _, tail = path.rpartition("/../")
            path = f"{os.path.realpath(head or '/')}/../{tail}"
        return "/" + os.path.normpath(path).lstrip("/")

    def _two_paths(self, folder: WorkingFolder, name: str, first: re.Match[str]) -> None:
        if not (second := PATH.search(first.string, first.end())) or not second[3]:
            return
        source, target = self._path(folder, first), self._path(folder, second)
        if FAILURE.search(first.string, second.end()):
            self._note(self.trace.absent, target)
            if not name.startswith("symlink"):
                self._note(self.trace.absent, source)
            return
        self._write(target)
        if name.startswith("rename"):
            self._write(source)
            self.trace.moved |= {source, target}
        elif name.startswith("link"):
            self._note(self.trace.read, source)
            self.trace.maybe_written.add(source)

    def _one_path(self, process: str, name: str, match: re.Match[str]) -> None:
        trace, path = self.trace, self._path(self.folders[process], match)
        previous, self.previous_path[process] = self.previous_path.get(process), path
        # A successful open ends with the path of the descriptor that it gave.
        rest = match.string[match.end() :].partition("<")[0]
        if path.startswith(marks.MARKS):
            trace.marks.add(path)
            if path == marks.STARTED:
                self.other_pythons.discard(process)
        elif FAILURE.search(rest):
            self._note(trace.absent, path)
        elif name.startswith(CHANGES) or CHANGES_ATTRIBUTES.match(name):
            self._write(path)
        elif name.startswith("exec"):
            trace.programs.add(path)
            self._note(trace.read, path)
            self.other_pythons.discard(process)
            if path.rpartition("/")[2].startswith("python"):
                self.other_pythons.add(process)
        elif name == "chdir":
            self._note(trace.examined, path)
            self.folders[process].path = path
        elif not name.startswith("open") or "O_PATH" in rest or "O_TMPFILE" in rest:
            self._note(trace.examined, path)
        elif "O_DIRECTORY" not in rest:
            self._open_file(path, rest)
        elif previous == marks.IMPORTING:
            trace.searched.add(path)
        elif previous == path and process in self.other_pythons:
            trace.maybe_searched.add(path)
        else:
            trace.listed.add(path)

    def _open_file(self, path: str, flags: str) -> None:
        is_new = "O_CREAT" in flags and ("O_EXCL" in flags or path in self.trace.absent)
        if is_new or "O_WRONLY" in flags or "O_TRUNC" in flags:
            self._write(path)
        self._note(self.trace.read, path)
        if "O_RDWR" in flags or "O_CREAT" in flags:
            self._note(self.trace.maybe_written, path)

    def _note(self, paths: set[str], path: str) -> None:
        if path not in self.trace.written:
            paths.add(path)

    def _write(self, path: str) -> None:
        self.trace.written.add(path)
        self.trace.absent.discard(path)
        self.trace.examined.discard(path)
