"""Chapters 1 and 2, held to reference values and to what their simulations imply in theory."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split

from cours.simulations.preparer import reservations

both_languages = pytest.mark.parametrize("language", ["python", "r"])


def near_proportion(expected, n):
    return pytest.approx(expected, abs=3 * np.sqrt(expected * (1 - expected) / n))


def practice_mean(function):
    """The exact expectation of a function of the risk, over every kind of simulated patient."""
    age, delay, missed = np.meshgrid(np.arange(18, 90), np.arange(60), [0, 1])
    risk = 0.03 + 0.08 * (age < 30) + delay * (0.003 + 0.01 * missed)
    return np.average(function(risk), weights=np.where(missed, 0.25, 0.75))


def first_table(recorded, language):
    """The first tree's test rows: absences found and missed, false alarms, and the rest."""
    found, missed, false, n = (
        recorded("apprendre")(f"apprendre.{name}", language)
        for name in ("a_raison", "rates", "a_tort", "n_test")
    )
    return found, missed, false, n - found - missed - false


@both_languages
def test_the_practice_misses_as_many_appointments_as_its_rule_implies(recorded, language):
    rate = recorded("apprendre")("apprendre.absences", language) / 8000
    assert rate == near_proportion(practice_mean(lambda risk: risk), 8000)


@both_languages
def test_the_oracle_reaches_the_bayes_accuracy(recorded, language):
    ceiling = practice_mean(lambda risk: np.maximum(risk, 1 - risk))
    oracle = recorded("apprendre")("apprendre.exactitude.devin", language)
    assert oracle == near_proportion(ceiling, 2000)


@both_languages
def test_the_first_trees_counts_give_its_accuracy_and_the_baseline(recorded, language):
    value = recorded("apprendre")
    found, _, false, rest = table = first_table(recorded, language)
    assert value("apprendre.venus", language) == rest
    accuracy = [value(f"apprendre.exactitude.{name}", language) for name in ("arbre", "baseline")]
    assert accuracy == pytest.approx([(found + rest) / sum(table), (false + rest) / sum(table)])


@both_languages
def test_ten_times_fewer_absences_weigh_like_ten_times_more_patients_who_came(recorded, language):
    value = recorded("apprendre")
    found, missed, false, rest = first_table(recorded, language)
    accuracy = (found + 10 * rest) / (found + missed + 10 * (false + rest))
    assert value("apprendre.rare.arbre", language) == pytest.approx(accuracy)
    among_alarms = found / (found + 10 * false)
    assert value("apprendre.rare.en_visant", language) == pytest.approx(among_alarms)


@both_languages
@pytest.mark.parametrize(
    ("name", "expected"),
    [("exo.exactitude", (15 + 415) / 500), ("exo.baseline", 440 / 500), ("iris.baseline", 1 / 3)],
)
def test_answers_match_those_worked_by_hand(recorded, language, name, expected):
    assert recorded("apprendre")(f"apprendre.{name}", language) == pytest.approx(expected)


@both_languages
def test_the_titanic_counts_are_the_reference_ones(recorded, language):
    value = recorded("preparer")
    counts = [value(f"preparer.{name}", language) for name in ("n", "survivants", "vides.age")]
    assert counts == [891, 342, 177]


@both_languages
@pytest.mark.parametrize("name", ["baseline", "pipeline.baseline"])
def test_the_stratified_sets_keep_the_titanics_share_of_deaths(recorded, language, name):
    baseline = recorded("preparer")(f"preparer.{name}", language)
    assert baseline == pytest.approx(1 - 342 / 891, abs=1 / 178)


def test_scaling_learns_from_the_training_rows_alone(recorded):
    x, benign = load_breast_cancer(return_X_y=True, as_frame=True)
    seen, held = train_test_split(x["mean area"], stratify=1 - benign, random_state=0)
    spread = recorded("preparer")("preparer.ecarts_types.apres.aire")
    assert spread == pytest.approx(held.std() / seen.std(ddof=0))


@both_languages
def test_dates_are_compared_day_to_day(recorded, language):
    value, rows = recorded("preparer"), reservations()
    booked, due = (pd.to_datetime(rows[column].str[:10]) for column in ("reserve", "prevu"))
    assert value("preparer.date.negatifs", language) == (booked == due).sum()
    assert value("preparer.date.delai_moyen", language) == pytest.approx(
        (due - booked).dt.days.mean()
    )
    assert value("preparer.date.lundis", language) == (due.dt.day_name() == "Monday").sum()
