"""The tool installed outside the checkout, on an English book with no R."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from scratch import Scratch, py

ROOT = Path(__file__).resolve().parents[2]
PIP = ["-m", "pip", "--quiet"]
OFFLINE = ["--no-index", "--no-deps", "--no-build-isolation"]
FILES = {
    "_quarto.yml": "project:\n  type: book\nbook:\n  title: Rain\n  chapters: [index.qmd, wet/days.qmd]\n",
    "index.qmd": "# Preface\n\nIt rained on {{< val share pct1 >}} of {{< val days >}} days.\n",
    "wet/days.qmd": "# Days\n\n"
    + py("rain = [int(c) for c in open('rain.txt').read()]\nrecord('days', len(rain))")
    + py("record('share', sum(rain) / len(rain))")
    + 'That is [about a third of them]{.claim if="about(share, 1/3, 0.01)"}.\n',
    "wet/rain.txt": "001" * 1000,
}


def wheel(tmp_path):
    subprocess.run([sys.executable, *PIP, "wheel", *OFFLINE, "-w", tmp_path, ROOT], check=True)
    return next(tmp_path.glob("chiffres-*.whl"))


def git_url(tmp_path):
    repository = tmp_path / "repository"
    for name in ("code/chiffres", "_extensions", "docs"):
        shutil.copytree(
            ROOT / name, repository / name, ignore=shutil.ignore_patterns("__pycache__")
        )
    for name in ("pyproject.toml", "LICENSE"):
        shutil.copy(ROOT / name, repository)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "Test"]):
        subprocess.run(["git", *command], cwd=repository, check=True, capture_output=True)
    return f"git+{repository.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_init_makes_any_project_render_and_be_checked(tmp_path, source, monkeypatch):
    monkeypatch.delenv("PYTHONPATH")
    venv = tmp_path / "venv"
    subprocess.run(
        [sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", venv], check=True
    )
    subprocess.run([venv / "bin/python", *PIP, "install", *OFFLINE, source(tmp_path)], check=True)
    (venv / "bin/quarto").symlink_to(shutil.which("quarto"))
    for program in ("R", "Rscript"):
        (venv / "bin" / program).symlink_to(shutil.which("false"))
    monkeypatch.setenv("PATH", f"{venv}/bin:/usr/bin:/bin")

    book, chiffres = Scratch(tmp_path / "my book"), str(venv / "bin/chiffres")
    book.write(FILES)
    for command in (
        [chiffres, "init"],
        [chiffres, "accept"],
        ["quarto", "render"],
        [chiffres, "check"],
    ):
        done = book.run(*command)
        assert done.returncode == 0, done.stdout
    assert ">33.3%<" in book.read("_book/index.html") and ">3,000<" in book.read("_book/index.html")

    book.write({"wet/rain.txt": "01" * 1000})
    check = book.run(chiffres, "check", "--sources")
    assert "[33.3% → 50.0%]" in check.stdout and "false claim" in check.stdout
