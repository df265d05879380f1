"""Where in a project an asset may be saved."""

import pytest

import unity_bridge as ub


def test_a_second_assets_folder_is_not_started_inside_a_project(project, monkeypatch):
    monkeypatch.chdir(project / "tasks")
    with pytest.raises(ub.BridgeError, match="Unity would not import it"):
        ub.save(ub.Graph(), "Assets/Graphs/New.asset")
    assert not (project / "tasks/Assets").exists()
