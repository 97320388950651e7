"""The book's prose as plain Markdown, with one language's values and none of the drawn figures."""

import re
from dataclasses import dataclass

from chiffres import Book, Located, written
from cours.notebooks.references import CAPTION

MARK = re.compile(r'\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\{[.#](?:"(?:[^"\\]|\\.)*"|[^{}"])*\}')
# Stands for the other language's words, until the line or the space that they leave is removed.
LEFT_OUT = "\ue001"
KEY = r"(?<!\w)@(\w+(?:-\w+)*)"
CITATION = re.compile(r"\[(-?@[^\[\]]+)\]")
ASIDE = re.compile(r" \(@((?:fig|tbl)-[\w-]+)\)")
INNER_LINK = re.compile(r"\[([^\[\]]+)\]\((?:#|[\w./-]+\.qmd)[^()]*\)")
ABOUT_A_FIGURE = re.compile(r"@fig-|figures numérotées|La figure qui suit")
# A sentence about a figure is left out. These carry the reasoning too, so they do without it.
WITHOUT_THE_FIGURE = {
    "À gauche de la @fig-evaluer-surapprentissage,": "Aux petites profondeurs,",
    "À droite, il est assez souple": "Aux grandes profondeurs, il est assez souple",
    "des découpages de la @fig-evaluer-decoupages": "de ces découpages",
    "Comme nos figures, scikit-learn": "En Python, scikit-learn",
    "de la @fig-arbres-troisieme": "du parent et de ses deux enfants",
    "Regardez l'enfant de gauche": "Regardez l'enfant qui réunit les deux autres classes",
    "L'arbre de la @fig-arbres-main": "L'arbre ainsi construit",
    "La @fig-explorateur est interactive sur le site du cours": "Le site a un explorateur d'arbres",
    "La @fig-curseur-boosting le fait sur": "Le site du cours le fait sur",
    "les traits de la figure ne tiennent": "leurs marges ne tiennent",
    "les petites barres entre elles": "les petites importances entre elles",
    "La @fig-curseur-profondeur montre deux": "Il y a deux",
    "Pour lire la @fig-regler-courbes": "Pour lire une courbe d'apprentissage",
    "Gardez en tête la @fig-essai-classes": "Gardez en tête ce déséquilibre des classes",
    "le code, et de regarder la figure": "le code",
}


@dataclass(frozen=True)
class Reader:
    book: Book
    language: str
    references: dict[str, str]

    @property
    def other_class(self) -> str:
        """The class of what is for the other language's readers alone."""
        return ".only-python" if self.language == "r" else ".only-r"

    def line(self, line: Located) -> str:
        """Its values in place. As on the site, R's reader is told of those that stay Python's."""
        text, borrowed = line.passage.text[line.start : line.end], False
        for quote in reversed(line.passage.quotes):
            if line.start <= quote.start < line.end:
                quotation = self.book.quotations[quote]
                if self.language == "r":
                    borrowed |= quotation.differs_in_r and not quotation.in_r
                    quotation = quotation.in_r or quotation
                value = written(quotation) if quote.context == "math" else quotation.text
                text = text[: quote.start - line.start] + value + text[quote.end - line.start :]
        if borrowed and "Python" not in text:
            return re.sub(r"(\.| [:;|])?$", r" (en Python)\1", text, count=1)
        return text

    def plain(self, text: str) -> str:
        text = self._without_marks(text)
        if caption := CAPTION.match(text):
            text = f"**{self.references[caption[2]].replace('t', 'T', 1)}.** {caption[1]}"
        if note := re.match(r"\[\^[\w-]+\]: ", text):
            text = "*Note.* " + re.sub(r"\n +", "\n", text[note.end() :])
        text = INNER_LINK.sub(r"\1", re.sub(r"\[\^[\w-]+\]", "", text))
        text = CITATION.sub(self._cited, self._without_figures(text))
        return re.sub(KEY, lambda key: self.references.get(key[1], key[0]), text)

    def _without_marks(self, text: str) -> str:
        def words(mark: re.Match[str]) -> str:
            return LEFT_OUT if mark[0].endswith(f"{{{self.other_class}}}") else mark[1]

        while MARK.search(text):
            text = MARK.sub(words, text)
        return re.sub(rf"(?m)^{LEFT_OUT}$\n?| {LEFT_OUT}(?= |$)|{LEFT_OUT}", "", text).rstrip("\n")

    def _without_figures(self, text: str) -> str:
        text = ASIDE.sub(lambda aside: aside[0] if aside[1] in self.references else "", text)
        for words, instead in WITHOUT_THE_FIGURE.items():
            text = text.replace(words, instead)
        return "\n".join(line for line in text.split("\n") if not ABOUT_A_FIGURE.search(line))

    def _cited(self, citation: re.Match[str]) -> str:
        def work(key: re.Match[str]) -> str:
            return re.sub(r" \(([^()]*)\)$", r", \1", self.references.get(key[1], key[0]))

        return f"({re.sub(KEY, work, citation[1]).replace('; ', ' ; ')})"
