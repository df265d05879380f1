"""What can happen in a state machine, whatever the game sets. A user's own class is assumed to do anything."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from pyruntime.hfsm import ColorState, IBaseState, IService, ITimedState, Layer, Node, Timeout, Transition
from pyruntime.vars.conditions import split
from pyruntime.vars.nodes import breadth_first
from unity_bridge.structure.rules import analysis
from unity_bridge.systems.vars.boxes import are_contradictory
from unity_bridge.systems.vars.condition_rules import Conditions


class DeadReason(Enum):
    """Why a transition never fires."""

    FROM_EXIT = auto()
    WEIGHT = auto()
    FROM_ANY = auto()
    STATELESS = auto()
    LOOP = auto()
    NEGATIVE_DURATION = auto()
    ENDLESS_GROUP = auto()
    CONDITIONS = auto()
    CONTRADICTION = auto()
    BEATEN = auto()


class TransitionInfo(NamedTuple):
    group: Node
    source: Node
    transition: Transition
    leaves_group: bool
    """Whether its target is null or is not a sibling."""
    dead: DeadReason | None
    beaten_by: Transition | None = None

    @property
    def label(self) -> str:
        return self.transition.label_from(self.source)


@analysis
class Machine:
    def __init__(self, layer: Layer, conditions: Conditions) -> None:
        self.parents = {node: parent for node, parent in layer.parents().items() if not node.unknown}
        self.groups = [node for node in self.parents if node.is_group]
        self.parts = [(node, part) for node in self.parents for part in (node.state, *node.services) if part]
        self.transitions: list[TransitionInfo] = []
        self.unreachable: list[Node] = []
        self.idle_any: set[Node] = set()
        """Any nodes that are never entered, as is usual."""
        self._conditions = conditions
        self._endless: set[Node] = set()
        for group in reversed(self.groups):  # Inner groups first, since a transition may wait for one to finish.
            self._study(group)

    def dead(self, cause: DeadReason) -> Iterator[TransitionInfo]:
        return (info for info in self.transitions if info.dead is cause)

    def _study(self, group: Node) -> None:
        children = dict.fromkeys(group.children)
        targets = {transition.node for node in children for transition in node.transitions if transition}
        if group.any and group.any is not group.default and group.any not in targets:
            self.idle_any.add(group.any)
        live: dict[Node | None, list[Node | None]] = {}
        for source in children:
            found = list(self._transitions_from(group, source, children))
            self.transitions += found
            live[source] = [info.transition.node for info in found if not info.dead]
        if any(node.unknown for node in children):
            return
        # With no default, or after a target that is not one of its nodes, the group is empty and so finishes.
        reached = set(breadth_first([group.default, group.any or group.default], lambda node: live.get(node, ())))
        self.unreachable += [node for node in children if node not in reached and node is not group.exit]
        if reached <= children.keys() and (group.exit not in reached or group.exit in self.idle_any):
            self._endless.add(group)

    def _transitions_from(self, group: Node, source: Node, siblings: dict[Node, None]) -> Iterator[TransitionInfo]:
        transitions = [transition for transition in source.transitions if transition and not transition.unknown]
        causes = {transition: self._cause(group, source, transition) for transition in transitions}
        certain = [transition for transition in transitions if not transition.conditions and not causes[transition]]
        at_once = max(filter(is_immediate, certain), key=_weight, default=None)
        on_finish = max(filter(_is_on_finish, certain), key=_weight, default=None)
        passed: set[Transition] = set()
        for transition in transitions:
            rival = at_once or (on_finish if _is_on_finish(transition) else None)
            passed.add(transition)
            info = TransitionInfo(group, source, transition, transition.node not in siblings, causes[transition])
            is_beaten = rival and not info.dead and _beats(rival, transition, rival in passed)
            yield info._replace(dead=DeadReason.BEATEN, beaten_by=rival) if is_beaten else info

    def _cause(self, group: Node, source: Node, transition: Transition) -> DeadReason | None:
        if source is group.exit and source is not group.any:
            return DeadReason.FROM_EXIT
        if not transition.weight > 0:
            return DeadReason.WEIGHT
        if not is_immediate(transition) and (cause := self._never_gets_there(source, transition)):
            return cause
        any_of, all_of, _ = split(transition.conditions)
        is_false = self._conditions.is_always_false
        if any_of and (all(map(is_false, any_of)) or any(map(is_false, all_of))):
            return DeadReason.CONDITIONS
        return DeadReason.CONTRADICTION if all_of and self._contradict(transition) else None

    def _contradict(self, transition: Transition) -> bool:
        return self._conditions.complete and are_contradictory(transition.conditions, self._conditions.variables)

    def _never_gets_there(self, source: Node, transition: Transition) -> DeadReason | None:
        state = source.state
        if source in self.idle_any:
            return DeadReason.FROM_ANY
        if any(service and _may_finish(service, source) for service in source.services):
            return None
        if state is None:
            return DeadReason.STATELESS
        if type(state) is ITimedState and state.duration < 0:
            return DeadReason.NEGATIVE_DURATION
        if type(state) is ITimedState and state.loop and _is_on_finish(transition):
            return DeadReason.LOOP
        return DeadReason.ENDLESS_GROUP if source in self._endless else None


def is_immediate(transition: Transition) -> bool:
    """Whether the transition can fire however far its node has got."""
    return not transition.has_exit_time or transition.exit_time <= 0


def is_instant(state: IBaseState | None) -> bool:
    return state is not None and type(state) in (IBaseState, ColorState) and not state.unknown


def _is_on_finish(transition: Transition) -> bool:
    return transition.has_exit_time and not transition.exit_time < 1


def _weight(transition: Transition) -> float:
    return transition.weight


def _beats(rival: Transition, transition: Transition, comes_first: bool) -> bool:
    if rival is transition:
        return False
    if is_immediate(rival) and _is_on_finish(transition):
        return True
    return rival.weight > transition.weight or (rival.weight == transition.weight and comes_first)


def _may_finish(service: IService, node: Node) -> bool:
    if type(service) is Timeout:
        return service.ticks_per_second > 0 or (service.ticks_per_second == 0 and not node.is_group)
    return service.unknown or type(service) is not IService
