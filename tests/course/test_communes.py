"""The communes project: its data, and its reference solution by a second route."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="module")
def value(recorded):
    return recorded("communes")


@pytest.fixture(scope="module")
def communes(value):
    return pd.read_csv(ROOT / "donnees/communes.csv", dtype={"code": str, "departement": str})


def test_each_commune_has_one_whole_row_with_its_legal_populations(communes):
    assert communes["code"].is_unique and not communes.isna().any(axis=None)
    paris = communes.set_index("code").loc["75056"]
    # INSEE's municipal populations.
    assert (paris["population_2012"], paris["population_2018"]) == (2_240_621, 2_175_601)
    assert "Ambérieu-en-Bugey" in set(communes["commune"])


def test_the_brief_names_every_column(communes):
    text = (ROOT / "chapters/communes.qmd").read_text(encoding="utf-8")
    names = {name.removesuffix("_2012").removesuffix("_2018") for name in communes}
    assert [name for name in names if f"`{name}`" not in text] == []


@pytest.mark.parametrize("language", ["python", "r"])
def test_the_costs_are_those_of_the_protocol(communes, value, language):
    """As docs/protocol-communes.md words it, with statsmodels."""
    codes = sorted(set(communes["departement"]))
    group = communes["departement"].map({code: rank % 5 for rank, code in enumerate(codes)})
    hit = communes["chomage_2018"] >= 15
    known = communes.filter(like="_2012").assign(
        population_2012=np.log(communes["population_2012"])
    )

    def cost(columns, groups):
        total = 0
        for held_out in groups:
            seen, x = ~group.isin([0, held_out]), sm.add_constant(known[columns])
            model = sm.GLM(hit[seen].astype(int), x[seen], sm.families.Binomial()).fit()
            flagged, truth = model.predict(x[group == held_out]) >= 1 / 4, hit[group == held_out]
            total += (flagged & ~truth).sum() + 3 * (~flagged & truth).sum()
        return 100 * total / group.isin(groups).sum()

    expected = {
        "plis.rivale": cost(["chomage_2012"], [1, 2, 3, 4]),
        "plis.logistique": cost(list(known), [1, 2, 3, 4]),
        "final.rivale": cost(["chomage_2012"], [0]),
        "final.modele": cost(list(known), [0]),
    }
    assert {name: value(f"communes.{name}", language) for name in expected} == pytest.approx(
        expected
    )
