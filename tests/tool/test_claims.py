import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chiffres.base.findings import Place, suggestion
from chiffres.book.values import Value, Values
from chiffres.gate.claims import Claims
from chiffres.parse.markup import Mark, Passage

NUMBERS = {"m.foret": 0.7, "m.knn.70": 9, "m.base": 0.8, "m.in": 0.1, "été": 2, "nom": "setosa"}
# The forest leads in Python, and trails in R. Only Python has the baseline, and only R has gbm.
TWINS = {
    "python": {"auc.foret": 0.8, "auc.arbre": 0.7, "auc.base": 0.65},
    "r": {"auc.foret": 0.6, "auc.arbre": 0.7, "gbm": 0.75},
    "given": {"cible": 0.75},
}


def findings(condition, recorded, language=None, has_all_values=True):
    values = Values()
    for origin, numbers in recorded.items():
        for name, value in numbers.items():
            values.add(Value(name, value, origin, Place("a.qmd")))
    attributes = {"if": condition} | ({} if language is None else {"in": language})
    mark = Mark(Passage("mots", lambda _: Place("a.qmd")), 0, 4, "claim", 4, attributes)
    return list(Claims(values).findings([mark], has_all_values))


def judge(condition, recorded=None, language=None):
    recorded = recorded or {"python": NUMBERS, "r": {"m.base": 0.81}}
    return "".join(finding.message for finding in findings(condition, recorded, language))


@pytest.mark.parametrize(
    "condition",
    [
        "m.in < m.foret < m.base",
        "m.foret + m.in == python(m.base)",
        "about(m.foret, 3/4, 0.05) and not été > 2",
        "top(m.base) and bottom(m.in) and rank(m.foret) == 2",
        "r(m.base) > python(m.base)",
        "nom == 'setosa' or m.knn.70 < 1e-3",
        "max(m.foret, m.in) == abs(-m.foret)",
    ],
)
def test_a_true_claim_passes_and_its_negation_fails(condition):
    assert judge(condition) == ""
    assert judge(f"not ({condition})").startswith("false claim")


def test_a_false_claim_shows_its_values():
    assert judge("m.in > m.foret").endswith("with m.in = 0.1, m.foret = 0.7")


@pytest.mark.parametrize(
    ("condition", "false_in", "true_in"),
    [
        ("auc.foret > auc.arbre", "R", "python"),
        ("auc.foret < auc.arbre", "Python", "r"),
        ("auc.foret > cible", "R", "python"),
        ("auc.foret > auc.base", "R", "python"),
        ("auc.foret < gbm", "Python", "r"),
        ("auc.foret > python(auc.arbre)", "R", "python"),
        ("top(auc.foret)", "R", "python"),
        ("bottom(auc.base)", "R", "python"),
        ("rank(auc.foret) == 3", "Python", "r"),
    ],
)
def test_a_claim_must_hold_in_each_language_unless_it_names_one(condition, false_in, true_in):
    (finding,) = findings(condition, TWINS)
    assert finding.message.startswith(f"false claim in {false_in}: {condition}, with")
    assert f'in="{true_in}"' in finding.fix
    assert judge(condition, TWINS, true_in) == ""
    assert judge(condition, TWINS, false_in.lower()) == finding.message


def test_a_value_taken_from_the_other_language_is_shown_as_such():
    assert judge("auc.foret > auc.base", TWINS).endswith("auc.foret = 0.6, python(auc.base) = 0.65")


def test_a_claim_false_in_both_languages_is_one_finding_with_both_values():
    assert judge("auc.foret > 0.9", TWINS).split("\n") == [
        "false claim in Python and in R: auc.foret > 0.9",
        "in Python, auc.foret = 0.8",
        "in R, auc.foret = 0.6",
    ]


@pytest.mark.parametrize("condition", ["gbm > auc.base", "python(auc.foret) > r(auc.foret)"])
def test_a_claim_across_the_languages_is_judged_once(condition):
    assert judge(condition, TWINS) == ""
    assert judge(f"not {condition}", TWINS).startswith("false claim: ")


@pytest.mark.parametrize(
    ("condition", "language", "cause"),
    [
        ("auc.foret > 0", "julia", "unknown language 'julia'"),
        ("auc.foret > 0", "", "unknown language ''"),
        ("auc.base > 0", "r", "none of its values is recorded in R"),
        ("r(auc.base) > 0", None, "unknown value 'auc.base' in r"),
        ("1 / (auc.foret - 0.6) > 0", None, "in R, float division by zero"),
    ],
)
def test_a_claim_that_cannot_be_judged_in_a_language_fails(condition, language, cause):
    assert cause in judge(condition, TWINS, language)


def test_a_claim_about_a_language_whose_run_failed_does_not_echo_that_failure():
    assert findings("auc.foret < 0.7", {"python": TWINS["python"]}, "r", has_all_values=False) == []


def test_misspelt_names_among_thousands_get_their_suggestion_quickly():
    models, measures = ("foret", "arbre", "bayes"), ("rappel", "precision", "exactitude", "brier")
    known = [f"essai{n}.{a}.{b}" for n in range(250) for a in models for b in measures]
    meant = known[::10]
    start = time.process_time()
    suggested = [suggestion(name[:-2] + name[-1], known) for name in meant]
    assert time.process_time() - start < 1
    assert suggested == [f" (did you mean {name}?)" for name in meant]
    assert suggestion("zzz", known) == ""


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        ("1 < 2", "could never fail"),
        ("m.foret", "not true or false"),
        ("m.foret and m.base", "join comparisons"),
        ("m.forêt > 0", "did you mean m.foret"),
        ("m.foret / 0 > 1", "division by zero"),
        ("top(m.knn.70)", "no other value"),
        ("", "needs a condition"),
    ],
)
def test_a_claim_that_cannot_be_judged_fails(condition, cause):
    assert cause in judge(condition)


@pytest.mark.parametrize(
    "condition",
    [
        "open('{path}', 'w') == été",
        "__import__('pathlib').Path('{path}').touch() == été",
        "(lambda: open('{path}', 'w'))() == été",
        "[open('{path}', 'w') for x in (été,)] == été",
        "été ** 9 ** 9 ** 9 > 0",
        "nom * 10000000000 == nom",
    ],
)
def test_a_condition_cannot_run_code(tmp_path, condition):
    assert judge(condition.format(path=tmp_path / "x")).startswith("cannot check")
    assert not list(tmp_path.iterdir())


@given(st.lists(st.sampled_from([*"()<>=+-*/,.' 1_", "m.in", "top", "about", "not ", "nom", "_0"])))
def test_no_condition_crashes_the_check_or_passes_without_a_value(pieces):
    assert judge("".join(pieces)) or {"m.in", "nom"} & set(pieces)
