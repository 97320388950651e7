"""A container as the named values that it holds."""

import math
import numbers
import re
import sys
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

MAX_MEMBERS = 400


class Table(NamedTuple):
    columns: Sequence[Any]
    rows: Sequence[Sequence[Any]]
    # One key for each row, or None if the first columns name the rows.
    keys: Sequence[Any] | None


def slug(key: Any) -> str:
    """A key as it stands in a member's name: "Reste à voir" gives "reste_a_voir"."""
    if isinstance(key, tuple):
        return ".".join(map(slug, key))
    if isinstance(key, float):
        key = f"{key:.12g}"
    text = unicodedata.normalize("NFKD", str(key).lower().replace("œ", "oe"))
    text = "".join(c for c in text if not unicodedata.combining(c))
    return re.sub(r"\W+", "_", text).strip("_") or "_"


def _is_missing(value: Any) -> bool:
    pandas = sys.modules.get("pandas")
    is_nan = isinstance(value, numbers.Real) and not math.isfinite(value)
    return value is None or is_nan or bool(pandas and value is pandas.NA)


def _as_table(frame: Any) -> Table:
    is_counted = frame.index.names == [None] and set(frame.index) == set(range(len(frame)))
    rows = list(frame.itertuples(index=False, name=None))
    return Table(list(frame.columns), rows, None if is_counted else list(frame.index))


def _cells(table: Table) -> Iterator[tuple[tuple[Any, ...], Any]]:
    columns, rows = table.columns, table.rows
    keys: list[tuple[Any, ...]] = [(key,) for key in table.keys or ()]
    first = 0
    if table.keys is None:
        while len({tuple(row[:first]) for row in rows}) < len(rows) and first < len(columns):
            first += 1
        keys = [tuple(row[:first]) for row in rows]
    numeric = [
        at
        for at in range(first, len(columns))
        if any(isinstance(row[at], numbers.Real) for row in rows)
    ]
    for key, row in zip(keys, rows, strict=True):
        for at in numeric:
            yield ((*key, columns[at]) if numeric[1:] else key), row[at]


def _children(value: Any) -> Iterator[tuple[Any, Any]] | None:
    if isinstance(value, Table):
        return _cells(value)
    if hasattr(value, "itertuples"):
        return _cells(_as_table(value))
    if isinstance(value, Mapping):
        return iter(value.items())
    if isinstance(value, str) or getattr(value, "size", None) == 1:
        return None
    if hasattr(value, "items"):
        return ((key, item) for key, item in value.items())
    if isinstance(value, Sequence) or getattr(value, "shape", ()) != ():
        return enumerate(value, 1)
    return None


def _members(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    children = _children(value)
    if children is None:
        yield name, value
    for key, child in children or ():
        if not _is_missing(child):
            yield from _members(name if key == () else f"{name}.{slug(key)}", child)


def members(name: str, value: Any) -> list[tuple[str, Any]]:
    """Each value in a mapping, a sequence or a table, with its name. A single value gives itself.

    Example: `members("auc", {"Forêt": 0.7})` gives `[("auc.foret", 0.7)]`.
    """
    found = []
    for member in _members(name, value):
        found.append(member)
        if len(found) > MAX_MEMBERS:
            raise ValueError(f"it holds more than {MAX_MEMBERS} values")
    if not found:
        raise ValueError("it holds no value")
    return found
