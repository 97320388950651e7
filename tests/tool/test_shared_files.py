"""Chapters keep files, and hand them on, as they do in stock Quarto."""

import os
import sqlite3
import threading

import pytest

from scratch import py, r, units_run, wait_until

pytestmark = pytest.mark.needs_cache


def values(project, *names):
    book = project.book()
    assert book.faults == []
    return [book.values.get(name).value for name in names]


def test_a_chapter_reads_what_an_earlier_one_saved(create, capsys):
    files = {
        "index.qmd": r("Sys.sleep(1); saveRDS(11, 'fit.rds')"),
        "b.qmd": r("x <- readRDS('fit.rds'); cat(x + 1, file = 'next.txt')"),
        "c.qmd": py("record('x', int(open('next.txt').read()))"),
    }
    project = create(files)
    assert values(project, "x") == [12]
    assert units_run(capsys).count("index.qmd (r)") == 1

    project.replace("c.qmd", "int(", "2 * int(")
    assert (values(project, "x"), units_run(capsys)) == ([24], ["c.qmd (python)"])

    project.replace("index.qmd", "11", "21")
    assert project.book("c.qmd").values.get("x").value == 44
    assert units_run(capsys) == ["index.qmd (r)", "b.qmd (r)", "c.qmd (python)"]

    project.replace("index.qmd", "saveRDS", "stop('non'); saveRDS")
    (fault,) = project.book("c.qmd").faults
    assert fault.place.file == "index.qmd"


def test_chapters_that_use_one_file_name_each_get_their_own(create, capsys):
    def page(name):
        code = f"import time\nopen('tmp.txt', 'w').write('{name}')\ntime.sleep(1)\n"
        return py(code + f"record('{name}', open('tmp.txt').read())")

    project = create({"index.qmd": page("a"), "b.qmd": page("b")})
    assert values(project, "a", "b") == ["a", "b"]
    assert project.read("tmp.txt") == "b"
    units_run(capsys)
    assert (values(project, "a", "b"), units_run(capsys)) == (["a", "b"], [])

    project.write({"b.qmd": "Plus de code."})
    assert (values(project, "a"), project.read("tmp.txt")) == (["a"], "a")


def test_python_and_r_of_one_chapter_take_turns(create, capsys):
    write, read = py("open('n', 'w').write('1');"), py("record('x', int(open('n').read()))")
    double = r("n <- scan('n', quiet = TRUE); cat(2 * n, file = 'n')")
    project = create({"index.qmd": write + double + read})
    assert values(project, "x") == [2]
    units_run(capsys)
    assert (values(project, "x"), units_run(capsys)) == ([2], [])

    # Neither language's code changes.
    project.write({"index.qmd": write + read + double})
    assert values(project, "x") == [1]


OWN_FILES = {
    "table": "import sqlite3\nc = sqlite3.connect('t.db')\nc.executescript('drop table if exists t; create table t as select 1')",
    "query": "import sqlite3\nc = sqlite3.connect('wal.db')\nc.execute('select * from t').fetchall()",
    "shelf": "import shelve\nwith shelve.open('s/shelf') as s: s['a'] = 'b'",
    "folder": "import os, shutil\nshutil.rmtree('out', ignore_errors=True); os.makedirs('out'); open('out/a', 'w').write('a')",
}


def test_a_chapter_keeps_a_database_or_remakes_a_folder(create, capsys):
    project = create({f"{name}.qmd": py(code) for name, code in OWN_FILES.items()} | {"s/x": ""})
    base = sqlite3.connect(project.root / "wal.db")
    base.executescript("pragma journal_mode = wal; create table t as select 1")
    base.close()
    for comment in ("", "  # again"):
        project.write({f"{name}.qmd": py(code + comment) for name, code in OWN_FILES.items()})
        assert (values(project), len(set(units_run(capsys)))) == ([], len(OWN_FILES))
        assert (values(project), units_run(capsys)) == ([], [])


SLOW_READER = """
import os, time
x = int(open('data/x.txt').read())
open('../started', 'w').close(); time.sleep(1)
record('x', x)
"""


def save(root):
    (root / "data/x.txt").write_text("22")


def swap_folders(root):
    (root / "one").rename(root / "old")
    (root / "two").rename(root / "one")


def relink(root):
    (root / "data").unlink()
    (root / "data").symlink_to("two")


@pytest.mark.parametrize("change", [save, swap_folders, relink])
def test_an_input_that_changes_during_a_run_is_read_again(create, tmp_path, change):
    project = create({"index.qmd": py(SLOW_READER), "one/x.txt": "11", "two/x.txt": "22"})
    (project.root / "data").symlink_to("one")

    def meanwhile():
        wait_until((tmp_path / "started").exists)
        change(project.root)

    threading.Thread(target=meanwhile).start()
    assert values(project, "x") == [22]


def test_an_input_that_never_stops_changing_is_taken_for_one_command(create, capsys):
    project = create({"index.qmd": py("record('x', len(open('log').read(1)))"), "log": "a"})
    stop = threading.Event()

    def write():
        while not stop.wait(0.05):
            with (project.root / "log").open("a") as log:
                log.write("a")

    threading.Thread(target=write).start()
    try:
        assert values(project, "x") == [1]
    finally:
        stop.set()
    assert "runs each time: log keeps changing" in capsys.readouterr().err
    os.truncate(project.root / "log", 0)
    assert values(project, "x") == [0]
