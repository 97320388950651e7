"""The resident process of a project: it bounds the memory and the life of its checkpoints.

A checkpoint lives as long as its connection to the keeper, so all end if the keeper is killed.
"""

import fcntl
import json
import os
import re
import select
import shutil
import socket
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

SOCKET, BEFORE_THE_EDIT = "keeper", "before-the-edit"
MAX_BYTES = 2_000_000_000
IDLE_SECONDS = 30 * 60
TICK_SECONDS = 1
# Longer than a build, whose longest units run first.
HALF_WORTH_SECONDS = 10 * 60
# Time for a driver to lock a home that it has just made, or to leave its first checkpoint.
GRACE_SECONDS = 3


def memory_of(pid: int) -> int:
    """Pages that several processes share are divided between them."""
    with suppress(OSError):
        if size := re.search(r"^Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.M):
            return 1024 * int(size[1])
    return 0


def _age(path: Path) -> float:
    try:
        return time.time() - path.stat().st_mtime
    except OSError:
        return float("inf")


@dataclass(frozen=True)
class Held:
    pid: int
    # A driver touches it at each use, and removes it once the chapter has moved on.
    folder: Path
    unit: str
    # Of computation from the top, and how many of the unit's steps are still to come.
    seconds: float
    steps_left: int


def worth(held: Held, all_held: list[Held]) -> float:
    """The seconds that it spares beyond the checkpoint before, times the edits that it serves."""
    others = [other for other in all_held if other.unit == held.unit]
    before = max((o.seconds for o in others if o.steps_left > held.steps_left), default=0)
    after = max((o.steps_left for o in others if o.steps_left < held.steps_left), default=-1)
    spared = (held.seconds - before) * (held.steps_left - after)
    # An author comes back to the same chunk, and soon.
    if (held.folder / BEFORE_THE_EDIT).exists():
        spared = 100 * held.seconds
    return spared / (HALF_WORTH_SECONDS + _age(held.folder))


def least_wanted(sizes: dict[Held, int]) -> Held:
    """However little they spare, those of the chapter being edited go last: one a language."""
    edited = (held for held in sizes if (held.folder / BEFORE_THE_EDIT).exists())
    latest = sorted(edited, key=lambda held: _age(held.folder))[:2]
    return min(sizes, key=lambda held: (held in latest, worth(held, [*sizes]) / (sizes[held] + 1)))


class Keeper:
    def __init__(self, door: socket.socket, folder: Path, token: Path) -> None:
        self.door, self.folder, self.token, self.name = door, folder, token, token.read_bytes()
        self.held: dict[socket.socket, Held | None] = {}
        self.last_heard = time.monotonic()

    def run(self) -> None:
        while self._is_needed():
            self._listen()
            for line, held in list(self.held.items()):
                if held and _age(held.folder) > IDLE_SECONDS:
                    self._drop(line)
            self._fit_in_memory()
            self._sweep(GRACE_SECONDS)
        self.door.close()
        for line in list(self.held):
            self._drop(line)
        self._sweep(0)
        if self._is_dismissed():
            with suppress(OSError):
                (self.folder / SOCKET).unlink()
                self.folder.rmdir()

    def _is_dismissed(self) -> bool:
        with suppress(OSError):
            return self.token.read_bytes() != self.name
        return True

    def _is_needed(self) -> bool:
        is_new = time.monotonic() - self.last_heard < GRACE_SECONDS
        return not self._is_dismissed() and bool(self.held or is_new or self._homes())

    def _listen(self) -> None:
        for line in select.select([self.door, *self.held], [], [], TICK_SECONDS)[0]:
            self.last_heard = time.monotonic()
            if line is self.door:
                self.held[self.door.accept()[0]] = None
            elif text := line.recv(4096):
                told = json.loads(text)
                self.held[line] = Held(folder=Path(told.pop("folder")), **told)
            else:
                self._drop(line)

    def _drop(self, line: socket.socket) -> None:
        line.close()
        if held := self.held.pop(line):
            shutil.rmtree(held.folder, ignore_errors=True)

    def _fit_in_memory(self) -> None:
        # Once all is still, sizes do not move, and reading them is not free.
        if not self._has_moved():
            return
        while lines := {held: line for line, held in self.held.items() if held}:
            sizes = {held: memory_of(held.pid) for held in lines}
            if sum(sizes.values()) + memory_of(os.getpid()) <= MAX_BYTES:
                return
            self._drop(lines[least_wanted(sizes)])
            time.sleep(0.05)

    def _has_moved(self) -> bool:
        if any(_is_in_use(home) for home in self._homes()):
            self.last_heard = time.monotonic()
        return time.monotonic() - self.last_heard < GRACE_SECONDS

    def _homes(self) -> list[Path]:
        return [path for path in self.folder.glob("*") if path.is_dir()]

    def _sweep(self, grace: float) -> None:
        needed = {held.folder.parent for held in self.held.values() if held}
        for home in set(self._homes()) - needed:
            if _age(home) >= grace and not _is_in_use(home):
                shutil.rmtree(home, ignore_errors=True)


def _is_in_use(home: Path) -> bool:
    """A driver locks the home of the kernel that it runs."""
    with suppress(FileNotFoundError):
        descriptor = os.open(home, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        finally:
            os.close(descriptor)
    return False


if __name__ == "__main__" and not os.fork():
    Keeper(socket.socket(fileno=int(sys.argv[1])), *map(Path, sys.argv[2:])).run()
