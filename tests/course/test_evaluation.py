"""The chapter on evaluation, held to what its simulations imply in theory."""

import numpy as np
import pytest
from scipy import stats
from sklearn.datasets import load_iris
from sklearn.model_selection import KFold, cross_val_score
from sklearn.tree import DecisionTreeClassifier

from cours.simulations.evaluer import visits, waves

both_languages = pytest.mark.parametrize("language", ["python", "r"])


@pytest.fixture
def value(recorded, language):
    return lambda name: recorded("evaluer")(f"evaluer.{name}", language)


def near_proportion(expected, n):
    return pytest.approx(expected, abs=3 * np.sqrt(expected * (1 - expected) / n))


@both_languages
@pytest.mark.parametrize(
    ("name", "expected"),
    [("exo.marge_initiale", 2 * 0.4 / 10), ("exo.necessaires", 80**2)],
)
def test_answers_match_those_worked_by_hand(value, name, expected):
    assert value(name) == pytest.approx(expected)


@both_languages
def test_stratified_sets_share_their_baseline(value):
    assert value("test.baseline") == pytest.approx(value("validation.baseline"), abs=0.001)
    assert value("croisee.baseline") == pytest.approx(357 / 569, abs=0.003)


def test_three_consecutive_folds_of_the_irises_recognise_no_flower():
    tree = DecisionTreeClassifier(random_state=0)
    assert list(cross_val_score(tree, *load_iris(return_X_y=True), cv=KFold(3))) == [0, 0, 0]


def test_every_patient_has_as_many_appointments_as_the_group_bootstrap_assumes():
    assert visits().groupby("patient").size().nunique() == 1


def test_age_and_distance_say_nothing_of_a_patients_absences():
    patients = visits().groupby("patient").mean()
    links = patients[["age", "distance"]].corrwith(patients["absent"])
    assert (links.abs() < 3 / np.sqrt(len(patients))).all()


@both_languages
def test_on_new_patients_a_memorising_tree_is_an_independent_guess(value):
    rates = visits().groupby("patient")["absent"].mean()
    # A leaf repeats the majority of some other patient's appointments.
    missed, flagged = rates.mean(), (rates > 0.5).mean()
    expected = missed * flagged + (1 - missed) * (1 - flagged)
    assert value("groupes.patient") == near_proportion(expected, len(rates))


@both_languages
def test_the_best_coin_scores_like_a_maximum_of_binomials(value):
    low, high = stats.binom.ppf(np.array([0.005, 0.995]) ** (1 / 200), 100, 0.5) / 100
    assert low <= value("champion.choisi") <= high
    assert value("champion.ailleurs") == near_proportion(0.5, 469)


@both_languages
def test_noise_looks_predictive_only_when_selection_sees_every_row(value):
    assert value("tri.sain") == near_proportion(0.5, 200)
    assert value("tri.fuite") > 0.7


@both_languages
def test_the_bootstrap_finds_the_binomial_standard_error(value):
    rows = value("n_test")
    expected = stats.binom.std(rows, value("test.exactitude")) / rows
    assert value("erreur.formule") == pytest.approx(expected)
    assert value("erreur.bootstrap") == pytest.approx(expected, rel=0.07)


@both_languages
def test_the_group_bootstrap_finds_the_standard_error_of_a_mean_over_patients(value):
    expected = value("groupes.ecart_type") / np.sqrt(1000)
    assert value("erreur.groupes") == pytest.approx(expected, rel=0.07)


@both_languages
def test_retraining_every_evening_cannot_beat_knowing_the_wave(value):
    risk = 0.35 + 0.3 * np.sin(np.arange(40, 161) / 7)
    ceiling = np.maximum(2 * risk - 1, 0).mean()
    error = np.sqrt((risk > 0.5).mean() / (len(risk) * 20))
    assert 0 < value("temps.lendemain") < ceiling + 2 * error


@pytest.mark.parametrize("pace", [6, 8, 9])
def test_the_lesson_on_time_does_not_depend_on_the_length_of_the_waves(pace):
    rows = waves(pace=pace)
    day, missed = rows["jour"].to_numpy(), rows["absent"].to_numpy()
    tree, tomorrow, later = DecisionTreeClassifier(max_depth=6, random_state=0), [], []
    for evening in range(40, 161):
        tree.fit(day[day <= evening, None], missed[day <= evening])
        # Beyond its last day, a tree gives one answer. "Absent" wins or loses every row.
        lead = tree.predict([[evening + 1]])[0] * (2 * missed - 1)
        tomorrow.append(lead[day == evening + 1].mean())
        later.append(lead[(day > evening) & (day <= evening + 40)].mean())
    assert np.mean(later) < 0 < np.mean(tomorrow)
