"""Who may talk to the server, and which files it reaches."""

import shutil
from urllib.parse import urlsplit

import pytest
from editor.client import EVERY_SYSTEM, GUARD, RefusedError, Tab, editing

import unity_bridge as ub

from support import cli


@pytest.fixture
def tab(project):
    with editing(project, GUARD) as tab:
        yield tab


def test_it_needs_the_token_its_own_host_and_its_own_origin(tab):
    address = urlsplit(tab.server.url)
    assert address.hostname == "127.0.0.1"
    assert tab.request("GET", "", headers={"Origin": f"http://{address.netloc}"})[0] == 200
    for path in ("/", "/api/assets", address.path[:-2] + "/", "/%C3%A9/"):
        assert tab.request("GET", path)[0] == 403
    for headers in ({"Host": "game.example"}, {"Origin": "http://127.0.0.1:1"}, {"Origin": "null"}):
        assert tab.request("POST", "api/assets", "{}", headers)[0] == 403


def test_it_serves_only_its_own_files_and_calls(tab):
    for path in ("static/..%2Fserver.py", "static/../server.py", "static/nothing.js"):
        assert tab.request("GET", path)[0] == 404
    for name in ("_asset", "__init__", "workspace"):
        assert tab.request("POST", f"api/{name}", "{}")[0] == 404
    for body in ("", "[]", "{", '{"asset": "\\ud800"}', '{"a": NaN}', "[" * 100_000):
        assert tab.request("POST", "api/open", body)[0] == 400


def test_no_path_or_link_leads_out_of_the_project(tab, project):
    outside = shutil.copy(project / GUARD, project.parent / "Other.asset")
    (project / "Assets/Linked").symlink_to(project.parent, target_is_directory=True)
    for name in ("../Other.asset", str(outside), "Assets/Linked/Other.asset", "Assets/\0"):
        with pytest.raises(RefusedError, match="leads out"):
            Tab(tab.server, name).call("open")
        with pytest.raises(RefusedError, match="leads out"):
            tab.call("save_play", path=name + ".yaml", length=1, moves=[])
    assert not any("Other" in each["path"] for each in tab.call("assets")["assets"])


def test_a_folder_lists_its_assets(project):
    (project / "Assets/Graphs/Damage.asset").write_bytes((project / "Assets/Graphs/Damage.asset").read_bytes()[:-900])
    with ub.edit(project, browser=False) as server:
        kinds = {each["path"]: each["kind"] for each in Tab(server, "").call("assets")["assets"]}
    assert [kinds[path] for path in EVERY_SYSTEM] == ["Graph", "State machine", "Tree", "Dialog", "Behavior3"]
    assert kinds["Assets/Graphs/Damage.asset"] == "Unreadable" and len(kinds) == 11


def test_the_command_refuses_what_it_cannot_open(tab, project):
    port = urlsplit(tab.server.url).port
    for arguments, cause in [
        ([project / "Assets/Scenes/Arena.unity"], "this is not a Behaviour Graph"),
        ([project / "Nothing.asset"], "cannot read the file"),
        ([project, "--port", port], f"cannot listen on port {port}"),
    ]:
        result = cli("edit", *arguments, "--no-browser")
        assert result.exit_code == 2 and cause in result.stderr


def test_without_the_extra_the_hint_works_in_any_folder(project, monkeypatch):
    monkeypatch.setattr("unity_bridge.editor.find_spec", lambda name: None)
    with pytest.raises(ub.BridgeError) as raised:
        ub.edit(project, browser=False)
    assert raised.value.help.startswith("run `pip install starlette uvicorn`, or ")
