"""A figure shows its reader's numbers, agrees with the sentences that cite it, and fits a phone."""

import os
import re
import subprocess
from dataclasses import replace

from chiffres.book.outputs import drawn_texts
from chiffres.book.quotations import resolve
from chiffres.parse.markup import Located
from chiffres.parse.names import names_in
from chiffres.run.store import Store

# Drawn by shown code, with boxes of a fixed size.
TREES = {"apprendre-entrainer-py", "arbres-bibliotheque-py"}
# The forest's variables, which are the longest list that a figure of the case study needs.
MOST_AGGREGATES = 12


def figures(book):
    return [c for chapter in book.chapters for c in chapter.chunks if c.label.startswith("fig-")]


def sentences_about(figure, book):
    """Its caption, and each sentence that cites it."""
    caption = figure.captions["fig-cap"]
    yield Located(caption, 0, len(caption.text))
    for passage in book.passages:
        for reference in (r for r in passage.references if r.key == figure.label):
            yield Located(passage, *reference.sentence_span)


def within(sentence, items):
    return [item for item in items if sentence.start <= item.start < sentence.end]


def is_drawn(text, labels):
    return any(re.search(rf"(?<![\d,]){re.escape(text)}(?!,?\d)", label) for label in labels)


def is_another_draw(name, book):
    python, r = (book.values.get(name, language) for language in ("python", "r"))
    return python and r and (python.differs or r.differs) and python.value != r.value


def quote_fault(quotation, figure, book):
    in_python = quotation.text
    in_r = resolve(quotation.quote, book.values, "fr", "r").text if quotation.twin else in_python
    if figure not in book.drawn_in_r:
        return in_r != in_python and f"R reads {in_r} beside Python's figure"
    if quotation.pin or (in_r != in_python and not quotation.in_r):
        return f"both languages read {in_python}, each beside its own figure"
    ours, theirs = drawn_texts(book.events[figure]), drawn_texts(book.drawn_in_r[figure])
    may_be_a_tick = re.fullmatch(r"\d*[05]\D*", in_python)
    if is_drawn(in_python, theirs) and not is_drawn(in_r, theirs) and not may_be_a_tick:
        return f"R reads {in_r}, and its figure says {in_python}"
    if is_drawn(in_python, ours - theirs) and not is_drawn(in_r, theirs):
        return f"R reads {in_r}, which its figure does not say"
    return None


def claim_fault(claim, figure, book):
    condition = claim.attributes["if"]
    if figure in book.drawn_in_r:
        is_of_one = "in" in claim.attributes or re.search(r"\b(python|r)\(", condition)
        return is_of_one and "this is about one language, and the figure about either"
    is_signed = "Python" in figure.captions["fig-cap"].text
    drawn = [name for name in names_in(condition) if is_another_draw(name, book)]
    return drawn and not is_signed and f"R has its own {drawn[0]}, and the figure is Python's"


def faults(book):
    """By figure, what is wrong with the sentences about it."""
    found = {}
    for figure in figures(book):
        for sentence in sentences_about(figure, book):
            quotes = within(sentence, sentence.passage.quotes)
            claims = [m for m in within(sentence, sentence.passage.marks) if m.kind == "claim"]
            messages = [quote_fault(book.quotations[quote], figure, book) for quote in quotes]
            messages += [claim_fault(claim, figure, book) for claim in claims]
            for message in filter(None, messages):
                found.setdefault(figure.label, []).append(f"{sentence.place}: {message}")
    return found


def test_no_sentence_cites_a_figure_whose_values_are_not_its_own(book):
    assert faults(book) == {}


def test_the_check_finds_a_figure_that_stays_pythons(book):
    found = faults(replace(book, drawn_in_r={}))
    assert "beside Python's figure" in str(found["fig-apprendre-par-coeur"])
    assert "and the figure is Python's" in str(found["fig-apprendre-baseline"])


def test_the_check_finds_r_s_figure_drawn_with_pythons_numbers(book):
    found = faults(replace(book, drawn_in_r={c: book.events[c] for c in book.drawn_in_r}))
    assert "and its figure says" in str(found["fig-apprendre-par-coeur"])


def test_the_first_chapter_s_figure_bears_each_language_s_accuracies(book):
    (figure,) = (f for f in figures(book) if f.label == "fig-apprendre-baseline")
    for language, events in {"python": book.events, "r": book.drawn_in_r}.items():
        for model in ("arbre", "grand"):
            accuracy = book.values.get(f"apprendre.exactitude.{model}", language).value
            assert is_drawn(f"{100 * accuracy:.1f}".replace(".", ","), drawn_texts(events[figure]))


def test_every_python_figure_has_a_narrow_version_but_trees_and_interactive_ones(book):
    wide_only = {
        chunk.label
        for drawn in (book.events, book.drawn_in_r)
        for chunk, events in drawn.items()
        for event in events
        if "image/svg+xml" in event.get("data", ()) and "versions" not in event["metadata"]
    }
    interactive = {f.label for f in figures(book) if "_interactif.draw" in f.code.text}
    assert wide_only == TREES | interactive


def test_the_case_study_hands_its_figures_aggregates_and_never_rows(book):
    def longest(node):
        items = list(node.values()) if isinstance(node, dict) else node
        return max([len(items), *map(longest, items)]) if isinstance(items, list) else 0

    handed = [
        event["value"]
        for result in filter(Store(book.project).needs_committing, book.results.values())
        for events in result.steps
        for event in events
        if event["type"] == "variables"
    ]
    assert handed and longest(handed) <= MOST_AGGREGATES


def test_r_measures_words_alike_whatever_fonts_the_machine_prefers(pytestconfig, tmp_path):
    def width(font, setup):
        (tmp_path / "fontconfig").mkdir(exist_ok=True)
        edit = f'<edit name="family" mode="prepend" binding="strong"><string>{font}</string></edit>'
        settings = f"<fontconfig><match>{edit}</match></fontconfig>"
        (tmp_path / "fontconfig/fonts.conf").write_text(settings)
        code = f'svg(tempfile()); {setup}; plot.new(); cat(strwidth("absences", "inches"))'
        variables = os.environ | {"XDG_CONFIG_HOME": str(tmp_path)}
        command = ["Rscript", "-e", code]
        return float(subprocess.check_output(command, cwd=pytestconfig.rootpath, env=variables))

    theme = 'source("R/theme.R")'
    assert width("Ubuntu", "x <- 1") != width("Source Code Pro", "x <- 1")
    assert width("Ubuntu", theme) == width("Source Code Pro", theme)
