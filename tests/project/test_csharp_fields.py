"""A state, service, task or action with C# source and no Python twin."""

import pickle
import re
import runpy

import pytest

import unity_bridge as ub
from pyruntime.schema import MissingScriptError
from unity_bridge.project.csharp import classes

from support import changed_lines, cli

FIELDS = "public int burstSize = 2; public Vector2 aim; public Behaviours.Value ammo; public AnimationCurve curve;"
KINDS = {
    "state": ("Machines/Guard", "HFSM.ITimedState", lambda layer, part: layer.node("Fire").set_state(part)),
    "service": ("Machines/Guard", "HFSM.IService", lambda layer, part: layer.node("Fire").add_service(part)),
    "tree task": ("Trees/Sentry", "BT.Task", lambda tree, part: tree.node("Walk").set_task(part)),
    "composite": ("Trees/Sentry", "BT.Sequence", lambda tree, part: tree.node("Walk").set_task(part)),
    "tree service": ("Trees/Sentry", "BT.IService", lambda tree, part: tree.node("Walk").add_service(part)),
    "action": ("Dialogs/Innkeeper", "Dialogs.DialogActionBase", lambda dialog, part: dialog.options[0].add(part)),
    "graph task": (
        "Graphs/Damage",
        "Graph.Task",
        lambda graph, part: graph.add(type(part), burst_size=3, ammo=part.ammo),
    ),
}


@pytest.fixture(params=KINDS)
def asset(request, project):
    """An asset with a `Volley`, whose `burstSize` is 3."""
    name, base, place = KINDS[request.param]
    (project / "Assets/Volley.cs").write_text(
        f"using UnityEngine; public class Volley : Behaviours.{base} {{ {FIELDS} }}"
    )
    (project / "Assets/Volley.cs.meta").write_text(f"fileFormatVersion: 2\nguid: {'7e11' * 8}\n")
    model = ub.load(path := project / f"Assets/{name}.asset")
    place(model, ub.Project(project).task("Volley")(burst_size=3, ammo=model.values[0]))
    ub.save(model, path)
    return path


def volley(model):
    return next(entry for entry in model.stored if entry.unknown)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    return path.read_bytes()


def test_a_field_is_read_and_assigned_by_name_and_a_save_changes_only_its_line(asset):
    before = edit(asset, "  burstSize: 3\n", "  burstSize: 3\n  curve: {keys: 1}\n")
    model = ub.load(asset)
    shown = cli("show", asset).output
    assert (volley(model).burst_size, volley(model).ammo) == (3, model.values[0])
    assert re.search("burst_?[sS]ize.3", ub.show(model)) and not ub.diff(ub.load(asset), model)
    ub.save(model, asset)
    assert asset.read_bytes() == before
    model = ub.load(asset)
    volley(model).burst_size = 5
    ub.save(model, asset)
    assert changed_lines(before, asset.read_bytes()) == (["  burstSize: 3"], ["  burstSize: 5"])
    assert cli("show", asset).output == re.sub("(?<=burstSize.)3", "5", shown) != shown
    volley(model).aim.x = 4
    ub.save(model, json := asset.with_suffix(".json"))
    assert volley(ub.load(json)).aim.x == 4
    with pytest.raises(MissingScriptError):
        ub.run(model)
    assert ub.run(model, stubs={"Volley": None}).error is None


def test_a_wrong_name_or_value_is_refused(asset):
    with pytest.raises(ub.BridgeError, match="did you mean 'burst_size'"):
        volley(ub.load(asset)).burst_sise = 1
    with pytest.raises(ub.BridgeError, match="expected a 32-bit integer"):
        volley(ub.load(asset)).burst_size = "many"
    assert not hasattr(volley(ub.load(asset)), "burst_sise")


def test_what_cannot_be_read_stays_text(asset, project):
    before = edit(asset, "burstSize: 3", "burstSize: many")
    model = ub.load(asset)
    assert volley(model).aim.x == 0 and not hasattr(volley(model), "burst_size")
    ub.save(model, asset)
    assert asset.read_bytes() == before
    edit(project / "Assets/Volley.cs", ": Behaviours.", ": Elsewhere.")
    assert not hasattr(volley(ub.load(asset)), "aim")


def test_a_renamed_field_is_found_and_a_removed_object_stays_removed(asset, project):
    edit(project / "Assets/Volley.cs", "public int burstSize", '[FormerlySerializedAs("burstSize")] public int shots')
    model = ub.load(asset)
    model.destroy(gone := model.values[0])
    assert volley(model).shots == 3 and gone not in model.objects()


def test_no_class_is_made_until_a_field_is_used(asset, monkeypatch):
    monkeypatch.setattr(classes, "mirror", None)
    cli("validate", asset)
    ub.run(asset, stubs={"*": None})
    model = ub.load(asset)
    assert volley(pickle.loads(pickle.dumps(model.copy()))).raw == volley(model).raw


def test_it_is_converted_and_gets_a_skeleton(asset, project):
    script = project / f"{asset.stem}.py"
    assert cli("convert", asset, script).exit_code == 0
    assert "burst_size=3" in script.read_text()
    runpy.run_path(script, run_name="__main__")
    saved = ub.load(script.with_suffix(".asset"))
    assert (volley(saved).burst_size, volley(saved).ammo) == (3, saved.values[0])
    assert cli("new", "task", "--from", project / "Assets/Volley.cs").exit_code == 0
    assert "burst_size: int = 2" in (project / "tasks/volley.py").read_text()


def test_show_and_diff_word_a_field_by_its_csharp_type(project):
    source = "public class Bite : Behaviours.HFSM.IBaseState { public bool loud; public string cost; public int n; }"
    (project / "Assets/Bite.cs").write_text(source)
    (project / "Assets/Bite.cs.meta").write_text(f"fileFormatVersion: 2\nguid: {'b17e' * 8}\n")
    model = ub.load(path := project / "Assets/Machines/Guard.asset")
    model.node("Fire").set_state(ub.Project(project).task("Bite")(cost="stamina"))
    ub.save(model, path)
    assert 'Bite (loud false, cost "stamina", n 0)' in ub.show(path)
    (edited := path.with_name("Edited.asset")).write_text(path.read_text().replace("loud: 0", "loud: 1"))
    assert "loud true" in cli("diff", path, edited).stdout
