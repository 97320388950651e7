"""What one looks at to choose a split: distributions, entropy, and each threshold's gain."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from scipy.stats import entropy

from chiffres import display
from cours.style import (
    ENCRE,
    NEGATIF,
    POSITIF,
    VERT,
    deux_largeurs,
    etiqueter,
    etroit,
    figure,
    graduer,
)

TITRES = {"classe": "Classe", "age": "Âge (ans)", "famille": "Taille de la famille"}


def _empiler(ax: Axes, comptes: pd.DataFrame, x: list[float], largeur: float) -> None:
    ax.bar(x, comptes[1], largeur, color=POSITIF, label="survivants")
    teinte = to_rgba(NEGATIF, 0.2)
    ax.bar(x, comptes[0], largeur, bottom=comptes[1], fc=teinte, ec=NEGATIF, lw=0.8, label="morts")


def _taux(ax: Axes, comptes: pd.DataFrame) -> None:
    """A bar for each row of counts, under its survival rate."""
    x = [float(position) for position in range(len(comptes))]
    _empiler(ax, comptes, x, 0.7)
    ax.set_xticks(x, [str(valeur) for valeur in comptes.index], size=10)
    for position, (morts, survivants) in zip(x, comptes.to_numpy(), strict=True):
        total = morts + survivants
        taux = display(float(survivants / total), "pct0", "fr")
        etiqueter(ax, position, total, taux, xytext=(0, 8), ha="center", size=10)


@deux_largeurs(6.6)
def distributions(passagers: pd.DataFrame, ages_connus: "pd.Series[float]") -> None:
    """Survivors and dead stacked, for each value of each variable."""
    plan: Any = [["sexe", "classe", "famille"], ["age"] * 3]
    if etroit():
        plan = [["sexe", "classe"], ["famille"] * 2, ["age"] * 2]
    _, axes = pyplot.subplot_mosaic(plan, width_ratios=None if etroit() else [3, 3, 6])
    plafond = 6
    for variable in ("sexe", "classe", "famille"):
        ax, valeurs = axes[variable], passagers[variable]
        if variable == "famille":
            valeurs = valeurs.clip(upper=plafond).astype(str).replace(str(plafond), f"{plafond}+")
        _taux(ax, pd.crosstab(valeurs, passagers["survie"]))
        ax.set(title=TITRES.get(variable, "Sexe"), ylim=(0, len(passagers) * 0.75))
        ax.tick_params(labelleft=ax.get_subplotspec().is_first_col())
    *debuts, dernier = range(0, 70, 10)
    espace = "\n" if etroit() else " "
    noms = [*(f"{debut} à{espace}{debut + 9}" for debut in debuts), f"{dernier} et{espace}plus"]
    tranches = pd.cut(ages_connus, [*debuts, dernier, np.inf], right=False, labels=noms)
    _taux(axes["age"], pd.crosstab(tranches, passagers["survie"]))
    axes["age"].set(title=TITRES["age"], ylabel="passagers")
    axes["age"].margins(y=0.18)
    axes["age"].legend(reverse=True)
    axes["sexe"].set_ylabel("passagers")
    if etroit():
        axes["famille"].set_ylabel("passagers")


@deux_largeurs(4.8)
def entropie(taux_racine: float) -> None:
    """The arch of two classes with the root on it, and the ceiling by number of classes."""
    _, (arche, plafond) = figure(1, 2, width_ratios=[3, 2])
    taux = np.linspace(0, 1, 201)
    arche.plot(taux, entropy([taux, 1 - taux], base=2))
    racine = taux_racine, float(entropy([taux_racine, 1 - taux_racine], base=2))
    arche.plot(*racine, "o", color=ENCRE)
    etiqueter(arche, *racine, "racine", xytext=(-7, 6), ha="right")
    graduer(arche.xaxis, "pct0")
    arche.set(xlabel="taux de survie", ylabel="entropie (bit)", ylim=(0, 1.1), title="Deux classes")
    classes = np.arange(2, 7)
    barres = plafond.bar(classes, np.log2(classes))
    plafond.bar_label(barres, [display(float(h), "dec1", "fr") for h in np.log2(classes)])
    plafond.set(xticks=classes, xlabel="nombre de classes", ylim=(0, 3), title="Entropie maximale")


@deux_largeurs(6.2)
def seuils(gains: dict[str, pd.DataFrame]) -> None:
    """One panel a node and a variable; each table has a variable, a threshold and a gain."""
    if etroit():
        _, axes = figure(len(TITRES), len(gains), sharex="row", sharey="col")
        axes = axes.T
    else:
        largeurs = [2, 5, 3]
        _, axes = figure(len(gains), len(TITRES), sharex="col", sharey="row", width_ratios=largeurs)
    for ligne, (noeud, essais) in zip(axes, gains.items(), strict=True):
        par_seuil = essais.set_index("seuil").sort_index()
        courbes = {nom: par_seuil["gain"][par_seuil["variable"] == nom] for nom in TITRES}
        if etroit():
            ligne[0].set_title(noeud)
        else:
            ligne[0].set_ylabel(f"{noeud}\ngain (bit)")
        for ax, variable in zip(ligne, TITRES, strict=True):
            courbe = courbes[variable]
            trait = "-" if variable == "age" else "none"
            ax.plot(
                courbe, color=VERT, marker="o", ms=2 if variable == "age" else 5, ls=trait, lw=1
            )
            seuil, gain = float(courbe.idxmax()), float(courbe.max())
            ax.plot(seuil, gain, "D", color=ENCRE, ms=6)
            texte = display(gain, "dec4", "fr")
            etiqueter(ax, seuil, gain, texte, xytext=(0, 11), ha="center", size=10)
            ax.grid(axis="y")
            if etroit() or ax.get_subplotspec().is_last_row():
                ax.set_xlabel(TITRES[variable].lower())
        ligne[0].set_ylim(0, 1.25 * max(courbe.max() for courbe in courbes.values()))
    if etroit():
        axes[0, 0].set_ylabel("gain (bit)")
    classes = list(courbes["classe"].index)
    axes[-1, 0].set_xlim(classes[0] - 0.9, classes[-1] + 0.9)
    axes[-1, 0].set_xticks(classes, [display(float(seuil), "dec1", "fr") for seuil in classes])
    axes[-1, -1].set_xlim(left=-0.6)
