"""The expected values of every case, against scikit-learn, pandas or another formula."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy
from sklearn import metrics
from sklearn.dummy import DummyClassifier
from sklearn.neighbors import KNeighborsRegressor
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from cours.workshops.generators import GENERATORS
from judge.offline import published


def baseline(y_app, y_test):
    model = DummyClassifier(strategy="most_frequent").fit(np.c_[y_app], y_app)
    return model.score(np.c_[y_test], y_test)


def neighbours(u, v, y, point, k):
    # Later rows are pushed a hair further, which settles ties as the statement does.
    rows = np.c_[u, v, np.arange(len(y)) / 1000]
    return KNeighborsRegressor(k).fit(rows, y).predict([[*point, 0]])


def cheapest(y, score, cost_fp, cost_fn):
    _, fps, fns, _, thresholds = metrics.confusion_matrix_at_thresholds(y, score, pos_label=1)
    costs = cost_fp * fps + cost_fn * fns
    return thresholds[costs.argmin()]


def three_terms(p, r):
    p = np.array(p)
    brier = np.mean(r * (1 - p) ** 2 + (1 - r) * p**2)
    return [brier - p.var() - r * (1 - r), p.var(), r * (1 - r)]


def network(x, a, b, w, w0):
    model = MLPClassifier([len(a)], activation="logistic").partial_fit(
        [[0], [1]], [0, 1], classes=[0, 1]
    )
    model.coefs_, model.intercepts_ = [np.array([a]), np.c_[w]], [np.array(b), np.array([w0])]
    return model.predict_proba([[float(x)]])[0, 1]


def past(patient, day, y):
    rows = pd.DataFrame({"patient": patient, "day": day, "y": y})
    days = rows.groupby(["patient", "day"])["y"].agg(["size", "sum"])
    before = rows.join(days.groupby("patient").cumsum() - days, on=["patient", "day"])
    return before["sum"], before["size"]


def matrix(y, alerts):
    return metrics.confusion_matrix(y, alerts, labels=[0, 1]).ravel()


def net_benefits(y, p, s):
    cells = (matrix(y, alerts) / len(y) for alerts in (np.array(p) > s, np.ones(len(y))))
    return [vp - fp * s / (1 - s) for _, fp, _, vp in cells]


def alerts(n, absent, flagged, right):
    cells = [n - absent - flagged + right, flagged - right, absent - right, right]
    y, predicted = np.repeat([0, 0, 1, 1], cells), np.repeat([0, 1, 0, 1], cells)
    scores = metrics.accuracy_score(y, predicted), metrics.recall_score(y, predicted)
    return [metrics.accuracy_score(y, 0 * y), *scores]


def campaign(p, slot, call, share):
    gains = [gain for each in p if (gain := each * share * slot - call) > 0]
    return [call / slot / share, len(gains), sum(gains)]


def out_of_bag(row, bags, votes):
    jury = np.ma.array(votes, mask=[row in bag for bag in bags])
    return jury.mean() if jury.count() else 0.5


REFERENCES = {
    "apprendre-atelier-baseline": baseline,
    "preparer-atelier-standardiser": lambda a, b: (
        StandardScaler().fit(np.c_[a]).transform(np.c_[b])
    ),
    "evaluer-atelier-groupes": lambda patients, k: pd.Series(patients).factorize()[0] % k + 1,
    "mesurer-atelier-rappel": lambda y, said: metrics.recall_score(y, said, zero_division=0),
    "mesurer-atelier-auc": metrics.roc_auc_score,
    "logistique-atelier-perte": lambda x, y, b0, b1: metrics.log_loss(
        y, [(1 + math.tanh((b0 + b1 * each) / 2)) / 2 for each in x], labels=[0, 1]
    ),
    "voisins-atelier-vote": neighbours,
    "arbres-atelier-gain": lambda left, right: (
        metrics.mutual_info_score(None, None, contingency=np.array([left, right])) / entropy([1, 1])
    ),
    "forets-atelier-hors-sac": out_of_bag,
    "decider-atelier-seuil": cheapest,
    "regler-atelier-decomposer": three_terms,
    "frontieres-atelier-reseau": network,
    "essai-atelier-matrice": lambda y, score, s: matrix(y, np.array(score) >= s),
    "projet-atelier-historique": lambda *rows: (past(*rows)[0] + 1) / (past(*rows)[1] + 5),
    "apres-atelier-benefice": net_benefits,
    "ex-baseline-atelier": alerts,
    "ex-fuite-atelier": lambda *rows: pd.Series.div(*past(*rows[:3])).fillna(rows[3]),
    "ex-cout-atelier": campaign,
}


@pytest.mark.parametrize("name", GENERATORS)
def test_the_expected_values_are_those_of_another_computation(everyone, name):
    version = everyone[name].versions["python"]
    for case in published(version)["cases"]:
        reference = eval(case["call"], {version.function: REFERENCES[name]})
        assert case["expected"] == pytest.approx(list(np.ravel(reference)), abs=1e-9), case["call"]
