"""The book's number format, for the data frames of a table chunk."""

import html
import math
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from chiffres.base.formats import display
from chiffres.base.members import polars_cells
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


def polars_table(data: Any, lang: str) -> str:
    """The table that pandas would give, without row numbers. It needs neither pandas nor Arrow."""

    def texts(column: Any) -> list[str]:
        if column.dtype.is_float():
            return column_texts(polars_cells(column), lang)
        return ["" if cell is None else str(cell) for cell in column.to_list()]

    def row(tag: str, cells: Iterable[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{html.escape(cell)}</{tag}>' for cell in cells)}</tr>"

    columns = data.get_columns() if len(data.shape) == 2 else [data]
    head = row("th", (column.name for column in columns))
    body = "\n".join(row("td", cells) for cells in zip(*map(texts, columns), strict=True))
    return f'<table class="dataframe">\n<thead>{head}</thead>\n<tbody>\n{body}\n</tbody>\n</table>'
