"""The figures of the chapter on nearest neighbours."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle, Rectangle
from numpy.typing import NDArray
from scipy.spatial.distance import pdist, squareform

from chiffres import display
from cours.style import (
    CIEL,
    ENCRE,
    NEGATIF,
    POSITIF,
    VERT,
    deux_largeurs,
    etiqueter,
    etroit,
    figure,
    graduer,
    repere,
)

Reels = NDArray[np.float64]
Entiers = NDArray[np.int64]


def plus_proches(x: Reels, point: Reels, k: int) -> Entiers:
    return np.argsort(np.linalg.norm(x - point, axis=1), kind="stable")[:k]


def _nuage(ax: Axes, x: Reels, y: Entiers, taille: float, opacite: float = 1) -> None:
    for classe, (forme, couleur) in enumerate((("o", NEGATIF), ("^", POSITIF))):
        ax.plot(*x[y == classe].T, forme, color=couleur, ms=taille, alpha=opacite, mew=0)


def _etoile(ax: Axes, point: Reels) -> None:
    ax.plot(*point, "*", color=ENCRE, markersize=13, mew=0)


@deux_largeurs(6.2)
def vote(x: Reels, y: Entiers, point: Reels, k: int) -> None:
    _, (tout, loupe) = figure(1, 2)
    proches = plus_proches(x, point, k)
    rayon = float(np.linalg.norm(x[proches[-1]] - point))
    cote = 4 * rayon
    gauche, bas = point - cote / 2
    _nuage(tout, x, y, 3.5, 0.7)
    tout.add_patch(Rectangle((gauche, bas), cote, cote, fill=False, color=ENCRE, zorder=3))
    etiqueter(tout, 6, 7.5, "● bénignes", NEGATIF, xytext=(0, 0))
    etiqueter(tout, 18, 7.5, "▲ malignes", POSITIF, xytext=(0, 0))
    tout.set(xlabel="rayon", ylabel="texture", title="Toutes les tumeurs", ylim=(5, 41))
    tout.set_xlim(5, 30)
    _nuage(loupe, x, y, 7, 0.4)
    for voisine in x[proches]:
        loupe.plot(*np.transpose([point, voisine]), color=ENCRE, linewidth=0.8)
    _nuage(loupe, x[proches], y[proches], 9)
    _etoile(loupe, point)
    loupe.add_patch(Circle((point[0], point[1]), rayon, fill=False, color=ENCRE, linestyle=":"))
    loupe.set(xlim=(gauche, gauche + cote), ylim=(bas, bas + cote), aspect="equal")
    loupe.set(xlabel="rayon", title="Près de la nouvelle tumeur ★")


@deux_largeurs(5.2)
def bande(x: Reels, y: Entiers, point: Reels, k: int) -> int:
    """Returns how many of the unscaled neighbours the first column alone would choose."""
    _, axes = figure(1, 2, sharey=True)
    echelles = {"Variables brutes": np.ones(2), "Variables standardisées": x.std(axis=0)}
    for ax, (titre, echelle) in zip(axes, echelles.items(), strict=True):
        proches = plus_proches(x / echelle, point / echelle, k)
        _nuage(ax, x, y, 3.5, 0.25)
        _nuage(ax, x[proches], y[proches], 6)
        _etoile(ax, point)
        ax.set(xlim=(150, 1700), ylim=(0.075, 0.2), xlabel="aire maximale", title=titre)
    axes[0].set_ylabel("rugosité maximale")
    return len(np.intersect1d(plus_proches(x, point, k), plus_proches(x[:, :1], point[:1], k)))


@deux_largeurs(5.7)
def choix(valeurs_k: Entiers, mesures: Reels, baseline: float) -> None:
    """`mesures` has a row for each k, and accuracy, recall and AUC as columns."""
    _, axes = figure(1, 3)
    panneaux = (("Exactitude", "pct0"), ("Rappel", "pct0"), ("AUC", "dec2"))
    for ax, courbe, (titre, spec) in zip(axes, mesures.T, panneaux, strict=True):
        ax.plot(valeurs_k, courbe, "o-", color=VERT, markersize=4)
        ax.set(xscale="log", xlabel="k", title=titre)
        ax.set_xticks(valeurs_k[::2])
        graduer(ax.xaxis, "int")
        graduer(ax.yaxis, spec)
    repere(axes[0], baseline, "baseline")
    axes[0].set_ylim(top=baseline + 0.025)
    axes[0].locator_params(axis="y", steps=[1, 5, 10], nbins=5)
    repere(axes[2], 0.5, "hasard")


def distances(table: Reels) -> dict[str, Any]:
    """The distances between rows, over their mean: their `effectifs` by steps of 0.01 from zero,
    and their mean for the `plus_proche` neighbour.
    """
    paires = pdist(table / table.std(axis=0))
    paires /= paires.mean()
    # The first column of the sorted distances is each row's distance to itself.
    plus_proche = float(np.sort(squareform(paires))[:, 1].mean())
    return {"effectifs": np.bincount((100 * paires).astype(int)), "plus_proche": plus_proche}


@deux_largeurs(3.4)
def concentration(colonnes: Iterable[int], series: Sequence[Mapping[str, Any]]) -> None:
    """For each number of noise columns, what `distances` gives."""
    _, ax = figure()
    for ligne, serie in enumerate(series):
        effectifs = np.asarray(serie["effectifs"])
        hauteurs, bornes = 0.7 * effectifs / effectifs.max(), np.arange(len(effectifs) + 1) / 100
        ax.stairs(ligne - hauteurs, bornes, baseline=ligne, fill=True, color=CIEL)
        ax.axhline(ligne, color=CIEL, linewidth=0.8)
        ax.plot(serie["plus_proche"], ligne + 0.09, "^", color=ENCRE)
    etiqueter(ax, series[0]["plus_proche"], 0.17, "plus proche voisine", xytext=(8, 0))
    ax.set_yticks(range(len(series)), [display(m, "int", "fr") for m in colonnes])
    ax.set(xlim=(0, 2.2), ylim=(len(series) - 0.7, -0.8), ylabel="colonnes de bruit")
    espace = "\n" if etroit() else " "
    ax.set_xlabel(f"distance entre deux tumeurs,{espace}en part de la distance moyenne")
    graduer(ax.xaxis, "pct0")
