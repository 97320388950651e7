"""The benchmark's stock copy, its edits and its measures. Nothing here is timed."""

import sys

import psutil
import pytest
import yaml

from bench.edits import last_chunk, rewording
from bench.measure import Cost, Failure, started_for, summary
from bench.results import Results
from bench.rows import targets
from bench.sides import Stock, copy_of, temporary
from bench.stock import BEST, INLINE, KNITR, stock_chapter
from scratch import Scratch, py, r

CHAPTER = (
    "# Essai\n\nCette phrase est assez longue pour être reformulée.\n\n"
    + py("taux = 1 / 4\ntaux", label="calcul", record="[taux]")
    + 'Le taux, {{< val .taux pct0 >}}, est [positif]{.claim if=".taux > 0"}.\n\n'
    + py("cache = True", label="cache", include="false")
    + r("trou <- ___", label="trou", eval="false", fig_height=2)
)


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    project = {"type": "book", "pre-render": ["chiffres pre-render"]}
    files = {"index.qmd": CHAPTER}
    book = Scratch.create(tmp_path_factory.mktemp("livre"), files, project=project).book()
    assert book.faults == []
    return book


def test_the_stock_copy_has_its_caches_on_and_nothing_of_ours(small):
    with copy_of(small, BEST) as side:
        config = (side.folder / "_quarto.yml").read_text()
        text = (side.folder / "index.qmd").read_text()
        assert not (side.folder / "_extensions/chiffres").exists()
    assert "chiffres" not in config
    execute = yaml.safe_load(config)["execute"]
    assert (execute["cache"], execute["freeze"]) == (True, "auto")
    assert "Le taux, 25\u202f\\%, est positif." in text
    assert "#| record" not in text
    assert "%%R -w 7 -h 2 -u in -r 96\ntrou <- ___" in text


def test_stocks_other_ways_get_inline_code_or_plain_r_chunks(small):
    (chapter,) = small.chapters
    assert 'Le taux, `{python} "25\u202f%"`, est' in stock_chapter(chapter, small, INLINE)
    assert "%%R" not in stock_chapter(chapter, small, KNITR)


def test_each_edit_is_new_and_goes_in_the_last_chunk_that_runs_in_sight(small, tmp_path):
    (chapter,) = small.chapters
    assert last_chunk(chapter, "r") is None
    (tmp_path / "index.qmd").write_text(CHAPTER)
    first, second = (rewording(chapter).apply(tmp_path) for _ in range(2))
    printed = last_chunk(chapter, "python").apply(tmp_path)
    assert first != second
    assert (tmp_path / "index.qmd").read_text() == CHAPTER.replace(
        "être ", f"être {first} {second} "
    ).replace("taux = 1", f'print("{printed.lower()}".upper())\ntaux = 1')


def test_a_page_that_shows_an_edits_code_without_its_output_is_refused(small):
    edit = last_chunk(small.chapters[0], "python")
    edit.verify("MOT", b'<div class="cell-output cell-output-stdout"><pre>MOT</pre></div>')
    with pytest.raises(Failure, match="did not reach its page"):
        edit.verify("MOT", b'<div><code>print("mot".upper())</code><p>MOT</p></div>')


def test_the_course_converts_and_takes_its_edits_on_both_sides(book, tmp_path):
    (tmp_path / "chapters").mkdir()
    stock = {chapter.name: stock_chapter(chapter, book, BEST) for chapter in book.chapters}
    # This appendix shows our syntax to the reader.
    del stock["chapters/verification.qmd"]
    for ours in ("{{< val ", "{.chiffre ", "{.claim ", "#| record:", "```{r}"):
        assert [name for name, text in stock.items() if ours in text] == []
    drawn_again = sum(text.count("kernel.in_r import load") for text in stock.values())
    assert drawn_again == len(book.drawn_in_r) > 0
    for target in targets(book):
        for text in (stock[target.chapter], (book.project.root / target.chapter).read_text()):
            (tmp_path / target.chapter).write_text(text)
            words = [edit.apply(tmp_path) for edit in (target.prose, *target.chunks.values())]
            assert all(word.lower() in (tmp_path / target.chapter).read_text() for word in words)


def test_a_detached_process_counts_in_memory_and_ends_with_its_side():
    daemon = "import os, time\nheld = b'x' * 10**8\nif not os.fork():\n os.setsid(); time.sleep(60)"
    with temporary(Stock) as side:
        side.folder.mkdir()
        side.run(sys.executable, "-c", daemon)
        (process,) = started_for(side.folder)
        assert side.run("sleep", "1").megabytes > 100
    assert not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


def test_a_figure_is_a_median_with_its_range():
    line = summary([Cost(wall, 1, 1) for wall in (9, 1, 2)])
    assert line.split()[0] == "2.00"
    assert "(1.00 to 9.00, 3 runs)" in line


def test_a_figure_that_fails_is_named_and_the_ratios_still_come_last(capsys):
    results = Results()
    results.conclude("prose", results.compare("prose", "", [Cost(2, 1, 1)], [Cost(3, 1, 1)]))
    with results.attempt("knitr"):
        raise Failure("no R")
    results.recap()
    assert capsys.readouterr().out.endswith("  | no R\n\nfailed, knitr\nprose: 1.50\n")
