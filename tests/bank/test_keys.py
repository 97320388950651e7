"""Each key, for hundreds of seeds, against a library or another way to it.

A route reads only the data that the statement shows, and returns the answers in order.
"""

from functools import cache
from itertools import product
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy import optimize, spatial, special, stats
from sklearn import metrics, model_selection, preprocessing
from sklearn.calibration import calibration_curve
from sklearn.dummy import DummyClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import CategoricalNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from sklearn.utils.class_weight import compute_class_weight

from cours.bank import draws
from cours.bank.catalogue import CHAPTER_OF

SEEDS = 200


def column(values):
    return np.reshape(values, (-1, 1))


def labels(positives, negatives):
    return np.repeat([1, 0], [positives, negatives])


def root(function, low, high):
    return optimize.brentq(function, low, high, xtol=1e-12)


def logistic(constants, coefficients):
    model = LogisticRegression()
    model.intercept_, model.coef_ = np.array(constants), np.array(coefficients)
    model.classes_ = np.arange(max(2, len(constants)))
    return model


def odds(p):
    return np.exp(special.logit(p))


def apprendre_regle(delais, deja, court, long, y, **_):
    rows = pd.DataFrame({"delai": delais, "deja": deja})
    predicted = rows.eval(f"deja == 1 and delai > {court} or deja == 0 and delai > {long}")
    (tn, fp), (fn, tp) = metrics.confusion_matrix(y, predicted)
    return fp + tp, tp, metrics.accuracy_score(y, predicted), (tn + fp) / (tn + fp + fn + tp)


def apprendre_baseline(n_appris, indesirables, n_test, indesirables_test, erreurs, **_):
    train = labels(indesirables, n_appris - indesirables)
    test = labels(indesirables_test, n_test - indesirables_test)
    dummy = DummyClassifier().fit(column(train), train)
    baseline, model = dummy.score(column(test), test), labels(n_test - erreurs, erreurs).mean()
    name = ["légitime", "indésirable"][dummy.predict([[0]])[0]]
    return name, baseline, model, 100 * model - 100 * baseline


def apprendre_generaliser(n_appris, n_test, appris, test, absents, nom, **_):
    train = pd.Series([labels(n_appris - e, e).mean() for e in appris], [*"ABC"])
    held = pd.Series([labels(n_test - e, e).mean() for e in test], [*"ABC"])
    baseline = labels(n_test - absents, absents).mean()
    return train[nom], held[nom], (train - held).idxmax(), (held > baseline).sum()


def preparer_imputer(appris, test, code, **_):
    train, held = (pd.to_numeric(pd.Series(x), errors="coerce") for x in (appris, test))
    imputer = SimpleImputer(strategy="median", add_indicator=True)
    imputer.fit(column(train.mask(train == code)))
    prepared = imputer.transform(column(held.mask(held == code)))
    return train.mean(), imputer.statistics_[0], prepared[:, 1].sum(), prepared[:, 0].mean()


def preparer_encoder(
    quartiers, effectifs, quartier, jours, nombres, minimum, pris, heure, prevu, **_
):
    places = column(np.repeat(quartiers, effectifs))
    number = preprocessing.OrdinalEncoder().fit(places).transform([[quartier]])[0, 0]
    widths = [
        preprocessing.OneHotEncoder(min_frequency=least).fit_transform(places).shape[1]
        for least in (None, minimum)
    ]
    booked = pd.Timestamp(2023, 3, pris.day, heure).normalize()
    delay = (pd.Timestamp(2023, 4, prevu.day) - booked).days
    return number, *(width + jours + nombres for width in widths), delay


def preparer_echelle(moyenne, ecart, bas, haut, x, z_lu, moyenne_test, ecart_test, haut_test, **_):
    scaler = preprocessing.StandardScaler().fit(column([moyenne - ecart, moyenne + ecart]))
    held = column([moyenne_test - ecart_test, moyenne_test + ecart_test])
    return (
        scaler.transform([[x]]).item(),
        scaler.inverse_transform([[z_lu]]).item(),
        scaler.transform(held).mean(),
        preprocessing.MinMaxScaler().fit(column([bas, haut])).transform([[haut_test]]).item(),
    )


def evaluer_plis(n, part, n_test, k, profondeurs, erreurs, rang, **_):
    y = labels(round(n * part), n - round(n * part))
    rest, _ = model_selection.train_test_split(y, test_size=n_test, stratify=y, random_state=0)
    train, fold = next(model_selection.StratifiedKFold(k).split(rest, rest))
    means = (1 - pd.DataFrame(erreurs, profondeurs) / len(fold)).mean(axis=1)
    return len(train), rest[fold].sum(), means.iloc[rang], means.idxmax()


def leaks_of(listing):
    """Runs the listing, and looks at what each of its steps did."""
    chance = np.random.default_rng(0)
    rdv = pd.DataFrame(chance.random((80, 4)), columns=["age", "delai", "distance", "heure"])
    rdv = rdv.assign(patient=np.arange(80) // 4, absent=chance.integers(2, size=80))
    rdv = rdv.assign(facture=30 * (1 - rdv.absent), duree=20 * (1 - rdv.absent))
    names = vars(model_selection) | vars(preprocessing) | {"rdv": rdv, "print": float}
    names["KNeighborsClassifier"] = KNeighborsClassifier
    with patch.object(KNeighborsClassifier, "score", return_value=0.5) as score:
        exec(listing, names)
    found = {
        "A": rdv[names["variables"]].corrwith(rdv.absent).abs().max() > 0.99,
        "B": names["test"].patient.isin(names["appris"].patient).any(),
        "C": names["echelle"].n_samples_seen_ > len(names["appris"]),
        "D": score.call_count > 1,
    }
    return "".join(step for step, leaks in found.items() if leaks)


def evaluer_fuite(statement, appris, test, historique, rang, **_):
    history = pd.Series(historique, range(1, len(historique) + 1))
    step = leaks_of(statement.split("```python")[1].split("```")[0])
    return (
        step,
        np.isin(test, appris).sum(),
        history.mean(),
        history.expanding().mean().shift()[rang],
    )


def evaluer_marge(n, justes, promis, facteur, **_):
    right = labels(justes, n - justes)
    error = stats.sem(right, ddof=0)
    high = right.mean() + 2 * error
    needed = root(lambda size: right.std() / size**0.5 - error / facteur, n, 1e6)
    return error, high, "oui" if promis <= high else "non", needed


def mesurer_matrice(statement, **_):
    printed = statement.split("[[")[1].split("]]")[0].replace("]", "").replace("[", "")
    counts = list(map(int, printed.split()))
    y, predicted = np.repeat([0, 0, 1, 1], counts), np.repeat([0, 1, 0, 1], counts)
    assert str(metrics.confusion_matrix(y, predicted)) in statement
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(y, predicted)
    return recall[1], precision[1], recall[0], f1[1]


def mesurer_auc(scores, y, seuil, **_):
    false, true, thresholds = metrics.roc_curve(y, scores, drop_intermediate=False)
    at = list(thresholds).index(seuil)
    return true[at], false[at], metrics.auc(false, true), metrics.average_precision_score(y, scores)


def mesurer_prevalence(n, prevalence, sensibilite, specificite, **_):
    rates = np.array([[specificite, 1 - specificite], [1 - sensibilite, sensibilite]])
    people = n * column([1 - prevalence, prevalence]) * rates
    cells = {"y_true": [0, 0, 1, 1], "y_pred": [0, 1, 0, 1], "sample_weight": people.ravel()}
    balanced = metrics.balanced_accuracy_score(**cells)
    return people[1, 1], people[0, 1], metrics.precision_score(**cells), balanced


def logistique_score(b0, b1, b2, delai, hausse, **_):
    model = logistic([b0], [[b1, b2]])
    p, later = model.predict_proba([[delai, 1], [delai + hausse, 1]])[:, 1]
    even = root(lambda days: special.expit(b0 + b1 * days + b2) - 0.5, 0, 500)
    return special.logit(p), p, odds(later) / odds(p), even


def logistique_coefficients(noms, b, erreurs, nom, avant, **_):
    low, high = stats.norm.interval(1 - 2 * stats.norm.sf(2), b, erreurs)
    at = noms.index(nom)
    (unsure,) = np.array(noms)[(np.exp(low) < 1) & (np.exp(high) > 1)]
    after = logistic([special.logit(avant)], [[b[at]]]).predict_proba([[1]])[0, 1]
    return odds(after) / odds(avant), np.exp(high[at]), unsure, after


def logistique_bayes(n1, n0, lien1, lien0, nuit1, nuit0, langues, **_):
    y = labels(n1, n0)
    link = np.r_[labels(lien1, n1 - lien1), labels(lien0, n0 - lien0)]
    night = np.r_[labels(nuit1, n1 - nuit1), labels(nuit0, n0 - nuit0)]
    model = CategoricalNB(alpha=1e-12, force_alpha=True).fit(np.c_[link, night], y)
    smooth = CategoricalNB(alpha=1, min_categories=langues).fit(column(0 * y), y)
    return (
        np.exp(np.diff(model.class_log_prior_)).item(),
        np.exp(np.diff(model.feature_log_prob_[0][:, 1])).item(),
        model.predict_proba([[1, 0]])[0, 1],
        np.exp(smooth.feature_log_prob_[0][1, 1]),
    )


def voisins_vote(x1, x2, y, u, v, k, rang, **_):
    points, new = np.c_[x1, x2], [u, v]
    model = KNeighborsClassifier(k).fit(points, y)
    return (
        spatial.distance.euclidean(points[rang], new),
        spatial.distance.cityblock(points[rang], new),
        "ABCDEF"[model.kneighbors([new])[1][0, 0]],
        model.predict_proba([new])[0, 1],
    )


def voisins_echelle(age, revenu, ages, revenus, s_age, s_revenu, rang, **_):
    points = ([[age, revenu]], np.c_[ages, revenus])
    raw = spatial.distance.cdist(*points)[0]
    scaled = spatial.distance.cdist(*points, "seuclidean", V=[s_age**2, s_revenu**2])[0]
    return raw[rang], "ABC"[raw.argmin()], scaled[rang], "ABC"[scaled.argmin()]


def voisins_choisir(x, y, k, nouveau, **_):
    models = {n: KNeighborsClassifier(n).fit(column(x), y) for n in (1, k)}
    # With no rows to predict, each training row is left out of its own neighbours.
    errors = {n: (model.predict(None) != y).sum() for n, model in models.items()}
    best = min(errors, key=errors.get)
    return errors[1], errors[k], best, str(models[best].predict([[nouveau]])[0])


def arbres_gain(oui_g, non_g, oui_d, non_d, **_):
    table = np.array([[oui_g, non_g], [oui_d, non_d]])
    gain = metrics.mutual_info_score(None, None, contingency=table) / np.log(2)
    return stats.entropy(table.sum(axis=0), base=2), *stats.entropy(table, base=2, axis=1), gain


def arbres_gini(delais, absents, presents, seuils, nouveau, **_):
    x, y = np.repeat(delais * 2, absents + presents), labels(sum(absents), sum(presents))
    stump = DecisionTreeClassifier(max_depth=1).fit(column(x), y)
    forced = DecisionTreeClassifier().fit(column(x <= seuils[0]), y).tree_
    gain = forced.compute_feature_importances(normalize=False)[0]
    return (
        forced.impurity[0],
        gain,
        stump.tree_.threshold[0],
        stump.predict_proba([[nouveau]])[0, 1],
    )


def arbres_elaguer(n, feuilles, erreurs, alpha, rang, i, **_):
    bills = [np.polynomial.Polynomial(tree) for tree in zip(erreurs, feuilles, strict=True)]
    best = np.argmin([bill(alpha) for bill in bills])
    accuracy = labels(n - erreurs[best], erreurs[best]).mean()
    return bills[rang](alpha), "ABCD"[best], accuracy, (bills[i] - bills[i + 1]).roots().item()


def forets_hors_sac(sacs, predits, y, rang, autre, **_):
    seen = np.array([np.isin([*"ABCDE"], bag) for bag in sacs])
    assert (np.array(predits) == y)[seen].all(), "a deep tree is right on its own bag"
    votes = np.ma.array(predits, mask=seen)
    error = metrics.zero_one_loss(y, stats.mstats.mode(votes).mode[0])
    return np.mean(predits, axis=0)[autre], votes.count(0)[autre], votes.mean(0)[rang], error


def forets_adaboost(n, rates, lourdes, legeres, avis, **_):
    first = labels(rates, n - rates)
    second = np.r_[labels(lourdes, rates - lourdes), labels(legeres, n - rates - legeres)]
    voice = -special.logit(first.mean())
    weights = np.exp(voice * first)
    error = metrics.zero_one_loss(0 * second, second, sample_weight=weights)
    votes = np.bincount([avis, 1 - avis], [voice, -special.logit(error)])
    return voice, weights.sum(), error, str(votes.argmax())


def forets_gradient(oui_g, non_g, oui_d, non_d, eta, y, **_):
    target = np.r_[labels(oui_g, non_g), labels(oui_d, non_d)]
    is_left = column(labels(oui_g + non_g, oui_d + non_d))
    assert target.mean() == 0.5
    leaves = DecisionTreeRegressor().fit(is_left, target - target.mean()).predict([[1], [0]])
    left, right = special.expit(eta * leaves)
    return leaves[0], special.logit(left), left, y - right


def decider_brier(p, tailles, absents, taux, rang, **_):
    y = np.concatenate([labels(a, n - a) for a, n in zip(absents, tailles, strict=True)])
    said = np.repeat(p, tailles)
    observed, announced = calibration_curve(y, said, n_bins=37)
    (over,) = np.array([*"ABC"])[announced > observed + 1e-9]
    scores = (metrics.brier_score_loss(y, each) for each in (said, np.full(len(y), taux)))
    return observed[rang], over, *scores


def decider_poids(absents, presents, gonflee, seuil, **_):
    weights = compute_class_weight("balanced", classes=np.arange(2), y=labels(absents, presents))

    def weighted(risk):
        return np.average([0, 1], weights=weights * [1 - risk, risk])

    risk = root(lambda risk: weighted(risk) - gonflee, 0, 1)
    return weights[1] / weights[0], risk, "oui" if risk >= seuil else "non", weighted(seuil)


def decider_seuil(c, r, perte, p, rang, **_):
    def gain(risk):
        return risk * perte - (c + risk * (1 - r) * perte)

    best = max(product([0, 1], repeat=len(p)), key=lambda calls: gain(np.array(p)) @ calls)
    return gain(p[rang]), root(gain, 0, 1), sum(best), gain(np.array(p)) @ best


def regler_decomposer(r, p, **_):
    y = labels(len(p), len(p))
    error = metrics.brier_score_loss(y, p * 2, sample_weight=np.where(y, r, 1 - r))
    variance, noise = np.var(p), stats.bernoulli(r).var()
    return error - variance - noise, variance, noise, error


def regler_courbe(tailles, lignes, rang, **_):
    table = pd.DataFrame(lignes, tailles, pd.MultiIndex.from_product([[*"AB"], ["app", "val"]]))
    train, valid = (table.xs(part, level=1, axis=1) for part in ("app", "val"))
    flexible = train.mean().idxmin()
    wins = valid.idxmin(axis=1) == flexible
    assert wins.is_monotonic_increasing
    (improving,) = valid.columns[valid.diff().iloc[-1] < -0.0025]
    return (valid - train).A.iloc[rang], valid.iloc[rang].idxmin(), wins.idxmax(), improving


@cache
def nested_fits(outer, inner, settings):
    search = model_selection.GridSearchCV(
        DummyClassifier(), {"random_state": range(settings)}, cv=inner
    )
    y = labels(30, 30)
    with patch.object(
        DummyClassifier, "fit", autospec=True, side_effect=DummyClassifier.fit
    ) as fit:
        model_selection.cross_val_score(search, column(y), y, cv=outer)
    return fit.call_count


def regler_imbriquee(n, externes, internes, profondeurs, dedans, dehors, rang, **_):
    outer, _ = next(model_selection.KFold(externes).split(np.arange(n)))
    sizes = {len(train) for train, _ in model_selection.KFold(internes).split(outer)}
    chosen = np.argmax(dedans, axis=1)
    score = np.array(dehors)[range(externes), chosen].mean()
    return (
        *sizes,
        nested_fits(externes, internes, len(profondeurs)),
        profondeurs[chosen[rang]],
        score,
    )


def frontieres_softmax(constantes, pentes, x, rang, i, j, **_):
    model = logistic(constantes, column(pentes))
    lines = [np.polynomial.Polynomial(line) for line in zip(constantes, pentes, strict=True)]
    return (
        model.decision_function([[x]])[0, rang],
        "ABC"[model.predict([[x]])[0]],
        model.predict_proba([[x]])[0, rang],
        (lines[i] - lines[j]).roots().item(),
    )


def frontieres_svm(a, b, m, gamma, poids, **_):
    linear = SVC(kernel="linear", C=1e6, tol=1e-9).fit([a, b], ["positive", "négative"])
    kernels = metrics.pairwise.rbf_kernel([m], [a, b], gamma=gamma)[0]
    margin = 1 / np.linalg.norm(linear.coef_)
    return margin, linear.predict([m])[0], kernels[0], kernels @ [poids, -poids]


def network(variables, neurons):
    model = MLPClassifier([neurons], activation="logistic", random_state=0)
    return model.partial_fit(np.eye(2, variables), [0, 1], classes=[0, 1])


def frontieres_reseau(u, v, w, x1, x2, variables, neurones, **_):
    model, other = network(2, 2), network(variables, neurones)
    model.coefs_ = [np.c_[u[1:], v[1:]], column(w[1:])]
    model.intercepts_ = [np.array([u[0], v[0]]), np.array(w[:1])]
    hidden = special.expit(np.array([u, v]) @ [1, x1, x2])
    weights = sum(array.size for array in other.coefs_ + other.intercepts_)
    return *hidden, model.predict_proba([[x1, x2]])[0, 1], weights


@pytest.mark.parametrize("name", CHAPTER_OF)
def test_the_key_agrees_with_a_second_route(name):
    route = globals()[name.replace("-", "_")]
    drawn = [next(draws.stream(name, str(seed))) for seed in range(SEEDS)]
    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
        for draw in [*drawn, *draws.for_site(name)]:
            questions = draw.exercise.questions
            keys = [
                list(question.options)[answer] if question.options else answer
                for question, answer in zip(questions, draw.answers, strict=True)
            ]
            expected = list(route(**draw.values, statement=draw.statement))
            assert keys == pytest.approx(expected, abs=1e-6), draw.statement
