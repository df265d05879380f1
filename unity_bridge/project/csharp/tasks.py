"""What the graph package would find on a C# task by reflection."""

from typing import Any, NamedTuple

from pyruntime.graph import In, Out, Task
from pyruntime.vars import ValueType
from unity_bridge.project.csharp.constants import NotConstantError
from unity_bridge.project.csharp.scripts import Lineage, Scripts
from unity_bridge.project.csharp.syntax import Declaration, Method

_ARGUMENT_TYPES = {"Title": str, "Type": int, "Order": int}


class TaskScript(NamedTuple):
    declaration: Declaration
    title: str
    ports: tuple[In | Out, ...]
    methods: dict[str, list[Method]]
    """The non-public instance methods, with a base's protected and internal ones. Several of a name are overloads."""
    complete: bool
    """False if a base class was not found, or some of the source could not be understood."""
    unread: str
    """What hides some of its ports, if anything does."""


def read_task(scripts: Scripts, declaration: Declaration) -> TaskScript | None:
    """Reads a task's title, ports and methods. None if the class is known not to be a graph's task."""
    lineage = scripts.lineage(declaration)
    root = lineage.root or Task
    if not issubclass(root, Task):
        return None
    parts = lineage.parts()
    unread = "a syntax error" if any(part.is_broken for part in parts) else ""
    if any(part.has_conditional_ports for part in parts):
        unread = "ports under an #if"
    found: dict[str, list[dict[str, Any]]] = {"Task": [], "Input": [], "Output": []}
    for part in parts:
        for name, arguments, _ in (attribute for attribute in part.attributes if attribute.name in found):
            try:
                found[name].append({key: _argument(key, scripts.value(node, part)) for key, node in arguments.items()})
            except NotConstantError:
                unread = f"an [{name}] whose arguments cannot be worked out"
    if lineage.root is None and not any(found.values()):
        return None
    inherited_title = declaration.short_name if root is Task else root.default_title
    return TaskScript(
        declaration,
        title=found["Task"][0].get("Title", "") if found["Task"] else inherited_title,
        ports=(*_ports(In, found["Input"]), *_ports(Out, found["Output"]), *root.ports),
        methods=_methods(lineage),
        complete=bool(lineage.root) and not unread and not any(part.is_conditional for part in parts),
        unread=unread,
    )


def _argument(key: str, value: Any) -> Any:
    if not isinstance(value, _ARGUMENT_TYPES.get(key, object)):
        raise NotConstantError
    return value


def _ports(side: type[In] | type[Out], attributes: list[dict[str, Any]]) -> list[In | Out]:
    return [
        side(given.get("Title", ""), ValueType(given.get("Type", ValueType.NONE)), given.get("Order", 1))
        for given in attributes
    ]


def _methods(lineage: Lineage) -> dict[str, list[Method]]:
    found: dict[str, list[Method]] = {}
    for depth, parts in enumerate(lineage.classes):
        for method in (method for part in parts for method in part.methods):
            is_inherited = method.modifiers & {"protected", "internal"}
            if not method.modifiers & {"public", "static"} and (depth == 0 or is_inherited):
                overloads = found.setdefault(method.name, [])
                if not any(_replaces(other, method) for other in overloads):
                    overloads.append(method)
    return found


def _replaces(method: Method, inherited: Method) -> bool:
    """Whether a method overrides or hides another. Where the base is generic, their parameters' types differ."""
    overrides = "override" in method.modifiers and inherited.modifiers & {"abstract", "virtual", "override"}
    is_as_long = len(method.parameters) == len(inherited.parameters)
    return bool(overrides and is_as_long) or _signature(method) == _signature(inherited)


def _signature(method: Method) -> list[str]:
    return [parameter.rpartition(".")[2] for parameter in method.parameters]
