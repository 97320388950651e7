"""Each download, run alone in a fresh process and an empty folder, prints what the book prints."""

import json
import os
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from chiffres.book.outputs import shown_by
from chiffres.project.configuration import Project
from cours import noshow

CHAPTERS = Project.find(Path(__file__).parent).config["book"]["chapters"]
STEMS = [Path(name).stem for part in CHAPTERS[1:] for name in part["chapters"]] + ["communes"]
# With no exercise, its bare worksheet is the whole one.
WITHOUT_SOLUTIONS = "choisir"


def solved_name(stem):
    return stem if stem == WITHOUT_SOLUTIONS else f"{stem}-corriges"


@pytest.fixture(params=STEMS)
def stem(request):
    return request.param


def unzipped(built_book, stem, into):
    with zipfile.ZipFile(built_book / f"telechargements/{stem}.zip") as archive:
        archive.extractall(into)
    return into / stem


def test_the_page_offers_each_file_of_the_archive(stem, built_book, tmp_path):
    index = json.loads((built_book.parent / f"telechargements/{stem}.json").read_text())
    page = (built_book / f"chapters/{stem}.html").read_text(encoding="utf-8")
    folder = unzipped(built_book, stem, tmp_path)
    for link in index["archive"] + index["code"] + index["data"]:
        assert f'{link["href"]}"' in page
        if link["label"] != noshow.NAME and link not in index["archive"]:
            inside = folder / link["href"].removeprefix("telechargements/")
            assert inside.read_bytes() == (built_book / link["href"]).read_bytes()


@pytest.fixture
def folder(request, stem, built_book, tmp_path, monkeypatch):
    """The worksheets alone, the one file that they say to fetch, and no way to our helpers."""
    for name in (stem, solved_name(stem)):
        for suffix in (".ipynb", ".R"):
            shutil.copy(built_book / f"telechargements/{name}{suffix}", tmp_path)
    if noshow.NAME in (tmp_path / f"{stem}.R").read_text(encoding="utf-8"):
        (tmp_path / "donnees").mkdir()
        shutil.copy(request.getfixturevalue("noshow_csv"), tmp_path / "donnees")
    monkeypatch.delenv("PYTHONPATH")
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    return tmp_path


def lesson_cells(notebook):
    """Its code, without the folded cells that check versions and write the data."""
    return [c for c in notebook.cells if c.cell_type == "code" and "cellView" not in c.metadata]


def shown(book, stem, language):
    chapter = next(c for c in book.chapters if c.name == f"chapters/{stem}.qmd")
    return [
        c for c in chapter.chunks if c.shown and c.options["eval"] and c.code.language == language
    ]


def printed(book, chunk):
    shown = shown_by(book.events[chunk], chunk.options)
    texts = (
        s.data.get("text/plain", s.text) + "\n" * bool(s.data)
        for s in shown
        if s.kind == "stdout" or (s.data and "image/svg+xml" not in s.data)
    )
    return "".join(texts).split()


def test_the_python_notebooks_give_the_books_numbers(book, stem, folder):
    bare, solved = (nbformat.read(folder / f"{n}.ipynb", 4) for n in (stem, solved_name(stem)))
    nbformat.validate(bare)
    code, solved_code = ([cell.source for cell in lesson_cells(n)] for n in (bare, solved))
    chunks = shown(book, stem, "python")
    assert solved_code == [chunk.code.text for chunk in chunks]
    first, solved_first = (
        [cell.source for cell in n.cells if "cellView" in cell.metadata] for n in (bare, solved)
    )
    assert first == solved_first
    # No code depends on a solution, so running their notebook runs the other one too.
    lesson = [source for source in code if "# Votre code" not in source]
    in_workshops = {chunk.code.text for chunk in chunks if "-atelier-" in chunk.label}
    assert [c for c in solved_code if c not in in_workshops][: len(lesson)] == lesson
    assert lesson != solved_code or stem == WITHOUT_SOLUTIONS

    client = NotebookClient(solved, resources={"metadata": {"path": str(folder)}})
    client.execute()
    for chunk, cell in zip(chunks, lesson_cells(solved), strict=True):
        texts = [
            output.text if output.output_type == "stream" else output.data["text/plain"] + "\n"
            for output in cell.outputs
            if output.output_type == "execute_result" or output.get("name") == "stdout"
        ]
        expected = printed(book, chunk)
        assert "".join(texts).split()[: len(expected)] == expected, chunk.label


def test_the_r_scripts_give_the_books_numbers(book, stem, folder):
    bare, solved = ((folder / f"{name}.R").read_text() for name in (stem, solved_name(stem)))
    chunks = shown(book, stem, "r")
    codes = [chunk.code.text for chunk in chunks]
    in_bare = [code in bare for code in codes]
    assert all(code in solved for code in codes)
    assert in_bare[0] or stem == "exercices"
    assert not in_bare[-1] or stem == WITHOUT_SOLUTIONS

    environment = os.environ | {"LC_ALL": "C.UTF-8", "LANGUAGE": "en"}
    as_it_says = re.search(r"^# +(source\(.+\))$", solved, re.MULTILINE)[1]
    command = ["Rscript", "--vanilla", "-e", as_it_says]
    run = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    rest = " ".join(run.stdout.split())
    for chunk in chunks:
        expected = " ".join(printed(book, chunk))
        assert expected in rest, chunk.label
        rest = rest[rest.index(expected) + len(expected) :]


def test_stock_quarto_renders_an_r_document(built_book, tmp_path, monkeypatch):
    folder = unzipped(built_book, "apprendre", tmp_path)
    monkeypatch.delenv("PYTHONPATH")
    command = ["quarto", "render", "apprendre.qmd"]
    environment = os.environ | {"LC_ALL": "C.UTF-8"}
    run = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert "WARN" not in run.stderr
    page = (folder / "apprendre.html").read_text(encoding="utf-8")
    assert "8000 rendez-vous, 1615 absences" in page
    assert "<img" in page
