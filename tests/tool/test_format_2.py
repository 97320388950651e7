"""format-2/ is a project as release 0.2.0 stored it, with its lock and a committed result."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from chiffres.adoption.init import init
from chiffres.gate import lock
from chiffres.gate.accept import accept
from chiffres.gate.checks import check_sources
from chiffres.project.versions import Versions
from scratch import Scratch

STORED = Path(__file__).parent / "format-2"
RESULT = "chiffres-results/b.python.json"
OLD_LOCK = (STORED / "chiffres.lock").read_text()
# Format 2 locked the box of R's legend, whose width is that of its words. It was stored with these.
FONTS = f"""<fontconfig><dir>{sys.prefix}/fonts</dir><cachedir prefix="xdg">fontconfig</cachedir>
<match><edit name="family" mode="append"><string>Open Sans</string></edit></match></fontconfig>"""


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    fonts = tmp_path_factory.mktemp("polices") / "fonts.conf"
    fonts.write_text(FONTS)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FONTCONFIG_FILE", str(fonts))
        yield Scratch(tmp_path_factory.mktemp("ancien"))


@pytest.fixture
def project(copy):
    shutil.copytree(STORED, copy.root, dirs_exist_ok=True)
    init(copy.root)
    return copy


def places(project):
    """Without the committed result, which names the package versions of its day."""
    return [(f.place.file, f.kind) for f in project.findings() if f.kind != "stale"]


def test_it_opens_with_no_finding_and_accept_then_locks_the_colours_too(project):
    assert places(project) == []
    assert not any("shows something else" in finding.message for finding in project.findings())
    (notice,) = check_sources(project.book()).notices
    assert "colours, sizes and limits of figures are not locked yet" in notice.message
    assert accept(project.book()) == []
    assert project.read("chiffres.lock").startswith("# chiffres.lock, format 3.")
    assert "colour 1, of line 1: red" in project.read("chiffres.lock")
    report = check_sources(project.book())
    assert report.findings == report.notices == []


def test_without_the_data_a_figure_keeps_its_old_lines_and_they_hold_once_it_is_back(project):
    (project.root / "big.txt").unlink()
    versions = json.loads(project.read(RESULT))["packages"]
    with pytest.MonkeyPatch.context() as patch:
        today = Versions.version
        patch.setattr(Versions, "version", lambda s, name: versions.get(name) or today(s, name))
        assert project.findings() == [] and accept(project.book()) == []
    project.write({"big.txt": "abc\n"})
    assert places(project) == []
    project.write({"big.txt": "abcde\n"})
    assert places(project) == [("b.qmd", "drift")]


def test_every_old_value_and_figure_is_still_compared_even_after_one_chapter_is_accepted(project):
    project.write({"nests.txt": "2 9\n"})
    found = {f.place.line: f.message for f in project.findings("drift")}
    assert "[8 → 11]" in found[1] and "height [3 → 2] to [5 → 9]" in found[11]
    assert len(found) == 5 and not any(", shape" in message for message in found.values())
    accept(project.book("a.qmd"), ["a.qmd:9"])
    assert places(project) == [("b.qmd", "reversal")]


@pytest.mark.parametrize("markers", [True, False])
def test_an_old_lock_that_is_in_conflict_keeps_both_sides(project, markers):
    sides = "<<<<<<< one\na.north int = 5\n=======\na.north int = 1\n>>>>>>> two\n"
    if not markers:
        sides = "a.north int = 5\na.north int = 1\n"
    project.write({"chiffres.lock": OLD_LOCK.replace("a.north int = 5\n", sides)})
    project.accept()
    assert places(project) == [("a.qmd", "reversal"), ("b.qmd", "reversal")]


def test_a_branch_that_still_has_the_old_format_merges_with_one_that_was_upgraded(project):
    project.accept()
    project.write({"base": OLD_LOCK, "theirs": OLD_LOCK.replace("north int = 5", "north int = 1")})
    project.run("git", "merge-file", "--union", "chiffres.lock", "base", "theirs")
    assert sorted(lock.read(project.root).texts()["a.north int"]) == ["1", "5"]
    assert places(project) == [("a.qmd", "reversal"), ("b.qmd", "reversal")]
