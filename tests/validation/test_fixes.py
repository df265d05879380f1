import shutil

import pytest

import unity_bridge as ub
from pyruntime.graph import tasks
from unity_bridge.project.meta import read_guid
from unity_bridge.validation import job as checking
from unity_bridge.validation.check import check

from support import DATA, changed_lines, cli, expected


@pytest.fixture
def asset(project):
    return project / "Assets/Graphs/Damage.asset"


def edit(path, change):
    graph = ub.load(path)
    change(graph)
    ub.save(graph, path)
    return path.read_bytes()


def lose_parent(graph):
    graph.start.parent = None


def leave_orphan(graph):
    graph.stored = [*graph.stored, tasks.Float(name="Left behind")]


def test_fixes_leave_every_recorded_trace_as_it_was(tmp_path):
    copies = shutil.copytree(DATA / "conformance/graph", tmp_path / "cases", copy_function=shutil.copyfile)
    copies.chmod(0o755)
    for path in copies.glob("*.asset"):
        file = ub.UnityFile.load(path)
        for entry in file.objects:
            entry.fields.update({key: {"fileID": "0"} for key in entry.fields.keys() & {"graph", "parent", "node"}})
        file.save()
    assert len(check([copies], fix=True).repairs) > 10
    assert ub.validate([copies], select=["stale-back-reference"]) == []
    for path in copies.glob("*.asset"):
        trace, recorded = ub.run(ub.load(path), missing_scripts="null").to_dict(), expected(path)
        assert [trace[key] for key in ("log", "calls", "error")] == [recorded[key] for key in ("log", "calls", "error")]


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
@pytest.mark.parametrize(
    ("damage", "unsafe"),
    [
        (lose_parent, False),
        (lambda g: setattr(g.root, "graph", None), False),
        (lambda g: setattr(g.start.task, "node", g.root), False),
        (lambda g: g.start.output("Sync").inputs.extend([g.root.task.inputs[0], None]), False),
        (leave_orphan, True),
        (lambda g: (g.root.task.nodes.insert(0, None), g.root.task.nodes.append(None)), True),
        (lambda g: g.values.append(None), True),
        (lambda g: g.start.task.outputs.append(None), True),
        (lambda g: setattr(g.start.output("Sync"), "input", None), True),
        (lambda g: setattr(g.node("Sub").input("A"), "output", None), True),
    ],
)
def test_a_repair_gives_back_the_sound_file(asset, damage, unsafe, newline):
    sound = asset.read_bytes().replace(b"\n", newline)
    asset.write_bytes(sound)
    damaged, meta = edit(asset, damage), asset.with_suffix(".asset.meta").read_bytes()
    assert damaged != sound
    ub.validate([asset], fix=True)
    assert asset.read_bytes() == (damaged if unsafe else sound)
    assert ub.validate([asset], fix=True, unsafe_fixes=True) == []
    assert (asset.read_bytes(), asset.with_suffix(".asset.meta").read_bytes()) == (sound, meta)


def test_diff_previews_and_writes_nothing(asset):
    sound, damaged = asset.read_bytes(), edit(asset, lose_parent)
    result = cli("validate", asset, "--diff")
    (old,), (new,) = changed_lines(damaged, sound)
    assert f"\n-{old}\n+{new}\n" in result.stdout
    assert (result.exit_code, asset.read_bytes()) == (1, damaged)
    assert cli("validate", asset, "--fix").exit_code == cli("validate", asset, "--diff").exit_code == 0


def test_orphans_stay_where_no_project_can_be_searched(asset, tmp_path):
    damaged = edit(asset, leave_orphan)
    for path in (asset, asset.with_suffix(".asset.meta")):
        shutil.copy(path, tmp_path)
    (finding,) = ub.validate([tmp_path / asset.name], fix=True, unsafe_fixes=True)
    assert (finding.name, (tmp_path / asset.name).read_bytes()) == ("orphan-object", damaged)


def test_orphans_stay_in_the_assets_of_other_packages(asset):
    damaged = edit(asset, leave_orphan).replace(ub.Graph.script.guid.encode(), b"ab" * 16)
    asset.write_bytes(damaged)
    (finding,) = ub.validate([asset], fix=True, unsafe_fixes=True, notes=True)
    assert (finding.name, finding.severity) == ("orphan-object", "note")
    assert asset.read_bytes() == damaged


def test_an_object_that_a_repair_lets_go_of_stays_if_a_scene_uses_it(asset, project):
    edit(asset, lambda g: setattr(g.start, "parent", type(g.start)(title="Used by the scene")))
    file_id, guid = ub.load(asset).start.parent.file_id, read_guid(f"{asset}.meta")
    (project / "Assets/Main.unity").write_text(f"  node: {{fileID: {file_id}, guid: {guid},\n    type: 2}}\n")
    assert check([asset], fix=True, unsafe_fixes=True).repairs
    assert file_id in ub.UnityFile.load(asset)


def test_a_file_that_changed_meanwhile_is_not_overwritten(asset, monkeypatch):
    edit(asset, lose_parent)
    plan = checking.repair

    def plan_while_unity_saves(*arguments, **options):
        planned = plan(*arguments, **options)
        asset.write_bytes(b"saved by the editor")
        return planned

    monkeypatch.setattr(checking, "repair", plan_while_unity_saves)
    result = cli("validate", asset, "--fix")
    assert (result.exit_code, asset.read_bytes()) == (2, b"saved by the editor")
    assert "changed on disk" in result.stderr


def test_a_link_is_not_completed_into_an_endless_circle(asset):
    def half_close_a_circle(graph):
        graph.node(tasks.VarFloat).input("Set").output = graph.node(tasks.LogValue).output("Sync")

    before = edit(asset, half_close_a_circle)
    findings = ub.validate([asset], fix=True, unsafe_fixes=True)
    assert asset.read_bytes() == before
    assert {(finding.name, finding.fix) for finding in findings} == {("one-sided-link", None)}
