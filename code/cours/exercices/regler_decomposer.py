"""Bias, variance and noise at one point."""

from random import Random
from statistics import mean

from cours.bank.exercise import Exercise, Question, Values, require


def draw(chance: Random) -> Values:
    r, centre = chance.randrange(10, 65, 5) / 100, chance.randrange(20, 75, 5) / 100
    pas = [chance.choice([-4, -3, -2, -1, 1, 2, 3, 4]) for _ in range(4)]
    require(sum(pas) == 0, 0.04 < abs(centre - r) < 0.26)
    ecarts = [n * 0.05 for n in pas]
    p = [centre + ecart for ecart in ecarts]
    require(min(p) > 0.01)
    biais, variance, bruit = (centre - r) ** 2, mean(e**2 for e in ecarts), r * (1 - r)
    carres, erreur = [e**2 for e in ecarts], biais + variance + bruit
    return locals()


EXERCISE = Exercise(
    title="Décomposer une erreur",
    minutes=7,
    draw=draw,
    statement="""
Dans une simulation, le vrai risque d'absence d'un patient vaut $r = <<r>>$.
Le même modèle, entraîné sur quatre échantillons, lui donne les probabilités <<p|joined(" ; ")>>.
On raisonne comme si ces quatre échantillons étaient les seuls possibles, et tous aussi probables.
""",
    questions=[
        Question(
            "biais",
            "Quel est le carré du biais ?",
            r"La prédiction moyenne vaut $\bar{p} = <<centre>>$, d'où $(\bar{p} - r)^2 = (<<centre>> - <<r>>)^2 = <<biais>>$.",
            decimals=4,
        ),
        Question(
            "variance",
            "Quelle est la variance du modèle pour ce patient ?",
            r"""Les écarts à $\bar{p}$ sont <<ecarts|joined(" ; ")>>. La variance est la moyenne de leurs carrés : $<<carres|sum>> / <<p|length>> <<variance|equals(4)>>$.""",
            decimals=4,
            points=2,
            partial="Un point pour les écarts à la prédiction moyenne, et non au vrai risque.",
        ),
        Question(
            "bruit",
            "Quel est le bruit ?",
            r"Il ne dépend pas du modèle : $r\,(1 - r) = <<r>> \times <<1 - r>> = <<bruit>>$.",
            decimals=4,
        ),
        Question(
            "erreur",
            "Que vaut, en moyenne, l'erreur au carré $(p - y)^2$ entre la probabilité prédite et l'issue d'un nouveau rendez-vous de ce patient ?",
            r"C'est la somme des trois termes : $\text{biais}^2 + \text{variance} + \text{bruit} = <<biais>> + <<carres|sum>> / <<p|length>> + <<bruit>> <<erreur|equals(4)>>$. Aucun réglage ne la ferait descendre sous <<bruit>>.",
            decimals=4,
        ),
    ],
)
