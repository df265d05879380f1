"""Which results tasks and services can give. The rules and coverage both build on this."""

from collections.abc import Set
from typing import TYPE_CHECKING

from pyruntime import tree as trees
from pyruntime.tree import FAILED, RUNNING, SUCCESS, Composite, ICondition, IService, Node, State, Task
from unity_bridge.systems.vars.checks import is_predictable

if TYPE_CHECKING:
    from unity_bridge.project.csharp.scripts import Lineage

ANY_RESULT = frozenset(State)
_RESULTS: dict[type, set[State]] = {
    type(None): {RUNNING},
    Task: {RUNNING},
    trees.Wait: {RUNNING, SUCCESS},
    trees.Fail: {FAILED},
    trees.ICondition: {SUCCESS},
    trees.CheckBool: {SUCCESS, FAILED},
    trees.CheckProbability: {SUCCESS, FAILED},
    IService: set(),
    trees.Timeout: {FAILED},
}


def results_of_class(part: Task | IService | None) -> frozenset[State]:
    """Returns the results that a leaf task or a service can give. A user's own class can give any."""
    return frozenset(_RESULTS.get(type(part), ANY_RESULT)) if is_predictable(part) else ANY_RESULT


def results_of_csharp(lineage: "Lineage") -> set[State]:
    """Returns the results that the source of a user's own task or service allows."""
    from unity_bridge.project.csharp.returns import INHERITED, returned_members

    def returned(hook: str, inherited: set[State]) -> set[State]:
        known = {INHERITED: inherited} | {state.label: {state} for state in State}
        return set[State]().union(*(known.get(name, State) for name in returned_members(lineage, hook, "State")))

    if lineage.root is IService:
        return returned("tick", {RUNNING})
    if lineage.root is ICondition:
        return returned("update", returned("check", {SUCCESS}))
    return returned("update", {RUNNING} if lineage.root is Task else set(State))


def live_count(node: Node, children: list[Set[State]]) -> int:
    """How many of a node's children can run, given the results that each can give."""
    if node.task and node.task.runs_first_child_only:
        return 1
    if type(node.task) not in (trees.Sequence, trees.Selector):
        return len(children)
    onward = SUCCESS if type(node.task) is trees.Sequence else FAILED
    return next((count for count, results in enumerate(children, 1) if onward not in results), len(children))


def composite_results(node: Node, children: list[Set[State]]) -> frozenset[State]:
    """The results of a built-in composite, given those that each child can give."""
    return frozenset(
        RUNNING if (passed := passed_on(node, index, result)) is None else passed
        for index, results in enumerate(children[: live_count(node, children)])
        for result in results
    )


def passed_on(parent: Node, index: int, result: State) -> State | None:
    """Returns a built-in composite's result for a child's result. None if it ends the child and continues."""
    task, is_last = parent.task, index == len(parent.children) - 1
    if isinstance(task, trees.Convert):
        return task.to_state if result == task.from_state else result
    if result is RUNNING or type(task) in (Composite, trees.Random):
        return result
    if isinstance(task, trees.Repeat):
        return result if task.stops_on(result) else None
    if isinstance(task, trees.Invert):
        return SUCCESS if result is FAILED else FAILED
    onward, otherwise = (SUCCESS, FAILED) if isinstance(task, trees.Sequence) else (FAILED, SUCCESS)
    return otherwise if result is not onward else onward if is_last else None
