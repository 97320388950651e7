"""Reads back the pages and PDFs of an output folder, and follows the links between them."""

import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

from chiffres.base.files import file_digest, write_if_changed
from chiffres.base.findings import Finding, Place
from chiffres.base.memo import Memos
from chiffres.project.configuration import STATE_DIR
from chiffres.render import html_page
from chiffres.render.expected import Expected
from chiffres.render.html_page import Link
from chiffres.render.pdf import pdf_findings


def _slot(name: str) -> str:
    return f"read back {name}"


class Published:
    """An output folder. Unless `with_pdf` is true, a link to a missing PDF is not a finding."""

    def __init__(self, root: Path, output_dir: Path, with_pdf: bool = True) -> None:
        self.root, self.output_dir, self.with_pdf = root, output_dir, with_pdf
        self.memos = Memos(root / STATE_DIR / "memos")
        # Thousands of links lead to the same few pages.
        self._anchors = cache(self._anchors_in)
        self._target = cache(lambda base, path: (base / unquote(path).lstrip("/")).resolve())

    def findings(
        self, output: str, chapters: list[Expected], links: bool, edition: str = ""
    ) -> list[Finding]:
        """The findings on a file of the output folder, which holds these chapters.

        `links` adds dead links. For an `edition` of the PDF, its numerals are accounted for too.
        """
        path = self.output_dir / output
        chapters = [chapter for chapter in chapters if not chapter.is_draft]
        name = self._name(output)
        # A finding's place is looked up in the sources, so only an answer with none is kept.
        found, its_links = self.memos.remembered(
            _slot(name),
            [file_digest(path), repr(chapters)],
            lambda: self._read_back(path, name, chapters, edition),
            is_kept=lambda answer: not answer[0],
        )
        if links:
            files = [file for chapter in chapters for file in chapter.files]
            found += self._dead_links(its_links, path, name, files)
        return found

    def take_answer(self, output: str, other: "Published") -> None:
        """Takes what a copy of the project read in this file, so that it is not read twice."""
        slot = _slot(self._name(output))
        if (answer := other.memos.path_of(slot)).is_file():
            write_if_changed(self.memos.path_of(slot), answer.read_bytes())

    def _name(self, output: str) -> str:
        return Path(os.path.relpath(self.output_dir / output, self.root)).as_posix()

    def _read_back(
        self, path: Path, name: str, chapters: list[Expected], edition: str
    ) -> tuple[list[Finding], list[Link]]:
        if path.suffix == ".pdf":
            return list(pdf_findings(path, name, chapters, self.root if edition else None)), []
        if path.suffix == ".html":
            page = html_page.parse(path)
            found = list(html_page.findings(page, name, chapters, self.root))
            return found, html_page.links_in(page)
        return [], []

    def _anchors_in(self, path: Path) -> set[str]:
        return self.memos.remembered(
            f"anchors {os.path.relpath(path, self.root)}",
            file_digest(path),
            lambda: html_page.anchors_in(html_page.parse(path)),
        )

    def _dead_links(
        self, links: list[Link], path: Path, name: str, files: list[str]
    ) -> Iterator[Finding]:
        for address, text, line in links:
            url = urlsplit(address)
            if url.scheme or url.netloc or (url.path.endswith(".pdf") and not self.with_pdf):
                continue
            base = self.output_dir if url.path.startswith("/") else path.parent
            target = self._target(base, url.path) if url.path else path
            needs_anchor = url.fragment and target.suffix == ".html"
            if not target.exists() or (
                needs_anchor and unquote(url.fragment) not in self._anchors(target)
            ):
                words = text or Path(url.path).name
                place = html_page.place_in(self.root, files, f"[{words}]", address, words)
                yield Finding(place or Place(name, line), "published", f"dead link: {address}")
