"""The project is the one that Quarto sees."""

import json
import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest
from bs4 import BeautifulSoup

from scratch import py, r, wait_until

SITE = {"project": {"type": "default"}, "book": {}, "format": {"html": {"minimal": True}}}


def text_of(project, name):
    return " ".join(BeautifulSoup(project.read(name), "lxml").body.get_text().split())


def rendered(project, *arguments):
    done = project.run("quarto", "render", *arguments)
    assert done.returncode == 0, done.stdout
    return done


def test_profiles_variables_and_metadata_come_from_wherever_quarto_takes_them(create):
    files = {
        "ch/a.qmd": py("import os\nprint(os.environ['QUARTO_PROFILE'], os.environ['MOT'])")
        + r("'secret'"),
        "ch/_metadata.yaml": "echo: false\n",
        "_environment": "QUARTO_PROFILE=eleve\nMOT=commun\n",
        "_environment-eleve": "MOT=particulier\n",
        "_quarto-eleve.yaml": "project:\n  render: [ch]\n",
        "_quarto-large.yml": "lang: en\n",
        "professeur.qmd": py("1 / 0"),
    }
    files["ch/b.qmd"] = (
        "---\necho: true\n---\n\nTexte.\n\n---\nexecute:\n  echo: false\n---\n\n"
        + r("nchar('secret')")
    )
    project = create(files, profile={"group": ["large", "etroit"]}, **SITE)
    assert project.run("chiffres", "accept").returncode == 0
    assert "running" not in rendered(project).stdout
    assert text_of(project, "ch/a.html") == 'eleve,large particulier [1] "secret"'
    assert text_of(project, "ch/b.html") == "Texte. [1] 6"


def test_what_quarto_skips_hides_or_renames_gives_no_finding(create):
    quote = "Nous avons compté {{< val chiffres.chapters >}} pages dans tout ce site.\n"
    files = {
        "index.qmd": f'Voici [pour le papier seulement, {quote[:-1]}]{{.content-visible when-format="pdf"}}.\n',
        "brouillon.qmd": f"---\ntitle: Brouillon\ndraft: true\n---\n\n{quote}",
        "a.qmd": f"---\ntitle: A\noutput-file: autre.html\n---\n\n{quote}",
        "venv/x.qmd": "Soit 12 %.",
        "renv/x.qmd": "Soit 12 %.",
    }
    project = create(files, project={"type": "website"}, book={})
    rendered(project)
    assert (check := project.run("chiffres", "check")).returncode == 0, check.stdout
    assert "compté 3 pages" in text_of(project, "_site/autre.html")


def test_front_matter_reaches_quarto_as_it_was_written(create):
    chapter = "---\ntitle: Sur {{< val chiffres.chapters >}} page\nreponse: no\nheure: 12:30\n---\n"
    project = create(
        {"a.qmd": chapter + "{{< meta reponse >}} [{{< meta heure >}}]{.fact source='x'}\n"}, **SITE
    )
    rendered(project)
    assert text_of(project, "a.html") == "Sur 1 page no 12:30"


def test_pages_of_other_engines_are_left_to_them_and_their_prose_is_checked(create):
    cell = {"cell_type": "markdown", "metadata": {}, "source": ["# Carnet\n", "\n", "Soit 98,8 %."]}
    kernel = {"kernelspec": {"name": "python3", "language": "python", "display_name": "P"}}
    files = {
        "index.qmd": "# Un\n\n" + py("record('n', len('abc'))"),
        "knitr.qmd": "---\nengine: knitr\n---\n# Knitr\n\nSoit 97,7 % et `r nrow(cars)`.\n\n"
        + r("plot(cars)"),
        "notes.md": "# Notes\n\nSoit 99,9 %, puis {{< val n dec1 >}}.\n",
        "carnet.ipynb": json.dumps(
            {"cells": [cell], "metadata": kernel, "nbformat": 4, "nbformat_minor": 4}, indent=1
        ),
    }
    project = create(files, book={"title": "Essai", "chapters": list(files)})
    typed = [(finding.place.file, finding.place.line) for finding in project.findings("typed")]
    assert typed == [("carnet.ipynb", 9), ("knitr.qmd", 6), ("notes.md", 3)]
    for name, number in (("knitr.qmd", "97,7"), ("notes.md", "99,9"), ("carnet.ipynb", "98,8")):
        project.replace(name, f"{number} %", "peu")
    project.accept()
    rendered(project)
    assert "figure-html/unnamed-chunk-1-1.png" in project.read("_book/knitr.html")
    assert "puis 3,0." in text_of(project, "_book/notes.html")


def test_parameters_reach_both_languages_and_claims_still_hold(create):
    chapter = '---\nparams:\n  k: 3\n---\n\nSoit {{< val n >}}, [peu]{.claim if="n < 50"}.\n\n'
    chapter += py("k = 3", tags="[parameters]") + py("record('n', len('x' * k))")
    project = create({"a.qmd": chapter + r("record('n', nchar(strrep('x', params$k)))")}, **SITE)
    project.accept()
    rendered(project, "-P", "k:9")
    assert "Soit 9," in text_of(project, "a.html")
    assert "false claim" in project.run("quarto", "render", "-P", "k:99").stdout
    project.write({"a.qmd": py("k = 3")})
    assert "no page takes the parameter 'k'" in project.run("quarto", "render", "-P", "k:9").stdout


def test_options_and_formats_given_on_the_command_line_apply(create):
    project = create({"a.qmd": r("toupper('secret')")}, **SITE)
    rendered(project, "-M", "echo:false")
    assert text_of(project, "a.html") == '[1] "SECRET"'
    rendered(project, "--to", "gfm")
    assert "toupper('secret')" in project.read("a.md")


def test_options_for_one_format_cost_no_second_execution(create):
    chapter = py("open('.runs-p', 'a').write('p')\nimport matplotlib.pyplot as plt\nplt.plot([]);")
    chapter += r("cat('r', file = '.runs-r', append = TRUE)\nplot(cars)")
    formats = {"html": {"fig-width": 6}, "typst": {"fig-width": 4, "echo": False, "keep-typ": True}}
    project = create({"a.qmd": chapter}, **SITE | {"format": formats})
    rendered(project)
    assert [project.read(".runs-p"), project.read(".runs-r")] == ["p", "r"]
    assert (
        "plot" in text_of(project, "a.html")
        and "plot" not in project.run("pdftotext", "a.pdf", "-").stdout
    )
    for format, points in (("html", 432), ("typst", 288)):
        figures = sorted(project.root.glob(f"a_files/figure-{format}/*.svg"))
        widths = [
            float(BeautifulSoup(f.read_text(), "xml").svg["width"].removesuffix("pt"))
            for f in figures
        ]
        assert widths == [pytest.approx(points, rel=0.13), points]


@pytest.mark.parametrize(
    "chunk",
    [
        py("import plotly.graph_objects as go\ngo.Figure().show()"),
        py("from IPython.display import HTML\nHTML('<b>gras</b>')"),
        r("reactable::reactable(head(cars))"),
    ],
    ids=["plotly", "html", "htmlwidget"],
)
def test_what_the_pdf_cannot_show_is_a_finding_unless_it_is_left_out(create, chunk):
    project = create({"index.qmd": chunk}, format={"html": "default", "typst": "default"})
    assert [f.message for f in project.findings()] == ["typst cannot show what this chunk displays"]
    project.write({"index.qmd": f'::: {{.content-visible when-format="html"}}\n{chunk}:::\n'})
    assert project.findings() == []


def test_a_latex_table_on_the_site_is_a_finding(create):
    (finding,) = create({"index.qmd": r("knitr::kable(head(cars), 'latex')")}).findings()
    assert finding.message == "html cannot show what this chunk displays"


@contextmanager
def preview(project, *arguments):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = str(free.getsockname()[1])
    command = [
        "quarto",
        "preview",
        *arguments,
        "--no-browser",
        "--host",
        "127.0.0.1",
        "--port",
        port,
    ]
    with (project.root / ".log").open("w") as log:
        process = subprocess.Popen(command, cwd=project.root, stderr=log, start_new_session=True)
    try:
        wait_until(lambda: "Watching files" in project.read(".log") or process.poll() is not None)
        assert process.poll() is None, project.read(".log")
        yield
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@pytest.mark.parametrize(
    ("arguments", "config", "page"),
    [
        ([], {}, "_book/index.html"),
        (["index.qmd"], {}, "_book/index.html"),
        (["index.qmd"], SITE, "index.html"),
    ],
)
def test_a_preview_follows_edits_and_shows_its_findings(create, arguments, config, page):
    project = create({"index.qmd": "# Un\n\nDéjà 12 % et `{python} 'a' * len('abc')`.\n"}, **config)

    def shows(*texts):
        return (project.root / page).exists() and all(text in project.read(page) for text in texts)

    with preview(project, *arguments):
        wait_until(lambda: shows(">aaa<", "chiffres-draft", "typed number"))
        # Quarto says that it watches a moment before it does.
        time.sleep(2)
        project.replace("index.qmd", "'abc'", "'abcde'")
        wait_until(lambda: shows(">aaaaa<", "chiffres-draft"), 30)


def test_a_page_break_beside_r_and_a_jupyter_page_with_only_a_given_both_render(create):
    files = {
        "index.qmd": "# Un\n\nAvant.\n\n\\newpage\n\n" + r("a <- 'x'"),
        "b.qmd": "---\njupyter: python3\n---\n\n# Deux\n\nSoit {{< val .taille >}}.\n\n"
        + py("n = 12\nprint(n * 3)", given="[taille = n]"),
    }
    project = create(files, format={"html": {"minimal": True}})
    project.accept()
    render = project.run("quarto", "render")
    assert render.returncode == 0, render.stdout
    assert "page-break-after" in project.read("_book/index.html")
    assert ">12</span>" in project.read("_book/b.html")
