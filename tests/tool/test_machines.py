"""Where a project lies, which terminal starts it, and what the machine lacks."""

import os
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

import pytest

from chiffres.base import processor
from chiffres.gate.checks import check_sources
from chiffres.gate.processors import check_processors
from chiffres.project import versions
from chiffres.trace import footprint, strace
from scratch import CHIFFRES, Scratch, py, r, units_run

READER = py("import glob\nrecord('x', int(open('x.txt').read()) + len(glob.glob('d/*')))")
ANOTHER_TERMINAL = {
    "TERM": "xterm-kitty", "LANG": "fr_FR.UTF-8", "EDITOR": "vim", "DISPLAY": ":7", "LINES": "50",
    "CI": "true", "WINDOWID": "3", "TMUX": "/tmp/tmux-0/default,1,0", "VSCODE_PID": "12",
    "RSTUDIO": "1", "OPENBLAS_CORETYPE": "Nehalem",
}  # fmt: skip


def follows_its_inputs(project):
    assert project.book().values.get("x").value == 11
    project.write({"x.txt": "21"})
    assert project.book().values.get("x").value == 22
    project.write({"d/b": ""})
    assert project.book().values.get("x").value == 23


@pytest.mark.needs_cache
def test_a_project_in_shared_memory_follows_its_inputs():
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        files = {"index.qmd": READER, "x.txt": "10", "d/a": ""}
        follows_its_inputs(Scratch.create(Path(folder).resolve(), files))


@pytest.mark.needs_cache
def test_a_project_among_installed_software_follows_its_inputs(create, tmp_path, monkeypatch):
    monkeypatch.setattr(footprint, "INSTALLED", (*footprint.INSTALLED, str(tmp_path)))
    follows_its_inputs(create({"index.qmd": READER, "x.txt": "10", "d/a": ""}))


@pytest.mark.needs_cache
def test_a_change_to_an_installed_file_runs_its_reader_again(create, tmp_path, monkeypatch):
    monkeypatch.setattr(footprint, "INSTALLED", (*footprint.INSTALLED, str(tmp_path / "usr")))
    project = create({"index.qmd": py("record('x', open('../usr/x.txt').read())")})
    for text in ("a", "bb"):
        project.write({"../usr/x.txt": text})
        assert project.book().values.get("x").value == text


@pytest.mark.needs_cache
def test_a_library_path_counts_only_if_it_leads_to_another_library(
    create, tmp_path, monkeypatch, capsys
):
    library = Path(sys.base_prefix, "lib/libz.so.1")
    project = create({"index.qmd": py("import ctypes\nctypes.CDLL('libessai.so');")})
    project.write({f"../{name}/libessai.so": library.read_bytes() for name in ("a", "b")})
    for folders, runs in (("a", 1), ("ab", 0), ("ba", 1)):
        monkeypatch.setenv("LD_LIBRARY_PATH", ":".join(str(tmp_path / name) for name in folders))
        assert project.book().faults == []
        assert len(units_run(capsys)) == runs


@pytest.mark.needs_cache
def test_a_copied_repository_reads_its_own_data(create, tmp_path):
    project = create({"index.qmd": py("record('x', open('../x.txt').read())"), "../x.txt": "a"})
    project.book()
    copy = Scratch(shutil.copytree(project.root, tmp_path / "next year/book"))
    copy.write({"../x.txt": "b"})
    assert copy.book().values.get("x").value == "b"


@pytest.mark.needs_cache
def test_another_terminal_runs_no_unit_and_renders_no_page(create, tmp_path):
    text = "# Un\n\n" + py("import pandas\nprint(len('ab'))") + r("nrow(cars)")
    project = create({"index.qmd": text}, format={"html": {"minimal": True}})
    project.accept()
    assert project.run("chiffres", "build").returncode == 0
    (tmp_path / "bin").mkdir()
    r_home = subprocess.check_output(["R", "RHOME"], text=True).strip()
    longer = {"PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}", "R_HOME": r_home}
    done = project.run("chiffres", "build", **ANOTHER_TERMINAL | longer)
    assert done.returncode == 0
    assert "running" not in done.stdout and "rendering" not in done.stdout, done.stdout


@pytest.mark.needs_cache
def test_a_variable_or_a_program_that_the_authors_code_asks_for_counts(
    create, monkeypatch, tmp_path
):
    files = {
        "index.qmd": py("import os\nrecord('a', os.environ.get('EDITOR'))"),
        "b.qmd": r("record('b', Sys.getenv('EDITOR'))"),
        "c.qmd": py(
            "import subprocess\nrecord('c', subprocess.check_output(['outil'], text=True))"
        ),
    }
    project = create(files)
    for name in ("vi", "ed"):
        project.write({f"../{name}/outil": f"#!/bin/sh\nprintf {name}"})
        (tmp_path / name / "outil").chmod(0o755)
    for name in ("vi", "ed"):
        monkeypatch.setenv("EDITOR", name)
        monkeypatch.setenv("PATH", str(tmp_path / name), prepend=":")
        values = project.book().values
        assert [values.get(key).value for key in "abc"] == [name] * 3


@pytest.mark.needs_cache
def test_a_page_that_shows_a_terminals_variable_or_has_a_new_resource_is_rendered_again(create):
    project = create(
        {"index.qmd": "# Un\n\nÉditeur {{< env EDITOR >}}.\n", "a.zip": ""},
        project={"type": "book", "resources": ["*.zip"]},
        format={"html": {"minimal": True}},
    )
    for editor in ("vim", "nano"):
        assert project.run("chiffres", "build", EDITOR=editor).returncode == 0
        assert f"Éditeur {editor}" in project.read("_book/index.html")
    project.write({"sub/b.zip": ""})
    assert project.run("chiffres", "build", EDITOR="nano").returncode == 0
    assert (project.root / "_book/sub/b.zip").exists()


def test_no_secret_tried_as_a_path_and_no_machine_path_is_committed(create, monkeypatch):
    code = "import os\nos.path.exists(os.environ['JETON'])\nrecord('n', len(open('gros').read()))"
    failing = py("import json, aide\njson.loads('{', object_hook=aide.f)", error="true")
    failing += py("import pandas\npandas.read_csv('absent')", error="true") + py(
        "aide.f(0)", error="true"
    )
    project = create(
        {
            "index.qmd": "{{< val n >}}\n\n" + py(code) + failing,
            "gros": "a",
            "aide.py": "def f(x): 1 / x",
        },
        chiffres={"optional-data": {"gros": "ask for it"}},
    )
    monkeypatch.setenv("JETON", "madeUpT0ken.abc")
    project.accept()
    committed = project.read("chiffres-results/index.python.json")
    assert "json/decoder.py" in committed and "pandas/io/" in committed and "aide.py" in committed
    assert not [text for text in ("madeUp", "lib/python", project.root.name) if text in committed]


def test_without_strace_or_proc_the_tool_says_that_it_has_no_cache(create, monkeypatch, capsys):
    """Stand-ins: no strace is found, and the kernels' Python cannot list or examine /proc."""
    hide_proc = """
import os
def hiding(function):
    def hidden(path=".", *arguments, **keywords):
        if str(path).startswith("/proc"):
            raise FileNotFoundError(2, "No such file or directory", str(path))
        return function(path, *arguments, **keywords)
    return hidden
os.listdir, os.scandir, os.stat = map(hiding, (os.listdir, os.scandir, os.stat))
"""
    reader = py("import os\nrecord('n', int(open('n').read()) + os.path.exists('/proc/self'))")
    writer = r("cat(2 * scan('m', quiet = TRUE), file = 'n')")
    project = create(
        {"index.qmd": writer + reader, "m": "1", "../site/sitecustomize.py": hide_proc}
    )
    monkeypatch.setenv("PYTHONPATH", str(project.root.parent / "site"), prepend=":")
    monkeypatch.setattr(strace, "_program", lambda: None)
    strace.why_untraced.cache_clear()
    try:
        assert project.book().values.get("n").value == 2
        project.write({"m": "2"})
        assert project.book().values.get("n").value == 4
    finally:
        strace.why_untraced.cache_clear()
    assert capsys.readouterr().err.count("no cache: strace is not installed") == 2


@pytest.mark.needs_cache
def test_an_old_strace_is_named(tmp_path, monkeypatch):
    (program := tmp_path / "strace").write_text('#!/bin/sh\necho "strace -- version 4.21"; exit 1')
    program.chmod(0o755)
    monkeypatch.setattr(strace, "_program", lambda: str(program))
    assert strace.why_untraced.__wrapped__() == "strace is version 4.21, and 5.6 or later is needed"


@pytest.mark.parametrize(
    ("package", "old", "message"),
    [("r:base", "4.2.3", "R 4.3 or later"), ("rpy2", "3.5.17", "rpy2 3.6 or later")],
)
def test_an_old_r_or_rpy2_is_named(create, monkeypatch, package, old, message):
    real = versions.Versions.version
    monkeypatch.setattr(
        versions.Versions,
        "version",
        lambda self, name: old if name == package else real(self, name),
    )
    (fault,) = create({"index.qmd": r("1")}).book().faults
    assert message in fault.message and old in fault.message


@pytest.mark.parametrize(("version", "notices"), [("1.10.18", 0), ("1.11.2", 1)])
def test_a_later_quarto_gets_a_notice(create, version, notices):
    book = create({"index.qmd": "Texte."}).book()
    book.project.quarto.project["version"] = version
    report = check_sources(book)
    assert (report.findings, len(report.notices)) == ([], notices)


def test_the_echo_of_a_drawing_call_is_dropped_whatever_the_quarto(create):
    plot = "import matplotlib.pyplot as plt\n"
    project = create(
        {
            "index.qmd": py(plot + "plt.title('a')")
            + py("plt.boxplot([1, 2])")
            + py("plt.plot([1])\n7 * 6")
        }
    )
    woven = project.woven()
    assert "Text(" not in woven and "Line2D" not in woven and "42" in woven


@pytest.mark.skipif(not processor.can_imitate("Haswell"), reason="needs x86_64 with AVX2")
def test_a_number_that_depends_on_the_processor_is_found(create, monkeypatch):
    code = """
    import hashlib, numpy as np
    a = np.random.default_rng(0).normal(size=(50, 50))
    record('bits', hashlib.sha256((a @ a @ a).tobytes()).hexdigest())
    record('total', (a @ a @ a).sum())
    """
    project = create({"index.qmd": "{{< val bits >}} {{< val total dec2 >}}\n\n" + py(code)})
    project.accept()
    shutil.rmtree(project.root / ".chiffres/cache")
    monkeypatch.setenv("OPENBLAS_CORETYPE", "Nehalem")
    assert project.findings() == []
    messages = [finding.message for finding in check_processors(project.book()).findings]
    assert any(message.startswith("on Nehalem, 'bits") for message in messages)
    assert not any("total" in message for message in messages)


@pytest.mark.skipif(not processor.can_imitate("Haswell"), reason="needs AVX2")
def test_a_long_product_is_summed_in_the_blocks_of_every_other_machine():
    """Haswell's blocks hold 256 terms. With the cache of a Zen 4 or 5 they would hold 512."""
    code = (
        "import numpy as np; a = np.random.default_rng(0).normal(size=(64, 1024)); b = a.T.copy();"
        "blocks = sum(a[:, i : i + 256] @ b[i : i + 256] for i in range(0, 1024, 256));"
        "assert (a @ b == blocks).all()"
    )
    variables = processor.variables_for("Haswell", version("numpy")) | {"OMP_NUM_THREADS": "1"}
    subprocess.run([sys.executable, "-c", code], env=variables, check=True)


@pytest.mark.skipif(not processor.can_imitate("Haswell"), reason="needs AVX2")
@pytest.mark.parametrize(("name", "off"), [("Haswell", "X86_V4"), ("Nehalem", "X86_V3")])
def test_a_numpy_that_warns_of_unknown_features_is_given_none(name, off):
    """Before 2.6 the warning is an ImportWarning, which only -W shows."""
    code = f"from numpy._core._multiarray_umath import __cpu_features__ as f; assert not f['{off}']"
    command = [sys.executable, "-W", "error", "-c", code]
    subprocess.run(command, env=processor.variables_for(name, "2.6.0"), check=True)


def test_accents_in_a_path_and_a_title_work_under_a_locale_that_is_not_utf_8(tmp_path):
    page = "---\ntitle: Été\n---\n" + py("record('élèves', len('ab'))") + "{{< val élèves >}}\n"
    project = Scratch.create(tmp_path / "un été", {"index.qmd": page})
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    accepted = project.run("chiffres", "accept", **ascii_only)
    assert accepted.returncode == 0, accepted.stdout
    assert '"élèves int": "2"' in project.read("chiffres.lock")


def test_the_version_is_printed():
    assert subprocess.check_output([*CHIFFRES, "--version"], text=True).startswith("chiffres 0.")
