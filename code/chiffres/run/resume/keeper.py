"""The keeper: one process for each project, which limits its checkpoints' memory and age.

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
# Measuring 2 GB of checkpoints costs a tenth of a second of CPU, so it is not done at each tick.
MEASURE_SECONDS = 5
# A checkpoint unused for this long is worth half. A build takes less, and runs long units first.
HALF_WORTH_SECONDS = 10 * 60
# Time for a driver to lock a home that it has just made, or to leave its first checkpoint.
GRACE_SECONDS = 3


def memory_of(pid: int) -> int:
    """Its memory in bytes, with shared pages divided among the processes that share them."""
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
    """A checkpoint, as it introduced itself to the keeper."""

    pid: int
    # A driver touches it at each use, and removes it once the code before it has changed.
    folder: Path
    unit: str
    # The time to compute its state from the top.
    seconds: float
    # The share of the unit's edits that are expected after it, from 0 to 1.
    share_of_edits: float


def worth(held: Held, all_held: list[Held]) -> float:
    """The time that it spares, times the share of edits for which it is the latest checkpoint.

    Seconds are squared, since one long wait is worse than several short ones.
    """
    others, share = [other for other in all_held if other.unit == held.unit], held.share_of_edits
    after = max((o.share_of_edits for o in others if o.share_of_edits < share), default=0)
    spared = held.seconds**2 * (share - after)
    # The next edit is most likely to be in the same chunk as the last.
    if (held.folder / BEFORE_THE_EDIT).exists():
        spared = 10 * held.seconds**2
    return spared / (HALF_WORTH_SECONDS + _age(held.folder))


def least_wanted(all_held: list[Held]) -> Held:
    """The checkpoint worth least. The two just before the latest edits go last.

    Size does not count: the slowest chapters have the largest checkpoints, and would lose them.
    """
    edited = (held for held in all_held if (held.folder / BEFORE_THE_EDIT).exists())
    latest = sorted(edited, key=lambda held: _age(held.folder))[:2]
    return min(all_held, key=lambda held: (held in latest, worth(held, all_held)))


class Keeper:
    def __init__(self, listener: socket.socket, folder: Path, token: Path) -> None:
        self.listener, self.folder, self.token = listener, folder, token
        self.name = token.read_bytes()
        self.held: dict[socket.socket, Held | None] = {}
        self.last_heard = self.last_measured = time.monotonic()

    def run(self) -> None:
        """Returns once it is told to stop, or when no checkpoint and no kernel is left."""
        while self._is_needed():
            self._listen()
            for connection, held in list(self.held.items()):
                if held and _age(held.folder) > IDLE_SECONDS:
                    self._drop(connection)
            if any(_is_in_use(home) for home in self._homes()):
                self.last_heard = time.monotonic()
            if self._is_time_to_measure():
                self._fit_in_memory()
            self._delete_unused_homes(GRACE_SECONDS)
        self.listener.close()
        for connection in list(self.held):
            self._drop(connection)
        self._delete_unused_homes(0)
        if self._is_told_to_stop():
            with suppress(OSError):
                (self.folder / SOCKET).unlink()
                self.folder.rmdir()

    def _is_told_to_stop(self) -> bool:
        with suppress(OSError):
            return self.token.read_bytes() != self.name
        return True

    def _is_needed(self) -> bool:
        is_new = time.monotonic() - self.last_heard < GRACE_SECONDS
        return not self._is_told_to_stop() and bool(self.held or is_new or self._homes())

    def _listen(self) -> None:
        for connection in select.select([self.listener, *self.held], [], [], TICK_SECONDS)[0]:
            self.last_heard = time.monotonic()
            if connection is self.listener:
                self.held[self.listener.accept()[0]] = None
            elif text := connection.recv(4096):
                told = json.loads(text)
                self.held[connection] = Held(folder=Path(told.pop("folder")), **told)
            else:
                self._drop(connection)

    def _drop(self, connection: socket.socket) -> None:
        connection.close()
        if held := self.held.pop(connection):
            shutil.rmtree(held.folder, ignore_errors=True)

    def _is_time_to_measure(self) -> bool:
        """Sizes change only while a kernel runs, and as it ends."""
        may_have_changed = self.last_measured < self.last_heard + GRACE_SECONDS
        return may_have_changed and time.monotonic() - self.last_measured >= MEASURE_SECONDS

    def _fit_in_memory(self) -> None:
        self.last_measured = time.monotonic()
        while connections := {held: connection for connection, held in self.held.items() if held}:
            processes = [os.getpid(), *(held.pid for held in connections)]
            if sum(map(memory_of, processes)) <= MAX_BYTES:
                return
            self._drop(connections[least_wanted(list(connections))])
            time.sleep(0.05)

    def _homes(self) -> list[Path]:
        return [path for path in self.folder.glob("*") if path.is_dir()]

    def _delete_unused_homes(self, grace: float) -> None:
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
