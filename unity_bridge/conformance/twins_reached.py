"""Tells which twins a comparison put to the test, since a run that never gets to one agrees whatever it does."""

from collections.abc import Iterable
from typing import Any

from pyruntime.running import Scenario, Trace
from pyruntime.schema import Asset, Serialized
from pyruntime.schema.scripts import is_built_in
from pyruntime.schema.snapshot import stub_keys
from unity_bridge.assets.origin import Model
from unity_bridge.conformance.results import Result
from unity_bridge.systems import describe


def twins_reached(model: Model, scenario: Scenario, trace: Trace[Any]) -> dict[str, bool]:
    """Whether the run got to each of the user's classes that the model has, by the class's name."""
    twins = set(filter(_is_twin, model.owned_objects())) if isinstance(model, Asset) else set()
    if not twins:
        return {}
    started = {event.element for event in trace.events if event.kind == "start"}
    reached: dict[str, bool] = {}
    for element in describe(model).elements:
        has_run = not started.isdisjoint([element.parent] if element.kind == "service" else element.object_ids)
        for part in (element.source, *element.parts):
            if isinstance(part, Serialized) and part in twins:
                name = part.script.short_name
                reached[name] = reached.get(name) or (has_run and not is_stubbed(part, scenario))
    return reached


def unreached_note(results: Iterable[Result]) -> list[str]:
    twins = [twin for result in results for twin in result.twins.items()]
    names = sorted({name for name, _ in twins} - {name for name, was_reached in twins if was_reached})
    note = f"no run got to these twins, so what they do was not compared: {', '.join(names)}"
    return [f"{note}; `explore --write` makes scenarios that do"] if names else []


def is_stubbed(entry: Serialized, scenario: Scenario) -> bool:
    stubs = scenario.get("stubs")
    return isinstance(stubs, dict) and not stubs.keys().isdisjoint(stub_keys(entry))


def _is_twin(entry: Serialized) -> bool:
    return not entry.unknown and not is_built_in(type(entry))
