"""A check of nothing says so."""

from pathlib import Path

import pytest

from repositories import commit, needs_git
from support import cli

COMMANDS = pytest.mark.parametrize("command", [("validate",), ("refs", "--unused")], ids=" ".join)


@pytest.fixture(autouse=True)
def inside(project, monkeypatch):
    monkeypatch.chdir(project)


@COMMANDS
@pytest.mark.parametrize("folder", ["../New", "../New/Assets", "tasks"])
def test_a_folder_without_assets_is_not_called_clean(command, folder):
    for name in "Assets", "ProjectSettings":
        Path("../New", name).mkdir(parents=True)
    result = cli(*command, folder)
    assert result.exit_code == 0 and result.stderr.startswith("Nothing was checked")


@pytest.mark.parametrize("path", ["Assets/Graphs", "Assets/Graphs/Damage.asset"])
def test_exclusions_are_given_as_the_reason(path):
    result = cli("validate", path, "--exclude", "Assets")
    assert result.exit_code == 0 and result.stderr.startswith("Nothing was checked. Left out ")


@needs_git
def test_a_commit_is_checked_even_if_its_files_are_excluded(project):
    commit(project)
    result = cli("validate", "--staged", "Assets/Graphs/Damage.asset", "--exclude", "Assets")
    assert result.stderr == "Checked only the next commit's .meta files: no findings. Left out 1 excluded path.\n"
    assert result.exit_code == cli("validate", "--staged", "tasks").exit_code == 0
