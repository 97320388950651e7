"""Undo class weights, on a probability and on a threshold."""

from random import Random

from cours.bank.exercise import YES_NO, Exercise, Question, Values, require


def draw(chance: Random) -> Values:
    absents, w = chance.randrange(100, 450, 50), chance.choice([3, 4, 5, 6, 7, 9])
    presents, gonflee = absents * w, chance.randrange(40, 90, 5) / 100
    seuil = chance.choice([0.1, 0.15, 0.2, 0.25, 0.3, 0.4])
    cote = gonflee / (1 - gonflee) / w
    p = cote / (1 + cote)
    require(abs(p - seuil) > 0.02, gonflee > seuil)
    appeler, cote_seuil = "oui" if p > seuil else "non", w * seuil / (1 - seuil)
    equivalent = cote_seuil / (1 + cote_seuil)
    return locals()


EXERCISE = Exercise(
    title="Défaire les poids de classe",
    minutes=7,
    draw=draw,
    statement="""
Une régression logistique a appris sur <<absents>> absents et <<presents>> présents, avec des poids qui donnent la même importance aux deux classes.
On admet que ces poids multiplient toutes les cotes par un même facteur $w$.
Le modèle pondéré donne à un patient une probabilité d'absence de <<gonflee>>.
D'après les coûts, il est rentable d'appeler un patient à partir d'un vrai risque de <<seuil>>.
""",
    questions=[
        Question(
            "w",
            "Que vaut $w$ ?",
            "C'est le poids d'un absent divisé par celui d'un présent. Pour que les deux classes pèsent autant, il faut $w = <<presents>> / <<absents>> = <<w>>$.",
            decimals=0,
        ),
        Question(
            "p",
            "Quelle est la probabilité d'absence de ce patient, une fois l'effet des poids défait ?",
            r"""
On divise la cote par $w$ :
$$\text{cote} = \frac{<<gonflee>>}{<<1 - gonflee>>} \times \frac{1}{<<w>>} <<cote|equals(4)>>.$$
On revient à la probabilité par $\text{cote} / (1 + \text{cote}) <<p|equals>>$.
""",
            points=2,
            partial="Un point pour la cote corrigée.",
        ),
        Question(
            "appeler",
            "Faut-il l'appeler ?",
            "Le seuil tiré des coûts s'applique à la probabilité corrigée, qui <% if p > seuil %>atteint<% else %>n'atteint pas<% endif %> <<seuil>>.",
            options=YES_NO,
        ),
        Question(
            "equivalent",
            "Quel seuil, appliqué directement aux probabilités du modèle pondéré, donnerait les mêmes décisions ?",
            r"On fait le chemin inverse. La cote du seuil devient $<<w>> \times <<seuil>> / <<1 - seuil>> <<cote_seuil|equals(4)>>$, soit une probabilité de $\text{cote} / (1 + \text{cote}) <<equivalent|equals>>$.",
        ),
    ],
)
