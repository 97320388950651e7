"""An origin is the code that took part in a value: an entry, statements, or the whole chunk."""

import pytest

from chiffres.parse.code.producers import producers_of
from chiffres.parse.code.r_parser import RParser
from chiffres.parse.code.statements import statements_of, tree_of
from scratch import py, r

R = RParser()


@pytest.mark.parametrize(
    ("language", "code", "expression", "member", "expected"),
    [
        ("python", "b = None\nfor k in x:\n    s = f(k)\n    if s: b = k", "b", "", ["b = k"]),
        ("python", "a = f()\na = g()\nh(a=3)", "a", "", ["a = g()"]),
        ("python", "a = f()\nif c:\n    a = g()", "a", "", ["a = f()", "a = g()"]),
        ("python", "a = f()\ndef g():\n    a = 2", "a", "", ["a = f()"]),
        ("python", "a = f()\n---\nfor k in x: a = g(k)", "a", "", ["a = g(k)"]),
        ("python", "a = []\ndef g(): a.append(h())\ng()", "a", "", ["g()"]),
        ("python", "a = []\nfill(a)", "a", "", []),
        ("python", "t = f()\n---\nt['f1'] = g(t['rappel'])", "t.loc['p']", "rappel", ["t = f()"]),
        ("python", "t = f()\nt['f1'] = g()", "t.loc['p']", "f1", ["t['f1'] = g()"]),
        ("python", "t = f()\nt['f1'] = g()", "len(t)", "", ["t = f()"]),
        ("python", "t = f()\nt.loc['z'] = g()", "t.iloc[-1]", "a", ["t = f()", "t.loc['z'] = g()"]),
        ("python", "t = {'a': f(n=g()), 'b': f(n=h())}", "t", "a.n", ["f(n=g())"]),
        ("python", "t = {'a': f()}\nfor k in x: t[k] = g(k)", "t", "b", ["t[k] = g(k)"]),
        ("python", "m = M()\nm.fit(x)\nm.head()", "m.best_", "", ["m = M()", "m.fit(x)"]),
        ("python", "y = f()\nprint(1 - y.mean())", "1 - y.mean()", "", ["1 - y.mean()"]),
        ("python", "y = f()\nprint(y.mean())\ny = g()", "y.mean()", "", ["y = g()"]),
        ("python", "import m", "m.f()", "", []),
        ("python", "a = None\nwhile c():\n    a = g()", "a", "", ["a = g()"]),
        ("python", "try:\n    a = f()\nexcept E:\n    a = g()", "a", "", ["a = f()", "a = g()"]),
        ("r", "e <- rep(NA, n)\nwhile (c()) e[i] <- f(i)", "e[1]", "", ["e[i] <- f(i)"]),
        ("r", "a <- f()\na %<>% g()", "a", "", ["a %<>% g()"]),
        ("r", "e <- numeric(n)\nfor (i in 1:n) {\n  e[i] <- f(i)\n}", "e[1]", "", ["e[i] <- f(i)"]),
        ("r", "f() |>\n  g() -> a", "a", "", ["f() |>\n  g() -> a"]),
        ("r", "a <- d |> summarise(x = f(), y = g())", "a$y", "", ["g()"]),
        ("r", "age <- f()\nd <- g()", "nrow(filter(d, age > 3))", "", ["d <- g()"]),
        ("r", "n <- 0\nwalk(x, \\(i) n <<- n + i)", "n", "", ["n <<- n + i"]),
    ],
)
def test_the_code_that_produced_a_value(language, code, expression, member, expected):
    codes = code.split("\n---\n")
    (node,) = tree_of(expression, language, R).children
    keys = member.split(".") if member else []
    found = producers_of(expression, node, keys, statements_of(codes, language, R), language)
    assert [codes[step][start:end] for step, start, end in sorted(found.spans)] == expected


def test_a_page_gets_one_line_several_or_the_whole_chunk(create, tmp_path, monkeypatch):
    python = """
        import math
        un = len("abc")
        deux = max(
            un, 4)
        if un > 9:
            deux = 0
        record(".appel",
               un + 1)
    """
    in_r = "noter <- function() record('.cache', nchar('ab'))\nz <- nchar('a')"
    page = py(python, label="p", record="[un, deux, pi = math.pi]")
    page += r(in_r, label="r", record="[note = noter() + z]")
    page += " ".join(f"{{{{< val .{n} dec1 >}}}}" for n in ("un", "deux", "pi", "appel", "cache"))
    project = create({"a.qmd": page})

    def origins():
        book = project.book()
        assert book.faults == []
        return [(q.origin["source"], q.origin["line"]) for q in book.quotations.values()]

    expected = [
        ("a.qmd:5", "a.qmd#p:2"),
        ("a.qmd:6-7,9", "a.qmd#p:3-4,6"),
        ("a.qmd:3", "a.qmd#p:1-8"),
        ("a.qmd:10-11", "a.qmd#p:7-8"),
        # Recorded while the `record` option was evaluated, under a name that it does not list.
        ("a.qmd:16", "a.qmd#r:1-2"),
    ]
    assert origins() == expected
    monkeypatch.setattr(RParser, "_ask", lambda *_: pytest.fail("an edit to prose started R"))
    project.write({"a.qmd": page + "\nUne phrase.\n"})
    assert origins() == expected
