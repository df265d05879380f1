"""Facts about a state machine. A group's three indexes are read as the nodes that they name."""

from collections.abc import Iterator

from pyruntime.hfsm import IBaseState, IComposedState, IService, Layer, Node
from pyruntime.hfsm.model import ROLES
from unity_bridge.changes.facts import Fact, condition_covers, order, own_keys, script_key, turn, variable_facts
from unity_bridge.views.outlines.hfsm import service_text, state_text, transition_text

# They shift when a node comes, goes or moves. The facts about roles tell the rest.
_INDEXES = " ".join(IComposedState.fields()[index].key for index in ROLES.values())


def facts(layer: Layer) -> Iterator[Fact]:
    yield from variable_facts(layer)
    for node, group in layer.parents().items():
        # Every group has its Any and its Exit, so a nested state is named with its group.
        prefix = f"{group.label}/" if group and group is not layer.root else ""
        name = prefix + node.label if group else layer.name
        if group:
            place = f"in {group.label}" if prefix else "at the top"
            moving = [(node, "parent"), (group.state, f"nodes {_INDEXES}")]
            yield Fact(node, f"state {name}", state_text(node.state), covers=[(group.state, _INDEXES)], things=())
            yield Fact(node, node.label, place, "place", "stands", moving, [group])
        state = node.state
        yield Fact(node, f"state {name}", node.label, "the title", covers=[(node, "title")])
        keys = own_keys(state, IComposedState if node.is_group else IBaseState)
        behaviour = [(node, "state"), (state, f"{script_key(state)} {keys}")]
        yield Fact(node, name, state_text(state), "the behaviour", covers=behaviour)
        for service in filter(None, node.services):
            covers = [(service, f"ticksPerSecond {own_keys(service, IService)}")]
            yield Fact(service, f"service on {name}", service_text(service), covers=covers)
        yield from _transition_facts(node, name, prefix)
        if node.is_group:
            yield from _group_facts(node, name)


def _transition_facts(node: Node, name: str, prefix: str) -> Iterator[Fact]:
    ways = [way for way in node.transitions if way]
    for number, way in enumerate(ways, 1):
        covers = [(way, "weight exitTime hasExitTime conditions"), *condition_covers(way.conditions)]
        when = transition_text(way).removeprefix("when ")
        yield Fact(way, prefix + way.label_from(node), when, covers=covers, sibling_position=turn(number, ways))
        target = way.node.label if way.node else ""
        yield Fact(way, f"a transition from {name}", target, "target", "goes to", [(way, "node")], [way.node])
    yield order(node, name, "transitions", {way: way.label_from(node) for way in ways}, [(node, "transitions")])


def _group_facts(group: Node, name: str) -> Iterator[Fact]:
    indexes = (group.state, _INDEXES)
    for role in ROLES:
        child = getattr(group, role)
        yield Fact(group, name, child.label if child else "", f"the {role} state", covers=[indexes], things=[child])
    labels = {child: child.label for child in group.children}
    yield order(group, name, "states", labels, [indexes, (group.state, "nodes")])
