"""How variables and conditions are described."""

from collections.abc import Callable, Sequence
from typing import Any

from pyruntime.vars import Condition, ILayer, Operation, ValueType
from pyruntime.vars.conditions import split
from unity_bridge.structure.elements import Element, Structure
from unity_bridge.structure.looks import WireDirection
from unity_bridge.structure.wording import class_name, literal, with_settings

UNTITLED = ("", "Node")
"""The titles of a node that nobody has named. Unity's editors call every new node "Node"."""
_SIGNS = dict(zip(Operation, ("==", "!=", ">", ">=", "<", "<="), strict=True))


def with_variables(layer: ILayer, kind: str, canvas: WireDirection) -> Structure:
    """A structure that so far holds the asset and its variables."""
    structure, top = Structure(layer.name, kind), layer.element_id
    structure.main = top
    structure.add(Element(top, "asset", None, layer.name, source=layer, lines=[f"{kind} {layer.name}"], canvas=canvas))
    for value in layer.values:
        if value is None:
            structure.remark(top, "(a null entry)", "variables")
            continue
        text = value.type.label + ("" if value.value is None else f" = {literal(value.value)}")
        element = Element(value.element_id, "variable", top, value.name, text, value, [value], holder=(top, "values"))
        structure.add(
            element._replace(lines=[f"{value.name}: {text}"], section="variables", name=f"variable {value.name}")
        )
    return structure


def add_services(structure: Structure, node: Any, node_id: str, node_name: str, word: Callable[[Any], str]) -> None:
    for service in filter(None, node.services):
        pitfalls = [service.pitfall] if getattr(type(service), "pitfall", "") else []
        element = Element(
            service.element_id, "service", node_id, class_name(service), word(service), service, [service]
        )
        structure.add(
            element._replace(holder=(node.element_id, "services"), name=f"service on {node_name}", pitfalls=pitfalls)
        )


def ticking_text(name: str, service: Any) -> str:
    """Describes a service with its settings and its rate: `Scan (range 5) at 2/s`."""
    return f"{with_settings(name, service, but='ticksPerSecond')} at {service.ticks_per_second}/s"


def condition_text(condition: Condition | None) -> str:
    """`speed > 0`, `armed` or `not armed`."""
    if condition is None or condition.value is None:
        return "(no variable)"
    name, operation = condition.value.name, condition.operation
    if condition.value.type == ValueType.BOOL and operation in (Operation.IS, Operation.IS_NOT):
        return name if condition.b_constant == (operation == Operation.IS) else f"not {name}"
    return f"{name} {_SIGNS.get(operation, f'(operation {operation.label})')} {literal(condition.constant)}"


def conditions_text(conditions: Sequence[Condition | None]) -> str:
    """What the runtime makes of the list: `(a or b) and c`. Empty for no conditions."""
    any_of, all_of, ignored = ([condition_text(condition) for condition in part] for part in split(conditions))
    if None in conditions:
        all_of.append("(a null entry)")
    first = f"({' or '.join(any_of)})" if len(any_of) > 1 and all_of else " or ".join(any_of)
    text = " and ".join(filter(None, [first, *all_of]))
    return f"{text} [no effect: or {' or '.join(ignored)}]" if ignored else text
