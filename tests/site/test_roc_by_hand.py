"""Drives the ROC curve built by hand, and holds what it shows against scikit-learn.

test_interactive.py checks what this figure shares with the others: size, access and fallback.
"""

import numpy as np
import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait
from sklearn import metrics

from figures.interactif.roc import FLAGGED_AT_FIRST, MALIGNANT, SCORES

ROOT = "#fig-roc-a-la-main"
IN_PAGE = f"const root = document.querySelector('{ROOT}');"
RESULTS = """return Object.fromEntries(
  [...root.querySelectorAll("[data-result]")].map((e) => [e.dataset.result, e.textContent]))"""
FLAG = """const input = root.querySelector("[name=signalees]");
input.value = arguments[0];
input.dispatchEvent(new Event("input"));"""
# The end of each step, as a share of the grid, whose first and last lines are its sides.
STEPS = """const ends = (selector) => [...root.querySelectorAll(selector)].map(
  (path) => path.getPointAtLength(path.getTotalLength()));
const [bottom, top] = [...root.querySelectorAll(".ix-grid")].map((line) => line.getBBox());
return ends(".ix-step").map(
  ({ x, y }) => [(x - bottom.x) / bottom.width, (bottom.y - y) / (bottom.y - top.y)])"""


@pytest.fixture
def page(browser, server):
    browser.errors.clear()
    browser.get(f"{server.url}chapters/mesurer.html")
    yield browser
    browser.execute_script("localStorage.clear()")
    assert browser.errors == []


def control(page, name):
    element = page.find_element("css selector", f"{ROOT} [name='{name}']")
    page.execute_script(
        "arguments[0].scrollIntoView({ block: 'center', behavior: 'instant' })", element
    )
    return element


def results(page, flagged=None):
    script = RESULTS if flagged is None else FLAG + RESULTS
    return page.execute_script(IN_PAGE + script, flagged)


def number(text):
    return float(text.replace(",", ".").split()[0]) / (100 if text.endswith("%") else 1)


@pytest.mark.parametrize("changed", [(), (2,), (0, 1, 9), (2, 6)])
def test_each_step_is_a_point_of_scikit_learns_curve(page, changed):
    truth = np.array(MALIGNANT)
    for rank in changed:
        control(page, f"tumeur-{rank}").click()
        truth[rank] = 1 - truth[rank]
    false, true, thresholds = metrics.roc_curve(truth, SCORES, drop_intermediate=False)
    for step in range(len(SCORES) + 1):
        shown = results(page, step)
        area = np.trapezoid(true[: step + 1], false[: step + 1])
        expected = [min(thresholds[step], 1), true[step], false[step], area]
        read = [number(shown[name]) for name in ("seuil", "rappel", "taux_fp", "aire")]
        assert read == pytest.approx(expected, abs=0.0051)
    pairs = truth.sum() * (1 - truth).sum()
    assert shown["cases"] == f"{round(metrics.roc_auc_score(truth, SCORES) * pairs)} sur {pairs}"
    drawn = page.execute_script(IN_PAGE + STEPS)
    assert np.array(drawn) == pytest.approx(np.c_[false, true][1:], abs=0.005)


def test_the_last_tumour_of_a_class_keeps_its_class(page):
    for rank in (0, 1, 3, 6):
        control(page, f"tumeur-{rank}").click()
    assert results(page, len(SCORES))["cases"] == "3 sur 9"


def test_buttons_and_keys_move_by_one_step_and_are_announced(page):
    for name in ("signalees+", "signalees+", "signalees−"):
        control(page, name).click()
    control(page, "signalees").send_keys(Keys.RIGHT)
    assert number(results(page)["signalees"]) == FLAGGED_AT_FIRST + 2
    control(page, "tumeur-2").send_keys(Keys.SPACE)
    assert "maligne, signalée" in control(page, "tumeur-2").get_attribute("aria-label")
    status = page.find_element("css selector", f"{ROOT} [role=status]")
    words = f"Cases sous la courbe : {results(page)['cases']}"
    WebDriverWait(page, 10, 0.1).until(lambda _: words in status.get_property("textContent"))


@pytest.mark.both_browsers
def test_the_step_and_the_classes_are_found_again_after_a_reload(page):
    at_first = results(page)
    control(page, "tumeur-0").click()
    before = results(page, 7)
    page.refresh()
    assert results(page) == before != at_first
