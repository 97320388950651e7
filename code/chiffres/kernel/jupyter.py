"""ipykernel, without the sockets and threads that a fork would lose.

This file holds every use of ipykernel's private code. Tried with ipykernel 7.4.0.
"""

import asyncio
import base64
import codecs
import io
import os
import selectors
import sys
import tempfile
import threading
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from ipykernel.ipkernel import IPythonKernel
from ipykernel.kernelapp import IPKernelApp
from jupyter_client.session import Session

from chiffres.kernel.channel import channel

FLUSH_CHARACTERS = 65_536


class _Relay(Session):
    """Sends Jupyter's messages through our channel, in place of its sockets."""

    def send(  # type: ignore[override]
        self, _socket: object, message: Any, content: Any = None, *_: Any, **parts: Any
    ) -> None:
        kind = message if isinstance(message, str) else message["header"]["msg_type"]
        content = content if isinstance(message, str) else message["content"]
        buffers = [base64.b64encode(buffer).decode() for buffer in parts.get("buffers") or ()]
        kernel: Any = IPythonKernel.instance()
        parent = {"msg_id": kernel.get_parent().get("header", {}).get("msg_id")}
        channel.send(kind, self.unpack(self.pack(content)), buffers=buffers, parent_header=parent)


class _Stream(io.TextIOBase):
    """sys.stdout or sys.stderr. It also passes on what compiled code and other programs print.

    The driver has sent that descriptor to a file, which this reads before each write.
    """

    encoding = "UTF-8"

    def __init__(self, name: str, descriptor: int, session: Session) -> None:
        self.name, self._descriptor, self._session = name, descriptor, session
        self._others = os.open(Path(tempfile.gettempdir()).with_name(name), os.O_RDONLY)
        self._nowhere = os.open(os.devnull, os.O_WRONLY)
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._held, self._lock = io.StringIO(), threading.RLock()

    def fileno(self) -> int:
        """As in Jupyter, what is written there is not an output."""
        return self._nowhere

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text)}")
        if not channel.is_ours:
            os.write(self._descriptor, text.encode(errors="replace"))
            return len(text)
        with self._lock:
            self._take_others()
            self._held.write(text)
            if self._held.tell() > FLUSH_CHARACTERS:
                self.flush()
        return len(text)

    def flush(self) -> None:
        if channel.is_ours:
            with self._lock:
                self._take_others()
                text, self._held = self._held.getvalue(), io.StringIO()
                if text:
                    self._session.send(None, "stream", {"name": self.name, "text": text})

    def _take_others(self) -> None:
        while data := os.read(self._others, FLUSH_CHARACTERS):
            self._held.write(self._decode(data))

    def skip_others(self) -> None:
        """Passes over what other programs have printed so far, as a resumed kernel must."""
        os.lseek(self._others, 0, os.SEEK_END)


class _App(IPKernelApp):
    def _nothing(self, *_: Any, **__: Any) -> None:
        pass

    init_connection_file = init_poller = init_sockets = init_heartbeat = _nothing
    write_connection_file = log_connection_info = init_signal = _nothing

    def init_io(self) -> None:
        self.session = _Relay(parent=self)
        sys.stdout = _Stream("stdout", 1, self.session)
        sys.stderr = _Stream("stderr", 2, self.session)
        self.patch_io()  # type: ignore[no-untyped-call]

    def init_kernel(self) -> None:
        # The kernel would load a debugger, which is a third of its start.
        sys.modules["debugpy"] = None  # type: ignore[assignment]
        self.kernel = IPythonKernel.instance(
            parent=self, session=self.session, log=self.log, profile_dir=self.profile_dir
        )
        del sys.modules["debugpy"]
        self.kernel.shell_channel_thread = SimpleNamespace(parent_thread=None)


class Jupyter:
    """One IPython kernel, which runs code in the calling thread. Make one for each process."""

    def __init__(self) -> None:
        # The default loop's epoll would be shared with every fork.
        loop = asyncio.SelectorEventLoop(selectors.PollSelector())
        asyncio.set_event_loop(loop)
        self._runner = asyncio.Runner(loop_factory=lambda: loop)
        app: Any = _App.instance()
        app.initialize(["--HistoryManager.enabled=False"])
        self.kernel, self._requests = app.kernel, 0
        self.shell = app.shell
        self.streams: list[Any] = [sys.stdout, sys.stderr]

    def run(self, code: str, is_cell: bool) -> dict[str, Any]:
        """Returns Jupyter's reply. Code that is not a cell shows nothing, and is not counted."""
        self._requests += 1
        request = self.kernel.session.msg("execute_request")
        request["header"]["msg_id"] = str(self._requests)
        return self._runner.run(self._run(code, is_cell, request))

    async def _run(self, code: str, is_cell: bool, request: dict[str, Any]) -> dict[str, Any]:
        self.kernel.set_parent([], request, "shell")
        reply = await self.kernel.do_execute(code, silent=not is_cell, store_history=is_cell)
        for stream in (sys.stdout, sys.stderr, *self.streams):
            stream.flush()
        if self.shell.exit_now:
            os._exit(0)
        return dict(reply)
