import os
import shutil

import psutil
import pytest

from chiffres.base.files import write_if_changed
from scratch import py, r

PAUSE = "import subprocess\nopen('pid', 'w').write(str(subprocess.Popen(['sleep', '600']).pid))\n"


def is_running(pid):
    return psutil.pid_exists(pid) and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE


def test_each_failure_names_its_file_and_line_in_one_run(create):
    cases = {
        "error": (py("def f():\n    return 1 / 0\nf()", label="x"), 6, "ZeroDivisionError"),
        "syntax": (py("x = 1\nx +"), 5, "SyntaxError"),
        "warning": (py("import warnings\nwarnings.warn('hum')"), 5, "unexpected UserWarning: hum"),
        "nan": (py("x = 1\nrecord('a', float('nan') * x)"), 5, "cannot record 'a'"),
        "object": (py("record('b', len)"), 4, "not builtin_function"),
        "twice": (py("x = len('')\nrecord('c', x)\nrecord('c', x)"), 6, "first at twice.qmd:5"),
        "inline": ("Soit\n`{python} inconnu`.", 4, "NameError"),
        "no_figure": (py("x = 1", label="fig-a"), 3, "drew nothing"),
        "r_error": (r("x <- 1\n\nstop('non')"), 6, "Error: non"),
        "r_syntax": (r("x <- 1\nx y"), 5, "unexpected symbol"),
        "r_warning": (r("x <- 1\nas.numeric('a')"), 5, "NAs introduced"),
        "r_infinite": (r("x <- nchar('')\nrecord('d', 1 / x)"), 5, "must be finite"),
    }
    project = create({f"{name}.qmd": f"# Titre\n\n{text}" for name, (text, _, _) in cases.items()})
    faults = {fault.place.file: fault for fault in project.book().faults}
    assert len(faults) == len(cases)
    for name, (_, line, cause) in cases.items():
        fault = faults[f"{name}.qmd"]
        assert (fault.place.line, cause in fault.message) == (line, True), fault


@pytest.mark.parametrize(
    ("ending", "options", "cause"),
    [
        ("import os; os.abort()", {}, "the kernel died"),
        ("exit()", {}, "the kernel died"),
        ("while True: pass", {"timeout": 2}, "past its limit of 2 s"),
        ("while True: print('x' * 10_000, flush=True)", {}, "more than the limit"),
    ],
)
def test_a_crash_or_a_runaway_chunk_stops_and_leaves_no_process(create, ending, options, cause):
    project = create({"index.qmd": "# Un\n\n" + py(PAUSE + ending, **options)})
    (fault,) = project.book().faults
    assert cause in fault.message
    assert (fault.place.file, fault.place.line) == ("index.qmd", 4 + len(options))
    assert not is_running(int(project.read("pid")))
    assert not [
        p for p in psutil.Process().children() if "chiffres.kernel" in " ".join(p.cmdline())
    ]


def test_r_past_its_time_limit_is_stopped(create):
    (fault,) = create({"index.qmd": r("repeat {}", timeout=1)}).book().faults
    assert "past its limit" in fault.message


@pytest.mark.parametrize(
    ("files", "config", "place", "cause"),
    [
        ({"a.qmd": py("1", echo="true", fig_cpa="a")}, {}, "a.qmd:3:4", "did you mean fig-cap"),
        ({"a.qmd": "```{r a, fig.widht=3}\n1\n```"}, {}, "a.qmd:1:20", "did you mean fig-width"),
        (
            {"a.qmd": "---\nexecute:\n  ehco: true\n---\n" + py("1")},
            {},
            "a.qmd:3:3",
            "did you mean echo",
        ),
        ({"a.qmd": py("1", eval="!expr x")}, {}, "a.qmd:2:4", "is R code"),
        ({"a.qmd": r("knitr::knit_exit()") + r("1")}, {}, "a.qmd:2:1", "knitr stopped here"),
        ({"a.qmd": "x"}, {"book": {"chapters": ["b.qmd"]}}, "_quarto.yml:", "b.qmd"),
        ({"a.qmd": py("1", ecko="true")}, {}, "a.qmd:2:4", "did you mean echo"),
        ({"a.qmd": py("1", echo="no")}, {}, "a.qmd:2:4", "must be true, false or"),
        ({"a.qmd": py("1", fig_cap="a: b")}, {}, "a.qmd:2:1", "bad YAML"),
        ({"a.qmd": "```{julia}\n1\n```\n" + py("1")}, {}, "a.qmd:1:1", "nothing runs"),
        ({"a.qmd": "```{r}\n1\n"}, {}, "a.qmd:1:1", "never closed"),
        ({"a.qmd": "x"}, {"lang": "zz"}, "_quarto.yml:", "unknown language"),
        ({"a.qmd": "\nSoit {{< val nul >}}"}, {}, "a.qmd:2:6", "unknown value 'nul'"),
        ({"a.qmd": "{{< include _b.qmd >}}"}, {}, "a.qmd:1:1", "no file _b.qmd"),
        ({"a.qmd": "{{< include a.qmd >}}"}, {}, "a.qmd:1:1", "includes itself"),
        ({"a.qmd": "x\nété".encode("latin-1")}, {}, "a.qmd:2:1", "not UTF-8"),
        ({"a.qmd": "x" * 5_000_001}, {}, "a.qmd:1:1", "limit of 5 MB"),
        ({"a.qmd": "---\ngiven:\n  a: 3\n---\n"}, {}, "a.qmd:3:3", "no chunk uses"),
        ({"a.qmd": py("x = {{< val b >}}")}, {}, "a.qmd:2:5", "a quote inside code"),
        ({"a.qmd": 'Un [a]{.clam if="a > 1"}'}, {}, "a.qmd:1:7", "looks like a quote or a mark"),
        ({"a.qmd": "Un {{< value a >}}"}, {}, "a.qmd:1:4", "looks like a quote or a mark"),
        ({"a.qmd": "```{ r }\n\n#| eval: false\n```"}, {}, "a.qmd:3:1", "after a blank line"),
        ({"a.qmd": "---\nlang: en\n---\n`{r} x`"}, {}, "a.qmd:1:1", "lang is en"),
        ({"a.qmd": "---\ngiven:\n  a: 1:30\n---\n"}, {}, "a.qmd:3:3", "finite number"),
        ({"a.qmd": "x"}, {"chiffres": {"setup": {"R": "1"}}}, "_quarto.yml:", "'setup' takes"),
        (
            {"a.qmd": "x"},
            {"chiffres": {"hooks": {"prepare": "a:b"}}},
            "_quarto.yml:",
            "cannot load",
        ),
        ({"a.qmd": "Voir @fig-rien."}, {}, "a.qmd:1:6", "broken reference"),
    ],
    ids=lambda case: case if isinstance(case, str) else "",
)
def test_bad_input_is_refused_with_its_place_and_cause(create, files, config, place, cause):
    check = create(files, **config).run("chiffres", "check", "--sources")
    assert check.returncode == 1
    lines = [
        line for line in check.stdout.splitlines() if not line.startswith(("chiffres:", "notice:"))
    ]
    assert lines[0].startswith(place) and cause in lines[0], check.stdout


def test_a_tab_in_yaml_is_named_as_the_cause(create):
    (fault,) = create({"index.qmd": "---\ntitle: Été\nexecute:\n\techo: true\n---\n"}).book().faults
    assert fault.place.line == 4 and "not with a tab" in fault.fix


def test_r_that_prints_without_end_is_stopped_at_the_limit(create):
    (fault,) = (
        create({"index.qmd": r("repeat cat(strrep('x', 80), '\\n')", timeout=60)}).book().faults
    )
    assert "more than the limit" in fault.message


def test_accidents_get_a_message_and_no_traceback(create, tmp_path):
    formats = {"html": {"minimal": True}, "typst": "default"}
    project = create(
        {"index.qmd": "# Un\n\n" + py("1 + 1")}, format=formats, chiffres={"render-aside": "typst"}
    )
    (project.root / ".#index.qmd").symlink_to("moi@poste.123")
    (long := tmp_path / ("long" * 40)).mkdir()
    assert (build := project.run("chiffres", "build", TMPDIR=str(long))).returncode == 0, (
        build.stdout
    )

    shutil.rmtree(project.root / ".chiffres/cache")
    project.write({".chiffres/cache": "in the way"})
    check = project.run("chiffres", "check")
    assert check.returncode == 1 and "Traceback" not in check.stdout
    assert ".chiffres/cache" in check.stdout and "cannot use this file" in check.stdout


def test_a_full_disk_leaves_the_old_file_and_no_draft(tmp_path):
    (tmp_path / "lock").write_text("old")
    (tmp_path / f".lock.{os.getpid()}.tmp").symlink_to("/dev/full")
    with pytest.raises(OSError, match=r"No space left.*/lock'"):
        write_if_changed(tmp_path / "lock", "new")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"lock": "old"}


@pytest.mark.parametrize("opening", ["~~~ important ~~~", "```", "<script>"])
def test_what_pandoc_reads_as_prose_is_checked(create, opening):
    (finding,) = create({"index.qmd": f"{opening}\n\nSoit `a` et 12 %.\n"}).findings()
    assert (finding.kind, finding.place.line) == ("typed", 3)


def test_a_file_that_quarto_does_not_render_and_an_empty_folder_are_named_as_such(create):
    project = create({"index.qmd": ""})
    project.write({"indes.qmd": "", "vide/a.txt": ""})
    assert (
        "Quarto does not render this file" in project.run("chiffres", "check", "indes.qmd").stdout
    )
    assert "no .qmd" in project.run("chiffres", "scan", "vide").stdout
