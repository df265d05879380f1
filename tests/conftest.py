import shutil
import sys
import tempfile

import pytest
from hypothesis import settings

from support import FIXTURE, program

QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


def pytest_configure(config):
    """Gives the session a cache of its own. Workers and subprocesses inherit it."""
    if not hasattr(config, "workerinput"):
        folder, patch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True), pytest.MonkeyPatch()
        patch.setenv("UNITY_BRIDGE_CACHE", folder.name)
        config.add_cleanup(folder.cleanup)
        config.add_cleanup(patch.undo)


@pytest.fixture
def project(tmp_path):
    """A copy of the fixture project, in a path with a space and an accent."""
    return shutil.copytree(FIXTURE, tmp_path / "Mon Jeu é")


@pytest.fixture(scope="module")
def browser():
    path = program("chromium", "chromium-browser", "google-chrome")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET.split())


@pytest.fixture
def own_home(tmp_path, monkeypatch):
    """Keeps what a test trusts out of the user's settings."""
    for name in "XDG_CONFIG_HOME", "APPDATA", *(["HOME"] if sys.platform == "darwin" else []):
        monkeypatch.setenv(name, str(tmp_path / "home"))
