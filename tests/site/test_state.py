"""What a reader has set is found again after Back, after a reload and in a second tab."""

import pytest
from selenium.webdriver.support.wait import WebDriverWait

pytestmark = pytest.mark.both_browsers

CHAPTER, ELSEWHERE = "chapters/mesurer.html", "theme/vendor/licences.html"
# A page, and the controls to click or to step.
FIGURES = {
    "arbres": ["[name=valider]", "[name=descendre-droite]", "[name=age]", "[name=valider]"],
    "mesurer": ["[name=seuil]"],
    "voisins": ["[value=standardisees]", "[name=k]", "[name=aire]"],
    "logistique-bayes": ["[name=rayon]", "[name=pas]", "[name=seuil]"],
    "decider": ["[name=appel]", "[name=succes]"],
    "regler": ["[name=profondeur]"],
}
USE = """
for (const selector of arguments[0]) {
  const control = document.querySelector(`.ix-figure ${selector}`);
  if (control.type !== "range") control.click();
  else control.stepUp(2), control.dispatchEvent(new Event("input"));
}
"""
FIGURE = """
const all = (selector, read) => [...document.querySelectorAll(`.ix-figure ${selector}`)].map(read);
return [
  all("input:enabled", (input) => [input.value, input.checked]),
  all("[data-result]", (result) => result.textContent),
  all("path", (path) => path.getAttribute("d")),
];
"""
OPEN = "return [...document.querySelectorAll('.corrige')].map((fold) => fold.open)"
TOGGLE = """
const fold = document.querySelectorAll(".corrige")[arguments[0]];
fold.querySelector("summary").click();
return new Promise((done) => fold.addEventListener("toggle", () => done()));
"""
QUIZ_TOP = "return document.querySelector('.quiz').getBoundingClientRect().top"
CHOOSE = """
for (const control of ["#theme", "[role=tab]:nth-child(2)", ".reponse > summary"]) {
  document.querySelector(control).click();
}
"""
CHOICES = """
return [
  theme.isDark(),
  document.querySelector(".onglet.actif").dataset.nom,
  [...document.querySelectorAll("main details")].map((fold) => fold.open),
];
"""
WATCH = "() => addEventListener('pageshow', ({ persisted }) => (window.wasCached = persisted))"
# Either one keeps a page out of the back/forward cache, depending on the browser.
REFUSE_CACHE = """
addEventListener("unload", () => {});
return new Promise((held) => navigator.locks.request("", () => new Promise(() => held())));
"""


@pytest.fixture
def tab(browser):
    """A tab with no history, and nothing saved once it is closed."""
    first = browser.current_window_handle
    browser.switch_to.new_window("tab")
    browser.resize(1280, 900)
    browser.script.add_preload_script(WATCH, contexts=[browser.current_window_handle])
    browser.errors.clear()
    yield browser
    browser.execute_script("localStorage.clear()")
    browser.close()
    browser.switch_to.window(first)
    assert browser.errors == []


def until(tab, condition):
    WebDriverWait(tab, 20, 0.05).until(lambda _: condition())


def state(tab):
    return tab.execute_script(CHOICES), tab.execute_script(FIGURE)


def change_everything(tab):
    tab.execute_script(CHOOSE)
    tab.execute_script(USE, FIGURES["mesurer"])
    tab.execute_script(TOGGLE, 0)


def leave_and_return(tab, address, cached, meanwhile=lambda: None):
    if not cached:
        tab.execute_script(REFUSE_CACHE)
    tab.get(address)
    meanwhile()
    tab.back()
    until(tab, lambda: tab.execute_script("return 'wasCached' in window"))
    # On a busy machine, Firefox now and then does not cache a page that it may.
    if not (cached and tab.name == "firefox"):
        assert tab.execute_script("return wasCached") == cached


@pytest.mark.parametrize("cached", [True, False])
def test_back_shows_what_was_chosen_on_a_later_page(tab, server, cached):
    tab.get(server.url + CHAPTER)
    at_first, later = state(tab), []

    def choose():
        change_everything(tab)
        later.append(state(tab))

    leave_and_return(tab, f"{server.url}{CHAPTER}?encore", cached, choose)
    assert at_first[0][:2] == [False, "Python"] and later[0][0][:2] == [True, "R"]
    assert state(tab) == later[0]


@pytest.mark.parametrize("chapter", FIGURES)
def test_a_figure_keeps_its_controls_and_its_picture_until_a_restart(tab, server, chapter):
    tab.get(f"{server.url}chapters/{chapter}.html")
    at_first = tab.execute_script(FIGURE)
    tab.execute_script(USE, FIGURES[chapter])
    as_left = tab.execute_script(FIGURE)
    assert as_left != at_first
    for cached in (True, False):
        leave_and_return(tab, server.url + ELSEWHERE, cached)
        assert tab.execute_script(FIGURE) == as_left
    tab.refresh()
    assert tab.execute_script(FIGURE) == as_left
    tab.execute_script("document.querySelector('#recommencer button').click()")
    assert tab.execute_script(FIGURE) == at_first


def test_a_figure_survives_what_another_edition_saved(tab, server):
    tab.get(f"{server.url}chapters/arbres.html")
    at_first = tab.execute_script(FIGURE)
    for saved in ["{", "null", '{"work": {"now": {"tree": {"variable": "x"}}}}']:
        tab.execute_script("preferences.set('figure.explorateur', arguments[0])", saved)
        tab.refresh()
        assert tab.execute_script(FIGURE) == at_first, saved


def test_solutions_figures_and_a_restart_agree_in_two_tabs(tab, server):
    tab.get(server.url + CHAPTER)
    at_first = state(tab)
    tab.execute_script(TOGGLE, 0)
    first = tab.current_window_handle
    tab.switch_to.new_window("tab")
    tab.resize(1280, 900)
    tab.get(server.url + CHAPTER)
    tab.execute_script(TOGGLE, 0)
    tab.execute_script(TOGGLE, 1)
    tab.execute_script(USE, FIGURES["mesurer"])
    folds, figure = tab.execute_script(OPEN), tab.execute_script(FIGURE)
    second = tab.current_window_handle
    tab.switch_to.window(first)
    assert folds[:2] == [False, True]
    until(tab, lambda: (tab.execute_script(OPEN), tab.execute_script(FIGURE)) == (folds, figure))
    tab.find_element("css selector", "#recommencer button").click()
    tab.switch_to.window(second)
    until(tab, lambda: state(tab) == at_first)
    tab.close()
    tab.switch_to.window(first)


def test_a_restart_forgets_this_chapter_alone_and_can_be_undone(tab, server):
    tab.get(server.url + CHAPTER)
    button = tab.find_element("css selector", "#recommencer button")
    assert not button.is_displayed()
    (*_, folds), figure = state(tab)
    others = {"repli.arbres.html.quiz.0": "ouvert", "figure.explorateur": "{}", "code": "x = 1"}
    tab.execute_script(
        "for (const pair of arguments[0]) preferences.set(...pair)", [*others.items()]
    )
    change_everything(tab)
    as_left, afresh = state(tab), ([True, "R", folds], figure)

    top = "return arguments[0].getBoundingClientRect().top"
    tab.execute_script("arguments[0].scrollIntoView()", button)
    before = tab.execute_script(top, button)
    for label, expected in [("Recommencer", afresh), ("Annuler", as_left), ("Recommencer", afresh)]:
        assert button.text.startswith(label)
        button.click()
        assert state(tab) == expected
        assert tab.execute_script(top, button) == pytest.approx(before, abs=3)
    kept = tab.execute_script("return { ...localStorage }")
    kept.pop("classification.lecture", None)
    others |= {"theme": "dark", "langage": "R"}
    assert kept == {f"classification.{name}": value for name, value in others.items()}

    # Undoing now would drop the new work.
    tab.execute_script(TOGGLE, 1)
    assert button.text.startswith("Recommencer")


@pytest.mark.parametrize(("width", "cached"), [(1280, False), (360, False), (1280, True)])
def test_solutions_and_the_place_survive_back_and_a_reload(tab, server, width, cached):
    tab.resize(width, 800)
    tab.get(f"{server.url}{CHAPTER}#sec-roc")
    for rank in (0, 2):
        tab.execute_script(TOGGLE, rank)
    tab.execute_script("return document.fonts.ready.then(() => null)")
    tab.execute_script("document.querySelector('.quiz').scrollIntoView()")
    folds, top = tab.execute_script(OPEN), tab.execute_script(QUIZ_TOP)
    for come_back in (lambda: leave_and_return(tab, server.url + ELSEWHERE, cached), tab.refresh):
        come_back()
        assert tab.execute_script(OPEN) == folds
        until(tab, lambda: abs(tab.execute_script(QUIZ_TOP) - top) < 3)
