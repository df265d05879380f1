"""A Python script that rebuilds a state machine."""

from pyruntime.errors import BridgeError, StrPath
from pyruntime.hfsm import IComposedState, Layer, Node, Transition
from pyruntime.hfsm.layout import first_layout
from pyruntime.hfsm.model import ROLES, grid_rect
from pyruntime.vars import Value
from unity_bridge.assets.codegen.layers import condition_list, when, write_layer, write_variables
from unity_bridge.assets.codegen.source import Source, call


def write(model: Layer, path: StrPath, lossy: bool) -> bytes:
    return write_layer(model, path, lossy, noun="state machine", variable="layer", write_lines=_write_layer)


def _write_layer(source: Source, layer: Layer) -> None:
    if (root := layer.root) is None:
        raise BridgeError("a root that is missing")
    ready = _ready_made(root, ["default", "any"])
    source.lines.append("layer = " + call(source.name_of(Layer), _titles(source, layer.name, ready)))
    handles = write_variables(source, layer, "layer")
    source.names[root] = "layer.root"
    if not ready:
        source.lines.append(f"layer.root.set_state({source.construct(root.state)})")
    groups = [(root, ready)]
    for group, ready in groups:
        groups += _write_children(source, group, ready)
        source.paragraph()
    parents = layer.parents()
    for node, parent in parents.items():
        source.lines += [f"{source.names[node]}.add_service({source.construct(one)})" for one in node.services]
        for transition in filter(None, node.transitions):
            if not (parent and transition.node and parents.get(transition.node) is parent):
                raise BridgeError(
                    f"the transition {transition.label_from(node)}, which leads to no sibling", line=transition.line
                )
            source.lines.append(_transition(source, node, transition, handles))
    _write_layout(source, [group for group, _ in groups])


def _write_layout(source: Source, groups: list[Node]) -> None:
    """The builder starts nodes on a grid, and saving lays a group out unless the script has placed one of its nodes."""
    grids = {group: {node: grid_rect(number) for number, node in enumerate(group.children)} for group in groups}
    layouts = [(grids[group], layout) for group in groups if (layout := first_layout(group))]
    if any(all((node.rect.x, node.rect.y) == (at.x, at.y) for node, at in grid.items()) for grid, _ in layouts):
        source.lines.append("layer.keep_grid()")
        return
    for grid, layout in layouts:
        if all(node.rect.astuple() == (*layout[node], at.width, at.height) for node, at in grid.items()):
            for node, rect in grid.items():
                node.rect = rect  # In this copy of the model, so that no position is written.


def _ready_made(group: Node, roles: list[str]) -> dict[Node, str]:
    """Returns the children that the builder creates with a group, by role. Empty if the group's own differ."""
    first = group.children[: len(roles)]
    is_usual = type(group.state) is IComposedState and first == [getattr(group, role) for role in roles]
    return dict(zip(first, roles, strict=True)) if is_usual else {}


def _titles(source: Source, title: str, ready: dict[Node, str]) -> list[str]:
    defaults = [node.title for node, role in ready.items() if role == "default" and node.title != "Default"]
    return [source.literal(title), *(f"default={source.literal(default)}" for default in defaults)]


def _write_children(source: Source, group: Node, ready: dict[Node, str]) -> list[tuple[Node, dict[Node, str]]]:
    """Adds the nodes of a group. Returns the groups among them, each with the children that it came with."""
    name, groups = source.names[group], []
    for node in group.children:
        inner = {} if node in ready else _ready_made(node, list(ROLES))
        state = [source.construct(node.state)] if node.state and not inner else []
        if node in ready:
            made = f"{name}.{ready[node]}"
            is_short = ready[node] != "default" and node.title == ready[node].title() and not node.is_group
            source.names[node] = made if is_short else source.assign(node.label, made)
            source.lines += [f"{source.names[node]}.set_state({text})" for text in state]
        else:
            method = f"{name.removesuffix('.root')}.{'add_group' if inner else 'add'}"
            source.names[node] = source.assign(node.label, call(method, [*_titles(source, node.title, inner), *state]))
        if node.is_group:
            groups.append((node, inner))
    for role in ROLES:
        if role not in ready.values() and (holder := getattr(group, role)):
            source.lines.append(f"{name}.{role} = {source.names[holder]}")
    return groups


def _transition(source: Source, node: Node, transition: Transition, handles: dict[Value, str]) -> str:
    settings = {"when": test} if (test := when(source, transition.conditions, handles)) else {}
    if transition.has_exit_time:
        settings["exit_time"] = source.literal(transition.exit_time)
    if transition.weight != 1:
        settings["weight"] = source.literal(transition.weight)
    text = call(f"{source.names[node]}.to", [source.literal(transition.node), *source.keywords(settings)])
    return (
        text
        if test or not transition.conditions
        else f"{text}.conditions = {condition_list(source, transition.conditions)}"
    )
