"""A state machine as its window shows it: one sheet a group, and an arrow for the transitions between two states."""

from pyruntime.hfsm import IBaseState, IComposedState, IService, Layer, Node, Transition, run
from pyruntime.running import RunOptions, Scenario
from pyruntime.schema import Serialized
from unity_bridge.views.diagrams.diagram import LINK, Box, Diagram, Wire
from unity_bridge.views.diagrams.layout import spread, unstack
from unity_bridge.views.diagrams.replay import Replay
from unity_bridge.views.diagrams.rows import origin_fields, own_fields, service_fields, variables_of
from unity_bridge.views.outlines.hfsm import service_text, state_text, transition_text
from unity_bridge.views.parts import class_name

_ROLE_STYLES = {"default": "entry", "any": "control", "exit": "exit"}


def diagram(layer: Layer) -> Diagram:
    drawn = Diagram(layer.name, "State machine", variables_of(layer))
    ids = layer.planned_file_ids()
    boxes: dict[Node, Box] = {}
    groups = [(drawn.add_sheet(drawn.title, "free"), layer.root)]
    for sheet, group in groups:
        for node in group.children if group else ():
            if node not in boxes and node is not layer.root:
                box = _box(node, [role for role in _ROLE_STYLES if getattr(group, role) is node])
                boxes[node] = drawn.add_box(sheet, box, (ids.get(part) for part in _parts(node) if part))
                if node.is_group:
                    groups.append((drawn.add_sheet(box.title, "free", box), node))
        unstack(sheet.boxes)
    for node, box in boxes.items():
        by_target: dict[Node | None, list[Transition]] = {}
        for transition in filter(None, node.transitions):
            by_target.setdefault(transition.node, []).append(transition)
        for target, transitions in by_target.items():
            far = boxes.get(target) if target else None
            far = far or Box(f"{target.label} (in no group)" if target else "(no target)")
            remark = "" if far.sheet is box.sheet else "the target is not in this group, so the group empties"
            label = [transition_text(transition).removeprefix("when ") for transition in transitions]
            drawn.add_wire(Wire(box, far, style=LINK, label=label, remark=remark), map(ids.get, transitions))
    for sheet in drawn.sheets:
        spread(sheet.boxes, [drawn.wires[number] for number in sheet.wires])
    return drawn


def _parts(node: Node) -> list[Serialized | None]:
    conditions = [condition for transition in node.transitions if transition for condition in transition.conditions]
    return [node, node.state, *node.services, *node.transitions, *conditions]


def _box(node: Node, roles: list[str]) -> Box:
    state, services = node.state, [service for service in node.services if service]
    fields = own_fields(state, IComposedState if node.is_group else IBaseState) if state else []
    box = Box(
        node.label,
        kind=class_name(state) if state else "No state",
        detail=state_text(state),
        lines=[", ".join(map(service_text, services))],
        style="group" if node.is_group else _ROLE_STYLES[roles[0]] if roles else "action" if state else "plain",
        badge=", ".join(roles),
        fields=fields + service_fields(services, IService) + origin_fields(node, state),
    )
    box.place(node.rect.x, node.rect.y, max(node.rect.width, 100), max(node.rect.height, 50))
    return box


def record(replay: Replay, layer: Layer, scenario: Scenario, options: RunOptions) -> None:
    trace = run(layer, scenario, options)
    replay.expect_log(trace.log)
    replay.diagram.notices += trace.notes
    for frame in trace.from_start:
        replay.visit(place.file_id for edge in frame.fired for place in (edge.source, edge.target) if place)
        replay.visit(place.file_id for _, place in frame.events if not isinstance(place, str))
        replay.add_frame(
            frame.number,
            f"{frame.time:.2f} s: {' / '.join(frame.titles) or 'no state'}",
            {place.file_id: "active" for place in frame.active[1:]},
            wires=[edge.file_id for edge in frame.fired],
            variables=frame.values,
        )
    replay.end_with(trace.error)
