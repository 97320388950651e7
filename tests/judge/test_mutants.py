"""Each small slip in a solution is refused, or equivalent.toml says why it changes nothing."""

import tomllib
from pathlib import Path

import pytest

from cours.workshops.markup import LANGUAGES
from judge import mutants
from judge.offline import judge

EQUIVALENT = tomllib.loads(Path(__file__).with_name("equivalent.toml").read_text(encoding="utf-8"))
# Most mutants fail on a few of the cases, and need not be run on the others.
FIRST_ROUND = 20
FEWEST_MUTANTS = 30


def equivalent(name, language):
    listed = (group.get(name, {}) for group in EQUIVALENT.values())
    return sorted(
        change for own in listed for change in own.get("both", []) + own.get(language, [])
    )


def accepted(language, versions, candidates, every):
    """For each version, those of its mutants that pass one case in `every`."""
    attempts = [(v, [code for _, code in own]) for v, own in zip(versions, candidates, strict=True)]
    judged = judge(language, attempts, every)
    # A mutant that cannot be parsed would be refused without the help of any case.
    assert all(verdict.isDefined and not verdict.error for own in judged for verdict in own)
    return [
        [mutant for mutant, verdict in zip(own, verdicts, strict=True) if verdict.is_right]
        for own, verdicts in zip(candidates, judged, strict=True)
    ]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_only_mutants_accepted_are_the_equivalent_ones(everyone, language):
    versions = [workshop.versions[language] for workshop in everyone.values()]
    candidates = mutants.of(language, versions)
    print(f"{sum(map(len, candidates))} mutants")
    assert min(map(len, candidates)) >= FEWEST_MUTANTS
    for every in (FIRST_ROUND, 1):
        candidates = accepted(language, versions, candidates, every)
    changes = [sorted(change for change, _ in own) for own in candidates]
    assert dict(zip(everyone, changes, strict=True)) == {
        name: equivalent(name, language) for name in everyone
    }
