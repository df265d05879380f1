"""What a scenario is, and how its mistakes are given their line."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from typing import Any

from pyruntime.errors import BridgeError, did_you_mean

Scenario = Mapping[str, Any]

_CASE_INPUTS = ("scenario", "set", "draws", "host", "externals")  # Each system reads some. The others may be empty.


class ScenarioFile(dict[str, Any]):
    """A scenario that knows where it was written."""

    def blame(self, error: BridgeError, keys: Sequence[str | int]) -> BridgeError:
        """Gives the error the place of the entry at `keys`."""
        return error


def with_variables(scenario: Scenario, variables: Mapping[str, Any] | None) -> Scenario:
    """A copy of the scenario with these starting values. One from a file still knows its lines."""
    if not isinstance(variables, Mapping | None):
        raise BridgeError("`set` must map variable names to values", help='write set={"speed": 1}')
    if not variables or not isinstance(own := scenario.get("set") or {}, Mapping):  # The run refuses such a `set`.
        return scenario
    merged = copy(scenario) if isinstance(scenario, dict) else dict(scenario)
    merged["set"] = {**own, **variables}
    return merged


def blame(error: BridgeError, scenario: Scenario, *keys: str | int) -> BridgeError:
    """Gives the error the place of this entry, if the scenario is from a file."""
    return scenario.blame(error, keys) if isinstance(scenario, ScenarioFile) else error


@contextmanager
def error_location(scenario: Scenario, *keys: str | int) -> Iterator[None]:
    """Gives an error that is raised inside it the place of this entry of the scenario."""
    try:
        yield
    except BridgeError as error:
        raise blame(error, scenario, *keys) from None


def check_scenario(scenario: Scenario, allowed: Collection[str]) -> None:
    """Checks the top of a scenario, which in any system may also have a version, a note and `recorded`."""
    check_entry(scenario, scenario, (*allowed, "version", "note", "recorded"), "the scenario")
    if (version := scenario.get("version", 1)) != 1 or isinstance(version, bool):
        with error_location(scenario, "version"):
            raise BridgeError(f"the scenario has version {version!r}, but only 1 can be read")


def check_entry(scenario: Scenario, entry: Any, allowed: Collection[str], what: str, *keys: str | int) -> Scenario:
    """`check_keys`, for the mapping at `keys` in a scenario."""
    unknown: list[str] = []
    if isinstance(entry, Mapping) and not (unknown := _unknown_keys(entry, allowed)):
        return entry
    with error_location(scenario, *keys, *unknown[:1]):
        return check_keys(entry, allowed, what)


def check_keys(mapping: object, allowed: Collection[str], what: str) -> Mapping[str, Any]:
    """Refuses a misspelt key, which would otherwise be an input that silently did nothing."""
    if not isinstance(mapping, Mapping):
        raise BridgeError(f"{what} must be a mapping, not {type(mapping).__name__}")
    for key in _unknown_keys(mapping, allowed):
        raise BridgeError(f"{what} has the unknown key {key!r}; {did_you_mean(str(key), allowed)}")
    return mapping


def _unknown_keys(mapping: Mapping[str, Any], allowed: Collection[str]) -> list[str]:
    return [key for key in mapping if key not in allowed and (key not in _CASE_INPUTS or mapping[key])]
