"""Sentences that report nothing, and their near neighbours that do. The labels are a model's."""

import pytest

from chiffres.base.findings import Place
from chiffres.gate.typed import numerals
from chiffres.gate.typed.prose import typed_spans
from chiffres.parse.markup import Passage

NO_RESULT = {
    "fr": """
        Révisé le 1er avril 2023. | Le 14 juillet est férié. | La collecte va du 3 au 9 juin 2016.
        L'article paraît en 1995. | Depuis 2018, la loi l'impose. | L'édition de 2009 est libre.
        Le fichier date du 2016-05-31. | Il est daté du 31/05/2016. | L'idée naît dans les années 1960.
        Entre 1990 et 2000, la méthode se répand. | Voir Tukey (1977), p. 39. | Voir (Efron, 1979).
        Au 20e siècle, on calculait à la main. | La 2^e^ édition est parue. | Lisez le 3<sup>e</sup> point.
        Prenez le 90e centile. | Installez pandas 2.1 et ggplot2 3.5.1. | Python 3 suffit.
        Ce code demande R 4.3. | Testé sous Debian 12 et Windows 10. | La version 0.24 l'a retiré.
        Voir les pages 12 à 15. | Voir la section 4.2 de ce manuel. | Reprenez l'exercice 2.
        La classe 0 regroupe les présents. | Les classes 0 et 1 sont inégales. | C'est une erreur de type 2.
        La cible vaut 0 ou 1. | On code 1 les absents et 0 les présents. | Elle vaut 1 si le patient manque, 0 sinon.
        Une probabilité est comprise entre 0 et 1. | La corrélation va de −1 à 1. | Le score est dans [0 ; 1].
        Les poids somment à 1. | Python compte à partir de 0. | Évitez la division par 0.
        On trace un intervalle de confiance à 95 %. | Dressez un tableau 2 × 2. | Un flottant tient sur 32 bits.
        La norme L<sub>1</sub> et le R^2^. | Le serveur répond par une erreur 500. | Comptez 20 minutes.
        Le service est ouvert 24 h sur 24. | Nul n'en est sûr à 100 %. | On a mille raisons de douter.
        Ne confiez pas ces données à un tiers. | La phrase est à moitié vraie. | C'est la moitié du travail.
        Prenez un quart d'heure. | On l'a dit cent fois.
    """,
    "en": """
        Revised on 3 April 2023. | It came out on March 5, 2019. | The paper appeared in 1995.
        The idea dates from the 1960s. | See Tukey (1977), pp. 39-43. | We use the 2010 census.
        This is the 3rd edition. | Take the 90th percentile. | It needs Python 3.10 or 3.11.
        Install scikit-learn 1.4. | It runs on Ubuntu 24.04. | Version 2 adds a flag.
        Section 2.1 describes it. | See Chapters 3 and 4. | Class 1 is the positive one.
        The outcome is 0 or 1. | The target is coded as 1 for spam and 0 for ham. | A type 1 error is costly.
        A probability lies between 0 and 1. | The weights sum to 1. | Python is 0-indexed.
        Draw a 95% confidence interval. | Build a 2x2 table. | It returns a 404 error.
        The other half of the proof is easy. | That is half the battle. | There are a thousand ways to fail.
    """,
}
RESULT = {
    "fr": """
        Le fichier compte 2024 patients. | Il se divise en 2024 patients et leurs proches. | Le coût est de 1950.
        Sous R 79.81, sous Python un peu moins. | Sous Python 79.76. | Sous R 4.5 % manquent. | Avec xgboost 0.89.
        Le taux est entre 70 et 80 %. | Il est entre 0 et 1 %. | Classe 1 : 74 %. | Il y a par classe 5 fleurs.
        Dans cette classe 3 patients manquent. | Un tiers des patients manque. | La moitié des absents est jeune.
        Il en reste un tiers. | Le coût est réduit de moitié. | Le rappel passe de 0 à 1. | Le coût passe de 1800 à 1950.
        La forêt arrive 2e. | L'âge est en 3e position. | En mai 312 patients manquent. | En mars 2016 patients sont venus.
        L'erreur 0,04 est faible. | Une erreur 404 fois plus grande. | Le modèle 0,88 gagne. | Page 12, 79 % manquent.
        L'intervalle de confiance à 95 % va de 0,71 à 0,78. | La précision est de 95 %. | Il manque septante patients.
        On en compte nonante. | Il y a mille patients. | C'est cent fois plus. | Le gain est d'un demi-point.
        Le tableau fait 150 × 4. | Il reste 0 ou 1 erreurs. | Le calcul prend 5 min. | L'AUC vaut 1.
    """,
    "en": """
        It was seen in 2024 patients. | It occurs in 1850 people. | The count is 1999. | Class 1: 74%.
        Recall rose from 0 to 1. | The forest ranks 2nd. | With R 79.81 is reached. | It lies between 70 and 80%.
        A third of them fail. | Half of the patients came. | A dozen patients left. | In May 12 patients left.
        Accuracy is 95%. | There are per class 5 flowers. | In version 2 the score is 0.88. | The table 3 rows long.
        The error falls by 3.5. | Python finds more than R 3. | The frame is 6 × 5.
        Age is 3rd by importance. | The tree ends up 4th. | They wait from 0 to 1 hour.
    """,
}


def sentences(corpus):
    return [
        (lang, sentence.strip())
        for lang, text in corpus.items()
        for line in text.strip().split("\n")
        for sentence in line.split(" | ")
    ]


def is_flagged(lang, sentence):
    return any(typed_spans(Passage(sentence, lambda _: Place("a.qmd")), lang))


def test_a_sentence_that_reports_nothing_passes():
    assert [text for lang, text in sentences(NO_RESULT) if is_flagged(lang, text)] == []


def test_a_result_that_looks_like_a_label_is_flagged():
    assert [text for lang, text in sentences(RESULT) if not is_flagged(lang, text)] == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("En 2016, la classe 1 compte 312 cas (p. 4).", ["312"]),
        ("Le 3\xa0mai\xa02016, \ue000 valent 0,7.", ["0,7"]),
        ("Voir p. 12, 312 patients.", ["312"]),
    ],
)
def test_a_label_excuses_no_other_number_of_its_sentence(text, expected):
    assert [text[start:end] for start, end in numerals.in_digits(text)] == expected
