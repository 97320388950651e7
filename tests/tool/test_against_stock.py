"""The same documents, rendered with us and with stock Quarto's Jupyter and knitr engines."""

import re
import shutil
import sys
from pathlib import Path

import pytest
from bs4 import BeautifulSoup, Comment

from chiffres.adoption.init import init
from scratch import Scratch

CORPUS = Path(__file__).parent / "corpus"
PAGES = sorted(path.stem for path in CORPUS.glob("[!_]*.qmd"))
# Stock is asked for the one difference that would touch every page: figures in SVG.
CONFIG = "project:\n  type: default\nformat:\n  html: default\n  typst: default\n"
# What needs a website, or has no PDF. Stock gets the one quoted value typed in.
SITE = Path(__file__).parent / "corpus-site"
SITE_CONFIG = "project:\n  type: website\nwebsite:\n  open-graph: true\n  search: false\n"
SITE_CONFIG += "fig-format: png\n"
STRUCTURE = {"pre", "img", "table", "tr", "td", "th", "figure", "figcaption", "caption", "details"}
STRUCTURE |= {"summary", "h1", "h2", "h3", "li", "blockquote", "strong", "em", "a", "div", "col"}
ATTRIBUTES = ("alt", "href", "open", "width", "data-my-own-option")


def outline(path, part="main"):
    """A page's text, with the elements that hold it and their classes, in order."""
    lines = []
    main = BeautifulSoup(path.read_text(encoding="utf-8"), "lxml").select_one(part)
    for unseen in main.select("script, style, pre a:empty"):
        unseen.decompose()
    for span in main.select("span.chiffre, pre span"):
        span.unwrap()
    main.smooth()
    for node in main.descendants:
        if node.name in STRUCTURE and (node.name != "div" or node.attrs):
            about = [f"{name}={node[name]}" for name in ATTRIBUTES if node.has_attr(name)]
            about += re.findall(r"(?:width|flex-basis):\s*[\d.]+%", node.get("style", ""))
            about += [Path(node["src"]).suffix] if node.name == "img" else []
            lines.append(" ".join([f"<{node.name}>", *node.get("class", []), *about]))
        elif node.name is None and not isinstance(node, Comment) and node.strip():
            lines.append(" ".join(node.split()))
    return lines


def render(folder, ours, corpus, config):
    shutil.copytree(corpus, folder)
    project = Scratch(folder)
    project.write({"_quarto.yml": config})
    for path in folder.glob("*.qmd") if not ours else ():
        path.write_text(path.read_text().replace("{{< val .birds >}}", "12"))
    if ours:
        init(folder)
        accept = project.run("chiffres", "accept")
        assert accept.returncode == 0, accept.stdout
    done = project.run(
        "quarto", "render", QUARTO_PYTHON=sys.executable, RETICULATE_PYTHON=sys.executable
    )
    assert done.returncode == 0, done.stdout
    return project


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    return render(folder / "ours", True, CORPUS, CONFIG), render(
        folder / "stock", False, CORPUS, CONFIG + "fig-format: svg\n"
    )


@pytest.mark.parametrize("page", PAGES)
def test_the_page_holds_what_stock_gives_in_the_same_order(both, page):
    ours, stock = (outline(project.root / f"{page}.html") for project in both)
    assert len(stock) > 15
    assert ours == stock


@pytest.mark.parametrize("page", PAGES)
def test_the_pdf_holds_what_stock_gives_in_the_same_order_and_at_the_same_size(both, page):
    ours, stock = (
        project.run("pdftotext", "-layout", f"{page}.pdf", "-").stdout for project in both
    )
    assert len(stock.split()) > 8
    assert ours == stock
    ours, stock = (project.run("pdfimages", "-list", f"{page}.pdf").stdout for project in both)
    assert [line.split()[:5] for line in ours.splitlines()] == [
        line.split()[:5] for line in stock.splitlines()
    ]


@pytest.mark.parametrize("page", ["python-outputs", "r-by-format"])
def test_a_widget_comes_with_the_scripts_that_stock_loads(both, page):
    def scripts(project):
        page_file = BeautifulSoup(project.read(f"{page}.html"), "lxml")
        sources = [script["src"] for script in page_file.select("script[src]")]
        assert all(s.startswith("https:") or (project.root / s).is_file() for s in sources)
        return sorted(Path(source).name for source in sources)

    ours, stock = map(scripts, both)
    assert ours == stock
    assert any(re.search("plotly|htmlwidgets", name) for name in ours)


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    return [render(folder / str(ours), ours, SITE, SITE_CONFIG) for ours in (True, False)]


@pytest.mark.parametrize(
    ("page", "part", "texts"),
    [
        ("index", "main", ["We weighed 12 birds.", "All 12 “birds”.", "Stopping distances."]),
        ("in-r", "main", ["The slope is 3.932.", "The mean is 43.0.", "[1] 0.1124918 -0.0815322"]),
        ("board", ".valuebox", ["55"]),
    ],
)
def test_a_site_holds_what_stock_gives(sites, page, part, texts):
    ours, stock = (outline(site.root / f"_site/{page}.html", part) for site in sites)
    assert ours == stock
    assert [text for text in texts if text not in " ".join(ours)] == []


def test_a_quote_in_an_abstract_or_a_description_reaches_the_head_of_the_page(sites):
    for page, text in (("index", "We weighed 12 birds."), ("birds", "On 12 birds.")):
        for site in sites:
            head = BeautifulSoup(site.read(f"_site/{page}.html"), "lxml").head
            assert head.select_one("meta[property='og:description']")["content"] == text


def test_new_data_reaches_the_page_that_embeds_its_figure(sites, tmp_path):
    site = Scratch(shutil.copytree(sites[0].root, tmp_path / "copy"))
    site.write({"weights.txt": "3 1 4\n"})
    assert site.run("chiffres", "accept").returncode == 0
    assert "index.html:1:1: this is outdated" in site.run("chiffres", "check").stdout
    done = site.run("quarto", "render", "index.qmd")
    assert done.returncode == 0, done.stdout
    assert "All 3 “birds”." in " ".join(outline(site.root / "_site/index.html"))
    assert "index.html" not in site.run("chiffres", "check").stdout
