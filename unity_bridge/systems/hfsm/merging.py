"""What a state machine means to `merge`. A group's three indexes are links to its states."""

from typing import Any, ClassVar

from pyruntime.hfsm import IBaseState, IComposedState, IService, Node, Transition
from pyruntime.hfsm.model import ROLES
from unity_bridge.structure.merging import NULL, Part, Parts, Trait, target_of
from unity_bridge.systems.vars.merging import CONDITIONS, NODE, LayerRules

_INDEXES = {IComposedState.fields()[index].key: f"the {role} state" for role, index in ROLES.items()}


class MachineRules(LayerRules):
    words: ClassVar = {**_INDEXES, "node": "the target", "parent": "the group", "state": "the script"}
    traits: ClassVar = {
        Node: {**NODE, "state": Trait.HOLDS, "transitions": Trait.HOLDS | Trait.ROSTER},
        IBaseState: {"node": Trait.NEEDS},
        IComposedState: {"nodes": Trait.HOLDS | Trait.UNORDERED, **dict.fromkeys(_INDEXES, Trait.ROLE)},
        IService: {"node": Trait.NEEDS, "_editorOnlyExpanded": Trait.COSMETIC},
        Transition: {"node": Trait.NEEDS, "conditions": CONDITIONS, "_editorFoldout": Trait.COSMETIC},
    }

    def lift(self, parts: Parts, model: Any, base: Parts | None) -> Parts:
        parts = super().lift(parts, model, base)
        for id, group, nodes in _groups(parts):
            # An index that names no state stays a number.
            states = {str(index): node for index, node in enumerate(nodes) if node != NULL} | {"-1": NULL}
            roles = {
                key: states.get(str(group.fields[key]), group.fields[key]) for key in _INDEXES & group.fields.keys()
            }
            parts[id] = group.with_fields(group.fields | roles)
        return parts

    def lower(self, parts: Parts) -> Parts:
        parts = super().lower(parts)
        for id, group, nodes in _groups(parts):
            roles = {key: _index(group.fields[key], nodes) for key in _INDEXES & group.fields.keys()}
            parts[id] = group.with_fields(group.fields | roles)
        return parts


def _groups(parts: Parts) -> list[tuple[str, Part, list[Any]]]:
    listing = ((id, part, part.fields.get("nodes")) for id, part in parts.items() if "nodes" in part.traits)
    return [(id, part, nodes) for id, part, nodes in listing if isinstance(nodes, list)]


def _index(role: Any, nodes: list[Any]) -> Any:
    if target_of(role) is not None:
        return str(nodes.index(role)) if role != NULL and role in nodes else "-1"
    # The other side's new state must not come into a role by taking the place that a stale index points at.
    return "-1" if role in (str(index) for index, node in enumerate(nodes) if node != NULL) else role
