"""Trees that throw, and references that lead to the wrong place."""

from collections.abc import Iterator

from pyruntime.dotnet import StackOverflowException
from pyruntime.running import MAX_CALLS, MAX_DEPTH
from pyruntime.tree import CheckBool, Composite, Tree
from pyruntime.vars.nodes import shapes_under
from unity_bridge.structure.rules import Finding, Severity, at, rule
from unity_bridge.systems.tree.rules.flow import TreeFlow
from unity_bridge.systems.vars.checks import (
    add_or_pick,
    is_predictable,
    null_entry,
    null_indexes,
    stale_reference,
    stale_references,
)


@rule("TRE001", "tree-without-root", Severity.ERROR)
def tree_without_root(tree: Tree) -> Iterator[Finding]:
    """The tree has no root, so `Awake` throws `NullReferenceException`.

    Assets > Create > Behaviours/Tree makes such a tree.
    """
    if tree.root is None:
        yield Finding(at(tree, "root"), "the tree has no root", "make it with Behaviour > Tree > Create Tree Asset")


@rule("TRE002", "null-child-or-service", Severity.ERROR)
def null_child_or_service(flow: TreeFlow) -> Iterator[Finding]:
    """A node lists a null child or service, so `Awake` throws `NullReferenceException`.

    It throws even if the node is never reached.
    """
    for node in flow.parents:
        for index in null_indexes(node.children):
            yield null_entry(at(node.task or node, "nodes", index), f"{node.label!r} has a null child")
        for index in null_indexes(node.services):
            yield null_entry(at(node, "services", index), f"{node.label!r} has a null service")


@rule("TRE003", "empty-composite", Severity.ERROR)
def empty_composite(flow: TreeFlow) -> Iterator[Finding]:
    """A composite has no children, so starting it throws `ArgumentOutOfRangeException`.

    A new tree's root is such a composite. One that can never start gets a warning.
    """
    for node, task in flow.tasks(Composite):
        if is_predictable(task) and not task.nodes:
            message = f"the composite {node.label!r} has no children"
            severity = None if node in flow.acted_on else Severity.WARNING
            yield Finding(at(task, "nodes"), message, "add a child, or delete the node", severity)


@rule("TRE004", "check-of-unknown-variable", Severity.ERROR)
def check_of_unknown_variable(tree: Tree, flow: TreeFlow) -> Iterator[Finding]:
    """A `CheckBool` names no variable, so its first update throws `NullReferenceException`.

    The tree loads and starts without complaint. Renaming a variable does not rename its checks.
    """
    names = dict.fromkeys(value.name for value in tree.values if value)
    for node, task in () if any(value and value.external_ref for value in tree.values) else flow.tasks(CheckBool):
        if task.var_name not in names:
            message = f"{node.label!r} checks {task.var_name!r}, and there is no such variable"
            yield Finding(at(task, "var_name"), message, add_or_pick(task.var_name, names))


@rule("TRE005", "node-under-itself", Severity.ERROR)
def node_under_itself(tree: Tree) -> Iterator[Finding]:
    """A node is among its own descendants, so `Awake` overflows the stack, which ends the game.

    A tree that is too deep, or whose nodes are listed too many times over, to be run here is reported too.
    """
    try:
        shapes = shapes_under(tree.root, lambda node: filter(None, node.children), MAX_DEPTH) if tree.root else {}
    except StackOverflowException as overflow:
        message, parent, child = overflow.args
        yield Finding(at(parent.task, "nodes", parent.children.index(child)), message, "remove this entry")
    else:
        if tree.root and shapes[tree.root].size > MAX_CALLS:
            message = f"the tree unfolds to more than {MAX_CALLS:,} nodes, as a node runs once for each listing"
            yield Finding(at(tree, "root"), message, "list each node once")


@rule("TRE006", "stale-tree-owner", Severity.NOTE)
def stale_tree_owner(tree: Tree, flow: TreeFlow) -> Iterator[Finding]:
    """A node's `parent` or `tree`, or the `node` of a task or service, does not name its owner.

    Paste and Encapsulate leave these behind. A run ignores them.
    """
    parts = ((node, part) for node in flow.parents for part in (node.task, *node.services))
    for part, field, owner in stale_references(tree, "tree", flow.parents, lambda node: node.children, parts):
        if not part.unknown:
            yield stale_reference(part, field, owner, repr(getattr(part, "label", part.name)))
