import json

import pytest

from chiffres.adoption.scan import scan
from chiffres.base.report import in_order
from scratch import Scratch, py

FILLER = "Some words.\n\n"


def scanned(folder, files, lang="en"):
    Scratch(folder).write(files)
    return in_order(scan([folder], lang).findings)


def near_misses(findings):
    return [f.message for f in findings if "differs from" in f.message]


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
    text = "We have 3 aims.\n\n```\naccuracy 0.871\n```\n\nThe accuracy is 0.89.\n"
    book = Scratch(tmp_path)
    book.write({"a.qmd": text})
    output = book.run("chiffres", "scan", "--format", style, "a.qmd").stdout
    assert output.index("'0.89' differs from 0.871") < output.index("number '0.871'")
    assert output.index("number '0.871'") < output.index("number '3'")


@pytest.mark.parametrize(
    ("output", "sentence", "lang"),
    [
        ("0.8712", "The accuracy is 0.89.", "en"),
        ("0.8712", "It is right 85% of the time.", "en"),
        ("0.8712", "Il vaut 0,89.", "fr"),
        ("[1] 1432", "There are 1,423 rows.", "en"),
        ("[1] 1432", "There are 4,132 rows.", "en"),
        ("a 1 2 3 4 5 6 7\nrecall 0.62", "The recall is 0.64.", "en"),
    ],
)
def test_a_number_close_to_an_output_is_said_to_differ(tmp_path, output, sentence, lang):
    first = scanned(tmp_path, {"a.qmd": f"```\n{output}\n```\n\n{sentence}\n"}, lang)[0]
    assert "differs from" in first.message and first.context[0] == sentence


@pytest.mark.parametrize(
    ("output", "prose"),
    [
        ("0.8712", "The accuracy is 0.87, or 87.1%."),
        ("0.8782", "The accuracy is 0.87."),
        ("0.87", "The accuracy is 0.8712."),
        ("53940", "There are 54,000 rows."),
        ("0.8712", "The accuracy is more than 0.85."),
        ("0.8712", "Suppose it were 0.85."),
        ("0.8712", "The error is 0.42."),
        ("0.8712", "It reaches 0.87, against 0.85 for the other."),
        ("0.8712\n0.8903", "The accuracy is 0.89."),
        ("0.9412", "We draw a 95% confidence interval."),
        ("2013", "It dates from 2019."),
        ("0.11 0.25 0.38 0.52 0.66 0.79 0.87", "The accuracy is 0.89."),
        ("0.8712", FILLER * 5 + "The accuracy is 0.89."),
    ],
)
def test_roundings_bounds_and_other_quantities_are_no_near_miss(tmp_path, output, prose):
    findings = scanned(tmp_path, {"a.qmd": f"```\n{output}\n```\n\n{prose}\n"})
    assert findings and near_misses(findings) == []


def test_a_setting_of_the_code_is_no_near_miss(tmp_path):
    text = py("score(cut=0.85)\n#> 0.8712") + "We cut at 0.85, and get 0.89.\n"
    assert near_misses(scanned(tmp_path, {"a.qmd": text})) == [
        "typed number '0.89' differs from 0.8712, which a nearby output shows"
    ]


def test_a_notebooks_outputs_are_read(tmp_path):
    output = {"output_type": "execute_result", "data": {"text/plain": ["0.8712"]}}
    cells = [
        {"cell_type": "code", "outputs": [output], "source": ["score()"]},
        {"cell_type": "markdown", "source": ["The accuracy is 0.89."]},
    ]
    findings = scanned(tmp_path, {"a.ipynb": json.dumps({"cells": cells}, indent=1)})
    assert "differs from 0.8712" in findings[0].message


@pytest.mark.parametrize("echo", ["```{.python .cell-code}\nscore()\n```\n\n", ""])
def test_quartos_frozen_outputs_are_read(tmp_path, echo):
    output = "::: {.cell-output .cell-output-stdout}\n```\n0.8712\n```\n:::\n"
    markdown = f"We score it.\n\n::: {{#a1 .cell execution_count=1}}\n{echo}{output}:::\n"
    files = {
        "_quarto.yml": "project:\n  type: default\n",
        "part/a.qmd": "We score it.\n\n" + py("score()") + "The accuracy is 0.89.\n",
        "_freeze/part/a/execute-results/html.json": json.dumps({"result": {"markdown": markdown}}),
    }
    assert "differs from 0.8712" in scanned(tmp_path, files)[0].message
    files["_freeze/part/a/execute-results/html.json"] = "{"
    assert scanned(tmp_path, files)[0].message == "typed number '0.89'"


def test_check_puts_a_near_miss_first_and_scan_finds_it_in_the_lock(create):
    text = "Il y a 3 buts.\n\n" + py("print(len('a' * 871) / 1000)") + "Le score vaut 0,89.\n"
    project = create({"index.qmd": text})
    project.accept()
    for command in (["check", "--sources"], ["scan", "."]):
        output = project.run("chiffres", *command).stdout
        assert output.startswith("index.qmd:7:15: typed number '0,89' differs from 0.871"), output
