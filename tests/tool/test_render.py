"""Plain Quarto on a small book, in both formats."""

import json
import os
import shutil
import subprocess

import pytest
from bs4 import BeautifulSoup

from chiffres.base.findings import Place
from chiffres.render.expected import Expected, ExpectedValue
from chiffres.render.published import Published
from scratch import Scratch, py, r

TEXT = """(0, 10] -- ... 'a' <b>*x*</b> #[$a$] "q" @foo {{< env HOME >}} \\ // `c` <script>"""
INDEX = """# Préface {.unnumbered}

Paragraphe {{< val a.score pct2 >}}, texte {{< val a.texte >}}, voir @fig-py, @fig-r, @tbl-py et @tbl-r.

## Section {{< val a.score dec1 >}}

| Modèle | Score |
|---|---|
| forêt | {{< val a.score dec4 >}} |

$$s = {{< val a.seuil frac >}} + {{< val a.score dec5 >}}$$

::: {.callout-note title="Titre {{< val a.score pct1 >}} {{< val a.texte >}}"}
Note {{< val a.score pct3 >}} {{< val a.seuil dec3 >}}[^1], [vraie]{.claim if="a.score > a.seuil"}.
:::

![Image {{< val a.texte >}} fin](i.svg)

Lien [vers {{< val a.texte >}} fin](index.qmd), et note^[Sur {{< val a.texte >}} fin].

[^1]: Soit {{< val a.lignes eur0 >}}.

```{=html}
<p id="brut">{{< val a.texte >}}</p>
```

```{=typst}
Brut {{< val a.texte >}}
```
"""
CHAPTER = (
    "# Sur {{< val a.lignes >}} lignes\n\n"
    + py(
        """
        import json
        open("runs", "a").write("x")
        score, texte = json.load(open("d.json"))
        record("a.score", score); record("a.texte", texte)
        record("a.seuil", len("ab") / 15); record("a.lignes", round(score * 100_000))
        print(texte)
        """,
        include="false",
    )
    + py(
        "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()",
        label="fig-py",
        fig_cap="Légende {{< val a.score dec3 >}}",
        fig_alt="Alt {{< val a.score dec2 >}} {{< val a.texte >}}",
    )
    + py(
        "import pandas as pd\npd.DataFrame({'x': [1234.5], 'y': [texte]})",
        label="tbl-py",
        tbl_cap="Py",
    )
    + r("plot(1:2)", label="fig-r", fig_cap="En R", code_fold="true")
    + r("data.frame(x = 6789.25)", label="tbl-r", tbl_cap="Légende {{< val a.score dec6 >}}")
    + "En ligne `{python} len(texte) * 1000` et `{r} nrow(iris)`.\n"
)


@pytest.fixture(scope="module")
def rendered(tmp_path_factory):
    files = {"index.qmd": INDEX, "ch/a.qmd": CHAPTER, "d.json": json.dumps([22039 / 27632, TEXT])}
    files["i.svg"] = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
    formats = {"html": "default", "typst": "default"}
    project = Scratch.create(tmp_path_factory.mktemp("x") / "l'été venu", files, format=formats)
    project.accept()
    shutil.rmtree(project.root / ".chiffres")
    (project.root / "runs").unlink()
    render = project.run("quarto", "render")
    assert render.returncode == 0, render.stdout
    return project


@pytest.fixture
def copy(rendered, tmp_path):
    shutil.copytree(rendered.root, tmp_path / "copie", ignore=shutil.ignore_patterns(".quarto"))
    return Scratch(tmp_path / "copie")


def page(project, name):
    return BeautifulSoup(project.read(f"_book/{name}.html"), "lxml")


def words(element):
    return " ".join(element.get_text().split())


def test_one_execution_serves_both_formats(rendered):
    assert rendered.read("runs") == "x"
    assert rendered.run("chiffres", "check").returncode == 0


def test_values_reach_every_place_in_both_formats(rendered):
    html, pdf = words(page(rendered, "index")) + words(page(rendered, "ch/a")), rendered.pdf_text()
    for expected in (
        *("Paragraphe 79,76 %", "Section 0,8", "forêt 0,7976", "2/15", "0,79759", "Titre 79,8 %"),
        *(
            "79 759 €",
            "Sur 79 759 lignes",
            "Légende 0,798",
            "Légende 0,797590",
            "1 234,5",
            "6 789,25",
        ),
        f"En ligne {len(TEXT)}000 et 150",
    ):
        assert expected in html
        assert expected in pdf
    assert "Sur 79 759 lignes" in words(page(rendered, "index").select_one("#quarto-sidebar"))


def test_figures_are_vectors_and_code_is_highlighted_in_its_language(rendered):
    chapter = page(rendered, "ch/a")
    assert [image["src"][-4:] for image in chapter.select("#fig-py img, #fig-r img")] == [
        ".svg"
    ] * 2
    assert chapter.select("code.python span.im") and chapter.select("details code.r span.fu")
    assert [words(link) for link in page(rendered, "index").select("a.quarto-xref")][:2] == [
        "Figure 1.1",
        "Figure 1.2",
    ]
    (pdf,) = rendered.root.glob("_book/*.pdf")
    assert len(rendered.run("pdfimages", "-list", str(pdf)).stdout.splitlines()) == 2


def test_recorded_strings_stay_text(rendered):
    index, chapter = page(rendered, "index"), page(rendered, "ch/a")
    shown = words(index.main).replace("\u2060", "")
    assert shown.count(TEXT) == 6
    assert TEXT in words(chapter.select_one("#tbl-py"))
    assert chapter.select_one("#fig-py img")["alt"].replace("\u2060", "") == f"Alt 0,80 {TEXT}"
    assert not index.main.select("b, script") and not chapter.main.select("b, script")
    squeezed = "".join(rendered.pdf_text().replace("\u2060", "").split())
    assert squeezed.count("".join(TEXT.split())) >= 6
    assert os.environ["HOME"] not in squeezed


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("_book/index.html", ">79,76", ">79,77", "reads 79,77"),
        ("_book/index.html", "Paragraphe", "Phrase", "was edited"),
        ("_book/ch/a_files/figure-html/fig-r-1.svg", "<svg", "<svg ", "was edited"),
        ("index.qmd", "Paragraphe", "Phrase", "outdated: index.qmd changed"),
        ("_quarto.yml", "title: Essai", "title: Autre", "outdated"),
    ],
)
def test_an_edited_or_outdated_output_fails_unless_left_out(copy, file, old, new, cause):
    copy.replace(file, old, new)
    check = copy.run("chiffres", "check")
    assert (check.returncode, cause in check.stdout) == (1, True), check.stdout
    assert copy.run("chiffres", "check", "--sources").returncode == 0


@pytest.mark.parametrize(
    "left",
    [
        "<p>{{&lt; val a &gt;}}</p>",
        "<p><strong>?@fig-a</strong></p>",
        '<span class="citation">(<strong>nul?</strong>)</span>',
        "<p><code>{r}\n1</code></p>",
        '<a href="#nulle-part">x</a>',
    ],
)
def test_what_a_render_left_unresolved_is_found(tmp_path, left):
    (tmp_path / "a.html").write_text(f"<html><body><main>{left}</main></body></html>")
    assert len(list(Published(tmp_path, tmp_path).findings("a.html", [], links=True))) == 1


def test_a_value_missing_from_the_pdf_is_found(rendered):
    (pdf,) = rendered.root.glob("_book/*.pdf")
    texts = ("79,76\u202f%", "79,77\u202f%")
    chapters = [Expected(values=[ExpectedValue("x", t, "markdown", Place("a.qmd")) for t in texts])]
    (finding,) = Published(rendered.root, pdf.parent).findings(pdf.name, chapters, links=False)
    assert "79,77" in finding.message


def test_a_finding_fails_the_whole_book_but_not_one_chapter(copy):
    copy.replace("index.qmd", "Paragraphe", "Déjà 12 %")
    one = copy.run("quarto", "render", "index.qmd", "--to", "html")
    assert (one.returncode, "typed number '12 %'" in one.stdout) == (0, True)
    whole = copy.run("quarto", "render")
    assert (whole.returncode, "typed number '12 %'" in whole.stdout) == (1, True)


def test_build_renders_only_when_the_output_is_not_current(copy):
    assert "is up to date" in copy.run("chiffres", "build").stdout
    copy.replace("_book/index.html", "Paragraphe", "Phrase")
    assert copy.run("chiffres", "build").returncode == 0
    assert "Paragraphe" in copy.read("_book/index.html")

    copy.replace("index.qmd", "Paragraphe", "Déjà 12 %")
    assert copy.run("chiffres", "build").returncode == 1
    assert "Paragraphe" in copy.read("_book/index.html")


def test_a_pdf_rendered_aside_is_checked_and_published_like_any_other(copy):
    copy.write({"_quarto.yml": copy.read("_quarto.yml") + "chiffres: {render-aside: typst}\n"})
    copy.replace("index.qmd", "Paragraphe", "Phrase")
    build = copy.run("chiffres", "build")
    assert (build.returncode, "typst beside it" in build.stdout) == (0, True), build.stdout
    assert "Phrase 79,76" in copy.pdf_text() and "Phrase" in copy.read("_book/index.html")
    assert copy.read("runs") == "x"

    copy.replace("index.qmd", "Brut", "#inconnu")
    build = copy.run("chiffres", "build")
    assert (build.returncode, "unknown variable: inconnu" in build.stdout) == (1, True)


def test_two_renders_at_once_leave_a_sound_book_with_fresh_titles(copy):
    copy.write({"d.json": json.dumps([0.5, TEXT])})
    copy.accept()
    renders = [subprocess.Popen(["quarto", "render"], cwd=copy.root) for _ in range(2)]
    assert [render.wait() for render in renders] == [0, 0]
    assert copy.run("chiffres", "check").returncode == 0
    assert "Sur 50 000 lignes" in words(page(copy, "index").select_one("#quarto-sidebar"))
