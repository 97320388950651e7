import json
import os
import shutil
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings

import selection
from chiffres.book.pipeline import open_book
from chiffres.project.configuration import Project
from chiffres.trace.strace import why_untraced
from cours.datasets import no_new_variables
from scratch import CHIFFRES, Scratch

ROOT = Path(__file__).resolve().parent.parent

# Handed on to pytest's workers, which would inherit the address below in its place.
os.environ.setdefault("PYTEST_OUTER_URL", json.dumps(os.environ.get("NOSHOW_URL")))
OUTER_URL = json.loads(os.environ["PYTEST_OUTER_URL"])
# Tests never download the data: this address is a closed port on this machine.
# .ci/newcomer builds with the same one, since another would make `built_book` render again.
os.environ["NOSHOW_URL"] = "http://127.0.0.1:9/"

# Selenium is given each browser and its driver, and must fetch neither.
os.environ["SE_OFFLINE"] = "true"

# Each scratch project would leave its checkpoints in memory.
os.environ["CHIFFRES_RESIDENT"] = "no"

# Test files import them, and the builds that they start must still find the book's cache valid.
with no_new_variables():
    import sklearn  # noqa: F401
    from threadpoolctl import threadpool_limits
# The workers fill the cores already, and OpenMP's threads would spin as they wait for one.
threadpool_limits(1)
# Set for its workers by pytest's own readline, with the same effect: the book would render again.
os.environ.pop("COLUMNS", None)

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

# A worker takes one file at a time. With these first, none is left to end a long one alone.
LONGEST_FIRST = [
    "course/test_notebooks.py",
    "course/test_book.py",
    "course/test_slips.py",
    "site/test_pages.py",
    "site/test_workshops_runs.py",
    "tool/test_page_by_page.py",
    "tool/test_against_stock.py",
    "site/test_workshops.py",
    "tool/test_project.py",
    "course/test_mutations.py",
    "tool/test_resuming.py",
    "site/test_interactive.py",
    "site/test_pages_controls.py",
    "tool/test_cache.py",
    "tool/test_inputs.py",
    "tool/test_render.py",
    "site/test_progress.py",
    "site/test_state.py",
    "site/test_origins.py",
    "tool/test_publishing.py",
    "tool/test_failures.py",
    "tool/test_file_programs.py",
    "tool/test_machines.py",
    "site/test_desk.py",
    "site/test_slides.py",
    "site/test_drills.py",
    "tool/test_cells.py",
    "tool/test_adoption.py",
    "tool/test_rereading.py",
    "tool/test_merging.py",
    "tool/test_other_books.py",
]


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Other libraries that test files import set variables too, as Polars does."""
    with no_new_variables():
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    """Markers are added before pytest selects by them, and files are ordered after it has sorted."""
    selection.add_markers(items)
    yield
    ranks = {ROOT / "tests" / name: rank for rank, name in enumerate(LONGEST_FIRST)}
    items.sort(key=lambda item: ranks.get(item.path, len(ranks)))


def pytest_runtest_setup(item):
    if item.get_closest_marker("needs_cache") and (reason := why_untraced()):
        pytest.skip(f"needs the cache, and {reason}")


@pytest.fixture(scope="session", autouse=True)
def answers_for_small_projects(request):
    # Asked for here, since selection.py takes a test with this fixture for one that makes a project.
    own = request.getfixturevalue("tmp_path_factory").getbasetemp()
    Scratch.answers = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "answers"


@pytest.fixture(scope="session")
def recorded():
    """recorded("arbres")("arbres.gain", "r") is what that chapter's R code recorded."""

    @cache
    def of_chapter(stem):
        book = open_book(Project.find(ROOT), [f"chapters/{stem}.qmd"])
        assert book.faults == []
        return lambda name, language="": book.values.get(name, language).value

    return of_chapter


@pytest.fixture(scope="session")
def noshow_csv():
    project = Project.find(ROOT)
    project.call_hook("prepare", project)
    path = ROOT / "donnees/KaggleV2-May-2016.csv"
    if not path.exists():
        may_skip = not os.environ.get("CI") or os.environ.get("NOSHOW_OPTIONAL") == "true"
        assert may_skip, "CI must have the no-show file, and skip nothing"
        pytest.skip("needs the rows of the no-show file, which is not in data/")
    return path


@pytest.fixture(scope="session")
def built_book():
    """_book/, rendered again only if it is missing or outdated."""
    command = ["chiffres", "build"]
    # The render reads code that names this variable, so it must be the one that `livre` built with.
    if (ROOT / "donnees/KaggleV2-May-2016.csv").exists():
        variable = ["-u", "NOSHOW_URL"] if OUTER_URL is None else [f"NOSHOW_URL={OUTER_URL}"]
        command = ["env", *variable, *CHIFFRES, "build"]
    build = Scratch(ROOT).run(*command)
    assert build.returncode == 0, build.stdout
    return Project.find(ROOT).output_dir


@pytest.fixture(scope="session")
def book():
    book = open_book(Project.find(ROOT))
    assert book.faults == []
    return book


@pytest.fixture
def copy_of_book(built_book, tmp_path):
    """The real book with its cache and its output, to break."""
    unneeded = shutil.ignore_patterns(".git", ".quarto", "tests", ".*_cache", "__pycache__")
    shutil.copytree(ROOT, tmp_path / "copie", ignore=unneeded)
    # skops looks for a module of this name, so its absence would run a chapter again.
    (tmp_path / "copie/tests").mkdir()
    return Scratch(tmp_path / "copie")
