"""What the filters and the page need of each workshop: its starter, its cases, its mistakes."""

import json
from dataclasses import asdict

from chiffres import Book, write_if_changed
from cours.workshops import workshops

FOLDER = "ateliers"


def write(book: Book) -> None:
    for chapter in book.chapters:
        for workshop in workshops(chapter, book):
            data = {
                language: {
                    "name": version.function,
                    "starter": version.to_complete(cases=1),
                    "cases": [asdict(case) for case in version.cases],
                    "mistakes": version.mistakes,
                }
                for language, version in workshop.versions.items()
            }
            path = book.project.state_dir / FOLDER / f"{workshop.id}.json"
            write_if_changed(path, json.dumps(data, ensure_ascii=False))
