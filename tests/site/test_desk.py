"""A workshop's editor: no slip loses the reader's code, and the keyboard indents and leaves."""

import pytest
from selenium.webdriver import ActionChains, Keys

PAGE, WORKSHOP = "chapters/apprendre.html", "apprendre-atelier-baseline"
STORED, CODE = f"atelier.{WORKSHOP}.python", "moitie = 1 / 2"
PANEL = f"#{WORKSHOP} .depart [data-nom=Python]"
LINES = "return [...arguments[0].querySelectorAll('.cm-line')].map((line) => line.textContent)"
# In place of Python: a run that lasts until it is stopped.
ENDLESS_RUN = """
engines.python.load = () => new Promise((_, reject) => (engines.python.stop = reject));
"""


class Desk:
    def __init__(self, reader):
        self.reader = reader
        reader.open(PAGE)
        self.starter = self.code()

    def one(self, selector):
        return self.reader.one(f"{PANEL} {selector}")

    def editor(self):
        self.reader.one(PANEL)
        return self.reader.until(lambda: self.one(".cm-content"))

    def code(self):
        return "\n".join(self.reader.run(LINES, self.editor()))

    def chord(self, held, key):
        ActionChains(self.reader.browser).key_down(held).send_keys(key).key_up(held).perform()

    def write(self, text):
        self.editor().click()
        self.chord(Keys.CONTROL, "a")
        self.reader.press(text)
        self.reader.until(lambda: self.code() == text)

    def start_over(self):
        self.one(".recommencer").click()
        self.one(".confirmer").click()

    def set_aside(self):
        return [
            pre.get_attribute("textContent") for pre in self.reader.all(f"{PANEL} .versions pre")
        ]


@pytest.fixture
def desk(newcomer):
    return Desk(newcomer)


def test_code_survives_a_reload_in_its_own_language(desk):
    desk.write(CODE)
    assert not desk.reader.all("#recherche")[0].is_displayed()
    desk.reader.reload()
    assert desk.code() == CODE
    other = desk.reader.all(f"#{WORKSHOP} .depart [data-nom=R]")[0]
    assert "moitie" not in other.get_attribute("textContent")


@pytest.mark.both_browsers
def test_what_recommencer_drops_survives_a_reload_and_new_code(desk):
    desk.write(CODE)
    desk.start_over()
    desk.reader.reload()
    assert desk.code() == desk.starter
    desk.one(".reprendre").click()
    assert desk.code() == CODE

    desk.start_over()
    desk.write("tiers = 1 / 3")
    desk.reader.reload()
    desk.one(".versions summary").click()
    desk.one(".versions button").click()
    assert (desk.code(), desk.set_aside()) == (CODE, ["tiers = 1 / 3"])


@pytest.mark.both_browsers
@pytest.mark.parametrize("width", [1280, 360])
def test_a_double_click_on_a_button_leaves_the_code(desk, width):
    desk.reader.browser.resize(width, 800)
    desk.write(CODE)
    desk.reader.run(ENDLESS_RUN)
    desk.one(".executer").click()
    for button, asks in ((".arreter", False), (".recommencer", True)):
        ActionChains(desk.reader.browser).click(desk.one(button)).pause(0.1).click().perform()
        assert desk.one(".confirmation").is_displayed() == asks
        assert desk.code() == desk.reader.stored()[STORED] == CODE
    assert "arrêtée" in desk.one(".bilan").text


@pytest.mark.both_browsers
def test_tabs_and_spaces_never_start_over(desk):
    desk.write(CODE)
    desk.reader.press(Keys.TAB, Keys.TAB, " ")
    assert desk.code().strip() == CODE
    desk.reader.press(Keys.ESCAPE, Keys.TAB, Keys.TAB, " ")
    assert desk.one(".confirmation").is_displayed()
    desk.reader.press(" ", " ", " ")
    assert desk.code().strip() == CODE


def test_a_key_pressed_over_the_whole_selection_sets_the_code_aside(desk):
    desk.write(CODE)
    desk.write("x")
    desk.reader.reload()
    assert desk.set_aside() == [CODE]


@pytest.mark.both_browsers
def test_tab_indents_once_the_reader_types_and_escape_lets_it_leave(desk):
    desk.write(CODE)
    desk.reader.press(Keys.TAB)
    assert desk.code() == f"    {CODE}"
    desk.chord(Keys.SHIFT, Keys.TAB)
    assert desk.code() == CODE
    assert desk.reader.press(Keys.ESCAPE, Keys.TAB) == desk.one(".executer")

    # A reader who only crosses the page is not held, and changes nothing.
    desk.chord(Keys.SHIFT, Keys.TAB)
    assert desk.reader.browser.switch_to.active_element == desk.editor()
    assert desk.reader.press(Keys.TAB) == desk.one(".executer")
    assert desk.code() == CODE


def test_a_wrapped_line_goes_on_to_the_right_of_its_indentation(desk):
    desk.reader.browser.resize(360, 800)
    desk.reader.store({STORED: "        total = " + " + ".join(["nombre"] * 12)})
    desk.reader.reload()
    lefts = """const range = new Range(), rows = new Map();
        const walker = document.createTreeWalker(arguments[0], NodeFilter.SHOW_TEXT);
        while (walker.nextNode()) {
          for (const { index } of walker.currentNode.data.matchAll(/\\S/g)) {
            range.setStart(walker.currentNode, index), range.setEnd(walker.currentNode, index + 1);
            const { top, left } = range.getBoundingClientRect();
            if (!rows.has(top)) rows.set(top, left);
          }
        }
        return [...rows.values()]"""
    first, *wrapped = desk.reader.run(lefts, desk.editor())
    assert wrapped and min(wrapped) > first


def test_a_full_storage_is_announced_and_the_code_stays_in_the_page(desk):
    desk.write(CODE)
    assert desk.one(".alerte").text == ""
    desk.reader.run("Storage.prototype.setItem = () => { throw new DOMException('full') }")
    desk.start_over()
    assert "refuse de garder" in desk.one(".alerte").text
    desk.one(".reprendre").click()
    assert desk.code() == CODE


def test_code_follows_in_a_second_tab(desk):
    browser, first = desk.reader.browser, desk.reader.browser.current_window_handle
    browser.switch_to.new_window("tab")
    Desk(desk.reader).write(CODE)
    browser.close()
    browser.switch_to.window(first)
    desk.reader.until(lambda: desk.code() == CODE)
