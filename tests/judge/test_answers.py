"""Right and wrong answers in other styles than the solutions', as the page would judge them."""

import pytest

from cours.workshops.generators import GENERATORS
from cours.workshops.markup import LANGUAGES
from judge.offline import judge
from judge.samples import answers_to, program


@pytest.fixture(scope="module")
def verdicts(everyone):
    """For each workshop, its answers with their verdicts."""
    found = {name: [] for name in everyone}
    for language in LANGUAGES:
        answers = {
            name: [a for a in answers_to(name) if a.language == language] for name in everyone
        }
        versions = [workshop.versions[language] for workshop in everyone.values()]
        attempts = [
            (version, [program(answer, version) for answer in own])
            for version, own in zip(versions, answers.values(), strict=True)
        ]
        for name, judged in zip(everyone, judge(language, attempts), strict=True):
            found[name] += zip(answers[name], judged, strict=True)
    return found


@pytest.mark.parametrize("name", GENERATORS)
class TestEachWorkshop:
    @pytest.mark.parametrize("is_right", [True, False])
    def test_has_five_answers_of_each_kind_in_both_languages(self, name, is_right):
        languages = [answer.language for answer in answers_to(name) if answer.is_right == is_right]
        assert len(languages) >= 5
        assert min(map(languages.count, LANGUAGES)) >= 2

    def test_accepts_the_right_answers(self, verdicts, name):
        assert [(a.title, v) for a, v in verdicts[name] if a.is_right and not v.is_right] == []

    def test_refuses_the_wrong_answers_for_their_results(self, verdicts, name):
        for answer, verdict in verdicts[name]:
            if not answer.is_right:
                assert (verdict.isDefined, verdict.error) == (True, ""), answer.title
                assert verdict.failed, answer.title
                # An answer that a typing slip breaks on every case would prove nothing.
                assert verdict.failed < verdict.total or not verdict.advice, answer.title

    def test_names_a_mistake_only_to_those_who_made_it(self, verdicts, name):
        named = [(answer.title, verdict.mistake) for answer, verdict in verdicts[name]]
        assert named == [(answer.title, answer.mistake) for answer, _ in verdicts[name]]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_solution_passes_the_starter_fails_and_each_mistake_gets_its_message(
    everyone, language
):
    versions = [workshop.versions[language] for workshop in everyone.values()]
    attempts = [(v, [v.solution, v.to_complete(), *v.mistakes]) for v in versions]
    for name, judged in zip(everyone, judge(language, attempts), strict=True):
        solution, starter, *mistakes = judged
        assert solution.is_right, name
        assert (starter.error, starter.failed, starter.mistake) == ("", starter.total, -1), name
        assert "ne renvoie rien" in starter.advice, name
        assert [verdict.mistake for verdict in mistakes] == list(range(len(mistakes))), name
