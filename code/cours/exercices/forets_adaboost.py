"""Two rounds of AdaBoost."""

from math import log
from random import Random

from cours.bank.exercise import Exercise, Question, Values, named, require


def draw(chance: Random) -> Values:
    rates, facteur = chance.randint(4, 16), chance.choice([1.5, 2, 2.5, 3, 4, 5, 6, 7, 9])
    require(rates * facteur % 1 == 0)
    justes = round(rates * facteur)
    n, total = rates + justes, 2 * justes
    lourdes, legeres = chance.randint(2, 4), chance.randint(2, 14)
    require(lourdes < rates, legeres < justes, lourdes + legeres >= rates)
    e1, e2 = rates / n, (lourdes * facteur + legeres) / total
    require(e2 < 0.45)
    voix1, voix2 = log(facteur), log((1 - e2) / e2)
    require(abs(voix1 - voix2) > 0.1)
    avis = chance.randint(0, 1)
    classe = avis if voix1 > voix2 else 1 - avis
    return locals()


EXERCISE = Exercise(
    title="Deux tours d'AdaBoost",
    minutes=8,
    draw=draw,
    statement=r"""
AdaBoost apprend sur <<n>> lignes, qui ont d'abord toutes un poids de $1$.
Une souche d'erreur pondérée $e$ reçoit la voix $\alpha = \ln \frac{1 - e}{e}$, puis le poids des lignes qu'elle a ratées est multiplié par $\frac{1 - e}{e}$.
La première souche rate <<rates>> lignes.
La deuxième rate <<lourdes>> de ces lignes, et <<legeres>> autres.
""",
    questions=[
        Question(
            "voix1",
            "Quelle est la voix de la première souche ?",
            r"Son erreur vaut $e = <<rates>> / <<n>>$, d'où $\frac{1 - e}{e} = <<justes>> / <<rates>> = <<facteur>>$ et $\alpha = \ln <<facteur>> <<voix1|equals(2)>>$.",
            decimals=2,
        ),
        Question(
            "total",
            "Quel est le poids total des lignes après ce premier tour ?",
            r"Les lignes ratées pèsent maintenant <<facteur>> chacune : $<<rates>> \times <<facteur>> + <<justes>> = <<total>>$. Ensemble, elles pèsent autant que toutes les autres.",
            decimals=0,
        ),
        Question(
            "e2",
            "Quelle est l'erreur pondérée de la deuxième souche ?",
            r"C'est la part du poids total qu'elle classe mal : $(<<lourdes>> \times <<facteur>> + <<legeres>>) / <<total>> <<e2|equals>>$.",
            points=2,
            partial="Un point pour le poids des lignes qu'elle rate.",
        ),
        Question(
            "classe",
            "Pour un nouvel individu, la première souche prédit la classe <<avis>>, et la deuxième l'autre classe. Que prédit leur vote ?",
            r"Avec l'erreur de la question précédente, la deuxième a pour voix $\ln \frac{1 - e}{e} <<voix2|equals(2)>>$, contre <<voix1|rounded(2)>> pour la première. La plus forte l'emporte.",
            options=named("La classe", "01"),
        ),
    ],
)
