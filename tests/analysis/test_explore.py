import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

import unity_bridge as ub
from pyruntime import behavior3, dialog, hfsm, tree
from pyruntime.dialog import choice
from pyruntime.graph import In, Task, handles
from pyruntime.hfsm import ITimedState
from pyruntime.registry import scope
from pyruntime.vars import ValueType
from unity_bridge.analysis.explore import search
from unity_bridge.analysis.targets import Targets
from unity_bridge.storage.io import from_bytes
from unity_bridge.structure.exploring.values import Axis

from support import FIXTURE, case_folder, cli, contents

GUARD = FIXTURE / "Assets/Machines/Guard.asset"


def verdicts(exploration):
    return {element.label: element.verdict for element in exploration.elements}


def element(exploration, label):
    return next(each for each in exploration.elements if each.label == label)


def problems(model, kind, **options):
    return [problem for problem in ub.explore(model, **options).problems if problem.kind == kind]


def machine(when, *, value=100.0, state=None, exit_time=None):
    """Idle leads to Goal, which leads back a second later."""
    layer = ub.Layer("Machine", default="Idle")
    layer.node("Idle").set_state(state)
    goal = layer.add("Goal", ITimedState(duration=1))
    layer.node("Idle").to(goal, when(layer.var("hp", value)), exit_time=exit_time)
    goal.to(layer.node("Idle"), exit_time=1)
    return layer


def without_twins(build, path):
    with scope():
        ub.save(build(), path)
    return ub.load(path)


@pytest.mark.parametrize(
    ("when", "value", "verdict"),
    [
        (lambda hp: (hp > 50) & (hp < 20), 100.0, "unreachable"),
        (lambda hp: (hp > 1) & (hp < 2), 100, "unreachable"),
        (lambda hp: (hp > 1) & (hp < 2), 100.0, "reached"),
        (lambda hp: (hp > 1.0) & (hp < 1 + 2**-23), 0.0, "unreachable"),
        (lambda hp: (hp > 1.0) & (hp < 1 + 2**-22), 0.0, "reached"),
        (lambda hp: hp > 2**31 - 1, 0, "unreachable"),
        (lambda hp: hp > 3.4028234663852886e38, 0.0, "reached"),
        (lambda hp: (hp != "a") & (hp != "other"), "a", "reached"),
    ],
)
def test_values_are_split_as_the_variable_holds_them(when, value, verdict):
    model = machine(when, value=value)
    goal = element(ub.explore(model), "Goal")
    assert goal.verdict == verdict
    assert verdict != "reached" or ub.run(model, goal.scenario).active == ["Goal"]


def test_an_axis_has_one_value_for_each_piece():
    assert Axis(ValueType.INTEGER, [1, 2, 5]).values == [0, 1, 2, 3, 5, 6]


def test_a_state_that_only_nan_leads_to_is_reached():
    model = machine(lambda hp: hp > 0)
    model.node("Idle").to(model.node("Goal"), model.var("hp") <= 0)
    model.node("Idle").to(model.add("Odd"))
    assert element(ub.explore(model), "Odd").scenario["set"] == {"hp": "NaN"}


def test_what_is_unreachable_has_its_reason():
    found = ub.explore(machine(lambda hp: (hp > 50) & (hp < 20)))
    assert [each.reason for each in found.with_verdict("unreachable")] == [
        "its conditions cannot all hold",
        "no transition to it is ever taken (Idle -> Goal)",
        "state Goal is unreachable",
    ]


def test_time_jumps_to_an_exit_time():
    model = machine(lambda hp: None, state=ITimedState(duration=3600), exit_time=0.25)
    assert element(ub.explore(model), "Goal").scenario["scenario"] == [
        {"run": "1 frame", "dt": 900},
        {"run": "1 frame"},
    ]


def test_a_long_frame_can_pass_over_an_earlier_exit_time():
    model = machine(lambda hp: None, state=ITimedState(duration=1), exit_time=0.5)
    model.node("Idle").to(model.add("Late"), exit_time=1)
    assert verdicts(ub.explore(model))["Late"] == "reached"


def test_a_fixed_variable_keeps_its_value():
    model = machine(lambda hp: hp < 20)
    assert verdicts(ub.explore(model))["Goal"] == "reached"
    assert "'hp' fixed" in element(ub.explore(model, fixed="hp"), "Idle -> Goal").reason
    with pytest.raises(ub.BridgeError, match="did you mean 'hp'"):
        ub.explore(model, fixed=["hpp"])


def test_a_twin_runs_and_may_set_a_fixed_variable():
    with scope():

        class Bleed(hfsm.IBaseState, guid="1" * 32, csharp="Bleed"):
            def update(self, run, dt):
                run["hp"] -= 30
                return hfsm.RUNNING

        model = machine(lambda hp: hp < 20, state=Bleed())
        assert ub.run(model, element(ub.explore(model, fixed="hp"), "Goal").scenario).active == ["Goal"]


def own_state_machine():
    class Patrol(hfsm.IBaseState, guid="2" * 32, csharp="Patrol"):
        pass

    return machine(lambda hp: hp < 20, state=Patrol(), exit_time=1)


def test_a_scenario_carries_the_stubs_of_classes_without_twins(tmp_path):
    model = without_twins(own_state_machine, tmp_path / "Own.asset")
    scenario = element(ub.explore(model), "Goal").scenario
    (tmp_path / "goal.json").write_text(json.dumps(scenario))
    assert "in Goal" in cli("run", model.path, "--scenario", tmp_path / "goal.json").output
    assert cli("view", model.path, "--scenario", tmp_path / "goal.json", "-o", tmp_path / "a.html").exit_code == 0
    assert verdicts(ub.explore(model, fixed="hp"))["Goal"] == "unknown"
    assert "were not used" in hfsm.Plan(model, stubs={"*": None}).run(scenario).notes[0]


def test_stubs_that_are_not_a_mapping_are_refused_with_their_line(tmp_path):
    (tmp_path / "bad.yaml").write_text("dt: 1\nstubs: [Aim]\n")
    assert "bad.yaml:2: `stubs` must map" in cli("run", GUARD, "--scenario", tmp_path / "bad.yaml").output


def test_a_state_with_no_way_out_is_a_problem_unless_it_is_final():
    model = machine(lambda hp: hp < 20)
    model.node("Any").to(model.add("Dead"), model.var("hp") <= 0)
    (problem,) = ub.explore(model).problems
    assert (problem.kind, ub.run(model, problem.scenario).active) == ("no-way-out", ["Dead"])
    assert ub.explore(model, final="Dead").ok


def test_a_state_that_its_group_can_leave_has_a_way_out():
    assert ub.explore(GUARD).ok


@pytest.mark.parametrize(
    ("loops", "below", "count"),
    [(False, lambda hp: hp < 0, 1), (False, lambda hp: hp <= 0, 0), (True, lambda hp: hp < 0, 0)],
)
def test_a_gap_between_the_exits_of_a_finished_state(loops, below, count):
    model = machine(lambda hp: hp > 0, state=ITimedState(duration=1, loop=loops), exit_time=None if loops else 1)
    model.node("Idle").to(model.node("Goal"), below(model.var("hp")), exit_time=None if loops else 1)
    found = problems(model, "gap")
    assert len(found) == count
    for problem in found:
        trace = ub.run(model, problem.scenario)
        assert (trace.active, trace.variables["hp"]) == (["Idle"], 0)


@pytest.mark.parametrize(("limit", "count"), [(60, 1), (50, 0)])
def test_endless_switching_needs_one_value_that_takes_every_transition(limit, count):
    model = machine(lambda hp: hp > 50)
    model.node("Goal").to(model.node("Idle"), model.var("hp") < limit)
    found = problems(model, "endless-switching")
    assert len(found) == count
    assert all(frame.fired for problem in found for frame in ub.run(model, problem.scenario).frames[-20:])


def test_what_the_csharp_throws_is_a_problem():
    model = ub.Tree("Tree", tree.Sequence())
    model.root.add(tree.Wait(time=5))
    model.root.add(tree.CheckBool(var_name="gone"))
    (problem,) = problems(model, "throws")
    assert ub.run(model, problem.scenario).error.type == "NullReferenceException"


def test_a_dialog_with_nothing_to_say():
    model = ub.Dialog("Smith")
    met, rude = model.var("met", False), model.var("rude", False)
    model.option(~met).set(met, True).ask("Yes?", choice("Go away", sets=rude), "Hello")
    model.option(~rude).say("Good day.")
    (problem,) = problems(model, "nothing-to-say", fixed=["met", "rude"])
    assert problem.scenario == {"scenario": [{"play": True, "choose": ["Go away"]}, {"play": True}]}
    model.option().say("...")
    assert ub.explore(model).ok


def test_a_dialog_of_many_options_does_not_fork_at_each():
    model = ub.Dialog("Long")
    for number in range(60):
        model.option(model.var(f"flag{number}", False)).say(f"Line {number}")
    assert set(verdicts(ub.explore(model)).values()) == {"reached"}


def test_draws_and_service_ticks_are_choices():
    model = ub.Tree("Tree", tree.Random(shuffle_results=True))
    for title in "ABC":
        model.root.add(tree.Wait(time=100), title).add_service(tree.Timeout(timeout_time_min=20, timeout_time_max=30))
    assert set(verdicts(ub.explore(model)).values()) == {"reached"}


def test_a_wide_behavior3_tree_of_own_nodes_is_decided():
    nodes = {"top": {"name": "Priority", "children": [*(f"s{number}" for number in range(12)), "yes", "late"]}}
    for number in range(12):
        leaves = {f"s{number}-{leaf}": {"name": "Own"} for leaf in range(4)}
        nodes |= {f"s{number}": {"name": "Sequence", "children": list(leaves)}, **leaves}
    nodes |= {"yes": {"name": "Succeeder"}, "late": {"name": "Runner"}}
    entries = {key: {"id": key, "title": key, **node} for key, node in nodes.items()}
    found = ub.explore(behavior3.Document({"scope": "tree", "id": "t", "root": "top", "nodes": entries}), budget=60)
    assert [(each.label, each.verdict) for each in found.elements if each.verdict != "reached"] == [
        ("late", "unreachable")
    ]


def branching(condition):
    graph = ub.Graph("Graph")
    graph.start >> graph.branch(condition(graph.var("hp", 1.0), graph.var("armor", 3.0)), graph.log("hit"))
    return graph


@pytest.mark.parametrize(
    ("condition", "verdict"),
    [
        (lambda hp, armor: hp * 2.0 - armor == 1000.0, "reached"),
        (lambda hp, armor: (hp * hp > 5000.0) & (hp * hp < 5010.0), "reached"),
        (lambda hp, armor: (hp > 50.0) & (hp < 20.0), "unreachable"),
        (lambda hp, armor: hp * hp < 0.0, "unknown"),
    ],
)
def test_a_graph_s_inputs_are_searched(condition, verdict):
    assert verdicts(ub.explore(branching(condition)))["LogValue"] == verdict


@pytest.mark.parametrize(
    ("rule", "verdict"),
    [
        ("Fire and ammo > 7", "broken"),
        ("Combat/Fire and not seesPlayer", "holds"),
        ('"Search" and -3 < ammo < -1', "broken"),
        ("Patrol and Combat", "holds"),
        ("Aim and ammo > 5 and ammo < 6", "holds"),
        ("Aim and ammo * ammo == 2", "unknown"),
        (lambda agent: "Search" in agent.active and agent["ammo"] == 2**20 + 1, "broken"),
        (lambda agent: "Fire" in agent.active and agent["seesPlayer"] is False, "holds"),
    ],
)
def test_a_rule_of_the_designer_s(rule, verdict):
    found = ub.explore(GUARD, never=rule)
    assert (found.rules[0].verdict, found.ok) == (verdict, verdict != "broken")


def test_a_broken_rule_has_the_shortest_scenario():
    model = machine(lambda hp: hp < 20)
    model.node("Goal").title = "Low Health"
    (problem,) = problems(model, "never", never="Low Health and hp > 30")
    assert [frame.values["hp"] > 30 for frame in ub.run(model, problem.scenario).history] == [False, True]


@pytest.mark.parametrize("rule", ["Fier", "Fire and", "ammo > 'a'", "__import__('os')", "ammo in 3", ""])
def test_a_rule_that_cannot_be_read_is_refused(rule):
    result = cli("explore", GUARD, "--never", rule)
    assert result.exit_code == 2
    assert "the rule" in result.output


def test_nothing_is_unreachable_once_the_budget_is_spent(monkeypatch):
    model = machine(lambda hp: (hp > 50) & (hp < 20))
    assert set(verdicts(ub.explore(model, budget=1e-9)).values()) == {"unknown"}
    monkeypatch.setattr(search, "MAX_STATES", 0)
    assert "0 states" in element(ub.explore(model), "Goal").reason


def test_nearly_all_recorded_states_are_decided():
    found = ub.explore(case_folder("hfsm"), budget=1)
    states = [element.verdict for each in found for element in each.elements if element.kind == "state"]
    assert states.count("unknown") <= 0.05 * len(states)


def test_a_folder_gives_the_same_in_any_executor(project):
    progress = []
    with ThreadPoolExecutor(2) as executor:
        threaded = ub.explore(project / "Assets", executor=executor, progress=lambda *count: progress.append(count))
    result = cli("explore", project / "Assets", "--format", "json", "--jobs", 2)
    assert json.loads(result.stdout)["assets"] == [each.to_dict() for each in threaded]
    assert (result.exit_code, len(threaded), progress[-1][0]) == (0, 11, progress[-1][1])


def test_in_a_folder_a_name_is_for_the_assets_that_have_it(project):
    assert cli("explore", project / "Assets", "-j1", "--fixed", "seesPlayer").exit_code == 1
    assert "no asset has a variable 'sees'" in cli("explore", project / "Assets", "-j1", "--fixed", "sees").output
    (project / "Assets/Broken.asset").write_bytes(GUARD.read_bytes().replace(b"  title: Aim", b"  title: [Aim"))
    result = cli("explore", project / "Assets", "-j1")
    assert (result.exit_code, "Explored 11 assets" in result.stdout, "Broken.asset" in result.stderr) == (2, True, True)


def test_written_scenarios_cover_all_that_is_reached(project, tmp_path):
    before = contents(project)
    for found in ub.explore(project / "Assets", write=tmp_path / "Suite"):
        targets = Targets(model := ub.load(found.path))
        hits = {hit for path in found.written for hit in targets.hits(ub.run(model, path).events)}
        assert hits == {each.id for each in found.with_verdict("reached")}
        assert len(found.written) <= 6
    assert contents(project) == before
    assert cli("conform", tmp_path / "Suite", "--recorded").exit_code == 0


def test_writing_again_replaces_only_its_own_files(tmp_path):
    (path,) = ub.explore(GUARD, write=tmp_path).written
    stale = shutil.copy(path, tmp_path / "Guard.explored-9.expected.json")
    assert ub.explore(GUARD, write=tmp_path).written == [path]
    assert not stale.exists()
    (tmp_path / "Guard.explored-1.expected.json").write_text("{}")
    with pytest.raises(ub.BridgeError, match="already exists"):
        ub.explore(GUARD, write=tmp_path)


def guard_with(change):
    change(model := ub.load(GUARD))
    return model


@pytest.mark.parametrize(
    ("change", "verdict"),
    [
        (lambda guard: setattr(guard.node("Aim"), "title", "Take aim"), "same"),
        (lambda guard: guard.add("Unused"), "same"),
        (lambda guard: guard.node("Search").transitions.reverse(), "same"),
        (lambda guard: setattr(guard.node("Search").state, "duration", 2.001), "different"),
        (lambda guard: setattr(guard.var("ammo"), "value", 4), "different"),
        (lambda guard: guard.node("Patrol").to(guard.node("Search"), guard.var("noise", 0.0) > 3), "different"),
    ],
)
def test_two_versions_of_a_machine(change, verdict):
    assert ub.diff_behaviour(GUARD, guard_with(change)).verdict == verdict


def test_a_difference_comes_with_a_scenario_that_shows_it(tmp_path):
    old, new = machine(lambda hp: hp < 20), machine(lambda hp: hp <= 20)
    found = ub.diff_behaviour(old, new)
    assert (ub.run(old, found.scenario).active, ub.run(new, found.scenario).active) == (["Idle"], ["Goal"])
    assert (
        ub.diff_behaviour(machine(lambda hp: hp < 20, value=0), machine(lambda hp: hp <= 19, value=0)).verdict == "same"
    )
    ub.save(old, tmp_path / "Old.asset"), ub.save(new, tmp_path / "New.asset")
    result = cli("diff", "--behaviour", tmp_path / "Old.asset", tmp_path / "New.asset")
    assert (result.exit_code, "starts state Goal" in result.output) == (1, True)


def test_a_changed_starting_value_is_a_difference():
    def chase(sees):
        model = ub.Layer("Orc", default="Idle")
        model.node("Idle").to(model.add("Chase"), model.var("sees", sees))
        return model

    def shop(gold):
        model = ub.Dialog("Shop")
        model.option(model.var("gold", gold) >= 10).say("Buy")
        return model

    def logged(hp):
        model = ub.Graph()
        model.start >> model.log(model.var("hp", hp))
        return model

    for old, new in ((chase(False), chase(True)), (shop(20), shop(0)), (logged(100.0), logged(80.0))):
        found = ub.diff_behaviour(old, new)
        assert found.verdict == "different" and "set" not in found.scenario


def test_a_changed_chance_is_a_difference():
    def chance_in_a_graph(chance):
        model = ub.Graph()
        model.start >> model.branch(model.random(0.0, 1.0) > chance, model.log("hit"))
        return model

    for build in (chance_in_a_graph, lambda chance: ub.Tree("Luck", tree.CheckProbability(probability=chance))):
        assert ub.diff_behaviour(build(0.5), build(0.51)).verdict == "different"


def test_a_difference_that_comes_from_a_renamed_variable_says_so():
    found = ub.diff_behaviour(GUARD, guard_with(lambda guard: guard.rename_var("seesPlayer", "sees")))
    assert (found.verdict, found.reason) == ("different", "only the old one has seesPlayer; only the new one has sees")


@pytest.mark.parametrize("has_twin", [False, True])
def test_a_field_that_python_does_not_declare_may_make_a_difference(tmp_path, has_twin):
    paths, guid = [tmp_path / "Old.asset", tmp_path / "New.asset"], "b17e" * 8
    ub.save(ub.Tree("Wolf", tree.Wait(time=123)), paths[0])
    text = paths[0].read_text().replace(tree.Wait.script.guid, guid)
    for cost, path in enumerate(paths):
        path.write_text(text.replace("time: 123", f"m_Cost: {cost}"))
    with ub.scope():
        if has_twin:
            type("Bite", (tree.Task,), {}, guid=guid)
        assert ub.diff_behaviour(*paths).verdict == "unknown"
        assert has_twin or "m_Cost 1" in ub.show(paths[1])
        assert any("stubs stood in for" in note for note in ub.explore(paths[1]).notes) != has_twin


def test_a_rule_can_be_spelt_as_an_outline_is():
    model = machine(lambda hp: hp < 20)
    model.var("sees player", False)
    rules = ub.explore(model, never=["Goal and hp = 0", '"sees player" and Goal', "hp >= 1 and hp <= 0"]).rules
    assert [rule.verdict for rule in rules] == ["broken", "broken", "holds"]


def test_two_versions_of_a_graph():
    doubled, moved = (branching(lambda hp, armor: hp * 2.0 > armor) for _ in range(2))
    for node in moved.root.task.nodes:
        node.rect = (1, 2, 3, 4)
    assert ub.diff_behaviour(doubled, moved).verdict == "same"
    assert ub.diff_behaviour(doubled, branching(lambda hp, armor: hp * 3.0 > armor)).verdict == "different"
    assert ub.diff_behaviour(doubled, branching(lambda hp, armor: hp + hp > armor)).verdict == "unknown"


def test_options_that_exclude_each_other_can_change_places():
    def dialog(*stages):
        model = ub.Dialog("Dialog")
        stage = model.var("stage", 0)
        for number in stages:
            model.option(stage == number).say(f"Line {number}")
        return model

    assert ub.diff_behaviour(dialog(0, 1), dialog(1, 0)).verdict == "same"
    assert ub.diff_behaviour(dialog(0, 1), dialog(0, 2)).verdict == "different"


def test_validate_warns_of_what_is_certain(tmp_path):
    ub.save(machine(lambda hp: (hp > 50) & (hp < 20)), tmp_path / "Never.asset")
    ub.save(machine(lambda hp: (hp > 20) & (hp < 21)), tmp_path / "Narrow.asset")
    found = [(each.path.endswith("Never.asset"), each.name) for each in ub.validate(tmp_path)]
    assert sorted(found) == [(True, "contradictory-conditions"), (True, "unreachable-state")]


def test_what_a_worker_lacks_is_explored_in_this_process(project):
    with ub.scope():

        class OnlyHere(Task, guid="f" * 32):
            pass

        spread, alone = (ub.explore(project / "Assets/Graphs", jobs=jobs) for jobs in (2, 1))
    assert len(alone) > 1 and [each.to_dict() for each in spread] == [each.to_dict() for each in alone]


def test_a_twin_that_fails_is_a_problem_with_its_scenario():
    with scope():

        class Bite(hfsm.IBaseState, guid="3" * 32, csharp="Bite"):
            def start(self, run):
                run["stamina"] -= 1

        model = machine(lambda hp: hp < 20)
        model.node("Goal").set_state(Bite())
        (problem,) = problems(model, "twin-fails")
        assert "no variable 'stamina'" in problem.message and "was not searched" in problem.help
        with pytest.raises(ub.BridgeError, match="stamina"):
            ub.run(model, problem.scenario)


@pytest.mark.parametrize("system", ["graph", "hfsm", "tree", "dialog", "behavior3"])
def test_a_twin_that_fails_is_a_problem_in_every_system(system):
    def fail(self, *arguments):
        return 1 // 0

    with scope():
        own = {"guid": "4" * 32, "csharp": "Failing"}
        if system == "graph":
            members = {"ports": (In("Sync"),), "sync": handles("Sync")(fail)}
            model = ub.Graph()
            model.start >> model.add(type("Failing", (Task,), members, **own))
        elif system == "hfsm":
            model = machine(lambda hp: hp < 20, state=type("Failing", (hfsm.IBaseState,), {"update": fail}, **own)())
        elif system == "tree":
            model = ub.Tree("Tree", type("Failing", (tree.Task,), {"update": fail}, **own)())
        elif system == "dialog":
            model = ub.Dialog("Dialog")
            model.option().add(type("Failing", (dialog.Action,), {"execute": fail}, **own)())
        else:
            type("Failing", (behavior3.Action,), {"tick": fail})
            model = from_bytes(
                b'{"scope": "tree", "id": "t", "root": "a", "nodes": {"a": {"id": "a", "name": "Failing"}}}'
            )
        (problem,) = problems(model, "twin-fails")
        assert "ZeroDivisionError" in problem.message and "was not searched" in problem.help


@pytest.mark.parametrize(("refill", "count"), [(lambda hp: 100, 0), (lambda hp: hp + 0.125, 0), (lambda hp: hp, 1)])
def test_switching_is_endless_only_if_it_needs_no_more_input(refill, count):
    with scope():

        class Heal(hfsm.IBaseState, guid="5" * 32, csharp="Heal"):
            def end(self, run):
                run["hp"] = refill(run["hp"])

        model = ub.Layer("Machine", default="Idle")
        heal = model.add("Heal", Heal())
        model.node("Idle").to(heal, model.var("hp", 0.0) < 20)
        heal.to(model.node("Idle"))
        found = problems(model, "endless-switching")
    assert len(found) == count and all(len(problem.scenario["scenario"]) <= 2 for problem in found)


def test_the_command_explores_the_working_folder_less_what_is_excluded(project, monkeypatch):
    monkeypatch.chdir(project)
    done = cli("explore", "--exclude", "Graphs,Trees,Dialogs,Behavior3", "-j", "1", "--write", "Suite")
    assert done.exit_code == 0 and done.stdout.startswith("Assets/Machines/Guard.asset: 13 reached")
    assert "\nWrote Suite/Assets/Machines/Guard.explored-1.expected.json" in done.stdout and "Sentry" not in done.stdout
