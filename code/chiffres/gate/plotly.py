"""Reads a Plotly figure from the script that draws it."""

import json
import re
from array import array
from base64 import b64decode
from collections.abc import Iterator
from typing import Any

from chiffres.kernel.figure_words import FORMAT_2, Layer, axis_lines, describe, series_line

CALL = re.compile(r'Plotly\.newPlot\(\s*"[^"]*",\s*(?=\[)')
# Plotly's names for the types of its binary arrays, with those of Python's `array`.
PACKED = dict(zip(("i1", "u1", "i2", "u2", "i4", "u4", "f4", "f8"), "bBhHiIfd", strict=True))
DATA = ("x", "y", "z", "values", "labels", "text", "name")
STYLES = ("color", "colors", "size", "opacity", "symbol")


def _cells(cells: Any) -> Any:
    if isinstance(cells, dict) and cells.get("dtype") in PACKED:
        return array(PACKED[cells["dtype"]], b64decode(cells["bdata"])).tolist()
    return cells


def _are_numbers(cells: Any) -> bool:
    return isinstance(cells, list) and all(isinstance(cell, int | float) for cell in cells)


def _format_2_lines(traces: list[Any]) -> Iterator[str]:
    for trace, key in ((trace, key) for trace in traces for key in DATA):
        if _are_numbers(cells := _cells(trace.get(key))):
            yield FORMAT_2 + series_line(str(trace.get("type")), {key: cells})
        elif cells is not None:
            yield f"{FORMAT_2}{trace.get('type')} {key}: {cells}"


def _layer(trace: Any, layout: Any, lines: list[str]) -> Layer:
    """The trace's numbers and its colours. Each of its other lists is added to `lines`."""
    layer = Layer(str(trace.get("type")), {}, str(trace.get("name", "")))
    marker = trace.get("marker", {})
    lists = {key: trace.get(key) for key in DATA if key != "name"}
    lists |= {key: marker[key] for key in STYLES if isinstance(marker.get(key), list | dict)}
    for key, cells in zip(lists, map(_cells, lists.values()), strict=True):
        if _are_numbers(cells):
            layer.series[key] = cells
        elif cells is not None:
            lines.append(f"{layer.kind} {key}: {cells}")
    scale = trace | marker
    scale |= layout.get(scale.get("coloraxis"), {})
    if isinstance(colour := marker.get("color") or trace.get("line", {}).get("color"), str):
        layer.colours = [colour.lower()]
    elif isinstance(steps := scale.get("colorscale"), list):
        ends = [steps[0][1].lower(), steps[-1][1].lower()]
        layer.colours, layer.is_scale = ends[::-1] if scale.get("reversescale") else ends, True
        layer.styles = {"colour limits": [scale.get(k) for k in ("cmin", "cmax", "zmin", "zmax")]}
    return layer


def plotly_lines(html: str) -> list[str]:
    """The figure that this HTML draws, as `describe` words it. Empty if it draws none."""
    if not (call := CALL.search(html)):
        return []
    traces, end = json.JSONDecoder().raw_decode(html, call.end())
    layout = json.JSONDecoder().raw_decode(html, html.index("{", end))[0]
    lines: list[str] = []
    layers = [_layer(trace, layout, lines) for trace in traces]
    for axis in "xy":
        settings = layout.get(f"{axis}axis", {})
        cells = [
            cell for layer in layers for cell in layer.series.get(axis, ()) if cell is not None
        ]
        if settings.get("type") == "log":
            lines.append(f"{axis} axis has a log scale, with limits {settings.get('range')}")
        elif _are_numbers(limits := settings.get("range")) and len(limits) == 2:
            lines += axis_lines(f"{axis} axis", limits, [min(cells), max(cells)] if cells else [])
    current = (line for line in describe(layers, lines, []) if not line.startswith(FORMAT_2))
    return [*current, *_format_2_lines(traces)]
