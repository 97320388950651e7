"""The generated cases keep to each statement's rules, and hold the edge cases that it names."""

import pytest

from cours.workshops.generators import GENERATORS
from judge.offline import published


def are_labels(*vectors):
    return all(vector and set(vector) <= {0, 1} for vector in vectors)


def are_shares(*values):
    return all(0 <= value <= 1 for value in values)


def are_aligned(*vectors):
    return len(set(map(len, vectors))) == 1


def has_tie(values):
    values = list(values)
    return len(set(values)) < len(values)


def kth_neighbour_is_tied(u, v, y, point, k):
    squares = sorted((a - point[0]) ** 2 + (b - point[1]) ** 2 for a, b in zip(u, v, strict=True))
    return has_tie(squares[k - 1 : k + 1])


# For each workshop, what every case must satisfy, then the edge cases that five or more must show.
RULES = {
    "apprendre-atelier-baseline": [
        are_labels,
        lambda app, test: 2 * sum(app) == len(app),
        lambda app, test: app.count(app[0]) < len(app) / 2,
    ],
    "preparer-atelier-standardiser": [
        lambda app, new: len(app) > 1 and new,
        lambda app, new: len(set(app)) == 1,
    ],
    "evaluer-atelier-groupes": [
        lambda patients, k: patients and k > 1,
        lambda patients, k: len(set(patients)) > k and has_tie(patients),
    ],
    "mesurer-atelier-rappel": [
        lambda y, said: are_labels(y, said) and are_aligned(y, said),
        lambda y, said: not any(y),
        lambda y, said: any(y) and not any(said),
    ],
    "mesurer-atelier-auc": [
        lambda y, score: set(y) == {0, 1} and are_aligned(y, score),
        lambda y, score: has_tie(s for _, s in set(zip(y, score, strict=True))),
    ],
    "logistique-atelier-perte": [
        lambda x, y, b0, b1: are_labels(y) and are_aligned(x, y),
        lambda x, y, b0, b1: len(set(y)) == 1,
    ],
    "voisins-atelier-vote": [
        lambda u, v, y, point, k: (
            are_labels(y) and are_aligned(u, v, y) and len(point) == 2 and 1 <= k <= len(y)
        ),
        kth_neighbour_is_tied,
    ],
    "arbres-atelier-gain": [
        lambda a, b: are_aligned(a, b) and min(a + b) >= 0 and any(a) and any(b),
        lambda a, b: 0 in a and len(a) - a.count(0) > 1,
    ],
    "forets-atelier-hors-sac": [
        lambda row, bags, votes: are_labels(votes) and are_aligned(bags, votes),
        lambda row, bags, votes: all(row in bag for bag in bags),
    ],
    "decider-atelier-seuil": [
        lambda y, score, fp, fn: are_labels(y) and are_aligned(y, score) and min(fp, fn) >= 0,
        lambda y, score, fp, fn: has_tie(score),
    ],
    "regler-atelier-decomposer": [
        lambda p, r: len(p) > 1 and are_shares(*p, r),
        lambda p, r: r in (0, 1),
    ],
    "frontieres-atelier-reseau": [
        lambda x, a, b, w, w0: a and are_aligned(a, b, w),
        lambda x, a, b, w, w0: len(a) == 1,
    ],
    "essai-atelier-matrice": [
        lambda y, score, s: are_labels(y) and are_aligned(y, score),
        lambda y, score, s: s in score,
        lambda y, score, s: max(score) < s,
    ],
    "projet-atelier-historique": [
        lambda patient, day, y: are_labels(y) and are_aligned(patient, day, y),
        lambda patient, day, y: has_tie(zip(patient, day, strict=True)),
    ],
    "apres-atelier-benefice": [
        lambda y, p, s: are_labels(y) and are_aligned(y, p) and are_shares(*p, s) and s < 1,
        lambda y, p, s: s in p,
    ],
    "ex-baseline-atelier": [
        lambda n, absent, flagged, right: (
            absent > 0 and 0 <= right <= min(absent, flagged) and absent + flagged - right <= n
        ),
        lambda n, absent, flagged, right: flagged == 0,
    ],
    "ex-fuite-atelier": [
        lambda patient, date, y, default: (
            are_labels(y) and are_aligned(patient, date, y) and not has_tie(date)
        ),
        lambda patient, date, y, default: date != sorted(date) and has_tie(patient),
    ],
    "ex-cout-atelier": [
        lambda p, slot, call, share: are_shares(*p, share) and slot * share > 0 and call >= 0,
        lambda p, slot, call, share: call / (slot * share) in p,
        lambda p, slot, call, share: call > slot * share,
    ],
}


@pytest.mark.parametrize("name", GENERATORS)
def test_the_cases_keep_to_the_rules_and_show_each_edge_case(everyone, name):
    version = everyone[name].versions["python"]
    calls = [case["call"] for case in published(version)["cases"]]
    assert len(set(calls)) == 200 + len(version.cases)
    assert {case.call for case in version.cases} <= set(calls)
    rule, *edges = RULES[name]
    assert [call for call in calls if not eval(call, {version.function: rule})] == []
    counts = [sum(bool(eval(call, {version.function: edge})) for call in calls) for edge in edges]
    assert min(counts) >= 5, counts
