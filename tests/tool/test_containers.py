"""No member of a container is lost or moved on its way in."""

import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

from chiffres.base.members import members
from chiffres.gate.shown import outputs_of
from chiffres.kernel.recording import scalar
from scratch import Scratch, py, r

PYTHON = """
    import numpy as np, polars as pl
    auc = {"tree": len("abc") / 4, "rule": len("ab") / 4, "forest": np.log(-1 + 2) + np.nan}
    both = {"a": len("abc"), "b": len("ab"), "c": len("a")}
    pl.DataFrame({"town": [*"abcdefghijklm", "<b>"], "share": [i / 7 for i in range(13)] + [None]})
"""
IN_R = """
    d <- data.table::data.table(g = c("a", "b", "a"), v = seq_len(3) * 3)
    totals <- d[, .(total = sum(v)), by = g]
    both <- c(a = nchar("abc"), b = nchar("ab"), c = 1 / nchar(""))
    loss <- data.frame(model = c("x", "y", "z"), loss = c(seq_len(2), NA))
    totals
"""
CLAIMS = ["top(.auc.tree)", "top(.both.a)", "rank(.loss.y) == 1", ".auc.tree > .auc.rule"]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    page = py(PYTHON, label="tbl-polars", record="[auc, both]")
    page += r(IN_R, label="tbl-table", record="[totals, both, loss]")
    page += "".join(f'[Vrai]{{.claim if="{condition}"}}.\n' for condition in CLAIMS)
    return Scratch.create(tmp_path_factory.mktemp("containers"), {"t.qmd": page})


def test_a_claim_cannot_rank_among_members_that_have_no_value(project):
    assert [finding.message.partition(": ")[2] for finding in project.findings("claim")] == [
        "'t.auc.forest' is missing in Python",
        "in R, 't.both.c' is infinite in R",
        "'t.loss.z' is missing in R",
    ]


def test_a_data_table_is_recorded_and_both_kinds_of_frame_are_shown_whole(project):
    book = project.book()
    assert [book.values.get(f"t.totals.{group}").value for group in "ab"] == [12, 6]
    polars, table = (lines for _, lines in outputs_of(book.chapters[-1], book).values())
    assert (polars[:3], len(polars)) == (["town share", "a 0,0000", "b 0,1429"], 15)
    assert polars[-1] == "<b>"
    assert [line.replace(" ", "") for line in table[2:]] == ["|a|12|", "|b|6|"]


def test_a_quote_does_not_fall_back_on_the_language_that_has_a_value(project):
    project.replace("t.qmd", "[Vrai]", "{{< val .both.c >}} {{< val .both.c python >}} [Vrai]")
    assert [fault.message for fault in project.book().faults] == ["'t.both.c' is infinite in R"]


@pytest.mark.parametrize(
    "columns",
    [
        {"1": [20, 6], "2": [10, 4]},
        {"g": ["a", "b"], "x": [1.5, None], "y": [3, 4], "note": ["u", "v"]},
        {"g": ["a", "a", "b"], "k": [0.5, 2.0, 0.5], "x": [1, 2, 3]},
        {"low": [1], "high": [Decimal("2.5")]},
    ],
)
def test_polars_gives_the_names_and_values_that_pandas_gives(columns):
    ours, theirs = (members("x", library.DataFrame(columns)) for library in (pl, pd))
    assert repr(ours) == repr(theirs)
    assert len(ours) >= 2


@pytest.mark.parametrize(
    "value",
    [pl.LazyFrame({"a": [1, 2]}), sparse.csr_array(np.eye(2)), {1, 2}, np.timedelta64(3, "ns")],
)
def test_what_we_do_not_know_is_refused(value):
    with pytest.raises(TypeError, match="use a list, a dictionary"):
        [scalar(item) for _, item in members("x", value)]


def test_a_date_is_recorded_alike_from_every_library():
    day = pd.Timestamp("2020-03-09")
    days = [day, day.date(), day.as_unit("ns").to_numpy(), pl.Series([day.date()])]
    assert {scalar(members("x", each)[0][1]) for each in days} == {"2020-03-09"}


@pytest.mark.parametrize(
    ("page", "keys"),
    [
        (py("x = {k: k * k for k in (-1, 1)}", record="[x]"), "[-1] and [1]"),
        (r("x <- c(a = nchar('a'), a = nchar('ab'))", record="[x]"), "[a] and [a]"),
    ],
)
def test_members_that_would_share_a_name_are_refused(create, page, keys):
    (fault,) = create({"t.qmd": page}).book().faults
    assert f"its members {keys} would both be named" in fault.message
    assert "give them keys that differ" in fault.message


def test_two_pages_of_one_name_are_told_about_prefix(create):
    page = py("total = len('ab')", record="[total]")
    project = create({"summer/index.qmd": page, "winter/index.qmd": page})
    (fault,) = project.book().faults
    assert "'prefix:'" in fault.fix
    project.write({"winter/index.qmd": f"---\nprefix: winter\n---\n\n{page}"})
    assert project.book().faults == []


def test_the_tool_imports_no_library_of_frames():
    code = (
        "import sys, chiffres.kernel.python_session, chiffres.base.members as m;"
        "m.members('x', [1, {'a': None}]); print({'polars', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
