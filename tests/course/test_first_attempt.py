"""The first attempt at the no-show data, against reference figures and the raw rows."""

import csv
from collections import Counter
from datetime import datetime
from math import sqrt

import numpy as np
import pytest
from scipy.spatial import KDTree
from sklearn.model_selection import train_test_split

both_languages = pytest.mark.parametrize("language", ["python", "r"])
BASELINE = 22_039 / 27_632
MAIN_VARIABLES = ["delai", "prise", "age", "quartier", "jour", "genre", "sms"]
MINOR_VARIABLES = ["aide", "hypertension", "diabete", "alcoolisme", "handicap"]
FLAGS = ["Scholarship", "Hipertension", "Diabetes", "Alcoholism", "Handcap", "SMS_received"]


@pytest.fixture(scope="module")
def value(recorded):
    chapter = recorded("premier-essai")
    return lambda name, language="python": chapter(f"essai.{name}", language)


@pytest.fixture(scope="module")
def columns(noshow_csv):
    """The file by column. Only aggregates of it may reach an assertion, which prints them."""

    class Columns(dict):
        def __repr__(self):
            return "<the no-show file>"

    with noshow_csv.open(encoding="utf-8", newline="") as file:
        return Columns((name, cells) for name, *cells in zip(*csv.reader(file), strict=True))


@pytest.fixture(scope="module")
def split():
    return train_test_split(np.arange(110_527), test_size=0.25, random_state=89)


def absences(columns):
    return np.array(columns["No-show"]) == "Yes"


def seconds(dates):
    return np.array([datetime.fromisoformat(date).timestamp() for date in dates])


@both_languages
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("rdv", 110_527),
        ("colonnes", 14),
        ("patients", 62_299),
        ("quartiers", 81),
        ("absences", 22_319),
        ("jours", 27),
        ("lignes.apprentissage", 82_895),
        ("lignes.test", 27_632),
        ("absents_test", 5_593),
        ("anomalies.age_negatif", 1),
        ("anomalies.age_maximal", 5),
        ("anomalies.identifiant", 5),
        ("anomalies.avant_prise", 5),
        ("anomalies.repetees", 618),
    ],
)
def test_counts_are_those_of_the_whole_file(value, language, name, expected):
    assert value(name, language) == expected


def test_ranges_are_those_of_the_whole_file(value):
    assert round(100 * value("taux"), 2) == 20.19
    assert (value("debut"), value("fin")) == ("2016-04-29", "2016-06-08")
    assert value("age.max") == 115


@pytest.mark.parametrize(("name", "expected"), [("Age", (-1, 115)), ("Handcap", (0, 4))])
def test_the_file_has_its_known_extremes(columns, name, expected):
    numbers = set(map(int, columns[name]))
    extremes = min(numbers), max(numbers)
    assert extremes == expected


@both_languages
@pytest.mark.parametrize("model", ["bayes", "souche"])
def test_silent_models_score_exactly_79_76(value, language, model):
    assert value("exactitude.baseline", language) == pytest.approx(BASELINE)
    assert value(f"exactitude.{model}", language) == pytest.approx(BASELINE)
    assert round(100 * value(f"exactitude.{model}", language), 2) == 79.76
    assert value(f"vp.{model}", language) == value(f"fp.{model}", language) == 0


@pytest.mark.parametrize(
    ("name", "language", "reported", "tolerance"),
    [
        ("plis.moyenne", "python", 78.06, 0.6),
        ("exactitude.foret", "python", 79.8, 0.6),
        ("exactitude.foret", "r", 79.8, 0.6),
        ("exactitude.knn_70", "python", 79.76, 0.2),
        ("exactitude.knn_70", "r", 79.76, 0.2),
        ("exactitude.knn_60", "python", 79.77, 0.2),
        ("exactitude.knn_60", "r", 79.77, 0.2),
        ("exactitude.knn_regle", "python", 79.77, 0.2),
        ("exactitude.knn_regle", "r", 79.77, 0.2),
        ("bayes.validation", "python", 79.08, 0.6),
        ("bayes.validation", "r", 79.08, 0.6),
    ],
)
def test_accuracies_are_close_to_those_reported(value, name, language, reported, tolerance):
    assert 100 * value(name, language) == pytest.approx(reported, abs=tolerance)


@pytest.mark.parametrize(
    ("model", "language", "accuracy", "flagged", "rightly"),
    [
        ("foret", "python", 79.45, 2_012, 963),
        ("knn_70", "python", 79.73, 188, 90),
        ("knn_70", "r", 79.73, 188, 90),
        ("knn_60", "python", 79.74, 225, 110),
        ("knn_60", "r", 79.74, 225, 110),
    ],
)
def test_models_flag_the_reference_absences(value, model, language, accuracy, flagged, rightly):
    assert round(100 * value(f"exactitude.{model}", language), 2) == accuracy
    assert value(f"vp.{model}", language) == rightly
    assert value(f"fp.{model}", language) == flagged - rightly


@both_languages
@pytest.mark.parametrize("model", ["knn_70", "bayes"])
def test_confusion_matrices_have_truth_in_rows(value, language, model):
    assert value(f"vp.{model}", language) + value(f"fn.{model}", language) == 5_593
    right = value(f"vp.{model}", language) + 22_039 - value(f"fp.{model}", language)
    assert value(f"exactitude.{model}", language) == pytest.approx(right / 27_632)


def test_the_forest_of_r_scores_80_35(value):
    assert round(100 * value("exactitude.foret", "r"), 2) == 80.35


def test_validation_picks_124_neighbours_and_39_stumps(value):
    assert value("k.retenu") == value("k.retenu", "r") == 124
    assert value("ada.taille") == 39


def test_unshuffled_folds_score_77_97(value):
    assert round(100 * value("plis.moyenne"), 2) == 77.97


@both_languages
def test_tuning_on_accuracy_ends_at_the_baseline(value, language):
    for model in ("k", "ada"):
        assert 0 <= value(f"{model}.exactitude", language) - value("k.baseline") < 0.002
    assert value("exactitude.adaboost", language) == pytest.approx(BASELINE, abs=0.002)


@pytest.mark.parametrize(
    ("family", "expected", "tolerance"),
    [
        ("importance", [26.32, 24.66, 17.22, 15.82, 9.37, 1.92, 1.27], 1),
        ("importance", [26.34, 24.62, 17.50, 15.89, 9.20, 1.91, 1.24], 0.005),
        ("importance_tronque", [15.46, 28.95, 20.18, 18.14, 10.22, 2.16, 1.23], 0.005),
    ],
    ids=["reported", "fractional delay", "floored delay"],
)
def test_importances_match_the_reference(value, family, expected, tolerance):
    found = [100 * value(f"{family}.{variable}") for variable in MAIN_VARIABLES]
    assert found == pytest.approx(expected, abs=tolerance)
    assert max(value(f"{family}.{variable}") for variable in MINOR_VARIABLES) < 0.01


@both_languages
def test_the_delay_leads_only_while_it_is_fractional(value, language):
    def leader(family):
        return max(MAIN_VARIABLES, key=lambda variable: value(f"{family}.{variable}", language))

    assert (leader("importance"), leader("importance_tronque")) == ("delai", "prise")


@both_languages
def test_unscaled_neighbours_see_only_the_booking_time(value, language):
    assert round(100 * value("echelle.accord", language), 2) == 99.99


def test_a_split_by_patient_lowers_the_forests_auc(value):
    assert round(100 * value("groupes.deja_vus"), 1) == 58.3
    assert round(value("auc.foret"), 3) == 0.732
    # The reference does not say which patients it drew.
    assert value("groupes.auc") == pytest.approx(0.717, abs=0.005)


@both_languages
def test_the_spread_over_seeds_is_hypergeometric(value, language):
    rate = 22_319 / 110_527
    exact = sqrt(rate * (1 - rate) / 27_632 * 82_895 / 110_526)
    assert value("graines.ecart_type", language) == pytest.approx(exact, rel=0.1)
    assert value("graines.ecart_type", language) == pytest.approx(0.0020, abs=0.0002)


def test_89_is_the_first_seed_with_5593_absences(value):
    assert value("graines.premiere") == 89


@both_languages
def test_patients_on_both_sides_match_a_direct_count(value, language, columns, split):
    train, test = split
    known = {columns["PatientId"][row] for row in train}
    share = sum(columns["PatientId"][row] in known for row in test) / len(test)
    assert value("groupes.deja_vus", language) == pytest.approx(share)


def test_naive_bayes_matches_bayes_rule_by_counting(value, columns, split):
    train, test = split
    absent = absences(columns).tolist()
    sizes = Counter(absent[row] for row in train)
    odds = np.full(len(test), sizes[True] / sizes[False])
    for name in ["Gender", "Neighbourhood", *FLAGS]:
        cells = columns[name]
        counts, levels = Counter((cells[row], absent[row]) for row in train), set(cells)
        smoothing = (sizes[False] + len(levels)) / (sizes[True] + len(levels))
        ratio = {x: smoothing * (counts[x, True] + 1) / (counts[x, False] + 1) for x in levels}
        odds *= [ratio[cells[row]] for row in test]
    highest = float(odds.max() / (1 + odds.max()))
    assert value("bayes.proba_max") == pytest.approx(highest)


def test_the_tuned_k_scores_as_recorded_on_training_rows_alone(value, columns, split):
    booked, day = seconds(columns["ScheduledDay"]), seconds(columns["AppointmentDay"])
    codes = [np.unique(columns[x], return_inverse=True)[1] for x in ("Gender", "Neighbourhood")]
    numbers = [np.array(columns[name], dtype=float) for name in ["Age", *FLAGS]]
    delay = np.maximum(day - booked, 0) / 86_400
    points = np.column_stack([booked, day / 86_400, delay, *codes, *numbers])
    absent, train = absences(columns), split[0]
    held, rest = train[train % 4 == 0], train[train % 4 != 0]
    nearest = KDTree(points[rest]).query(points[held], value("k.retenu"))[1]
    accuracy = float(np.mean((absent[rest][nearest].mean(axis=1) > 0.5) == absent[held]))
    assert value("k.exactitude") == pytest.approx(accuracy, abs=0.0001)
