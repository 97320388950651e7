"""The workshops in a browser, with the site's own Python and R."""

import re

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from cours.workshops import workshops

PAGE, WORKSHOP = "chapters/apprendre.html", "apprendre-atelier-baseline"
LANGUAGES = ["Python", "R"]
PATIENCE = 120

# As another tab would, which needs no editor.
TRY = """
const [id, language, code, done] = arguments;
preferences.set(`atelier.${id}.${language.toLowerCase()}`, code);
dispatchEvent(new Event("storage"));
const panel = document.querySelector(`#${id} .depart [data-nom=${language}]`);
const run = panel.querySelector(".executer");
run.click();
const text = (selector) => panel.querySelector(selector)?.textContent ?? "";
const look = () => run.getAttribute("aria-disabled") === "true" ? setTimeout(look, 5) : done(
  { tone: panel.querySelector(".bilan").dataset.ton, said: text(".bilan"), mistake: text(".diagnostic"), output: text(".sortie") }
);
look();
"""
# Every workshop of the book on one page, so that each language is loaded once.
GATHER = """
const [html, done] = arguments;
Object.assign(document.querySelector(".atelier"), { id: "remplace", className: "", hidden: true });
document.querySelector("main").insertAdjacentHTML("beforeend", html);
const src = document.querySelector("script[src$='bench.js']").src;
document.head.append(Object.assign(document.createElement("script"), { src, onload: () => done() }));
"""
RUN_AXE = """
const [id, done] = arguments;
axe.run(`#${id}`).then(({ violations }) => done(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)));
"""


class Reader:
    def __init__(self, browser, url, language):
        self.browser, self.language = browser, language
        browser.set_script_timeout(PATIENCE)
        browser.get(url)
        browser.execute_script("localStorage.clear()")
        browser.execute_script("preferences.set('langage', arguments[0])", language)
        self.reload()

    def reload(self):
        self.browser.refresh()
        self.browser.errors.clear()

    def one(self, selector):
        where = f"#{WORKSHOP} .depart [data-nom={self.language}] {selector}"
        return self.browser.find_element("css selector", where)

    def until(self, condition):
        return WebDriverWait(self.browser, PATIENCE, 0.05).until(lambda _: condition())

    def editor(self):
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", self.one(""))
        return self.until(lambda: self.one(".cm-content"))

    def press(self, *keys, holding=None):
        chain = ActionChains(self.browser)
        if holding:
            chain.key_down(holding).send_keys(*keys).key_up(holding).perform()
        else:
            chain.send_keys(*keys).perform()

    def write(self, text):
        self.editor().click()
        self.press("a", holding=Keys.CONTROL)
        self.press(text)
        self.until(lambda: self.editor().text == text)

    def tries(self, code, workshop=WORKSHOP):
        return self.browser.execute_async_script(TRY, workshop, self.language, code)


@pytest.fixture
def opened(browser, server):
    yield lambda language="Python", url=server.url + PAGE: Reader(browser, url, language)
    browser.execute_script("localStorage.clear()")
    browser.resize(1280, 900)


@pytest.fixture(scope="module")
def written(book):
    return {each.id: each for chapter in book.chapters for each in workshops(chapter, book)}


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_solution_passes_and_each_starter_and_mistake_fails_with_its_message(
    opened, browser, server, on_site, written, language
):
    assert on_site.keys() == written.keys()
    reader = opened(language)
    browser.execute_async_script(GATHER, "".join(map(str, on_site.values())))
    server.requests.clear()
    for name, workshop in written.items():
        version = workshop.versions[language.lower()]
        starter = reader.tries("", name)
        assert (starter["tone"], starter["mistake"]) == ("faux", ""), name
        assert "ne renvoie rien" in starter["said"], name
        messages = [item.get_text() for item in on_site[name].select(".erreurs li")]
        for code, message in zip(version.mistakes, messages, strict=True):
            verdict = reader.tries(code, name)
            assert (verdict["tone"], verdict["mistake"]) == ("faux", message), name
        assert reader.tries(version.solution, name)["tone"] == "juste", name
    assert [path for path, status in server.requests if status >= 400] == []
    assert browser.errors == []


@pytest.mark.both_browsers
@pytest.mark.parametrize(
    ("language", "printing", "failing", "unparsed", "loop", "flood"),
    [
        (
            "Python",
            "x = 1\nprint('<b>é</b>', end='')",
            "def f():\n    a = 1\n    return a + inconnu\nf()",
            "a = 1\nb = 2 +* 3",
            "while True: pass",
            "while True: print('encore')",
        ),
        (
            "R",
            "x <- 1\ncat('<b>é</b>')",
            "f <- function() {\n  a <- 1\n  a + inconnu\n}\nf()",
            "a <- 1\nb <- 2 +* 3",
            "repeat {}",
            "repeat print('encore')",
        ),
    ],
    ids=LANGUAGES,
)
def test_a_reader_gets_through_a_failed_download_errors_and_endless_loops(
    opened, written, server, monkeypatch, language, printing, failing, unparsed, loop, flood
):
    reader = opened(language)
    with monkeypatch.context() as offline:
        handler = server.RequestHandlerClass.func
        served = handler.translate_path
        offline.setattr(handler, "translate_path", lambda s, p: served(s, p.replace(".wasm", ".x")))
        # A copy in the browser's cache would hide the failure.
        reader.browser.execute_script(
            "const get = fetch; window.fetch = (url, more) => get(url, { ...more, cache: 'no-cache' })"
        )
        assert "Le chargement a échoué" in reader.tries(printing)["said"]

    reader.browser.execute_script(
        "new MutationObserver(() => (window.progressed ||= arguments[0].value > 0 && !arguments[0].hidden))"
        ".observe(arguments[0], { attributes: true })",
        reader.one("progress"),
    )
    verdict = reader.tries(printing)
    assert reader.browser.execute_script("return window.progressed")
    assert verdict["output"] == "<b>é</b>"
    assert "noter_baseline" in verdict["said"]
    # Each run starts afresh.
    assert re.match("Ligne 1 : .*'x'", reader.tries("x")["output"])
    assert re.match("Ligne 3 : .*inconnu", reader.tries(failing)["output"])
    assert reader.tries(unparsed)["output"].startswith("Ligne 2 : ")

    reader.write(loop)
    reader.press(Keys.ENTER, holding=Keys.CONTROL)
    reader.until(lambda: reader.one(".bilan").text == "Exécution…")
    reader.one(".arreter").click()
    reader.until(lambda: "arrêtée" in reader.one(".bilan").text)
    assert reader.editor().text == loop
    assert reader.browser.switch_to.active_element == reader.one(".executer")

    assert "trop de texte" in reader.tries(flood)["said"]
    solution = written[WORKSHOP].versions[language.lower()].solution
    assert reader.tries(solution)["tone"] == "juste"


def test_a_right_answer_may_be_a_numpy_column_or_row(opened, written):
    reader, version = opened(), written[WORKSHOP].versions["python"]
    for shape in ("(-1, 1)", "-1"):
        wrapped = f"lambda *a, f={version.function}: np.reshape(f(*a), {shape})"
        code = f"import numpy as np\n{version.solution}\n{version.function} = {wrapped}"
        assert reader.tries(code)["tone"] == "juste"


def test_hints_come_one_at_a_time_then_the_solution(opened, browser):
    opened().editor()
    folds = browser.find_elements("css selector", f"#{WORKSHOP} > details > summary")
    for seen, fold in enumerate(folds, 1):
        assert [each.is_displayed() for each in folds] == [n < seen for n in range(len(folds))]
        fold.click()
    assert [fold.text for fold in folds[1:]] == ["Indice 2 sur 2", "Corrigé de l’atelier 1.1"]


def test_opened_from_the_disk_the_page_edits_and_says_how_to_serve_it(opened, site_dir):
    reader = opened(url=(site_dir / PAGE).as_uri())
    reader.write("a = 1")
    reader.one(".executer").click()
    assert "python3 -m http.server" in reader.one(".bilan").text


def test_the_editor_and_the_runtimes_wait_until_they_are_needed(opened, browser):
    def loaded():
        names = browser.execute_script("return performance.getEntries().map((e) => e.name)")
        return set(re.findall("editeur|moteurs|pyodide|webr", " ".join(names)))

    reader = opened()
    assert loaded() == set()
    reader.editor()
    assert loaded() == {"editeur"}


def test_a_verdict_is_accessible_in_both_themes_and_fits_a_phone(opened, browser, written):
    reader = opened("R")
    reader.editor()
    version = written[WORKSHOP].versions["r"]
    assert reader.tries(f"{version.mistakes[0]}\nprint('texte')\nstop('panne')")["mistake"]
    browser.load_axe()
    for is_dark, width in ((False, 1280), (True, 360)):
        browser.resize(width, 900)
        browser.execute_script("theme.setDark(arguments[0])", is_dark)
        reader.editor()
        assert browser.execute_async_script(RUN_AXE, WORKSHOP) == []
        page = browser.find_element("tag name", "html")
        assert page.get_property("scrollWidth") == page.get_property("clientWidth")


def test_search_gives_away_no_hint_solution_or_mistake(site_dir, on_site):
    index = (site_dir / "recherche.js").read_text(encoding="utf-8")
    for workshop in on_site.values():
        assert " ".join(workshop.select_one(".titre").get_text().split()) in index
        secrets = workshop.select(".indice .contenu, .erreurs li, .corrige-atelier pre.python")
        assert len(secrets) > 4
        assert [s for s in secrets if " ".join(s.get_text().split())[-60:] in index] == []
