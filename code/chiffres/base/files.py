"""Reading and writing files the same way everywhere."""

import hashlib
import json
import os
import pickle
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import Any

from chiffres.base.findings import BookError, Place

VERSION = "0.3.0"
TOOL = Path(__file__).resolve().parents[1]
# A wheel carries the Quarto extension inside the package; a checkout has it beside `code/`.
_PACKAGED = TOOL / "extension"
EXTENSION = _PACKAGED if _PACKAGED.is_dir() else TOOL.parent.parent / "_extensions/chiffres"
MAX_SOURCE_BYTES = 5_000_000
ABSENT = "absent"
# Left out when a folder's names are compared, since builds and git make them.
BUILD_PRODUCTS = {".git", ".gitignore", ".quarto", ".chiffres", "__pycache__", "_book", "_site"}
BUILD_PRODUCTS |= {"chiffres.lock", "chiffres.frozen", "chiffres-results", ".gitattributes"}


class Folders:
    """`path in Folders(a, b)` says whether the path is one of these folders, or lies in one.

    It compares names, and does not look at the disk.
    """

    def __init__(self, *folders: Path | str) -> None:
        self._prefixes = tuple(f"{folder}/" for folder in folders)

    def __contains__(self, path: Path | str) -> bool:
        return f"{path}/".startswith(self._prefixes)


def read_text(root: Path, name: str) -> str:
    """The text of `root / name`, the same whatever its line ends, BOM or encoding of accents.

    Raises BookError if it is missing, too large or not UTF-8.
    Example: `read_text(project.root, "chapters/one.qmd")`.
    """
    path = root / name
    try:
        if path.stat().st_size > MAX_SOURCE_BYTES:
            raise BookError(Place(name), "this file is over the limit of 5 MB", "split it")
        return unicodedata.normalize("NFC", path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BookError(Place(name, line), "this file is not UTF-8", "save it as UTF-8") from None
    except OSError as error:
        raise BookError(Place(name), f"cannot read this file: {error.strerror}") from None


def write_if_changed(path: Path, content: str | bytes) -> None:
    """Writes the file whole or not at all, with its folders. An equal file is left untouched.

    Example: `write_if_changed(project.root / "data/table.csv", frame.to_csv())`.
    """
    data = content.encode() if isinstance(content, str) else content
    if path.is_file() and path.read_bytes() == data:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def write_pickled(path: Path, value: object, key: str) -> None:
    """Stores a value for `read_pickled`. `key` stands for all that the value depends on."""
    content = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    write_if_changed(path, _checksum(content, key) + b"\n" + content)


def read_pickled(path: Path, key: str, default: Any = None) -> Any:
    """The stored value; `default` if the file is missing, damaged, or has another key."""
    with suppress(OSError):
        checksum, _, content = path.read_bytes().partition(b"\n")
        if checksum == _checksum(content, key):
            return pickle.loads(content)
    return default


def _checksum(content: bytes, key: str) -> bytes:
    return hashlib.sha256(key.encode() + content).hexdigest().encode()


def digest(*parts: object) -> str:
    """The SHA-256 of these values, which JSON must be able to hold."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def file_digest(path: Path) -> str:
    """The SHA-256 of a file's bytes or of a folder's names, or "absent" if nothing is there.

    Example: `file_digest(project.root / "data.csv") == EXPECTED_SHA256`.
    """
    if path.is_dir():
        return digest(sorted(name for name in os.listdir(path) if name not in BUILD_PRODUCTS))  # noqa: PTH208
    if not path.is_file():
        return ABSENT
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
