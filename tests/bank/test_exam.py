"""`./livre exam`, as a teacher runs it."""

import csv
import html
import re
import shlex
import subprocess
from xml.etree import ElementTree

import pypdfium2
import pytest
from click.testing import CliRunner

from cours.bank import draws, moodle, paper, pdf
from cours.bank.__main__ import main
from cours.bank.catalogue import CHAPTER_OF, ROOT, load
from cours.bank.exam import Exam

TITLE = 'L\'épreuve #1 <b> $x$ ]]> "A/B" \\'
NAMES = ["evaluer-fuite", "mesurer-matrice", "preparer-echelle"]
CHOICE = ["--exercises", ",".join(NAMES), "--copies", "3", "--lang", "r", "--title", TITLE]


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def pages(path):
    with pypdfium2.PdfDocument(path) as document:
        return [" ".join(page.get_textpage().get_text_bounded().split()) for page in document]


def table(folder):
    with (folder / "reponses.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=";"))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Named from another folder than the book's, inside a git repository."""
    place = tmp_path_factory.mktemp("cours")
    subprocess.run(["git", "init", "-q"], cwd=place, check=True)
    command = [ROOT / "livre", "exam", *CHOICE, "--moodle", "--out", "été 1/examen"]
    printed = subprocess.run(command, cwd=place, check=True, capture_output=True, text=True).stdout
    out = place / "été 1/examen"
    assert f"Seed: {seed_of(out)}" in printed
    return out


def seed_of(folder):
    return int(re.search(r"Graine : (\d+)", (folder / "LISEZMOI.txt").read_text())[1])


def test_a_copy_has_its_own_data_and_neither_key_nor_seed(folder):
    copies = [" ".join(pages(path)) for path in sorted(folder.glob("sujets/*.pdf"))]
    drawn = draws.for_exam("mesurer-matrice", seed_of(folder), 3)
    for text, draw in zip(copies, drawn, strict=True):
        assert "1 {vp} {fp} 0 {fn} {vn}".format(**draw.values) in text
        assert TITLE in text and "Barème sur 15" in text
        assert "conf_mat" in text and "confusion_matrix" not in text
        assert "Réponse" not in text and str(seed_of(folder)) not in text


def test_the_keys_and_the_table_give_each_copys_answers(folder):
    _, points, _, *rows = table(folder)
    assert sum(map(int, points[1:])) == 15
    drawn = draws.for_exam("mesurer-matrice", seed_of(folder), 3)
    for row, draw in zip(rows, drawn, strict=True):
        numbers = [float(cell.replace(",", ".")) for cell in row[5:9]]
        assert numbers == pytest.approx(draw.answers, abs=0.00051)
        key = " ".join(pages(folder / f"corriges/corrige-{row[0]}.pdf")).replace("−", "-")
        assert re.findall(r"Réponse\s: (?:L’étape )?(\S+)", key) == row[1:]
        assert key.count("Barème. Un point") == len(NAMES)


def test_printed_on_both_sides_no_sheet_holds_two_copies(folder):
    for name, mark in [("sujets.pdf", "Nom et prénom"), ("corriges.pdf", "Barème sur")]:
        starts = [rank for rank, page in enumerate(pages(folder / name)) if mark in page]
        assert [rank % 2 for rank in starts] == [0, 0, 0]


def test_git_sees_nothing_of_it(folder):
    assert subprocess.check_output(["git", "status", "--porcelain"], cwd=folder) == b""


def test_the_noted_command_makes_it_again_and_more_copies_keep_the_first(folder, tmp_path):
    (line,) = re.findall(
        r"(?m)^\./livre exam (.*) AUTRE_DOSSIER", (folder / "LISEZMOI.txt").read_text()
    )
    assert run("--copies", 3, *shlex.split(line), tmp_path, "--copies", 4).exit_code == 0
    assert table(tmp_path)[:-1] == table(folder)
    for name in ("sujets/sujet-02.pdf", "corriges/corrige-03.pdf"):
        assert (tmp_path / name).read_bytes() == (folder / name).read_bytes()


def test_without_a_seed_each_exam_is_new(folder, tmp_path):
    assert run(*CHOICE, "--out", tmp_path).exit_code == 0
    assert table(tmp_path) != table(folder)


def test_every_exercise_can_be_typeset(tmp_path, capfd):
    assert run("--exercises", ",".join(CHAPTER_OF), "--out", tmp_path).exit_code == 0
    assert capfd.readouterr().err == ""
    assert not re.search(r"[\\$]|<<", " ".join(pages(tmp_path / "corriges.pdf")))


@pytest.mark.parametrize("preset", paper.PRESETS.values())
def test_a_preset_covers_its_chapters_evenly_and_fits_its_time(preset):
    papers = [paper.choose(list(preset.chapters), preset.minutes, seed) for seed in range(200)]
    for names in papers:
        counts = [[CHAPTER_OF[name] for name in names].count(each) for each in preset.chapters]
        assert (
            min(counts) >= 1 and max(counts) - min(counts) <= 2 and sum(counts) == len(set(names))
        )
        assert 0.7 <= sum(load(name).minutes for name in names) / preset.minutes <= 0.8
    assert len(set(map(tuple, papers))) > 50


def test_the_tightest_time_still_covers_every_chapter():
    chapters = list(range(1, 12))
    for seed in range(50):
        names = paper.choose(chapters, paper.usual_time(chapters), seed)
        assert sorted({CHAPTER_OF[name] for name in names}) == chapters


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "exactly one of"),
        ("--chapters 1 --preset final", "exactly one of"),
        ("--chapters 5-1", "rising order"),
        ("--chapters 0-3", "chapters 1 to 11"),
        ("--chapters 12", "chapters 1 to 11"),
        ("--chapters un", "cannot read 'un'"),
        ("--chapters ''", "cannot read ''"),
        ("--chapters 1 --copies 0", "--copies"),
        ("--chapters 1 --lang julia", "--lang"),
        ("--chapters 1 --seed x", "--seed"),
        ("--preset final --minutes 30", "30 minutes are too few"),
        ("--exercises arbres-gain --minutes 5", "takes 10 minutes"),
        ("--exercises arbre-gain", "did you mean arbres-gain?"),
        ("--exercises arbres-gain,arbres-gain", "twice"),
        (f"--chapters 1 --title {'x' * 101}", "--title"),
    ],
)
def test_a_bad_argument_is_named_and_nothing_is_written(arguments, message, tmp_path):
    result = run(*shlex.split(arguments), "--out", tmp_path / "examen")
    assert result.exit_code == 2 and message in result.output
    assert list(tmp_path.iterdir()) == []


def test_it_never_writes_over_anything_or_into_the_site(folder, tmp_path):
    (notes := tmp_path / ".notes").write_text("à garder")
    before = table(folder)
    refusals = {
        tmp_path: "not empty",
        folder: "not empty",
        notes: "is a file",
        notes / "examen": "cannot write",
        ROOT / "_book/examen": "belongs to the book",
    }
    for out, message in refusals.items():
        result = run("--chapters", 1, "--out", out)
        assert result.exit_code != 0 and message in result.output
    assert list(tmp_path.iterdir()) == [notes] and notes.read_text() == "à garder"
    assert table(folder) == before


def test_an_interrupted_run_leaves_no_half_of_an_exam(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(pdf, "_gather", interrupt)
    assert run("--exercises", "arbres-gain", "--out", tmp_path).exit_code == 1
    assert list(tmp_path.iterdir()) == []


def cloze_fields(text):
    """Each (points, kind, options), by the rules of Moodle's qtype_multianswer_extract_question.

    Points are digits alone. A ~ starts another option, a # its feedback unless it follows an &,
    and = marks the right one.
    """
    fields = re.findall(r"\{([0-9]*):([A-Z_]+):(.*?)(?<![\\&])\}", text, re.DOTALL)
    assert not any(re.search(r"(?<![\\&])#", options) for _, _, options in fields)
    return [(int(points), kind, options.split("~")) for points, kind, options in fields]


def test_moodle_reads_every_question_with_its_key_and_points(tmp_path):
    exam = Exam(TITLE, list(CHAPTER_OF), 300, 2, "python", seed=1)
    moodle.write(exam, tmp_path / "moodle.xml")
    quiz = ElementTree.parse(tmp_path / "moodle.xml").getroot()
    assert quiz.tag == "quiz"
    assert [each.get("type") for each in quiz] == ["category", "cloze", "cloze"] * len(CHAPTER_OF)
    paths = [re.split("(?<!/)/(?!/)", each.text) for each in quiz.iterfind("*/category/text")]
    assert {(*path[:2], len(path)) for path in paths} == {("$course$", "top", 4)}
    in_order = [copy[rank] for rank in range(len(CHAPTER_OF)) for copy in exam.copies.values()]
    for element, draw in zip(quiz.iterfind("*[@type='cloze']"), in_order, strict=True):
        assert element.findtext("name/text").startswith(draw.exercise.title)
        assert element.findtext("generalfeedback[@format='html']/text")
        fields = cloze_fields(element.findtext("questiontext[@format='html']/text"))
        expected = zip(fields, draw.exercise.questions, draw.answers, strict=True)
        for (points, kind, options), question, answer in expected:
            assert points == question.points
            if question.options:
                assert kind == "MULTICHOICE_V" and len(options) == len(question.options) > 1
                assert [rank for rank, text in enumerate(options) if text[0] in "=%"] == [answer]
                assert all(html.unescape(text).strip("= ") for text in options)
            else:
                value, gap = re.fullmatch(r"=(-?[0-9]+\.[0-9]+):([0-9.]+)", *options).groups()
                assert kind == "NUMERICAL" and float(gap) == question.tolerance
                assert float(value) == pytest.approx(answer, abs=1e-6)
