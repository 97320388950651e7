"""Turn categories and dates into numbers."""

from datetime import date
from random import Random

from cours.bank.exercise import Exercise, Question, Values, require


def draw(chance: Random) -> Values:
    quartiers = chance.sample(["Centre", "Gare", "Halles", "Lac", "Moulin", "Port", "Vignes"], 6)
    effectifs = chance.sample([*range(2, 20), *range(21, 90, 3)], 6)
    minimum, jours, nombres = 20, chance.randint(5, 7), chance.randint(2, 6)
    rares = [nom for nom, n in zip(quartiers, effectifs, strict=True) if n < minimum]
    require(2 <= len(rares) <= 4)
    quartier, ordre = chance.choice(quartiers), sorted(quartiers)
    numero = ordre.index(quartier)
    colonnes = nombres + len(quartiers) + jours
    regroupees = colonnes - len(rares) + 1
    pris = date(2025, 3, chance.randint(12, 29))
    prevu = date(2025, 4, chance.randint(2, 20))
    heure, delai = chance.randint(13, 18), (prevu - pris).days
    return locals()


EXERCISE = Exercise(
    title="Du texte aux nombres",
    minutes=6,
    draw=draw,
    statement="""
Un tableau de rendez-vous contient <<nombres>> variables numériques.
Il contient aussi le quartier du patient, et le jour de la semaine, qui prend <<jours>> valeurs.
Voici les quartiers du jeu d'apprentissage.

| Quartier | Lignes |
|:--|--:|
%% for nom, n in zip(quartiers, effectifs)
| <<nom>> | <<n>> |
%% endfor
""",
    questions=[
        Question(
            "numero",
            "Un encodage ordinal numérote les quartiers par ordre alphabétique, à partir de zéro. Quel numéro reçoit « <<quartier>> » ?",
            "L'ordre est <<ordre|listed>>, et le premier reçoit zéro. Ces numéros inventent un ordre et des distances que les quartiers n'ont pas.",
            decimals=0,
        ),
        Question(
            "colonnes",
            "On remplace plutôt le jour et le quartier par leur encodage one-hot, sans omettre de catégorie. Combien de variables le modèle reçoit-il en tout ?",
            "Chaque catégorie donne une indicatrice, et les variables numériques restent : $<<nombres>> + <<jours>> + <<quartiers|length>> = <<colonnes>>$.",
            decimals=0,
        ),
        Question(
            "regroupees",
            "Combien en reçoit-il si l'on réunit d'abord, sous « Autre », les quartiers de moins de <<minimum>> lignes ?",
            "<<rares|listed>> perdent leur colonne, et « Autre » en gagne une : $<<colonnes>> - <<rares|length>> + 1 = <<regroupees>>$.",
            decimals=0,
            points=2,
            partial="Un point si seule la colonne « Autre » est oubliée.",
        ),
        Question(
            "delai",
            "Un rendez-vous est réservé le <<pris.day>> mars à <<heure>> h, pour le <<prevu.day>> avril suivant. Quel délai faut-il donner au modèle, en jours ?",
            "On compare des jours à des jours, sans l'heure : <<delai - prevu.day>> jours mènent à la fin de mars, et il en reste <<prevu.day>> en avril, soit <<delai>> en tout. Garder l'heure de la réservation, face à une date lue comme minuit, ferait perdre une partie de la dernière journée.",
            decimals=0,
        ),
    ],
)
