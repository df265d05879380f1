"""A state machine as a designer thinks of it: each node, what it does, and where it goes when."""

from functools import partial

from pyruntime.hfsm import IBaseState, IComposedState, IService, ITimedState, Layer, Node, Transition
from pyruntime.hfsm.model import ROLES
from pyruntime.trees import descend
from unity_bridge.structure.elements import Edge, Element, Structure
from unity_bridge.structure.looks import Look
from unity_bridge.structure.wording import class_name, literal, with_settings
from unity_bridge.systems.vars.description import add_services, conditions_text, ticking_text, with_variables

_ROLE_STYLES = {"default": "entry", "any": "control", "exit": "exit"}
_INDEXES = " ".join(IComposedState.fields()[index].key for index in ROLES.values())


def describe(layer: Layer) -> Structure:
    """The root group is the asset itself, so its children are the asset's."""
    structure, root, top = with_variables(layer, "State machine", "free"), layer.root, layer.element_id
    if root is None or not root.is_group:
        structure.remark(top, "The layer has no root group, so it cannot run.")
        return structure
    if root.services:
        structure.remark(top, f"services: {', '.join(map(service_text, root.services))}")
    add_services(structure, root, top, layer.name, service_text)
    members = {root: _add_roles(structure, root, top)}
    for node, parent, is_repeat in descend(root.children, lambda node: node.children, {root}):
        group = parent or root
        group_id = parent.element_id if parent else top
        if is_repeat:
            structure.remark(group_id, f"{node.label} (listed again)")
            continue
        name = f"{parent.label}/{node.label}" if parent else node.label  # Every group has its Any and its Exit.
        roles = members[group][node]
        structure.add(
            Element(
                node.element_id,
                "state",
                group_id,
                node.label,
                state_text(node.state),
                node,
                [node.state] if node.state else [],
                (node.rect.x, node.rect.y),
                (group.group().element_id, f"nodes {_INDEXES}"),
                lines=[] if _is_unused_any(node, roles, group) else [_heading(node, roles)],
                name=f"state {name}",
                where=f"in {parent.label}" if parent else "at the top",
                look=partial(_look, node, roles),
                canvas="free" if node.is_group else None,
            )
        )
        add_services(structure, node, node.element_id, name, service_text)
        for transition in node.transitions:
            _add_transition(structure, transition, node, name, members[group])
        if node.is_group:
            members[node] = _add_roles(structure, node, node.element_id)
    return structure


def transition_text(transition: Transition) -> str:
    """`when speed > 0`, `on finish`, `at 50% when armed` or `always`."""
    words = []
    if transition.has_exit_time:
        words.append(f"at {transition.exit_time * 100:.6g}%" if transition.exit_time < 1 else "on finish")
    if transition.conditions:
        words.append(f"when {conditions_text(transition.conditions)}")
    return (" ".join(words) or "always") + ("" if transition.weight == 1 else f" (weight {literal(transition.weight)})")


def state_text(state: IBaseState | None) -> str:
    """Empty for no state and for a plain group."""
    if state is None or (type(state) is IComposedState and not state.unknown):
        return ""
    if type(state) is ITimedState:
        return f"{'loops every' if state.loop else 'lasts'} {literal(state.duration)} s"
    return with_settings(class_name(state), state)


def service_text(service: IService | None) -> str:
    return ticking_text(class_name(service), service) if service else "(a null entry)"


def _add_roles(structure: Structure, group: Node, group_id: str) -> dict[Node, list[str]]:
    """Reads a group's three indexes as the nodes that they name, and gives the roles of each of its children."""
    members: dict[Node, list[str]] = {child: [] for child in group.children}
    for role in ROLES:
        if child := getattr(group, role):
            members[child].append(role)
        saved_in = group.group().element_id, _INDEXES
        structure.edges.append(Edge("role", group_id, child and child.element_id, None, f"the {role} state", saved_in))
    return members


def _add_transition(
    structure: Structure, transition: Transition | None, source: Node, name: str, siblings: dict[Node, list[str]]
) -> None:
    if transition is None:
        structure.remark(source.element_id, "-> (a null entry)")
        return
    target, text, own_id = transition.node, transition_text(transition), transition.element_id
    label, target_id = target.label if target else "(nothing)", target.element_id if target else None
    remark = "" if target in siblings else "the target is not in this group, so the group empties"
    structure.add(
        Element(
            own_id,
            "transition",
            source.element_id,
            transition.label_from(source),
            text,
            transition,
            [transition, *filter(None, transition.conditions)],
            holder=(source.element_id, "transitions"),
            lines=[f"-> {label}{' (not in this group)' if target and remark else ''} {text}"],
            name=f"{name} -> {label}",
        )
    )
    edge = Edge("transition", source.element_id, target_id, own_id, text.removeprefix("when "), (own_id, "node"))
    structure.edges.append(edge._replace(remark=remark) if remark else edge)
    if remark:
        structure.outsiders[target_id] = f"{label} (in no group)" if target else "(no target)"


def _is_unused_any(node: Node, roles: list[str], group: Node) -> bool:
    """The Any node that every group has is left out of the outline until it is used."""
    if roles != ["any"] or node.label != "Any" or node.transitions or node.state or node.services:
        return False
    return not any(each and each.node is node for sibling in group.children for each in sibling.transitions)


def _heading(node: Node, roles: list[str]) -> str:
    marks = [role for role in roles if role != node.label.lower()]
    if node.is_group:
        marks.append("group" if node.default else "group with no default")
    doing = [state_text(node.state), *(f"service {service_text(service)}" for service in node.services)]
    details = "; ".join(filter(None, doing))
    return node.label + (f" ({', '.join(marks)})" if marks else "") + (f": {details}" if details else "")


def _look(node: Node, roles: list[str]) -> Look:
    return Look(
        node.label,
        kind=class_name(node.state) if node.state else "No state",
        detail=state_text(node.state),
        style="group" if node.is_group else _ROLE_STYLES[roles[0]] if roles else "action" if node.state else "plain",
        size=(max(node.rect.width, 100), max(node.rect.height, 50)),
        badge=", ".join(roles),
        lines=[", ".join(map(service_text, filter(None, node.services)))],
    )
