"""Machines that cannot be built, and references that lead to the wrong place."""

from collections.abc import Iterator

from pyruntime.dotnet import StackOverflowException
from pyruntime.errors import LimitError
from pyruntime.hfsm import Layer, Node
from pyruntime.hfsm.compiled import check_size
from pyruntime.hfsm.model import ROLES
from unity_bridge.structure.rules import Finding, Severity, at, rule
from unity_bridge.systems.hfsm.rules.machine import Machine
from unity_bridge.systems.vars.checks import null_entry, null_indexes, stale_reference, stale_references


@rule("HSM001", "root-is-no-group", Severity.ERROR)
def root_is_no_group(layer: Layer) -> Iterator[Finding]:
    """The root node is missing or is not a group, so building the machine throws `NullReferenceException`."""
    root, restore = layer.root, "restore the asset from version control"
    if root is None:
        yield Finding(at(layer, "root"), "the state machine has no root", restore)
    elif not root.is_group and not root.unknown and not (root.state and root.state.external_ref):
        yield Finding(at(root, "state"), f"the root {root.label!r} is not a group", f"make it one, or {restore}")


@rule("HSM002", "null-transition-or-service", Severity.ERROR)
def null_transition_or_service(machine: Machine) -> Iterator[Finding]:
    """A node lists a null transition or service, so building the machine throws `NullReferenceException`.

    Deleting a node in the editor can leave null transitions on its siblings. It throws even if the node is never
    entered.
    """
    for node, parent in machine.parents.items():
        for field in ("transitions", "services") if parent else ("services",):
            for index in null_indexes(getattr(node, field)):
                yield null_entry(at(node, field, index), f"{node.label!r} has a null {field.removesuffix('s')}")


@rule("HSM003", "default-state-out-of-range", Severity.ERROR)
def default_state_out_of_range(machine: Machine) -> Iterator[Finding]:
    """A group's default index matches no node, so the group is finished from the start, unless Any fires.

    This can follow a merge in which one side removed a node and the other picked a default.
    """
    for group in machine.groups:
        if group.default is None:
            state = group.group()
            index, size = state.default_node_index, len(state.nodes)
            problem = f"starts at state {index} but has only {size}" if index >= size else "has no default state"
            titles = ", ".join(node.label for node in group.children[:12])
            yield Finding(
                at(state, "default_node_index"),
                f"group {group.label!r} {problem}",
                f"choose one of {titles} with Set as > Default" if titles else "add a node and make it the default",
            )


@rule("HSM004", "group-contains-itself", Severity.ERROR)
def group_contains_itself(layer: Layer) -> Iterator[Finding]:
    """A group lists itself or an ancestor, so building the machine overflows the stack, which ends the game.

    Groups nested too deeply, or listed too many times over, to be run here are reported too.
    """
    if layer.root and layer.root.is_group:
        try:
            check_size(layer.root)
        except (StackOverflowException, LimitError) as error:
            match error.args:
                case message, owner, group:
                    place = at(owner.group(), "nodes", owner.index_of(group))
                    yield Finding(place, message, f"remove it from the nodes of {owner.label!r}")
                case _:
                    yield Finding(at(layer, "root"), error.args[0], "make the machine smaller")


@rule("HSM005", "target-outside-group", Severity.ERROR)
def target_outside_group(machine: Machine) -> Iterator[Finding]:
    """A transition's target is null or is in another group, so taking it leaves the group with no current node."""
    for info in machine.transitions:
        target = info.transition.node
        if info.leaves_group:
            where = f"{target.label!r}, which is not in group {info.group.label!r}" if target else "nothing"
            yield Finding(
                at(info.transition, "node"),
                f"a transition from {info.source.label!r} leads to {where}",
                "pick a node of the same group; to leave a group, lead to its exit node",
            )


@rule("HSM006", "shifted-role", Severity.WARNING)
def shifted_role(machine: Machine) -> Iterator[Finding]:
    """A node has two roles, or is the Any or exit node under an ordinary title.

    Deleting a node in the editor leaves the group's three indexes as they were, so the roles move to other nodes. The
    transitions of the node that becomes Any then apply everywhere in the group.
    """
    for group in machine.groups:
        holders: dict[Node, str] = {}
        for role, field in ROLES.items():
            if (node := getattr(group, role)) is None or node.unknown:
                continue
            if node in holders or (role != "default" and role not in node.label.lower()):
                roles = f"both the {holders[node]} and the {role}" if node in holders else f"the {role}"
                yield Finding(
                    at(group.group(), field),
                    f"{node.label!r} is {roles} node of group {group.label!r}",
                    f"give the role to the right node with Set as, or put {role.title()!r} in this one's title",
                )
            holders[node] = role


@rule("HSM007", "null-state-entry", Severity.NOTE)
def null_state_entry(machine: Machine) -> Iterator[Finding]:
    """A group lists a null node. A run skips it, but it still counts in the default, any and exit indexes."""
    for group in machine.groups:
        for index in null_indexes(group.group().nodes):
            message = f"group {group.label!r} lists a null node"
            yield Finding(at(group.group(), "nodes", index), message, "remove it, and then check the group's roles")


@rule("HSM008", "stale-state-owner", Severity.NOTE)
def stale_state_owner(layer: Layer, machine: Machine) -> Iterator[Finding]:
    """A node's `parent` or `layer`, or the `node` of a state or service, does not name its owner.

    A run ignores these, except that a leaf with no `parent` raises no `OnRuntimeNodeChanged`.
    """
    for part, field, owner in stale_references(layer, "layer", machine.parents, lambda n: n.children, machine.parts):
        if not part.unknown:
            name = part.label if isinstance(part, Node) else part.name or part.script.short_name
            changes_events = field == "parent" and part.parent is None
            yield stale_reference(part, field, owner, repr(name), unsafe=changes_events)
