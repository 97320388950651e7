"""What the downloads say. Nothing is run here: test_notebooks.py does that."""

import ast
import json
import re
import time
import zipfile
from pathlib import Path

import pytest
from packaging.version import Version

from cours import noshow, notebooks
from cours.notebooks import formats
from cours.notebooks.prose import WITHOUT_THE_FIGURE

ROOT = Path(__file__).resolve().parents[2]
SOURCES = {path.stem: path.read_text(encoding="utf-8") for path in ROOT.glob("chapters/*.qmd")}
STEMS = sorted(stem for stem, text in SOURCES.items() if ".objectifs" in text)
SOLVED_STEMS = [stem for stem in STEMS if "{.corrige" in SOURCES[stem]]
CODE = re.compile(r"^```.*?^```$", re.MULTILINE | re.DOTALL)


@pytest.fixture(scope="module")
def archives(book):
    notebooks.write(book)
    found = {}
    for stem in STEMS:
        with zipfile.ZipFile(ROOT / f"telechargements/{stem}.zip") as archive:
            found[stem] = {n.removeprefix(f"{stem}/"): archive.read(n) for n in archive.namelist()}
    return found


@pytest.fixture(scope="module")
def text(archives):
    """Of a download. A notebook reads as Markdown, with its code in fences."""

    def of(name):
        content = archives[Path(name).stem.removesuffix("-corriges")][name].decode()
        if not name.endswith(".ipynb"):
            return content
        return "\n\n".join(
            ("```\n{}\n```" if cell["cell_type"] == "code" else "{}").format(
                "".join(cell["source"])
            )
            for cell in json.loads(content)["cells"]
        )

    return of


@pytest.mark.parametrize("stem", STEMS)
def test_no_markup_of_the_book_is_left_and_nothing_points_to_a_missing_figure(text, stem):
    left = r"\{\{<|\]\{|:::|\{[#.][a-z]|(?<!\w)@\w|\[\^|\.qmd[)#]|\b(?:[Ll]a|[Ll]es|nos) figures?\b"
    solved = ["-corriges.ipynb", "-corriges.qmd"] if stem in SOLVED_STEMS else []
    for end in (".ipynb", ".qmd", *solved):
        assert re.findall(f".*(?:{left}).*", CODE.sub("", text(stem + end))) == []


def test_each_rewording_still_has_its_sentence():
    whole = "\n".join(SOURCES.values())
    assert [words for words in WITHOUT_THE_FIGURE if words not in whole] == []


@pytest.mark.parametrize("stem", STEMS)
def test_every_heading_and_warning_is_kept_in_the_chapters_order(text, stem):
    source = CODE.sub("", SOURCES[stem]).partition("## Pour aller plus loin")[0]
    headings = re.findall(r"^(##+) (?!Python$|R$)(.+?)(?: \{#.*)?$", source, re.MULTILINE)
    for name in (f"{stem}.ipynb", f"{stem}.qmd"):
        prose = CODE.sub("", text(name))
        found = re.findall(
            r"^(##+) (?!(?:Exercice|Atelier) \w+\.\d)(?:\w+\.\d+ )?(.+)", prose, re.MULTILINE
        )
        assert found == headings
        assert "vous saurez" in prose
        assert prose.count("> **Piège : ") == source.count(".piege")


@pytest.mark.parametrize("stem", SOLVED_STEMS)
def test_each_exercise_has_room_to_answer_and_its_solution_apart(text, archives, stem):
    count = SOURCES[stem].count("{.exercice ") + SOURCES[stem].count("{.atelier ")
    for suffix in (".ipynb", ".qmd", ".R"):
        bare, solved = text(stem + suffix), text(f"{stem}-corriges{suffix}")
        assert bare.count("# Votre code") == solved.count("#### Corrigé") == count
        assert "#### Corrigé" not in bare
    for cell in json.loads(archives[stem][f"{stem}.ipynb"])["cells"]:
        if cell["cell_type"] == "code":
            ast.parse("".join(cell["source"]))


def test_the_unnumbered_page_has_no_chapter_number_and_promises_no_solutions(text, archives):
    assert [name for name in archives["choisir"] if "corriges" in name] == []
    for name in ("choisir.ipynb", "choisir.qmd", "choisir.R"):
        assert "Quel modèle choisir" in text(name)
        assert not re.search(r"Chapitre|corrig[ée]s", text(name))
    assert b"corrig" not in archives["choisir"]["LISEZMOI.txt"]


def test_a_workshop_gives_its_starter_and_its_cases_and_keeps_the_rest_for_the_solutions(text):
    for suffix, call in (
        (".ipynb", "print(noter_baseline([1, 1"),
        (".qmd", "noter_baseline(c(1, 1"),
    ):
        bare, solved = text(f"apprendre{suffix}"), text(f"apprendre-corriges{suffix}")
        assert "### Atelier 1.1 : Écrire la baseline" in bare
        assert "### Exercice 1.1 : Une belle exactitude" in bare
        assert f"# Résultat attendu : 0.75\n{call}" in bare
        for secret in ("la part de ses uns", "Vous prédisez toujours", "y_test == majoritaire"):
            assert secret in solved
            assert secret not in bare
        assert "→" not in solved


def test_the_closing_exercises_give_their_inputs_and_keep_their_answers(text):
    assert "27\u202f632 rendez-vous" in text("exercices.ipynb")
    assert "n = 27632" in text("exercices.ipynb")
    assert "n <- 27632" in text("exercices.R")
    for answer in (
        "Le modèle corrige quelques-unes",
        "le modèle retrouve presque tous les absents",
    ):
        assert answer in text("exercices-corriges.qmd")
        assert answer not in text("exercices.qmd")


def test_each_language_reads_its_own_values(book, text):
    said = set()
    for name, language in (("apprendre.ipynb", "python"), ("apprendre.qmd", "r")):
        right, wrong = (
            book.values.get(f"apprendre.{key}", language).value for key in ("a_raison", "a_tort")
        )
        said.add(sentence := f"{right:.0f} à raison et {wrong:.0f} à tort")
        assert sentence in text(name)
    assert len(said) == 2


def test_a_passage_of_one_language_is_in_its_worksheets_alone(text):
    assert "les plus rares (`min_frequency`), et" in text("preparer.ipynb")
    assert "les plus rares (`step_other`), et" in text("preparer.qmd")
    assert "les appliquer.\nEn R, la préparation" in text("preparer.qmd")
    assert "la cible est un *facteur*" in text("apprendre.qmd")
    assert "la cible est un *facteur*" not in text("apprendre.ipynb")


def test_references_read_as_in_the_book(text):
    sheet = text("apprendre.qmd")
    assert "## 1.1 Un cabinet" in sheet
    for words in ("la section 1.5 dévoilera", "au chapitre 4", "(annexe C)", "(Fisher, 1936)"):
        assert words in sheet


def test_each_file_says_what_to_install_and_how_to_run_it(text):
    for name, install, run in (
        ("evaluer.ipynb", "pip install ", "jupyter notebook evaluer.ipynb"),
        ("evaluer.qmd", 'install.packages(c("tidymodels"', "quarto render evaluer.qmd"),
        ("evaluer.R", 'install.packages(c("tidymodels"', 'source("evaluer.R", print.eval = TRUE'),
    ):
        assert install in text(name)
        assert run in text(name)


def test_a_worksheet_checks_the_versions_of_what_its_chapter_loads_and_no_other(text):
    def checked(name):
        line = re.search(r"Vérifier les versions : (.+)", text(name))[1]
        return dict(entry.split(" ≥ ") for entry in line.split(", "))

    # Before 1.8, `l1_ratio=1` alone gives a ridge, and the chapter shows a lasso.
    assert Version(checked("logistique-bayes.ipynb")["scikit-learn"]) >= Version("1.8")
    for suffix in (".R", ".qmd"):
        assert {"R", "dplyr", "xgboost"} <= checked(f"forets{suffix}").keys()
        assert "xgboost" not in checked(f"apprendre{suffix}")


def test_a_worksheet_that_carries_data_credits_it(text):
    for name in ("apprendre.ipynb", "apprendre.R"):
        assert "iris.csv : Iris, de R. A. Fisher" in text(name)


def test_a_script_ends_the_line_that_a_chunk_leaves_open(text):
    assert 'round(intervalle, 3))\ncat("\\n")' in text("evaluer.R")
    assert 'cat("\\n")' not in text("apprendre.R")


def test_no_archive_holds_the_no_show_file(archives, text):
    for files in archives.values():
        assert not any(noshow.NAME in n or noshow.HEADER in data for n, data in files.items())
    assert "donnees/" in archives["projet"]
    assert noshow.PAGE in text("projet.qmd")
    for suffix in (".ipynb", ".R", ".qmd"):
        assert f"Il manque {noshow.NAME}" in text(f"projet{suffix}")
        assert "Écrire les données" not in text(f"projet{suffix}")


def test_an_archive_depends_on_its_files_alone(monkeypatch):
    first = formats.archive("x", {"a": b"1", "b": b"2"})
    monkeypatch.setattr(time, "time", lambda: 2e9)
    assert formats.archive("x", {"b": b"2", "a": b"1"}) == first
