"""What docs/course.md promises of every chapter."""

import re
from collections import Counter
from pathlib import Path

import pytest

from chiffres.check.gate import check_sources
from chiffres.parse.blocks import Chunk
from chiffres.parse.divs import with_divs
from chiffres.project import Project
from chiffres.run.store import Store

PARTS = Project.find(Path(__file__).parent).config["book"]["chapters"][1:]


@pytest.fixture(params=[name for part in PARTS for name in part["chapters"]])
def chapter(request, book):
    return next(chapter for chapter in book.chapters if chapter.name == request.param)


def test_a_chapter_has_goals_exercises_a_summary_reading_and_a_quiz(chapter):
    prose = "".join(passage.text for passage in chapter.passages)
    assert re.search(
        r"(?s)\.objectifs.*Prérequis.*## À retenir.*## Pour aller plus loin.*\.quiz", prose
    )
    assert re.findall(r'\.exercice .*niveau="(\w+)"', prose) == ["facile", "moyen", "difficile"]
    assert prose.count("{.corrige") == 3 + prose.count("{.atelier ")
    assert prose.count("{.atelier ") >= (3 if chapter.name.endswith("exercices.qmd") else 1)
    questions = prose.split("{.question")[1:]
    assert len(questions) >= 5
    assert all(question.count("- [x]") == 1 and "- [ ]" in question for question in questions)


def test_a_chapter_has_four_figures_each_with_a_caption_and_alt_text(chapter):
    figures = [chunk for chunk in chapter.chunks if chunk.label.startswith("fig-")]
    assert len(figures) >= 4
    assert [f.label for f in figures if not {"fig-cap", "fig-alt"} <= set(f.captions)] == []


def test_shown_code_is_run_labelled_and_in_both_languages_tabs(chapter, book):
    languages = Counter()
    for chunk, divs in with_divs(chapter):
        if isinstance(chunk, Chunk) and chunk.shown:
            code = chunk.code.text
            assert chunk.label and chunk.options["eval"], chunk.place
            assert "panel-tabset" in divs[-1], chunk.place
            assert max(map(len, code.split("\n"))) <= 80, chunk.place
            assert not re.search(r"\b(record|fmt)\(|(from|import) (cours|figures)", code), (
                chunk.place
            )
            languages[chunk.code.language] += 1
    assert languages["python"] >= 3 and abs(languages["python"] - languages["r"]) <= 2


def test_only_the_case_study_reads_the_noshow_file(book):
    readers = {
        u.chapter for u, r in book.results.items() if Store(book.project).needs_committing(r)
    }
    assert readers == {f"chapters/{stem}.qmd" for stem in ("premier-essai", "projet", "apres")}


def test_a_teaching_chapter_shows_how_to_draw_a_figure_in_both_languages(chapter):
    shown = "\n".join(chunk.code.text for chunk in chapter.chunks if chunk.shown)
    draws = "plt.show()" in shown and re.search(r"\b(gg|auto)plot\(", shown)
    assert chapter.name.endswith("exercices.qmd") or draws


def test_nearly_every_quoted_result_comes_from_shown_code(book):
    assert check_sources(book).counts["percent of them from shown code"] >= 95


def test_an_r_reader_is_never_left_with_pythons_number_unawares(book):
    assert [notice for notice in book.notices if notice.kind == "reading"] == []


def test_hidden_chunks_are_a_small_part_of_the_sources(book):
    def lines(text):
        return sum(bool(line.strip()) for line in text.split("\n"))

    chunks = [chunk for chapter in book.chapters for chunk in chapter.chunks]
    hidden = sum(lines(c.code.text) + len(c.head) + 1 for c in chunks if not c.options["include"])
    assert hidden < 0.08 * sum(lines(chapter.text) for chapter in book.chapters)


def test_the_course_imports_only_the_tools_public_module(book):
    root = book.project.root
    sources = [*root.glob("code/cours/**/*.py"), *root.glob("figures/**/*.py")]
    sources += root.glob("chapters/*.qmd")
    assert [s for s in sources if re.search(r"(from|import) chiffres\.", s.read_text())] == []
