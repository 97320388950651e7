"""The sliders for a logistic regression's coefficients, on the tumours' radius and texture."""

from functools import cache

import numpy as np
import pandas as pd
from matplotlib.colors import to_rgba
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

from chiffres import display
from cours.style import ENCRE, NEGATIF, POSITIF, etiqueter, figure
from figures.interactif.page import embed

RADIUS, TEXTURE = (-2.5, 4.2), (-2.5, 4.8)
# The probabilities whose lines are dotted, on each side of the boundary.
LEVELS = (0.1, 0.9)


@cache
def tumours() -> tuple[np.ndarray, np.ndarray]:
    """Radius and texture, standardised and rounded as the page gets them, then the classes."""
    rows = pd.read_csv("donnees/cancer.csv")
    x = rows[["rayon", "texture"]]
    return ((x - x.mean()) / x.std()).round(3).to_numpy(), rows["malin"].to_numpy()


@cache
def best() -> list[float]:
    """The constant and the two coefficients of maximum likelihood, to the sliders' two decimals."""
    model = LogisticRegression(C=np.inf, tol=1e-10).fit(*tumours())
    return [round(float(b), 2) for b in (*model.intercept_, *model.coef_[0])]


def draw() -> None:
    x, y = tumours()
    b0, b1, b2 = best()
    _, ax = figure()
    textures = np.array(TEXTURE)
    for p in (*LEVELS, 0.5):
        radii = (logit(p) - b0 - b2 * textures) / b1
        ax.plot(radii, textures, ":" if p in LEVELS else "-", color=ENCRE, linewidth=1.3)
        etiqueter(ax, radii[1], textures[1], display(p, "pct0", "fr"), xytext=(0, 8), ha="center")
    boundary = -(b0 + b2 * textures) / b1
    ax.fill_betweenx(textures, boundary, RADIUS[1], color=to_rgba(POSITIF, 0.13), linewidth=0)
    ax.plot(*x[y == 0].T, "o", ms=3.2, mfc="none", mew=0.7, color=NEGATIF)
    ax.plot(*x[y == 1].T, "^", ms=3.8, mew=0, color=POSITIF)
    etiqueter(ax, RADIUS[0], -2.1, "○ bénignes", NEGATIF)
    etiqueter(ax, 2.6, -2.1, "▲ malignes", POSITIF)
    ax.set(xlabel="rayon standardisé", ylabel="texture standardisée", xlim=RADIUS, ylim=TEXTURE)


def publish() -> None:
    x, y = tumours()
    data = {"points": x.tolist(), "classes": y.tolist(), "best": best(), "levels": LEVELS}
    embed("curseur-logistique", data | {"radius": RADIUS, "texture": TEXTURE})
