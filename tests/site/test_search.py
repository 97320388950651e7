"""What a student would type, and the section that teaches it. Node runs the site's own ranking."""

import json
import subprocess
import tomllib
from pathlib import Path

import pytest

QUERIES = {
    "AUC": "sec-roc",
    "courbe ROC": "sec-roc",
    "matrice de confusion": "sec-confusion",
    "faux négatif": "sec-confusion",
    "recall": "sec-precision-rappel",
    "sensibilite specificite": "sec-precision-rappel",
    "F1": "sec-f1",
    "baseline": "sec-baseline",
    "overfitting": "sec-surapprentissage",
    "validation croisée": "sec-validation-croisee",
    "fuite de données": "sec-fuites",
    "valeurs manquantes": "sec-manquantes",
    "one-hot": "sec-encodage",
    "pipeline": "sec-pipeline",
    "standardisation": "sec-echelle",
    "odds ratio": "sec-coefficients",
    "lasso": "sec-regularisation",
    "maximum de vraisemblance": "sec-maximum-vraisemblance",
    "kNN": "chapters/voisins.html",
    "fléau de la dimension": "sec-dimension",
    "entropie": "sec-entropie",
    "bagging": "sec-bagging",
    "gradient boosting": "sec-gradient-boosting",
    "class_weight": "sec-poids",
    "calibration": "sec-calibration",
    "biais variance": "sec-biais-variance",
    "SVM": "sec-svm",
    "paradoxe de Simpson": "sec-projet-decision",
    "RGPD": "sec-rgpd",
    "dépendance partielle": "sec-expliquer",
}
BY_KIND = tomllib.loads(Path(__file__).with_name("search_queries.toml").read_text("utf-8"))
# Queries that once missed their lesson.
ONCE_MISSED = {
    "validaton croisée": ["sec-validation-croisee"],
    "matrice de confussion": ["sec-confusion"],
    "surapprentisage": ["sec-surapprentissage"],
    "calibrer": ["sec-calibration"],
    "normalisation": ["sec-echelle"],
    "données déséquilibrées": ["sec-desequilibre"],
}
LESSONS = {query: [section] for query, section in QUERIES.items()} | ONCE_MISSED
LESSONS |= {query: lessons for kind in BY_KIND.values() for query, lessons in kind.items()}
SCRIPT = """
globalThis.window = globalThis;
const [site, queries] = process.argv.slice(1);
for (const name of ["recherche", "theme/site/js/words", "theme/site/js/ranking"]) require(`${site}/${name}.js`);
const ranking = new Ranking(Object.values(indexDuLivre).flat());
console.log(JSON.stringify(JSON.parse(queries).map((query) => ranking.search(query).entries)));
"""


@pytest.fixture(scope="module")
def results(site_dir):
    command = ["node", "-e", SCRIPT, site_dir.resolve(), json.dumps(list(LESSONS))]
    return dict(zip(LESSONS, json.loads(subprocess.check_output(command)), strict=True))


@pytest.mark.parametrize("query", LESSONS)
def test_the_lesson_is_among_the_first_three(results, query):
    first_three = [entry["section"] or entry["href"] for entry in results[query][:3]]
    assert set(LESSONS[query]) & set(first_three), first_three


def test_a_whole_word_is_not_taken_for_the_start_of_another(results):
    texts = [f"{entry['title']} {entry['text']}".lower() for entry in results["AUC"]]
    assert texts and all("auc" in text.replace("aucun", "") for text in texts)
