"""The drills in the page: answers, the solution, another draw, and what the browser keeps."""

import json

import pytest
from selenium.webdriver import Keys

from cours.bank import draws
from cours.exercices import BY_CHAPTER

PAGE, NAME = "chapters/mesurer.html", "mesurer-matrice"
DRILL, KEPT, DONE = f"#gamme-{NAME}", f"gamme.{NAME}", f"reussi.gamme-{NAME}.tirage"
FIRST, SECOND, *_ = draws.for_site(NAME)
MARKUP = "<img src=x onerror='window.injected = true'>"
# Opens the solution of every draw of every drill, and returns what is wrong with any.
EVERY_DRAW = """
const faults = [];
for (const drill of document.querySelectorAll(".gamme")) {
  for (const draw of gammesDuChapitre[drill.id.replace("gamme-", "")]) {
    draw.questions.forEach(({ options, answer, shown }, rank) => {
      drill.querySelector("form").elements[`${drill.id}-${rank}`].value = options.length ? answer : shown;
    });
    drill.querySelector("form").dispatchEvent(new Event("input"));
    drill.querySelector("form").requestSubmit();
    if (!drill.querySelector(".resultat").textContent.startsWith("Bravo")) faults.push(`${drill.id}: key refused`);
    drill.querySelector(".voir").click();
    if (drill.querySelector(".katex-error") || /[$]{2}|<</.test(drill.innerText)) faults.push(`${drill.id}: markup`);
    if (document.documentElement.scrollWidth > innerWidth) faults.push(`${drill.id}: too wide`);
    drill.querySelector(".autre").click();
  }
}
return faults;
"""


@pytest.fixture
def reader(newcomer):
    newcomer.open(PAGE)
    return newcomer


def answer(reader, *texts):
    """The verdicts, once these texts are typed in the first fields."""
    reader.one(f"{DRILL} form")
    for field, text in zip(reader.all(f"{DRILL} input"), texts, strict=False):
        field.clear()
        field.send_keys(text)
    reader.press(Keys.ENTER)
    return verdicts(reader)


def verdicts(reader):
    return [note.get_attribute("data-avis") for note in reader.all(f"{DRILL} .avis")]


def typed(reader):
    return [field.get_property("value") for field in reader.all(f"{DRILL} input")]


def key(draw):
    return [f"{number:.3f}" for number in draw.answers]


@pytest.mark.both_browsers
def test_right_answers_in_any_notation_count_as_progress_and_survive_a_reload(reader):
    recall, precision, *_, f1 = key(FIRST)
    fraction = "{vn} / {}".format(FIRST.values["vn"] + FIRST.values["fp"], **FIRST.values)
    texts = [recall.replace(".", ","), precision, fraction, f" {100 * float(f1):.1f} %"]
    assert answer(reader, *texts) == ["right"] * 4
    reader.reload()
    assert typed(reader) == texts and verdicts(reader) == ["right"] * 4
    assert reader.one(f"{DRILL} .fait").is_displayed()
    reader.one("#chapitres .voir-progression").click()
    assert "Gammes" in reader.one("#progression thead").text
    assert "1/3" in reader.one(f"#progression tr:has([href$='{PAGE}'])").text
    reader.press(Keys.ESCAPE)
    reader.one("#recommencer button").click()
    assert typed(reader) == [""] * 4 and not reader.all(f"{DRILL} .fait")[0].is_displayed()


def test_other_input_is_told_apart_and_an_edit_takes_its_verdict_away(reader):
    recall, precision, *_ = FIRST.answers
    found = answer(reader, f"{recall + 0.003:.4f}", f"{100 * precision:.1f}", "1/0")
    assert found == ["wrong", "percent", "unreadable", "empty"]
    assert answer(reader, "0,5,1", MARKUP, "0x1", "−0,5") == ["unreadable"] * 3 + ["wrong"]
    reader.press("1")
    assert verdicts(reader) == ["unreadable"] * 3 + [""]
    assert DONE not in reader.stored()


def test_a_draw_whose_solution_was_seen_does_not_count_but_the_next_does(reader):
    assert not reader.all(f"{DRILL} .solution")[0].is_displayed()
    reader.one(f"{DRILL} .voir").click()
    assert key(FIRST)[0].replace(".", ",") in reader.one(f"{DRILL} .solution").text
    reader.one(f"{DRILL} .voir").click()
    reader.reload()
    assert answer(reader, *key(FIRST)) == ["right"] * 4 and DONE not in reader.stored()
    reader.one(f"{DRILL} .autre").click()
    assert typed(reader) == [""] * 4
    assert str(SECOND.values["vn"]) in reader.one(f"{DRILL} .enonce").text
    assert answer(reader, *key(SECOND)) == ["right"] * 4 and DONE in reader.stored()


def test_the_listing_is_in_the_readers_language(reader):
    assert "conf_mat" not in reader.one(DRILL).text
    reader.store({"langage": "R"})
    reader.reload()
    assert "conf_mat" in reader.one(DRILL).text and "confusion_matrix" not in reader.one(DRILL).text


def test_the_progress_file_carries_a_drill_to_another_browser(reader, tmp_path):
    reader.one(f"{DRILL} .autre").click()
    answer(reader, *key(SECOND))
    reader.run(
        "HTMLAnchorElement.prototype.click = function () { window.saved = fetch(this.href).then((r) => r.text()) }"
    )
    reader.one("#chapitres .voir-progression").click()
    reader.one("#enregistrer").click()
    (path := tmp_path / "progression.json").write_text(reader.run("return saved"), encoding="utf-8")
    reader.run("localStorage.clear()")
    reader.reload()
    reader.one("#chapitres .voir-progression").click()
    reader.all("#progression input")[0].send_keys(str(path))
    reader.until(lambda: typed(reader) == key(SECOND))
    assert reader.all(f"{DRILL}.accomplie")


def test_a_damaged_or_outdated_state_starts_afresh_and_what_it_holds_stays_text(reader):
    answer(reader, "1")
    state = json.loads(reader.stored()[KEPT])
    for damaged in (
        "{",
        "null",
        json.dumps(state | {"draw": "gone"}),
        json.dumps(state | {"typed": None}),
    ):
        reader.store({KEPT: damaged, DONE: "oui"})
        reader.reload()
        assert typed(reader) == [""] * 4 and reader.all(f"{DRILL}.accomplie")
    reader.store({KEPT: json.dumps(state | {"typed": [MARKUP]})})
    reader.reload()
    assert typed(reader)[0] == MARKUP and reader.all("img[src=x]") == []


@pytest.mark.parametrize("chapter", BY_CHAPTER)
def test_every_draw_accepts_the_answers_that_it_shows_and_fits_a_phone(newcomer, chapter):
    newcomer.browser.resize(360, 800)
    newcomer.open(f"chapters/{chapter}.html")
    assert len(newcomer.all(".gamme form")) == len(BY_CHAPTER[chapter])
    assert newcomer.run(EVERY_DRAW) == []
