"""The parts of an output folder that can be brought up to date apart, such as a site and a PDF."""

from dataclasses import dataclass
from pathlib import PurePath

from chiffres.base.findings import BookError, suggestion
from chiffres.parse.blocks import Chapter
from chiffres.project.configuration import Project

SITE = ".html"
SUFFIXES = {"html": SITE, "typst": ".pdf", "pdf": ".pdf", "docx": ".docx", "epub": ".epub"}


@dataclass(frozen=True)
class Part:
    # The name of a format. Empty for all that a plain `quarto render` makes.
    format: str
    # The suffix of its pages or of its one file. Empty if only a render can tell what it writes.
    suffix: str = ""

    def makes(self, output: str) -> bool:
        """Whether this page or PDF is one of this part's."""
        return not self.suffix or PurePath(output).suffix == self.suffix

    @property
    def is_one_file(self) -> bool:
        return self.suffix not in ("", SITE)


def parts_of(project: Project, to: str = "") -> list[Part]:
    """Every part, or that of the format `to`. Raises BookError if the project lacks it."""
    if to and to not in project.formats:
        message = f"this project has no format '{to}'{suggestion(to, project.formats)}"
        raise BookError(project.place_of("format:"), message, f"use {' or '.join(project.formats)}")
    # An extension's format is named as in `acm-pdf`. Outside a book, a page may have its own.
    parts = [Part(name, SUFFIXES.get(name.rpartition("-")[2], "")) for name in project.formats]
    suffixes = {part.suffix for part in parts} - {""}
    if project.is_book and len(suffixes) == len(parts) and project.output_dir != project.root:
        return [part for part in parts if to in ("", part.format)]
    return [Part(to)]


def page_of(chapter: Chapter) -> str:
    """The name of the chapter's HTML page in the output folder."""
    source, output = PurePath(chapter.name), chapter.metadata.get("output-file")
    formats = chapter.metadata.get("format")
    if isinstance(formats, dict) and isinstance(formats.get("html"), dict):
        output = formats["html"].get("output-file") or output
    stem = PurePath(str(output)).stem if output else source.stem
    return (source.parent / f"{stem}.html").as_posix()
