"""Tell learning from learning by heart."""

from random import Random

from cours.bank.exercise import Exercise, Question, Values, distinct, named, require


def draw(chance: Random) -> Values:
    noms, n_appris, n_test = "ABC", chance.choice([400, 500, 1000]), chance.choice([200, 250])
    taux = chance.sample([(0.02, 0.3), (0.16, 0.2), (0.23, 0.25)], 3)
    appris = [round(a * n_appris) + chance.randrange(-5, 6) for a, _ in taux]
    test = [round(t * n_test) + chance.randrange(-6, 7) for _, t in taux]
    absents = round(chance.uniform(0.17, 0.34) * n_test)
    require(distinct([*test, absents]))
    rang = chance.randrange(3)
    nom, exactitude = noms[rang], 1 - appris[rang] / n_appris
    promesse = 1 - test[rang] / n_test
    ecarts = [t / n_test - a / n_appris for a, t in zip(appris, test, strict=True)]
    par_coeur = noms[ecarts.index(max(ecarts))]
    meilleurs = sum(erreurs < absents for erreurs in test)
    return locals()


EXERCISE = Exercise(
    title="Apprendre, ou apprendre par cœur",
    minutes=6,
    draw=draw,
    statement="""
Trois arbres prédisent les absences d'un cabinet, où les présents sont majoritaires.
Ils ont appris sur les mêmes <<n_appris>> rendez-vous.
Le jeu de test en compte <<n_test>> autres, dont <<absents>> manqués.

| Arbre | <<noms|joined>> |
|:--|--:|--:|--:|
| Erreurs en apprentissage | <<appris|joined>> |
| Erreurs en test | <<test|joined>> |
""",
    questions=[
        Question(
            "exactitude",
            "Quelle est l'exactitude de l'arbre <<nom>> sur le jeu d'apprentissage ?",
            "C'est la part des prédictions justes : $1 - <<appris[rang]>> / <<n_appris>> <<exactitude|equals>>$.",
        ),
        Question(
            "promesse",
            "Quelle exactitude annoncez-vous pour cet arbre sur de nouveaux rendez-vous ?",
            "Seules des lignes qu'il n'a jamais vues le disent. On annonce donc son exactitude de test, $1 - <<test[rang]>> / <<n_test>> <<promesse|equals>>$.",
        ),
        Question(
            "par_coeur",
            "Quel arbre a le plus appris par cœur ?",
            """
Les deux jeux n'ont pas la même taille : on compare donc des taux d'erreur, celui du test moins celui de l'apprentissage.

%% for arbre, t, a, ecart in zip(noms, test, appris, ecarts)
- Arbre <<arbre>> : $<<t>> / <<n_test>> - <<a>> / <<n_appris>> <<ecart|equals>>$.
<% endfor %>
L'arbre <<par_coeur>> a le plus grand écart : il connaît ses exemples, mais généralise mal.
""",
            options=named("L'arbre", "ABC"),
        ),
        Question(
            "meilleurs",
            "Combien de ces arbres battent la baseline de la classe majoritaire, sur le jeu de test ?",
            "La baseline répond toujours « présent », et se trompe donc sur les <<absents>> absents. Pour la battre, il faut moins d'erreurs de test ; les arbres en font <<test|listed>>.",
            decimals=0,
            points=2,
            partial="Un point pour le nombre d'erreurs de la baseline, ou pour son exactitude.",
        ),
    ],
)
