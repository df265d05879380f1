import pytest
from hfsm.machines import RESTLESS, guard, machines, pair
from hypothesis import given

import unity_bridge as ub
from pyruntime.dotnet import NullReferenceException
from pyruntime.hfsm import FINISHED, RUNNING, IBaseState, IService, ITimedState, Layer, Plan, Reason, compiled
from pyruntime.schema import MissingScriptError

from support import DATA


def test_an_instance_steps_as_the_component_does():
    agent = Plan(guard()).create()
    assert agent.active == []
    agent["seesPlayer"] = True
    agent.update(100)  # The first update only starts it.
    assert agent.active == ["Combat", "Aim"]
    agent.pause()
    agent.update(1)
    assert agent.active == ["Combat", "Aim"]
    agent.resume()
    agent.update(0.5)
    assert agent.active == ["Combat", "Fire"]
    agent.set_bool("seesPlayer", False)
    agent.restart()
    assert agent.active == ["Patrol"]


def test_instances_share_the_plan_and_nothing_else():
    layer = guard()
    plan = Plan(layer)
    layer.remove(layer.node("Combat"))
    one, other = plan.create({"seesPlayer": True}), plan.create()
    one.start(), other.start()
    assert (one.active, other.active) == (["Combat", "Aim"], ["Patrol"])
    assert all(mine.compiled is theirs.compiled for mine, theirs in zip(one.nodes, other.nodes, strict=True))


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda agent: agent.update("1"), "dt must be a number"),
        (lambda agent: agent.set_bool("seesPlayer", "false"), "expected a bool"),
        (lambda agent: agent.set_int("ammo", 2**31), "32-bit"),
        (lambda agent: agent["amo"], "did you mean 'ammo'"),
    ],
)
def test_misuse_is_refused(misuse, message):
    agent = Plan(guard()).create()
    agent.start()
    with pytest.raises(ub.BridgeError, match=message):
        misuse(agent)


def test_creating_an_instance_throws_what_the_build_does():
    with pytest.raises(NullReferenceException, match="no root"):
        Plan(Layer(root=None)).create()


class Counting(IBaseState):
    def update(self, run, dt):
        run.blackboard.set("updates", run.blackboard.get("updates", default=0) + 1)
        run["speed"] += dt
        return FINISHED if run["speed"] >= 1 else RUNNING


class Forgetful(IService):
    def tick(self, run):
        pass


def test_a_users_state_has_the_blackboard_and_the_variables():
    layer, idle, walk = pair()
    idle.set_state(Counting())
    idle.to(walk, exit_time=1)
    blackboard = ub.Blackboard()
    trace = ub.run(layer, {"scenario": [{"run": 2, "dt": 0.5}]}, blackboard=blackboard)
    assert (trace.active, trace.variables["speed"], blackboard.get("updates")) == (["Walk"], 1, 3)


def test_a_hook_must_answer():
    layer, idle, _ = pair()
    idle.add_service(Forgetful())
    with pytest.raises(ub.BridgeError, match=r"Forgetful\.tick returned None"):
        ub.run(layer)


@pytest.fixture
def strangers(tmp_path):
    """A recorded machine whose states, services and groups all have scripts that nothing declares."""
    text = (DATA / "conformance" / "hfsm" / "probe_callback_order.asset").read_text(encoding="utf-8")
    path = tmp_path / "Strangers.asset"
    path.write_bytes(text.replace("c0fe0000", "dead0000").replace("9ae3a103", "dead0000").encode())
    return ub.load(path)


def test_unknown_scripts_are_refused_until_stubbed(strangers):
    with pytest.raises(MissingScriptError, match="dead0000"):
        ub.run(strangers)
    scenario = {"scenario": ["set go to true", "run 1 s"]}
    waiting = ub.run(strangers, scenario, stubs={"*": None})
    assert len(waiting.active) == 2
    assert ub.run(strangers, scenario, stubs={"ProbeState": None, "*": None}).active == waiting.active
    assert sum(len(frame.fired) for frame in waiting.frames) == 1
    assert sum(len(frame.fired) for frame in ub.run(strangers, scenario, stubs={"*": "finished"}).frames) > 1


@pytest.mark.parametrize(
    ("behaviour", "frame"), [("finished", -1), (FINISHED, -1), (1, 3), (lambda run: run.elapsed > 1 and FINISHED, 4)]
)
def test_a_stub_says_when_a_state_finishes(behaviour, frame):
    layer, idle, walk = pair()
    idle.set_state(ITimedState(duration=99, loop=True))
    idle.to(walk, exit_time=1)
    trace = ub.run(layer, {"dt": 0.25}, stubs={"Idle": behaviour})
    assert [found.number for found in (trace.start, *trace.frames) if found.fired] == [frame]


def test_a_stub_can_replace_a_whole_group():
    assert ub.run(guard(), {"set": {"seesPlayer": True}}, stubs={"Combat": "running"}).active == ["Combat"]


def test_a_senseless_stub_is_refused():
    with pytest.raises(ub.BridgeError, match="a stub gave 'done', which is not a result"):
        ub.run(guard(), stubs={"Search": "done"})


def nested(depth):
    layer = Layer("Deep")
    group = layer.root
    for _ in range(depth):
        group.default = group.add_group("Inner")
        group = group.default
    return layer


def test_groups_nest_deeper_than_python_recurses():
    assert len(ub.run(nested(1100), {"scenario": ["run 1 frame"]}).active) == 1101


def test_nesting_past_the_limit_overflows(monkeypatch):
    monkeypatch.setattr(compiled, "MAX_DEPTH", 20)
    assert ub.run(nested(18)).error is None
    assert ub.run(nested(19)).error.type == "StackOverflowException"


def test_a_group_inside_itself_overflows_at_build():
    layer = guard()
    layer.node("Combat").state.nodes.append(layer.root)
    assert ub.run(layer).to_dict()["error"] == {"type": "StackOverflowException", "frame": -1, "phase": "build"}


def test_groups_that_multiply_are_refused_before_they_are_built():
    layer = nested(60)
    for group in layer.nodes():
        if group.is_group:
            group.state.nodes.append(group.default)
    with pytest.raises(ub.LimitError, match="1,000,000 nodes"):
        ub.run(layer)


def test_groups_that_restart_each_other_meet_the_call_limit():
    layer = nested(40)
    for group in layer.nodes():
        if group.is_group:
            group.default.to(group.default)
    with pytest.raises(ub.LimitError, match="10,000 handler calls"):
        ub.run(layer, max_calls=10_000)


@given(machines())
def test_recording_changes_nothing(layer):
    plan, heard, reheard = Plan(layer), [], []
    plain = plan.create(listener=lambda *event: heard.append(event))
    recorder = plan.record(listener=lambda *event: reheard.append(event))
    for number in range(12):
        for agent in (plain, recorder):
            agent["a"] = number % 5 > 1
            agent.update(0.1)
    frames = [recorder.trace.start, *recorder.trace.frames]
    assert (
        heard == reheard == [event for frame in frames for event in frame.subjects("start", "end", "changed", "value")]
    )


@given(machines())
def test_every_transition_has_a_verdict_in_every_frame(layer):
    trace = ub.run(layer, RESTLESS)
    for frame in (trace.start, *trace.frames[::4]):
        verdicts = [found for place in trace.places for found in trace.why(place.path, frame=frame.number)]
        assert {found.edge.file_id for found in verdicts if found.fired} == {edge.file_id for edge in frame.fired}
        assert all(found.instead for found in verdicts if found.reason in (Reason.BEATEN, Reason.PRE_EMPTED))
