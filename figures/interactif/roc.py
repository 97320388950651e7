"""The ROC curve built by hand: ten made-up tumours, one step for each."""

import numpy as np

from chiffres import display
from cours.style import BASELINE, NEGATIF, POSITIF, VERT, etiqueter, figure, graduer
from figures.interactif.page import embed

# From the highest score down. chapters/_roc-a-la-main.qmd spells out the same classes.
SCORES = (0.95, 0.85, 0.8, 0.7, 0.55, 0.45, 0.4, 0.3, 0.2, 0.1)
MALIGNANT = (1, 1, 0, 1, 0, 0, 1, 0, 0, 0)
FLAGGED_AT_FIRST = 3


def counts() -> dict[str, int]:
    """The grid's cells, and those under the curve."""
    malignant = np.array(MALIGNANT)
    cells = malignant.sum() * (1 - malignant).sum()
    under = malignant.cumsum()[malignant == 0].sum()
    return {"paires": int(cells), "en_ordre": int(under)}


def draw() -> None:
    """The sorted list beside the whole staircase, each step named by its tumour's score."""
    _, (listing, grid) = figure(1, 2, width_ratios=(1, 2.2))
    malignant = np.array(MALIGNANT)
    x, y = (np.r_[0, steps.cumsum()] / steps.sum() for steps in (1 - malignant, malignant))
    grid.fill_between(x, y, color=VERT, alpha=0.15, linewidth=0)
    for rank, (score, is_malignant) in enumerate(zip(SCORES, MALIGNANT, strict=True)):
        colour, words = (POSITIF, "maligne ↑") if is_malignant else (NEGATIF, "bénigne →")
        text, step = display(score, "dec2", "fr"), slice(rank, rank + 2)
        listing.text(0, rank, f"{text}   {words}", color=colour, va="center")
        grid.plot(x[step], y[step], "o-", color=colour, markersize=4, clip_on=False)
        place = {"xytext": (5, 0)} if is_malignant else {"xytext": (0, 9), "ha": "center"}
        etiqueter(grid, x[step].mean(), y[step].mean(), text, colour, **place)
    listing.text(0, -1, "score", weight="bold", va="center")
    listing.set(ylim=(len(SCORES) - 0.5, -1))
    listing.set_axis_off()
    grid.set(xlim=(0, 1), ylim=(0, 1), xticks=np.unique(x), yticks=np.unique(y))
    grid.set(xlabel="taux de faux positifs", ylabel="rappel")
    grid.grid(color=BASELINE, linewidth=0.4)
    graduer(grid.xaxis, "pct0")
    graduer(grid.yaxis, "pct0")


def publish() -> None:
    embed("roc-a-la-main", {"scores": SCORES, "malignant": MALIGNANT, "start": FLAGGED_AT_FIRST})
