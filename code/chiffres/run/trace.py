"""Asks the operating system, through strace, what a program and all its children touch."""

import codecs
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Self

# Paths that a kernel probes in order to speak to us, in order with its other calls.
START_MARK, IMPORT_MARK = "/chiffres/start", "/chiffres/import"
# With -DDD the program stays our own child, and strace watches from a session of its own.
OPTIONS = (
    "-DDD -f -qq -y --seccomp-bpf -e signal=none -e verbose=connect "
    # Deno aborts when a traced child ends before its tracer says so; it does well without pidfd.
    "-e trace=%file,connect,fchdir,pidfd_open -e inject=pidfd_open:error=ENOSYS"
)
FAILURE = re.compile(r"\) += -1 (E\w+) \([^()]*\)$")
CALL = re.compile(r"(\d+) +(?:<\.\.\. \w+ resumed>)?(.*)")
PATH = re.compile(r'(?:(AT_FDCWD|\d+)<((?:[^>\\]|\\.)*)>, )?"((?:[^"\\]|\\.)*)"')
UNFINISHED = " <unfinished ...>"
WRITERS = ("mkdir", "creat", "truncate", "mknod", "unlink", "rmdir")
TWO_PATHS = ("rename", "link", "symlink")
NOT_SERVERS = re.compile(r'AF_UNSPEC|AF_NETLINK|sun_path=@?"[^"]*(nscd|systemd|dbus|X11|chiffres-)')


@cache
def _strace() -> str | None:
    beside_python = os.pathsep.join(f"{prefix}/bin" for prefix in (sys.prefix, sys.base_prefix))
    program = shutil.which("strace") or shutil.which("strace", path=beside_python)
    if not program:
        return None
    # A sandbox may forbid it, and a program that is traced already cannot be traced again.
    command = [program, *OPTIONS.split()[1:], "-o", os.devnull, "true"]
    return None if subprocess.run(command, capture_output=True).returncode else program


def traced(command: list[str], log: Path) -> list[str]:
    """The command as it is, where nothing can be traced: `log` then never appears."""
    program = _strace()
    return [program, *OPTIONS.split(), "-o", str(log), *command] if program else command


@dataclass
class Trace:
    """Absolute paths, each under the first thing that was done to it."""

    read: set[str] = field(default_factory=set)
    listed: set[str] = field(default_factory=set)
    # Listed by Python's import system alone, which cares for the names that it looks for.
    searched: set[str] = field(default_factory=set)
    # Listed just after a look at the folder, by a Python that we do not run: perhaps to import.
    maybe_searched: set[str] = field(default_factory=set)
    examined: set[str] = field(default_factory=set)
    absent: set[str] = field(default_factory=set)
    written: set[str] = field(default_factory=set)
    programs: set[str] = field(default_factory=set)
    used_network: bool = False

    def add(self, other: "Trace", folder: Path, stands_for: Path) -> None:
        """Adds a trace that was made in another `folder`."""
        self.used_network |= other.used_network
        for name, paths in vars(other).items():
            if isinstance(paths, set):
                vars(self)[name] |= {
                    f"{stands_for}{path.removeprefix(str(folder))}"
                    if f"{path}/".startswith(f"{folder}/")
                    else path
                    for path in paths
                }


def _unescaped(text: str) -> str:
    return os.fsdecode(codecs.escape_decode(text)[0]) if "\\" in text else text


class TraceReader:
    """Reads a log as it grows. `folder` is where the program started."""

    def __init__(self, log: Path, folder: Path) -> None:
        self.log, self.position, self.trace = log, 0, Trace()
        self.folder = str(folder)
        self.folders: dict[str, str] = {}
        self.previous: dict[str, str] = {}
        self.pythons: set[str] = set()
        self.begun: dict[str, str] = {}

    def state(self) -> dict[str, Any]:
        trace = {k: sorted(v) if isinstance(v, set) else v for k, v in vars(self.trace).items()}
        return {"folder": self.folder, "trace": trace}

    @classmethod
    def resumed(cls, log: Path, state: dict[str, Any]) -> Self:
        """For a fork of the program as it was in that state. The log has gone on without it."""
        reader = cls(log, Path(state["folder"]))
        reader.position = log.stat().st_size
        for name, was in state["trace"].items():
            vars(reader.trace)[name] = set(was) if isinstance(was, list) else was
        return reader

    def read(self) -> Trace | None:
        """All so far, or None if nothing was traced."""
        if not self.log.exists():
            return None
        with self.log.open("rb") as file:
            file.seek(self.position)
            lines, newline, _ = file.read().rpartition(b"\n")
        self.position += len(lines + newline)
        return self.take(lines.decode("ascii", "replace").split("\n"))

    def take(self, lines: list[str]) -> Trace:
        for line in lines:
            if match := CALL.match(line):
                process, text = match[1], self.begun.pop(match[1], "") + match[2]
                if text.endswith(UNFINISHED):
                    self.begun[process] = text.removesuffix(UNFINISHED)
                else:
                    self.call(process, text)
        return self.trace

    def path(self, process: str, match: re.Match[str]) -> str:
        if match[1] == "AT_FDCWD":
            self.folders[process] = _unescaped(match[2])
        base = _unescaped(match[2]) if match[1] else self.folders.get(process, self.folder)
        path = os.path.join(base, _unescaped(match[3]))  # noqa: PTH118
        if "/../" in path:
            # Up from a link is not where the text alone suggests.
            head, _, tail = path.rpartition("/../")
            path = f"{os.path.realpath(head)}/../{tail}"
        return os.path.normpath(path)

    def enter(self, process: str, folder: str) -> None:
        # Threads move together, and a process says where it is at its next call.
        left = self.folders.get(process, self.folder)
        self.folders = {key: at for key, at in self.folders.items() if at != left}
        self.folders[process] = folder
        self.folder = folder if process == next(iter(self.previous)) else self.folder

    def call(self, process: str, text: str) -> None:
        trace, name = self.trace, text.partition("(")[0]
        failure = FAILURE.search(text[-80:])
        if name == "connect":
            trace.used_network |= not NOT_SERVERS.search(text)
            return
        if name == "fchdir" and (folder := re.search(r"<(.*)>\)", text)):
            self.enter(process, _unescaped(folder[1]))
        if name == "getcwd" or not (match := PATH.search(text)) or not match[3]:
            return
        path, previous = self.path(process, match), self.previous.get(process)
        self.previous[process] = path
        if path == START_MARK:
            self.pythons.discard(process)
        elif failure and failure[1] in ("ENOENT", "ENOTDIR"):
            if "O_CREAT" not in text and not name.startswith(WRITERS + TWO_PATHS):
                self.note(trace.absent, path)
        elif failure:
            self.note(trace.examined, path)
        elif name.startswith(TWO_PATHS):
            if name.startswith("rename"):
                self.note(trace.read, path)
            self.write(self.path(process, list(PATH.finditer(text))[1]))
        elif name.startswith(WRITERS) or re.search(r"O_WRONLY|O_TRUNC|O_EXCL", text[match.end() :]):
            self.write(path)
        elif name.startswith("exec"):
            trace.programs.add(path)
            self.note(trace.read, path)
            (self.pythons.add if "/python" in path else self.pythons.discard)(process)
        elif name == "chdir":
            self.enter(process, path)
        elif not name.startswith("open") or "O_PATH" in text:
            self.note(trace.examined, path)
        elif "O_DIRECTORY" not in text:
            if "O_CREAT" in text and path in trace.absent:
                self.write(path)
            self.note(trace.read, path)
        elif previous == IMPORT_MARK:
            trace.searched.add(path)
        else:
            is_unsure = previous == path and process in self.pythons
            self.note(trace.maybe_searched if is_unsure else trace.listed, path)

    def note(self, paths: set[str], path: str) -> None:
        if path not in self.trace.written:
            paths.add(path)

    def write(self, path: str) -> None:
        self.trace.written.add(path)
        self.trace.absent.discard(path)
        self.trace.examined.discard(path)
