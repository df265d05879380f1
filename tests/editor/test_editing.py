"""The palette, the forms and the edits, through the server."""

import random
from contextlib import suppress

import pytest
from editor.client import EVERY_SYSTEM, GUARD, INNKEEPER, PATROL, SENTRY, VOLLEY, RefusedError, editing

import unity_bridge as ub
from unity_bridge.systems.vars.condition_edits import parse_conditions
from unity_bridge.systems.vars.description import conditions_text

from support import changed_lines

FLEE = """
using System.Collections.Generic;
using UnityEngine;
namespace Game {
    public abstract class MovingState : Behaviours.HFSM.IBaseState { public float moveSpeed = 2.5f; }
    public class Flee : MovingState {
        public enum Gait { Walk, Sprint }
        [UnityEngine.Serialization.FormerlySerializedAs("pace")] public Gait gait;
        public List<Vector2> route;
        public GameObject dust;
        public AnimationCurve ease;
    }
}"""


@pytest.fixture
def game(project):
    (project / "Assets/Flee.cs").write_text(FLEE)
    (project / "Assets/Flee.cs.meta").write_text(f"fileFormatVersion: 2\nguid: {'ab' * 16}\n")
    return project


def saved(tab, project):
    assert tab.call("save")["saved"]
    return ub.show(project / tab.asset)


def test_the_palette_and_the_form_have_the_games_own_class(game):
    with editing(game, GUARD) as tab:
        entries = tab.call("palette", parent=tab.state["main"])["entries"]
        assert [entry["title"] for entry in entries if entry["help"].endswith(".cs")] == ["Flee"]
        flee = tab.add("Flee")
        assert tab.fields(flee)["moveSpeed"]["value"] == "2.5"
        tab.call("save")
    with editing(game, GUARD) as tab:
        tab.set("Flee", "moveSpeed", "4")
        tab.set("Flee", "gait", "Sprint")
        tab.set("Flee", "route", {"list": "add"})
        tab.set("Flee", ["route", 0, "y"], "7")
        tab.set("Flee", "dust", "Assets/Prefabs/Goblin.prefab")
        tab.call("save")
    state = ub.load(game / GUARD).node("Flee").state
    assert (state.move_speed, state.gait, state.route[0].y) == (4, 1, 7)
    assert state.dust == ub.Project(game).prefab("Assets/Prefabs/Goblin.prefab")


def test_a_copy_has_the_fields_that_no_class_declares(game):
    with editing(game, GUARD) as tab:
        tab.add("Flee")
        tab.call("save")
        (game / GUARD).write_text((game / GUARD).read_text().replace("  gait: 0\n", "  pace: 0\n  ease:\n    a: 1\n"))
        tab.call("open")
        assert [name for name, row in tab.fields(tab.id("Flee")).items() if row["control"] == "readonly"] == ["ease"]
        tab.call("duplicate", elements=[tab.id("Flee")])
        tab.call("save")
    assert (game / GUARD).read_text().count("  ease:\n    a: 1\n") == 2


def test_a_changed_number_in_a_condition_is_one_changed_line(project):
    before = (project / GUARD).read_bytes()
    with editing(project, GUARD) as tab:
        assert tab.fields(tab.id("Aim -> Fire"))["when"]["value"] == "ammo > 0"
        tab.set("Aim -> Fire", "when", "ammo>2")
        assert len(tab.call("changes")["changes"]) == 1
        tab.call("save")
    assert changed_lines(before, (project / GUARD).read_bytes()) == (["  iConstant: 0"], ["  iConstant: 2"])


@pytest.fixture
def layer():
    layer = ub.Layer("L")
    for name, value in {"a": True, "a and b": False, "hp": 1.0, "hp (max)": 3, "mood": "", "é>": True}.items():
        layer.var(name, value)
    return layer


@pytest.mark.parametrize(
    "text",
    ["", "a", "not a and b", "(a or hp >= 0.1) and hp (max) != -2", 'mood == "x \\" or (y"', "é> and hp < 0.00000001"],
)
def test_conditions_read_back_as_they_are_worded(layer, text):
    assert conditions_text(layer.conditions(parse_conditions(layer, text))).lower() == text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("moood == 1", "did you mean 'mood'"),
        ("hp", "not a Bool"),
        ("hp <", "a value at the end"),
        ("(a", "not closed"),
        ("a a", "`and` or `or`"),
        ("hp < soon", "cannot compare"),
        ("a and hp > 1 or a", "the runtime cannot test"),
        ("(" * 5000, "too many"),
    ],
)
def test_a_wrong_condition_says_why(layer, text, cause):
    with pytest.raises(ub.BridgeError, match=cause):
        parse_conditions(layer, text)


def test_a_dialogs_choices_are_edited_in_rows(project):
    with editing(project, INNKEEPER) as tab:
        ask = tab.id("DialogAddInputAction")
        tab.set(ask, "options", {"list": "add"})
        tab.set(ask, ["options", 2, "text"], "Plus tard: «non»\n2")
        tab.set(ask, ["options", 2], {"list": "up"})
        tab.set(ask, ["options", 0, "actions", 1], {"list": "remove"})
        assert list(tab.fields(tab.id("DialogActionSet"))) == ["varName", "bConstant"]
        assert '"Yes": set rented to true\n    "Plus tard: «non»\\n2"\n    "No"' in saved(tab, project)


def test_options_are_removed_by_the_numbers_that_they_had(project):
    with editing(project, INNKEEPER) as tab:
        ids = ["option 0", tab.id("DialogActionTalk"), "option 1", tab.id("met")]
        tab.call("edit", edits=[{"edit": "Remove", "element": id} for id in ids])
        outline = saved(tab, project)
    assert "Up the stairs" in outline and "option 1" not in outline and "met" not in outline


def test_a_refused_edit_takes_back_those_before_it(project):
    with editing(project, GUARD) as tab:
        edits = [{"edit": "Add", "kind": "state", "label": "Dead"}, {"edit": "Link", "source": tab.id("Aim")}]
        with pytest.raises(RefusedError, match="not in the same group"):
            tab.call("edit", edits=[edits[0], edits[1] | {"target": "$0"}])
        assert "Dead" not in ub.show(tab.model) and not tab.call("open")["unsaved"]


def test_a_wire_with_one_named_port_finds_the_other(project):
    with editing(project, VOLLEY) as tab:
        constant, log = tab.add("Float"), tab.add("LogValue")
        tab.edit("Link", source=constant, target=log, output="Value")
        assert ub.describe(tab.model).by_id[log].source.input("Value").output


def test_a_trees_node_keeps_its_children_when_its_class_changes(project):
    with editing(project, SENTRY) as tab:
        with pytest.raises(RefusedError, match="cannot have children"):
            tab.set("Patrol", "class", "Behaviours.BT.Wait")
        tab.set("Patrol", "class", "Behaviours.BT.Selector")
        assert "Patrol: Selector\n      Walk: Wait 1 s" in saved(tab, project)


def test_findings_follow_the_edits(project):
    with editing(project, GUARD) as tab:
        before, island = tab.call("findings")["findings"], tab.add("State")
        assert [each["element"] for each in tab.call("findings")["findings"] if each not in before] == [island]


@pytest.mark.parametrize(
    ("asset", "label", "repeated"),
    [
        (GUARD, "Combat", "-> Fire on finish when ammo > 0"),
        (SENTRY, "Respond", "Timeout 2 s at 4/s"),
        (INNKEEPER, "option 1", "trigger TakeGold"),
        (PATROL, "Sequence", "SeesPlayer"),
    ],
)
def test_a_copy_has_all_that_is_inside(project, asset, label, repeated):
    before = ub.show(project / asset).count(repeated)
    with editing(project, asset) as tab:
        (copy,) = tab.call("duplicate", elements=[tab.id(label)])["added"]
        assert copy != tab.id(label) and tab.id(copy)
        assert saved(tab, project).count(repeated) == before + 1


def test_copied_nodes_are_linked_only_to_each_other(project):
    before = ub.run(project / VOLLEY).to_dict()["calls"]
    with editing(project, VOLLEY) as tab:
        edges = ub.describe(tab.model).edges
        edge = next(edge for edge in edges if edge.style == "float")
        copies = tab.call("duplicate", elements=[edge.source, edge.target])["added"]
        tab.call("save")
    added = [each for each in ub.describe(ub.load(project / VOLLEY)).edges if each not in edges]
    assert [{each.source, each.target} for each in added] == [set(copies)]
    assert ub.run(project / VOLLEY).to_dict()["calls"] == before


def test_a_field_called_self_is_refused_as_any_unknown_one_is(project):
    with editing(project, VOLLEY) as tab, pytest.raises(RefusedError, match="self"):
        tab.edit("Add", kind="task", class_name="Float", fields={"self": 1})


def random_call(tab, rng):
    ids = [element.id for element in tab.elements]
    one, other = rng.choice(ids), rng.choice(ids)
    match rng.choice(["add", "add", "set", "set", "set", "duplicate", "undo", "other", "other", "other"]):
        case "add" if entries := tab.call("palette", parent=rng.choice([one, tab.state["main"]]))["entries"]:
            tab.edit(**rng.choice(entries)["add"])
        case "set" if rows := list(tab.fields(one).values()):
            row = rng.choice(rows)
            values = [each["value"] for each in row["choices"] + row["buttons"]] + row["suggestions"]
            value = rng.choice(values or ["3", "-0.5", "a: [b", " é\n", "", True, "NaN", None, []])
            tab.edit("Set", element=one, field=row["name"], value=value)
        case "duplicate":
            tab.call("duplicate", elements=[one, other])
        case "undo":
            tab.call("undo")
        case _:
            ends = {"source": one, "target": other}
            edits = [("Link", ends), ("Unlink", ends), ("Remove", {}), ("Rename", {"label": "n #é"})]
            edits += [("Move", {"place": [5, -7.5]}), ("Move", {"parent": other}), ("Move", {"position": 0})]
            name, arguments = rng.choice(edits)
            tab.edit(name, element=one, **arguments)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("asset", EVERY_SYSTEM)
def test_random_edits_save_as_they_show_and_undo_to_the_same_bytes(game, asset, seed):
    rng, original, errors = random.Random(seed), (game / asset).read_bytes(), ("orphan-object", "dangling-reference")
    with editing(game, asset) as tab:
        for _ in range(50):
            shown = ub.show(tab.model)
            try:
                random_call(tab, rng)
            except RefusedError:
                assert ub.show(tab.model) == shown
        tab.call("findings")
        assert tab.call("changes")["changes"]
        assert tab.call("save")["saved"] and not ub.diff(tab.model, game / asset)
        assert ub.describe(tab.model).edges == ub.describe(ub.load(game / asset)).edges
        assert not [each for each in ub.validate([game / asset], notes=True) if each.name in errors]
        with suppress(RefusedError):
            tab.call("play", length=3, moves=[], stand_in=True)
        while tab.state["undo"]:
            tab.call("undo")
        tab.call("save")
    assert (game / asset).read_bytes() == original


@pytest.mark.parametrize("asset", EVERY_SYSTEM)
def test_a_request_of_any_shape_is_answered_or_refused(project, asset):
    rng, original = random.Random(0), (project / asset).read_bytes()
    with editing(project, asset) as tab:
        ids = [element.id for element in tab.elements]
        odd = [
            None,
            True,
            -1,
            10**30,
            0.5,
            "",
            "$0",
            "when",
            "state",
            "variable",
            "\0",
            [],
            [[]],
            [1, 2],
            {},
            {"a": {}},
        ]
        keys = "kind parent label class_name fields place element source target output input field value position"

        def shape(keys):
            return {key: rng.choice(rng.choice([odd, ids])) for key in keys.split() if rng.random() < 0.5}

        for _ in range(250):
            edit = {"edit": rng.choice(["Add", "Remove", "Link", "Unlink", "Set", "Move", "Rename"]), **shape(keys)}
            body = {"edits": [edit], "length": 2, "moves": [{"at": 0, **shape("set trigger call choose play")}]}
            name = rng.choice(["edit"] * 6 + ["play", "play", "form", "palette", "duplicate"])
            body |= shape("edits elements element parent length moves") if rng.random() < 0.2 else {}
            with suppress(RefusedError):
                tab.call(name, **body)
    assert (project / asset).read_bytes() == original


BITE = """
public class Bite : Behaviours.HFSM.ITimedState {
    public string costVariable = "stamina", sound;
    public override void start(Behaviours.HFSM.Runtime.RuntimeStateData state) {
        state.runtimeNodeData.runtimeLayerData.runtimeValues.SetInt(costVariable, 0);
    }
}"""


@pytest.fixture
def biting(project):
    (project / "Assets/Bite.cs").write_text(BITE)
    (project / "Assets/Bite.cs.meta").write_text(f"fileFormatVersion: 2\nguid: {'cd' * 16}\n")
    with editing(project, GUARD) as tab:
        tab.add("Bite")
        yield tab


def test_a_field_that_names_a_variable_offers_the_variables(biting, project):
    rows = biting.fields(biting.id("Bite"))
    offered = [each["title"] for each in rows["costVariable"]["choices"]]
    assert offered == ["(none)", "seesPlayer", "ammo", "stamina (no such variable)"]
    assert rows["sound"]["control"] == "text"
    biting.set("Bite", "costVariable", "ammo")
    saved(biting, project)
    assert "costVariable: ammo" in (project / GUARD).read_text()


def test_a_variable_is_renamed_as_the_command_renames_it(biting, project):
    biting.set("Bite", "costVariable", "ammo")
    biting.set("Bite", "sound", "ammo")
    biting.call("save")
    (rewrite,) = ub.rename("ammo", "balles", project / GUARD, write=False).rewrites
    biting.edit("Rename", element=biting.id("ammo"), label="balles")
    biting.call("save")
    assert (project / GUARD).read_bytes() == rewrite.after and b"costVariable: balles" in rewrite.after
    biting.call("undo")
    biting.call("save")
    assert (project / GUARD).read_bytes() == rewrite.before


@pytest.mark.parametrize(("name", "cause"), [("seesPlayer", "already"), ("", "empty"), ("shots ", "cannot rename")])
def test_a_name_that_the_command_refuses_is_refused(project, name, cause):
    with editing(project, GUARD) as tab, pytest.raises(RefusedError, match=cause):
        tab.edit("Rename", element=tab.id("ammo"), label=name)


@pytest.mark.parametrize("old", [b"", b"seesPlayer"])
def test_a_variable_that_no_name_picks_can_be_given_one(project, old):
    (project / GUARD).write_bytes((project / GUARD).read_bytes().replace(b"m_Name: ammo", b"m_Name: " + old))
    with editing(project, GUARD) as tab:
        tab.edit("Rename", element=tab.model.find_variable(old.decode()).element_id, label="other")
        assert sorted(value.name for value in tab.model.values) == ["other", "seesPlayer"]


def test_a_variable_is_renamed_in_an_asset_kept_as_json(project):
    ub.save(ub.load(project / GUARD), project / "Guard.json")
    with editing(project, "Guard.json") as tab:
        tab.edit("Rename", element=tab.id("seesPlayer"), label="sees")
        assert "-> Combat when sees\n" in ub.show(tab.model)


def test_a_used_variable_is_kept_and_its_users_are_named(biting):
    with pytest.raises(RefusedError, match=r"still used by .*Patrol -> Combat"):
        biting.edit("Remove", element=biting.id("seesPlayer"))
    biting.add("Integer variable")
    biting.set("Bite", "costVariable", "newInteger")
    with pytest.raises(RefusedError, match=r"still used by .*Bite"):
        biting.edit("Remove", element=biting.id("newInteger"))


def test_play_names_a_class_without_a_twin_by_its_base(biting):
    assert "the ITimedState 'Bite'" in biting.call("play", length=1, moves=[])["missing"]["message"]


def test_a_transition_drawn_from_a_timed_state_waits_for_it_unless_it_loops(biting):
    def drawn(source):
        link = biting.edit("Link", source=biting.id(source), target=biting.id("Patrol"))
        return biting.call("form", element=link)["text"]

    assert [drawn("Bite"), drawn("Any")] == ["on finish", "always"]
    biting.set("Bite", "loop", True)
    assert drawn("Bite") == "always"


def test_the_exit_time_can_be_edited_only_under_on_finish(project):
    with editing(project, GUARD) as tab:
        link = tab.id("Patrol -> Combat")
        rows = [(row["title"], row["control"]) for row in tab.fields(link).values()]
        assert rows[1:3] == [("On finish", "checkbox"), ("Exit time", "readonly")]
        with pytest.raises(RefusedError):
            tab.set(link, "exitTime", "0.5")
        tab.set(link, "hasExitTime", True)
        assert tab.call("form", element=link)["text"] == "on finish when seesPlayer"
        tab.set(link, "exitTime", "0.5")
        assert "at 50% when seesPlayer" in saved(tab, project)


@pytest.mark.parametrize("asset", EVERY_SYSTEM)
def test_the_palette_says_what_each_built_in_does(project, asset):
    with editing(project, asset) as tab:
        entries = [entry for each in tab.elements for entry in tab.call("palette", parent=each.id)["entries"]]
    own = ("of this project", "Custom nodes", "Subtrees")
    built_in = [entry for entry in entries if not entry["group"].endswith(own)]
    assert built_in and {entry["title"] for entry in built_in if not entry["help"]} == set()
