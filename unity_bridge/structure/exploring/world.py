"""The inputs that a game could give in one step. Each is decided only when a runner reads it."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from pyruntime.vars.model import ValueType
from unity_bridge.structure.exploring.choices import Choices
from unity_bridge.structure.exploring.values import Axis, Box, Clause, contains, narrowed, negation, overlap, solve

if TYPE_CHECKING:
    from unity_bridge.structure.exploring.explorer import Explorer

OptionT = TypeVar("OptionT")

FIRST_EFFORT_WITH_NAN = 2


class Variable(NamedTuple):
    name: str
    type: ValueType
    version: int = 0
    """Increases within a step each time that the project's own code may have set the variable."""


class ImpossibleError(Exception):
    """No real run could make the picks that were made so far."""


class World:
    """The inputs of one search. Its `sides` are the explorers of one asset, or of two versions that are compared.

    A search for scenarios picks real times, draws and results. A proof lets each be anything, so it finds all that a
    game can do, and perhaps more.
    """

    def __init__(
        self, constants: dict[Variable, set[Any]], effort: int | None, check_budget: Callable[[], None]
    ) -> None:
        """`constants` collects what this search learns, for the next one. `effort` is None for a proof."""
        self.is_proof, self.effort, self.check_budget = effort is None, effort or 0, check_budget
        self.constants = constants
        self.sides: list[Explorer] = []
        self.doubts: dict[str, None] = {}
        """The reasons why the search may have missed something that a game can do."""
        self.has_learned = False
        self.wholes: dict[Variable, int] = {}
        self._axes: dict[tuple[str, ValueType], Axis] = {}
        self._choices = Choices()
        self.pick = self._choices.pick

    def ways(self) -> Iterator[None]:
        """The body of a loop over this runs once for each way that a step can go."""
        self._situations: set[Hashable] = set()
        for _ in self._choices:
            self.check_budget()
            self.box: Box = {}
            self.clauses: list[Clause] = []
            """With `box`, what the variables must be for the step to go this way."""
            self.bounds: dict[Hashable, tuple[float, float, bool]] = {}
            """What is known of each `Interval`."""
            self._picked: dict[Hashable, Any] = {}
            self._names: dict[Hashable, int] = {}
            yield

    def axis(self, variable: Variable) -> Axis:
        if (axis := self._axes.get(variable[:2])) is None:
            axis = self._axes[variable[:2]] = Axis(variable.type, self.constants.get(Variable(*variable[:2]), ()))
        if variable not in self.wholes:
            self.wholes[variable] = axis.whole if self.is_proof or self.effort >= FIRST_EFFORT_WITH_NAN else axis.usual
        return axis

    def learn(self, variable: Variable, constant: Any) -> None:
        """Makes the next search split the variable's values at this constant too."""
        known = self.constants.setdefault(Variable(*variable[:2]), set())
        if constant not in known and constant == constant:
            known.add(constant)
            self.has_learned = True

    def doubt(self, reason: str) -> None:
        self.doubts[reason] = None

    def pick_once(self, key: Hashable, options: Sequence[OptionT] | Callable[[], Sequence[OptionT]]) -> OptionT:
        """Picks an option once in a step for each key, so that both compared versions get the same one."""
        if key not in self._picked:
            self._picked[key] = self.pick(options)
        picked: OptionT = self._picked[key]
        return picked

    def prune_if_seen(self, situation: Callable[[], Hashable]) -> None:
        """Stops branching if another path through this step has already been in the same situation."""
        if len(self.sides) == 1 and self._choices.branches and not self._choices.is_repeating:
            self._choices.branches = (key := situation()) not in self._situations
            self._situations.add(key)

    def number_of(self, term: Hashable) -> int:
        """Numbers terms in the order in which they are first seen in a step."""
        return self._names.setdefault(term, len(self._names))

    def decide(self, boxes: Sequence[Box]) -> bool:
        """Whether the variables are in any of these boxes. If both answers are possible, the search forks."""
        box, wholes = self.box, self.wholes
        possible = [each for each in boxes if overlap(each, box)]
        if not possible or any(contains(each, box, wholes) for each in possible):
            return bool(possible)

        def clauses_for(outcome: bool) -> list[Clause]:
            return [possible] if outcome else negation(possible, wholes)

        def outcomes() -> list[bool]:
            if self.solve(box, [*clauses_for(True), *self.clauses]) is None:
                return [False]
            return [True] if self.solve(box, [*clauses_for(False), *self.clauses]) is None else [True, False]

        outcome = self.pick(outcomes)
        for clause in clauses_for(outcome):
            if len(clause) == 1:
                self.box = narrowed(self.box, clause[0])
            else:
                self.clauses.append(clause)
        return outcome

    def pin(self, variable: Variable, first: Any = math.nan) -> Any:
        """Gives the variable one value, and forks for each other value that it can still have."""
        axis = self.axis(variable)

        def pieces() -> list[int]:
            allowed = self.box.get(variable, self.wholes[variable])
            bits = sorted(map(axis.piece, axis.within(allowed)), key=lambda bit: bit != axis.piece(first) & axis.usual)
            return [bit for bit in bits if self.solve(self.box | {variable: bit}, self.clauses) is not None]

        piece = self.pick_once(variable, pieces)
        self.box = self.box | {variable: piece}
        return axis.values[piece.bit_length() - 1]

    def solve(self, box: Box, clauses: Sequence[Clause], wanted: Box | None = None) -> Box | None:
        return solve(box, clauses, self.wholes, self.check_budget, wanted)


def no_constants() -> dict[Variable, set[Any]]:
    return defaultdict(set)
