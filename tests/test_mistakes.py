"""What people try first either works, or is told what to do."""

import json

import pytest

import unity_bridge as ub
from pyruntime import behavior3, dialog, hfsm, tree
from unity_bridge.conformance.testing import Unity

from support import FIXTURE, cli

DAMAGE = FIXTURE / "Assets/Graphs/Damage.asset"
GUARD = FIXTURE / "Assets/Machines/Guard.asset"
INNKEEPER = FIXTURE / "Assets/Dialogs/Innkeeper.asset"
BEHAVIOR3 = FIXTURE / "Assets/Behavior3/Guard.b3"


def test_run_and_show_take_a_path_as_view_and_diff_do():
    assert ub.run(DAMAGE, {"set": {"power": 3}}).variables["hp"] == 62.5
    assert ub.show(str(DAMAGE)) == ub.show(ub.load(DAMAGE))
    assert "GameObject" in ub.show(FIXTURE / "Assets/Prefabs/Goblin.prefab")


def test_a_variable_in_an_f_string_is_refused():
    hp = ub.Graph().var("hp", 1.0)
    with pytest.raises(ub.BridgeError, match="cannot be put into text"):
        f"hp is {hp}"


@pytest.mark.parametrize(
    ("text", "line"),
    [('// Ours\n{"nodes": {}}', 1), ('\ufeff\n/* a\n b */ {"nodes": {}}', 2), ('{\n"a": 1 // b\n}', 2)],
)
def test_a_comment_in_json_is_named(tmp_path, text, line):
    (tmp_path / "Tree.json").write_bytes(text.encode())
    with pytest.raises(ub.BridgeError, match="not valid JSON") as caught:
        ub.load(tmp_path / "Tree.json")
    assert (caught.value.line, caught.value.help) == (line, "JSON has no comments, so remove this one")


def test_the_choices_for_a_stub_are_the_short_names():
    choices = cli("run", DAMAGE, "--stub", "Zzz").stderr.partition("choose from")[2]
    assert "'LogValue'" in choices and "Behaviours." not in choices and "56dd869a" not in choices


def test_a_folder_of_tasks_must_hold_python():
    result = cli("run", DAMAGE, "--tasks", FIXTURE / "Assets/GraphTasks")
    assert result.exit_code == 2 and "this folder has no .py file" in result.stderr


@pytest.mark.parametrize("call", [ub.validate, ub.conform])
@pytest.mark.parametrize("given", [ub.Graph(), [ub.Graph()]], ids=["alone", "listed"])
def test_a_model_in_place_of_a_path_is_told_to_be_saved(call, given):
    with pytest.raises(ub.BridgeError, match=r"(?s)expected a path, but got Graph.*save"):
        call(given)


def test_a_forgotten_ending_is_suggested():
    assert cli("show", DAMAGE.with_suffix("")).stderr.endswith("help: did you mean 'Damage.asset'?\n")
    assert "help" not in cli("show", DAMAGE.with_name("Nothing")).stderr


def test_a_scenario_may_be_a_path_or_a_bare_list(tmp_path):
    guard, steps = GUARD, ["set seesPlayer to true", "run for 2 frames"]
    (tmp_path / "steps.json").write_text(json.dumps(steps), encoding="utf-8")
    for scenario in (steps, tmp_path / "steps.json"):
        assert ub.run(guard, scenario).active == ["Combat", "Aim"]
        assert ub.view(guard, scenario).json() == ub.view(guard, {"scenario": steps}).json()


@pytest.mark.parametrize(("path", "name"), [(DAMAGE, "hp"), (GUARD, "ammo")])
def test_the_variable_of_a_formula_has_its_initial_value(path, name):
    model = ub.load(path)
    model.var(name).value = 9
    assert model.variable(name).value == model.var(name).value == 9


@pytest.mark.parametrize("spell", [str, "%s".__mod__])
def test_a_variable_cannot_become_text_in_other_ways(spell):
    with pytest.raises(ub.BridgeError, match="cannot be put into text"):
        spell(ub.Graph().var("hp", 1.0))


@pytest.mark.parametrize("asset", [DAMAGE, GUARD, INNKEEPER, BEHAVIOR3])
@pytest.mark.parametrize(("text", "message"), [("sett: {a: 1}", "did you mean 'set'"), ("version: 2", "only 1 can")])
def test_a_mistake_in_a_scenario_has_its_line_for_every_system(tmp_path, asset, text, message):
    (tmp_path / "s.yaml").write_text(f"note: x\n{text}\n", encoding="utf-8")
    stderr = cli("run", asset, "--scenario", tmp_path / "s.yaml").stderr
    assert "s.yaml:2: " in stderr and message in stderr


@pytest.mark.parametrize(("asset", "text"), [(DAMAGE, "set:\n  hq: 1"), (BEHAVIOR3, "version: 1\ntree: Patrl")])
def test_a_wrong_name_in_a_scenario_has_its_line(tmp_path, asset, text):
    (tmp_path / "s.yaml").write_text(text, encoding="utf-8")
    assert "s.yaml:2: there is no " in cli("run", asset, "--scenario", tmp_path / "s.yaml").stderr


def test_an_empty_scenario_is_told_what_to_hold(tmp_path):
    (tmp_path / "s.yaml").touch()
    assert "a scenario must be a list of steps" in cli("run", GUARD, "--scenario", tmp_path / "s.yaml").stderr


@pytest.mark.parametrize("asset", [GUARD, BEHAVIOR3])
def test_stubs_are_a_mapping(asset):
    with pytest.raises(ub.BridgeError, match="stubs must be a mapping"):
        ub.run(asset, stubs=["Aim"])


def test_an_answer_that_no_question_takes_is_noted_whatever_the_format(tmp_path):
    (tmp_path / "s.yaml").write_text("- choose: 'Yes'\n", encoding="utf-8")
    result = cli("run", INNKEEPER, "--scenario", tmp_path / "s.yaml", "--format", "json")
    assert result.stderr == "note: step 0 had no question for the answers ['Yes']\n"


def test_a_missing_folder_is_named(tmp_path):
    assert "there is no folder" in cli("view", DAMAGE, "-o", tmp_path / "no/page.html").stderr


def test_a_built_in_behavior3_node_refuses_a_misspelt_setting():
    with pytest.raises(ub.BridgeError, match="did you mean 'milliseconds'"):
        behavior3.Wait(millisecond=500)


def test_a_behavior3_setting_is_saved_as_it_runs():
    wait = behavior3.Wait(5)
    wait.milliseconds = 900
    assert behavior3.BehaviorTree(wait).dump()["nodes"][wait.id]["properties"] == {"milliseconds": 900}
    with pytest.raises(AttributeError):
        ub.load(BEHAVIOR3).tree().walk()[0].milliseconds = 900


def test_a_second_assets_folder_is_not_started_inside_a_project(project, monkeypatch):
    monkeypatch.chdir(project / "tasks")
    with pytest.raises(ub.BridgeError, match="Unity would not import it"):
        ub.save(ub.Graph(), "Assets/Graphs/New.asset")
    assert not (project / "tasks/Assets").exists()


def test_an_unknown_action_is_named_as_a_stub_can_name_it(tmp_path):
    guid, path = "5f0e3c1d9a7b4c2e8d6f1a3b5c7e9d13", tmp_path / "Ferry.asset"
    path.write_bytes(INNKEEPER.read_bytes().replace(dialog.Talk.script.guid.encode(), guid.encode()))
    assert f"the Action (script {guid})" in cli("run", path).stderr
    assert guid in cli("run", path, "--stub", "Zzz").stderr


def test_run_tells_what_was_spawned():
    assert "spawned:\n  Assets/Prefabs/Goblin.prefab" in cli("run", FIXTURE / "Assets/Graphs/Ambush.asset").stdout


def test_steps_under_a_result_key_are_refused():
    with pytest.raises(ub.BridgeError, match="unknown key"):
        ub.run(GUARD, {"log": True, "steps": ["run for 1 s"]})


def test_a_tab_in_a_scenario_is_named(tmp_path):
    (tmp_path / "s.yaml").write_text("set:\n\thp: 5\n", encoding="utf-8")
    assert "not with tabs" in cli("run", DAMAGE, "--scenario", tmp_path / "s.yaml").stderr


@pytest.mark.parametrize(
    ("base", "written", "hook"),
    [
        (hfsm.IBaseState, "Update", "update"),
        (hfsm.IBaseState, "on_start", "start"),
        (tree.IService, "onServiceStarted", "on_service_started"),
        (dialog.Action, "Execute", "execute"),
        (behavior3.Action, "on_open", "open"),
    ],
)
def test_a_misspelt_hook_is_refused_where_it_is_written(base, written, hook):
    with pytest.raises(ub.BridgeError, match=f"nothing calls Misspelt.{written}; did you mean '{hook}'"):
        type(base)("Misspelt", (base,), {written: lambda self, run: None, "__module__": __name__})


def test_a_helper_may_be_named_like_a_hook():
    class Helped(tree.Task, abstract=True):
        def update(self, run, dt):
            return self.on_update(run)

        def on_update(self, run):
            return tree.SUCCESS

        def started(self, run): ...

    assert Helped().update(None, 0) == tree.SUCCESS


def test_the_plugin_takes_steps_with_settings_and_refuses_an_unknown_level():
    outcome = Unity(FIXTURE, "error").run(GUARD, ["run for 1 frame"], set={"ammo": 9}).assert_variables(ammo=9)
    with pytest.raises(AssertionError, match="there is no level 'Error'; did you mean 'error'"):
        outcome.assert_not_logged(level="Error")


@pytest.mark.parametrize("options", [["--record"], ["--set", "ammo=1"]])
def test_a_named_state_machine_does_not_pass_for_a_run_that_was_not_made(project, options):
    (project / "Assets/Machines/Guard.expected.json").write_text('{"error": null}', encoding="utf-8")
    result = cli("conform", project / "Assets/Machines/Guard.asset", *options)
    assert result.exit_code == 2 and "run live for graphs only" in result.stdout


def test_a_variable_is_no_part_to_remove():
    layer = ub.load(GUARD)
    with pytest.raises(ub.BridgeError, match="only a node, a transition or a service"):
        layer.remove(layer.var("ammo"))


def test_a_state_or_task_that_has_left_its_node_can_go_to_another():
    layer, tree_ = ub.Layer("L"), ub.Tree("T", tree.Sequence())
    layer.add("A", state := hfsm.ITimedState()).set_state(None)
    tree_.root.add(task := tree.Wait()).set_task(None)
    assert (layer.add("B", state), tree_.root.add(task)) == (state.node, task.node)
