import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chiffres.adoption.scan import scan
from chiffres.base.findings import Place
from chiffres.gate.typed.chapter import TypedNumbers
from chiffres.parse.chapter import parse_chapter
from chiffres.parse.source import Source
from scratch import py, r


def findings(text, lang="fr"):
    typed = TypedNumbers(lang).chapter(parse_chapter("a.qmd", Source.of_text(text, "a.qmd")), {})
    return sorted(typed.findings)


def typed(text, lang="fr"):
    return [re.sub(r"typed number '(.*)'.*", r"\1", f.message) for f in findings(text, lang)]


SPELLINGS = [
    *(
        "79,76 %",
        "79.76%",
        "2/15",
        "½",
        "1e-3",
        "10⁹",
        "1,46 milliard",
        "50 €",
        "2016",
        "7",
        "７９",
    ),
    *(f"110{space}527" for space in " \xa0\u202f\u2009"),
    *("vingt pour cent", "la moitié", "trois fois plus", "un patient sur cinq", "deux tiers"),
    *("quatre-vingts", "une centaine", "deux millions", "un dixième", "le double"),
]
PLACES = [
    "Il en reste {}.",
    "## Il en reste {}, oui {{#sec-a}}",
    "| a | b |\n|---|---|\n| x | {}. |",
    "Voir[^1].\n\n[^1]: Il en reste {}.",
    "Voir[^n].\n\n[^n]: Note.\n\n    Il en reste {}.",
    "![Il en reste {}.](a.png){{width=80%}}",
    '![](a.png){{fig-alt="Il en reste {}."}}',
    '::: {{.callout-note title="Il en reste {}."}}\nTexte\n:::',
    '<p style="margin: 3px">Il en reste {}.</p>',
    '```{{=html}}\n<img src="a1.png" alt="Il en reste {}.">\n```',
    "[Il en reste {}.](https://example.org/2016)",
    "---\ntitle: Il en reste {}.\n---",
    "```{{python}}\n#| fig-cap: >-\n#|   Il en\n#|   reste {}.\nx\n```",
    "```{{r}}\n#| tbl-cap: 'Il en reste {}.'\nx\n```",
    '```{{r, fig.cap="Il en reste {}."}}\nx\n```',
    "```{{python}}\nscore(x)  # soit {}.\n```",
    '```{{python}}\n#| echo: false\nax.set_title("Il en reste {}.")\n```',
    '```{{r}}\n#| echo: false\np + labs(x = "Il en reste {}.")\n```',
    "```\nIl en reste {}.\n```",
]


@pytest.mark.parametrize("place", PLACES)
def test_every_spelling_is_found_where_it_stands(place):
    for spelling in SPELLINGS:
        text = place.format(spelling)
        (finding,) = findings(text)
        line = text.split("\n")[finding.place.line - 1]
        assert line[finding.place.col - 1 :].startswith(spelling), text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$a = 79{,}76$", ["79{,}76"]),
        (r"$$s = \frac{2}{15}$$", [r"\frac{2}{15}"]),
        (r"$n = 110\,527$ et $k = 5$", [r"110\,527", "5"]),
        (r"$\frac{a + b + c}{3} = \frac{7}{7 + 2}$", ["7", "7"]),
        (r"$g = a \times p - 4$", ["4"]),
        (r"$p > 2\,\%$", [r"2\,\%"]),
        ("Un score de `0.886`.", ["0.886"]),
        ("Un score de **79**, ou _80_.", ["79", "80"]),
        ("Il en reste\n12. Et voilà.", ["12"]),
        ("Cela coûte 5$ ou 6$.", ["5", "6"]),
        ("Une AUC-0,74 et x10.", ["0,74", "10"]),
        ("Soit &frac12;.", ["&"]),
        ("Soit <!-- 79, {n=80} et `110527 lignes`.", ["79", "80", "110527"]),
        ("---\nauc: 0.88\n---\nSoit {{< meta auc >}}.", ["typed number in meta auc: '0.88'"]),
        ("```{mermaid}\n%%| fig-width: 6\nA1[79 lignes] --> B2\n```", ["79"]),
        ("```python\n>>> score\n0.886\n```", ["0.886"]),
        (py('print("AUC", 0.886)'), ["a literal is printed as a result"]),
        ('[79 %]{.claim if="a > b"}', ["79 %"]),
        ("[1912]{.fact}", ["this fact has no source or reason"]),
        (py('titre = "Score : 0,886"\nax.set_title(titre)'), ["0,886"]),
        (py('ax.text(0.5, 2, f"{0.886}")'), ["0.886"]),
        (py('ax.plot(x, label=f"{nom} : 79 %", color="0.5")'), ["79 %"]),
        ("Soit `{python} 0.886`.", ["this inline code is a typed number"]),
        (r("x") + "Soit `r round(79.76, 1)`.", ["this inline code is a typed number"]),
    ],
)
def test_numbers_do_not_hide_in_markup(text, expected):
    assert typed(text) == expected


@pytest.mark.parametrize(
    "code",
    [
        py('record("a", 0.886)'),
        py('record("a", round(2 / 15, 3), tolerance=0.1)'),
        py("auc = 0.886") + py('copie = auc\nrecord("a", float(copie))'),
        py('record("a", "79 %")'),
        py('record(value=0.886, name="a")'),
        r('auc <- 0.886\nrecord("a", as.numeric(auc))'),
        r('record("a", value = -1)'),
    ],
)
def test_a_literal_is_not_a_result(code):
    assert typed(code) == ["a literal is recorded as a result"]


@pytest.mark.parametrize(
    "text",
    [
        "Le F1, la norme L2, les k-NN, SHA-256, C4.5, R², log₂, UTF-8, la 2D.",
        "Voir @fig-arbre2, [@breiman2001, p. 12; @hastie2009] et @sec-3d.",
        "Voir <https://example.org/2016/05>, [ici](a/2.html#x3), a1@b2.org, doi:10.1000/182.",
        "1. un\n2. deux\n   suite\n10) dix\n\n(3) trois",
        '![Oui](f2.png){width=80% height="3in"}\n\n::: {layout-ncol=2}\n:::',
        r"$F_1 = \frac{2\mathrm{VP}}{2\mathrm{VP} + b^2 - 4ac}$, $\sum_{i=1}^n \log_2 (1-p)$",
        r"$y \in \{0,1\}$, $p \in [0, 1]$, $\frac{1}{2} x$, $a \\[2pt] b$",
        "Deux modèles, un cinquième modèle, un score sur cinq plis, compté deux fois, un tiroir.",
        "Avec `n_estimators=100` et `set.seed(0)`.",
        "Soit {{< val a.k70 pct2 >}} ou `{python} f(3)` ou `r round(x, 2)`, {{< pagebreak >}}",
        "<!-- 79 % -->\n<script>let a = 3</script> &#8239;",
        '[1912]{.fact source="histoire"} et [la moitié]{.claim if="about(a, 0.5, 0.02)"}',
        py("x = 0.886  # 0 = présent, 1 = absent, avec max_depth=3"),
        py("x = 3  # 0.886", include="false"),
        py('ax.set_title(f"{x:.2f} et {fmt(y, \'pct1\')}"); print(df["age 65"], "%.2f" % x)'),
        py('ax.set_title("En 1912")  # fact: date du naufrage'),
        py('n = 0\nfor x in xs:\n    n += x\nrecord("a", n)\nrecord("b", 2 * score)'),
        py('cout = 2\nrecord("seuil", cout / 15)', given="[cout]"),
        r('n <- 0\nfor (x in xs) n <- n + x\nrecord("a", n)\ncat(sprintf("%.3f", n))'),
        r"[@h, pp. 5, 8 et 12; @k, 33], [@h, fig. 2.3] et @smith04 [pp. 33-35, 38-39].",
        r"$\log_{10} x_{11} \beta_{1,2}$, $y \in \{-1,1\}$, $10^x$, \vspace{2cm}",
        "Avec `-1`, `x + 1`, `1:n`, `2L`, ![](mes images/fig 2.png), data/2016/rdv.csv.",
        "Python 3.12, CC BY 4.0, ISO 8601, Covid-19, top-5, x86-64, 3-D, arXiv:1706.03762.",
        "Il faut (1) charger, (2) nettoyer, par un tiers de confiance.\n\n::: g-col-6\n:::",
        "<!--\n" + py("record('a', 0.8)") + "Ancien 79,76 %.\n-->",
        py('# Étape 2\nprint(format(x, ".3f"), "Score{:.2f}".format(a))'),
        "```yaml\nfig-width: 7\n```",
    ],
)
def test_what_is_not_a_quantity_passes(text):
    assert typed(text) == []


@pytest.mark.parametrize(
    "text",
    [
        py('print("Soit 79 %" if x else "non")'),
        py('ax.legend([f"{nom} : 79 %" for nom in noms])'),
        py('print("Soit "  # la suite\n      f"79 % sur {n}")'),
        py('titre = f"79 % sur {n}"\nax.set_title(titre)'),
        py('ax.set_title("Soit 79 %")', eval="false"),
        r('p + labs(fill = if (x) "Soit 79 %")'),
        r('"Soit 79 %" |> paste(x) |> cat()'),
    ],
)
def test_a_shown_string_is_found_however_it_reaches_the_call(text):
    assert typed(text) == ["79 %"]


def test_english_quantities_in_words_are_found():
    text = "Twenty percent, three times more, one in five, half of them, but two models."
    assert typed(text, "en") == ["Twenty percent", "three times more", "one in five", "half of"]


def test_a_finding_gives_the_sentence_and_what_to_write():
    (finding,) = findings("Avant. Le score vaut 79,76 % ici. Après.")
    assert finding.context == ("Le score vaut 79,76 % ici.",)
    assert "{{< val name pct2 >}}" in finding.fix


def test_a_number_in_an_included_file_is_reported_there(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.qmd").write_text("Un\n\n{{< include _b.qmd >}}\n\nEt 12.")
    (tmp_path / "_b.qmd").write_text("x\ny\nSoit 79.\n")
    places = sorted(finding.place for finding in scan([tmp_path], "fr").findings)
    assert places == [Place("_b.qmd", 3, 6), Place("a.qmd", 5, 4)]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: unicodedata.normalize("NFD", text).encode(),
    ],
    ids=["crlf", "bom", "decomposed"],
)
def test_the_way_a_file_is_saved_changes_no_finding(tmp_path, save):
    text = "---\ntitle: Été 79\n---\nDéjà la moitié, à 3 %.\n\n" + py(
        "x  # été 0.8", fig_cap="Né en 12"
    )
    (tmp_path / "a.qmd").write_text(text, encoding="utf-8")
    clean = sorted(scan([tmp_path], "fr").findings)
    (tmp_path / "a.qmd").write_bytes(save(text))
    assert sorted(scan([tmp_path], "fr").findings) == clean
    assert len(clean) == 5


FRAGMENTS = st.sampled_from(
    [
        *"\n\n\n $`[]{}()<>\"'\\#@&;:|=,.-_*1é²\x00\x0c\u2028",
        *("```", "{python}", "{r}", "#| ", "fig-cap: ", "---\n", "{{< val a >}}", "{{<", "<!--"),
        *(
            "{.claim}",
            "{.fact",
            "title=",
            "record(",
            "print(",
            "> ",
            "- ",
            "79",
            "$$",
            ":::",
            "given:",
        ),
    ]
)


@settings(max_examples=600)
@given(st.lists(FRAGMENTS, max_size=40).map("".join) | st.text())
def test_no_text_crashes_the_scanner(text):
    lines = text.split("\n")
    for finding in findings(text):
        assert 1 <= finding.place.line <= len(lines)


WORDS = st.sampled_from(
    ["été", "F1", "`a=1`", "$x_2$", "@fig-a", "{{< val a >}}", "**b**", "\n", "\n\n"]
)


@given(st.lists(WORDS), st.lists(WORDS), st.integers(0, 10**6))
def test_positions_are_right_after_any_markup(before, after, number):
    head = " ".join([*before, "vaut "])
    (finding,) = findings(f"{head}{number} et {' '.join(after)}")
    assert finding.place == Place("a.qmd", head.count("\n") + 1, len(head.rpartition("\n")[2]) + 1)
