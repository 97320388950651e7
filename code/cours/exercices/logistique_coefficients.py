"""Interpret a table of coefficients and standard errors."""

from math import exp
from random import Random

from cours.bank.exercise import Exercise, Question, Values


def draw(chance: Random) -> Values:
    noms = ["sms", "matin", "urgence"]
    erreurs = [chance.randrange(10, 26) / 100 for _ in noms]
    rapports = chance.sample([chance.uniform(0.4, 1.6), *(chance.uniform(2.6, 5) for _ in "ab")], 3)
    b = [round(chance.choice([-1, 1]) * r * e, 2) for r, e in zip(rapports, erreurs, strict=True)]
    flou = rapports.index(min(rapports))
    rang = chance.choice([i for i in range(3) if i != flou])
    incertaine, nom = noms[flou], noms[rang]
    rapport, haut = exp(b[rang]), b[rang] + 2 * erreurs[rang]
    borne, avant = exp(haut), chance.choice([0.1, 0.2, 0.25, 0.3, 0.4])
    cote = avant / (1 - avant) * rapport
    apres = cote / (1 + cote)
    return locals()


EXERCISE = Exercise(
    title="Lire des coefficients",
    minutes=9,
    draw=draw,
    statement="""
Une régression logistique décrit la probabilité d'une absence par trois indicatrices.
Le tableau omet sa constante.
L'intervalle de confiance s'étend sur deux erreurs types de part et d'autre du coefficient.

| Variable | Coefficient | Erreur type |
|:--|--:|--:|
%% for variable, coefficient, erreur in zip(noms, b, erreurs)
| `<<variable>>` | <<coefficient|rounded(2)>> | <<erreur|rounded(2)>> |
%% endfor
""",
    questions=[
        Question(
            "rapport",
            "Quel est le rapport de cotes de la variable `<<nom>>` ?",
            "C'est l'exponentielle du coefficient : $e^{<<b[rang]>>} <<rapport|equals(2)>>$.",
            decimals=2,
        ),
        Question(
            "borne",
            "Quelle est la borne supérieure de l'intervalle de ce rapport de cotes ?",
            r"Celle du coefficient vaut $<<b[rang]>> + 2 \times <<erreurs[rang]>> = <<haut>>$, et l'on en prend l'exponentielle : $e^{<<haut>>} <<borne|equals(2)>>$.",
            decimals=2,
        ),
        Question(
            "incertaine",
            "De quelle variable ne peut-on pas dire si elle augmente ou diminue le risque ?",
            "L'intervalle du coefficient de `<<incertaine>>` va de <<b[flou] - 2 * erreurs[flou]>> à <<b[flou] + 2 * erreurs[flou]>>. Il est le seul à contenir zéro, si bien que celui de son rapport de cotes contient $1$.",
            options={nom: f"`{nom}`" for nom in ("sms", "matin", "urgence")},
        ),
        Question(
            "apres",
            "Un rendez-vous où `<<nom>>` vaut $0$ a une probabilité d'absence de <<avant>>. Que devient cette probabilité si la variable passe à $1$, les autres restant les mêmes ?",
            r"""
Le rapport multiplie la cote, et non la probabilité :
$$\text{cote} = \frac{<<avant>>}{1 - <<avant>>} \times e^{<<b[rang]>>} <<cote|equals(4)>>.$$
On revient à la probabilité par $\text{cote} / (1 + \text{cote}) <<apres|equals>>$.
""",
            points=2,
            partial="Un point pour la nouvelle cote.",
        ),
    ],
)
