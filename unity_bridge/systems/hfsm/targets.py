"""What to cover in a state machine: its states and transitions."""

from collections.abc import Iterator

from unity_bridge.structure.targets import Criteria, Target, element_target


class MachineCriteria(Criteria):
    def targets(self) -> Iterator[Target]:
        markers = self._unused_markers()
        for element in self.structure.elements:
            if element.kind == "state" and element.id not in markers:
                event = "enter" if element.source.is_group else "start"
                yield element_target(element, "state", "was never entered", event=event)
            elif element.kind == "transition":
                name = f"transition {element.name} ({element.text})"
                yield element_target(element, "transition", "was never taken", event="fire", name=name)

    def _unused_markers(self) -> set[str | None]:
        """The editor gives every group an Any and an Exit. They are states only if something leads to them."""
        markers, entered = set[str | None](), set[str | None]()
        for edge in self.structure.edges:
            is_marker = edge.kind == "role" and edge.label != "the default state"
            (markers if is_marker else entered).add(edge.target)
        return markers - entered
