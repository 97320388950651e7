"""The majority baseline, learnt on one set and scored on the other."""

from random import Random

from cours.bank.exercise import Exercise, Question, Values, require


def draw(chance: Random) -> Values:
    n_appris, n_test = chance.choice([600, 800, 1000]), chance.choice([200, 250, 500])
    part = chance.choice([*range(12, 36), *range(65, 89)]) / 100
    indesirables = round(part * n_appris)
    indesirables_test = round(part * n_test) + chance.choice([-9, -7, -5, 5, 7, 9])
    classe = "indésirable" if part > 0.5 else "légitime"
    justes = indesirables_test if part > 0.5 else n_test - indesirables_test
    erreurs = n_test - justes + chance.choice([-1, 1]) * chance.randrange(3, 13)
    require(erreurs >= 5)
    baseline, exactitude = justes / n_test, 1 - erreurs / n_test
    sur_cent, baseline_sur_cent = 100 * exactitude, 100 * baseline
    avance = sur_cent - baseline_sur_cent
    return locals()


EXERCISE = Exercise(
    title="Battre la baseline",
    minutes=5,
    draw=draw,
    statement="""
Un filtre classe des courriels en « indésirable » et « légitime ».
Il a appris sur <<n_appris>> courriels, dont <<indesirables>> indésirables.
Le jeu de test en compte <<n_test>>, dont <<indesirables_test>> indésirables, et le filtre y commet <<erreurs>> erreurs.
On le compare à la baseline de la classe majoritaire.
""",
    questions=[
        Question(
            "classe",
            "Que répond cette baseline ?",
            "Elle répond la classe la plus fréquente du jeu d'apprentissage, où l'on compte <<indesirables>> indésirables et <<n_appris - indesirables>> légitimes.",
            options={
                "indésirable": "Toujours « indésirable »",
                "légitime": "Toujours « légitime »",
            },
        ),
        Question(
            "baseline",
            "Quelle est son exactitude sur le jeu de test ?",
            "Elle a raison pour les <<justes>> courriels du jeu de test qui sont de cette classe : $<<justes>> / <<n_test>> <<baseline|equals>>$. Sa réponse vient de l'apprentissage, mais sa note vient du test.",
            points=2,
            partial="Un point si la part de cette classe est prise, à tort, dans le jeu d'apprentissage.",
        ),
        Question(
            "exactitude",
            "Quelle est l'exactitude du filtre sur le jeu de test ?",
            "Il classe bien $<<n_test>> - <<erreurs>> = <<n_test - erreurs>>$ courriels, d'où $<<n_test - erreurs>> / <<n_test>> <<exactitude|equals>>$.",
        ),
        Question(
            "avance",
            "Quelle est l'avance du filtre sur la baseline, en points de pourcentage ? Un retard se compte négativement.",
            "Le filtre obtient <<exactitude|percent>>, et la baseline <<baseline|percent>> : $<<sur_cent>> - <<baseline_sur_cent>> = <<avance>>$. <% if avance > 0 %>Seule la différence mesure l'apport du modèle.<% else %>Malgré une exactitude flatteuse, il fait moins bien qu'une règle qui ne lit aucun courriel.<% endif %>",
            decimals=1,
        ),
    ],
)
