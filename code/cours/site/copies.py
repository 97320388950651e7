"""Files that are copied or made again only when their sources have changed."""

import os
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from chiffres import Memos, write_if_changed


def _state(path: Path) -> list[int]:
    """The file is opened, though not read, so that a traced build knows that it depends on it."""
    with path.open("rb") as file:
        status = os.fstat(file.fileno())
    return [status.st_size, status.st_mtime_ns]


def copy(source: Path, target: Path) -> None:
    with suppress(FileNotFoundError):
        if _state(source) == _state(target):
            return
    target.parent.mkdir(parents=True, exist_ok=True)
    # Its date is set last, so a copy that was cut short is made again.
    shutil.copy2(source, target)


def make(
    memos: Memos, target: Path, sources: Iterable[Path], content: Callable[[], str | bytes]
) -> None:
    """Writes `content()` to the target, unless the target and the sources are unchanged."""

    def write() -> list[Path]:
        write_if_changed(target, content())
        return [target]

    memos.keep_written(f"made {target.name}", [_state(path) for path in sources], write)
