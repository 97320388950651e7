"""Every chunk of a page, hidden ones too, works in a session that knows nothing of the tool.

The build has run them all, and test_notebooks.py runs each worksheet's code without the tool.
What a hidden Python chunk could still owe to the tool is a name that its kernel defines, such as
`record`, and ruff finds those without a run. Other code runs here, as does one whole chapter.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from chiffres import Project
from chiffres.parse.chapter import parse_chapter
from chiffres.parse.source import Source

ROOT = Path(__file__).resolve().parents[2]
COMMANDS = {"python": [sys.executable], "r": ["Rscript", "--vanilla"]}
PAGES = [parse_chapter(name, Source.read(ROOT, name)) for name in Project.find(ROOT).chapters]
WHOLE_CHAPTER = "chapters/apprendre.qmd"


def chunks_of(page, language):
    return [chunk for chunk in page.chunks if chunk.code.language == language]


def code_of(page, language):
    return "\n\n".join(chunk.code.text for chunk in chunks_of(page, language))


def needs_a_run(page, language):
    chunks = chunks_of(page, language)
    if ".objectifs" not in page.text:
        return bool(chunks)
    hides_code = not all(chunk.shown for chunk in chunks)
    return hides_code and (language == "r" or page.name == WHOLE_CHAPTER)


def faults_in_plain_python(code):
    """Its undefined names and its syntax errors, such as IPython's magics."""
    command = ["ruff", "check", "--isolated", "--select", "F821", "--output-format", "json", "-"]
    run = subprocess.run(command, input=code, capture_output=True, text=True)
    return [fault["message"] for fault in json.loads(run.stdout)]


@pytest.mark.parametrize("code", ["record('n', 1)", "print(fmt(1))", "display(1)", "%time 1"])
def test_code_that_needs_the_tools_kernel_is_recognised(code):
    assert faults_in_plain_python(code)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: Path(page.name).stem)
def test_a_page_is_plain_python_that_defines_every_name_that_it_uses(page):
    assert faults_in_plain_python(code_of(page, "python")) == []


@pytest.mark.parametrize(
    ("page", "language"),
    [
        pytest.param(page, language, id=f"{Path(page.name).stem}-{language}")
        for page in PAGES
        for language in COMMANDS
        if needs_a_run(page, language)
    ],
)
def test_a_page_runs_from_top_to_bottom(request, book, page, language, tmp_path):
    if "KaggleV2" in page.text and ".objectifs" in page.text:
        request.getfixturevalue("noshow_csv")
    script = tmp_path / "chapitre"
    drawing = "pdf(NULL)\n" if language == "r" else ""
    script.write_text(drawing + code_of(page, language), "utf-8")
    settings = {"MPLBACKEND": "agg", "OMP_NUM_THREADS": "1", "LC_ALL": "C.UTF-8"}
    settings["PYTHONPATH"] = f"{ROOT / 'code'}:{ROOT}"
    command = [*COMMANDS[language], script]
    run = subprocess.run(command, cwd=ROOT, env=os.environ | settings, capture_output=True)
    assert run.returncode == 0, run.stderr.decode()[-2000:]
