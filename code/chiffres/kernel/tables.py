"""The book's number format, for the data frames of a table chunk."""

import math
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from chiffres.base.formats import display
from chiffres.kernel.recording import scalar

DECIMALS = 4


def column_texts(cells: Iterable[float | None], lang: str) -> list[str]:
    """Whole numbers are not grouped: a column of them may hold years or postcodes."""
    column = [math.nan if cell is None else cell for cell in cells]
    numbers = [Decimal(str(scalar(cell))) for cell in column if math.isfinite(cell)]
    decimals = min(DECIMALS, max((-int(n.as_tuple().exponent) for n in numbers), default=0))

    def text_of(cell: float) -> str:
        if not math.isfinite(cell):
            return {math.inf: "∞", -math.inf: "−∞"}.get(cell, "")
        is_tiny = abs(cell) < 1e-3 and round(cell, DECIMALS) != cell
        spec = "sci1" if is_tiny else f"dec{decimals}" if decimals > 0 else "plain"
        return display(scalar(cell), spec, lang)

    return [text_of(cell) for cell in column]


def pandas_table(data: Any, lang: str) -> str:
    frame = data.to_frame() if data.ndim == 1 else data.copy()
    for position, kind in enumerate(frame.dtypes):
        if kind.kind == "f":
            cells = frame.iloc[:, position].to_numpy(float, na_value=math.nan).tolist()
            frame.isetitem(position, column_texts(cells, lang))
    return str(frame.to_html(na_rep=""))
