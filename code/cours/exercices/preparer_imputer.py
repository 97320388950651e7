"""Impute with the training set's median, once an absurd value is set aside."""

from random import Random
from statistics import mean, median

from cours.bank.exercise import Exercise, Question, Values, require


def draw(chance: Random) -> Values:
    code = chance.choice([999, 888, 555])
    ages = sorted(chance.sample(range(18, 85), 6))
    appris = chance.sample([*ages, code, "vide"], 8)
    inconnus = chance.randint(1, 3)
    connus = chance.sample(range(18, 85), 5 - inconnus)
    test = chance.sample([*connus, *[code, "vide", "vide"][:inconnus]], 5)
    remplies = [*ages, code]
    naive, mediane = mean(remplies), median(ages)
    require(abs(mediane - median(connus)) >= 3, abs(mediane - mean(ages)) >= 1)
    complets = [age if age in connus else mediane for age in test]
    moyenne = (sum(connus) + inconnus * mediane) / len(test)
    return locals()


EXERCISE = Exercise(
    title="Des âges à compléter",
    minutes=7,
    draw=draw,
    statement="""
Dans un fichier de patients, un âge inconnu est tantôt laissé vide, tantôt noté <<code>>.

- Jeu d'apprentissage : <<appris|joined(" ; ")>>.
- Jeu de test : <<test|joined(" ; ")>>.

La préparation change le code <<code>> en valeur manquante, ajoute une indicatrice des âges manquants, puis impute la médiane.
""",
    questions=[
        Question(
            "naive",
            "Avant toute préparation, quel âge moyen un logiciel trouve-t-il dans le jeu d'apprentissage, s'il ignore seulement la case vide ?",
            "Il prend le code pour un âge, et divise la somme des cases remplies par leur nombre : $<<remplies|sum>> / <<remplies|length>> <<naive|equals(1)>>$. Aucun message d'erreur ne vous avertit.",
            decimals=1,
        ),
        Question(
            "mediane",
            "Quelle médiane la préparation apprend-elle ?",
            "Dans l'ordre, les âges connus du jeu d'apprentissage sont <<ages|listed>>. Leur nombre est pair, et la médiane est à mi-chemin des deux du milieu : $(<<ages[2]>> + <<ages[3]>>) / 2 = <<mediane>>$.",
            decimals=1,
        ),
        Question(
            "inconnus",
            "Pour combien de lignes du jeu de test l'indicatrice vaut-elle $1$ ?",
            "Elle vaut $1$ partout où l'âge est inconnu, que la case soit vide ou qu'elle porte le code <<code>>.",
            decimals=0,
        ),
        Question(
            "moyenne",
            "Quel est l'âge moyen du jeu de test, une fois préparé ?",
            """On y impute la médiane du jeu d'apprentissage, sans rien apprendre du test. Les âges deviennent <<complets|joined(" ; ")>>, de moyenne $<<complets|sum>> / <<test|length>> <<moyenne|equals>>$.""",
            decimals=1,
            points=2,
            partial="Un point pour avoir imputé la médiane du jeu d'apprentissage, et non celle du test.",
        ),
    ],
)
