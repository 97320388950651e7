"""format-1/ is a project as release 0.1.0 stored it, with its lock and its committed results."""

import json
import shutil
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from chiffres.adoption.init import init
from chiffres.project.versions import Versions
from scratch import Scratch

STORED = Path(__file__).parent / "format-1"


@pytest.fixture
def project(tmp_path):
    shutil.copytree(STORED, tmp_path / "ancien")
    init(tmp_path / "ancien")
    return Scratch(tmp_path / "ancien")


def test_without_the_data_every_value_and_output_is_still_there(project, monkeypatch):
    (project.root / "gros.csv").unlink()
    # The versions of that day, but for a kernel's own plumbing.
    versions = {}
    for path in STORED.glob("chiffres-results/*.json"):
        versions |= json.loads(path.read_bytes())["packages"]
    monkeypatch.setattr(Versions, "version", lambda _, name: (versions | {"tornado": "99"})[name])
    assert project.findings() == []
    shown = " ".join(project.woven().split())
    for text in (
        "Il y a 2 lignes, soit 25,0 %, et 2000",
        "somme 12",
        "fig-x.svg",
        "jamais()",
        "lu",
        "| 1,75 |",
    ):
        assert text in shown

    project.accept()
    assert project.read("chiffres.lock").startswith("# chiffres.lock, format 3.")
    for path in STORED.glob("chiffres-results/*.json"):
        assert project.read(path.relative_to(STORED)) == path.read_text(encoding="utf-8")
    assert project.findings() == []
    project.replace("index.qmd", "d / 4", "d / 5")
    assert "its chunks changed" in project.findings()[0].message


def test_with_the_data_it_renders_as_it_stands_and_accept_moves_it_on(project):
    stored = (project.root / "chiffres.lock").read_bytes()
    done = project.run("quarto", "render")
    assert done.returncode == 0, done.stdout
    assert (project.root / "chiffres.lock").read_bytes() == stored
    assert project.findings("drift") == []
    project.accept()
    assert json.loads(project.read("chiffres-results/index.r.json"))["format"] == 2

    (project.root / "gros.csv").unlink()
    assert project.run("quarto", "render").returncode == 0
    page = BeautifulSoup(project.read("index.html"), "lxml")
    assert page.select("#fig-x img") and "1,75" in page.select_one("#tbl-x").get_text()
