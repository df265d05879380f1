"""The variables that a class of the project asks its asset for, and what the C# does if one is not there."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Literal, NamedTuple

from tree_sitter import Node

from pyruntime.schema import Serialized
from unity_bridge.project.csharp.branches import choose_branches
from unity_bridge.project.csharp.constants import NotConstantError
from unity_bridge.project.csharp.hooks import overridden_hooks
from unity_bridge.project.csharp.lookups import Lookup, own_lookups, variable_fields
from unity_bridge.project.csharp.scripts import Lineage, Scripts
from unity_bridge.project.csharp.serialization import serialized_members
from unity_bridge.project.csharp.syntax import Declaration, ancestors, descendants, parts, read_source, type_name

Effect = Literal["throws", "warns", "may cope"]

_EXITS = ("return_statement", "throw_statement", "goto_statement")
# What evaluates all of its parts, and what is only sure to evaluate its first.
_EAGER = frozenset({
    "argument", "argument_list", "arrow_expression_clause", "block", "cast_expression", "expression_statement",
    "local_declaration_statement", "member_access_expression", "parenthesized_expression", "postfix_unary_expression",
    "prefix_unary_expression", "return_statement", "variable_declaration", "variable_declarator",
})  # fmt: skip
_BRANCHING = ("if_statement", "while_statement", "switch_statement", "conditional_expression")


class VariableNeed(NamedTuple):
    keys: tuple[str, ...]
    """The serialized field that holds the variable's name, then its former keys. Empty if the source has the name."""
    name: str | None
    """The name in the source, or the field's default. None if that is not known."""
    effect: Effect
    is_unconditional: bool
    """Whether a hook makes the call each time that it runs."""
    place: str
    """The call's file and line."""

    def name_for(self, entry: Serialized) -> str | None:
        """The variable that this object of the class asks for."""
        return next((text for key in self.keys if (text := entry.saved_text(key)) is not None), self.name)


def variable_needs(scripts: Scripts, guid: str) -> list[VariableNeed]:
    """One for each lookup whose name is certainly a constant or a serialized field."""
    if not (declaration := scripts.by_guid(guid)) or not (lineage := scripts.lineage(declaration)).root:
        return []
    calls = [(*method, lookup) for method in _live_methods(lineage) for lookup in own_lookups(method[1])]
    fields = _name_fields(scripts, guid, lineage) if calls else {}
    guesses_in = cache(lambda path: choose_branches(read_source(path))[1])
    needs = []
    for part, body, is_hook, lookup in calls:
        written, row = type_name(lookup.name).removeprefix("this."), lookup.call.start_point[0]
        keys, name = fields.get(written) or ((), _constant(scripts, lookup.name, part))
        if keys or (name is not None and not _is_local(written, body)):
            effect, is_at_once = _effect(lookup, body)
            if _is_assigned(written, lineage):
                effect, is_at_once = "may cope", False
            is_compiled = not any(guess.first_row <= row <= guess.last_row for guess in guesses_in(part.path))
            is_unconditional = is_hook and is_at_once and is_compiled and _is_always_reached(lookup.call, body)
            needs.append(VariableNeed(keys, name, effect, is_unconditional, f"{part.path.name}:{row + 1}"))
    return needs


def _live_methods(lineage: Lineage) -> Iterator[tuple[Declaration, Node, bool]]:
    """Each body that no override replaces, with its class and whether the package calls it directly."""
    hooks, overridden, called = overridden_hooks(lineage), set[str](), set[str]()
    for declarations in lineage.classes:
        methods = [(part, method, method.body) for part in declarations for method in part.methods if method.body]
        for part, method, body in methods:
            if method.name not in overridden or f"base.{method.name}" in called:
                yield part, body, "override" in method.modifiers and method.name in hooks.keys() - overridden
                called |= {type_name(node) for node in descendants(body) if node.type == "member_access_expression"}
        overridden |= {method.name for _, method, _ in methods if "override" in method.modifiers}


def _name_fields(scripts: Scripts, guid: str, lineage: Lineage) -> dict[str, tuple[tuple[str, ...], str | None]]:
    """The keys and the default of each serialized field that names a variable."""
    verdicts, has_constructor = variable_fields(scripts, guid), any(part.constructed != {} for part in lineage.parts())
    return {
        member.name: (
            (member.name, *member.former_names),
            _constant(scripts, member.value, part) if member.value and not has_constructor else None,
        )
        for member, part in serialized_members(scripts, lineage)
        if verdicts.get(member.name)
    }


def _constant(scripts: Scripts, node: Node, context: Declaration) -> str | None:
    with suppress(NotConstantError):
        return value if isinstance(value := scripts.value(node, context), str) else None
    return None


def _is_local(name: str, body: Node) -> bool:
    """Whether the method declares the name, which then hides a constant."""
    nodes = descendants(body.parent or body)
    declarers = ("parameter", "variable_declarator", "declaration_expression", "declaration_pattern")
    declared = [node.child_by_field_name("name") for node in nodes if node.type in declarers]
    declared += [node.child_by_field_name("left") for node in nodes if node.type == "foreach_statement"]
    return name in map(type_name, [*declared, *(node for node in nodes if node.type == "implicit_parameter")])


def _is_assigned(field: str, lineage: Lineage) -> bool:
    """Whether a method that a run may call can replace the saved name. One that no other names is the editor's."""
    methods = [(method, descendants(method.body)) for part in lineage.parts() for method in part.methods if method.body]
    called = {_target(node) for _, nodes in methods for node in nodes if node.type == "invocation_expression"}
    return any(
        node.type == "assignment_expression" and _target(node) == field
        for method, nodes in methods
        if method.parameters or "public" in method.modifiers or method.name in {*called, "Awake", "OnEnable"}
        for node in nodes
    )


def _target(node: Node) -> str:
    """What a call calls, or what an assignment or a declaration sets."""
    return type_name(parts(node)[0]).removeprefix("this.")


def _effect(lookup: Lookup, body: Node) -> tuple[Effect, bool]:
    """What follows if there is no such variable, and whether it does so at the call itself."""
    above = list(ancestors(lookup.call))
    if lookup.method.lower().startswith("set"):
        return "warns", True
    if any(node.type == "try_statement" for node in above):
        return "may cope", False
    if not lookup.method.endswith("RuntimeValue") or above[0].type == "member_access_expression":
        return "throws", True
    # The call gives null, which is sure to throw only if it is kept in a local that nothing tests or passes on.
    local = parts(above[0])[0] if above[0].type == "variable_declarator" else None
    names = (node for node in descendants(body) if node.type == "identifier" and node != local)
    uses = {node.parent.type for node in names if node.parent and type_name(node) == type_name(local)}
    return "throws" if uses == {"member_access_expression"} else "may cope", False


def _is_always_reached(node: Node, body: Node) -> bool:
    earlier = (other for other in descendants(body) if other.end_byte <= node.start_byte)
    if body.has_error or any(other.type in _EXITS or type_name(other) == "yieldbreak;" for other in earlier):
        return False
    while node != body and (parent := node.parent):
        if not (_evaluates_all(parent) or (_evaluates_first(parent) and parts(parent)[0] == node)):
            return False
        node = parent
    return True


def _evaluates_all(node: Node) -> bool:
    if node.type == "invocation_expression":
        return "?." not in _target(node)
    operator = type_name(node.child_by_field_name("operator"))
    return node.type in _EAGER or operator not in ("", "&&", "||", "??", "??=")


def _evaluates_first(node: Node) -> bool:
    return node.type in (*_BRANCHING, "binary_expression", "invocation_expression")
