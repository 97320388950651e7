"""A container as the named values that it holds."""

import math
import numbers
import re
import sys
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

MAX_MEMBERS = 400


class Table(NamedTuple):
    columns: Sequence[Any]
    rows: Sequence[Sequence[Any]]
    # One key for each row, or None if the first columns name the rows.
    keys: Sequence[Any] | None


class Pairs(NamedTuple):
    """R's vector or list, whose names may repeat."""

    keys: Sequence[Any]
    items: Sequence[Any]


def is_instance(value: Any, module: str, *classes: str) -> bool:
    """Whether the value is of one of this module's classes. It never imports the module."""
    loaded = sys.modules.get(module)
    return bool(loaded) and isinstance(value, tuple(getattr(loaded, name) for name in classes))


def slug(key: Any) -> str:
    """A key as it stands in a member's name: "Reste à voir" gives "reste_a_voir"."""
    if isinstance(key, tuple):
        return ".".join(map(slug, key))
    if isinstance(key, float):
        key = f"{key:.12g}"
    text = unicodedata.normalize("NFKD", str(key).lower().replace("œ", "oe"))
    text = "".join(c for c in text if not unicodedata.combining(c))
    return re.sub(r"\W+", "_", text).strip("_") or "_"


def why_missing(value: Any) -> str:
    """The word "missing" for None, NaN and their like, "infinite" for an infinity, or else ""."""
    if isinstance(value, float | Decimal) or is_instance(value, "numpy", "floating"):
        return "missing" if math.isnan(value) else "infinite" if math.isinf(value) else ""
    is_missing = value is None or type(value).__name__ in ("NAType", "NaTType", "MaskedConstant")
    return "missing" if is_missing else ""


def polars_cells(column: Any) -> list[Any]:
    """The cells of a Polars Series. As in pandas, a missing number is NaN."""
    if column.dtype.is_float():
        # Through text, or 0.1015 in single precision would round down.
        return [float(cell or "nan") for cell in column.cast(str).to_list()]
    missing = math.nan if column.dtype.is_numeric() else None
    return [missing if cell is None else cell for cell in column.to_list()]


def _polars_table(frame: Any) -> Table:
    columns = map(polars_cells, frame.get_columns())
    return Table(frame.columns, list(zip(*columns, strict=True)), None)


def _pandas_table(frame: Any) -> Table:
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
        if any(isinstance(row[at], numbers.Real | Decimal) for row in rows)
    ]
    for key, row in zip(keys, rows, strict=True):
        for at in numeric:
            yield ((*key, columns[at]) if numeric[1:] else key), row[at]


def _children(value: Any) -> Iterator[tuple[Any, Any]] | None:
    """A container's keys and members. None for any other value, or an unknown container."""
    if isinstance(value, Table):
        return _cells(value)
    if isinstance(value, Pairs):
        return zip(value.keys, value.items, strict=True)
    if is_instance(value, "pandas", "DataFrame"):
        return _cells(_pandas_table(value))
    if is_instance(value, "polars", "DataFrame"):
        return _cells(_polars_table(value))
    if is_instance(value, "polars", "Series"):
        cells = polars_cells(value)
        return enumerate(cells, 1) if len(cells) != 1 else iter([((), cells[0])])
    if isinstance(value, Mapping):
        return iter(value.items())
    if isinstance(value, str | bytes) or getattr(value, "size", None) == 1:
        return None
    if is_instance(value, "pandas", "Series"):
        return zip(value.index, value, strict=True)
    if is_instance(value, "numpy", "matrix"):
        return enumerate(value.A, 1)
    is_array = is_instance(value, "numpy", "ndarray") or is_instance(value, "pandas", "Index")
    is_array |= is_instance(value, "pandas.api.extensions", "ExtensionArray")
    return enumerate(value, 1) if is_array or isinstance(value, Sequence) else None


def _members(name: str, keys: str, value: Any) -> Iterator[tuple[str, str, Any]]:
    """Each member's name, its keys as the author would write them, and its value."""
    children = _children(value)
    if children is None:
        yield name, keys, value
        return
    for key, child in children:
        if isinstance(key, tuple) and not key:
            yield from _members(name, keys, child)
        else:
            written = ", ".join(map(str, key)) if isinstance(key, tuple) else key
            yield from _members(f"{name}.{slug(key)}", f"{keys}[{written}]", child)


def members(name: str, value: Any) -> list[tuple[str, Any]]:
    """Each value in a mapping, a sequence or a table, with its name. A single value gives itself.

    Missing members are listed too. Raises ValueError if two members would have one name.
    Example: `members("auc", {"Forêt": 0.7})` gives `[("auc.foret", 0.7)]`.
    """
    found, keys_of, count = [], dict[str, str](), 0
    for member, keys, item in _members(name, "", value):
        if member in keys_of:
            raise ValueError(
                f"its members {keys_of[member]} and {keys} would both be named '{member}'; "
                "give them keys that differ by a letter or a digit, as 'minus_1' and '1'"
            )
        keys_of[member] = keys
        found.append((member, item))
        count += not why_missing(item)
        if count > MAX_MEMBERS:
            raise ValueError(f"it holds more than {MAX_MEMBERS} values")
    if not count and name not in keys_of:
        raise ValueError("it holds no value")
    return found
