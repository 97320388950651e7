import pytest

from chiffres.project.configuration import Project
from chiffres.project.quarto import MEMO_SLOT
from scratch import Scratch


@pytest.fixture(scope="session")
def quarto_answers(tmp_path_factory):
    return tmp_path_factory.mktemp("answers")


@pytest.fixture
def create(tmp_path, quarto_answers):
    def created(files, **config):
        project = Scratch.create(tmp_path / "mon livre d'été", files, **config)
        # Most of these projects have one configuration, and asking Quarto about it takes two seconds.
        link = Project.find(project.root).memos.path_of(MEMO_SLOT)
        link.parent.mkdir(parents=True, exist_ok=True)
        if not link.exists():
            link.symlink_to(quarto_answers)
        return project

    return created
