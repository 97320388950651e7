"""The uncertainty of an accuracy."""

from math import sqrt
from random import Random

from cours.bank.exercise import YES_NO, Exercise, Question, Values, require


def draw(chance: Random) -> Values:
    n, a = chance.randrange(200, 1000, 100), chance.randrange(65, 93) / 100
    justes = round(a * n)
    erreur_type = sqrt(a * (1 - a) / n)
    marge = 2 * erreur_type
    bas, haut = a - marge, a + marge
    promis = round(a + marge * chance.uniform(0.2, 1.8), 2)
    require(abs(promis - haut) > 0.004, a < promis < 1)
    compatible = "oui" if promis < haut else "non"
    facteur = chance.randint(2, 5)
    lignes = n * facteur**2
    return locals()


EXERCISE = Exercise(
    title="La marge d'une exactitude",
    minutes=6,
    draw=draw,
    statement="""
Sur un jeu de test de <<n>> lignes indépendantes, un modèle fait <<justes>> prédictions justes.
On prend pour marge d'erreur deux erreurs types.
""",
    questions=[
        Question(
            "erreur_type",
            "Quelle est l'erreur type de son exactitude ?",
            r"""
L'exactitude vaut $a = <<justes>> / <<n>> = <<a>>$, d'où
$$\sqrt{\frac{a\,(1 - a)}{n}} = \sqrt{\frac{<<a>> \times <<1 - a>>}{<<n>>}} <<erreur_type|equals(4)>>.$$
""",
            decimals=4,
            points=2,
            partial="Un point pour la formule, avec la bonne exactitude.",
        ),
        Question(
            "haut",
            "Quelle est la borne supérieure de l'intervalle de confiance ?",
            "La marge vaut environ <<marge|rounded(4)>>. Prise de part et d'autre de <<a>>, elle donne l'intervalle de <<bas|rounded>> à <<haut|rounded>>.",
        ),
        Question(
            "compatible",
            "Le vendeur du modèle promettait une exactitude de <<promis>>. Cette promesse est-elle compatible avec le test ?",
            "<% if promis < haut %>Elle est dans l'intervalle : le hasard des lignes de test peut expliquer l'écart. Cela ne prouve pas qu'elle soit tenue.<% else %>Elle est au-dessus de l'intervalle : le hasard des lignes de test expliquerait mal un tel écart.<% endif %>",
            options=YES_NO,
        ),
        Question(
            "lignes",
            "À exactitude égale, combien de lignes de test faudrait-il en tout pour diviser la marge par <<facteur>> ?",
            r"La marge diminue comme $1 / \sqrt{n}$. Il faut donc $<<facteur>>^2 \times <<n>> = <<lignes>>$ lignes.",
            decimals=0,
        ),
    ],
)
