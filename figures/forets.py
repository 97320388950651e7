"""Ensembles of trees, drawn: bags, maps on two variables, F1 by size, and importances."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import f1_score
from sklearn.tree import DecisionTreeClassifier

from cours.style import (
    BASELINE,
    ENCRE,
    NEGATIF,
    OCRE,
    POSITIF,
    SERIES,
    VERT,
    deux_largeurs,
    etiqueter,
    etroit,
    figure,
    graduer,
)

FOND = LinearSegmentedColormap.from_list(
    "fond", [to_rgba(NEGATIF, 0.3), to_rgba(BASELINE, 0.0), to_rgba(POSITIF, 0.36)]
)
CLASSES = ((0, "bénigne", NEGATIF, "o"), (1, "maligne", POSITIF, "^"))
# The made-up tumours that the chapter works on by hand.
SIX = pd.DataFrame(
    {"rayon": [10, 12, 14, 16, 18, 20], "malin": [0, 0, 1, 0, 1, 1]}, index=list("ABCDEF")
)


def _rangee(ax: Axes, titre: str, noms: str) -> None:
    """The tumours named by these letters, on one line. A letter is repeated with its tumour."""
    for classe, nom, couleur, marque in CLASSES:
        tirees = SIX[SIX.index.isin(list(noms)) & (SIX["malin"] == classe)]
        ax.plot(tirees["rayon"], np.zeros(len(tirees)), marque, color=couleur, ms=8, label=nom)
        for lettre, rayon in tirees["rayon"].items():
            texte = str(lettre) * noms.count(str(lettre))
            etiqueter(
                ax, rayon, 0, texte, xytext=(5 if etroit() else 7, 0), size=10 if etroit() else 11
            )
    ax.set(yticks=[0], yticklabels=[titre], ylim=(-1, 1))
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


@deux_largeurs(3.6)
def sacs(tirages: list[str]) -> list[float]:
    """Draw a tree on each bag of `SIX`, and their vote. Return each tree's one threshold."""
    hauteurs = [1] * (1 + len(tirages)) + [2.4]
    fig, (tous, *rangees, vote) = figure(len(hauteurs), sharex=True, height_ratios=hauteurs)
    _rangee(tous, "les six", "".join(SIX.index))
    debut, fin = SIX["rayon"].min() - 1, SIX["rayon"].max() + 1
    seuils = []
    for rang, (ax, noms) in enumerate(zip(rangees, tirages, strict=True), 1):
        sac = SIX.loc[list(noms)]
        arbre = DecisionTreeClassifier(random_state=0).fit(sac[["rayon"]], sac["malin"])
        seuils.append(float(arbre.tree_.threshold[0]))
        ax.axvspan(seuils[-1], fin, color=POSITIF, alpha=0.14, lw=0)
        ax.axvline(seuils[-1], color=ENCRE, lw=1.3)
        _rangee(ax, f"sac {rang}", noms)
    voix = range(len(seuils) + 1)
    vote.stairs(voix, [debut, *sorted(seuils), fin], baseline=None, color=VERT, lw=2)
    vote.set(xlabel="rayon", ylabel="voix pour\n« maligne »", yticks=voix, xlim=(debut, fin))
    vote.yaxis.labelpad = 10
    fig.legend(*tous.get_legend_handles_labels(), loc="outside upper center", ncols=2)
    return seuils


def _tumeurs(ax: Axes, X: pd.DataFrame, y: NDArray[np.int64]) -> None:
    """The tumours on the two columns of X."""
    for classe, nom, couleur, marque in CLASSES:
        u, v = X[y == classe].to_numpy().T
        ax.plot(u, v, marque, ms=6**0.5, mew=0, color=couleur, alpha=0.75, label=nom)
    ax.set_xlabel(X.columns[0])


def probabilites(X: pd.DataFrame, y: NDArray[np.int64], arbres: int) -> pd.DataFrame:
    """A grid over where the classes meet, with what `un` tree, an `autre` and the `bagging` say."""
    bas, haut = X.quantile([0.03, 0.97]).to_numpy()
    grille = np.meshgrid(*np.linspace(bas, haut, 60).T)
    points = pd.DataFrame({c: axe.ravel() for c, axe in zip(X, grille, strict=True)})
    table = points.copy()
    for nom, nombre, graine in [("un", 1, 0), ("autre", 1, 1), ("bagging", arbres, 0)]:
        modele = RandomForestClassifier(nombre, max_features=None, random_state=graine)
        table[nom] = modele.fit(X, y).predict_proba(points)[:, 1]
    return table


def _carte(ax: Axes, table: pd.DataFrame, modele: str) -> None:
    """The model's probability as a tint."""
    carte = table.pivot_table(modele, "texture", "rayon")
    grille, p = np.meshgrid(carte.columns, carte.index), carte.to_numpy()
    # A single tree only says 0 or 1: more bands would repeat the same outline in the SVG.
    bandes = 2 if np.isin(p, [0, 1]).all() else 5
    teintes = FOND(np.linspace(0.1, 0.9, bandes))
    ax.contourf(*grille, p, levels=np.linspace(0, 1, bandes + 1), colors=teintes)
    ax.set(xlim=grille[0][0, [0, -1]], ylim=grille[1][[0, -1], 0])


def _legende(ax: Axes) -> None:
    ax.set_ylabel("texture")
    entrees = ax.get_legend_handles_labels()
    ax.figure.legend(*entrees, loc="outside lower center", ncols=2, markerscale=3)


@deux_largeurs(7)
def cartes(X: pd.DataFrame, y: NDArray[np.int64], table: pd.DataFrame) -> None:
    """The tumours over each model's map. `table` is as `probabilites` gives it."""
    _, axes = figure(1, 3, sharey=True)
    titres = {"un": "Un arbre", "autre": "Un autre", "bagging": "Le bagging"}
    for ax, (modele, titre) in zip(axes, titres.items(), strict=True):
        _carte(ax, table, modele)
        _tumeurs(ax, X, y)
        ax.set_title(titre)
    _legende(axes[0])


def _f1_par_espece(ax: Axes, essai: pd.DataFrame) -> None:
    """Each species' F1 against the size of the forest, for the predictions of one seed."""
    f1 = pd.DataFrame(
        {
            taille: f1_score(lignes["espece"], lignes["prediction"], average=None)
            for taille, lignes in essai.groupby("taille")
        },
        index=sorted(set(essai["espece"])),
    ).T
    for nom, couleur, marque, decalage in zip(f1, SERIES, "os^", (-11, 10, -11), strict=False):
        ax.plot(f1[nom], color=couleur, marker=marque, ms=3.5, lw=1.4)
        fin = f1.index[-1], f1[nom].iloc[-1]
        etiqueter(ax, *fin, str(nom), couleur, xytext=(0, decalage), ha="right")


@deux_largeurs(5.2)
def plateau(essai: pd.DataFrame, moyenne: "pd.Series[float]") -> None:
    """By size of forest: the F1 of one seed's predictions, and the mean errors of all seeds."""
    _, (gauche, droite) = figure(1, 2)
    _f1_par_espece(gauche, essai)
    droite.plot(moyenne, color=ENCRE)
    gauche.set(title="Une graine", ylabel="F1")
    ratees = "fleurs ratées,\nen moyenne" if etroit() else "fleurs ratées, en moyenne"
    droite.set(title="Toutes les graines", ylabel=ratees, ylim=(0, None))
    for ax in (gauche, droite):
        ax.set(xlabel="nombre d'arbres", xticks=[1, *moyenne.index[4::5]])


def _barres(
    ax: Axes, valeurs: "pd.Series[float]", bruits: list[str], ecarts: "pd.Series[float] | None"
) -> None:
    """Importances as bars. The noise columns are pale."""
    for rang, (nom, valeur) in enumerate(valeurs.items()):
        bruit = nom in bruits
        ax.barh(
            rang,
            valeur,
            xerr=None if ecarts is None else ecarts[str(nom)],
            color=to_rgba(OCRE, 0.3) if bruit else VERT,
            edgecolor=OCRE if bruit else VERT,
            error_kw={"ecolor": BASELINE, "lw": 1.2},
        )
    ax.axvline(0, color=BASELINE, lw=0.8)
    ax.set_yticks(range(len(valeurs)), list(valeurs.index))


@deux_largeurs(5.4)
def importances(table: pd.DataFrame, bruits: list[str]) -> None:
    """`table` has a row for each variable: its impurete, its permutation and the latter's ecart."""
    _, (gauche, droite) = figure(1, 2, sharey=True)
    triees = table.sort_values("impurete")
    _barres(gauche, triees["impurete"], bruits, None)
    _barres(droite, triees["permutation"], bruits, triees["ecart"])
    graduer(gauche.xaxis, "pct0")
    gauche.set(title="Par impureté", xlabel="part du total")
    droite.set(title="Par permutation", xlabel="baisse de l'AUC")
