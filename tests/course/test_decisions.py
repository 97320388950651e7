"""The chapter on decisions, against closed forms and the expectations of its simulation."""

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import norm
from sklearn.isotonic import IsotonicRegression

from cours.simulations.decider import tables

N = 30_000
BUDGET = 1_000
both_languages = pytest.mark.parametrize("language", ["python", "r"])


@pytest.fixture(scope="module")
def value(recorded):
    return lambda name, language="": recorded("decider")(f"decider.{name}", language)


@pytest.fixture(scope="module")
def population():
    """The true risks on an even grid, whose means are the simulation's expected values."""
    delay = 1 + np.floor(60 * ((np.arange(300) + 0.5) / 300) ** 2)
    past = np.repeat([0, 1, 2, 3], [63, 16, 12, 9])
    delay, age, past = np.meshgrid(delay, np.arange(18, 88), past)
    return expit(-1.6 + 0.03 * delay - 0.02 * age + 0.6 * past).ravel()


@pytest.fixture(scope="module")
def sets():
    return dict(list(tables()["cabinet_appels"].groupby("jeu")))


def naive_bayes(training, rows):
    """Bayes' rule with a bell curve for each variable and class, by hand."""
    columns, joint = ["delai", "age", "absences", "semaines", "deja_absent"], []
    for _, group in training.groupby("absent"):
        densities = norm.pdf(rows[columns], group[columns].mean(), group[columns].std())
        joint.append(len(group) * densities.prod(axis=1))
    return joint[1] / sum(joint)


@both_languages
def test_the_threshold_is_the_one_of_the_general_rule(value, language):
    useless_call, missed_call = 3, 0.25 * 40 - 3
    assert value("seuil", language) == pytest.approx(useless_call / (useless_call + missed_call))


def test_the_last_exercise_of_the_book_is_not_given_away(value):
    for name in ("seuil", "ex1.seuil"):
        assert value(name) != pytest.approx(2 / 15, abs=0.005)


@both_languages
@pytest.mark.parametrize(
    ("name", "threshold"),
    [("gain.tous", 0), ("gain.couts", 0.3), ("gain.defaut", 0.5), ("test.gain", 0.3)],
)
def test_each_gain_is_near_its_expectation(value, population, name, threshold, language):
    called = population >= threshold
    mean = np.mean(called * (10 * population - 3))
    square = np.mean(called * (49 * population + 9 * (1 - population)))
    spread = np.sqrt(N * (square - mean**2))
    assert value(name, language) == pytest.approx(N * mean, abs=3 * spread)
    if name == "test.gain":
        assert value("test.marge", language) == pytest.approx(2 * spread, rel=0.05)


@both_languages
def test_the_true_risk_scores_the_irreducible_brier(value, population, language):
    expected = np.mean(population * (1 - population))
    assert value("vrai.brier", language) == pytest.approx(expected, abs=0.004)


@both_languages
def test_the_baseline_brier_has_its_closed_form(value, language):
    rate, told = value("taux", language), value("taux_appris", language)
    expected = rate * (1 - rate) + (told - rate) ** 2
    assert value("baseline.brier", language) == pytest.approx(expected)


@both_languages
def test_the_recalibration_is_learnt_on_its_own_set_and_judged_on_another(value, sets, language):
    training, apart, judged = (sets[n] for n in ("apprentissage", "calibration", "validation"))
    raw = naive_bayes(training, judged)
    steps = IsotonicRegression(out_of_bounds="clip")
    steps.fit(naive_bayes(training, apart), apart["absent"])
    for name, p in [("bayes", raw), ("isotonique", steps.predict(raw))]:
        expected = np.mean((p - judged["absent"]) ** 2)
        assert value(f"{name}.brier", language) == pytest.approx(expected, abs=2e-5)


@both_languages
def test_the_true_risk_finds_few_absences_at_one_half(value, population, language):
    expected = population[population >= 0.5].sum() / population.sum()
    spread = np.sqrt(expected * (1 - expected) / (N * population.mean()))
    assert value("muet.rappel.risque", language) == pytest.approx(expected, abs=3 * spread)


@both_languages
@pytest.mark.parametrize("remedy", ["poids", "smote"])
def test_class_weights_and_smote_multiply_the_odds(value, population, remedy, language):
    odds = population / (1 - population) * (1 - population.mean()) / population.mean()
    told = odds / (1 + odds)
    assert value(f"{remedy}.moyenne", language) == pytest.approx(told.mean(), abs=0.007)
    brier = np.mean(population * (1 - population) + (told - population) ** 2)
    assert value(f"{remedy}.brier", language) == pytest.approx(brier, abs=0.005)


@both_languages
def test_the_searched_threshold_is_the_costs_one_with_its_odds_multiplied(value, language):
    rate = value("taux_appris", language)
    odds = 0.3 / 0.7 * (1 - rate) / rate
    # The gain is flat near its peak, so the data places it only roughly.
    assert value("cherche.seuil", language) == pytest.approx(odds / (1 + odds), abs=0.05)


@both_languages
def test_the_top_of_the_list_misses_as_often_as_its_true_risk(value, population, language):
    expected = population[population > np.quantile(population, 1 - BUDGET / N)].mean()
    spread = np.sqrt(expected * (1 - expected) / BUDGET)
    assert value("liste.precision", language) == pytest.approx(expected, abs=3 * spread)


@both_languages
def test_the_text_message_exercise_has_its_answers_by_hand(value, language):
    answers = [value(f"ex1.{name}", language) for name in ("seuil", "sms", "appel", "croisement")]
    assert answers == pytest.approx([1 / 20, 0.14, -1.8, 29 / 80])
