"""`quarto preview` as a browser meets it: from the save to the order to reload, and the page."""

import os
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path

from websocket import WebSocket, WebSocketException, WebSocketTimeoutException, create_connection

from bench.edits import Edit
from bench.measure import Cost, Failure, measure
from bench.sides import Side

HOST = "127.0.0.1"
PATIENCE_SECONDS, QUIET_SECONDS = 300, 1.5


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


@contextmanager
def serving(side: Side) -> Iterator[int]:
    with socket.create_server((HOST, 0)) as free:
        port = free.getsockname()[1]
    command = ["quarto", "preview", "--no-browser", "--host", HOST, "--port", str(port)]
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        server = subprocess.Popen(
            command,
            cwd=side.folder,
            env=side.environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        try:
            deadline = time.monotonic() + PATIENCE_SECONDS
            while not _listens(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise Failure("it did not start")
                time.sleep(0.2)
            yield port
        except (Failure, OSError, WebSocketException) as error:
            log.seek(0)
            raise Failure(f"quarto preview: {error}\n{log.read()[-3000:].strip()}") from None
        finally:
            with suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGTERM)
            server.wait()


def _fetch(port: int, chapter: str) -> bytes:
    with closing(HTTPConnection(HOST, port, timeout=PATIENCE_SECONDS)) as connection:
        connection.request("GET", f"/{Path(chapter).with_suffix('.html')}")
        return connection.getresponse().read()


def _wait_for_quiet(channel: WebSocket) -> None:
    """So that no save is charged with a render that was under way."""
    is_rendering = False
    with suppress(WebSocketTimeoutException):
        while True:
            channel.settimeout(PATIENCE_SECONDS if is_rendering else QUIET_SECONDS)
            if (message := str(channel.recv())).startswith("render:"):
                is_rendering = message.startswith("render:start")
    channel.settimeout(PATIENCE_SECONDS)


def save_to_reload(side: Side, port: int, edit: Edit) -> Cost:
    def work() -> None:
        word = edit.apply(side.folder)
        while not (message := str(channel.recv())).startswith("reload"):
            if message == "render:stop:false":
                raise Failure("the render failed")
        edit.verify(word, _fetch(port, edit.chapter))

    # Given a socket, the client looks for no proxy.
    direct = socket.create_connection((HOST, port))
    with closing(create_connection(f"ws://{HOST}:{port}/", socket=direct)) as channel:
        _fetch(port, edit.chapter)
        _wait_for_quiet(channel)
        cost = measure(work, side.folder)
        _wait_for_quiet(channel)
    return cost
