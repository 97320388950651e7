"""What the filters and the page need of each workshop: its starter, and the file of its cases."""

import json
from pathlib import Path

from chiffres import Book, Project, write_if_changed
from cours.site import copies
from cours.workshops import store, workshops

FOLDER = "ateliers"


def write(book: Book) -> None:
    """The data that stands in each page. The cases are fetched when the reader first runs code."""
    for chapter in book.chapters:
        for workshop in workshops(chapter, book):
            data = {
                language: {
                    "name": version.function,
                    "starter": version.to_complete(cases=1),
                    # From the site's root. With the digest, a browser never uses an older copy.
                    "casesFile": f"{store.FOLDER}/{version.file.name}?{version.digest[:12]}",
                }
                for language, version in workshop.versions.items()
            }
            path = book.project.state_dir / FOLDER / f"{workshop.id}.json"
            write_if_changed(path, json.dumps(data, ensure_ascii=False))


def publish(project: Project, output: Path) -> None:
    """Copies the files of cases to the site, and removes those of workshops that are gone."""
    files = {path.name: path for path in (project.state_dir / store.FOLDER).glob("*.json")}
    for name, path in files.items():
        copies.copy(path, output / store.FOLDER / name)
    for path in (output / store.FOLDER).glob("*.json"):
        if path.name not in files:
            path.unlink()
