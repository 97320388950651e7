"""Values that a chunk lists under `record` and `given`, and how prose quotes them."""

import subprocess
import sys

import pytest

from chiffres.commands.explain import explain
from chiffres.gate.checks import check_sources
from scratch import Scratch, py, r


def tabs(python, in_r):
    return f"::: {{.panel-tabset}}\n## Python\n\n{python}## R\n\n{in_r}:::\n\n"


def values(book, language):
    return {value.name: value.value for value in book.values if value.origin == language}


def messages(scratch):
    return [finding.message for finding in scratch.findings() if finding.kind != "drift"]


TWINS = tabs(
    py(
        """
        seuil = 0.5
        scores = [0.2, 0.7, 0.9, 0.6]
        alertes = sum(score > seuil for score in scores)
        taux = {
            "part": alertes / len(scores),
            "Reste à voir": 1 - alertes / len(scores),
        }
        """,
        record="[alertes, taux: pct0, n = len(scores)]",
        given="[seuil: dec1]",
    ),
    r(
        """
        seuil <- 0.5
        scores <- c(0.2, 0.7, 0.9, 0.6)
        alertes <- sum(scores > seuil)
        taux <- c(part = alertes / 4, `Reste à voir` = 1 - alertes / 4)
        """
    ),
)
PROSE = (
    "Au seuil de {{< val .seuil >}}, {{< val .alertes >}} alertes, soit {{< val .taux.part >}}.\n"
    "Écart : {{< val .taux.part - .taux.reste_a_voir pts0 >}} ; "
    "rapport : {{< val .alertes / .n dec2 >}} ; reste : {{< val 1 - .taux.part pct0 >}}.\n"
    'Il y en a [beaucoup]{.claim if=".alertes > .n / 2"}.\n'
)


@pytest.fixture(scope="module")
def twins(tmp_path_factory):
    return Scratch.create(tmp_path_factory.mktemp("jumeaux"), {"tri.qmd": TWINS + PROSE})


def test_a_shown_chunk_records_its_variables_and_its_twin_does_too(twins):
    shared = {"tri.alertes": 3, "tri.taux.part": 0.75, "tri.taux.reste_a_voir": 0.25}
    assert values(twins.book(), "python") == shared | {"tri.n": 4}
    assert values(twins.book(), "r") == shared
    assert messages(twins) == []


def test_quotes_take_the_prefix_the_usual_format_and_arithmetic(twins):
    page = " ".join(twins.woven(-1).split())
    assert "Au seuil de 0,5, 3 alertes, soit 75 %." in page
    assert "Écart : 50 points ; rapport : 0,75 ; reste : 25 %." in page
    assert "record" not in page


def test_a_values_origin_is_the_line_that_computed_it(twins):
    marked = [line for line in explain("tri.taux.part", twins.book()) if line.startswith("  >")]
    assert [line.partition("|")[2].strip() for line in marked] == [
        '"part": alertes / len(scores),',
        "taux <- c(part = alertes / 4, `Reste à voir` = 1 - alertes / 4)",
    ]


def test_a_new_format_or_tolerance_runs_nothing(twins, tmp_path):
    other = TWINS.replace("pct0", "dec2 ± 0.01") + PROSE
    keys = [unit.key for unit in Scratch.create(tmp_path, {"tri.qmd": other}).book().units]
    assert keys == [unit.key for unit in twins.book().units]


def test_tabs_may_hold_unequal_numbers_of_chunks(tmp_path):
    python = py("k = 2\nx = k * len('abc')", record="[x]", given="[k]")
    page = tabs(python, r("k <- 2") + r("x <- k * nchar('abc')"))
    book = Scratch.create(tmp_path, {"t.qmd": page}).book()
    assert (book.faults, values(book, "r")) == ([], {"t.x": 6})


def test_tables_get_the_same_names_in_both_languages(tmp_path):
    python = """
        import numpy as np, pandas as pd
        d = pd.DataFrame({"g": ["a", "a", "b"], "k": [0.5, 2, 0.5], "x": np.arange(3) + 1})
        long = d.assign(y=d.x * 2)
        serie = d.groupby("g").x.sum()
        croise = pd.crosstab(d.g, d.k)
        resume = pd.DataFrame({"bas": [d.x.min()], "haut": [d.x.max()], "vide": [np.nan]})
        suite = d.x.to_numpy() ** 2
    """
    in_r = """
        d <- data.frame(g = c("a", "a", "b"), k = c(0.5, 2, 0.5), x = seq_len(3))
        long <- dplyr::mutate(dplyr::as_tibble(d), y = x * 2)
        serie <- dplyr::summarise(d, total = sum(x), .by = g)
        croise <- table(d$g, d$k)
        resume <- dplyr::summarise(d, bas = min(x), haut = max(x), vide = NA_real_)
        suite <- d$x^2
    """
    page = tabs(py(python, record="[long, serie, croise, resume, suite]"), r(in_r))
    book = Scratch.create(tmp_path, {"t.qmd": page}).book()
    assert book.faults == []
    assert values(book, "python") == values(book, "r")
    expected = {"t.long.a.0_5.y": 2, "t.serie.a": 3, "t.croise.b.2": 0, "t.resume.haut": 3}
    assert (expected | {"t.suite.3": 9}).items() <= values(book, "r").items()


@pytest.mark.parametrize(
    ("page", "message"),
    [
        (py("x = len('ab')", record="[y]"), "cannot record 'y': name 'y' is not defined"),
        (r("x <- nchar('ab')", record="[y]"), "cannot record 'y': object 'y' not found"),
        (py("x = list(range(999))", record="[x]"), "more than 400 values"),
        (py("x = 0.886", record="[x]"), "a literal is recorded as a result"),
        (r("x <- 0.886", record="[x]"), "a literal is recorded as a result"),
        (py("x = len('ab')", record="[y = max(x, 1)]"), "cannot read 'y = max(x'"),
        (py("x = len('ab')", record="[x: pc1]"), "cannot read 'pc1'"),
        (py("x = len('ab')", record="[len(x)]"), "needs a name"),
        (py("k = 3", given="[k]"), "no code reads 'k'"),
        (py("k = len('a')\nk", given="[k]"), "gives 'k' no plain number"),
        (py("max(3, 3)", given="[k = 3]"), "3 stands 2 times"),
        (tabs(py("k = 3\nk", given="[k]"), r("k <- 4\nk")), "is given as 4 here, and as 3"),
        (tabs(py("k = 3\nk", given="[k]"), r("j <- 3\nj")), "gives 'k' no plain number"),
        ("---\ngiven:\n  a.k: 2\n---\n" + py("k = 3\nk", given="[k]"), "is given as 2 here"),
    ],
)
def test_a_slip_in_these_options_is_named(tmp_path, page, message):
    (found,) = messages(Scratch.create(tmp_path, {"a.qmd": page}))
    assert message in found


def test_a_recorded_literal_is_shown_with_the_option_that_the_author_wrote(tmp_path):
    scratch = Scratch.create(tmp_path, {"a.qmd": py("x = 0.886", record="[x]")})
    (finding,) = scratch.findings("typed")
    assert finding.context[0] == "#| record: x"


def test_a_quote_in_code_is_refused_with_its_replacement(tmp_path):
    page = "---\ngiven:\n  appel.cout: 2\n---\n" + py("cout = {{< val appel.cout >}}\ncout")
    scratch = Scratch.create(tmp_path, {"a.qmd": page})
    (finding,) = scratch.findings("source")
    assert finding.fix.endswith("#| given: [appel.cout = NUMBER]")
    scratch.replace(
        "a.qmd", "cout = {{< val appel.cout >}}", "#| given: [appel.cout = 2]\ncout = 2"
    )
    assert messages(scratch) == []


def test_what_is_computed_from_givens_is_a_result(tmp_path):
    code = "vp = 45\nfn = 5\ngrille = [1, 2.5]\nrappel = vp / (vp + fn) * grille[0]"
    page = py(code, given="[vp, fn, grille]", record="[rappel: pct0]")
    scratch = Scratch.create(
        tmp_path, {"a.qmd": page + "{{< val .rappel >}} {{< val .grille.2 dec1 >}}"}
    )
    assert messages(scratch) == []
    assert scratch.woven(-1).strip().endswith("90\u202f% 2,5")


def test_the_report_gives_the_share_of_results_from_shown_code(tmp_path):
    page = py("x = len('abc')", record="[x, double = 2 * x]")
    page += py("y = x + 1\nrecord('.y', y)\nrecord('.encore', x)", include="false")
    page += "{{< val .x >}} {{< val .double >}} {{< val .y >}} {{< val .encore >}}"
    counts = check_sources(Scratch.create(tmp_path, {"a.qmd": page}).book()).counts
    assert (counts["quoted results"], counts["percent of them from shown code"]) == (4, 50)


def test_record_fmt_and_depends_work_in_a_plain_session(twins):
    python = "from chiffres import *; record('a', 1); depends('.'); print(fmt(0.7976, 'pct1'))"
    in_r = (
        'source("_extensions/chiffres/chiffres.R"); record("a", 1); depends(".");'
        'writeLines(fmt(c(0.7976, -0.5), "pct1"))'
    )
    outputs = [
        subprocess.check_output(command, cwd=twins.root, text=True).replace("\u202f", "").split()
        for command in ([sys.executable, "-c", python], ["Rscript", "-e", in_r])
    ]
    assert outputs == [["79,8%"], ["79,8%", "−50,0%"]]
