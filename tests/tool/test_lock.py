import pytest
from hypothesis import given
from hypothesis import strategies as st

from chiffres.base.findings import BookError
from chiffres.gate import lock
from chiffres.gate.accept import accept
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


def test_a_moved_value_fails_with_old_new_and_every_paragraph_until_accepted(project):
    assert lock.read(project.root).texts() == {"score pct1": ["79,8\u202f%"]}
    project.write({"score.txt": "0.79762"})
    assert project.findings() == []

    project.write({"score.txt": "0.81"})
    check = project.run("chiffres", "check", "--sources")
    assert check.returncode == 1
    assert "index.qmd:3:1: 'score pct1' moved from 79,8\u202f% to 81,0\u202f%" in check.stdout
    assert "| Le score vaut [79,8\u202f% → 81,0\u202f%].\n" in check.stdout
    assert "| Encore [79,8\u202f% → 81,0\u202f%], assez bon.\n" in check.stdout

    assert project.run("chiffres", "accept").returncode == 0
    check = project.run("chiffres", "check", "--sources")
    assert check.returncode == 0
    assert check.stdout == "chiffres: no findings (2 quotes, 1 claim, 1 unused value)\n"
    full = project.run("chiffres", "check", "--sources", "--format", "full")
    assert "notice: nothing uses 'oubli'" in full.stdout and "2 quoted results" in full.stdout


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
    project.replace("chiffres.lock", "format 3", "format 4")
    assert "format 4" in project.run("chiffres", "accept").stdout
    assert "format 4" in project.read("chiffres.lock")


@pytest.mark.parametrize(("old", "new", "line"), [('%"}', '%"', 4), ("# chiffres", "#", 1)])
def test_a_damaged_lock_is_named_and_accept_leaves_its_old_values(project, old, new, line):
    project.replace("chiffres.lock", old, new)
    damaged = project.read("chiffres.lock")
    with pytest.raises(BookError, match=rf"chiffres.lock:{line}:1"):
        project.accept()
    assert project.read("chiffres.lock") == damaged


def test_accept_says_that_a_rewording_has_updated_the_lock(project):
    before = project.read("chiffres.lock")
    project.replace("index.qmd", "Le score vaut", "Le score atteint")
    updated = "chiffres: updated chiffres.lock; no value or output has changed\n"
    assert project.run("chiffres", "accept").stdout == updated
    assert project.read("chiffres.lock") != before
    assert project.run("chiffres", "accept").stdout == "chiffres: accepted 0 change(s)\n"


def test_accept_names_each_value_and_output_that_it_drops(create):
    project = create({"index.qmd": CHAPTER + py("print('a')", label="a"), "score.txt": "0.7"})
    project.accept()
    project.write({"index.qmd": "# Un\n"})
    assert accept(project.book()) == [
        "score pct1: 70,0\u202f% -> (gone)",
        "what index.qmd#a showed is gone",
    ]


def test_format_1_opens_whole():
    text = "# chiffres.lock, format 1.\na.b pct1 r = 2,0\u202f%\nc.qmd `{r} x = 1` auto = 1\nd text =\n"
    assert lock.parse(text).texts() == {
        "a.b pct1 r": ["2,0\u202f%"],
        "c.qmd `{r} x = 1` auto": ["1"],
        "d text": [""],
    }


@given(
    st.dictionaries(st.from_regex(r"[a-zé.]+ (int|`x = 1` auto)", fullmatch=True), st.text()),
    st.sampled_from(["a.qmd", "d'été/C# et @r.qmd"]),
)
def test_any_display_survives_the_lock(texts, chapter):
    texts = {key: " ".join(text.split()) for key, text in texts.items()}
    lines = [*filter(None, texts.values()), "@@ output x", "=======", "## x", "a = 1", "a = 1"]
    entries = {
        f"{chapter}@0a1b2c3d": lock.Entry("<<<<<<< titre", [texts, {"x int": "1 = 2"}]),
        f"{chapter}#un nom": lock.Entry(lines=lines),
    }
    whole = lock.Lock(entries, {key: [text] for key, text in texts.items()})
    assert lock.parse(lock.dump(whole)) == whole
    assert set(map(lock.chapter_of, entries)) == {chapter}
