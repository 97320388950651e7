"""French spelling of the prose, the captions and the shown comments."""

import re
import subprocess
import sys
from pathlib import Path

from chiffres.parse.blocks import Listing
from chiffres.parse.code.tokens import tokenize

DICTIONARY = Path(sys.prefix, "share/livre/node_modules/dictionary-fr/index")
OUR_WORDS = set(Path(__file__).with_name("mots.txt").read_text(encoding="utf-8").split())
# The English that follows a term where it is defined, and names in code.
NOT_FRENCH = re.compile(r"\(\*[^*]+\*(?:[^()]*\*)?\)|`[^`\n]*`|\w*[_\d]\w*|\w+(?:\.\w+)+|\w+\(")


def misspelt(text):
    words = re.findall(r"[^\W\d_]+(?:['-][^\W\d_]+)*", NOT_FRENCH.sub(" ", text.replace("’", "'")))
    bare = {re.sub(r"(?i)^(?:[ldjnscm]|\w*qu)'", "", word) for word in words} - OUR_WORDS
    command = ["hunspell", "-l", "-i", "utf-8", "-d", DICTIONARY]
    check = subprocess.run(
        command, input="\n".join(bare), capture_output=True, text=True, check=True
    )
    return set(check.stdout.split()) - OUR_WORDS


def french_of(chapter):
    listings = {block.passage for block in chapter.blocks if isinstance(block, Listing)}
    for passage in (passage for passage in chapter.passages if passage not in listings):
        text = list(passage.visible)
        code = (match.span() for match in re.finditer(r"`[^`\n]*`", passage.text))
        for start, end in [*passage.formulas, *code]:
            text[start:end] = " " * (end - start)
        yield "".join(text)
    for chunk in (chunk for chunk in chapter.chunks if chunk.shown):
        yield from (token.text for token in tokenize(chunk.code.text) if token.kind == "comment")


def test_the_check_knows_a_mistake():
    assert misspelt("L'exactitude d'un modéle (*accuracy*) aujourd'hui") == {"modéle"}


def test_the_book_is_spelt_right(book):
    mistakes = {chapter.name: misspelt("\n".join(french_of(chapter))) for chapter in book.chapters}
    assert {name: words for name, words in mistakes.items() if words} == {}
