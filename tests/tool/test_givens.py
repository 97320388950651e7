"""A given is the value that the code really uses, or it is a finding. No chunk is run here."""

import pytest

from chiffres.base.memo import Memos
from chiffres.book.givens import givens_of
from chiffres.parse.chapter import parse_chapter
from chiffres.parse.code.r_parser import RParser
from chiffres.parse.source import Source
from scratch import py, r

R = RParser()


def parsed(chunk, codes, given="k", parser=R):
    """The first piece of code lists the given. Pieces are separated by a line of dashes."""
    first, *later = codes.split("\n---\n")
    text = chunk(first, given=f"[{given}]") + "".join(map(chunk, later))
    return parse_chapter("a.qmd", Source.of_text(text, "a.qmd"), parser)


@pytest.mark.parametrize(
    ("chunk", "code", "values"),
    [
        (py, "j, k = 45, 5\nprint(j / k)", [5]),
        (py, "k: float = -0.5\nf(k=k)", [-0.5]),
        (py, "k = [1, 2_000]\n[f(k) for k in k[:]]\ng(k)", [1, 2000]),
        (py, "texte = 'k = 9'  # k = 8\nf(k=3)", [3]),
        (py, "k = 3\nd.query('age > @k')", [3]),
        (py, "k = 3\ndef f(): return k\n---\nf()", [3]),
        (py, "k = 3\nf(k)\n---\nk = 4\nf(k)", [3]),
        (py, "k = 3\nf(k)\n---\nfor k in range(9): f(k)", [3]),
        (py, "def été(n, k=2): return g(n, k=k)\nété(10)", [2]),
        (py, "def f(n, k=2): return n * k\nf(10)\n---\nf(10, 5)", [2]),
        (py, "for n in x:\n    f({'k': 3})", [3]),
        (py, "k = 3\na, *b = g()\nf(k)", [3]),
        (r, "3L -> k\nglue('{k} voisins')", [3]),
        (r, "k <- c(1, -5)\nm$f(k)", [1, -5]),
        (r, "f <- function(n, k = 2) n * k\n10 |> f()", [2]),
        (r, "k <- 3\nf <- function(k) k + 1\nf(k)", [3]),
    ],
)
def test_ordinary_code_gives_its_literal(chunk, code, values):
    chapter = parsed(chunk, code)
    assert chapter.faults == []
    assert [literal.value for _, literal in chapter.chunks[0].literals] == values


@pytest.mark.parametrize(
    ("chunk", "code", "line", "reason"),
    [
        (py, "def f(n, k=2): return n * k\nf(10, 3)", "f(10, 3)", "another 'k' than its default"),
        (py, "def f(n, k=2): return n * k\n---\nf(10, k=3)", "f(10, k=3)", "than its default"),
        (py, "def f(n, k=2): return n * k\nf(*x)", "f(*x)", "than its default"),
        (py, "def f(n, k=2): return n * k\nmap(f, x, y)", "map(f, x, y)", "than its default"),
        (py, "def f(k=2):\n    k += 1\n    return k\nf()", "k += 1", "another value"),
        (py, "def f(): return g(k=2)", "def f(): return g(k=2)", "no code calls"),
        (py, "k = 0.5\nk = k / 2\nf(k)", "k = k / 2", "'k' is changed here"),
        (py, "k = 0.5\nf(k)\n---\nk /= 2", "k /= 2", "'k' is changed here"),
        (py, "k = 0.5\n---\nk = 0.3\nf(k)", "k = 0.3", "'k' is changed here"),
        (py, "k = 3\nfor k in x: f(k)", "for k in x: f(k)", "'k' is changed here"),
        (py, "k = [1, 2]\nk[0] = 7\nf(k)", "k[0] = 7", "'k' is changed here"),
        (py, "k = [1, 2]\ndef f(x): x.pop(0)\nf(k)", "f(k)", "'k' is changed here"),
        (py, "k = 3\ndef f():\n    global k\n    k = g()\nf()\nh(k)", "f()", "is changed here"),
        (py, "k = 3\nf(k)\na, *k = g()", "a, *k = g()", "'k' is changed here"),
        (py, "k = 3\nfrom m import *\nf(k)", "from m import *", "may change 'k'"),
        (py, "k = 3\ndef f(k): return k\nf(4)", "k = 3", "no code reads 'k'"),
        (py, "if fast:\n    k = 3\nf(k)", "k = 3", "under a condition"),
        (py, "p = {'k': 3}\np['k'] = g()\nf(**p)", "p['k'] = g()", "another value"),
        (r, "f <- function(n, k = 2) n * k\nf(n = 10, 3)", "f(n = 10, 3)", "than its default"),
        (r, "f <- function(n, k = 2) n * k\n10 |> f(3)", "10 |> f(3)", "than its default"),
        (r, "k <- 0.5\nk / 2 -> k\nf(k)", "k / 2 -> k", "'k' is changed here"),
        (r, "k <- 3\nf <- function() k <<- 4\nf()\ng(k)", "f()", "'k' is changed here"),
        (r, "k <- 3\nassign('k', 4)\nf(k)", "assign('k', 4)", "'k' is changed here"),
        (r, "k <- 3\nf(k", "#| given: [k]", "R cannot parse it"),
    ],
)
def test_a_literal_that_the_code_may_not_use_is_a_finding_at_its_cause(chunk, code, line, reason):
    chapter = parsed(chunk, code)
    (fault,) = chapter.faults
    assert reason in fault.message
    assert chapter.text.split("\n")[fault.place.line - 1].strip() == line
    assert chapter.chunks[0].literals == []


def test_a_given_written_as_a_number_is_checked_like_its_variable():
    (fault,) = parsed(py, "s = 0.5\ns = s / 2\nf(s)", "seuil = 0.5").faults
    assert "'s' is changed here" in fault.message


def test_a_global_variable_with_an_accent_is_followed_into_a_function():
    code = "coût = 3\ndef f():\n    global a, coût\n    coût = g()\nf()\nh(coût)"
    (fault,) = parsed(py, code, "coût").faults
    assert "'coût' is changed here" in fault.message


def test_a_chunk_that_is_not_run_gives_nothing():
    text = py("k = 3\nf(k)", given="[k]", eval="false")
    (fault,) = parse_chapter("a.qmd", Source.of_text(text, "a.qmd")).faults
    assert "is not run" in fault.message


def test_code_that_r_has_parsed_once_needs_no_r(tmp_path, monkeypatch):
    parsed(r, "k <- 3\nf(k)", parser=RParser(Memos(tmp_path)))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert parsed(r, "k <- 3\nf(k)", parser=RParser(Memos(tmp_path))).faults == []
    (fault,) = parsed(r, "k <- 4\nf(k)", parser=RParser(Memos(tmp_path))).faults
    assert "R is not installed" in fault.message


def test_a_given_that_a_parameter_replaces_is_a_finding():
    text = py("k = 3\nf(k)", given="[k]", tags="[parameters]")
    chapter = parse_chapter("a.qmd", Source.of_text(text, "a.qmd"))
    assert [given.value for given in givens_of(chapter, {"j"})] == [3]
    assert [given.message for given in givens_of(chapter, {"k"})] == [
        "'a.k' is given, but -P replaces 'k'"
    ]
