"""State machines: updates, instances, and how each feature grows with the machine."""

import json
import tracemalloc
from contextlib import suppress
from itertools import pairwise

import unity_bridge as ub
from benchmarks.harness import FIXTURE, SHARED, Row, best, command_time, in_turns
from pyruntime.hfsm import ITimedState, Layer, Plan
from pyruntime.vars.scenario import FrameReader

GUARD = FIXTURE / "Assets" / "Machines" / "Guard.asset"
MID_SIZE = SHARED / "conformance" / "hfsm" / "bench_mid_size.asset"
DT = 1 / 60
TARGET_RATE = 200_000


def ring(size):
    """Groups of ten timed states in a ring, each group leading to the next."""
    layer = Layer("Ring")
    speed = layer.var("speed", 1.0)
    groups = [layer.add_group(f"G{number}") for number in range(size // 10)]
    layer.root.default.to(groups[0])
    for group, following in pairwise([*groups, groups[0]]):
        nodes = [group.default, *(group.add(f"S{n}", ITimedState(duration=0.05)) for n in range(7)), group.exit]
        for node, target in pairwise(nodes):
            node.to(target, when=speed > 0, exit_time=1 if node.state else None)
        group.to(following, exit_time=1)
    return layer


def sismic_ring(size):
    """The same machine. Gives the function that makes one frame."""
    from sismic.interpreter import Interpreter
    from sismic.model import BasicState, CompoundState, Statechart, Transition

    chart, groups = Statechart("Ring"), [f"G{number}" for number in range(size // 10)]
    chart.add_state(CompoundState("Root", initial=groups[0]), None)
    for group in groups:
        chart.add_state(CompoundState(group, initial=f"{group}.S0"), "Root")
        for number in range(7):
            chart.add_state(BasicState(f"{group}.S{number}"), group)
    for group, following in pairwise([*groups, groups[0]]):
        for state, target in pairwise([*(f"{group}.S{number}" for number in range(7)), following]):
            chart.add_transition(Transition(state, target, guard="speed > 0 and after(0.05)"))
    interpreter = Interpreter(chart, initial_context={"speed": 1.0})

    def update():
        interpreter.clock.time += DT
        interpreter.execute_once()

    return update


def beside_sismic(size):
    theirs, agent = sismic_ring(size), Plan(ring(size)).create()
    times = in_turns(lambda: best(lambda: agent.update(DT), number=3000), lambda: best(theirs, number=200))
    return Row(f"HFSM: one update of a ring of {size:,} nodes", times[0], "sismic", times[1], 20)


def update_time(layer, scenario, loops):
    """For one frame: the scenario's setters, then the update."""
    agent = Plan(layer).create()
    agent.start()
    cues = FrameReader(scenario, (), {value.name: value.type for value in layer.values}).cues(agent)
    frames = [([(getattr(agent, name), given) for name, given in calls], step.arguments[0]) for calls, step, _ in cues]

    def play():
        for calls, dt in frames:
            for method, arguments in calls:
                method(*arguments)
            agent.update(dt)

    return best(play, number=loops) / len(frames)


def update_row(name, seconds):
    return Row(f"HFSM: one update of {name}", seconds, "200,000 a second", 1 / TARGET_RATE, 1)


def crowd(name, layer):
    plan = Plan(layer)
    tracemalloc.start()
    agents = [plan.create() for _ in range(1000)]
    size = tracemalloc.get_traced_memory()[0] / len(agents)
    tracemalloc.stop()
    seconds = best(lambda: [plan.create() for _ in range(1000)])
    return Row(f"HFSM: create 1,000 instances of {name}", seconds, note=f"{size / 1000:.1f} KB each")


def measure(scale, scratch):
    if MID_SIZE.exists():
        layer = ub.load(MID_SIZE)
        recorded = json.loads(MID_SIZE.with_suffix(".expected.json").read_text(encoding="utf-8"))
        yield update_row("bench_mid_size, with its setters", update_time(layer, recorded, 100))
        yield crowd("bench_mid_size", layer)
    with suppress(ImportError):
        yield from map(beside_sismic, (20, 100))
    guard = ub.load(GUARD)
    yield update_row("Guard in combat", update_time(guard, {"scenario": ["set seesPlayer to true", "run 1 min"]}, 5))
    yield Row("HFSM: run Guard for 5 s, command", command_time("run", GUARD))
    frames = 20_000 * scale
    long_run = {"set": {"seesPlayer": True}, "scenario": [f"run {frames} frames"]}
    yield Row(f"HFSM: run and trace {frames:,} frames", best(lambda: ub.run(guard, long_run), repeat=3))

    size = 1000 * scale
    large, path = ring(size), scratch / f"Ring{size}.asset"
    ub.save(large, path)
    yield update_row(f"{size:,} nodes", update_time(large, {"scenario": ["run 1 min"]}, 5))
    for work, action in {
        "build": lambda: ring(size),
        "compile": lambda: Plan(large),
        "show": lambda: ub.show(large),
        "validate": lambda: ub.validate([path]),
    }.items():
        yield Row(f"HFSM: {work} {size:,} nodes", best(action, repeat=3))
    yield Row(f"HFSM: run {size:,} nodes, command", command_time("run", path, repeat=3))
