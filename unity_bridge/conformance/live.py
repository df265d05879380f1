"""Runs an asset in the user's compiled C#, and compares its Python run with that."""

import math
from collections import deque
from collections.abc import Mapping
from typing import Any, NamedTuple, cast

from pyruntime.dotnet import NullReferenceException
from pyruntime.errors import BridgeError
from pyruntime.graph import Graph, GraphTrace
from pyruntime.graph.working import WorkingTask
from pyruntime.running import Scenario, Trace
from pyruntime.schema import Asset, MissingScriptError, MissingScripts, Script
from pyruntime.schema.kinds import from_numpy
from pyruntime.schema.scripts import class_of
from pyruntime.vars.component import NO_SUCH_VARIABLE
from unity_bridge.conformance.declarations import Mismatches, mismatches
from unity_bridge.conformance.equality import details, first_difference, floats_as_json, same, with_mono_text
from unity_bridge.conformance.inputs import Layered
from unity_bridge.conformance.recordings import INPUTS, RESULTS, is_unchecked
from unity_bridge.conformance.results import Result
from unity_bridge.conformance.timeline import Timeline, pulled
from unity_bridge.conformance.twin_run import PYTHON_ERROR, RecordedOrSeededDraws, run_twins
from unity_bridge.conformance.twins_reached import is_stubbed, twins_reached
from unity_bridge.live.errors import SetUpError
from unity_bridge.live.game import Game
from unity_bridge.live.playback import AssertionLine
from unity_bridge.project.project import Project
from unity_bridge.runner.csharp import play_in_csharp


class UnpairedScriptError(MissingScriptError):
    """A script has a class in only one of C# and Python."""


class CSharpClass(NamedTuple):
    """What the assemblies have for a script."""

    name: str
    exists: bool = False
    problem: BridgeError | None = None
    """Why it cannot load, though it exists."""
    mismatches: Mismatches = Mismatches([], [])


class LiveComparer:
    def __init__(self, game: Game, missing_scripts: MissingScripts = "error", timeout: float | None = None) -> None:
        self.game, self._missing_scripts, self._timeout = game, missing_scripts, timeout
        self.project = Project.find(game.root)
        self._classes: dict[Script, CSharpClass] = {}

    @property
    def runtime(self) -> str:
        return self.game.process.runtime

    def csharp_class(self, script: Script) -> CSharpClass:
        if script not in self._classes:
            self._classes[script] = self._look_up(script)
        return self._classes[script]

    def trace(self, model: Asset, scenario: Scenario, *, seed: int, max_calls: int) -> dict[str, Any]:
        """Runs the C#, and gives the inputs and results as a recording holds them. `seed` is for any further draws."""
        self._refuse_lacking_scripts(model, scenario)
        if not is_unchecked(scenario):
            given = {key: scenario[key] for key in scenario if key not in RESULTS}
            scenario = Layered(given | {"recorded": {"checked": True}}, scenario)  # A recording takes any answer.
        for_agents = {"random": RecordedOrSeededDraws(scenario.get("draws"), seed), "max_calls": max_calls}
        options: Any = {"seed": seed, "max_calls": max_calls, "timeout": self._timeout}
        trace, steps = play_in_csharp(model, scenario, self._missing_scripts, options, for_agents, self.game)
        deque(steps, maxlen=0)
        _as_in_a_player_build(trace)
        about: dict[str, Any] = {} if is_unchecked(scenario) else {"checked": True}
        if isinstance(trace, GraphTrace):
            about = {"pulled": None if trace.overflowed else pulled(trace)}
        inputs = {key: _as_json(scenario[key]) for key in INPUTS if scenario.get(key) is not None}
        return {"set": {}, **inputs, "draws": list(trace.draws), **trace.to_dict(), "recorded": about}

    def compare(
        self, name: str, model: Asset, recorded: Mapping[str, Any], *, max_calls: int, is_generated: bool = False
    ) -> Result:
        """Runs the model in Python with the inputs and draws that `trace` gave, and compares the results.

        Raises `UnknownVariableError` if the model `is_generated`, and both sides asked for a variable that it lacks.
        """
        trace = run_twins(
            model,
            recorded,
            self._missing_scripts,
            max_calls,
            may_lack_variables=is_generated and _lacked_a_variable(recorded),
        )
        timeline = Timeline(model, cast(GraphTrace, trace)) if isinstance(model, Graph) else None
        ours = timeline.result if timeline else trace.to_dict() | {"draws": list(trace.draws)}
        reference = {key: recorded.get(key, recorded["recorded"].get(key)) for key in ours}
        if self.runtime == "coreclr":
            reference = with_mono_text(reference, ours)
        result = Result(name, "agrees", "live", twins=twins_reached(model, recorded, trace))
        if same(reference, ours):
            return result
        divergence = (timeline and timeline.divergence(reference)) or first_difference(model, reference, ours)
        error, notes = trace.error, []
        if error and error.type == PYTHON_ERROR:
            notes.append(f"a twin failed in the {error.phase} phase: {error.detail}")
        elif error and not timeline:
            notes.append(f"Python threw {error.type}: {error.detail}")
        return result._replace(
            status="differs", parting=divergence, details=details(reference, ours, "C#"), notes=notes
        )

    def mismatches(self, model: Asset) -> Mismatches:
        """How the C# and Python declarations differ, for the classes that the model uses."""
        scripts = dict.fromkeys(entry.script for entry in model.owned_objects())
        found = [self.csharp_class(script).mismatches for script in scripts]
        return Mismatches(
            [line for each in found for line in each.faults], [line for each in found for line in each.cosmetic]
        )

    def _look_up(self, script: Script) -> CSharpClass:
        cls, (name, _) = class_of(script), self.game.class_of(script)
        try:
            with self.game.lock:
                described = self.game.process.ask({"do": "describe", "class": name}) if name else None
        except SetUpError:
            raise
        except BridgeError as error:
            return CSharpClass(name, True, error)
        if not described or not cls:
            return CSharpClass(name, bool(described))
        return CSharpClass(name, True, None, mismatches(cls, described))

    def _refuse_lacking_scripts(self, model: Asset, scenario: Scenario) -> None:
        """Raises for a script that only one side has, since both could skip it and seem to agree."""
        users = {entry.script: entry for entry in reversed(model.owned_objects()) if not is_stubbed(entry, scenario)}
        for entry in reversed(users.values()):
            csharp = self.csharp_class(entry.script)
            if csharp.problem:
                raise BridgeError(csharp.problem.message, line=entry.line, help=csharp.problem.help)
            if entry.unknown and csharp.exists:
                raise UnpairedScriptError(
                    f"the assemblies have {csharp.name} (script {entry.script.guid}), "
                    "but no Python class implements it",
                    line=entry.line,
                    help="import its twin (--tasks MODULE) or, to compare the rest, stub it in a scenario's `stubs`",
                )
            if not entry.unknown and not csharp.exists:
                raise UnpairedScriptError(
                    f"the assemblies have no class {csharp.name} (script {entry.script.guid})",
                    line=entry.line,
                    help="run `unity-bridge install`, and let Unity compile the project again"
                    if isinstance(entry, WorkingTask)
                    else "let Unity compile the project again, add the folder of its assembly (--assemblies DIR), "
                    'or give the Python class the full name: csharp="Namespace.Class"',
                )


def _lacked_a_variable(recorded: Mapping[str, Any]) -> bool:
    """The C# logs that, or just throws on the null that it got."""
    has_logged = any(line["message"].startswith(NO_SUCH_VARIABLE) for line in recorded["log"] or ())
    return has_logged or (recorded["error"] or {}).get("type") == NullReferenceException.__name__


def _as_in_a_player_build(trace: Trace[Any]) -> None:
    """Rewrites an editor build's failed assertion on a damaged asset as the exception that a player build throws."""
    if (error := trace.error) and error.phase == "create" and ", in Behaviours." in error.detail:
        trace.set_up_log = [line for line in trace.set_up_log if not isinstance(line, AssertionLine)]
        trace.error = error._replace(type=error.type.replace("Assertion", "NullReference"))


def _as_json(value: Any) -> Any:
    if isinstance(value := from_numpy(value), Mapping):
        return {key: _as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_as_json, value))
    return floats_as_json(value) if isinstance(value, float) and not math.isfinite(value) else value
