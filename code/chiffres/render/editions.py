"""A book's PDF in two editions: Quarto compiles its Typst file, and we compile it again for R."""

import os
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

from chiffres.base.findings import BookError
from chiffres.base.yamls import strings_in
from chiffres.project.configuration import Project

# Quarto names a book's Typst file after its home page.
SOURCE = "index.typ"
FIGURES = "figure-typst"
# If set, the Typst file and its figures stay in the project, for work on the template.
KEEP = "CHIFFRES_KEEP_TYPST"


def in_r(pdf: str) -> str:
    """The name of R's edition, from that of Python's."""
    return f"{pdf.removesuffix('.pdf')}-r.pdf"


def edition_of(output: str, outputs: list[str], project: Project) -> str:
    """The language of this file, among the outputs of a book; "" if it is not an edition."""
    if not (project.settings.get("editions") and output.endswith(".pdf")):
        return ""
    return "r" if output in map(in_r, outputs) else "python"


def compile_r_edition(project: Project, folder: Path, outputs: list[str]) -> list[str]:
    """Writes it in `folder`, if the render's `outputs` hold a PDF, and returns the new names.

    Raises BookError if Quarto left no Typst file, or if Typst fails.
    """
    pdfs = [name for name in outputs if name.endswith(".pdf")]
    if not (project.settings.get("editions") and pdfs):
        return []
    place, name = project.place_of("editions:"), in_r(pdfs[0])
    (folder / name).unlink(missing_ok=True)
    formats = project.config.get("format")
    options = formats.get("typst") if isinstance(formats, dict) else None
    if not (project.is_book and isinstance(options, dict) and options.get("keep-typ")):
        fix = "in a book, set 'keep-typ: true' under 'format: typst:'"
        raise BookError(place, "'editions' needs the book's Typst file", fix)

    figures = _bring_figures_back(project, folder)
    command = ["quarto", "typst", "compile", "--root", ".", "--input", "reading=r"]
    command += [f"--font-path={path}" for path in strings_in(options.get("font-paths"))]
    done = subprocess.run(
        [*command, SOURCE, folder / name], cwd=project.root, capture_output=True, text=True
    )
    if KEEP not in os.environ:
        (project.root / SOURCE).unlink(missing_ok=True)
        for each in figures:
            _remove(each)
    if done.returncode:
        raise BookError(place, f"Typst could not compile {name}:\n{done.stderr.strip()}")
    return [name]


def _bring_figures_back(project: Project, folder: Path) -> list[Path]:
    """Returns the folders of the PDF's figures, in the project.

    Under `keep-typ`, Quarto puts them in the output folder, and may leave none where they were.
    """
    figures = []
    for chapter in map(Path, project.chapters):
        name = chapter.with_name(f"{chapter.stem}_files") / FIGURES
        if (folder / name).is_dir() and folder.resolve() != project.root:
            shutil.copytree(folder / name, project.root / name, dirs_exist_ok=True)
            _remove(folder / name)
        figures.append(project.root / name)
    return figures


def _remove(figures: Path) -> None:
    """With the folders around it that hold nothing else."""
    shutil.rmtree(figures, ignore_errors=True)
    with suppress(OSError):
        os.removedirs(figures.parent)
