"""Decides which of several scenarios run on which of several assets."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from pyruntime.errors import BridgeError, StrPath
from pyruntime.running import Scenario, ScenarioFile
from pyruntime.running.scenario import blame
from unity_bridge.runner import GivenScenario, as_scenario

OutcomeT = TypeVar("OutcomeT")

_ENDINGS = (".yaml", ".yml", ".json")


class Offer(ScenarioFile):
    """A scenario for one run. If the run blames it for an error, it does not suit the asset."""

    was_refused = False

    def __init__(self, scenario: Scenario, path: Path | None) -> None:
        super().__init__(scenario)
        self._original, self.path = scenario, path

    def blame(self, error: BridgeError, keys: Sequence[str | int]) -> BridgeError:
        self.was_refused = True
        return blame(error, self._original, *keys)


class Attempt(NamedTuple, Generic[OutcomeT]):
    offer: Offer
    outcome: OutcomeT | BridgeError


class ScenarioMatcher:
    """A scenario goes to the assets that its file is named after, or else to each that accepts it."""

    def __init__(self, scenarios: Iterable[GivenScenario] | StrPath, assets: Sequence[StrPath | None]) -> None:
        """Without any scenario, each asset gets the default run."""
        self._scenarios = list(_read_all(scenarios)) or [({}, None)]
        self.is_alone = len(assets) == 1
        stems = set() if self.is_alone else set(map(_stem, assets))
        self._owners = [_asset_names(path) & stems for _, path in self._scenarios]
        self._accepted: set[int] = set()
        self._refusals: dict[int, BridgeError] = {}

    def attempts(self, asset: StrPath | None, run: Callable[[Offer], OutcomeT]) -> Iterator[Attempt[OutcomeT]]:
        """Runs each scenario that may be the asset's. A refusal is yielded only if no other asset could take it."""
        for number, (given, owners) in enumerate(zip(self._scenarios, self._owners, strict=True)):
            if owners and _stem(asset) not in owners:
                continue
            offer = Offer(*given)
            outcome: OutcomeT | BridgeError
            try:
                outcome = run(offer)
            except BridgeError as error:
                if offer.was_refused and not self.is_alone and len(owners) != 1:
                    # The asset that got furthest into the file is likely the one that it was meant for.
                    self._refusals[number] = max(
                        self._refusals.get(number, error), error, key=lambda each: each.line or 0
                    )
                    continue
                outcome = error
            self._accepted.add(number)
            yield Attempt(offer, outcome)

    def unsuited(self) -> Iterator[BridgeError]:
        """An error for each scenario that no asset accepted, and so has a mistake in it."""
        for number in sorted(self._refusals.keys() - self._accepted):
            error = self._refusals[number]
            error.message = f"no asset accepts this scenario; for the closest, {error.message}"
            yield error


def listed_scenarios(scenarios: Iterable[GivenScenario] | StrPath) -> list[GivenScenario]:
    if isinstance(scenarios, dict):
        raise BridgeError("expected a list of scenarios, but got a mapping", help="write [scenario]")
    return [scenarios] if isinstance(scenarios, str | os.PathLike) else list(scenarios)


def _read_all(scenarios: Iterable[GivenScenario] | StrPath) -> Iterator[tuple[Scenario, Path | None]]:
    for given in listed_scenarios(scenarios):
        if isinstance(given, str | os.PathLike):
            yield from ((as_scenario(path), path) for path in _scenario_files(Path(given)))
        else:
            yield as_scenario(given), None


def _scenario_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if found := sorted(each for each in path.rglob("*") if each.suffix.lower() in _ENDINGS):
        return found
    raise BridgeError(f"this folder has no scenario, which ends in {', '.join(_ENDINGS)}", path=path)


def _asset_names(scenario: Path | None) -> set[str]:
    """The asset names that a scenario's path suggests: `Guard` for `Guard.ambush.yaml` or `Guard/ambush.yaml`."""
    if scenario is None:
        return set()
    words = scenario.stem.split(".")
    return {scenario.parent.name, *(".".join(words[:end]) for end in range(1, len(words) + 1))}


def _stem(asset: StrPath | None) -> str:
    return Path(asset or "").stem
