"""Which results each node of a tree can give, and what its parent does with them."""

from collections.abc import Callable, Set
from copy import copy
from typing import TypeVar

from pyruntime.tree import RUNNING, IService, Node, State, Task, Timeout, Tree
from unity_bridge.project.project import Project
from unity_bridge.structure.rules import analysis
from unity_bridge.systems.tree.results import (
    ANY_RESULT,
    composite_results,
    live_count,
    passed_on,
    results_of_class,
    results_of_csharp,
)
from unity_bridge.systems.vars.checks import is_predictable

TaskT = TypeVar("TaskT", bound=Task)


@analysis
class TreeFlow:
    """The results that each node can give. A user's own task or service is assumed to be able to do anything."""

    def __init__(self, tree: Tree) -> None:
        self.parents = {node: parent for node, parent in tree.parents().items() if not node.unknown}
        listed = [(node, service) for node in self.parents for service in node.services if service]
        self.services = [(node, service) for node, service in listed if not service.external_ref]
        self.timeouts = [(node, service) for node, service in self.services if type(service) is Timeout]
        self._find_results(results_of_class)
        self.acted_on: dict[Node, set[State]] = {tree.root: set()} if tree.root else {}
        """For each node that can run, the results that make some ancestor end it."""
        queue = list(self.acted_on)
        for node in queue:
            for index, child in enumerate(node.children[: self.live_counts.get(node, 0)]):
                if child and child not in self.acted_on:
                    self.acted_on[child] = self._acted_on(node, index)
                    queue.append(child)

    def narrowed_by(self, project: Project) -> "TreeFlow":
        """A copy in which a user's own class gives only the results that its C# allows."""

        def results_of(part: Task | IService | None) -> frozenset[State]:
            if part and not is_predictable(part) and (declaration := project.scripts.by_guid(part.script.guid)):
                return frozenset(results_of_csharp(project.scripts.lineage(declaration)))
            return results_of_class(part)

        narrowed = copy(self)
        narrowed._find_results(results_of)
        return narrowed

    def _find_results(self, results_of: Callable[[Task | IService | None], frozenset[State]]) -> None:
        self.task_results: dict[Node, frozenset[State]] = {}
        self.results: dict[Node | None, frozenset[State]] = {}
        self.live_counts: dict[Node, int] = {}
        """How many of a node's children can run."""
        for node in reversed(self.parents):
            children: list[Set[State]] = [self.results.get(child, ANY_RESULT) for child in node.children]
            self.live_counts[node] = live_count(node, children)
            is_known = children and is_predictable(node.task)
            results = composite_results(node, children) if is_known else results_of(node.task)
            self.task_results[node] = results
            stops = [results_of(service) for service in node.services if service] if RUNNING in results else []
            self.results[node] = results.union(*stops)

    def tasks(self, *classes: type[TaskT]) -> list[tuple[Node, TaskT]]:
        """The nodes whose task is of one of these classes, each with its task."""
        return [(node, node.task) for node in self.parents if isinstance(node.task, classes)]

    def _acted_on(self, parent: Node, index: int) -> set[State]:
        if not is_predictable(parent.task):
            return set(State)
        return {result for result in State if passed_on(parent, index, result) in (None, *self.acted_on[parent])}
