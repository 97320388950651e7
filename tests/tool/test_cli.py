import json

from scratch import py


def test_findings_come_as_json_and_as_github_annotations(create):
    project = create({"index.qmd": 'Soit 12 %.\n\nEt [1912]{.fact source="histoire"}, 3.'})
    report = json.loads(project.run("chiffres", "check", "--sources", "--format", "json").stdout)
    assert [(f["file"], f["line"], f["col"], f["kind"]) for f in report["findings"]] == [
        ("index.qmd", 1, 6, "typed"),
        ("index.qmd", 3, 37, "typed"),
    ]
    assert report["counts"]["marked facts"] == 1
    github = project.run("chiffres", "check", "--sources", "--format", "github").stdout
    assert github.startswith(
        "::error file=index.qmd,line=1,col=6,title=typed::typed number '12 %25'%0A"
    )


def test_explain_shows_the_value_its_chunk_and_its_quotes(create):
    files = {
        "index.qmd": "Soit {{< val x pct0 >}}.",
        "b.qmd": py("record('x', len('a') / 4)", label="quart"),
    }
    output = create(files).run("chiffres", "explain", "x").stdout
    assert "x = 0.25 (python)\n  made at b.qmd:3, in the chunk quart\n  > | record(" in output
    assert "quoted as 25\u202f% at index.qmd:1:6" in output


def test_scan_executes_nothing_and_accepts_knitr_chapters(create):
    text = (
        "```{r a, echo=FALSE}\nfile.create('ran') # 12\n```\n\nSoit `r round(x, 2)` et non 0,88.\n"
    )
    project = create({"index.qmd": text})
    scan = project.run("chiffres", "scan", "index.qmd")
    assert scan.returncode == 1
    assert scan.stdout.startswith("index.qmd:5:29: typed number '0,88'")
    assert "1 finding (1 file)" in scan.stdout and not (project.root / "ran").exists()


def test_a_number_that_reaches_a_figure_through_a_helper_is_found(create):
    helper = "import matplotlib.pyplot as plt\n\ndef dessiner(mots):\n    plt.title(mots)\n"
    code = "from aide import dessiner\ndessiner('Score de 79 %')"
    (finding,) = create({"index.qmd": py(code, echo="false"), "aide.py": helper}).findings()
    assert (str(finding.place), finding.kind) == ("index.qmd:4:20", "typed")


def test_a_bad_argument_or_setting_is_named_in_the_format_asked_for(create):
    project = create({"index.qmd": "Texte."}, chiffres={"jobs": -1})
    report = json.loads(project.run("chiffres", "seeds", "--format", "json").stdout)
    assert [f["message"] for f in report["findings"]] == [
        "the setting 'jobs' takes a whole number, 1 or more"
    ]
    refused = project.run("chiffres", "scan", "--lang", "zz", "index.qmd")
    assert refused.returncode == 2 and "'zz' is not one of 'fr', 'en'" in refused.stdout


def test_a_book_that_still_sets_watch_is_told_to_delete_it(create):
    project = create({"index.qmd": "Texte.\n"}, chiffres={"watch": ["theme"]})
    check = project.run("chiffres", "check", "--sources")
    line = project.read("_quarto.yml").split("\n").index("  watch:") + 1
    assert check.returncode == 1
    assert check.stdout.startswith(f"_quarto.yml:{line}:3: the setting 'watch' was removed")
    assert "fix: delete it" in check.stdout


def test_a_setting_that_is_true_or_false_may_be_false(create):
    text = py("x = 1234.8 * len('a')", record="[x: int]") + "{{< val .x >}}\n"
    project = create({"index.qmd": text}, chiffres={"hide-unrounded": False})
    (quotation,) = project.book().quotations.values()
    assert quotation.origin["exact"] == "1234.8"
    project.replace("_quarto.yml", "hide-unrounded: false", "hide-unrounded: non")
    refused = project.run("chiffres", "check", "--sources")
    assert "the setting 'hide-unrounded' takes true or false" in refused.stdout
