"""A pass through a network of two hidden neurons."""

from math import exp
from random import Random

from cours.bank.exercise import Exercise, Question, Values, require


def sigmoide(z: float) -> float:
    return 1 / (1 + exp(-z))


def draw(chance: Random) -> Values:
    x1, x2 = chance.sample([-2, -1, 2, 3], 2)
    u, v, w = ([chance.choice([-2, -1.5, -0.5, 0.5, 1.5, 2]) for _ in range(3)] for _ in range(3))
    s1, s2 = (n[0] + n[1] * x1 + n[2] * x2 for n in (u, v))
    require(0 < abs(s1) <= 3, 0 < abs(s2) <= 3, s1 != s2)
    h1, h2 = sigmoide(s1), sigmoide(s2)
    z = w[0] + w[1] * h1 + w[2] * h2
    p, variables, neurones = sigmoide(z), chance.randint(4, 12), chance.randint(3, 10)
    poids = neurones * (variables + 1) + neurones + 1
    return locals()


EXERCISE = Exercise(
    title="À travers un petit réseau",
    minutes=8,
    draw=draw,
    statement=r"""
Un réseau a deux neurones cachés et une sortie, qui appliquent chacun la sigmoïde à leur score.
Les neurones cachés rendent ainsi $h_1$ et $h_2$, et la sortie une probabilité.

- Score du premier neurone : $<<u[0]>> <<u[1]|signed>> \, x_1 <<u[2]|signed>> \, x_2$.
- Score du second : $<<v[0]>> <<v[1]|signed>> \, x_1 <<v[2]|signed>> \, x_2$.
- Score de la sortie : $<<w[0]>> <<w[1]|signed>> \, h_1 <<w[2]|signed>> \, h_2$.

On lui présente un individu pour lequel $x_1 = <<x1>>$ et $x_2 = <<x2>>$.
""",
    questions=[
        Question(
            "h1",
            "Que vaut $h_1$ ?",
            r"Le score vaut $<<u[0]>> <<u[1]|signed>> \times <<x1|factor>> <<u[2]|signed>> \times <<x2|factor>> = <<s1>>$, d'où $h_1 = 1 / (1 + e^{<<-s1>>}) <<h1|equals>>$.",
        ),
        Question(
            "h2",
            "Que vaut $h_2$ ?",
            r"Le score vaut $<<v[0]>> <<v[1]|signed>> \times <<x1|factor>> <<v[2]|signed>> \times <<x2|factor>> = <<s2>>$, d'où $h_2 = 1 / (1 + e^{<<-s2>>}) <<h2|equals>>$.",
        ),
        Question(
            "p",
            "Quelle probabilité le réseau annonce-t-il ?",
            r"La sortie est une régression logistique sur $h_1$ et $h_2$. Son score vaut $z = <<w[0]>> <<w[1]|signed>> \, h_1 <<w[2]|signed>> \, h_2 <<z|equals>>$, d'où $p = 1 / (1 + e^{-z}) <<p|equals>>$.",
            points=2,
            partial="Un point pour le score de la sortie.",
        ),
        Question(
            "poids",
            "Un réseau de même forme a <<variables>> variables et <<neurones>> neurones cachés. Combien de poids apprend-il, constantes comprises ?",
            r"Chaque neurone caché a un poids par variable et une constante ; la sortie, un poids par neurone et une constante. Cela fait $<<neurones>> \times (<<variables>> + 1) + <<neurones>> + 1 = <<poids>>$.",
            decimals=0,
        ),
    ],
)
