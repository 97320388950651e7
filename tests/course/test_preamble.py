"""A worksheet's first cells, run in an empty folder. test_notebooks.py runs whole worksheets."""

import os
import random
import subprocess
import sys
from importlib.metadata import version

import pytest

from cours import noshow
from cours.notebooks.preamble import preamble

pytestmark = pytest.mark.parametrize("language", ["python", "r"])
COMMANDS = {"python": [sys.executable, "-I"], "r": ["Rscript", "--vanilla"]}


@pytest.fixture
def run(language, tmp_path):
    def ran(least=None, carried=None, needs_noshow=False):
        cells = preamble(language, least or {}, carried or {}, needs_noshow)
        (tmp_path / "fiche").write_text("\n".join(cell.text for cell in cells), encoding="utf-8")
        command, variables = [*COMMANDS[language], "fiche"], os.environ | {"LC_ALL": "C.UTF-8"}
        return subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)

    return ran


def test_carried_files_come_back_byte_for_byte(run, tmp_path):
    # Many sizes, for each padding of base 64; and one file that shrinks a thousandfold.
    files = {f"{size}.csv": random.Random(size).randbytes(size) for size in range(5000, 5012)}
    files["régulier.csv"] = b"0,1\r\n" * 100_000
    done = run(carried=files)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert {path.name: path.read_bytes() for path in tmp_path.glob("donnees/*")} == files


def test_a_file_that_the_reader_has_is_kept(run, tmp_path):
    (tmp_path / "donnees").mkdir()
    (tmp_path / "donnees/a.csv").write_text("le mien")
    assert run(carried={"a.csv": b"1", "b.csv": b"2"}).returncode == 0
    assert [(tmp_path / f"donnees/{name}.csv").read_text() for name in "ab"] == ["le mien", "2"]


def test_versions_are_compared_as_numbers_and_an_equal_one_is_enough(run, language):
    # As text, 3.9 comes after 3.12, and 0.9 after 0.18.
    least = {"Python": "3.9", "pandas": version("pandas")}
    done = run(least if language == "python" else {"R": "4.1", "ranger": "0.9"})
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_an_old_or_missing_library_is_named_with_the_command_that_installs_it(run, language):
    old, recent, command = {
        "python": ("scikit-learn", "pandas", '%pip install "scikit-learn>=99.1" "absent>=1.0"'),
        "r": ("ranger", "readr", 'install.packages(c("ranger", "absent"))'),
    }[language]
    done = run({old: "99.1", recent: "1.0", "absent": "1.0"})
    assert done.returncode == 1
    assert f"Il faut {old} 99.1 ou plus récent, et vous avez la version " in done.stderr
    assert "Il faut absent 1.0 ou plus récent, et il n'est pas installé." in done.stderr
    assert f"Il faut {recent}" not in done.stderr
    assert command in done.stderr


def test_an_old_language_is_named_and_not_offered_as_a_package(run, language):
    name = language.capitalize()
    done = run({name: "99.0"})
    assert f"Il faut {name} 99.0 ou plus récent" in done.stderr
    assert "Exécutez" not in done.stderr


def test_a_missing_no_show_file_is_named_with_where_to_get_it_and_where_to_put_it(run, tmp_path):
    done = run(needs_noshow=True)
    assert done.returncode == 1
    for words in (f"Il manque {noshow.NAME}", noshow.PAGE, str(tmp_path / "donnees")):
        assert words in done.stderr
    (tmp_path / "donnees" / noshow.NAME).touch()
    assert run(needs_noshow=True).returncode == 0
