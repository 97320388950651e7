"""The reader's progress: its marks, the menu, resuming, the file, and what edition 0.2.0 stored."""

import json
from pathlib import Path

import pytest
from lxml import html
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait

PAGE, WORKSHOP = "chapters/apprendre.html", "apprendre-atelier-baseline"
CODE = f"atelier.{WORKSHOP}.python"
PANEL = f"#{WORKSHOP} .depart [data-nom=Python]"
GAUGE = f"#chapitres a[href$='{PAGE}'] .jauge"
MARKUP = "<img src=x onerror='window.injected = true'>"
EARLIER = json.loads(Path(__file__).with_name("stored_by_0.2.0.json").read_bytes())
CATCH_DOWNLOAD = """
HTMLAnchorElement.prototype.click = function () {
  window.saved = fetch(this.href).then((response) => response.text());
};
"""
SHOWN = """
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const words = (elements) => elements.map((element) => {
  const copy = element.cloneNode(true);
  for (const value of all(".chiffre", copy)) value.replaceWith(value.dataset.key);
  return copy.textContent;
}).join(" ").replace(/\\s+/g, " ").trim();
const named = (answer) => (answer.matches(".juste") ? "juste" : words(all(".choix", answer)));
return {
  code: all(".depart pre code").map((code) => code.textContent).filter((code) => code.includes("# à moi")),
  threshold: document.querySelector("#fig-curseur-seuil [name=seuil]")?.value ?? null,
  folds: Object.fromEntries(all(".exercice, .atelier").map((block) => [
    block.id,
    all(":scope > details[open]", block).map((fold) => fold.className),
  ])),
  questions: Object.fromEntries(all(".question").map((question) => [
    words(all(":scope > :not(.entete, .reponse)", question)),
    {
      answers: all(".reponse", question).map(named),
      picked: all(".reponse[open]", question).map(named),
      isMarked: question.matches(".accomplie"),
    },
  ])),
};
"""
TOP = "return arguments[0].getBoundingClientRect().top"


def pick(reader, selector):
    before = reader.stored()
    reader.one(f"{selector} > summary").click()
    reader.until(lambda: reader.stored().keys() - before.keys() - {"lecture"})


def done(reader, selector):
    return [badge.is_displayed() for badge in reader.all(f"{selector} .fait")]


def file_of(values, **fields):
    return json.dumps({"livre": "classification", "format": 2, "donnees": values} | fields)


def load(reader, folder, content):
    """What the dialog says once it has been given this file."""
    path = folder / "progression.json"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    reader.one("#chapitres .voir-progression").click()
    reader.all("#progression input")[0].send_keys(str(path))
    said = reader.until(lambda: reader.all("#progression [role=status]")[0].text)
    reader.press(Keys.ESCAPE)
    reader.until(
        lambda: not reader.run("return progression.querySelector('[role=status]').textContent")
    )
    return said


def work(reader):
    """What is stored, but for the reading place, which any scroll moves."""
    return {name: value for name, value in reader.stored().items() if name != "lecture"}


@pytest.fixture
def reader(newcomer):
    newcomer.open(PAGE)
    return newcomer


@pytest.mark.both_browsers
def test_an_edit_takes_the_verdict_away_and_a_solved_workshop_stays_marked(reader):
    def run():
        reader.one(f"{PANEL} .executer").click()
        wait = WebDriverWait(reader.browser, 120, 0.05)
        return wait.until(lambda _: reader.all(f"{PANEL} .verdict"))[0].text

    def edit():
        reader.until(lambda: reader.one(f"{PANEL} .cm-content")).send_keys(Keys.END, " ")
        assert reader.all(f"{PANEL} .verdict") == []
        assert "a changé" in reader.one(f"{PANEL} .bilan").text

    assert run().startswith("Pas encore")
    edit()
    assert reader.one(f"{PANEL} .bilan dl").is_displayed()
    assert done(reader, f"#{WORKSHOP}") == [False]
    assert not reader.all(f"#{WORKSHOP} .corrige-atelier")[0].is_displayed()

    solution = reader.all(f"#{WORKSHOP} .corrige-atelier pre.python")[0]
    reader.store({CODE: solution.get_attribute("textContent")})
    reader.run("dispatchEvent(new Event('storage'))")
    assert run().startswith("Bravo")
    edit()
    reader.reload()
    assert done(reader, f"#{WORKSHOP}") == [True]
    assert reader.one(f"#{WORKSHOP} .corrige-atelier > summary").is_displayed()
    assert reader.all(GAUGE)[0].text.startswith("1/")


@pytest.mark.both_browsers
def test_answers_stay_marked_and_the_menu_of_every_page_counts_them(reader):
    questions, steps = len(reader.all(".question")), len(reader.all(".question, .atelier, .gamme"))
    assert not any(gauge.is_displayed() for gauge in reader.all(".jauge"))
    pick(reader, ".question .fausse")
    pick(reader, ".question .juste")
    pick(reader, ".question + .question .fausse")
    # Folding an answer again does not take it back.
    reader.one(".question + .question .fausse > summary").click()
    reader.until(lambda: "fermé" in reader.stored().values())
    reader.reload()
    assert done(reader, ".question") == [True, True] + [False] * (questions - 2)
    assert not reader.all(".quiz-modifie")[0].is_displayed()

    reader.open("chapters/glossaire.html")
    assert [gauge.text for gauge in reader.all(".jauge") if gauge.text] == [f"2/{steps}"]
    reader.one("#chapitres .voir-progression").click()
    assert reader.all(f"#progression tr:has([href$='{PAGE}'])")[0].text.endswith(f"2/{questions}")


def test_a_finished_chapter_is_ticked_until_it_is_started_again(reader):
    solved = {f"reussi.{each.get_attribute('id')}.r": "oui" for each in reader.all(".atelier")}
    solved |= {
        f"{each.get_attribute('data-prefixe')}tirage": "oui" for each in reader.all(".gamme")
    }
    reader.store(solved | {CODE: "x = 1"})
    reader.reload()
    for rank in range(len(reader.all(".question"))):
        pick(reader, f".question:nth-child({rank + 1} of .question) .juste")
    assert reader.all(GAUGE)[0].text == "✓"
    reader.one("#recommencer button").click()
    assert not reader.all(GAUGE)[0].is_displayed()
    assert work(reader) == {CODE: "x = 1"}


def test_an_answer_that_was_reworded_opens_no_other_and_its_question_stays_answered(reader):
    prefix = reader.all(".question")[0].get_attribute("data-prefixe")
    reader.store({f"{prefix}00000000": "ouvert"})
    reader.reload()
    assert done(reader, ".question")[:2] == [True, False]
    assert reader.all(".reponse[open]") == []
    assert reader.one(".quiz-modifie").is_displayed()
    reader.one("#recommencer button").click()
    assert work(reader) == {}


def test_no_two_steps_or_answers_of_the_book_share_a_name(site_dir):
    pages = [html.parse(path) for path in site_dir.glob("chapters/*.html")]
    for path in ("//@data-prefixe", "//details[contains(@class, 'reponse')]/@data-marque"):
        names = [name for page in pages for name in page.xpath(path)]
        assert len(names) == len(set(names)) > 0


@pytest.mark.both_browsers
@pytest.mark.parametrize("width", [1280, 360])
def test_the_home_page_resumes_at_the_paragraph_where_the_reader_stopped(newcomer, width):
    paragraph = "main > section:nth-of-type(3) > p:last-of-type"
    newcomer.open("index.html")
    assert newcomer.one("#commencer").text == "Commencer"
    newcomer.open("chapters/mesurer.html")
    newcomer.run("document.querySelector(arguments[0]).scrollIntoView()", paragraph)
    title = newcomer.all("main > section:nth-of-type(3) > h2")[0].text
    top = newcomer.run(TOP, newcomer.all(paragraph)[0])
    # A look at the glossary is not a new place.
    newcomer.open("chapters/glossaire.html")
    newcomer.one("dt:last-of-type")

    newcomer.browser.resize(width, 800)
    newcomer.open("index.html")
    assert newcomer.one("#commencer").text == "Reprendre"
    assert title in newcomer.one("#reprise").text
    newcomer.one("#commencer").click()
    newcomer.until(lambda: "mesurer.html#" in newcomer.browser.current_url)
    reached = newcomer.until(lambda: newcomer.all(paragraph))[0]
    newcomer.until(lambda: abs(newcomer.run(TOP, reached) - top) < 30)


@pytest.mark.both_browsers
def test_a_file_carries_everything_to_another_browser(reader, tmp_path):
    code = "# é ≥ 😀\nx = '\\n\"'"
    reader.store({CODE: code, f"reussi.{WORKSHOP}.r": "oui", "theme": "dark"})
    reader.store({f"versions.{WORKSHOP}.python": '["y = 2"]'})
    pick(reader, ".question .juste")
    reader.run(CATCH_DOWNLOAD)
    reader.one("#chapitres .voir-progression").click()
    reader.one("#enregistrer").click()
    content, before = reader.run("return saved"), work(reader)

    reader.run("localStorage.clear()")
    reader.reload()
    assert "est chargé" in load(reader, tmp_path, content)
    assert work(reader) == before
    # With no reload.
    assert reader.all(GAUGE)[0].text.startswith("2/")
    assert reader.all(".juste[open]") and reader.all("html.quarto-dark")
    assert "😀" in reader.all(PANEL)[0].get_attribute("textContent")


def test_a_file_adds_to_the_work_here_and_sets_aside_the_code_that_it_replaces(reader, tmp_path):
    other = f"atelier.{WORKSHOP}.r"
    reader.store({CODE: "ici = 1", other: "ici <- 1", f"reussi.{WORKSHOP}.r": "oui"})
    before = work(reader)
    assert "mis de côté" in load(reader, tmp_path, file_of({CODE: "ailleurs = 1", other: ""}))
    set_aside = {f"versions.{WORKSHOP}.python": '["ici = 1"]'}
    assert work(reader) == before | {CODE: "ailleurs = 1"} | set_aside


def test_a_bad_file_changes_nothing(reader, tmp_path):
    good = {CODE: "ailleurs = 1", "theme": "dark"}
    files = {
        "empty": "",
        "cut short": file_of(good)[:-5],
        "a picture": b"\x89PNG\r\n\x1a\n\x00\xff",
        "null": "null",
        "a notebook": '{"cells": [], "nbformat": 4}',
        "another book": file_of(good, livre="autre"),
        "a later format": file_of(good, format=3),
        "no format": file_of(good, format=None),
        "a list": file_of([["theme", "dark"]]),
        "a value that is no text": file_of(good | {"langage": 1}),
        "markup as a name": file_of(good | {MARKUP: "oui"}),
        "versions that are no list": file_of(good | {f"versions.{WORKSHOP}.r": "{}"}),
        "more than the browser stores": file_of(good | {f"atelier.{WORKSHOP}.r": "x" * 11_000_000}),
    }
    reader.store({CODE: "ici = 1"})
    reader.reload()
    for name, content in files.items():
        assert "Rien n’a changé" in load(reader, tmp_path, content), name
        assert work(reader) == {CODE: "ici = 1"}, name


def test_what_a_file_holds_stays_text(reader, tmp_path):
    place = {"page": PAGE, "section": MARKUP, "title": MARKUP, "rank": MARKUP, "part": MARKUP}
    values = dict.fromkeys([CODE, f"atelier.{WORKSHOP}.r", "langage", "theme"], MARKUP)
    values |= {f"versions.{WORKSHOP}.python": json.dumps([f"{MARKUP}!"])}
    reader.open("index.html")
    assert "est chargé" in load(reader, tmp_path, file_of(values | {"lecture": json.dumps(place)}))
    assert MARKUP in reader.one("#reprise").text
    assert reader.all("img[src=x]") == []
    reader.one("#commencer").click()
    panel = reader.until(lambda: reader.all(f"{PANEL}:has(.versions pre)"))[0]
    assert panel.get_attribute("textContent").count(MARKUP) == 2
    assert reader.all("img[src=x]") == []


@pytest.mark.parametrize(
    "place", ["{", "null", '{"page": "https://example.org/", "section": "", "title": ""}']
)
def test_a_place_that_is_not_in_the_book_is_not_offered(newcomer, place):
    newcomer.open("index.html")
    newcomer.store({"lecture": place})
    newcomer.reload()
    assert newcomer.one("#commencer").text == "Commencer"


@pytest.mark.both_browsers
def test_what_edition_0_2_0_stored_opens_whole(newcomer):
    """The fixture is that edition's storage after a visit, with what its pages then showed."""
    newcomer.open("theme/vendor/licences.html")
    newcomer.store(EARLIER["stored"])
    newcomer.open("index.html")
    assert newcomer.one("#commencer").text == "Reprendre"
    assert newcomer.all("html.quarto-dark.en-r")
    stored = newcomer.stored()
    as_before = {name: value for name, value in EARLIER["stored"].items() if "-quiz." not in name}
    assert as_before.items() <= stored.items()
    assert len(stored) == len(EARLIER["stored"])

    recognised = 0
    for page, shown in EARLIER["shown"].items():
        newcomer.open(page)
        now = newcomer.run(SHOWN)
        assert (now["code"], now["threshold"]) == (shown["code"], shown["threshold"]), page
        for block in now["folds"].keys() & shown["folds"].keys():
            assert now["folds"][block] == shown["folds"][block], block
        # The quizzes may be edited. A question that still reads the same keeps its answer.
        for statement in now["questions"].keys() & shown["questions"].keys():
            picked, after = shown["questions"][statement], now["questions"][statement]
            assert after["isMarked"] == bool(picked), statement
            assert set(after["picked"]) == set(picked) & set(after["answers"]), statement
            recognised += bool(after["picked"])
    assert recognised > 0


def test_the_marks_and_the_dialog_are_accessible_and_fit_a_phone(reader):
    audit = "return axe.run().then(({ violations }) => violations.filter(({ impact }) =>"
    audit += (
        " ['serious', 'critical'].includes(impact)).map(({ id, nodes }) => id + nodes[0].html))"
    )
    reader.store({f"reussi.{WORKSHOP}.r": "oui", f"versions.{WORKSHOP}.python": '["a", "b"]'})
    reader.reload()
    pick(reader, ".question .juste")
    reader.browser.load_axe()
    for is_dark, width in ((False, 1280), (True, 360)):
        reader.browser.resize(width, 800)
        reader.run("theme.setDark(arguments[0])", is_dark)
        if width == 360:
            reader.one("#menu").click()
        assert reader.run(audit.replace("run()", "run('#chapitres, .atelier, .quiz')")) == []
        reader.one("#chapitres .voir-progression").click()
        assert reader.run(audit.replace("run()", "run('#progression')")) == []
        assert reader.run("return progression.scrollWidth - progression.clientWidth") == 0
        reader.press(Keys.ESCAPE)
