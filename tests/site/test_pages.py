"""Every page of the built site, in light on a desktop and in dark on a phone."""

import gzip
import math
import re
from collections import Counter
from functools import cache, partial
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import pytest
from bs4 import BeautifulSoup
from lxml import etree

from chiffres.project.configuration import Project

CHAPTERS = Project.find(Path(__file__).parent).chapters
PAGES = [name.removesuffix(".qmd") + ".html" for name in CHAPTERS]
# Theme, width and language: between them, everything on a page is shown once.
VIEWS = [("light", 1280, "Python"), ("dark", 360, "R")]
MOST_BYTES = 600_000
READABLE_PIXELS = 11
# In Open Sans, as a share of the font's size.
DIGIT_HEIGHT, X_HEIGHT = 0.725, 0.55
# The size of an axis title in R/theme.R.
TITLE_POINTS = 11

SHOW_ALL = """
const [dark, language, done] = arguments;
theme.setDark(dark);
[...document.querySelectorAll("[role=tab]")].find((tab) => tab.textContent === language)?.click();
document.querySelectorAll("details").forEach((details) => (details.open = true));
scrollTo(0, 0);
const frame = () => new Promise(requestAnimationFrame);
frame().then(() => document.fonts.ready).then(frame).then(frame).then(done);
"""
RUN_AXE = """
const done = arguments[0];
// A rule's impact is that of all its findings, so the lesser rules need not run.
const lesser = axe._audit.rules.filter(({ impact }) => ["minor", "moderate"].includes(impact));
const rules = Object.fromEntries(lesser.map(({ id }) => [id, { enabled: false }]));
axe.run({ resultTypes: ["violations"], rules }).then(({ violations }) => done(
  violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes }) => `${id} (${nodes.length}): ${nodes[0].html} ${nodes[0].failureSummary}`)
));
"""
OVERFLOW = "const { scrollWidth, clientWidth } = document.documentElement;"
OVERFLOW += "return scrollWidth - clientWidth"
LOADED = "return performance.getEntriesByType('resource').map((entry) => entry.name)"
TREES = "apprendre-entrainer-|arbres-bibliotheque-"
# For each figure: its image and the width that it is drawn at, or the size of each live label.
FIGURES = """
document.querySelectorAll(".onglet").forEach((panel) => panel.classList.add("actif"));
const shown = (root, selector) => [...root.querySelectorAll(selector)].filter((e) => e.checkVisibility());
const size = (e) => parseFloat(getComputedStyle(e).fontSize) * Math.hypot(e.getCTM?.().a ?? 1, e.getCTM?.().b ?? 0);
return Object.fromEntries([...document.querySelectorAll("main img:not(.accueil *)")].map((image) => {
  document.documentElement.classList.toggle("en-r", Boolean(image.closest(".only-r")));
  const narrow = image.closest("picture")?.querySelector("source");
  const name = narrow && matchMedia(narrow.media).matches ? narrow.srcset : image.getAttribute("src");
  const live = image.parentElement.querySelector(".ix-figure");
  const labels = live && shown(live, "*").filter((e) => e.textContent.trim()).map(size);
  return [name, labels ?? image.getBoundingClientRect().width];
}));
"""


@cache
def parsed(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "lxml")


@cache
def anchors(path):
    return {element["id"] for element in parsed(path).select("[id]")}


@cache
def compressed_size(path):
    return len(gzip.compress(path.read_bytes(), 6))


def prose(path):
    """The text of a page's own sentences: no code, formula or bibliography."""
    main = BeautifulSoup(path.read_text(encoding="utf-8"), "lxml").main
    for element in main.select("code, script, .math, #refs"):
        element.string = "x"
    return main.get_text()


def label_sizes(svg, width):
    """In pixels, at that width."""
    root = etree.parse(svg).getroot()
    zoom = width / float(root.get("viewBox").split()[2])
    # Matplotlib's glyphs are 100 units high before any transform.
    sizes = []
    for glyph in root.xpath("//*[starts-with(@id, 'text_')]//*[local-name() = 'use']"):
        scales = re.findall(r"scale\(([\d.]+)", " ".join(glyph.xpath("ancestor::*/@transform")))
        sizes.append(100 * math.prod(map(float, scales)))
    # R's come in sets, one for each size and direction, and rise towards negative coordinates.
    for name in {name.rpartition("-")[0] for name in root.xpath("//@id[starts-with(., 'glyph-')]")}:
        outlines = " ".join(root.xpath(f"//*[starts-with(@id, '{name}-')]/*/@d"))
        tallest = max(map(float, re.findall(r"-([\d.]+)", outlines)))
        # An axis title such as "rayon" has no letter as tall as a digit.
        is_a_low_title = tallest == pytest.approx(TITLE_POINTS * X_HEIGHT, rel=0.02)
        sizes.append(TITLE_POINTS if is_a_low_title else tallest / DIGIT_HEIGHT)
    return [zoom * size for size in sizes]


def numbered_references(tree, page, selector):
    """From the preface, which has no number, Quarto refers to a section by its title."""
    return [] if page == "index.html" else tree.select(selector)


@pytest.fixture(scope="module")
def reports(server):
    """What a browser met on a page, in each view. The access audit, which is slow, is Firefox's."""

    @cache
    def report(browser, page):
        audits = browser.name == "firefox"
        browser.set_script_timeout(120)
        browser.errors.clear()
        server.requests.clear()
        browser.get(server.url + page)
        if audits:
            browser.load_axe()
        found = {"violations": {}, "overflow": {}}
        for theme, width, language in VIEWS:
            browser.resize(width, 900)
            browser.execute_async_script(SHOW_ALL, theme == "dark", language)
            found["overflow"][width] = browser.execute_script(OVERFLOW)
            if audits:
                found["violations"][theme] = browser.execute_async_script(RUN_AXE)
        found["figures on a phone"] = browser.execute_script(FIGURES)
        browser.execute_script("localStorage.clear()")
        return found | {
            "errors": list(browser.errors),
            "refused": [path for path, status in server.requests if status >= 400],
            "loaded": {
                urlsplit(url)._replace(fragment="") for url in browser.execute_script(LOADED)
            },
            "bad formulas": [e.text for e in browser.find_elements("css selector", ".katex-error")],
        }

    return report


@pytest.fixture(scope="module")
def visit(browser, reports):
    yield partial(reports, browser)
    browser.resize(1280, 900)


@pytest.mark.parametrize("page", PAGES)
class TestEveryPage:
    def test_has_no_serious_access_fault_in_either_theme(self, visit, page):
        assert visit(page)["violations"] == {"light": [], "dark": []}

    @pytest.mark.both_browsers
    def test_never_scrolls_sideways(self, visit, page):
        assert visit(page)["overflow"] == {1280: 0, 360: 0}

    @pytest.mark.both_browsers
    def test_has_readable_figure_labels_on_a_phone(self, visit, page, site_dir):
        for name, drawn in visit(page)["figures on a phone"].items():
            is_live = isinstance(drawn, list)
            sizes = drawn if is_live else label_sizes((site_dir / page).parent / name, drawn)
            assert sizes, f"found no label to measure in {name}"
            assert min(sizes) >= READABLE_PIXELS, name

    @pytest.mark.both_browsers
    def test_shows_each_figure_whole_on_a_phone_but_the_trees(self, visit, page):
        drawn = visit(page)["figures on a phone"].items()
        cut = [name for name, width in drawn if not isinstance(width, list) and width > 360]
        assert [name for name in cut if not re.search(TREES, name)] == []

    @pytest.mark.both_browsers
    def test_loads_without_error(self, visit, page):
        report = visit(page)
        assert report["errors"] + report["refused"] + report["bad formulas"] == []

    def test_asks_nothing_outside_its_own_sub_path(self, visit, page, server, site_dir):
        loaded = [url.geturl() for url in visit(page)["loaded"]]
        named = [
            urljoin(server.url + page, tag.get("src") or tag["href"])
            for tag in parsed(site_dir / page).select("[src], link[href]")
        ]
        assert [url for url in loaded + named if not url.startswith(server.url)] == []

    def test_first_load_is_light(self, visit, page, server, site_dir):
        # The browser may not report what it had cached: count every font that any page uses.
        fonts = {u.geturl() for p in PAGES for u in visit(p)["loaded"] if "/fonts/" in u.path}
        named = {
            urljoin(server.url + page, tag.get("src") or tag["href"])
            for tag in parsed(site_dir / page).select("[src]:not([loading=lazy]), link[href]")
        }
        urls = {server.url + page, *fonts, *named, *(u.geturl() for u in visit(page)["loaded"])}
        files = {site_dir / unquote(url.removeprefix(server.url)) for url in urls}
        # The visit changed the window's width. A reader loads a figure's wide or narrow version.
        heaviest = Counter()
        for file in files:
            name = str(file).replace(".narrow.svg", ".svg")
            heaviest[name] = max(heaviest[name], compressed_size(file))
        assert heaviest.total() < MOST_BYTES

    def test_has_no_dead_internal_link(self, page, site_dir):
        dead = []
        for link in parsed(site_dir / page).select("a[href]"):
            url = urlsplit(urljoin(f"root/{page}", link["href"]))
            if url.scheme:
                continue
            target = site_dir / unquote(url.path.removeprefix("root/"))
            if (
                not url.path.startswith("root/")
                or not target.is_file()
                or (url.fragment and unquote(url.fragment) not in anchors(target))
            ):
                dead.append(link["href"])
        assert dead == []

    def test_describes_its_figures(self, page, site_dir):
        images = parsed(site_dir / page).select("main img")
        assert [image["src"] for image in images if not image.get("alt")] == []

    def test_has_french_typography(self, page, site_dir):
        faults = re.findall(r".{0,20}(?:\w'\w|[ \n][;:!?»]|«[ \n]).{0,20}", prose(site_dir / page))
        assert faults == []

    def test_labels_references_and_captions_in_french(self, page, site_dir):
        tree = parsed(site_dir / page)
        reference = (
            r"(?:(?:[Cc]hapitre|[Ss]ection|[Aa]nnexe|[Ff]igure|[Tt]ableau|[Éé]quation)s?\s)?"
        )
        for link in numbered_references(tree, page, "a.quarto-xref"):
            assert re.fullmatch(reference + r"[\dA-Z]+(\.\d+)*", link.get_text())
        for caption in tree.select("figcaption.quarto-float-caption"):
            assert re.match(r"(Figure|Tableau)\xa0[\dA-Z]+\.\d+ ", caption.get_text().strip())

    def test_refers_to_each_section_by_the_number_that_it_bears(self, page, site_dir):
        for link in numbered_references(
            parsed(site_dir / page), page, "a.quarto-xref[href*='#sec-']"
        ):
            path, _, anchor = urljoin(page, link["href"]).partition("#")
            target = parsed(site_dir / path).find(id=anchor)
            if target.name == "section":
                assert target.get("data-number") == link.get_text().split()[-1]

    def test_links_to_the_pdf(self, page, site_dir):
        assert parsed(site_dir / page).select("a.only-python[href$='classification.pdf']")
        assert parsed(site_dir / page).select("a.only-r[href$='classification-r.pdf']")


def test_the_bibliography_is_french(site_dir):
    text = parsed(site_dir / "chapters/references.html").select_one("#refs").get_text()
    assert "«" in text
    assert " et " in text
    assert "“" not in text


def test_every_value_links_to_the_line_that_made_it(site_dir):
    places = {
        value[attribute]
        for page in PAGES
        for value in parsed(site_dir / page).select(".chiffre:not([data-origin=counted])")
        for attribute in ("data-source", "data-twin-source")
        if value.has_attr(attribute)
    }
    assert places
    for place in places:
        name, lines = place.split(":")
        ends = {f"L{line}" for line in lines.replace("-", ",").split(",")}
        assert ends <= set(anchors(site_dir / "sources" / f"{name.replace('/', '-')}.html"))
