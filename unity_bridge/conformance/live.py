"""Runs a graph in the user's compiled C#, and compares."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pyruntime.dotnet import StackOverflowException
from pyruntime.errors import BridgeError, LimitError
from pyruntime.graph import Graph
from pyruntime.graph.plan import settings_of
from pyruntime.graph.working import WorkingTask
from pyruntime.randomness import ReplayedDraws
from pyruntime.running import MAX_DEPTH, Scenario, too_many_calls
from pyruntime.schema import MissingScriptError, MissingScripts, Script
from pyruntime.schema.asset import MAIN_FILE_ID
from pyruntime.schema.scripts import class_of, is_built_in
from pyruntime.vars import assignable
from unity_bridge.assets.origin import unity_file
from unity_bridge.assets.writer import write_asset
from unity_bridge.conformance.declarations import Mismatches, mismatches
from unity_bridge.conformance.equality import details, first_difference, floats_as_json, same, with_mono_text
from unity_bridge.conformance.host import CrashError, DotNetProcess
from unity_bridge.conformance.results import Result
from unity_bridge.conformance.timeline import Timeline
from unity_bridge.conformance.toolchain import SetUpError
from unity_bridge.project.project import Project

_OVERFLOWED = {"error": {"type": StackOverflowException.__name__, "phase": "start"}}


class UnpairedScriptError(MissingScriptError):
    """A script has a class in only one of C# and Python."""


class Twin(NamedTuple):
    """The C# side of a script."""

    name: str
    exists: bool = False
    problem: BridgeError | None = None
    """Why it cannot load, though it exists."""
    mismatches: Mismatches = Mismatches([], [])


class Live:
    def __init__(self, host: DotNetProcess, project: Project | None, missing_scripts: MissingScripts = "error") -> None:
        self.host, self.project, self._missing_scripts = host, project, missing_scripts
        self._twins: dict[Script, Twin] = {}

    def twin(self, script: Script) -> Twin:
        if script not in self._twins:
            self._twins[script] = self._look_up(script)
        return self._twins[script]

    def objects(self, graph: Graph) -> dict[str, Any]:
        """The file's objects for the C# loader: each one's class, and its fields as text."""
        file = unity_file(graph) or write_asset(graph)
        twins = ((entry.file_id, self.twin(entry.script)) for entry in graph.stored)
        objects = {
            str(file_id): {"class": twin.name, "fields": file[file_id].fields}
            for file_id, twin in twins
            if file_id and twin.exists and not twin.problem
        }
        return {"main": str(graph.file_id or MAIN_FILE_ID), "objects": objects}

    def trace(self, graph: Graph, inputs: Scenario, *, seed: int, max_calls: int) -> dict[str, Any]:
        """What the C# does, as a recording holds it, and what each pull gave. `seed` is for draws past `inputs`."""
        self._refuse_lacking_scripts(graph)
        settings = settings_of(inputs).items()
        variables = {name: assignable(name, graph.variable(str(name)).type, value) for name, value in settings}
        draws = inputs.get("draws") or []
        ReplayedDraws(draws)  # Refuses what is not a list of draws.
        request = self.objects(graph) | {
            "do": "run",
            "set": {name: _text(value) for name, value in variables.items()},
            "draws": [[_text(item) for item in draw] for draw in draws],
            "seed": str(seed % 2**64),
            "max_calls": str(max_calls),
            "max_depth": str(MAX_DEPTH),
        }
        try:
            answer = self.host.ask(request)
        except LimitError:
            raise too_many_calls(max_calls) from None
        except CrashError as crash:
            if not crash.overflowed:
                raise
            answer = {"draws": draws, "log": None, "calls": None, "values": None, **_OVERFLOWED}
        return {"set": floats_as_json(variables)} | {
            key: value if key in ("log", "calls") else floats_as_json(value) for key, value in answer.items()
        }

    def compare(self, name: str, graph: Graph, trace: Mapping[str, Any], *, max_calls: int) -> Result:
        """Runs the graph in Python, with the variables and draws of the C#'s `trace`."""
        timeline = Timeline(graph, trace, self._missing_scripts, max_calls)
        ours = timeline.result
        reference = {key: trace.get(key) for key in ours}
        if self.host.runtime == "coreclr":
            reference = with_mono_text(reference, ours)
        if same(reference, ours):
            return Result(name, "agrees", "live")
        divergence = timeline.parting(reference) or first_difference(graph, reference, ours)
        return Result(name, "differs", "live", divergence, details(reference, ours, "C#"))

    def mismatches(self, graph: Graph) -> Mismatches:
        """How the C# and Python declarations differ, for the classes that the graph uses."""
        scripts = dict.fromkeys(entry.script for entry in graph.owned_objects())
        found = [self.twin(script).mismatches for script in scripts]
        return Mismatches(
            [line for each in found for line in each.faults], [line for each in found for line in each.cosmetic]
        )

    def _look_up(self, script: Script) -> Twin:
        cls, name = class_of(script), script.name
        if self.project and script.guid and (cls is None or not is_built_in(cls)):
            declaration = self.project.scripts.by_guid(script.guid)
            name = declaration.name if declaration else name
        try:
            described = self.host.ask({"do": "describe", "class": name}) if name else None
        except SetUpError:
            raise
        except BridgeError as error:
            return Twin(name, True, error)
        if not described or not cls:
            return Twin(name, bool(described))
        return Twin(name, True, None, mismatches(cls, described))

    def _refuse_lacking_scripts(self, graph: Graph) -> None:
        """Refuses a script that only one side has, as both could drop it and agree. One that both lack may pass."""
        users = {entry.script: entry for entry in reversed(graph.owned_objects())}
        for entry in reversed(users.values()):
            twin = self.twin(entry.script)
            if twin.problem:
                raise BridgeError(twin.problem.message, line=entry.line, help=twin.problem.help)
            if entry.unknown and twin.exists:
                raise UnpairedScriptError(
                    f"the assemblies have {twin.name} (script {entry.script.guid}), but no Python class implements it",
                    line=entry.line,
                    help="declare the class and import it before loading (--tasks MODULE)",
                )
            if not entry.unknown and not twin.exists:
                raise UnpairedScriptError(
                    f"the assemblies have no class {twin.name} (script {entry.script.guid})",
                    line=entry.line,
                    help="run `unity-bridge install`, and let Unity compile the project again"
                    if isinstance(entry, WorkingTask)
                    else "let Unity compile the project again, add the folder of its assembly (--assemblies DIR), "
                    'or give the Python class the full name: csharp="Namespace.Class"',
                )


def _text(value: Any) -> str:
    return str(int(value) if isinstance(value, bool) else floats_as_json(value))
