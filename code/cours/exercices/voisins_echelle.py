"""The nearest neighbour changes once the variables are standardised."""

from math import hypot
from random import Random

from cours.bank.exercise import Exercise, Question, Values, named, require


def draw(chance: Random) -> Values:
    noms, s_age, s_revenu = "ABC", chance.choice([5, 10, 20]), chance.choice([400, 500, 1000])
    age, revenu = chance.randint(40, 55), chance.randrange(2000, 3100, 100)
    d_age = [chance.choice([-1, 1]) * chance.randrange(2, 21, 2) for _ in noms]
    d_revenu = [chance.choice([-1, 1]) * d for d in chance.sample(range(100, 1000, 100), 3)]
    ages, revenus = [age + d for d in d_age], [revenu + d for d in d_revenu]
    brutes = [hypot(a, r) for a, r in zip(d_age, d_revenu, strict=True)]
    reduites = [hypot(a / s_age, r / s_revenu) for a, r in zip(d_age, d_revenu, strict=True)]
    avant, apres = noms[brutes.index(min(brutes))], noms[reduites.index(min(reduites))]
    require(avant != apres, sorted(reduites)[1] - min(reduites) > 0.05)
    rang = chance.randrange(3)
    brute, reduite = brutes[rang], reduites[rang]
    return locals()


EXERCISE = Exercise(
    title="Quand une variable décide seule",
    minutes=8,
    draw=draw,
    statement="""
On cherche, pour la distance euclidienne, le plus proche voisin d'un client de <<age>> ans qui gagne <<revenu>> € par mois.
Trois candidats restent en lice.
Sur tout le jeu d'apprentissage, l'écart-type de l'âge est de <<s_age>> ans, et celui du revenu de <<s_revenu>> €.

| Candidat | <<noms|joined>> |
|:--|--:|--:|--:|
| Âge | <<ages|joined>> |
| Revenu | <<revenus|joined>> |
""",
    questions=[
        Question(
            "brute",
            "Sans mise à l'échelle, quelle est la distance du client à <<noms[rang]>> ?",
            r"Elle vaut $\sqrt{<<d_age[rang]|abs>>^2 + <<d_revenu[rang]|abs>>^2} <<brute|equals(1)>>$, soit à peine plus que l'écart de revenu.",
            decimals=1,
        ),
        Question(
            "avant",
            "Quel candidat est alors le plus proche ?",
            """De A à C, les distances valent environ <<brutes|map("rounded", 1)|joined(" ; ")>>. L'âge ne change rien à leur ordre.""",
            options=named("Le candidat", "ABC"),
        ),
        Question(
            "reduite",
            "Après standardisation, quelle est la distance du client à <<noms[rang]>> ?",
            r"""
Les moyennes disparaissent dans la soustraction, et chaque écart se compte en écarts-types :
$$\sqrt{\left(\frac{<<d_age[rang]|abs>>}{<<s_age>>}\right)^2 + \left(\frac{<<d_revenu[rang]|abs>>}{<<s_revenu>>}\right)^2} <<reduite|equals(2)>>.$$
""",
            decimals=2,
            points=2,
            partial="Un point pour les deux écarts standardisés.",
        ),
        Question(
            "apres",
            "Quel candidat est désormais le plus proche ?",
            """Les distances deviennent environ <<reduites|map("rounded", 2)|joined(" ; ")>>. L'âge a retrouvé la parole, et <<apres>> remplace <<avant>>.""",
            options=named("Le candidat", "ABC"),
        ),
    ],
)
