"""Nothing false leaves by accident, and the page is checked as its reader sees it."""

import json
import subprocess

import pytest
from bs4 import BeautifulSoup

from scratch import py, wait_until

MINIMAL = {"html": {"minimal": True}}
CLAIM = (
    '# Un\n\nIl atteint {{< val s pct0 >}} : il [bat la baseline]{.claim if="s > 0.8"}.\n\n'
    + py("record('s', float(open('x.txt').read()))", include="false")
)
IDENTITY = {
    f"GIT_{who}_{what}": "a@example.org"
    for who in ("AUTHOR", "COMMITTER")
    for what in ("NAME", "EMAIL")
}


@pytest.fixture
def project(create):
    files = {"index.qmd": CLAIM, "b.qmd": "# Deux\n\nTexte.\n", "x.txt": "0.9"}
    project = create(files, format=MINIMAL)
    project.accept()
    return project


def draft_notice(project, name="index"):
    notice = BeautifulSoup(project.read(f"_book/{name}.html"), "lxml").select_one(".chiffres-draft")
    return notice.get_text() if notice else ""


def test_every_form_of_publish_is_strict(project, tmp_path):
    def git(*arguments):
        done = project.run("git", *arguments, **IDENTITY)
        assert done.returncode == 0, done.stdout
        return done.stdout.strip()

    def publish(*arguments):
        options = ["--no-prompt", "--no-browser"]
        return project.run("quarto", "publish", "gh-pages", *arguments, *options, **IDENTITY)

    remote = str(tmp_path / "remote")
    project.write({".gitignore": project.read(".gitignore") + "/_book/\n/.quarto/\n"})
    for command in (
        ["init", "--bare", remote],
        ["init", "-b", "main"],
        ["remote", "add", "origin", remote],
    ):
        git(*command)
    git("commit", "--allow-empty", "-m", "Vide")
    git("push", "origin", "main", "main:gh-pages")
    git("add", "-A")
    git("commit", "-m", "Livre")
    assert (done := publish()).returncode == 0, done.stdout
    assert "90" in git("-C", remote, "show", "gh-pages:index.html")
    published = git("-C", remote, "rev-parse", "gh-pages")

    project.write({"x.txt": "0.5"})
    assert project.run("quarto", "render", "index.qmd").returncode == 0
    for arguments in ([], ["index.qmd"], ["b.qmd"], ["--no-render"]):
        done = publish(*arguments)
        assert (done.returncode, "false claim" in done.stdout) == (1, True), done.stdout
    project.write({"x.txt": "0.9"})
    done = publish("--no-render")
    assert (done.returncode, "this is a draft" in done.stdout) == (1, True), done.stdout
    assert git("-C", remote, "rev-parse", "gh-pages") == published


def test_a_page_rendered_with_findings_shows_them_until_they_are_gone(project):
    project.replace("index.qmd", "Il atteint", "Après 12 % d'essais \\<b>, il atteint")
    for name in ("index.qmd", "b.qmd"):
        assert project.run("quarto", "render", name).returncode == 0
    assert "Brouillon" in draft_notice(project) and "\\<b>" in draft_notice(project)
    assert "noindex" in project.read("_book/index.html") and not draft_notice(project, "b")
    project.replace("index.qmd", "12 %", "tant")
    assert project.run("chiffres", "build").returncode == 0
    assert not draft_notice(project)


def test_an_outdated_page_is_reported_only_once_its_cause_is_accepted(project):
    success = project.run("chiffres", "build").stdout.splitlines()[-1]
    assert success == "chiffres: no findings (1 quote, 1 claim); _book is up to date"
    project.write({"x.txt": "0.95"})
    assert "outdated" not in project.run("chiffres", "check").stdout
    project.accept()
    assert "the results or files of index.qmd changed" in project.run("chiffres", "check").stdout


def test_a_pdf_rendered_with_findings_is_a_draft_too(create):
    project = create(
        {"a.qmd": "Soit 12 %.\n"}, project={"type": "default"}, book={}, format="typst"
    )
    project.write({"b.qmd": "Rien.\n"})
    assert project.run("quarto", "render", "a.qmd").returncode == 0
    assert "typed number '12 %'" in project.run("pdftotext", "a.pdf", "-").stdout


def test_two_files_at_once_are_refused(project):
    done = project.run("quarto", "render", "index.qmd", "b.qmd")
    assert (done.returncode, "one file at a time" in done.stdout) == (1, True)


def test_a_numeral_that_our_parser_never_saw_is_found_on_the_page_and_placed_in_its_source(create):
    files = {
        "index.qmd": "# Un\n\nLe taux vaut {{< env TAUX >}}.\n\nEn [1912]{.fact source='histoire'}.\n",
        "ch/a.qmd": "---\ninclude-before-body: b.html\n---\n\n# Deux\n\nTexte.\n",
        "ch/b.html": "<hr>\n<p>Bandeau : 97,7 %</p>\n",
        "ch/_metadata.yml": "subtitle: Exactitude de 96,6 %\n",
    }
    done = create(files).run("quarto", "render", TAUX="95,5 %")
    assert done.returncode == 1
    assert sorted(line.partition(" _book")[0] for line in done.stdout.splitlines() if " shows '" in line) == [
        "ch/_metadata.yml:1:22:", "ch/b.html:2:12:", "index.qmd:3:14:",
    ]  # fmt: skip


def test_a_paragraph_a_figure_or_a_table_that_a_page_lost_is_found(create):
    loses = 'function Image() return {} end\nfunction Table() return {} end\nfunction Para(p)\n  if pandoc.utils.stringify(p):match("perdu") then return {} end\nend\n'
    chapter = (
        "# Un\n\nCe paragraphe arrive bien sur la page.\n\nCe paragraphe sera perdu en chemin.\n\n"
    )
    chapter += py("import matplotlib.pyplot as plt\nplt.plot([]);") + py(
        "import pandas as pd\npd.DataFrame({'a': list('b')})"
    )
    formats = MINIMAL | {"typst": "default"}
    done = create(
        {"index.qmd": chapter, "f.lua": loses}, filters=["quarto", "f.lua"], format=formats
    ).run("quarto", "render")
    assert done.returncode == 1
    assert [line for line in done.stdout.splitlines() if " is not in " in line] == [
        "index.qmd:5:1: this text is not in _book/Essai.pdf",
        "index.qmd:5:1: this text is not in _book/index.html",
        "index.qmd:7:1: this figure is not in _book/index.html",
        "index.qmd:12:1: this table is not in _book/index.html",
    ]


def test_build_is_up_to_date_only_while_all_that_the_render_read_is(create):
    files = {
        "index.qmd": "# Un\n\nTexte.\n",
        "ch/a.qmd": "# Deux\n\nTexte.\n",
        "f.lua": 'local mot = io.open(quarto.project.directory .. "/mot"):read("a") .. (os.getenv("SUFFIXE") or "")\n'
        "function Str(s) if s.text == 'Texte.' then return pandoc.Str(mot) end end\n",
        "mot": "ancien",
    }
    project = create(files, filters=["f.lua"], format=MINIMAL)

    def renders(**variables):
        done = project.run("chiffres", "build", **variables)
        assert done.returncode == 0, done.stdout
        return "Output created" in done.stdout

    assert renders()
    project.write({"notes.txt": "sans rapport", "ch/brouillon.txt": ""})
    assert not renders(AUTRE_VARIABLE_SANS_RAPPORT="1")
    project.write({"mot": "nouveau"})
    assert "outdated: mot changed" in project.run("chiffres", "check").stdout
    assert renders() and "nouveau" in project.read("_book/index.html")
    project.write({"ch/_metadata.yaml": "subtitle: Sous-titre\n"})
    assert renders(SUFFIXE="x") and "Sous-titre" in project.read("_book/ch/a.html")
    assert renders(SUFFIXE="té") and "nouveauté" in project.read("_book/index.html")


def test_data_saved_during_the_render_is_not_called_up_to_date(project):
    with subprocess.Popen(
        ["chiffres", "build"], cwd=project.root, stdout=subprocess.PIPE, text=True
    ) as build:
        wait_until((project.root / ".chiffres/handover").exists)
        project.write({"x.txt": "0.95"})
        assert "moved from 90" in build.stdout.read()
    assert build.returncode == 1


def test_the_published_manifest_says_nothing_of_this_machine(project):
    assert project.run("chiffres", "build").returncode == 0
    manifest = project.read("_book/.chiffres.json")
    assert set(json.loads(manifest)) == {"files", "made_from"} and '"/' not in manifest
