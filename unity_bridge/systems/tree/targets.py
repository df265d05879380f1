"""What to cover in a tree: its tasks, and each result that they can give."""

from collections.abc import Iterator, Set

from pyruntime.tree import (
    FAILED,
    RUNNING,
    SUCCESS,
    CheckProbability,
    Composite,
    ICondition,
    IService,
    Node,
    State,
    Task,
    Wait,
)
from pyruntime.tree.model import STATES
from pyruntime.tree.state import RESULTS
from unity_bridge.structure.returns import returned_results
from unity_bridge.structure.targets import Criteria, Target, element_target, result_targets
from unity_bridge.systems.tree.results import composite_results, results_of_class, results_of_csharp
from unity_bridge.systems.vars.checks import is_predictable


class TreeCriteria(Criteria):
    def targets(self) -> Iterator[Target]:
        elements = [element for element in self.structure.elements if element.kind == "task"]
        results: dict[Node | None, Set[State]] = {None: set()}
        for node in (element.source for element in reversed(elements)):
            results[node] = self._of_node(node, [results.get(child, set(State)) for child in node.children])
        for element in elements:
            yield (owner := element_target(element, "task", "never ran"))
            yield from result_targets(owner, [RESULTS.get(state, "") for state in results[element.source]])

    def _of_node(self, node: Node, children: list[Set[State]]) -> Set[State]:
        if isinstance(node.task, Composite) and is_predictable(node.task):
            results: Set[State] = composite_results(node, children)
        else:
            results = self._of_part(node.task)
        for service in filter(None, node.services) if RUNNING in results else ():
            results = results | self._of_part(service)
        return results

    def _of_part(self, part: Task | IService | None) -> Set[State]:
        if part and not is_predictable(part):
            return self._of_own_class(part)
        match part:
            case Wait(time=time) if time <= 0:
                return {SUCCESS}
            case CheckProbability(probability=probability) if not 0 < probability < 1:
                return {SUCCESS if probability >= 1 else FAILED}
        return results_of_class(part)

    def _of_own_class(self, part: Task | IService) -> set[State]:
        """Reads the results from the C# or else the Python twin. If neither shows them, any can occur."""
        scripts = self.project.scripts if self.project else None
        if scripts and (declaration := scripts.by_guid(part.script.guid)):
            return results_of_csharp(scripts.lineage(declaration))
        if part.unknown:
            return set(State)
        hook = getattr(type(part), "tick" if isinstance(part, IService) else "update")
        if hook is ICondition.update:
            hook = getattr(type(part), "check")  # noqa: B009 - only mypy doubts that it is there
        results = returned_results(hook)
        return set(State) if results is None else {STATES[result] for result in results}
