"""The chapter "Le projet, refait correctement" follows docs/protocol.md. No score is a target."""

import io
import re
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold
from threadpoolctl import threadpool_limits

from chiffres.parse.chapter import parse_chapter
from chiffres.parse.source import Source

ROOT = Path(__file__).resolve().parents[2]
CHAPTER = "chapters/projet.qmd"
LEAKS = ["fuite_lignes", "fuite_totale"]
FEATURES = ["passes", "manques"]
R_DRIVER = """
suppressMessages(library(dplyr))
{shown}
entree <- read.csv(file("stdin")) |> mutate(jour = as.Date(jour), prise = as.POSIXct(prise, "UTC"))
sortie <- lapply(split(entree, entree$scenario), function(rdv) {{
  bind_rows(lapply(methodes, function(methode) methode(rdv)), .id = "variant")
}})
write.csv(bind_rows(sortie), row.names = FALSE)
"""


@pytest.fixture(params=["python", "r"], scope="module")
def language(request):
    return request.param


@pytest.fixture
def value(recorded, language):
    return lambda name: recorded("projet")(f"projet.{name}", language)


def shown_code(suffix, names=("historique", "fuites")):
    chapter = parse_chapter(CHAPTER, Source.read(ROOT, CHAPTER))
    shown = {chunk.label: chunk.code.text for chunk in chapter.chunks if chunk.shown}
    return "\n".join(shown[f"projet-{name}-{suffix}"] for name in names)


@pytest.fixture(scope="module")
def table():
    """Simulated appointments, in no order, many of them on a patient's same day."""
    rng, size = np.random.default_rng(0), 40
    day = pd.Timestamp("2020-03-02") + pd.to_timedelta(rng.choice([0, 1, 2, 7, 11], size), "D")
    delay = rng.choice([0, 1, 4, 9], size)
    booked = day - pd.to_timedelta(delay, "D") + pd.to_timedelta(rng.integers(8, 11, size), "h")
    table = pd.DataFrame({"row": range(size), "jour": day, "prise": booked, "delai": delay})
    table = table.assign(patient=rng.integers(6, size=size), absent=rng.integers(2, size=size))
    assert table.duplicated(["patient", "jour"]).any()
    return table


@pytest.fixture(scope="module")
def scenarios(table):
    """Each altered table, with the last day whose features the alteration must leave alone."""

    def flipped(rows):
        return table.assign(absent=table["absent"].mask(rows, 1 - table["absent"]))

    altered = {"original": (table, table["jour"].max())}
    for row in table.itertuples():
        altered[f"one outcome {row.row}"] = flipped(table["row"] == row.row), row.jour
    for day in table["jour"].unique():
        altered[f"outcomes from {day}"] = flipped(table["jour"] >= day), day
        altered[f"no rows after {day}"] = table[table["jour"] <= day], day
    return altered


@pytest.fixture(scope="module")
def features(language, scenarios):
    """What the chapter's own code makes of every scenario, by variant, scenario and row."""
    tables = [table.assign(scenario=name) for name, (table, _) in scenarios.items()]
    if language == "python":
        code = {}
        exec(shown_code("py"), code)
        methods = code["methodes"].items()
        made = pd.concat(make(t).assign(variant=name) for name, make in methods for t in tables)
    else:
        run = subprocess.run(
            ["Rscript", "-e", R_DRIVER.format(shown=shown_code("r"))],
            input=pd.concat(tables).to_csv(index=False),
            capture_output=True,
            text=True,
        )
        assert run.returncode == 0, run.stderr
        made = pd.read_csv(io.StringIO(run.stdout))
    made = made.set_index(["variant", "scenario", "row"]).sort_index()
    return made.drop(columns=list(scenarios["original"][0].columns.drop("row"))).astype(float)


def scenarios_that_leak(features, variant, scenarios):
    made = features.loc[variant]
    leaking = []
    for name, (table, day) in scenarios.items():
        rows = table.loc[table["jour"] <= day, "row"]
        if not made.loc[name].loc[rows].equals(made.loc["original"].loc[rows]):
            leaking.append(name)
    return leaking


def test_no_features_change_with_a_rows_own_or_any_later_outcome(features, scenarios):
    assert scenarios_that_leak(features, "historique", scenarios) == []


@pytest.mark.parametrize("leak", LEAKS)
def test_the_same_check_catches_each_leak(features, scenarios, leak):
    leaking = scenarios_that_leak(features, leak, scenarios)
    assert any(name.startswith("one outcome") for name in leaking)
    assert any(name.startswith("outcomes from") for name in leaking)


def test_the_history_matches_its_definition_row_by_row(features, table):
    made = features.loc["historique"].loc["original"].dropna(axis=1, how="all")
    assert sorted(made.columns) == sorted(FEATURES)
    for row in table.itertuples():
        past = table[(table["patient"] == row.patient) & (table["jour"] < row.jour)]
        assert list(made.loc[row.row, FEATURES]) == [len(past), past["absent"].sum()]


def test_on_the_real_rows_only_the_leaks_see_later_outcomes(value):
    assert value("modifiees.historique") == 0
    assert all(value(f"modifiees.{leak}") > 0 for leak in LEAKS)


def test_counts_are_those_of_the_published_file(value):
    assert value("reservation.jour_meme.lignes") == 38_563 + 5  # five are booked after their day
    assert value("reservation.avance.lignes") == 110_527 - 38_563 - 5
    assert value("baseline") == pytest.approx(1 - 22_319 / 110_527)
    assert value("delai_minimal") == 3


@pytest.mark.parametrize(
    ("name", "rate"),
    [
        ("reservation.avance.taux", 0.285),
        ("auc_delai", 0.698),
        ("sms.avec.ensemble", 0.276),
        ("sms.sans.ensemble", 0.167),
        ("sms.avec.eligibles", 0.276),
        ("sms.sans.eligibles", 0.327),
    ],
)
def test_descriptions_of_the_file_round_to_the_reference(value, name, rate):
    assert round(value(name), 3) == rate


def test_the_opening_recipe_reproduces_the_reference(value):
    metrics = ["accuracy", "recall", "precision", "average_precision", "roc_auc"]
    found = [value(f"recette.{name}.mean") for name in metrics]
    assert found == pytest.approx([0.657, 0.577, 0.311, 0.304, 0.667], abs=0.005)


def test_the_model_is_the_one_that_the_selection_rule_names(value):
    lead = value("validation.boosting") - value("validation.logistique")
    assert value("choix") == ("boosting" if lead > 0.01 else "logistique")


class Rows(dict):
    """Keeps the rows of the no-show file out of a failure's report."""

    def __repr__(self):
        return "<the no-show rows>"


@pytest.fixture(scope="module")
def real(noshow_csv):
    raw = pd.read_csv(noshow_csv)
    booked, day = pd.to_datetime(raw["ScheduledDay"]), pd.to_datetime(raw["AppointmentDay"])
    table = raw.assign(
        patient=raw["PatientId"],
        prise=booked,
        jour=day,
        absent=raw["No-show"].eq("Yes").astype(int),
        delai=(day - booked.dt.normalize()).dt.days.clip(lower=0),
    )
    fold = pd.Series(0, table.index)
    folds = StratifiedGroupKFold(5, shuffle=True, random_state=0)
    for number, (_, held) in enumerate(folds.split(table, table["absent"], table["patient"]), 1):
        fold.iloc[held] = number
    return Rows(table=table, fold=fold)


@pytest.fixture(scope="module")
def replay(real, recorded):
    """The protocol again, with none of the chapter's code: a self-join, patsy and statsmodels."""
    table, key = real["table"], ["patient", "jour"]
    ahead = table[table["delai"] > 0].sort_values("prise")
    days = ahead.drop_duplicates(key).set_index(key)
    days["nombre"] = ahead.groupby(key).size()
    days["absent"] = ahead.groupby(key)["absent"].any().astype(int)
    days["age"] = ahead.groupby(key)["Age"].max().clip(0, 90)
    pairs = days.reset_index()[key].merge(table[[*key, "absent"]], on="patient", suffixes=("", "_"))
    past = pairs[pairs["jour_"] < pairs["jour"]].groupby(key)["absent"]
    days["passes"] = past.size().reindex(days.index, fill_value=0)
    days["manques"] = past.sum().reindex(days.index, fill_value=0)
    days = days.reset_index()
    days["heure"] = days["prise"].dt.hour
    before, june = days[days["jour"].dt.month < 6], days[days["jour"].dt.month == 6].copy()
    columns = recorded("projet")("projet.colonnes_spline", "python")
    formula = (
        f"absent ~ np.log1p(delai) + np.log1p(nombre) + np.log1p(passes) + bs(age, df={columns})"
        " + I((manques + 1) / (passes + 5)) + heure + Gender"
    )
    with threadpool_limits(1):
        june["p"] = smf.logit(formula, before).fit(disp=False).predict(june)
        ageless = re.sub(r" \+ bs\(.*?\)", "", formula)
        june["p_sans_age"] = smf.logit(ageless, before).fit(disp=False).predict(june).round(9)
    june["missed_before"] = june["manques"] > 0
    lists = {"modele": ["p"], "sans_age": ["p_sans_age"], "regle": ["missed_before", "delai"]}
    for name, scores in lists.items():
        order = [False] * len(scores) + [True, True]
        by_day = june.sort_values([*scores, "prise", "patient"], ascending=order).groupby("jour")
        june[name] = by_day.cumcount() < by_day["absent"].transform("size") // 10
    june["quota"] = False
    for _, stratum in june.groupby(["jour", june["age"] >= 60]):
        june.loc[stratum["p"].nlargest(stratum["regle"].sum()).index, "quota"] = True
    return Rows(days=days, june=june, formula=formula)


def test_calls_are_counted_per_patient_and_day(value, replay):
    assert value("appelables.lignes") == len(replay["days"])
    assert value("juin.lignes") == len(replay["june"])
    assert value("liste.appels") == int(replay["june"]["modele"].sum())


@pytest.mark.parametrize("name", ["modele", "regle"])
def test_each_list_scores_as_in_an_independent_replay(value, replay, name):
    called, absent = replay["june"][name], replay["june"]["absent"] == 1
    found = [value(f"liste.absents.{name}"), value(f"groupe.seniors.rappel_{name}")]
    expected = [absent[called].mean(), called[absent & (replay["june"]["age"] >= 60)].mean()]
    assert found == pytest.approx(expected, abs=0.002)


def test_the_models_probabilities_are_those_of_the_replay(value, replay):
    p, absent, called = (replay["june"][column] for column in ("p", "absent", "modele"))
    found = [value(f"calibration.modele.{name}") for name in ("annonce", "annonce_liste", "brier")]
    expected = [p.mean(), p[called].mean(), ((p - absent) ** 2).mean()]
    assert found == pytest.approx(expected, abs=0.0005)
    assert value("juin.auc.modele") == pytest.approx(roc_auc_score(absent, p), abs=0.0005)


def error_of_the_lead(june, name):
    """The standard error of a list's lead over the rule, clustered by patient, in closed form."""

    def influence(called):
        return called * (june["absent"] - june["absent"][called].mean()) / called.sum()

    by_patient = (influence(june[name]) - influence(june["regle"])).groupby(june["patient"]).sum()
    return np.sqrt((by_patient**2).sum())


@pytest.mark.parametrize(
    ("name", "lead", "interval"),
    [
        ("modele", "avance.modele_regle", "ecart.modele_regle"),
        ("quota", "variante.quota", "marges.quota"),
        ("sans_age", "variante.sans_age", "marges.sans_age"),
    ],
)
def test_each_lead_and_its_bootstrap_agree_with_the_replay(value, replay, name, lead, interval):
    absent = replay["june"]["absent"]
    expected = absent[replay["june"][name]].mean() - absent[replay["june"]["regle"]].mean()
    margin = 1.96 * error_of_the_lead(replay["june"], name)
    assert value(lead) == pytest.approx(expected, abs=0.002)
    found = [value(f"{interval}.{end}") for end in ("bas", "haut")]
    assert found == pytest.approx([expected - margin, expected + margin], abs=0.003)


def test_the_note_gives_the_share_of_absences_under_the_seniors_quota(value, replay):
    june = replay["june"]
    assert value("avec_quota") == pytest.approx(june["absent"][june["quota"]].mean(), abs=0.002)


def test_the_leads_by_period_round_to_the_reference(value):
    leads = [*(value(f"periode.{number}") for number in (1, 2, 3)), value("avance.modele_regle")]
    assert leads == pytest.approx([0.064, 0.045, 0.033, 0.027], abs=0.001)


def test_the_days_asked_for_give_four_chances_in_five_to_confirm_the_lead(value, replay):
    days = replay["june"]["jour"].nunique()
    error = error_of_the_lead(replay["june"], "modele") * np.sqrt(days / value("jours_requis"))
    assert stats.norm.cdf(0.015 / error - 1.96) == pytest.approx(0.8, abs=0.05)


def test_the_days_without_an_sms_are_those_of_the_file(value, real):
    sent = real["table"].groupby("jour")["SMS_received"].any()
    silent = [f"{day:%d/%m}" for day in sent.index[~sent]]
    assert value("dates").split() == silent == [f"{d:02}/05" for d in (9, 13, 16, 17, 18, 19, 20)]
    assert round(value("concernes"), 2) == 0.68


@pytest.mark.parametrize(
    ("group", "rates"), [("eligibles", [0.286, 0.325]), ("temoins", [0.228, 0.227])]
)
def test_absences_with_and_without_sms_round_to_the_reference(value, group, rates):
    assert [round(value(f"niveaux.{days}.{group}"), 3) for days in ("autres", "muets")] == rates


def test_the_rise_without_sms_has_the_interval_of_the_reference(value):
    found = [round(value(f"hausses.eligibles.{name}"), 3) for name in ("ecart", "bas", "haut")]
    assert found == [0.040, 0.021, 0.058]


def test_the_controls_are_missing_on_the_two_mondays_without_sms(value, real):
    table = real["table"]
    silent = ~table.groupby("jour")["SMS_received"].transform("any")
    controls = table[silent]["delai"].isin([1, 2]).groupby(table["jour"]).sum()
    assert controls.index[controls < 100].day_name().tolist() == ["Monday", "Monday"]
    assert value("retenus") == len(controls) - 2
    assert [round(value(f"hausses.temoins.{end}"), 3) for end in ("bas", "haut")] == [-0.022, 0.028]


def test_the_double_difference_is_the_interaction_of_a_regression_with_day_effects(value, real):
    table = real["table"]
    ahead = table[table["delai"] > 0].assign(eligible=lambda t: (t["delai"] >= 3).astype(int))
    cells = ahead.groupby(["jour", "eligible"], as_index=False).agg(
        rate=("absent", "mean"), rows=("absent", "size"), sent=("SMS_received", "any")
    )
    cells = cells[cells["rows"] >= 100].assign(cut=lambda c: c["eligible"] * ~c["sent"])
    fit = smf.ols("rate ~ C(jour.astype(str)) + eligible + cut", cells).fit()
    assert value("hausses.double.ecart") == pytest.approx(fit.params["cut"])
    found = [value(f"hausses.double.{end}") for end in ("bas", "haut")]
    # The regression pools the variances, which Welch's interval does not.
    assert found == pytest.approx(fit.conf_int().loc["cut"].tolist(), abs=0.01)


def test_the_drift_is_traced_with_a_model_fitted_on_the_days_with_sms(
    recorded, language, real, replay
):
    days = replay["days"]
    with_sms = real["table"].loc[real["table"]["SMS_received"] == 1, "jour"]
    ordinary = days[(days["jour"].dt.month < 6) & days["jour"].isin(with_sms)]
    announced = smf.logit(replay["formula"], ordinary).fit(disp=False).predict(replay["june"])
    found = recorded("apres")("apres.sans_muets", language)
    assert found == pytest.approx(announced.mean(), abs=0.0005)


def test_the_blank_protocol_has_the_headings_of_the_filled_one():
    filled, blank = (ROOT / "chapters/protocole.qmd").read_text("utf-8").split("## Le vôtre")
    headings = re.findall(r"(?m)^\*\*(.+?)\.?\*\*", filled)
    assert len(headings) > 5
    assert re.findall(r"(?m)^\| (.+?) \| .+ \| \|$", blank) == headings


def test_the_french_protocol_types_no_number_that_the_original_lacks():
    french = (ROOT / "chapters/protocole.qmd").read_text("utf-8").split("## Le vôtre")[0]
    original = (ROOT / "docs/protocol.md").read_text("utf-8")
    typed = {number.replace(",", ".") for number in re.findall(r"\d+(?:,\d+)?", french)}
    assert {"150", "0.1"} <= typed <= set(re.findall(r"\d+(?:\.\d+)?", original))


@pytest.fixture(scope="module")
def leaking_tables(real):
    """The chapter's two leaks, on the real rows, with the columns of the reference's models."""
    code = {}
    exec(shown_code("py"), code)
    table = real["table"]
    flags = ["Scholarship", "Hipertension", "Diabetes", "Alcoholism", "Handcap", "SMS_received"]
    categories = table[["Gender", "Neighbourhood"]].assign(weekday=table["jour"].dt.dayofweek)
    base = pd.concat([table[["Age", "delai"]], categories.astype("category"), table[flags]], axis=1)
    by_rows, overall = (code[leak](table) for leak in LEAKS)
    return Rows(
        fuite_lignes=base.assign(
            heure=table["prise"].dt.hour + table["prise"].dt.minute / 60,
            passes=by_rows["passes"],
            manques=by_rows["manques"],
            taux=by_rows["manques"] / by_rows["passes"],
            dernier=table.sort_values(["jour", "prise"]).groupby("patient")["absent"].shift(),
        ),
        fuite_totale=base.assign(taux=overall["manques"] / overall["passes"]),
        exposed=int((by_rows["passes"] > code["historique"](table)["passes"]).sum()),
    )


def test_the_same_day_leak_reaches_as_many_rows_as_in_the_reference(leaking_tables):
    assert leaking_tables["exposed"] == 8_719


@pytest.mark.parametrize(
    ("leak", "expected"),
    [("fuite_lignes", [0.749, 0.408, 0.736]), ("fuite_totale", [0.971, 0.900, 0.969])],
)
def test_with_the_references_model_each_leak_scores_as_in_the_reference(
    real, leaking_tables, leak, expected
):
    X, y = leaking_tables[leak], real["table"]["absent"]

    def scores(held):
        model = HistGradientBoostingClassifier(random_state=0).fit(X[~held], y[~held])
        p = model.predict_proba(X[held])[:, 1]
        return roc_auc_score(y[held], p), average_precision_score(y[held], p)

    with threadpool_limits(1):
        by_fold = [scores(real["fold"] == fold) for fold in range(1, 6)]
        found = [*np.mean(by_fold, axis=0), scores(real["table"]["jour"].dt.month == 6)[0]]
    assert found == pytest.approx(expected, abs=0.001)


def test_costs_and_exercises_agree_with_their_closed_forms(value):
    rate = value("liste.absents.hasard")
    assert (value("seuil"), value("cher.seuil")) == pytest.approx((2 / 15, 1 / 3))
    assert (value("gain.tous"), value("cher.tous")) == pytest.approx((15 * rate - 2, 15 * rate - 5))
    assert round(15 * value("reservation.avance.taux") - 2, 2) == 2.28
    assert value("recomposee") == pytest.approx(value("auc_delai"))
