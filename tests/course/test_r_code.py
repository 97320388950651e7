"""The R that the book shows: one convention for the positive class, and nothing unfit to copy."""

import re

import pytest

# The binary targets of the book's files, a drawn one, and a comparison that gives a class.
TARGET = re.compile(r"\b(absent|malin|survie|cible|rbinom)\b|No-show|[<>]|==")
POSITIVE_FIRST = re.compile(r'1:0|c\((1|TRUE|"(1|Yes|oui|absent|maligne|survie)"),')
NEGATIVE_FIRST = re.compile(r'0:1|c\((0|FALSE|"(0|No|non|pr[ée]sent|b[ée]nigne|décès)"),')


def arguments(text):
    """The arguments of the call that `text` starts inside, without their names."""
    found, depth = [""], 0
    for character in text:
        depth += (character in "([") - (character in ")]")
        if depth < 0:
            break
        if character == "," and depth == 0:
            found.append("")
        else:
            found[-1] += character
    return [re.sub(r"^\s*(\w+ = )?", "", argument) for argument in found]


def wrong_factors(code):
    """What each factor is made from, if its positive class is not written as its first level."""
    for call in re.finditer(r"\b(?:as[._])?factor\(", code):
        values, levels, *_ = [*arguments(code[call.end() :]), ""]
        is_unordered_target = TARGET.search(values) and not POSITIVE_FIRST.match(levels)
        if is_unordered_target or NEGATIVE_FIRST.match(levels):
            yield values


@pytest.fixture(scope="module")
def r_chunks(book):
    """Each R chunk, with its code less its comments."""
    chunks = [c for chapter in book.chapters for c in chapter.chunks if c.code.language == "r"]
    return [(chunk, re.sub(r"#.*", "", chunk.code.text)) for chunk in chunks]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("mutate(absent = factor(absent), age = 1)", ["absent"]),
        ("as.factor(tumeurs$malin)", ["tumeurs$malin"]),
        ("factor(classe, levels = 0:1)", ["classe"]),
        ('factor(survie, labels = c("non", "oui"))', ["survie"]),
        ("factor(rbinom(n, 1, 0.5))", ["rbinom(n, 1, 0.5)"]),
        ("factor(p >= seuil)", ["p >= seuil"]),
        ("factor(absent, levels = c(1, 0))", []),
        ('factor(p >= s,\n  c(TRUE, FALSE), c("oui", "non"))', []),
        ("c(factor(espece), factor(deja_absent))", []),
    ],
)
def test_the_check_knows_a_factor_in_the_wrong_order(code, expected):
    assert list(wrong_factors(code)) == expected


def test_the_positive_class_is_the_first_level_in_every_chapter(r_chunks):
    assert sum("factor(" in code for _, code in r_chunks) > 15
    assert [(c.label, values) for c, code in r_chunks for values in wrong_factors(code)] == []


def test_no_chunk_tells_yardstick_to_read_another_level(r_chunks):
    assert [chunk.label for chunk, code in r_chunks if "event_level" in code] == []


@pytest.mark.parametrize(
    "pattern", [r"!!", r"(?m)^ +set\.seed\(\d"], ids=["injection", "a fixed seed in a helper"]
)
def test_shown_code_has_nothing_that_a_beginner_should_not_copy(r_chunks, pattern):
    assert [c.label for c, code in r_chunks if c.shown and re.search(pattern, code)] == []
