"""The figures of the chapter "Après le modèle"."""

import pandas as pd

from chiffres import display
from cours.style import (
    ABSENT,
    BASELINE,
    ENCRE,
    OCRE,
    VERT,
    VIOLET,
    deux_largeurs,
    etiqueter,
    etroit,
    figure,
    graduer,
)

NOMS = {
    "age": "âge",
    "delai": "délai",
    "taux": "taux d'absence passé",
    "nombre": "rendez-vous du jour",
    "passes": "rendez-vous passés",
    "homme": "sexe",
}


@deux_largeurs(4.8)
def importance(baisses: pd.DataFrame) -> None:
    """`baisses` has the rows `auc` and `liste`, and one column a variable."""
    _, axes = figure(1, 2, sharey=True)
    ordre = baisses.T["auc"].sort_values().index
    titres = {"auc": "AUC", "liste": "Absents dans la liste"}
    for ax, (mesure, titre) in zip(axes, titres.items(), strict=True):
        ax.barh(range(len(ordre)), baisses.T[mesure][ordre], 0.65, color=VERT)
        ax.set(title=titre, xlabel="baisse après mélange")
    axes[0].set_yticks(range(len(ordre)), [NOMS.get(nom, nom) for nom in ordre])


@deux_largeurs(2.4)
def facteurs(par_trait: pd.Series) -> None:
    _, ax = figure()
    tries = par_trait.sort_values()
    ax.barh(range(len(tries)), tries - 1, 0.65, left=1, color=ABSENT)
    for rang, facteur in enumerate(tries):
        etiqueter(ax, facteur, rang, f"× {display(float(facteur), 'dec1', 'fr')}")
    ax.set_yticks(range(len(tries)), [NOMS.get(nom, nom) for nom in tries.index])
    ax.set(xlim=(1, tries.max() + 0.12), xlabel="facteur sur la cote d'absence")


@deux_largeurs(4.8)
def derive(suivi: pd.DataFrame) -> None:
    """One point a week, at its mean date. The week that straddles 1 June gives two."""
    _, (gauche, droite) = figure(1, 2, sharex=True)
    jours = (suivi["jour"] - pd.Timestamp("2016-06-01", tz="UTC")).dt.days
    points = (
        suivi[["nouveaux", "annonce", "observe"]]
        .assign(x=jours)
        .groupby([jours >= 0, suivi["jour"].dt.isocalendar()["week"]])
        .mean()
    )
    gauche.plot(points["x"], points["nouveaux"], "o-", color=ENCRE)
    gauche.set(title="Patients sans passé", ylim=(0, 1.05))
    for colonne, nom, couleur, trait, hauteur in (
        ("annonce", "annoncées", VERT, "s--", 13),
        ("observe", "observées", ABSENT, "o-", -12),
    ):
        droite.plot(points["x"], points[colonne], trait, color=couleur)
        x, y = points.loc[points["x"] < 0, ["x", colonne]].iloc[-1]
        etiqueter(droite, x, y, nom, couleur, xytext=(-2, hauteur), ha="right")
    droite.set(title="Absences", ylim=(0.2, 0.35), yticks=[0.2, 0.25, 0.3, 0.35])
    for ax in (gauche, droite):
        ax.axvline(-0.5, color=BASELINE, linewidth=0.8, alpha=0.5)
        ax.set_xticks([-31, -16, 0], ["1er mai", "16 mai", "1er juin"])
        graduer(ax.yaxis, "pct0")


@deux_largeurs(3.8)
def decision(benefices: pd.DataFrame) -> None:
    """`benefices` is indexed by the threshold, in percent."""
    _, ax = figure()
    ax.axhline(0, color=BASELINE, linestyle="--", linewidth=1.2)
    etiqueter(ax, 0.1, 0, "personne", BASELINE, xytext=(0, -10))
    anciens = ("anciens\nabsents", 10, (-9, 15)) if etroit() else ("anciens absents", 10, (-8, 11))
    for colonne, couleur, trait, nom, point, decalage in (
        ("tous", VIOLET, ":", "tout le monde", 30, (-78, 0) if etroit() else (6, 6)),
        ("deja_absents", OCRE, "-.", *anciens),
        ("modele", VERT, "-", "selon le modèle", 20, (8, 6)),
    ):
        ax.plot(benefices.index / 100, benefices[colonne], trait, color=couleur)
        etiqueter(ax, point / 100, benefices[colonne][point], nom, couleur, xytext=decalage)
    ax.set(ylim=(-0.07, 0.19), xlabel="seuil", ylabel="bénéfice net")
    graduer(ax.xaxis, "pct0")
