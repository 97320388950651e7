"""What the page says of the usual accidents, and which failing case it shows."""

import pytest

from judge.accidents import ACCIDENTS, WORKSHOP
from judge.offline import judge, published


def verdict_on(version, *programs):
    filled = [code.replace("SOLUTION", version.solution) for code in programs]
    return judge(version.language, [(version, filled)])[0]


@pytest.mark.parametrize("language", ACCIDENTS)
def test_each_usual_accident_gets_its_advice_in_french(everyone, language):
    accidents = ACCIDENTS[language]
    verdicts = verdict_on(
        everyone[WORKSHOP].versions[language], *(c for c, _ in accidents.values())
    )
    unexplained = {
        name: verdict
        for (name, (_, words)), verdict in zip(accidents.items(), verdicts, strict=True)
        if verdict.is_right or verdict.mistake >= 0 or words not in verdict.advice
    }
    assert unexplained == {}


def test_the_failing_case_that_is_shown_is_the_smallest(everyone):
    version = everyone[WORKSHOP].versions["python"]
    wrong_from_three_rows = (
        "SOLUTION\ncalculer_rappel = lambda v, p, f=calculer_rappel: f(v, p) + (len(v) >= 3)"
    )
    (verdict,) = verdict_on(version, wrong_from_three_rows)
    assert eval(verdict.shown, {version.function: lambda v, p: len(v)}) == 3


def test_a_mistake_is_not_named_when_one_case_does_not_fit_it(everyone):
    version = everyone[WORKSHOP].versions["python"]
    last = eval(published(version)["cases"][-1]["call"], {version.function: lambda *given: given})
    nearly = f"calculer_rappel = lambda *a, f=calculer_rappel: f(*a) + (a == {last})"
    exact, near = verdict_on(version, version.mistakes[0], f"{version.mistakes[0]}\n{nearly}")
    assert (exact.mistake, near.mistake) == (0, -1)


def test_a_wrong_answer_that_is_rounded_is_not_told_that_it_is_right(everyone):
    version = everyone[WORKSHOP].versions["python"]
    rounded = "calculer_rappel = lambda *a, f=calculer_rappel: round(f(*a), 2)"
    (verdict,) = verdict_on(version, f"{version.mistakes[0]}\n{rounded}")
    assert verdict.failed
    assert verdict.advice == ""
