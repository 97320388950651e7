"""The figures of the chapter "Le projet, refait correctement"."""

from collections.abc import Callable, Mapping
from itertools import pairwise

import numpy as np
import pandas as pd

from chiffres import display
from cours.style import (
    BASELINE,
    ENCRE,
    GRILLE,
    OCRE,
    VERT,
    VIOLET,
    deux_largeurs,
    etiqueter,
    etroit,
    figure,
    graduer,
)

SCORES = {
    "hasard": ("hasard", BASELINE),
    "regle": ("règle", OCRE),
    "logistique": ("régression logistique", VERT),
    "boosting": ("boosting", VERT),
    "fuite_lignes": ("fuite du jour même", VIOLET),
    "fuite_totale": ("fuite du taux global", VIOLET),
}
LISTES = {"regle": ("règle", OCRE, "s"), "modele": ("modèle", VERT, "o")}
GROUPES = {
    "mineurs": 0, "adultes": 1, "seniors": 2, "femmes": 3.5, "hommes": 4.5,
    "aide": 6, "sans_aide": 7,
}  # fmt: skip


@deux_largeurs(2.5)
def protocole() -> None:
    _, ax = figure()
    debuts = {"8 mai": 9, "16 mai": 17, "24 mai": 25, "1er juin": 33}  # days since 29 April
    for rang, debut in enumerate(debuts.values()):
        test = rang == len(debuts) - 1
        couleur = VERT if test else VIOLET
        ax.barh(rang, debut, 0.7, color=GRILLE)
        ax.barh(rang, 8, 0.7, debut, fc="none", ec=couleur, hatch="xxxx" if test else "////")
        etiqueter(ax, 0, rang, "apprendre", xytext=(1 if etroit() else 5, 0), size=10)
        etiqueter(ax, debut + 8, rang, "tester" if test else "valider", couleur)
    ax.set_xticks(
        [0, *debuts.values()],
        [nom.replace(" ", "\n") if etroit() else nom for nom in ("29 avril", *debuts)],
    )
    ax.set(yticks=[], xlim=(0, 48 if etroit() else 46))
    ax.spines["left"].set_visible(False)
    ax.invert_yaxis()


@deux_largeurs(2.9)
def validation(scores: Mapping[str, float]) -> None:
    _, ax = figure()
    for rang, (cle, (_, couleur)) in enumerate(SCORES.items()):
        hachures = "///" if cle.startswith("fuite") else None
        ax.barh(rang, scores[cle], 0.65, color=couleur, alpha=0.6, hatch=hachures)
        etiqueter(ax, scores[cle], rang, display(float(scores[cle]), "pct1", "fr"))
    ax.set_yticks(range(len(SCORES)), [nom for nom, _ in SCORES.values()])
    ax.set(xlim=(0, 1.05), xlabel="absents parmi les appelés")
    graduer(ax.xaxis, "pct0")
    ax.invert_yaxis()


@deux_largeurs(3.3)
def budget(
    juin: pd.DataFrame,
    scores: Mapping[str, pd.Series],
    appeler: Callable[[pd.Series, pd.Series, float], pd.Series],
    part: float,
) -> None:
    _, ax = figure()
    parts = np.linspace(0.04, 1, 49)
    for cle, trait, decalage in (("modele", "-", (4, 10)), ("regle", "-.", (-34, -12))):
        nom, couleur, _ = LISTES[cle]
        taux = [juin["absent"][appeler(juin["jour"], scores[cle], x)].mean() for x in parts]
        ax.plot(parts, taux, trait, color=couleur)
        etiqueter(ax, parts[11], taux[11], nom, couleur, xytext=decalage)
    hasard = juin["absent"].mean()
    ax.axhline(hasard, color=BASELINE, linestyle="--", linewidth=1.2)
    etiqueter(ax, 1, hasard, "au hasard", BASELINE, xytext=(0, -10), ha="right")
    ax.axvline(part, color=BASELINE, linewidth=0.8)
    etiqueter(ax, part, 0.215, "notre budget", BASELINE)
    ax.set(xlim=(0, 1), ylim=(0.2, None), ylabel="absents parmi les appelés")
    ax.set_xlabel("part des patients appelés chaque soir")
    graduer(ax.xaxis, "pct0")
    graduer(ax.yaxis, "pct0")


@deux_largeurs(5.6)
def calibration(absent: pd.Series, probabilites: Mapping[str, pd.Series]) -> None:
    _, axes = figure(1, len(probabilites), sharey=True)
    for ax, (cle, p) in zip(axes, probabilites.items(), strict=True):
        nom, couleur, marque = LISTES[cle]
        dixiemes = pd.qcut(p, 10, duplicates="drop")
        points = pd.DataFrame({"p": p, "absent": absent}).groupby(dixiemes).mean()
        ax.plot([0.1, 0.5], [0.1, 0.5], "--", color=BASELINE, linewidth=1.2)
        ax.plot(points["p"], points["absent"], marker=marque, color=couleur, markersize=4)
        ax.set(title=nom.capitalize(), xlabel="probabilité annoncée", aspect="equal")
        ax.set(xticks=[0.1, 0.3, 0.5], yticks=[0.1, 0.3, 0.5])
        graduer(ax.xaxis, "pct0")
        graduer(ax.yaxis, "pct0")
    axes[0].set_ylabel("absences observées")


@deux_largeurs(4.8)
def sms(par_delai: pd.DataFrame, ensemble: pd.Series) -> None:
    """`par_delai` has one row for each interval of delays."""
    _, (gauche, droite) = figure(1, 2, sharey=True, width_ratios=[1, 3.2])
    debuts = [int(tranche.left) for tranche in par_delai.index]
    noms = [
        f"{debut}" if suivant == debut + 1 else f"{debut}–{suivant - 1}"
        for debut, suivant in pairwise(debuts)
    ]
    for recu, couleur, marque, hauteur in (("sans", ENCRE, "o", 13), ("avec", VERT, "s", -15)):
        nom = f"{recu} SMS"
        gauche.plot(0, ensemble[recu], marque, color=couleur)
        etiqueter(gauche, 0, ensemble[recu], nom, couleur, xytext=(0, 12), ha="center")
        taux = par_delai[recu].to_numpy()
        droite.plot(taux, marker=marque, color=couleur)
        etiqueter(droite, len(taux) - 2, taux[-2], nom, couleur, xytext=(0, hauteur), ha="center")
    gauche.set(title="Ensemble", xticks=[], ylim=(0, 0.43), ylabel="taux d'absence")
    droite.set(title="À délai comparable", xlabel="délai, en jours")
    droite.set_xticks(range(len(debuts)), [*noms, f"{debuts[-1]}{'+' if etroit() else ' et plus'}"])
    graduer(gauche.yaxis, "pct0")


@deux_largeurs(5.6)
def erreurs(par_groupe: pd.DataFrame) -> None:
    _, axes = figure(1, 2, sharey=True, sharex=True)
    table, rangs = par_groupe.loc[list(GROUPES)], list(GROUPES.values())
    titres = {"rappel": "Absents appelés", "alertes": "Présents appelés pour rien"}
    for ax, (mesure, titre) in zip(axes, titres.items(), strict=True):
        ax.hlines(rangs, table[f"{mesure}_regle"], table[f"{mesure}_modele"], color=GRILLE)
        for cle, (_, couleur, marque) in LISTES.items():
            ax.plot(table[f"{mesure}_{cle}"], rangs, marque, color=couleur)
        ax.set(title=titre, xlim=(-0.01, 0.23), xticks=[0, 0.1, 0.2])
        graduer(ax.xaxis, "pct0")
    for cle, (nom, couleur, _) in LISTES.items():
        x = table[f"rappel_{cle}"]["seniors"]
        etiqueter(axes[0], x, GROUPES["seniors"], nom, couleur, xytext=(-6, -12))
    noms = {"aide": "aide sociale", "sans_aide": "sans aide"}
    axes[0].set_yticks(rangs, [noms.get(cle, cle) for cle in GROUPES])
    axes[0].invert_yaxis()
