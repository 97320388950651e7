"""Reads a Matplotlib figure: its layers, its axes and its words."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from chiffres.kernel.figure_words import MAX_COLOURS, Cells, Layer, axis_lines, describe


def texts_of(figure: Any) -> list[str]:
    from matplotlib.text import Text

    return sorted({text.get_text() for text in figure.findobj(Text) if text.get_visible()} - {""})


def summary(figure: Any) -> list[str]:
    """What the figure means, as `describe` words it."""
    texts, layers = list(figure.texts), []
    limits: list[str] = []
    for number, axes in enumerate(figure.axes, 1):
        is_data = axes.get_label() != "<colorbar>"
        for layer in _layers(axes):
            layers.append(layer if is_data else replace(layer, role="none"))
        if is_data:
            limits += _axis_lines(axes, f" of panel {number}" if number > 1 else "")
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
    return describe(layers, limits, list(filter(None, words)))


def _axis_lines(axes: Any, panel: str) -> Iterator[str]:
    for axis, is_automatic in (
        (axes.xaxis, axes.get_autoscalex_on()),
        (axes.yaxis, axes.get_autoscaley_on()),
    ):
        name = f"{axis.axis_name} axis{panel}"
        extent = [] if is_automatic else list(axis.get_data_interval())
        yield from axis_lines(name, list(axis.get_view_interval()), extent)
        if axis.get_scale() != "linear":
            yield f"{name} has a {axis.get_scale()} scale"


def _numbers(array: Any) -> list[float]:
    import numpy as np

    return list(np.ma.filled(np.ma.asarray(array, float), np.nan).ravel().tolist())


def _points(arrays: list[Any], **others: Any) -> dict[str, Cells]:
    xy = [number for array in arrays for number in _numbers(array)]
    series = {name: _numbers(cells) for name, cells in others.items() if cells is not None}
    return {"x": xy[::2], "y": xy[1::2], **series}


def _layers(axes: Any) -> Iterator[Layer]:
    from matplotlib.collections import PathCollection, QuadMesh
    from matplotlib.patches import Rectangle

    for line in axes.lines:
        yield _layer("line", _points([line.get_xydata()]), [line])
    sizes = _sizes([group for group in axes.collections if isinstance(group, PathCollection)])
    for group in axes.collections:
        if isinstance(group, PathCollection):
            series = _points([group.get_offsets()], colour=group.get_array())
            symbols = [len(path) for path in group.get_paths()]
            yield _layer("points", series, [group], size=sizes.get(group), symbol=_varying(symbols))
        elif isinstance(group, QuadMesh):
            yield _layer("image", {"cells": _numbers(group.get_array())}, [group])
        else:
            outlines = [path.vertices for path in group.get_paths()]
            widths = _numbers(group.get_linewidth())
            thickness = _varying([width / (max(widths) or 1) for width in widths])
            series = _points(outlines, colour=group.get_array())
            yield _layer("shapes", series, [group], thickness=thickness)
    if bars := [patch for patch in axes.patches if isinstance(patch, Rectangle)]:
        sides = {"width": [b.get_width() for b in bars], "height": [b.get_height() for b in bars]}
        yield _layer("bars", _points([bar.get_xy() for bar in bars], **sides), bars)
    # An arrow or a rounded box is laid out in pixels.
    others = (patch for patch in axes.patches if not isinstance(patch, Rectangle))
    if drawn := [patch for patch in others if not type(patch).__name__.startswith("Fancy")]:
        outlines = [p.get_patch_transform().transform(p.get_path().vertices) for p in drawn]
        yield _layer("shapes", _points(outlines), drawn)
    for image in axes.images:
        yield _layer("image", {"cells": _numbers(image.get_array())}, [image])


def _varying(cells: Cells) -> Cells | None:
    return cells if len(set(cells)) > 1 else None


def _sizes(clouds: list[Any]) -> dict[Any, Cells]:
    """Each cloud's point sizes, as shares of the largest, if the author made them differ."""
    from matplotlib import rcParams

    sizes = {cloud: _numbers(cloud.get_sizes()) for cloud in clouds}
    chosen = {c: each for c, each in sizes.items() if each != [rcParams["lines.markersize"] ** 2]}
    known = {size for each in chosen.values() for size in each if size >= 0}
    if len(known) < 2:
        return {}
    largest = max(known)
    return {cloud: [size / largest for size in each] for cloud, each in chosen.items()}


def _layer(
    kind: str, series: dict[str, Cells], artists: list[Any], **styles: Cells | None
) -> Layer:
    from matplotlib.colors import to_rgba_array

    first = artists[0]
    label = " ".join(str(first.get_label() or "").split()) if len(artists) == 1 else ""
    layer = Layer(kind, series, "" if label.startswith("_") else label)
    layer.role = "data" if any(artist.get_visible() for artist in artists) else "none"
    if hasattr(first, "get_array") and first.get_array() is not None:
        scale, layer.is_scale = first.get_cmap(), True
        colours = list(scale(range(scale.N) if scale.N <= MAX_COLOURS else [0.0, 1.0]))
        styles["colour limits"] = _numbers(first.get_clim())
    elif kind == "line":
        colours = list(to_rgba_array(first.get_color()))
    else:
        colours = [colour for artist in artists for colour in _fill_or_outline(artist)]
    layer.colours = ["#" + bytes(round(255 * c) for c in rgba[:3]).hex() for rgba in colours]
    styles["opacity"] = _varying([float(rgba[3]) for rgba in colours])
    layer.styles = {name: cells for name, cells in styles.items() if cells}
    return layer


def _fill_or_outline(artist: Any) -> list[Any]:
    """The colours that fill its marks. Those of their outlines if only these show, or differ."""
    import numpy as np

    fill, outline = (
        np.reshape(colours, (-1, 4)).tolist()
        for colours in (artist.get_facecolor(), artist.get_edgecolor())
    )
    if not any(rgba[3] for rgba in fill):
        return list(outline)
    outlines_differ = outline != fill and any(rgba != outline[0] for rgba in outline)
    return [*fill, *outline] if outlines_differ else list(fill)
