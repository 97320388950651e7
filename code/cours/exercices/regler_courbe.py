"""Interpret the learning curves of a stiff model and a flexible one."""

from random import Random

from cours.bank.exercise import Exercise, Question, Values, named, require


def draw(chance: Random) -> Values:
    premiere = chance.choice([100, 150, 200, 250, 300])
    tailles = [premiere * 2**i for i in range(5)]
    # In thousandths of a Brier score.
    plateau, limite = chance.randrange(170, 215), chance.randrange(125, 165)
    petit, grand = chance.randrange(6, 13), chance.randrange(50, 130)
    rigide = [(plateau - petit // 2**i - 1, plateau + petit // 2**i) for i in range(5)]
    souple = [(round(limite - grand * 0.7**i), round(limite + grand * 0.7**i)) for i in range(5)]
    avances = [r[1] - s[1] for r, s in zip(rigide, souple, strict=True)]
    require(avances[0] < 0 < avances[-1], min(map(abs, avances)) >= 3, souple[0][0] > 20)
    nom_souple, nom_rigide = chance.sample("AB", 2)
    courbes = {nom_souple: souple, nom_rigide: rigide}
    lignes = [[x / 1000 for x in (*courbes["A"][i], *courbes["B"][i])] for i in range(5)]
    rang, croisement = chance.randrange(5), [avance > 0 for avance in avances].index(True)
    appris, valide = (x / 1000 for x in courbes["A"][rang])
    ecart, taille = valide - appris, tailles[croisement]
    require(ecart > 0.0045)
    baisse = (souple[-2][1] - souple[-1][1]) / 1000
    meilleur = nom_souple if avances[rang] > 0 else nom_rigide
    return locals()


EXERCISE = Exercise(
    title="Lire des courbes d'apprentissage",
    minutes=6,
    draw=draw,
    statement="""
Deux modèles, A et B, sont entraînés sur de plus en plus de lignes.
Chaque case donne leur erreur, mesurée par le score de Brier, en apprentissage puis en validation.

| Lignes | Modèle A | Modèle B |
|--:|:-:|:-:|
%% for n, ligne in zip(tailles, lignes)
| <<n>> | <<ligne[0]|rounded>> ; <<ligne[1]|rounded>> | <<ligne[2]|rounded>> ; <<ligne[3]|rounded>> |
%% endfor
""",
    questions=[
        Question(
            "ecart",
            "Avec <<tailles[rang]>> lignes, de combien l'erreur de validation de A dépasse-t-elle son erreur d'apprentissage ?",
            "L'écart vaut $<<valide|rounded>> - <<appris|rounded>> = <<ecart|rounded>>$. <% if nom_souple == 'A' %>Cet écart, bien plus grand que celui de B, est le symptôme de la variance.<% else %>Cet écart est bien plus petit que celui de B : A a peu de variance.<% endif %>",
        ),
        Question(
            "meilleur",
            "Quel modèle retenez-vous si vous ne disposez que de <<tailles[rang]>> lignes ?",
            "On ne compare que les scores de validation, <<lignes[rang][1]|rounded>> pour A et <<lignes[rang][3]|rounded>> pour B. Le plus bas est le meilleur.",
            options=named("Le modèle", "AB"),
        ),
        Question(
            "taille",
            "Parmi les tailles essayées, à partir de combien de lignes le modèle le plus souple est-il le meilleur ?",
            "Le plus souple est <<nom_souple>>, qui colle le mieux à son jeu d'apprentissage. Son score de validation passe sous celui de <<nom_rigide>> à <<taille>> lignes : le bon réglage dépend de la taille du fichier.",
            decimals=0,
            points=2,
            partial="Un point pour avoir reconnu le modèle le plus souple.",
        ),
        Question(
            "nom_souple",
            "Lequel a le plus à gagner, si le fichier grandit au-delà de <<tailles[-1]>> lignes ?",
            "Au dernier doublement, l'erreur de validation de <<nom_souple>> baisse encore de <<baisse|rounded>>. Les deux courbes de <<nom_rigide>> se sont rejointes sur un plateau : il souffre de biais, et d'autres lignes n'y changeront rien.",
            options=named("Le modèle", "AB"),
        ),
    ],
)
