"""`explore` against long random play of random assets. EXPLORE_SAMPLES sets how many of each kind."""

import json
import math
import os
from functools import partial
from random import Random

import pytest

import unity_bridge as ub
from pyruntime import behavior3, dialog, hfsm, tree
from pyruntime.dotnet import DotNetException, float32
from pyruntime.graph import Graph
from pyruntime.registry import scope
from pyruntime.schema.scripts import declared_classes
from unity_bridge.analysis.targets import Targets
from unity_bridge.systems import system_named, system_of
from unity_bridge.systems.hfsm.rules.machine import Machine
from unity_bridge.systems.vars.condition_rules import Conditions

SEEDS = range(int(os.environ.get("EXPLORE_FIRST", "0")), int(os.environ.get("EXPLORE_SAMPLES", "8")))
SYSTEMS = ("hfsm", "tree", "dialog", "graph", "behavior3")
BUDGET = float(os.environ.get("EXPLORE_BUDGET", "0.5"))

TIMES = (0, 0, 1e-9, 1e-3, 1 / 60, 1 / 60, 0.05, 0.1, 0.125, 0.25, 0.3, 0.5, 1, 7, 1e6, 9e37)
FLOATS = (0.0, -0.0, 0.1, 0.25, 0.3, 0.5, 1.0, -1.0, 2.0, 5.0, 10.0, 1e-45, 3e9, -3e9, math.inf, -math.inf, math.nan)


@pytest.fixture(autouse=True)
def isolated():
    with scope(inherit=False):
        yield


def any_value(random, like):
    if isinstance(like, bool):
        return random.random() < 0.5
    if isinstance(like, int):
        return random.choice((0, 1, 2, 3, -1, -2, 5, 10, 100, 101, 2**31 - 1, -(2**31)))
    if isinstance(like, float):
        return float32(random.choice(FLOATS) * random.choice((1, 1, 1, 1 + 2**-23, 1 - 2**-24, random.random())))
    return random.choice(("", " ", "flag", "count", "speed", "label", "other"))


def declare_own_classes(system):
    """Twins that do little. In play, stubs that do anything take their place."""
    ids = ({"guid": f"{number:032x}", "csharp": f"Own{number}"} for number in range(1, 9))
    bases = {"hfsm": [hfsm.IBaseState, hfsm.IService], "tree": [tree.Task, tree.IService], "dialog": [dialog.Action]}
    for number, base in enumerate(bases.get(system, ())):
        type(base)(f"Own{number}", (base,), {"__module__": __name__}, **next(ids))


def sample(system, seed):
    random = Random(seed)
    if system == "behavior3":
        return behavior3_sample(random)
    if system == "graph" and seed % 2:
        return branching_graph(random)
    if seed % 3 == 2:
        declare_own_classes(system)
    generator = system_named(system).generator()
    classes = {cls: cls.script for cls in sorted(filter(generator.can_use, declared_classes()), key=str)}
    return generator(classes, random).sample().model


def branching_graph(random):
    graph = Graph("Branches")
    numbers, flag = [graph.var("hp", 1.0), graph.var("ammo", 2), graph.var("speed", 0.5)], graph.var("flag", False)

    def condition():
        left = random.choice(numbers)
        left = left * 2.0 - 1.0 if random.random() < 0.2 else left
        right = random.choice(numbers) if random.random() < 0.15 else random.choice((0, 1, 2, 0.5, 5.0, 10))
        return flag if random.random() < 0.2 else random.choice((left > right, left <= right, left == right))

    def step(depth):
        if depth > 3 or random.random() < 0.08 * depth:
            return graph.set(random.choice(numbers), 5) if random.random() < 0.1 else graph.log(random.randrange(99))
        return graph.branch(condition(), step(depth + 1), step(depth + 2))

    graph.start >> step(0) >> step(2)
    graph.assign_file_ids()
    return graph


def behavior3_sample(random):
    nodes = {}

    def add(depth):
        entry = nodes[key := f"n{len(nodes)}"] = {}
        roll = random.random() if depth < 4 else 1
        if roll < 0.45 or not depth:
            name = random.choice(("Sequence", "Priority", "MemSequence", "MemPriority"))
            entry |= {"name": name, "children": [add(depth + 1) for _ in range(random.randint(2, 3))]}
        elif roll < 0.65:
            name = random.choice(("Inverter", "Limiter", "MaxTime", "Repeater", "RepeatUntilFailure"))
            settings = {"maxLoop": random.randint(1, 3), "maxTime": random.choice((50, 300))}
            entry |= {"name": name, "child": add(depth + 1), "properties": settings}
        else:
            name = random.choice(("Succeeder", "Failer", "Runner", "Wait", "Wait", "Own", "Own", "Own"))
            entry |= {"name": name, "properties": {"milliseconds": random.choice((0, 100, 400))}}
        entry |= {"id": key, "title": entry["name"]}
        return key

    return behavior3.Document({"scope": "tree", "id": "main", "title": "Main", "root": add(0), "nodes": nodes})


def settable(model):
    values = model.bound_variables().items() if model.system != "behavior3" else ()
    return {name: value.value for name, value in values if value.value is not None}


def play(model, seed, fixed=()):
    """The trace of a game that does anything but call `play`, with classes of its own that do anything too."""
    random, variables = Random(seed), settable(model)

    def own_code(run):
        for name in variables if random.random() < 0.2 else ():
            run[name] = any_value(random, variables[name])
        if hasattr(run, "ratio"):
            run.ratio = random.random()
        return random.choice(("running", "running", "success", "failure", "error"))

    own = {"*"} if model.system == "behavior3" else {type(each) for each in model.owned_objects()}
    stubs = {each: own_code for each in own if each == "*" or each.__module__ == __name__}
    try:
        agent = system_of(model).plan(model, stubs=stubs).record(seed=seed, max_calls=10_000)
    except DotNetException:
        return None
    restlessness = random.choice((0.02, 0.2, 0.7))
    try:
        for _ in range(1 if model.system == "graph" else 150):
            for name in sorted(variables.keys() - fixed):
                if random.random() < restlessness:
                    agent[name] = any_value(random, variables[name])
                elif model.system in ("hfsm", "tree") and random.random() < 0.02:
                    agent.set_trigger(name)
            if model.system == "dialog":
                take_turn(agent, model, random)
                continue
            if model.system in ("hfsm", "tree") and random.random() < 0.02:
                agent.restart()
            agent.update(random.choice(TIMES[:-1] if model.system == "behavior3" else TIMES))
    except (DotNetException, ub.LimitError):
        pass
    return agent.trace


def take_turn(speaker, model, random):
    texts = [choice.text for each in model.owned_objects() if type(each) is dialog.Input for choice in each.options]
    answers = random.choices([None, *texts], k=4)
    option = random.choice([None, None, "all", *speaker.eligible()])
    speaker.step(*answers, option=option, cancel_at_wait=random.choice((None, None, None, 0, 1, 2)))


def plays(model, fixed=()):
    count = 150 if model.system == "graph" else 12
    return filter(None, (play(model, seed, fixed) for seed in range(count)))


def some_of(model, seed):
    return [
        name for number, name in enumerate(settable(model)) if seed % 4 > 1 and Random(seed + number).random() < 0.6
    ]


def replay(model, scenario):
    return ub.run(model, json.loads(json.dumps(scenario, allow_nan=False)))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("system", SYSTEMS)
def test_what_play_reaches_is_never_unreachable_and_every_scenario_replays(system, seed):
    model = sample(system, seed)
    fixed, targets = some_of(model, seed), Targets(model)
    found = ub.explore(model, fixed=fixed, budget=BUDGET)
    traces = list(plays(model, fixed))
    played = {hit for trace in traces for hit in targets.hits(trace.events)}

    assert not [each for each in found.with_verdict("unreachable") if each.id in played]
    for each in found.with_verdict("reached"):
        assert each.id in targets.hits(replay(model, each.scenario).events)
        assert not [step for step in (each.scenario, *each.scenario["scenario"]) if step.get("set", {}).keys() & fixed]
    for problem in found.problems:
        assert bool(replay(model, problem.scenario).error) == (problem.kind == "throws")
        if problem.kind == "no-way-out":
            assert not any(map(partial(leaves, problem.elements[0]), traces))
    if system == "hfsm":
        machine = Machine(model, Conditions(model))
        dead = [*machine.unreachable, *(info.transition for info in machine.transitions if info.dead)]
        assert not {each.element_id for each in dead} & {*played, *(each.id for each in found.with_verdict("reached"))}


def leaves(state, trace):
    """Whether a frame without a restart takes the machine out of this innermost state."""
    for before, after in zip(trace.history, trace.history[1:], strict=False):
        is_restarted = any(subject.parent is None for _, subject in after.subjects("enter"))
        if before.active and before.active[-1].element_id == state and not is_restarted:  # noqa: SIM102
            if after.active != before.active:
                return True
    return False


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("system", SYSTEMS)
def test_play_never_breaks_a_rule_that_holds(system, seed):
    model, random = sample(system, seed), Random(seed)
    fixed, variables = some_of(model, seed + 2), settable(model)
    title = random.choice([each.label for each in ub.describe(model).elements if each.kind != "variable"])
    name = random.choice([*variables] or [None])
    value = name and any_value(random, variables[name])

    def rule(agent):
        return (system == "graph" or title in agent.active) and (name is None or agent[name] == value)

    (result,) = ub.explore(model, fixed=fixed, never=rule, budget=BUDGET).rules

    def breaks(frame):
        return (system == "graph" or title in frame.titles) and (name is None or frame.values[name] == value)

    if result.verdict == "broken":
        assert breaks(replay(model, result.scenario).history[-1])
    elif result.verdict == "holds":
        assert not any(breaks(frame) for trace in plays(model, fixed) for frame in trace.history)


def change_a_setting(model, random):
    if model.system == "behavior3":
        spec = random.choice(list(model.tree().nodes.values()))
        swaps = {"Sequence": "MemSequence", "Priority": "MemPriority", "Failer": "Runner", "Repeater": "Limiter"}
        spec.data["name"] = swaps.get(spec.name, spec.name)
        spec.data["properties"] = {"maxLoop": 2, "maxTime": 120, "milliseconds": 120}
        return
    fields = [(part, field.name) for part in model.owned_objects() for field in part.settings() if field.name != "name"]
    part, name = random.choice([each for each in fields if type(getattr(*each)) in (bool, int, float)])
    old = getattr(part, name)
    setattr(part, name, not old if isinstance(old, bool) else type(old)(random.choice((0, 1, 2))))


def outward(model, trace):
    """What a game sees of a run."""
    if model.system == "behavior3":
        leaves = {spec.id for spec in model.tree().nodes.values() if not spec.links}
        results = [event for event in trace.events if event.kind == "result" and event.element in leaves]
        return results, trace.statuses
    if model.system == "tree":
        return [([node.file_id for node in each.active if not node.children], each.status) for each in trace.frames]
    if model.system == "dialog":
        return [(turn.calls, turn.values) for turn in trace.steps]
    return [(frame.titles, frame.values) for frame in trace.history], trace.log


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("system", SYSTEMS)
def test_versions_with_no_difference_play_alike(system, seed):
    old = sample(system, seed)
    new = behavior3.Document(json.loads(json.dumps(old.data))) if system == "behavior3" else old.copy()
    change_a_setting(new, Random(seed))
    result = ub.diff_behaviour(old, new, budget=BUDGET)

    if result.verdict == "different":
        before, after = replay(old, result.old_scenario), replay(new, result.scenario)
        assert repr((before.to_dict(), before.events)) != repr((after.to_dict(), after.events))
    elif result.verdict == "same":
        for before, after in zip(plays(old), plays(new), strict=True):
            assert repr(outward(old, before)) == repr(outward(new, after))
