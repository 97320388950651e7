import json

import pytest

from chiffres.run.results import Result
from scratch import py, r

RESULTS = "chiffres-results/index.python.json"


@pytest.fixture
def project(create):
    chapter = "{{< val n >}}\n\n" + py("record('n', len(open('gros.csv').read()))")
    project = create(
        {"index.qmd": chapter, "gros.csv": "abc"},
        chiffres={"optional-data": {"gros.csv": "ask for it"}},
    )
    project.accept()
    return project


def without_data(project):
    (project.root / "gros.csv").unlink()
    project.forget()
    return project.run("chiffres", "check", "--sources")


def test_without_the_data_the_committed_results_serve_and_the_build_says_so(project):
    project.replace("index.qmd", "{{<", "Prose neuve : {{<")
    project.write({RESULTS: project.read(RESULTS).replace("\n", "\r\n")})
    check = without_data(project)
    assert check.returncode == 0
    assert "index.qmd was not recomputed (gros.csv is missing)" in check.stdout


def test_a_build_without_the_data_ignores_what_other_data_left_in_the_cache(project):
    project.write({"gros.csv": "abcdef"})
    assert project.findings("drift")
    (project.root / "gros.csv").unlink()
    build = project.run("chiffres", "build")
    assert build.returncode == 0, build.stdout


@pytest.mark.parametrize(
    ("file", "old", "new", "causes"),
    [
        ("index.qmd", "len(", "1 + len(", ["its chunks changed", "ask for it"]),
        (RESULTS, '"value": 3', '"value": 4', ["edited or damaged"]),
        (RESULTS, '"format": 2', '"format": 3', ["it has format 3"]),
    ],
)
def test_without_the_data_results_that_no_longer_hold_stop_the_build(
    project, file, old, new, causes
):
    project.replace(file, old, new)
    check = without_data(project)
    assert check.returncode == 1
    assert all(cause in check.stdout for cause in causes)


def test_with_neither_data_nor_results_the_build_says_where_to_get_the_file(project):
    (project.root / RESULTS).unlink()
    assert "ask for it" in without_data(project).stdout


def test_outdated_committed_results_are_a_finding_and_are_rewritten_byte_for_byte(project):
    first = project.read(RESULTS)
    project.replace("index.qmd", "len(", "0 + len(")
    assert [finding.kind for finding in project.findings()] == ["stale"]
    project.accept()
    assert project.findings() == []
    project.replace("index.qmd", "0 + len(", "len(")
    project.forget()
    project.accept()
    assert project.read(RESULTS) == first


def test_a_fresh_run_that_prints_something_else_is_a_finding(create, monkeypatch):
    code = "import os\nprint(open('gros.csv').read() * int(os.environ['K']))"
    project = create(
        {"index.qmd": py(code), "gros.csv": "a"}, chiffres={"optional-data": {"gros.csv": "ask"}}
    )
    monkeypatch.setenv("K", "1")
    project.accept()
    monkeypatch.setenv("K", "2")
    (finding,) = project.findings("stale")
    assert "index.qmd:2:1 shows something else" in finding.message


def test_neither_a_comment_in_a_helper_nor_the_kernels_plumbing_needs_the_data(create):
    chapter = py("import aide\nopen('gros.csv').read() * aide.N") + r(
        "source('aide.R')\nfile.size('gros.csv') * n; invisible(readLines('gros.csv'))"
    )
    files = {"index.qmd": chapter, "gros.csv": "a\n", "aide.py": "N = 2\n", "aide.R": "n <- 2\n"}
    project = create(files, chiffres={"optional-data": {"gros.csv": "ask for it"}})
    project.accept()
    assert json.loads(project.read(RESULTS))["packages"].keys() == {"python"}
    project.write(
        {"aide.py": "# Note.\nN = (2)  # deux\n", "aide.R": "# Note.\n\nn  <- 2 # deux\n"}
    )
    assert without_data(project).returncode == 0
    project.write({"aide.py": "N = 3\n", "aide.R": "n <- 3\n"})
    assert [finding.kind for finding in project.findings()] == ["stale", "stale"]


def test_accept_deletes_only_the_results_that_it_could_compute_again(project):
    chapter, data = project.read("index.qmd"), project.read("gros.csv")
    without_data(project)
    project.write({"index.qmd": f"<!--\n{chapter}-->\n"})
    project.accept()
    assert (project.root / RESULTS).exists()
    project.write({"gros.csv": data})
    project.accept()
    assert not (project.root / RESULTS).exists()


def test_committed_results_that_are_missing_or_hold_other_values_are_findings(project):
    committed = json.loads(project.read(RESULTS))
    del committed["format"], committed["checksum"]
    (event,) = (event for events in committed["steps"] for event in events)
    event["value"] += 1
    project.write({RESULTS: Result(**committed).dump()})
    (finding,) = project.findings()
    assert finding.message.endswith("outdated: index.qmd:4:1 gives other values")
    (project.root / RESULTS).unlink()
    (finding,) = project.findings()
    assert finding.message == "the committed results of index.qmd (python) are missing"
