"""The chapter on bias, variance and tuning, held to theory and to computations of its own."""

from functools import cache

import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, StratifiedKFold
from sklearn.tree import DecisionTreeRegressor

from cours.simulations.regler import samples

AGES = np.arange(18, 90)
RISK = 0.1 + 0.6 * np.exp(-((AGES - 30) ** 2) / 100) + 0.4 * np.exp(-((AGES - 80) ** 2) / 100)
NOISE = np.mean(RISK * (1 - RISK))
both_languages = pytest.mark.parametrize("language", ["python", "r"])


@pytest.fixture
def value(recorded, language):
    return lambda name: recorded("regler")(f"regler.{name}", language)


def fit(rows, depth):
    """The score at each age. On a target of 0 and 1, least squares split as Gini does."""
    tree = DecisionTreeRegressor(max_depth=depth, random_state=0)
    return tree.fit(rows[["age"]].to_numpy(), rows["absent"]).predict(AGES[:, None])


def fits(depth, seed=0):
    return np.array([fit(rows, depth) for _, rows in samples(seed=seed).groupby("echantillon")])


def expected_brier(scores):
    return np.mean(RISK * (1 - scores) ** 2 + (1 - RISK) * scores**2)


@both_languages
def test_the_noise_is_the_brier_score_of_the_true_risk(value):
    assert value("bruit") == pytest.approx(expected_brier(RISK), abs=1e-5)


@both_languages
@pytest.mark.parametrize("depth", [1, 3, 8])
def test_the_three_terms_add_up_to_the_expected_brier_score(value, depth):
    scores = fits(depth)
    assert value(f"termes.{depth}.brier") == pytest.approx(expected_brier(scores), abs=5e-4)
    assert value(f"termes.{depth}.variance") == pytest.approx(scores.var(axis=0).mean(), abs=5e-4)


@pytest.mark.parametrize("seed", range(1, 6))
def test_the_trade_off_holds_on_other_samples(seed):
    stump, middle, deep = (fits(depth, seed) for depth in (1, 2, 8))
    assert expected_brier(middle) < min(expected_brier(stump), expected_brier(deep))
    assert np.mean((deep.mean(axis=0) - RISK) ** 2) < np.mean((stump.mean(axis=0) - RISK) ** 2) / 5
    assert deep.var(axis=0).mean() > 3 * stump.var(axis=0).mean()


@both_languages
def test_the_deep_trees_gap_closes_like_that_of_one_mean_for_each_age(value):
    gap = value("profond.1000.validation") - value("profond.1000.apprentissage")
    assert gap == pytest.approx(2 * NOISE * len(AGES) / 1000, abs=0.01)


def test_nested_validation_equals_two_loops_written_out(recorded):
    def folds(rows, count):
        splits = StratifiedKFold(count, shuffle=True, random_state=0).split(rows, rows["absent"])
        return [(rows.iloc[seen], rows.iloc[held]) for seen, held in splits]

    def brier(seen, held, depth):
        return np.mean((fit(seen, depth)[held["age"] - AGES[0]] - held["absent"]) ** 2)

    def best_depth(rows):
        return min([1, 2, 3, 5], key=lambda d: sum(brier(*fold, d) for fold in folds(rows, 3)))

    outer = folds(samples().query("echantillon == 1"), 5)
    expected = np.mean([brier(seen, held, best_depth(seen)) for seen, held in outer])
    assert recorded("regler")("regler.externe.mean") == pytest.approx(expected)


def vote(seen, ages, radius):
    """Whether most of the rows within `radius` years of each age are absences."""
    return np.array(
        [
            2 * near.sum() > len(near)
            for near in (seen[abs(seen[:, 0] - age) <= radius, 1] for age in ages)
        ]
    )


@cache
def clinics_winners():
    """Each clinic's best cross-validated accuracy, and that radius's accuracy under the true risk."""
    announced, expected = [], []
    for rows in np.split(samples()[["age", "absent"]].to_numpy(), 300):
        folds = list(PredefinedSplit(np.arange(len(rows)) % 5).split())
        right = {
            radius: sum((vote(rows[a], rows[b, 0], radius) == rows[b, 1]).sum() for a, b in folds)
            for radius in (0, 1, 2, 3, 5, 8, 12, 20)
        }
        best = max(right, key=right.get)
        announced.append(right[best] / len(rows))
        expected.append(np.where(vote(rows, AGES, best), RISK, 1 - RISK).mean())
    return np.mean(announced), np.mean(expected)


@both_languages
def test_the_winner_is_optimistic_and_nesting_is_not_against_the_true_risk(value):
    announced, expected = clinics_winners()
    assert value("etude.gagnant") == pytest.approx(announced)
    assert value("etude.reelle") == pytest.approx(expected, abs=0.01)
    assert value("etude.imbriquee") < expected + 0.01 < announced


@both_languages
def test_the_clinics_baseline_is_the_share_of_patients_who_come(value):
    assert value("etude.baseline") == pytest.approx(1 - samples()["absent"].mean())


@both_languages
def test_on_pure_noise_the_three_estimates_fall_in_order_down_to_chance(value):
    winner, scored_again, nested = (
        value(f"estimations.{name}") for name in ("gagnant", "renote", "imbriquee")
    )
    assert winner > scored_again > nested == pytest.approx(0.5, abs=0.01)


@both_languages
@pytest.mark.parametrize(
    ("name", "expected"),
    [("a.biais2", 0.01), ("a.variance", 0.02 / 3), ("b.biais2", 0), ("b.variance", 0.18 / 3)],
)
def test_answers_match_those_worked_by_hand(value, name, expected):
    assert value(f"main.{name}") == pytest.approx(expected)
