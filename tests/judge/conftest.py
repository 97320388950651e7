import pytest

from chiffres import Project
from cours.workshops import markup, store, trials


@pytest.fixture(scope="session")
def everyone():
    """Each workshop of the book, by identifier. No chapter is run for it."""
    project = Project.find(trials.HERE)
    sources = markup.read_book(project.root, project.chapters)
    return {workshop.id: workshop for workshop in store.load(sources, project)}
