"""Which tests `./livre test` runs: all that are not slow, and one test of each slow kind.

`./livre test --all` runs the others too. To tune the choice, read the end of
`./livre test --all --durations 50`. A test is named here by the start of its pytest identifier,
without `tests/`.
"""

import pytest

# A test is slow if it uses one of these, itself or through another fixture. They start kernels or
# Quarto in a small project, copy the real book, drive a browser, or read the whole no-show file.
SLOW_FIXTURES = {"create", "copy_of_book", "browser", "firefox", "chromium", "noshow_csv"}

# Slow tests that their fixtures do not reveal.
SLOW = (
    "course/test_notebooks.py::test_the_python_notebooks",
    "course/test_notebooks.py::test_the_r_scripts",
    "course/test_notebooks.py::test_stock_quarto",
    "course/test_plain_sessions.py::test_a_page_runs",
    "tool/test_docs.py::test_the_tutorial",
    "tool/test_machines.py::test_a_project_in_shared_memory",
    "bank/test_keys.py",
    "judge/test_mutants.py",
    "judge/test_references.py",
    "test_setup.py::test_without_micromamba",
)

# For each slow kind, the first test that matches runs all the same.
ONE_OF_EACH = {
    "a notebook": "course/test_notebooks.py::test_the_python_notebooks",
    "an R script": "course/test_notebooks.py::test_the_r_scripts",
    "a plain session": "course/test_plain_sessions.py::test_a_page_runs",
    "an edit to the real book": "course/test_book.py::test_changing_the_cost_of_a_call",
    "the no-show file": "course/test_book.py::test_the_committed_results",
    "a slip": "course/test_slips.py::test_what_a_slip_changes",
    "a mutation": "course/test_mutations.py::test_a_helper_or_a_data_file_changed",
    "the workshops' mutants": "judge/test_mutants.py",
    "a drawn exercise's keys": "bank/test_keys.py",
    "a workshop's reference values": "judge/test_references.py",
    "the gate on a small book": "tool/test_lock.py::test_a_moved_value_fails",
    "the cache": "tool/test_cache.py::test_a_change_reruns",
    "a resumed run": "tool/test_resuming.py::test_an_edit_a_mistake",
    "a render": "tool/test_render.py::test_values_reach_every_place",
    "page by page": "tool/test_page_by_page.py::test_a_hook_that_finishes",
    "stock Quarto": "tool/test_against_stock.py::test_the_page_holds",
    "a page in Firefox": "site/test_pages.py::TestEveryPage::test_has_no_serious_access_fault",
    "a touch screen in Chromium": "site/test_touch.py::test_a_finger_drags",
    "a workshop in the browser": "site/test_workshops.py::test_a_right_answer",
}

# A test that uses one of these gets the marker `real_book`, which .ci/newcomer selects.
BOOK_FIXTURES = {"book", "built_book", "recorded", "site_dir", "noshow_csv"}


def name_of(item):
    return item.nodeid.removeprefix("tests/")


def is_slow(item):
    # A file that imports Scratch makes its own projects, in temporary folders.
    makes_a_project = hasattr(item.module, "Scratch") and "tmp_path_factory" in item.fixturenames
    uses_a_slow_fixture = not SLOW_FIXTURES.isdisjoint(item.fixturenames)
    return makes_a_project or uses_a_slow_fixture or name_of(item).startswith(SLOW)


def add_markers(items):
    """Marks with `slow` what `./livre test` leaves out, and with `real_book` what reads the book."""
    samples = [
        next((item for item in items if name_of(item).startswith(start)), None)
        for start in ONE_OF_EACH.values()
    ]
    for item in items:
        if is_slow(item) and item not in samples:
            item.add_marker(pytest.mark.slow)
        if not BOOK_FIXTURES.isdisjoint(item.fixturenames):
            item.add_marker(pytest.mark.real_book)
