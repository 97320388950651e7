"""A figure's meaning as lines of words, whichever library drew it.

    colour 1, of line "test": blue #1f77b4
    line "test" of 3: x 1, 2, 3; y 0.7, 0.9, 0.8; colour 1
    y axis stops at 0.85, and hides what is above
    text: accuracy | test

Neither a font, the figure's size nor the last digits change them. A theme changes the colours' own
lines alone, which gate/outputs.py allows for.
"""

import colorsys
import math
import re
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import batched
from typing import Literal

DIGITS, MAX_LISTED, MAX_COLOURS, TEXTS_PER_LINE = 4, 6, 8, 20
GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
# Starts each line that a lock of format 2 held for the figure. Such a lock is compared with these.
FORMAT_2 = "format 2: "
# Each with the hue at which it ends, in degrees.
HUES = {"red": 15, "orange": 45, "yellow": 70, "green": 170, "blue": 255, "purple": 295}
HUES |= {"pink": 345}
KINDS = {"plotXY": "plot", "polyline": "line", "rect": "rectangles", "rastergrob": "image"}

Cells = Sequence[float | None]


@dataclass
class Layer:
    """Marks that were drawn together, such as a line, or a cloud of points."""

    kind: str
    series: dict[str, Cells]
    label: str = ""
    # As "#rrggbb": one for all its marks, one for each, or those of its colour scale.
    colours: Sequence[str] = ()
    is_scale: bool = False
    # What else tells its marks apart, such as "size".
    styles: dict[str, Cells] = field(default_factory=dict)
    # What its series are measured in, if not in the data's units.
    unit: str = ""
    # A legend's key is placed by the font, so its colours alone count. An axis has no role.
    role: Literal["data", "key", "none"] = "data"


class _Numbers:
    """A series' finite numbers, and their statistics to DIGITS digits of the largest."""

    def __init__(self, cells: Cells) -> None:
        self.all = [cell for cell in cells if cell is not None and math.isfinite(cell)]
        low, high, count = min(self.all, default=0), max(self.all, default=0), len(self.all) or 1
        # The odd factors keep a round number from falling exactly halfway between two roundings.
        self.decimals = DIGITS - 1 - math.floor(math.log10(1.0137 * max(-low, high) or 1))
        mean = math.fsum(self.all) / count
        # A weighted sum, which moves when any point does.
        shape = math.fsum((n - mean) * math.cos(i * GOLDEN_ANGLE) for i, n in enumerate(self.all))
        self.low, self.high, root = self.rounded(low), self.rounded(high), math.sqrt(count)
        self.sums = f"(mean {self.rounded(mean):g}, shape {self.rounded(shape / root):g})"

    def rounded(self, number: float) -> float:
        return float(round(number + 0.0137 * 10**-self.decimals, self.decimals)) + 0.0

    def as_range(self) -> str:
        if self.low == self.high:
            return f"{self.low:g}"
        return f"{self.low:g} to {self.high:g} {self.sums}"

    def in_words(self) -> str:
        if self.low == self.high:
            return f"{self.low:g}"
        numbers = list(map(self.rounded, self.all))
        if len(numbers) <= MAX_LISTED:
            return ", ".join(f"{number:g}" for number in numbers)
        if numbers == sorted(numbers):
            return f"rises from {self.as_range()}"
        if numbers == sorted(numbers, reverse=True):
            return f"falls from {self.high:g} to {self.low:g} {self.sums}"
        return f"spans {self.as_range()}, highest at no. {numbers.index(self.high) + 1}"


def series_line(kind: str, series: dict[str, Cells]) -> str:
    """The line of a layer in a lock of format 2."""
    numbers = {name: _Numbers(cells) for name, cells in series.items()}
    parts = (f"{name} {each.as_range()}" for name, each in numbers.items() if each.all)
    return f"{kind} of {max(map(len, series.values()), default=0)}: {', '.join(parts)}"


def axis_lines(name: str, limits: Sequence[float], extent: Sequence[float]) -> Iterator[str]:
    """What an axis with these limits hides of data with this extent, and whether it is reversed."""
    low, high = sorted(limits)
    slack = (high - low) * 1e-6
    if limits[0] > limits[1]:
        yield f"{name} is reversed"
    if extent and extent[0] < low - slack:
        yield f"{name} starts at {low:.{DIGITS}g}, and hides what is below"
    if extent and extent[1] > high + slack:
        yield f"{name} stops at {high:.{DIGITS}g}, and hides what is above"


def _named(colour: str) -> str:
    """The colour after its name, as "blue #1f77b4". Plotly's may be a name already."""
    if not re.fullmatch(r"#[\da-f]{6}", colour):
        return colour
    hue, lightness, saturation = colorsys.rgb_to_hls(*(c / 255 for c in bytes.fromhex(colour[1:])))
    if not 0.08 < lightness < 0.95:
        return f"{'black' if lightness < 0.5 else 'white'} {colour}"
    name = next((name for name, end in HUES.items() if hue * 360 < end), "red")
    shade = "dark " if lightness < 0.25 else "light " if lightness > 0.6 else ""
    return f"{shade}{name if saturation > 0.12 else 'grey'} {colour}"


def _colouring(layer: Layer, name: str, palette: dict[str, tuple[int, str]]) -> str:
    """How the layer is coloured. Its colours join `palette`, with a number and this name."""
    counts = Counter(layer.colours)
    if len(counts) > MAX_COLOURS:
        # A colour scale whose data is gone: describe it by brightness, with the usual weights.
        channels = (bytes.fromhex(colour[1:]) for colour in layer.colours)
        lightness = [(0.299 * r + 0.587 * g + 0.114 * b) / 255 for r, g, b in channels]
        return f"lightness {_Numbers(lightness).in_words()}"
    for colour in counts:
        palette.setdefault(colour, (len(palette) + 1, name))
    numbers = _Numbers([palette[colour][0] for colour in layer.colours])
    if len(counts) == 1 or len(layer.colours) <= MAX_LISTED:
        return f"{'scale of colours' if layer.is_scale else 'colour'} {numbers.in_words()}"
    shares = ", ".join(f"{count} in colour {palette[c][0]}" for c, count in counts.items())
    return f"{shares} {numbers.sums}"


def _clauses(layer: Layer) -> Iterator[str]:
    numbers = {name: _Numbers(cells) for name, cells in (layer.series | layer.styles).items()}
    yield from (f"{name} {each.in_words()}" for name, each in numbers.items() if each.all)
    x, y = numbers.get("x"), numbers.get("y")
    if x and y and x.low < x.high and y.low < y.high and len(x.all) == len(y.all) > MAX_LISTED:
        yield f"correlation {round(statistics.correlation(x.all, y.all) + 1.37e-4, 1) + 0.0:g}"


def describe(layers: Sequence[Layer], axes: Sequence[str], texts: Sequence[str]) -> list[str]:
    """The lines of a figure that has these layers, these lines about its axes, and these texts."""
    palette: dict[str, tuple[int, str]] = {}
    lines, ranks = [], Counter[str]()
    for layer in (layer for layer in layers if layer.role != "none"):
        kind = KINDS.get(layer.kind, layer.kind) if layer.role == "data" else "legend key"
        ranks[kind] += 1
        name = f'{kind} "{layer.label}"' if layer.label else f"{kind} {ranks[kind]}"
        clauses = list(_clauses(layer)) if layer.role == "data" else []
        if layer.colours:
            clauses.append(_colouring(layer, name, palette))
        size = max(map(len, layer.series.values()), default=0)
        lines.append(f"{name} of {size}{layer.unit}: {'; '.join(clauses)}")
    colours = (f"colour {n}, of {name}: {_named(c)}" for c, (n, name) in palette.items())
    words = (f"text: {' | '.join(batch)}" for batch in batched(texts, TEXTS_PER_LINE))
    earlier = [series_line(layer.kind, layer.series) for layer in layers]
    earlier.append(f"text: {' | '.join(texts)}")
    return [*colours, *lines, *axes, *words, *(FORMAT_2 + line for line in earlier)]
