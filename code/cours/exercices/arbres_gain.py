"""Three entropies, and the gain of a split."""

from math import log2
from random import Random

from cours.bank.exercise import Exercise, Question, Values, require


def entropie(positifs: int, negatifs: int) -> float:
    n = positifs + negatifs
    return -sum(effectif / n * log2(effectif / n) for effectif in (positifs, negatifs))


def draw(chance: Random) -> Values:
    n_g, n_d = chance.sample([10, 16, 20, 25, 30, 40, 50], 2)
    oui_g, oui_d = chance.randrange(1, n_g), chance.randrange(1, n_d)
    non_g, non_d = n_g - oui_g, n_d - oui_d
    n, oui, non = n_g + n_d, oui_g + oui_d, non_g + non_d
    h, h_g, h_d = entropie(oui, non), entropie(oui_g, non_g), entropie(oui_d, non_d)
    gain = h - n_g / n * h_g - n_d / n * h_d
    require(max(h, h_g, h_d) < 0.995, gain > 0.04, abs(h_g - h_d) > 0.08)
    return locals()


EXERCISE = Exercise(
    title="Entropie et gain d'information",
    minutes=8,
    draw=draw,
    statement=r"""
Une coupure partage un nœud de <<n>> passagers en deux enfants.
On compte les entropies en bits ; sur une calculatrice, $\log_2 p = \ln p / \ln 2$.

| Enfant | Survivants | Victimes |
|:--|--:|--:|
| Gauche | <<oui_g>> | <<non_g>> |
| Droit | <<oui_d>> | <<non_d>> |
""",
    questions=[
        Question(
            "h",
            "Quelle est l'entropie du parent ?",
            r"""
Il réunit <<oui>> survivants et <<non>> victimes :
$$H = -\frac{<<oui>>}{<<n>>} \log_2 \frac{<<oui>>}{<<n>>} - \frac{<<non>>}{<<n>>} \log_2 \frac{<<non>>}{<<n>>} <<h|equals>>.$$
""",
        ),
        Question(
            "h_g",
            "Quelle est celle de l'enfant gauche ?",
            r"$$H_g = -\frac{<<oui_g>>}{<<n_g>>} \log_2 \frac{<<oui_g>>}{<<n_g>>} - \frac{<<non_g>>}{<<n_g>>} \log_2 \frac{<<non_g>>}{<<n_g>>} <<h_g|equals>>.$$",
        ),
        Question(
            "h_d",
            "Et celle de l'enfant droit ?",
            r"$$H_d = -\frac{<<oui_d>>}{<<n_d>>} \log_2 \frac{<<oui_d>>}{<<n_d>>} - \frac{<<non_d>>}{<<n_d>>} \log_2 \frac{<<non_d>>}{<<n_d>>} <<h_d|equals>>.$$",
        ),
        Question(
            "gain",
            "Quel est le gain d'information de la coupure ?",
            r"""
Chaque enfant pèse selon son effectif :
$$\text{gain} = H - \frac{<<n_g>>}{<<n>>} H_g - \frac{<<n_d>>}{<<n>>} H_d <<gain|equals>>.$$
""",
            points=2,
            partial="Un point pour la moyenne pondérée des entropies des enfants.",
        ),
    ],
)
