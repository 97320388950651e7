"""The built site on loopback, under a sub-path, and two browsers that can reach nothing else."""

import os
import re
import shutil
import subprocess
import sys
import threading
from copy import copy
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

SUB_PATH = "/un/cours"
CLOSED_PORT = 9
AXE = Path(sys.prefix, "share/livre/node_modules/axe-core/axe.min.js")
# As one of the page's own scripts, axe-core runs twice as fast as in Firefox's sandbox for drivers.
ADD_SCRIPT = "document.head.appendChild(document.createElement('script')).text = arguments[0]"
CHROMIUM_NAMES = ("google-chrome", "chromium", "chromium-browser")
CHROMIUM_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--force-prefers-reduced-motion",
    # Whatever is not loopback goes to a closed port, and no name is looked up.
    f"--proxy-server=127.0.0.1:{CLOSED_PORT}",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("both_browsers"):
        metafunc.parametrize("browser", ["firefox", "chromium"], indirect=True)


class UnderSubPath(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        inside = path.startswith(f"{SUB_PATH}/")
        return super().translate_path(path.removeprefix(SUB_PATH) if inside else "/outside")

    def log_request(self, code="-", size="-"):
        self.server.requests.append((self.path, int(code)))

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def site_dir(request):
    other = os.environ.get("LIVRE_SITE")
    return Path(other) if other else request.getfixturevalue("built_book")


@pytest.fixture(scope="session")
def on_site(site_dir):
    """Each workshop's element in the built pages, by identifier."""
    pages = (BeautifulSoup(p.read_text("utf-8"), "lxml") for p in site_dir.glob("chapters/*.html"))
    return {found["id"]: copy(found) for page in pages for found in page.select(".atelier")}


@pytest.fixture(scope="session")
def server(site_dir):
    """`server.url` ends with a slash; `server.requests` lists each (path, status) served."""
    handler = partial(UnderSubPath, directory=site_dir)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as httpd:
        httpd.requests = []
        httpd.url = f"http://127.0.0.1:{httpd.server_port}{SUB_PATH}/"
        threading.Thread(target=httpd.serve_forever, daemon=True).start()
        yield httpd
        httpd.shutdown()


def equipped(driver):
    # Selenium sleeps this long between looks for each answer: a tenth of a second, unless told.
    driver.command_executor.client_config.websocket_interval = 0.005
    driver.errors = []
    driver.script.add_javascript_error_handler(lambda entry: driver.errors.append(entry.text))
    driver.script.add_console_message_handler(
        lambda entry: entry.level == "error" and driver.errors.append(entry.text)
    )
    # The window itself cannot be as narrow as a phone.
    driver.resize = lambda width, height: driver.browsing_context.set_viewport(
        context=driver.current_window_handle, viewport={"width": width, "height": height}
    )
    driver.resize(1280, 900)
    driver.load_axe = lambda: driver.execute_script(ADD_SCRIPT, AXE.read_text(encoding="utf-8"))
    return driver


@pytest.fixture(scope="module")
def browser(request):
    """A WebDriver with `resize(width, height)`, `load_axe()` and `errors`, the console errors so far.

    It is Firefox. A test marked `both_browsers` runs again with Chromium.
    """
    driver = request.getfixturevalue(getattr(request, "param", "firefox"))
    yield driver
    # A page that stays open takes processor time from the tests that follow.
    driver.get("about:blank")


class Reader:
    """What a reader does on a page. `one` also scrolls to its element."""

    def __init__(self, browser, url):
        self.browser, self.url, self.run = browser, url, browser.execute_script

    def open(self, page):
        self.browser.get(self.url + page)
        self.browser.execute_async_script("document.fonts.ready.then(() => arguments[0]())")

    def reload(self):
        self.browser.refresh()
        self.run("return document.fonts.ready.then(() => null)")

    def stored(self):
        """All that the browser keeps for the site, by name."""
        kept = self.run("return { ...localStorage }")
        return {key.removeprefix("classification."): value for key, value in kept.items()}

    def store(self, values):
        """As an earlier visit would have."""
        script = "for (const [k, v] of arguments[0]) localStorage[`classification.${k}`] = v"
        self.run(script, [*values.items()])

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def one(self, selector):
        element = self.browser.find_element("css selector", selector)
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        return element

    def focus(self, element):
        self.browser.execute_script("arguments[0].focus()", element)

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()
        return self.browser.switch_to.active_element

    def until(self, condition):
        # The page may replace an element while the condition reads it.
        ignored = [StaleElementReferenceException]
        return WebDriverWait(self.browser, 10, 0.05, ignored).until(lambda _: condition())

    def search(self, words):
        self.one("#chercher").click()
        self.press(words)
        self.until(lambda: "résultat" in self.one("#recherche [role=status]").text)
        links = self.all("#recherche li a")
        found = [re.sub(r"\?[^#]*", "", link.get_attribute("href")) for link in links]
        self.press(Keys.ESCAPE)
        return found

    def languages_shown(self):
        panels = self.all("main > section > .onglets > .onglet")
        return {panel.get_attribute("data-nom") for panel in panels if panel.is_displayed()}


@pytest.fixture
def newcomer(browser, server):
    """A reader with no page of the book open yet."""
    browser.resize(1280, 900)
    # The page of the test before stores its reading place as it is left.
    browser.get(f"{server.url}theme/vendor/licences.html")
    browser.execute_script("localStorage.clear()")
    browser.errors.clear()
    yield Reader(browser, server.url)
    browser.execute_script("localStorage.clear()")
    browser.resize(1280, 900)
    assert browser.errors == []


@pytest.fixture(scope="session")
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = str(Path(sys.prefix, "bin/FirefoxApp/firefox"))
    options.add_argument("-headless")
    options.enable_bidi = True
    # Whatever is not loopback goes to a closed port, Firefox's own background requests included.
    options.set_preference("network.proxy.type", 1)
    for scheme in ("http", "ssl"):
        options.set_preference(f"network.proxy.{scheme}", "127.0.0.1")
        options.set_preference(f"network.proxy.{scheme}_port", CLOSED_PORT)
    options.set_preference("network.proxy.failover_direct", False)
    options.set_preference("network.proxy.allow_bypass", False)
    options.set_preference("network.dns.disabled", True)
    options.set_preference("ui.prefersReducedMotion", 1)
    libraries = {**os.environ, "LD_LIBRARY_PATH": str(Path(sys.prefix, "lib"))}
    service = webdriver.FirefoxService(shutil.which("geckodriver"), env=libraries)
    with webdriver.Firefox(options, service) as driver:
        yield equipped(driver)


def major_version(program):
    printed = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
    return re.findall(r" (\d+)\.\d", printed)[:1]


def find_chromium():
    """The driver on the PATH, and the browser that it can drive."""
    if driver := shutil.which("chromedriver"):
        for program in filter(None, map(shutil.which, CHROMIUM_NAMES)):
            if major_version(program) == major_version(driver):
                return driver, program
    reason = "needs chromedriver on the PATH, and a Chromium or Chrome of the same version"
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def chromium():
    options = webdriver.ChromeOptions()
    chromedriver, options.binary_location = find_chromium()
    options.enable_bidi = True
    for flag in CHROMIUM_FLAGS:
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(options, webdriver.ChromeService(chromedriver)) as driver:
        yield equipped(driver)
