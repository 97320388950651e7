"""Two branches merge in git, and what either of them read is still compared with today's values."""

import random
import shutil
from itertools import combinations

import pytest

from chiffres.gate.accept import accept
from chiffres.render.record import OUTPUTS_FILE, Record
from scratch import Scratch, py

NESTS = (
    py("a, b = map(int, open('d').read().split())", record="[a, b]")
    + "North has {{< val .a >}} nests.\n\nFiller.\n\nSouth has {{< val .b >}} nests.\n\nMore.\n\n"
    + "North ({{< val .a >}}) beats South ({{< val .b >}}).\n"
)


class Repository(Scratch):
    def git(self, *arguments, may_fail=False):
        identity = ["-c", "user.name=Essai", "-c", "user.email=essai@example.org"]
        isolated = {"GIT_CONFIG_GLOBAL": "/dev/null", "GIT_CONFIG_NOSYSTEM": "1"}
        done = self.run("git", *identity, *arguments, **isolated)
        assert may_fail or done.returncode == 0, done.stdout
        return done.returncode == 0

    def commit(self, branch, start, files):
        """Makes a branch with these files, whose author has reread everything."""
        self.git("checkout", "-qfB", branch, *([start] if start else []))
        self.write(files)
        book = self.book()
        assert book.faults == []
        accept(book, list(book.values.by_name))
        self.git("add", "-A")
        self.git("commit", "-qm", branch, "--allow-empty")

    def merge(self, style):
        """Merges `two` into `one`, and tells whether git found no conflict.

        Any style but "union" merges as a host that ignores .gitattributes, with those markers.
        """
        self.git("checkout", "-qf", "--detach", "one")
        self.write({".git/info/attributes": "" if style == "union" else "* merge=text\n"})
        options = [] if style == "union" else ["-c", f"merge.conflictStyle={style}"]
        return self.git(*options, "merge", "-q", "two", may_fail=True)

    def lines(self, kind):
        return [finding.place.line for finding in self.findings(kind)]


@pytest.fixture
def repository(create):
    def started(files, **config):
        project = Repository(create(files, **config).root)
        project.git("init", "-q")
        project.commit("base", "", {})
        return project

    return started


@pytest.mark.parametrize("style", ["union", "merge"])
def test_two_rewordings_merge_cleanly_and_a_later_reversal_is_raised(repository, style):
    project = repository({"index.qmd": NESTS, "d": "5 3"})
    project.commit("one", "base", {"index.qmd": NESTS.replace("North has", "North holds")})
    project.commit("two", "base", {"index.qmd": NESTS.replace("South has", "South holds")})
    assert project.merge(style) and project.findings() == []
    project.write({"d": "2 9"})
    assert project.run("chiffres", "accept").returncode == 1
    assert project.lines(None) == project.lines("reversal") == [14]


def test_a_sentence_written_on_one_branch_meets_the_data_of_the_other(repository):
    project = repository({"index.qmd": NESTS.rpartition("North (")[0], "d": "5 3"})
    project.commit("one", "base", {"d": "2 9"})
    project.commit("two", "base", {"index.qmd": NESTS})
    assert project.merge("union")
    assert project.lines(None) == project.lines("reversal") == [14]


def test_accept_after_a_merge_never_lists_a_value_as_moving_back(repository):
    page = py("a, b = map(int, open('d').read().split())", record="[a, b]")
    page += "North ({{< val .a >}}) and South ({{< val .b >}}).\n"
    project = repository({"index.qmd": page, "d": "5 3"})
    project.commit("one", "base", {"index.qmd": page.replace(" and ", " beats ")})
    project.commit("two", "base", {"d": "2 9"})
    assert project.merge("union")
    assert accept(project.book()) == [] and len(project.findings("reversal")) == 1
    project.replace("index.qmd", "beats", "trails")
    assert accept(project.book()) == ["index.a int: 5 -> 2", "index.b int: 3 -> 9"]


def test_the_record_of_a_render_beside_the_sources_stays_out_of_git(repository):
    """Each render rewrites it, so that any two branches would conflict there."""
    project = repository({"index.qmd": "Words.\n"}, project={"type": "default"})
    Record(project.book().project).save_outputs()
    assert (project.root / OUTPUTS_FILE).exists() and project.git("check-ignore", OUTPUTS_FILE)


@pytest.mark.parametrize("style", ["union", "diff3"])
@pytest.mark.parametrize("words", ["beats", "is ahead of"])
def test_after_a_true_conflict_a_reversal_against_either_side_stays(repository, style, words):
    project = repository({"index.qmd": NESTS, "d": "5 3"})
    project.commit("one", "base", {"d": "6 3"})
    project.commit("two", "base", {"d": "2 9"})
    for kept, lost in (("6 3", "[2 → 6]"), ("2 9", "[6 → 2]")):
        assert not project.merge(style)
        project.write({"d": kept, "index.qmd": NESTS.replace("beats", words)})
        done = project.run("chiffres", "accept")
        assert done.returncode == 1 and f"North ({lost}) {words} South" in done.stdout
        assert "<<<" not in project.read("chiffres.lock")
        assert project.lines(None) == project.lines("reversal") == [14]
        accept(project.book(), ["index.qmd:14"])
        assert project.findings() == []


def test_committed_results_merge_and_one_accept_makes_those_of_both_edits(repository):
    page = py("print(len(open('big').read()))") + "Words.\n\nOthers.\n\n" + py("print('old')")
    optional = {"optional-data": {"big": "ask for it"}}
    project = repository({"index.qmd": page, "big": "abc"}, chiffres=optional)
    project.commit("one", "base", {"index.qmd": page.replace("len(", "2 * len(")})
    project.commit("two", "base", {"index.qmd": page.replace("Words", "New words")})
    assert project.merge("merge") and project.findings() == []

    project.commit("two", "base", {"index.qmd": page.replace("'old'", "'new'")})
    assert project.merge("union")
    assert [finding.kind for finding in project.findings()] == ["stale"]
    (project.root / "big").rename(project.root / "away")
    assert "with the data in place" in project.findings()[0].fix
    (project.root / "away").rename(project.root / "big")
    project.accept()
    (project.root / "big").unlink()
    shutil.rmtree(project.root / ".chiffres/cache")
    assert project.findings() == [] and "6" in project.woven() and "new" in project.woven()


# A random book is a row of slots. Each holds nothing, a paragraph or a chunk.
NAMES, SLOTS = "abcd", 14


def drawn(draw, slot, old=None):
    """New content for a slot: ("value", name, number), ("print", number) or ("text", word, names)."""
    if slot % 4 == 0:
        return "value", NAMES[slot // 4], draw.randrange(1, 100)
    if old and old[0] == "text" and draw.random() < 0.5:
        return "text", f"{old[1]} again", old[2]
    text = "text", f"Word{'s' * slot}", tuple(draw.sample(NAMES, draw.randint(1, 3)))
    return draw.choice([None, ("print", slot * 1000 + draw.randrange(100)), text, text])


def source(slots):
    """The page, and the line of each paragraph."""
    page, lines = "", {}
    for slot in slots:
        page += f"Before{'e' * page.count('Before')}.\n\n"
        match slot:
            case "value", name, number:
                page += py(
                    f"{name} = sum([{number}])\nprint({name})", record=f"[{name}]", label=name
                )
            case "print", number:
                page += py(f"print({number}); print('same'); print('lines')")
            case "text", word, names:
                lines[slot] = page.count("\n") + 1
                page += f"{word} {' and '.join(f'{{{{< val .{n} >}}}}' for n in names)}.\n\n"
        page += f"After{'r' * page.count('After')}.\n\n"
    return page, lines


def read_with(paragraph, slots):
    values = {slot[1]: slot[2] for slot in slots if slot and slot[0] == "value"}
    return [values[name] for name in paragraph[2]] if paragraph in slots else None


def order(numbers):
    return [(a > b) - (a < b) for a, b in combinations(numbers, 2)]


def try_a_pair(project, seed):
    """Returns whether the pair merges cleanly even without .gitattributes, and its reversals."""
    draw = random.Random(seed)
    base = [drawn(draw, slot) for slot in range(SLOTS)]
    one, two, both = list(base), list(base), list(base)
    for rank, slot in enumerate(draw.sample(range(SLOTS), draw.randint(2, 6))):
        both[slot] = (one, two)[rank % 2][slot] = drawn(draw, slot, base[slot])
    for branch, start, slots in (
        ("base", "base", base),
        ("one", "base", one),
        ("two", "base", two),
    ):
        project.commit(branch, start, {"index.qmd": source(slots)[0]})

    # What each paragraph was last read with: on the sides where that differs from the base.
    page, lines = source(both)
    moved, reversed_ = [], []
    for paragraph, line in lines.items():
        first, today = read_with(paragraph, base), read_with(paragraph, both)
        sides = [read_with(paragraph, side) for side in (one, two)]
        readings = [side for side in sides if side != first] or [first]
        moved += [line] if any(each != today for each in readings) else []
        reversed_ += [line] if any(order(each) != order(today) for each in readings) else []

    is_clean = {}
    for style in ("union", draw.choice(["merge", "diff3"])):
        is_clean[style == "union"] = project.merge(style)
        assert project.read("index.qmd") == page
        assert (project.lines(None), project.lines("reversal")) == (moved, reversed_), style
        project.accept()
        assert project.lines(None) == project.lines("reversal") == reversed_
    assert is_clean[True]
    return is_clean[False], len(reversed_)


def test_random_pairs_of_branches_merge_and_raise_what_either_side_has_not_read(repository):
    project = repository({"index.qmd": ""})
    outcomes = [try_a_pair(project, seed) for seed in range(8)]
    assert any(reversals for _, reversals in outcomes)
    assert {is_clean for is_clean, _ in outcomes} == {True, False}
