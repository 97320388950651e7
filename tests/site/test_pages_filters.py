"""The Lua modules that need nothing of Quarto, run by Pandoc alone."""

import json
import subprocess
from pathlib import Path

import pytest

FILTERS = Path(__file__).resolve().parents[2] / "theme/filters"


@pytest.fixture
def pandoc(tmp_path):
    def run(lua, markdown, to="plain"):
        script = tmp_path / "filter.lua"
        script.write_text(f"package.path = [[{FILTERS}/?.lua]]\n{lua}", encoding="utf-8")
        command = ["pandoc", "--lua-filter", script, "--to", to, "--wrap", "none"]
        return subprocess.run(command, input=markdown, capture_output=True, text=True)

    return run


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("Quoi ? Ceci : 5 % ; oui !", "Quoi\u202f? Ceci\xa0: 5\u202f%\u202f; oui\u202f!"),
        ('« un » et "deux"', "«\u202fun\u202f» et «\u202fdeux\u202f»"),
        ("l'arbre et l'*arbre*", "l’arbre et l’arbre"),
        ("[6]{.chiffre} ans, [6]{.chiffre} années", "6\xa0ans, 6 années"),
        ('{tbl-colwidths="[1,2]"}', "{tbl-colwidths=“[1,2]”}"),
        ("`a ? 'b' : c`", "a ? 'b' : c"),
    ],
)
def test_typography_is_french_outside_code(pandoc, typed, printed):
    assert pandoc("return { (require('typography')) }", typed).stdout.strip() == printed


def test_a_caption_that_is_still_an_attribute_is_typeset(pandoc):
    div = '::: {tbl-cap="Quoi ? Ceci"}\nx\n:::'
    page = pandoc("return { (require('typography')) }", div, "html").stdout
    assert "Quoi\u202f? Ceci" in page


def test_a_citation_after_a_reference_is_kept(pandoc):
    lua = "Cite = require('citations').apart_from_references"
    inlines = json.loads(pandoc(lua, "@sec-x [@livre]", "json").stdout)["blocks"][0]["c"]
    cited = [[c["citationId"] for c in node["c"][0]] for node in inlines if node["t"] == "Cite"]
    assert cited == [["sec-x"], ["livre"]]


def test_a_term_finds_its_entry_without_accents_or_apostrophes(pandoc):
    lua = "function Span(s) return require('terms').linked(s, { term = pandoc.Str }) end"
    typed = """[Écart d'échelle]{.terme} [plis]{.terme cle="pli"}"""
    assert pandoc(lua, typed).stdout.split() == ["terme-ecart-d-echelle", "terme-pli"]


@pytest.mark.parametrize(
    ("block", "message"),
    [
        ("::: quiz\n::: question\nQ\n\n- [ ] a\n- [ ] b\n:::\n:::", "exactly one right answer"),
        ("::: quiz\n::: question\nQ\n\n- [x] a\n- [x] b\n:::\n:::", "exactly one right answer"),
        ("::: quiz\n::: question\nQ\n\n- a\n:::\n:::", "starts with [ ] or [x]"),
        ("::: {.exercice niveau=dur}\nQ\n:::", "niveau must be"),
    ],
)
def test_a_malformed_block_stops_the_render(pandoc, block, message):
    result = pandoc("function Pandoc(doc) require('blocks').rewrite(doc.blocks, {}) end", block)
    assert result.returncode == 1
    assert message in result.stderr


@pytest.mark.parametrize(
    ("tex", "words"),
    [
        (r"p = \frac{1}{1 + e^{-z}}.", "p égale, fraction, 1, sur 1 plus e puissance moins z, fin d’exposant, fin de fraction"),
        (r"-\sum_{k=1}^{K} p_k \log_2 p_k", "moins somme, de k égale 1 à K, de p indice k logarithme en base 2 de p indice k"),
        (r"\sqrt{n} \geq 0{,}63", "racine carrée de n supérieur ou égal à 0,63"),
        (r"\lVert w \rVert^2 < \bar{x}", "norme de w, fin de norme, au carré inférieur à x barre"),
        (r"e = \text{1/6}", "e égale 1 sur 6"),
        (r"P(y \mid x)", "P, parenthèse, y sachant x, fin de parenthèse"),
    ],
)  # fmt: skip
def test_a_formula_is_put_in_french_words(pandoc, tex, words):
    lua = "function Math(m) return pandoc.Str(require('speech').of(m.text)) end"
    assert pandoc(lua, f"${tex}$").stdout.strip() == words


EDITIONS = (
    "local editions = require('editions') return { editions.before_quarto, editions.after_quarto }"
)


def test_each_edition_gets_its_own_value_passage_and_figure(pandoc, tmp_path):
    (tmp_path / "a.r.svg").touch()
    typed = f'[171]{{data-r="124"}} [x]{{.only-r}} ![]({tmp_path}/a.svg) ![]({tmp_path}/b.svg)'
    typst = pandoc(EDITIONS, typed, "typst").stdout.replace(f"{tmp_path}/", "")
    assert typst.split() == [
        '#seulement("python")[171];#seulement("r")[124];',
        '#seulement("r")[x];',
        '#seulement("python")[#box(image("a.svg"))];#seulement("r")[#box(image("a.r.svg"))];',
        '#box(image("b.svg"))',
    ]
