"""The drawing of a small decision tree on the Titanic passengers."""

from dataclasses import dataclass
from typing import Any, Self

import pandas as pd
from matplotlib.colors import to_rgba
from scipy.stats import entropy

from chiffres import display
from cours.style import BASELINE, NEGATIF, POSITIF, deux_largeurs, etroit, figure

NOMS = {"femme": "sexe", "classe": "classe", "age": "âge", "famille": "famille"}


@dataclass(frozen=True)
class Coupure:
    """The question `variable <= seuil`, and the subtrees of yes and no. None is a leaf."""

    variable: str
    seuil: float
    gauche: Self | None = None
    droite: Self | None = None

    def enfants(self, groupe: pd.DataFrame) -> list[tuple[Self | None, pd.DataFrame]]:
        oui = groupe[self.variable] <= self.seuil
        return [(self.gauche, groupe[oui]), (self.droite, groupe[~oui])]

    def reponses(self) -> tuple[str, str]:
        nom = NOMS[self.variable]
        if self.variable == "femme":
            return "hommes", "femmes"
        if self.variable == "age":
            seuil = display(self.seuil, "auto", "fr")
            return f"{nom} ≤ {seuil}", f"{nom} > {seuil}"
        return f"{nom} ≤ {int(self.seuil)}", f"{nom} ≥ {int(self.seuil) + 1}"


def _texte(nom: str, groupe: pd.DataFrame, serre: bool) -> list[str]:
    effectif, taux = len(groupe), display(float(groupe["survie"].mean()), "pct0", "fr")
    bits = display(float(entropy(groupe["survie"].value_counts(), base=2)), "dec3", "fr")
    espace = "\n" if serre else " "
    return [nom, f"{effectif}{espace}passagers", f"survie {taux}", f"entropie{espace}{bits}"]


@deux_largeurs(2.6)
def coupure(question: Coupure, passagers: pd.DataFrame) -> None:
    """One split, with no prediction in its leaves."""
    _dessiner(question, passagers, predictions=False)


@deux_largeurs(4.4)
def dessiner(arbre: Coupure, passagers: pd.DataFrame) -> None:
    """A tree of depth two, in which each leaf is tinted and says what it predicts."""
    _dessiner(arbre, passagers, predictions=True)


def _dessiner(arbre: Coupure, passagers: pd.DataFrame, predictions: bool) -> None:
    _, ax = figure()
    niveaux: list[int] = []

    def tracer(
        branche: Coupure | None, groupe: pd.DataFrame, nom: str, x: float, niveau: int
    ) -> Any:
        niveaux.append(niveau)
        serre = etroit() and niveau > 1
        lignes, couleur, teinte = _texte(nom, groupe, serre), BASELINE, 0.0
        if branche is None and predictions:
            survit = groupe["survie"].mean() >= 1 / 2
            lignes.append("→ survie" if survit else "→ décès")
            couleur, teinte = POSITIF if survit else NEGATIF, 0.14
        cadre = {
            "boxstyle": f"round,pad={0.25 if serre else 0.35}",
            "fc": to_rgba(couleur, teinte),
            "ec": couleur,
        }
        boite = ax.text(
            x,
            -niveau,
            "\n".join(lignes),
            ha="center",
            va="center",
            size=10 if serre else 10.5,
            bbox=cadre,
        )
        if branche is not None:
            ecart = 1 / 2 ** (niveau + 2)
            for cote, reponse, (suite, enfant) in zip(
                (-1, 1), branche.reponses(), branche.enfants(groupe), strict=True
            ):
                cible = tracer(suite, enfant, reponse, x + cote * ecart, niveau + 1)
                trait = {"arrowstyle": "-", "color": BASELINE, "shrinkA": 0, "shrinkB": 0}
                cadres = cible.get_bbox_patch(), boite.get_bbox_patch()
                ax.annotate("", (0.5, 1), (0.5, 0), *cadres, arrowprops=trait)
        return boite

    tracer(arbre, passagers, "tous", 0.5, 0)
    ax.set(xlim=(0, 1), ylim=(-max(niveaux) - (0.56 if etroit() else 0.48), 0.4))
    ax.set_axis_off()
