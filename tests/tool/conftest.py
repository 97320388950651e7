from functools import partial

import pytest

from scratch import Scratch


@pytest.fixture
def create(tmp_path):
    return partial(Scratch.create, tmp_path / "mon livre d'été")
