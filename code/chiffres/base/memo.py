"""The one store of answers that are kept between commands, for the tool and for a book's hooks.

Deleting the store is always safe: each answer is then computed again.
"""

import hashlib
import os
import stat
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, cast

from chiffres.base.files import TOOL, digest, file_digest, read_pickled, write_pickled

# Reading a smaller file is as quick as looking its digest up.
LARGE_BYTES = 100_000
# A file system's clock may be this coarse, and give two versions of a file one time of change.
SETTLED_SECONDS = 3
MISSING = object()


@cache
def tool_digest() -> str:
    """A digest of the tool's own source files."""
    sources = sorted(path for pattern in ("*.py", "*.R") for path in TOOL.rglob(pattern))
    return digest([file_digest(path) for path in sources])


@cache
def _software_digest() -> str:
    """A digest of the tool, of Python's version, and of the versions of the installed packages."""
    folders = (Path(folder) for folder in sys.path if folder.endswith("-packages"))
    libraries = sorted(path.name for folder in folders for path in folder.glob("*-info"))
    return digest(tool_digest(), sys.version, libraries)


class Memos:
    """Answers kept in a folder. A hook finds its project's as `project.memos`.

    A `slot` is any text that names a question. `inputs` is all that the answer depends on, as data
    that JSON can hold. The tool's code and the versions of Python's packages always count as
    inputs; a hook's own code counts only if the hook lists it.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def remembered[T](
        self,
        slot: str,
        inputs: object,
        make: Callable[[], T],
        is_kept: Callable[[T], bool] = lambda _: True,
        capacity: int = 1,
    ) -> T:
        """What `make()` returns. It is called only if no answer is stored for these inputs.

        The answer must be one that pickle can store, and is stored unless `is_kept` refuses it.
        The slot keeps its latest `capacity` answers.

            words = project.memos.remembered(
                "words of index.qmd", file_digest(path), lambda: len(path.read_text().split())
            )
        """
        if (stored := self._read(slot, inputs, capacity)) is not MISSING:
            return cast(T, stored)
        answer = make()
        if is_kept(answer):
            self._write(slot, inputs, answer, capacity)
        return answer

    def keep_written(self, slot: str, inputs: object, write: Callable[[], Iterable[Path]]) -> None:
        """Calls `write()`, unless the inputs and the files that it last wrote are unchanged.

        `write` returns the paths of those files. If it returns none, it is called each time.

            def write_logo():
                write_if_changed(logo, draw(colour))
                return [logo]

            project.memos.keep_written("logo", [colour, file_digest(Path(__file__))], write_logo)
        """
        stored = self._read(slot, inputs)
        if stored is not MISSING and stored == self._digests(stored):
            return
        # Relative names stay right in a copy of the project.
        if names := [os.path.relpath(path, self.folder) for path in write()]:
            self._write(slot, inputs, self._digests(names))

    def file_digest(self, path: Path | str, status: os.stat_result | None = None) -> str:
        """As the function `file_digest`, but a large file is read again only once it was touched.

        Pass `status` if it has just been taken.
        """
        try:
            status = status or Path(path).stat()
        except OSError:
            return file_digest(Path(path))
        if not stat.S_ISREG(status.st_mode):
            return file_digest(Path(path))
        if status.st_size < LARGE_BYTES:
            # A run may have read 100,000 small files, and this way is the quickest.
            with open(path, "rb", buffering=0) as file:  # noqa: PTH123
                return hashlib.sha256(file.read()).hexdigest()
        if time.time() - status.st_ctime < SETTLED_SECONDS:
            return file_digest(Path(path))
        # No program can set the time of change back.
        stamp = [status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns]
        return self.remembered(f"digest of {path}", stamp, lambda: file_digest(Path(path)))

    def table(self, slot: str) -> dict[str, Any]:
        """The mapping last given to `keep_table`, for small answers that are made in batches."""
        stored = self._read(slot, None)
        return {} if stored is MISSING else dict(stored)

    def keep_table(self, slot: str, answers: dict[str, Any]) -> None:
        self._write(slot, None, answers)

    def path_of(self, slot: str) -> Path:
        """The slot's file; or, if it keeps several answers, their folder.

        Quarto searches every folder of a project at each render, so there are few.
        """
        return self.folder / digest(slot)[:16]

    def _digests(self, names: Iterable[str]) -> dict[str, str]:
        return {name: self.file_digest(os.path.normpath(self.folder / name)) for name in names}

    def _read(self, slot: str, inputs: object, capacity: int = 1) -> Any:
        key, path = digest(_software_digest(), inputs), self.path_of(slot)
        return read_pickled(path / key[:24] if capacity > 1 else path, key, MISSING)

    def _write(self, slot: str, inputs: object, answer: object, capacity: int = 1) -> None:
        key, path = digest(_software_digest(), inputs), self.path_of(slot)
        # An answer that cannot be stored is computed again next time.
        with suppress(OSError, RecursionError):
            write_pickled(path / key[:24] if capacity > 1 else path, answer, key)
            # A hidden file is one that another command is still writing.
            answers = sorted(path.glob("[!.]*"), key=lambda other: -other.stat().st_mtime)
            for other in answers[capacity:]:
                other.unlink()
