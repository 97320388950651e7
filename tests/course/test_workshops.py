"""The workshops, outside a browser: their answers, their cases and their markup."""

import ast
import json
import math
import os
import re
import runpy
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy
from sklearn import metrics
from sklearn.dummy import DummyClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from chiffres import BookError, Chunk, with_divs
from chiffres.parse.chapter import parse_chapter
from chiffres.parse.source import Source
from cours.workshops import around, workshops

TRIALS = Path(__file__).resolve().parents[2] / "theme/site/js/practice"
IN_R = """local({
  trial <- source(commandArgs(TRUE)[1])$value
  jobs <- jsonlite::fromJSON(commandArgs(TRUE)[2], simplifyDataFrame = FALSE)
  answers <- lapply(jobs, function(job) do.call(trial, job))
  jsonlite::write_json(answers, commandArgs(TRUE)[2])
})"""


@pytest.fixture(scope="module")
def everyone(book):
    return {each.id: each for chapter in book.chapters for each in workshops(chapter, book)}


def answers(jobs, language, folder):
    if language == "python":
        trial = runpy.run_path(str(TRIALS / "trial.py"))["trial"]
        with np.errstate(all="ignore"):
            return [trial(**job) for job in jobs]
    (file := folder / "jobs.json").write_text(json.dumps(jobs))
    command = ["Rscript", "--vanilla", "-e", IN_R.replace("\n", ";").replace("{;", "{")]
    variables = os.environ | {"LC_ALL": "C.UTF-8"}
    subprocess.run([*command, TRIALS / "trial.R", file], env=variables, check=True)
    return json.loads(file.read_text())


def results(lines):
    """One for each case. An error, NaN and infinity are all None, as they are alike to the page."""
    for kind, *words in map(str.split, lines):
        numbers = [float(word.replace("NA", "nan")) for word in words if kind == "numbers"]
        is_broken = kind == "error" or not all(map(math.isfinite, numbers))
        yield None if is_broken else tuple(round(number, 5) for number in numbers)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("language", ["python", "r"])
def test_the_cases_tell_apart_the_solution_the_starter_and_each_mistake(
    everyone, language, tmp_path
):
    versions = {name: workshop.versions[language] for name, workshop in everyone.items()}
    jobs = [
        {"code": code, "name": v.function, "calls": [case.call for case in v.cases]}
        for v in versions.values()
        for code in (v.solution, v.to_complete(), *v.mistakes)
    ]
    got = iter(answers(jobs, language, tmp_path))
    for name, version in versions.items():
        own = [next(got) for _ in range(2 + len(version.mistakes))]
        assert [error for error, *_ in own if error] == [], name
        rows = [tuple(results(lines)) for _, *lines in own]
        expected = tuple(tuple(round(x, 5) for x in case.expected) for case in version.cases)
        assert rows[0] == expected, name
        assert len(set(rows)) == len(rows), name
        # A mistake that breaks on every case would be named for any broken code.
        assert all(any(row is not None for row in rest) for rest in rows), name


def baseline(y_app, y_test):
    model = DummyClassifier(strategy="most_frequent").fit(np.c_[y_app], y_app)
    return model.score(np.c_[y_test], y_test)


def neighbours(u, v, y, point, k):
    # Later rows are pushed a hair further, which settles ties as the statement does.
    rows = np.c_[u, v, np.arange(len(y)) / 1000]
    return KNeighborsClassifier(k).fit(rows, y).predict_proba([[*point, 0]])[0, 1]


def cheapest(y, score, cost_fp, cost_fn):
    fpr, tpr, thresholds = (a[1:] for a in metrics.roc_curve(y, score, drop_intermediate=False))
    costs = cost_fp * fpr * y.count(0) + cost_fn * (1 - tpr) * y.count(1)
    return thresholds[costs.round(9).argmin()]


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
        y, [(1 + math.tanh((b0 + b1 * each) / 2)) / 2 for each in x]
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


@pytest.mark.parametrize("name", REFERENCES)
def test_the_expected_values_are_those_of_another_computation(everyone, name):
    version = everyone[name].versions["python"]
    for case in version.cases:
        reference = eval(case.call, {version.function: REFERENCES[name]})
        assert case.expected == pytest.approx(list(np.ravel(reference)), abs=1e-9), case.call


def test_no_other_code_of_a_chapter_uses_a_name_that_a_workshop_defines(book):
    checked = 0
    for chapter in book.chapters:
        chunks = [(c, around(divs)) for c, divs in with_divs(chapter) if isinstance(c, Chunk)]
        for chunk, fence in (pair for pair in chunks if pair[1]):
            if chunk.code.language == "python":
                kinds = {type(statement) for statement in ast.parse(chunk.code.text).body}
                assert kinds <= {ast.Import, ast.FunctionDef, ast.Assign, ast.Expr}, chunk.place
            rest = "\n".join(other.code.text for other, outer in chunks if outer != fence)
            for name in re.findall(r"(?m)^(?:def )?(\w+)(?: = | <- |\(.*:$)", chunk.code.text):
                assert not re.search(rf"\b{name} *(=|<-|\()", rest), (chunk.place, name)
                checked += 1
    assert checked > 60


@pytest.mark.parametrize(
    ("right", "wrong", "message", "line"),
    [
        (" #apprendre-atelier-baseline", "", "needs an identifier", ".atelier"),
        ("```r\nnoter", "```bash\nnoter", "one starter listing in R", ".atelier"),
        ("    # Votre code\n", "", "hold the comment", "import numpy"),
        ("{.indices}", "{.conseils}", "a list of hints", ".atelier"),
        ("#| record: [essais_baseline]\n", "", "records one variable", "```{python}"),
        ("    noter_baseline([1, 1, 0]", "    max([1, 1, 0]", "case 2 does not call", "essais_"),
        ("`y_test ==` →", "`y_val ==` →", "stands 0 times in the Python solution", "y_val"),
        ("`y_test ==` →", "`y_test` →", "times in the Python solution", "`y_test` →"),
        ("`y_test ==` →", "`y_test ==` ->", "cannot read this mistake", "->"),
        ("  - R : `mean(y_app)` → `mean(y_test)`\n", "", "changes nothing in R", "Vous cherchez"),
        (
            ",\n  noter_baseline(c(0, 1, 1, 0), c(0, 0, 0, 1, 1))",
            "",
            "numbers in Python",
            ".atelier",
        ),
    ],
)
def test_a_malformed_workshop_is_refused_with_its_place(book, right, wrong, message, line):
    name = "chapters/apprendre.qmd"
    text = (book.project.root / name).read_text(encoding="utf-8")
    assert text.count(right) == 1
    text = text.replace(right, wrong)
    with pytest.raises(BookError) as error:
        list(workshops(parse_chapter(name, Source.of_text(text, name)), book))
    assert message in error.value.finding.message
    assert line in text.split("\n")[error.value.finding.place.line - 1]
