"""Drives the interactive figures in a browser, and holds what they show against Python."""

import gzip
import re
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from lxml import html
from scipy.stats import entropy
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.support.wait import WebDriverWait
from sklearn import metrics
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from figures.interactif import couts, seuil, voisins

DATA = Path(__file__).resolve().parents[2] / "donnees"
PAGES = {
    "explorateur": "chapters/arbres.html",
    "curseur-seuil": "chapters/mesurer.html",
    "roc-a-la-main": "chapters/mesurer.html",
    "curseur-voisins": "chapters/voisins.html",
    "curseur-logistique": "chapters/logistique-bayes.html",
    "curseur-couts": "chapters/decider.html",
}
POINTERS = ["mouse", "touch"]
FRENCH_NUMBER = re.compile(r"(−?\d{1,3}(?:\u202f\d{3})*)(?:,(\d+))?(?:\u202f([%€]))?")
# A figure sees its final width in one frame, and draws itself again in the next.
UNTIL_REDRAWN = """
const frame = () => new Promise((done) => requestAnimationFrame(() => done()));
return document.fonts.ready.then(frame).then(frame).then(frame).then(() => null);
"""
IN_PAGE = """
const results = () => Object.fromEntries(
  [...root.querySelectorAll("[data-result]")].map((e) => [e.dataset.result, e.textContent]));
const set = (name, value) => {
  const input = root.querySelector(`[name="${name}"]`);
  if (input.type !== "range") return input.click();
  input.value = value;
  input.dispatchEvent(new Event("input"));
};
// Pixels from data units and back, as a reader would work them out from the tick labels.
const axis = (chart, direction) => {
  const [first, ...others] = root.querySelectorAll(
    `[data-chart="${chart}"] .ix-tick.ix-${direction === "x" ? "middle" : "end"}`);
  const [[v0, p0], [v1, p1]] = [first, others.at(-1)].map((tick) => [
    Number(tick.textContent.replace(",", ".").replace("−", "-").replace(/[^\\d.-]/g, "")),
    tick.getAttribute(direction) - (direction === "y" ? 4 : 0)]);
  const slope = (p1 - p0) / (v1 - v0);
  return { pixel: (v) => p0 + (v - v0) * slope, value: (p) => v0 + (p - p0) / slope };
};
"""


class Figure:
    def __init__(self, browser, name=None):
        """The interactive figure of this name, or else the page's first."""
        self.browser = browser
        self.selector = f"#fig-{name} .ix-figure" if name else ".ix-figure"

    def run(self, script, *arguments):
        root = f"const root = document.querySelector('{self.selector}');"
        return self.browser.execute_script(root + IN_PAGE + script, *arguments)

    def results(self):
        return self.run("return results()")

    def sweep(self, settings):
        """The results after each of many settings, in one round trip."""
        script = "return arguments[0].map((s) => (s.forEach((pair) => set(...pair)), results()))"
        return self.run(script, [list(setting.items()) for setting in settings])

    def control(self, name):
        return self.browser.find_element("css selector", f"{self.selector} [name='{name}']")

    def _gesture(self, pointer, points):
        actions = ActionBuilder(self.browser, mouse=PointerInput(pointer, pointer), duration=30)
        first, *others = [(round(x), round(y)) for x, y in points]
        actions.pointer_action.move_to_location(*first).pointer_down()
        for point in others:
            actions.pointer_action.move_to_location(*point)
        actions.pointer_action.pointer_up()
        actions.perform()

    def _box(self, selector):
        return self.run(
            """const element = root.querySelector(arguments[0]);
            element.scrollIntoView({ block: "center", behavior: "instant" });
            return element.getBoundingClientRect().toJSON()""",
            selector,
        )

    def press(self, pointer, selector, across=0.5):
        box = self._box(selector)
        point = (box["x"] + across * box["width"], box["y"] + box["height"] / 2)
        self._gesture(pointer, [point])

    def click(self, *names, pointer="mouse"):
        for name in names:
            self.press(pointer, f"[name='{name}']")

    def drag(self, pointer, chart, *points):
        """Through points in the chart's units, at mid-height if y is None. One point is a tap."""
        box = self._box(f"[data-chart='{chart}']")
        pixels = self.run(
            """const [x, y] = ["x", "y"].map((direction) => axis(arguments[0], direction));
            return arguments[1].map((point) =>
              [x.pixel(point[0]), point[1] === null ? arguments[2] : y.pixel(point[1])])""",
            chart,
            points,
            box["height"] / 2,
        )
        self._gesture(pointer, [(box["x"] + x, box["y"] + y) for x, y in pixels])

    def dot(self, chart):
        return self.run(
            """const dot = root.querySelector(`[data-chart="${arguments[0]}"] .ix-dot`);
            return ["x", "y"].map((d) => axis(arguments[0], d).value(dot.getAttribute(`c${d}`)))""",
            chart,
        )

    def type(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def tab_to(self, name):
        """From the top of the figure, with the Tab key alone."""
        self.run("root.tabIndex = -1; root.focus()")
        for _ in range(20):
            self.type(Keys.TAB)
            if self.run("return document.activeElement.name") == name:
                return
        pytest.fail(f"the Tab key never reaches {name}")

    def wait_for_announcement(self, words):
        status = "return root.querySelector('[role=status]').textContent"
        WebDriverWait(self.browser, 10, 0.1).until(lambda _: words in self.run(status))


@pytest.fixture
def visit(browser, server):
    def open_figure(name, width=1280, base=server.url):
        browser.resize(width, 900)
        browser.get(base + PAGES[name])
        browser.execute_script(UNTIL_REDRAWN)
        return Figure(browser, name)

    browser.errors.clear()
    yield open_figure
    browser.execute_script("localStorage.clear()")
    browser.resize(1280, 900)
    assert browser.errors == []


def number(text):
    """A number written the French way, and half a unit of its last digit."""
    match = FRENCH_NUMBER.fullmatch(text)
    assert match, f"{text!r} is not a French number"
    whole, decimals = match[1].replace("\u202f", "").replace("−", "-"), match[2] or ""
    unit = 0.01 if match[3] == "%" else 1
    return float(f"{whole}.{decimals}0") * unit, 0.5 * 10 ** -len(decimals) * unit


def assert_shows(results, expected):
    for name, value in expected.items():
        shown, rounding = number(results[name])
        assert abs(shown - value) <= rounding + 1e-7, f"{name} reads {results[name]}, not {value}"


# What they all share


@pytest.mark.parametrize("name", PAGES)
def test_figure_fits_a_phone_and_passes_axe_in_both_themes(visit, name):
    figure = visit(name, width=360)
    if name == "explorateur":
        figure.click("valider", "descendre-droite", "meilleure", "valider")
        figure.press("mouse", "summary")
    sticking_out = """const frame = root.getBoundingClientRect();
        return [...root.querySelectorAll(":not(.ix-unseen *)")].filter((element) => {
          const box = element.getBoundingClientRect();
          return box.width && (box.left < frame.left - 1 || box.right > frame.right + 1);
        }).map((element) => element.outerHTML.slice(0, 80))"""
    assert figure.run(sticking_out) == []
    assert figure.run("return root.getBoundingClientRect().right") <= 360

    figure.browser.load_axe()
    audit = """theme.setDark(arguments[0]);
        return axe.run(root).then(({ violations }) => [
          getComputedStyle(root).color,
          violations.flatMap((rule) => rule.nodes.map((node) => `${rule.id}: ${node.html}`))])"""
    (ink, faults), (dark_ink, dark_faults) = (figure.run(audit, dark) for dark in (False, True))
    assert ink != dark_ink
    assert faults + dark_faults == []


@pytest.mark.parametrize("name", PAGES)
def test_figure_replaces_its_static_twin_even_from_a_file(visit, site_dir, name):
    figure = visit(name, base=f"{site_dir.resolve().as_uri()}/")
    find = figure.browser.find_element
    assert find("css selector", f"#fig-{name} .ix-chart svg").is_displayed()
    assert find("css selector", f"#fig-{name} figcaption").is_displayed()
    assert not find("css selector", f"#fig-{name} img").is_displayed()


@pytest.mark.parametrize("name", PAGES)
def test_page_has_a_fallback_and_gains_under_40_kb(site_dir, name):
    path = site_dir / PAGES[name]
    page = html.fromstring(path.read_text("utf-8"))
    (image,) = page.xpath(f"//*[@id='fig-{name}']//img")
    assert image.get("alt")
    assert (path.parent / image.get("src")).is_file()

    addresses = [a for a in page.xpath("//script/@src | //link/@href") if "/interactif/" in a]
    parts = [(path.parent / address).read_bytes() for address in addresses]
    parts.append(page.get_element_by_id(f"donnees-{name}").text.encode())
    assert len(addresses) >= 3
    assert sum(len(gzip.compress(part)) for part in parts) < 40_000


# The split explorer


@pytest.fixture(scope="module")
def titanic(site_dir):
    rows = pd.read_csv(DATA / "titanic.csv")
    family = rows.fratrie_conjoint + rows.parents_enfants + 1
    return rows.assign(age=rows.age.fillna(rows.age.median()), famille=family)


def split_of(rows, left):
    expected = {"gain": metrics.mutual_info_score(rows.survie, left) / np.log(2)}
    for name, group in {"parent": rows, "gauche": rows[left], "droite": rows[~left]}.items():
        expected[f"{name}-n"] = len(group)
        expected[f"{name}-survie"] = group.survie.mean()
        expected[f"{name}-entropie"] = entropy(group.survie.value_counts(), base=2)
    return expected


def thresholds(column):
    values = np.unique(column)
    return (values[1:] + values[:-1]) / 2


def threshold_in(results):
    return number(results["gauche"].partition("≤ ")[2])[0]


@pytest.mark.parametrize(
    ("clicks", "query"),
    [
        ("", "age > 0"),
        ("sexe-femme valider descendre-gauche", "sexe == 'femme'"),
        ("sexe-femme valider descendre-droite", "sexe == 'homme'"),
        (
            "sexe-homme valider descendre-droite classe-2 valider descendre-droite",
            "sexe == 'homme' and classe != 2",
        ),
    ],
)
def test_explorer_agrees_with_python_on_every_candidate_split(visit, titanic, clicks, query):
    figure, rows = visit("explorateur"), titanic.query(query)
    figure.click(*clicks.split())
    for variable in ("sexe", "classe"):
        for value in titanic[variable].unique():
            name, left = f"{variable}-{value}", rows[variable] == value
            assert figure.control(name).is_enabled() == (0 < left.sum() < len(rows))
            if figure.control(name).is_enabled():
                if value == rows[variable].max():
                    left = ~left
                assert_shows(figure.sweep([{name: None}])[0], split_of(rows, left))
    for variable in ("age", "famille"):
        cuts = thresholds(rows[variable])
        assert int(figure.control(variable).get_attribute("max")) == len(cuts) - 1
        shown = figure.sweep([{variable: index} for index in range(len(cuts))])
        for cut, results in zip(cuts, shown, strict=True):
            assert threshold_in(results) == pytest.approx(cut)
            assert_shows(results, split_of(rows, rows[variable] <= cut))


@pytest.mark.parametrize("pointer", POINTERS)
def test_pointer_builds_the_reported_tree(visit, titanic, pointer):
    figure = visit("explorateur", width=360 if pointer == "touch" else 1280)
    steps = "sexe-femme valider descendre-gauche classe-3 valider remonter descendre-droite"
    figure.click(*steps.split(), pointer=pointer)
    assert figure.results()["groupe"] == "tous › hommes"
    figure.drag(pointer, "age", (60, 0), (30, 0), (7.5, 0))
    assert figure.results()["gauche"] == "âge ≤ 7,5"
    figure.click("age−", "valider", pointer=pointer)

    results, men = figure.results(), titanic.query("sexe == 'homme'")
    assert_shows(results, split_of(men, men.age <= 6.5))
    assert results["coupures"] == "3 coupures"
    assert_shows(results, {"vous-gain": 0.312, "algorithme-gain": 0.313})
    assert_shows(results, {"vous-exactitude": 709 / 891, "algorithme-exactitude": 701 / 891})


def test_keyboard_alone_builds_a_tree_and_hears_it(visit, titanic):
    figure = visit("explorateur")
    for name in ("sexe-femme", "valider", "descendre-droite"):
        figure.tab_to(name)
        figure.type(Keys.ENTER)
    assert figure.run("return document.activeElement.textContent").endswith("tous › hommes")
    figure.tab_to("famille")
    figure.type(Keys.RIGHT, Keys.HOME, Keys.RIGHT, Keys.RIGHT, Keys.RIGHT)
    results, men = figure.results(), titanic.query("sexe == 'homme'")
    assert_shows(results, split_of(men, men.famille <= 4.5))
    assert figure.control("famille").get_attribute("aria-valuetext") == "famille ≤ 4,5"
    figure.wait_for_announcement(f"Gain {results['gain']} bit")
    figure.tab_to("valider")
    figure.type(Keys.SPACE)
    figure.wait_for_announcement(f"Votre arbre : gain total {figure.results()['vous-gain']}")
    assert figure.results()["coupures"] == "2 coupures"


def test_a_finger_that_scrolls_past_a_chart_chooses_nothing(visit):
    figure = visit("explorateur", width=360)
    before = figure.results()
    figure.drag("touch", "age", (20, 0), (20, 150), (20, 280))
    assert figure.results() == before


def test_scores_match_scikit_learn_for_as_many_splits(visit, titanic):
    figure = visit("explorateur")
    columns = titanic[["sexe", "classe", "age", "famille"]]
    features = pd.get_dummies(columns, columns=["sexe", "classe"])
    rows, leaves = titanic, np.zeros(len(titanic))

    def scores(name, leaves):
        majority = titanic.survie.groupby(leaves).transform("mean") > 0.5
        return {
            f"{name}-gain": metrics.mutual_info_score(titanic.survie, leaves) / np.log(2),
            f"{name}-exactitude": metrics.accuracy_score(titanic.survie, majority),
        }

    for count in range(1, 11):
        cut = thresholds(rows.age)[-8]
        index = len(thresholds(rows.age)) - 8
        (results,) = figure.sweep([{"age": index, "valider": None, "descendre-gauche": None}])
        leaves[rows.index[rows.age > cut]] = count
        rows = rows[rows.age <= cut]
        tree = DecisionTreeClassifier(criterion="entropy", max_leaf_nodes=count + 1, random_state=0)
        greedy = tree.fit(features, titanic.survie).apply(features)
        assert_shows(results, scores("vous", leaves.astype(int)) | scores("algorithme", greedy))


def test_replacing_or_removing_a_split_drops_what_was_below_it(visit):
    figure = visit("explorateur")
    figure.click("valider", "descendre-gauche", "meilleure", "valider", "remonter")
    assert figure.results()["coupures"] == "2 coupures"
    figure.click("meilleure", "valider")
    assert figure.results()["gauche"] == "femmes"
    assert_shows(figure.results(), {"vous-gain": 0.218})
    figure.click("classe-3", "valider")
    assert figure.results()["coupures"] == "1 coupure"
    figure.press("mouse", ".ix-outline li li + li button")
    assert figure.results()["groupe"] == "tous › 3e classe"
    figure.click("recommencer")
    assert figure.results()["groupe"] == "tous"
    assert_shows(figure.results(), {"vous-gain": 0, "vous-exactitude": 549 / 891})


TWO_SPLITS = ("sexe-femme", "valider", "descendre-gauche", "classe-3", "valider", "remonter")


def test_the_other_side_of_a_split_is_that_split(visit):
    figure = visit("explorateur")
    figure.click(*TWO_SPLITS)
    before = figure.results()
    figure.click("sexe-homme", "valider")
    assert figure.results() == before


def test_a_double_click_validates_once(visit):
    figure = visit("explorateur")
    figure.click("valider", "valider")
    assert figure.results()["coupures"] == "1 coupure"
    figure.click("annuler")
    assert figure.results()["coupures"] == "0 coupure"


@pytest.mark.both_browsers
@pytest.mark.parametrize(
    ("name", "warning"),
    [("valider", "les 2 coupures"), ("retirer", "les 2 coupures"), ("recommencer", "Tout")],
)
def test_what_drops_work_says_so_and_can_be_undone_even_after_a_reload(visit, name, warning):
    figure = visit("explorateur")
    figure.click(*TWO_SPLITS, "classe-1")
    before = figure.results()
    assert warning in figure.control(name).text
    figure.click(name)
    after = figure.results()
    figure.browser.refresh()
    figure.click("annuler")
    assert figure.results() == before != after
    figure.click("retablir")
    assert figure.results() == after


def test_the_explorer_opens_as_in_the_text_with_a_line_that_gives_its_gain(visit):
    results = visit("explorateur").results()
    assert results["droite"] == "3e classe"
    numbers = re.findall(r"[\d.]+", results["calcul"].replace(",", "."))
    parent, n_left, n, left, n_right, _, right = map(float, numbers)
    assert_shows(results, {"gain": parent - (n_left * left + n_right * right) / n})


def test_a_lone_passenger_cannot_be_split(visit):
    figure = visit("explorateur")
    figure.sweep([{"age": 0, "valider": None, "descendre-gauche": None}])
    figure.drag("mouse", "age", (30, 0))
    assert_shows(figure.results(), {"parent-n": 1, "parent-entropie": 0})
    for name in ("sexe-homme", "classe-3", "age", "famille", "valider", "meilleure"):
        assert not figure.control(name).is_enabled()


# The threshold slider


def screening(threshold):
    healthy, sick = seuil.scores()
    truth = np.repeat([0, 1], [len(healthy), len(sick)])
    flagged = np.concatenate([healthy, sick]) >= threshold
    cells = metrics.confusion_matrix(truth, flagged).ravel()
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(
        truth, flagged, zero_division=np.nan
    )
    return dict(zip(["vn", "fp", "fn", "vp"], cells, strict=True)) | {
        "rappel": recall[1],
        "specificite": recall[0],
        "precision": precision[1],
        "f1": f1[1],
        "exactitude": metrics.accuracy_score(truth, flagged),
    }


def threshold_of(figure):
    return figure.control("seuil").get_property("valueAsNumber")


def test_matrix_and_metrics_match_scikit_learn_at_every_threshold(visit):
    shown = visit("curseur-seuil").sweep([{"seuil": step / 100} for step in range(101)])
    for step, results in enumerate(shown):
        expected = screening(step / 100)
        if np.isnan(expected["precision"]):
            assert results["precision"] == "indéfinie"
            del expected["precision"]
        assert_shows(results, expected)
    assert shown[-1]["precision"] == "indéfinie"


@pytest.mark.parametrize("pointer", POINTERS)
def test_dragging_the_threshold_moves_the_point_on_both_curves(visit, pointer):
    figure, expected = visit("curseur-seuil"), screening(0.3)
    figure.drag(pointer, "scores", (0.5, None), (0.4, None), (0.3, None))
    assert_shows(figure.results(), expected)
    assert figure.dot("roc") == pytest.approx([1 - expected["specificite"], expected["rappel"]])
    assert figure.dot("pr") == pytest.approx([expected["rappel"], expected["precision"]])

    target = screening(0.6)
    figure.drag(pointer, "pr", (target["rappel"], target["precision"]))
    assert threshold_of(figure) == 0.6


def test_a_finger_moves_the_threshold_by_one_step(visit):
    figure = visit("curseur-seuil", width=360)
    figure.click("seuil+", "seuil+", "seuil−", pointer="touch")
    assert threshold_of(figure) == 0.51
    assert_shows(figure.results(), screening(0.51))


def test_arrows_move_the_threshold_and_the_matrix_is_announced(visit):
    figure, expected = visit("curseur-seuil"), screening(0.48)
    figure.tab_to("seuil")
    figure.type(Keys.LEFT, Keys.LEFT)
    assert_shows(figure.results(), expected)
    figure.wait_for_announcement(f"malades manqués : {expected['fn']}")


# The slider for k


@pytest.fixture(scope="module")
def neighbours(site_dir):
    """neighbours(k, scaled) is scikit-learn's model, and its accuracy on every third row."""
    rows = pd.read_csv(DATA / "cancer.csv")
    features, target = rows[["aire_max", "rugosite_max"]].to_numpy(), rows.malin.to_numpy()
    held = rows.index % 3 == 2

    def fit(k, scaled):
        scaler = StandardScaler(with_mean=scaled, with_std=scaled)
        model = make_pipeline(scaler, KNeighborsClassifier(k, algorithm="kd_tree"))
        model.fit(features[~held], target[~held])
        return model, model.score(features[held], target[held])

    return fit


def expected_vote(figure, model, k):
    point = [figure.control(name).get_property("valueAsNumber") for name in ("aire", "rugosite")]
    shares = model.predict_proba([point])[0]
    return f"{['bénigne', 'maligne'][shares.argmax()]} ({round(shares.max() * k)} voix sur {k})"


def test_accuracy_matches_scikit_learn_for_every_k(visit, neighbours):
    shown = visit("curseur-voisins").sweep([{"k": i} for i in range(len(voisins.CHOICES))])
    for k, results in zip(voisins.CHOICES, shown, strict=True):
        raw, scaled = (neighbours(k, scaled)[1] for scaled in (False, True))
        assert_shows(results, {"k": k, "brutes": raw, "standardisees": scaled})
    assert shown[-1]["brutes"] == shown[-1]["standardisees"] == shown[-1]["baseline"]


@pytest.mark.parametrize("scale", ["brutes", "standardisees"])
def test_painted_region_is_where_scikit_learn_predicts_malignant(visit, neighbours, scale):
    figure = visit("curseur-voisins")
    figure.press("mouse", f"[value={scale}]")
    points = np.random.default_rng(0).uniform([300, 0.07], [1500, 0.22], (500, 2))
    painted = """set("k", arguments[0]);
        const [x, y] = [axis("plan", "x"), axis("plan", "y")];
        return arguments[1].map(([a, b]) =>
          root.querySelector("path.ix-zone").isPointInFill(new DOMPoint(x.pixel(a), y.pixel(b))))"""
    for k in (1, 15, 195, 379):
        inside = figure.run(painted, voisins.CHOICES.index(k), points.tolist())
        predicted = neighbours(k, scale == "standardisees")[0].predict(points)
        # The boundary is traced on a grid, so a point right beside it may fall on either side.
        assert (predicted == inside).mean() > 0.98


@pytest.mark.parametrize("pointer", POINTERS)
def test_new_tumour_gets_the_vote_of_scikit_learn(visit, neighbours, pointer):
    figure = visit("curseur-voisins")
    figure.drag(pointer, "plan", (900, 0.1))
    assert figure.control("aire").get_property("valueAsNumber") == 900
    assert figure.results()["vote"] == expected_vote(figure, neighbours(15, False)[0], 15)
    figure.press(pointer, "[value=standardisees]")
    figure.press(pointer, "[name=k]", across=0.8)
    k = int(figure.results()["k"])
    assert k > 15
    assert figure.results()["vote"] == expected_vote(figure, neighbours(k, True)[0], k)


def test_keyboard_sets_k_the_scale_and_the_new_tumour(visit, neighbours):
    figure = visit("curseur-voisins")
    for name in ("k", "echelle"):
        figure.tab_to(name)
        figure.type(Keys.RIGHT)
    figure.tab_to("aire")
    figure.type(Keys.RIGHT * 3, Keys.DOWN * 20)
    assert figure.control("aire").get_attribute("aria-valuetext") == "730"
    assert figure.control("rugosite").get_attribute("aria-valuetext") == "0,16"
    vote = expected_vote(figure, neighbours(21, True)[0], 21)
    assert figure.results()["vote"] == vote
    figure.wait_for_announcement(vote)


# The cost sliders


def campaign(call, slot, success):
    """Appointment by appointment, with no threshold for the best rule: call unless it loses."""
    steps = np.repeat(np.arange(1001), couts.counts())
    worth = (steps * slot * success - call * 100_000) / 100_000
    threshold = 100 * call / (slot * success)
    expected = {"seuil": threshold} if threshold <= 1 else {}
    rules = {"meilleur": worth >= 0, "moitie": steps >= 500, "tous": steps >= 0}
    for name, called in rules.items():
        expected |= {f"{name}-appels": called.sum(), f"{name}-gain": worth[called].sum()}
    return expected


def costs_of(figure):
    names = ("appel", "creneau", "succes")
    return [figure.control(name).get_property("valueAsNumber") for name in names]


def test_threshold_and_gains_match_python_across_the_costs(visit):
    settings = list(product([0.5, 2, 4, 15], [10, 50, 85, 200], [5, 30, 55, 100]))
    names = ("appel", "creneau", "succes")
    shown = visit("curseur-couts").sweep([dict(zip(names, s, strict=True)) for s in settings])
    for setting, results in zip(settings, shown, strict=True):
        assert_shows(results, campaign(*setting))
    assert shown[settings.index((2, 50, 30))]["seuil"] == "0,133"


def test_a_call_that_can_never_pay_gives_no_threshold(visit):
    figure = visit("curseur-couts", width=360)
    (results,) = figure.sweep([{"appel": 15, "creneau": 10, "succes": 5}])
    assert (results["seuil"], results["meilleur-appels"]) == ("aucun", "0")
    figure.wait_for_announcement("Meilleur seuil : aucun")
    (results,) = figure.sweep([{"succes": 100, "creneau": 15}])
    assert results["seuil"] == "1,000"


def test_losses_are_not_filled_like_gains(visit):
    fills = "return [...root.querySelectorAll('path.ix-area')].map((a) => getComputedStyle(a).fill)"
    assert len(set(visit("curseur-couts").run(fills))) == 2


def test_default_costs_leave_the_closing_exercise_unspoilt(visit):
    figure = visit("curseur-couts")
    call, slot, success = costs_of(figure)
    assert 100 * call / (slot * success) != pytest.approx(2 / 15, abs=0.01)
    expected = campaign(call, slot, success)
    assert_shows(figure.results(), expected)
    assert figure.dot("gains") == pytest.approx([expected["seuil"], expected["meilleur-gain"]])


@pytest.mark.parametrize("device", [*POINTERS, "keyboard"])
def test_each_cost_can_be_set_with_any_device(visit, device):
    figure = visit("curseur-couts")
    before = costs_of(figure)
    for name in ("appel", "creneau", "succes"):
        if device == "keyboard":
            figure.tab_to(name)
            figure.type(Keys.RIGHT)
        else:
            figure.press(device, f"[name={name}]", across=0.7)
    after = costs_of(figure)
    assert all(new > old for new, old in zip(after, before, strict=True))
    assert_shows(figure.results(), campaign(*after))
    figure.wait_for_announcement(f"Meilleur seuil : {figure.results()['seuil']}")
