"""An edit resumes from a checkpoint, and must give what a run from the top gives."""

import json
import os
import random
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress

import psutil
import pytest

from chiffres.project.configuration import Project
from chiffres.run.resume import checkpoints, keeper, resident
from scratch import CHIFFRES, Scratch, chunk, py, r, wait_until

PYTHON_START = """
import decimal, os, pathlib, random, subprocess, tempfile, threading
import numpy as np
from IPython.display import display
random.seed(1)
np.random.seed(2)
generator, total = np.random.default_rng(3), 0
rows = open("rows.txt", "rb", buffering=0)
temporary = pathlib.Path(tempfile.gettempdir(), "note")
shown = display("first", display_id=True)
"""
# Each may stand anywhere, and shows or changes some state. N is what an edit changes.
PYTHON_CHUNKS = [
    "print(random.random(), np.random.rand(), generator.integers(99, size=N))",
    "total += N\nrecord(f'total{len(In)}', total)",
    "print(rows.read(N))",
    "_ = pathlib.Path('made.txt').write_text(str(total + N))",
    "print(pathlib.Path('made.txt').read_text() * N)",
    "with temporary.open('a') as file:\n    file.write('N')\nprint(temporary.read_text())",
    "shown.update(total + N)",
    "decimal.getcontext().prec += N\nprint(decimal.Decimal(1) / 3)",
    "subprocess.run(['echo', 'N']);",
    "log = open('log.txt', 'w')\nlog.write('N')\nlog.flush()",
    "if 'log' in dir():\n    log.write('N')\n    log.close()\n    del log\n    print(open('log.txt').read())",
    "from concurrent.futures import ThreadPoolExecutor\npool = ThreadPoolExecutor(1)\npool.submit(abs, N).result()",
    "if 'pool' in dir():\n    print(pool.submit(abs, -N).result(timeout=5))\n    pool.shutdown()\n    del pool",
]
R_START = """
set.seed(1)
total <- 0
rows <- file("rows.txt", "rb")
temporary <- file.path(tempdir(), "note")
"""
R_CHUNKS = [
    "runif(N)",
    "total <- total + N\nrecord(sub('.*-', 'total', knitr::opts_current$get('label')), total)",
    "rawToChar(readBin(rows, 'raw', N))",
    "writeLines(as.character(total + N), 'made.txt')",
    "rep(readLines('made.txt'), N)",
    "cat('N\\n', file = temporary, append = TRUE)\nreadLines(temporary)",
    "plot(seq_len(N))",
    "knitr::opts_chunk$set(comment = 'N>')\ntotal",
    "log <- file('log.txt', 'w')\nwriteLines('N', log)\nflush(log)",
    "if (!is.function(log)) {\n  writeLines('N', log)\n  close(log)\n  rm(log)\n  readLines('log.txt')\n}",
    "unlist(parallel::mclapply(1:2, \\(i) i + N + total, mc.cores = 2))",
]
LANGUAGES = {
    "python": (PYTHON_START + "_ = pathlib.Path('made.txt').write_text('0')", PYTHON_CHUNKS),
    "r": (R_START + "writeLines('0', 'made.txt')", R_CHUNKS),
}


pytestmark = pytest.mark.needs_cache


@pytest.fixture
def create(create, monkeypatch):
    """With a checkpoint after every chunk."""
    monkeypatch.delenv("CI", raising=False)
    monkeypatch.delenv("CHIFFRES_RESIDENT")
    monkeypatch.setattr(checkpoints, "WORTH_SECONDS", 0)
    projects = []

    def created(files):
        projects.append(create(files))
        return projects[-1]

    yield created
    for project in projects:
        resident.stop(Project.find(project.root))


def outcome(project, capsys):
    """All that the unit gave, and whether it was resumed."""
    capsys.readouterr()
    book = project.book()
    assert book.faults == []
    (result,) = book.results.values()
    return json.dumps(vars(result)), "resumed after" in capsys.readouterr().err


def from_the_top(project, capsys):
    copy = Scratch(project.root.with_name("copie"))
    shutil.rmtree(copy.root, ignore_errors=True)
    unneeded = shutil.ignore_patterns("cache", "made.txt", "log.txt")
    shutil.copytree(project.root, copy.root, ignore=unneeded, symlinks=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CHIFFRES_RESIDENT", "no")
        return outcome(copy, capsys)[0]


def residents(project):
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            words = " ".join(process.cmdline())
            is_ours = "chiffres.kernel" in words or "chiffres.run.resume.keeper" in words
            if is_ours and str(project.root) in str(process.environ()) + words:
                found.append(process)
    return found


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("seed", range(int(os.environ.get("LIVRE_SEEDS", "1"))))
def test_random_edits_give_what_a_run_from_the_top_gives(create, capsys, language, seed):
    draws, (start, kinds) = random.Random(seed), LANGUAGES[language]

    def numbered(kind):
        return kind.replace("N", str(draws.randint(1, 9)))

    codes = [start, *map(numbered, draws.sample(kinds, len(kinds)))]
    project, resumed = create({"index.qmd": "", "rows.txt": "abcdefghijklmnopqrstuvwxyz" * 9}), []
    for edit in range(7):
        project.write({"index.qmd": "".join(chunk(language, code) for code in codes)})
        result, was_resumed = outcome(project, capsys)
        if edit:
            assert result == from_the_top(project, capsys), codes
            resumed.append(was_resumed)
        # A chunk is added, replaced or removed.
        at, (added, removed) = (
            draws.randrange(1, len(codes)),
            draws.choice([(1, 0), (1, 1), (0, 1)]),
        )
        codes[at : at + removed] = [f"{numbered(draws.choice(kinds))}\n# {edit}"] * added
    assert any(resumed)


COUNTED = {
    "python": "with open('runs', 'a') as file:\n    file.write('x')\na = len('abc')",
    "r": "cat('x', file = 'runs', append = TRUE)\na <- nchar('abc')",
}


@pytest.mark.parametrize("language", COUNTED)
def test_an_edit_a_mistake_or_one_more_recorded_value_runs_no_earlier_chunk(create, language):
    def values(last, **options):
        text = chunk(language, COUNTED[language], **options) + chunk(language, last)
        project.write({"index.qmd": text})
        book = project.book()
        return book.faults or {value.name: value.value for value in book.values}

    project = create({"index.qmd": ""})
    assert values("record('b', a + 1)")["b"] == 4
    assert values("record('b', a + 2)")["b"] == 5
    (fault,) = values("a\nrecord('b', inconnu)")
    assert (fault.place.line, "inconnu" in fault.message) == (
        len(COUNTED[language].split("\n")) + 6,
        True,
    )
    assert values("record('b', a + 2)", record="[a]")["index.a"] == 3
    assert project.read("runs") == "x"


@pytest.mark.parametrize(
    ("first", "change", "expected"),
    [
        ("a = open('a.txt').read()", {"a.txt": "new"}, "new"),
        ("from aide import a", {"aide.py": "a = 'new'"}, "new"),
        ("import os\na = str(os.path.exists('b.txt'))", {"b.txt": ""}, "True"),
        ("import os\na = os.environ.get('COULEUR')", {}, "new"),
        ("import time\nnow = time.time()\na = 'same'", {}, "same"),
    ],
)
def test_a_checkpoint_is_not_used_once_what_led_to_it_has_changed(
    create, capsys, monkeypatch, first, change, expected
):
    monkeypatch.setenv("COULEUR", "old")
    text = py(first) + py("record('a', str(a))")
    project = create({"index.qmd": text, "a.txt": "old", "aide.py": "a = 'old'"})
    outcome(project, capsys)
    monkeypatch.setenv("COULEUR", "new" if "COULEUR" in first else "old")
    project.write(change | {"index.qmd": text.replace("str(a)", "str(a) + ''")})
    assert not outcome(project, capsys)[1]
    assert project.book().values.get("a").value == expected


@pytest.mark.parametrize("text", [py("import random\nrandom.random()"), r("runif(1)")])
def test_a_draw_with_no_seed_is_made_again(create, capsys, text):
    project = create({"index.qmd": text})
    assert outcome(project, capsys)[0] != outcome(project, capsys)[0]


def test_a_resumed_result_is_stale_once_what_an_earlier_chunk_read_changes(create, capsys):
    text = py("a = open('a.txt').read()") + py("record('a', a)")
    project = create({"index.qmd": text, "a.txt": "old"})
    outcome(project, capsys)
    project.replace("index.qmd", "'a', a", "'a', a * 2")
    assert outcome(project, capsys)[1]
    project.write({"a.txt": "new"})
    assert project.book().values.get("a").value == "newnew"


@pytest.mark.parametrize(
    ("language", "last"),
    [
        ("python", "import os\nrecord('a', os.environ['COULEUR'])"),
        ("r", "record('a', Sys.getenv('COULEUR'))"),
    ],
)
def test_the_chunks_that_run_get_todays_variables(create, capsys, monkeypatch, language, last):
    monkeypatch.setenv("COULEUR", "old")
    project = create({"index.qmd": chunk(language, "1") + chunk(language, last)})
    outcome(project, capsys)
    monkeypatch.setenv("COULEUR", "new")
    assert outcome(project, capsys)[1]
    assert project.book().values.get("a").value == "new"


@pytest.mark.parametrize("first", [r("", **{"ref.label": "suite"}), r("<<suite>>")])
def test_an_r_chunk_that_runs_a_later_ones_code_runs_again_when_that_changes(create, first):
    project = create(
        {"index.qmd": first + r("record('a', a)") + r("a <- nchar('x')", label="suite")}
    )
    assert project.book().values.get("a").value == 1
    project.replace("index.qmd", "'x'", "'xyz'")
    assert project.book().values.get("a").value == 3


@pytest.mark.parametrize("ending", ["stop", "kill the keeper", "kill all", "delete the cache"])
def test_ending_the_residents_leaves_no_process_and_loses_nothing(create, capsys, ending):
    project = create({"index.qmd": py("a = len('abc')") + py("record('a', a)")})
    outcome(project, capsys)
    wait_until(lambda: any("keeper" in str(p.cmdline()) for p in residents(project)))
    if ending == "stop":
        assert project.run("chiffres", "stop").returncode == 0
    elif ending == "delete the cache":
        shutil.rmtree(project.root / ".chiffres/cache")
    for process in residents(project) if "kill" in ending else ():
        with suppress(psutil.Error):
            if ending == "kill all" or "keeper" in str(process.cmdline()):
                process.kill()
    wait_until(lambda: not residents(project), 15)
    project.replace("index.qmd", "'a', a", "'a', a * 2")
    assert not outcome(project, capsys)[1]
    assert project.book().values.get("a").value == 6


def test_ci_and_a_copy_of_the_project_get_no_checkpoint(create, capsys, monkeypatch):
    project = create({"index.qmd": py("a = len('abc')") + py("record('a', a)")})
    outcome(project, capsys)
    copy = Scratch(shutil.copytree(project.root, project.root.with_name("copie"), symlinks=True))
    assert resident.folder_of(Project.find(copy.root)) != resident.folder_of(
        Project.find(project.root)
    )
    resident.folder_of(Project.find(copy.root)).rmdir()
    monkeypatch.setenv("CI", "true")
    copy.replace("index.qmd", "'a', a", "'a', a * 2")
    assert not outcome(copy, capsys)[1]
    assert residents(copy) == []


def test_a_resumed_kernel_ends_with_a_build_that_is_killed(create, capsys):
    project = create({"index.qmd": py("import os") + py("1")})
    outcome(project, capsys)
    project.replace("index.qmd", "1", "open('pid', 'w').write(f'{os.getpid()}.')\nwhile True: pass")
    command = [*CHIFFRES, "check", "--sources"]
    with subprocess.Popen(command, cwd=project.root, env=os.environ) as build:
        wait_until(lambda: (project.root / "pid").exists() and project.read("pid"))
        kernel = psutil.Process(int(project.read("pid")[:-1]))
        parent = kernel.ppid()
        build.kill()
    assert parent != build.pid
    wait_until(lambda: not kernel.is_running() or kernel.status() == psutil.STATUS_ZOMBIE, 15)


HOLDER = """
import json, os, socket, sys
held = b"x" * 200_000_000
line = socket.socket(socket.AF_UNIX)
line.connect("keeper")
about = {"folder": sys.argv[1], "unit": sys.argv[2], "seconds": int(sys.argv[2])}
line.sendall(json.dumps(about | {"pid": os.getpid(), "share_of_edits": 1}).encode())
line.recv(1)
"""


def test_the_keeper_drops_what_spares_least_past_its_memory_and_all_when_idle(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(keeper, "MAX_BYTES", keeper.memory_of(os.getpid()) + 320_000_000)
    monkeypatch.setattr(keeper, "TICK_SECONDS", 0.05)
    monkeypatch.setattr(keeper, "MEASURE_SECONDS", 0.5)
    (tmp_path / "token").touch()
    door = socket.create_server("keeper", family=socket.AF_UNIX)
    holders = {}
    for seconds in ("60", "1"):
        (folder := tmp_path / "home" / seconds).mkdir(parents=True)
        holders[seconds] = subprocess.Popen([sys.executable, "-c", HOLDER, folder, seconds])
    running = threading.Thread(
        target=keeper.Keeper(door, tmp_path, tmp_path / "token").run, daemon=True
    )
    running.start()
    holders["1"].wait(30)
    assert holders["60"].poll() is None
    os.utime(tmp_path / "home/60", (0, 0))
    holders["60"].wait(30)
    running.join(30)
    assert not running.is_alive() and not (tmp_path / "home").exists()


def test_the_first_edit_to_the_last_chunk_resumes_though_the_chunks_before_are_short(
    create, capsys, monkeypatch
):
    monkeypatch.setattr(checkpoints, "WORTH_SECONDS", 0.01)
    monkeypatch.setattr(checkpoints, "RARER_UNTIL_EDITED", 10**6)
    project = create({"index.qmd": py("a = 1") + py("b = a + 1") + py("c = 3", echo="false")})
    outcome(project, capsys)
    project.replace("index.qmd", "a + 1", "a + 2")
    assert outcome(project, capsys)[1]


def test_the_checkpoints_before_the_last_chunks_of_the_slowest_units_are_kept_longest(tmp_path):
    halfway = keeper.Held(0, tmp_path, "long", 52, share_of_edits=0.75)
    last = keeper.Held(0, tmp_path, "long", 62, share_of_edits=0.5)
    other = keeper.Held(0, tmp_path, "shorter", 40, share_of_edits=0.5)
    assert keeper.least_wanted([halfway, last, other]) == halfway
    assert keeper.least_wanted([last, other]) == other


def test_the_chapter_being_edited_keeps_its_checkpoints_beside_a_longer_one_edited_before(tmp_path):
    held = []
    for unit, seconds, age in [("long.py", 90, 60), ("long.r", 50, 50), ("py", 1, 9), ("r", 1, 0)]:
        (folder := tmp_path / unit).mkdir()
        (folder / keeper.BEFORE_THE_EDIT).touch()
        os.utime(folder, (time.time() - age,) * 2)
        held.append(keeper.Held(0, folder, unit, seconds, 1))
    assert keeper.least_wanted(held).unit == "long.r"
