"""The vote of five trees, and their out-of-bag error."""

from random import Random
from statistics import mean

from cours.bank.exercise import Exercise, Question, Values, require


def draw(chance: Random) -> Values:
    noms, y = "ABCDE", chance.sample([0, 0, 1, 1, chance.randint(0, 1)], 5)
    sacs = [sorted(chance.choices(noms, k=5)) for _ in range(5)]
    juges = [[t for t, sac in enumerate(sacs) if nom not in sac] for nom in noms]
    # An odd number of trees never ties.
    require(*(len(arbres) in (1, 3) for arbres in juges))
    require(*({y[noms.index(nom)] for nom in sac} == {0, 1} for sac in sacs))
    predits = [
        [y[i] if nom in sac or chance.random() < 0.55 else 1 - y[i] for i, nom in enumerate(noms)]
        for sac in sacs
    ]
    voix = [[predits[t][i] for t in arbres] for i, arbres in enumerate(juges)]
    votes = [int(mean(chacune) > 0.5) for chacune in voix]
    rates = [nom for i, nom in enumerate(noms) if votes[i] != y[i]]
    rang, autre = chance.sample(range(5), 2)
    require(1 <= len(rates) <= 3, len(juges[rang]) == 3)
    pour = sum(arbre[autre] for arbre in predits)
    part, n_juges = pour / len(sacs), len(juges[autre])
    part_hors_sac, erreur = mean(voix[rang]), len(rates) / len(noms)
    return locals()


EXERCISE = Exercise(
    title="Voter hors du sac",
    minutes=8,
    draw=draw,
    statement="""
Cinq arbres ont appris sur des sacs tirés avec remise parmi cinq tumeurs, nommées de A à E.
Chaque ligne donne le sac d'un arbre, puis la classe qu'il prédit pour chaque tumeur.
La dernière donne la vérité.

| Sac | <<noms|joined>> |
|:--|--:|--:|--:|--:|--:|
%% for sac, ligne in zip(sacs, predits)
| <<sac|joined(" ")>> | <<ligne|joined>> |
%% endfor
| **Vraie classe** | <<y|joined>> |
""",
    questions=[
        Question(
            "part",
            "Quelle part des cinq arbres vote pour la classe $1$ sur la tumeur <<noms[autre]>> ?",
            "On lit sa colonne, sans la dernière ligne : $<<pour>> / <<sacs|length>> <<part|equals>>$. Ce vote ne dit pas si la forêt généralise, car des arbres ont appris sur cette tumeur.",
        ),
        Question(
            "n_juges",
            "Pour combien d'arbres la tumeur <<noms[autre]>> est-elle hors sac ?",
            """On compte les sacs où la lettre <<noms[autre]>> ne figure pas : <% for t in juges[autre] %>« <<sacs[t]|joined(" ")>> »<% if not loop.last %>, <% endif %><% endfor %>.""",
            decimals=0,
        ),
        Question(
            "part_hors_sac",
            "Pour la tumeur <<noms[rang]>>, quelle part des votes hors sac va à la classe $1$ ?",
            "Seuls votent les arbres qui ne l'ont pas vue. Ils prédisent <<voix[rang]|listed>>, d'où $<<voix[rang]|sum>> / <<voix[rang]|length>> <<part_hors_sac|equals>>$.",
        ),
        Question(
            "erreur",
            "Quel est le taux d'erreur hors sac de cette forêt, qui vote à la majorité ?",
            """
Chaque tumeur est prédite par les seuls arbres qui ne l'ont pas vue.

| Tumeur | Votes hors sac | Majorité | Classe |
|:--|:--|--:|--:|
%% for nom, avis, vote, vraie in zip(noms, voix, votes, y)
| <<nom>> | <<avis|joined(", ")>> | <<vote>> | <<vraie>> |
%% endfor

La majorité se trompe sur <<rates|listed>>, d'où $<<rates|length>> / <<noms|length>> <<erreur|equals>>$.
""",
            points=2,
            partial="Un point pour les cinq prédictions hors sac.",
        ),
    ],
)
