import pytest

from chiffres.base.findings import Place
from chiffres.base.formats import display
from chiffres.book.quotations import Quotation
from chiffres.book.values import GIVEN, Value
from chiffres.gate.typed.units import wrong_units
from chiffres.parse.code.r_parser import RParser
from chiffres.parse.markup import Passage


def findings(value, spec, after, before=""):
    place = Place("a.qmd")
    (quote,) = Passage(f"Soit {before}{{{{< val a {spec} >}}}}{after}", lambda _: place).quotes
    text = display(value, spec, "fr")
    return list(
        wrong_units([Quotation(quote, Value("a", value, GIVEN, place), spec, text)], RParser())
    )


@pytest.mark.parametrize(
    ("before", "after"),
    [
        *(("", unit) for unit in ("%", " %", "\u202f%", "&nbsp;%", "\\ %", "\npour cent")),
        ("**", "** %"),
        ("$", "\\,\\%$"),
        ("$", "$ %"),
        ("[", ']{.claim if="a > 0"} %'),
    ],
)
def test_a_proportion_before_a_percent_sign_is_found_through_any_markup(before, after):
    (finding,) = findings(0.886, "dec2", after, before)
    assert "{{< val a pct0 >}}" in finding.fix


@pytest.mark.parametrize(
    ("value", "spec", "after", "wanted"),
    [
        (0.886, "pct1", " %", "pct1"),
        (0.025, "dec3", " points de plus", "pts1"),
        (0.025, "+pct1", " points", "+pts1"),
        (2.27, "dec2", " €", "eur2"),
        (2.27, "eur2", " euros", "eur2"),
        (1.0, "int", " %", "pct0"),
    ],
)
def test_the_finding_names_the_format_to_use(value, spec, after, wanted):
    (finding,) = findings(value, spec, after)
    assert f"{{{{< val a {wanted} >}}}}" in finding.fix


@pytest.mark.parametrize(
    ("value", "spec", "after"),
    [
        (88.6, "dec1", " %"),
        (150, "int", " points"),
        (0.03, "dec2", " point d'AUC"),
        (15, "int", " euros"),
        (0.025, "pts1", " de pourcentage"),
        (0.886, "dec2", "\n\n% de cas"),
    ],
)
def test_a_unit_that_reads_true_passes(value, spec, after):
    assert findings(value, spec, after) == []


@pytest.mark.parametrize(
    ("code", "is_found"),
    [
        ("{python} round(100 * p, 1)", False),
        ("{python} -100.0 * p", False),
        ("r p * 100L / n", False),
        ("{python} p ** 100", True),
        ("r p / 100 * n", True),
    ],
)
def test_inline_code_is_in_percent_only_if_it_multiplies_by_100(code, is_found):
    place = Place("a.qmd")
    (quote,) = Passage(f"Soit `{code}` %.", lambda _: place).quotes
    quotation = Quotation(quote, Value("a", 0.4, GIVEN, place), "dec1", "0,4")
    assert any(wrong_units([quotation], RParser())) == is_found


def test_the_gate_reports_a_wrong_unit(create):
    project = create({"index.qmd": "Soit {{< val chiffres.chapters pct0 >}} %."})
    (finding,) = project.findings("typed")
    assert "already writes a unit" in finding.message
