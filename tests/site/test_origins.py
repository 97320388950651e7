"""From a number to its code and back. Each test finds a number of its kind in the built pages."""

import re

import pytest
from lxml import html
from selenium.webdriver import Keys

pytestmark = pytest.mark.both_browsers

IN_PROSE = "//main//p/*[@data-exact][@data-line][not(ancestor::details or ancestor::*[@data-nom])]"
TOP = "return arguments[0].getBoundingClientRect().top"
OPEN = "return [...document.querySelectorAll('main details')].map((fold) => fold.open)"
TABS = "return [...document.querySelectorAll('.onglet.actif')].map((panel) => panel.dataset.nom)"


class Number:
    """A value of a built page, and the line of code that its origin names."""

    def __init__(self, page, element, anchors):
        self.page, self.element = page, element
        place = re.fullmatch(r"(.+)\.qmd#(.+):(\d+)[\d,-]*", element.get("data-line"))
        self.code_page = f"{place[1]}.html"
        self.line = anchors[self.code_page][f"code-{place[2]}-{place[3]}"]
        self.is_local = self.code_page == page
        self.folds = " ".join(self.line.xpath("ancestor::details/@class")).split()

    def on_screen(self, reader):
        value = reader.browser.find_element(
            "xpath", self.element.getroottree().getpath(self.element)
        )
        reader.run("arguments[0].scrollIntoView({ block: 'center' })", value)
        return value


@pytest.fixture(scope="module")
def numbers(site_dir):
    paths = sorted(site_dir.glob("chapters/*.html"))
    pages = {f"chapters/{path.name}": html.parse(path) for path in paths}
    anchors = {
        name: {e.get("id"): e for e in tree.xpath("//*[@id]")} for name, tree in pages.items()
    }
    return [Number(name, e, anchors) for name, tree in pages.items() for e in tree.xpath(IN_PROSE)]


def first(numbers, condition):
    return next(number for number in numbers if condition(number))


def follow(reader, value):
    """Follows the first link of this value's card. Returns where the value was on the screen."""
    top = reader.run(TOP, value)
    value.click()
    reader.all("#origine a")[0].click()
    reader.until(lambda: reader.all("pre :target:focus, .sourceCode:focus, .avant-corrige:focus"))
    return top


def assert_back_at(reader, number, top):
    path = number.element.getroottree().getpath(number.element)
    browser = reader.browser
    reader.until(lambda: browser.switch_to.active_element in browser.find_elements("xpath", path))
    assert reader.run(TOP, browser.switch_to.active_element) == pytest.approx(top, abs=3)
    assert reader.all(".retour") == []


@pytest.mark.parametrize("width", [1280, 360])
def test_the_way_back_finds_the_number_though_a_fold_opened_above_it(newcomer, numbers, width):
    number = first(
        numbers,
        lambda n: (
            n.is_local and n.folds == ["code-fold"] and n.line.sourceline < n.element.sourceline
        ),
    )
    newcomer.browser.resize(width, 800)
    newcomer.open(number.page)
    folds = newcomer.run(OPEN)
    top = follow(newcomer, number.on_screen(newcomer))
    assert newcomer.until(lambda: newcomer.all("pre :target"))[0].is_displayed()
    newcomer.all(".retour")[0].click()
    assert_back_at(newcomer, number, top)
    assert newcomer.run(OPEN) == folds


def test_every_line_of_an_origin_is_highlighted_in_the_page_or_in_its_source(newcomer, numbers):
    number = first(numbers, lambda n: n.is_local and not n.folds and len(n.line.getparent()) > 4)
    chunk, file = (number.element.get(f"data-{n}").rpartition(":")[0] for n in ("line", "source"))
    highlighted = """
        const lines = [...document.querySelector("pre :target").parentElement.children];
        const colour = (line) => getComputedStyle(line).backgroundColor;
        const ours = colour(document.querySelector("pre :target"));
        return lines.flatMap((line, index) => (colour(line) === ours ? [index + 1] : []));
    """
    for line in (f"{chunk}:1-2,4", ""):
        newcomer.open("index.html")
        newcomer.open(number.page)
        value = number.on_screen(newcomer)
        origin = {"line": line, "source": f"{file}:1-2,4"}
        newcomer.run("Object.assign(arguments[0].dataset, arguments[1])", value, origin)
        value.click()
        newcomer.all("#origine a")[0].click()
        newcomer.until(lambda: newcomer.all("pre :target") and newcomer.all("pre .origine"))
        assert newcomer.run(highlighted) == [1, 2, 4]


def test_a_second_trip_to_the_same_line_comes_back_to_the_second_number(newcomer, numbers):
    plain = [number for number in numbers if number.is_local and not number.folds]
    one, other = next(
        (one, other)
        for one in plain
        for other in plain
        if one.line is other.line and other.element.sourceline > one.element.sourceline + 100
    )
    newcomer.open(one.page)
    follow(newcomer, one.on_screen(newcomer))
    top = follow(newcomer, other.on_screen(newcomer))
    newcomer.all(".retour")[0].click()
    assert_back_at(newcomer, other, top)


@pytest.mark.parametrize("way_back", [[Keys.TAB, Keys.ENTER], [Keys.ESCAPE]], ids=["tab", "escape"])
def test_the_keyboard_goes_to_the_line_and_back_to_the_number(newcomer, numbers, way_back):
    number = first(numbers, lambda n: n.is_local and not n.folds)
    newcomer.open(number.page)
    value = number.on_screen(newcomer)
    top = newcomer.run(TOP, value)
    newcomer.focus(value)
    newcomer.press(Keys.ENTER, Keys.ENTER)
    newcomer.until(lambda: newcomer.all("pre :target:focus"))
    newcomer.press(*way_back)
    assert_back_at(newcomer, number, top)


def test_back_from_another_chapter_finds_the_number(newcomer, numbers):
    number = first(numbers, lambda n: not n.is_local and not n.folds)
    newcomer.open(number.page)
    top = follow(newcomer, number.on_screen(newcomer))
    assert number.code_page in newcomer.browser.current_url
    assert newcomer.until(lambda: newcomer.all("pre :target"))[0].is_displayed()
    newcomer.browser.back()
    assert_back_at(newcomer, number, top)


def test_the_page_of_hidden_code_leads_back_to_the_number(newcomer, numbers):
    number = numbers[0]
    newcomer.open(number.page)
    value = number.on_screen(newcomer)
    # As if its chunk were hidden: the book may have no such number.
    newcomer.run("delete arguments[0].dataset.line", value)
    top = newcomer.run(TOP, value)
    value.click()
    newcomer.all("#origine a")[0].click()
    newcomer.until(lambda: "/sources/" in newcomer.browser.current_url)
    newcomer.until(lambda: newcomer.browser.find_element("link text", "Revenir au texte")).click()
    assert_back_at(newcomer, number, top)


def test_a_solution_opens_only_when_asked_and_closes_on_the_way_back(newcomer, numbers):
    number = first(numbers, lambda n: n.is_local and "corrige" in n.folds)
    newcomer.open(number.page)
    top = follow(newcomer, number.on_screen(newcomer))
    assert newcomer.all(".corrige[open]") == []
    newcomer.reload()
    reveal = newcomer.until(lambda: newcomer.all(".avant-corrige button"))[0]
    assert newcomer.all(".corrige[open]") == []
    reveal.click()
    assert newcomer.until(lambda: newcomer.all(".corrige :target"))[0].is_displayed()
    newcomer.all(".retour")[0].click()
    assert_back_at(newcomer, number, top)
    newcomer.reload()
    assert newcomer.all(".corrige[open]") == []


def stands_in_the_r_tab(number):
    literals = number.line.xpath(
        "ancestor::*[@data-nom='Python']/../*[@data-nom='R']//*[@class='dv']"
    )
    return number.element.get("data-exact") in [literal.text for literal in literals]


@pytest.mark.parametrize("origin", ["given", "python"])
def test_a_reader_of_r_is_led_to_the_r_line(newcomer, numbers, origin):
    fits = stands_in_the_r_tab if origin == "given" else lambda n: n.element.get("data-r")
    number = first(
        numbers,
        lambda n: n.element.get("data-origin") == origin and n.is_local and not n.folds and fits(n),
    )
    newcomer.open(number.page)
    newcomer.one("[role=tab]:nth-child(2)").click()
    top = follow(newcomer, number.on_screen(newcomer))
    line = newcomer.until(lambda: newcomer.all("[data-nom=R] :target"))[0]
    assert line.is_displayed() and set(newcomer.run(TABS)) == {"R"}
    assert origin != "given" or number.element.get("data-exact") in line.text
    newcomer.all(".retour")[0].click()
    assert_back_at(newcomer, number, top)


def test_a_look_at_the_other_language_ends_with_the_way_back(newcomer, numbers):
    number = first(
        numbers, lambda n: n.is_local and not n.folds and n.element.get("data-twin-line")
    )
    newcomer.open(number.page)
    value = number.on_screen(newcomer)
    top = newcomer.run(TOP, value)
    value.click()
    newcomer.all("#origine a")[1].click()
    assert newcomer.until(lambda: newcomer.all("[data-nom=R] :target"))[0].is_displayed()
    newcomer.all(".retour")[0].click()
    assert_back_at(newcomer, number, top)
    assert set(newcomer.run(TABS)) == {"Python"}
