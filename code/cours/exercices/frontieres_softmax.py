"""A multinomial regression on one variable."""

from math import exp
from random import Random

from cours.bank.exercise import Exercise, Question, Values, distinct, named, require


def draw(chance: Random) -> Values:
    noms, x = "ABC", chance.randint(2, 6)
    pentes = chance.sample([-1, -0.5, 0.5, 1, 1.5], 3)
    constantes = [chance.choice([-5, -4, -3, -2, -1, 1, 2, 3, 4]) for _ in noms]
    z = [b0 + b1 * x for b0, b1 in zip(constantes, pentes, strict=True)]
    require(distinct([0, *z]), max(map(abs, z)) <= 2.5)
    rang, (i, j) = chance.randrange(3), sorted(chance.sample(range(3), 2))
    score, classe, poids = z[rang], noms[z.index(max(z))], [exp(each) for each in z]
    p = poids[rang] / sum(poids)
    egalite = (constantes[j] - constantes[i]) / (pentes[i] - pentes[j])
    require(0 < egalite < 10, p > 0.05)
    return locals()


EXERCISE = Exercise(
    title="Trois classes et un softmax",
    minutes=7,
    draw=draw,
    statement=r"""
Une régression multinomiale calcule un score par espèce de fleur, $z = b_0 + b_1 x$, où $x$ est la longueur du pétale.
On lui présente une fleur pour laquelle $x = <<x>>$.

| Espèce | <<noms|joined>> |
|:--|--:|--:|--:|
| $b_0$ | <<constantes|joined>> |
| $b_1$ | <<pentes|joined>> |
""",
    questions=[
        Question(
            "score",
            "Quel est le score de l'espèce <<noms[rang]>> ?",
            r"Il vaut $<<constantes[rang]>> <<pentes[rang]|signed>> \times <<x>> = <<score>>$.",
            decimals=1,
        ),
        Question(
            "classe",
            "Quelle espèce le modèle prédit-il ?",
            """De A à C, les scores valent <<z|joined(" ; ")>>. Le softmax conserve leur ordre, et le plus grand l'emporte.""",
            options=named("L'espèce", "ABC"),
        ),
        Question(
            "p",
            "Quelle probabilité donne-t-il à l'espèce <<noms[rang]>> ?",
            r"Le softmax divise l'exponentielle de son score par la somme des trois exponentielles : $$p = \frac{e^{<<score>>}}{e^{<<z[0]>>} + e^{<<z[1]>>} + e^{<<z[2]>>}} \approx \frac{<<poids[rang]|rounded>>}{<<poids|sum|rounded>>} <<p|equals>>.$$",
            points=2,
            partial="Un point pour les trois exponentielles.",
        ),
        Question(
            "egalite",
            "Pour quelle longueur les espèces <<noms[i]>> et <<noms[j]>> sont-elles aussi probables l'une que l'autre ?",
            r"Il faut que leurs scores soient égaux : $<<constantes[i]>> <<pentes[i]|signed>> \, x = <<constantes[j]>> <<pentes[j]|signed>> \, x$, d'où $x <<egalite|equals(2)>>$.",
            decimals=2,
        ),
    ],
)
