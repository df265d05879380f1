"""A diagram that shows what a set of runs did not reach."""

from collections.abc import Sequence
from typing import NamedTuple

from pyruntime.errors import StrPath
from unity_bridge.structure.elements import Structure
from unity_bridge.views.diagram import Diagram
from unity_bridge.views.output import View
from unity_bridge.views.replay import Replay


class Gap(NamedTuple):
    element: str
    message: str
    is_whole: bool
    """Whether the element was never reached, and not just one of its outcomes."""


def view_of_gaps(structure: Structure, gaps: Sequence[Gap], heading: str, source: StrPath | None) -> View:
    diagram = Diagram.of(structure)
    diagram.notices.append(heading)
    diagram.gaps = [(diagram.box_of.get(("", gap.element)), gap.message) for gap in gaps]
    missed = {gap.element for gap in gaps if gap.is_whole}
    diagram.missed_boxes = {diagram.box_of["", key] for key in missed if structure.by_id[key].look}
    # One arrow stands for all the transitions between two states.
    transitions = {edge.id: diagram.wire_of["", edge.id] for edge in structure.edges if edge.kind == "transition"}
    taken = {wire for key, wire in transitions.items() if key not in missed}
    diagram.missed_wires = set(transitions.values()) - taken
    diagram.missed_wires |= {
        number for number, wire in enumerate(diagram.wires) if {wire.source, wire.target} & diagram.missed_boxes
    }
    replay = Replay(diagram)
    replay.idle = sorted(box.number for box in diagram.missed_boxes)
    return View(diagram, replay, source, dims=True)
