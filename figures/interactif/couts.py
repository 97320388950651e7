"""The cost sliders: whom to call, among simulated appointments with calibrated probabilities."""

from functools import cache

import numpy as np

from chiffres import display
from cours.style import BASELINE, ENCRE, OCRE, VERT, VIOLET, figure, graduer
from figures.interactif.page import embed

SEED = 0
APPOINTMENTS = 10_000
CALL, SLOT, SUCCESS = 4, 80, 0.25
CHEAP_CALL, DEAR_CALL = 2, 6
STEPS = 1000
THRESHOLDS = np.arange(STEPS + 1) / STEPS


@cache
def counts() -> np.ndarray:
    """How many appointments have each probability of THRESHOLDS. None is certain."""
    drawn = np.random.default_rng(SEED).beta(2, 6, APPOINTMENTS)
    steps = np.rint(drawn * STEPS).astype(int).clip(1, STEPS - 1)
    return np.bincount(steps, minlength=STEPS + 1)


def gains(call: float) -> np.ndarray:
    """The expected net gain of calling from each threshold up."""
    worth = counts() * (THRESHOLDS * SUCCESS * SLOT - call)
    return np.asarray(worth[::-1].cumsum()[::-1])


def best_threshold(call: float) -> float:
    return call / (SUCCESS * SLOT)


def peak(call: float) -> float:
    """Where the simulated gain is highest, found without the formula."""
    return float(THRESHOLDS[gains(call).argmax()])


def draw() -> None:
    _, ax = figure()
    ax.axhline(0, color=BASELINE, linewidth=0.8)
    for call, colour, dashes in (
        (CHEAP_CALL, VERT, "--"),
        (CALL, VIOLET, "-"),
        (DEAR_CALL, OCRE, "-."),
    ):
        curve, best = gains(call), best_threshold(call)
        ax.plot(THRESHOLDS, curve, dashes, color=colour)
        ax.plot(best, curve.max(), "o", color=ENCRE)
        text = f"appel à {display(call, 'eur0', 'fr')}\u202f: seuil {display(best, 'dec2', 'fr')}"
        place = (0.55, curve.max() + 0.1 * gains(CHEAP_CALL).max())
        line = {"arrowstyle": "-", "color": BASELINE, "linewidth": 0.7, "relpos": (0, 0.5)}
        ax.annotate(text, (best, curve.max()), place, va="center", arrowprops=line)
    ax.set(xlim=(0, 1), xlabel="seuil d'appel", ylabel="gain net espéré")
    slot, success = display(SLOT, "eur0", "fr"), display(SUCCESS, "pct0", "fr")
    ax.set_title(f"Un créneau perdu coûte {slot}, un appel évite {success} des absences")
    ax.margins(y=0.1)
    graduer(ax.yaxis, "eur0")


def publish() -> None:
    start = {"call": CALL, "slot": SLOT, "success": SUCCESS}
    embed("curseur-couts", {"counts": counts().tolist(), "start": start})
