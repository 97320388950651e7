"""Drives the logistic regression's sliders, and holds what they show against Python.

test_interactive.py checks what this figure shares with the others: size, access and fallback.
"""

from itertools import product

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import confusion_matrix, log_loss

from figures.interactif.logistique import RADIUS, TEXTURE

MEASURES, BENIGN = load_breast_cancer(return_X_y=True)
PLANE = (MEASURES - MEASURES.mean(axis=0))[:, :2] / MEASURES.std(axis=0, ddof=1)[:2]
X, Y = sm.add_constant(PLANE.round(3)), 1 - BENIGN
WEIGHTS = ("constante", "rayon", "texture")
IN_PAGE = """
const root = document.querySelector(".ix-figure");
const results = () => Object.fromEntries([...root.querySelectorAll("[data-result]")].map(
  (e) => [e.dataset.result, parseFloat(e.textContent.replace(",", ".").replace("−", "-"))]));
const set = (values) => ["constante", "rayon", "texture", "seuil"].forEach((name, i) => {
  const input = root.querySelector(`[name="${name}"]`);
  input.value = values[i];
  input.dispatchEvent(new Event("input"));
});
// Pixels from data units, as a reader would work them out from the tick labels.
const pixel = (direction, value) => {
  const ticks = [...root.querySelectorAll(`.ix-tick.ix-${direction === "x" ? "middle" : "end"}`)];
  const [[v0, p0], [v1, p1]] = [ticks[0], ticks.at(-1)].map((tick) => [
    Number(tick.textContent.replace(",", ".").replace("−", "-")),
    tick.getAttribute(direction) - (direction === "y" ? 4 : 0)]);
  return p0 + ((value - v0) * (p1 - p0)) / (v1 - v0);
};
"""


@pytest.fixture
def run(browser, server):
    """Opens the page, and gives a function that runs a script in it."""
    browser.errors.clear()
    browser.get(server.url + "chapters/logistique-bayes.html")
    yield lambda script, *arguments: browser.execute_script(IN_PAGE + script, *arguments)
    browser.execute_script("localStorage.clear()")
    assert browser.errors == []


def press(browser, name, *keys):
    browser.find_element("css selector", f".ix-figure [name={name}]").send_keys(*keys)


def weights(results):
    return np.array([results[name] for name in WEIGHTS])


def test_loss_and_errors_match_scikit_learn(run):
    settings = list(product([-2.01, 0.33], [-1.07, 3.71], [0, 0.93], [0.05, 0.5, 0.8]))
    shown = run("return arguments[0].map((values) => (set(values), results()))", settings)
    for (*b, threshold), results in zip(settings, shown, strict=True):
        p = expit(X @ b)
        (_, false_alarms), (missed, _) = confusion_matrix(Y, p >= threshold)
        assert results["perte"] == pytest.approx(log_loss(Y, p), abs=0.00051)
        assert (results["manquees"], results["fausses"]) == (missed, false_alarms)


def test_a_probability_equal_to_the_threshold_is_positive(run):
    results = run("set([0, 0, 0, 0.5]); return results()")
    assert (results["manquees"], results["fausses"]) == (0, BENIGN.sum())


@pytest.mark.parametrize("setting", [(-0.7, 3.7, 0.9, 0.5), (1, -1, 2, 0.8), (6, 0.1, 0, 0.5)])
def test_the_painted_region_is_where_the_probability_reaches_the_threshold(run, setting):
    points = np.random.default_rng(0).uniform(*np.transpose([RADIUS, TEXTURE]), (300, 2))
    painted = """set(arguments[0]);
        const zone = root.querySelector("path.ix-zone");
        return arguments[1].map(([x, y]) =>
          zone.isPointInFill(new DOMPoint(pixel("x", x), pixel("y", y))))"""
    *b, threshold = setting
    predicted = expit(sm.add_constant(points) @ b) >= threshold
    # Corners are drawn to a tenth of a pixel.
    assert (predicted == run(painted, setting, points.tolist())).mean() > 0.99


def test_each_step_follows_the_gradient_and_lowers_the_loss(run, browser):
    before = run("return results()")
    for _ in range(5):
        press(browser, "pas", Keys.ENTER)
        after, b = run("return results()"), weights(before)
        gradient = -sm.Logit(Y, X).score(b) / len(Y)
        assert weights(after) == pytest.approx(b - 4 * gradient, abs=0.0051)
        assert after["perte"] < before["perte"]
        before = after


def test_the_best_coefficients_are_those_of_maximum_likelihood(run, browser):
    press(browser, "meilleurs", Keys.ENTER)
    expected = sm.Logit(Y, X).fit(disp=0).params
    assert weights(run("return results()")) == pytest.approx(expected, abs=0.0051)


def test_arrows_move_the_threshold_but_not_the_loss_and_errors_are_announced(run, browser):
    before = run("return results()")
    press(browser, "seuil", Keys.RIGHT * 2)
    after = run("return results()")
    assert (after["seuil"], after["perte"]) == (60, before["perte"])
    assert after["manquees"] > before["manquees"]
    status = "return root.querySelector('[role=status]').textContent"
    WebDriverWait(browser, 10, 0.1).until(lambda _: f": {after['manquees']}." in run(status))
