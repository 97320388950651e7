import pytest

from chiffres.base.findings import Place
from chiffres.book.values import Value, Values
from chiffres.gate.agreement import Agreement
from chiffres.gate.checks import check_sources
from scratch import py, r


def python_value(name, value, chapter="a.qmd", **options):
    return Value(name, value, "python", Place(chapter, 1), chapter, **options)


def r_value(name, value, chapter="a.qmd", **options):
    return Value(name, value, "r", Place(chapter, 2), chapter, **options)


def findings(*recorded, has_all_values=True):
    values = Values()
    for value in recorded:
        values.add(value)
    return list(Agreement(values, {"a.qmd"}).findings(has_all_values, ()))


def test_python_and_r_must_agree_within_the_stated_tolerance(create):
    python = py('x = sum([0.1, 0.2])\nfor name in "abc":\n    record(name, x)')
    twin = r(
        'x <- sum(0.3)\nrecord("a", x)\nrecord("b", x + 1e-6)\nrecord("c", x + 0.01, tolerance = 0.02)'
    )
    (finding,) = create({"index.qmd": python + twin}).findings()
    assert (finding.kind, finding.place.line) == ("agreement", 10)
    assert "'b' is 0.3 in Python (index.qmd:4:1) and 0.300001 in R" in finding.message


@pytest.mark.parametrize(
    ("in_python", "in_r", "tolerance"), [(4, 3, 2), (-0.03, -0.04, 0.02), (0, 0, 0.002)]
)
def test_a_tolerance_of_half_the_value_is_found_where_it_is_stated(in_python, in_r, tolerance):
    (finding,) = findings(python_value("x", in_python, tolerance=tolerance), r_value("x", in_r))
    assert "checks nothing" in finding.message and "differs=" in finding.fix
    assert finding.place.line == 1


@pytest.mark.parametrize(
    ("in_python", "in_r", "tolerance"), [(4, 3, 1.9), (3, 4, 1.9), (0, 0, 1e-9), (0, 0, 0)]
)
def test_a_narrower_tolerance_or_one_for_float_noise_passes(in_python, in_r, tolerance):
    assert findings(python_value("x", in_python), r_value("x", in_r, tolerance=tolerance)) == []


def test_a_name_that_differs_is_counted_apart_and_its_claims_hold_in_both_languages(create):
    python = py('x = len("ab")\nrecord("a", x, differs="tirages")\nrecord("b", x)\nrecord("c", x)')
    twin = r(
        'x <- nchar("ab")\nrecord("a", -x)\nrecord("b", -x, differs = "tirés")\nrecord("c", x)'
    )
    prose = '[Positif]{.claim if="a > 0"}, [en Python]{.claim if="b > 0" in="python"}.\n'
    project = create({"index.qmd": python + twin + prose})
    report = check_sources(project.book())
    assert [f.message for f in report.findings] == ["false claim in R: a > 0, with a = -2"]
    assert report.counts["compared in Python and R"] == 1
    assert report.counts["declared different and not compared"] == 2
    assert report.counts["claims that name their language"] == 1
    assert "Positif, en Python." in project.woven()


@pytest.mark.parametrize(("chunk", "true"), [(py, "True"), (r, "TRUE")])
def test_differs_needs_a_reason_and_no_tolerance(create, chunk, true):
    both = chunk('record("a", abs(-1), tolerance = 0.1, differs = "tirages")')
    no_reason = chunk(f'record("b", abs(-1), differs = {true})')
    found = create({"index.qmd": both, "two.qmd": no_reason}).findings("execution")
    assert "a tolerance or 'differs', not both" in found[0].message
    assert "'differs' must give the reason" in found[1].message


def test_differs_in_one_language_does_not_silence_a_tolerance_in_the_other():
    (finding,) = findings(python_value("x", 1, differs="tirages"), r_value("x", 1, tolerance=0.1))
    assert "'differs' at a.qmd:1:1 turns it off" in finding.message


@pytest.mark.parametrize(
    ("in_python", "in_r"),
    [
        ("foret.auc", "foret.acu"),
        ("foret.auc", "foret.aucc"),
        ("foret.rappel", "foret.rapel"),
        ("foret.rappel", "foret.rappal"),
        ("foret.auc", "forets.auc"),
        ("foret.precision", "forêt.précision"),
        ("foret.auc", "foret.AUC"),
        ("foret.hors_sac", "foret.hors.sac"),
        ("knn.k70", "knn.k_70"),
        ("foret.auc", "auc.foret"),
    ],
)
def test_a_misspelt_twin_is_found(in_python, in_r):
    (finding,) = findings(python_value(in_python, 1), r_value(in_r, 1))
    assert f"'{in_r}' is recorded only in R, and '{in_python}' only in Python" in finding.message


@pytest.mark.parametrize(
    ("in_python", "in_r"),
    [
        ("knn.k60", "knn.k70"),
        ("knn.12", "knn.21"),
        ("foret.vp", "foret.fp"),
        ("auc.lda", "auc.qda"),
        ("auc.min", "auc.max"),
        ("auc.py", "auc.r"),
        ("foret.auc", "foret.auc_r"),
        ("feuilles.sklearn", "feuilles.ranger"),
        ("a", "b"),
    ],
)
def test_names_of_two_different_things_are_not_taken_for_twins(in_python, in_r):
    assert findings(python_value(in_python, 1), r_value(in_r, 1)) == []


def test_a_name_that_has_its_twin_is_not_taken_for_a_misspelling():
    assert findings(python_value("arbre", 1), r_value("arbre", 1), r_value("arbres", 9)) == []


def test_misspelt_twins_are_not_sought_in_other_chapters_or_after_a_failed_run():
    assert findings(python_value("auc", 1, "b.qmd"), r_value("acu", 1, "b.qmd")) == []
    assert findings(python_value("auc", 1), r_value("acu", 1), has_all_values=False) == []
