"""The figures of the chapter "Biais, variance et réglage"."""

import pandas as pd
from matplotlib.patches import Rectangle

from cours.style import (
    BASELINE,
    CIEL,
    ENCRE,
    GRILLE,
    OCRE,
    deux_largeurs,
    etiqueter,
    etroit,
    figure,
    graduer,
    repere,
)
from figures.evaluer import APPRENTISSAGE, TEST, VALIDATION


@deux_largeurs(3.2)
def termes(parts: pd.DataFrame, bruit: float, baseline: float) -> None:
    _, ax = figure()
    couches = parts.assign(bruit=bruit)
    bas = pd.Series(0.0, index=parts.index)
    for nom, texte, couleur, hachures in [
        ("bruit", "bruit", GRILLE, ""),
        ("biais2", "biais²", OCRE, "////"),
        ("variance", "variance", CIEL, ""),
    ]:
        ax.bar(parts.index, couches[nom], 0.7, bas, color=couleur, hatch=hachures, label=texte)
        bas = bas + couches[nom]
    ax.axhline(baseline, color=BASELINE, linestyle="--", linewidth=1.2)
    etiqueter(ax, parts.index[0], baseline, "baseline", BASELINE, xytext=(-8, 9))
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3, columnspacing=1, handlelength=1.2)
    ax.set(xlabel="profondeur de l'arbre", ylabel="score de Brier", xticks=parts.index)


@deux_largeurs(5.2)
def courbes(souche: pd.DataFrame, profond: pd.DataFrame, bruit: float, baseline: float) -> None:
    _, axes = figure(1, 2, sharey=True)
    for ax, titre, courbe in zip(axes, ("Souche", "Arbre profond"), (souche, profond), strict=True):
        ax.plot(courbe["apprentissage"], color=APPRENTISSAGE, marker="o", markersize=4)
        ax.plot(courbe["validation"], color=VALIDATION, marker="s", markersize=4)
        ax.axhline(bruit, color=ENCRE, linestyle=":", linewidth=1.2)
        repere(ax, baseline, "baseline")
        ax.set(title=titre, xlabel="lignes d'apprentissage", xscale="log")
        graduer(ax.xaxis, "int")
        ax.margins(y=0.1)
    etiqueter(axes[0], souche.index[-1], bruit, "bruit", xytext=(0, -10), ha="right")
    for nom, couleur in [("apprentissage", APPRENTISSAGE), ("validation", VALIDATION)]:
        etiqueter(axes[1], profond.index[0], profond[nom].iloc[0], nom, couleur, xytext=(14, 0))
    axes[0].set_ylabel("score de Brier")


@deux_largeurs(3.4)
def imbriquee(externes: int = 5, internes: int = 3) -> None:
    _, ax = figure()
    styles = {"apprendre": (APPRENTISSAGE, 0.15), "valider": (VALIDATION, 0.45), "": (TEST, 0.25)}

    def case(x: float, y: float, largeur: float, texte: str, role: str = "") -> None:
        ax.add_patch(Rectangle((x, y - 0.42), largeur - 0.04, 0.84, facecolor=styles[role]))
        ax.text(x + largeur / 2 - 0.02, y, texte, ha="center", va="center", size=10)

    reste, bas = externes - 1, internes + 2
    for pli in range(reste):
        case(pli, 0, 1, f"pli {pli + 1}", "apprendre")
    case(reste, 0, 1, "de côté")
    for tour in range(internes):
        for pli in range(internes):
            role = "valider" if pli == tour else "apprendre"
            case(pli * reste / internes, tour + 1.5, reste / internes, role, role)
    case(0, bas, reste, "réentraîner le gagnant", "apprendre")
    case(reste, bas, 1, "noter")
    fleche = {"arrowstyle": "->", "color": ENCRE, "shrinkA": 0, "shrinkB": 0}
    for x, depart, arrivee in [
        (reste / 2, 0.45, 1.05),
        (reste / 2, bas - 1.05, bas - 0.45),
        (reste + 0.5, 0.45, bas - 0.45),
    ]:
        ax.annotate("", (x - 0.02, arrivee), (x - 0.02, depart), arrowprops=fleche)
    if etroit():
        ax.set_title("Plis externes", weight="normal")
        ax.text(0, 0.78, "Plis internes,", va="center")
        ax.text(reste / 2 + 0.1, 0.78, "pour chaque réglage", va="center")
        ax.set(xlim=(0, externes), ylim=(bas + 0.5, -0.5))
    else:
        for y, texte in [(0, "plis externes"), (bas / 2, "plis internes,\npour chaque\nréglage")]:
            ax.text(-0.1, y, texte, ha="right", va="center")
        ax.set(xlim=(-1.2, externes), ylim=(bas + 0.5, -0.5))
    ax.set_axis_off()
