"""From eight scores to a point of the ROC curve, then to both areas."""

from random import Random
from statistics import mean

from cours.bank.exercise import Exercise, Question, Values, require


def draw(chance: Random) -> Values:
    scores = sorted((n / 100 for n in chance.sample(range(5, 100, 5), 8)), reverse=True)
    positifs = chance.randint(3, 5)
    negatifs = len(scores) - positifs
    y = chance.sample([1] * positifs + [0] * negatifs, len(scores))
    alertes = chance.randint(3, 6)
    seuil, vp = scores[alertes - 1], sum(y[:alertes])
    rappel, taux_fp = vp / positifs, (alertes - vp) / negatifs
    rangs = [rang for rang, vrai in enumerate(y, 1) if vrai]
    battus = [y[rang:].count(0) for rang in rangs]
    auc = sum(battus) / (positifs * negatifs)
    moyenne = mean(trouves / rang for trouves, rang in enumerate(rangs, 1))
    require(0.5 < auc < 1, 0 < vp < alertes)
    return locals()


EXERCISE = Exercise(
    title="Du seuil à l'AUC",
    minutes=8,
    draw=draw,
    statement="""
Voici les scores qu'un modèle donne à huit individus, et leur vraie classe.
Un individu est prédit positif quand son score atteint le seuil.

| Score | <<scores|map("rounded", 2)|joined>> |
|:--|--:|--:|--:|--:|--:|--:|--:|--:|
| Classe | <<y|joined>> |
""",
    questions=[
        Question(
            "rappel",
            "Quel est le rappel au seuil de <<seuil|rounded(2)>> ?",
            "Les <<alertes>> premiers individus sont signalés, y compris celui dont le score égale le seuil. On divise le nombre de positifs signalés par celui de tous les positifs : $<<vp>> / <<positifs>> <<rappel|equals>>$.",
        ),
        Question(
            "taux_fp",
            "Quel est le taux de faux positifs à ce seuil ?",
            "C'est la part des négatifs qui sont signalés : $<<alertes - vp>> / <<negatifs>> <<taux_fp|equals>>$. Avec le rappel, il donne un point de la courbe ROC.",
        ),
        Question(
            "auc",
            "Quelle est l'AUC ?",
            r"""
Pour chaque positif, comptons les négatifs de score plus bas : <<battus|listed>>.
L'AUC est la part de ces paires bien ordonnées, parmi toutes les paires d'un positif et d'un négatif :
$$\frac{<<battus|joined(" + ")>>}{<<positifs>> \times <<negatifs>>} <<auc|equals>>.$$
""",
            points=2,
            partial="Un point pour le nombre de paires bien ordonnées.",
        ),
        Question(
            "moyenne",
            "Quelle est la précision moyenne ?",
            r"""
On descend la liste, et l'on note la précision à chaque positif rencontré :
$$\frac{1}{<<positifs>>} \left(<% for rang in rangs %>\frac{<<loop.index>>}{<<rang>>}<% if not loop.last %> + <% endif %><% endfor %>\right) <<moyenne|equals>>.$$
""",
        ),
    ],
)
