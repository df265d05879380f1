"""`view`: draws a model, marks its findings and records a run."""

from collections import deque
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Unpack

from pyruntime.allocation import collector_paused
from pyruntime.blackboard import Blackboard
from pyruntime.errors import BridgeError, LimitError, StrPath
from pyruntime.running import MAX_CALLS, Scenario
from pyruntime.schema import MissingScriptError, MissingScripts, Stubs
from unity_bridge.assets.origin import Model
from unity_bridge.live.options import CSharpOptions
from unity_bridge.runner import GivenScenario, RunOptions, as_scenario, play, runnable
from unity_bridge.runner.scenes import SceneTrace
from unity_bridge.storage.scenes import LoadedScene
from unity_bridge.structure.elements import Structure
from unity_bridge.structure.looks import Look
from unity_bridge.structure.rules.findings import Diagnostic
from unity_bridge.structure.wording import paths_around
from unity_bridge.systems import system_of
from unity_bridge.unityyaml import UnityFile
from unity_bridge.validation.check import check_loaded, check_model
from unity_bridge.views.diagram import Box, Diagram
from unity_bridge.views.layout import unstack
from unity_bridge.views.output import View
from unity_bridge.views.replay import Replay
from unity_bridge.views.show import state_of


def view(
    subject: Model | UnityFile | LoadedScene | StrPath,
    scenario: GivenScenario = None,
    *,
    run: bool = True,
    findings: Iterable[Diagnostic] | None = None,
    missing_scripts: MissingScripts = "error",
    stubs: Stubs | None = None,
    seed: int | None = None,
    host: Any = None,
    blackboard: Blackboard | None = None,
    max_calls: int = MAX_CALLS,
    csharp: bool = False,
    project: StrPath | None = None,
    **csharp_options: Unpack[CSharpOptions],
) -> View:
    """Draws an asset as a diagram, with its findings and the replay of a run.

    An asset that cannot be run is still drawn, with a notice that says why.

    Args:
        subject: A model, a loaded scene or prefab, or the path of any of these.
        scenario: The inputs of the run: a scenario, a list of its steps, or the path of its file.
        run: Whether to record a run. If false, the scenario and the options of the run are not used.
        findings: The findings to mark. By default a path gets all that `validate` finds, notes included, and a model
            gets those of its system's rules.
        missing_scripts: For a script with no Python class and no stub, `"error"` stops the run, and `"null"` loads it
            as null, as Unity loads a missing script.
        stubs: What to do in place of a class, keyed by the class, its name, a script GUID or a node's title.
        seed: The seed of the run's random numbers.
        host: The object that stands for the game.
        blackboard: The memory that your Python classes share during the run.
        max_calls: The limit on handler calls in one step.
        csharp: Whether to run the project's compiled C# instead of Python.
        project: The project whose C# runs a model that has no path.
        **csharp_options: `assemblies`, `unity`, `runtime`, `engine_sources` and `timeout`, as for `run`.

    Returns:
        A `View`, which gives HTML, SVG, Mermaid, Markdown or JSON.
    """
    options = RunOptions(
        stubs=stubs, seed=seed, host=host, blackboard=blackboard, max_calls=max_calls, csharp=csharp, project=project
    )
    options.update(csharp_options)  # type: ignore[typeddict-item]
    loaded, scenario = runnable(subject, csharp=csharp), as_scenario(scenario)
    with paths_around(loaded.path):
        diagram, drawn = _draw(loaded)
        for scope, (model, _) in drawn.items() if findings is None else ():
            diagram.mark(findings_of(model, is_unedited=model is not subject), scope)
        diagram.mark(findings or ())
        replay, is_particular_run = Replay(diagram), has_inputs(scenario, options)
        trace, stop = None, None
        try:
            if run:
                with collector_paused():
                    trace, steps = play(loaded, scenario, missing_scripts, options)
                    next(steps, None)
                deque(steps, maxlen=0)
        except BridgeError as error:
            if is_particular_run and not isinstance(error, MissingScriptError | LimitError):
                raise error.at(loaded.path) from None  # The caller's mistake, not the asset's.
            stop = error
        traces = {"": trace}
        if isinstance(trace, SceneTrace):
            traces = {f"{name}: ": own for name, own in trace.components.items()}
        runs = {
            scope: system_of(model).narrator(model, structure, own, False)
            for scope, (model, structure) in drawn.items()
            if (own := traces.get(scope))
        }
        replay.add_runs(runs, has_ended=stop is None)
    if stop:
        lead = "The run was stopped" if replay.steps else "This cannot be run"
        diagram.notices.append(f"{lead}: {stop.message}." + (f"\nHelp: {stop.help}." if stop.help else ""))
    return View(diagram, replay, loaded.path, dims=is_particular_run)


@collector_paused()
def _draw(loaded: Model | LoadedScene) -> tuple[Diagram, dict[str, tuple[Model, Structure]]]:
    """Returns the diagram, and each asset in it by its scope. A scene has a box for each component."""
    if not isinstance(loaded, LoadedScene):
        structure = system_of(loaded).structure(loaded)
        return Diagram.of(structure), {"": (loaded, structure)}
    diagram, drawn = Diagram(Path(loaded.path or "").stem, "Scene"), {}
    sheet = diagram.add_sheet(diagram.title, "right")
    for name, component in loaded.named_components().items():
        lines = [f"{component.type.name} {loaded.asset_name(component) or ''}", *state_of(component)]
        look = Look(name, component.type.name, style="group" if component.asset else "empty", shape="card", lines=lines)
        box = diagram.add_box(sheet, Box(look))
        if component.asset:
            model = loaded.model(component)
            drawn[f"{name}: "] = model, (structure := system_of(model).structure(model))
            diagram.add(structure, f"{name}: ", box)
    unstack(sheet.boxes)
    return diagram, drawn


def findings_of(model: Model, *, is_unedited: bool) -> list[Diagnostic]:
    """Validates the model's file if the model still matches it and it is not a pipe, and otherwise the model."""
    if is_unedited and model.path and Path(model.path).is_file():
        return check_loaded(model, model.path)
    return check_model(model, notes=True)


def has_inputs(scenario: Scenario | None, options: Mapping[str, Any]) -> bool:
    """Whether the caller has a particular run in mind. Only then does a still picture dim what did not run."""
    return bool(scenario or options.get("stubs") or options.get("csharp")) or options.get("seed") is not None
