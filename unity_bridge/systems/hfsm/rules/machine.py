"""What can happen in a state machine, whatever the game sets. A user's own class is taken to be able to do anything."""

from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from pyruntime.hfsm import ColorState, IBaseState, IService, ITimedState, Layer, Node, Timeout, Transition
from pyruntime.vars.conditions import split
from unity_bridge.structure import analysis
from unity_bridge.systems.vars.condition_rules import Conditions


class Dead(Enum):
    """Why a transition never fires."""

    FROM_EXIT = auto()
    WEIGHT = auto()
    FROM_ANY = auto()
    STATELESS = auto()
    LOOP = auto()
    NEGATIVE_DURATION = auto()
    ENDLESS_GROUP = auto()
    CONDITIONS = auto()
    BEATEN = auto()


class TransitionInfo(NamedTuple):
    group: Node
    source: Node
    transition: Transition
    leaves_group: bool
    """Its target is null or is not a sibling."""
    dead: Dead | None
    beaten_by: Transition | None = None

    @property
    def label(self) -> str:
        return self.transition.label_from(self.source)


@analysis
class Machine:
    def __init__(self, layer: Layer, conditions: Conditions) -> None:
        self.parents = {node: parent for node, parent in layer.parents().items() if not node.unknown}
        self.groups = [node for node in self.parents if node.is_group]
        self.ways: list[TransitionInfo] = []
        self.unreachable: list[Node] = []
        self.idle_any: set[Node] = set()
        """Any nodes that are never entered, as is usual."""
        self._conditions = conditions
        self._endless: set[Node] = set()
        for group in reversed(self.groups):  # Inner groups first, since a transition may wait for one to finish.
            self._study(group)

    def dead(self, *causes: Dead) -> Iterator[TransitionInfo]:
        return (way for way in self.ways if way.dead in causes)

    def _study(self, group: Node) -> None:
        children = dict.fromkeys(group.children)
        targets = {way.node for node in children for way in node.transitions if way}
        if group.any and group.any is not group.default and group.any not in targets:
            self.idle_any.add(group.any)
        live: defaultdict[Node, list[TransitionInfo]] = defaultdict(list)
        for source in children:
            for way in self._ways(group, source, children):
                self.ways.append(way)
                if not way.dead:
                    live[source].append(way)
        queue = list(filter(None, (group.default, group.any)))
        reached = set(queue)
        empties = group.default is None
        for node in queue:
            for way in live[node]:
                empties |= way.leaves_group
                if (target := way.transition.node) and target not in reached and not way.leaves_group:
                    reached.add(target)
                    queue.append(target)
        if any(node.unknown for node in children):
            return
        self.unreachable += [node for node in children if node not in reached and node is not group.exit]
        if not empties and (group.exit not in reached or group.exit in self.idle_any):
            self._endless.add(group)

    def _ways(self, group: Node, source: Node, siblings: dict[Node, None]) -> Iterator[TransitionInfo]:
        transitions = [way for way in source.transitions if way and not way.unknown]
        causes = {way: self._cause(group, source, way) for way in transitions}
        certain = [way for way in transitions if not way.conditions and not causes[way]]
        at_once = max(filter(is_immediate, certain), key=_weight, default=None)
        on_finish = max(filter(_is_on_finish, certain), key=_weight, default=None)
        passed: set[Transition] = set()
        for way in transitions:
            rival = at_once or (on_finish if _is_on_finish(way) else None)
            passed.add(way)
            beaten = rival is not None and not causes[way] and _beats(rival, way, rival in passed)
            dead = Dead.BEATEN if beaten else causes[way]
            yield TransitionInfo(group, source, way, way.node not in siblings, dead, rival if beaten else None)

    def _cause(self, group: Node, source: Node, way: Transition) -> Dead | None:
        if source is group.exit and source is not group.any:
            return Dead.FROM_EXIT
        if not way.weight > 0:
            return Dead.WEIGHT
        if not is_immediate(way) and (cause := self._never_gets_there(source, way)):
            return cause
        any_of, all_of, _ = split(way.conditions)
        is_false = self._conditions.is_always_false
        return Dead.CONDITIONS if any_of and (all(map(is_false, any_of)) or any(map(is_false, all_of))) else None

    def _never_gets_there(self, source: Node, way: Transition) -> Dead | None:
        state = source.state
        if source in self.idle_any:
            return Dead.FROM_ANY
        if any(service and _may_finish(service, source) for service in source.services):
            return None
        if state is None:
            return Dead.STATELESS
        if type(state) is ITimedState and state.duration < 0:
            return Dead.NEGATIVE_DURATION
        if type(state) is ITimedState and state.loop and _is_on_finish(way):
            return Dead.LOOP
        return Dead.ENDLESS_GROUP if source in self._endless else None


def parts_of(node: Node) -> list[IBaseState | IService]:
    return [part for part in (node.state, *node.services) if part]


def is_immediate(way: Transition) -> bool:
    """Whatever its node's ratio."""
    return not way.has_exit_time or way.exit_time <= 0


def is_instant(state: IBaseState | None) -> bool:
    return state is not None and type(state) in (IBaseState, ColorState) and not state.unknown


def _is_on_finish(way: Transition) -> bool:
    return way.has_exit_time and not way.exit_time < 1


def _weight(way: Transition) -> float:
    return way.weight


def _beats(rival: Transition, way: Transition, comes_first: bool) -> bool:
    if rival is way:
        return False
    if is_immediate(rival) and _is_on_finish(way):
        return True
    return rival.weight > way.weight or (rival.weight == way.weight and comes_first)


def _may_finish(service: IService, node: Node) -> bool:
    if type(service) is Timeout:
        return service.ticks_per_second > 0 or (service.ticks_per_second == 0 and not node.is_group)
    return service.unknown or type(service) is not IService
