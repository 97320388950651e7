import pytest

from chiffres.adoption.scan import scan
from chiffres.base.memo import Memos
from chiffres.gate.typed.chapter import TypedNumbers
from chiffres.parse.chapter import parse_chapter
from chiffres.parse.code.r_parser import RParser
from chiffres.parse.source import Source
from scratch import py, r

R = RParser()


def checked(text, parser=R):
    typed = TypedNumbers("fr", r=parser)
    return typed.chapter(parse_chapter("a.qmd", Source.of_text(text, "a.qmd")), {})


def messages(text):
    typed = checked(text)
    assert typed.notices == set()
    return [finding.message for finding in sorted(typed.findings)]


def hidden_py(code):
    return py(code, echo="false")


def hidden_r(code):
    return r(code, echo="false")


@pytest.mark.parametrize(
    "text",
    [
        py('s = {"a": 0.886, "b": f(x)}\nrecord("a", s["a"])'),
        py('p, q = f(x), 0.72\nrecord("a", q)'),
        py('a: float = 0.73\nrecord("a", a)'),
        py('b = f(x)\nb = 0.74\nrecord("a", b)'),
        py('s = f(x)\ns["a"] = 0.74\nrecord("a", s["a"])'),
        py('for nom, v in {"a": 0.7, "b": 0.8}.items():\n    record(nom, v)'),
        py('for nom, v in [("a", 0.7), ("b", 0.8)]:\n    record(nom, v)'),
        py('%matplotlib inline\n!ls\nété = np.round(0.74, 1)\n%time record("é", été)'),
        py('if x:\n    b = 0.74\n    record("a", b)'),
        r('taux.absence <- 0.21\nrecord("a", taux.absence)'),
        r('b <- f(x); 0.74 -> b\n\trecord("é", b |> round(1))'),
        r('s = list(été = 0.8, b = f(x))\nrecord("a", s$été)'),
        r('s <- c(f(x), 0.8)\n{ x; record("a", s[[2]]); }'),
    ],
)
def test_a_literal_is_followed_to_where_it_is_recorded(text):
    assert messages(text) == ["a literal is recorded as a result"]


@pytest.mark.parametrize(
    ("text", "verb"),
    [
        (hidden_py("0.7979"), "displayed"),
        (hidden_py("a = 0.7978\nprint(a)"), "printed"),
        (hidden_py('a = 0.7977\nprint(f"Soit {a:.1%} sur {len(x)}")'), "printed"),
        (hidden_py('a = 0.7977\nprint("Soit %.2f" % a)'), "printed"),
        (hidden_py('a = 0.7977\nax.set_title(f"Soit {a}")'), "drawn"),
        (hidden_py('pd.DataFrame({"nom": noms, "b": [0.887]}).round(2)'), "displayed"),
        (hidden_py('t = pd.DataFrame({"AUC": [0.887]})\nf(t.AUC)\nt'), "displayed"),
        (py("a = 0.79", include="false") + py("print(a)"), "printed"),
        (hidden_r("a <- 0.79\na\nplot(x)"), "displayed"),
        (hidden_r('a <- 0.79\ncat(sprintf("Soit %.2f", a))'), "printed"),
        (hidden_r('tibble::tribble(~a, ~b, "x", 0.887) %>% knitr::kable()'), "displayed"),
        (hidden_r("matrix(c(88, 12, 5, 7), nrow = 2)"), "displayed"),
    ],
)
def test_a_literal_from_hidden_code_is_not_output(text, verb):
    assert messages(text) == [f"a literal is {verb} as a result"]


def test_a_number_in_a_string_of_a_hidden_table_is_found():
    text = hidden_py('pd.DataFrame({"a": ["forêt"], "b": ["79,76 %"]})')
    assert messages(text) == ["typed number '79,76 %' in text that is shown"]


@pytest.mark.parametrize(
    "text",
    [
        py("taux = 0.7976") + "Soit `{python} taux`.",
        py("auc = 0.7976\ngain = auc - f(x)") + "Soit `{python} auc`.",
        r("taux.moyen <- 0.21") + "Soit `r round(100 * taux.moyen)`.",
    ],
)
def test_inline_code_cannot_show_a_literal_that_sets_nothing(text):
    assert messages(text) == ["this inline code is a typed number"]


@pytest.mark.parametrize(
    "text",
    [
        py("1 + 1") + py("x = 12\nx") + py("print(6 * 7)") + py("x = 0.25\nprint(f'Soit {x}')"),
        r("x <- 1.5; x\ndata.frame(x = 1.5)\nset.seed(42)\nprint(42)"),
        hidden_py("seuil = 0.35") + "Soit `{python} 100 * seuil`.\n\n" + py("y = p > seuil"),
        hidden_r("k <- 15\nm <- knn(x, k = k)\ncat('Voisins', k)") + "Soit `r k`.",
        hidden_py('ks = [5, 15]\npd.DataFrame({"k": ks, "s": [f(k) for k in ks]})'),
        hidden_py('for s in (0.25, 0.5):\n    print(f"{s} : {f(s)}", "-" * 40)'),
        hidden_py("print(round(f(x), 3))\nax.text(0.5, 0.25, nom)\nf(x).head(10)"),
        py("x = [2.5, 3.5]") + hidden_py('pd.DataFrame({"x": x})'),
        py('b = 0.5\nb = f(x)\nrecord("a", b)'),
        py('b = 0\nfor k in [3, 5]:\n    if f(k):\n        b = k\nrecord("a", b)'),
        py('ks = [3, 5]\nrecord("a", ks[np.argmax(s)])'),
        py('s = [0.5]\ns.append(f(x))\nrecord("a", s[-1])'),
        py('s = {"a": 0}\nremplir(s)\nrecord("a", s["a"])'),
        py('n = 0\ndef f():\n    global n\n    n += 1\nf()\nrecord("a", n)'),
        py('n = 12\ndef noter(n):\n    record("a", n)'),
        py('a = 2\nb = 3\nrecord("c", a / b)', given="[a]"),
        r('n <- 0\nf <- \\(x) n <<- n + x\nf(y)\nrecord("a", n)'),
        r('s <- c(0, 0)\nfor (i in 1:2) s[i] <- f(i)\nrecord("a", s[1])'),
        r('a <- if (x) 0.5 else 0.25\nrecord("a", a)\nrecord("b", 3 * 2)', given="[c = 3]"),
        hidden_py("a = 0.79  # fact: INSEE\nprint(a)"),
        py("print(0.79)", include="false"),
        r("# rien"),
        py("%%sql\nSELECT a FROM b"),
    ],
)
def test_settings_teaching_code_and_computed_values_pass(text):
    assert messages(text) == []


def test_a_finding_says_where_the_literal_was_typed():
    (finding,) = checked(py('é = 0.74\nrecord("é", é)')).findings
    assert str(finding.place) == "a.qmd:3:13"
    assert finding.context[1] == "typed at a.qmd:2:5: é = 0.74"


def test_code_that_does_not_parse_is_named_and_spoils_no_other():
    typed = checked(r("f(") + r('record("a", 0.5)') + py("def"))
    assert [finding.place.line for finding in typed.findings] == [6]
    assert sorted(notice.place.line for notice in typed.notices) == [2, 10]


def test_remembered_r_code_needs_no_r(tmp_path, monkeypatch):
    text = r('a.b <- 0.21\nrecord("a", a.b)')
    first = checked(text, RParser(Memos(tmp_path))).findings
    monkeypatch.setenv("PATH", str(tmp_path))
    assert checked(text, RParser(Memos(tmp_path))).findings == first != set()


def test_without_r_a_scan_goes_on_and_says_what_it_skipped(tmp_path, monkeypatch):
    (tmp_path / "a.qmd").write_text(r("x") + r("y  # soit 0.8"))
    monkeypatch.setenv("PATH", str(tmp_path))
    report = scan([tmp_path], "fr")
    assert len(report.findings) == 1
    assert [n.message.rpartition(": ")[2] for n in report.notices] == ["R is not installed"]


def test_a_scan_runs_no_code_and_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".Rprofile").write_text('file.create("profil")\n')
    (tmp_path / "a.qmd").write_text(r('file.create("r")') + py('open("p", "w")'))
    assert scan([tmp_path], "fr").notices == []
    assert sorted(path.name for path in tmp_path.iterdir()) == [".Rprofile", "a.qmd"]
