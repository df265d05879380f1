"""Where the project's own C# classes are certain to look up a variable of their asset by its name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from unity_bridge.project.csharp.scripts import Scripts
from unity_bridge.project.csharp.syntax import ancestors, descendants, parts, read_source, syntax_tree, type_name

_LOOKUP = re.compile(r"(.+?)\??\.(findRuntimeValue|GetRuntimeValue|SetTrigger|[GgSs]et(?:Bool|Int|Float|String))")
_RUNTIME_STEP = r"runtime(?:Values|Graph|Tree|Node|Task|Parent|\w+Data)|GetRuntimeValues\(\)"
_RUNTIME_CHAIN = re.compile(rf"(\w+)(?:\??\.(?:{_RUNTIME_STEP}))*")
_RUNTIME_DATA = re.compile(r"(?:[\w.]+\.)?(?:Runtime\w*Data|IDialogContext)")


class Lookup(NamedTuple):
    """A call such as `values.GetInt(stat)` on the variables of the caller's own run."""

    call: Node
    method: str
    name: Node
    """Its first argument."""


def own_lookups(body: Node) -> Iterator[Lookup]:
    """In the order in which their arguments are complete, so an inner call comes first."""
    lists = (node for node in descendants(body) if node.type == "argument_list" and parts(node))
    for arguments in sorted(lists, key=lambda node: node.end_byte):
        name = next(reversed(parts(parts(arguments)[0])), None)
        if name and arguments.parent and (call := _lookup_of(name)) and _is_own_run(call[1], name):
            yield Lookup(arguments.parent, call[2], name)


def variable_fields(scripts: Scripts, guid: str) -> dict[str, bool]:
    """Tells, for each string field of a script, whether it names a variable. Unclear fields are left out.

    True if the script looks the field up among its own run's variables, and otherwise only logs or sets it. False if it
    gives the field to a getter or setter of something else, such as Unity's Animator or PlayerPrefs.
    """
    if not (declaration := scripts.by_guid(guid)):
        return {}
    classes = scripts.lineage(declaration).parts()
    roots = [syntax_tree(read_source(path).encode()) for path in {part.path for part in classes}]
    names = [node for root in roots for node in descendants(root) if node.type == "identifier"]
    verdicts: dict[str, bool] = {}
    for member in (member for part in classes for member in part.members if member.type == "string"):
        mentions = [_with_this(node) for node in names if type_name(node) == member.name]
        receivers = {node: call[1] for node in mentions if (call := _lookup_of(node))}
        own = [node for node, receiver in receivers.items() if _is_own_run(receiver, node)]
        if own and all(node in own or _is_harmless(node) for node in mentions):
            verdicts |= dict.fromkeys((member.name, *member.former_names), True)
        elif any(node not in own and "runtime" not in receiver for node, receiver in receivers.items()):
            verdicts[member.name] = False
    return verdicts


def _lookup_of(name: Node) -> re.Match[str] | None:
    """The receiver and the method, if the name is the first argument of a call such as `values.GetInt`."""
    above = list(ancestors(name))
    if [node.type for node in above[:3]] != ["argument", "argument_list", "invocation_expression"]:
        return None
    call = _LOOKUP.fullmatch(type_name(above[2].child_by_field_name("function")))
    return call if parts(above[1])[0] == above[0] else None


def _is_own_run(expression: str, place: Node) -> bool:
    """Whether the expression starts from the method's runtime data parameter, or from a local set once to that."""
    if not (method := next((node for node in ancestors(place) if node.type == "method_declaration"), None)):
        return False
    meanings: dict[str, list[str]] = {}
    for node in descendants(method):
        if node.type == "parameter":
            meaning = "" if _is_runtime_data(node) else "?"
            meanings.setdefault(type_name(node.child_by_field_name("name")), []).append(meaning)
        elif node.type in ("variable_declarator", "assignment_expression"):
            meanings.setdefault(type_name(parts(node)[0]), []).append(type_name(parts(node)[-1]))
    while (chain := _RUNTIME_CHAIN.fullmatch(expression)) and len(given := meanings.pop(chain[1], [])) == 1:
        if not (expression := given[0]):
            return True
    return False


def _is_runtime_data(parameter: Node) -> bool:
    """Whether its type is one such as `RuntimeStateData` or `IDialogContext`, or derives from one in the same file."""
    name, root = type_name(parameter.child_by_field_name("type")), list(ancestors(parameter))[-1]
    lists = (node for node in descendants(root) if node.type == "base_list")
    own = (node for node in lists if node.parent and type_name(node.parent.child_by_field_name("name")) == name)
    return any(map(_RUNTIME_DATA.fullmatch, [name, *(type_name(base) for node in own for base in parts(node))]))


def _is_harmless(name: Node) -> bool:
    """Whether it only declares the field, assigns to it, or puts it in a log."""
    above = list(ancestors(name))
    if above[0].type == "variable_declarator" and parts(above[0])[0] == name:
        return above[2].type == "field_declaration"
    if above[0].type == "assignment_expression" and parts(above[0])[0] == name:
        return type_name(above[0].child_by_field_name("operator")) == "="
    call = next((node for node in above if node.type == "invocation_expression"), None)
    called = type_name(call.child_by_field_name("function")) if call else ""
    return called.removeprefix("UnityEngine.").startswith("Debug.Log")


def _with_this(name: Node) -> Node:
    return name.parent if name.parent and type_name(name.parent) == f"this.{type_name(name)}" else name
