import json

import pytest

import unity_bridge as ub
from pyruntime.schema import AssetRef
from unity_bridge.project.components import COMPONENTS

from support import FIXTURE, SHARED, cli, needs_shared

SCRIPTS = {kind.name: guid for guid, kind in COMPONENTS.items()}
HEAD = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"


def game_object(at, name, *, father=0, active=1):
    """The GameObject is `at`, and its transform `at + 1`."""
    return (
        f"--- !u!1 &{at}\nGameObject:\n  m_Name: {name}\n  m_IsActive: {active}\n"
        f"--- !u!4 &{at + 1}\nTransform:\n  m_GameObject: {{fileID: {at}}}\n  m_Father: {{fileID: {father}}}\n"
    )


def asset(guid):
    return f"{{fileID: 11400000, guid: {guid}, type: 2}}" if guid else "{fileID: 0}"


def component(at, owner, guid, kind="Flowgraph", **fields):
    lines = {"m_Enabled": 1, COMPONENTS[SCRIPTS[kind]].field: asset(guid), **fields}
    return (
        f"--- !u!114 &{at}\nMonoBehaviour:\n  m_GameObject: {{fileID: {owner}}}\n"
        f"  m_Script: {{fileID: 11500000, guid: {SCRIPTS[kind]}, type: 3}}\n"
    ) + "".join(f"  {key}: {value}\n" for key, value in lines.items())


def instance(at, prefab, *overrides, parent=0, **removed):
    text = f"--- !u!1001 &{at}\nPrefabInstance:\n  m_Modification:\n    m_TransformParent: {{fileID: {parent}}}\n"
    text += "    m_Modifications:\n" if overrides else ""
    for target, key, value in overrides:
        value, reference = ("", value) if str(value).startswith("{") else (value, "{fileID: 0}")
        text += f"    - target: {{fileID: {target}, guid: {prefab}, type: 3}}\n      propertyPath: {key}\n"
        text += f"      value: {value}\n      objectReference: {reference}\n"
    for key, target in removed.items():
        text += f"    {key}:\n    - {{fileID: {target}, guid: {prefab}, type: 3}}\n"
    return text + f"  m_SourcePrefab: {{fileID: 100100000, guid: {prefab}, type: 3}}\n"


def stripped(at, type_name, source, of_instance):
    return (
        f"--- !u!1 &{at} stripped\n{type_name}:\n  m_CorrespondingSourceObject: {{fileID: {source}}}\n"
        f"  m_PrefabInstance: {{fileID: {of_instance}}}\n"
    )


def graph(game, name, **variables):
    g = ub.Graph()
    g.start >> g.log(name)
    for key, value in variables.items():
        g.var(key, value)
    ub.save(g, game / f"Assets/{name}.asset")
    return ub.Project(game.root).guid_of(f"Assets/{name}.asset")


def scene(game, *objects):
    game.add("Assets/S.unity", HEAD + "".join(objects))
    found = ub.Project(game.root).scene("Assets/S.unity").components
    return [(one.game_object, one.idle or one.throws or one.asset.stem) for one in found]


@pytest.fixture
def orc(game):
    """A prefab: Orc (10), and under it Brain (20), whose Flowgraph (22) runs Idle."""
    objects = game_object(10, "Orc") + game_object(20, "Brain", father=11) + component(22, 20, graph(game, "Idle"))
    return game.add("Assets/Orc.prefab", HEAD + objects)


@pytest.mark.parametrize(
    ("overrides", "removed", "expected"),
    [
        ([], {}, [("Orc/Brain", "Idle")]),
        ([(10, "m_Name", "Boss")], {}, [("Boss/Brain", "Idle")]),
        ([(10, "m_IsActive", 0)], {}, [("Orc/Brain", "Orc is inactive")]),
        ([(22, "m_Enabled", 0)], {}, [("Orc/Brain", "it is disabled")]),
        ([(22, "graph", asset(None))], {}, [("Orc/Brain", "it has no graph")]),
        ([], {"m_RemovedComponents": 22}, []),
        ([], {"m_RemovedGameObjects": 20}, []),
    ],
)
def test_an_instance_is_its_prefab_with_the_overrides(game, orc, overrides, removed, expected):
    assert scene(game, instance(100, orc, *overrides, **removed)) == expected


def test_overrides_reach_through_a_variant_and_the_outer_one_wins(game, orc):
    angry, calm = graph(game, "Angry"), graph(game, "Calm")
    variant = game.add("Assets/V.prefab", HEAD + instance(-1000, orc, (22, "graph", asset(angry))))
    in_variant = (22 ^ -1000) & (2**63 - 1)
    found = scene(game, instance(100, variant), instance(200, variant, (in_variant, "graph", asset(calm))))
    assert found == [("Orc/Brain", "Angry"), ("Orc/Brain", "Calm")]


def test_objects_hang_under_instances_and_instances_under_objects(game, orc):
    extra = graph(game, "Extra")
    found = scene(
        game,
        game_object(1, "Camp", active=0) + instance(100, orc, parent=2),
        instance(200, orc) + stripped(300, "Transform", 21, 200) + stripped(301, "GameObject", 10, 200),
        game_object(400, "Hat", father=300) + component(402, 400, extra) + component(403, 301, extra),
    )
    assert found == [
        ("Camp/Orc/Brain", "Camp is inactive"),
        ("Orc", "Extra"),
        ("Orc/Brain", "Idle"),
        ("Orc/Brain/Hat", "Extra"),
    ]


def test_a_component_added_to_a_model_is_found(game):
    model, extra = game.add("Assets/Knight.fbx", "binary"), graph(game, "Extra")
    added = stripped(300, "GameObject", 7, 100) + component(301, 300, extra)
    assert scene(game, instance(100, model, (7, "m_Name", "Knight")), added) == [("Knight", "Extra")]
    assert "inactive" in scene(game, instance(100, model, (8, "m_IsActive", 0)), added)[0][1]


@pytest.mark.parametrize(
    ("kind", "fields", "state"),
    [
        ("Animator", {"playOnAwake": 0}, "playOnAwake is off"),
        ("Animator", {"isInitialized": 1}, "isInitialized is saved as on"),
        ("Behaviour", {"playOnAwake": 0}, "playOnAwake is off"),
        ("Behaviour", {"tree": "{fileID: 0}"}, "it has no tree"),
    ],
)
def test_the_other_systems_have_components_too(game, kind, fields, state):
    assert scene(game, game_object(1, "A"), component(3, 1, "a" * 32, kind, **fields)) == [("A", state)]


def test_a_prefab_that_holds_itself_is_refused(game):
    game.add("Assets/Loop.prefab", HEAD + instance(1, "a" * 32), guid="a" * 32)
    with pytest.raises(ub.BridgeError, match="holds itself"):
        scene(game, instance(100, "a" * 32))


def test_run_plays_what_unity_would_start():
    result = cli("run", FIXTURE / "Assets/Scenes/Arena.unity", "--set", "hp=50", "--format", "json")
    chest, goblin, trap = json.loads(result.stdout)["components"]
    assert (chest["idle"], chest["trace"]) == ("Chest is inactive", None)
    assert (goblin["object"], goblin["trace"]["values"][0]["float"]) == ("Goblin Chief", 25)
    assert trap["asset"] == "Assets/Graphs/Ambush.asset" and result.exit_code == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--set", "hpp=1"], "did you mean 'hp'"),
        (["--object", "Trapp"], "did you mean 'Trap'"),
        (["--stub", "X"], "nothing"),
    ],
)
def test_a_misspelt_name_is_refused(arguments, message):
    result = cli("run", FIXTURE / "Assets/Scenes/Arena.unity", *arguments)
    assert (result.exit_code, result.stdout) == (2, "") and message in result.stderr


@pytest.mark.parametrize(
    ("objects", "code", "message"),
    [
        (component(3, 1, None), 1, "it throws, since it has no graph"),
        (component(3, 1, "a" * 32), 2, "not the main object of an asset on disk"),
        (component(3, 1, None, graph="{fileID: 77}"), 2, "&77 in this file"),
        ("", 2, "none of the components"),
        (component(3, 1, None, m_Enabled=0) + instance(9, "b" * 32), 0, f"the prefab {'b' * 32} is not on disk"),
    ],
)
def test_what_cannot_run_is_said(game, objects, code, message):
    game.add("Assets/S.unity", HEAD + game_object(1, "A") + objects)
    result = cli("run", game / "Assets/S.unity")
    assert result.exit_code == code and message in result.output
    assert cli("show", game / "Assets/S.unity").exit_code == 0


@needs_shared
def test_a_scene_that_unity_saved():
    result = cli("run", SHARED / "corpus/ecosystem/hfsm/Sample.unity")
    assert result.stdout.startswith("HFSM Object: Animator Sample HFSM Layer.asset") and "Green -> Red" in result.stdout


def test_a_prefab_is_given_and_shown_by_path(game, orc):
    variant = game.add("Assets/V.prefab", HEAD + instance(1000, orc))
    g = ub.Graph()
    g.start >> g.spawn("Assets/Orc.prefab") >> g.spawn(game / "Assets/V.prefab")
    ub.save(g, game / "Assets/G.asset")
    loaded = ub.load(game / "Assets/G.asset")
    assert [node.task.prefab for node in loaded.nodes("Spawn")] == [AssetRef(orc, 10), AssetRef(variant, 10 ^ 1000)]
    assert "Spawn Assets/Orc.prefab -> Spawn Assets/V.prefab" in ub.show(loaded)


def test_a_misspelt_prefab_stops_the_save(game, orc):
    g = ub.Graph()
    g.start >> g.spawn("Assets/Ork.prefab")
    with pytest.raises(ub.BridgeError, match=r"did you mean 'Assets/Orc\.prefab'"):
        ub.save(g, game / "Assets/G.asset")
    assert not list(game.root.rglob("G.*"))


@pytest.mark.parametrize(("base", "is_listed"), [("Brain", True), ("MonoBehaviour", False)])
def test_a_subclass_of_a_component_is_listed_and_not_run(game, base, is_listed):
    game.add("Assets/Brain.cs", "using Behaviours.Graph; public class Brain : Flowgraph {}")
    script = game.add("Assets/OrcBrain.cs", f"public class OrcBrain : {base} {{}}")
    own = component(12, 10, graph(game, "Idle")).replace(SCRIPTS["Flowgraph"], script)
    game.add("Assets/S.unity", HEAD + game_object(10, "Orc") + own)
    listed = (
        "Orc: Flowgraph Assets/Idle.asset\n  not run: it is the subclass OrcBrain, whose C# may run it differently\n"
    )
    assert cli("run", game / "Assets/S.unity").stdout == listed * is_listed
    assert ("Start -> Log" in cli("show", game / "Assets/S.unity").stdout) == is_listed


def throwing(game, *objects, name="S.unity"):
    """What `validate` reports, which has to be what `run` sees."""
    game.add(f"Assets/{name}", HEAD + "".join(objects))
    found = ub.validate(game / "Assets" / name, select=["component-throws"])
    assert len(found) == sum(bool(one.throws) for one in ub.Project(game.root).scene(f"Assets/{name}").components)
    return [(finding.severity, finding.source.strip().partition(":")[0]) for finding in found]


def test_validate_sees_an_override_that_clears_the_graph(game, orc):
    cleared = (22, "graph", asset(None))
    assert throwing(game, instance(100, orc), instance(200, orc, cleared)) == [("error", "propertyPath")]
    assert throwing(game, instance(100, orc, cleared, (10, "m_IsActive", 0))) == []
    assert throwing(game, instance(100, orc, cleared, m_RemovedComponents=22)) == []
    assert throwing(game, instance(100, orc, cleared), name="V.prefab") == [("warning", "propertyPath")]


def test_validate_sees_through_variants_and_nested_prefabs(game, orc):
    variant = game.add("Assets/V.prefab", HEAD + instance(1000, orc, (22, "graph", asset(None))))
    camp = game.add("Assets/Camp.prefab", HEAD + game_object(1, "Camp") + instance(4000, variant, parent=2))
    assert throwing(game, instance(100, camp)) == [("error", "m_SourcePrefab")]
    assert throwing(game, instance(100, camp, (22 ^ 1000 ^ 4000, "graph", asset(graph(game, "Calm"))))) == []


@pytest.mark.parametrize(
    ("active", "fields", "override"),
    [
        (1, {"isInitialized": 0}, (12, "isInitialized", 1)),
        (1, {"isInitialized": 1, "m_Enabled": 0}, (12, "m_Enabled", 1)),
        (1, {"isInitialized": 1, "playOnAwake": 0}, (12, "playOnAwake", 1)),
        (0, {"isInitialized": 1}, (10, "m_IsActive", 1)),
    ],
)
def test_validate_sees_an_override_that_springs_a_trap(game, active, fields, override):
    objects = game_object(10, "Guard", active=active) + component(12, 10, "a" * 32, "Animator", **fields)
    guard = game.add("Assets/Guard.prefab", HEAD + objects)
    assert throwing(game, instance(100, guard)) == []
    assert [severity for severity, _ in throwing(game, instance(100, guard, override))] == ["error"]


def test_validate_parses_no_prefab_that_is_only_scenery(game, orc, monkeypatch):
    rock = game.add("Assets/Rock.prefab", HEAD + game_object(10, "Rock"))
    loaded, load = [], ub.UnityFile.load
    monkeypatch.setattr(ub.UnityFile, "load", lambda path: loaded.append(path.name) or load(path))
    game.add("Assets/A.unity", HEAD + instance(100, rock))
    game.add("Assets/B.unity", HEAD + instance(100, rock) + instance(200, orc))
    assert ub.validate([game / "Assets/A.unity", game / "Assets/B.unity"]) == [] and loaded == ["Orc.prefab"]


def test_validate_finds_a_prefab_beside_a_scene_outside_a_project(game, orc, tmp_path):
    game.add("Assets/S.unity", HEAD + instance(100, orc, (22, "graph", asset(None))))
    loose = (game / "Assets").rename(tmp_path / "Loose")
    assert [finding.name for finding in ub.validate(loose / "S.unity")] == ["component-throws"]


@pytest.fixture
def enemy(project):
    """A prefab with a graph and a machine on one object, and a tree and that machine on others."""
    guids = [
        ub.Project(project).guid_of(f"Assets/{name}.asset")
        for name in ("Graphs/Damage", "Machines/Guard", "Trees/Sentry")
    ]
    objects = [game_object(10, "Orc"), game_object(20, "Dog", father=11), game_object(30, "Twin", father=11)]
    objects += [component(1, 10, guids[0]), component(2, 10, guids[1], "Animator")]
    objects += [component(3, 20, guids[2], "Behaviour"), component(4, 30, guids[1], "Animator")]
    (path := project / "Assets/Orc.prefab").write_text(HEAD + "".join(objects))
    return path


STEPS = ["set hp to 50", "set seesPlayer to true", "trigger alarm", "run for 0.25 s", "pause", "run for 1 s"]


def test_a_scenario_s_inputs_go_to_the_assets_that_have_their_names(enemy, project):
    trace = ub.run(enemy, STEPS)
    assert list(trace.components) == ["Orc Flowgraph", "Orc Animator", "Orc/Dog", "Orc/Twin"]
    assert {len(own.frames) for own in trace.components.values()} == {75}
    alone = ub.run(project / "Assets/Machines/Guard.asset", [STEPS[1], *STEPS[3:]])
    assert trace["Orc/Twin"].to_dict() == alone.to_dict()
    assert (trace.variables["hp"], trace.variables["Orc/Twin.ammo"], trace.error) == (25, 3, None)
    with pytest.raises(ub.BridgeError, match="no variable 'alrm'"):
        ub.run(enemy, ["set alrm to true"])


def test_components_advance_on_one_clock(enemy):
    order = []
    stubs = {"Alarm?": lambda run: order.append("tree"), "Aim": lambda run: order.append("machine")}
    ub.run(enemy, {"set": {"seesPlayer": True}, "scenario": ["run for 3 frames"]}, stubs=stubs)
    assert order[-6:] == ["machine", "tree", "machine"] * 2


def test_a_scenario_s_stubs_go_to_the_assets_that_have_their_names(enemy, project):
    walk = ub.load(project / "Assets/Trees/Sentry.asset").node("Walk").task
    stubs = {"Aim": "running", f"&{walk.file_id}": "running"}
    scenario = {"set": {"seesPlayer": True}, "scenario": ["run for 1.2 s"]}
    trace = ub.run(enemy, scenario | {"stubs": stubs})
    assert (trace["Orc/Twin"].active[-1], trace["Orc/Dog"].active[-1], trace.notes) == ("Aim", "Walk", [])
    assert trace.to_dict() == ub.run(enemy, scenario, stubs=stubs).to_dict() != ub.run(enemy, scenario).to_dict()
    (path := project / "s.yaml").write_text("stubs:\n  Aim: running\n  Wlak: running\n", encoding="utf-8")
    with pytest.raises(ub.BridgeError, match=r"s\.yaml:3: the stub 'Wlak' matches nothing"):
        ub.run(enemy, path)


def test_a_stub_passes_over_an_asset_in_which_its_name_is_only_that_of_a_class_that_cannot_be_stubbed(enemy, project):
    sentry = ub.load(project / "Assets/Trees/Sentry.asset")
    sentry.node("Walk").title = "Transition"
    ub.save(sentry, sentry.path)
    trace = ub.run(enemy, ["run for 5 s"], stubs={"Transition": "running"})
    assert trace["Orc/Dog"].active[-1] == "Transition"


def test_a_prefab_is_viewed_with_a_box_for_each_component(enemy):
    drawn = json.loads(ub.view(enemy, STEPS).json())
    assert [box["title"] for box in drawn["boxes"] if box["sheet"] == 0] == list(ub.run(enemy).components)
    assert {step["title"].partition(":")[0] for step in drawn["steps"]} == set(ub.run(enemy).components)
    assert ["Orc Flowgraph: hp", "Float", "100"] in drawn["variables"]
    assert "Combat" in cli("view", enemy, "--object", "Twin", "--format", "mermaid").stdout


def test_pytest_runs_a_prefab(unity, enemy):
    outcome = unity.run(enemy, STEPS).assert_state("Combat/Aim").assert_variables(hp=25).assert_logged("Float = 25")
    outcome["Orc/Twin"].assert_variables(ammo=3)
    with pytest.raises(AssertionError, match="ended in no state, not in Aim"):
        outcome["Orc/Dog"].assert_state("Aim")
