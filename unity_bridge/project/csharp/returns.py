"""Which members of an enum a C# method can return, as far as its `return` statements spell them out."""

from collections.abc import Iterator

from tree_sitter import Node

from unity_bridge.project.csharp.scripts import Lineage
from unity_bridge.project.csharp.syntax import parts, type_name

INHERITED = "base"
"""Stands for what the method returns in the first base class whose source the project lacks."""
COMPUTED = "?"
"""Stands for any expression that is not understood."""

_FUNCTIONS = ("lambda_expression", "anonymous_method_expression", "local_function_statement")


def returned_members(lineage: Lineage, method: str, enum: str) -> set[str]:
    """Follows calls of the class's own methods, and those of its bases."""
    found: set[str] = set()
    calls = [(method, 0)]
    for name, lowest in calls:
        depth, bodies = _implementation(lineage, name, lowest)
        if not bodies:
            found.add(INHERITED if name == method else COMPUTED)
        for value in (value for body in bodies for value in _returned(body)):
            is_call = value.type == "invocation_expression"
            owner, _, member = type_name(parts(value)[0] if is_call else value).rpartition(".")
            if is_call and owner in ("", "this", "base"):
                if (call := (member, depth + 1 if owner == "base" else 0)) not in calls:
                    calls.append(call)
            else:
                found.add(member if not is_call and owner.rpartition(".")[2] == enum else COMPUTED)
    return found


def _implementation(lineage: Lineage, name: str, lowest: int) -> tuple[int, list[Node]]:
    """The first class from the depth `lowest` on that has such methods: its depth, and their bodies."""
    for depth, declarations in enumerate(lineage.classes[lowest:], lowest):
        methods = (method for part in declarations for method in part.methods if method.name == name)
        if bodies := [method.body for method in methods if method.body]:
            return depth, bodies
    return 0, []


def _returned(body: Node) -> Iterator[Node]:
    pending = [body]
    for node in pending:
        if node.type in ("return_statement", "arrow_expression_clause") or node.has_error:
            yield from _alternatives(parts(node)[:1] if not node.has_error else [node])
        elif node.type not in _FUNCTIONS:
            pending += parts(node)


def _alternatives(pending: list[Node]) -> Iterator[Node]:
    for node in pending:
        match node.type:
            case "parenthesized_expression":
                pending += parts(node)
            case "conditional_expression":
                pending += parts(node)[1:]
            case "switch_expression":
                pending += [parts(arm)[-1] for arm in parts(node) if arm.type == "switch_expression_arm"]
            case "throw_expression":
                pass
            case _:
                yield node
