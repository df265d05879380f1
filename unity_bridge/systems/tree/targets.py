"""What to cover in a tree: its tasks, and each result that they can give."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pyruntime import tree as trees
from pyruntime.schema.scripts import is_built_in
from pyruntime.tree import FAILED, RUNNING, SUCCESS, Composite, ICondition, IService, Node, State, Task, Timeout
from pyruntime.tree.model import STATES
from pyruntime.tree.state import RESULTS
from unity_bridge.structure.returns import returned_results
from unity_bridge.structure.targets import Criteria, Target, element_target, result_targets

if TYPE_CHECKING:
    from unity_bridge.project.csharp.scripts import Lineage


class TreeCriteria(Criteria):
    def targets(self) -> Iterator[Target]:
        elements = [element for element in self.structure.elements if element.kind == "task"]
        results: dict[Node | None, set[State]] = {None: set()}
        for node in (element.source for element in reversed(elements)):
            results[node] = self._of_node(node, [results.get(child, set(State)) for child in node.children])
        for element in elements:
            yield (owner := element_target(element, "task", "never ran"))
            yield from result_targets(owner, [RESULTS.get(state, "") for state in results[element.source]])

    def _of_node(self, node: Node, children: list[set[State]]) -> set[State]:
        results = self._of_task(node.task, children) if node.task else {RUNNING}
        if RUNNING in results:
            for service in filter(None, node.services):
                results = results | self._of_service(service)
        return results

    def _of_service(self, service: IService) -> set[State]:
        if service.unknown or not is_built_in(type(service)):
            return self._of_own_class(service)
        return {FAILED} if type(service) is Timeout else set()

    def _of_task(self, task: Task, children: list[set[State]]) -> set[State]:
        if task.unknown or not is_built_in(type(task)):
            return self._of_own_class(task)
        match task:
            case Composite():
                return _of_composite(task, children) if children else set()
            case trees.Wait(time=time):
                return {SUCCESS} if time <= 0 else {SUCCESS, RUNNING}
            case trees.Fail():
                return {FAILED}
            case trees.CheckProbability(probability=probability) if not 0 < probability < 1:
                return {SUCCESS if probability >= 1 else FAILED}
            case trees.CheckBool() | trees.CheckProbability():
                return {SUCCESS, FAILED}
            case ICondition():
                return {SUCCESS}
        return {RUNNING}

    def _of_own_class(self, part: Task | IService) -> set[State]:
        """What its C# returns or, without that source, its Python twin. All results, where neither spells them out."""
        scripts = self.project.scripts if self.project else None
        if scripts and (declaration := scripts.by_guid(part.script.guid)):
            return _of_csharp(scripts.lineage(declaration))
        if part.unknown:
            return set(State)
        hook = getattr(type(part), "tick" if isinstance(part, IService) else "update")
        if hook is ICondition.update:
            hook = getattr(type(part), "check")  # noqa: B009 - only mypy doubts that it is there
        results = returned_results(hook)
        return set(State) if results is None else {STATES[result] for result in results}


def _of_csharp(lineage: "Lineage") -> set[State]:
    from unity_bridge.project.csharp.returns import INHERITED, returned_members

    def returned(hook: str, inherited: set[State]) -> set[State]:
        known = {INHERITED: inherited} | {state.label: {state} for state in State}
        return set[State]().union(*(known.get(name, State) for name in returned_members(lineage, hook, "State")))

    if lineage.root is IService:
        return returned("tick", {RUNNING})
    if lineage.root is ICondition:
        return returned("update", returned("check", {SUCCESS}))
    return returned("update", {RUNNING} if lineage.root is Task else set(State))


def _of_composite(task: Composite, children: list[set[State]]) -> set[State]:
    first = children[0]
    match task:
        case trees.Sequence() | trees.Selector():
            onward = SUCCESS if isinstance(task, trees.Sequence) else FAILED
            results = first
            for child in children[1:]:
                if onward in results:
                    results = results - {onward} | {RUNNING} | child
            return results
        case trees.Random():
            return set[State]().union(*children)
        case trees.Repeat():
            return {state if task.stops_on(state) else RUNNING for state in first}
        case trees.Invert():
            return {{SUCCESS: FAILED, FAILED: SUCCESS}.get(state, state) for state in first}
        case trees.Convert():
            return {task.to_state if state == task.from_state else state for state in first}
    return first
