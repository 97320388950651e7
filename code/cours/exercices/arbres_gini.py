"""Find a stump's best threshold with the Gini index."""

from itertools import pairwise
from random import Random

from cours.bank.exercise import Exercise, Question, Values, require


def gini(positifs: int, n: int) -> float:
    return 2 * positifs / n * (1 - positifs / n)


def draw(chance: Random) -> Values:
    delais, n = sorted(chance.sample(range(1, 31), 3)), 20
    tailles = [chance.randint(4, 9), chance.randint(4, 9)]
    tailles.append(n - sum(tailles))
    require(tailles[2] >= 4)
    absents = [chance.randint(1, taille - 1) for taille in tailles]
    presents = [taille - a for taille, a in zip(tailles, absents, strict=True)]
    total, seuils = sum(absents), [(a + b) / 2 for a, b in pairwise(delais)]
    racine = gini(total, n)
    gauches = [(sum(absents[:i]), sum(tailles[:i])) for i in (1, 2)]
    droites = [(total - a, n - m) for a, m in gauches]
    enfants = [(gini(*g), gini(*d)) for g, d in zip(gauches, droites, strict=True)]
    gains = [
        racine - (m * g + (n - m) * d) / n for (_, m), (g, d) in zip(gauches, enfants, strict=True)
    ]
    require(abs(gains[0] - gains[1]) > 0.015, min(gains) > 0.005, 2 * total != n)
    gain, meilleur = gains[0], gains.index(max(gains))
    seuil, nouveau = seuils[meilleur], chance.randrange(2, 31)
    require(nouveau != seuil)
    feuille = gauches[meilleur] if nouveau < seuil else droites[meilleur]
    p = feuille[0] / feuille[1]
    return locals()


EXERCISE = Exercise(
    title="La meilleure souche",
    minutes=10,
    draw=draw,
    statement="""
On ajuste une souche sur <<n>> rendez-vous, avec l'indice de Gini pour critère.
La seule variable est le délai, qui ne prend que trois valeurs.
Les seuils essayés sont à mi-chemin entre deux valeurs consécutives.

| Délai, en jours | <<delais|joined>> |
|:--|--:|--:|--:|
| Absents | <<absents|joined>> |
| Présents | <<presents|joined>> |
""",
    questions=[
        Question(
            "racine",
            "Quel est l'indice de Gini de la racine ?",
            "Elle contient <<total>> absents et <<n - total>> présents : $G = 1 - <<total / n>>^2 - <<(n - total) / n>>^2 = <<racine>>$.",
        ),
        Question(
            "gain",
            "Quel est le gain de la coupure au seuil de <<seuils[0]>> jours ?",
            r"""
La part des absents vaut $<<gauches[0]|joined("/")>>$ à gauche et $<<droites[0]|joined("/")>>$ à droite, d'où $G_g <<enfants[0][0]|equals(4)>>$ et $G_d <<enfants[0][1]|equals(4)>>$.
$$\text{gain} = <<racine>> - \frac{<<gauches[0][1]>>}{<<n>>} G_g - \frac{<<droites[0][1]>>}{<<n>>} G_d <<gain|equals(4)>>.$$
""",
            decimals=4,
            points=2,
            partial="Un point pour les indices des deux enfants.",
        ),
        Question(
            "seuil",
            "Quel seuil la souche retient-elle ?",
            r"""Au seuil de <<seuils[1]>> jours, les parts d'absents sont $<<gauches[1]|joined("/")>>$ et $<<droites[1]|joined("/")>>$, d'où $G_g <<enfants[1][0]|equals(4)>>$ et $G_d <<enfants[1][1]|equals(4)>>$. Le même calcul donne $\text{gain} <<gains[1]|equals(4)>>$. On garde le seuil du plus grand gain.""",
            decimals=1,
        ),
        Question(
            "p",
            "Quelle probabilité d'absence la souche retenue donne-t-elle à un délai de <<nouveau>> jours ?",
            """Le seuil étant de <<seuil>> jours, ce rendez-vous descend à <% if nouveau < seuil %>gauche<% else %>droite<% endif %>, dans une feuille où la part des absents vaut $<<feuille|joined("/")>> <<p|equals>>$.""",
        ),
    ],
)
