"""No save loses work, and nothing but a save changes a model."""

import os
import subprocess
import sys
import threading

import pytest

import unity_bridge as ub
from pyruntime.behavior3 import SUCCESS, BehaviorTree, Blackboard, Priority, Sequence, Succeeder, Wait
from unity_bridge import files
from unity_bridge.validation.check import check_model

from support import FIXTURE, contents

EDITOR = """
import sys, time, unity_bridge as ub
from unity_bridge import files
write = files.write_bytes
files.write_bytes = lambda *arguments: (time.sleep(0.3), write(*arguments))
graph = ub.load(sys.argv[1])
graph.var(sys.argv[2], 1)
print(flush=True), input()
ub.save(graph, sys.argv[1])
"""


def test_of_two_processes_that_save_together_one_is_refused(project):
    path, before = project / "Assets/Graphs/Damage.asset", contents(project).keys()
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    editors = {name: subprocess.Popen([sys.executable, "-c", EDITOR, path, name], **pipes) for name in "ab"}
    for editor in editors.values():
        editor.stdout.readline()
    for editor in editors.values():
        editor.stdin.write(b"\n"), editor.stdin.flush()
    errors = {name: editor.communicate()[1] for name, editor in editors.items()}
    [winner] = [name for name, error in errors.items() if not error]
    assert b"changed on disk" in b"".join(errors.values())
    assert [value.name for value in ub.load(path).values] == ["hp", "power", winner]
    assert contents(project).keys() == before


def test_a_save_waits_for_another_thread(project):
    path = project / "Assets/Graphs/Damage.asset"
    saving = threading.Thread(target=ub.UnityFile.load(path).save)
    with files.locked(path):
        saving.start()
        saving.join(0.1)
        assert saving.is_alive()
    saving.join()


@pytest.mark.parametrize("name", ["Graphs/Damage.asset", "Behavior3/Guard.b3"])
def test_saving_to_the_old_path_of_a_moved_file_is_refused(project, name):
    path = project / "Assets" / name
    model = ub.load(path)
    for ending in ("", ".meta"):
        path.with_name(path.name + ending).rename(project / "Assets" / (path.name + ending))
    before = contents(project)
    with pytest.raises(ub.BridgeError, match="moved or deleted"):
        ub.save(model, path, overwrite=True)
    assert contents(project) == before


def test_an_export_that_was_deleted_can_be_written_again(tmp_path):
    graph, path = ub.Graph("G"), tmp_path / "G.json"
    ub.save(graph, path)
    path.unlink()
    ub.save(graph, path)
    assert path.exists()


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_nothing_is_written_through_a_link_that_leads_nowhere(project, tmp_path):
    (project / "Assets/Link.asset").symlink_to(tmp_path / "outside.asset")
    before = contents(tmp_path)
    with pytest.raises(ub.BridgeError, match="which is not there"):
        ub.save(ub.Graph(), project / "Assets/Link.asset")
    assert contents(tmp_path) == before


def test_a_read_only_file_is_not_replaced_even_by_root(project):
    graph = ub.load(path := project / "Assets/Graphs/Damage.asset")
    graph.var("hp").value = 1
    path.chmod(0o444)
    with pytest.raises(ub.BridgeError, match="read-only"):
        ub.save(graph, path)


LOOKS = {
    "run": ub.run,
    "show": ub.show,
    "view": ub.view,
    "diff": lambda model: ub.diff(FIXTURE / "Assets/Graphs/Damage.asset", model),
    "check": check_model,
}


@pytest.mark.parametrize("look", LOOKS.values(), ids=LOOKS)
@pytest.mark.parametrize("start", [lambda: ub.load(FIXTURE / "Assets/Graphs/Damage.asset"), lambda: ub.Graph("G")])
def test_looking_midway_does_not_change_what_a_script_saves(start, look, tmp_path):
    def build(look, path):
        g = start()
        g.insert(first := g.log(g.var("x", 1.0) * 2), after=g.start)
        g.remove(g.add())
        look(g)
        first.rect.x += 15
        g.insert(g.log(g.var("x") * 3), after=g.start)
        ub.save(g, path)
        return path.read_bytes()

    assert build(look, tmp_path / "A.asset") == build(lambda model: None, tmp_path / "B.asset")


def guard(*more):
    tree = BehaviorTree(title="Guard")
    tree.root = Priority([Sequence([*more, Wait(5), Wait(5)]), Succeeder(id="mine")])
    return tree


def test_a_behavior3_script_gives_the_same_file_each_time(tmp_path):
    ub.run(looked_at := guard())
    ub.save(looked_at, tmp_path / "a.json")
    ub.save(guard(), tmp_path / "b.json")
    assert (tmp_path / "a.json").read_bytes() == (tmp_path / "b.json").read_bytes()
    ids = set(ub.load(tmp_path / "a.json").tree().nodes)
    assert ids == {node.id for node in looked_at.nodes()} and len(ids) == 5 and "mine" in ids
    assert ids < set(guard(Succeeder()).dump()["nodes"])


def test_two_such_trees_still_keep_apart_on_one_blackboard():
    agent, one, other = Blackboard(), BehaviorTree(Wait(5), clock=lambda: 0), BehaviorTree(Wait(5), clock=lambda: 9)
    one.tick(None, agent)
    assert other.tick(None, agent) is not SUCCESS


def _log(graph):
    return graph.node("LogValue")


def _swap_file_ids(graph, one, other):
    one.file_id, other.file_id = other.file_id, one.file_id
    graph.stored = sorted(graph.stored, key=lambda entry: entry.file_id)


IN_PLACE_EDITS = {
    "field": lambda g: setattr(g.variable("hp"), "value", 3),
    "negative zero": lambda g: setattr(g.root.rect, "x", -0.0),
    "name": lambda g: setattr(_log(g), "name", "Named"),
    "past the checks": lambda g: vars(_log(g)).update(title="Sneaked"),
    "list reversed": lambda g: g.root.task.nodes.reverse(),
    "list shortened": lambda g: (g.values.pop(), setattr(_log(g).rect, "height", 1)),
    "list extended": lambda g: _log(g).task.outputs[0].inputs.append(_log(g).task.inputs[0]),
    "new object in a list": lambda g: g.values.append(type(g.values[0]).of("new", 1)),
    "raw": lambda g: _log(g).raw.update(extra="1"),
    "deep in raw": lambda g: _log(g).raw["m_GameObject"].update(fileID="5"),
    "a struct's raw": lambda g: _log(g).rect.raw.update(extra="1"),
    "fileID": lambda g: setattr(_log(g), "file_id", 77),
    "two fileIDs swapped": lambda g: _swap_file_ids(g, *g.values[:2]),
    "destroyed": lambda g: g.remove(_log(g)),
}


@pytest.mark.parametrize("edit", IN_PLACE_EDITS)
def test_a_save_that_skips_untouched_objects_misses_no_edit(edit, project):
    path = project / "Assets/Graphs/Damage.asset"
    before, graph, other = path.read_bytes(), ub.load(path), ub.load(path)
    other.origin.baseline = None  # So that all of it is encoded.
    for model, target in ((graph, path), (other, project.parent / "Damage.asset")):
        IN_PLACE_EDITS[edit](model)
        ub.save(model, target)
    assert before != path.read_bytes() == (project.parent / "Damage.asset").read_bytes()


@pytest.mark.parametrize("edit", IN_PLACE_EDITS)
def test_a_diff_of_a_loaded_model_misses_no_edit(edit, project):
    path = project / "Assets/Graphs/Damage.asset"
    graph, other = ub.load(path), ub.load(path)
    other.origin.baseline = None
    for model in (graph, other):
        IN_PLACE_EDITS[edit](model)
    assert ub.diff(path, graph) == ub.diff(path, other) != []


@pytest.mark.parametrize("spelling", ["{fileID: %d}", "{fileID: '%d'}", "\n    fileID: %d"])
def test_an_untouched_object_loses_its_undeclared_reference_to_one_that_is_removed(spelling, project):
    path = project / "Assets/Graphs/Damage.asset"
    reference = spelling % _log(ub.load(path)).file_id
    path.write_bytes(path.read_bytes().replace(b"  m_Name: hp\n", f"  m_Name: hp\n  extra: {reference}\n".encode()))
    graph = ub.load(path)
    graph.remove(_log(graph))
    ub.save(graph, path)
    assert ub.load(path).values[0].raw["extra"] == {"fileID": "0"}


def test_an_edit_that_is_undone_and_a_copy_that_was_saved_leave_no_trace(project):
    path = project / "Assets/Dialogs/Innkeeper.asset"
    before, dialog = path.read_bytes(), ub.load(path)
    for model in (dialog, dialog.copy()):
        actions, action = model.options[0].actions, model.options[0].actions[0]
        action.text, text = "Other", action.text
        actions.reverse()
        ub.save(model, path)
        assert b"text: Other" in path.read_bytes()
        action.text = text
        actions.reverse()
        ub.save(dialog, path)
        assert path.read_bytes() == before
