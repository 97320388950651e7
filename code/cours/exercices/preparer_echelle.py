"""Scale with what the training set gave, and nothing else."""

from random import Random

from cours.bank.exercise import Exercise, Question, Values, require


def draw(chance: Random) -> Values:
    moyenne, ecart = chance.randrange(60, 81), chance.choice([8, 10, 12, 16])
    bas, haut = moyenne - chance.randrange(18, 30), moyenne + chance.randrange(30, 45)
    moyenne_test = moyenne + chance.choice([-6, -4, -3, 3, 4, 6])
    ecart_test = ecart + chance.choice([-1, 1, 2])
    bas_test, haut_test = bas + chance.randrange(2, 9), haut + chance.randrange(2, 12)
    x = chance.randrange(bas_test + 1, haut)
    require(abs(x - moyenne) >= 4)
    z, z_moyen = (x - moyenne) / ecart, (moyenne_test - moyenne) / ecart
    z_lu = chance.choice([-1.25, -0.75, -0.5, 0.5, 0.75, 1.5, 1.75])
    poids, min_max = moyenne + z_lu * ecart, (haut_test - bas) / (haut - bas)
    # No set within these bounds could have a larger variance.
    plafond = (moyenne_test - bas_test) * (haut_test - moyenne_test)
    require(ecart_test**2 < plafond / 2, bas_test < poids < haut)
    return locals()


EXERCISE = Exercise(
    title="Mettre à l'échelle",
    minutes=6,
    draw=draw,
    statement="""
Un pipeline standardise le poids de patients, en kilogrammes, avant de le passer à un modèle.

| Poids | Apprentissage | Test |
|:--|--:|--:|
| Moyenne | <<moyenne>> | <<moyenne_test>> |
| Écart-type | <<ecart>> | <<ecart_test>> |
| Minimum | <<bas>> | <<bas_test>> |
| Maximum | <<haut>> | <<haut_test>> |
""",
    questions=[
        Question(
            "z",
            "Un patient du jeu de test pèse <<x>> kg. Quelle valeur le modèle reçoit-il ?",
            "La moyenne et l'écart-type sont ceux du jeu d'apprentissage, même pour une ligne de test : $z = (<<x>> - <<moyenne>>) / <<ecart>> <<z|equals(2)>>$.",
            decimals=2,
        ),
        Question(
            "poids",
            "Pour un autre patient, le modèle reçoit <<z_lu>>. Quel est son poids ?",
            r"On défait la standardisation : $x = \bar{x} + z \, \sigma = <<moyenne>> + <<z_lu|factor>> \times <<ecart>> = <<poids>>$.",
            decimals=1,
        ),
        Question(
            "z_moyen",
            "Quelle est la moyenne des poids standardisés du jeu de test ?",
            "Tous subissent la même transformation, et leur moyenne aussi : $(<<moyenne_test>> - <<moyenne>>) / <<ecart>> <<z_moyen|equals(2)>>$. La moyenne n'est nulle que sur les lignes où l'échelle a été apprise.",
            decimals=2,
        ),
        Question(
            "min_max",
            "On remplace la standardisation par une mise à l'échelle min-max, qui ne tronque aucune valeur. Que devient le poids le plus élevé du jeu de test ?",
            "Les bornes viennent du jeu d'apprentissage : $(<<haut_test>> - <<bas>>) / (<<haut>> - <<bas>>) <<min_max|equals>>$. Une valeur de test peut donc dépasser $1$.",
            points=2,
            partial="Un point pour la formule, écrite avec les bornes du jeu d'apprentissage.",
        ),
    ],
)
