"""Chapter 7 against the Titanic reference values, closed forms and scikit-learn."""

from math import log, log2
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import brier_score_loss, mutual_info_score
from sklearn.model_selection import StratifiedKFold
from sklearn.tree import DecisionTreeClassifier

both_languages = pytest.mark.parametrize("language", ["python", "r"])


@pytest.fixture
def value(recorded):
    return lambda name, language="": recorded("arbres")(f"arbres.{name}", language)


def bits(table):
    """A split's gain is the mutual information of its table of children by classes."""
    return mutual_info_score(None, None, contingency=table) / log(2)


@both_languages
def test_the_passengers_are_the_reference_ones(value, language):
    assert [value(name, language) for name in ("n", "manquants", "troisieme.n")] == [891, 177, 491]
    assert value("taux.tous", language) == pytest.approx(342 / 891)


@both_languages
@pytest.mark.parametrize(
    ("name", "expected", "decimals"),
    [
        ("taux.tous", 0.384, 3),
        ("entropie.tous", 0.961, 3),
        ("troisieme.part", 0.55, 2),
        ("taux.troisieme", 0.24, 2),
        ("entropie.troisieme", 0.799, 3),
        ("taux.autres", 0.56, 2),
        ("entropie.autres", 0.990, 3),
        ("troisieme.gain", 0.076, 3),
    ],
)
def test_the_third_class_split_matches_the_reference(value, language, name, expected, decimals):
    assert round(value(name, language), decimals) == expected


@both_languages
def test_sex_is_the_best_first_split(value, language):
    sex = value("gain.racine.femme", language)
    assert round(sex, 3) == 0.218
    assert all(value(f"gain.racine.{v}", language) < sex for v in ("classe", "age", "famille"))


@both_languages
@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("gain.racine.femme", [[468, 109], [81, 233]]),
        ("femmes.classe.gain", [[9, 161], [72, 72]]),
        ("hommes.classe.gain", [[77, 45], [391, 64]]),
        ("gini.gain", [[8, 16], [460, 93], [9, 161], [72, 72]]),
        ("exo.gain", [[30, 30], [10, 130]]),
    ],
)
def test_gains_are_mutual_informations(value, language, name, table):
    assert value(name, language) == pytest.approx(bits(table))


@both_languages
@pytest.mark.parametrize(
    ("tree", "gain", "accuracy"),
    [("gini", 0.312, 0.796), ("algo", 0.313, 0.787), ("titre", 0.314, 0.792)],
)
def test_two_level_trees_score_as_the_reference(value, language, tree, gain, accuracy):
    assert round(value(f"{tree}.gain", language), 3) == gain
    assert round(value(f"{tree}.exactitude", language), 3) == accuracy


@both_languages
@pytest.mark.parametrize(
    ("tree", "split"),
    [("podium.1", 1.5), ("titre", 13), ("gini", 6.5), ("podium.3", 6.5)],
)
def test_the_split_of_the_men_depends_on_criterion_and_imputation(value, language, tree, split):
    assert value(f"{tree}.seuil", language) == split


@both_languages
def test_entropy_exceeds_one_bit_with_three_classes(value, language):
    assert value("entropie.trois_issues", language) == pytest.approx(log2(3))


@both_languages
def test_the_tree_built_by_hand_takes_the_best_split_as_the_libraries_do(value, language):
    assert value("algo.gain", language) == pytest.approx(
        bits([[77, 45], [391, 64], [9, 161], [72, 72]])
    )
    assert value("questions", language) == "femme classe classe"


@both_languages
def test_the_errors_that_pruning_weighs_are_those_counted_in_the_leaves(value, language):
    assert value("souche.erreurs", language) == 109 + 81
    assert value("gini.erreurs", language) == 8 + 93 + 9 + 72


def test_the_pruned_trees_score_equals_folds_written_out(value):
    rows = pd.read_csv(Path(__file__).parents[2] / "donnees/titanic.csv")
    family = rows["fratrie_conjoint"] + rows["parents_enfants"] + 1
    X = np.column_stack([rows["sexe"] == "femme", rows["classe"], rows["age"], family])
    y, p = rows["survie"].to_numpy(), np.zeros(len(rows))
    tree = DecisionTreeClassifier(criterion="entropy", ccp_alpha=value("gagnant"), random_state=0)
    for seen, held in StratifiedKFold(5, shuffle=True, random_state=0).split(X, y):
        filled = np.nan_to_num(X, nan=np.nanmedian(X[seen, 2]))
        p[held] = tree.fit(filled[seen], y[seen]).predict_proba(filled[held])[:, 1]
    assert value("elague.brier") == pytest.approx(brier_score_loss(y, p))


@both_languages
def test_the_decoy_misleads_the_greedy_tree(value, language):
    assert value("glouton.gain.indice", language) == pytest.approx(bits([[16, 4], [4, 16]]))
    assert value("glouton.avec", language) == 32 / 40
