"""A PDF in two editions: both are written, and each is read back for its own language."""

import subprocess

import pytest

from chiffres.base.findings import Place
from chiffres.parse.blocks import Chunk
from chiffres.parse.languages import language_spans, with_languages
from chiffres.render.expected import Expected, ExpectedValue, ExpectedWords
from chiffres.render.pdf import pdf_findings
from scratch import py, r

TEMPLATE = """\
#let seulement(langage, corps) = if langage == sys.inputs.at("reading", default: "python") { corps }
#set page(numbering: "1")
$body$
"""
FILTER = """\
local function only(language, inlines)
  local opening = pandoc.RawInline("typst", '#seulement("' .. language .. '")[')
  return pandoc.Inlines({ opening }) .. inlines .. { pandoc.RawInline("typst", "];") }
end
function Span(span)
  if not quarto.doc.is_format("typst") then return nil end
  local language, in_r = (span.classes[1] or ""):match("^only%-(.*)"), span.attributes["data-r"]
  if language then return only(language, span.content) end
  if in_r then return only("python", span.content) .. only("r", pandoc.Inlines(in_r)) end
end
"""
SQUARE = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><path d="M0 0h9v9z"/></svg>'
DRAWS = f"from IPython.display import SVG\nSVG({SQUARE!r})"
CHAPTER = (
    "# Un\n\n"
    + py(
        "import calendar\nn = sum(calendar.mdays[:7]) - 10",
        record="[n]",
        differs="tirages",
        echo="false",
    )
    + r("n <- nrow(iris[1:124, ])", record="[n]", echo="false")
    + py(DRAWS, echo="false")
    + "Le tableau compte {{< val .n >}} lignes.\n\n"
    + "[Cette phrase parle du seul serpent.]{.only-python}\n[Cette phrase parle de la lettre.]{.only-r}\n"
)
TYPST = {"template": "t.typ", "keep-typ": True, "syntax-highlighting": "idiomatic"}
SETTINGS = {"readings": "both", "editions": True}


def text_of(project, name):
    return " ".join(project.run("pdftotext", f"_book/{name}", "-").stdout.split())


def test_a_render_writes_both_editions_and_the_gate_reads_each(create):
    files = {"index.qmd": CHAPTER, "t.typ": TEMPLATE, "f.lua": FILTER}
    formats = {"html": {"minimal": True}, "typst": TYPST}
    project = create(files, filters=["f.lua"], format=formats, chiffres=SETTINGS)
    project.accept()
    done = project.run("quarto", "render")
    assert done.returncode == 0, done.stdout
    assert "171 lignes. Cette phrase parle du seul serpent. 1" in text_of(project, "Essai.pdf")
    assert "124 lignes. Cette phrase parle de la lettre. 1" in text_of(project, "Essai-r.pdf")
    assert [*project.root.rglob("figure-typst"), *project.root.glob("index.typ")] == []
    assert project.run("chiffres", "check").returncode == 0

    (project.root / "_book/Essai-r.pdf").unlink()
    assert (
        "Essai-r.pdf:1:1: this file was built, and is gone"
        in project.run("chiffres", "check").stdout
    )

    # A template that ignores the edition puts Python's number in R's.
    project.replace("t.typ", 'sys.inputs.at("reading", default: "python")', '"python"')
    done = project.run("chiffres", "build", "--to", "typst")
    assert done.returncode == 1
    assert "_book/Essai-r.pdf shows '171', which no computation produced" in done.stdout
    assert "does not appear as 124 in _book/Essai-r.pdf" in done.stdout
    assert "this text is not in _book/Essai-r.pdf" in done.stdout
    assert "_book/Essai.pdf shows" not in done.stdout


def test_editions_without_the_typst_file_say_what_to_set(create):
    formats = {"typst": TYPST | {"keep-typ": False}}
    project = create({"index.qmd": "# Un\n", "t.typ": TEMPLATE}, format=formats, chiffres=SETTINGS)
    project.accept()
    done = project.run("quarto", "render")
    assert done.returncode == 1
    assert "set 'keep-typ: true'" in done.stdout


def test_tabs_divs_and_spans_give_their_language(create):
    tabs = "::: {.panel-tabset}\n## Python\n\nA\n\n### R\n\nB\n\n## R\n\n"
    rest = ":::\n\nC [`x[0]` [d]{.terme}]{.only-r} [e]{.only-python}\n\n::: {.only-r}\nF\n:::\n"
    text = tabs + r("1", eval="false") + rest
    (chapter,) = create({"index.qmd": text}).book().chapters
    found = {
        "chunk" if isinstance(item, Chunk) else item.passage.text[item.start]: language
        for item, _, language in with_languages(chapter)
    }
    assert [found[key] for key in ("A", "B", "chunk", "C", "F")] == [
        "python",
        "python",
        "r",
        "",
        "r",
    ]
    spans = [(p.text[a:b], only) for p in chapter.passages for a, b, only in language_spans(p)]
    assert spans == [("[`x[0]` [d]{.terme}]{.only-r}", "r"), ("[e]{.only-python}", "python")]


FIRST, SECOND = "Voici les mots du premier chapitre", "Et ceux du second, bien différents"


def chapter_with(words, value, **numerals):
    place = Place("a.qmd")
    return Expected(
        files=["a.qmd"],
        values=[ExpectedValue("x", value, "markdown", place)],
        words=[ExpectedWords(words, place, "", place)],
        **numerals,
    )


@pytest.mark.parametrize(
    ("added", "unknown"),
    [
        ("", []),
        ("Il en reste 83 %.", ["83 %"]),
        ("Soit encore 79,76 %.", ["79,76 %"]),
        ("Le fait déclaré vaut 42, et vaut 42.", []),
        ("Le second chapitre déclare 57.", ["57"]),
        ("`n = 83` $83$ #link(<a>)[83] #metadata(none)<a>\n\n83. Un point", []),
        ("#table([6,5], [83])", ["83"]),
        ("Hors du tableau, il y a 6,5.", ["6,5"]),
        ('#heading(numbering: "1.1", level: 2)[Les 83 absents]', ["83"]),
        ('#image("a.svg", alt: "Une barre vaut 83.")', ["83"]),
    ],
)
def test_an_editions_numerals_are_accounted_for(tmp_path, added, unknown):
    pages = [
        f"{FIRST}. {FIRST} : 79,76 %.",
        added,
        f"{FIRST}. {FIRST}.",
        f"{SECOND} : 110\u202f527.",
    ]
    source = '#set page(numbering: "1 / 83")\n' + "\n#pagebreak()\n".join(pages)
    (tmp_path / "a.typ").write_text(source, encoding="utf-8")
    (tmp_path / "a.svg").write_text(SQUARE)
    subprocess.run(["typst", "compile", tmp_path / "a.typ"], check=True)
    chapters = [
        chapter_with(FIRST, "79,76\u202f%", numerals=["42"], table_numerals=["6,5"]),
        chapter_with(SECOND, "110\u202f527", numerals=["57"]),
    ]
    found = pdf_findings(tmp_path / "a.pdf", "a.pdf", chapters, tmp_path)
    assert [finding.message.split("'")[1] for finding in found] == unknown
