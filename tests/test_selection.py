"""The choice of the tests that `./livre test` runs, and the skip of those that need the cache."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import selection

TESTS = Path(__file__).parent
SAMPLES = {
    "tool/test_new.py": """
def test_quick(tmp_path): pass
def test_with_a_small_book(create): pass
@pytest.mark.slow
def test_marked(): pass
@pytest.mark.needs_cache
def test_cached(): pass
""",
    "tool/test_own_project.py": """
from scratch import Scratch
def test_parses(): pass
def test_makes_a_project(tmp_path): pass
""",
    "course/test_slips.py": """
@pytest.mark.parametrize("name", "ab")
def test_what_a_slip_changes(copy_of_book, name): pass
""",
}


@pytest.fixture(scope="module")
def pytest_on_samples(tmp_path_factory):
    root = tmp_path_factory.mktemp("samples")
    shutil.copy(TESTS.parent / "pyproject.toml", root)
    for name, tests in SAMPLES.items():
        (root / "tests" / name).parent.mkdir(parents=True, exist_ok=True)
        (root / "tests" / name).write_text(f"import pytest\n{tests}")
    for name in ("conftest.py", "scratch.py", "selection.py"):
        shutil.copy(TESTS / name, root / "tests")

    def run(*arguments, **variables):
        command = [sys.executable, "-m", "pytest", "-q", *arguments]
        environment = os.environ | {"PYTHONPATH": str(TESTS.parent / "code")} | variables
        return subprocess.check_output(command, cwd=root, env=environment, text=True)

    return run


def test_the_short_run_has_the_quick_tests_of_a_new_file_and_one_of_a_slow_kind(pytest_on_samples):
    listed = pytest_on_samples("--collect-only", "-m", "not slow")
    assert set(re.findall(r"::test_(\S+)", listed)) == {
        "quick",
        "cached",
        "parses",
        "what_a_slip_changes[a]",
    }


def test_a_test_that_needs_the_cache_skips_where_nothing_can_be_traced(pytest_on_samples, tmp_path):
    printed = pytest_on_samples("-k", "test_cached or test_quick", PATH=str(tmp_path))
    assert "1 passed, 1 skipped" in printed
    assert "strace" in printed


@pytest.mark.parametrize("start", [*selection.SLOW, *selection.ONE_OF_EACH.values()])
def test_each_name_in_the_selection_still_leads_to_a_test(start):
    file, *names = start.split("::")
    defined = re.findall(r"def (test_\w+)", (TESTS / file).read_text(encoding="utf-8"))
    assert any(name.startswith(names[-1] if names else "") for name in defined)
