"""The hooks of the theme: what the site and the PDF need before and after Quarto renders."""

import os

from chiffres import Book, Project
from cours.site import (
    drills,
    formulas,
    plan,
    practice,
    progress,
    runtimes,
    search,
    slides,
    sources,
    vendor,
)


def prepare(book: Book) -> None:
    plan.write(book)
    formulas.write(book)
    practice.write(book)
    drills.write(book.project)
    vendor.gather(book.project.root / vendor.FOLDER, book.project.memos)


def finish(project: Project) -> None:
    output = project.root / os.environ.get("QUARTO_PROJECT_OUTPUT_DIR", project.output_dir)
    pages = [page for page in plan.read(project) if (output / page.href).is_file()]
    if not pages:
        return
    vendor.publish(project.root / vendor.FOLDER, output / vendor.FOLDER)
    runtimes.publish(output / vendor.FOLDER)
    practice.publish(project, output)
    drills.publish(project, output)
    slides.update(project, pages, output)
    fresh = search.read_fresh(pages, output)
    sources.update(project, pages, fresh, output)
    progress.update(pages, fresh, output)
    # Last, since it takes the parsed pages apart.
    search.update(pages, fresh, output)
    # Quarto writes its own index even with its search turned off.
    (output / "search.json").unlink(missing_ok=True)
