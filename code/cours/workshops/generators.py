"""For each workshop, a function that draws the arguments of one case within its statement's rules.

`size` runs from 1 to `cases.LARGEST`, and is about the length of the vectors.
Values come from small sets, so that ties, zeros and empty classes are common. Where a tie decides
the answer and is the result of arithmetic, the values are exact in binary: every right way of
computing then finds the same tie.
"""

from collections.abc import Callable, Sequence
from random import Random

type Argument = float | Sequence[Argument]
type Arguments = tuple[Argument, ...]

TENTHS = [n / 10 for n in range(11)]
EIGHTHS = [n / 8 for n in range(9)]
PROBABILITIES = [*TENTHS, 0.05, 0.25, 0.34, 0.36, 0.75, 0.95]
COEFFICIENTS = [-2, -1.5, -1, -0.5, 0, 0, 0.5, 1, 1.5, 2]
IDENTIFIERS = [1, 2, 3, 4, 7, 10, 12, 25, 31, 104]
# NumPy's default sort may keep ties in order up to 16 values, and so hide that it is not stable.
ROWS_FOR_AN_UNSTABLE_SORT = 20


def _labels(random: Random, size: int) -> list[int]:
    """Zeros and ones. The share of ones varies, so a class is often missing."""
    share = random.choice([0.15, 0.5, 0.5, 0.85])
    return [int(random.random() < share) for _ in range(size)]


def _both_classes(random: Random, size: int) -> list[int]:
    labels = [0, 1, *_labels(random, size - 2)]
    return random.sample(labels, len(labels))


def _with_ties(random: Random, values: Sequence[float], size: int) -> list[float]:
    """Drawn with replacement from a few of the values."""
    few = random.sample(values, min(len(values), random.randint(2, size + 2)))
    return random.choices(few, k=size)


def _scores(random: Random, size: int) -> list[float]:
    """Probabilities, or scores of any sign."""
    return _with_ties(random, random.choice([PROBABILITIES, range(-4, 8), range(-6, 0)]), size)


def _patients(random: Random, size: int) -> list[int]:
    return random.choices(random.sample(IDENTIFIERS, random.randint(1, 3)), k=size)


def baseline(random: Random, size: int) -> Arguments:
    return _labels(random, size), _labels(random, random.randint(1, size + 1))


def standardise(random: Random, size: int) -> Arguments:
    values = random.choice([range(-5, 10), range(0, 60, 10), EIGHTHS])
    return _with_ties(random, values, size + 1), random.choices(values, k=random.randint(1, 4))


def folds(random: Random, size: int) -> Arguments:
    return _with_ties(random, IDENTIFIERS, size + random.randint(0, size)), random.randint(2, 5)


def recall(random: Random, size: int) -> Arguments:
    return _labels(random, size), _labels(random, size)


def auc(random: Random, size: int) -> Arguments:
    return _both_classes(random, size + 1), _scores(random, size + 1)


def log_loss(random: Random, size: int) -> Arguments:
    # The score stays between −8 and 8, where no right formula loses a digit that is compared.
    x = random.choices([-3, -2, -1, -0.5, 0, 0.5, 1, 2, 3], k=size)
    return x, _labels(random, size), *random.choices(COEFFICIENTS, k=2)


def neighbours(random: Random, size: int) -> Arguments:
    rows = ROWS_FOR_AN_UNSTABLE_SORT if size > 6 and random.random() < 0.3 else size + 1
    values = random.choice([range(3), range(-2, 5), range(7), [0, 0.5, 1, 1.5, 2, 2.5]])
    u, v, point = (random.choices(values, k=length) for length in (rows, rows, 2))
    # The distance only shows in the vote if the classes are mixed and some rows are left out.
    if random.random() < 0.85:
        return u, v, _both_classes(random, rows), point, random.randint(1, (rows + 1) // 2)
    return u, v, _labels(random, rows), point, random.randint(1, rows)


def information_gain(random: Random, size: int) -> Arguments:
    classes = random.randint(2, 2 + size // 3)

    def child() -> list[int]:
        counts = [random.choice([0, 1, random.randint(1, 3 * size)]) for _ in range(classes)]
        return counts if any(counts) else child()

    return child(), child()


def out_of_bag(random: Random, size: int) -> Arguments:
    rows = range(1, random.randint(2, 4) + 1)
    bags = [random.choices(rows, k=len(rows)) for _ in range(size)]
    return random.choice(rows), bags, _labels(random, size)


def cheapest_threshold(random: Random, size: int) -> Arguments:
    costs = random.choices([0, 0.5, 1, 1, 2, 2, 3, 5, 13, 150], k=2)
    return _labels(random, size + 1), _scores(random, size + 1), *costs


def three_terms(random: Random, size: int) -> Arguments:
    return _with_ties(random, PROBABILITIES, size + 1), random.choice(PROBABILITIES)


def network(random: Random, size: int) -> Arguments:
    a, b, w = (random.choices(COEFFICIENTS, k=(size + 1) // 2) for _ in range(3))
    return random.choice([-3, -1, -0.5, 0, 1, 2, 2.5]), a, b, w, random.choice(COEFFICIENTS)


def confusion_matrix(random: Random, size: int) -> Arguments:
    scores = _with_ties(random, PROBABILITIES, size)
    return _labels(random, size), scores, random.choice(random.choice([scores, PROBABILITIES]))


def smoothed_rate(random: Random, size: int) -> Arguments:
    return _patients(random, size), _with_ties(random, range(13), size), _labels(random, size)


def net_benefits(random: Random, size: int) -> Arguments:
    p = _with_ties(random, PROBABILITIES, size)
    thresholds = [value for value in [*PROBABILITIES, 0, *p * 2] if value < 1]
    return _labels(random, size), p, random.choice(thresholds)


def alerts(random: Random, size: int) -> Arguments:
    vn, fp, fn, vp = (random.choice([0, 1, random.randint(1, size * size)]) for _ in range(4))
    if fn + vp == 0:
        return alerts(random, size)
    return vn + fp + fn + vp, fn + vp, fp + vp, vp


def earlier_rate(random: Random, size: int) -> Arguments:
    dates = random.sample(range(13), size)
    return _patients(random, size), dates, _labels(random, size), random.choice(TENTHS)


def campaign(random: Random, size: int) -> Arguments:
    slot, share = random.choice([8, 16, 20, 40, 50]), random.choice([0.25, 0.5, 0.75, 1])
    p = _with_ties(random, EIGHTHS, size)
    call_at_a_tie = random.choice(p) * slot * share
    return p, slot, random.choice([call_at_a_tie, call_at_a_tie, 0, 1, 2, 3, 5, 12]), share


GENERATORS: dict[str, Callable[[Random, int], Arguments]] = {
    "apprendre-atelier-baseline": baseline,
    "preparer-atelier-standardiser": standardise,
    "evaluer-atelier-groupes": folds,
    "mesurer-atelier-rappel": recall,
    "mesurer-atelier-auc": auc,
    "logistique-atelier-perte": log_loss,
    "voisins-atelier-vote": neighbours,
    "arbres-atelier-gain": information_gain,
    "forets-atelier-hors-sac": out_of_bag,
    "decider-atelier-seuil": cheapest_threshold,
    "regler-atelier-decomposer": three_terms,
    "frontieres-atelier-reseau": network,
    "essai-atelier-matrice": confusion_matrix,
    "projet-atelier-historique": smoothed_rate,
    "apres-atelier-benefice": net_benefits,
    "ex-baseline-atelier": alerts,
    "ex-fuite-atelier": earlier_rate,
    "ex-cout-atelier": campaign,
}
