"""The figures of the first attempt. Each takes aggregates, never rows."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.ticker import MultipleLocator
from numpy.typing import NDArray

from chiffres import display
from cours.style import (
    ABSENT,
    BASELINE,
    ENCRE,
    GRILLE,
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

VARIABLES = {
    "prise": "instant de la prise",
    "jour": "jour du rendez-vous",
    "delai": "délai",
    "age": "âge",
    "aide": "aide sociale",
    "diabete": "diabète",
    "sms": "SMS",
}


def _texte(valeur: float, forme: str) -> str:
    return display(float(valeur), forme, "fr")


def _noms(variables: Sequence[str]) -> list[str]:
    return [VARIABLES.get(variable, variable) for variable in variables]


@deux_largeurs(1.9)
def classes(presents: int, absents: int) -> None:
    _, ax = figure()
    effectifs = [absents, presents]
    ax.barh([0, 1], effectifs, 0.65, color=[ABSENT, PRESENT])
    ax.set_yticks([0, 1], ["absents", "présents"])
    for ligne, effectif in enumerate(effectifs):
        part = _texte(effectif / sum(effectifs), "pct2")
        etiqueter(ax, effectif, ligne, f"{_texte(effectif, 'int')} ({part})")
    ax.set(xlabel="nombre de rendez-vous", xlim=(0, 1.3 * presents))
    if etroit():
        ax.locator_params(axis="x", nbins=3)


@deux_largeurs(2.9)
def reglage(exactitudes: NDArray[np.float64], baseline: float) -> None:
    """Validation accuracy for one neighbour, two, and so on."""
    _, ax = figure()
    ax.plot(np.arange(len(exactitudes)) + 1, exactitudes, color=VERT, linewidth=1.5)
    repere(ax, baseline, "toujours « présent »")
    k, sommet = int(exactitudes.argmax()) + 1, float(exactitudes.max())
    ax.plot(k, sommet, "o", color=ENCRE)
    etiqueter(ax, k, sommet, f"k = {k}", xytext=(0, -14), ha="center")
    ax.set(xscale="log", xlabel="nombre de voisins k", ylabel="exactitude en validation")
    ax.set_ylim(top=sommet + 0.012)
    graduer(ax.xaxis, "auto")
    graduer(ax.yaxis, "pct0")


@deux_largeurs(3.6)
def modeles(par_modele: Mapping[str, float], k: int, k_petit: int, k_grand: int) -> None:
    """Test accuracies, keyed as the chapter's `scores`, against the one keyed `baseline`."""
    noms = {
        "foret": "forêt",
        "knn_regle": f"{k} voisins (réglé)",
        "knn_60": f"{k_petit} voisins",
        "knn_70": f"{k_grand} voisins",
        "bayes": "Bayes naïf simple",
        "bayes_enrichi": "Bayes naïf enrichi",
        "adaboost": "AdaBoost (réglé)",
        "souche": "une souche",
    }
    exactitudes = {texte: par_modele[nom] for nom, texte in noms.items()}
    baseline = par_modele["baseline"]
    _, ax = figure()
    for ligne, exactitude in enumerate(exactitudes.values()):
        ax.plot([baseline, exactitude], [ligne, ligne], color=GRILLE, linewidth=4)
        ax.plot(exactitude, ligne, "o", color=VERT, zorder=3)
        a_gauche = exactitude < baseline
        etiqueter(
            ax,
            exactitude,
            ligne,
            _texte(exactitude, "pct2"),
            xytext=(-8 if a_gauche else 8, 0),
            ha="right" if a_gauche else "left",
        )
    repere(ax, baseline, "toujours « présent »", vertical=True)
    ax.set_yticks(range(len(exactitudes)), list(exactitudes))
    ax.set(xlabel="exactitude sur le jeu de test", ylim=(len(exactitudes) - 0.5, -0.5))
    marge = 0.009 if etroit() else 0.004
    ax.set_xlim(min(exactitudes.values()) - marge, max(exactitudes.values()) + marge)
    ax.xaxis.set_major_locator(MultipleLocator(0.01 if etroit() else 0.005))
    graduer(ax.xaxis, "pct1")


@deux_largeurs(6.8)
def importances(panneaux: Mapping[str, Mapping[str, float]]) -> None:
    """One panel a forest, all in the first one's order, with the delay picked out."""
    _, axes = figure(1, len(panneaux), sharex=True, sharey=True, squeeze=False)
    premier = next(iter(panneaux.values()))
    ordre = sorted(premier, key=premier.__getitem__)
    for ax, (titre, parts) in zip(axes[0], panneaux.items(), strict=True):
        couleurs = [VIOLET if variable == "delai" else BASELINE for variable in ordre]
        ax.barh(range(len(ordre)), [parts[variable] for variable in ordre], color=couleurs)
        ax.set_yticks(range(len(ordre)), _noms(ordre))
        for ligne, variable in enumerate(ordre):
            etiqueter(ax, parts[variable], ligne, _texte(parts[variable], "pct1"), fontsize=10)
        ax.set(title=titre, xlabel="importance par impureté")
        ax.margins(x=0.1 + 0.11 * len(panneaux), y=0.02)
        graduer(ax.xaxis, "pct0")
