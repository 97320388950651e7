import subprocess

import pytest

from chiffres.gate.checks import check_sources
from chiffres.gate.typed.chapter import TypedNumbers
from chiffres.parse.chapter import parse_chapter
from chiffres.parse.source import Source
from scratch import py

OPEN = '::: {.example reason="réponses fausses du quiz n° 12"}\n'


def chapter(text):
    return parse_chapter("a.qmd", Source.of_text(text, "a.qmd"))


def messages(text):
    typed = TypedNumbers("fr").chapter(chapter(text), {})
    return [finding.message for finding in sorted(typed.findings)]


@pytest.mark.parametrize("opening", [OPEN, '::: {#a .fact source="INSEE"}\n'])
def test_a_block_covers_chunks_listings_and_inner_divs_and_stops_at_its_end(opening):
    inside = (
        "Soit 12 %, la moitié, $k = 5$ et `{python} 0.3`.\n\n::: {.callout-note}\nEt 13.\n:::\n\n"
        + py("0.886", echo="false", fig_cap="Soit 14")
        + py("x  # soit 15")
        + "```\n16\n```\n\n<!--\n:::\n-->\n\nEt 17.\n"
    )
    text = f"Soit 11.\n\n{opening}{inside}:::\n\nSoit 18."
    assert messages(text) == ["typed number '11'", "typed number '18'"]


def test_a_block_in_a_list_or_a_quotation_is_a_block():
    assert messages(f"- {OPEN}  Soit 12.\n  :::\n\n> {OPEN}> Soit 13.\n> :::\n") == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("::: {.fact}\nSoit 12.\n:::", "this fact has no source or reason"),
        ('::: {.example reason=" "}\nSoit 12.\n:::', "this example has no reason"),
        ("Soit [12]{.example}.", "this example has no reason"),
    ],
)
def test_a_mark_needs_its_reason(text, expected):
    assert messages(text) == [expected]


def test_a_block_left_open_covers_nothing():
    expected = ["this .example block is never closed", "typed number '12'"]
    assert messages(f"{OPEN}Soit 12.\n\n" + py("x")) == expected


def test_examples_are_counted_apart_and_blocks_stay_divs_for_pandoc(create):
    text = (
        f'{OPEN}Soit 12.\n\n::: {{.fact #b source="INSEE" title="{{{{< val chiffres.chapters >}}}}"}}\n'
        'Et 13.\n:::\n:::\n\nPuis [14]{.example reason="inventé"}.\n'
    )
    project = create({"index.qmd": text})
    counts = check_sources(project.book()).counts
    assert (counts["marked facts"], counts["marked examples"]) == (1, 2)
    command = ["quarto", "pandoc", "-t", "html"]
    html = subprocess.run(command, input=project.woven(), capture_output=True, text=True).stdout
    assert " ".join(html.split()) == (
        '<div class="example"> <p>Soit 12.</p> <div id="b" class="fact" title="1"> <p>Et 13.</p> '
        "</div> </div> <p>Puis 14.</p>"
    )


def test_a_claim_cannot_be_a_block(create):
    project = create({"index.qmd": '::: {.claim if="1 < 2"}\nOui.\n:::\n'})
    assert [fault.message for fault in project.book().faults] == ["this .claim marks no words"]


def test_a_bracket_in_a_formula_does_not_end_or_open_a_mark():
    text = 'Avec 12, [le score reste dans $[0, 1[$ pour 34 cas]{.fact source="a"}.\n'
    assert messages(text) == ["typed number '12'"]
    assert messages('Avec 12 [et 34, dans $]0, 1]$]{.fact source="a"}.\n') == ["typed number '12'"]
    assert messages('[Pour 34 cas, dans $[0, 1[$]{.fact source="a"}.\n') == []
