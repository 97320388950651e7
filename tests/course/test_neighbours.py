"""Chapter 6 against closed forms, votes counted by hand, and scikit-learn refitted the slow way."""

from math import sqrt
from statistics import NormalDist

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.distance import cdist
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from cours.simulations.voisins import tables

LANGUAGES = pytest.mark.parametrize("language", ["python", "r"])
MEASURES, BENIGN = load_breast_cancer(return_X_y=True)
MALIGNANT = 1 - BENIGN
RADIUS_TEXTURE, AREA_SMOOTHNESS = MEASURES[:, :2], MEASURES[:, [23, 24]]


@pytest.fixture
def value(recorded):
    return lambda name, language="": recorded("voisins")(f"voisins.{name}", language)


def scaled_accuracy(x, seed):
    """Fifteen neighbours, scaled within each of five folds."""
    accuracies = []
    for kept, held in StratifiedKFold(5, shuffle=True, random_state=seed).split(x, MALIGNANT):
        z = x / x[kept].std(axis=0)
        closeness = 2 * z[held] @ z[kept].T - (z[kept] ** 2).sum(axis=1)
        votes = MALIGNANT[kept][np.argpartition(-closeness, 15)[:, :15]].mean(axis=1)
        accuracies.append(((votes > 0.5) == MALIGNANT[held]).mean())
    return np.mean(accuracies)


@LANGUAGES
def test_the_vote_by_hand_is_scikit_learns(value, language):
    model = KNeighborsClassifier(5).fit(RADIUS_TEXTURE, MALIGNANT)
    assert value("vote.p", language) == approx(model.predict_proba([[14.5, 19]])[0, 1])


@LANGUAGES
def test_the_distance_by_hand_is_that_of_the_third_neighbour(value, language):
    distances = np.sort(cdist(RADIUS_TEXTURE, [[14.5, 19]]).ravel())
    assert value("voisine.distance", language) == approx(distances[2])


def test_scaling_is_learnt_inside_each_fold(value):
    name = "echelle.standardisees.mean"
    assert value(name, "python") == approx(scaled_accuracy(AREA_SMOOTHNESS, 0))
    others = [scaled_accuracy(AREA_SMOOTHNESS, seed) for seed in range(1, 41)]
    assert value(name, "r") == approx(np.mean(others), abs=3 * np.std(others, ddof=1))


@LANGUAGES
def test_recall_counts_the_malignant_tumours(value, language):
    model = KNeighborsClassifier(301)
    recalls = [
        cross_val_score(model, RADIUS_TEXTURE, MALIGNANT, cv=folds, scoring="recall").mean()
        for folds in (StratifiedKFold(5, shuffle=True, random_state=seed) for seed in range(1, 21))
    ]
    found = value("frontiere.301.recall.mean", language)
    assert found == approx(np.mean(recalls), abs=3 * np.std(recalls, ddof=1))


@LANGUAGES
def test_the_variable_with_the_largest_scale_decides_alone(value, language):
    area_alone = value("echelle.aire_seule.mean", language)
    assert value("echelle.brutes.mean", language) == approx(area_alone, abs=0.006)
    assert value("date.brutes", language) < 357 / 569


def test_the_simulated_appointments_are_as_the_text_says():
    rows = tables()["signal_faible"]
    by_class = rows.groupby("absent")
    assert rows["absent"].mean() == approx(0.2, abs=0.02)
    assert by_class.mean().diff().loc[1].to_list() == approx([0.4, 0.4], abs=0.12)
    assert by_class.std().to_numpy() == approx(1, abs=0.08)


@LANGUAGES
def test_a_large_k_flags_nobody_yet_nears_the_best_possible_auc(value, language):
    # Unit Gaussians whose means are d apart have an AUC of Φ(d / √2), and here d = 0.4 √2.
    assert value("choix.501.roc_auc", language) == approx(NormalDist().cdf(0.4), abs=0.03)
    assert value("choix.501.recall", language) == 0
    baseline = value("choix.baseline", language)
    assert value("choix.501.accuracy", language) == approx(baseline, abs=1e-4)


@pytest.mark.parametrize("columns", [10, 100, 500])
def test_noise_columns_cost_what_they_cost_on_other_seeds(value, columns):
    def accuracy(seed):
        noise = np.random.default_rng(seed).normal(size=(len(MALIGNANT), columns))
        return scaled_accuracy(np.hstack([AREA_SMOOTHNESS, noise]), seed)

    others = [accuracy(seed) for seed in range(1, 41)]
    for language in ("python", "r"):
        found = value(f"dimension.{columns}.mean", language)
        assert found == approx(np.mean(others), abs=3 * np.std(others, ddof=1))


def test_the_nearest_neighbour_is_compared_with_every_other_pair(value):
    pairs = cdist(AREA_SMOOTHNESS, AREA_SMOOTHNESS, "seuclidean")
    np.fill_diagonal(pairs, np.nan)
    ratio = np.nanmin(pairs, axis=1).mean() / np.nanmean(pairs)
    assert value("proximite.0") == approx(ratio)


@LANGUAGES
def test_a_tumour_is_never_its_own_neighbour_in_the_exercise(value, language):
    distances = cdist(RADIUS_TEXTURE, RADIUS_TEXTURE)
    np.fill_diagonal(distances, np.inf)
    accuracy = (MALIGNANT[distances.argmin(axis=1)] == MALIGNANT).mean()
    assert value("ex.seul.un", language) == approx(accuracy)


@LANGUAGES
def test_one_search_gives_what_refitting_for_each_k_gives(value, language):
    models = (KNeighborsClassifier(k).fit(RADIUS_TEXTURE, MALIGNANT) for k in range(1, 102, 2))
    best = max(model.score(None, MALIGNANT) for model in models)
    assert value("ex.seul.meilleure", language) == approx(best)


@LANGUAGES
def test_a_change_of_unit_changes_the_nearest_neighbour(value, language):
    squares = {"a.jours": 104, "b.jours": 901, "a.heures": 57604, "b.heures": 1476}
    for name, square in squares.items():
        assert value(f"ex.distance.{name}", language) == approx(sqrt(square))
