"""A sleeping copy of the kernel, which forks a new kernel for each driver that calls on it.

A fork copies a process's memory, but not its threads, children or open pipes. No checkpoint is left
while the kernel has one of those: see `_open_files`.
"""

import ctypes
import json
import os
import re
import select
import signal
import socket
import stat
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from chiffres.kernel.channel import channel, emit

THREADS, MAPS = Path("/proc/self/task"), Path("/proc/self/maps")
_libc = ctypes.PyDLL(None)
# `os.fork` runs libraries' handlers for a new worker, and one of them seeds `random` afresh.
_fork: Callable[[], int] = _libc.fork


def _descriptors() -> dict[int, str]:
    found = {}
    for link in list(Path("/proc/self/fd").glob("*")):
        with suppress(OSError):
            found[int(link.name)] = str(link.readlink())
    return found


def _identity(descriptor: int) -> tuple[int, ...]:
    status = os.fstat(descriptor)
    return status.st_nlink, status.st_size, status.st_mtime_ns


def _detach() -> bool:
    """True in a copy that is nobody's child and leads its own group, False in the original."""
    if child := _fork():
        with suppress(ChildProcessError):
            os.waitpid(child, 0)
        return False
    if _fork():
        os._exit(0)
    os.setsid()
    return True


def _has_children() -> bool:
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return False
    return True


def _end_font_thread() -> None:
    """Ends the thread of Pango, which draws R's text, by having it drop its fonts for now."""
    library = re.search(r"/.*/libpangocairo.*", MAPS.read_text(errors="replace"))
    if library and (threads := len(list(THREADS.iterdir()))) > 1:
        ctypes.CDLL(library[0]).pango_cairo_font_map_set_default(None)
        deadline = time.monotonic() + 0.1
        while len(list(THREADS.iterdir())) == threads and time.monotonic() < deadline:
            time.sleep(0.005)


class Checkpoints:
    """The kernel's side of its checkpoints. run/resume/checkpoints.py is the driver's."""

    def __init__(self, environment: dict[str, str], on_resume: Callable[[], None]) -> None:
        self._environment, self._on_resume = environment, on_resume
        self._scratch = tempfile.gettempdir()
        self._open_at_start = _descriptors()

    def _open_files(self) -> dict[int, tuple[int, tuple[int, ...]]] | None:
        """The position and identity of each file being read. None if a fork would lose state."""
        if len(list(THREADS.iterdir())) > 1 or _has_children():
            return None
        if signal.getitimer(signal.ITIMER_REAL)[0]:
            return None
        for region in MAPS.read_text(errors="replace").splitlines():
            if region.split()[1] == "rw-s" or self._scratch in region:
                return None
        files = {}
        for descriptor, name in _descriptors().items():
            if descriptor in (channel.descriptor, channel.parent_pipe) or name == os.devnull:
                continue
            if self._open_at_start.get(descriptor) != name:
                is_written = Path(f"/proc/self/fd/{descriptor}").lstat().st_mode & stat.S_IWUSR
                is_file = stat.S_ISREG(os.fstat(descriptor).st_mode)
                if is_written or not is_file or name.startswith(self._scratch):
                    return None
                files[descriptor] = os.lseek(descriptor, 0, os.SEEK_CUR), _identity(descriptor)
        return files

    def is_possible(self) -> bool:
        """Whether a fork made now would hold the kernel's whole state."""
        if not THREADS.exists():
            return False
        _end_font_thread()
        return self._open_files() is not None

    def leave(self, request: dict[str, Any]) -> None:
        """Returns in the kernel at once, and again in each kernel that is resumed from here."""
        if (files := self._open_files()) is None:
            return
        folder = Path.cwd()
        with socket.socket(socket.AF_UNIX) as listener, socket.socket(socket.AF_UNIX) as keeper:
            try:
                listener.bind(request["socket"])
                listener.listen()
                keeper.connect(request["keeper"])
            except OSError:
                return
            # What the allocator holds for later would count against the keeper's memory.
            with suppress(AttributeError):
                _libc.malloc_trim(0)
            if not _detach():
                return
            try:
                # Hang up, but keep these descriptors' numbers for the next driver.
                os.dup2(0, channel.descriptor)
                os.dup2(0, channel.parent_pipe)
                keeper.sendall(json.dumps(request["about"] | {"pid": os.getpid()}).encode())
                self._sleep(listener, keeper)
                for descriptor, (position, identity) in files.items():
                    if _identity(descriptor) != identity:
                        os._exit(0)
                    os.lseek(descriptor, position, os.SEEK_SET)
                os.chdir(folder)
                self._on_resume()
            except BaseException:
                os._exit(1)
        emit({"type": "resumed", "pid": os.getpid()})

    def _sleep(self, listener: socket.socket, keeper: socket.socket) -> None:
        """Exits when the keeper hangs up. Returns only in a fork, connected to its new driver."""
        while keeper not in select.select([listener, keeper], [], [])[0]:
            with listener.accept()[0] as driver:
                received = socket.recv_fds(driver, 1, 2)[1]
            is_fork = len(received) == 2 and _detach()
            for given, ours in zip(
                received, (channel.descriptor, channel.parent_pipe), strict=False
            ):
                if is_fork:
                    os.dup2(given, ours)
                os.close(given)
            if is_fork:
                channel.open(channel.descriptor, channel.parent_pipe)
                return
        os._exit(0)

    def take_variables(self, environment: dict[str, str]) -> None:
        """Takes the variables that changed since the checkpoint. No earlier chunk used them."""
        for name in self._environment.keys() - environment.keys():
            with suppress(KeyError):
                del os.environ[name]
        os.environ.update(environment.items() - self._environment.items())
        self._environment = environment
