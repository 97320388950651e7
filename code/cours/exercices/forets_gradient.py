"""One round of gradient boosting."""

from math import exp
from random import Random

from cours.bank.exercise import Exercise, Question, Values, require


def draw(chance: Random) -> Values:
    n_g, n_d = chance.sample([10, 20, 40, 50, 80, 100], 2)
    par_classe, oui_g = (n_g + n_d) // 2, chance.randrange(2, n_g - 1)
    oui_d, eta = par_classe - oui_g, chance.choice([0.2, 0.3, 0.4, 0.5, 0.6, 0.8])
    non_g, non_d = n_g - oui_g, n_d - oui_d
    depart = 0.5
    h_g, h_d = oui_g / n_g - depart, oui_d / n_d - depart
    require(oui_d >= 2, non_d >= 2, min(abs(h_g), abs(h_d)) >= 0.08)
    score, y = eta * h_g, chance.randint(0, 1)
    p = 1 / (1 + exp(-score))
    p_d = 1 / (1 + exp(-eta * h_d))
    residu = y - p_d
    return locals()


EXERCISE = Exercise(
    title="Un tour de gradient boosting",
    minutes=8,
    draw=draw,
    statement=r"""
Les deux classes ayant le même effectif, un gradient boosting part d'un score $F$ nul pour toutes les lignes.
Il ajuste une souche sur les résidus $y - p$, et chaque feuille contient la moyenne des résidus de ses lignes.
Le taux d'apprentissage est $\eta = <<eta>>$.

| Feuille | Positifs | Négatifs |
|:--|--:|--:|
| Gauche | <<oui_g>> | <<non_g>> |
| Droite | <<oui_d>> | <<non_d>> |
""",
    questions=[
        Question(
            "h_g",
            "Quelle valeur la feuille gauche contient-elle ?",
            r"Un score nul donne $p = <<depart>>$. Le résidu vaut donc <<depart>> pour un positif et <<-depart>> pour un négatif, d'où la moyenne $(<<oui_g>> - <<non_g>>) \times <<depart>> / <<n_g>> <<h_g|equals>>$.",
        ),
        Question(
            "score",
            "Quel est, après ce tour, le score d'une ligne de la feuille gauche ?",
            r"On n'ajoute qu'une fraction de la feuille : $F = 0 + <<eta>> \times <<h_g|factor>> <<score|equals>>$.",
        ),
        Question(
            "p",
            "Quelle est sa nouvelle probabilité ?",
            "La sigmoïde donne $p = 1 / (1 + e^{-F}) <<p|equals>>$.",
        ),
        Question(
            "residu",
            "Quel sera, au tour suivant, le résidu d'un <% if y %>positif<% else %>négatif<% endif %> de la feuille **droite** ?",
            r"Cette feuille contient $(<<oui_d>> - <<non_d>>) \times <<depart>> / <<n_d>> <<h_d|equals>>$. Le score devient $F = <<eta>> \times <<h_d|factor>> <<(eta * h_d)|equals(4)>>$, et la probabilité $p <<p_d|equals>>$. Le résidu vaut $<<y>> - p <<residu|equals>>$.",
            points=2,
            partial="Un point pour la probabilité de la feuille droite.",
        ),
    ],
)
