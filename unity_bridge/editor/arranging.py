"""Arrange: lays out the states of a group as the builder does those of a new one."""

from collections import defaultdict

from pyruntime.trees import flow_places
from unity_bridge.structure.edits import Move
from unity_bridge.structure.elements import Element, Structure


def arranged(structure: Structure, group: Element) -> list[Move]:
    """The rows start with the group's first two roles, which are its default state and Any."""
    targets = defaultdict[str, list[str]](list)
    for edge in structure.edges:
        if edge.target and edge.kind == "transition":
            targets[edge.source].append(edge.target)
    states = [each.id for each in structure.elements if each.parent == group.id and each.kind == "state"]
    roles = [edge.target for edge in structure.edges if edge.kind == "role" and edge.source == group.id]
    firsts = [state for state in roles[:2] if state and state in states]
    return [Move(state, place) for state, place in flow_places([*firsts, *states], targets.__getitem__).items()]
