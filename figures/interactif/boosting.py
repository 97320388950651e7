"""A gradient boosting of stumps on simulated appointments: its slider, and its loss by round."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.ensemble import GradientBoostingClassifier

from chiffres import display
from cours.style import (
    BASELINE,
    ENCRE,
    VERT,
    VIOLET,
    deux_largeurs,
    etiqueter,
    etroit,
    figure,
    graduer,
)
from figures.interactif.page import embed

RATES = (1.0, 0.1)
ROUNDS = 200
# The rounds that the static figure shows, at the first rate.
PANELS = (0, 1, 3, ROUNDS)


@dataclass(frozen=True)
class Boosting:
    """A fitted model, with one more stump than `ROUNDS` so that the last round has a next one."""

    # Each stump's threshold, and what it adds to the score on its left and on its right.
    stumps: list[tuple[float, float, float]]
    # The probability at each age (columns), after 0, 1, 2… rounds (rows).
    probabilities: NDArray[np.float64]


@cache
def _rows() -> pd.DataFrame:
    return pd.read_csv("donnees/echantillons.csv")


@cache
def _by_age() -> pd.DataFrame:
    """The true risk, and counts of rows and absences: in the first sample, and in the others."""
    rows = _rows()
    seen = rows["echantillon"] == 1
    counts = rows.assign(
        seen=seen,
        seen_absent=seen * rows["absent"],
        new=~seen,
        new_absent=~seen * rows["absent"],
    ).groupby("age")
    table = counts[["seen", "seen_absent", "new", "new_absent"]].sum()
    return table.assign(truth=counts["risque"].first())


@cache
def _fit(rate: float) -> Boosting:
    seen, ages = _rows().query("echantillon == 1"), _by_age().index.to_frame()
    model = GradientBoostingClassifier(
        n_estimators=ROUNDS + 1, learning_rate=rate, max_depth=1, random_state=0
    ).fit(seen[["age"]], seen["absent"])
    stumps = []
    for (stump,) in model.estimators_:
        left, right = rate * stump.predict(ages.to_numpy()[[0, -1]])
        stumps.append((float(stump.tree_.threshold[0]), float(left), float(right)))
    first = np.full(len(ages), seen["absent"].mean())
    later = [stage[:, 1] for stage in model.staged_predict_proba(ages)]
    return Boosting(stumps, np.array([first, *later]))


def _losses(rate: float, rows: str) -> NDArray[np.float64]:
    """The log loss on the "seen" or the "new" rows, after 0, 1… `ROUNDS` rounds."""
    table, p = _by_age(), _fit(rate).probabilities[: ROUNDS + 1]
    absent, count = table[f"{rows}_absent"].to_numpy(), table[rows].to_numpy()
    return np.asarray(-(np.log(p) @ absent + np.log(1 - p) @ (count - absent)) / count.sum())


def summary() -> dict[str, dict[str, float]]:
    """For each rate, on new rows: the best round, its log loss, and that of the last round."""
    losses = {"rapide": _losses(RATES[0], "new"), "lent": _losses(RATES[1], "new")}
    return {
        name: {"tour": int(loss.argmin()), "minimum": float(loss.min()), "fin": float(loss[-1])}
        for name, loss in losses.items()
    }


@deux_largeurs(5)
def draw_losses() -> None:
    """A panel for each rate: the log loss by round, on the training rows and on new ones."""
    _, axes = figure(1, len(RATES), sharey=True)
    for ax, rate in zip(axes, RATES, strict=True):
        seen, new = _losses(rate, "seen"), _losses(rate, "new")
        ax.plot(seen, color=VERT, linestyle="--")
        ax.plot(new, color=VIOLET)
        ax.plot(new.argmin(), new.min(), "o", color=VIOLET)
        etiqueter(ax, ROUNDS, new[-1], "nouvelles lignes", VIOLET, xytext=(0, 10), ha="right")
        etiqueter(ax, ROUNDS, seen[-1], "apprentissage", VERT, xytext=(0, -10), ha="right")
        ax.set(title=f"Pas de {display(rate, 'auto', 'fr')}", xlabel="tours, donc arbres")
        ax.margins(y=0.25 if etroit() else 0.15)
    axes[0].set_ylabel("perte logarithmique")


def draw() -> None:
    """A column for each round of `PANELS`: the probabilities, above the mean residuals by age."""
    table, model = _by_age(), _fit(RATES[0])
    ages = table.index.to_numpy()
    fig, axes = figure(2, len(PANELS), sharex=True, sharey="row")
    for (top, bottom), done in zip(axes.T, PANELS, strict=True):
        p = model.probabilities[done]
        top.plot(table["truth"], color=VIOLET, linestyle=":", label="vrai risque")
        top.step(ages, p, where="mid", color=VERT, linewidth=1.6, label="boosting")
        top.set_title(f"Tour {done}")
        total = table["seen_absent"] - table["seen"] * p
        bottom.bar(ages, total / table["seen"], color=BASELINE, alpha=0.6, label="résidu moyen")
        is_left = ages <= model.stumps[done][0]
        means = [total[side].sum() / table["seen"][side].sum() for side in (is_left, ~is_left)]
        step = np.where(is_left, *means)
        bottom.step(ages, step, where="mid", color=ENCRE, linewidth=1.6, label="souche suivante")
        bottom.set(xlabel="âge", xticks=[20, 50, 80])
    axes[0, 0].set_ylabel("probabilité")
    axes[1, 0].set_ylabel("résidu")
    graduer(axes[0, 0].yaxis, "pct0")
    handles = [handle for ax in axes[:, 0] for handle in ax.get_legend_handles_labels()[0]]
    fig.legend(handles=handles, loc="outside lower center", ncols=4, columnspacing=1)


def publish() -> None:
    """Print the counts by age and the stumps, from which the script works out every round."""
    table = _by_age()
    models = [{"rate": rate, "stumps": np.round(_fit(rate).stumps, 6).tolist()} for rate in RATES]
    counts = {str(name): column.tolist() for name, column in table.items()}
    data = {"ages": table.index.tolist(), "rounds": ROUNDS, "models": models}
    embed("curseur-boosting", counts | data)
