"""The workshops within their chapters. tests/judge/ tests their markup, cases and verdicts."""

import ast
import re

import pytest

from chiffres import Chunk, with_divs
from chiffres.parse.chapter import parse_chapter
from chiffres.parse.source import Source
from cours.site import plan
from cours.workshops import around, workshops


def test_the_judge_expects_of_each_example_what_the_chapter_records(book):
    checked = 0
    for chapter in book.chapters:
        records = [
            chunk.records[0].name
            for chunk, divs in with_divs(chapter)
            if isinstance(chunk, Chunk) and around(divs) and chunk.code.language == "python"
        ]
        for workshop, record in zip(workshops(chapter, book), records, strict=True):
            for language, version in workshop.versions.items():
                for rank, case in enumerate(version.cases, 1):
                    name = f"{chapter.prefix}{record}.{rank}"
                    last = book.values.get(f"{name}.{len(case.expected)}", language)
                    recorded = last or book.values.get(name, language)
                    assert case.expected[-1] == pytest.approx(recorded.value, abs=1e-9), name
                    checked += 1
    assert checked > 140


def test_no_other_code_of_a_chapter_uses_a_name_that_a_workshop_defines(book):
    checked = 0
    for chapter in book.chapters:
        chunks = [(c, around(divs)) for c, divs in with_divs(chapter) if isinstance(c, Chunk)]
        for chunk, fence in (pair for pair in chunks if pair[1]):
            if chunk.code.language == "python":
                kinds = {type(statement) for statement in ast.parse(chunk.code.text).body}
                assert kinds <= {ast.Import, ast.FunctionDef, ast.Assign, ast.Expr}, chunk.place
            rest = "\n".join(other.code.text for other, outer in chunks if outer != fence)
            for name in re.findall(r"(?m)^(?:def )?(\w+)(?: = | <- |\(.*:$)", chunk.code.text):
                assert not re.search(rf"\b{name} *(=|<-|\()", rest), (chunk.place, name)
                checked += 1
    assert checked > 60


def test_a_chapter_with_a_bash_chunk_has_a_duration_that_counts_it():
    def minutes(*languages):
        text = "".join(f"```{{{language}}}\n" + "x\n" * 80 + "```\n\n" for language in languages)
        return plan.minutes(parse_chapter("a.qmd", Source.of_text(f"# Titre\n\n{text}", "a.qmd")))

    assert minutes("python", "r") == 10
    assert minutes("python", "r", "bash") == 20
