"""A state machine's part in `explore`."""

from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from typing import Any

from pyruntime.hfsm import ColorState, IBaseState, IComposedState, IService, ITimedState, Plan
from pyruntime.hfsm.compiled import CompiledTransition, Pass
from pyruntime.hfsm.nodes import GroupRun, StateRun
from pyruntime.hfsm.states import FINISHED, RUNNING, StateResponse
from pyruntime.running import Event
from pyruntime.schema import Serialized
from unity_bridge.structure.targets import Target
from unity_bridge.systems.hfsm.rules.machine import DeadReason, Machine
from unity_bridge.systems.vars.condition_rules import Conditions
from unity_bridge.systems.vars.exploring import AnyService, ComponentExplorer

_RESPONSES = {"running": RUNNING, "finished": FINISHED}
_RESULTS = tuple(_RESPONSES)
_REASONS = {
    DeadReason.FROM_EXIT: "the transitions of an exit node are never tested",
    DeadReason.WEIGHT: "its weight is not above 0",
    DeadReason.FROM_ANY: "it waits for its exit time, but Any never runs",
    DeadReason.STATELESS: "it waits for its exit time, but its node has no state that could finish",
    DeadReason.LOOP: "it waits for a state that loops",
    DeadReason.NEGATIVE_DURATION: "it waits for a state with a negative duration",
    DeadReason.ENDLESS_GROUP: "it waits for a group that never finishes",
    DeadReason.CONDITIONS: "a condition is false whatever its variable holds",
    DeadReason.CONTRADICTION: "its conditions cannot all hold",
    DeadReason.BEATEN: "a transition with no conditions always wins",
}


class MachineExplorer(ComponentExplorer):
    plan_class = Plan
    first_step_is_set_up = True

    def _stub(self, part: Serialized) -> Any:
        key = self._stub_key(part)
        return None if isinstance(part, IComposedState) else lambda run: self._result(part.element_id, key, _RESULTS)

    def _stand_in(self, part: Serialized) -> Serialized:
        if isinstance(part, IComposedState):
            return IComposedState()  # A subclass can add no behaviour to a group.
        return _AnyState(_explorer=self) if isinstance(part, IBaseState) else _AnyService(_explorer=self)

    def _prepare(self) -> None:
        agent = self.agent
        for place in (run.compiled for run in agent.nodes):
            place.immediate, place.on_finish = self._lazy_pass(place.immediate), self._lazy_pass(place.on_finish)
        # A run reads these even when it has not just started them.
        self._lingering = [
            run
            for run in agent.nodes[1:]
            if (run.compiled.is_any and run.compiled.state) or (run.compiled.is_group and not run.compiled.default)
        ]
        self._remembers |= bool(self._lingering)
        agent.note_check = self._note_check
        if self.world.is_proof and any(not isinstance(part, IComposedState) for part in self.own):
            agent.emit = self._emit_with_stale_ends

    def _lazy_pass(self, tests: Pass) -> Pass:
        return tuple((self._lazy(edge.transition.conditions, test), at, edge) for test, at, edge in tests)

    def _emit_with_stale_ends(self, event: tuple[str, Any, Any]) -> None:
        """Forgets the variables whenever a group is entered.

        A group that starts again ends its last node again. The state's key does not say which node that was, so it may
        run the project's own code.
        """
        self.emitted.append(event)
        if event[0] == "enter" and self.agent.started:
            self._forget_variables()

    def _note_check(self, node: StateRun, finished: bool, picked: CompiledTransition | None) -> None:
        if picked:
            self.emitted.append(("fire", picked, None))
        elif finished and not self.world.is_proof:
            lists = [edge.transition.conditions for _, _, edge in (*node.compiled.immediate, *node.compiled.on_finish)]
            exits = [box for each in lists if self._are_sound(each) for box in self._boxes(each, self.agent.slots)]
            self.move.waiting, self.move.exits = node.compiled.element_id, exits

    def _deadlines(self) -> Iterator[tuple[float, float]]:
        for run in self.agent.chain():
            yield from ((service.timer, service.period) for service in run.services)
            if isinstance(state := run.compiled.state, ITimedState):
                yield from ((run.elapsed, ratio * state.duration) for ratio in _marks(run))

    def settle(self) -> Hashable:
        runs: list[StateRun] = self.agent.chain()
        for run in self._lingering:
            runs.append(run)
            while isinstance(run, GroupRun) and (run := run.current):
                runs.append(run)
        return self._fixed_values(), tuple(map(self._key, runs))

    def _key(self, run: StateRun) -> Hashable:
        if not self.world.is_proof:
            return run, run.running, tuple([run.ratio >= mark for mark in _marks(run)])
        return run, run.running, self._timer(run, "ratio"), self._timer(run, "elapsed"), self._services(run.services)

    def place(self) -> tuple[str, ...]:
        return tuple([run.compiled.element_id for run in self.agent.chain()[1:]])

    def acts(self, events: Iterable[Event]) -> Iterator[Hashable]:
        for event in events:
            yield from super().acts([event])
            if event.kind == "start" and type(state := self._state_of(event.element)) is ColorState:
                yield "color", repr(state.color)

    def _shows(self, kind: str, element: str) -> bool:
        return kind in ("start", "end", "enter") and element in self.subject.structure.by_id

    def _state_of(self, element: str | None) -> IBaseState | None:
        found = self.subject.structure.by_id.get(element)
        return found.source.state if found else None

    def why_unreachable(self, target: Target) -> str | None:
        structure = self.subject.structure
        element = structure.by_id[target.element]
        if target.kind == "state":
            ways = [edge.id for edge in structure.edges if edge.kind == "transition" and edge.target == element.id]
            labels = ", ".join(structure.by_id[way].label for way in ways[:3])
            return f"no transition to it is ever taken ({labels})" if ways else "no transition leads to it"
        if cause := self._causes.get(element.source):
            return _REASONS[cause]
        names = [each.value.name for each in element.source.conditions if each and each.value]
        if fixed := [repr(name) for name in dict.fromkeys(names) if name in self.subject.fixed]:
            return f"with {', '.join(fixed)} fixed, its conditions never hold when it could win"
        return "whenever it could be taken, another transition is taken first"

    @cached_property
    def _causes(self) -> dict[Serialized, DeadReason | None]:
        return {info.transition: info.dead for info in Machine(self.model, Conditions(self.model)).transitions}


def _marks(run: StateRun) -> list[float]:
    """The ratios at which something happens."""
    return [1.0, *(edge.threshold for edge in run.compiled.edges if edge.threshold is not None)]


class _AnyState(IBaseState, abstract=True):
    _explorer: ComponentExplorer

    def start(self, run: StateRun) -> None:
        self._explorer.run_own_code(self, "start")
        run.ratio = self._explorer.any_number(self)

    def update(self, run: StateRun, dt: float) -> StateResponse:
        run.ratio = self._explorer.any_number(self)
        return self._explorer.own_result(self, "update", _RESPONSES)

    def end(self, run: StateRun) -> None:
        self._explorer.run_own_code(self, "end")
        run.ratio = self._explorer.any_number(self)


class _AnyService(AnyService, IService, abstract=True):
    _results = _RESPONSES
