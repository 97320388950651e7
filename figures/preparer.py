"""The figures of the chapter "Préparer les données"."""

import pandas as pd

from cours.style import (
    ABSENT,
    CIEL,
    ENCRE,
    OCRE,
    PRESENT,
    VERT,
    VIOLET,
    deux_largeurs,
    etiqueter,
    etroit,
    figure,
    graduer,
)


@deux_largeurs(2.7)
def imputation(age: pd.Series, mediane: float) -> None:
    _, ax = figure()
    ax.hist(age.dropna(), bins=range(0, 84, 2), color=VERT)
    gauche = mediane // 2 * 2
    connus, imputes = age.between(gauche, gauche + 2, inclusive="left").sum(), age.isna().sum()
    ax.bar(gauche + 1, imputes, 2, connus, color=(OCRE, 0.3), edgecolor=OCRE)
    etiqueter(ax, gauche + 2, connus + imputes * 0.7, "âges imputés", OCRE)
    etiqueter(ax, 48, (connus + imputes) * 0.2, "âges connus", VERT)
    ax.set(xlabel="âge (ans)", ylabel="passagers")


@deux_largeurs(2.9)
def encodages(survie: pd.Series) -> None:
    _, ax = figure()
    rangs, isole = range(len(survie)), list(survie.index).index("Mr")
    ax.bar(rangs, survie, 0.6, color=[VIOLET if rang == isole else CIEL for rang in rangs])
    ax.vlines([isole - 0.5, isole + 0.5], 0, 1, ENCRE, "dotted", linewidth=1.2)
    if etroit():
        ax.text(isole, 1.02, "deux questions\npour l'isoler", ha="center", va="bottom")
    else:
        ax.text(isole, 0.6, "deux\nquestions\npour l'isoler", ha="center", va="center")
    ax.set_xticks(rangs, [f"{titre}\n{rang}" for rang, titre in enumerate(survie.index)])
    ax.set(xlabel="titre et son numéro", ylabel="part de survivants", ylim=(0, 1))
    graduer(ax.yaxis, "pct0")


@deux_largeurs(3)
def tranches(passagers: pd.DataFrame) -> None:
    _, ax = figure()
    tailles = passagers.groupby("famille")["survie"].agg(["mean", "size"])
    ax.scatter(tailles.index, tailles["mean"], tailles["size"] * 2, CIEL, clip_on=False)
    for nom, groupe in passagers.groupby("tranche"):
        debut, fin = groupe["famille"].min() - 0.45, groupe["famille"].max() + 0.45
        part = groupe["survie"].mean()
        ax.plot([debut, fin], [part, part], color=VIOLET)
        etiqueter(ax, (debut + fin) / 2, part, str(nom), VIOLET, xytext=(0, 23), ha="center")
    ax.set(xlabel="taille de la famille à bord", ylabel="part de survivants", ylim=(-0.04, 1))
    ax.set_xticks(range(1, int(tailles.index.max()) + 1))
    graduer(ax.yaxis, "pct0")


@deux_largeurs(5.6)
def dates(rdv: pd.DataFrame) -> None:
    fig, (brut, calcule) = figure(1, 2, sharex=True)
    rdv = rdv.assign(prevu=rdv["prevu"].dt.dayofyear)
    for classe, nom, couleur, marque in [(0, "présent", PRESENT, "."), (1, "absent", ABSENT, "x")]:
        points = rdv[rdv["absent"] == classe]
        prevu, delai = points["prevu"], points["delai"]
        for ax, hauteur in [(brut, prevu - delai), (calcule, delai)]:
            ax.scatter(prevu, hauteur, 14, couleur, marker=marque, linewidths=1, label=nom)
    brut.set(title="Deux dates", xlabel="jour prévu", ylabel="jour de la réservation")
    calcule.set(title="Leur différence", xlabel="jour prévu", ylabel="délai (jours)")
    fig.legend(*brut.get_legend_handles_labels(), loc="outside lower center", ncols=2)
