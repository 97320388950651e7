"""Each edition of the built PDF, read with Poppler."""

import ctypes
import re
import subprocess
from copy import copy
from pathlib import Path

import pypdfium2
import pytest
from bs4 import BeautifulSoup
from pypdfium2 import raw

from chiffres.project.configuration import Project

CHAPTERS = Project.find(Path(__file__).parent).chapters
POINTS_PER_MM = 72 / 25.4
NARROWEST_MARGIN_MM = 25
FILES = {"Python": "classification.pdf", "R": "classification-r.pdf"}
OTHER = {"Python": "R", "R": "Python"}


@pytest.fixture(scope="module", params=FILES)
def language(request):
    return request.param


@pytest.fixture(scope="module")
def poppler(site_dir, language):
    def run(*command, to=()):
        arguments = [*command, site_dir / FILES[language], *to]
        return subprocess.run(arguments, capture_output=True, text=True, check=True).stdout

    return run


@pytest.fixture(scope="module")
def pages(poppler):
    """The text of each page, with single plain spaces."""
    text = poppler("pdftotext", "-layout", to=["-"])
    return [re.sub(r"[^\S\n]+", " ", page).strip() for page in text.split("\f")[:-1]]


@pytest.fixture(scope="module")
def both_languages(site_dir):
    paths = [(site_dir / name).with_suffix(".html") for name in CHAPTERS]
    return [BeautifulSoup(path.read_text(encoding="utf-8"), "lxml") for path in paths]


@pytest.fixture(scope="module")
def site(both_languages, language):
    """The site's pages as a reader of this language sees them: the edition must hold the same."""
    pages = [copy(page.main) for page in both_languages]
    for page in pages:
        for element in page.select(of_language(OTHER[language])):
            element.extract()
    return pages


def of_language(language):
    return f".onglet[data-nom={language}], .only-{language.lower()}"


def on_site(site, selector):
    return [element.get_text() for page in site for element in page.select(selector)]


def found(pattern, pages):
    return [match for page in pages for match in re.findall(pattern, page, re.MULTILINE)]


def formulas_of(page):
    """The alt text of each formula's tag."""

    def string(getter, element):
        buffer = ctypes.create_string_buffer(getter(element, None, 0))
        getter(element, buffer, len(buffer))
        return buffer.raw.decode("utf-16-le").rstrip("\0")

    tree = raw.FPDF_StructTree_GetForPage(page)
    waiting = [raw.FPDF_StructTree_GetChildAtIndex(tree, 0)]
    while waiting:
        if element := waiting.pop():
            if string(raw.FPDF_StructElement_GetType, element) == "Formula":
                yield string(raw.FPDF_StructElement_GetAltText, element)
            ranks = range(raw.FPDF_StructElement_CountChildren(element))
            waiting += [raw.FPDF_StructElement_GetChildAtIndex(element, rank) for rank in ranks]
    raw.FPDF_StructTree_Close(tree)


def spaced(word):
    """Small capitals are tracked, and may be read back letter by letter."""
    return " ?".join(word)


def test_it_is_a_tagged_a4_book_with_a_title_and_no_author(poppler, language):
    info = dict(re.findall(r"^([\w ]+): *(.*)$", poppler("pdfinfo"), re.MULTILINE))
    assert info["Title"] == f"La classification, sans se tromper (édition {language})"
    assert "A4" in info["Page size"]
    assert info["Tagged"] == "yes"
    assert not info.get("Author")


def test_it_opens_on_a_cover_the_licences_and_the_contents(pages, language):
    assert pages[0].startswith("La classification")
    assert f"Édition {language}" in pages[0]
    assert "CC BY 4.0" in pages[1]
    assert "MIT" in pages[1]
    assert pages[2].startswith("Table des matières")
    assert len(found(r"^Partie [IV]+ · ", pages)) == 3


def test_no_page_is_blank(pages):
    # A running head and a page number make two lines.
    lines = [len(list(filter(None, page.splitlines()))) for page in pages]
    assert [number for number, count in enumerate(lines, 1) if count <= 2] == []


def test_running_heads_name_the_chapter_in_french(pages):
    heads = {page.splitlines()[0] for page in pages}
    assert "Chapitre 7 · Arbres de décision" in heads
    assert "Corrigés des exercices" in heads


def test_the_page_that_closes_the_models_takes_no_number(pages):
    heads = {page.splitlines()[0].replace("\u202f", " ") for page in pages}
    assert "Quel modèle choisir ?" in heads
    assert found(r"^ ?Chapitre (\d+)$", pages) == [str(number) for number in range(1, 16)]


def test_no_label_is_in_english(pages):
    labels = r"\b(?:Chapter|Appendix|Table|Equation|Part) [\dA-Z]\b|^(?:Contents|Bibliography)$"
    assert found(labels, pages) == []


def test_a_reference_to_a_chapter_has_no_stray_dot(pages):
    assert found(r"chapitre \d+", pages)
    assert found(r"(?:chapitre \d+|annexe [A-Z])\.(?:[.,)]| [a-zà-ü])", pages) == []


def test_figures_tables_and_references_have_the_numbers_of_the_site(pages, site):
    text = " ".join(" ".join(pages).split())
    labels = {" ".join(label.split()) for label in on_site(site, ".legende, a.quarto-xref")}
    assert len(labels) > 10
    # The word of a reference may be hyphenated at the end of a line.
    assert [label for label in labels if not re.search(rf"{label[-6:]}\b", text)] == []
    captions = found(r"^ ?((?:Figure|Tableau) [\dA-Z]+\.\d+) ", pages)
    assert captions == [" ".join(label.split()) for label in on_site(site, ".legende")]


def test_it_has_under_260_pages(pages):
    assert len(pages) < 260


def test_no_tab_or_number_is_marked_with_a_language(pages):
    marks = r"^ ?(?:[\dA-Z]+(?:\.\d+)+ )?Python$|^ ?[\dA-Z]+(?:\.\d+)+ R$|(?<!Num)(?<!Sci)Py\b"
    assert found(marks, pages) == []


def test_it_holds_no_code_or_output_of_the_other_language(pages, site, both_languages, language):
    def lines(texts):
        return {"".join(line.split()) for text in texts for line in text.splitlines()}

    others = lines(on_site(both_languages, f":is({of_language(OTHER[language])}) pre"))
    others = {line for line in others - lines(on_site(site, "pre")) if len(line) > 20}
    assert len(others) > 1000
    assert others & lines(pages) == set()


def test_every_value_that_it_quotes_is_its_own_or_says_whose_it_is(site, language):
    """The gate holds the edition to the values of the site's reading."""
    strangers = {
        "Python": ".chiffre[data-origin=r]:not([data-key$=' r'], [data-nom=R] *)",
        "R": ".chiffre[data-whose=python]:not([data-r])",
    }
    assert [v["data-key"] for page in site for v in page.select(strangers[language])] == []


def test_every_formula_has_french_words(site_dir, language, site):
    with pypdfium2.PdfDocument(site_dir / FILES[language]) as document:
        words = [alt for page in document for alt in formulas_of(page)]
    assert len(words) >= len(on_site(site, "span.math")) * 0.9 > 400
    assert [alt for alt in words if not re.fullmatch(r"[A-Za-zÀ-ÿ\d ,.’%€-]+", alt)] == []
    assert "racine carrée de n" in words


def test_no_line_of_code_is_wrapped_or_cut(pages, site):
    printed = {line.replace(" ", "") for page in pages for line in page.splitlines()}
    code = on_site(site, "pre.python, pre.r")
    # The code of the project's solution is on the site alone.
    unprinted = on_site(site, "#communes-exercice-etude .corrige pre")
    code = [block for block in code if block not in unprinted]
    lines = {line for block in code for line in block.splitlines() if len(line) > 70}
    assert lines
    assert [line for line in lines if "".join(line.split()) not in printed] == []


def test_nothing_runs_into_the_margin(poppler):
    beyond = []
    for number, page in enumerate(poppler("pdftotext", "-bbox", to=["-"]).split("<page ")[1:], 1):
        for left, right, word in re.findall(r'xMin="(\S+)" \S+ xMax="(\S+)" \S+>(.*)</word>', page):
            margin = min(float(left) / POINTS_PER_MM, 210 - float(right) / POINTS_PER_MM)
            # Punctuation hangs a little.
            if margin < NARROWEST_MARGIN_MM - 1.5:
                beyond.append((number, word))
    assert beyond == []


@pytest.mark.parametrize(
    ("statement", "solution", "fold"),
    [("EXERCICE", "CORRIGÉ", ".corrige"), ("ATELIER", "CORRIGÉDEL’ATELIER", ".corrige-atelier")],
)
def test_solutions_are_at_the_end_and_each_side_gives_the_page_of_the_other(
    pages, site, statement, solution, fold
):
    def places(label, other):
        pattern = rf"(?m)^ ?{spaced(label)} ([\dA-Z]+ ?\. ?\d+)(?s:.*?){other}\s+page (\d+)"
        return {
            name.replace(" ", ""): (number, int(target))
            for number, page in enumerate(pages, 1)
            for name, target in re.findall(pattern, page)
        }

    exercises, solutions = places(statement, "corrigé"), places(solution, "énoncé")
    assert len(exercises) == len(on_site(site, fold)) > 0
    assert exercises == {name: (there, here) for name, (here, there) in solutions.items()}
    assert max(here for here, _ in exercises.values()) < min(here for here, _ in solutions.values())


def test_the_key_of_the_quizzes_is_at_the_end_and_matches_the_site(pages, site):
    start = next(n for n, page in enumerate(pages) if page.startswith("Réponses aux quiz"))
    key = r"^ ?Question \d+ : réponse ([A-Z])$"
    assert found(key, pages[:start]) == []
    assert found(key, pages[start:]) == on_site(site, ".juste .lettre")
    assert len(found(r"^ ?[A-Z]\. (?:Juste|Faux)\b", pages[start:])) == len(
        on_site(site, ".lettre")
    )


def test_the_note_to_the_clinics_is_on_one_page(pages):
    (note,) = (page for page in pages if "Qui appeler la veille d’un rendez-vous" in page)
    assert "à retarder un rendez-vous." in " ".join(note.split())


def test_there_is_one_bibliography(pages):
    assert len(found(r"Shannon C\. E\. \(1948\)", pages)) == 1


def test_fonts_are_embedded_and_are_the_books_own(poppler):
    fonts = poppler("pdffonts").splitlines()[2:]
    own = r"[A-Z]{6}\+(Libertinus|NewCM|OpenSans|SourceCodePro|DejaVuSans)"
    assert [font for font in fonts if not re.match(own, font)] == []
