"""The figures of the chapter on logistic regression and naive Bayes."""

from collections.abc import Mapping, Sequence
from textwrap import fill

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit, logit
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from chiffres import display
from cours.style import (
    BASELINE,
    ENCRE,
    NEGATIF,
    POSITIF,
    VERT,
    VIOLET,
    deux_largeurs,
    etiqueter,
    etroit,
    figure,
    graduer,
    repere,
)

Reels = NDArray[np.float64]


@deux_largeurs(5.4)
def cotes(premiere: float, troisieme: float, pas: float) -> None:
    """From a man's probability in each class to a woman's, whose score is `pas` further."""
    _, axes = figure(1, 2, sharey=True)
    scores = np.linspace(-6, 5, 120)
    departs = logit([premiere, troisieme])
    for ax, z, nom in zip(axes, departs, ("Première", "Troisième"), strict=True):
        bas, haut = expit(z), expit(z + pas)
        ax.plot(scores, expit(scores), color=BASELINE, linewidth=1.5)
        ax.plot([z, z + pas, z + pas], [bas, bas, haut], color=VERT)
        ax.plot([z, z + pas], [bas, haut], "o", color=ENCRE)
        for x, p, qui in ((z, bas, "homme"), (z + pas, haut, "femme")):
            texte = f"{qui} : {display(float(p), 'pct0', 'fr')}"
            etiqueter(ax, x, p, texte, xytext=(-4, 9), ha="right")
        facteur = display(float(haut / bas), "dec1", "fr")
        etiqueter(ax, z + pas, (bas + haut) / 2, f"× {facteur}", VERT)
        marche = display(float(pas), "+dec2", "fr")
        etiqueter(ax, z + pas / 2, bas, marche, VERT, xytext=(2, -9), ha="center")
        ax.set(xlabel="score z", title=f"{nom} classe", xlim=(-7.3, 5.3))
        ax.set_ylim(-0.1 if etroit() else -0.04, 1.06)
    axes[0].set_ylabel("probabilité de survie")
    graduer(axes[0].yaxis, "pct0")


@deux_largeurs(4.2)
def lasso(x: pd.DataFrame, y: pd.Series, coefs: pd.Series, penalite: float) -> None:
    """The lasso's coefficients `coefs`, beside those of a ridge with the same penalty."""
    ridge = LogisticRegression(C=1 / (len(y) * penalite), tol=1e-8).fit(scale(x), y)
    _, axes = figure(1, 2, sharey=True)
    panneaux = (("Ridge", ridge.coef_[0], VERT), ("Lasso", coefs.to_numpy(), VIOLET))
    for ax, (nom, hauteurs, couleur) in zip(axes, panneaux, strict=True):
        ax.bar(range(len(hauteurs)), hauteurs, color=couleur)
        ax.axhline(0, color=BASELINE, linewidth=0.8)
        ax.set(title=nom, xticks=[], xlabel="une barre par variable")
    sommet = int(coefs.argmax())
    etiqueter(axes[1], sommet, coefs.max(), str(coefs.idxmax()), xytext=(-6, -4), ha="right")
    axes[0].set_ylabel("coefficient")


@deux_largeurs(3)
def indices(etapes: Reels, noms: Sequence[str]) -> None:
    """`etapes` holds the prior odds, then the odds after each clue."""
    _, ax = figure()
    for ligne, cote in enumerate(etapes):
        ax.plot(cote, ligne, "o", color=ENCRE)
        avant = etapes[max(ligne - 1, 0)]
        sens = 1 if cote > avant else -1
        p = display(float(cote / (1 + cote)), "pct0", "fr")
        texte = f"cote {display(float(cote), 'dec2', 'fr')}\nsoit {p}"
        dessous = ligne == len(etapes) - 1
        if dessous:
            etiqueter(ax, cote, ligne, texte, xytext=(0, -22), ha="center")
        else:
            etiqueter(ax, cote, ligne, texte, xytext=(9 * sens, 0), ha=("right", "left")[sens > 0])
        if ligne:
            couleur = VERT if sens > 0 else VIOLET
            fleche = {"arrowstyle": "-|>", "color": couleur, "lw": 2, "shrinkA": 0, "shrinkB": 4}
            ax.annotate("", (cote, ligne), (avant, ligne), arrowprops=fleche)
            ax.plot([avant, avant], [ligne - 1, ligne], ":", color=BASELINE, linewidth=1)
            facteur = f"× {display(float(cote / avant), 'dec2', 'fr')}"
            milieu = np.sqrt(cote * avant)
            etiqueter(ax, milieu, ligne, facteur, couleur, xytext=(0, 11), ha="center")
    repere(ax, 1, "seuil : autant pour que contre", vertical=True)
    ax.set(xscale="log", xlim=(0.22, 8) if etroit() else (0.35, 5))
    ax.set_ylim(len(etapes) - 0.05, -0.5)
    ax.set_xlabel("cote de survie (échelle logarithmique)")
    ax.set_xticks([0.5, 1, 2, 4])
    ax.set_yticks(range(len(noms)), [fill(nom, 10) if etroit() else nom for nom in noms])
    graduer(ax.xaxis, "auto")


@deux_largeurs(4.6)
def cloches(tumeurs: pd.DataFrame, tumeur: Mapping[str, float]) -> None:
    """For each variable of `tumeur`, each class's normal density and its height at that value."""
    _, axes = figure(1, len(tumeur), sharey=True)
    classes = ((0, "bénignes", NEGATIF, "--"), (1, "malignes", POSITIF, "-"))
    for ax, (variable, valeur) in zip(axes, tumeur.items(), strict=True):
        x = np.linspace(5, 35, 150)
        ax.axvline(valeur, color=BASELINE, linewidth=1)
        for classe, nom, couleur, trait in classes:
            mesures = tumeurs.loc[tumeurs["malin"] == classe, variable]
            loi = norm(mesures.mean(), mesures.std())
            ax.plot(x, loi.pdf(x), trait, color=couleur)
            ax.plot(valeur, loi.pdf(valeur), "o", color=couleur)
            texte = f"{nom} : {display(float(loi.pdf(valeur)), 'dec3', 'fr')}"
            etiqueter(ax, 36, 0.22 - 0.03 * classe, texte, couleur, ha="right", xytext=(0, 0))
        ax.set(xlabel=variable, xlim=(5, 36), ylim=(0, 0.24))
    axes[0].set_ylabel("densité")
