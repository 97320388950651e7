"""A kernel's connection to its driver. It uses no thread, so that the kernel can fork."""

import fcntl
import json
import os
import threading
from collections.abc import Mapping
from typing import Any

from chiffres.kernel.protocol import DONE, EVENT, CanFork, Event, KernelReport, Resumed


class Channel:
    def __init__(self) -> None:
        self.descriptor = self.parent_pipe = self._owner = -1
        self._lock = threading.RLock()
        self._owes_answer = False

    def open(self, descriptor: int, parent_pipe: int) -> None:
        """Requests and answers go through `descriptor`.

        Nothing is written to `parent_pipe`. It closes when the driver dies, and the signal that
        this raises kills the kernel with all that it started.
        """
        self.descriptor, self.parent_pipe, self._owner = descriptor, parent_pipe, os.getpid()
        os.set_inheritable(descriptor, False)
        os.set_inheritable(parent_pipe, False)
        fcntl.fcntl(parent_pipe, fcntl.F_SETOWN, -os.getpgrp())
        fcntl.fcntl(parent_pipe, fcntl.F_SETFL, os.O_ASYNC)

    @property
    def is_ours(self) -> bool:
        """False in a worker that a chunk has forked."""
        return os.getpid() == self._owner

    def send(self, kind: str, content: Mapping[str, Any], **others: object) -> None:
        """Sends one message. In a forked worker it does nothing."""
        if self.is_ours:
            line = json.dumps({"msg_type": kind, "content": content, **others})
            with self._lock, open(self.descriptor, "w", closefd=False) as file:
                print(line, file=file)

    def next_request(self) -> tuple[str, Any]:
        """Ends the answer to the last request, and waits for the next. Exits if there is none."""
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


def emit(event: Event | KernelReport | CanFork | Resumed) -> None:
    """Sends an event. It is not a Jupyter output, which a chunk could capture or clear."""
    channel.send(EVENT, event)
