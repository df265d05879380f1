import json
import shutil
import warnings

import pytest

import unity_bridge as ub
from pyruntime.graph import In, Out
from pyruntime.graph.working import WorkingTask
from unity_bridge.project import install as installing
from unity_bridge.project.install import install
from unity_bridge.project.packages import TASKS_PACKAGE

from support import FIXTURE, cli, contents

# Users' assets hold these, so they never change.
GUIDS = {
    "Branch": "8b290135d210e296bc49f33c2ef44311",
    "Sequence": "4e19b5f45093c5a1baaff14782b1629a",
    "Loop": "6ae6a78dea573dc8f9f600321ea8f922",
    "Divide": "a53d65bd45ab08b6e5182ddb6afb691d",
    "Compare": "8df55c2537cc14b303b48a0cf225f6ba",
    "And": "11252013ab97d22c57e11a0fb5f28d14",
    "Or": "d7628a495686f77ab80241d7e5ba5948",
    "Not": "2e5f52eedbeb047fdb9d7ed808f5f6b0",
    "ToFloat": "8070cf131188bf332c14c9751d5873b7",
    "SetVariable": "3016931fde69c1e8fa54ed87ac7dadb9",
    "RandomRange": "ff5862f0afda838bb6c84568102716b1",
}


@pytest.fixture
def bare(project):
    shutil.rmtree(project / "Packages" / TASKS_PACKAGE)
    return project


def test_the_fixture_has_what_is_installed_today(bare):
    assert cli("install", bare).exit_code == 0
    assert contents(bare / "Packages") == contents(FIXTURE / "Packages")


def test_every_file_has_its_meta_and_joins_the_graph_assembly(bare):
    folder = install(bare / "Assets").folder
    seen = {path for path in folder.rglob("[!.]*") if path.suffix != ".meta"}
    assert {path.with_name(path.name + ".meta") for path in seen} == set(folder.rglob("*.meta"))
    assert json.loads(next(folder.rglob("*.asmref")).read_text()) == {"reference": "Behaviour.Graph"}
    assert json.loads((folder / "package.json").read_text())["name"] == folder.name


@pytest.mark.parametrize("task", WorkingTask.__subclasses__())
def test_the_csharp_declares_what_its_twin_does(task):
    assert task.script.guid == GUIDS[task.__name__]
    script = ub.Project(FIXTURE).task_script(task.script.guid)
    assert script.title == task.default_title
    for side in (In, Out):
        assert [port for port in script.ports if type(port) is side] == [
            port for port in task.ports if type(port) is side
        ]
    assert set(task.handlers) <= set(script.methods)


def test_a_second_install_writes_nothing(project):
    assert json.loads(cli("install", project, "--format", "json").stdout)["written"] == []


def test_an_update_replaces_only_what_the_user_left_alone(project, tmp_path, monkeypatch):
    monkeypatch.setattr(installing, "SOURCE", shutil.copytree(installing.SOURCE, tmp_path / "newer"))
    runtime = project / "Packages" / TASKS_PACKAGE / "Runtime"
    for name in ("Loop.cs", "And.cs"):
        (tmp_path / "newer/Runtime" / name).write_text("// newer\n")
    (runtime / "Loop.cs").write_text("// mine")
    (runtime / "And.cs").write_bytes(b"\xef\xbb\xbf" + (runtime / "And.cs").read_bytes().replace(b"\n", b"\r\n"))
    (runtime / "Or.cs").unlink()
    for _ in range(2):
        assert install(project).kept == [runtime / "Loop.cs"]
    assert (runtime / "Loop.cs").read_text() == "// mine"
    assert (runtime / "And.cs").read_text() == "// newer\n"
    assert (runtime / "Or.cs").exists()


def test_a_copy_elsewhere_in_the_project_is_not_doubled(project):
    shutil.move(project / "Packages" / TASKS_PACKAGE, project / "Assets/Tasks")
    done = cli("install", project)
    assert done.exit_code == 2 and "second copy" in done.stderr
    assert not (project / "Packages" / TASKS_PACKAGE).exists()


def test_a_newer_receipt_and_a_wrong_folder_are_refused(project, tmp_path):
    (project / "Packages" / TASKS_PACKAGE / ".installed.json").write_text('{"version": 2}')
    for folder, message in ((project, "newer"), (project / "Asets", "no such folder"), (tmp_path, "not inside")):
        with pytest.raises(ub.BridgeError, match=message):
            install(folder)


def test_saving_into_a_project_without_the_tasks_gives_the_command(bare):
    graph = ub.load(bare / "Assets/Graphs/Volley.asset")
    with pytest.warns(Warning, match="Branch, Compare, Divide, Loop.*unity-bridge install"):
        ub.save(graph, bare / "Assets/A.asset")
    with warnings.catch_warnings(action="error"):
        ub.save(ub.load(bare / "Assets/Graphs/Damage.asset"), bare / "Assets/B.asset")
        install(bare)
        ub.save(graph, bare / "Assets/C.asset")
