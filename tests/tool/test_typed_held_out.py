"""Sentences written after the rules, to measure them. docs/evidence.md gives their first-run rates.

A model wrote and labelled them. `pytest -s` prints the rates and the errors.
"""

import pytest

from chiffres.base.findings import Place
from chiffres.gate.typed.prose import typed_spans
from chiffres.parse.markup import Passage

NO_RESULT = {
    "fr": """
        Ce cours a été relu le 12 septembre 2025. | Le RGPD s'applique depuis mai 2018. | Fisher publie ces mesures en 1936.
        La conférence de 1956 lance le domaine. | Rendez le devoir avant le 15 janvier. | Le projet démarre début 2021.
        Vapnik et Cortes (1995) proposent la marge souple. | Les années 2010 voient revenir les réseaux. | Dernière mise à jour : 2025-02-11.
        Le paquet existe depuis 2007. | Dès 1943, on modélise le neurone. | Le millésime 2019 du fichier a changé de format.
        La 1re colonne porte l'identifiant. | Passez au 2nd exercice. | Au 19e siècle, Galton parle de régression.
        Le 3e argument est facultatif. | Le 1er quartile borde la boîte. | C'est un cours de 2ème année.
        Il vous faut NumPy 1.26 au moins. | Depuis R 4.1, le tube est natif. | Python 2 n'est plus maintenu.
        Quarto 1.4 a ajouté cette option. | La syntaxe change avec dplyr 1.1.0. | Sur macOS 14, rien à faire.
        Nous employons seaborn 0.13. | Ce texte est sous licence CC BY-SA 4.0. | Mettez à jour vers la version 3.2.
        La preuve est à la page 214. | Voyez Saporta, pp. 101-108. | Le théorème 3.1 de l'ouvrage le démontre.
        Relisez l'étape 4. | La question 2 est plus dure. | L'article 22 du règlement encadre ces décisions.
        Le tome 2 traite des séries. | La ligne 7 du script charge les données. | Le modèle prédit la classe 1.
        L'étiquette 0 désigne une tumeur bénigne. | Les absents sont notés 1. | Le groupe 2 reçoit le placebo.
        La sortie est 0 ou 1. | Le chiffre 7 ressemble parfois à un autre. | Un cancer de stade 3 se traite autrement.
        La sigmoïde renvoie un nombre entre 0 et 1. | Le coefficient varie entre −1 et +1. | Un pixel va de 0 à 255.
        Un pourcentage reste entre 0 et 100 %. | On ramène chaque variable dans l'intervalle [0, 1]. | Une probabilité ne dépasse jamais 1.
        La variable réduite a une moyenne de 0 et une variance de 1. | La perte tend vers 0. | Donnez un intervalle de confiance à 99 %.
        La pénalité L~1~ annule des coefficients. | Le CO<sub>2</sub> est mesuré chaque mois. | Vous verrez une erreur 403.
        Le serveur écoute sur le port 8888. | On prend le logarithme en base 2. | Un polynôme de degré 2 suffit.
        Il existe mille et une manières de tricher. | Un tiers pourrait lire ce fichier. | Il n'a écouté qu'à moitié.
        Inutile de couper les cheveux en quatre. | Prévoyez 2 heures pour ce chapitre. | On repart de zéro.
    """,
    "en": """
        This page was last checked on 9 October 2025. | The act took effect in May 2018. | Fisher published them in 1936.
        The 1956 workshop named the field. | Submit your work by January 15. | The project began in early 2021.
        Cortes and Vapnik (1995) soften the margin. | Networks came back in the 2010s. | Last updated: 2025-02-11.
        The package has existed since 2007. | By 1990 the method was standard. | It was revised between 2004 and 2009.
        The 1st column holds the key. | Move on to the 2nd exercise. | Galton wrote in the 19th century.
        The 3rd argument is optional. | The box starts at the 25th percentile. | This is a 4th-year course.
        You need NumPy 1.26 or later. | Since R 4.1 the pipe is native. | Python 2 is no longer maintained.
        Quarto 1.4 added this option. | The syntax changed in dplyr 1.1.0. | On Windows 11 nothing is needed.
        We use seaborn 0.13. | The text is under CC BY-SA 4.0. | Upgrade to version 3.2.
        The proof is on page 214. | See Bishop, pp. 101-108. | Theorem 3.1 of that book proves it.
        Repeat step 4. | Question 2 is harder. | Article 22 governs such decisions.
        Volume 2 covers time series. | Line 7 of the script loads the data. | The model predicts class 1.
        Label 0 stands for a benign tumour. | Spam is labelled 1. | Group 2 gets the placebo.
        The output is either 0 or 1. | The digit 7 is often misread. | Type 2 diabetes is the outcome.
        The sigmoid returns a number between 0 and 1. | The coefficient ranges from -1 to 1. | A pixel goes from 0 to 255.
        A percentage stays between 0 and 100%. | Rescale each feature to [0, 1]. | A probability never exceeds 1.
        It then has mean 0 and variance 1. | The loss tends to 0. | Report a 99% confidence interval.
        The L~1~ penalty zeroes weights. | CO<sub>2</sub> is measured monthly. | You will get HTTP 403.
        The server listens on port 8888. | Take the logarithm in base 2. | A degree 2 polynomial will do.
        A picture is worth a thousand words. | Never give it to a third party. | That is only half the story.
        The second half of the course is harder. | Allow 2 hours for this chapter. | Use a 64-bit build.
    """,
}
RESULT = {
    "fr": """
        L'exactitude atteint 81,3 %. | L'AUC vaut 0,742. | Le jeu de test compte 1 987 lignes. | Il reste 2016 rendez-vous.
        On retire 1998 doublons. | Les absents sont 2003. | La classe 1 compte 412 cas. | La classe 0 pèse 80 %.
        Le rappel de la classe 1 est 0,31. | En 2016, 20 % manquent. | En juin, 1543 patients sont venus. | Le 3 mai, on en voit 87.
        Python donne 0.81 et R 0.79. | Avec R 4.4, le score tombe à 0,7. | ranger obtient 0.88. | Avec keras 97.2 % sont justes.
        Le pli 3 donne 0,69. | Le meilleur k est 7. | La profondeur retenue est 4. | L'arbre a 12 feuilles.
        Le gain est de 2 points. | L'écart va de 1 à 3 points. | Les scores vont de 0,6 à 0,9. | L'âge va de 0 à 115 ans.
        Le délai médian est de 4 jours. | Le délai est entre 0 et 1 jour. | Le coût est de 2 000 €. | On économise 1500 euros.
        La forêt termine 1re. | Le délai se classe 2e. | Le SMS n'est que 5e. | Le modèle fait 3 erreurs.
        Il ne fait que 1 erreur. | Il y a 0 faux positif. | La précision vaut 1. | Le rappel tombe à 0.
        Un quart des patients manque. | Les deux tiers sont des femmes. | Près de la moitié reçoit un SMS. | Un patient sur cinq manque.
        Le risque est trois fois plus grand. | Douze fleurs sont mal classées. | Une vingtaine de cas résistent. | Le coût a doublé.
        Quatre-vingts pour cent viennent. | Il en manque environ un tiers. | On compte cent absents. | Trois fleurs sont mal classées.
        La p-valeur est 3e-5. | La corrélation est de −0,42. | Le rapport est de 4/5. | L'erreur est de 404 euros.
        L'entraînement dure 12 s. | Le fichier pèse 10 Mo. | Le groupe 2 a 35 ans en moyenne. | La composante 1 explique 73 %.
        Le pic est à 14 h. | La matrice fait 569 × 30. | La variance vaut 1,2. | Le score plafonne après 2000 itérations.
    """,
    "en": """
        Accuracy reaches 81.3%. | The AUC is 0.742. | The test set has 1,987 rows. | There remain 2016 visits.
        We drop 1998 duplicates. | The absent number 2003. | Class 1 has 412 cases. | Class 0 makes up 80%.
        Recall for class 1 is 0.31. | In 2016, 20% missed. | In June, 1543 patients came. | On May 3 we see 87.
        Python gives 0.81 and R 0.79. | With R 4.4 the score drops to 0.7. | ranger gets 0.88. | With keras 97.2% are right.
        Fold 3 gives 0.69. | The best k is 7. | The chosen depth is 4. | The tree has 12 leaves.
        The gain is 2 points. | The gap runs from 1 to 3 points. | Scores go from 0.6 to 0.9. | Age runs from 0 to 115.
        The median wait is 4 days. | The wait is between 0 and 1 day. | It costs $2,000. | We save 1500 dollars.
        The forest comes 1st. | Delay is ranked 2nd. | The reminder is only 5th. | The model makes 3 mistakes.
        It makes just 1 error. | There are 0 false positives. | Precision is 1. | Recall falls to 0.
        A quarter of patients miss. | Two thirds of them are women. | Nearly half get a text. | One in five misses.
        The risk is three times higher. | Twelve flowers are wrong. | Some twenty cases resist. | The cost doubled.
        Eighty percent come. | It misses about a third. | We count a hundred absences. | Three flowers are wrong.
        The p-value is 3e-5. | The correlation is -0.42. | The ratio is 4/5. | The error is 404 dollars.
        Training takes 12 s. | The file is 10 MB. | Group 2 is 35 on average. | Component 1 explains 73%.
        The peak is at 2 pm. | The matrix is 569 × 30. | It improves by 1.2. | The score levels off after 2000 iterations.
    """,
}


def flagged_share(text, lang, expected):
    sentences = [part.strip() for line in text.strip().split("\n") for part in line.split(" | ")]
    flagged = [s for s in sentences if any(typed_spans(Passage(s, lambda _: Place("a")), lang))]
    errors = [sentence for sentence in sentences if (sentence in flagged) != expected]
    print(f"\n{lang}: {len(flagged)} of {len(sentences)} flagged; wrong: {errors}")
    return len(flagged) / len(sentences)


@pytest.mark.parametrize("lang", ["fr", "en"])
def test_at_most_one_in_ten_sentences_with_no_result_is_flagged(lang):
    assert flagged_share(NO_RESULT[lang], lang, expected=False) <= 0.1


@pytest.mark.parametrize("lang", ["fr", "en"])
def test_typed_results_are_flagged(lang):
    assert flagged_share(RESULT[lang], lang, expected=True) >= 0.95
