"""The figures of the chapter "Trois exercices pour finir"."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from chiffres import display
from cours.style import (
    ABSENT,
    BASELINE,
    ENCRE,
    PRESENT,
    VERT,
    VIOLET,
    deux_largeurs,
    etiqueter,
    etroit,
    figure,
    graduer,
    repere,
)


@deux_largeurs(3.3)
def exactitudes(taux: float, precision: float, rappel: float) -> None:
    """Accuracy against recall at three precisions, with the exercise's model as a point."""

    def exactitude(rappel: float, precision: float) -> float:
        return 1 - taux + rappel * taux * (2 - 1 / precision)

    _, ax = figure()
    for part, couleur, trait in (
        (0.7, VERT, "-"),
        (precision, BASELINE, "--"),
        (0.35, VIOLET, "-"),
    ):
        ax.plot([0, 1], [1 - taux, exactitude(1, part)], trait, color=couleur)
        texte = f"précision{'\n' if etroit() else ' '}{display(part, 'pct0', 'fr')}"
        etiqueter(ax, 1, exactitude(1, part), texte, couleur)
    point = rappel, exactitude(rappel, precision)
    ax.plot(*point, "o", color=ENCRE)
    fleche = {"arrowstyle": "-", "color": ENCRE, "linewidth": 0.7, "relpos": (0.03, 0)}
    etiqueter(ax, *point, "le modèle\nde l'exercice", xytext=(-2, 46), arrowprops=fleche)
    etiqueter(
        ax,
        0.98,
        1 - taux,
        "baseline" if etroit() else "exactitude de la baseline",
        BASELINE,
        xytext=(0, 10),
        ha="right",
    )
    ax.set(xlabel="rappel", ylabel="exactitude", xlim=(-0.02, 1))
    graduer(ax.xaxis, "pct0")
    graduer(ax.yaxis, "pct0")


@deux_largeurs(5.2)
def repartitions(rdv: pd.DataFrame) -> None:
    """How each class spreads over the two rates, `fuite` and `passe`."""
    _, axes = figure(1, 2, sharey=True)
    titres = {"fuite": "Tous les rendez-vous", "passe": "Le passé seul"}
    bornes = [f"jusqu'à\n{display(borne, 'pct0', 'fr')}" for borne in (0.25, 0.5)]
    hachures = {"hatch": "//", "edgecolor": "white", "linewidth": 0}
    for ax, (variable, titre) in zip(axes, titres.items(), strict=True):
        tranche = pd.cut(rdv[variable], [-1, 0, 0.25, 0.5, 1], labels=False)
        parts = pd.crosstab(tranche, rdv["absent"], normalize="columns")
        ax.bar(parts.index - 0.2, parts[0], 0.38, color=PRESENT, label="présents")
        ax.bar(parts.index + 0.2, parts[1], 0.38, color=ABSENT, label="absents", **hachures)
        ax.set_xticks(parts.index, ["nul", *bornes, "au-delà"], fontsize=10)
        ax.set(title=titre, xlabel="taux d'absence du patient")
    axes[0].set_ylabel("part de la classe")
    axes[1].legend(loc="upper right")
    graduer(axes[0].yaxis, "pct0")


@deux_largeurs(3.2)
def historiques(fuite: pd.Series, passe: pd.Series) -> None:
    """Both are AUCs, indexed by the number of appointments; the last index groups the longest."""
    _, ax = figure()
    ax.axhline(0.5, color=BASELINE, linestyle="--", linewidth=1.2)
    etiqueter(ax, 1, 0.5, "hasard", BASELINE, xytext=(0, 12))
    for courbe, nom, couleur, marque in (
        (fuite, "tous les\nrendez-vous", VIOLET, "o"),
        (passe, "le passé seul", VERT, "s"),
    ):
        ax.plot(courbe, marker=marque, color=couleur)
        place: dict[str, Any] = {"xytext": (18, 0)}
        if etroit():
            place = {"xytext": (0, -8), "ha": "right", "va": "top"}
        etiqueter(ax, courbe.index[-1], courbe.iloc[-1], nom, couleur, **place)
    tailles = list(fuite.index)
    ax.set_xticks(tailles, [*map(str, tailles[:-1]), f"{tailles[-1]} et plus"])
    ax.set(xlabel="nombre de rendez-vous du patient", ylabel="AUC", ylim=(0.4, 1.03))


@deux_largeurs(3.2)
def gains(espere: pd.DataFrame, seuils: Mapping[str, float], simules: pd.Series) -> None:
    """`espere` has a `gain` for each `seuil`. The others have the keys bas, optimal and haut."""
    grille, courbe = espere["seuil"], espere["gain"]
    _, ax = figure()
    ax.plot(grille, courbe, color=VERT)
    etiqueter(ax, grille[36], courbe[36], "gain espéré", VERT, xytext=(8, 6))
    repere(ax, courbe[0], "appeler tout le monde")
    ax.plot(list(seuils.values()), simules, "o", color=ENCRE)
    for nom, forme, decalage, cote in (
        ("bas", "auto", (8, 0), "left"),
        ("optimal", "frac", (22, 2) if etroit() else (-12, -13), "left"),
        ("haut", "auto", (8, 10), "left"),
    ):
        texte = display(seuils[nom], forme, "fr")
        etiqueter(ax, seuils[nom], simules[nom], texte, xytext=decalage, ha=cote)
    ax.set(xlabel="seuil d'appel", ylabel="gain net", xlim=(0, 0.7), ylim=(0, None))
    graduer(ax.yaxis, "eur0")
