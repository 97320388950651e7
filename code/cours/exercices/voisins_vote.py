"""Distances and a vote, among six points."""

from math import sqrt
from random import Random

from cours.bank.exercise import Exercise, Question, Values, distinct, named, require


def draw(chance: Random) -> Values:
    noms, k = "ABCDEF", 3
    x1, x2 = ([chance.randint(0, 9) for _ in noms] for _ in range(2))
    y, u, v = chance.sample([0, 1] * 3, 6), chance.randint(2, 7), chance.randint(2, 7)
    carres = [(a - u) ** 2 + (b - v) ** 2 for a, b in zip(x1, x2, strict=True)]
    rang = chance.randrange(6)
    require(distinct([0, *carres]), x1[rang] != u, x2[rang] != v)
    euclide, manhattan = sqrt(carres[rang]), abs(x1[rang] - u) + abs(x2[rang] - v)
    proches = [noms[carres.index(carre)] for carre in sorted(carres)[:k]]
    voisin, votes = proches[0], [y[noms.index(nom)] for nom in proches]
    part = sum(votes) / k
    return locals()


EXERCISE = Exercise(
    title="Distances et vote",
    minutes=8,
    draw=draw,
    statement="""
Un jeu d'apprentissage contient six individus, décrits par deux variables de même échelle.
On veut classer un nouvel individu, pour lequel $x_1 = <<u>>$ et $x_2 = <<v>>$.

| Individu | <<noms|joined>> |
|:--|--:|--:|--:|--:|--:|--:|
| $x_1$ | <<x1|joined>> |
| $x_2$ | <<x2|joined>> |
| Classe | <<y|joined>> |
""",
    questions=[
        Question(
            "euclide",
            "Quelle est sa distance euclidienne à <<noms[rang]>> ?",
            r"Elle vaut $\sqrt{(<<x1[rang]>> - <<u>>)^2 + (<<x2[rang]>> - <<v>>)^2} = \sqrt{<<carres[rang]>>} <<euclide|equals(2)>>$.",
            decimals=2,
        ),
        Question(
            "manhattan",
            "Quelle est sa distance de Manhattan à <<noms[rang]>> ?",
            "On additionne les écarts absolus : $<<(x1[rang] - u)|abs>> + <<(x2[rang] - v)|abs>> = <<manhattan>>$.",
            decimals=0,
        ),
        Question(
            "voisin",
            "Quel est son plus proche voisin, pour la distance euclidienne ?",
            "Pour ranger les distances, leurs carrés suffisent. De A à F, ils valent <<carres|listed>>.",
            options=named("L'individu", "ABCDEF"),
        ),
        Question(
            "part",
            "Avec cette distance et $k = <<k>>$, quelle part des votes va à la classe $1$ ?",
            "Les plus proches sont <<proches|listed>>, de classes <<votes|listed>>. La part vaut $<<votes|sum>> / <<k>> <<part|equals>>$, et la majorité prédit la classe <<(part > 0.5)|int>>.",
            points=2,
            partial="Un point pour la liste des voisins.",
        ),
    ],
)
