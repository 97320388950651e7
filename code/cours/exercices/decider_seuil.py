"""From costs to a threshold, and to what the calls bring."""

from random import Random

from cours.bank.exercise import Exercise, Question, Values, require


def draw(chance: Random) -> Values:
    c, r = chance.choice([2, 3, 4, 5, 6]), chance.choice([0.2, 0.25, 0.3, 0.4, 0.5])
    perte, noms = chance.choice([40, 50, 60, 80, 100]), "ABCDEF"
    p = [n / 100 for n in chance.sample(range(5, 80, 5), 6)]
    seuil = c / (r * perte)
    appeles = [nom for nom, risque in zip(noms, p, strict=True) if risque > seuil]
    n_appeles, rang = len(appeles), chance.randrange(6)
    require(2 <= n_appeles <= 4, *(abs(risque - seuil) > 0.01 for risque in p))
    gain, risques = p[rang] * r * perte - c, [risque for risque in p if risque > seuil]
    total = sum(risques) * r * perte - n_appeles * c
    return locals()


EXERCISE = Exercise(
    title="Du coût au seuil",
    minutes=7,
    draw=draw,
    statement="""
Appeler un patient la veille coûte <<c>> €, et une absence fait perdre <<perte>> € au cabinet.
Parmi les patients appelés qui auraient manqué leur rendez-vous, <<r|percent>> viennent finalement.
Voici les probabilités d'absence, bien calibrées, des patients de demain.

| Patient | <<noms|joined>> |
|:--|--:|--:|--:|--:|--:|--:|
| $p$ | <<p|map("rounded", 2)|joined>> |
""",
    questions=[
        Question(
            "gain",
            "Quel est le gain espéré d'un appel au patient <<noms[rang]>>, en euros ? Une perte se compte négativement.",
            r"L'appel ne sauve le créneau que si le patient allait manquer, et s'il change d'avis : $<<p[rang]>> \times <<r>> \times <<perte>> - <<c>> = <<gain>>$.",
            decimals=2,
        ),
        Question(
            "seuil",
            "À partir de quelle probabilité un appel vaut-il son prix ?",
            r"Au seuil $s$, le gain espéré est nul : $s \times <<r>> \times <<perte>> - <<c>> = 0$, d'où $s = <<c>> / (<<r>> \times <<perte>>) <<seuil|equals>>$.",
            points=2,
            partial="Un point pour l'équation qui annule le gain espéré.",
        ),
        Question(
            "n_appeles",
            "Combien de patients faut-il appeler ?",
            "Ceux dont la probabilité atteint le seuil : <<appeles|listed>>.",
            decimals=0,
        ),
        Question(
            "total",
            "Quel est le gain espéré de tous ces appels, en euros ?",
            r"Les probabilités des patients appelés totalisent <<risques|sum>>, d'où $<<risques|sum>> \times <<r>> \times <<perte>> - <<n_appeles>> \times <<c>> = <<total>>$.",
            decimals=2,
        ),
    ],
)
