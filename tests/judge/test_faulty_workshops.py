"""A faulty workshop stops every command with its place, and answers are kept while they hold."""

from types import SimpleNamespace

import pytest

from chiffres import BookError, Memos
from cours.workshops import prepare, trials

ROOT = trials.HERE.parents[2]
NAME = "chapters/apprendre.qmd"


@pytest.fixture
def prepared(tmp_path):
    """Calls the hook on a book of this one chapter, after each edit (right, wrong) to it."""

    def after(*edits):
        text = (ROOT / NAME).read_text(encoding="utf-8")
        for right, wrong in edits:
            assert text.count(right) == 1
            text = text.replace(right, wrong)
        (tmp_path / "a.qmd").write_text(text, encoding="utf-8")
        state, memos = tmp_path / "state", Memos(tmp_path / "memos")
        prepare(SimpleNamespace(root=tmp_path, chapters=["a.qmd"], state_dir=state, memos=memos))

    return after


@pytest.mark.parametrize(
    ("right", "wrong", "message", "line"),
    [
        (" #apprendre-atelier-baseline", "", "needs an identifier", ".atelier"),
        (" #apprendre-atelier-baseline", " #nouveau", "has no generator", ".atelier"),
        (
            "label: apprendre-atelier-baseline-r\n",
            "label: r\n#apprendre-atelier-baseline\n",
            "used twice",
            ".atelier",
        ),
        (
            'baseline niveau="facile" title="Écrire',
            'baseline title="Écrire',
            "needs niveau",
            ".atelier",
        ),
        ("```r\nnoter", "```bash\nnoter", "one starter listing in R", ".atelier"),
        ("    # Votre code\n", "", "hold the comment", "import numpy"),
        ("{.indices}", "{.conseils}", "a list of hints", ".atelier"),
        ("{.indices}\n", "{.indices}\nDeux indices.\n\n", "outside its list", "Deux indices"),
        ("- Vous prédisez toujours", "* Vous prédisez toujours", "outside its list", "* Vous"),
        ("`>=`\n:::\n:::::\n", "`>=`\n:::\n\n::: {.atelier #b}\n", "opens inside another", "#b"),
        ("#| record: [essais_baseline]\n", "", "records one variable", "```{python}"),
        ("essais_baseline <- list(", "autres <- list(", "must end on the list", "```{r}"),
        ("    noter_baseline([1, 1, 0]", "    max([1, 1, 0]", "case 2 does not call", "essais_"),
        (
            "    noter_baseline([1, 1, 0]",
            "    noter_baseline([1, 1, 0",
            "cannot read the case",
            "```{python}",
        ),
        ("`y_test ==` →", "`y_val ==` →", "stands 0 times in the Python solution", "y_val"),
        ("`y_test ==` →", "`y_test` →", "times in the Python solution", "`y_test` →"),
        ("`y_test ==` →", "`y_test ==` ->", "cannot read this mistake", "->"),
        ("  - R : `mean(y_app)` → `mean(y_test)`\n", "", "changes nothing in R", "Vous cherchez"),
        (
            ",\n  noter_baseline(c(0, 1, 1, 0), c(0, 0, 0, 1, 1))",
            "",
            "4 cases in Python, and 3",
            ".atelier",
        ),
        # These are found by running the code.
        ("    # Votre code\n", "    # Votre code\n    (\n", "starter does not run", ".atelier"),
        (
            "> 0.5 else 0",
            "> 0.5 else 0 // (len(y_app) - 1)",
            "must give finite numbers",
            "```{python}",
        ),
        (
            "→ `y_app ==`",
            "→ `1 * y_test ==`",
            "no case tells this mistake from the solution",
            "Vous mesurez",
        ),
        ("→ `y_app ==`", "→ `y_val ==`", "fails on every case", "Vous mesurez"),
        # The four examples agree, and a generated case does not.
        (
            "if (mean(y_app) > 0.5) 1",
            "if (mean(y_app) > 0.5 && sum(y_app) != 1) 1",
            "in Python, and",
            ".atelier",
        ),
    ],
)
def test_a_faulty_workshop_is_refused_with_its_place(
    prepared, tmp_path, right, wrong, message, line
):
    with pytest.raises(BookError) as error:
        prepared((right, wrong))
    assert message in error.value.finding.message
    lines = (tmp_path / "a.qmd").read_text(encoding="utf-8").split("\n")
    assert line in lines[error.value.finding.place.line - 1]


def test_answers_are_computed_again_only_when_the_code_or_their_file_changes(
    prepared, tmp_path, capsys
):
    def computes(*edits):
        prepared(*edits)
        return "computing" in capsys.readouterr().err

    file = tmp_path / "state/essais/apprendre-atelier-baseline.r.json"
    assert computes()
    first = file.read_bytes()
    assert not computes(("Vous prédisez toujours", "Vous annoncez toujours"))
    file.write_text("{}")
    assert computes()
    assert file.read_bytes() == first
    assert computes(("`y_test == 0`", "`y_test == 1`"))
    assert file.read_bytes() != first
