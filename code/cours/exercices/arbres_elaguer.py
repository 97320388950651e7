"""Cost-complexity pruning, among four nested trees."""

from itertools import pairwise
from random import Random

from cours.bank.exercise import Exercise, Question, Values, distinct, named, require


def draw(chance: Random) -> Values:
    noms, n = "ABCD", chance.choice([400, 500, 800])
    feuilles = [2, chance.randint(3, 5), chance.randint(7, 10), chance.randint(14, 22)]
    pentes = [chance.randint(9, 14), chance.randint(4, 7), chance.randint(1, 2)]
    erreurs = [chance.randrange(120, 160)]
    for (avant, apres), pente in zip(pairwise(feuilles), pentes, strict=True):
        erreurs.append(erreurs[-1] - pente * (apres - avant) - chance.randint(0, 1))
    alpha = chance.choice([0.5, 2.5, 3, 3.5, 7.5, 8, 8.5, 15, 16])
    factures = [e + alpha * f for e, f in zip(erreurs, feuilles, strict=True)]
    require(distinct(factures))
    rang, meilleur = chance.randrange(4), factures.index(min(factures))
    facture, garde, exactitude = factures[rang], noms[meilleur], 1 - erreurs[meilleur] / n
    i = chance.randrange(3)
    bascule = (erreurs[i] - erreurs[i + 1]) / (feuilles[i + 1] - feuilles[i])
    return locals()


EXERCISE = Exercise(
    title="Le prix d'une feuille",
    minutes=7,
    draw=draw,
    statement=r"""
Quatre arbres, chacun contenu dans le suivant, ont appris sur les mêmes <<n>> lignes.
Pour élaguer, on fait payer chaque feuille un prix $\alpha = <<alpha>>$, compté en erreurs d'apprentissage.

| Arbre | <<noms|joined>> |
|:--|--:|--:|--:|--:|
| Feuilles | <<feuilles|joined>> |
| Erreurs | <<erreurs|joined>> |
""",
    questions=[
        Question(
            "facture",
            "Quelle est la facture de l'arbre <<noms[rang]>>, erreurs et feuilles comprises ?",
            r"On ajoute aux erreurs le prix des feuilles : $<<erreurs[rang]>> + <<alpha>> \times <<feuilles[rang]>> = <<facture>>$.",
            decimals=1,
        ),
        Question(
            "garde",
            "Quel arbre l'élagage garde-t-il ?",
            """De A à D, les factures valent <<factures|joined(" ; ")>>. On garde la plus basse.""",
            options=named("L'arbre", "ABCD"),
        ),
        Question(
            "exactitude",
            "Quelle est l'exactitude d'apprentissage de l'arbre gardé ?",
            "Elle vaut $1 - <<erreurs[meilleur]>> / <<n>> <<exactitude|equals>>$. Elle préfère toujours le plus grand arbre : c'est donc en validation que l'on choisit le prix.",
        ),
        Question(
            "bascule",
            r"Pour quel prix $\alpha$ les arbres <<noms[i]>> et <<noms[i + 1]>> auraient-ils la même facture ?",
            r"On résout $<<erreurs[i]>> + <<feuilles[i]>> \, \alpha = <<erreurs[i + 1]>> + <<feuilles[i + 1]>> \, \alpha$, d'où $\alpha = <<erreurs[i] - erreurs[i + 1]>> / <<feuilles[i + 1] - feuilles[i]>> <<bascule|equals(2)>>$. Au-delà, le plus petit des deux l'emporte.",
            decimals=2,
            points=2,
            partial="Un point pour l'égalité des deux factures.",
        ),
    ],
)
