"""Finds faults in the steps of a search. Each is replayed before it is reported."""

import json
from collections import defaultdict, deque
from collections.abc import Collection, Iterator, Sequence
from itertools import permutations
from typing import Any

from pyruntime.dotnet import float_to_json
from pyruntime.errors import BridgeError
from pyruntime.running import Trace
from pyruntime.vars.model import ValueType
from unity_bridge.analysis.explore.results import Problem
from unity_bridge.analysis.explore.scenarios import Replayer, Scenario, scenario_of
from unity_bridge.analysis.explore.search import Search, State, Step, cause_of
from unity_bridge.assets.plugins import user_errors_located
from unity_bridge.structure.exploring.explorer import Subject
from unity_bridge.structure.exploring.values import Box, narrowed, overlap
from unity_bridge.structure.exploring.world import Variable

Place = tuple[str, ...]

_FRAMES_SHOWN = 60
_MOST_TRIES_AT_A_CYCLE = 300
_MOST_TRIES_AT_A_PROBLEM = 3


class Problems:
    def __init__(self, subject: Subject, replayer: Replayer, final: Collection[str]) -> None:
        """`final` has the ids of the states that are meant to have no way out."""
        self._subject, self._player, self._final = subject, replayer, final
        self.found: dict[object, Problem] = {}
        self._tries: dict[object, int] = defaultdict(int)
        self._arrivals: dict[Place, tuple[Search, Step]] = {}
        self._left: set[Place] = set()
        self._switches: dict[State, list[Step]] = defaultdict(list)

    def look_at(self, search: Search, step: Step) -> None:
        """Looks for problems in one step of a search for scenarios."""
        move, target, is_first_search = step.moves[0], step.target, search.world.effort == 0
        if thrown := step.thrown[0]:
            self._throws(search, step, thrown)
        if target is None:
            return
        if target.place and target.arrival is step:
            self._arrivals.setdefault(target.place, (search, step))
        if step.leaves_place:
            self._left.add(step.source.place)
            if is_first_search and move.is_idle and target.place and step.source.place:
                self._switches[step.source].append(step)
        if is_first_search and move.is_silent and self._is_worth_a_try("silent"):
            self._silence(search, step)
        if is_first_search and move.waiting and target is step.source:
            self._gaps(search, step, move.waiting)

    def look_at_proof(self, step: Step) -> None:
        if step.leaves_place:
            self._left.add(step.source.place)

    @property
    def dead_ends(self) -> list[Place]:
        """The places that no step so far has left."""
        return [place for place in self._arrivals if place not in self._left and set(place).isdisjoint(self._final)]

    def report_dead_ends(self) -> None:
        """Reports the states with no way out. Call it only after an exhaustive proof."""
        by_id = self._subject.structure.by_id
        for place in self.dead_ends:
            search, step = self._arrivals[place]
            scenario = scenario_of(search, step.path())
            if (trace := self._player.replay(scenario)) and _places(trace)[-1:] == [place]:
                ways = [each for each in by_id.values() if each.kind == "transition" and each.parent in place]
                cause = "no transition that leaves it can ever be taken" if ways else "no transition leaves it"
                hint = f"add a transition or, if it is meant to be final, pass --final {_quoted(self._name(place))}"
                message = f"state {self._name(place)} has no way out: {cause}"
                self.found[place] = Problem("no-way-out", message, scenario, place[-1:], hint)

    def report_twin_failures(self, search: Search) -> None:
        """Reports each line at which a twin raised. Call it after every search for scenarios."""
        for key, failures in search.twin_failures.items():
            if key not in self.found:
                tried = [self._twin_failure(search, *failure) for failure in failures]
                self.found[key] = next((problem for problem, repeats in tried if repeats), tried[0][0])

    def _twin_failure(self, search: Search, step: Step, error: Exception) -> tuple[Problem, bool]:
        """The problem, and whether its scenario makes the twin fail again."""
        problem = Problem("twin-fails", f"a twin fails: {cause_of(error)}", scenario_of(search, step.path()))
        try:
            with user_errors_located():
                self._player.run(problem.scenario)
        except Exception as again:
            if cause_of(again).startswith(cause_of(error)):
                place = f" at {again.path}:{again.line}" if isinstance(again, BridgeError) and again.line else ""
                hint = "fix the asset or the twin; what comes after this step was not searched"
                return problem._replace(message=f"a twin fails{place}: {cause_of(again)}", help=hint), True
        return problem._replace(
            help="the scenario alone does not repeat it: the twin may keep state between runs"
        ), False

    def report_cycles(self, search: Search) -> None:
        """Reports states that switch in every frame, with no input from the game. Call it after the first search."""
        reported: set[Place] = set()
        for start in list(self._switches):
            if start.place not in reported and start.arrival and (cycle := self._cycle(search, start, reported)):
                steps, box = cycle
                before, places = start.arrival.path(), [step.source.place for step in steps]
                shown = steps * max(2, _FRAMES_SHOWN // len(steps))
                scenario = scenario_of(search, [*before, *shown], held=(len(before), box))
                trace = self._player.replay(scenario)
                goes_round = trace and _places(trace)[len(before) - 1 : -1] == [step.source.place for step in shown]
                if trace and goes_round and _are_steady(trace, box, len(steps)):
                    reported.update(places)
                    ring = " -> ".join(map(self._name, [*places, start.place]))
                    inputs = _values_text(trace, box)
                    message = f"{ring} switches in every frame, without end" + (f", while {inputs}" if inputs else "")
                    hint = "make the conditions exclude each other, or give a transition an exit time"
                    ids = [place[-1] for place in places]
                    self.found[tuple(places)] = Problem("endless-switching", message, scenario, ids, hint)

    def _cycle(self, search: Search, start: State, reported: Collection[Place]) -> tuple[list[Step], Box] | None:
        """A shortest series of switches that leads back to the start, and values under which all of them happen."""
        queue = deque[tuple[State, list[Step], Box]]([(start, [], {})])
        for _ in range(_MOST_TRIES_AT_A_CYCLE + len(self._switches)):
            if not queue:
                break
            search.world.check_budget()
            state, steps, box = queue.popleft()
            for step in self._switches.get(state, ()):
                if (target := step.target) and target.place not in reported and overlap(box, step.box):
                    longer, both = [*steps, step], narrowed(box, step.box)
                    if target is start:
                        clauses = [clause for each in longer for clause in each.clauses]
                        if (solved := search.world.solve(both, clauses)) is not None:
                            return longer, solved
                    elif target.number > start.number and all(each.source is not target for each in longer):
                        queue.append((target, longer, both))
        return None

    def _throws(self, search: Search, step: Step, thrown: Exception) -> None:
        if self._is_worth_a_try(key := repr(thrown)):
            scenario = scenario_of(search, step.path())
            if (trace := self._player.replay(scenario)) and (error := trace.error):
                message = f"the run throws {error.type}: {error.detail.splitlines()[0] if error.detail else ''}"
                self.found[key] = Problem("throws", message.removesuffix(": "), scenario, step.source.place[-1:])

    def _silence(self, search: Search, step: Step) -> None:
        scenario = scenario_of(search, step.path())
        if (trace := self._player.replay(scenario)) and trace.frames and not trace.frames[-1].active:
            tested = [*step.box, *(variable for clause in step.clauses for box in clause for variable in box)]
            values = _values_text(trace, tested, self._subject.fixed)
            message = "the dialog has nothing to say" + (f" when {values}" if values else "")
            hint = "add a last option with no conditions"
            hint += ", or name the variables that the game never sets with --fixed" if _sets_any(scenario) else ""
            self.found["silent"] = Problem("nothing-to-say", message, scenario, help=hint)

    def _gaps(self, search: Search, step: Step, state: str) -> None:
        for variable, box in _gaps_between(search, step):
            if self._is_worth_a_try(key := (state, variable)):
                before = step.path()[:-1]
                scenario = scenario_of(search, [*before, *[step] * 3], held=(len(before), box))
                if (trace := self._player.replay(scenario)) and _places(trace)[-4:] == [step.source.place] * 4:
                    structure = self._subject.structure
                    message = (
                        f"state {structure.path(structure.by_id[state])} has finished, but hangs when "
                        f"{_values_text(trace, [variable])}: its exits take lower and higher values, and leave a gap"
                    )
                    hint = "widen a condition, or add a transition for the values between"
                    self.found[key] = Problem("gap", message, scenario, [state], hint)

    def _is_worth_a_try(self, key: object) -> bool:
        self._tries[key] += 1
        return key not in self.found and self._tries[key] <= _MOST_TRIES_AT_A_PROBLEM

    def _name(self, place: Place) -> str:
        return "/".join(self._subject.structure.by_id[each].label for each in place)


def _gaps_between(search: Search, step: Step) -> Iterator[tuple[Variable, Box]]:
    """Values at which the step happens, though a lower and a higher value of one variable would each take an exit."""
    for low, high in permutations(step.moves[0].exits, 2):
        for variable in low:
            if variable in high and variable.type in (ValueType.INTEGER, ValueType.FLOAT):
                above_low = -((low[variable] & -low[variable]) << 1)
                below_high = (1 << high[variable].bit_length() - 1) - 1
                box = narrowed(step.box, narrowed(low, high) | {variable: above_low & below_high})
                if all(box.values()) and (solved := search.world.solve(box, step.clauses)) is not None:
                    yield variable, solved


def _are_steady(trace: Trace[Any], variables: Box, frames: int) -> bool:
    """Whether the last frames left the variables as they found them. A twin that counts one down may end a ring."""
    before, after = trace.history[-1 - frames].values, trace.history[-1].values
    return all(before.get(variable.name) == after.get(variable.name) for variable in variables)


def _places(trace: Trace[Any]) -> list[Place]:
    return [tuple(node.element_id for node in frame.active) for frame in trace.history]


def _values_text(trace: Trace[Any], variables: Sequence[Variable] | Box, others: Collection[str] = ()) -> str:
    names, values = {*(variable.name for variable in variables), *others}, trace.variables
    shown = {
        name: float_to_json(each) if type(each) is float else each for name, each in values.items() if name in names
    }
    return ", ".join(f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in list(shown.items())[:8])


def _sets_any(scenario: Scenario) -> bool:
    return any("set" in each for each in (scenario, *scenario["scenario"]))


def _quoted(name: str) -> str:
    return name if name.replace("/", "").isalnum() else json.dumps(name, ensure_ascii=False)
