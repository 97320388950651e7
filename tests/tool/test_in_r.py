"""Figures that are drawn again with R's variables, and the other versions of an image."""

import json

import pytest

from chiffres.book.outputs import drawn_texts
from chiffres.book.weave import woven_passage
from scratch import py, r, units_run

SCORES = py("score = len('ab')", record="[score]", differs="essai")
SCORES += r("score <- nchar('abcd')", record="[score]")
DRAW = "import matplotlib.pyplot as plt\nplt.title(f'score {score}')\nplt.show()"
OPTIONS = {"label": "fig-a", "echo": "false", "fig_cap": '"Le score, {{< val .score >}}."'}
PAGE = SCORES + py(DRAW, in_r="list(score = score)", **OPTIONS)


def printed_in_r(book):
    return [
        "".join(event["text"] for event in events if event["type"] == "output")
        for events in book.drawn_in_r.values()
    ]


@pytest.mark.needs_cache
def test_a_figure_follows_r_is_locked_and_runs_again_only_when_it_must(create, capsys):
    project = create({"x.qmd": PAGE}, chiffres={"readings": "both"})
    book = project.book()
    (chunk,) = book.drawn_in_r
    assert "score 2" in drawn_texts(book.events[chunk])
    assert "score 4" in drawn_texts(book.drawn_in_r[chunk])
    assert 'data-r="4"' in woven_passage(chunk.captions["fig-cap"], book)
    project.accept()
    units_run(capsys)

    project.replace("x.qmd", "Le score", "Notre score")
    project.book()
    assert units_run(capsys) == []
    project.replace("x.qmd", "nchar('abcd')", "nchar('dcba')")
    project.book()
    assert units_run(capsys) == ["x.qmd (r)"]
    project.replace("x.qmd", "list(score = score)", "list(score = -score)")
    (drift,) = project.findings("drift")
    assert units_run(capsys) == ["x.qmd (r)", "x.qmd (figures)"]
    assert "fig-a" in drift.message and "text: score [4 → -4]" in drift.message


def test_each_kind_of_r_value_arrives_as_pandas_would_hold_it(create):
    variables = """list(
      one = 1.5, text = "l'été", flags = c(TRUE, FALSE), named = c(a = 1), holes = c(1, NA),
      classes = factor(c(1, 0), levels = c(1, 0)), nested = list(k = list(2, "z")),
      plain = data.frame(a = 5:6), ranked = data.frame(a = 5:6, row.names = c("1", "2")),
      grid = matrix(1:4, 2))""".replace("\n", " ")
    show = """
        import json
        if "one" in globals():
            series = [flags, named, holes.isna(), classes, plain["a"], ranked["a"], grid[1]]
            print(json.dumps([one, text, nested, *[list(s.to_dict().items()) for s in series]]))
    """
    book = create({"x.qmd": r("NULL") + py(show, in_r=variables)}).book()
    assert book.faults == []
    assert json.loads(*printed_in_r(book)) == [
        *(1.5, "l'été", {"k": [2, "z"]}),
        *([[0, True], [1, False]], [["a", 1]], [[0, False], [1, True]], [[0, 1], [1, 0]]),
        *([[0, 5], [1, 6]], [[1, 5], [2, 6]], [[0, 3], [1, 4]]),
    ]


def test_its_r_code_moves_neither_the_variables_nor_the_draws_of_the_chapter(create):
    page = r("set.seed(1); x <- nchar('a'); first <- runif(1); set.seed(1)")
    page += py("pass", in_r="x <- runif(5); list(x = x)")
    page += r("NULL", record="[x, same = runif(1) == first]")
    values = create({"x.qmd": page}).book().values
    assert (values.get("x.x").value, values.get("x.same").value) == (1, True)


def test_a_variable_that_was_not_handed_over_is_a_fault_even_if_an_earlier_figure_had_it(create):
    page = SCORES + py("print(score)", in_r="list(score = score)")
    project = create({"x.qmd": page + py("print(score)", in_r="list(other = 1)")})
    (fault,) = project.book().faults
    assert fault.message == "with R's variables, NameError: name 'score' is not defined"
    assert fault.place.line == page.count("\n") + 3

    project.replace("x.qmd", "list(other = 1)", "score")
    (fault,) = project.book().faults
    assert "'in-r' must give a list with names" in fault.message

    project.write({"x.qmd": py("pass", in_r="list(a = 1)")})
    (fault,) = project.book().faults
    assert "in a chapter that runs R chunks" in fault.message


def test_without_the_data_r_s_figure_is_drawn_from_the_committed_variables(create):
    page = r("n <- nchar(readLines('secret'))") + py(
        "print('n' in globals() and n)", in_r="list(n = n)"
    )
    config = {"optional-data": {"secret": "ask for it"}}
    project = create({"x.qmd": page, "secret": "abc\n"}, chiffres=config)
    project.accept()
    (project.root / "secret").unlink()
    book = project.book()
    assert book.faults == [] and book.not_recomputed
    assert printed_in_r(book) == ["3\n"]


def test_a_render_writes_each_version_beside_the_image(create):
    narrow = (
        "from matplotlib.figure import Figure\n"
        "version = lambda fig: {'image/svg+xml': f'<svg>{fig.axes[0].get_title()}</svg>'}\n"
        "Figure._repr_mimebundle_ = lambda fig, **_: ({}, {'versions': {'narrow': version(fig)}})"
    )
    project = create({"x.qmd": PAGE}, chiffres={"setup": {"python": narrow}}, format="html")
    project.accept()
    render = project.run("quarto", "render")
    assert render.returncode == 0, render.stdout
    stem = "_book/x_files/figure-html/fig-a-output-1"
    assert "score 2" in project.read(f"{stem}.svg") and "score 4" in project.read(f"{stem}.r.svg")
    assert project.read(f"{stem}.narrow.svg") == "<svg>score 2</svg>"
    assert project.read(f"{stem}.r.narrow.svg") == "<svg>score 4</svg>"
