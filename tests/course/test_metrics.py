"""The chapter on metrics: its formulas, printed and coded, against scikit-learn."""

import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import betabinom
from sklearn import metrics
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split

from figures.interactif import roc

CHAPTER = Path(__file__).resolve().parents[2] / "chapters/mesurer.qmd"
LANGUAGES = ["python", "r"]
CELLS = ["vn", "fp", "fn", "vp"]
OF_LABELS = {
    "exactitude": metrics.accuracy_score,
    "rappel": metrics.recall_score,
    "specificite": lambda y, guess: metrics.recall_score(y, guess, pos_label=0),
    "precision": metrics.precision_score,
    "vpn": lambda y, guess: metrics.precision_score(y, guess, pos_label=0),
    "f1": metrics.f1_score,
    "f2": lambda y, guess: metrics.fbeta_score(y, guess, beta=2),
    "jaccard": metrics.jaccard_score,
}
BETA = 3
PRINTED = {
    r"\text{exactitude}": OF_LABELS["exactitude"],
    r"\text{taux d'erreur}": metrics.zero_one_loss,
    r"\text{rappel}": OF_LABELS["rappel"],
    r"\text{spécificité}": OF_LABELS["specificite"],
    r"\text{précision}": OF_LABELS["precision"],
    r"\text{VPN}": OF_LABELS["vpn"],
    "F_1": OF_LABELS["f1"],
    r"F_\beta": lambda y, guess: metrics.fbeta_score(y, guess, beta=BETA),
    "J": OF_LABELS["jaccard"],
}


@pytest.fixture(scope="module")
def value(recorded):
    return lambda name, language="": recorded("mesurer")(f"mesurer.{name}", language)


@pytest.fixture(scope="module")
def tumours():
    """Python's test set, its truth and scores, from scikit-learn's own copy of the data."""
    data = load_breast_cancer()
    x, y = data.data[:, :2], 1 - data.target
    x, x_test, y, y_test = train_test_split(x, y, test_size=0.5, stratify=y, random_state=0)
    return y_test, LogisticRegression().fit(x, y).predict_proba(x_test)[:, 1]


def labels(value, language):
    """Rows of truth and prediction that have this language's confusion matrix."""
    counts = [int(value(cell, language)) for cell in CELLS]
    return np.repeat([0, 0, 1, 1], counts), np.repeat([0, 1, 0, 1], counts)


def herbarium():
    iris, kept = load_iris(), np.r_[0:60, 100:150]
    return iris.target[kept], np.digitize(iris.data[kept, 0], [5.45, 6.25])


def printed_formulas():
    return re.findall(r"^\$\$(.+?) = (.+)\$\$$", CHAPTER.read_text(encoding="utf-8"), re.MULTILINE)


def evaluate(latex, symbols):
    text = re.sub(r"\\(?:mathrm|text)\{(\w+)\}", r"\1", latex)
    text = re.sub(r"\\frac\{(.+)\}\{(.+)\}", r"(\1) / (\2)", text)
    for old, new in [(r"\,", "*"), (r"\times", "*"), (r"\beta", "beta"), ("^", "**")]:
        text = text.replace(old, new)
    return eval(text, {"__builtins__": {}}, symbols)


def test_every_printed_formula_agrees_with_scikit_learn(tumours):
    y, guess = tumours[0], tumours[1] >= 0.5
    counts = metrics.confusion_matrix(y, guess).ravel()
    assert len(set(counts)) == 4, "equal cells would hide a swap"
    symbols = dict(zip(["VN", "FP", "FN", "VP"], counts, strict=True)) | {
        "n": len(y),
        "beta": BETA,
        "précision": metrics.precision_score(y, guess),
        "rappel": metrics.recall_score(y, guess),
    }
    formulas = printed_formulas()
    assert {name for name, _ in formulas} == set(PRINTED)
    for name, latex in formulas:
        assert evaluate(latex, symbols) == pytest.approx(PRINTED[name](y, guess)), name


def test_the_two_errors_are_not_swapped(value, tumours):
    y, score = tumours
    assert value("fn", "python") == np.sum(score[y == 1] < 0.5)
    assert value("fp", "python") == np.sum(score[y == 0] >= 0.5)


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_matrix_holds_half_of_each_class(value, language):
    vn, fp, fn, vp = (value(cell, language) for cell in CELLS)
    assert (vp + fn, vn + fp) == (212 / 2, np.ceil(357 / 2))


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", OF_LABELS)
def test_each_metric_agrees_with_scikit_learn(value, name, language):
    assert value(name, language) == pytest.approx(OF_LABELS[name](*labels(value, language)))


def test_the_areas_are_what_the_text_says_they_are(value, tumours):
    y, score = tumours
    in_order = np.greater.outer(score[y == 1], score[y == 0]).mean()
    assert value("auc", "python") == pytest.approx(in_order)
    down_the_list = y[np.argsort(-score)]
    precisions = down_the_list.cumsum() / np.arange(1, len(y) + 1)
    assert value("pm", "python") == pytest.approx(precisions[down_the_list == 1].mean())


def test_the_list_in_the_text_is_the_one_drawn_and_its_cells_give_its_auc(value):
    text = CHAPTER.with_name("_roc-a-la-main.qmd").read_text(encoding="utf-8")
    truth = [letter == "M" for letter in re.search(r"([MB], ){9}[MB]", text)[0].split(", ")]
    assert truth == list(roc.MALIGNANT)
    auc = metrics.roc_auc_score(truth, roc.SCORES)
    assert value("main.en_ordre") / value("main.paires") == pytest.approx(auc)


def test_the_fractions_in_the_text_give_the_lists_average_precision(value):
    written = re.search(r"\((1/1[\d/ +]+)\) / (\d)", CHAPTER.read_text(encoding="utf-8"))
    total = sum(map(Fraction, written[1].split(" + ")))
    assert value("main.pm") == pytest.approx(float(total) / int(written[2]))


@pytest.mark.parametrize("name", ["auc", "pm"])
def test_the_areas_of_the_two_splits_are_close(value, name):
    assert value(name, "r") == pytest.approx(value(name, "python"), abs=0.05)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("average", ["macro", "weighted", "micro"])
def test_the_averages_over_species_agree_with_scikit_learn(value, average, language):
    expected = metrics.f1_score(*herbarium(), average=average)
    assert value(f"herbier.{average}", language) == pytest.approx(expected)


@pytest.mark.parametrize("language", LANGUAGES)
def test_precision_and_recall_are_each_won_by_a_useless_classifier(value, language):
    names = ["prudent.precision", "prudent.rappel", "bavard.precision", "bavard.rappel"]
    found = [value(f"trio.{name}", language) for name in names]
    assert found == pytest.approx([1, 1 / 50, 1 / 3, 1])


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_confusion_in_circulation_gets_a_counter_example(value, language):
    for wrong, right in [
        ("jaccard", "exactitude"),
        ("precision", "rappel"),
        ("vpn", "specificite"),
        ("trio.prudent.precision", "trio.prudent.exactitude"),
    ]:
        assert abs(value(wrong, language) - value(right, language)) > 0.02, (wrong, right)


def test_pooled_jaccard_follows_from_accuracy(value):
    (latex,) = re.findall(r"Jaccard micro vaut donc \$(.+?)\$", CHAPTER.read_text(encoding="utf-8"))
    expected = metrics.jaccard_score(*herbarium(), average="micro")
    assert evaluate(latex, {"a": value("herbier.exactitude")}) == pytest.approx(expected)


@pytest.mark.parametrize("language", LANGUAGES)
def test_precision_on_a_rare_class_follows_from_bayes_rule(value, language):
    prevalence = value("rare.prevalence", language)
    true = prevalence * value("rappel", language)
    false = (1 - prevalence) * (1 - value("specificite", language))
    assert value("rare.precision", language) == pytest.approx(true / (true + false))


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_promised_recall_follows_from_order_statistics(value, language):
    # The threshold is the 51st of 53 scores, and the test set has 53 more.
    recall = betabinom(53, 51, 3)
    spread = recall.std() / 53 / np.sqrt(100)
    assert value("ex3.rappel", language) == pytest.approx(recall.mean() / 53, abs=3 * spread)
    assert value("ex3.tenue", language) == pytest.approx(recall.sf(50), abs=3 * 0.05)
