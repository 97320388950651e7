"""Chapter 5 against closed forms, Newton's method and the Titanic's published counts."""

from fractions import Fraction
from math import exp, log
from pathlib import Path
from statistics import NormalDist

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import mannwhitneyu

pytestmark = pytest.mark.parametrize("language", ["python", "r"])
DATA = Path(__file__).resolve().parents[2] / "donnees"
SURVIVORS, DEAD = 342, 549
WOMAN = Fraction(233, SURVIVORS) / Fraction(81, DEAD)
THIRD_CLASS = Fraction(119, SURVIVORS) / Fraction(372, DEAD)


@pytest.fixture
def value(recorded, language):
    return lambda name: recorded("logistique-bayes")(f"logistique.{name}", language)


@pytest.fixture
def passengers(recorded):
    recorded("logistique-bayes")
    return pd.read_csv(DATA / "titanic.csv").dropna(subset="age")


@pytest.fixture
def tumours(recorded):
    recorded("logistique-bayes")
    return pd.read_csv(DATA / "cancer.csv")


def survival(likelihood_ratio):
    odds = Fraction(SURVIVORS, DEAD) * likelihood_ratio
    return float(odds / (1 + odds))


def newton(passengers, *first):
    """The coefficients and standard errors of a model: `first`, then class and age."""
    classes = [passengers["classe"] == number for number in (1, 2, 3)]
    x = np.column_stack([*first, *classes, passengers["age"]]).astype(float)
    b = np.zeros(x.shape[1])
    for _ in range(20):
        p = expit(x @ b)
        covariance = np.linalg.inv(x.T * (p * (1 - p)) @ x)
        b += covariance @ x.T @ (passengers["survie"].to_numpy() - p)
    return b, np.sqrt(np.diag(covariance))


def test_the_baseline_log_loss_is_the_entropy_of_the_target(value):
    p = 212 / 569
    assert value("perte.baseline") == approx(-p * log(p) - (1 - p) * log(1 - p))


def test_the_score_is_that_of_the_malignant_class(value, tumours):
    benign, malignant = (radii for _, radii in tumours.groupby("malin")["rayon"])
    auc = mannwhitneyu(malignant, benign).statistic / (212 * 357)
    assert [value("auc"), value("inversee")] == approx([auc, 1 - auc])
    assert exp(value("b1")) == approx(2.81, abs=0.005)


def test_the_lasso_minimises_the_loss_plus_the_absolute_coefficients(value, tumours):
    y, x = tumours.pop("malin").to_numpy(), ((tumours - tumours.mean()) / tumours.std(ddof=0))

    # Each coefficient is a positive part minus a negative part, which makes the problem smooth.
    def objective(parts):
        z = parts[0] + x.to_numpy() @ (parts[1:31] - parts[31:])
        return np.mean(np.logaddexp(0, z) - y * z) + 0.05 * parts[1:].sum()

    bounds = [(None, None)] + [(0, None)] * 60
    parts = minimize(objective, np.zeros(61), bounds=bounds, tol=1e-14).x
    coefficients = pd.Series(parts[1:31] - parts[31:], index=x.columns)
    assert value("lasso.n") == (coefficients != 0).sum()
    assert value("lasso.rayon") == approx(coefficients["rayon_max"], abs=0.02)


def test_gaussian_naive_bayes_multiplies_the_ratios_of_two_densities(value, tumours):
    odds = 212 / 357
    for name, observed in {"rayon": 16, "texture": 17}.items():
        benign, malignant = (NormalDist.from_samples(x) for _, x in tumours.groupby("malin")[name])
        odds *= malignant.pdf(observed) / benign.pdf(observed)
    assert value("cote") == approx(odds)
    # scikit-learn divides the sums of squares by the count, and not by the degrees of freedom.
    assert value("p_gaussien") == approx(odds / (1 + odds), abs=0.005)


def test_gradient_descent_finds_the_coefficients_of_the_library(value):
    for name in ("b0", "b1"):
        assert value(f"ex.{name}") == approx(value(name), abs=1e-4)


def test_the_odds_ratio_of_sex_has_its_95_percent_interval(value, passengers, language):
    b, error = newton(passengers, passengers["sexe"] == "femme")
    assert value("rapport.femme") == approx(exp(b[0]), rel=1e-5)
    # R profiles the likelihood, which on so many rows comes close to Wald's interval.
    tolerance = {"python": 1e-4, "r": 0.02}[language]
    assert value("femme.bas") == approx(exp(b[0] - 1.96 * error[0]), rel=tolerance)
    assert value("femme.haut") == approx(exp(b[0] + 1.96 * error[0]), rel=tolerance)


def test_the_interaction_gives_each_class_its_own_odds_ratio(value, passengers):
    women = [(passengers["sexe"] == "femme") & (passengers["classe"] == n) for n in (1, 2, 3)]
    b, _ = newton(passengers, *women)
    found = [value(f"par_classe.{name}") for name in ("premiere", "deuxieme", "troisieme")]
    assert found == approx(np.exp(b[:3]), rel=1e-4)


def test_naive_bayes_multiplies_the_prior_odds_by_each_likelihood_ratio(value):
    for name in ("p_bayes", "calcul.troisieme.p"):
        assert value(name) == approx(survival(WOMAN * THIRD_CLASS))
    assert value("p_observee") == approx(72 / 144)


def test_copies_of_a_variable_sway_naive_bayes_but_not_logistic_regression(value):
    assert value("copies.plusieurs.bayes") == approx(survival(WOMAN**5))
    assert value("copies.plusieurs.logistique") == approx(233 / 314, abs=1e-6)


def test_smoothing_puts_one_passenger_in_each_of_seven_cells(value):
    assert value("lissage.8.avant") == 0
    assert value("lissage.8.apres") == approx(1 / (SURVIVORS + 7))


def test_the_odds_exercise_has_its_closed_form(value):
    assert value("reponses.p") == approx(1 / (1 + exp(1)))
    assert value("reponses.semaine") == approx(exp(0.35))
    assert value("reponses.bascule") == approx(40)
