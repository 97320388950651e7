import time

import pytest

from chiffres.gate.typed.chapter import TypedNumbers
from chiffres.parse.chapter import parse_chapter
from chiffres.parse.source import Source


def checked(text):
    return TypedNumbers("fr").chapter(parse_chapter("a.qmd", Source.of_text(text, "a.qmd")), {})


@pytest.mark.parametrize(
    "text",
    [
        "Voir [@k, soit 0.889 des cas].",
        "Voir [@k, p. 12, 0.889].",
        "Selon @k [soit 0.889], oui.",
        "Si x<y et 0.889 z>t.",
        "Une balise <script> seule.\n\nPuis 0.889.",
        "Soit {{< val a dec1 >}}0.889.",
        "On obtient `auc = 0.889`.",
        "Soit `0.889`{=typst}.",
        '```{#lst-a .python lst-cap="Soit 0.889"}\nx = 12\n```',
        '```{.r filename="Score de 0.889"}\nx <- 12\n```',
        "```{mermaid}\n%%| fig-width: 6\n%%| fig-cap: Soit 0.889\nA --> B\n```",
        "```{dot}\n//| fig-cap: >-\n//|   Soit 0.889\ndigraph { a -> b [penwidth=3] }\n```",
        '```{mermaid}\npie\n"Venus" : 0.889\n```',
        "```python\nmodele.score(X, y, k=12)\n0.889\n```",
        "```python\nimport a\n>>> f(12)\narray([0.889])\n```",
        "```python\nprint(rapport)\nAccuracy: 0.889\n```",
        "```r\nmean(x, trim = 0.25)\n[1] 0.889\n```",
        "```r\nscores\nforet   0.889\n```",
        "```bash\n$ python score.py --k 12\n0.889\n```",
        '```json\n{"depth": 12, "rate": 0.05, "auc": 0.889}\n```',
        "```{=typst}\n#set text(size: 11pt)\n#table(columns: 3, inset: 5%, [Soit 0.889])\n```",
        "```{=latex}\n\\vspace{12pt} Soit 0.889\n```",
    ],
)
def test_a_result_is_found_at_its_place_and_the_code_around_it_is_not(text):
    (finding,) = checked(text).findings
    assert text.split("\n")[finding.place.line - 1][finding.place.col - 1 :].startswith("0.889")


@pytest.mark.parametrize(
    "text",
    [
        "Voir [@k, chap. 3; @h, 33-35] et @k [12].",
        "Avec `test_size=0.25`, `auc_cible = 0.8` et `fig-width: 6.5`.",
        '```{.python filename="02-modele.py"}\nx = [\n    0.25,\n    0.5\n]\nreturn 12\n```',
        "```python\nfor k in 3, 5:\n    y = 12 if k else 14\n```",
        "Voir [ici][80].\n\n```r\nx\n```\n\n[80]: https://example.org",
        "<!-- 12 <!-- 13 -->",
    ],
)
def test_locators_settings_and_links_pass(text):
    assert checked(text).findings == set()


def test_a_link_label_with_no_target_is_shown_and_so_flagged():
    assert [f.message for f in checked("Soit [a][80].").findings] == ["typed number '80'"]


def test_a_paragraph_that_opens_with_a_large_number_is_no_list_item():
    text = "20. a\n21. b\n\nIl en reste\n\n312. Ils coûtent cher."
    assert [finding.message for finding in checked(text).findings] == ["typed number '312'"]


def test_a_figure_numbered_by_hand_is_a_notice():
    typed = checked("Voir la figure 3, et la figure 4 de Breiman.")
    assert typed.findings == set()
    assert [notice.message for notice in typed.notices] == ["'figure 3' is numbered by hand"]


@pytest.mark.parametrize("opening", ["<!-- a\n", "<script> a\n"])
def test_thousands_of_unclosed_openings_are_read_at_once(opening):
    start = time.process_time()
    parse_chapter("a.qmd", Source.of_text(opening * 20_000, "a.qmd"))
    assert time.process_time() - start < 1
