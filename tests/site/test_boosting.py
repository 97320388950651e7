"""Drives the slider for a boosting's rounds in a browser, and holds it against scikit-learn."""

import gzip
from functools import cache

import numpy as np
import pandas as pd
import pytest
from lxml import html
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.metrics import log_loss
from sklearn.tree import DecisionTreeRegressor

from cours.simulations.regler import samples

NAME, PAGE = "curseur-boosting", "chapters/forets.html"
SEEN, NEW = samples().query("echantillon == 1"), samples().query("echantillon > 1")
AGES = pd.DataFrame({"age": range(18, 90)})
IN_PAGE = """
const root = document.querySelector(".ix-figure");
const results = () => Object.fromEntries(
  [...root.querySelectorAll("[data-result]")].map((e) => [e.dataset.result, e.textContent]));
const set = (rate, round) => {
  root.querySelector(`[name="pas"][value="${rate}"]`).click();
  const input = root.querySelector('[name="tour"]');
  input.value = round;
  input.dispatchEvent(new Event("input"));
};
// The height of each step of a path, from 0 at the lowest tick to 1 at the highest.
const steps = (chart, kind) => {
  const area = root.querySelector(`[data-chart="${chart}"]`);
  const ticks = [...area.querySelectorAll(".ix-tick.ix-end")].map((t) => t.getAttribute("y") - 4);
  return area.querySelector(`path.ix-${kind}`).getAttribute("d").split("L")
    .filter((_, index) => index % 2)
    .map((point) => (point.split(",")[1] - ticks[0]) / (ticks.at(-1) - ticks[0]));
};
"""


@pytest.fixture
def visit(browser, server):
    """Opens the page, and returns a function that runs a script in it."""

    def open_figure(width=1280, base=server.url):
        browser.resize(width, 900)
        browser.get(base + PAGE)
        browser.execute_script("return document.fonts.ready.then(() => null)")
        return lambda script, *arguments: browser.execute_script(IN_PAGE + script, *arguments)

    browser.errors.clear()
    yield open_figure
    browser.execute_script("localStorage.clear()")
    browser.resize(1280, 900)
    assert browser.errors == []


@cache
def fitted(rate, rounds):
    model = GradientBoostingClassifier(n_estimators=rounds, learning_rate=rate, max_depth=1)
    return model.fit(SEEN[["age"]], SEEN["absent"])


def predict(rate, rounds, rows):
    if rounds == 0:
        return np.full(len(rows), SEEN["absent"].mean())
    return fitted(rate, rounds).predict_proba(rows[["age"]])[:, 1]


@pytest.mark.parametrize("rate", [1, 0.1])
def test_curve_next_stump_and_losses_match_scikit_learn(visit, rate):
    run = visit()
    script = """set(...arguments);
        return [results(), steps("probabilites", "second"), steps("residus", "positive")]"""
    for rounds in (0, 1, 2, 3, 20, 200):
        shown, curve, next_stump = run(script, rate, rounds)
        residuals = SEEN["absent"] - predict(rate, rounds, SEEN)
        stump = DecisionTreeRegressor(max_depth=1).fit(SEEN[["age"]], residuals)
        expected = {
            "tour": rounds,
            "coupure": stump.tree_.threshold[0],
            "apprentissage": log_loss(SEEN["absent"], predict(rate, rounds, SEEN)),
            "nouvelles": log_loss(NEW["absent"], predict(rate, rounds, NEW)),
        }
        numbers = {name: float(text.split()[0].replace(",", ".")) for name, text in shown.items()}
        assert numbers == pytest.approx(expected, abs=0.00051)
        assert curve == pytest.approx(predict(rate, rounds, AGES), abs=0.002)
        assert 2 * np.array(next_stump) - 1 == pytest.approx(stump.predict(AGES), abs=0.004)


@pytest.mark.both_browsers
def test_arrows_and_buttons_move_the_round_and_the_losses_are_announced(visit, browser):
    run = visit()
    for sign in "−++":
        run("root.querySelector(`[name='tour${arguments[0]}']`).click()", sign)
    browser.find_element("css selector", ".ix-figure [name=tour]").send_keys(Keys.RIGHT)
    shown = run("return results()")
    assert shown["tour"] == "3"
    status = "return root.querySelector('[role=status]').textContent"
    WebDriverWait(browser, 10, 0.1).until(lambda _: shown["nouvelles"] in run(status))


def test_the_round_and_the_rate_survive_a_reload(visit):
    before = visit()("set(0.1, 7); return results()")
    assert before["tour"] == "7"
    assert visit()("return results()") == before


def test_figure_fits_a_phone_and_passes_axe_in_both_themes(visit, browser):
    run = visit(width=360)
    assert run("return root.getBoundingClientRect().right") <= 360
    assert run("return root.scrollWidth <= root.clientWidth")
    browser.load_axe()
    audit = """theme.setDark(arguments[0]);
        return axe.run(root).then(({ violations }) => violations.map((rule) => rule.id))"""
    # The light theme comes last, since the browser is shared.
    assert [run(audit, dark) for dark in (True, False)] == [[], []]


def test_figure_replaces_its_static_twin_even_from_a_file(visit, browser, site_dir):
    visit(base=f"{site_dir.resolve().as_uri()}/")
    assert browser.find_element("css selector", f"#fig-{NAME} .ix-chart svg").is_displayed()
    assert not browser.find_element("css selector", f"#fig-{NAME} img").is_displayed()


def test_page_has_a_fallback_and_gains_under_40_kb(site_dir):
    path = site_dir / PAGE
    page = html.fromstring(path.read_text("utf-8"))
    (image,) = page.xpath(f"//*[@id='fig-{NAME}']//img")
    assert image.get("alt")
    assert (path.parent / image.get("src")).is_file()

    addresses = [a for a in page.xpath("//script/@src | //link/@href") if "/interactif/" in a]
    parts = [(path.parent / address).read_bytes() for address in addresses]
    parts.append(page.get_element_by_id(f"donnees-{NAME}").text.encode())
    assert sum(len(gzip.compress(part)) for part in parts) < 40_000
