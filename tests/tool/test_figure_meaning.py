"""A figure is locked with what it means: what carries or hides data counts, and a theme does not."""

import re

import pytest

from chiffres.gate.changes import changed_lines
from chiffres.gate.outputs import means_the_same
from chiffres.kernel.figure_words import FORMAT_2, Layer, describe
from scratch import Scratch, py, r

PYTHON = """
import json, matplotlib.pyplot as plt, numpy as np, plotly.express as px
v, theme = json.load(open("v")), json.load(open("theme"))
flip = v[0] > v[1]
if theme:
    plt.style.use("ggplot")
    plt.rcParams.update({"font.family": "serif", "font.size": 15, "lines.markersize": 9, "image.cmap": "magma"})
    px.defaults.template = "ggplot2"
"""
R = """
library(ggplot2)
v <- jsonlite::fromJSON("v"); flip <- v[1] > v[2]
d <- data.frame(k = c("a", "b"), v = v)
if (jsonlite::fromJSON("theme")) {
  theme_set(theme_classic(16, "serif")); palette("Dark 2")
  setHook("before.plot.new", \\() par(family = "serif", cex = 1.3))
}
"""
# Each says something else once the two numbers of `v` trade places, and no mark moves.
IN_PYTHON = {
    "classes": 'plt.scatter([0, 1], [0, 1], c=["red" if x > 5 else "blue" for x in v])',
    "bubbles": "plt.scatter([0, 1], [0, 1], s=[50 * x for x in v])",
    "bubbles-one-by-one": "for i, x in enumerate(v): plt.scatter(i, i, s=50 * x)",
    "opacity": "plt.scatter([0, 1], [0, 1], alpha=[x / 10 for x in v])",
    "heatmap": "plt.imshow([v]); plt.colorbar()",
    "scale-reversed": 'plt.pcolormesh([[1, 2]], cmap="viridis_r" if flip else "viridis")',
    "scale-cut": "plt.imshow([[1, 9]], vmax=v[1] + 1)",
    "swapped": 'plt.plot([1, 2], c=f"C{+flip}", label="a"); plt.plot([2, 1], c=f"C{1 - flip}", label="b")',
    "alert": 'plt.bar(["a", "b"], [1, 2], color=["grey", "red" if flip else "green"])',
    "clipped": "plt.plot([1, 5]); plt.ylim(0, v[1] + 1)",
    "bars-cut": 'plt.bar(["a", "b"], [10, 11]); plt.ylim(v[0] - 1, 12)',
    "upside-down": "plt.plot([1, 5]); plt.gca().yaxis.set_inverted(flip)",
    "plotly-size": "px.scatter(x=[0, 1], y=[0, 1], size=v).show()",
    "plotly-colour": "px.scatter(x=[0, 1], y=[0, 1], color=v).show()",
    "plotly-clipped": "px.line(y=[1, 5], range_y=[0, v[1] + 1]).show()",
}
IN_R = {
    "gg-fill": 'ggplot(d, aes(k, "row", fill = v)) + geom_tile()',
    "gg-raster": 'ggplot(d, aes(k, "row", fill = v)) + geom_raster()',
    "gg-gradient": "ggplot(NULL, aes(1:20, 1, fill = if (flip) 20:1 else 1:20)) + geom_tile()",
    "gg-colour": "ggplot(d, aes(k, k, colour = v > 5)) + geom_point()",
    "gg-size": "ggplot(d, aes(k, k, size = v)) + geom_point()",
    "gg-shape": "ggplot(d, aes(k, k, shape = v > 5)) + geom_point()",
    "gg-clipped": "ggplot(d, aes(1:2, c(1, 5))) + geom_line() + coord_cartesian(ylim = c(0, v[2] + 1))",
    "base-colour": "plot(1:2, col = 2 + (v > 5))",
    "lattice": "lattice::xyplot(1:2 ~ 1:2, groups = v > 5)",
    "base-logical": "plot(1:2, col = v > 5)",
    "base-size": "plot(1:2, cex = v)",
    "base-bars": "barplot(1:2, col = 2 + (v > 5))",
    "base-scale": "image(matrix(1:4, 2), col = hcl.colors(12, rev = flip))",
    "base-legend": 'plot(1:2, col = 2:3); legend("top", c("a", "b"), fill = 2 + (v > 5))',
    "base-clipped": "plot(c(1, 5), ylim = c(0, v[2] + 1))",
}
# These mean the same whatever `v` is.
STEADY = (
    py("plt.plot([1, 5]); plt.ylim(0, 10 + v[0]);", label="wider-axis")
    + py('plt.scatter([0, 1], [0, 1], s=10 * v[0], c="red" if flip else "blue");', label="restyled")
    + py("plt.hist([1, 2, 2]); plt.axvline(2); plt.boxplot([1, 2, 4]); plt.errorbar([1], [1], 1);", label="usual")
    + py("plt.figure().add_subplot(projection='3d').scatter([1, 2], [1, 2], [1, 2]);", label="solid")
    + py("plt.contourf([[1, 2], [3, 4]]); plt.figure(); plt.pie([1, 2]);", label="two")
    + r('plot(1:3, cex = v[1] / 5, col = 1); lines(3:1, col = 2); legend("top", c("a", "b"), col = 1:2, lty = 1)', label="legend")
    + r("hist(c(1, 2, 2, 5)); boxplot(1:9); pie(1:2); plot(factor(1:2), col = factor(1:2))", label="others")
    + r("ggplot(mtcars, aes(factor(cyl), mpg)) + geom_boxplot() + geom_point(size = v[1]) + facet_wrap(~am)", label="facets")
)  # fmt: skip


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    page = py(PYTHON) + "".join(py(f"{code};", label=name) for name, code in IN_PYTHON.items())
    page += r(R) + "".join(r(code, label=name) for name, code in IN_R.items())
    files = {"index.qmd": page + STEADY, "v": "[1, 9]", "theme": "false"}
    project = Scratch.create(tmp_path_factory.mktemp("figures"), files)
    project.accept()
    return project


def changed(project, **files):
    project.write({"v": "[1, 9]", "theme": "false"} | files)
    findings = project.findings()
    assert {finding.kind for finding in findings} <= {"drift"}
    return {finding.message.split()[1]: finding.message for finding in findings}


def test_another_theme_palette_and_font_change_nothing(project):
    assert changed(project, theme="true") == {}


def test_colours_sizes_and_limits_that_carry_or_hide_data_are_named_with_both_pictures(project):
    found = changed(project, v="[9, 1]")
    assert set(found) == {*IN_PYTHON, *IN_R}
    assert "+ y axis stops at 2, and hides what is above" in found["clipped"]
    assert "+ y axis stops at 2, and hides what is above" in found["base-clipped"]
    assert "size [0.111 → 1], [1 → 0.111]" in found["bubbles"]
    assert 'of line "a": [blue → orange]' in found["swapped"]
    assert not any("shape " in message.partition("\n")[2] for message in found.values())
    for name in ("classes", "gg-fill"):
        new, old = re.search(r"see (\S+), which was (\S+)", found[name]).groups()
        assert "<svg" in project.read(old) and project.read(old) != project.read(new)


def lines(*layers):
    return [line for line in describe(layers, [], []) if not line.startswith(FORMAT_2)]


@pytest.mark.parametrize(
    ("new", "words"),
    [
        (range(9, -1, -1), "y [rises → falls] from [0 → 9] to [9 → 0] (mean 4.5)"),
        ([0, 1, 2, 3, 9, 5, 6, 7, 8, 4], "spans 0 to 9 (mean 4.5), highest at no. 5"),
        ([0, 1, 2, 3, 4.5, 4.5, 6, 7, 8, 9], "some points have moved, with the same range"),
    ],
)
def test_a_moved_curve_is_told_in_words(new, words):
    old, today = (lines(Layer("line", {"y": list(y)}, "test")) for y in (range(10), new))
    assert not means_the_same(old, today)
    (change,) = changed_lines(old, today)
    assert change.startswith('line "test" (10 points): ') and words in change


@pytest.mark.parametrize(
    ("kind", "series", "new", "expected"),
    [
        ("image", "cells", [1, 7], "image no. 1 (2 cells): cells 1, [2 → 7]"),
        ("bars", "x", [1], "bars no. 1 ([2 → 1] [bars → bar]): x [1, 2 → 1]"),
    ],
)
def test_a_layer_is_named_with_its_rank_and_what_it_is_made_of(kind, series, new, expected):
    old, today = (lines(Layer(kind, {series: cells})) for cells in ([1, 2], new))
    assert old[0].startswith(f"{kind} 1 of 2: ")
    assert changed_lines(old, today) == [expected]


def test_printed_text_is_not_reworded_as_a_layer():
    assert changed_lines(["image 1 of 4: cat"], ["image 1 of 4: dog"]) == [
        "image 1 of 4: [cat → dog]"
    ]
