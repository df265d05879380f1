"""Compares the cases of one call of `conform`, each with the live C# or with its recording."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pyruntime import ASSET_SYSTEMS
from pyruntime.errors import BridgeError, StrPath
from pyruntime.running import Scenario, check_keys
from pyruntime.schema import Asset, MissingScriptError, MissingScripts
from pyruntime.schema.asset import links
from unity_bridge import files
from unity_bridge.analysis.scenario_matching import Offer, ScenarioMatcher
from unity_bridge.assets.origin import Model
from unity_bridge.conformance.cases import Case
from unity_bridge.conformance.equality import same
from unity_bridge.conformance.inputs import Layered, overlaid
from unity_bridge.conformance.live import LiveComparer, UnpairedScriptError
from unity_bridge.conformance.recordings import RESULTS, Recording, sibling, write_recording
from unity_bridge.conformance.replay import replay
from unity_bridge.conformance.results import Result
from unity_bridge.conformance.twins_reached import is_stubbed
from unity_bridge.live.errors import SetUpError
from unity_bridge.live.game import game_for
from unity_bridge.live.options import COMPILED, RUNTIME_NAMES, CSharpOptions
from unity_bridge.project.project import Project, find_root
from unity_bridge.storage.io import load, with_baseline
from unity_bridge.validation.behaviour_files import load_if_model

_WRITE_RECORDING = "write that file: a scenario, with the keys of `run --format json` that you expect"
_SUPPLY_CLASS = "import its class (--tasks MODULE) or, if the script is gone, pass --missing-scripts null"
_GIVE_ASSEMBLIES = "name the folder with the package's compiled assemblies (--assemblies DIR)"


@dataclass(kw_only=True)
class Session:
    """`conform` describes the fields."""

    csharp: CSharpOptions
    recorded: bool
    record: bool
    scenario: Scenario | Callable[[Model], Scenario] | None
    scenarios: ScenarioMatcher | None
    has_many_scenarios: bool
    """Whether each scenario has a recording of its own, which is named after it."""
    seed: int
    missing_scripts: MissingScripts
    max_calls: int

    def __post_init__(self) -> None:
        # Each is made once and serves many files, so that a project's scripts are indexed only once.
        self._project_at, self._live_at = cache(Project.find), cache(self._live)
        self._written: dict[Path, Path | None] = {}
        """The scenario file behind each recording that was written."""
        self.runtime: str | None = None
        self.notes: list[str] = []

    def systems_to_generate(self, place: StrPath, wanted: list[str]) -> list[str]:
        game = self._live_at(find_root(place)).game
        check_keys(dict.fromkeys(wanted), ASSET_SYSTEMS, "`systems`")
        systems = wanted or list(filter(game.has, ASSET_SYSTEMS)) or ["graph"]
        for system in systems:
            game.require(system)
        return systems

    def check_generated(self, place: StrPath, systems: Sequence[str], count: int, out: Path) -> Iterator[Result]:
        """Compares `count` random assets of each system."""
        for system in systems:
            from unity_bridge.conformance.search import RandomSearch

            search = RandomSearch(self._used(self._live_at(find_root(place))), self.seed, out)
            yield from search.results(system, count)
            self.notes += search.notes

    def check(self, case: Case) -> list[Result]:
        """Compares one case, once for each scenario. A file in a folder that belongs to no system gives no result."""
        try:
            return self._check(case)
        except BridgeError as error:
            return [_failed(case.asset or case.recording, error)]

    def _check(self, case: Case) -> list[Result]:
        recording = _recording_at(case.recording)
        asset = case.asset or Recording(case.recording).asset
        if recording and not asset.exists():
            return [_without_asset(recording)]
        project = self._project_at(find_root(asset))
        if found := load_if_model(asset, project):
            model = with_baseline(found)
        elif case.named or recording:
            model = load(asset, project=project)  # It says why this is no model.
        else:
            return []
        _refuse_another_assets(recording, asset)
        try:
            if not (isinstance(model, Asset) and (live := self._live_for(model, find_root(asset)))):
                return [self._check_recorded(model, case, recording)]
            if self.scenarios:
                return self._check_scenarios(live, model, asset, case, self.scenarios)
            return [self._check_live(live, model, asset, case.recording, recording)]
        except MissingScriptError as error:
            if not isinstance(error, UnpairedScriptError) and not _uses_external_objects(model):
                error.help = _SUPPLY_CLASS  # A run would suggest a stub, which proves nothing here.
            raise error.at(asset) from None

    def _check_scenarios(
        self, live: LiveComparer, model: Asset, asset: Path, case: Case, scenarios: ScenarioMatcher
    ) -> list[Result]:
        def check(offer: Offer) -> Result:
            place = (case.for_scenario(asset, offer.path) if self.has_many_scenarios else case).recording
            _refuse_another_assets(recording := _recording_at(place), asset)
            return self._check_live(live, model, asset, place, recording, offer)

        results = []
        for _, outcome in scenarios.attempts(asset, check):
            if isinstance(outcome, MissingScriptError):  # Told once, and not for each scenario.
                raise outcome
            results.append(_failed(asset, outcome) if isinstance(outcome, BridgeError) else outcome)
        return results or [Result(str(asset), "skipped", problem=BridgeError("no scenario suits it", path=asset))]

    def _check_recorded(self, model: Model, case: Case, recording: Recording | None) -> Result:
        is_asset = isinstance(model, Asset)
        why_not_live = "no C# was run" if self.recorded else "there are no assemblies of its package"
        why_not_live = why_not_live if is_asset else "only Unity's assets run live"
        needs = "recording" if self.record else (self.scenario or self.scenarios) and "a run with other inputs"
        if needs and (case.named or model.system == "graph"):
            hint = _GIVE_ASSEMBLIES if is_asset else f"edit {case.recording} by hand"
            raise SetUpError(f"{needs} needs the C#, but {why_not_live}", path=model.path, help=hint)
        if recording:
            note = f"some assets were compared with their recordings, as {why_not_live}"
            self.notes += [note] if (needs or self.csharp.get("assemblies")) and note not in self.notes else []
            return replay(model, recording, self.missing_scripts, self.max_calls)
        problem = BridgeError(
            f"there is nothing to compare with: {case.recording} does not exist, and {why_not_live}",
            path=model.path,
            help=f"{_GIVE_ASSEMBLIES}, and add --record to keep the result" if is_asset else _WRITE_RECORDING,
        )
        return Result(str(model.path), "error" if model.system == "graph" or case.named else "skipped", problem=problem)

    def _check_live(
        self,
        live: LiveComparer,
        model: Asset,
        asset: Path,
        place: Path,
        recording: Recording | None,
        offer: Offer | None = None,
    ) -> Result:
        scenario, recorded = self.scenario, recording.data if recording else {}
        settings = scenario(model) if callable(scenario) else scenario or {}
        given = settings if offer is None else overlaid(offer, settings)
        inputs = _merged(model, recorded, given, place)
        trace = live.trace(model, inputs, seed=self.seed, max_calls=self.max_calls)
        result = live.compare(str(asset), model, trace, max_calls=self.max_calls)
        faults, cosmetic = live.mismatches(model)
        notes = [*result.notes, *cosmetic]
        if given.get("draws") is not None and not same(given["draws"], trace["draws"]):
            raise BridgeError("the C# asked for other random draws than the scenario has", help="leave `draws` out")
        if gone := [
            str(entry.script) for entry in model.owned_objects() if entry.unknown and not is_stubbed(entry, inputs)
        ]:
            notes.append(f"both sides took these scripts as gone: {', '.join(dict.fromkeys(gone))}")
        if source := (offer.path if offer is not None else None) or (place if recording else None):
            result = result._replace(inputs=str(source))
        if self.record:
            self._claim(place, source)
            write_recording(place, asset, trace, live.runtime, recorded.get("note"))
            result = result._replace(recording=str(place), written=[str(place)])
        elif recording and not given and recording.is_outdated_by(trace, live.runtime):
            notes.append(f"the C# no longer gives what {place} holds; if that is meant, record it again (--record)")
        return result._replace(status="differs" if faults else result.status, declarations=faults, notes=notes)

    def _claim(self, place: Path, source: Path | None) -> None:
        """Refuses to write one recording over another of this call."""
        if self.has_many_scenarios and files.absolute(place) in self._written:
            message = (
                f"{place} would also be the recording of {self._written[files.absolute(place)] or 'another scenario'}"
            )
            raise BridgeError(message, path=source, help="give each scenario a file with a name of its own")
        self._written[files.absolute(place)] = source

    def _live_for(self, model: Asset, root: Path | None) -> LiveComparer | None:
        """What runs the model in C#, or None if the assemblies lack its package."""
        is_asked_for = self.csharp.get("assemblies") or self.csharp.get("unity")
        if self.recorded or not (is_asked_for or (root and (root / COMPILED).is_dir())):
            return None
        live = self._live_at(root)
        if live.game.has(model.system) or (is_asked_for and not any(map(live.game.has, ASSET_SYSTEMS))):
            live.game.require(model.system)
        return self._used(live) if live.game.has(model.system) else None

    def _live(self, root: Path | None) -> LiveComparer:
        return LiveComparer(game_for(root, self.csharp), self.missing_scripts, self.csharp.get("timeout"))

    def _used(self, live: LiveComparer) -> LiveComparer:
        self.runtime = RUNTIME_NAMES[live.game.process.runtime]
        return live


def _failed(name: Path, error: BridgeError) -> Result:
    if isinstance(error, SetUpError):  # No other case could run either.
        raise error
    return Result(str(name), "error", problem=error.at(name))


def _recording_at(path: Path) -> Recording | None:
    return Recording(path) if os.path.lexists(path) else None


def _refuse_another_assets(recording: Recording | None, asset: Path) -> None:
    if recording and recording.asset.exists() and not recording.asset.samefile(asset):
        raise BridgeError(
            f"{recording.path} is the recording of {recording.asset}",
            help="give this asset another name, or its recordings another folder",
        )


def _merged(model: Any, recorded: Scenario, given: Scenario, place: Path) -> Scenario:
    """The recording's inputs, with those given in their place."""
    kept = [key for key in recorded if "scenario" not in given or key not in (*RESULTS, "recorded")]
    merged = overlaid(Layered({key: recorded[key] for key in kept}, recorded), given)
    if stale := [name for name in recorded.get("set") or () if not model.find_variable(name)]:
        message = f"the recording sets the variable {stale[0]!r}, which the asset does not have"
        raise BridgeError(message, path=place, help="edit its `set`, or delete it and record again")
    return merged


def _uses_external_objects(model: Model) -> bool:
    """Whether a run needs an object of another file, for which no Python class is the remedy."""
    owners = [entry for entry in model.owned_objects() if not entry.unknown] if isinstance(model, Asset) else []
    return any(target.external_ref for owner in owners for declared, target in links(owner) if not declared.back)


def _without_asset(recording: Recording) -> Result:
    if sibling(recording.path, ".input.json").exists():
        problem = BridgeError("it records the import of a dialog's JSON, and not a run", path=recording.path)
        return Result(str(recording.path), "skipped", problem=problem)
    raise BridgeError(
        f"the recording's asset {recording.asset} does not exist",
        path=recording.path,
        help="if the asset has moved, record it again and delete this file",
    )
