"""Apply a small tree to eight rows, and count its right answers."""

from random import Random

from cours.bank.exercise import Exercise, Question, Values, require


def draw(chance: Random) -> Values:
    noms = "ABCDEFGH"
    court, long = chance.randrange(5, 15), chance.randrange(20, 35)
    delais = chance.sample([jours for jours in range(1, 45) if jours not in (court, long)], 8)
    deja = chance.sample([0, 1] * 4, 8)
    y = [int(chance.random() < 0.4) for _ in noms]
    predits = [int(d > (court if passe else long)) for d, passe in zip(delais, deja, strict=True)]
    signales = [nom for nom, p in zip(noms, predits, strict=True) if p]
    erreurs = [nom for nom, p, vrai in zip(noms, predits, y, strict=True) if p != vrai]
    trouves = [nom for nom in signales if nom not in erreurs]
    n, alertes, n_trouves, absents = len(noms), len(signales), len(trouves), sum(y)
    require(2 <= alertes <= 6, 2 <= absents <= 4, 1 <= len(erreurs) <= 4, trouves)
    require(len(erreurs) != absents)
    exactitude, baseline = 1 - len(erreurs) / n, 1 - absents / n
    return locals()


EXERCISE = Exercise(
    title="Faire prédire un arbre",
    minutes=6,
    draw=draw,
    statement="""
Un arbre demande d'abord si le patient a déjà été absent.
Si oui, il prédit une absence quand le délai dépasse <<court>> jours ; sinon, quand il dépasse <<long>> jours.
Dans les autres cas, il prédit une présence.
Voici son jeu de test, où $1$ veut dire « oui ».

| Rendez-vous | <<noms|joined>> |
|:--|--:|--:|--:|--:|--:|--:|--:|--:|
| Délai, en jours | <<delais|joined>> |
| Déjà absent | <<deja|joined>> |
| Absent | <<y|joined>> |
""",
    questions=[
        Question(
            "alertes",
            "Pour combien de rendez-vous l'arbre prédit-il une absence ?",
            "On compare chaque délai à <<court>> jours si le patient a déjà été absent, et à <<long>> jours sinon. L'arbre signale <<signales|listed>>.",
            decimals=0,
        ),
        Question(
            "n_trouves",
            "Parmi les absences qu'il prédit, combien ont vraiment eu lieu ?",
            "Parmi les rendez-vous signalés, on garde ceux qui ont vraiment été manqués : <<trouves|listed>>.",
            decimals=0,
        ),
        Question(
            "exactitude",
            "Quelle est l'exactitude de l'arbre ?",
            r"Une prédiction est juste quand elle égale la cible, que le patient soit venu ou non. L'arbre se trompe sur <<erreurs|listed>>, d'où $<<n - erreurs|length>> / <<n>> <<exactitude|equals>>$.",
            points=2,
            partial="Un point pour la liste des erreurs.",
        ),
        Question(
            "baseline",
            "Dans le jeu d'apprentissage, les présents étaient majoritaires. Quelle est ici l'exactitude de la baseline ?",
            "Elle répond toujours « présent », et n'a donc raison que pour les présents : $<<n - absents>> / <<n>> <<baseline|equals>>$.",
        ),
    ],
)
