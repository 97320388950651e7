"""A kernel of this interpreter, traced, that leaves no process behind but its checkpoints."""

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
from typing import Any

from chiffres.base.files import TOOL
from chiffres.base.findings import BookError, Place
from chiffres.kernel.channel import DONE, EVENT, FAULT
from chiffres.run.environment import withholding_the_session
from chiffres.run.units import Event
from chiffres.trace.reader import TraceReader
from chiffres.trace.strace import traced

START_SECONDS = 120
MAX_PRINTED = 1_000_000
# What a kernel's home holds. Its checkpoints share it, and lie in it.
SCRATCH, LOG, STREAMS = "tmp", "trace", ("stdout", "stderr")
# The working folder must hide none of our modules. IPython puts it back, further down the path.
LAUNCH = (
    "import sys; sys.path[:] = filter(None, sys.path); "
    "from chiffres.kernel.serve import main; main()"
)

Message = dict[str, Any]


def tool_environment(environment: dict[str, str]) -> dict[str, str]:
    """In which this interpreter finds this copy of the tool, and not another clone's."""
    ours = "" if TOOL.parent.name.endswith("-packages") else TOOL.parent
    folders = [ours, environment.get("PYTHONPATH")]
    return environment | {"PYTHONPATH": os.pathsep.join(map(str, filter(None, folders)))}


class Kernel:
    def __init__(self, home: Path, reader: TraceReader, stop: threading.Event) -> None:
        self.home, self.scratch, self.reader, self.stop = home, home / SCRATCH, reader, stop
        self.pid = 0
        self._process: subprocess.Popen[bytes] | None = None
        self._line, their_line = socket.socketpair()
        self._lifeline, their_lifeline = socket.socketpair()
        self._theirs = [their_line, their_lifeline]
        self._received = bytearray()
        # The answers so far, and those of them that a resumed kernel has already given.
        self.transcript: list[list[Message]] = []
        self.replay: deque[list[Message]] = deque()
        self.begin(Place(""))

    def _variables(self, environment: dict[str, str]) -> dict[str, str]:
        private = dict.fromkeys(("TMPDIR", "IPYTHONDIR"), str(self.scratch))
        return withholding_the_session(tool_environment(environment)) | private

    def start(self, folder: Path, environment: dict[str, str]) -> None:
        self.scratch.mkdir()
        line, lifeline = self._theirs
        descriptors = line.fileno(), lifeline.fileno()
        command = [sys.executable, "-c", LAUNCH, *map(str, descriptors)]
        out, err = (self.home / name for name in STREAMS)
        with line, lifeline, out.open("ab") as stdout, err.open("ab") as stderr:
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

    def resume(self, door: Path, environment: dict[str, str]) -> bool:
        """Whether the checkpoint there has forked a kernel for us."""
        line, lifeline = self._theirs
        try:
            with line, lifeline, socket.socket(socket.AF_UNIX) as checkpoint:
                checkpoint.connect(str(door))
                socket.send_fds(checkpoint, [b"."], [line.fileno(), lifeline.fileno()])
            (resumed,) = self._answer()
            self.pid = resumed["content"]["pid"]
            self.ask("variables", self._variables(environment))
        except (OSError, BookError):
            return False
        return True

    def close(self) -> None:
        if self.pid:
            with suppress(ProcessLookupError, PermissionError):
                # The kernel leads a process group, which holds whatever its chunks started.
                os.killpg(self.pid, signal.SIGKILL)
        if self._process:
            self._process.wait()
        for end in (self._line, self._lifeline, *self._theirs):
            end.close()

    def begin(self, place: Place, seconds: float = START_SECONDS) -> None:
        """What follows is charged to this place, and must end in time."""
        self.place, self.seconds = place, seconds
        self.deadline, self.printed = time.monotonic() + seconds, 0
        self._written = self._written_by_others()

    def fault(self, message: str, fix: str = "") -> BookError:
        return BookError(self.place, message, fix, "execution")

    def messages(self, method: str, request: object = None) -> list[Message]:
        """The answer to a request that takes the unit further."""
        answer = self.replay.popleft() if self.replay else self._exchange(method, request)
        self.transcript.append(answer)
        return list(json.loads(json.dumps(answer)))

    def events(self, method: str, request: object = None) -> list[Event]:
        return [m["content"] for m in self.messages(method, request) if m["msg_type"] == EVENT]

    def ask(self, method: str, request: object = None) -> list[Event]:
        """For a request that is no part of the unit's history, and is never replayed."""
        return [m["content"] for m in self._exchange(method, request) if m["msg_type"] == EVENT]

    def _exchange(self, method: str, request: object) -> list[Message]:
        self._line.settimeout(None)
        # A kernel that has died is told apart below.
        with suppress(OSError):
            self._line.sendall(f"{json.dumps([method, request])}\n".encode())
        return list(self._answer())

    def _answer(self) -> Iterator[Message]:
        while (message := self._next_message())["msg_type"] != DONE:
            if message["msg_type"] == FAULT:
                raise self.fault("{ename}: {evalue}".format(**message["content"]))
            if message["msg_type"] == "stream":
                self.printed += len(message["content"]["text"])
            yield message

    def _next_message(self) -> Message:
        self._line.settimeout(0.2)
        searched = 0
        while (end := self._received.find(b"\n", searched)) < 0:
            self.check_limits()
            searched = len(self._received)
            try:
                data = self._line.recv(1 << 20)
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
        if self.stop.is_set():
            raise self.fault("interrupted")
        if time.monotonic() > self.deadline:
            fix = "make it quicker, or allow more with '#| timeout: SECONDS'"
            raise self.fault(f"this chunk ran past its limit of {self.seconds} s", fix)
        if self.printed > MAX_PRINTED:
            raise self.fault("this chunk printed more than the limit of 1 MB", "print less")

    def _is_alive(self) -> bool:
        """Its line may stay open after its death, in strace or in a worker."""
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
