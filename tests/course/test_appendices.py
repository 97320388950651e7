"""The preface and the appendices, held to the chapters and to formulas worked by hand."""

import math
import re
import subprocess
import sys
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from scipy import special, stats
from sklearn import metrics

ROOT = Path(__file__).resolve().parents[2]
SOURCES = {path.stem: path.read_text(encoding="utf-8") for path in ROOT.glob("chapters/*.qmd")}
ENTRY = re.compile(r"^\[(.+)\]\{#terme-([\w-]+)\} \(\*.+\*\)\n: ((?:.+\n)+)", re.M)
ENTRIES = ENTRY.findall(SOURCES["glossaire"])
ROWS = re.findall(r"^\| (.+?) \| \$(.+)\$ \| `(.+)` \| `(.+)` \|$", SOURCES["formulaire"], re.M)

# No two cells of the matrix are equal, and one positive ties with a negative.
SAMPLE = {
    "y": [1, 1, 1, 1, 1, 0, 0, 0, 0, 0],
    "pred": [1, 1, 1, 0, 0, 1, 0, 0, 0, 0],
    "p": [0.9, 0.8, 0.6, 0.4, 0.2, 0.7, 0.4, 0.3, 0.1, 0.1],
    "beta": 3,
}
CELLS = {"VP": 3, "FN": 2, "FP": 1, "VN": 4, "n": 10, "rappel": 3 / 5, "spécificité": 4 / 5}
TO_THE_TRUTH = [0.9, 0.8, 0.6, 0.4, 0.2, 0.3, 0.6, 0.7, 0.9, 0.9]
BY_HAND = {
    "AUC": (SAMPLE, (5 + 5 + 4 + 3.5 + 2) / 25),
    "Précision moyenne": (SAMPLE, (1 + 1 + 3 / 4 + 4 / 6 + 5 / 8) / 5),
    "Brier": (SAMPLE, sum((1 - p) ** 2 for p in TO_THE_TRUTH) / 10),
    "Perte logarithmique": (SAMPLE, -math.log(math.prod(TO_THE_TRUTH)) / 10),
    "Standardisation": ({"x": [2, 11], "appris": [2, 5, 8]}, [-1, 2]),
    "Erreur type": ({"taux": 0.8, "n": 100}, 0.04),
    "Sigmoïde": ({"z": math.log(3)}, 3 / 4),
    "Softmax": ({"z": [0, math.log(5), math.log(4)]}, [0.1, 0.5, 0.4]),
    "Règle de Bayes": ({"priori": [0.8, 0.2], "v": [0.1, 0.6]}, [0.4, 0.6]),
    "Distance euclidienne": ({"a": [1, 2], "b": [4, 6]}, 5),
    "Noyau gaussien": ({"gamma": math.log(2), "D": 3}, 1 / 512),
    "Entropie": ({"parts": [0.5, 0.25, 0.25, 0]}, 1.5),
    "Indice de Gini": ({"parts": [0.5, 0.25, 0.25]}, 5 / 8),
    "Gain d'information": ({"H": 0.9, "Hg": 1, "Hd": 0, "ng": 6, "nd": 2, "n": 8}, 0.15),
    "Carré du biais": ({"p": [0.1, 0.5], "r": 0.2}, 0.01),
    "Variance": ({"p": [0.1, 0.5]}, 0.04),
    "Seuil tiré des coûts": ({"cout": 2, "efficacite": 0.3, "perte": 50}, 2 / 15),
    "Bénéfice net": ({"vp": 30, "fp": 40, "s": 0.2, "n": 200}, 0.1),
}


def slug(words):
    plain = unicodedata.normalize("NFD", words.lower().replace("œ", "oe").replace("β", "beta"))
    return re.sub("[^a-z0-9]+", "-", re.sub("[\u0300-\u036f]", "", plain)).strip("-")


def marked_terms():
    marks = re.findall(r'\[([^][]+)\]\{\.terme(?: cle="([^"]+)")?\}', "".join(SOURCES.values()))
    assert len(marks) == sum(text.count("{.terme") for text in SOURCES.values())
    return {slug(key or words) for words, key in marks}


def test_every_marked_term_has_a_glossary_entry():
    assert marked_terms() - {key for _, key, _ in ENTRIES} == set()


def test_every_glossary_entry_is_linked_from_a_chapter():
    assert {key for _, key, _ in ENTRIES} - marked_terms() == set()


def test_the_glossary_is_alphabetical_and_has_no_entry_twice():
    terms = [slug(term) for term, _, _ in ENTRIES]
    assert len(terms) == SOURCES["glossaire"].count("#terme-") > 100
    assert terms == sorted(set(terms))


def test_every_glossary_entry_points_to_the_section_that_teaches_it():
    sections = set(re.findall(r"^##+ .*\{#(sec-[\w-]+)", "\n".join(SOURCES.values()), re.M))
    for term, _, text in ENTRIES:
        assert re.search(r"@(sec-[\w-]+)\.$", text)[1] in sections, term


def printed_value(latex):
    """What a formula on the cells of the confusion matrix gives, read from the page."""
    text = re.sub(r"\\(?:mathrm|text)\{(\w+)\}", r"\1", latex)
    text = re.sub(r"\\frac\{(.+)\}\{(.+)\}", r"(\1) / (\2)", text)
    return eval(text.replace(r"\,", "*").replace("^", "**").replace("\\", ""), CELLS | SAMPLE)


def example(name, latex):
    inputs, value = BY_HAND.get(name) or (SAMPLE, printed_value(latex))
    return inputs, pytest.approx(np.atleast_1d(value).tolist())


def test_no_row_of_the_formula_sheet_escapes_the_tests():
    assert len(ROWS) == len(re.findall(r"^\|.*`", SOURCES["formulaire"], re.M)) >= 20
    assert set(BY_HAND) <= {name for name, *_ in ROWS}


@pytest.mark.parametrize("row", ROWS, ids=lambda row: slug(row[0]))
def test_the_python_call_gives_the_value_of_its_formula(row):
    name, latex, call, _ = row
    inputs, expected = example(name, latex)
    names = vars(metrics) | {"np": np, "special": special, "stats": stats}
    names |= {key: np.array(v) if isinstance(v, list) else v for key, v in inputs.items()}
    assert np.atleast_1d(eval(call, names)).tolist() == expected


def test_the_r_calls_give_the_values_of_their_formulas():
    as_factor = re.search(r"`(y <- factor.+?)`", SOURCES["formulaire"])[1]
    script, expected = ["library(yardstick)"], {}
    for name, latex, _, call in ROWS:
        inputs, expected[name] = example(name, latex)
        script += [f"{key} <- c({str(value).strip('[]')})" for key, value in inputs.items()]
        if inputs is SAMPLE:
            script += [as_factor, re.sub(r"\by\b", "pred", as_factor)]
        script.append(f'cat(sprintf("%.12f", ({call})), "\\n")')
    run = subprocess.run(["Rscript", "-"], input="\n".join(script), capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    values = [[float(word) for word in line.split()] for line in run.stdout.splitlines()]
    assert dict(zip(expected, values, strict=True)) == expected


@pytest.mark.parametrize(
    ("name", "own", "other"),
    [
        ("classification.pdf", "average_precision_score(y, p)", "mn_log_loss_vec"),
        ("classification-r.pdf", "mn_log_loss_vec(y, p)", "average_precision_score"),
    ],
)
def test_the_formula_sheet_fits_one_page_of_the_pdf(built_book, name, own, other):
    pdf = built_book / name
    pages = subprocess.check_output(["pdftotext", pdf, "-"], text=True).split("\f")
    (sheet,) = (place for place, page in enumerate(pages) if own in page)
    assert other not in pages[sheet]
    assert "Annexe B\n" in pages[sheet]
    assert "Annexe C\n" in pages[sheet + 1]


def test_the_preface_installs_every_package_that_shown_code_needs():
    preface = (ROOT / "index.qmd").read_text(encoding="utf-8")
    chunks = re.findall(r"(?ms)^```\{(python|r)\}\n(.*?)^```", "\n".join(SOURCES.values()))
    shown = [chunk for chunk in chunks if not re.search(r"#\| (echo|include): false", chunk[1])]
    python, r = ("".join(code for name, code in shown if name == one) for one in ("python", "r"))

    imported = set(re.findall(r"(?m)^(?:import|from) (\w+)", python)) - sys.stdlib_module_names
    command = re.search(r"pip install (.+)", preface)[1]
    pip = re.findall(r"[a-z]+", command.replace("scikit-learn", "sklearn"))
    assert {"sklearn"} <= imported <= set(pip)

    loaded = {"".join(names) for names in re.findall(r"library\((\w+)\)|(\w+)::", r)}
    installed = re.findall(r'"(\w+)"', re.search(r"(?s)install\.packages.+?\)", preface)[0])
    shipped_with_r = {
        "class",
        "MASS",
        "Matrix",
        "nnet",
        "splines",
        "rpart",
        "stats",
        "tools",
        "utils",
    }
    with_tidymodels = {
        "broom",
        "dplyr",
        "ggplot2",
        "purrr",
        "tailor",
        "recipes",
        "rsample",
        "scales",
        "tidyr",
    }
    with_tidymodels |= {"parsnip", "tibble", "tune", "workflows", "yardstick"}
    engines = set(re.findall(r'(?:set_engine\(|engine = )"(\w+)"', r)) - {"glm"}
    assert (loaded | engines) - shipped_with_r - with_tidymodels <= set(installed)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("iris.lignes", 150),
        ("titanic.lignes", 891),
        ("titanic.positifs", 342),
        ("titanic.sans_age", 177),
        ("cancer.lignes", 569),
        ("cancer.positifs", 212),
    ],
)
def test_the_data_sets_have_their_published_sizes(recorded, name, expected):
    assert recorded("donnees")(f"donnees.resume.{name}") == expected


@pytest.mark.parametrize("name", ["iris", "titanic", "cancer"])
def test_the_data_appendix_names_every_column(recorded, name):
    assert recorded("donnees")(f"donnees.resume.{name}.colonnes") > 0
    header = (ROOT / f"donnees/{name}.csv").read_text(encoding="utf-8").partition("\n")[0]
    columns = {re.sub("_(erreur|max)$", "", column) for column in re.findall(r"\w+", header)}
    assert {column for column in columns if f"`{column}`" not in SOURCES["donnees"]} == set()


@pytest.mark.parametrize(
    ("wrong", "its_value", "right", "the_right_value"),
    [
        ("alertes", 72, "justes", 144),
        ("taux.precision", 18 / 72, "taux.exactitude", 144 / 200),
        ("taux.precision", 18 / 72, "taux.rappel", 18 / 20),
        ("taux.vpn", 126 / 128, "taux.specificite", 126 / 180),
        ("taux.jaccard", 18 / 74, "taux.exactitude", 144 / 200),
        ("taux.exactitude", 144 / 200, "taux.jaccard_micro", 144 / 256),
    ],
)
def test_each_counter_example_tells_the_mistake_from_the_truth(
    recorded, wrong, its_value, right, the_right_value
):
    values = [recorded("erreurs")(f"erreurs.{name}") for name in (wrong, right)]
    assert values == pytest.approx([its_value, the_right_value])
    assert abs(values[0] - values[1]) > 0.1
