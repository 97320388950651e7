"""The page "Quel modèle choisir ?", against closed forms and scikit-learn's own grid search."""

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

both_languages = pytest.mark.parametrize("language", ["python", "r"])


@pytest.fixture
def value(recorded):
    return lambda name, language="": recorded("choisir")(f"choisir.{name}", language)


@both_languages
@pytest.mark.parametrize(
    ("data", "expected"),
    [("titanic", 342 * 549 / 891**2), ("tumeurs", 212 * 357 / 569**2), ("iris", 1 / 3)],
)
def test_the_baseline_announces_the_share_of_each_class(value, language, data, expected):
    assert value(f"baseline.{data}", language) == pytest.approx(expected)


def test_with_two_classes_the_score_is_that_of_a_grid_search_on_the_brier_score(value):
    X, benign = load_breast_cancer(return_X_y=True)
    search = GridSearchCV(
        make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)),
        {"logisticregression__C": [0.1, 1, 10]},
        cv=StratifiedKFold(3, shuffle=True, random_state=0),
        scoring="neg_brier_score",
    ).fit(X, 1 - benign)
    # The folds differ by one row, so their mean is not quite the mean of the rows.
    assert value("brier.tumeurs.logistique") == pytest.approx(-search.best_score_, abs=1e-4)


@both_languages
@pytest.mark.parametrize("data", ["titanic", "tumeurs", "iris"])
def test_each_paired_gap_is_the_difference_of_two_scores(value, language, data):
    rivals = ["svm", "arbre", "foret", "boosting"]
    scores = np.array([value(f"brier.{data}.{model}", language) for model in rivals])
    gaps = [value(f"ecart.{data}.{model}", language) for model in rivals]
    assert gaps == pytest.approx(scores - value(f"brier.{data}.logistique", language))
