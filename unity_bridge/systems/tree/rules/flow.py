"""Which results each node of a tree can give, and what its parent does with them."""

from typing import TypeVar

from pyruntime.tree import (
    FAILED,
    RUNNING,
    SUCCESS,
    CheckBool,
    CheckProbability,
    Composite,
    Convert,
    Fail,
    ICondition,
    Invert,
    IService,
    Node,
    Random,
    Repeat,
    Selector,
    Sequence,
    State,
    Task,
    Timeout,
    Tree,
    Wait,
)
from unity_bridge.structure.rules import analysis
from unity_bridge.systems.vars.checks import is_predictable

TaskT = TypeVar("TaskT", bound=Task)

_ANY_RESULT = frozenset(State)
_RESULTS: dict[type, set[State]] = {
    type(None): {RUNNING},
    Task: {RUNNING},
    Wait: {RUNNING, SUCCESS},
    Fail: {FAILED},
    ICondition: {SUCCESS},
    CheckBool: {SUCCESS, FAILED},
    CheckProbability: {SUCCESS, FAILED},
    IService: set(),
    Timeout: {FAILED},
}


@analysis
class Flow:
    """The results that each node can give. A user's own task or service is assumed to be able to do anything."""

    def __init__(self, tree: Tree) -> None:
        self.parents = {node: parent for node, parent in tree.parents().items() if not node.unknown}
        listed = [(node, service) for node in self.parents for service in node.services if service]
        self.services = [(node, service) for node, service in listed if not service.external_ref]
        self.timeouts = [(node, service) for node, service in self.services if type(service) is Timeout]
        self.task_results: dict[Node, frozenset[State]] = {}
        self.results: dict[Node | None, frozenset[State]] = {}
        self.live_counts: dict[Node, int] = {}
        """How many of a node's children can run."""
        for node in reversed(self.parents):
            self.live_counts[node] = self._live_count(node)
            results = self.task_results[node] = self._task_results(node)
            stops = [_own_results(service) for service in node.services if service] if RUNNING in results else []
            self.results[node] = results.union(*stops)
        self.acted_on: dict[Node, set[State]] = {tree.root: set()} if tree.root else {}
        """For each node that can run, the results that make some ancestor end it."""
        queue = list(self.acted_on)
        for node in queue:
            for index, child in enumerate(node.children[: self.live_counts.get(node, 0)]):
                if child and child not in self.acted_on:
                    self.acted_on[child] = self._acted_on(node, index)
                    queue.append(child)

    def tasks(self, *classes: type[TaskT]) -> list[tuple[Node, TaskT]]:
        """The nodes whose task is of one of these classes, each with its task."""
        return [(node, node.task) for node in self.parents if isinstance(node.task, classes)]

    def _live_count(self, node: Node) -> int:
        if node.task and node.task.runs_first_child_only:
            return 1
        if type(node.task) not in (Sequence, Selector):
            return len(node.children)
        onward = SUCCESS if type(node.task) is Sequence else FAILED
        stoppers = (
            at for at, child in enumerate(node.children, 1) if onward not in self.results.get(child, _ANY_RESULT)
        )
        return next(stoppers, len(node.children))

    def _task_results(self, node: Node) -> frozenset[State]:
        if not (isinstance(node.task, Composite) and is_predictable(node.task) and node.children):
            return _own_results(node.task)
        return frozenset(
            RUNNING if (passed := _passed_on(node, index, result)) is None else passed
            for index, child in enumerate(node.children[: self.live_counts[node]])
            for result in self.results.get(child, _ANY_RESULT)
        )

    def _acted_on(self, parent: Node, index: int) -> set[State]:
        if not is_predictable(parent.task):
            return set(State)
        return {result for result in State if _passed_on(parent, index, result) in (None, *self.acted_on[parent])}


def _own_results(part: Task | IService | None) -> frozenset[State]:
    return frozenset(_RESULTS.get(type(part), _ANY_RESULT)) if is_predictable(part) else _ANY_RESULT


def _passed_on(parent: Node, index: int, result: State) -> State | None:
    """What a built-in composite makes of a child's result. None if it ends the child and goes on."""
    task, is_last = parent.task, index == len(parent.children) - 1
    if isinstance(task, Convert):
        return task.to_state if result == task.from_state else result
    if result is RUNNING or type(task) in (Composite, Random):
        return result
    if isinstance(task, Repeat):
        return result if task.stops_on(result) else None
    if isinstance(task, Invert):
        return SUCCESS if result is FAILED else FAILED
    onward, otherwise = (SUCCESS, FAILED) if isinstance(task, Sequence) else (FAILED, SUCCESS)
    return otherwise if result is not onward else onward if is_last else None
