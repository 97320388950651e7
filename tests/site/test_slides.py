"""The decks: what they take from their chapter, and how they show in a browser."""

import re
from pathlib import Path

import pytest
from lxml import html
from selenium.webdriver import ActionChains, Keys

from chiffres.project.configuration import Project
from cours.site.plan import Page
from cours.site.slides import deck as decks

PARTS = Project.find(Path(__file__).parent).config["book"]["chapters"][1:]
STEMS = [Path(name).stem for part in PARTS for name in part["chapters"]]
# Goes through the slides, and lists what leaves its slide, is too small, or did not load.
FAULTS = """
const done = arguments[0], faults = [];
const frame = () => new Promise(requestAnimationFrame);
(async () => {
  await Promise.all([...document.fonts].map((font) => font.load()));
  for (const [rank, slide] of Reveal.getSlides().entries()) {
    Reveal.slide(rank, 0, 0);
    const figure = slide.querySelector(".ix-figure"), body = slide.querySelector(".corps");
    if (figure) for (let i = 0; i < 4; i++) await frame();
    const fault = (what) => faults.push(`slide ${rank + 1}: ${what}`);
    const stage = slide.getBoundingClientRect();
    if (stage.width !== innerWidth || stage.height !== innerHeight) fault("is not the screen");
    if (body && Math.max(body.scrollHeight - body.clientHeight, body.scrollWidth - body.clientWidth) > 1) fault("overflows");
    for (const part of slide.querySelectorAll("h1, h2, p, li, pre, table, figcaption, img, .ix-figure")) {
      const box = part.getBoundingClientRect();
      if (!box.width) continue;
      if (box.left < 0 || box.top < 0 || box.right > innerWidth || box.bottom > innerHeight) fault(`${part.tagName} is outside`);
      if (part.matches("img") && !(part.naturalWidth && box.height > 180)) fault("an image is missing or tiny");
    }
    if (figure && !(figure.style.scale > 0.8 && figure.querySelector("svg *"))) fault("the figure is small or empty");
    if (slide.querySelector(".katex-error, .math:not(:has(.katex))")) fault("a formula is still TeX");
  }
  done(faults);
})();
"""
GO_TO = "Reveal.slide(Reveal.getSlides().findIndex((slide) => slide.querySelector(arguments[0])))"


def parsed(path):
    return html.fromstring(path.read_text(encoding="utf-8"))


def words(element):
    return re.sub(r"\s", "", element.text_content())


@pytest.fixture
def teacher(newcomer):
    def show(stem, selector=None):
        newcomer.open(f"diapositives/{stem}.html")
        newcomer.until(lambda: newcomer.run("return Reveal.isReady()"))
        if selector:
            newcomer.run(GO_TO, selector)

    newcomer.browser.resize(1280, 720)
    newcomer.show = show
    newcomer.slide = lambda: newcomer.run("return Reveal.getIndices().h")
    return newcomer


@pytest.mark.parametrize("stem", STEMS)
def test_a_deck_has_its_chapters_goals_figures_formulas_traps_quiz_and_summary(site_dir, stem):
    page, deck = (
        parsed(site_dir / f"{where}/{stem}.html") for where in ("chapters", "diapositives")
    )
    in_lesson = "[not(ancestor::details or ancestor::*[contains(@class, 'atelier')])]"
    in_lesson += "[not(ancestor::section[contains(@id, '-exercices')])]"
    paths = (
        "//*[@class='objectifs']//li",
        "//figcaption",
        "//*[@class='math display']",
        "//*[@class='piege']/p",
        "//*[@class='question']/p",
        "//section[contains(@id, '-retenir')]//li",
    )
    wanted = [words(element) for path in paths for element in page.xpath(path + in_lesson)]
    shown = words(deck)
    assert wanted
    assert [text for text in wanted if text not in shown] == []


@pytest.mark.parametrize("stem", STEMS)
def test_a_deck_says_nothing_that_its_chapter_does_not(site_dir, stem):
    page, deck = (
        parsed(site_dir / f"{where}/{stem}.html") for where in ("chapters", "diapositives")
    )
    for note in page.find_class("footnote-ref"):
        note.drop_tree()
    text = words(page)
    parts = deck.xpath("//*[contains(@class, 'corps')]//*[self::p or self::li or self::pre]")
    assert parts and [words(part) for part in parts if words(part) not in text] == []
    readings = {(words(value), value.get("data-r")) for value in page.find_class("chiffre")}
    assert {(words(value), value.get("data-r")) for value in deck.find_class("chiffre")} <= readings


@pytest.mark.parametrize("stem", STEMS)
def test_a_deck_is_linked_both_ways_and_loads_only_files_of_the_site(site_dir, stem):
    for page in (stem, "enseigner"):
        links = parsed(site_dir / f"chapters/{page}.html").xpath("//a/@href")
        assert f"../diapositives/{stem}.html" in links
    deck = parsed(site_dir / f"diapositives/{stem}.html")
    addresses = deck.xpath("//@src | //link/@href | //a/@href[starts-with(., '..')]")
    files = {address.partition("#")[0] for address in addresses}
    assert f"../chapters/{stem}.html" in files
    assert [name for name in files if not (site_dir / "diapositives" / name).is_file()] == []


@pytest.mark.parametrize("stem", STEMS)
def test_no_slide_overflows_in_either_language(teacher, stem):
    teacher.show(stem)
    for language in ("python", "r"):
        teacher.run("document.getElementById(arguments[0]).click()", language)
        assert teacher.browser.execute_async_script(FAULTS) == [], language


def test_a_slide_that_holds_too_much_is_found(teacher):
    teacher.show("choisir")
    teacher.run("document.querySelector('.corps p').append('Trop de mots. '.repeat(300))")
    assert "slide 2: overflows" in teacher.browser.execute_async_script(FAULTS)


def test_the_first_slide_chooses_the_language_of_numbers_and_outputs(teacher):
    teacher.show("evaluer")
    value = teacher.run(
        "return [...document.querySelectorAll('.corps .chiffre[data-r]')]"
        ".find((value) => value.textContent !== value.dataset.r)"
    )
    teacher.one("#r").click()
    assert value.get_attribute("textContent") == value.get_attribute("data-r")
    teacher.run(GO_TO, ".sortie")
    shown = [each for each in teacher.all(".present .sortie > div") if each.is_displayed()]
    assert [each.get_attribute("class") for each in shown] == ["only-r"]


@pytest.mark.both_browsers
def test_a_quiz_gives_its_answer_at_the_next_key(teacher):
    teacher.show("mesurer", ".question")
    verdict, slide = teacher.all(".present .juste .verdict")[0], teacher.slide()
    assert not verdict.is_displayed()
    teacher.press(Keys.ARROW_RIGHT)
    teacher.until(verdict.is_displayed)
    assert teacher.slide() == slide


@pytest.mark.both_browsers
def test_a_scaled_figure_follows_the_pointer_and_a_remote_control_still_turns_the_slide(teacher):
    teacher.browser.resize(1920, 1080)
    teacher.show("mesurer", ".ix-curseur-seuil")
    slide, ticks = teacher.slide(), ".present .ix-draggable .ix-tick.ix-middle"
    teacher.until(
        lambda: teacher.run("return document.querySelector('.present .ix-figure').style.scale")
    )
    teacher.until(lambda: len(teacher.all(ticks)) > 3)
    tick = teacher.all(ticks)[3]
    aimed_at = float(tick.text.replace(",", "."))
    ActionChains(teacher.browser).move_to_element(tick).click().perform()
    chosen = float(teacher.all(".present input")[0].get_property("value"))
    assert chosen == pytest.approx(aimed_at, abs=0.011)
    teacher.press(Keys.ARROW_RIGHT)
    assert teacher.slide() == slide
    teacher.press(Keys.PAGE_DOWN)
    assert teacher.slide() == slide + 1


def test_the_outline_leads_to_its_section(teacher):
    teacher.show("mesurer", ".diapo-plan a")
    link = teacher.all(".diapo-plan a")[3]
    title = link.text
    link.click()
    teacher.until(lambda: teacher.all(".present > h2")[0].text == title)


def test_a_passage_of_one_language_makes_a_slide_of_that_language_alone():
    page = html.fromstring(
        """<html><body><main><h1>Titre</h1><div class="objectifs"><div></div><p>Savoir.</p></div>
        <section id="sec-a"><h2>Section</h2><p>Pour tous.</p>
        <div class="only-r"><div class="remarque"><div class="entete">R</div><p>Un.</p></div></div>
        <div class="piege"><div class="entete">Piège</div>
        <div class="only-python"><p>Deux.</p></div><div class="only-r"><p>Trois.</p></div></div>
        </section></main></body></html>"""
    )
    chapter = Page("chapters/a.qmd", "chapters/a.html", "", "Titre", "", "", "", True, False)
    made = html.fromstring(decks.html_of(chapter, page, "<div>$slides</div>"))
    marked = [(e.tag, e.get("data-langage"), words(e)) for e in made.xpath("//*[@data-langage]")]
    assert marked == [
        ("section", "r", "SectionDanslelivreRUn."),
        ("p", "python", "Deux."),
        ("p", "r", "Trois."),
    ]


def test_a_deck_opens_from_the_disk(teacher, site_dir):
    teacher.url = f"{site_dir.resolve().as_uri()}/"
    teacher.show("voisins")
    assert teacher.browser.execute_async_script(FAULTS) == []
    teacher.run("localStorage.clear()")
