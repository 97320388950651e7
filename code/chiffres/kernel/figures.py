"""What a figure shows, in a few lines that neither styling nor the last digits change."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

DIGITS = 4
GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def series_line(kind: str, series: dict[str, Sequence[float | None]]) -> str:
    """Each series by its range, its mean, and a weighted sum that moves when any point does."""
    parts = []
    for name, cells in series.items():
        numbers = [cell for cell in cells if cell is not None and math.isfinite(cell)]
        if not numbers:
            continue
        low, high, count = min(numbers), max(numbers), len(numbers)
        mean = math.fsum(numbers) / count
        shape = math.fsum((n - mean) * math.cos(i * GOLDEN_ANGLE) for i, n in enumerate(numbers))
        # The odd factors keep round numbers away from the edges where rounding turns.
        decimals = DIGITS - 1 - math.floor(math.log10(1.0137 * max(-low, high) or 1))
        low, high, mean, shape = (
            round(n + 0.0137 * 10**-decimals, decimals) + 0.0
            for n in (low, high, mean, shape / math.sqrt(count))
        )
        spread = f"{low:g} to {high:g} (mean {mean:g}, shape {shape:g})"
        parts.append(f"{name} {spread if low != high else format(low, 'g')}")
    size = max(map(len, series.values()), default=0)
    return f"{kind} of {size}: {', '.join(parts)}"


def texts_of(figure: Any) -> list[str]:
    from matplotlib.text import Text

    return sorted({text.get_text() for text in figure.findobj(Text) if text.get_visible()} - {""})


def summary(figure: Any) -> Iterator[str]:
    texts = list(figure.texts)
    for axes in figure.axes:
        yield from _data_lines(axes)
        legends = filter(None, [axes.get_legend(), *figure.legends])
        titles = [axes.get_title(side) for side in ("left", "center", "right")]
        texts += [*titles, axes.get_xlabel(), axes.get_ylabel(), *axes.texts]
        texts += [text for legend in legends for text in legend.get_texts()]
        texts += [cell.get_text() for table in axes.tables for cell in table.get_celld().values()]
        for axis in (axes.xaxis, axes.yaxis):
            # Ticks that Matplotlib places itself follow the figure's size.
            if type(axis.get_major_locator()).__name__ in ("FixedLocator", "StrCategoryLocator"):
                texts += axis.get_ticklabels()
    words = (
        " ".join((text if isinstance(text, str) else text.get_text()).split()) for text in texts
    )
    yield "text: " + " | ".join(filter(None, words))


def _data_lines(axes: Any) -> Iterator[str]:
    import numpy as np
    from matplotlib.collections import PathCollection, QuadMesh
    from matplotlib.patches import Rectangle

    def numbers(array: Any) -> list[float]:
        return list(np.ma.filled(np.ma.asarray(array, float), np.nan).ravel().tolist())

    def points(kind: str, arrays: list[Any], **others: Any) -> str:
        xy = np.concatenate([np.reshape(numbers(array), (-1, 2)) for array in [[], *arrays]])
        series = {"x": xy[:, 0], "y": xy[:, 1], **others}
        return series_line(kind, {k: numbers(v) for k, v in series.items() if v is not None})

    for line in axes.lines:
        yield points("line", [line.get_xydata()])
    for group in axes.collections:
        if isinstance(group, PathCollection):
            yield points("points", [group.get_offsets()], colour=group.get_array())
        elif isinstance(group, QuadMesh):
            yield series_line("image", {"cells": numbers(group.get_array())})
        else:
            outlines = [path.vertices for path in group.get_paths()]
            yield points("shapes", outlines, colour=group.get_array())
    if bars := [patch for patch in axes.patches if isinstance(patch, Rectangle)]:
        sizes = {"width": [b.get_width() for b in bars], "height": [b.get_height() for b in bars]}
        yield points("bars", [bar.get_xy() for bar in bars], **sizes)
    # An arrow or a rounded box is laid out in pixels.
    drawn = [p for p in axes.patches if p not in bars and not type(p).__name__.startswith("Fancy")]
    if drawn:
        yield points(
            "shapes", [p.get_patch_transform().transform(p.get_path().vertices) for p in drawn]
        )
    for image in axes.images:
        yield series_line("image", {"cells": numbers(image.get_array())})
