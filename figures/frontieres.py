"""The figures of the chapter on other boundaries."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Ellipse
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from chiffres import fmt
from cours.style import (
    ENCRE,
    GRILLE,
    NEGATIF,
    OCRE,
    POSITIF,
    VERT,
    VIOLET,
    deux_largeurs,
    etiqueter,
    figure,
)

Reels = NDArray[np.float64]
ESPECES = {"setosa": (VERT, "o"), "versicolor": (VIOLET, "^"), "virginica": (OCRE, "s")}
LONGUEUR, LARGEUR = "longueur du pétale (cm)", "largeur du pétale (cm)"


def _grille(ax: Axes, colonnes: pd.Index) -> tuple[Reels, Reels, pd.DataFrame]:
    """Points that cover the axes, as two meshes and as rows for a model."""
    u, v = np.meshgrid(np.linspace(*ax.get_xlim(), 200), np.linspace(*ax.get_ylim(), 200))
    return u, v, pd.DataFrame(np.column_stack([u.ravel(), v.ravel()]), columns=colonnes)


def _fleurs(ax: Axes, petales: pd.DataFrame, especes: pd.Series, taille: float) -> None:
    for espece, groupe in petales.groupby(especes):
        couleur, forme = ESPECES[str(espece)]
        ax.plot(*groupe.to_numpy().T, forme, color=couleur, ms=taille, alpha=0.6, mew=0)


def _croissants(ax: Axes, x: pd.DataFrame, y: pd.Series, titre: str) -> None:
    for classe, (couleur, forme) in enumerate(((NEGATIF, "o"), (POSITIF, "^"))):
        ax.plot(*x[y == classe].to_numpy().T, forme, color=couleur, ms=3, alpha=0.6, mew=0)
    ax.set(title=titre, xticks=[], yticks=[], xlim=ax.get_xlim(), ylim=ax.get_ylim())


def _frontiere(ax: Axes, u: Reels, v: Reels, score: Reels) -> None:
    ax.contour(u, v, score.reshape(u.shape), [0], colors=ENCRE, linewidths=1.3)


@deux_largeurs(5.6)
def discriminante(
    petales: pd.DataFrame, especes: pd.Series, lda: Any, qda: Any, fleur: pd.DataFrame
) -> None:
    """Each ellipse lies two standard deviations from its class's mean. A star marks `fleur`."""
    _, axes = figure(1, 2, sharey=True)
    propres = [np.cov(groupe.to_numpy().T) for _, groupe in petales.groupby(especes)]
    communes = [np.mean(propres, axis=0)] * len(propres)
    for ax, nom, modele, formes in zip(
        axes, ("LDA", "QDA"), (lda, qda), (communes, propres), strict=True
    ):
        ax.set(title=nom, xlabel=LONGUEUR, xlim=(0.3, 7.3), ylim=(-0.3, 3))
        _fleurs(ax, petales, especes, 3.5)
        for centre, forme, (couleur, _) in zip(
            modele.means_, formes, ESPECES.values(), strict=True
        ):
            variances, directions = np.linalg.eigh(forme)
            angle = np.degrees(np.arctan2(directions[1, 0], directions[0, 0]))
            largeur, hauteur = 4 * np.sqrt(variances)
            ax.add_patch(Ellipse(centre, largeur, hauteur, angle=angle, fill=False, ec=couleur))
        u, v, points = _grille(ax, petales.columns)
        scores = modele.decision_function(points)
        for k, (couleur, _) in enumerate(ESPECES.values()):
            avance = scores[:, k] - np.delete(scores, k, axis=1).max(axis=1)
            ax.contourf(u, v, avance.reshape(u.shape), [0, np.inf], colors=[couleur], alpha=0.1)
            _frontiere(ax, u, v, avance)
        ax.plot(*fleur.to_numpy().T, "*", color=ENCRE, ms=10, mec="white", mew=0.5)
    for (espece, (couleur, _)), (x, y) in zip(
        ESPECES.items(), ((0.25, 0.85), (4.1, 0.6), (4.9, 2.75)), strict=True
    ):
        etiqueter(axes[0], x, y, espece, couleur, style="italic", fontsize=10)
    axes[0].set_ylabel(LARGEUR)


@deux_largeurs(2.3)
def marge(petales: pd.DataFrame, especes: pd.Series) -> None:
    """The widest band between the two species that a line separates."""
    gardees = especes != "virginica"
    x, y = petales[gardees], especes[gardees]
    svm = SVC(kernel="linear", C=1e6, random_state=0).fit(x, y)
    _, ax = figure()
    ax.set(xlabel=LONGUEUR, ylabel=LARGEUR, xlim=(0.7, 5.4), ylim=(-0.1, 2), aspect="equal")
    u, v, points = _grille(ax, x.columns)
    score = svm.decision_function(points)
    ax.contourf(u, v, score.reshape(u.shape), [-1, 1], colors=[GRILLE], alpha=0.6)
    _frontiere(ax, u, v, score)
    _fleurs(ax, x, y, 6)
    ax.plot(*svm.support_vectors_.T, "o", ms=13, mfc="none", mec=ENCRE)
    w = svm.coef_[0]
    pas = w / (w @ w)
    pied = np.array([-(svm.intercept_[0] + 1.5 * w[1]) / w[0], 1.5])
    fleche = {"arrowstyle": "<->", "color": ENCRE, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", tuple(pied), tuple(pied - pas), arrowprops=fleche)
    milieu = pied - pas / 2
    etiqueter(ax, milieu[0], milieu[1], "marge", xytext=(-15, 12), ha="center")
    etiqueter(ax, 0.75, 0.65, "setosa", VERT, style="italic")
    etiqueter(ax, 4.2, 0.8, "versicolor", VIOLET, style="italic")


@deux_largeurs(6.3)
def noyau(x: pd.DataFrame, y: pd.Series, gammas: Sequence[float], cout: float) -> None:
    _, axes = figure(1, len(gammas))
    for ax, gamma in zip(axes, gammas, strict=True):
        _croissants(ax, x, y, f"gamma = {fmt(gamma, 'auto')}")
        svm = make_pipeline(StandardScaler(), SVC(C=cout, gamma=gamma, random_state=0)).fit(x, y)
        u, v, points = _grille(ax, x.columns)
        _frontiere(ax, u, v, svm.decision_function(points))


@deux_largeurs(5.2)
def neurones() -> None:
    """The network that the text works by hand, and the line of each of its hidden neurons."""
    _, (schema, plan) = figure(1, 2, width_ratios=(3, 2))
    places = {"x₁": (0, 1), "x₂": (0, 0), "h₁": (1, 1), "h₂": (1, 0), "p": (2, 0.5)}
    poids = {(x, h): 10 for x in ("x₁", "x₂") for h in ("h₁", "h₂")}
    poids |= {("h₁", "p"): 10, ("h₂", "p"): -10}
    fleche = {"arrowstyle": "-|>", "color": ENCRE, "shrinkA": 15, "shrinkB": 15}
    for (source, cible), valeur in poids.items():
        depart, arrivee = np.array(places[source]), np.array(places[cible])
        schema.annotate("", tuple(arrivee), tuple(depart), arrowprops=fleche)
        x, y = depart + 0.33 * (arrivee - depart)
        dessus = depart[1] == 1
        etiqueter(schema, x, y, fmt(valeur, "int"), xytext=(2, 6 if dessus else -8))
    for nom, place in places.items():
        schema.plot(*place, "o", ms=28, mfc="none", mec=ENCRE)
        etiqueter(schema, *place, nom, xytext=(0, 0), ha="center")
    for nom, constante in {"h₁": -5, "h₂": -15, "p": -5}.items():
        hauteur = 24 if nom == "h₁" else -24
        etiqueter(schema, *places[nom], fmt(constante, "int"), xytext=(0, hauteur), ha="center")
    schema.set(xlim=(-0.25, 2.25), ylim=(-0.45, 1.45), title="Poids et constantes")
    schema.set_axis_off()

    x1 = np.array([-0.4, 1.4])
    plan.fill_between(x1, 0.5 - x1, 1.5 - x1, color=POSITIF, alpha=0.13, linewidth=0)
    for nom, somme, x in (("h₁", 0.5, 0.25), ("h₂", 1.5, 0.75)):
        plan.plot(x1, somme - x1, color=ENCRE, linewidth=1.3)
        etiqueter(plan, x, somme - x, nom, xytext=(3, 6))
    plan.plot([0, 1], [0, 1], "o", color=NEGATIF, ms=9)
    plan.plot([0, 1], [1, 0], "^", color=POSITIF, ms=10)
    plan.set(xlim=x1, ylim=x1, xticks=[0, 1], yticks=[0, 1], xlabel="x₁", ylabel="x₂")
    plan.set(aspect="equal", title="Frontière")


def poids(x: pd.DataFrame, y: pd.Series, modele: Any) -> dict[str, Reels]:
    """A network fitted on standardised `x`: one column a neuron, with its constant first."""
    appris = clone(modele).fit(StandardScaler().fit_transform(x), y)
    caches, sortie = map(np.vstack, zip(appris.intercepts_, appris.coefs_, strict=True))
    return {"caches": caches, "sortie": sortie}


@deux_largeurs(5)
def reseau(x: pd.DataFrame, y: pd.Series, couches: Mapping[str, ArrayLike]) -> None:
    """Where each hidden neuron's sum is zero, then the network's boundary, from its `poids`."""
    caches, sortie = np.asarray(couches["caches"]), np.asarray(couches["sortie"])
    _, (gauche, droite) = figure(1, 2)
    _croissants(gauche, x, y, "Les neurones cachés")
    _croissants(droite, x, y, "Le réseau entier")
    u, v, points = _grille(gauche, x.columns)
    sommes = StandardScaler().fit(x).transform(points) @ caches[1:] + caches[0]
    for somme in sommes.T:
        _frontiere(gauche, u, v, somme)
    _frontiere(droite, u, v, expit(sommes) @ sortie[1:] + sortie[0])
