"""Each mistake in a source is reported with its place and its cause."""

import pytest

from scratch import py

ONE = py("x = len('a')\nt = 'a$b' * x", record="[x, t]")
GRID = "+-----+\n| {{< val .x >}} |\n+-----+\n"
# By chapter: its text, the line of the finding, and words of its message.
CASES = {
    "label": (py("1;", label="a") + py("2;", label="a"), 6, "the label 'a' is already used"),
    "language": (ONE + "{{< val .x r >}}", 7, "'language.x' is not recorded in r"),
    "math": (ONE + "$x = {{< val .t >}}$", 7, "holds '$', which would not stay text here"),
    "grid": (ONE + GRID, 8, "would break the columns of a grid table"),
    "name": (py("record('a b', len('a'))"), 2, "'a b' is not a valid name"),
    "count": (py("x = 1 / len('ab')", record="[x]") + "{{< val .x int >}}", 6, "is not a count"),
    "p_value": (ONE + "{{< val .x * 2 p3 >}}", 7, "is for a probability"),
    "differs": (py("x = len('a')", record="[x]", differs="true"), 3, "must give the reason"),
    "tolerance": (py("x = len('a')", record="[x ± 0.1]"), 2, "cannot read 'x ± 0.1'"),
    "given": (py("x = abs(2)", given="[k = 3]"), 2, "this chunk does not hold 3"),
    "not_run": (
        "---\nexecute: {eval: false}\n---\n\n" + py("k = 3\nabs(k)", given="[k]"),
        6,
        "this chunk is not run",
    ),
    "front": ("---\ngiven: 3\n---\n", 2, "'given' must hold 'name: number' lines"),
    "server": ("---\nserver: shiny\n---\n\n" + py("1;"), 1, "a page with a server"),
    "lang": ("---\nlang: en\n---\n\n{{< val math.x >}}", 1, "this chapter's lang is en"),
}


def test_each_mistake_in_a_chapter_is_named(create):
    project = create({f"{name}.qmd": text for name, (text, _, _) in CASES.items()})
    found = [(f.place.file, f.place.line, f.message) for f in project.book().faults]
    for name, (_, line, cause) in CASES.items():
        own = [each[1:] for each in found if each[0] == f"{name}.qmd"]
        assert any(at == line and cause in message for at, message in own), (name, own)


def test_a_work_that_is_not_in_the_bibliography_is_named(create):
    files = {"index.qmd": "Voir [@alpha] et [@alpah].\n", "a.bib": "@book{alpha, title={A}}"}
    (finding,) = create(files, bibliography="a.bib").findings()
    assert finding.message == "@alpah is not in the bibliography (did you mean alpha?)"


def test_a_number_typed_in_the_configuration_is_found_there(create):
    project = create({"index.qmd": "Texte.\n"})
    project.replace("_quarto.yml", "  author:", "  subtitle: Juste à 80 %\n  author:")
    (finding,) = project.findings()
    line = project.read("_quarto.yml").split("\n")[finding.place.line - 1]
    assert (finding.place.file, line[finding.place.col - 1 :]) == ("_quarto.yml", "80 %")


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"chiffres": {"job": 1}}, "unknown chiffres setting 'job' (did you mean jobs?)"),
        ({"chiffres": "oui"}, "'chiffres' must hold 'key: value' lines"),
    ],
)
def test_a_mistake_in_the_settings_is_named(create, config, cause):
    check = create({"index.qmd": "Texte.\n"}, **config).run("chiffres", "check", "--sources")
    assert check.returncode == 1 and cause in check.stdout
