"""A state machine as a designer thinks of it: each node, what it does, and where it goes when."""

from pyruntime.hfsm import IBaseState, IComposedState, IService, ITimedState, Layer, Node, Transition
from pyruntime.hfsm.model import ROLES
from unity_bridge.structure.wording import literal, section, variable_lines
from unity_bridge.views.conditions import conditions_text
from unity_bridge.views.outlines.indenting import margin_at
from unity_bridge.views.parts import class_name, unknown_notes, with_fields


def outline(layer: Layer) -> list[str]:
    lines = [f"State machine {layer.name}", *section("variables", variable_lines(layer))]
    root = layer.root
    if root is None or not root.is_group:
        return [*lines, "The layer has no root group, so it cannot run."]
    if root.services:
        lines.append(f"services: {', '.join(map(service_text, root.services))}")
    parts = [part for node in layer.nodes() for part in (node.state, *node.services) if part]
    notes = [part.pitfall for part in parts if isinstance(part, IService) and part.pitfall]
    notes += unknown_notes((class_name(part), part) for part in parts)
    return lines + _node_lines(root) + section("notes", list(dict.fromkeys(notes)))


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
    return with_fields(class_name(state), state, IComposedState if isinstance(state, IComposedState) else IBaseState)


def service_text(service: IService | None) -> str:
    if service is None:
        return "(a null entry)"
    return f"{with_fields(class_name(service), service, IService)} at {service.ticks_per_second}/s"


def _node_lines(root: Node) -> list[str]:
    lines: list[str] = []
    told = {root}
    pending = _members(root, 0)
    while pending:
        node, roles, siblings, depth = pending.pop()
        margin = margin_at(depth)
        if node in told:
            lines.append(f"{margin}{node.label} (listed again)")
            continue
        told.add(node)
        lines.append(margin + _heading(node, roles))
        lines += [f"{margin}  {_way(transition, siblings)}" for transition in node.transitions]
        pending += _members(node, depth + 1)
    return lines or ["(no nodes)"]


def _members(group: Node, depth: int) -> list[tuple[Node, list[str], set[Node], int]]:
    """Last first. The Any node that every group has is left out until it is used."""
    siblings = set(group.children)
    targets = {way.node for node in siblings for way in node.transitions if way}
    members = []
    for node in reversed(group.children):
        roles = [role for role in ROLES if getattr(group, role) is node]
        if (
            roles != ["any"]
            or node.label != "Any"
            or node.transitions
            or node.state
            or node.services
            or node in targets
        ):
            members.append((node, roles, siblings, depth))
    return members


def _heading(node: Node, roles: list[str]) -> str:
    marks = [role for role in roles if role != node.label.lower()]
    if node.is_group:
        marks.append("group" if node.default else "group with no default")
    doing = [state_text(node.state), *(f"service {service_text(service)}" for service in node.services)]
    details = "; ".join(filter(None, doing))
    return node.label + (f" ({', '.join(marks)})" if marks else "") + (f": {details}" if details else "")


def _way(transition: Transition | None, siblings: set[Node]) -> str:
    if transition is None:
        return "-> (a null entry)"
    target = transition.node
    name = "(nothing)" if target is None else target.label + ("" if target in siblings else " (not in this group)")
    return f"-> {name} {transition_text(transition)}"
