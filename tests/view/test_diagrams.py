"""What each system puts in its diagram and its replay."""

import json
from xml.etree import ElementTree

import pytest
from view.samples import DAMAGE, VOLLEY, chain

import unity_bridge as ub
from pyruntime import behavior3 as b3
from pyruntime.graph import Graph, tasks
from pyruntime.hfsm import Layer
from unity_bridge.views import replay
from unity_bridge.views.drawing.routes import place

from support import DATA, FIXTURE, expected, recorded_cases

GRAPHS = DATA / "conformance" / "graph"
CASES = [
    *(case for system in ("graph", "hfsm", "tree", "dialog") for case in recorded_cases(system)),
    *recorded_cases("behavior3", ".json"),
]


def links(drawn):
    return [(wire.source.title, wire.target.title, wire.remark) for wire in drawn.diagram.wires]


def states(drawn, step):
    return [(drawn.diagram.boxes[box].title, state) for box, state in drawn.replay.steps[step].states.items()]


def idle(drawn):
    return [drawn.diagram.boxes[box].title for box in drawn.replay.idle]


@pytest.mark.parametrize("case", [case for case in CASES if "bench" not in case.id and "chain_" not in case.id])
def test_every_recorded_case_draws_and_replays(case):
    recorded = expected(case)
    if "requires" in recorded:
        pytest.skip("needs classes of its own")
    drawn = ub.view(case, recorded, missing_scripts="null")
    picture = ElementTree.fromstring(drawn.svg())
    assert len(picture.findall(".//*[@data-box]")) == len(drawn.diagram.boxes)
    assert "nan" not in "".join(part.get("d", "") for part in picture.iter())
    assert len(json.loads(drawn.json())["steps"]) > 0
    throws = any(notice.startswith("The run throws") for notice in drawn.diagram.notices)
    assert throws == bool(recorded.get("error") or recorded.get("load_error"))


def test_nodes_are_where_the_designer_put_them():
    graph = ub.load(DAMAGE)
    assert [(box.x, box.y) for box in ub.view(graph).diagram.boxes] == [
        (node.rect.x, node.rect.y) for node in graph.nodes()
    ]


def test_nodes_on_one_spot_or_nowhere_can_all_be_seen():
    graph = Graph("Pile")
    for spot in [(5, 5), (5, 5), (float("nan"), 0), (float("inf"), -3e38)]:
        graph.add(tasks.Float, at=(1, 1)).rect = (*spot, 200, 50)
    drawn = ub.view(graph)
    assert len({(box.x, box.y) for box in drawn.diagram.boxes}) == 5
    assert json.loads(drawn.json())["boxes"][3]["area"] == [0, 0, 200, 54]


def test_a_value_used_twice_has_two_wires():
    graph = Graph("Twice")
    two, add = graph.add(tasks.Float, value=2), graph.add(tasks.Add)
    for port in "AB":
        graph.link(two.output("Value"), add.input(port))
    assert links(ub.view(graph)) == [("Float", "Add", ""), ("Float", "Add", "the editor hides this link")]
    add.input("B").output = None
    assert "no value follows" in links(ub.view(graph))[0][2]


def test_a_link_between_groups_shows_in_both():
    picture = ub.view(GRAPHS / "composite_cross_value_link.asset").svg()
    assert ">from Float in Graph<" in picture and ">to LogValue in composite_cross" in picture


def test_a_graph_replays_values_variables_and_log():
    drawn = ub.view(DAMAGE, {"set": {"hp": 50}})
    steps = drawn.replay.steps
    assert [text for step in steps for text in step.values.values()] == ["50", "12.5", "2", "25", "25", "25"]
    assert [(step.title, step.variables) for step in steps if step.variables] == [
        ("Start", {"hp": "50"}),
        ("VarFloat [hp] sets a variable", {"hp": "25"}),
    ]
    assert (states(drawn, -1), steps[-1].log) == ([("LogValue", "active")], [("log", "Value : Float = 25")])


def test_the_task_that_throws_is_marked():
    graph = Graph("Throws")
    graph.start >> graph.add(tasks.Spawn)
    drawn = ub.view(graph)
    assert states(drawn, -1) == [("Spawn", "error")]
    assert drawn.diagram.notices == ["The run throws ArgumentException: Spawn: there is no prefab to spawn"]


def test_a_long_run_is_cut_and_still_knows_what_ran(monkeypatch):
    monkeypatch.setattr(replay, "MAX_STEPS", 10)
    drawn = ub.view(chain(20))
    assert (len(drawn.replay.steps), drawn.replay.idle) == (10, [])
    assert "first 10 steps" in drawn.diagram.notices[0]


def test_a_run_past_the_call_limit_keeps_its_steps():
    drawn = ub.view(VOLLEY, max_calls=10)
    assert drawn.replay.steps and drawn.diagram.notices[0].startswith("The run was stopped")
    assert drawn.replay.idle == []


def test_a_wrong_input_is_an_error_and_no_notice():
    with pytest.raises(ub.BridgeError, match="did you mean 'hp'"):
        ub.view(DAMAGE, {"set": {"hpp": 1}})


def test_a_file_gets_the_findings_of_validate():
    path = GRAPHS / "dangling_input.asset"
    marked = [(finding.code, finding.line) for _, finding in ub.view(path).diagram.findings]
    assert sorted(marked) == sorted((finding.code, finding.line) for finding in ub.validate([path], notes=True)) != []


def test_a_state_machine_has_roles_groups_and_worded_arrows():
    layer = Layer("Guard")
    speed = layer.var("speed", 0.0)
    rest, moving = layer.root.default, layer.root.add_group("Moving", default="Walk")
    rest.to(moving, speed > 0)
    rest.to(moving, exit_time=1)
    drawn = ub.view(layer, {"scenario": [{"dt": 0.5}] * 3 + [{"dt": 0.5, "set": {"speed": 1.0}}]})
    assert [[(box.title, box.badge) for box in sheet.boxes] for sheet in drawn.diagram.sheets] == [
        [("Default", "default"), ("Any", "any"), ("Moving", "")],
        [("Walk", "default"), ("Any", "any"), ("Exit", "exit")],
    ]
    assert [wire.label for wire in drawn.diagram.wires] == [["speed > 0", "on finish"]]
    assert [(step.title, step.wires) for step in drawn.replay.steps] == [
        ("Start, 0.00 s: enter Default", []),
        ("Frame 3, 2.00 s: set speed to 1", []),
        ("Frame 3, 2.00 s: Default -> Moving when speed > 0", [0]),
        ("Frame 3, 2.00 s: now in Moving/Walk", []),
        ("End: after 4 frames (2.000 s): in Moving/Walk", []),
    ]
    assert idle(drawn) == ["Any", "Any", "Exit"]


def test_a_behavior3_tree_made_in_python_replays_each_status():
    tree = b3.BehaviorTree(root=b3.Priority([b3.Failer(), b3.Runner(), b3.Succeeder()]))
    drawn = ub.view(tree)
    assert states(drawn, 0) == [
        ("Root", "running"),
        ("Priority", "running"),
        ("Failer", "failure"),
        ("Runner", "running"),
    ]
    assert idle(drawn) == ["Succeeder"]
    assert [(box.x + box.width / 2, box.y + box.height / 2) for box in drawn.diagram.boxes[1:3]] == [
        (208, 88),
        (416, 0),
    ]


def test_a_subtree_opens_and_only_the_use_that_ran_is_lit():
    main = {
        "a": {"name": "Priority", "children": ["b", "c"]},
        "b": {"name": "sub", "title": "First"},
        "c": {"name": "sub", "title": "Second"},
    }
    trees = [
        {"id": "sub", "title": "Sub", "root": "a", "nodes": {"a": {"name": "Succeeder"}}},
        {"id": "main", "title": "Main", "root": "a", "nodes": main},
    ]
    drawn = ub.view(b3.Document({"trees": trees, "selectedTree": "main"}))
    assert [sheet.title for sheet in drawn.diagram.sheets] == ["Main", "Sub"]
    assert [box.inside.title for box in drawn.diagram.boxes if box.inside] == ["Sub", "Sub"]
    assert idle(drawn) == ["Second"]
    assert drawn.mermaid().count("subgraph") == 2


def test_a_tree_is_laid_out_as_its_window_does():
    drawn = ub.view(FIXTURE / "Assets" / "Trees" / "Sentry.asset")
    children = {}
    for wire in drawn.diagram.wires:
        children.setdefault(wire.source, []).append(wire.target)
    leaves = [box for box in drawn.diagram.boxes if box not in children]
    assert [box.x for box in leaves] == [215 * column for column in range(len(leaves))]
    for parent, below in children.items():
        assert (parent.x, {parent.y + 120}) == ((below[0].x + below[-1].x) / 2, {box.y for box in below})


def test_a_tree_replays_the_active_path():
    path = DATA / "conformance" / "tree" / "quick-start.asset"
    recorded = expected(path)
    drawn = ub.view(path, recorded)
    paths = [[drawn.diagram.box_of["", str(node)].number for node in frame["active"]] for frame in recorded["frames"]]
    steps = {step.frame: step.states for step in drawn.replay.steps}
    assert {frame for frame in range(1, len(paths)) if paths[frame] != paths[frame - 1]} <= steps.keys()
    for frame, states in steps.items():
        assert set(paths[frame]) <= states.keys()
        assert {states[box] for box in states.keys() - paths[frame]} <= {"success", "failure"}
    assert steps[3] == {0: "running", 1: "success", 2: "active"}


def test_an_arrow_bends_around_a_state_in_its_way():
    layer = Layer("Row")
    layer.root.default.to(layer.root.add("Beyond"))
    layer.keep_grid()
    diagram = ub.view(layer).diagram
    between = diagram.boxes[1]
    x, y = place(diagram, diagram.sheets[0]).routes[0].at(0.5)
    assert between.x < x < between.x + between.width and not between.y <= y <= between.y + between.height


def test_a_variable_that_a_stub_sets_is_replayed():
    def heal(run):
        run.graph["power"] = 9.0

    steps = ub.view(DAMAGE, stubs={"LogValue": heal}).replay.steps
    assert (steps[-1].title, steps[-1].variables) == ("LogValue sets a variable", {"power": "9"})
