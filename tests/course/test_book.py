"""The real book, as it is published."""

import base64
import bz2
import json
import random
import re
import shutil
import subprocess
import zipfile

import pytest
from bs4 import BeautifulSoup

from chiffres.book.pipeline import open_book
from chiffres.gate.committed import differences
from chiffres.project.configuration import Project
from chiffres.run.store import Store
from cours.notebooks.formats import notebook, script
from cours.notebooks.preamble import preamble
from scratch import Scratch, units_run

CASE_STUDY = ("chapters/premier-essai.qmd", "chapters/projet.qmd", "chapters/apres.qmd")
# The header of bzip2, in base 64, and what follows it.
CARRIED = re.compile(rb"QlpoOTFBWSZTW[A-Za-z0-9+/=\n]{40,}")
PUBLISHED = {
    "premier-essai": ["110 527", "82 895", "27 632", "5 593", "79,76 %"],
    "exercices": ["79,76 %", "2/15", "0,886", "0,890", "0,488", "0,507", "120 746 €", "127 178 €"],
    "arbres": ["891", "0,961", "0,076", "0,218", "0,312"],
    "forets": ["4,44 %"],
}
# The leaking AUC and the honest one: each language draws its own appointments.
OF_ONE_EDITION = {
    "classification.pdf": ("0,886", "0,488"),
    "classification-r.pdf": ("0,890", "0,507"),
}


def test_the_gate_passes(built_book):
    check = Scratch(built_book.parent).run("chiffres", "check")
    assert check.returncode == 0, check.stdout


@pytest.fixture(scope="module", params=OF_ONE_EDITION)
def edition(request):
    return request.param


@pytest.fixture(scope="module")
def pdf(built_book, edition):
    return Scratch(built_book.parent).pdf_text(edition)


@pytest.mark.parametrize("stem", PUBLISHED)
def test_the_reference_values_are_in_the_site_and_in_the_pdf(built_book, pdf, edition, stem):
    html = (built_book / f"chapters/{stem}.html").read_text(encoding="utf-8")
    page = " ".join(BeautifulSoup(html, "lxml").main.get_text().split())
    others = [text for name, own in OF_ONE_EDITION.items() if name != edition for text in own]
    for text in PUBLISHED[stem]:
        assert text in page
        assert text in others or re.search(text.replace(" ", " ?"), pdf), text


def test_an_edition_gives_its_own_leaking_auc_alone(pdf, edition):
    leaking, honest = OF_ONE_EDITION[edition]
    assert re.findall(r"la première AUC vaut (\S+)", pdf) == [leaking]
    assert re.findall(r"fait comme le hasard \((0,\d+)\), et c’est", pdf) == [honest]


def test_changing_the_cost_of_a_call_fails_the_check(copy_of_book):
    copy_of_book.replace("chapters/exercices.qmd", "cout_appel = 2", "cout_appel = 3")
    copy_of_book.replace("chapters/exercices.qmd", "cout_appel <- 2", "cout_appel <- 3")
    check = copy_of_book.run("chiffres", "check")
    assert check.returncode == 1
    assert "[2/15 → 1/5]" in check.stdout


def test_the_committed_results_are_what_the_data_gives(book, noshow_csv):
    committed = {unit: Store(book.project).committed(unit) for unit in book.results}
    committed = {unit: result for unit, result in committed.items() if result}
    assert {unit.chapter for unit in committed} == set(CASE_STUDY)
    for unit, result in committed.items():
        assert list(differences(unit, book.results[unit], result)) == []


def test_no_unit_rests_on_the_clock_or_an_unseeded_draw(book):
    assert {str(unit): r.volatile for unit, r in book.results.items() if r.volatile} == {}


def test_without_the_file_or_a_network_the_book_still_passes_and_says_so(copy_of_book):
    shutil.rmtree(copy_of_book.root / "data", ignore_errors=True)
    check = copy_of_book.run("chiffres", "check", "--sources")
    assert check.returncode == 0, check.stdout
    assert tuple(re.findall(r"(\S+) was not recomputed", check.stdout)) == CASE_STUDY

    original = copy_of_book.read(CASE_STUDY[0])
    copy_of_book.replace(CASE_STUDY[0], "import pandas as pd", "import pandas as pd  # autre")
    check = copy_of_book.run("chiffres", "check", "--sources")
    assert check.returncode == 1
    assert "put it in data/" in check.stdout
    copy_of_book.write({CASE_STUDY[0]: original})

    # Last, since a check of the whole book would now run every chapter's Python.
    copy_of_book.replace("code/cours/style.py", "import sys", "import sys  # autre")
    assert copy_of_book.run("chiffres", "check", "--sources", *CASE_STUDY).returncode == 0


def test_a_second_cold_run_gives_the_same_values_and_figures(book, copy_of_book, capsys):
    """Byte for byte, on one chapter.

    The others have their second run already: the gate holds this machine's run against the lock,
    and test_notebooks.py holds each worksheet's run against this machine's.
    """
    chapter = "chapters/apprendre.qmd"
    shutil.rmtree(copy_of_book.root / ".chiffres/cache")
    again = open_book(Project.find(copy_of_book.root), [chapter])
    assert {f"{chapter} (python)", f"{chapter} (r)"} <= set(units_run(capsys))
    first, second = (
        {u.language: json.dumps(r.steps) for u, r in run.results.items() if u.chapter == chapter}
        for run in (book, again)
    )
    assert first.keys() == {"python", "r"}
    assert [language for language in first if first[language] != second[language]] == []


def readable_text(path):
    """With the text of a PDF, the files of an archive and the data that a worksheet carries."""
    if path.suffix == ".pdf":
        return subprocess.check_output(["pdftotext", "-layout", path, "-"], text=True)
    content = path.read_bytes()
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            content = b"\n".join(map(archive.read, archive.namelist()))
    # A notebook holds each line in a JSON string.
    for packed in CARRIED.findall(re.sub(rb'\\n",\s*"', b"", content)):
        content += b"\n" + bz2.decompress(base64.b64decode(packed))
    return content.decode(errors="ignore")


def shows_a_row(path, identifiers):
    """By an appointment's identifier, or by its two dates side by side."""
    text = readable_text(path)
    numbers = set(re.findall(r"(?<![\w.])\d{7}(?![\w.])", text))
    return bool(numbers & identifiers or re.search(r"2016-\d\d-\d\dT[\d:]{8}Z\W+2016", text))


@pytest.mark.parametrize("suffix", [".pdf", ".zip", ".ipynb", ".R"])
@pytest.mark.parametrize(
    ("text", "is_a_row"),
    [
        ("F, 1234567, 62", True),
        # In two parts, since this file is searched too.
        (", ".join(["2016-01-02T03:04:05Z", f"{2016}-01-09T00:00:00Z"]), True),
        ("F, 7654321, 2016", False),
    ],
)
def test_a_made_up_row_is_found_in_a_compressed_file(tmp_path, suffix, text, is_a_row):
    path = tmp_path / f"fichier{suffix}"
    if suffix == ".pdf":
        (tmp_path / "page.typ").write_text(f"`{text}`")
        subprocess.run(["typst", "compile", tmp_path / "page.typ", path], check=True)
    elif suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("a.csv", f"{text}\n" * 9)
    else:
        language, write = ("r", script) if suffix == ".R" else ("python", notebook)
        # Long enough to take several lines.
        content = f"{random.Random(0).randbytes(4000).hex()}\n{text}".encode()
        path.write_text(write("# Titre", preamble(language, {}, {"a.csv": content}, False)))
    assert text.encode() not in path.read_bytes()
    assert shows_a_row(path, {"1234567"}) == is_a_row


def test_no_row_of_the_data_is_tracked_or_published(built_book, noshow_csv):
    identifiers = {line.split(",")[1] for line in noshow_csv.read_text().splitlines()[1:]}
    tracked = subprocess.check_output(["git", "ls-files", "-z"], cwd=built_book.parent, text=True)
    paths = [built_book.parent / name for name in tracked.split("\0")[:-1]]
    files = [path for path in (*paths, *built_book.rglob("*")) if path.is_file()]
    assert {built_book / name for name in OF_ONE_EDITION} <= set(files)
    assert [path for path in files if shows_a_row(path, identifiers)] == []
