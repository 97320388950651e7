"""Drives the slider for a tree's depth in Firefox, and holds what it shows against Python."""

import gzip

import numpy as np
import pytest
from lxml import html
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait
from sklearn.tree import DecisionTreeClassifier

from cours.simulations.regler import samples

NAME, PAGE = "curseur-profondeur", "chapters/regler.html"
IN_PAGE = """
const root = document.querySelector(".ix-figure");
const results = () => Object.fromEntries(
  [...root.querySelectorAll("[data-result]")].map((e) => [e.dataset.result, e.textContent]));
const set = (depth) => {
  const input = root.querySelector('[name="profondeur"]');
  input.value = depth;
  input.dispatchEvent(new Event("input"));
};
// The scores along a path, as a reader would work them out from the ticks at 0% and 100%.
const scores = (path) => {
  const ticks = [...root.querySelectorAll(".ix-tick.ix-end")].map((t) => t.getAttribute("y") - 4);
  return path.getAttribute("d").split("L").map((point) =>
    (point.split(",")[1] - ticks[0]) / (ticks.at(-1) - ticks[0]));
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


def fits(depth):
    """Each sample's scores at each age, then the true risk."""
    rows = samples()
    truth = rows.groupby("age")["risque"].first()
    tree = DecisionTreeClassifier(max_depth=depth, random_state=0)
    scores = [
        tree.fit(sample[["age"]], sample["absent"]).predict_proba(truth.index.to_frame())[:, 1]
        for _, sample in rows.groupby("echantillon")
    ]
    return np.array(scores), truth.to_numpy()


def test_bias_and_variance_match_scikit_learn_at_every_depth(visit):
    run = visit()
    for depth in range(1, 9):
        scores, truth = fits(depth)
        shown = run("set(arguments[0]); return results()", depth)
        expected = {
            "profondeur": depth,
            "biais": np.mean((scores.mean(axis=0) - truth) ** 2),
            "variance": scores.var(axis=0).mean(),
            "somme": np.mean((scores - truth) ** 2),
        }
        numbers = {name: float(text.replace(",", ".")) for name, text in shown.items()}
        assert numbers == pytest.approx(expected, abs=0.00051)
        assert "," in shown["somme"]


@pytest.mark.parametrize("depth", [1, 8])
def test_curves_are_the_first_fits_the_mean_of_all_and_the_true_risk(visit, depth):
    script = """set(arguments[0]);
        return ["fit", "second", "first"].map((kind) =>
          [...root.querySelectorAll(`path.ix-${kind}`)].map(scores))"""
    drawn, (mean,), (risk,) = visit()(script, depth)
    scores, truth = fits(depth)
    assert np.array(drawn) == pytest.approx(scores[:8], abs=0.002)
    assert np.array(mean) == pytest.approx(scores.mean(axis=0), abs=0.002)
    assert np.array(risk) == pytest.approx(truth, abs=0.002)


def test_the_legend_names_each_kind_of_line(visit):
    names = visit()(
        "return [...root.querySelector('.ix-legend').children].map((e) => e.textContent)"
    )
    assert names == ["un arbre", "moyenne des arbres", "vrai risque"]


def test_arrows_move_the_depth_and_the_variance_is_announced(visit, browser):
    run = visit()
    browser.find_element("css selector", ".ix-figure [name=profondeur]").send_keys(Keys.RIGHT * 2)
    shown = run("return results()")
    assert shown["profondeur"] == "3"
    status = "return root.querySelector('[role=status]').textContent"
    WebDriverWait(browser, 10, 0.1).until(lambda _: shown["variance"] in run(status))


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
    assert browser.find_element("css selector", f"#fig-{NAME} figcaption").is_displayed()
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
    assert len(addresses) == 3
    assert sum(len(gzip.compress(part)) for part in parts) < 40_000
