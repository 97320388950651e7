"""The look of every figure. Importing this module sets Matplotlib's defaults."""

import copy
import functools
import io
import sys
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import matplotlib as mpl
from matplotlib import font_manager, pyplot
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, ScalarFormatter

from chiffres import display

# Okabe and Ito's palette, which stays distinct under the common colour blindnesses.
POSITIF = ABSENT = "#d55e00"
NEGATIF = PRESENT = "#0072b2"
BASELINE = "#6b7280"
VERT, VIOLET, OCRE, CIEL = "#009e73", "#b05a93", "#c98a00", "#56b4e9"
ENCRE, GRILLE = "#1f2933", "#e1e4e8"
SERIES = (VERT, VIOLET, OCRE, CIEL, ENCRE)

# In inches. Shown 328 px wide, the column of a 360 px phone, a label of 10 points has 11 px.
LARGEUR_ETROITE = 4.0
# The height of the narrow version that is being drawn, if one is.
_hauteur_etroite: ContextVar[float | None] = ContextVar("hauteur_etroite", default=None)
# For each figure made by `figure`, its narrow version as SVG, or None if it has to pan.
_etroites: WeakKeyDictionary[Figure, str | None] = WeakKeyDictionary()

for _face in ("Regular", "Bold", "Italic"):
    font_manager.fontManager.addfont(Path(sys.prefix, "fonts", f"OpenSans-{_face}.ttf"))
font_manager.fontManager.ttflist[:] = [
    font
    for font in font_manager.fontManager.ttflist
    # A machine's own Open Sans must not change the drawing.
    if font.name != "Open Sans" or (font.fname.startswith(sys.prefix) and "[" not in font.fname)
]
mpl.rcParams.update(
    {
        "font.family": ["Open Sans", "DejaVu Sans"],
        "font.size": 11,
        "text.color": ENCRE,
        "axes.edgecolor": BASELINE,
        "axes.labelcolor": ENCRE,
        "axes.facecolor": "none",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlesize": 11,
        "axes.titleweight": "bold",
        "axes.titlelocation": "left",
        "axes.axisbelow": True,
        "axes.formatter.useoffset": False,
        "axes.formatter.limits": (-9, 12),
        "axes.prop_cycle": mpl.cycler(color=SERIES),  # type: ignore[attr-defined]
        "xtick.color": BASELINE,
        "ytick.color": BASELINE,
        "xtick.labelcolor": ENCRE,
        "ytick.labelcolor": ENCRE,
        "grid.color": GRILLE,
        "lines.linewidth": 2,
        "legend.frameon": False,
        "figure.facecolor": "none",
        "figure.constrained_layout.use": True,
    }
)


_english_tick = ScalarFormatter.__call__


def _french_tick(formatter: ScalarFormatter, x: float, pos: int | None = None) -> str:
    decimals = len(_english_tick(formatter, x, pos).partition(".")[2])
    return display(float(x), f"dec{min(decimals, 6)}!", "fr")


# Matplotlib's own decimal comma needs a French locale, which a machine may lack.
ScalarFormatter.__call__ = _french_tick  # type: ignore[method-assign, assignment]


def etroit() -> bool:
    """Whether the figure that is being drawn is the narrow version, for a phone."""
    return _hauteur_etroite.get() is not None


def figure(
    lignes: int = 1, colonnes: int = 1, empiler: bool = True, **options: Any
) -> tuple[Figure, Any]:
    """`plt.subplots`, at the chunk's size. A narrow version stacks a single row of panels."""
    if etroit() and empiler and lignes == 1:
        options.pop("width_ratios", None)
        fig, axes = pyplot.subplots(colonnes, 1, **options)
        for ax in fig.axes:
            ax.tick_params(labelbottom=True)
        axes = axes.T if colonnes > 1 else axes
    else:
        fig, axes = pyplot.subplots(lignes, colonnes, **options)
    _etroites[fig] = None
    return fig, axes


def deux_largeurs[**P, R](hauteur: float) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Makes a function that draws one figure also draw its narrow version, this many inches high.

    The function is called twice, so it must leave its arguments as they are.
    """

    def decorer(dessiner: Callable[P, R]) -> Callable[P, R]:
        @functools.wraps(dessiner)
        def dessiner_deux_fois(*arguments: P.args, **options: P.kwargs) -> R:
            token = _hauteur_etroite.set(hauteur)
            try:
                dessiner(*arguments, **options)
            finally:
                _hauteur_etroite.reset(token)
            svg = _svg_etroit(pyplot.gcf(), hauteur)
            resultat = dessiner(*arguments, **options)
            _etroites[pyplot.gcf()] = svg
            return resultat

        return dessiner_deux_fois

    return decorer


def _svg_etroit(fig: Figure, hauteur: float) -> str:
    """Closes the figure. A stacked panel gets the title of the y axis that it shares."""
    first = fig.axes[0]
    for ax in first.get_shared_y_axes().get_siblings(first):
        if (place := ax.get_subplotspec()) and place.is_first_col():
            ax.set_ylabel(first.get_ylabel())
    fig.set_size_inches(LARGEUR_ETROITE, hauteur)
    svg = io.StringIO()
    fig.savefig(svg, format="svg", bbox_inches="tight", pad_inches=0.02, metadata={"Date": None})
    pyplot.close(fig)
    return svg.getvalue()


def _reduite(fig: Figure) -> str | None:
    """The narrow version of a figure of shown code: a copy of it, with its panels stacked.

    A drawing with no axes, such as a tree, cannot be laid out again, and has none.
    """
    if not any(ax.axison for ax in fig.axes):
        return None
    copie = copy.deepcopy(fig)
    grille = copie.add_gridspec(len(copie.axes), 1)
    for rang, ax in enumerate(copie.axes):
        ax.set(subplotspec=grille[rang], aspect="auto")
        ax.tick_params(labelleft=True, labelbottom=True)
    if len(copie.axes) == 1:
        return _svg_etroit(copie, min(fig.get_figheight(), 3.2))
    if len(titres := [ax.get_xlabel() for ax in copie.axes if ax.get_xlabel()]) == 1:
        for ax in copie.axes:
            ax.set_xlabel(titres[0])
    return _svg_etroit(copie, 2.3 * len(copie.axes))


def _versions(fig: Figure, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """Jupyter asks this as it shows a figure. chiffres writes each version beside the image."""
    svg = _etroites[fig] if fig in _etroites else _reduite(fig)
    return {}, {"versions": {"narrow": {"image/svg+xml": svg}}} if svg else {}


Figure._repr_mimebundle_ = _versions  # type: ignore[attr-defined]


def graduer(axe: Axis, spec: str) -> None:
    """Tick labels in one of the book's formats, such as pct0, eur0 or auto (for a log scale)."""
    axe.set_major_formatter(FuncFormatter(lambda x, _: display(round(float(x), 10), spec, "fr")))
    axe.set_minor_formatter(FuncFormatter(lambda *_: ""))


def etiqueter(
    ax: Axes, x: float, y: float, texte: str, couleur: str = ENCRE, **options: Any
) -> None:
    """A direct label beside a point, which the book prefers to a legend."""
    options = {"xytext": (5, 0), "va": "center", "annotation_clip": False, **options}
    texte = texte.replace(" :", "\u202f:")
    ax.annotate(texte, (x, y), textcoords="offset points", color=couleur, **options)


def repere(ax: Axes, valeur: float, texte: str, vertical: bool = False) -> None:
    """The baseline, always drawn the same way: grey, dashed and named."""
    (ax.axvline if vertical else ax.axhline)(valeur, color=BASELINE, linestyle="--", linewidth=1.2)
    if vertical:
        etiqueter(
            ax,
            valeur,
            1,
            texte,
            BASELINE,
            xycoords=ax.get_xaxis_transform(),
            xytext=(0, 9),
            ha="center",
        )
    else:
        etiqueter(
            ax,
            1,
            valeur,
            texte,
            BASELINE,
            xycoords=ax.get_yaxis_transform(),
            xytext=(0, 9),
            ha="right",
        )
