"""A linear SVM's margin, then a Gaussian kernel's score."""

from math import exp, sqrt
from random import Random

from cours.bank.exercise import Exercise, Question, Values, require


def draw(chance: Random) -> Values:
    a, b, m = ((chance.randint(0, 6), chance.randint(0, 6)) for _ in range(3))
    ab, am, bm = ((p[0] - q[0]) ** 2 + (p[1] - q[1]) ** 2 for p, q in ((a, b), (a, m), (b, m)))
    require(a[0] != b[0], a[1] != b[1], ab >= 8, 0 < am <= 20, 0 < bm <= 20, abs(am - bm) >= 3)
    marge, classe = sqrt(ab) / 2, "positive" if am < bm else "négative"
    gamma, poids = chance.choice([0.05, 0.1, 0.2]), chance.choice([1.5, 2, 2.5, 3])
    noyau, noyau_b = exp(-gamma * am), exp(-gamma * bm)
    score = poids * (noyau - noyau_b)
    return locals()


EXERCISE = Exercise(
    title="La marge et le noyau",
    minutes=8,
    draw=draw,
    statement="""
Une SVM linéaire sépare deux classes sans erreur, et aucun point d'apprentissage n'entre dans sa bande.
Elle n'a que deux vecteurs de support : A, qui est positif, et B, qui est négatif.
On veut classer le point M.

| Point | A | B | M |
|:--|--:|--:|--:|
| $x_1$ | <<a[0]>> | <<b[0]>> | <<m[0]>> |
| $x_2$ | <<a[1]>> | <<b[1]>> | <<m[1]>> |
""",
    questions=[
        Question(
            "marge",
            "Que vaut la marge, c'est-à-dire la distance de la frontière à chaque vecteur de support ?",
            r"La frontière coupe le segment AB à angle droit, en son milieu. La marge vaut donc $\sqrt{<<(a[0] - b[0])|abs>>^2 + <<(a[1] - b[1])|abs>>^2} / 2 <<marge|equals(2)>>$.",
            decimals=2,
        ),
        Question(
            "classe",
            "Quelle classe cette SVM prédit-elle pour M ?",
            "La frontière est à égale distance de A et de B, et M prend la classe du plus proche. Le carré de sa distance vaut $<<(m[0] - a[0])|abs>>^2 + <<(m[1] - a[1])|abs>>^2 = <<am>>$ pour A, et $<<(m[0] - b[0])|abs>>^2 + <<(m[1] - b[1])|abs>>^2 = <<bm>>$ pour B.",
            options={"positive": "La classe positive", "négative": "La classe négative"},
        ),
        Question(
            "noyau",
            r"On passe à un noyau gaussien, avec $\gamma = <<gamma>>$. Que vaut ce noyau entre M et A ?",
            r"Il vaut $e^{-\gamma D^2} = e^{-<<gamma>> \times <<am>>} <<noyau|equals>>$.",
        ),
        Question(
            "score",
            "Une SVM munie de ce noyau a une constante nulle et les mêmes vecteurs de support, de poids <<poids>> pour A et <<-poids>> pour B. Quel score donne-t-elle à M ?",
            r"""
Le score additionne la bosse de A et le trou de B :
$$z = <<poids>> \, e^{-<<gamma * am>>} - <<poids>> \, e^{-<<gamma * bm>>} <<score|equals(2)>>.$$
Son signe donne la classe, mais ce n'est pas une probabilité.
""",
            decimals=2,
            points=2,
            partial="Un point pour le noyau entre M et B.",
        ),
    ],
)
