"""Chapter 11 against its formulas, written out with NumPy and SciPy."""

import re
from math import e, sqrt
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.optimize import minimize
from scipy.spatial.distance import cdist
from scipy.special import expit, log_softmax, softmax
from scipy.stats import multivariate_normal
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import scale

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "donnees"
CHAPTER = (ROOT / "chapters/frontieres.qmd").read_text(encoding="utf-8")
SPECIES = ["setosa", "versicolor", "virginica"]
FLOWER = np.array([4.8, 1.6])


@pytest.fixture(params=["python", "r"])
def language(request):
    return request.param


@pytest.fixture
def value(recorded, language):
    chapter = recorded("frontieres")
    return lambda name: chapter(f"frontieres.{name}", language)


@pytest.fixture
def petals(value):
    """Species by flowers by measures."""
    iris = pd.read_csv(DATA / "iris.csv").set_index("espece")
    return np.stack([iris.loc[name, ["longueur_petale", "largeur_petale"]] for name in SPECIES])


def test_multinomial_regression_minimises_the_penalised_log_loss(value, petals):
    centre, spread = petals.mean(axis=(0, 1)), petals.std(axis=(0, 1))

    def scores(weights, x):
        return (x - centre) / spread @ weights[:6].reshape(2, 3) + weights[6:]

    def loss(weights):
        logs = log_softmax(scores(weights, petals), axis=2)
        return (weights[:6] ** 2).sum() / 2 - sum(logs[k, :, k].sum() for k in range(3))

    expected = softmax(scores(minimize(loss, np.zeros(9)).x, FLOWER))
    assert [value(f"probas.{name}") for name in SPECIES] == approx(expected, abs=0.002)


@pytest.mark.parametrize("model", ["lda", "qda"])
def test_discriminant_analysis_is_bayes_rule_on_gaussians(value, petals, model, language):
    # scikit-learn divides the sums of squares by the count, MASS by the degrees of freedom.
    shapes = [np.cov(rows.T, ddof=int(language == "r")) for rows in petals]
    if model == "lda":
        shapes = [np.mean(shapes, axis=0)] * 3
    densities = [
        multivariate_normal(rows.mean(axis=0), shape).pdf(FLOWER)
        for rows, shape in zip(petals, shapes, strict=True)
    ]
    assert value(model) == approx(densities[1] / sum(densities), abs=1e-6)


def test_the_svm_comes_near_the_best_rule_and_the_network_does_not_beat_it(value):
    points = pd.read_csv(DATA / "croissants.csv")
    angles = np.linspace(0, np.pi, 300)
    upper = np.column_stack([np.cos(angles), np.sin(angles)])
    x = points[["x1", "x2"]].to_numpy()[:, None]
    first, second = (
        np.exp(-((x - arc) ** 2).sum(axis=2) / (2 * 0.25**2)).sum(axis=1)
        for arc in (upper, [1, 0.5] - upper)
    )
    best = ((second > first) == points["classe"]).mean()
    error = sqrt(best * (1 - best) / len(points))
    assert value("svm.1.1") == approx(best, abs=2 * error)
    assert value("sur_croissants.reseau.mean") < best + 2 * error


def test_the_baselines_are_the_shares_of_the_largest_class(value):
    assert value("sur_croissants.baseline.mean") == approx(0.5)
    assert value("sur_tumeurs.baseline.mean") == approx(357 / 569, abs=1e-3)


def test_the_softmax_exercise_has_its_closed_form(value):
    assert value("p.1") == approx(e**2 / (e**2 + e + 1))


def test_the_margin_is_half_the_distance_between_the_two_closest_flowers(value, petals):
    assert value("marge") == approx(cdist(petals[0], petals[1]).min() / 2, abs=1e-3)


def test_the_table_of_the_network_worked_by_hand_follows_from_its_weights():
    rows = re.findall(r"(?m)^\|((?: −?\d+ \|){7})$", CHAPTER)
    printed = [[int(cell) for cell in re.findall(r"-?\d+", row.replace("−", "-"))] for row in rows]
    total = np.arange(3)
    sums = [10 * total - 5, 10 * total - 15]
    first, second = expit(sums).round()
    z = 10 * first - 10 * second - 5
    assert printed == np.column_stack([total, *sums, first, second, z, total == 1]).tolist()


@pytest.mark.parametrize(("name", "target"), [("croissants", "classe"), ("cancer", "malin")])
def test_training_the_network_does_not_amplify_rounding_errors(recorded, name, target):
    """Processors differ in the last bits. With L-BFGS, those grew into different predictions."""
    recorded("frontieres")
    call = re.search(r"(?ms)^reseau = (MLPClassifier\(.+?\))\nmodeles", CHAPTER)[1]
    network = eval(call, {"MLPClassifier": MLPClassifier, "neurones": 8})
    rows = pd.read_csv(DATA / f"{name}.csv")
    y, x = rows.pop(target), scale(rows)
    first, second = (network.fit(z, y).predict_proba(x) for z in (x, np.nextafter(x, np.inf)))
    assert first == approx(second, abs=1e-8)
