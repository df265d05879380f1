import contextlib
import json
import runpy
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import unity_bridge as ub
from pyruntime.graph import Graph, tasks
from pyruntime.graph.working import WorkingTask
from unity_bridge.systems.graph.codegen import script as python

from support import FIXTURE, case_folder, cli, expected, recorded_cases

REFUSED = {
    "composite_cross_exec_link": "leaves its Composite",
    "composite_cross_value_link": "Float.Value to LogValue.Value, which leaves its Composite",
    "composite_root_port_linked": "leaves its Composite",
    "cycle_exec": "only one side",
    "cycle_unreached": "cycle",
    "cycle_value": "cycle",
    "dangling_input": "a missing port of LogValue",
    "dangling_output": "a missing port of Int",
    "dangling_task": "on no task",
    "fan_in_exec": "only one side",
    "fan_out_exec_last_wins": "only one side",
    "field_missing": "the ports of LogValue",
    "link_exec_only_on_input": "only one side",
    "link_exec_only_on_output": "only one side",
    "link_value_only_on_output": "only one side",
    "node_listed_twice": "LogValue, which is listed twice",
    "node_not_listed": "leaves its Composite",
    "node_null_entry": "null entry among the nodes",
    "port_duplicate_title": "the ports of Sub",
    "port_stale_type": "the ports of LogValue",
    "port_without_task": "the ports of Start",
    "random_retitled": "the ports of Random",
    "reference_of_wrong_class": "only one side",
    "root_not_composite": "root",
    "root_null": "root",
    "root_without_task": "root",
    "setvar_retitled_writes_nothing": "the ports of SetVar",
    "spawn_retitled": "the ports of Spawn",
    "start_missing": "the orphan <Start",
    "unknown_script": "script 0123456789abcdef0123456789abcdef has no Python class",
    "var_null_entry": "null entry among the variables",
}


def rebuilt(graph, lossy=False):
    names = {"__name__": "script", "__file__": "script.py"}
    exec(python.write(graph, "script.py", lossy=lossy), names)
    return names["graph"]


@pytest.mark.parametrize("case", recorded_cases("graph"))
def test_a_script_gives_the_recorded_result_or_is_refused_by_name(case):
    try:
        graph = rebuilt(ub.load(case))
    except ub.BridgeError as error:
        assert error.path == case
        assert ("cannot express" if case.stem.startswith("damaged") else REFUSED[case.stem]) in error.message
    else:
        assert case.stem not in REFUSED
        assert json.dumps(ub.run(graph).to_dict()) == json.dumps(expected(case))


@pytest.mark.parametrize("name", ["Damage", "LevelUp", "Volley", "Chest"])
def test_a_built_graph_comes_back_in_short_forms_and_saves_the_same_bytes(name, tmp_path):
    asset, script = FIXTURE / f"Assets/Graphs/{name}.asset", tmp_path / f"{name}.py"
    assert cli("convert", asset, script).exit_code == 0
    assert "g.add" not in script.read_text() and "g.arrange" not in script.read_text()
    runpy.run_path(script, run_name="__main__")
    assert script.with_suffix(".asset").read_bytes() == asset.read_bytes()


@settings(max_examples=50)
@given(st.randoms(use_true_random=True))
def test_whatever_the_editor_can_link_comes_back_with_the_same_trace(random):
    g = Graph("Drawn")
    names = [g.var("x", 1.5), g.var("n", 2), g.var("on", True), "gone"]
    g.loop("n", [1, 2])
    classes = [*WorkingTask.__subclasses__(), *(getattr(tasks, name) for name in tasks.__all__)]
    for cls in random.choices(classes, k=12):
        g.add(cls, **{"value_id": random.choice(names)} if "value_id" in cls.fields() else {})
    outputs, inputs = ([port for node in g.nodes() for port in getattr(node.task, s)] for s in ("outputs", "inputs"))
    for _ in range(40):
        with contextlib.suppress(ub.BridgeError):
            g.link(random.choice(outputs), random.choice(inputs), check_types=random.random() < 0.9)
    random.shuffle(g.root.task.nodes)
    assert json.dumps(ub.run(rebuilt(g), seed=1).to_dict()) == json.dumps(ub.run(g, seed=1).to_dict())


def test_a_prefab_is_given_by_path_and_keeps_its_guid(project):
    prefab = next(project.glob("Assets/**/*.prefab")).relative_to(project).as_posix()
    g = Graph("Spawner")
    g.start >> g.spawn(prefab)
    ub.save(g, project / "Assets/Spawner.asset")
    spawned = rebuilt(ub.load(project / "Assets/Spawner.asset")).node(tasks.Spawn).task.prefab
    assert (spawned.guid, spawned.path) == (ub.Project(project).guid_of(prefab), prefab)


def test_the_designers_positions_outlast_an_edit_of_the_script():
    g = ub.load(FIXTURE / "Assets/Graphs/Damage.asset")
    g.node(tasks.Sub).rect.x = 12.25
    text = python.write(g, "script.py", lossy=False).decode().replace("g.log(hp)", "g.log(power) >> g.log(hp)")
    exec(text, names := {"__name__": "script"})
    assert names["graph"].node(tasks.Sub).rect.x == 12.25
    assert len(names["graph"].nodes(tasks.LogValue)) == 2


def test_what_no_run_uses_is_left_out_only_on_request(tmp_path):
    text = (
        (FIXTURE / "Assets/Graphs/Damage.asset").read_text().replace("  value: 12.5\n", "  value: 12.5\n  unit: hp\n")
    )
    (tmp_path / "a.asset").write_text(text)
    with pytest.raises(ub.BridgeError, match="the unknown field unit"):
        rebuilt(ub.load(tmp_path / "a.asset"))
    assert ub.run(rebuilt(ub.load(tmp_path / "a.asset"), lossy=True)).variables["hp"] == 75


def test_a_refusal_writes_nothing(tmp_path):
    done = cli("convert", case_folder("graph") / "cycle_value.asset", tmp_path / "a.py")
    assert (done.exit_code, list(tmp_path.iterdir())) == (2, [])


texts = st.text() | st.sampled_from(["g", "graph", "class", "float", "ub", '"""', "\\", "'\n)", "a\n>> b", "\ud800"])


@settings(max_examples=50)
@given(texts, texts, texts)
def test_text_stays_text(name, title, text):
    g = Graph(name)
    variable = g.var(name, text)
    g.start >> g.add(tasks.LogValue, title=title, Value=variable == text) >> g.log([text, title]) >> g.log(text)
    g.nodes(tasks.LogValue)[1].task.title = title
    twin = rebuilt(g)
    assert (twin.name, ub.run(twin).to_dict()) == (name, ub.run(g).to_dict())
    assert [node.title for node in twin.nodes()] == [node.title for node in g.nodes()]


CSHARP = """
using Behaviours; using Behaviours.Graph;
[Input(Title = "Sync")] [Input(Title = "How Far", Type = ValueType.Float)] [Output(Title = "Sync")]
public class Shove : Task { public int at = 3; public string label; }
"""
TWIN = """
from pyruntime.graph import In, Out, Task, handles
from pyruntime.vars import ValueType
class Shove(Task, guid="5a0e5a0e5a0e5a0e5a0e5a0e5a0e5a0e"):
    ports = (In("Sync"), In("How Far", ValueType.FLOAT), Out("Sync"))
    at: int = 3
    label: str
"""


@pytest.mark.parametrize("options", [[], ["--tasks", "Tools/shoving.py"]], ids=["from C#", "from a twin"])
def test_a_custom_task_is_converted(project, options):
    (project / "Assets/Shove.cs").write_text(CSHARP)
    (project / "Assets/Shove.cs.meta").write_text(f"fileFormatVersion: 2\nguid: {'5a0e' * 8}\n")
    (project / "Tools").mkdir(exist_ok=True)
    (project / "Tools/shoving.py").write_text(TWIN)
    g = Graph("Push")
    node = g.add()
    g.set_task(node, ub.Project(project).task("Shove"), at_=7, label="hard", **{"How Far": 2})
    g.start >> node
    ub.save(g, project / "Assets/Push.asset")
    convert = ["-m", "unity_bridge", "convert", "Assets/Push.asset", "Scripts/Push.py", *options]
    subprocess.run([sys.executable, *convert], cwd=project, check=True)
    subprocess.run([sys.executable, project / "Scripts/Push.py"], check=True)
    assert (project / "Scripts/Push.asset").read_bytes() == (project / "Assets/Push.asset").read_bytes()
