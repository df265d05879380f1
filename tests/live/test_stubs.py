"""A stub does in a run of the C# what it does in a Python run."""

import pytest
from live.studio import calling

import unity_bridge as ub
from pyruntime import graph, hfsm, tree
from pyruntime.errors import BridgeError
from pyruntime.graph import tasks
from pyruntime.schema import Vector2, Vector3

from support import FIXTURE, cli

GUARD, SENTRY = FIXTURE / "Assets/Machines/Guard.asset", FIXTURE / "Assets/Trees/Sentry.asset"
INNKEEPER, DAMAGE = FIXTURE / "Assets/Dialogs/Innkeeper.asset", FIXTURE / "Assets/Graphs/Damage.asset"
SPOTTED = {"set": {"seesPlayer": True}, "scenario": ["run for 1 s"]}


def aim(run):
    run.memory["turns"] = run.memory.get("turns", 0) + 1
    run["ammo"] += run.random.range_int(0, 5)
    run.component.set_trigger("seesPlayer")
    run.log(f"{run.title} {run['ammo']}")
    return run.memory["turns"] > 2


def speak(run):
    run["rented"] = run.random.value() < 2
    run.call("ShowSubtitle", "Stubbed", 1.0)
    yield


def subtract(run):
    run.variable("hp").value += 1
    run.log(f"{run.graph['hp']} {run.random.value()}")
    return run.require("A").f_value - 2 * run.require("B").f_value


def giving(value):
    return lambda run: run.result(value)


def throw(run):
    run.require("Nothing")


@pytest.mark.parametrize(
    ("path", "scenario", "stubs"),
    [
        (GUARD, SPOTTED, {"Aim": None}),
        (GUARD, SPOTTED, {"Aim": ["running", "finished"]}),
        (GUARD, SPOTTED, {"Aim": 0.1}),
        (GUARD, SPOTTED, {"Aim": aim}),
        (GUARD, SPOTTED, {"Combat": None}),
        (GUARD, SPOTTED | {"stubs": {"Aim": "finished"}}, None),
        (SENTRY, ["run for 1 s"], {"Walk": "success", "Rest": None}),
        (SENTRY, ["run for 1 s"], {"Walk": [None, False]}),
        (SENTRY, ["run for 1 s"], {"Decide": None}),
        (SENTRY, ["run for 1 s"], {"Sequence": 0.1}),
        (INNKEEPER, ["play", "play"], {"Talk": {"rented": True}}),
        (INNKEEPER, ["play", "play"], {"Talk": speak}),
        (DAMAGE, None, {"Sub": 7}),
        (DAMAGE, None, {"Sub": None}),
        *((DAMAGE, None, {"Sub": giving(value)}) for value in ([1, "a", [True]], [], Vector2(1, 2), Vector3(1, 2, 3))),
        (DAMAGE, None, {"Sub": subtract}),
        (DAMAGE, None, {"Sub": throw}),
        (DAMAGE, None, {"VarFloat": {"Value": 3}}),
        (DAMAGE, None, {"LogValue": {"Sync": {"pull": ["Value"], "fire": ["Sync"]}}}),
    ],
    ids=lambda value: getattr(value, "stem", ""),
)
def test_both_runs_give_the_same_trace(player, path, scenario, stubs):
    twin = ub.run(path, scenario, stubs=stubs, seed=1)
    live = ub.run(path, scenario, stubs=stubs, seed=1, csharp=True, assemblies=player)
    assert live.to_dict() == twin.to_dict() and live.notes == twin.notes
    assert repr(live.events) == repr(twin.events)
    assert twin.events != ub.run(path, scenario | {"stubs": {}} if stubs is None else scenario, seed=1).events


@pytest.mark.parametrize("system", ["hfsm", "tree"])
def test_a_service_can_be_stubbed(player, system):
    if system == "hfsm":
        model = hfsm.Layer("Timed")
        model.root.default.set_state(hfsm.ITimedState(duration=9))
        model.root.default.add_service(hfsm.Timeout(ticks_per_second=30))
        model.root.default.to(model.add("Done"), exit_time=1)
    else:
        model = tree.Tree("Timed", tree.Wait(time=9))
        model.root.add_service(tree.Timeout(ticks_per_second=30))
    twin, live = (
        ub.run(model, ["run for 20 frames"], stubs={"Timeout": [None, None, "success"]}, **how)
        for how in ({}, {"csharp": True, "assemblies": player})
    )
    assert live.events == twin.events and {"fire", "result"} & {event.kind for event in live.events}


def test_the_class_that_is_stubbed_need_not_run_or_exist(player, tmp_path):
    path = calling(tmp_path, "Half")
    path.write_text(path.read_text().replace("Studio.Call", "Studio.Gone"))
    run = ("run", path, "--csharp", "--assemblies", player)
    assert "no class Studio.Gone" in cli(*run).stderr
    for key in ("Gone", "*"):
        assert "the root returns Success" in cli(*run, "--stub", f"{key}=success").stdout


def test_an_exception_passes_through_the_stubs_that_led_to_it(player):
    stubs = {"Mul": throw, "Sub": subtract}
    live = ub.run(DAMAGE, stubs=stubs, csharp=True, assemblies=player)
    assert live.error.type == "NullReferenceException" and live.calls == ub.run(DAMAGE, stubs=stubs).calls


def test_a_cycle_of_stubs_is_stopped(player):
    model = graph.Graph("Cycle")
    node = model.add(tasks.LogValue)
    model.start >> node
    node.output("Sync").input = node.input("Sync")
    with pytest.raises(BridgeError, match="limit of 1,000 stubs"):
        ub.run(model, stubs={"LogValue": None}, csharp=True, assemblies=player)


@pytest.mark.parametrize(
    ("stubs", "words"),
    [
        ({"Aimm": None}, "the stub 'Aimm' matches nothing; did you mean 'Aim'"),
        ({"Aim": "sucess"}, "did you mean 'success'"),
        ({"Aim": lambda run: run["amo"]}, "did you mean 'ammo'"),
    ],
)
def test_a_mistake_in_a_stub_is_refused(player, stubs, words):
    with pytest.raises(BridgeError, match=words):
        ub.run(GUARD, SPOTTED, stubs=stubs, csharp=True, assemblies=player)
    assert ub.run(GUARD, SPOTTED, csharp=True, assemblies=player).error is None


def test_a_stub_also_runs_in_a_copy_of_the_asset_that_is_not_traced(player):
    """The arena spawns a goblin, which runs the same graph as the one that is already there."""
    seen = []

    def note_hp(run):
        seen.append((run.memory.setdefault("owner", len(seen)), run.graph["hp"]))
        return subtract(run)

    arena = FIXTURE / "Assets/Scenes/Arena.unity"
    trace = ub.run(arena, missing_scripts="null", stubs={"Sub": note_hp}, csharp=True, assemblies=player)
    assert trace.error is None and seen == [(0, 100), (1, 100)]


def test_conform_gives_a_scenarios_stubs_to_both_sides(player):
    report = ub.conform(GUARD, scenario=SPOTTED | {"stubs": {"Aim": "finished"}}, assemblies=player)
    assert [result.status for result in report.results] == ["agrees"]
