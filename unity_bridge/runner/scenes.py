"""Runs the components of a scene or prefab on one clock, each with its own variables."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import zip_longest
from typing import Any

from pyruntime.errors import BridgeError, did_you_mean
from pyruntime.running import BasePlan, Event, Frame, Scenario, Thrown, Trace
from pyruntime.schema import Asset, Stubs
from pyruntime.schema.snapshot import stub_keys
from unity_bridge.assets.origin import Model
from unity_bridge.storage.scenes import LoadedScene


class SceneTrace(Trace[Frame]):
    """Sums up the components' runs. `trace["Guard"]` is the trace of the one on that GameObject."""

    def __init__(self, scene: LoadedScene, components: dict[str, Trace[Any]]) -> None:
        super().__init__({})
        self.scene, self.components = scene, components

    def __getitem__(self, name: str) -> Any:
        if name not in self.components:
            raise BridgeError(f"no component {name!r} ran; {did_you_mean(name, self.components)}", path=self.scene.path)
        return self.components[name]

    @property
    def variables(self) -> dict[str, Any]:
        """A name that several components have comes after the component's: `Guard.hp`."""
        own = {component: trace.variables for component, trace in self.components.items()}
        owners = Counter(name for variables in own.values() for name in variables)
        return {
            name if owners[name] == 1 else f"{component}.{name}": value
            for component, variables in own.items()
            for name, value in variables.items()
        }

    @property
    def active(self) -> list[str]:
        return [title for trace in self.components.values() for title in trace.active]

    @property
    def events(self) -> list[Event]:
        """An element's id comes after the name of its component and a dot."""
        events = [
            event._replace(element=event.element and f"{component}.{event.element}")
            for component, trace in self.components.items()
            for event in trace.events
        ]
        return sorted(events, key=lambda event: event.step)

    def to_dict(self) -> dict[str, Any]:
        scene, traces = self.scene, {name: trace.to_dict() for name, trace in self.components.items()}
        components = [
            scene.facts(each) | {"trace": traces.get(name)} for name, each in scene.named_components().items()
        ]
        return {"path": str(scene.path), "components": components, "missingPrefabs": scene.missing_prefabs}

    def sum_up(self) -> None:
        """Gathers the components' logs, notes and first error, once they have all run."""
        traces = self.components.items()
        self.run_log = sorted((line for _, trace in traces for line in trace.log), key=lambda line: line.frame or 0)
        self.notes = [f"{name}: {note}" for name, trace in traces for note in trace.notes]
        errors = [
            Thrown("NullReferenceException", "create", -1, each.throws) for each in self.scene.components if each.throws
        ]
        self.error = next(filter(None, [*errors, *(trace.error for _, trace in traces)]), None)


def play_scene(
    scene: LoadedScene,
    scenario: Scenario,
    plan_for: Callable[[Model, set[object]], BasePlan[Any, Any]],
    stubs: Stubs,
    options: Any,
) -> tuple[SceneTrace, Iterator[None]]:
    """An input or a stub goes to the assets that have its name. One that none has goes to all, which refuse it.

    `plan_for` takes an asset, and the keys of the stubs that are for other assets.
    """
    models = scene.running_models()
    has_stubs = stubs or scenario.get("stubs")
    labels = {model: _stub_keys(model) if has_stubs else set() for model in models.values()}
    known = set[object]().union(*labels.values())
    plans = {model: plan_for(model, known - own) for model, own in labels.items()}
    inputs = {model: plan.input_names() for model, plan in plans.items()}
    every_input = {name for names in inputs.values() for name in names}
    runs = {name: plans[model].play(scenario, every_input - inputs[model], **options) for name, model in models.items()}
    trace = SceneTrace(scene, {name: own for name, (own, _) in runs.items()})

    def frames() -> Iterator[None]:
        for _ in zip_longest(*(steps for _, steps in runs.values())):
            yield
        trace.sum_up()

    return trace, frames()


def _stub_keys(model: Model) -> set[object]:
    entries = model.owned_objects() if isinstance(model, Asset) else []
    return {key for entry in entries for key in stub_keys(entry)}
