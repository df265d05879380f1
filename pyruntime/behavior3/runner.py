"""Ticks a tree through a scenario, and records every hook."""

from copy import copy, deepcopy

from pyruntime.behavior3.document import Document
from pyruntime.behavior3.errors import BrokenLinkError, LoadError
from pyruntime.behavior3.nodes import BaseNode
from pyruntime.behavior3.scenario import Inputs, Step
from pyruntime.behavior3.status import RUNNING, Status
from pyruntime.behavior3.stubs import stubbed
from pyruntime.behavior3.tick import Hook
from pyruntime.behavior3.trace import Agent, Behavior3Trace, TickRecord
from pyruntime.behavior3.tree import BehaviorTree
from pyruntime.blackboard import Blackboard
from pyruntime.dotnet import StackOverflowException
from pyruntime.running import RunOptions, Scenario, Thrown, error_location


def run(model: Document | BehaviorTree, scenario: Scenario, options: RunOptions) -> Behavior3Trace:
    """`options.host` is the target of every tick, and `options.blackboard` is that of the first agent."""
    inputs = Inputs(scenario)
    if inputs.tree is not None and isinstance(model, Document):
        with error_location(scenario, "tree"):
            model.tree(inputs.tree)
    if "load_error" in scenario:  # The game that this was recorded from had no class to supply either.
        options = options._replace(missing_scripts="null")
    try:
        tree = _private_tree(model, inputs.tree, options)
    except LoadError as refusal:
        trace = Behavior3Trace(error=Thrown("LoadError", "load", detail=f"{refusal.message}\n  help: {refusal.help}"))
        trace.load_error = refusal.message
        return trace
    ticks: list[TickRecord] = []
    blackboards: dict[Agent, Blackboard] = {}
    error = None
    try:
        for step in inputs.steps:
            if step.agent not in blackboards:
                blackboards[step.agent] = (None if blackboards else options.blackboard) or Blackboard()
                blackboards[step.agent].memory().update(deepcopy(inputs.set))
            ticks.append(_recorded_tick(tree, step, options.host, blackboards[step.agent]))
            if inputs.until_finished and ticks[-1].status is not RUNNING:
                break
    except BrokenLinkError as thrown:
        error = Thrown("TypeError", "tick", len(ticks), thrown.message)
    except StackOverflowException as thrown:
        error = Thrown(type(thrown).__name__, "tick", len(ticks), str(thrown))
    return Behavior3Trace(ticks, {node.id: node for node in tree.nodes()}, blackboards, error)


def _private_tree(model: Document | BehaviorTree, title_or_id: str | None, options: RunOptions) -> BehaviorTree:
    if isinstance(model, Document):
        tree = model.build(title_or_id, stubs=options.stubs, missing_scripts=options.missing_scripts)
    else:
        tree = copy(model)
        if options.stubs:
            tree.root = next(iter(stubbed(model.nodes(), options.stubs)), None)
    tree.max_calls = options.max_calls
    return tree


def _recorded_tick(tree: BehaviorTree, step: Step, target: object, blackboard: Blackboard) -> TickRecord:
    # Flat lists until the tick has ended: one that never does then meets its limit sooner, and in far less memory.
    hooks: list[Hook] = []
    ids: list[str] = []
    statuses: list[Status] = []

    def watch(hook: Hook, node: BaseNode, status: Status | None) -> None:
        hooks.append(hook)
        ids.append(node.id)
        if status:
            statuses.append(status)

    tree.watcher, tree.clock = watch, lambda: step.time_ms
    if step.set:
        blackboard.memory().update(deepcopy(step.set))
    status = tree.tick(target, blackboard)
    events = list(zip(hooks, ids, strict=True))
    results = list(zip([node_id for hook, node_id in events if hook == "exit"], statuses, strict=True))
    open_nodes = [node.id for node in blackboard.get("openNodes", tree.id)]
    return TickRecord(
        step.agent, step.time_ms, status, events, results, open_nodes, blackboard.get("nodeCount", tree.id)
    )
