import shutil

import pytest
from hypothesis import settings

from support import FIXTURE

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


@pytest.fixture
def project(tmp_path):
    """A copy of the fixture project, in a path with a space and an accent."""
    return shutil.copytree(FIXTURE, tmp_path / "Mon Jeu é")
