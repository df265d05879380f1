"""What `validate` and `new task --from` make of the source of a game's own states, tasks, services and actions."""

import sys

import pytest

import unity_bridge as ub
from pyruntime.tree import CheckBool, Invert, Sequence
from unity_bridge.assets.plugins import import_tasks
from unity_bridge.validation.check import check_model

from support import cli

# For each kind of class: its base, a method that the package calls, and the way to the variables.
KINDS = {
    "state": (
        "Behaviours.HFSM.ITimedState",
        "public override void start(RuntimeStateData data)",
        "data.runtimeNodeData.runtimeLayerData.runtimeValues",
    ),
    "service": (
        "Behaviours.HFSM.IService",
        "public override void onServiceStarted(RuntimeServiceData data)",
        "data.runtimeNode.runtimeLayerData.runtimeValues",
    ),
    "tree task": (
        "Behaviours.BT.Task",
        "public override State update(RuntimeTaskData data, float dt)",
        "data.runtimeNode.runtimeTree.runtimeValues",
    ),
    "action": (
        "Behaviours.Dialogs.DialogActionBase",
        "public override IEnumerator Execute(IDialogContext context)",
        "context.GetRuntimeValues()",
    ),
    "graph task": ("Behaviours.Graph.Task", "void Sync(RuntimeTaskData data)", "data.runtimeGraph"),
}
HOOKED = [kind for kind in KINDS if kind != "graph task"]


def script(kind, body="", members=""):
    base, method, values = KINDS[kind]
    return f"""{'[Input(Title = "Sync")]' * (kind == "graph task")} class Bite : {base} {{
        public string stat = "stamina"; public bool tires; {members}
        {method} {{ var values = {values};
            {body}
        }}
    }}"""


def asset_with(kind, part):
    if kind == "graph task":
        asset = ub.Graph()
        asset.start >> asset.add(type(part))
    elif kind == "action":
        (asset := ub.Dialog("Wolf")).option().add(part)
    elif kind == "tree task":
        (asset := ub.Tree("Wolf", Sequence())).node("Sequence").add(part)
    else:
        node = (asset := ub.Layer("Wolf", default="Bite")).node("Bite")
        (node.set_state if kind == "state" else node.add_service)(part)
    asset.var("energy", 3)
    return asset


def saved(game, kind, source, **fields):
    game.add("Assets/Bite.cs", source)
    ub.save(asset_with(kind, ub.Project(game.root).task("Bite")(**fields)), game / "Assets/Wolf.asset", overwrite=True)
    return game / "Assets/Wolf.asset"


def found(path, rule="script-names-unknown-variable"):
    return ub.validate(path, select=[rule], notes=True)


@pytest.mark.parametrize("kind", HOOKED)
def test_a_field_that_names_no_variable_is_an_error_where_a_hook_reads_it(game, kind):
    source = script(kind, "values.SetInt(stat, values.GetInt(stat) - 1);")
    (finding,) = found(saved(game, kind, source))
    assert (finding.severity, finding.source.strip()) == ("error", "stat: stamina")
    assert "'stamina'" in finding.message and "Bite.cs:4 throws" in finding.message
    assert found(saved(game, kind, source, stat="energy")) == []


@pytest.mark.parametrize(
    ("body", "stat", "severity"),
    [
        ("values.GetInt(this.stat);", "", "error"),
        ("values.GetRuntimeValue(stat).iValue++;", "stamina", "error"),
        ("if (values.GetInt(stat) > 0 && tires) return;", "stamina", "error"),
        ('values.GetInt("stamina");', "energy", "error"),
        ("values.GetInt(Key);", "energy", "error"),
        ("values.SetInt(stat, 1);", "stamina", "warning"),
        ('values.SetInt("stamina", 1);', "energy", "warning"),
        ("if (tires) values.GetInt(stat);", "stamina", "warning"),
        ("if (!tires) return; values.GetInt(stat);", "stamina", "warning"),
        ("tires = tires && values.GetBool(stat);", "stamina", "warning"),
        ("Later(() => values.GetInt(stat));", "stamina", "warning"),
        ("#if CHEATS\n values.GetInt(stat);\n #endif", "stamina", "warning"),
        ("var cell = values.GetRuntimeValue(stat); cell.iValue++;", "stamina", "warning"),
        ('if (tires) values.GetInt("stamina");', "energy", "note"),
        ('if (tires) stat = "energy"; values.GetInt(stat);', "stamina", "note"),
        ("var cell = values.GetRuntimeValue(stat); if (cell != null) cell.iValue++;", "stamina", "note"),
        ("if (values.GetRuntimeValue(stat) != null) values.GetInt(stat);", "stamina", "note"),
        ("try { values.GetInt(stat); } catch {}", "stamina", "note"),
        ("if (tires) values.GetInt(stat);", "", None),
        ('values.GetInt("energy"); values.GetInt(stat + "2");', "stamina", None),
        ('animator.GetBool(stat); PlayerPrefs.GetInt("x"); data.runtimeAnimator.GetBool("x");', "stamina", None),
        ('values = other.runtimeValues; values.GetInt("x");', "stamina", None),
        ("foreach (var Key in keys) values.GetInt(Key);", "stamina", None),
        ("#if false\n values.GetInt(stat);\n #endif", "stamina", None),
    ],
)
def test_a_lookup_is_graded_by_what_is_certain(game, body, stat, severity):
    path = saved(game, "state", script("state", body, 'const string Key = "stamina";'), stat=stat)
    assert [finding.severity for finding in found(path)] == [severity] * bool(severity)


def test_a_graph_task_gets_a_warning_since_its_port_may_never_fire(game):
    path = saved(game, "graph task", script("graph task", "values.findRuntimeValue(stat).iValue++;"))
    assert [finding.severity for finding in found(path)] == ["warning"]


@pytest.mark.parametrize(("body", "count"), [("", 0), ("base.start(data);", 1)])
def test_a_method_of_a_base_counts_only_if_it_can_run(game, body, count):
    game.add("Assets/Attack.cs", script("state", "values.GetInt(stat);").replace("Bite", "Attack"))
    source = f"class Bite : Attack {{ {KINDS['state'][1]} {{ {body} }} }}"
    assert len(found(saved(game, "state", source))) == count


def test_a_field_that_the_file_lacks_has_its_former_value_or_its_default(game):
    source = script("state", "values.GetInt(stat);")
    path = saved(game, "state", source.replace("stat ", "old "), old="energy")
    game.add("Assets/Bite.cs", source)
    assert ["'stamina'" in finding.message for finding in found(path)] == [True]
    game.add("Assets/Bite.cs", source.replace("public string", '[FormerlySerializedAs("old")] public string'))
    assert found(path) == []


def test_an_edit_in_memory_brings_the_finding(game):
    layer = ub.load(saved(game, "state", script("state", "values.GetInt(stat);"), stat="energy"))
    assert "VAR004" not in [finding.code for finding in check_model(layer)]
    layer.node("Bite").set_state(ub.Project(game.root).task("Bite")())
    assert "VAR004" in [finding.code for finding in check_model(layer)]


def test_rename_follows_the_field_of_a_dialog_action(game):
    path = saved(game, "action", script("action", "values.GetInt(stat);"), stat="energy")
    ub.rename("energy", "vigour", path)
    assert "stat: vigour" in path.read_text()


@pytest.mark.parametrize("kind", KINDS)
def test_a_renamed_field_is_stale_under_a_base_of_the_packages(game, kind):
    path = saved(game, kind, script(kind))
    assert found(path, "stale-field") == []
    game.add("Assets/Bite.cs", script(kind).replace("tires", "wearies"))
    assert [finding.source.strip() for finding in found(path, "stale-field")] == ["tires: 0"]


@pytest.mark.parametrize(
    ("body", "count"),
    [("return tires ? State.Failed : State.Success;", 0), ("return State.Running;", 1), ("return last;", 1)],
)
def test_a_guard_is_not_noted_before_a_task_that_ends_at_once(game, body, count):
    game.add("Assets/Bite.cs", script("tree task", body))
    tree = ub.Tree("Wolf", Sequence())
    tree.var("hurt", False)
    tree.node("Sequence").add(CheckBool(var_name="hurt"))
    tree.node("Sequence").add(Invert()).add(ub.Project(game.root).task("Bite")())
    ub.save(tree, game / "Assets/Wolf.asset")
    assert len(found(game / "Assets/Wolf.asset", "guard-checked-once")) == count


def twin_of(game, source):
    game.add("Assets/Bite.cs", source)
    assert cli("new", "task", "--from", game / "Assets/Bite.cs").exit_code == 0
    sys.modules.pop("bite", None)
    import_tasks(str(game / "tasks/bite.py"))
    return ub.Project(game.root).task("Bite")


@pytest.mark.parametrize("kind", HOOKED)
def test_the_hooks_of_a_skeleton_raise_until_they_are_written(game, kind):
    asset = asset_with(kind, twin_of(game, script(kind))())
    with pytest.raises(NotImplementedError, match=r"write what Bite\.(start|onServiceStarted|update|Execute) does"):
        ub.run(asset, ["play"] if kind == "action" else None)


def test_a_skeleton_has_the_hooks_of_its_bases_and_of_every_branch_and_no_others(game):
    game.add("Assets/Attack.cs", script("state").replace("Bite", "Attack"))
    members = "\n#if A\n#else\n public override void end(RuntimeStateData data) {}\n#endif\n void Update() {}"
    twin = twin_of(game, f"class Bite : Attack {{ public override void OnEnable() {{}} {members} }}")
    assert {name for name in ("start", "update", "end", "on_enable") if name in vars(twin)} == {"start", "end"}


def test_a_second_skeleton_is_refused_for_the_true_reason(game):
    twin_of(game, script("state"))
    before, result = game.contents(), cli("new", "task", "--from", game / "Assets/Bite.cs")
    assert (result.exit_code, game.contents()) == (2, before)
    assert "twin" in result.stderr and "--python-folder" in result.stderr and "another name" not in result.stderr


def test_the_summary_counts_scripts_that_lack_their_meta(game):
    for name in ("Bite", "Howl"):
        game.add(f"Assets/{name}.cs", meta=False)
    assert "Checked the .meta of 2 paths: 2 warnings." in cli("validate", game / "Assets").stderr


@pytest.mark.parametrize("kind", KINDS)
def test_show_names_the_script_alike_in_every_system(game, kind):
    assert "has no Python class (script Bite)" in ub.show(saved(game, kind, script(kind)))


def test_show_gives_an_enum_the_name_that_the_csharp_has(game):
    source = "enum Element { Fire, Ice = 6 }" + script("state", members="public Element element = Element.Ice;")
    assert "element Ice" in ub.show(saved(game, "state", source))
