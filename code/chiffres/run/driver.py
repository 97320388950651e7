"""The driver's side of a kernel: starts or resumes it, sends it requests, and enforces limits."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import cast

from chiffres.base.files import TOOL
from chiffres.base.findings import BookError, Place
from chiffres.kernel.protocol import DONE, EVENT, FAULT, CanFork, Event, KernelReport, Message
from chiffres.run.environment import withholding_the_session
from chiffres.trace.reader import TraceReader
from chiffres.trace.strace import traced

START_SECONDS = 120
MAX_PRINTED = 1_000_000
# The files in a kernel's private folder, its home. Its checkpoints are folders in there too.
SCRATCH, LOG, STREAMS = "tmp", "trace", ("stdout", "stderr")
# Takes the working folder off the path, where it could hide one of our modules. IPython adds it
# again, further down.
LAUNCH = (
    "import sys; sys.path[:] = filter(None, sys.path); "
    "from chiffres.kernel.serve import main; main()"
)


def tool_environment(environment: dict[str, str]) -> dict[str, str]:
    """With a PYTHONPATH that leads to this copy of the tool first, and not to another clone's."""
    ours = "" if TOOL.parent.name.endswith("-packages") else TOOL.parent
    folders = [ours, environment.get("PYTHONPATH")]
    return environment | {"PYTHONPATH": os.pathsep.join(map(str, filter(None, folders)))}


class Kernel:
    """Call `start` or `resume`, then send requests, then `close`. A fault raises BookError."""

    def __init__(self, home: Path, reader: TraceReader, stop: threading.Event) -> None:
        self.home, self.scratch, self.reader, self.stop = home, home / SCRATCH, reader, stop
        self.pid = 0
        self._process: subprocess.Popen[bytes] | None = None
        self._connection, their_connection = socket.socketpair()
        self._parent_pipe, their_parent_pipe = socket.socketpair()
        self._theirs = [their_connection, their_parent_pipe]
        self._received = bytearray()
        # The answers so far. A resumed kernel gave the first ones before its checkpoint: they
        # are replayed from the transcript that was saved with it.
        self.transcript: list[list[Message]] = []
        self.replay: deque[list[Message]] = deque()
        self.begin(Place(""))

    def _variables(self, environment: dict[str, str]) -> dict[str, str]:
        private = dict.fromkeys(("TMPDIR", "IPYTHONDIR"), str(self.scratch))
        return withholding_the_session(tool_environment(environment)) | private

    def start(self, folder: Path, environment: dict[str, str]) -> None:
        """Starts a new kernel, traced, with `folder` as its working folder."""
        self.scratch.mkdir()
        connection, parent_pipe = self._theirs
        descriptors = connection.fileno(), parent_pipe.fileno()
        command = [sys.executable, "-c", LAUNCH, *map(str, descriptors)]
        out, err = (self.home / name for name in STREAMS)
        with connection, parent_pipe, out.open("ab") as stdout, err.open("ab") as stderr:
            self._process = subprocess.Popen(
                traced(command, self.home / LOG),
                cwd=folder,
                env=self._variables(environment),
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                pass_fds=descriptors,
                start_new_session=True,
            )
        self.pid = self._process.pid

    def resume(self, address: Path, environment: dict[str, str]) -> bool:
        """Asks the checkpoint at this socket to fork a kernel. Returns whether it did."""
        connection, parent_pipe = self._theirs
        try:
            with connection, parent_pipe, socket.socket(socket.AF_UNIX) as checkpoint:
                checkpoint.connect(str(address))
                socket.send_fds(checkpoint, [b"."], [connection.fileno(), parent_pipe.fileno()])
            (resumed,) = self._answer()
            self.pid = resumed["content"]["pid"]
            self.ask("environment", self._variables(environment))
        except (OSError, BookError):
            return False
        return True

    def close(self) -> None:
        """Kills the kernel and all that it started, but not its checkpoints."""
        if self.pid:
            with suppress(ProcessLookupError, PermissionError):
                # The kernel leads a process group, which holds whatever its chunks started.
                os.killpg(self.pid, signal.SIGKILL)
        if self._process:
            self._process.wait()
        for end in (self._connection, self._parent_pipe, *self._theirs):
            end.close()

    def begin(self, place: Place, seconds: float = START_SECONDS) -> None:
        """Starts the limits on time and printing anew. Faults from now on name this place."""
        self.place, self.seconds = place, seconds
        self.deadline, self.printed = time.monotonic() + seconds, 0
        self._written = self._written_by_others()

    def fault(self, message: str, fix: str = "") -> BookError:
        return BookError(self.place, message, fix, "execution")

    def messages(self, method: str, request: object = None) -> list[Message]:
        """Sends a request that runs part of the unit, or replays its answer."""
        answer = self.replay.popleft() if self.replay else self._exchange(method, request)
        self.transcript.append(answer)
        return list(json.loads(json.dumps(answer)))

    def events(self, method: str, request: object = None) -> list[Event]:
        """As `messages`, but only the events among them."""
        return [m["content"] for m in self.messages(method, request) if m["msg_type"] == EVENT]

    def report(self) -> KernelReport:
        return cast(KernelReport, self.ask("report")[-1])

    def can_fork(self) -> bool:
        return cast(CanFork, self.ask("can_fork")[-1])["answer"]

    def ask(self, method: str, request: object = None) -> list[Event]:
        """Sends a request even to a resumed kernel, and keeps no record of it."""
        return [m["content"] for m in self._exchange(method, request) if m["msg_type"] == EVENT]

    def _exchange(self, method: str, request: object) -> list[Message]:
        self._connection.settimeout(None)
        # A kernel that has died is told apart below.
        with suppress(OSError):
            self._connection.sendall(f"{json.dumps([method, request])}\n".encode())
        return list(self._answer())

    def _answer(self) -> Iterator[Message]:
        while (message := self._next_message())["msg_type"] != DONE:
            if message["msg_type"] == FAULT:
                raise self.fault("{ename}: {evalue}".format(**message["content"]))
            if message["msg_type"] == "stream":
                self.printed += len(message["content"]["text"])
            yield message

    def _next_message(self) -> Message:
        self._connection.settimeout(0.2)
        searched = 0
        while (end := self._received.find(b"\n", searched)) < 0:
            self.check_limits()
            searched = len(self._received)
            try:
                data = self._connection.recv(1 << 20)
            except TimeoutError:
                written = self._written_by_others() - self._written
                self.printed = max(self.printed, self._held_by_r(), written)
                if self._is_alive():
                    continue
                data = b""
            except ConnectionError:
                data = b""
            if not data:
                fix = "look for a crash in compiled code, a call to exit, or a lack of memory"
                raise self.fault("the kernel died in this chunk", fix)
            self._received += data
        self.check_limits()
        message = json.loads(self._received[:end])
        del self._received[: end + 1]
        return dict(message)

    def check_limits(self) -> None:
        """Raises BookError if the run was interrupted, is out of time or printed too much."""
        if self.stop.is_set():
            raise self.fault("interrupted")
        if time.monotonic() > self.deadline:
            fix = "make it quicker, or allow more with '#| timeout: SECONDS'"
            raise self.fault(f"this chunk ran past its limit of {self.seconds} s", fix)
        if self.printed > MAX_PRINTED:
            raise self.fault("this chunk printed more than the limit of 1 MB", "print less")

    def _is_alive(self) -> bool:
        """A dead kernel's connection may still be held open, by strace or by a worker."""
        if self._process:
            return self._process.poll() is None
        return not self.pid or Path(f"/proc/{self.pid}/exe").exists()

    def _written_by_others(self) -> int:
        paths = (self.home / name for name in STREAMS)
        return sum(path.stat().st_size for path in paths if path.exists())

    def _held_by_r(self) -> int:
        """knitr holds what a chunk prints in a nameless file, until the expression ends."""
        sizes = [0]
        with suppress(OSError):
            for link in Path(f"/proc/{self.pid}/fd").iterdir():
                if link.readlink().match("Rf* (deleted)"):
                    sizes.append(link.stat().st_size)
        return max(sizes)
