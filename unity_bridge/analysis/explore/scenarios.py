"""Turns the steps of a search into a scenario, and replays it as `run` would."""

import json
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from pyruntime.dotnet import float_to_json
from pyruntime.running import BasePlan, Trace
from unity_bridge.analysis.explore.search import Search, Setting, Step
from unity_bridge.assets.externals import Externals
from unity_bridge.structure.exploring.explorer import MAX_CALLS, Subject
from unity_bridge.structure.exploring.values import Box, Clause, solve
from unity_bridge.systems import system_of

Scenario = dict[str, Any]
MAX_REPLAYS = 20
"""How many of a search's candidates are replayed before it is given up."""


def scenario_of(search: Search, steps: Sequence[Step], side: int = 0, held: tuple[int, Box] | None = None) -> Scenario:
    """The scenario that takes these steps.

    `held` is a step's number and a box. The game puts the variables in that box before the step, and then sets no more.
    """
    explorer, moves = search.sides[side], [step.moves[side] for step in steps]
    settings = [setting.by_side[side] for setting in _settings(search, steps, held)]
    entries = [({"set": each} if each and at else {}) | moves[at].entry for at, each in enumerate(settings)]
    scenario: Scenario = {**moves[0].top, **({"set": settings[0]} if settings[0] else {})}
    if explorer.stubbed:
        scenario["stubs"] = {**explorer.stubs(moves), "*": None}
    if draws := [draw for move in moves for draw in move.draws]:
        scenario["draws"] = draws
    return scenario | {"scenario": _joined(entries[explorer.first_step_is_set_up :])}


def _settings(search: Search, steps: Sequence[Step], held: tuple[int, Box] | None) -> Iterator[Setting]:
    """The variables to set before each step. They are cached along shortest paths, which many scenarios share."""
    setting, previous, is_shortest = Setting([], [side.initial for side in search.sides]), None, True
    for number, step in enumerate(steps):
        if held and number >= held[0]:
            setting = _setting(search, step, held[1] if number == held[0] else {}, [], setting)
        elif is_shortest := is_shortest and step.source.arrival is previous:
            setting = step.setting = step.setting or _setting(search, step, step.box, step.clauses, setting)
        else:
            setting = _setting(search, step, step.box, step.clauses, setting)
        previous = step
        yield setting


def _setting(search: Search, step: Step, box: Box, clauses: Sequence[Clause], before: Setting) -> Setting:
    """Sets as few variables as it can for the step to happen."""
    world = search.world
    now: Box = {}
    for variable in {*box, *(variable for clause in clauses for each in clause for variable in each)}:
        pieces = {world.axis(variable).piece(values[variable]) for values in before.values if variable in values}
        now[variable] = pieces.pop() if len(pieces) == 1 else 0
    changes = {
        variable: world.axis(variable).plainest(allowed)
        for variable, allowed in (solve(box, clauses, world.wholes, wanted=now) or {}).items()
        if not allowed & now[variable]
    }
    after = Setting([], [])
    for values, move in zip(before.values, step.moves, strict=True):
        own = {variable: value for variable, value in changes.items() if variable in values}
        written = {each: move.written[each.name] for each in values if each.name in move.written}
        after.by_side.append({variable.name: _plain(value) for variable, value in own.items()})
        after.values.append(values | own | written)
    return after


def _plain(value: Any) -> Any:
    return float_to_json(value) if isinstance(value, float) else value


def _joined(entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Joins consecutive frames that are alike into one step."""
    joined: list[dict[str, Any]] = []
    count = 0
    for entry in entries:
        last = joined[-1] if joined else {}
        if "run" in entry and "run" in last and entry.keys() <= {"run", "dt"} and entry.get("dt") == last.get("dt"):
            count += 1
            last["run"] = f"{count} frames"
        else:
            joined.append(entry)
            count = 1
    return joined


class Replayer:
    """Replays scenarios in the ordinary runner. Nothing that a search finds is reported until it has been replayed."""

    def __init__(self, subject: Subject) -> None:
        self._subject, self._files = subject, Externals(subject.model.path)
        self._plan: tuple[str, BasePlan[Any, Any]] | None = None

    def replay(self, scenario: Scenario) -> Trace[Any] | None:
        """The trace of the scenario, or None if it cannot be run."""
        try:
            return self.run(scenario)
        except Exception:  # Such as a null text, which only C# can set, or a twin that fails.
            return None

    def run(self, scenario: Scenario) -> Trace[Any]:
        model, missing_scripts = self._subject.model, self._subject.missing_scripts
        key = json.dumps({key: value for key, value in scenario.items() if key not in ("scenario", "set", "draws")})
        if self._plan is None or self._plan[0] != key:
            plan = system_of(model).plan
            self._plan = (
                key,
                plan.for_scenario(model, scenario, missing_scripts=missing_scripts, other_files=self._files),
            )
        trace: Trace[Any] = self._plan[1].run(scenario, max_calls=MAX_CALLS)
        return trace


def events_by_step(trace: Trace[Any]) -> list[list[Any]]:
    return [list(events) for _, events in groupby(trace.events, key=lambda event: event.step)]
