"""What to cover in a Behavior3 file: its nodes, and each result that they can give."""

from collections.abc import Iterator

from pyruntime.behavior3 import CONDITION, FAILURE, RUNNING, SUCCESS, NodeSpec, Status
from pyruntime.behavior3.nodes import declared
from unity_bridge.structure.returns import returned_results
from unity_bridge.structure.targets import Criteria, Target, element_target, result_targets
from unity_bridge.systems.behavior3.rules.outcomes import of_built_in
from unity_bridge.systems.behavior3.rules.survey import Survey, at_node

_ANY = {SUCCESS, FAILURE, RUNNING}


class TickCriteria(Criteria):
    def targets(self) -> Iterator[Target]:
        results = self._results()
        for element in self.structure.elements:
            if element.kind == "node":
                owner = element_target(element, "node", "never ran", event="enter")
                yield (owner := owner._replace(place=at_node(element.source)))
                yield from result_targets(owner, results.get(element.id, ()))

    def _results(self) -> dict[str, list[str]]:
        survey, statuses = Survey(self.model), dict[NodeSpec | None, set[Status]]()
        for node in survey.connected:
            below = [statuses.get(far, _ANY) for far in survey.below[node]]
            statuses[node] = of_built_in(node, below) if node.built_in else below[0] if node.subtree else _of_own(node)
        return {node.element_id: [status.name.lower() for status in own] for node, own in statuses.items() if node}


def _of_own(node: NodeSpec) -> set[Status]:
    if (cls := declared.get(node.name)) and (results := returned_results(cls.tick)) is not None:
        return {Status[result.upper()] for result in results}
    return {SUCCESS, FAILURE} if node.category == CONDITION else _ANY
