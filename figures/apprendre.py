"""The figures of the chapter "Apprendre à partir de données"."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from cours.style import (
    ABSENT,
    BASELINE,
    ENCRE,
    OCRE,
    PRESENT,
    VERT,
    VIOLET,
    etiqueter,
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


def demarche() -> None:
    _, ax = figure()
    ax.set(xlim=(-0.1, 10.5), ylim=(-0.4, 2.9))
    ax.set_axis_off()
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


def par_coeur(bilan: pd.DataFrame) -> None:
    """No accuracy is written on the figure: it would contradict the text that R's reader sees."""
    _, ax = figure()
    for nom, couleur, marque in [("arbre", VERT, "o"), ("grand", VIOLET, "s")]:
        vu, nouveau = bilan.to_dict("index")[nom].values()
        ax.plot([0, 1], [vu, nouveau], color=couleur, marker=marque)
        etiqueter(ax, 1, nouveau, NOMS[nom], couleur, xytext=(9, 0))
    ax.set_xticks([0, 1], ["jeu d'apprentissage", "jeu de test"])
    ax.set(xlim=(-0.25, 1.4), ylim=(0.7, 1), ylabel="exactitude")
    graduer(ax.yaxis, "pct0")


def exactitudes(arbres: pd.Series, baseline: float) -> None:
    _, ax = figure()
    ax.barh(range(len(arbres)), arbres, 0.6, color=(VERT, 0.35))
    ax.set_yticks(range(len(arbres)), [NOMS[nom] for nom in arbres.index])
    repere(ax, baseline, "baseline", vertical=True)
    ax.set(xlim=(0, 1), xlabel="exactitude")
    ax.invert_yaxis()
    graduer(ax.xaxis, "pct0")
