"""Calibration and the Brier score, on three groups."""

from random import Random

from cours.bank.exercise import Exercise, Question, Values, named, require


def draw(chance: Random) -> Values:
    noms, tailles = "ABC", chance.sample([20, 30, 50], 3)
    p = [chance.randint(2, 3) / 10, chance.randint(4, 5) / 10, chance.randint(6, 8) / 10]
    ecarts = chance.sample([-0.1, 0, chance.choice([0, 0.1])], 3)
    absents = [round((a + e) * m) for a, e, m in zip(p, ecarts, tailles, strict=True)]
    n, total, rang = sum(tailles), sum(absents), chance.randrange(3)
    part, trop = absents[rang] / tailles[rang], ecarts.index(-0.1)
    surestime = noms[trop]
    couts = [a * (1 - q) ** 2 + (m - a) * q**2 for a, m, q in zip(absents, tailles, p, strict=True)]
    brier, taux = sum(couts) / n, chance.randrange(30, 61, 5) / 100
    require(abs(taux - total / n) <= 0.1)
    baseline = (total * (1 - taux) ** 2 + (n - total) * taux**2) / n
    return locals()


EXERCISE = Exercise(
    title="Croire une probabilité",
    minutes=9,
    draw=draw,
    statement="""
Sur un jeu de validation, un modèle n'annonce que trois probabilités d'absence, et l'on groupe les rendez-vous selon celle qu'ils reçoivent.
Dans le jeu d'apprentissage, le taux d'absence était de <<taux|percent>>.

| Groupe | <<noms|joined>> |
|:--|--:|--:|--:|
| Probabilité annoncée | <<p|joined>> |
| Rendez-vous | <<tailles|joined>> |
| Absents | <<absents|joined>> |
""",
    questions=[
        Question(
            "part",
            "Sur la courbe de calibration, quelle est l'ordonnée du point du groupe <<noms[rang]>> ?",
            "On porte en abscisse la probabilité annoncée, et en ordonnée la part des absents : $<<absents[rang]>> / <<tailles[rang]>> <<part|equals>>$.",
        ),
        Question(
            "surestime",
            "Dans quel groupe le modèle surestime-t-il le risque ?",
            "Il annonce <<p[trop]>> au groupe <<surestime>>, où la part des absents n'est que de <<absents[trop] / tailles[trop]>>. C'est le seul point sous la diagonale.",
            options=named("Le groupe", "ABC"),
        ),
        Question(
            "brier",
            "Quel est le score de Brier du modèle ?",
            r"""
Un absent coûte $(1 - p)^2$, et un présent $p^2$.

%% for nom, a, m, q, cout in zip(noms, absents, tailles, p, couts)
- Groupe <<nom>> : $<<a>> \times <<1 - q>>^2 + <<m - a>> \times <<q>>^2 = <<cout>>$.
<% endfor %>
La moyenne sur tous les rendez-vous vaut $<<couts|sum>> / <<n>> <<brier|equals>>$.
""",
            points=2,
            partial="Un point pour la somme des carrés d'un groupe.",
        ),
        Question(
            "baseline",
            "Quel est celui de la baseline, sur ces mêmes rendez-vous ?",
            r"""
Elle annonce le taux d'absence du jeu d'apprentissage à tous, aux <<total>> absents comme aux <<n - total>> présents :
$$\frac{<<total>> \times <<1 - taux>>^2 + <<n - total>> \times <<taux>>^2}{<<n>>} <<baseline|equals>>.$$
Le score le plus bas est le meilleur.
""",
        ),
    ],
)
