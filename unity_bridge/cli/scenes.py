"""`run` and `show` for a scene or prefab."""

from collections.abc import Mapping
from typing import Any

from pyruntime.errors import BridgeError, did_you_mean
from pyruntime.schema import Asset
from pyruntime.vars import ILayer
from unity_bridge.assets.origin import Model
from unity_bridge.cli.options import scenario_for
from unity_bridge.cli.output import print_json, print_note, print_text
from unity_bridge.project.components import COMPONENTS, Component
from unity_bridge.runner import run
from unity_bridge.storage.scenes import LoadedScene
from unity_bridge.views.show import report, show


def show_scene(scene: LoadedScene, object_name: str | None, output_format: str) -> None:
    """An asset that several components share is shown once."""
    described, lines, shown = [], [], set()
    for component in _chosen(scene, object_name):
        try:
            outline = show(scene.model(component)).split("\n") if component.reference else []
        except BridgeError as error:
            outline = [f"cannot be shown: {error.message}"]
        described.append(_facts(scene, component) | {"outline": outline})
        lines += _section(scene, component, ["(as above)"] if component.asset in shown else outline)
        shown |= {component.asset} - {None}
    _print(scene, described, lines, output_format)


def run_scene(
    scene: LoadedScene,
    object_name: str | None,
    output_format: str,
    *,
    settings: dict[str, str],
    scenario_path: str | None,
    verbose: bool,
    stubs: Mapping[str, Any],
    **run_options: Any,
) -> bool:
    """Runs each component that would start, on its own. Returns whether any threw."""
    components = _chosen(scene, object_name)
    models = [None if each.idle or each.throws or each.subclass else scene.model(each) for each in components]
    running = list(dict.fromkeys(filter(None, models)))
    own_settings = _shared_out(settings, {model: _variable_names(model) for model in running})
    own_stubs = _shared_out(stubs, {model: _labels(model) for model in running}) if stubs else {}
    described, lines, threw = [], [], any(component.throws for component in components)
    for component, model in zip(components, models, strict=True):
        result, body = None, []
        if model:
            scenario = scenario_for(model, scenario_path, own_settings[model])
            trace = run(model, scenario, stubs=own_stubs.get(model), **run_options)
            threw = threw or bool(trace.error)
            if output_format == "json":
                result = trace.to_dict()
            else:
                body = report(model, trace, verbose=verbose).splitlines()
        described.append(_facts(scene, component) | {"trace": result})
        lines += _section(scene, component, body)
    _print(scene, described, lines, output_format)
    return threw


def _chosen(scene: LoadedScene, name: str | None) -> list[Component]:
    if not scene.components:
        kinds = ", ".join(kind.name for kind in COMPONENTS.values())
        unseen = f" (the prefab {scene.missing_prefabs[0]} in it is not on disk)" if scene.missing_prefabs else ""
        raise BridgeError(
            f"this is not a Behaviour asset, and has none of the components {kinds}{unseen}",
            path=scene.file.path,
            help="`unity-bridge show` lists the objects of any Unity file",
        )
    chosen = [found for found in scene.components if name is None or f"/{found.game_object}".endswith(f"/{name}")]
    if not chosen:
        choices = did_you_mean(name or "", (found.game_object for found in scene.components))
        raise BridgeError(f"no GameObject {name!r} has a behaviour; {choices}", path=scene.file.path)
    return chosen


def _shared_out(given: Mapping[str, Any], names: dict[Model, set[str]]) -> dict[Model, dict[str, Any]]:
    """Each model gets the entries that name something of its own. One that fits none goes to all, who refuse it."""
    fitting = set().union(*names.values())
    return {
        model: {key: value for key, value in given.items() if key in own or key not in fitting}
        for model, own in names.items()
    }


def _variable_names(model: Model) -> set[str]:
    return {value.name for value in model.values if value} if isinstance(model, ILayer) else set()


def _labels(model: Model) -> set[str]:
    entries = model.owned_objects() if isinstance(model, Asset) else []
    return {label for entry in entries for label in entry.labels()}


def _facts(scene: LoadedScene, component: Component) -> dict[str, Any]:
    return {
        "object": component.game_object,
        "component": component.type.name,
        "system": component.type.system,
        "asset": scene.asset_name(component),
        "idle": component.idle or None,
        "throws": component.throws or None,
        "subclass": component.subclass or None,
    }


def _section(scene: LoadedScene, component: Component, body: list[str]) -> list[str]:
    asset = scene.asset_name(component)
    heading = f"{component.game_object}: {component.type.name}" + (f" {asset}" if asset else "")
    state = [f"does not start: {component.idle}"] if component.idle else []
    state += [f"error: it throws, since {component.throws}"] if component.throws else []
    if component.subclass and not component.idle:
        state.append(f"not run: it is the subclass {component.subclass}, whose C# may run it differently")
    return [heading, *(f"  {line}" for line in (*state, *body))]


def _print(scene: LoadedScene, described: list[dict[str, Any]], lines: list[str], output_format: str) -> None:
    if output_format == "json":
        print_json({"path": str(scene.file.path), "components": described, "missingPrefabs": scene.missing_prefabs})
    else:
        print_text("\n".join(lines))
    for guid in scene.missing_prefabs:
        print_note(f"warning: the prefab {guid} is not on disk, so any components in it are left out")
