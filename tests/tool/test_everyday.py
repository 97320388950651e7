"""What an everyday report needs: arithmetic and formats, and the ways out of the gate."""

import shutil

import pytest
from bs4 import BeautifulSoup

from chiffres.adoption.scan import scan
from chiffres.base.findings import BookError
from chiffres.base.formats import STOCK, read_back
from chiffres.book.outputs import Shown
from chiffres.gate.checks import check_sources
from chiffres.gate.shown import lines_of
from scratch import py, r

VALUES = py(
    "import datetime\nk = len('abcdefg')\ncost = k * 176.4\nlast = datetime.date(2020, 3, k + 2)",
    record="[k, cost, last]",
)
QUOTES = {
    ".cost usd2": "$1,234.80",
    ".cost * 2.2 dec1": "2,716.6",
    "(.cost - .k) / .k +pct0": "+17,540%",
    "-.k + 1": "−6",
    "max(.k, 9) / 1e3 sig2": "0.0090",
    ".last": "2020-03-09",
    ".last date": "March 9, 2020",
}


def report(create, text, **settings):
    config = {"project": {"type": "default"}, "lang": "en"}
    return create({"report.qmd": text}, **config, **({"chiffres": settings} if settings else {}))


def test_a_quote_takes_arithmetic_currencies_significant_digits_and_dates(create):
    wrong = {
        ".k / (.k - 7) dec1": "division by zero",
        ".last + 1": "text can only",
        "(.k + 1": "never closed",
        ".k ** 2": "only names, numbers",
        "2 * 3": "cannot read this quote",
        ".k stock": "unknown format",
    }
    text = "\n".join(f"{{{{< val {words} >}}}}" for words in QUOTES | wrong)
    book = report(create, VALUES + text).book()
    assert [quotation.text for quotation in book.quotations.values()] == list(QUOTES.values())
    for fault, cause in zip(book.faults, wrong.values(), strict=True):
        assert cause in fault.message


def test_a_scale_after_a_quote_is_not_a_typed_number(create):
    project = report(create, VALUES + "{{< val .cost / 1e3 dec1 >}} thousand, and not a million.")
    assert [finding.typed.text for finding in project.findings("typed")] == ["million"]


def test_inline_numbers_take_the_books_format_only_if_it_asks(create):
    project = report(create, VALUES + "`{python} k * 1000` and `{python} k / 3`")
    assert project.woven().endswith("7000 and 2.3333333333333335\n")
    project.write({"_quarto.yml": project.read("_quarto.yml") + "chiffres:\n  format-inline: true"})
    assert project.woven().endswith("7,000 and 2.33333\n")


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("-3.932", -3.932),
        ("1e-05", 1e-5),
        ("np.float64(2.5)", 2.5),
        (r"1.2\times 10^{5}", 120_000),
        ("10^{5}", 100_000),
        ("-43,5", -43.5),
    ],
)
def test_a_number_as_stock_writes_it_is_read_back_for_reversals(text, number):
    assert read_back(text, STOCK, "fr") == number


STAMP = py("import time\nnow = time.time_ns()\nprint(now)", varies="it prints the time")
STAMP += 'Made at [`{python} now`]{.varies reason="the time of the render"}.\n\n'


def test_what_varies_is_counted_and_not_locked_and_unrounded_values_can_be_hidden(create):
    text = STAMP + VALUES + "It cost {{< val .cost usd0 >}}, or ${{< val .cost / .k usd1 >}}$ each."
    project = report(create, text, **{"hide-unrounded": True})
    for command in (["chiffres", "accept"], ["quarto", "render"], ["chiffres", "check"]):
        done = project.run(*command)
        assert done.returncode == 0, done.stdout
    assert "1 value left out of the lock, 1 output left out of the lock" in done.stdout
    assert "it prints the time" in project.read("chiffres.lock")
    page = project.read("report.html")
    assert "It cost $1,235, or" in BeautifulSoup(page, "lxml").main.get_text()
    assert "1234.8" not in page

    # Without the marks, both move. The only page of a project is then a draft, if named.
    project.replace("report.qmd", "#| varies: it prints the time\n", "")
    project.replace("report.qmd", ".varies", ".other")
    project.accept()
    assert project.run("quarto", "render").returncode == 1
    assert project.run("quarto", "render", "report.qmd").returncode == 0
    notice = BeautifulSoup(project.read("report.html"), "lxml").select_one(".chiffres-draft")
    assert "this chunk shows has changed" in notice.get_text() and "Made at" in notice.get_text()


def test_varies_needs_a_reason_and_covers_no_typed_number(create):
    project = report(create, 'It took [12 s]{.varies reason="a timing"}, or [long]{.varies}.')
    assert [f.message for f in project.findings()] == [
        "typed number '12'",
        "this .varies has no reason",
    ]
    project.write({"report.qmd": py("print()", varies="true")})
    assert [f.message for f in project.findings()] == ["'varies' must give the reason, in words"]


def test_what_varies_does_not_outdate_committed_results(create):
    text = STAMP + py("print(open('private.csv').read())")
    project = report(create, text, **{"optional-data": {"private.csv": "ask for it"}})
    project.write({"private.csv": "x"})
    assert project.run("chiffres", "accept").returncode == 0
    shutil.rmtree(project.root / ".chiffres/cache")
    assert (done := project.run("chiffres", "check", "--sources")).returncode == 0, done.stdout


def test_missing_data_gets_the_lines_that_make_it_optional(create):
    (fault,) = report(create, r('nrow(read.csv("private.csv"))')).findings("execution")
    assert "chiffres: {optional-data: {private.csv: how to get it}}" in fault.fix


SLOWEST = "The slowest run took 8007.02 times longer than the fastest. This could mean…\n"


@pytest.mark.parametrize(
    ("kind", "one", "other", "are_alike"),
    [
        ("stdout", "   user  system elapsed \n  0.017   0.022   0.147 ", " user system elapsed\n 1 2 3", True),
        ("stdout", f"{SLOWEST}3 ms ± 1 ms per loop (mean ± …)", "1 ms ± 2 ms per loop (mean ± …)", True),
        ("text", "2027-01-03 01:37:05,123 INFO read", "2027-01-04 11:00:00,999 INFO read", True),
        ("text", "INFO [2027-01-03 01:37:05] read", "INFO [2027-01-03 01:37:06] read", True),
        ("text", "01:37:05 INFO read 12 rows", "01:37:05 INFO read 13 rows", False),
        ("stdout", "2027-01-03 01:37:05 sale", "2027-01-03 01:37:06 sale", False),
    ],
)  # fmt: skip
def test_the_lock_ignores_timings_and_keeps_times_that_are_data(kind, one, other, are_alike):
    assert (lines_of([Shown(kind, one)]) == lines_of([Shown(kind, other)])) == are_alike


ALLOWED = ["© 2027", "10-fold", r"\alpha = 0.05", "p < 0.05", "80/20 split", "64°46′S", "30-day"]
SETTINGS = (
    "© 2027 The team.\n\nWe used 10-fold validation and an 80/20\nsplit, at $\\alpha = 0.05$.\n\n"
    "It counts when p < 0.05. 30-Day data come from 64°46′S.\n\n"
    "But not 110-fold, p < 0.051, 10 folds, or 0.05 alone.\n"
)


def test_a_phrase_is_allowed_once_for_the_project_and_only_whole(create):
    project = report(create, SETTINGS, allow=dict.fromkeys(ALLOWED, "a setting"))
    checked = check_sources(project.book())
    for findings in (checked.findings, scan([project.root / "report.qmd"], "").findings):
        assert [f.typed.text for f in sorted(findings)] == ["110", "0.051", "10", "0.05"]
    assert checked.counts["allowed numbers"] == 8


@pytest.mark.parametrize("allow", [{"75%": "a result"}, {0.05: "a level"}, {"10-fold": " "}])
def test_a_bare_number_or_a_phrase_with_no_reason_cannot_be_allowed(create, allow):
    with pytest.raises(BookError, match="needs the words around its number, and a reason"):
        report(create, "Text.", allow=allow).findings()


def test_a_quote_that_nothing_weaves_is_a_finding_and_not_a_lua_trace(create):
    files = {
        "report.qmd": "---\ntitle: T\n---\n\nText.\n",
        "_metadata.yml": "subtitle: '{{< val a.b >}}'",
    }
    project = create(files, project={"type": "default"})
    done = project.run("quarto", "render")
    assert (done.returncode, "stack traceback" in done.stdout) == (1, False)
    assert "left unresolved: ?val:a.b" in done.stdout
    project.write({"_quarto.yml": project.read("_quarto.yml") + "description: '{{< val a.b >}}'"})
    assert [f.message for f in project.findings()] == ["a quote cannot stand in the configuration"]
