"""The parts of an output folder that can be brought up to date apart, such as a site and a PDF."""

from dataclasses import dataclass
from pathlib import PurePath

from chiffres.base.findings import BookError, suggestion
from chiffres.project.configuration import Project

SITE = ".html"
SUFFIXES = {"html": SITE, "typst": ".pdf", "pdf": ".pdf", "docx": ".docx", "epub": ".epub"}


@dataclass(frozen=True)
class Part:
    # Empty for whatever a plain `quarto render` makes.
    format: str
    # That of its pages or of its one file. Empty where only a render can tell what it writes.
    suffix: str = ""

    def made(self, output: str) -> bool:
        return not self.suffix or PurePath(output).suffix == self.suffix

    @property
    def is_one_file(self) -> bool:
        return self.suffix not in ("", SITE)


def parts_of(project: Project, to: str = "") -> list[Part]:
    """All of them, or the one of this format."""
    if to and to not in project.formats:
        message = f"this project has no format '{to}'{suggestion(to, project.formats)}"
        raise BookError(project.place_of("format:"), message, f"use {' or '.join(project.formats)}")
    # An extension's format is named as in `acm-pdf`. Outside a book, a page may have its own.
    parts = [Part(name, SUFFIXES.get(name.rpartition("-")[2], "")) for name in project.formats]
    suffixes = {part.suffix for part in parts} - {""}
    if project.is_book and len(suffixes) == len(parts) and project.output_dir != project.root:
        return [part for part in parts if to in ("", part.format)]
    return [Part(to)]
