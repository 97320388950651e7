"""What may be recorded as a value, and how much of it is kept."""

import math
import numbers
import os
from contextlib import suppress
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

from chiffres.base.formats import Scalar, parse_format
from chiffres.base.members import is_instance, members, why_missing
from chiffres.kernel.channel import emit
from chiffres.kernel.protocol import Recorded


def scalar(value: Any) -> Scalar:
    """The value as it is stored: one finite number of 12 significant digits, or one line of text.

    A date is text, as 2020-03-09. Raises TypeError or ValueError for anything else.
    """
    if value is not None and why_missing(value):
        raise ValueError(f"a value must be finite, and this one is {value}")
    if is_instance(value, "numpy", "generic", "ndarray") and value.dtype.kind in "mM":
        # In nanoseconds, `item` would give a bare integer.
        value = value.astype(f"{value.dtype.kind}8[us]")
    if getattr(value, "size", None) == 1 and hasattr(value, "item"):
        is_short = getattr(value, "dtype", None) in ("float16", "float32")
        # Widened as it is, 0.1015 in single precision would round down.
        value = (
            float(str(next(iter(value.flat))))
            if is_short and hasattr(value, "flat")
            else value.item()
        )
    if isinstance(value, str):
        return " ".join(value.split())
    if isinstance(value, date):
        return f"{value:%Y-%m-%d %H:%M:%S}".removesuffix(" 00:00:00")
    if isinstance(value, numbers.Integral):
        return value if isinstance(value, bool) else int(value)
    if not isinstance(value, numbers.Real | Decimal):
        kind = f"{type(value).__module__.partition('.')[0]}.{type(value).__name__}"
        raise TypeError(
            f"a value must be one number, string or date, not {kind.removeprefix('builtins.')}; "
            "to record several, use a list, a dictionary, a NumPy array or a data frame"
        )
    number = float(value)
    if not math.isfinite(number):
        raise ValueError(f"a value must be finite, and this one is {number}")
    # The last bits differ between processors, and would decide a rounding tie or a claim.
    number = float(f"{number:.12g}") if abs(number) < 10_000 else round(number, 8)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def emit_value(
    name: object,
    value: object,
    line: int,
    tolerance: object = 0,
    differs: object = "",
    format: object = "",
) -> None:
    """Sends one event for the value, or one for each member of a container."""
    try:
        found = members(str(name), value)
        missing = {key: why for key, item in found if key != name and (why := why_missing(item))}
        checked = [(member, scalar(item)) for member, item in found if member not in missing]
        if not isinstance(tolerance, int | float) or not 0 <= tolerance < math.inf:
            raise ValueError("the tolerance must be a number, zero or more")
        if not isinstance(differs, str):
            raise TypeError("'differs' must give the reason, in words")
        if differs.strip() and tolerance:
            raise ValueError("give a tolerance or 'differs', not both")
        if format and not parse_format(str(format)):
            raise ValueError(f"unknown format '{format}'")
    except (TypeError, ValueError) as error:
        raise type(error)(f"cannot record '{name}': {error}") from None
    for member, item in checked:
        event: Recorded = {
            "type": "value", "name": member, "value": item, "tolerance": tolerance, "line": line
        }  # fmt: skip
        if differs.strip():
            event["differs"] = differs.strip()
        if format:
            event["format"] = str(format)
        if member != name:
            event["of"] = str(name)
        emit(event)
    if missing:
        emit({"type": "missing", "members": missing})


def depends(path: str | os.PathLike[str]) -> None:
    """Makes the chapter run again when this file, or this folder's list of names, changes.

    Files that the code opens need no such call. Example: `depends("schema.sql")`.
    """
    # The trace sees the path being opened.
    with suppress(OSError):
        os.close(os.open(path, os.O_DIRECTORY if Path(path).is_dir() else os.O_RDONLY))
