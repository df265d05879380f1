"""A breadth-first search over checkpoints of the real runner."""

from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import islice
from traceback import walk_tb
from typing import Any, NamedTuple

from pyruntime.errors import BridgeError, LimitError
from unity_bridge.analysis.explore.budget import MAX_STATES, Budget, OutOfBudgetError
from unity_bridge.structure.exploring.explorer import Explorer, GameMove, Subject
from unity_bridge.structure.exploring.world import ImpossibleError, Variable, World, no_constants
from unity_bridge.systems import system_of

_VARIANTS = (1, 4, 16, 128)
"""By effort, how many checkpoints with one key a search for scenarios follows. They differ in timers and memory."""
_MOST_EFFORT = 12
_FIRST_WAYS = 2000
_MOST_STEPS_A_FAILURE = 3


class State:
    __slots__ = ("arrival", "number", "place", "saved")

    def __init__(self, number: int, saved: Sequence[Any], place: tuple[str, ...], arrival: "Step | None") -> None:
        self.number, self.saved, self.place, self.arrival = number, saved, place, arrival


class Setting(NamedTuple):
    """For each side, the variables that a scenario sets before a step, and the values of all after it."""

    by_side: list[dict[str, Any]]
    values: list[dict[Variable, Any]]


class Step:
    """One possible outcome of one step from a state."""

    __slots__ = ("box", "clauses", "is_flagged", "moves", "setting", "source", "target", "thrown")

    def __init__(self, source: State, world: World, moves: list[GameMove], thrown: list[Exception | None]) -> None:
        self.source, self.box, self.clauses, self.moves, self.thrown = source, world.box, world.clauses, moves, thrown
        self.target: State | None = None
        self.setting: Setting | None = None
        self.is_flagged = False

    @property
    def leaves_place(self) -> bool:
        """Whether the asset leaves its active states by itself, and not because the game restarts it."""
        return not self.moves[0].is_restart and (self.target is None or self.target.place != self.source.place)

    def path(self) -> list["Step"]:
        """The fewest steps that end with this one."""
        steps = [self]
        while arrival := steps[-1].source.arrival:
            steps.append(arrival)
        return steps[::-1]


Flag = Callable[[Sequence[Explorer], Sequence[Exception | None]], bool]
"""Says whether a step is of interest, from the sides and what they threw. Reading a variable may branch the search."""


class Search:
    """A search over one asset, or over two in step.

    With an `effort` it finds real runs. With None it is a proof: if it `is_exhaustive`, no run can do more than it saw.
    """

    def __init__(
        self, subjects: Sequence[Subject], constants: dict[Variable, set[Any]], effort: int | None, budget: Budget
    ) -> None:
        self.world = World(constants, effort, budget.check)
        self.sides = [system_of(subject.model).explorer()(subject, self.world) for subject in subjects]
        self._variants = _VARIANTS[min(effort or 0, len(_VARIANTS) - 1)]
        # At first, one state with a great many ways must not keep the search from all others.
        self._most_ways = _FIRST_WAYS + 8 * len(subjects[0].structure.elements) if effort == 0 else None
        self._thrown = system_of(subjects[0].model).plan._thrown
        self._states: dict[Hashable, State] = {}
        self._counts = Counter[Hashable]()
        self.has_ended = False
        self.faults: dict[str, None] = {}
        """What went wrong in steps that were then left out."""
        self.twin_failures: dict[Hashable, list[tuple[Step, Exception]]] = {}
        """The first few steps in which a twin raised, by the line that raised. The search does not go past them."""

    @property
    def is_exhaustive(self) -> bool:
        return self.world.is_proof and self.has_ended and not self.world.doubts

    def steps(self, flag: Flag | None = None) -> Iterator[Step]:
        """Yields steps, those of the shortest runs first. Until the next is asked for, `sides` are as it left them."""
        queue = deque([State(0, [None] * len(self.sides), (), None)])
        try:
            while queue:
                source = queue.popleft()
                for _ in islice(self.world.ways(), self._most_ways):
                    if step := self._take(source, flag):
                        queue += [step.target] if step.target and step.target.arrival is step else []
                        yield step
                source.saved = ()
            self.has_ended = True
        except OutOfBudgetError as stopped:
            self.world.doubt(str(stopped))
        for side in self.sides:
            side.finish()

    def _take(self, source: State, flag: Flag | None) -> Step | None:
        for side, saved in zip(self.sides, source.saved, strict=True):
            side.load(saved)
        try:
            thrown = [self._step(side, source) for side in self.sides]
        except ImpossibleError:
            return None
        is_flagged = bool(flag and flag(self.sides, thrown))
        step = Step(source, self.world, [side.move for side in self.sides], thrown)
        step.is_flagged = is_flagged
        if not any(thrown):
            step.target = self._state_after(step)
        return step

    def _step(self, side: Explorer, source: State) -> Exception | None:
        try:
            side.step()
        except self._thrown as thrown:
            return thrown.with_traceback(None)
        except (ImpossibleError, OutOfBudgetError):
            raise
        except Exception as error:
            is_endless = isinstance(error, LimitError) and side.agent is not None
            if not is_endless and not (side.has_twins and side.agent and not self.world.is_proof):
                raise
            if is_endless:
                self.faults[fault := "a step may never end"] = None
            else:
                fault = f"a twin failed: {cause_of(error)}"
                self._keep_failure(Step(source, self.world, [each.move for each in self.sides], []), error)
            self.world.doubt(fault)
            raise ImpossibleError from None
        finally:
            side.move.draws = side.random.draws.copy()
        return None

    def _keep_failure(self, step: Step, error: Exception) -> None:
        *_, (frame, line) = walk_tb(error.__traceback__)
        if len(kept := self.twin_failures.setdefault((frame.f_code, line), [])) < _MOST_STEPS_A_FAILURE:
            kept.append((step, error.with_traceback(None)))

    def _state_after(self, step: Step) -> State:
        key: Hashable = tuple([side.settle() for side in self.sides])
        if self._counts[key] >= self._variants:
            return self._states[key]
        saved = tuple([side.save() for side in self.sides])
        if self._variants > 1 and (known := self._states.get((key, saved))):
            return known
        if len(self._states) >= MAX_STATES:
            raise OutOfBudgetError(f"the search did not end within the budget of {MAX_STATES:,} states")
        self._counts[key] += 1
        state = State(len(self._states) + 1, saved, self.sides[0].place(), step)
        self._states.setdefault(key, state)
        if self._variants > 1:
            self._states[key, saved] = state
        return state


def cause_of(error: Exception) -> str:
    return error.message if isinstance(error, BridgeError) else f"{type(error).__name__}: {error}"


class Searches:
    """The searches for one question. Each starts from the constants that those before it have learned."""

    def __init__(self, subjects: Sequence[Subject], budget: Budget, hints: Sequence[tuple[Variable, Any]] = ()) -> None:
        self._subjects, self._budget, self._constants = subjects, budget, no_constants()
        for variable, constant in hints:
            self._constants[variable].add(constant)
        self._last: Search | None = None

    def first(self) -> Search:
        """A quick search for scenarios."""
        self._last = self._new(0, 0.5)
        return self._last

    def proofs(self) -> Iterator[Search]:
        """Yields proofs. Another follows only if the last one met a constant that it had not split a variable at."""
        for _ in range(_MOST_EFFORT):
            yield (search := self._new(None, 0.6))
            if not search.world.has_learned or not search.has_ended:
                return

    def harder(self) -> Iterator[Search]:
        """Yields searches for scenarios with ever more effort, while the budget lasts and there is more to try."""
        for effort in range(1, _MOST_EFFORT):
            has_news = self._last is None or self._last.world.has_learned
            if self._budget.is_spent or (effort >= len(_VARIANTS) and not has_news):
                return
            self._last = self._new(effort, 0.5)
            yield self._last

    def _new(self, effort: int | None, share: float) -> Search:
        self._budget.allow(share)
        return Search(self._subjects, self._constants, effort, self._budget)
