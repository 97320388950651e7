"""A finger on a phone that Chromium emulates: its viewport, its touch events and no hover."""

import pytest
from selenium.webdriver.support.wait import WebDriverWait

CENTRE = """
const element = document.querySelector(arguments[0]);
element.scrollIntoView({ block: "center" });
const frame = () => new Promise(requestAnimationFrame);
return document.fonts.ready.then(frame).then(frame).then(() => {
  const { x, y, width, height } = element.getClientRects()[0];
  return [x + width / 2, y + height / 2];
});
"""


class Phone:
    def __init__(self, browser, url):
        self.browser, self.url, self.run = browser, url, browser.execute_script

    def open(self, chapter):
        self.browser.get(f"{self.url}chapters/{chapter}.html")
        assert self.run("return [innerWidth, matchMedia('(hover: none)').matches]") == [360, True]

    def one(self, selector):
        return self.browser.find_element("css selector", selector)

    def touch(self, selector, *moves):
        """A tap, or a drag through these offsets."""
        x, y = self.run(CENTRE, selector)
        path = [("touchMove", [{"x": x + dx, "y": y + dy}]) for dx, dy in moves]
        for kind, points in [("touchStart", [{"x": x, "y": y}]), *path, ("touchEnd", [])]:
            event = {"type": kind, "touchPoints": points}
            self.browser.execute_cdp_cmd("Input.dispatchTouchEvent", event)

    def until(self, condition):
        return WebDriverWait(self.browser, 10, 0.05).until(lambda _: condition())


@pytest.fixture
def phone(chromium, server):
    first = chromium.current_window_handle
    chromium.switch_to.new_window("tab")
    screen = {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": True}
    chromium.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    chromium.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": True})
    chromium.errors.clear()
    yield Phone(chromium, server.url)
    chromium.execute_script("localStorage.clear()")
    chromium.close()
    chromium.switch_to.window(first)
    assert chromium.errors == []


def test_a_swipe_pans_a_figure_and_not_the_page(phone):
    phone.open("arbres")
    frame = ":has(> img[src*=arbres-bibliotheque-py])"
    phone.touch(frame, (-30, 0), (-80, 0), (-150, 0))
    phone.until(lambda: phone.one(frame).get_property("scrollLeft") > 50)
    assert phone.run("return [visualViewport.pageLeft, visualViewport.scale]") == [0, 1]


def test_a_finger_drags_the_threshold_sideways_and_scrolls_the_page_upwards(phone):
    phone.open("mesurer")
    chart, threshold = "[data-chart=scores]", phone.one(".ix-figure [name=seuil]")
    phone.touch(chart, (-30, 0), (-60, 0), (-90, 0))
    phone.until(lambda: threshold.get_property("valueAsNumber") < 0.25)
    before = threshold.get_property("value"), phone.run("return scrollY")
    phone.touch(chart, (0, -30), (0, -80), (0, -150))
    phone.until(lambda: phone.run("return scrollY") > before[1] + 50)
    assert threshold.get_property("value") == before[0]


def test_a_finger_builds_a_tree_clears_it_and_undoes_that(phone):
    phone.open("arbres")
    splits = phone.one("[data-result=coupures]")
    for name, count in [("valider", "1"), ("recommencer", "0"), ("annuler", "1")]:
        phone.touch(f".ix-figure [name={name}]")
        phone.until(lambda count=count: splits.text.split()[0] == count)


def test_a_number_in_a_quiz_answer_shows_its_card_only_once_the_answer_is_picked(phone):
    phone.open("premier-essai")
    number, card = ".reponse > summary .chiffre", phone.one("#origine")
    answer = phone.one(".reponse:has(> summary .chiffre)")
    phone.touch(number)
    phone.until(lambda: answer.get_property("open"))
    assert not card.is_displayed()
    phone.touch(number)
    phone.until(card.is_displayed)
    assert answer.get_property("open")


def test_copying_needs_no_hover(phone):
    phone.open("apprendre")
    assert phone.one(".actif .copier").value_of_css_property("opacity") == "1"


@pytest.mark.parametrize("language", ["Python", "R"])
def test_the_copy_button_covers_no_code(phone, language):
    covered = """document.querySelectorAll("details").forEach((fold) => (fold.open = true));
        [...document.querySelectorAll("[role=tab]")].find((tab) => tab.textContent === arguments[0]).click();
        return [...document.querySelectorAll(".copier")].filter((button) => button.checkVisibility()).map((button) => {
          const firstLine = button.parentElement.querySelector("code > span").getBoundingClientRect();
          return button.getBoundingClientRect().bottom > firstLine.top;
        })"""
    phone.open("mesurer")
    assert set(phone.run(covered, language)) == {False}


def test_a_finger_indents_and_undoes_and_the_editor_keeps_the_keyboard(phone):
    phone.open("apprendre")
    panel = ".atelier .depart .actif"
    phone.run(CENTRE, panel)
    editor = phone.until(lambda: phone.one(f"{panel} .cm-content"))
    phone.touch(f"{panel} .cm-line")
    phone.until(lambda: phone.browser.switch_to.active_element == editor)
    starter = editor.get_attribute("textContent")
    for button, spaces in [("indent", 4), ("undo", 0), ("indent", 4), ("outdent", 0)]:
        phone.touch(f"{panel} .{button}")
        phone.until(lambda n=spaces: editor.get_attribute("textContent") == " " * n + starter)
        assert phone.browser.switch_to.active_element == editor
