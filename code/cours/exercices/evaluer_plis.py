"""Count the rows of a cross-validation, then choose with it."""

from random import Random

from cours.bank.exercise import Exercise, Question, Values, distinct, require


def draw(chance: Random) -> Values:
    k, pli = 4, chance.choice([100, 120, 140, 160, 180, 200])
    reste, n_test = k * pli, chance.choice([100, 160, 200, 240])
    n, part = reste + n_test, chance.choice([0.2, 0.25, 0.3, 0.35])
    lignes, positifs = reste - pli, round(part * pli)
    profondeurs = sorted(chance.sample(range(2, 10), 3))
    erreurs = [[round(positifs * chance.uniform(0.5, 0.95)) for _ in range(k)] for _ in range(3)]
    totaux = [sum(ligne) for ligne in erreurs]
    require(distinct(totaux))
    rang = chance.randrange(3)
    exactitude, retenue = 1 - totaux[rang] / reste, profondeurs[totaux.index(min(totaux))]
    return locals()


EXERCISE = Exercise(
    title="Une validation croisée",
    minutes=7,
    draw=draw,
    statement="""
Un fichier compte <<n>> lignes, dont <<part|percent>> de positifs.
On en réserve <<n_test>> pour le test, puis on répartit le reste en <<k>> plis de même taille ; tous ces tirages sont stratifiés.
Voici, pour trois profondeurs d'arbre, le nombre d'erreurs sur chaque pli de validation.

| Profondeur | Pli A | Pli B | Pli C | Pli D |
|:--|--:|--:|--:|--:|
%% for profondeur, ligne in zip(profondeurs, erreurs)
| <<profondeur>> | <<ligne|joined>> |
%% endfor
""",
    questions=[
        Question(
            "lignes",
            "À chaque tour, sur combien de lignes un arbre apprend-il ?",
            "Le test mis de côté, il reste <<reste>> lignes, soit <<pli>> par pli. L'arbre apprend sur tous les plis sauf un : $<<reste>> - <<pli>> = <<lignes>>$.",
            decimals=0,
        ),
        Question(
            "positifs",
            "Combien de positifs chaque pli contient-il ?",
            r"La stratification donne à chaque pli la part de positifs du fichier : $<<part>> \times <<pli>> = <<positifs>>$.",
            decimals=0,
        ),
        Question(
            "exactitude",
            "Quelle est l'exactitude moyenne en validation de la profondeur <<profondeurs[rang]>> ?",
            "Comme les plis ont la même taille, la moyenne de leurs exactitudes s'obtient en additionnant les erreurs : $1 - <<totaux[rang]>> / <<reste>> <<exactitude|equals>>$.",
            points=2,
            partial="Un point pour le taux d'erreur moyen, ou pour l'exactitude de chaque pli.",
        ),
        Question(
            "retenue",
            "Quelle profondeur a la meilleure exactitude moyenne ?",
            "Dans l'ordre du tableau, les erreurs totalisent <<totaux|listed>>. On retient la profondeur <<retenue>>, on réentraîne l'arbre sur les <<reste>> lignes, puis on ouvre le jeu de test, une seule fois.",
            decimals=0,
        ),
    ],
)
