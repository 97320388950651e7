"""Verdicts on the site's own Python and R, and how loading and running end when things go wrong."""

import threading
from collections import Counter
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median

import pytest

from chiffres import Project
from cours.workshops import markup
from judge import accidents
from judge.samples import answers_to, program

PAGE = "chapters/mesurer.html"
LANGUAGES = ["python", "r"]
PATIENCE = 120

# The code is given as another tab would give it, which needs no editor.
TRY = """
const [id, language, code, done] = arguments;
preferences.set(`atelier.${id}.${language}`, code);
dispatchEvent(new Event("storage"));
const panel = document.querySelector(`#${id} .depart [data-nom=${language} i]`);
const run = panel.querySelector(".executer");
const start = performance.now();
run.click();
const text = (selector) => panel.querySelector(selector)?.textContent ?? "";
const look = () => run.getAttribute("aria-disabled") === "true" ? setTimeout(look, 5) : done({
  isRight: panel.querySelector(".bilan").dataset.ton === "juste",
  said: text(".bilan").replace(/\\s/g, " "),
  mistake: text(".diagnostic"),
  seconds: (performance.now() - start) / 1000,
});
look();
"""
# Every workshop of the book on one page, so that each language is loaded once.
GATHER = """
const [html, done] = arguments;
for (const workshop of document.querySelectorAll(".atelier")) workshop.remove();
document.querySelector("main").insertAdjacentHTML("beforeend", html);
const src = document.querySelector("script[src$='bench.js']").src;
document.head.append(Object.assign(document.createElement("script"), { src, onload: () => done() }));
"""
# The page's limits of ten seconds or more are reached five times sooner.
HURRY = """
window.realTimeout ??= setTimeout.bind(window);
window.setTimeout = (work, ms) => realTimeout(work, arguments[0] && ms >= 10000 ? ms / 5 : ms);
"""


class Unreliable(SimpleHTTPRequestHandler):
    """Serves nothing once `server.fails_from(path, times asked)` has been true, and allows no cache."""

    def do_GET(self):
        server = self.server
        server.asked[self.path] += 1
        server.is_cut = server.is_cut or server.fails_from(self.path, server.asked[self.path])
        if not server.is_cut:
            super().do_GET()
        elif server.is_silent:
            server.restored.wait(PATIENCE)

    def end_headers(self):
        self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def log_message(self, *_):
        pass


class Network(ThreadingHTTPServer):
    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), partial(Unreliable, directory=folder))
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.cut(lambda path, times: False)

    def cut(self, fails_from, is_silent=False):
        self.asked, self.is_cut, self.restored = Counter(), False, threading.Event()
        self.fails_from, self.is_silent = fails_from, is_silent

    def restore(self):
        self.restored.set()
        self.cut(lambda path, times: False)

    def handle_error(self, *_):
        """The page drops its downloads when it gives up."""


@pytest.fixture
def network(site_dir):
    with Network(site_dir) as httpd:
        threading.Thread(target=httpd.serve_forever, daemon=True).start()
        yield httpd
        httpd.restore()
        httpd.shutdown()


@pytest.fixture(scope="module")
def programs():
    project = Project.find(Path(__file__).parent)
    return {each.id: each.programs for each in markup.read_book(project.root, project.chapters)}


@pytest.fixture
def opened(browser):
    """opened(site's address, language) gives a function that tries code on a workshop of the page."""

    def open_page(url, language):
        browser.set_script_timeout(PATIENCE)
        browser.get(url + PAGE)
        return lambda code, name=accidents.WORKSHOP: browser.execute_async_script(
            TRY, name, language, code
        )

    yield open_page
    browser.execute_script("localStorage.clear()")
    browser.errors.clear()


@pytest.mark.both_browsers
@pytest.mark.parametrize("language", LANGUAGES)
def test_each_sample_answer_gets_its_verdict(opened, browser, server, on_site, programs, language):
    tries = opened(server.url, language)
    browser.execute_async_script(GATHER, "".join(map(str, on_site.values())))
    assert tries(programs[accidents.WORKSHOP][language].solution)["isRight"]
    seconds = []
    for name, versions in programs.items():
        messages = [item.get_text() for item in on_site[name].select(".erreurs li")]
        for answer in (a for a in answers_to(name) if a.language == language):
            verdict = tries(program(answer, versions[language]), name)
            assert verdict["isRight"] == answer.is_right, (name, answer.title)
            assert verdict["mistake"] == [*messages, ""][answer.mistake], (name, answer.title)
            seconds.append(verdict["seconds"])
    print(f"{len(seconds)} verdicts: median {median(seconds):.2f} s, most {max(seconds):.2f} s")


@pytest.mark.both_browsers
@pytest.mark.parametrize("language", LANGUAGES)
def test_each_usual_accident_and_a_silent_loop_end_in_french(
    opened, browser, server, programs, language
):
    tries, solution = opened(server.url, language), programs[accidents.WORKSHOP][language].solution
    absent, loop = {
        "python": (
            ("import sklearn", "NumPy suffit"),
            "def calculer_rappel(*a):\n    while True: pass",
        ),
        "r": (("library(dplyr)", "Seul R de base"), "calculer_rappel <- function(...) repeat {}"),
    }[language]
    said = {
        (code, words): tries(code.replace("SOLUTION", solution))["said"]
        for code, words in [absent, *accidents.ACCIDENTS[language].values()]
    }
    assert {code: text for (code, words), text in said.items() if words not in text} == {}

    browser.execute_script(HURRY, True)
    assert "boucle sans fin" in tries(loop)["said"]
    browser.execute_script(HURRY, False)
    assert tries(solution)["isRight"]


# The page downloads each file of a language, which then asks for it again as it starts.
CUTS = {
    "during the download": (lambda path, times: path.endswith(".wasm"), False),
    "silently, during the download": (lambda path, times: path.endswith(".wasm"), True),
    "as the language starts": (lambda path, times: times == 2, False),
    "once its scripts have started": (lambda path, times: ".wasm" in path and times == 2, False),
    "before the cases": (lambda path, times: "/essais/" in path, False),
}


@pytest.mark.both_browsers
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_network_that_is_cut_ends_in_a_message_and_the_next_run_works(
    opened, browser, network, programs, language
):
    tries, solution = opened(network.url, language), programs[accidents.WORKSHOP][language].solution
    for moment, (fails_from, is_silent) in CUTS.items():
        network.cut(fails_from, is_silent)
        browser.execute_script(HURRY, is_silent)
        verdict = tries(solution)
        assert "Le chargement a échoué" in verdict["said"], moment
        assert network.is_cut, moment
        print(f"cut {moment}: {verdict['seconds']:.1f} s")
        network.restore()
    assert tries(solution)["isRight"]
