"""Answers that are kept between commands, each under a digest of all that it was made from."""

import hashlib
import json
import os
import pickle
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import cast

from chiffres.base.files import (
    TOOL,
    digest,
    file_digest,
    read_checked,
    write_checked,
    write_if_changed,
)

# Smaller files are read as quickly as they are looked up.
LARGE_BYTES = 100_000
# A file system's clock may be this coarse, and give two versions of a file one time of change.
SETTLED_SECONDS = 3


@cache
def tool_digest() -> str:
    sources = sorted(path for pattern in ("*.py", "*.R") for path in TOOL.rglob(pattern))
    return digest([file_digest(path) for path in sources])


@cache
def _makers() -> str:
    """This tool and its libraries, whose folders have their versions in their names."""
    folders = (Path(folder) for folder in sys.path if folder.endswith("-packages"))
    libraries = sorted(path.name for folder in folders for path in folder.glob("*-info"))
    return digest(tool_digest(), sys.version, libraries)


class Memos:
    def __init__(self, state_dir: Path) -> None:
        self.folder = state_dir / "memos"

    def remembered[T](
        self,
        slot: str,
        inputs: object,
        make: Callable[[], T],
        is_kept: Callable[[T], bool] = lambda _: True,
    ) -> T:
        """A slot holds its last answer only."""
        path, key = self.folder / digest(slot)[:24], digest(_makers(), slot, inputs)
        if content := read_checked(path, key):
            return cast(T, pickle.loads(content))
        answer = make()
        if is_kept(answer):
            with suppress(OSError, RecursionError):
                write_checked(path, pickle.dumps(answer, pickle.HIGHEST_PROTOCOL), key)
        return answer


class Digests:
    """As `file_digest`. A large file is read again once the system says that it was touched."""

    def __init__(self, state_dir: Path) -> None:
        self.path, self.has_news = state_dir / "digests.json", False
        self.known: dict[str, list[str]] = {}
        with suppress(OSError, ValueError, TypeError):
            self.known = dict(json.loads(self.path.read_bytes()))

    def of(self, path: Path) -> str:
        return self.of_file(str(path), path.stat()) if path.is_file() else file_digest(path)

    def of_file(self, path: str, status: os.stat_result) -> str:
        """For a regular file whose status has just been taken."""
        if status.st_size < LARGE_BYTES:
            with open(path, "rb", buffering=0) as file:  # noqa: PTH123
                return hashlib.sha256(file.read()).hexdigest()
        if time.time() - status.st_ctime < SETTLED_SECONDS:
            return file_digest(Path(path))
        # No program can set the time of change back.
        stamp = f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        if self.known.get(path, [])[:1] != [stamp]:
            self.known[path], self.has_news = [stamp, file_digest(Path(path))], True
        return self.known[path][1]

    def save(self) -> None:
        if self.has_news:
            kept = {name: each for name, each in self.known.items() if os.path.lexists(name)}
            with suppress(OSError):
                write_if_changed(self.path, json.dumps(kept))
            self.has_news = False
