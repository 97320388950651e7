"""A copy of the book, ours or stock's, and the commands that its author types."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from bench.edits import Edit
from bench.measure import MARK, Cost, Failure, measure, started_for
from bench.stock import DAEMON_SECONDS, Setup, make_stock
from chiffres.book.contents import Book

NOT_COPIED = (".git", ".*_cache", ".chiffres", ".quarto", "_freeze", "_book")
GRACE_SECONDS = 5
# Stock's way to the book's two PDFs. Quarto has moved the figures to the output folder.
BOTH_EDITIONS = """
quarto render
(cd _book && find . -name figure-typst -exec cp -r --parents {} .. ';')
quarto typst compile --root . --input reading=r --font-path theme/vendor/pdf index.typ _book/r.pdf
"""


@dataclass
class Side:
    folder: Path

    @property
    def environment(self) -> dict[str, str]:
        """As `./livre run` would set it in this copy."""
        code = self.folder / "code"
        path = {"PYTHONPATH": str(code)} if code.is_dir() else {}
        # An author's machine: in CI there would be no checkpoint.
        variables = {name: text for name, text in os.environ.items() if name != "CI"}
        return variables | path | {MARK: str(self.folder)}

    def run(self, *command: str) -> Cost:
        # A pipe would stay open for as long as a daemon lives.
        with tempfile.TemporaryFile("w+", errors="replace") as log:

            def work() -> None:
                if subprocess.call(
                    command,
                    cwd=self.folder,
                    env=self.environment,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                ):
                    log.seek(0)
                    raise Failure(f"{' '.join(command)} failed:\n{log.read()[-3000:].strip()}")

            return measure(work, self.folder)

    def render(self) -> Cost:
        return self.run("quarto", "render")

    def build(self) -> Cost:
        return self.run("./livre", "build")

    def site(self) -> Cost:
        return self.run("./livre", "build", "--to", "html")

    def page(self, chapter: str) -> Cost:
        return self.run("quarto", "render", chapter, "--to", "html")

    def html(self, chapter: str) -> bytes:
        return (self.folder / "_book" / chapter).with_suffix(".html").read_bytes()

    def after(self, edits: Sequence[Edit], command: Callable[[], Cost] | None = None) -> Cost:
        """Edit a chapter, then time `command`, or its page. Edits stay, so nothing runs twice."""
        words = [edit.apply(self.folder) for edit in edits]
        cost = command() if command else self.page(edits[0].chapter)
        for edit, word in zip(edits, words, strict=True):
            edit.verify(word, self.html(edit.chapter))
        return cost

    def stop(self) -> None:
        try:
            self.run("chiffres", "stop")
        finally:
            self.end_processes()

    def end_processes(self) -> None:
        for end in (psutil.Process.terminate, psutil.Process.kill):
            processes = list(started_for(self.folder))
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    end(process)
            psutil.wait_procs(processes, GRACE_SECONDS)


class Stock(Side):
    @property
    def environment(self) -> dict[str, str]:
        pythons = dict.fromkeys(("QUARTO_PYTHON", "RETICULATE_PYTHON"), sys.executable)
        # Where Quarto notes its daemons, which cannot tidy up when they are killed.
        return super().environment | pythons | {"XDG_RUNTIME_DIR": str(self.folder.parent)}

    def render(self) -> Cost:
        return self.run("sh", "-ec", BOTH_EDITIONS)

    def build(self) -> Cost:
        return self.render()

    def site(self) -> Cost:
        # Without the flag, a render of many files turns the daemon off.
        return self.run("quarto", "render", "--to", "html", "--execute-daemon", str(DAEMON_SECONDS))

    def stop(self) -> None:
        self.end_processes()


@contextmanager
def temporary(kind: type[Side]) -> Iterator[Side]:
    """A folder yet to be made. It goes at the end, with every process started for it."""
    with tempfile.TemporaryDirectory(prefix="bench-") as scratch:
        side = kind(Path(scratch, "book").resolve())
        try:
            yield side
        finally:
            if side.folder.exists():
                side.stop()


@contextmanager
def copy_of(book: Book, stock: Setup | None = None) -> Iterator[Side]:
    """With its data sets, and no cache or output."""
    with temporary(Stock if stock else Side) as side:
        shutil.copytree(book.project.root, side.folder, ignore=shutil.ignore_patterns(*NOT_COPIED))
        if stock:
            make_stock(book, side.folder, stock)
        yield side
