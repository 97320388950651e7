import pytest
from hypothesis import given
from hypothesis import strategies as st

from chiffres.base.findings import BookError
from chiffres.gate import lock
from scratch import py

CHAPTER = """# Un

Le score vaut {{< val score pct1 >}}.

Encore {{< val score pct1 >}}, [assez bon]{.claim if="score > 0.5"}.

""" + py('record("score", float(open("score.txt").read()))\nrecord("oubli", len("abc"))')


@pytest.fixture
def project(create):
    project = create({"index.qmd": CHAPTER, "score.txt": "0.7976"})
    project.accept()
    return project


def test_a_moved_value_fails_with_old_new_and_every_sentence_until_accepted(project):
    assert project.read("chiffres.lock").splitlines()[1:3] == ["score pct1 = 79,8\u202f%", ""]
    project.write({"score.txt": "0.79762"})
    assert project.findings() == []

    project.write({"score.txt": "0.81"})
    check = project.run("chiffres", "check", "--sources")
    assert check.returncode == 1
    assert "index.qmd:3:15: 'score pct1' moved from 79,8\u202f% to 81,0\u202f%" in check.stdout
    assert "Le score vaut" in check.stdout and "index.qmd:5:8: Encore" in check.stdout

    assert project.run("chiffres", "accept").returncode == 0
    check = project.run("chiffres", "check", "--sources")
    assert check.returncode == 0
    assert "notice: nothing uses 'oubli'" in check.stdout


def test_accept_cannot_clear_a_false_claim(project):
    project.write({"score.txt": "0.4"})
    assert project.run("chiffres", "accept").returncode == 1
    assert [finding.kind for finding in project.findings()] == ["claim"]


def test_a_failed_run_leaves_the_lock_alone(project):
    before = project.read("chiffres.lock")
    project.write({"score.txt": "nan"})
    assert project.run("chiffres", "accept").returncode == 1
    assert project.read("chiffres.lock") == before


def test_a_lock_from_a_later_release_is_refused_and_kept(project):
    project.replace("chiffres.lock", "format 2", "format 3")
    assert "format 3" in project.run("chiffres", "accept").stdout
    assert "format 3" in project.read("chiffres.lock")


def test_a_lock_with_a_merge_conflict_names_the_line():
    with pytest.raises(BookError, match=r"chiffres.lock:3:1"):
        lock.parse(lock.dump(lock.Lock({"a int": "1"})) + "<<<<<<< HEAD\n")


def test_format_1_opens_whole():
    text = "# chiffres.lock, format 1.\na.b pct1 r = 2,0\u202f%\nc.qmd `{r} x = 1` auto = 1\nd text =\n"
    assert lock.parse(text).quotes == {
        "a.b pct1 r": "2,0\u202f%",
        "c.qmd `{r} x = 1` auto": "1",
        "d text": "",
    }


@given(st.dictionaries(st.from_regex(r"[a-zé.]+ (int|`x = 1` auto)", fullmatch=True), st.text()))
def test_any_display_survives_the_lock(entries):
    entries = {key: " ".join(text.split()) for key, text in entries.items()}
    outputs = {f"a.qmd#{key}": [text, "@@ output x"] for key, text in entries.items() if text}
    whole = lock.Lock(entries, outputs, {"a.qmd": ["0a1b2c3d"]})
    assert lock.parse(lock.dump(whole)) == whole
