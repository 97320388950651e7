"""Naive Bayes by hand, with two clues, then Laplace smoothing."""

from random import Random

from cours.bank.exercise import Exercise, Question, Values, require


def draw(chance: Random) -> Values:
    n1, n0 = chance.choice([20, 40, 50]), chance.choice([80, 100, 200])
    lien1, lien0 = round(n1 * chance.randint(5, 9) / 10), round(n0 * chance.randint(1, 4) / 10)
    nuit1, nuit0 = round(n1 * chance.randint(2, 8) / 10), round(n0 * chance.randint(1, 6) / 10)
    a_priori, r_lien = n1 / n0, (lien1 / n1) / (lien0 / n0)
    r_jour = (1 - nuit1 / n1) / (1 - nuit0 / n0)
    require(abs(r_jour - 1) > 0.1)
    cote = a_priori * r_lien * r_jour
    p, langues = cote / (1 + cote), chance.randint(3, 8)
    lissee = 1 / (n1 + langues)
    return locals()


EXERCISE = Exercise(
    title="Bayes naïf à la main",
    minutes=9,
    draw=draw,
    statement="""
Bayes naïf doit reconnaître les courriels indésirables, qui forment la classe positive.
Voici les effectifs de son jeu d'apprentissage.
Sauf à la dernière question, on ne lisse pas.

| Courriels | Indésirables | Légitimes |
|:--|--:|--:|
| En tout | <<n1>> | <<n0>> |
| Avec un lien | <<lien1>> | <<lien0>> |
| Envoyés la nuit | <<nuit1>> | <<nuit0>> |
""",
    questions=[
        Question(
            "a_priori",
            "Quelle est la cote a priori de la classe « indésirable » ?",
            "Avant tout indice, la cote est le nombre des indésirables divisé par celui des légitimes : $<<n1>> / <<n0>> <<a_priori|equals>>$.",
        ),
        Question(
            "r_lien",
            "Quel est le rapport de vraisemblance de l'indice « avec un lien » ?",
            "On divise la fréquence de l'indice chez les indésirables par sa fréquence chez les légitimes : $(<<lien1>> / <<n1>>) / (<<lien0>> / <<n0>>) = <<lien1 / n1>> / <<lien0 / n0>> <<r_lien|equals(2)>>$.",
            decimals=2,
        ),
        Question(
            "p",
            "Un courriel contient un lien, et n'a **pas** été envoyé la nuit. Quelle probabilité d'être indésirable le modèle lui donne-t-il ?",
            r"""
L'absence d'un indice est aussi un indice : <<n1 - nuit1>> indésirables et <<n0 - nuit0>> légitimes sont partis de jour, soit des fréquences de <<(n1 - nuit1) / n1>> et de <<(n0 - nuit0) / n0>>.
La cote a posteriori vaut
$$<<a_priori>> \times \frac{<<lien1 / n1>>}{<<lien0 / n0>>} \times \frac{<<(n1 - nuit1) / n1>>}{<<(n0 - nuit0) / n0>>} <<cote|equals(4)>>,$$
et la probabilité $\text{cote} / (1 + \text{cote}) <<p|equals>>$.
""",
            points=2,
            partial="Un point pour la cote a posteriori.",
        ),
        Question(
            "lissee",
            r"On ajoute la langue, qui prend <<langues>> valeurs. Aucun indésirable n'est en italien. Avec un lissage de Laplace où $\alpha = 1$, quelle est la vraisemblance de l'italien chez les indésirables ?",
            "Chaque langue reçoit un courriel fictif : $(0 + 1) / (<<n1>> + <<langues>>) <<lissee|equals(4)>>$. Sans lissage, cette vraisemblance serait nulle, et annulerait tout le produit.",
            decimals=4,
        ),
    ],
)
