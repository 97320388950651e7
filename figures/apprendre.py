"""The figures of the chapter "Apprendre à partir de données"."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from chiffres import fmt
from cours.style import (
    ABSENT,
    BASELINE,
    ENCRE,
    OCRE,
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

NOMS = {"arbre": "petit arbre", "grand": "grand arbre"}
PASSES = ("jamais absents", "déjà absents")


def _boite(ax: Axes, x: float, y: float, texte: str, couleur: str) -> None:
    ax.add_patch(Rectangle((x - 1, y - 0.3), 2, 0.6, facecolor=(couleur, 0.15), edgecolor=couleur))
    ax.text(x, y, texte, ha="center", va="center")


def _fleche(ax: Axes, depart: tuple[float, float], fin: tuple[float, float], style: str) -> None:
    ax.annotate("", fin, depart, arrowprops={"arrowstyle": style, "color": ENCRE})


def _demarche_en_hauteur(ax: Axes) -> None:
    ax.set(xlim=(-0.05, 6.65), ylim=(-0.4, 5))
    ax.text(0, 4.7, "Jeu d'apprentissage", weight="bold", color=VERT)
    ax.text(4.6, 4.7, "Jeu de test", weight="bold", color=OCRE)
    for x, y, texte, couleur in [
        (1, 4.2, "variables", VERT),
        (3, 4.2, "cible", VERT),
        (5.6, 4.2, "variables", OCRE),
        (5.6, 0, "cible cachée", OCRE),
        (2, 2.8, "modèle", BASELINE),
        (2, 1.4, "prédictions", BASELINE),
        (2, 0, "mesure", BASELINE),
    ]:
        _boite(ax, x, y, texte, couleur)
    ax.plot([5.6, 5.6, 5], [3.87, 2.8, 2.8], color=ENCRE, linewidth=1)
    _fleche(ax, (5.2, 2.8), (3, 2.8), "->")
    _fleche(ax, (4.6, 0), (3, 0), "->")
    for y, verbe in [(3.5, "entraîner"), (2.1, "prédire"), (0.7, "comparer")]:
        _fleche(ax, (2, y + 0.4), (2, y - 0.4), "->")
        ax.text(2.15, y, verbe, va="center", style="italic")


@deux_largeurs(3.5)
def demarche() -> None:
    _, ax = figure()
    ax.set_axis_off()
    if etroit():
        _demarche_en_hauteur(ax)
        return
    ax.set(xlim=(-0.1, 10.5), ylim=(-0.4, 2.9))
    ax.text(0, 2.65, "Jeu d'apprentissage", weight="bold", color=VERT)
    _boite(ax, 1, 2.2, "variables", VERT)
    _boite(ax, 3, 2.2, "cible", VERT)
    ax.text(0, 1.45, "Jeu de test", weight="bold", color=OCRE)
    _boite(ax, 1, 1, "variables", OCRE)
    _boite(ax, 1, 0, "cible cachée", OCRE)
    _boite(ax, 5.6, 1, "modèle", BASELINE)
    _boite(ax, 9.4, 1, "prédictions", BASELINE)
    _boite(ax, 9.4, 0, "mesure", BASELINE)
    ax.plot([4.05, 5.6, 5.6], [2.2, 2.2, 2], color=ENCRE, linewidth=1)
    _fleche(ax, (5.6, 2.1), (5.6, 1.3), "->")
    _fleche(ax, (2, 1), (4.6, 1), "->")
    _fleche(ax, (6.6, 1), (8.4, 1), "->")
    _fleche(ax, (9.4, 0.7), (9.4, 0.3), "->")
    _fleche(ax, (2, 0), (8.4, 0), "->")
    for x, y, verbe in [(6.35, 1.75, "entraîner"), (7.5, 1.1, "prédire"), (5.6, 0.1, "comparer")]:
        ax.text(x, y, verbe, ha="center", style="italic")


@deux_largeurs(5)
def regle_apprise(extrait: pd.DataFrame, coupure: int) -> None:
    fig, axes = figure(1, 2, sharey=True)
    for code, ax in enumerate(axes):
        groupe = extrait[extrait["deja_absent"] == code]
        for classe, nom, couleur, marque in [
            (0, "présent", PRESENT, "."),
            (1, "absent", ABSENT, "x"),
        ]:
            points = groupe[groupe["absent"] == classe]
            ax.scatter(points["delai"], points["age"], 22, couleur, marker=marque, label=nom)
        ax.set(title=f"Patients {PASSES[code]}", xlabel="délai (jours)", xlim=(-2, 61))
    axes[0].set_ylabel("âge (ans)")
    axes[1].axvspan(coupure - 0.5, 61, color=ABSENT, alpha=0.15, linewidth=0, zorder=0)
    fig.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)


@deux_largeurs(2.8)
def par_coeur(bilan: pd.DataFrame) -> None:
    _, ax = figure()
    for nom, couleur, marque in [("arbre", VERT, "o"), ("grand", VIOLET, "s")]:
        vu, nouveau = bilan.to_dict("index")[nom].values()
        ax.plot([0, 1], [vu, nouveau], color=couleur, marker=marque)
        etiqueter(ax, 0, vu, fmt(vu, "pct1"), couleur, xytext=(-7, 0), ha="right")
        texte = f"{NOMS[nom]}\n{fmt(nouveau, 'pct1')}"
        etiqueter(ax, 1, nouveau, texte, couleur, xytext=(9, 5 if nom == "arbre" else -5))
    ax.set_xticks([0, 1], ["jeu d'apprentissage", "jeu de test"])
    ax.set(xlim=(-0.55, 1.75) if etroit() else (-0.25, 1.4), ylim=(0.7, 1), ylabel="exactitude")
    graduer(ax.yaxis, "pct0")


@deux_largeurs(2)
def exactitudes(arbres: pd.Series, baseline: float) -> None:
    _, ax = figure()
    ax.barh(range(len(arbres)), arbres, 0.6, color=(VERT, 0.35))
    for rang, exactitude in enumerate(arbres):
        etiqueter(ax, 0, rang, fmt(exactitude, "pct1"))
    ax.set_yticks(range(len(arbres)), [NOMS[nom] for nom in arbres.index])
    repere(ax, baseline, f"baseline : {fmt(baseline, 'pct1')}", vertical=True)
    ax.set(xlim=(0, 1), xlabel="exactitude")
    ax.invert_yaxis()
    graduer(ax.xaxis, "pct0")
