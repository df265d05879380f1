"""`run`: one call for every system, and for a scene or prefab."""

import os
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, Unpack, overload

from pyruntime.allocation import collector_paused
from pyruntime.blackboard import Blackboard
from pyruntime.errors import BridgeError, StrPath
from pyruntime.running import AgentOptions, BasePlan, Scenario, Trace
from pyruntime.running.scenario import with_variables
from pyruntime.schema import MissingScriptError, MissingScripts, Stubs
from unity_bridge.assets.externals import Externals
from unity_bridge.assets.origin import Model
from unity_bridge.live.options import COMPILED, CSharpOptions
from unity_bridge.project.project import find_root
from unity_bridge.storage.io import load_any
from unity_bridge.systems import system_of
from unity_bridge.unityyaml import UnityFile

if TYPE_CHECKING:
    from pyruntime.behavior3 import Behavior3Model, Behavior3Trace
    from pyruntime.dialog import Dialog, DialogTrace
    from pyruntime.graph import Graph, GraphTrace
    from pyruntime.hfsm import HfsmTrace, Layer
    from pyruntime.tree import Tree, TreeTrace
    from unity_bridge.runner.scenes import SceneTrace
    from unity_bridge.storage.scenes import LoadedScene

GivenScenario = Scenario | Sequence[Any] | StrPath | None
Variables = Mapping[str, Any] | None


class RunOptions(CSharpOptions, total=False):
    """The docstring of `run` describes each."""

    csharp: bool
    project: StrPath | None
    stubs: Stubs | None
    seed: int | None
    host: Any
    blackboard: Blackboard | None
    max_calls: int


# fmt: off
@overload
def run(model: "Graph", scenario: GivenScenario = ..., missing_scripts: MissingScripts = ...,
        *, set: Variables = ..., **options: Unpack[RunOptions]) -> "GraphTrace": ...
@overload
def run(model: "Layer", scenario: GivenScenario = ..., missing_scripts: MissingScripts = ...,
        *, set: Variables = ..., **options: Unpack[RunOptions]) -> "HfsmTrace": ...
@overload
def run(model: "Tree", scenario: GivenScenario = ..., missing_scripts: MissingScripts = ...,
        *, set: Variables = ..., **options: Unpack[RunOptions]) -> "TreeTrace": ...
@overload
def run(model: "Dialog", scenario: GivenScenario = ..., missing_scripts: MissingScripts = ...,
        *, set: Variables = ..., **options: Unpack[RunOptions]) -> "DialogTrace": ...
@overload
def run(model: "Behavior3Model", scenario: GivenScenario = ..., missing_scripts: MissingScripts = ...,
        *, set: Variables = ..., **options: Unpack[RunOptions]) -> "Behavior3Trace": ...
@overload
def run(model: "UnityFile | LoadedScene", scenario: GivenScenario = ..., missing_scripts: MissingScripts = ...,
        *, set: Variables = ..., **options: Unpack[RunOptions]) -> "SceneTrace": ...
@overload
def run(model: Model | StrPath, scenario: GivenScenario = ..., missing_scripts: MissingScripts = ...,
        *, set: Variables = ..., **options: Unpack[RunOptions]) -> Trace[Any]: ...
# fmt: on
def run(
    model: "Model | UnityFile | LoadedScene | StrPath",
    scenario: GivenScenario = None,
    missing_scripts: MissingScripts = "error",
    *,
    set: Variables = None,
    **options: Unpack[RunOptions],
) -> Trace[Any]:
    """Runs a model, a scene or a prefab as the original runtime does, and returns its trace.

    What the C# would throw is in `trace.error`, and is not raised. The model is compiled afresh, so edits always count.

    Args:
        model: A model, a loaded scene or prefab, or the path of any of these.
        scenario: The inputs: a mapping, a list of steps, or the path of a scenario file.
        missing_scripts: For a script with no Python class and no stub, "error" stops the run, and "null" loads it as
            null, as Unity loads a missing script.
        set: Starting values of variables. They override the scenario's.
        stubs: What to do in place of a class, keyed by the class, its name, a script GUID or a node's title.
        seed: The seed of the run's random numbers.
        host: The object that stands for the game.
        blackboard: The memory that your Python classes share during the run.
        max_calls: The limit on handler calls in one step.
        csharp: Run the project's compiled C# instead of Python. The options below are for such a run.
        project: The project whose C# runs a model that has no path. By default it is the working folder's.
        assemblies: Folders of compiled assemblies, beside the project's own.
        unity: A Unity installation or a folder of its engine assemblies, to use in place of the stand-in engine.
        runtime: "mono" or "coreclr".
        engine_sources: C# files, or folders of them, to add to the stand-in engine.
        timeout: The seconds that the C# may take.
    """
    subject = runnable(model, csharp=options.get("csharp", False))
    try:
        # Most of what a run allocates comes with its set-up. If it ends after one step, one collection frees all that.
        with collector_paused():
            trace, steps = play(subject, with_variables(as_scenario(scenario), set), missing_scripts, options)
            for _ in islice(steps, 3):
                pass
        for _ in steps:
            pass
    except BridgeError as error:
        raise error.at(getattr(subject, "path", None)) from None
    return trace


def runnable(
    given: "Model | UnityFile | LoadedScene | StrPath", game_object: str | None = None, *, csharp: bool = False
) -> "Model | LoadedScene":
    """Loads a path, and finds the components of a scene or prefab. A model is returned as it is."""
    subject = load_any(given) if isinstance(given, str | os.PathLike) else given
    if isinstance(subject, UnityFile):
        from unity_bridge.storage.scenes import LoadedScene

        subject = LoadedScene(subject, game_object)
    elif game_object:
        raise BridgeError("--object picks a GameObject of a scene or prefab, but this is an asset", path=subject.path)
    return subject.with_subclasses() if csharp and hasattr(subject, "with_subclasses") else subject


def play(
    subject: Any, scenario: Scenario, missing_scripts: MissingScripts, options: RunOptions
) -> tuple[Trace[Any], Iterator[None]]:
    """A trace, and an iterator that fills it a frame at a time."""
    if unknown := options.keys() - RunOptions.__annotations__:
        raise TypeError(f"a run has no option {unknown.pop()!r}")
    for_agents = {key: value for key, value in options.items() if key in AgentOptions.__annotations__}
    if options.get("csharp"):
        from unity_bridge.runner.csharp import play_in_csharp

        return play_in_csharp(subject, scenario, missing_scripts, options, for_agents)
    if given := [key for key in CSharpOptions.__annotations__ if options.get(key)]:
        raise BridgeError(f"`{given[0]}` is for a run of the C#", help="add --csharp (csharp=True), or leave it out")

    def plan_for(model: Model, foreign_stubs: Container[object] = ()) -> BasePlan[Any, Any]:
        plan, files, stubs = system_of(model).plan, Externals(model.path), options.get("stubs")
        try:
            return plan.for_scenario(
                model, scenario, foreign_stubs, missing_scripts=missing_scripts, stubs=stubs, other_files=files
            )
        except MissingScriptError as error:
            if model.path and (root := find_root(model.path)) and (root / COMPILED).is_dir():
                error.help = f"the project has compiled assemblies, so try --csharp (csharp=True); or {error.help}"
            raise

    if hasattr(subject, "running_models"):  # A `LoadedScene`, which a run of one asset does not import.
        from unity_bridge.runner.scenes import play_scene

        return play_scene(subject, scenario, plan_for, options.get("stubs") or {}, for_agents)
    return plan_for(subject).play(scenario, **for_agents)  # type: ignore[arg-type]


def as_scenario(given: GivenScenario) -> Scenario:
    """A path is read, and a list is the steps, as it is in a file."""
    if isinstance(given, str | os.PathLike):
        from unity_bridge.assets.scenarios import load_scenario

        return load_scenario(given)
    return {} if given is None else {"scenario": given} if isinstance(given, Sequence) else given
