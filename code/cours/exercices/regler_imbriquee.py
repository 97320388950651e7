"""Count, then read, a nested cross-validation."""

from random import Random
from statistics import mean

from cours.bank.exercise import Exercise, Question, Values, require


def draw(chance: Random) -> Values:
    noms, internes, pli = "ABC", chance.choice([4, 5, 10]), chance.randrange(100, 320, 20)
    externes, profondeurs = len(noms), sorted(chance.sample(range(2, 10), 3))
    n, reste = externes * pli, (externes - 1) * pli
    lignes = reste - reste // internes
    ajustements = externes * (internes * len(profondeurs) + 1)
    dedans = [[x / 100 for x in chance.sample(range(74, 87), 3)] for _ in noms]
    dehors = [[x / 100 for x in chance.sample(range(70, 86), 3)] for _ in noms]
    choix = [ligne.index(max(ligne)) for ligne in dedans]
    retenues, notes = [profondeurs[i] for i in choix], [dehors[t][i] for t, i in enumerate(choix)]
    estimation, rang = mean(notes), chance.randrange(3)
    require(
        mean(map(max, dehors)) - estimation > 0.008, mean(map(max, dedans)) - estimation > 0.008
    )
    retenue = retenues[rang]
    return locals()


EXERCISE = Exercise(
    title="Une validation croisée imbriquée",
    minutes=8,
    draw=draw,
    statement="""
Sur <<n>> lignes, on règle la profondeur d'un arbre par validation croisée imbriquée, avec <<externes>> plis externes et <<internes>> plis internes.
À chaque tour, un pli externe est mis de côté.
Chaque case donne l'exactitude moyenne des plis internes puis, entre parenthèses, celle que cette profondeur obtiendrait sur le pli externe.

| Profondeur | Tour A | Tour B | Tour C |
|:--|--:|--:|--:|
%% for i in range(3)
| <<profondeurs[i]>> |<% for t in range(3) %> <<dedans[t][i]|rounded(2)>> (<<dehors[t][i]|rounded(2)>>) |<% endfor %>
%% endfor
""",
    questions=[
        Question(
            "lignes",
            "Sur combien de lignes un arbre de la boucle interne apprend-il ?",
            "Sans le pli externe, il reste $<<n>> - <<pli>> = <<reste>>$ lignes. On en retire un pli interne : $<<reste>> - <<reste>> / <<internes>> = <<lignes>>$.",
            decimals=0,
        ),
        Question(
            "ajustements",
            "À la fin de chaque tour, on réentraîne un arbre, à la seule profondeur retenue. Combien d'arbres entraîne-t-on en tout, boucle interne comprise ?",
            r"À chaque tour, chaque profondeur est essayée sur chaque pli interne, puis le gagnant est réentraîné : $<<externes>> \times (<<profondeurs|length>> \times <<internes>> + 1) = <<ajustements>>$.",
            decimals=0,
        ),
        Question(
            "retenue",
            "Quelle profondeur le tour <<noms[rang]>> retient-il ?",
            "Celle dont l'exactitude interne est la meilleure, <<dedans[rang]|max|rounded(2)>>. Le pli externe ne prend aucune part au choix.",
            decimals=0,
        ),
        Question(
            "estimation",
            "Quelle exactitude la validation imbriquée annonce-t-elle ?",
            """Les trois tours retiennent les profondeurs <<retenues|listed>>. On fait la moyenne de leurs exactitudes externes : $(<<notes|joined(" + ")>>) / <<externes>> <<estimation|equals>>$. Elle juge la méthode entière, réglage compris.""",
            points=2,
            partial="Un point pour les trois profondeurs retenues.",
        ),
    ],
)
