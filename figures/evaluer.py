"""The figures of the chapter "Évaluer sans se tromper"."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from cours.style import (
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

APPRENTISSAGE, VALIDATION, TEST = VERT, VIOLET, OCRE


@deux_largeurs(3.3)
def surapprentissage(courbes: pd.DataFrame, baseline: float) -> None:
    _, ax = figure()
    for nom, couleur, marque in [
        ("apprentissage", APPRENTISSAGE, "o"),
        ("validation", VALIDATION, "s"),
    ]:
        ax.plot(courbes.index, courbes[nom], color=couleur, marker=marque, markersize=4)
        dedans = {"xytext": (0, 11 if nom == "apprentissage" else -12), "ha": "right"}
        place: dict[str, Any] = dedans if etroit() else {"xytext": (8, 0)}
        etiqueter(ax, courbes.index[-1], courbes[nom].iloc[-1], nom, couleur, **place)
    retenue, score = float(courbes["validation"].idxmax()), courbes["validation"].max()
    fleche = {"arrowstyle": "->", "color": ENCRE, "shrinkB": 5}
    etiqueter(
        ax, retenue, score, "profondeur\nretenue", xytext=(0, 55), ha="center", arrowprops=fleche
    )
    repere(ax, baseline, "baseline")
    ax.set(xlabel="profondeur de l'arbre", ylabel="exactitude", xticks=[1, 5, 10, 15, 20])
    if etroit():
        ax.margins(y=0.15)
    ax.locator_params(axis="y", steps=[5])
    graduer(ax.yaxis, "pct0")


@deux_largeurs(3)
def plis(nombre: int = 5) -> None:
    _, ax = figure()
    for tour in range(nombre):
        if not etroit():
            ax.text(-0.1, tour, f"tour {tour + 1}", ha="right", va="center")
        ax.text(tour + 0.48, -0.7, f"pli {tour + 1}", ha="center")
        for pli in range(nombre):
            valide = pli == tour
            fond = (VALIDATION, 0.45) if valide else (APPRENTISSAGE, 0.15)
            ax.add_patch(Rectangle((pli, tour - 0.42), 0.96, 0.84, facecolor=fond))
            texte, graisse = ("valider", "bold") if valide else ("apprendre", "normal")
            ax.text(pli + 0.48, tour, texte, ha="center", va="center", size=10, weight=graisse)
    if etroit():
        test = Rectangle((0, nombre - 0.1), nombre - 0.04, 0.84, facecolor=(TEST, 0.25))
        ax.set(xlim=(-0.05, nombre), ylim=(nombre + 0.8, -1.2))
    else:
        test = Rectangle((nombre + 0.25, -0.42), 1, nombre - 0.16, facecolor=(TEST, 0.25))
        ax.set(xlim=(-0.65, nombre + 1.3), ylim=(nombre - 0.5, -1.2))
    ax.add_patch(test)
    texte = "jeu de test, mis de côté" if etroit() else "jeu de test,\nmis de côté"
    ax.text(*test.get_center(), texte, ha="center", va="center", size=10)
    ax.set_axis_off()


@deux_largeurs(5.6)
def decoupages() -> None:
    fig, axes = figure(1, 3, sharey=True)
    patient, date = np.mgrid[:6, :6]
    schemas = {
        "Par ligne": np.random.default_rng(0).permuted(date, axis=1) < 2,
        "Par patient": np.isin(patient, [1, 4]),
        "Par date": date >= 4,
    }
    for ax, (titre, valide) in zip(axes, schemas.items(), strict=True):
        ax.scatter(date[~valide], patient[~valide], 30, APPRENTISSAGE, label="apprentissage")
        ax.scatter(date[valide], patient[valide], 80, VALIDATION, marker="s", label="validation")
        ax.set(title=titre, xlabel="temps →", xticks=[], xlim=(-0.7, 5.7), ylim=(5.7, -0.7))
        ax.set_yticks(range(6), list("ABCDEF"))
    axes[0].set_ylabel("patient")
    fig.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)


@deux_largeurs(2.7)
def bootstraps(lignes: ArrayLike, groupes: ArrayLike) -> None:
    en_lignes, en_groupes = np.asarray(lignes), np.asarray(groupes)
    _, ax = figure()
    bornes = np.linspace(en_groupes.min(), en_groupes.max(), 32)
    larges, *_ = ax.hist(en_groupes, bornes, color=(VIOLET, 0.4))
    etroits, *_ = ax.hist(en_lignes, bornes, histtype="step", color=VERT, linewidth=2)
    for tirages, hauteur, nom, couleur in [
        (en_lignes, etroits.max() * 0.8, "par ligne", VERT),
        (en_groupes, larges.max() * 0.55, "par patient", VIOLET),
    ]:
        etiqueter(ax, tirages.mean() + 1.6 * tirages.std(), hauteur, nom, couleur)
    ax.set(xlabel="exactitude recalculée", ylabel="tirages")
    graduer(ax.xaxis, "pct0")
