import re

import pytest
from bs4 import BeautifulSoup

from scratch import py, r


def test_options_act_in_both_languages(create):
    chapter = ""
    for make, say, warn, fail in (
        (
            py,
            "print('{}' * 2)",
            "import warnings; warnings.warn('{}' * 2)",
            "raise KeyError('{}' * 2)",
        ),
        (r, "cat(strrep('{}', 2))", "warning(strrep('{}', 2))", "stop(strrep('{}', 2))"),
    ):
        chapter += make(say.format("Aa"), echo="false") + make(say.format("Bb"), eval="false")
        chapter += make(say.format("Cc"), include="false") + make(say.format("Dd"), output="false")
        chapter += make(warn.format("Ee"), warning="true") + make(
            warn.format("Ff"), warning="false"
        )
        chapter += make(fail.format("Gg"), error="true") + make(say.format("Hh"), output="asis")
    woven = create({"index.qmd": chapter}).woven()
    words = ["Aa", "Bb", "Cc", "Dd", "Ee", "Ff", "Gg", "Hh"]
    assert [woven.count(f"'{word}'") for word in words] == [0, 2, 0, 2, 2, 2, 2, 2]
    assert [woven.count(word * 2) for word in words] == [2, 0, 0, 0, 2, 0, 2, 2]


def test_the_cell_overrides_the_chapter_which_overrides_the_project(create):
    chapter = "---\nexecute:\n  output: true\n---\n" + py("print('a' * 2)") + py("'b'", echo="true")
    project = create(
        {"index.qmd": chapter, "autre.qmd": py("print('c' * 2)")},
        execute={"echo": False, "output": False},
    )
    assert "aa" in project.woven() and "print" not in project.woven()
    assert "```python\n'b'" in project.woven()
    assert project.woven(1).strip() == ""


def test_figures_take_the_size_asked_for_and_nothing_is_cropped(create):
    size = {"fig_width": 3, "fig_height": 2.5}
    plot = "import matplotlib.pyplot as plt\nplt.barh([LABEL], [1]);"
    chunks = [py(plot.replace("LABEL", label), **size) for label in ("'a'", "'long' * 20")]
    project = create(
        {"index.qmd": "".join(chunks) + py(plot.replace("LABEL", "'a'")) + r("plot(1:2)", **size)}
    )
    figures = re.findall(r"!\[\]\((.*?)\)", project.woven())
    small, labelled, usual, in_r = (
        float(re.search(r'width="([\d.]+)', project.read(f))[1]) / 72 for f in figures
    )
    assert (small, usual, in_r) == (pytest.approx(3, abs=0.5), pytest.approx(7, abs=1.5), 3)
    assert labelled > 7


def test_a_progress_bar_leaves_its_last_frame_and_the_text_after_it(create):
    bars = py("for n in 'abc':\n    print(n * 3, end='\\r')\nprint()", echo="false")
    bars += r("for (n in c('d', 'e')) cat('\\r', strrep(n, 3))", echo="false")
    project = create({"index.qmd": f"# Un\n\n{bars}Première.\n\nDeuxième.\n"})
    assert project.run("quarto", "render").returncode == 0
    words = BeautifulSoup(project.read("_book/index.html"), "lxml").main.get_text().split()
    assert words[-4:] == ["ccc", "eee", "Première.", "Deuxième."]


def test_each_language_of_each_chapter_has_a_kernel_of_its_own(create):
    project = create({"index.qmd": py("x = 1"), "b.qmd": py("x"), "c.qmd": r("x")})
    assert [fault.place.file for fault in project.book().faults] == ["b.qmd", "c.qmd"]


def test_a_table_keeps_its_labels_years_and_small_numbers(create):
    frame = "pd.DataFrame({'an': [1789, 75001], 'p': [0.00012, float('inf')], 'x': [1234.5, 0.25]})"
    tables = {
        f"import pandas as pd\n{frame}.rename_axis('rang')": "an p x rang 0 1789 1,2 × 10⁻⁴ 1 234,50 1 75001 ∞ 0,25",
        "matrix(5:8, 2, dimnames = list(1:2, c('a', 'b')))": "a b 1 5 7 2 6 8",
        "table(cyl = mtcars$cyl, am = mtcars$am)": "cyl am = 0 am = 1 4 3 8 6 4 3 8 12 2",
        "aggregate(mpg ~ am, mtcars, range)": "am mpg.1 mpg.2 0 10,4 24,4 1 15,0 33,9",
    }
    chapter = "".join((py if "pd." in code else r)(code, tbl_cap="Table") for code in tables)
    project = create({"index.qmd": chapter})
    assert (done := project.run("quarto", "render")).returncode == 0, done.stdout
    page = BeautifulSoup(project.read("_book/index.html"), "lxml")
    for caption in page.select("caption"):
        caption.decompose()
    assert [" ".join(table.get_text(" ").split()) for table in page.select("table")] == list(
        tables.values()
    )
    assert not page.select("script[src^=http]")


def test_weaving_keeps_the_markdown_around_it_whole(create):
    chapter = (
        "---\ngiven:\n  .a: 1e-3\n---\n"
        r"$\frac{{{< val .a dec3 >}}}{1 + {{< val .a dec3 >}}}$"
        '\n\n[1912]{.fact source="x"}. Et [oui]{.claim if=".a > 0" #ici}.\n\n'
    ) + r("plot(1e-3)", given="[a = 1e-3]", fig_cap="Sur ]a, b]")
    woven = create({"index.qmd": chapter}).woven()
    assert r"$\frac{{\text{0,001}}}{1 + {\text{0,001}}}$" in woven
    assert "[1912]{}. Et [oui]{#ici}." in woven
    assert r"![Sur \]a, b\]](" in woven


def test_set_up_code_runs_unseen_before_each_chapter(create):
    setup = {"python": "base = 40", "r": "base <- 50"}
    project = create({"index.qmd": py("base + 2") + r("base + 2")}, chiffres={"setup": setup})
    woven = project.woven()
    assert "```\n42\n```" in woven and "[1] 52" in woven
    assert "40" not in woven


def test_what_workers_and_programs_print_is_shown_and_cells_share_a_running_loop(create):
    cells = [
        "import asyncio, multiprocessing, os\nprint('un')\nos.system('echo deux')\nprint('trois')",
        "worker = multiprocessing.get_context('fork').Process(target=print, args=['qua' + 'tre'])\nworker.start()\nworker.join()",
        "task = asyncio.create_task(asyncio.sleep(0, 'ci' + 'nq'))",
        "print(await task)",
    ]
    woven = create({"index.qmd": "".join(map(py, cells))}).woven()
    assert all(text in woven for text in ("un\ndeux\ntrois", "quatre", "cinq"))


def test_r_runs_for_each_format_only_if_it_asks_which_it_serves(create):
    asks = r("source('aide.R')\ncat('pour', format_servi())")
    only_names_it = r("cat('rmarkdown.pandoc.to', knitr::opts_knit$get('progress'), tempfile())")
    helper = "format_servi <- function() knitr::opts_knit$get('rmarkdown.pandoc.to')\n"
    files = {"index.qmd": asks, "b.qmd": only_names_it, "aide.R": helper}
    book = create(files, format={"html": {}, "typst": {}}).book()
    asked, not_asked = (
        [layout["shown"][0]["text"] for layout in book.events[chapter.chunks[0]][-1]["layouts"]]
        for chapter in book.chapters
    )
    assert asked == ["pour html", "pour typst"]
    assert not_asked[0] == not_asked[1]


def test_the_echo_of_a_drawing_call_is_dropped_beside_its_figure(create):
    """As in Quarto 1.10. Version 1.9 prints it, so the corpus for stock cannot hold this."""
    code = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.title('A title')"
    page = create({"index.qmd": py(code, echo="false")}).woven()
    assert ".svg" in page
    assert "Text(" not in page
