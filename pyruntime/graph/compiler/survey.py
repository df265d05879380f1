"""What compiled code may leave out because no run could tell: calls, cells, checks of types, and counting."""

from collections import defaultdict
from collections.abc import Iterator

from pyruntime.graph.linking import Wiring, fire_start
from pyruntime.graph.tasks.constants import ArrayConstant, Constant
from pyruntime.running import MAX_CALLS, MAX_DEPTH
from pyruntime.running.inliner import Definition, definition_of
from pyruntime.schema.scripts import is_built_in
from pyruntime.vars.nodes import depth_first


class Survey:
    def __init__(self, entry: Wiring) -> None:
        self.entry = entry
        self.built_in: dict[Wiring, Definition | None] = {}
        """Each handler that a run can reach, after those that it calls, with its source if it can be inlined."""
        self._callers: defaultdict[Wiring, list[Wiring]] = defaultdict(list)
        self._formulas: set[Wiring] = set()
        """The handlers that call only built-in ones and fire nothing, so that they never lead back to their caller."""
        self._has_cycle = False
        depth_first([entry], self._visit, self.built_in)
        self.is_closed = all(self.built_in.values())
        """With no task of a user's, nothing changes a variable's type or an array's elements."""
        self.most_calls, self.most_depth = self._worst_case(entry) if self.is_closed and not self._has_cycle else (0, 0)
        self.counts = not (0 < self.most_calls <= MAX_CALLS and self.most_depth <= MAX_DEPTH)
        """Whether the code must check the limits as it goes."""
        self.private_slots = {wiring.slot for wiring in self.built_in if self._is_private(wiring)}
        """The tasks whose cell nobody could tell from a copy."""

    def has_one_caller(self, wiring: Wiring) -> bool:
        return len(self._callers[wiring]) == 1

    def _visit(self, wiring: Wiring, path: dict[Wiring, None]) -> Iterator[Wiring]:
        for link in wiring.links:
            self._callers[link.target].append(wiring)
            if link.target in path:
                self._has_cycle = True
            else:
                yield link.target
        # A subclass may override anything that a handler uses, and a stub makes its handlers as it is asked.
        is_ours = is_built_in(type(wiring.task)) and wiring.handler in wiring.task.handlers.values()
        self.built_in[wiring] = definition_of(wiring.method) if is_ours or wiring.method is fire_start else None
        if self.built_in[wiring] and not wiring.outputs and all(link.target in self._formulas for link in wiring.links):
            self._formulas.add(wiring)

    def _is_private(self, wiring: Wiring) -> bool:
        """Whether no run could tell the task's cell from a copy, so that compiled code can do without the cell.

        A user's task may keep or change a cell, and a second pull overwrites the one that a caller still holds. A
        built-in task is done with its inputs before it fires, so only its other inputs could lead to such a pull.
        """
        callers = self._callers[wiring]
        if not all(self.built_in[each] for each in (wiring, *callers)):
            return False
        if isinstance(wiring.task, Constant):
            return self.is_closed or not isinstance(wiring.task, ArrayConstant)
        if wiring.method.__annotations__["return"] not in (float, bool):  # A change of type leaves old slots behind.
            return False
        others = (link.target for link in callers[0].inputs.values() if link.target is not wiring)
        return self.has_one_caller(wiring) and self._formulas.issuperset(others)

    def _worst_case(self, entry: Wiring) -> tuple[int, int]:
        """Upper bounds on a run's calls and depth. Every arm counts, and every loop turns as often as any can."""
        arrays = [wiring.task.constant() for wiring in self.built_in if isinstance(wiring.task, ArrayConstant)]
        most_turns = max([1, *map(len, arrays)])
        calls: dict[Wiring, int] = {}
        depths: dict[Wiring, int] = {}
        for wiring, definition in self.built_in.items():
            turns = most_turns if definition and definition.has_loop else 1
            calls[wiring] = min(turns * sum(link.calls + calls[link.target] for link in wiring.links), MAX_CALLS + 1)
            depths[wiring] = max((link.depth + depths[link.target] for link in wiring.links), default=0)
        return max(calls[entry], 1), depths[entry]
