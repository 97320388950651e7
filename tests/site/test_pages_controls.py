"""What a reader does on a page: search, tabs, origins, quiz, solutions, theme and menu."""

import re
import subprocess
from base64 import b64decode
from pathlib import Path

import pytest
from lxml import html
from selenium.webdriver import ActionChains, Keys

CHAPTER, OTHER_CHAPTER = "chapters/mesurer.html", "chapters/voisins.html"
TWIN_IN_PROSE = "main > section > p > .chiffre[data-twin][data-origin=python][data-exact*='.']"


@pytest.fixture
def reader(newcomer):
    newcomer.open(CHAPTER)
    return newcomer


def test_search_ignores_accents_and_case(reader):
    found = reader.search("spécificité")
    assert any(CHAPTER in address for address in found)
    assert reader.search("SPECIFICITE") == found


@pytest.mark.parametrize(
    ("chosen", "pdf", "own", "other"),
    [
        ("Python", "classification.pdf", "min_frequency", "step_other"),
        ("R", "classification-r.pdf", "step_other", "min_frequency"),
    ],
)
def test_the_pdf_and_the_passages_on_offer_are_the_readers_own(newcomer, chosen, pdf, own, other):
    page = "chapters/preparer.html"
    links = """return [...document.querySelectorAll("a[href$='.pdf']")]
        .filter((link) => link.checkVisibility()).map((link) => link.href.split("/").pop())"""
    sentence = """return [...document.querySelectorAll("main p")]
        .find((p) => p.textContent.includes("Regroupez les plus rares")).innerText"""
    newcomer.open("index.html")
    newcomer.store({"langage": chosen})
    newcomer.open(page)
    assert newcomer.run(links) == [pdf]
    assert f"rares ({own})" in newcomer.run(sentence)
    newcomer.open(f"{page}?mots={other.partition('_')[2]}")
    newcomer.until(lambda: other in newcomer.run(sentence))


def test_search_says_when_nothing_matches(reader):
    assert reader.search("zzz (introuvable[") == []


@pytest.mark.both_browsers
def test_search_leads_to_a_section_by_keyboard(reader):
    reader.press("/", "distance euclidienne")
    links = reader.until(lambda: reader.all(f"#recherche li a[href*='{OTHER_CHAPTER}?']"))
    address = links[0].get_attribute("href")
    place = reader.all("#recherche li a").index(links[0])
    reader.press(Keys.ARROW_DOWN * (place + 1)).send_keys(Keys.ENTER)
    reader.until(lambda: reader.browser.current_url == address and reader.all(":target"))
    marks = reader.until(lambda: reader.all(":target mark"))
    assert "euclidienne" in {mark.text.lower() for mark in marks}
    assert reader.all("#recherche input")[0].get_attribute("value") == "distance euclidienne"


@pytest.mark.both_browsers
def test_enter_before_the_index_loads_lands_on_the_passage(newcomer):
    newcomer.open("index.html")
    newcomer.browser.execute_script("""document.getElementById("chercher").click();
        document.querySelector("#recherche input").value = "paradoxe de Simpson";
        document.querySelector("#recherche form").requestSubmit()""")
    in_view = """return [...document.querySelectorAll("main mark")].some((mark) => {
        const { top } = mark.getBoundingClientRect();
        return mark.textContent === "Simpson" && 0 < top && top < innerHeight })"""
    newcomer.until(lambda: newcomer.browser.execute_script(in_view))


@pytest.mark.both_browsers
def test_search_starts_a_new_query_at_the_top_and_survives_a_dragged_selection(newcomer):
    newcomer.open("index.html")
    field, dialog = newcomer.press("/", "seuil"), newcomer.all("#recherche")[0]
    newcomer.until(lambda: newcomer.all("#recherche li"))
    assert newcomer.browser.execute_script("return arguments[0].scrollTop += 500", dialog)
    newcomer.press("s")
    assert dialog.get_property("scrollTop") == 0
    drag = ActionChains(newcomer.browser, duration=0).click_and_hold(field)
    drag.move_by_offset(-450, 0).release().perform()
    assert dialog.get_property("open")


@pytest.mark.both_browsers
@pytest.mark.parametrize(
    ("chosen", "word", "holder"),
    [("Python", "step_normalize", "R"), ("R", "class_weight", "Python")],
)
def test_search_opens_the_tab_that_holds_the_match_and_leaves_the_choice(
    newcomer, chosen, word, holder
):
    newcomer.open("index.html")
    newcomer.store({"langage": chosen})
    field = newcomer.press("/", word)
    newcomer.until(lambda: newcomer.all("#recherche li"))
    in_sight = """return [...document.querySelectorAll("main mark")].filter((mark) => {
        const { top } = mark.getBoundingClientRect();
        return mark.checkVisibility() && 0 < top && top < innerHeight
      }).map((mark) => [mark.textContent, mark.closest(".onglet")?.dataset.nom])"""
    field.send_keys(Keys.ENTER)
    newcomer.until(lambda: newcomer.all("main mark"))
    newcomer.until(lambda: [word, holder] in newcomer.run(in_sight))
    assert newcomer.stored()["langage"] == chosen


def test_a_misspelt_word_is_marked_as_the_book_spells_it(newcomer):
    newcomer.open("index.html")
    newcomer.press("/", "surapprentisage").send_keys(Keys.ENTER)
    marks = newcomer.until(lambda: newcomer.all("main mark"))
    assert "surapprentissage" in {mark.text.lower() for mark in marks}


def test_the_search_index_is_loaded_only_when_asked_for(reader):
    assert reader.all("script[src$='recherche.js']") == []


def test_the_language_holds_across_tabs_and_pages(reader):
    assert reader.languages_shown() == {"Python"}
    reader.one("[role=tab]:nth-child(2)").click()
    assert reader.languages_shown() == {"R"}
    reader.open(OTHER_CHAPTER)
    assert reader.languages_shown() == {"R"}


def test_the_language_and_the_theme_reach_a_second_tab(reader):
    first = reader.browser.current_window_handle
    reader.browser.switch_to.new_window("tab")
    reader.open(OTHER_CHAPTER)
    reader.one("[role=tab]:nth-child(2)").click()
    reader.one("#theme").click()
    reader.browser.close()
    reader.browser.switch_to.window(first)
    reader.until(lambda: reader.languages_shown() == {"R"} and reader.all("html.quarto-dark"))


@pytest.mark.both_browsers
def test_changing_language_by_keyboard_keeps_the_place(reader):
    tab = reader.all("main > section > .onglets [aria-selected=true]")[-1]
    reader.focus(tab)
    top = "return document.activeElement.getBoundingClientRect().top"
    before = reader.browser.execute_script(top)
    assert reader.press(Keys.ARROW_RIGHT).text == "R"
    assert reader.languages_shown() == {"R"}
    assert reader.browser.execute_script(top) == pytest.approx(before, abs=2)


@pytest.mark.both_browsers
def test_hovering_over_a_value_shows_both_languages_in_full(reader):
    value = reader.one(TWIN_IN_PROSE)
    ActionChains(reader.browser).move_to_element(value).perform()
    text = reader.until(lambda: reader.all("#origine")[0].text)
    assert "Calculé en Python" in text
    assert "Calculé en R" in text
    for attribute in ("data-exact", "data-twin"):
        assert value.get_attribute(attribute).replace(".", ",").lstrip("-") in text


def test_the_origin_fits_a_phone(reader):
    reader.browser.resize(360, 700)
    value = reader.one(TWIN_IN_PROSE)
    value.click()
    card = reader.one("#origine").rect
    assert 0 <= card["x"] < card["x"] + card["width"] <= 360


@pytest.mark.parametrize(("place", "attribute"), [(0, "data-source"), (1, "data-twin-source")])
@pytest.mark.both_browsers
def test_an_origin_leads_to_the_shown_line_and_back(reader, place, attribute):
    value = reader.one(TWIN_IN_PROSE)
    name, line = re.match(r"(.+):(\d+)", value.get_attribute(attribute)).groups()
    source = (Path(__file__).parents[2] / name).read_text(encoding="utf-8").split("\n")
    value.click()
    reader.all("#origine a")[place].click()
    target = reader.until(lambda: reader.all("pre :target"))[0]
    assert reader.until(target.is_displayed)
    assert target.text.strip() == source[int(line) - 1].strip()
    reader.all(".retour")[0].click()
    reader.until(lambda: not reader.all(".retour"))
    assert reader.browser.current_url == reader.url + CHAPTER


def test_every_shown_origin_has_its_line_in_the_site(site_dir):
    pages = {p.stem: html.parse(p) for p in site_dir.glob("chapters/*.html")}
    anchors = {stem: set(page.xpath("//@id")) for stem, page in pages.items()}
    lines = {x for page in pages.values() for x in page.xpath("//@data-line | //@data-twin-line")}
    found = [re.fullmatch(r"chapters/(.+)\.qmd#(.+):([\d,-]+)", line).groups() for line in lines]
    places = [(page, label, n) for page, label, ranks in found for n in re.split("[,-]", ranks)]
    assert len(places) > 500
    assert [p for p in places if f"code-{p[1]}-{p[2]}" not in anchors[p[0]]] == []


def test_the_prose_follows_the_language(reader):
    value = reader.one("main > section > p > .chiffre[data-r]")
    in_python, in_r = (value.get_attribute(name) for name in ("textContent", "data-r"))
    assert in_python != in_r
    reader.one("[role=tab]:nth-child(2)").click()
    assert value.get_attribute("textContent") == in_r
    assert reader.all("figcaption .chiffre[data-r]") == []
    reader.one("[role=tab]:nth-child(1)").click()
    assert value.get_attribute("textContent") == in_python


@pytest.mark.both_browsers
def test_a_paragraph_is_one_tab_stop_with_arrows_inside(reader):
    paragraph = reader.one("main > section > p:has(> .chiffre ~ .chiffre):not(:has(.math))")
    first, second, *_ = paragraph.find_elements("css selector", ".chiffre")
    assert paragraph.find_elements("css selector", "[tabindex='0']") == [first]
    reader.focus(first)
    assert reader.press(Keys.ARROW_RIGHT) == second
    assert reader.all("#origine .nom")[0].text == second.get_attribute("data-key").split()[0]
    assert reader.press(Keys.ENTER).tag_name == "a"
    assert reader.press(Keys.ESCAPE) == second
    assert not reader.all("#origine")[0].is_displayed()


def test_a_value_inside_a_formula_shows_its_origin(newcomer):
    newcomer.open(OTHER_CHAPTER)
    formula = newcomer.one("main > section > p .math:has(.chiffre)")
    value = formula.find_element("css selector", ".chiffre")
    newcomer.focus(formula)
    name, _format = value.get_attribute("data-key").rsplit(" ", 1)
    assert newcomer.all("#origine .nom")[0].text == name
    assert newcomer.press(Keys.ENTER).tag_name == "a"
    assert newcomer.press(Keys.ESCAPE) == formula


def test_a_quiz_explains_only_the_answer_that_is_picked(reader):
    question = reader.one(".question")
    assert not any(verdict.is_displayed() for verdict in reader.all(".verdict"))
    reader.one(".question .fausse > summary").click()
    assert "Mauvaise réponse" in question.text
    assert "Bonne réponse" not in question.text
    reader.focus(reader.one(".question .juste > summary"))
    reader.press(Keys.ENTER)
    assert "Bonne réponse" in question.text


def test_exercises_are_numbered_in_their_chapter_with_solutions_folded(reader):
    labels = reader.all(".exercice > .entete .etiquette")
    assert [label.text for label in labels[:3]] == ["EXERCICE 4.1", "EXERCICE 4.2", "EXERCICE 4.3"]
    solution = reader.all(".corrige > .contenu")[0]
    assert not solution.is_displayed()
    reader.one(".corrige > summary").click()
    assert solution.is_displayed()


def test_the_goals_give_a_duration_and_the_code_to_take_away(reader):
    assert 15 <= int(reader.one(".objectifs .duree").text.split()[1]) <= 90
    reader.one(".emporter > summary").click()
    files = [link.get_attribute("href") for link in reader.all(".emporter a[download]")]
    assert f"{reader.url}telechargements/mesurer.ipynb" in files


def test_the_dark_theme_holds_across_pages_and_lightens_figures(reader):
    assert reader.one("main figure img").value_of_css_property("filter") == "none"
    reader.one("#theme").click()
    reader.open(OTHER_CHAPTER)
    assert reader.one("#theme").get_attribute("aria-pressed") == "true"
    assert "invert" in reader.one("main figure img").value_of_css_property("filter")


def test_the_chapters_open_by_keyboard_on_a_phone(reader):
    reader.browser.resize(360, 700)
    chapters, menu = reader.all("#chapitres")[0], reader.one("#menu")
    assert not chapters.is_displayed()
    reader.focus(menu)
    assert reader.press(Keys.ENTER).get_attribute("href") == reader.url + CHAPTER
    assert reader.press(Keys.ESCAPE) == menu
    assert not chapters.is_displayed()


@pytest.mark.both_browsers
def test_a_figure_that_pans_says_so_takes_the_arrows_and_can_be_seen_whole(reader):
    reader.open("chapters/arbres.html")
    tree = ":has(> img[src*=arbres-bibliotheque-py])"
    frame = reader.one(tree)
    image, line = (reader.all(f"{tree} {part}")[0] for part in ("> img", "+ .cadrage"))
    assert not line.is_displayed() and frame.get_dom_attribute("tabindex") is None
    reader.browser.resize(360, 700)
    reader.until(lambda: "Faites défiler" in line.text)
    button = reader.one(f"{tree} + .cadrage button")
    reader.focus(frame)
    reader.press(Keys.ARROW_RIGHT)
    reader.until(lambda: frame.get_property("scrollLeft") > 0)
    assert reader.press(Keys.TAB) == button
    reader.press(Keys.ENTER)
    assert image.rect["width"] <= 360
    assert line.text == "Agrandir"
    reader.press(Keys.ENTER)
    assert image.rect["width"] > 360


@pytest.mark.both_browsers
def test_a_figure_follows_the_language_and_the_width_of_the_screen(reader):
    def shown():
        reader.one("#fig-mesurer-scores")
        (image,) = (i for i in reader.all("#fig-mesurer-scores img") if i.is_displayed())
        return image.get_property("currentSrc").rpartition("-output-1")[2]

    reader.until(lambda: shown() == ".svg")
    reader.one("[role=tab]:nth-child(2)").click()
    reader.until(lambda: shown() == ".r.svg")
    reader.browser.resize(360, 700)
    reader.until(lambda: shown() == ".r.narrow.svg")
    reader.one("[role=tab]:nth-child(1)").click()
    reader.until(lambda: shown() == ".narrow.svg")


def test_the_menu_of_a_phone_marks_the_section_being_read(reader):
    reader.browser.resize(360, 700)
    reader.browser.execute_script("document.getElementById('sec-roc').scrollIntoView()")
    reader.until(lambda: reader.all("#chapitres [aria-current=location][href$='#sec-roc']"))


def test_an_output_that_is_cut_says_so(reader):
    reader.browser.resize(360, 700)
    hints = """return [...document.querySelectorAll(".actif .cell-output > pre")].map((pre) => [
        pre.scrollWidth > pre.clientWidth,
        getComputedStyle(pre.parentElement, "::before").content.includes("défiler")])"""
    expected = {(True, True), (False, False)}
    reader.until(lambda: set(map(tuple, reader.browser.execute_script(hints))) == expected)


@pytest.mark.parametrize("page", [CHAPTER, "chapters/arbres.html", "chapters/glossaire.html"])
def test_targets_outside_sentences_are_24_px_on_a_phone(newcomer, page):
    newcomer.browser.resize(360, 700)
    newcomer.open(page)
    newcomer.one("#menu").click()
    small = """document.querySelector(".emporter")?.setAttribute("open", "");
        const links = ":is(nav, .lettres, .fichiers) a, .marque, .footnote-back";
        return [...document.querySelectorAll(`button, summary, ${links}`)].filter((target) => {
          const { width, height } = target.getBoundingClientRect();
          return target.checkVisibility() && Math.min(width, height) < 24;
        }).map((target) => target.outerHTML)"""
    assert newcomer.browser.execute_script(small) == []


@pytest.mark.both_browsers
def test_the_formula_sheet_shows_all_its_columns(newcomer):
    newcomer.open("chapters/formulaire.html")
    for width in (1280, 800, 360):
        newcomer.browser.resize(width, 700)
        hidden = [
            box.get_property("scrollWidth") - box.get_property("clientWidth")
            for box in newcomer.all(".formulaire .defile")
        ]
        assert hidden == [0, 0], width


def test_the_dark_theme_prints_as_the_light_one(newcomer):
    def printed():
        pdf = b64decode(newcomer.browser.print_page())
        command = ["pdftoppm", "-gray", "-r", "30", "-singlefile", "-"]
        return subprocess.run(command, input=pdf, capture_output=True, check=True).stdout

    newcomer.open("chapters/formulaire.html")
    in_light = printed()
    newcomer.one("#theme").click()
    assert printed() == in_light


def test_pale_zones_stay_pale_in_the_dark_theme(reader):
    reader.one("#theme").click()
    reader.open("chapters/forets.html")
    assert reader.one("#fig-forets-cartes img").value_of_css_property("filter") == "none"


def test_a_letter_of_the_glossary_leads_to_its_first_term(newcomer):
    newcomer.open("chapters/glossaire.html")
    letters = {link.text: link for link in newcomer.all(".lettres a")}
    assert list(letters) == sorted(letters)
    letters["E"].click()
    assert newcomer.all("dt :target")[0].text[0] in "eé"
