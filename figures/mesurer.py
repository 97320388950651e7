"""The figures of the chapter on metrics."""

from typing import Any

import numpy as np
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike, NDArray
from sklearn.metrics import precision_recall_curve, roc_curve

from chiffres import display
from cours.style import (
    BASELINE,
    CIEL,
    ENCRE,
    GRILLE,
    NEGATIF,
    POSITIF,
    VERT,
    VIOLET,
    deux_largeurs,
    etiqueter,
    etroit,
    figure,
    graduer,
)

Array = NDArray[Any]
CELLS = (("VN", "FP"), ("FN", "VP"))


@deux_largeurs(3)
def scores_et_seuil(verite: Array, score: Array, seuil: float) -> None:
    _, ax = figure()
    jitter = np.random.default_rng(0).uniform(-0.24, 0.24, len(verite))
    for row, (colour, marker) in enumerate([(NEGATIF, "o"), (POSITIF, "^")]):
        for column in (0, 1):
            cell = (verite == row) & ((score >= seuil) == column)
            face = colour if row == column else "none"
            ax.scatter(score[cell], row + jitter[cell], 20, face, marker=marker, edgecolors=colour)
            text = f"{cell.sum()} {CELLS[row][column]}"
            centre = (seuil + column) / 2
            ax.text(centre, row - 0.34, text, ha="center", color=colour, weight="bold")
    ax.axvline(seuil, color=ENCRE, linewidth=1.2)
    ax.text(seuil - 0.02, -0.62, "← prédite bénigne", ha="right")
    ax.text(seuil + 0.02, -0.62, "prédite maligne →")
    ax.set_yticks([0, 1], ["bénigne", "maligne"])
    ax.set(xlabel="score du modèle", ylabel="vérité", ylim=(1.4, -0.8))


@deux_largeurs(4.2)
def quatre_lectures(effectifs: ArrayLike) -> None:
    matrice = np.asarray(effectifs)
    _, axes = figure(2, 2, sharey=etroit(), gridspec_kw={"hspace": 0.12, "wspace": 0.08})
    readings = [
        ("Rappel (sensibilité)", (1, 1), (1, 0)),
        ("Spécificité", (0, 0), (0, 1)),
        ("Précision", (1, 1), (0, 1)),
        ("Valeur prédictive négative", (0, 0), (1, 0)),
    ]
    for ax, (name, right, wrong) in zip(axes.flat, readings, strict=True):
        for (row, column), count in np.ndenumerate(matrice):
            counted = (row, column) in (right, wrong)
            ax.add_patch(
                Rectangle(
                    (column - 0.47, row - 0.45),
                    0.94,
                    0.9,
                    facecolor=CIEL + "66" if (row, column) == right else "none",
                    edgecolor=ENCRE if counted else GRILLE,
                    linewidth=2 if counted else 1,
                )
            )
            ax.text(
                column,
                row,
                f"{count} {CELLS[row][column]}",
                ha="center",
                va="center",
                color=ENCRE if counted else BASELINE,
                weight="bold" if (row, column) == right else "normal",
            )
        total = matrice[right] + matrice[wrong]
        share = display(float(matrice[right] / total), "pct0", "fr")
        if etroit():
            name = name.replace(" (sensibilité)", "").replace("Valeur prédictive négative", "VPN")
        ax.set_title(f"{name}\n{matrice[right]} / {total} = {share}")
        ax.set_xticks([0, 1], ["prédite\nbénigne", "prédite\nmaligne"])
        ax.set_yticks([0, 1], ["bénigne", "maligne"])
        ax.set(xlim=(-0.5, 1.5), ylim=(1.5, -0.5))
        ax.tick_params(length=0, labelsize=10)
        ax.spines[:].set_visible(False)


@deux_largeurs(5.8)
def courbes_par_prevalence(verite: Array, score: Array, fois: Array) -> None:
    _, (roc, pr) = figure(1, 2)
    roc.plot([0, 1], [0, 1], color=BASELINE, linestyle="--", linewidth=1.2)
    etiqueter(roc, 0.5, 0.45, "hasard", BASELINE)
    etiqueter(roc, 0.1, 0.66, "deux courbes\nconfondues")
    populations = [(np.ones_like(fois), VERT, "-"), (fois, VIOLET, ":")]
    for copies, colour, dashes in populations:
        style = {"color": colour, "linestyle": dashes}
        roc.plot(*roc_curve(verite, score, sample_weight=copies)[:2], **style)
        precision, recall, _ = precision_recall_curve(verite, score, sample_weight=copies)
        label = display(float(np.average(verite, weights=copies)), "pct0", "fr")
        pr.step(recall, precision, where="post", label=label, **style)
    pr.legend(title="prévalence", loc="lower left")
    roc.set(title="Courbe ROC", xlabel="taux de faux positifs", ylabel="rappel")
    pr.set(title="Courbe précision-rappel", xlabel="rappel", ylabel="précision")
    for ax in (roc, pr):
        ax.set(xlim=(-0.02, 1.02), ylim=(0, 1.03))
        graduer(ax.xaxis, "pct0")
        graduer(ax.yaxis, "pct0")
