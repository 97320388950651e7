import os
import random
import shutil
import signal
import subprocess

import psutil
import pytest

from chiffres.book.weave import weave
from chiffres.gate import lock
from scratch import CHIFFRES, Scratch, py, r, units_run, wait_until

pytestmark = pytest.mark.needs_cache

FILES = {
    "index.qmd": "Soit {{< val deep >}}.\n\n" + py("import outer\nrecord('deep', outer.VALUE)"),
    "data.qmd": py("import paquet\nrecord('data', paquet.X + int(open('d' + '.txt').read()))"),
    "r.qmd": r("source('R/outer.R')\nlibrary(class)\nrecord('sourced', value)")
    + py("import glob\nrecord('listed', len(glob.glob('lots/*')))"),
    "included.qmd": "{{< include _part.qmd >}}\n",
    "_part.qmd": r("record('part', 1 + data.table::fread('t.csv')$x)"),
    "lib/outer.py": "from inner import VALUE",
    "lib/inner.py": "VALUE = 1",
    "lib/paquet.py": "X = 0",
    "R/outer.R": "source(file.path('R', 'inner.R'))\n",
    "R/inner.R": "value <- 1\n",
    "d.txt": "1",
    "t.csv": "x\n1\n",
    "lots/a": "",
}


def ran(capsys):
    return set(units_run(capsys))


def test_a_change_reruns_the_units_that_depend_on_it_and_those_alone(create, capsys):
    project = create(FILES, chiffres={"path": ["lib"]})
    project.book()
    assert len(ran(capsys)) == 5
    for file, old, new, unit, name, expected in [
        ("index.qmd", "Soit", "Voici {{< val data >}} et", None, "deep", 1),
        (
            "_part.qmd",
            "```{r}",
            "Texte.\n\n```{r}\n#| code-summary: Un",
            "included.qmd (r)",
            "part",
            2,
        ),
        ("_part.qmd", "summary: Un", "summary: Deux", None, "part", 2),
        ("index.qmd", "```{python}", "```{python}\n#| echo: false", None, "deep", 1),
        ("lib/inner.py", "1", "2", "index.qmd (python)", "deep", 2),
        ("R/inner.R", "1", "3", "r.qmd (r)", "sourced", 3),
        ("d.txt", "1", "4", "data.qmd (python)", "data", 4),
        ("_part.qmd", "1 +", "5 +", "included.qmd (r)", "part", 6),
        ("t.csv", "1", "2", "included.qmd (r)", "part", 7),
    ]:
        stamp = (project.root / file).stat()
        project.replace(file, old, new)
        os.utime(project.root / file, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
        assert project.book().values.get(name).value == expected
        assert ran(capsys) == ({unit} if unit else set()), file

    project.write({"lots/b": ""})
    assert project.book().values.get("listed").value == 2
    assert ran(capsys) == {"r.qmd (python)"}

    # Edited without a new version.
    project.write({"lib/paquet.py": "X = 1"})
    assert project.book().values.get("data").value == 5
    assert ran(capsys) == {"data.qmd (python)"}


def test_a_new_file_reruns_the_code_that_looked_for_it(create):
    looks = {
        "a": py("import glob\nrecord('a', len(glob.glob('*.csv')))"),
        "b": py("import os\nrecord('b', os.path.exists('x' + '.csv'))"),
        "c": r("record('c', length(dir(pattern = 'csv$')))"),
        "d": r("record('d', length(Sys.glob('*.csv')))"),
    }
    project = create({f"{name}.qmd": code for name, code in looks.items()})
    assert [project.book().values.get("a").value] == [0]
    project.write({"x.csv": ""})
    values = project.book().values
    assert [values.get(name).value for name in looks] == [1, 1, 1, 1]


def test_one_chapter_runs_only_what_it_needs(create, capsys):
    files = {
        "index.qmd": "{{< val b.x >}} {{< val arbre.y >}}",
        "b.qmd": py("record('b.x', len('a'))"),
        "c.qmd": py("1 / 0"),
        "d.qmd": py("#| record: [arbre.y = y]\ny = len('ab')"),
    }
    assert create(files).book("index.qmd").faults == []
    assert ran(capsys) == {"b.qmd (python)", "d.qmd (python)"}


def test_one_chapter_finds_a_name_that_another_computes(create):
    files = {
        "index.qmd": "{{< val auc >}}",
        "b.qmd": py("columns = ['auc']"),
        "c.qmd": py("record('AUC'.lower(), len('a'))"),
    }
    book = create(files).book("index.qmd")
    assert (book.faults, book.values.get("auc").value) == ([], 1)


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:40],
        # How pickle writes 42, and 43.
        lambda text: text.replace("K*", "K+"),
        lambda _: "[]",
    ],
)
def test_a_corrupt_cache_entry_is_computed_again(create, damage):
    project = create({"index.qmd": py("record('x', sum([40, 2]))")})
    project.book()
    (entry,) = project.root.glob(".chiffres/cache/*/*.result")
    content = entry.read_bytes().decode("latin-1")
    assert damage(content) != content
    entry.write_bytes(damage(content).encode("latin-1"))
    assert project.book().values.get("x").value == 42


def test_the_build_names_the_input_that_makes_a_unit_run_again(create, capsys, monkeypatch):
    text = py("import os\nopen('a.txt').read(), os.environ.get('COULEUR')")
    project = create({"index.qmd": text, "a.txt": "1"})
    project.book()
    assert "since" not in capsys.readouterr().err
    project.write({"a.txt": "2"})
    project.book()
    assert "first index.qmd (python), since a.txt changed" in capsys.readouterr().err
    monkeypatch.setenv("COULEUR", "rouge")
    project.book()
    assert "since $COULEUR changed" in capsys.readouterr().err


def test_the_cache_stays_bounded_as_an_author_edits(create):
    project = create({"index.qmd": py("0"), "b.qmd": py("0")})
    for edit in range(5):
        project.write({"index.qmd": py(str(edit))})
        project.book()
    project.write({"b.qmd": "Plus de code."})
    project.book()
    assert len(list(project.root.glob(".chiffres/cache/*/*.result"))) == 3


def test_two_builds_at_once_run_a_unit_once_and_agree(create):
    code = "open('runs', 'a').write('x')\nimport time; time.sleep(1)\nrecord('x', sum([40, 2]))"
    project = create({"index.qmd": "{{< val x >}}\n\n" + py(code)})
    builds = [subprocess.Popen([*CHIFFRES, "accept"], cwd=project.root) for _ in range(2)]
    assert [build.wait() for build in builds] == [0, 0]
    assert project.read("runs") == "x"
    assert lock.read(project.root).texts() == {"x int": ["42"]}


def test_a_build_killed_at_any_moment_leaves_no_wrong_number_or_damaged_lock(create):
    project = create(
        {"index.qmd": "{{< val x >}}\n\n" + py("record('x', int(open('d').read()))"), "d": "0"}
    )
    project.accept()
    moments = random.Random(0)
    for number in range(1, 6):
        project.write({"d": str(number)})
        with subprocess.Popen([*CHIFFRES, "accept"], cwd=project.root) as build:
            try:
                build.wait(moments.uniform(0.1, 1.6))
            except subprocess.TimeoutExpired:
                build.kill()
        assert lock.read(project.root).texts()["x int"] in ([str(number - 1)], [str(number)])
        project.accept()
        assert lock.read(project.root).texts() == {"x int": [str(number)]}


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_build_leaves_no_kernel(create, how):
    code = "import os, time\nopen('pid', 'w').write(f'{os.getpid()}.')\ntime.sleep(600)"
    project = create({"index.qmd": py(code)})
    # A job that a shell starts in the background ignores SIGINT, and so would its children.
    command = ["env", "--default-signal=INT", *CHIFFRES, "check"]
    with subprocess.Popen(command, cwd=project.root) as build:
        wait_until(lambda: (project.root / "pid").exists() and project.read("pid").endswith("."))
        kernel = psutil.Process(int(project.read("pid")[:-1]))
        build.send_signal(how)
    wait_until(lambda: not kernel.is_running() or kernel.status() == psutil.STATUS_ZOMBIE, 15)


def outcome(project):
    book = project.book()
    return book.faults, [weave(chapter, book) for chapter in book.chapters]


def test_after_any_edits_the_incremental_result_is_a_clean_builds(create, tmp_path):
    def files(n):
        plot = f"import matplotlib.pyplot as plt\nplt.plot([0, {n['chunk']}])"
        return {
            "index.qmd": "Texte.\n" * n["prose"]
            + f"{{{{< val a dec{n['format']} >}}}} {{{{< val b >}}}}\n\n"
            + py(f"import aide\nrecord('a', aide.X / {n['given'] + 4})\n{plot}", given=f"[g = {n['given'] + 4}]", fig_width=2 + n["size"]),
            "b.qmd": "{{< include _b.qmd >}}",
            "_b.qmd": r(f"x <- scan('d.txt', quiet = TRUE) + {n['given']} * {n['include']}\nx\nrecord('b', x)"),
            "aide.py": f"X = {n['helper']}",
            "d.txt": f"{n['data']}\n",
        }  # fmt: skip

    state = dict.fromkeys(
        ("chunk", "given", "prose", "format", "size", "include", "helper", "data"), 1
    )
    project, edits = create(files(state)), random.Random(1)
    for step in range(1, 16):
        state[edits.choice(list(state))] = edits.randint(1, 3)
        project.write(files(state))
        incremental = outcome(project)
        if step % 5 == 0:
            clean = tmp_path / str(step)
            shutil.copytree(project.root, clean, ignore=shutil.ignore_patterns(".chiffres"))
            assert incremental == outcome(Scratch(clean))
            assert incremental[0] == []
