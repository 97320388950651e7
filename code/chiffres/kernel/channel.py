"""A kernel's line to its driver: one JSON message a line, and no thread, so that it can fork."""

import fcntl
import json
import os
import threading
from typing import Any

# The types of our own messages. The others are Jupyter's.
EVENT, DONE, FAULT = "chiffres_event", "chiffres_done", "chiffres_fault"


class Channel:
    def __init__(self) -> None:
        self.descriptor = self.lifeline = self._speaker = -1
        self._lock = threading.RLock()
        self._owes_answer = False

    def open(self, descriptor: int, lifeline: int) -> None:
        """Nothing comes on the lifeline but its end, whose signal kills our process group."""
        self.descriptor, self.lifeline, self._speaker = descriptor, lifeline, os.getpid()
        os.set_inheritable(descriptor, False)
        os.set_inheritable(lifeline, False)
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpgrp())
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)

    @property
    def is_ours(self) -> bool:
        """False in a worker that a chunk has forked."""
        return os.getpid() == self._speaker

    def send(self, kind: str, content: dict[str, Any], **others: object) -> None:
        if self.is_ours:
            line = json.dumps({"msg_type": kind, "content": content, **others})
            with self._lock, open(self.descriptor, "w", closefd=False) as file:
                print(line, file=file)

    def next_request(self) -> tuple[str, Any]:
        """Ends the answer to the request before. The driver sends one at a time."""
        if self._owes_answer:
            self.send(DONE, {})
        with open(self.descriptor, "rb", closefd=False) as file:
            line = file.readline() if self.is_ours else b""
        if not line:
            os._exit(0)
        self._owes_answer = True
        method, request = json.loads(line)
        return method, request


channel = Channel()


def emit(kind: str, **fields: object) -> None:
    """Apart from outputs, which a chunk may capture or clear."""
    channel.send(EVENT, {"type": kind, **fields})
