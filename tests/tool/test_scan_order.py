import pytest

from chiffres.adoption.scan import scan
from chiffres.base.report import in_order
from scratch import Scratch, py


def scanned(folder, files, lang="en"):
    Scratch(folder).write(files)
    return in_order(scan([folder], lang).findings)


def test_a_result_comes_before_settings_years_and_made_up_numbers(tmp_path):
    text = (
        "Suppose that 30% of 2 coins are bent, as in 1987.\n\n"
        + py("model = fit(trees=250)\nmodel.score(test)")
        + "We grow 250 trees.\n\nThe accuracy is 0.873 on the test set.\n"
    )
    assert scanned(tmp_path, {"a.qmd": text})[0].message == "typed number '0.873'"


@pytest.mark.parametrize(
    ("unlikely", "plain", "lang"),
    [
        ("Bars mark the 85% quantile.", "Bars mark the 85% gain.", "en"),
        ("Bars mark the 85% and 95% quantiles.", "Bars mark the 85% and 95% gains.", "en"),
        ("It is a 85%-prediction interval.", "It is a 85% gain.", "en"),
        ("Keep those with fewer than 85 trees.", "Keep those with 85 trees.", "en"),
        ("On garde au plus 85 arbres.", "On garde 85 arbres.", "fr"),
        ("A friend reports 85 trees.", "It grows 85 trees.", "en"),
        ("Selon lui, il a 85 arbres.", "Il a 85 arbres.", "fr"),
        ("It therefore has 85 trees.", "It has 85 trees.", "en"),
        ("Il a donc 85 arbres.", "Il a 85 arbres.", "fr"),
        ("Go on.\n8.5 Fit the trees.", "Go on.\n8.5 is the gain.", "en"),
        ("The groups are `85`/`95`.", "The groups are `85`, `95`.", "en"),
    ],
)
def test_levels_bounds_hearsay_deductions_and_labels_come_later(tmp_path, unlikely, plain, lang):
    findings = scanned(tmp_path, {"a.qmd": f"{unlikely}\n", "b.qmd": f"{plain}\n"}, lang)
    firsts = [min(f for f in findings if f.place.file.endswith(n)) for n in ("a.qmd", "b.qmd")]
    assert firsts[0].priority < firsts[1].priority


@pytest.mark.parametrize("style", ["text", "json", "github"])
def test_every_format_keeps_the_order(tmp_path, style):
    text = "We have 3 aims.\n\n```\naccuracy 0.871\n```\n\nThe accuracy is 0.87.\n"
    book = Scratch(tmp_path)
    book.write({"a.qmd": text})
    output = book.run("chiffres", "scan", "--format", style, "a.qmd").stdout
    assert output.index("number '0.87'") < output.index("number '3'")


@pytest.mark.parametrize("block", ["```\n0.8712\n```\n\n", py("score()\n#> 0.8712")])
def test_a_number_that_a_pasted_output_shows_comes_first(tmp_path, block):
    text = block + "It gives 0.42.\n\nIt gives 0.87.\n"
    messages = [finding.message for finding in scanned(tmp_path, {"a.qmd": text})]
    assert messages.index("typed number '0.87'") < messages.index("typed number '0.42'")
