"""What every exercise keeps to, and the gate on their prose."""

import re
import subprocess
from collections import Counter
from dataclasses import replace

import pytest
import yaml

from chiffres import BookError
from cours.bank import catalogue, draws, gate, markup, templates
from cours.bank.catalogue import CHAPTER_OF, load
from cours.bank.exercise import require
from cours.exercices import BY_CHAPTER
from course.test_spelling import misspelt


def test_each_of_the_first_eleven_chapters_has_three_exercises_and_every_source_is_listed():
    parts = yaml.safe_load((catalogue.ROOT / "_quarto.yml").read_bytes())["book"]["chapters"]
    chapters = [name for part in parts[1:] for name in part["chapters"]][:11]
    assert [f"chapters/{stem}.qmd" for stem in BY_CHAPTER] == chapters
    assert all(len(names) >= 3 for names in BY_CHAPTER.values())
    assert set(map(catalogue.source_of, CHAPTER_OF)) == set(catalogue.FOLDER.glob("[!_]*.py"))


@pytest.mark.parametrize("name", CHAPTER_OF)
def test_copies_differ_from_each_other_and_from_the_site_and_no_answer_can_be_guessed(name):
    copies, public = draws.for_exam(name, seed=1, copies=100), draws.for_site(name)
    assert len({(draw.statement, draw.questions) for draw in copies + public}) == 100 + len(public)
    assert {draw.answers for draw in copies}.isdisjoint(draw.answers for draw in public)
    for rank, question in enumerate(load(name).questions):
        answers = [draw.answers[rank] for draw in copies]
        assert Counter(answers).most_common(1)[0][1] <= 80, question.text
        assert question.decimals or all(answer == int(answer) for answer in answers)
        assert bool(question.partial) == (question.points > 1)
    # As much to read, and to work through, in every copy.
    assert len({draw.statement.count("|") for draw in copies}) == 1
    for draw in copies:
        assert all(draw.solutions)
        assert not re.search(r"\d,\d{3}", draw.statement) or name == "regler-courbe"


def test_an_exercise_that_cannot_be_drawn_says_so(monkeypatch):
    impossible = replace(load("arbres-gain"), draw=lambda _: require(False))
    monkeypatch.setattr(draws, "load", lambda _: impossible)
    with pytest.raises(RuntimeError, match="arbres-gain: no fit draw"):
        draws.for_site("arbres-gain")


@pytest.mark.parametrize(
    ("template", "text"),
    [
        ("<<0.1 + 0.2>> <<12000>> <<-1.5>>", "0,3 12\u202f000 −1,5"),
        ("<<(1 / 3)|equals>> <<0.25|equals>>", r"\approx 0,333 = 0,25"),
        ("<<0.0625|rounded>> <<(-0.0001)|rounded>>", "0,063 0,000"),
        ("<<[1, 2.5, 'C']|listed>> <<0.07|percent>>", "1, 2,5 et C 7\u202f%"),
    ],
)
def test_numbers_are_written_in_french(template, text):
    assert templates.fill(template, {}) == text


def test_a_long_number_is_never_rounded_in_silence():
    with pytest.raises(ValueError, match="rounded"):
        templates.fill("<<x>>", {"x": 1 / 3})


def test_no_exercise_has_a_typed_number():
    assert gate.check({name: load(name) for name in CHAPTER_OF}) is None


@pytest.mark.parametrize("typed", ["0,37", "$g = 0{,}37$", "<<0.37>>", "<<0.37|rounded>>"])
def test_a_typed_result_is_refused_with_its_file_and_line(typed):
    exercise = load("arbres-gain")
    line = "Chaque enfant pèse selon son effectif :"
    last = replace(exercise.questions[-1], solution=f"{line} {typed}")
    with pytest.raises(BookError, match="typed number") as refusal:
        gate.check({"arbres-gain": replace(exercise, questions=[last])})
    place = refusal.value.finding.place
    assert (catalogue.ROOT / place.file).read_text().splitlines()[place.line - 1] == line


def test_the_exercises_are_spelt_right():
    prose = "\n".join(gate.prose_of(t) for name in CHAPTER_OF for t in gate.texts_of(load(name)))
    assert (
        misspelt(re.sub(r"(?s)```.*?```|\$\$.*?\$\$|\$.*?\$|::: \S+|\*Truth\*", " ", prose))
        == set()
    )


def test_an_exam_keeps_one_language_and_the_site_both():
    draw = draws.for_site("mesurer-matrice")[0]
    for language, calls in [("python", [True, False]), ("r", [False, True]), ("", [True, True])]:
        html = markup.convert([draw], "site", language)[draw.statement]
        assert [call in html for call in ("confusion_matrix", "conf_mat")] == calls


R_CHECKS = """
suppressPackageStartupMessages({library(rsample); library(recipes); library(yardstick)})
rdv <- data.frame(patient = rep(1:20, 4), absent = factor(rep(c(1, 0), 40)))
for (name in c("age", "delai", "distance", "heure")) rdv[[name]] <- sin(seq_len(80) * nchar(name))
rdv$facture <- rdv$duree <- as.numeric(rdv$absent == 0)
leaks <- function(code) {
  capture.output(eval(code))
  tried <- 0
  noter <- function(k) tried <<- tried + 1
  capture.output(eval(code[[length(code)]]))
  found <- c(
    A = max(abs(cor(rdv[variables], rdv$absent == 0))) > 0.99,
    B = any(test$patient %in% appris$patient),
    C = echelle$tr_info$nrows > nrow(appris),
    D = tried > 1
  )
  cat(names(which(found)), "\\n", sep = "")
}
"""


def test_the_r_listings_leak_and_print_as_their_keys_say():
    def listing(draw):
        return draw.statement.split("```r\n")[1].split("```")[0]

    leaky = {draw.values["etape"]: draw for draw in draws.for_exam("evaluer-fuite", 1, 30)}
    matrix = draws.for_site("mesurer-matrice")[0]
    counts = "c({vp}, {fn}, {fp}, {vn})".format(**matrix.values)
    script = R_CHECKS + "".join(f"leaks(quote({{{listing(leaky[step])}}}))\n" for step in "ABCD")
    script += f"classes <- function(...) factor(rep(c(...), {counts}), levels = c(1, 0))\n"
    script += (
        "resultats <- data.frame(fraude = classes(1, 1, 0, 0), .pred_class = classes(1, 0, 1, 0))\n"
    )
    run = subprocess.run(
        ["Rscript", "-"], input=script + listing(matrix), capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    assert run.stdout.startswith("A\nB\nC\nD\n")
    assert run.stdout.removeprefix("A\nB\nC\nD\n") in matrix.statement
