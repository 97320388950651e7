"""The figures of the chapter on calibration and decisions."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from sklearn.calibration import calibration_curve

from chiffres import display
from cours.style import (
    BASELINE,
    ENCRE,
    OCRE,
    VERT,
    VIOLET,
    deux_largeurs,
    etiqueter,
    etroit,
    figure,
    graduer,
    repere,
)


def _square(ax: Axes, title: str, xlabel: str, ylabel: str) -> None:
    ax.plot([0, 1], [0, 1], color=BASELINE, linestyle="--", linewidth=1.2)
    ax.set(title=title, xlabel=xlabel, ylabel=ylabel, xlim=(0, 1), ylim=(0, 1))
    graduer(ax.xaxis, "pct0")
    graduer(ax.yaxis, "pct0")


@deux_largeurs(5.8)
def recalibration(rows: pd.DataFrame, groupes: int) -> float:
    """Returns how far the points of the right panel stray from the diagonal."""
    _, (left, right) = figure(1, 2)
    _square(left, "La correction apprise", "probabilité brute", "probabilité corrigée")
    steps = rows.sort_values("bayes").iloc[np.linspace(0, len(rows) - 1, 600).astype(int)]
    left.plot(steps["bayes"], steps["isotonique"], color=OCRE, linewidth=1.4)
    left.plot(steps["bayes"], steps["platt"], color=VIOLET, linestyle="-.")
    etiqueter(left, 0.42, 0.13, "isotonique\n(en escalier)", OCRE)
    etiqueter(left, 0.86, 0.6, "Platt", VIOLET, ha="right", xytext=(0, 0))

    _square(right, "Bayes naïf après Platt", "probabilité annoncée", "part des absents")
    seen, told = calibration_curve(
        rows["absent"], rows["platt"], n_bins=groupes, strategy="quantile"
    )
    right.plot(told, seen, color=VIOLET, marker="o", markersize=4, linewidth=1.4)
    return float(np.abs(seen - told).max())


@deux_largeurs(3.4)
def reequilibrage(rows: pd.DataFrame, groupes: int) -> None:
    """The calibration curves of the plain model, the weighted one and the one after SMOTE."""
    _, ax = figure()
    _square(ax, "", "probabilité annoncée", "part des absents")
    curves = [
        (
            "logistique",
            "modèle\nde départ" if etroit() else "modèle de départ",
            VERT,
            "o-",
            5,
            (-8, 8),
            "right",
        ),
        ("poids", "avec poids", OCRE, "s-", 9, (10, 8), "left"),
        ("smote", "avec SMOTE", VIOLET, "x:", 5, (10, -8), "left"),
    ]
    for column, name, colour, style, size, offset, side in curves:
        seen, told = calibration_curve(
            rows["absent"], rows[column], n_bins=groupes, strategy="quantile"
        )
        ax.plot(told, seen, style, color=colour, markersize=size, fillstyle="none", linewidth=1.4)
        etiqueter(ax, told[-1], seen[-1], name, colour, xytext=offset, ha=side)


@deux_largeurs(3.3)
def gain_par_seuil(rows: pd.DataFrame, si_appel: pd.Series, seuil: float) -> dict[str, float]:
    """Returns the height of each curve's peak."""

    def gain(model: str, threshold: float) -> float:
        return float(si_appel[rows[model] >= threshold].sum())

    _, ax = figure(1, 1)
    thresholds = np.linspace(0, 1, 101)
    peaks = {}
    for model, colour, dashes in [("logistique", VERT, "-"), ("poids", OCRE, "-.")]:
        curve = [gain(model, threshold) for threshold in thresholds]
        ax.plot(thresholds, curve, color=colour, linestyle=dashes)
        ax.plot(seuil, gain(model, seuil), "o", color=colour)
        peaks[model] = max(curve)
    ax.axvline(seuil, color=ENCRE, linewidth=1)
    etiqueter(ax, seuil, 0.06, "seuil tiré des coûts", xycoords=ax.get_xaxis_transform())
    if etroit():
        etiqueter(ax, seuil, gain("logistique", seuil), "sans poids", VERT, xytext=(4, 11))
        ax.margins(y=0.12)
    else:
        depart = 0.18, gain("logistique", 0.18)
        etiqueter(ax, *depart, "sans poids", VERT, ha="right", xytext=(-6, 8))
    etiqueter(ax, 0.35, gain("poids", 0.35), "avec poids", OCRE, xytext=(9, -3))
    repere(ax, 0, "")
    etiqueter(ax, 1, 0, "n'appeler personne", BASELINE, ha="right", xytext=(0, -10))
    ax.set(xlabel="seuil", ylabel="gain net", xlim=(0, 1))
    graduer(ax.yaxis, "eur0")
    return peaks


@deux_largeurs(3.4)
def budget(rows: pd.DataFrame, appels: int) -> None:
    absent, p = rows["absent"].to_numpy(), rows["logistique"].to_numpy()
    _, ax = figure()
    reached = np.append(0, np.cumsum(absent[np.argsort(-p)])) / absent.sum()
    called = np.linspace(0, 1, len(reached))
    ax.plot(called[::20], reached[::20], color=VERT)
    ax.plot([0, 1], [0, 1], color=BASELINE, linestyle="--", linewidth=1.2)
    ax.plot([0, absent.mean(), 1], [0, 1, 1], color=ENCRE, linestyle=":", linewidth=1.2)
    ax.plot(called[appels], reached[appels], "o", color=ENCRE)
    etiqueter(
        ax,
        called[appels],
        reached[appels],
        f"{display(appels, 'int', 'fr')} appels",
        xytext=(62, -12),
        arrowprops={"arrowstyle": "-", "color": ENCRE, "shrinkB": 4},
    )
    etiqueter(ax, 0.5, reached[len(p) // 2], "modèle", VERT, ha="right", xytext=(-4, 9))
    etiqueter(ax, 0.6, 0.55, "au hasard", BASELINE)
    etiqueter(ax, absent.mean(), 0.93, "liste parfaite", xytext=(2, 0))
    ax.set(xlabel="part des patients appelés", ylabel="part des absents appelés")
    ax.set(xlim=(0, 1), ylim=(0, 1.03))
    graduer(ax.xaxis, "pct0")
    graduer(ax.yaxis, "pct0")
