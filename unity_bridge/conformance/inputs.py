"""The inputs of a run that come from several places: a recording, a scenario file and `--set`."""

from collections.abc import Mapping, Sequence
from typing import Any

from pyruntime.errors import BridgeError
from pyruntime.running import Scenario, ScenarioFile
from pyruntime.running.scenario import blame


class Layered(ScenarioFile):
    """Entries that were taken from `layers`. An error is blamed on the last layer that has its entry."""

    def __init__(self, entries: Scenario, *layers: Scenario) -> None:
        super().__init__(entries)
        self._layers = layers

    def blame(self, error: BridgeError, keys: Sequence[str | int]) -> BridgeError:
        owner = next((layer for layer in reversed(self._layers) if _has(layer, keys)), None)
        return error if owner is None else blame(error, owner, *keys)


def overlaid(*layers: Scenario) -> Layered:
    """A later layer's entries take the place of an earlier one's. Variables are merged one by one."""
    entries, variables = dict[str, Any](), dict[str, Any]()
    for layer in layers:
        if not isinstance(own := layer.get("set") or {}, Mapping):
            raise BridgeError("`set` must map variable names to values", help="write `set: {speed: 1}`")
        entries.update(layer)
        variables.update(own)
    return Layered(entries | {"set": variables}, *layers)


def _has(layer: Scenario, keys: Sequence[str | int]) -> bool:
    match keys:
        case ("set", name, *_):
            return name in (layer.get("set") or ())
    return not keys or keys[0] in layer
