"""Compares the cases of one call of `conform`, each with the live C# or with its recording."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pyruntime import ASSET_SYSTEMS
from pyruntime.errors import BridgeError, StrPath
from pyruntime.running import Scenario, check_keys
from pyruntime.schema import Asset, MissingScriptError, MissingScripts
from pyruntime.schema.asset import links
from unity_bridge.assets.origin import Model
from unity_bridge.assets.reader import NotAModelError
from unity_bridge.conformance.cases import Case
from unity_bridge.conformance.equality import same
from unity_bridge.conformance.live import LiveComparer, UnpairedScriptError
from unity_bridge.conformance.recordings import RESULTS, Recording, sibling, write_recording
from unity_bridge.conformance.replay import replay
from unity_bridge.conformance.results import Result
from unity_bridge.live.errors import SetUpError
from unity_bridge.live.game import game_for
from unity_bridge.live.options import COMPILED, RUNTIME_NAMES, CSharpOptions
from unity_bridge.project.project import Project, find_root
from unity_bridge.storage.io import load
from unity_bridge.unityyaml import BinaryAssetError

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
    seed: int
    missing_scripts: MissingScripts
    max_calls: int

    def __post_init__(self) -> None:
        # Each is made once and serves many files, so that a project's scripts are indexed only once.
        self._project_at, self._live_at = cache(Project.find), cache(self._live)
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

    def check(self, case: Case) -> Result | None:
        """Compares one case. Gives None for a file that was found in a folder and belongs to no system."""
        try:
            return self._check(case)
        except SetUpError:
            raise
        except BridgeError as error:
            name = case.asset or case.recording
            return Result(str(name), "error", problem=error.at(name))

    def _check(self, case: Case) -> Result | None:
        recording = Recording(case.recording) if os.path.lexists(case.recording) else None
        asset = case.asset or Recording(case.recording).asset
        if recording and not asset.exists():
            return _without_asset(recording)
        project = self._project_at(find_root(asset))
        try:
            model = load(asset, project=project)
        except (NotAModelError, BinaryAssetError) as error:
            if case.named or recording:
                raise
            return Result(str(asset), "skipped", problem=error) if isinstance(error, BinaryAssetError) else None
        if recording and recording.asset.exists() and not recording.asset.samefile(asset):
            raise BridgeError(
                f"{recording.path} is the recording of {recording.asset}",
                help="give this asset another name, or its recordings another folder",
            )
        try:
            if isinstance(model, Asset) and (live := self._live_for(model, find_root(asset))):
                return self._check_live(live, model, asset, case.recording, recording)
            return self._check_recorded(model, case, recording)
        except MissingScriptError as error:
            if not isinstance(error, UnpairedScriptError) and not _uses_external_objects(model):
                error.help = _SUPPLY_CLASS  # A run would suggest a stub, which proves nothing here.
            raise

    def _check_recorded(self, model: Model, case: Case, recording: Recording | None) -> Result:
        is_asset = isinstance(model, Asset)
        why_not_live = "no C# was run" if self.recorded else "there are no assemblies of its package"
        why_not_live = why_not_live if is_asset else "only Unity's assets run live"
        needs = "recording" if self.record else self.scenario and "a run with other inputs"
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
        self, live: LiveComparer, model: Asset, asset: Path, place: Path, recording: Recording | None
    ) -> Result:
        scenario, recorded = self.scenario, recording.data if recording else {}
        given = scenario(model) if callable(scenario) else scenario or {}
        trace = live.trace(model, _merged(model, recorded, given, place), seed=self.seed, max_calls=self.max_calls)
        result = live.compare(str(asset), model, trace, max_calls=self.max_calls)
        faults, cosmetic = live.mismatches(model)
        notes = [*result.notes, *cosmetic]
        if given.get("draws") is not None and not same(given["draws"], trace["draws"]):
            raise BridgeError("the C# asked for other random draws than the scenario has", help="leave `draws` out")
        if gone := [str(entry.script) for entry in model.owned_objects() if entry.unknown]:
            notes.append(f"both sides took these scripts as gone: {', '.join(dict.fromkeys(gone))}")
        if result.status == "differs" and (recorded.get("set") or recorded.get("scenario")):
            notes.append(f"the inputs were those of {place}")
        if self.record:
            write_recording(place, asset, trace, live.runtime, recorded.get("note"))
            result = result._replace(recording=str(place))
        elif recording and not given and recording.is_outdated_by(trace, live.runtime):
            notes.append(f"the C# no longer gives what {place} holds; if that is meant, record it again (--record)")
        return result._replace(status="differs" if faults else result.status, declarations=faults, notes=notes)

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


def _merged(model: Any, recorded: Scenario, given: Scenario, place: Path) -> Scenario:
    """The recording's inputs, with those given in their place. Variables are merged one by one."""
    earlier, later = recorded.get("set") or {}, given.get("set") or {}
    if not (isinstance(earlier, Mapping) and isinstance(later, Mapping)):
        raise BridgeError("`set` must map variable names to values", help="write `set: {speed: 1}`")
    if stale := [name for name in earlier if not model.find_variable(name)]:
        message = f"the recording sets the variable {stale[0]!r}, which the asset does not have"
        raise BridgeError(message, path=place, help="edit its `set`, or delete it and record again")
    kept = {
        key: value for key, value in recorded.items() if "scenario" not in given or key not in (*RESULTS, "recorded")
    }
    return {**kept, **given, "set": {**earlier, **later}}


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
