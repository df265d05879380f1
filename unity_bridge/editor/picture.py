"""What the page draws, and what it may do with each box and wire. The page itself knows no system."""

from typing import Any

from unity_bridge.structure.elements import Element, Kind, Structure
from unity_bridge.structure.looks import LINK, Look
from unity_bridge.views.diagram import Box, Diagram, Sheet
from unity_bridge.views.drawing.geometry import port_y
from unity_bridge.views.drawing.page import describe, geometry
from unity_bridge.views.drawing.routes import place
from unity_bridge.views.drawing.svg import Painter
from unity_bridge.views.layout import unstack
from unity_bridge.views.replay import Replay

_ARROW_STRETCH = 1.5, 1.5
"""Room for the labels of arrows. The viewer's stretch depends on the places, so here a move would shift every box."""
_CHILD_KINDS: dict[Kind, Kind] = {"asset": "node", "node": "node", "task": "task", "option": "action"}
"""In a hierarchy, the kind of box that can be dropped or added under each kind."""
_LINKED_KINDS = "asset", "node", "task", "state"
"""The boxes from which a designer can draw a wire."""


def picture(structure: Structure) -> dict[str, Any]:
    """The viewer's data, with each sheet's shapes and with the elements that boxes and wires stand for."""
    diagram = Diagram.of(structure)
    elements = dict(zip(diagram.boxes, (element for element in structure.elements if element.look), strict=True))
    for sheet in diagram.sheets:
        _stretch(sheet, elements)
    painter, places = Painter(diagram), [place(diagram, sheet) for sheet in diagram.sheets]
    drawn = describe(diagram, Replay(diagram)) | geometry(places)
    tops = iter(sorted((top.id for top in structure.elements if top.kind == "asset"), key=structure.main.__ne__))
    for sheet, placed, entry in zip(diagram.sheets, places, drawn["sheets"], strict=True):
        entry |= {
            "key": elements[sheet.owner].id if sheet.owner else next(tops, ""),
            "flow": sheet.flow,
            "is_placed": bool(sheet.boxes) and all(box.is_placed for box in sheet.boxes),
            "stretch": _stretch_of(sheet),
            "shapes": painter.sheet(sheet, placed).splitlines(),
            "curves": {
                number: [round(value) for point in route.points for value in point]
                for number, route in placed.routes.items()
            },
        }
    for (box, element), entry in zip(elements.items(), drawn["boxes"], strict=True):
        entry |= _box(box, element)
    for wire, entry in zip(diagram.wires, drawn["wires"], strict=True):
        is_link = wire.source in elements and wire.target in elements and elements[wire.source].kind in _LINKED_KINDS
        entry |= {"elements": [], "can_remove": is_link}
    for edge in structure.edges:
        if edge.kind == "transition":
            entry = drawn["wires"][diagram.wire_of["", edge.id]]
            entry |= {"elements": [*entry["elements"], edge.id], "can_remove": True}
    shown_by = ((element.id, diagram.box_of.get(("", element.id))) for element in structure.elements)
    return drawn | {"box_of": {id: box.number for id, box in shown_by if box}}


def _stretch_of(sheet: Sheet) -> tuple[float, float]:
    return _ARROW_STRETCH if sheet.flow == "free" else (1, 1)


def _stretch(sheet: Sheet, elements: dict[Box, Element]) -> None:
    if sheet.flow == "free":
        for box in sheet.boxes:
            saved = Box(Look(""), elements[box].place)  # It makes any place in a file one that can be drawn.
            box.x, box.y = saved.x * _ARROW_STRETCH[0], saved.y * _ARROW_STRETCH[1]
        unstack(sheet.boxes)


def _box(box: Box, element: Element) -> dict[str, Any]:
    """`place` is the one that would put it where it is drawn, and `order_axis` that along which its siblings follow."""
    assert box.sheet
    wide, tall = _stretch_of(box.sheet)
    drawn_at = round(box.x / wide, 4), round(box.y / tall, 4)
    is_in_hierarchy = box.sheet.flow != "free" and (element.kind == "asset" or bool(element.holder[1]))
    is_ordered = is_in_hierarchy and bool(element.holder[0])
    return {
        "id": element.id,
        "key": element.diff_id or element.id,
        "element_kind": element.kind,
        "parent": element.parent,
        "place": drawn_at,
        "is_displaced": bool(element.place) and drawn_at != tuple(round(value, 4) for value in element.place or ()),
        "order_axis": (0 if box.sheet.flow == "down" or element.kind == "action" else 1) if is_ordered else None,
        "child_kind": _CHILD_KINDS.get(element.kind) if is_in_hierarchy else None,
        "can_change_parent": bool(element.where),
        **_ports(box, element),
    }


def _ports(box: Box, element: Element) -> dict[str, Any]:
    """Each port is a title, a style and an offset in its box. A box that links as a whole has one, with no title."""
    if box.shape == "card":
        inputs = [(*port, 0, port_y(box, row)) for row, port in enumerate(box.inputs)]
        outputs = [(*port, box.width, port_y(box, row)) for row, port in enumerate(box.outputs)]
        return {"inputs": inputs, "outputs": outputs, "can_link": bool(inputs or outputs)}
    is_downward = box.sheet and box.sheet.flow == "down"
    outlet = (box.width / 2, box.height) if is_downward else (box.width, box.height / 2)
    can_link = element.kind in _LINKED_KINDS
    return {"inputs": [], "outputs": [("", LINK, *outlet)] if can_link else [], "can_link": can_link}
