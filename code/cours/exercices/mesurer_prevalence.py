"""What a screening test gives when the disease is rare."""

from random import Random

from cours.bank.exercise import Exercise, Question, Values, require


def draw(chance: Random) -> Values:
    n, prevalence = chance.choice([10_000, 20_000, 50_000]), chance.randint(1, 6) / 100
    sensibilite, specificite = chance.randrange(70, 97, 2) / 100, chance.randrange(85, 99) / 100
    require(abs(sensibilite - specificite) > 0.025)
    malades = round(n * prevalence)
    sains = n - malades
    vp, fp = round(malades * sensibilite), round(sains * (1 - specificite))
    precision, equilibree = vp / (vp + fp), (sensibilite + specificite) / 2
    return locals()


EXERCISE = Exercise(
    title="Dépister une maladie rare",
    minutes=6,
    draw=draw,
    statement="""
Un test a une sensibilité de <<sensibilite|percent>> et une spécificité de <<specificite|percent>>.
On le fait passer à <<n>> personnes, dont <<prevalence|percent>> sont malades.
""",
    questions=[
        Question(
            "vp",
            "Combien de vrais positifs attendez-vous ?",
            r"Il y a $<<n>> \times <<prevalence>> = <<malades>>$ malades, et la sensibilité s'applique à eux seuls : $<<malades>> \times <<sensibilite>> = <<vp>>$.",
            decimals=0,
        ),
        Question(
            "fp",
            "Combien de faux positifs ?",
            r"La spécificité s'applique aux <<sains>> personnes saines, et celles qu'elle ne reconnaît pas sont signalées à tort : $<<sains>> \times (1 - <<specificite>>) = <<fp>>$.",
            decimals=0,
        ),
        Question(
            "precision",
            "Une personne reçoit un résultat positif. Quelle est la probabilité qu'elle soit malade ?",
            "C'est la précision : $<<vp>> / (<<vp>> + <<fp>>) <<precision|equals>>$. Elle dépend de la prévalence, car un petit taux d'erreur appliqué à une foule fait beaucoup de fausses alertes.",
            points=2,
            partial="Un point pour avoir reconnu la précision, et non la sensibilité.",
        ),
        Question(
            "equilibree",
            "Quelle est l'exactitude équilibrée du test ?",
            "C'est la moyenne de la sensibilité et de la spécificité : $(<<sensibilite>> + <<specificite>>) / 2 = <<equilibree>>$. Elle ne dépend pas de la prévalence.",
        ),
    ],
)
