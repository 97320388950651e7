"""Chapter 8 against the iris reference values, closed forms and scikit-learn."""

from math import exp, log

import numpy as np
import pytest
from scipy.special import expit
from sklearn.datasets import load_iris
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingClassifier, RandomForestClassifier
from sklearn.metrics import log_loss
from sklearn.model_selection import train_test_split

from cours.simulations.regler import samples

both_languages = pytest.mark.parametrize("language", ["python", "r"])


@pytest.fixture
def value(recorded):
    return lambda name, language="": recorded("forets")(f"forets.{name}", language)


def test_ten_trees_miss_two_flowers_of_45_with_seed_one(value):
    assert (value("iris.arbres"), value("iris.graine")) == (10, 1)
    assert (value("iris.ratees", "python"), value("iris.test")) == (2, 45)
    assert round(100 * value("iris.erreur", "python"), 2) == 4.44


def test_a_hundred_seeds_spread_as_the_reference(value):
    assert value("tirages") == 100
    assert [value(f"iris.{name}", "python") for name in ("min", "max", "comptes.2")] == [0, 6, 27]


def test_the_first_tree_seldom_errs_on_setosa(value):
    assert value("iris.setosa", "python") == 10


def test_the_errors_of_seed_one_level_off_after_a_few_trees(value):
    assert {value(f"iris.par_taille.{size}") for size in range(9, 21)} == {2}


@pytest.mark.parametrize("size", [1, 2, 3, 10, 20])
def test_the_first_trees_of_a_forest_vote_as_a_forest_of_that_size(value, size):
    X, X_test, y, y_test = train_test_split(
        *load_iris(return_X_y=True), test_size=0.3, random_state=1
    )
    predicted = RandomForestClassifier(size, random_state=1).fit(X, y).predict(X_test)
    assert value(f"iris.par_taille.{size}") == (predicted != y_test).sum()


@both_languages
def test_choosing_the_size_on_the_test_set_flatters_and_gains_nothing(value, language):
    assert value("choix.reelle", language) - value("choix.annoncee", language) > 0.01
    assert value("choix.tous_les_arbres", language) <= value("choix.reelle", language)


@both_languages
@pytest.mark.parametrize("name", ["exo.theorie", "exo.simulation"])
def test_a_bootstrap_leaves_out_one_row_in_e(value, name, language):
    assert value(name, language) == pytest.approx(exp(-1), abs=0.005)


@both_languages
def test_noise_fools_impurity_but_not_permutation(value, language):
    assert value("impurete.bruit", language) > value("impurete.classe", language)
    assert value("impurete.bruit", language) > 5 * value("impurete.piece", language)
    assert value("permutation.bruit", language) == pytest.approx(0, abs=0.02)


def test_each_bag_of_six_tumours_is_cut_midway_between_its_classes(value):
    assert [value(f"sac.{rank}") for rank in (1, 2, 3)] == [13, 17, 15]


@both_languages
def test_adaboost_on_six_tumours_gives_the_errors_worked_by_hand(value, language):
    # D weighs 1 of 6, then C 1 of 10, then A, B, E and F 4 of 18.
    errors = [value(f"ada.{rank}.e", language) for rank in (1, 2, 3)]
    assert errors == pytest.approx([1 / 6, 1 / 10, 4 / 18])
    assert value("ada.3.voix", language) == pytest.approx(log(14 / 4))


@both_languages
def test_the_hand_written_adaboost_is_scikit_learns(value, language):
    model = AdaBoostClassifier(n_estimators=3, random_state=0)
    model.fit(np.arange(10, 21, 2)[:, None], [0, 0, 1, 0, 1, 1])
    weights = [value(f"ada.{rank}.voix", language) for rank in (1, 2, 3)]
    assert weights == pytest.approx(model.estimator_weights_)


@both_languages
def test_the_first_gradient_step_adds_the_mean_residuals_worked_by_hand(value, language):
    found = [value(f"p.1.{tumour}", language) for tumour in "abcdef"]
    assert found == pytest.approx(expit([-1 / 2] * 2 + [1 / 4] * 4))


@pytest.mark.parametrize(("name", "rate"), [("rapide", 1), ("lent", 0.1)])
def test_the_losses_counted_by_age_are_those_of_the_new_rows(value, name, rate):
    seen, new = (rows for _, rows in samples().groupby(samples()["echantillon"] > 1))
    model = GradientBoostingClassifier(n_estimators=200, learning_rate=rate, max_depth=1)
    p = model.fit(seen[["age"]], seen["absent"]).predict_proba(new[["age"]])
    assert value(f"gb.{name}.fin") == pytest.approx(log_loss(new["absent"], p))


@both_languages
def test_the_tuned_forest_is_the_lowest_point_of_its_grid(value, language):
    grid = {
        (tried, least): value(f"grille.{tried}.{least}", language)
        for tried in (1, 3, 7)
        for least in (2, 10, 40, 160)
    }
    winner = value("reglage.mtry", language), value("reglage.min_n", language)
    assert winner == min(grid, key=grid.get)


@both_languages
def test_early_stopping_really_stops_ten_rounds_after_the_best(value, language):
    built = value("arret.construits", language)
    assert built == value("arret.meilleur", language) + 10 < value("arret.tours")
    assert value("arret.perte", language) < value("arret.baseline", language)
