"""Reads the built HTML and PDF: every value is there as computed, and nothing is unresolved."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from chiffres.base.files import file_digest
from chiffres.base.findings import Finding, Place
from chiffres.base.memo import Memos
from chiffres.project.configuration import STATE_DIR
from chiffres.render.expected import letters
from chiffres.render.manifest import REBUILD
from chiffres.render.page import lost_from_page, lost_from_pdf, place_in, unaccounted_numerals

LEFTOVER = re.compile(
    r"\{\{<\s*val\b|\]\(<|\?@[\w-]+|\?(?:var|meta|env):\w+|\{\.(?:claim|fact|chiffre)\b|`\{(?:python|r)\}|CHIFFRES[A-Z\d]+END"
)
ATOM = re.compile(r"\d+(?:[.,]\d+)*")
PDF_FORMATS = ("typst", "pdf")


@dataclass(frozen=True)
class Expected:
    """One value that the outputs of a chapter must hold."""

    key: str
    text: str
    context: str
    file: str
    line: int
    col: int

    def missing(self, output: str) -> Finding:
        message = f"'{self.key}' does not appear as {self.text} in {output}"
        return Finding(Place(self.file, self.line, self.col), "published", message, REBUILD)


def _squeezed(text: str) -> str:
    """Without what typesetting may change: spaces, and the shape of quotes and dashes."""
    text = unicodedata.normalize("NFKC", text).translate(str.maketrans("’‘“”−–—", "''\"\"---"))
    return re.sub(r"[\s\u2060\\]|text\{|[{}]", "", text)


class Link(NamedTuple):
    address: str
    words: str
    line: int


class Published:
    def __init__(self, root: Path, output_dir: Path, with_pdf: bool = True) -> None:
        self.root, self.output_dir, self.with_pdf = root, output_dir, with_pdf
        self.memos = Memos(root / STATE_DIR / "memos")
        self._digest, self._anchors = cache(file_digest), cache(self._anchors_in)
        self._target = cache(lambda base, path: (base / unquote(path).lstrip("/")).resolve())

    def _anchors_in(self, path: Path) -> set[str]:
        return self.memos.remembered(
            f"anchors {os.path.relpath(path, self.root)}",
            self._digest(path),
            lambda: set(map(str, self._parse(path).xpath("//@id | //a/@name"))),
        )

    @staticmethod
    def _parse(path: Path) -> Any:
        from lxml import html

        return html.document_fromstring(
            path.read_bytes() or b"<html/>", parser=html.HTMLParser(encoding="utf-8")
        )

    def findings(
        self, output: str, chapters: list[dict[str, Any]], links: bool
    ) -> Iterator[Finding]:
        path = self.output_dir / output
        chapters = [chapter for chapter in chapters if not chapter["is_draft"]]
        name = Path(os.path.relpath(path, self.root)).as_posix()
        # A finding has a place in the sources, so only the lack of any is remembered.
        found, addresses = self.memos.remembered(
            f"read back {name}",
            [self._digest(path), chapters],
            lambda: self._read_back(path, name, chapters),
            is_kept=lambda answer: not answer[0],
        )
        yield from found
        files = [file for chapter in chapters for file in chapter["files"]]
        yield from self._dead_links(addresses, path, name, files) if links else ()

    def _read_back(
        self, path: Path, name: str, chapters: list[dict[str, Any]]
    ) -> tuple[list[Finding], list[Link]]:
        expected = [Expected(**value) for chapter in chapters for value in chapter["values"]]
        if path.suffix == ".pdf":
            return list(self._pdf(path, name, expected, chapters)), []
        if path.suffix != ".html":
            return [], []
        page = self._parse(path)
        found = list(self._page_values(page, name, expected))
        for notice in page.find_class("chiffres-draft"):
            notice.drop_tree()
        found += self._page_leftovers(page, name)
        for chapter in chapters:
            found += unaccounted_numerals(page, chapter, self.root, name)
            found += lost_from_page(page, chapter, name)
        return found, [
            Link(e.get("href") or e.get("src") or "", e.text_content().strip(), e.sourceline or 1)
            for e in page.xpath("//main//a[@href] | //main//img[@src]")
        ]

    def _page_values(self, page: Any, name: str, expected: list[Expected]) -> Iterator[Finding]:
        texts = {value.key: value.text for value in expected}
        found: Counter[str] = Counter()
        for span in page.find_class("chiffre"):
            key, text = span.get("data-key"), span.text_content()
            if key in texts and _squeezed(text) != _squeezed(texts[key]):
                message = f"'{key}' reads {text} here, and was computed as {texts[key]}"
                yield Finding(Place(name, span.sourceline or 1), "published", message, REBUILD)
            found[key] += 1
        attributes = page.xpath("//@alt | //@title | //@aria-label | //@href")
        whole = _squeezed(" ".join([page.text_content(), *attributes]).replace("\\,", ""))
        for value in expected:
            if value.context in ("markdown", "noted", "html"):
                found[value.key] -= 1
                if found[value.key] < 0:
                    yield value.missing(name)
            elif (
                value.context not in ("conditional", "typst") and _squeezed(value.text) not in whole
            ):
                yield value.missing(name)

    def _page_leftovers(self, page: Any, name: str) -> Iterator[Finding]:
        def finding(element: Any, message: str) -> Finding:
            return Finding(
                Place(name, element.sourceline or 1), "published", message, "mend the source"
            )

        prose = "//body//text()[not(ancestor::code or ancestor::pre or ancestor::script)] | //@alt"
        for text in page.xpath(prose):
            if match := LEFTOVER.search(text):
                yield finding(
                    text.getparent(), f"left unresolved: {text[match.start() :][:60].strip()}"
                )
        for element in page.xpath("//code[not(ancestor::pre)]"):
            if re.match(r"\{(python|r)[} ,].*\n", element.text_content()):
                yield finding(element, "a chunk was printed and not run")
        for element in page.xpath("//pre[@class='{python}' or @class='{r}']"):
            yield finding(element, "a chunk was printed and not run")
        for element in page.xpath("//span[contains(@class, 'citation')]//strong"):
            if element.text_content().endswith("?"):
                yield finding(element, f"broken citation: {element.text_content()}")
        for element in page.find_class("quarto-unresolved-ref"):
            yield finding(element, f"broken reference: {element.text_content()}")

    def _dead_links(
        self, links: list[Link], path: Path, name: str, files: list[str]
    ) -> Iterator[Finding]:
        for address, text, line in links:
            url = urlsplit(address)
            if url.scheme or url.netloc or (url.path.endswith(".pdf") and not self.with_pdf):
                continue
            base = self.output_dir if url.path.startswith("/") else path.parent
            target = self._target(base, url.path) if url.path else path
            anchored = url.fragment and target.suffix == ".html"
            if not target.exists() or (
                anchored and unquote(url.fragment) not in self._anchors(target)
            ):
                words = text or Path(url.path).name
                place = place_in(self.root, files, f"[{words}]", address, words)
                yield Finding(
                    place or Place(name, line),
                    "published",
                    f"dead link: {address}",
                )

    def _pdf(
        self, path: Path, name: str, expected: list[Expected], chapters: list[dict[str, Any]]
    ) -> Iterator[Finding]:
        import pypdfium2

        try:
            with pypdfium2.PdfDocument(path) as document:
                pages = [page.get_textpage().get_text_range() for page in document]
        except pypdfium2.PdfiumError:
            yield Finding(Place(name), "published", "this PDF is damaged", REBUILD)
            return
        # A listing may show the syntax itself, and a PDF's text does not say what was code.
        for number, text in enumerate(pages, 1):
            for match in re.finditer(
                r"\?@[\w-]+|\{\.chiffre\b|\(\s*[\w:-]+\?\s*\)(?<=\d\?\))", text
            ):
                yield Finding(
                    Place(name, number), "published", f"left unresolved on this page: {match[0]}"
                )
        text = unicodedata.normalize("NFKC", "\n".join(pages))
        words = letters(text)
        yield from (lost for chapter in chapters for lost in lost_from_pdf(words, chapter, name))
        # A narrow space may be read back as none, so 110 527 is looked for in both spellings.
        atoms = Counter(ATOM.findall(text))
        squeezed = _squeezed(text)
        for value in expected:
            # A note's number or an exponent is read back glued to the digits before it.
            if value.context in ("noted", "math") and _squeezed(value.text) in squeezed:
                continue
            if value.context not in (
                "markdown",
                "noted",
                "heading",
                "math",
                "title",
                "code",
                "typst",
            ):
                continue
            shown = unicodedata.normalize("NFKC", value.text)
            for spelling in (ATOM.findall(shown), ATOM.findall(shown.replace(" ", ""))):
                if spelling and all(atoms[atom] > 0 for atom in spelling):
                    atoms.subtract(spelling)
                    break
            else:
                if ATOM.search(shown) or _squeezed(shown).replace("-", "") not in re.sub(
                    "[-\ufffe\x02]", "", squeezed
                ):
                    yield value.missing(name)
