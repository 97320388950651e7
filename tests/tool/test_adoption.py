import pytest

from chiffres.adoption.adopt import adopt
from chiffres.run.store import COMMAND
from scratch import Scratch, py, r

FIRST = "Le modèle trouve 12 % des absents et 15 % des présents."
SECOND = "La clinique a ouvert avec 340 lits dans son aile nord."
TEXT = f"# Un\n\n{FIRST}\n\n{SECOND}\n"


@pytest.fixture
def adopted(create, monkeypatch):
    monkeypatch.setenv(COMMAND, "")
    project = create({"index.qmd": TEXT, "b.qmd": "# Deux\n\nRien.\n"})
    assert len(project.findings("typed")) == 3
    assert adopt(project.root, with_pages=False).findings == []
    return project


def test_an_ordinary_book_is_green_after_one_command_with_its_prose_untouched(tmp_path):
    files = {
        "index.qmd": "# Rain\n\n"
        + py("import warnings\nwarnings.warn('old')\ndays = len(open('rain.txt').read())")
        + "It rained on `{python} days` days, or 12% of the year.\n\n"
        + "The gauge holds {{< env GAUGE >}} litres.\n",
        "b.qmd": "---\njupyter: python3\n---\n\n# More\n\n"
        + py("print('dry')")
        + "Only 17 were.\n",
        "rain.txt": "x" * 44,
    }
    config = "project:\n  type: book\nbook:\n  title: Rain\n  chapters: [index.qmd, b.qmd]\n"
    book = Scratch(tmp_path)
    book.write(files | {"_quarto.yml": config + "execute:\n    echo: true\n"})

    done = book.run("chiffres", "adopt", GAUGE="750")
    assert done.returncode == 0, done.stdout
    assert "2 frozen numbers, 1 frozen in built pages" in done.stdout
    assert "set 'warning: true'" in done.stdout and "remove its 'jupyter:' entry" in done.stdout
    assert {name: book.read(name) for name in files} == files
    assert "chiffres-draft" not in book.read("_book/index.html")
    for command in ("check", "accept", "check"):
        done = book.run("chiffres", command, GAUGE="750")
        assert done.returncode == 0, done.stdout

    changed = book.run("quarto", "render", GAUGE="760")
    assert changed.returncode and "shows '760'" in changed.stdout
    book.write({"rain.txt": "x" * 45})
    assert "moved from 44 to 45" in book.run("chiffres", "check", "--sources").stdout


@pytest.mark.parametrize(
    "files",
    [
        {"index.qmd": f"# Un\n\nUn ajout.\n\n{SECOND} {FIRST}\n"},
        {"index.qmd": TEXT.replace("des absents ", "des\nabsents ")},
        {"index.qmd": TEXT.replace("aile nord", "aile sud")},
        {"index.qmd": TEXT.replace("12 %", '[12 %]{.fact source="étude"}')},
        {"index.qmd": f"# Un\n\n{FIRST}\n", "b.qmd": f"# Deux\n\n{SECOND}\n"},
    ],
    ids=["moved", "wrapped", "reworded", "neighbour mended", "moved to another chapter"],
)
def test_moving_and_editing_leave_a_number_frozen(adopted, files):
    adopted.write(files)
    assert adopted.findings() == []


@pytest.mark.parametrize(
    ("files", "numbers"),
    [
        ({"index.qmd": TEXT.replace("340", "341")}, ["341"]),
        ({"index.qmd": TEXT.replace("340", "-340")}, ["340"]),
        ({"index.qmd": f"{TEXT}\n{SECOND}\n"}, ["340"]),
        ({"b.qmd": SECOND}, ["340"]),
        ({"index.qmd": TEXT.replace(SECOND, "Nous comptons 340 erreurs.")}, ["340"]),
        (
            {"index.qmd": TEXT.replace("12", "@").replace("15", "12").replace("@", "15")},
            ["15 %", "12 %"],
        ),
    ],
    ids=["changed", "negated", "repeated", "copied", "reused", "swapped"],
)
def test_a_changed_or_repeated_number_fails(adopted, files, numbers):
    adopted.write(files)
    assert [f.message for f in adopted.findings()] == [f"typed number '{n}'" for n in numbers]


def test_the_list_only_shrinks(adopted):
    adopted.replace("index.qmd", SECOND, "Elle a 99 portes.")
    assert "'340' is no longer frozen" in adopted.run("chiffres", "accept").stdout
    shrunk = adopted.read("chiffres.frozen")
    assert shrunk.count("«") == 2
    adopted.write({"b.qmd": SECOND})
    again = adopted.run("chiffres", "adopt")
    assert again.returncode == 1 and "'99'" in again.stdout and "'340'" in again.stdout
    assert adopted.read("chiffres.frozen") == shrunk


def test_an_emptied_list_does_not_fill_again(adopted):
    adopted.write({"index.qmd": "# Un\n"})
    adopted.run("chiffres", "accept")
    adopted.write({"index.qmd": TEXT})
    assert len(adopt(adopted.root).findings) == 3


def test_accepting_one_chapter_keeps_a_sentence_that_left_it(adopted):
    adopted.write({"index.qmd": FIRST, "b.qmd": SECOND})
    adopted.run("chiffres", "accept", "index.qmd")
    assert adopted.findings() == []


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format 1", "format 2", "reads up to format 1"),
        ("«340»", "340", "this line is damaged"),
        ("# chiffres", "<<<<<<<", "first line is damaged"),
    ],
)
def test_a_list_that_cannot_be_read_fails_and_is_left_alone(adopted, old, new, message):
    adopted.replace("chiffres.frozen", old, new)
    damaged = adopted.read("chiffres.frozen")
    (finding,) = adopted.findings()
    assert message in finding.message
    assert adopted.run("chiffres", "accept").returncode == 1
    assert adopted.read("chiffres.frozen") == damaged


def test_numbers_in_code_are_frozen_too(create):
    code = py("print('Score de 79 %')  # soit 12 de plus") + py("print([0.71, 0.82])", echo="false")
    project = create({"index.qmd": code})
    assert "3 frozen numbers" in project.run("chiffres", "adopt", "--sources").stdout
    project.replace("index.qmd", "0.82", "0.83")
    assert [f.message for f in project.findings("typed")] == ["a literal is printed as a result"]


@pytest.mark.parametrize(
    ("chunk", "seed"),
    [
        (py("import random\nprint(random.random())"), "random.seed(1)"),
        (r("runif(3)"), "set.seed(1)"),
    ],
    ids=["python", "r"],
)
def test_an_unseeded_draw_stops_adoption_until_the_advice_is_followed(create, chunk, seed):
    project = create({"index.qmd": chunk + FIRST})
    done = project.run("chiffres", "adopt", "--sources")
    assert done.returncode == 1 and "draws without a seed" in done.stdout and seed in done.stdout
    assert not (project.root / "chiffres.frozen").exists()
    draw = "print(" if "print(" in chunk else "runif("
    project.replace("index.qmd", draw, f"{seed}\n{draw}")
    done = project.run("chiffres", "adopt", "--sources")
    assert done.returncode == 0, done.stdout


def test_a_page_that_cannot_run_can_be_left_to_its_engine(create):
    project = create({"index.qmd": py("open('gone.csv')") + FIRST})
    done = project.run("chiffres", "adopt", "--sources")
    assert done.returncode == 1 and "'engine: jupyter'" in done.stdout
    project.write({"index.qmd": "---\nengine: jupyter\n---\n\n" + project.read("index.qmd")})
    done = project.run("chiffres", "adopt", "--sources")
    assert done.returncode == 0 and "not locked" in done.stdout


def test_a_failed_render_freezes_nothing_and_says_why(create):
    project = create({"index.qmd": f"{TEXT}\nVoir [la suite](nulle-part.html).\n"})
    done = project.run("chiffres", "adopt")
    assert done.returncode == 1 and "dead link: nulle-part.html" in done.stdout
    assert not (project.root / "chiffres.frozen").exists()
