"""An author's edits. Each adds a word never seen before, which the page must then show."""

import random
import re
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase

from lxml import html

from bench.measure import Failure
from chiffres.parse.blocks import Chapter
from chiffres.parse.markup import Passage

STEM = "retouche"
PROSE, CODE, OUTPUTS = "//p | //li", "//code", "//*[contains(@class, 'cell-output')]"
PLAIN_SENTENCE = re.compile(r"^([A-ZÀÉ][\w ,'’]{30,} )(\w+\.)$", re.MULTILINE)
# The capitals reach the page only if the chunk has run.
PRINTS = {"python": 'print("{}".upper())\n', "r": 'writeLines(toupper("{}"))\n'}


def text_in(page: bytes, where: str) -> str:
    return "\n".join(node.text_content() for node in html.fromstring(page).xpath(where))


@dataclass(frozen=True)
class Edit:
    chapter: str
    # The addition goes before the first `anchor` that follows `landmark`.
    landmark: str
    anchor: str
    addition: str
    shown_in: str

    def apply(self, folder: Path) -> str:
        """Returns what the page must show."""
        path = folder / self.chapter
        word = STEM + "".join(random.choices(ascii_lowercase, k=10))
        text = path.read_text(encoding="utf-8")
        at = text.index(self.anchor, text.index(self.landmark) + len(self.landmark))
        path.write_text(text[:at] + self.addition.format(word) + text[at:], encoding="utf-8")
        return word.upper() if self.shown_in == OUTPUTS else word

    def verify(self, word: str, page: bytes) -> None:
        if word not in text_in(page, self.shown_in):
            raise Failure(f"an edit to {self.chapter} did not reach its page")


def rewording(chapter: Chapter) -> Edit | None:
    for block in chapter.blocks:
        for sentence in PLAIN_SENTENCE.finditer(block.text if isinstance(block, Passage) else ""):
            if chapter.files[chapter.name].count(sentence[1]) == 1:
                return Edit(chapter.name, sentence[1], sentence[2], "{} ", PROSE)
    return None


def last_chunk(chapter: Chapter, language: str) -> Edit | None:
    """The last that runs and that the reader sees."""
    for chunk in reversed(chapter.chunks):
        label = f"\n#| label: {chunk.label}\n"
        shows = chunk.shown and chunk.options["eval"] and chunk.options["output"] is True
        if shows and chunk.code.language == language and label in chapter.files[chapter.name]:
            return Edit(chapter.name, label, chunk.code.text, PRINTS[language], OUTPUTS)
    return None
