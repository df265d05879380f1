"""`view`: a model as a page, a picture or Mermaid."""

from collections import deque
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Unpack

from pyruntime.allocation import collector_paused
from pyruntime.errors import BridgeError, LimitError, StrPath
from pyruntime.running import Scenario
from pyruntime.schema import MissingScriptError, MissingScripts
from unity_bridge.assets.origin import Model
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
    **options: Unpack[RunOptions],
) -> View:
    """Draws a model, a scene, a prefab or a file, marks its findings and, unless `run` is false, records a run.

    Takes the options of `unity_bridge.run`. A model that cannot be run is drawn all the same, with a notice.
    """
    loaded, scenario = runnable(subject, csharp=options.get("csharp", False)), as_scenario(scenario)
    with paths_around(loaded.path):
        diagram, drawn = _draw(loaded)
        for scope, (model, _) in drawn.items() if findings is None else ():
            diagram.mark(findings_of(model, is_unedited=model is not subject), scope)
        diagram.mark(findings or ())
        replay, is_steered = Replay(diagram), has_inputs(scenario, options)
        trace, stop = None, None
        try:
            if run:
                with collector_paused():
                    trace, steps = play(loaded, scenario, missing_scripts, options)
                    next(steps, None)
                deque(steps, maxlen=0)
        except BridgeError as error:
            if is_steered and not isinstance(error, MissingScriptError | LimitError):
                raise error.at(loaded.path) from None  # The caller's mistake, not the asset's.
            stop = error
        traces = (
            {f"{name}: ": own for name, own in trace.components.items()}
            if isinstance(trace, SceneTrace)
            else {"": trace}
        )
        runs = {
            scope: system_of(model).narrator(model, structure, own, False)
            for scope, (model, structure) in drawn.items()
            if (own := traces.get(scope))
        }
        replay.add_runs(runs, has_ended=stop is None)
    if stop:
        lead = "The run was stopped" if replay.steps else "This cannot be run"
        diagram.notices.append(f"{lead}: {stop.message}." + (f"\nHelp: {stop.help}." if stop.help else ""))
    return View(diagram, replay, loaded.path, dims=is_steered)


@collector_paused()
def _draw(loaded: Model | LoadedScene) -> tuple[Diagram, dict[str, tuple[Model, Structure]]]:
    """The diagram, and each asset in it by its scope. A scene has a box for each component, which opens."""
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
    """The rules for files apply only while the model is what its file holds. A pipe cannot be read a second time."""
    if is_unedited and model.path and Path(model.path).is_file():
        return check_loaded(model, model.path)
    return check_model(model, notes=True)


def has_inputs(scenario: Scenario | None, options: Mapping[str, Any]) -> bool:
    """Whether the caller has a particular run in mind. Only then does a still picture dim what did not run."""
    return bool(scenario or options.get("stubs") or options.get("csharp")) or options.get("seed") is not None
