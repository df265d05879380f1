"""Every system is run in the same way."""

import pickle
import threading
from concurrent.futures import ProcessPoolExecutor

import pytest
from contract.samples import PACKAGES, VARIABLES, advance, every_case, every_system, plan_of, sample, stubs_for

import unity_bridge as ub
from pyruntime import ASSET_SYSTEMS, behavior3, graph, hfsm, tree
from pyruntime.running.cues import SET
from unity_bridge.systems import system_of

from support import expected


def test_the_guids_that_pick_a_system_are_those_of_its_main_class():
    assert {cls.system: cls.script.guid for cls in (ub.Graph, ub.Layer, ub.Tree, ub.Dialog)} == ASSET_SYSTEMS


@every_system
def test_a_plan_runs_as_the_model_does(system):
    name, value = VARIABLES[system]
    alone = ub.run(sample(system), {"set": {name: value}}, stubs=stubs_for(system), seed=1).to_dict()
    plan = plan_of(system)
    assert plan.run({name: value}, seed=1).to_dict() == plan.run({"set": {name: value}}, seed=1).to_dict() == alone
    assert system == "behavior3" or plan.run(seed=1).to_dict() != alone


@every_system
def test_agents_have_their_own_variables(system):
    (name, value), plan = VARIABLES[system], plan_of(system)
    one, other = plan.create({name: value}), plan.create()
    assert one[name] == one.variables[name] == value != other.variables.get(name)
    with pytest.raises(ub.BridgeError, match=f"did you mean {name!r}"):
        one[name + "x"]
    with pytest.raises(ub.BridgeError, match=r"plan\.record"):
        _ = one.trace


@every_system
def test_a_listener_hears_the_same_whether_or_not_the_agent_records(system):
    (name, value), heard = VARIABLES[system], {"create": [], "record": []}
    for make, events in heard.items():
        agent = getattr(plan_of(system), make)(seed=1, listener=lambda *event, events=events: events.append(event))
        agent[name] = value
        for _ in range(6):
            advance(agent)
        events[:] = [(kind, subject if kind == "value" else subject.label) for kind, subject in events]
    assert heard["create"] == heard["record"]
    assert heard["create"][0] == ("value", name)
    assert {"start", "end"} <= {kind for kind, _ in heard["create"]} <= {"start", "end", "value", "changed"}
    assert (name, value) in [event.value for event in agent.trace.events if event.kind == "value"]


@every_system
def test_sentences(system):
    name, value = VARIABLES[system]
    steps = [f"set {name} to {value}", "play" if system == "dialog" else "run for 3 frames"]
    trace = plan_of(system).run(steps)
    assert [event.value for event in trace.events if event.kind == "input"] == [(SET, (name, value))]
    assert len(trace.frames) == (1 if system == "dialog" else 3)
    with pytest.raises(ub.BridgeError, match="cannot start with 'sett'; did you mean 'set'"):
        plan_of(system).run(["sett x to 1"])


def test_a_graph_starts_in_its_first_frame_and_again_when_told():
    g = ub.Graph()
    g.start >> g.set(g.var("hp", 10.0), g.var("hp") - 1)
    assert ub.run(g, ["set hp to 5", "run for 1 s"]).variables == {"hp": 4}
    assert ub.run(g, ["run for 1 s", "start", "start"]).variables == {"hp": 7}
    with pytest.raises(ub.BridgeError, match="cannot start with 'pause'"):
        ub.run(g, ["pause"])


def test_a_dialog_can_play_every_option_that_is_eligible_when_its_turn_comes():
    talk = ub.Dialog("D")
    met = talk.var("met", False)
    talk.option().say("One").set(met, True)
    talk.option(~met).say("Never")
    talk.option(met).say("Three")
    for scenario in (["play all"], [{"play": "all"}], {"play": "all", "scenario": ["play"]}):
        assert ub.run(talk, scenario).subtitles == ["One", "Three"]
    assert ub.run(talk, ["play option 1", "set met to true", "play 2"]).subtitles == ["Never", "Three"]


@pytest.mark.parametrize(
    ("word", "state", "status"),
    [
        *((word, tree.FAILED, behavior3.FAILURE) for word in ("failure", "failed", "FAILURE", False, tree.FAILED)),
        *((word, tree.SUCCESS, behavior3.SUCCESS) for word in ("success", "finished", True, behavior3.SUCCESS, 0.5)),
        (["running", "failure"], tree.FAILED, behavior3.FAILURE),
        ("running", tree.RUNNING, behavior3.RUNNING),
    ],
)
def test_stubs_take_the_same_words(word, state, status):
    assert ub.run(ub.Tree("T", tree.Wait(time=99)), stubs={"Wait": word}).status is state
    assert ub.run(behavior3.BehaviorTree(behavior3.Runner()), stubs={"Runner": word}).status is status
    machine = ub.Layer("M")
    machine.node("Default").set_state(hfsm.ITimedState(duration=99))
    machine.node("Default").to(machine.add("Next"), exit_time=1)
    keeps_running = word is False or word == "running"
    assert ub.run(machine, stubs={"Default": word}).active == ["Default" if keeps_running else "Next"]


@every_case
def test_a_pickled_plan_runs_alike_and_its_events_name_the_elements(case):
    model, scenario = ub.load(case), expected(case)
    plan = system_of(model).plan.for_scenario(model, scenario, missing_scripts="null")
    trace, steps = plan.play(scenario)
    list(steps)
    again, steps = pickle.loads(pickle.dumps(plan)).play(scenario)
    list(steps)
    assert again.to_dict() == trace.to_dict()
    structure = ub.describe(model)
    root = {model.root.element_id} if model.system == "hfsm" and model.root else set()
    is_broken_link = getattr(trace.error, "type", "") == "TypeError"
    assert is_broken_link or {event.element for event in trace.events} - root <= {None, *structure.by_id}
    assert [event.step for event in trace.events] == sorted(event.step for event in trace.events)


def test_a_long_chain_and_a_deep_tree_can_be_pickled():
    g = ub.Graph()
    g.chain(g.start, *(g.log(1) for _ in range(3000)))
    assert len(pickle.loads(pickle.dumps(graph.Plan(g))).run().calls) == 6000
    node = behavior3.Succeeder()
    for _ in range(3000):
        node = behavior3.Inverter(node)
    assert pickle.loads(pickle.dumps(behavior3.Plan(behavior3.BehaviorTree(node)))).run().status is behavior3.SUCCESS


def test_an_executor_can_spread_the_runs_of_a_plan():
    plans = list(map(plan_of, PACKAGES))
    with ProcessPoolExecutor(1) as pool:
        traces = [pool.submit(plan.run, seed=1).result() for plan in plans]
    assert [trace.to_dict() for trace in traces] == [plan.run(seed=1).to_dict() for plan in plans]


@every_system
def test_an_agent_goes_on_alike_from_a_checkpoint(system):
    (name, value), agent = VARIABLES[system], plan_of(system).record()
    advance(agent)
    early, before = agent.checkpoint(), agent.trace.events

    def go_on():
        agent[name] = value
        for _ in range(20):
            advance(agent)
        return agent.checkpoint(), agent.trace.events, agent.variables

    first = go_on()
    agent.rewind(early)
    assert (agent.checkpoint(), agent.trace.events) == (early, before)
    assert go_on() == first
    agent.rewind(early)
    agent.rewind(first[0])
    assert (agent.checkpoint(), agent.trace.events, agent.variables) == first
    assert len({early, first[0], agent.checkpoint()}) == 2
    with pytest.raises(ub.BridgeError, match="checkpoint of its own"):
        plan_of(system).create().rewind(early)


@every_case
def test_rewinding_before_each_step_changes_no_recorded_result(case):
    model, scenario, agents = ub.load(case), expected(case), []
    plan = system_of(model).plan.for_scenario(model, scenario, missing_scripts="null")
    plain, steps = plan.play(scenario)
    list(steps)
    make = plan._new_agent
    plan._new_agent = lambda *arguments: agents.append(make(*arguments)) or agents[-1]
    trace, steps = plan.play(scenario)
    first = None
    for _ in steps:
        first, now = first or agents[0].checkpoint(), agents[0].checkpoint()
        agents[0].rewind(first)
        agents[0].rewind(now)
    assert trace.to_dict() == plain.to_dict()


def test_a_checkpoint_copies_what_a_hook_keeps_but_not_the_host():
    class Tally:
        count = 0

    def count(run):
        run.memory.setdefault("tally", Tally()).count += 1
        run.memory["host"] = run.host
        run.blackboard.set("seen", [*run.blackboard.get("seen", default=[]), run.memory["tally"].count])

    host = threading.Lock()
    agent = tree.Plan(ub.Tree("T", tree.Wait()), stubs={"Wait": count}).create(host=host)
    for _ in range(2):
        agent.update(1)
    mark = agent.checkpoint()
    agent.update(1)
    agent.rewind(mark)
    assert agent.runs[0].memory["host"] is host
    agent.update(1)
    assert agent.blackboard.get("seen") == [1, 2]
    agent.blackboard.set("file", threading.Lock())
    with pytest.raises(ub.BridgeError, match="cannot be copied"):
        agent.checkpoint()


def test_a_state_that_comes_round_again_has_an_equal_checkpoint():
    agent = plan_of("hfsm").create()
    agent.start()
    marks = {agent.checkpoint()}
    for _ in range(5):
        agent.update(1)
        marks.add(agent.checkpoint())
    assert len(marks) == 1


def test_a_rewound_speaker_draws_and_remembers_as_it_did():
    def count(run):
        run.memory["turns"] = run.memory.get("turns", 0) + 1
        seen.append((run.memory["turns"], run.random.value()))

    seen, dialog = [], ub.Dialog("D")
    dialog.option().say("Hello")
    speaker = PACKAGES["dialog"].Plan(dialog, stubs={"DialogActionTalk": count}).create()
    mark = speaker.checkpoint()
    for _ in range(2):
        speaker.step(), speaker.step()
        speaker.rewind(mark)
    assert seen[:2] == seen[2:] and seen[0] != seen[1]
