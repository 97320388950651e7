"""Words do not outlive their results: outputs are locked, and a reversal needs a reading."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chiffres.base.formats import display, read_back
from chiffres.book.outputs import Shown
from chiffres.gate.accept import accept
from chiffres.gate.checks import check_sources
from chiffres.gate.shown import lines_of
from scratch import py, r

CAPTIONS = {"fig_cap": "La courbe monte.", "fig_alt": "Une pente.", "echo": "false"}
READ = "import json, pandas as pd, matplotlib.pyplot as plt\ny, style = json.load(open('y')), json.load(open('style'))"
OUTPUTS = {
    "index.qmd": "# Un\n\nSans rapport.\n\nVoici le calcul.\n\n"
    + py(READ + "\nprint('somme', sum(y), object())", label="somme")
    + "La somme est petite.\n\n## Suite\n\nAutre sujet.\n\n"
    + py("import plotly.express as px\npx.line(y=y, color_discrete_sequence=style[:1])", label="plotly")
    + py("pd.DataFrame({'y': y}).style.set_properties(color=style[0])", label="tableau")
    + py("plt.figure(figsize=(style[1], 3)); plt.plot(y, color=style[0]);", label="fig-py", **CAPTIONS)
    + r("y <- jsonlite::fromJSON('y'); style <- jsonlite::fromJSON('style')\nplot(y, col = style[1])", label="fig-base", **CAPTIONS)
    + r("library(ggplot2)\nggplot(NULL, aes(seq_along(y), y)) + geom_line(colour = style[1]) + theme_bw(as.numeric(style[2]) + 8)", label="fig-gg", **CAPTIONS),
    "b.qmd": "# Deux\n\nComme le montre la @fig-py, tout monte.\n",
    "y": "[0.1, 0.2, 0.3, 0.9]",
    "style": '["red", 4]',
}  # fmt: skip
PARAGRAPHS = (
    "# Un\n\nLa forêt ({{< val foret pct0 >}})\nbat l'arbre ({{< val arbre pct0 >}}).\n\n"
    "Le gain est de {{< val gain +pts0 >}}.\n\nLa forêt seule : {{< val foret pct0 >}}.\n\n"
) + py(
    "foret, arbre = map(float, open('d').read().split())\n"
    "record('foret', foret); record('arbre', arbre); record('gain', foret - arbre)"
)


def test_a_changed_output_names_the_change_and_what_to_reread_and_styling_does_not(create):
    project = create(OUTPUTS)
    project.accept()
    project.write({"y": "[0.1, 0.2, 0.30000000000000004, 0.9]", "style": '["blue", 6]'})
    assert project.findings() == []

    # The same values in another order: the sum holds, and the rest does not.
    project.write({"y": "[0.1, 0.3, 0.2, 0.9]"})
    found = {finding.message.split()[1]: finding for finding in project.findings()}
    assert set(found) == {"plotly", "tableau", "fig-py", "fig-base", "fig-gg"}
    assert "\n1 [0.200000 → 0.300000]\n" in found["tableau"].message
    reread = [line.partition(" ")[2] for line in found["fig-py"].context]
    assert {"La courbe monte.", "Une pente.", "Comme le montre la @fig-py, tout monte."} <= set(
        reread
    )

    project.accept()
    project.write({"y": "[0.1, 0.3, 0.2, 5]"})
    (printed,) = (finding for finding in project.findings() if "somme" in finding.message)
    assert "\nsomme [1.5 → 5.6] " in printed.message
    assert printed.context == (
        "index.qmd:5:1: Voici le calcul.",
        "index.qmd:14:1: La somme est petite.",
    )


def test_a_changed_output_cites_the_slide_that_embeds_it_and_leaves_another_its_words(create):
    shows = "print(open('d').read())"
    report = (
        py(shows, label="fig-a") + "It rises.\n\n@tbl-b has more.\n\n" + py(shows, label="tbl-b")
    )
    deck = "## Up\n\n{{< embed index.qmd#fig-a >}}\n\nGood news.\n\n## Next\n\nUnrelated.\n"
    project = create({"index.qmd": report, "deck.qmd": deck, "d": "up"})
    assert "what index.qmd#fig-a shows is new" in accept(project.book())
    project.write({"d": "down"})
    cited = [[line.split(": ")[1] for line in f.context] for f in project.findings("drift")]
    assert cited == [["It rises.", "## Up", "Good news."], ["@tbl-b has more."]]
    assert "what index.qmd#fig-a shows has changed" in accept(project.book())


def test_a_chunk_with_no_label_may_move_and_a_new_output_must_be_read(create):
    project = create({"index.qmd": py("print('a')")})
    project.accept()
    project.write({"index.qmd": py("x = 0") + py("print('a')")})
    assert project.findings() == []
    project.write({"index.qmd": py("print('b')") + py("print('a')")})
    assert [finding.place.line for finding in project.findings()] == [1]


@pytest.fixture
def reversed_book(create):
    project = create({"index.qmd": PARAGRAPHS, "d": "0.8 0.7"})
    project.accept()
    project.write({"d": "0.6 0.7"})
    return project


def reversals(project):
    return [finding.place.line for finding in project.findings("reversal")]


def test_a_move_that_keeps_the_order_is_cleared_by_a_plain_accept(reversed_book):
    reversed_book.write({"d": "0.9 0.7"})
    assert reversed_book.run("chiffres", "accept").returncode == 0


def test_a_plain_accept_clears_neither_a_swap_nor_a_change_of_sign(reversed_book):
    for _ in range(2):
        done = reversed_book.run("chiffres", "accept")
        assert done.returncode == 1
        assert "'foret' and 'arbre' have changed order" in done.stdout
        assert "La forêt ([80\u202f% → 60\u202f%])" in done.stdout
        assert "has changed sign" in done.stdout
    assert reversals(reversed_book) == [3, 6]


def test_editing_the_paragraph_or_naming_it_clears_that_one(reversed_book):
    reversed_book.replace("index.qmd", "bat l'arbre", "cède à l'arbre")
    assert reversed_book.run("chiffres", "accept").returncode == 1
    assert reversals(reversed_book) == [6]
    assert "not a chapter" in reversed_book.run("chiffres", "accept", "index.qmd:8").stdout
    assert reversed_book.run("chiffres", "accept", "index.qmd:6").returncode == 0


def test_a_value_can_be_named_instead(reversed_book):
    assert reversed_book.run("chiffres", "accept", "foret", "gain").returncode == 0


def test_an_edit_made_before_the_values_moved_is_not_a_reading(reversed_book):
    reversed_book.write({"d": "0.8 0.7"})
    reversed_book.replace("index.qmd", "bat l'arbre", "domine l'arbre")
    assert reversed_book.findings() == []
    reversed_book.write({"d": "0.6 0.7"})
    assert reversals(reversed_book) == [3, 6]


def test_accepting_one_chapter_forgets_nothing_of_another(create):
    other = "# Deux\n\n{{< val foret pct0 >}} contre {{< val arbre pct0 >}}.\n"
    project = create({"index.qmd": PARAGRAPHS, "b.qmd": other, "d": "0.8 0.7"})
    project.accept()
    project.write({"d": "0.6 0.7"})
    accept(project.book("index.qmd"), ["foret", "gain"])
    assert [(f.place.file, f.kind) for f in project.findings()] == [("b.qmd", "reversal")]


def test_a_new_quote_stays_a_finding_until_it_is_accepted_even_in_a_title(reversed_book):
    title = '::: {.callout-note title="{{< val arbre pct2 >}}"}\nVoir.\n:::\n\n'
    reversed_book.write({"d": "0.8 0.7", "index.qmd": title + PARAGRAPHS})
    for _ in range(2):
        assert [f.message for f in reversed_book.findings()] == ["'arbre pct2' is new"]


REPORT = """\
index.qmd:11:1: false claim in Python: a > b, with a = 2, b = 9
    | Le nord gagne, avec [5 → 2] nids contre [3 → 9].
    fix: change the sentence and its condition to what the data shows
index.qmd:8:1: 'a' and 'b' have changed order
    | Le nord a [5 → 2] nids
    | et le sud [3 → 9], sur 100 sites.
    fix: edit the paragraph; if it still holds, run 'chiffres accept index.qmd:8'
index.qmd:3:1: 'b', 'total' moved
    | Le sud en a [3 → 9], soit [3 → 9] sur [8 → 11].
index.qmd:13:1: what bilan shows has changed
    total [8 → 11] nids
    | index.qmd:21:1: C'est peu.
    fix: if the words still hold, run 'chiffres accept'
chiffres: 4 findings (8 quotes, 1 claim)"""


def test_after_new_data_each_paragraph_is_printed_once_and_the_gravest_first(create):
    page = (
        "# Un\n\nLe sud en a {{< val b >}}, soit {{< val b >}} sur {{< val total >}}.\n\n"
        "Sans rapport.\n\n\nLe nord a {{< val a >}} nids\net le sud {{< val b >}}, sur {{< val n >}} sites.\n\n"
        '[Le nord gagne]{.claim if="a > b"}, avec {{< val a >}} nids contre {{< val b >}}.\n\n'
    )
    code = """
        a, b = map(int, open('d').read().split())
        record('a', a); record('b', b); record('total', a + b); record('n', sum([100]))
        print('total', a + b, 'nids')
    """
    files = {"index.qmd": page + py(code, label="bilan", echo="false") + "C'est peu.\n", "d": "5 3"}
    project = create(files, chiffres={"optional-data": {"d": "ask for it"}})
    project.accept()
    project.write({"d": "2 9"})
    assert check_sources(project.book()).render() == REPORT


@given(
    st.floats(-1e9, 1e9).filter(lambda x: abs(x) > 1e-30),
    st.sampled_from(["dec3", "+pct1", "pts2", "eur2", "sci2", "auto"]),
    st.sampled_from(["fr", "en", "de"]),
)
def test_a_locked_display_reads_back_as_its_number(value, spec, lang):
    number = read_back(display(value, spec, lang), spec, lang)
    assert number == pytest.approx(value, rel=0.01, abs=0.0051) and number * value > 0


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("<A at 0x7f3a12345678>", "<A at 0x55aa12345678>", True),
        ("Date: Fri, 01 Jan 2027 Time: 11:34:12", "Date: Sat, 02 Jan 2027 Time: 09:00:00", True),
        ("3/3 [00:00<00:00, 812.5it/s]", "3/3 [00:01<00:00, 2.1it/s]", True),
        ("0.30000000000000004 2.2e-16", "0.3 0", True),
        ("a    b\n\n", "a b", True),
        ("0.886", "0.887", False),
        ("2016-05-02", "2016-05-03", False),
        ("p = 2e-52", "p = 2e-20", False),
        ("x\n" * 100 + "1", "x\n" * 100 + "2", False),
    ],
)
def test_noise_is_ignored_and_nothing_else(one, other, same):
    assert (lines_of([Shown("stdout", one)]) == lines_of([Shown("stdout", other)])) == same
