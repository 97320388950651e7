"""From a logistic regression's coefficients to a probability, and back."""

from math import exp
from random import Random

from cours.bank.exercise import Exercise, Question, Values, require


def draw(chance: Random) -> Values:
    b0, b1 = -chance.randrange(18, 33) / 10, chance.choice([0.02, 0.03, 0.04, 0.05, 0.06])
    b2, delai = chance.randrange(5, 15) / 10, chance.randrange(5, 41)
    z = b0 + b1 * delai + b2
    require(abs(z) > 0.15)
    p, hausse = 1 / (1 + exp(-z)), chance.choice([7, 10, 14, 21])
    rapport, frontiere = exp(b1 * hausse), -(b0 + b2) / b1
    require(5 < frontiere < 70)
    return locals()


EXERCISE = Exercise(
    title="Du score à la probabilité",
    minutes=7,
    draw=draw,
    statement=r"""
Une régression logistique donne la probabilité d'une absence à partir du score
$$z = <<b0>> + <<b1>> \, x_1 + <<b2>> \, x_2,$$
où $x_1$ est le délai en jours, et où $x_2$ vaut $1$ si le patient a déjà été absent, et $0$ sinon.
Un patient, qui a déjà été absent, a réservé <<delai>> jours à l'avance.
""",
    questions=[
        Question(
            "z",
            "Quel est son score ?",
            r"On remplace les variables par leurs valeurs : $<<b0>> + <<b1>> \times <<delai>> + <<b2>> = <<z>>$.",
            decimals=2,
        ),
        Question(
            "p",
            "Quelle est sa probabilité d'absence ?",
            "La sigmoïde donne $p = 1 / (1 + e^{-z}) = 1 / (1 + e^{<<-z>>}) <<p|equals>>$.",
        ),
        Question(
            "rapport",
            "Par combien sa cote d'absence serait-elle multipliée, avec <<hausse>> jours de délai en plus ?",
            r"Le score gagnerait $<<b1>> \times <<hausse>> = <<b1 * hausse>>$. Comme la cote vaut $e^z$, elle serait multipliée par $e^{<<b1 * hausse>>} <<rapport|equals(2)>>$, quel que soit le délai de départ.",
            decimals=2,
        ),
        Question(
            "frontiere",
            "Pour quel délai, en jours, sa probabilité d'absence vaudrait-elle exactement $1/2$ ?",
            r"Il faut un score nul : $<<b0>> + <<b1>> \, x_1 + <<b2>> = 0$, d'où $x_1 = <<-b0 - b2>> / <<b1>> <<frontiere|equals(1)>>$.",
            decimals=1,
            points=2,
            partial="Un point pour l'équation $z = 0$.",
        ),
    ],
)
