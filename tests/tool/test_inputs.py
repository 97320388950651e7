"""Whatever a unit reads, a change runs it again. Every input goes from 11 to 22."""

import json
import os
import py_compile
import shutil
import sqlite3
import subprocess
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from chiffres.trace import reader as trace
from chiffres.trace import strace
from scratch import Scratch, py, r

pytestmark = pytest.mark.needs_cache

PYTHON = {
    "home_cache": "int((Path.home() / '.cache/hub/n.txt').read_text())",
    "outside": "int(Path('..', 'dehors', 'n.txt').read_text())",
    "linked": "int(Path('d/lien').read_text())",
    "sqlite_uri": "sqlite3.connect('file:d/n.db?mode=ro', uri=True).execute('select * from t').fetchone()[0]",
    "shell": "int(subprocess.check_output('cd d && cat shell.txt', shell=True))",
    "shell_script": "int(subprocess.check_output('cd d && ./tool', shell=True))",
    "flag_in_the_name": "int(open('d/NO_EXCLUSIONS.txt').read())",
    "opened_to_append": "[f.seek(0) or int(f.read()) for f in [open('d/append.txt', 'a+')]][0]",
    "size": "Path('d/size.bin').stat().st_size",
    "shell_glob": "int(subprocess.check_output('ls *.vide | wc -l', shell=True))",
    "package": "__import__('paquet').N",
    "new_module": "__import__('importlib.util').util.find_spec('nouveau') and 22 or 11",
    "variable": "int(os.environ['SEU' + 'IL'])",
    "variable_in_a_script": "int(subprocess.check_output(['sh', 'd/script.sh']))",
    "joblib": "sum(joblib.Parallel(2)(joblib.delayed(lambda n: int(open(n).read()))(n) for n in ['d/worker.txt']))",
    "matplotlibrc": "__import__('matplotlib').rcParams['hist.bins']",
}
R = {
    "r_unz": "scan(unz(file.path('d', 'n.zip'), 'n.txt'), quiet = TRUE)",
    "r_recursive": "length(list.files('g', recursive = TRUE))",
    "r_pipe": "scan(pipe('cat d/pipe.txt'), quiet = TRUE)",
    "r_variable": "as.numeric(Sys.getenv(paste0('SEU', 'IL')))",
    "r_mclapply": "parallel::mclapply(1:2, \\(i) scan('d/fork.txt', quiet = TRUE), mc.cores = 2)[[2]]",
}
IMPORTS = "import os, sqlite3, subprocess\nfrom pathlib import Path\n"


def set_inputs(project, number, monkeypatch):
    texts = ["../dehors/n.txt", "../home/.cache/hub/n.txt", f"d/cible{number}"]
    texts += [
        f"d/{name}.txt" for name in ("shell", "worker", "pipe", "fork", "NO_EXCLUSIONS", "append")
    ]
    project.write(dict.fromkeys(texts, f"{number}\n"))
    project.write({name: "" for n in range(number) for name in (f"g/sous/{n}", f"{n}.vide")})
    project.write({"d/size.bin": "x" * number, "../site/paquet.py": f"N = {number}"})
    project.write({"matplotlibrc": f"hist.bins: {number}", "d/script.sh": "echo $DANS_LE_SCRIPT"})
    project.write({"d/tool": f"#!/bin/sh\necho {number}"})
    (project.root / "d/tool").chmod(0o755)
    project.write({"nouveau.py": ""} if number == 22 else {})
    for name in (*texts, "../site/paquet.py"):
        os.utime(project.root / name, (1e9, 1e9))
    (project.root / "d/lien").unlink(missing_ok=True)
    (project.root / "d/lien").symlink_to(f"cible{number}")
    with zipfile.ZipFile(project.root / "d/n.zip", "w") as archive:
        archive.writestr("n.txt", str(number))
    with sqlite3.connect(project.root / "d/n.db") as base:
        base.executescript(f"drop table if exists t; create table t as select {number}")
    for name in ("SEUIL", "DANS_LE_SCRIPT"):
        monkeypatch.setenv(name, str(number))


def ran(capsys):
    lines = capsys.readouterr().err.splitlines()
    return [line.partition("] ")[2] for line in lines if line.startswith("chiffres: [")]


def test_no_way_of_reading_an_input_leaves_a_stale_number(create, monkeypatch, tmp_path, capsys):
    files = {
        f"{name}.qmd": py(
            f"{IMPORTS}{'import joblib' * (name == 'joblib')}\nrecord('{name}', {code})"
        )
        for name, code in PYTHON.items()
    }
    files |= {f"{name}.qmd": r(f"record('{name}', {code})") for name, code in R.items()}
    project = create(files | {"temoin.qmd": py("import json\nrecord('temoin', len('a'))")})
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PYTHONPATH", f"{os.environ['PYTHONPATH']}:{tmp_path / 'site'}")
    for number in (11, 22):
        set_inputs(project, number, monkeypatch)
        book = project.book()
        assert book.faults == []
        assert {name: book.values.get(name).value for name in PYTHON | R} == dict.fromkeys(
            PYTHON | R, number
        )
        lines = ran(capsys)
    assert not [line for line in lines if "temoin" in line or "each time" in line]

    monkeypatch.setenv("SANS_AUCUN_RAPPORT", "1")
    project.write({"notes.txt": "Texte."})
    project.book()
    assert [line.split()[0] for line in ran(capsys)] == ["shell_glob.qmd"]


def test_a_variable_that_only_compiled_code_reads_is_an_input(create, monkeypatch):
    project = create({"index.qmd": py("import sys\nrecord('n', sys.get_int_max_str_digits())")})
    assert project.book().values.get("n").value == 4300
    monkeypatch.setenv("PYTHONINTMAXSTRDIGITS", "999")
    assert project.book().values.get("n").value == 999


def test_no_variable_and_no_outside_path_reaches_a_committed_file(create, monkeypatch, tmp_path):
    code = "import os, paquet\nrecord('n', len(open('gros').read() + os.environ['JETON']))"
    project = create(
        {"index.qmd": "{{< val n >}}\n\n" + py(code), "gros": "a", "../site/paquet.py": ""},
        chiffres={"optional-data": {"gros": "ask for it"}},
    )
    monkeypatch.setenv("JETON", "mot-de-passe")
    monkeypatch.setenv("PYTHONPATH", f"{os.environ['PYTHONPATH']}:{tmp_path / 'site'}")
    project.accept()
    committed = project.read("chiffres-results/index.python.json")
    assert list(json.loads(committed)["files"]) == ["gros"]
    assert "JETON" not in committed and "paquet" not in committed
    stored = (path for path in project.root.rglob("*") if path.is_file())
    assert not [path for path in stored if b"mot-de-passe" in path.read_bytes()]


def test_chance_and_the_clock_run_each_time_and_a_seed_does_not(create, capsys):
    numpy = "import numpy as np\n"
    chapters = {
        "random": (py("import random\nrandom.random()"), "without a seed, at random.qmd:2"),
        "numpy": (py(numpy + "np.random.rand(); np.random.seed(0)"), "without a seed"),
        "generator": (py(numpy + "seed = None\nnp.random.default_rng(seed).random()"), "without a seed"),
        "none": (py(numpy + "def f(seed=None): return np.random.RandomState(seed).rand()\nf(1), f()"), "without a seed"),
        "pool": (py("import random, multiprocessing as mp\nrandom.seed(1)\ndef f(i): return random.random()\nwith mp.Pool(2) as p: p.map(f, [1])"), "in a forked worker"),
        "r_fork": (r("set.seed(1); x <- parallel::mclapply(1:2, \\(i) runif(1), mc.cores = 2)"), "in a forked worker"),
        "r_streams": (r("set.seed(1, kind = \"L'Ecuyer-CMRG\"); x <- parallel::mclapply(1:2, \\(i) runif(1), mc.cores = 2)"), ""),
        "library": (py("import sys\nsys.path.append('site-packages')\nimport identifiant"), ""),
        "clock": (py("x = 1\nimport aide"), "reads the clock, at clock.qmd:3"),
        "alias": (py("import time as tm\ntm.time()"), "reads the clock, at alias.qmd:3"),
        "magic": (py("%time x = 1"), "reads the clock, at magic.qmd:2"),
        "sql": (py("import sqlite3\nsqlite3.connect(':memory:').execute(\"select date('now')\");"), "at sql.qmd:3"),
        "range": (py("import pandas as pd\nlen(pd.date_range('2020', 'today'))"), "reads the clock, at range.qmd:3"),
        "listed": (py("import pandas as pd\npd.to_datetime(['today'])"), "reads the clock, at listed.qmd:3"),
        "listed_now": (py("import pandas as pd\npd.to_datetime(['now'], utc=True)"), "reads the clock, at listed_now.qmd:3"),
        "compared": (py("import pandas as pd\ndays = pd.to_datetime(['2020'])\ndays < 'now'"), "reads the clock, at compared.qmd:4"),
        "words": (py("import pandas as pd\nx = pd.Series(['then', 'now']) == 'now', pd.Timestamp('2020')"), ""),
        "sql_helper": (py("import base\nbase.jour();"), "reads the clock, at base.py:3"),
        "sql_file": (py("import sqlite3\nsqlite3.connect(':memory:').executescript(open('t.sql').read());"), "reads the clock, at t.sql:2"),
        "no_sql": (py("from random import random, seed\nseed(1)  # then select one\nrandom()"), ""),
        "uncalled": (py("import time\ndef f(): return time.time()\n['then', 'now'], time.gmtime(0)"), ""),
        "r_uncalled": (r("stamp <- function() Sys.Date(); date <- as.Date('2016-05-01')"), ""),
        "date": (py("!date"), "reads the clock"),
        "r_draw": (r("withr::with_seed(1, runif(1))") + r("runif(1); set.seed(1)"), "at r_draw.qmd:6"),
        "r_clock": (r("x <- 1\nbase::Sys.Date()"), "reads the clock, at r_clock.qmd:3"),
        "seeded": (py(numpy + "np.random.seed(0); np.random.rand(), np.random.default_rng(0).random()"), ""),
        "r_seeded": (r("set.seed(1); runif(1); time(Nile)[1]"), ""),
    }  # fmt: skip
    files = {f"{name}.qmd": text for name, (text, _) in chapters.items()}
    files["base.py"] = (
        "import sqlite3\ndef jour():\n    return sqlite3.connect(':memory:').execute(\"select date('now')\")"
    )
    files["t.sql"] = 'create table "t"\n(jour default current_timestamp);'
    files["site-packages/identifiant.py"] = "import random\nID = random.getrandbits(24)"
    project = create(files | {"aide.py": "from datetime import date\nJOUR = date.today()"})
    project.book()
    ran(capsys)
    project.book()
    again = {line.partition(".")[0]: line for line in ran(capsys)}
    assert set(again) == {name for name, (_, cause) in chapters.items() if cause}
    assert all(chapters[name][1] in line for name, line in again.items())


def test_what_comes_from_a_server_is_fetched_each_time(create):
    answers = iter((b"11", b"22"))

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(next(answers))

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        code = f"import http.client\nc = http.client.HTTPConnection('127.0.0.1', {server.server_port})\n"
        project = create(
            {
                "index.qmd": py(
                    code + "c.request('GET', '/')\nrecord('n', int(c.getresponse().read()))"
                )
            }
        )
        assert [project.book().values.get("n").value for _ in range(2)] == [11, 22]
        server.shutdown()


def test_a_build_runs_a_volatile_unit_once(create):
    project = create(
        {
            "index.qmd": "# Un\n\n"
            + py("import time\nopen('.runs', 'a').write('x' * (time.time() > 0));")
        }
    )
    assert project.run("chiffres", "build").returncode == 0
    assert project.read(".runs") == "x"


def test_a_moved_project_keeps_its_cache(create, tmp_path, capsys):
    project = create({"index.qmd": py("open('n').read()") + r("readLines('n')"), "n": "1\n"})
    project.book()
    ran(capsys)
    shutil.copytree(project.root, tmp_path / "copie")
    assert Scratch(tmp_path / "copie").book().faults == []
    assert ran(capsys) == []


@pytest.mark.parametrize("name", ["a b", 'gui"lle>met', "été\\n", "x) = -1 ENOENT"])
def test_the_trace_names_any_file(tmp_path, name):
    (folder := tmp_path / name).mkdir()
    (folder / name).write_text("")
    script = 'cd "$1"; cat "$1"; test -e absent; echo > neuf; mv neuf "$1.2"; cat "$1.2"'
    command = strace.traced(["sh", "-c", script, "sh", name], tmp_path / "log")
    subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    found = trace.TraceReader(tmp_path / "log", tmp_path).read()
    assert {path for path in found.read if path.startswith(str(tmp_path))} == {str(folder / name)}
    assert str(folder / "absent") in found.absent
    assert str(folder / f"{name}.2") in found.written


def test_a_kernel_runs_this_copy_of_the_tool_whatever_else_is_on_the_path(create, monkeypatch):
    project = create({"index.qmd": py("record('a', len('abc'))")})
    project.write({"autre/chiffres/__init__.py": "raise ImportError('another clone')"})
    project.book()
    monkeypatch.setenv("PYTHONPATH", str(project.root / "autre"))
    project.replace("index.qmd", "abc", "abcd")
    assert project.book().values.get("a").value == 4


def test_a_module_edited_within_the_second_is_not_read_from_its_old_bytecode(create):
    project = create({"index.qmd": py("import aide\nrecord('a', aide.A)"), "aide.py": "A = 'old'"})
    module = project.root / "aide.py"
    py_compile.compile(module, invalidation_mode=py_compile.PycInvalidationMode.TIMESTAMP)
    saved = module.stat()
    assert project.book().values.get("a").value == "old"
    project.write({"aide.py": "A = 'new'"})
    os.utime(module, ns=(saved.st_atime_ns, saved.st_mtime_ns))
    assert project.book().values.get("a").value == "new"
