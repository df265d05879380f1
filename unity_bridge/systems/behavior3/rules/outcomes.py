"""Which statuses a node can give. The sets may be too large but never too small, so an endless loop is proved."""

import math

from pyruntime.behavior3 import CONDITION, ERROR, FAILURE, RUNNING, SUCCESS, NodeSpec, Status
from pyruntime.behavior3.builtin import BUILT_IN, Repeating
from pyruntime.behavior3.javascript import to_number
from unity_bridge.systems.behavior3.rules.survey import Survey

_REPEATERS = {name: cls for name, cls in BUILT_IN.items() if issubclass(cls, Repeating)}
SETTINGS = {"Wait": "milliseconds", "MaxTime": "maxTime", "Limiter": "maxLoop", **dict.fromkeys(_REPEATERS, "maxLoop")}

_ANY = set(Status)
_CONSTANT = {"Succeeder": SUCCESS, "Failer": FAILURE, "Runner": RUNNING, "Error": ERROR}
_GOES_ON_AFTER = {"Sequence": SUCCESS, "MemSequence": SUCCESS, "Priority": FAILURE, "MemPriority": FAILURE}
_INVERSE = {SUCCESS: FAILURE, FAILURE: SUCCESS}


def setting(node: NodeSpec) -> float:
    """The one number that a built-in node reads."""
    key = SETTINGS[node.name]
    return to_number(node.properties.get(key, BUILT_IN[node.name].properties.get(key)))


def is_repeater(node: NodeSpec) -> bool:
    return node.name in _REPEATERS and node.built_in


def endless_repeaters(survey: Survey, *, conditions_answer_at_once: bool) -> list[NodeSpec]:
    """The innermost repeaters that loop for ever. Such a node never returns, so no loop above it goes round."""
    unbounded = {node for node in survey.connected if is_repeater(node) and _is_unbounded(node)}
    outcomes: dict[NodeSpec | None, set[Status]] = {}
    endless = []
    for node in survey.connected if unbounded else ():
        below = [outcomes.get(far, _ANY) for far in survey.below[node]]
        if node.built_in:
            outcomes[node] = of_built_in(node, below)
        elif node.subtree:
            outcomes[node] = below[0]
        elif conditions_answer_at_once and node.category == CONDITION:
            outcomes[node] = {SUCCESS, FAILURE}
        if node in unbounded and below and below[0] and not outcomes[node]:
            endless.append(node)
    return endless


def _is_unbounded(node: NodeSpec) -> bool:
    return setting(node) < 0 or setting(node) == math.inf


def of_built_in(node: NodeSpec, below: list[set[Status]]) -> set[Status]:
    name = node.name
    if name in _CONSTANT:
        return {_CONSTANT[name]}
    if name == "Wait":
        return {SUCCESS} if setting(node) < 0 else {SUCCESS, RUNNING}
    if onward := _GOES_ON_AFTER.get(name):
        possible = {onward}
        for child in below:
            if onward in possible:
                possible = possible - {onward} | child
        return possible
    if not below:
        return {ERROR}
    child = below[0]
    match name:
        case "Inverter":
            return {_INVERSE.get(status, status) for status in child}
        case "Limiter":
            return child if setting(node) > 0 else {FAILURE}
        case "MaxTime" if setting(node) < 0:
            return {FAILURE}
        case "MaxTime":
            return child | {FAILURE} if RUNNING in child else child
    if _is_unbounded(node):
        return child.difference(_REPEATERS[name].repeats_after)
    return child if setting(node) > 0 else {_REPEATERS[name].without_a_visit}
