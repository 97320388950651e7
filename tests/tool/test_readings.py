"""Prose that follows the reader's language, and claims under other seeds."""

import re

import pytest

from chiffres.book.weave import woven_passage
from chiffres.gate.checks import check_sources
from chiffres.gate.seeds import check_seeds
from scratch import Scratch, py, r

CODE = py("a, b, seul = len('ab'), len('abc'), len('a')", record="[a, b, seul]", differs="essai")
CODE += r("a <- nchar('abcd')\nb <- nchar('abcde')", record="[a, b]")


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    root = tmp_path_factory.mktemp("lectures")
    return Scratch.create(root, {"x.qmd": ""}, chiffres={"readings": "both"})


def in_r(scratch, prose):
    """For each value, what an R reader sees."""
    scratch.write({"x.qmd": CODE + prose})
    book = scratch.book()
    page = "".join(woven_passage(passage, book) for passage in book.passages)
    spans = re.findall(r"\[(\d+)\]\{\.chiffre ([^{}]*)\}", page)
    return [(re.findall(r'data-r="(\d+)"', data) or [text])[0] for text, data in spans]


def test_a_sentence_follows_the_language_as_a_whole_or_not_at_all(scratch):
    prose = "Voici {{< val .a >}}\net {{< val .b >}}. Puis {{< val .a >}}\net {{< val .seul >}}.\n"
    assert in_r(scratch, prose) == ["4", "5", "2", "1"]
    (notice,) = (n for n in check_sources(scratch.book()).notices if n.kind == "reading")
    assert "R does not record 'x.seul'" in notice.message


def test_a_value_that_r_lacks_is_pointed_out(scratch):
    assert in_r(scratch, "Voici {{< val .seul >}}.\n") == ["1"]
    assert [notice.kind for notice in scratch.book().notices] == ["reading"]


def test_a_pinned_value_and_a_sentence_about_python_stay(scratch):
    prose = "Python dit {{< val .a python >}}, vous lisez {{< val .b - .a >}} et {{< val .b >}}.\n"
    prose += 'En Python, {{< val .a >}} est [petit]{.claim if=".a < 3" in="python"}.\n'
    assert in_r(scratch, prose) == ["2", "1", "5", "2"]


def test_a_caption_keeps_the_values_of_its_figure(scratch):
    caption = {"fig_cap": '"{{< val .a >}}"'}
    assert in_r(scratch, py("None", **caption) + r("NULL", **caption)) == ["2", "4"]


def test_the_r_reading_is_locked_and_its_reversals_need_a_rereading(scratch):
    in_r(scratch, "On passe de {{< val .a >}} à {{< val .b >}}.\n")
    scratch.accept()
    assert scratch.findings() == []
    scratch.replace("x.qmd", "'abcd'", "'abcdefg'")
    (finding,) = scratch.findings()
    assert finding.keys == ("x.a int r",) and "in R, 4 → 7]" in finding.context[0]
    scratch.accept()
    assert "have changed order" in scratch.findings("reversal")[0].message


def test_seeds_tells_a_lesson_from_the_luck_of_one_draw(tmp_path):
    code = "import numpy as np\nx = np.random.default_rng(0).random()"
    page = py(code, record="[x]") + py(code.replace("x =", "y ="), record="[y]", reseed="false")
    page += '[Sûr]{.claim if=".x < 1"}.\n[Chance]{.claim if="about(.x, 0.637, 0.001)"}.\n'
    page += '[Publié]{.claim if="about(.y, 0.637, 0.001)"}.\n'
    page += '[Ici]{.claim if="about(.x, 0.637, 0.001)" draw="ce tirage"}.\n'
    scratch = Scratch.create(tmp_path, {"x.qmd": page})
    assert scratch.findings("claim") == []
    report = check_seeds(scratch.book(), 2)
    (finding,), (notice,) = report.findings, report.notices
    assert "Chance" in finding.context[0] and "0 of 2" in finding.message
    assert "ce tirage" in notice.message


def test_seeds_shifts_a_seed_however_it_is_written_and_fails_if_there_is_none(tmp_path):
    python = """
    import random, numpy as np
    SEED = 1 + 1
    random.seed(SEED); np.random.seed(SEED)
    def passed(**options): return options['random_state']
    p = dict(a=random.random(), b=np.random.rand(), c=np.random.RandomState(SEED).rand(),
             d=np.random.Generator(np.random.PCG64(SEED)).random(), e=random.Random(SEED).random(),
             f=passed(random_state=SEED))
    """
    r_code = """
    set.seed(42L); passed <- function(seed) seed
    q <- c(a = runif(1), b = withr::with_seed(7, runif(1)), c = passed(seed = 3), d = matrix(1:2)[2, ])
    """
    page = py(python, record="[p]") + r(r_code, record="[q]")
    scratch = Scratch.create(tmp_path, {"x.qmd": page, "y.qmd": py("1 + 1")})
    values = {value.name: value.value for value in scratch.book().values if value.is_computed}
    claims = [
        f'[{name}]{{.claim if="about({name}, {value}, 0.000001)"}}.'
        for name, value in values.items()
    ]
    scratch.write({"x.qmd": page + "\n\n".join([*claims, '[Égaux]{.claim if=".p.b == .p.c"}.'])})
    assert scratch.findings("claim") == []
    moved = {f.context[1].partition(":")[0] for f in check_seeds(scratch.book("x.qmd"), 1).findings}
    assert moved == {*(f"python(x.p.{n})" for n in "abcdef"), *(f"r(x.q.{n})" for n in "abc")}
    (finding,) = check_seeds(scratch.book("y.qmd"), 1).findings
    assert "sets no seed" in finding.message
