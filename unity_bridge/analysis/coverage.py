"""`coverage`: what some runs did and did not reach."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Unpack, cast

from pyruntime.errors import BridgeError, StrPath
from pyruntime.running import Scenario, ScenarioFile, Trace
from pyruntime.schema import MissingScripts
from pyruntime.schema.snapshot import UnusedStubError
from unity_bridge import files
from unity_bridge.analysis.coverage_report import Coverage
from unity_bridge.analysis.coverage_sources import Sources, models_in
from unity_bridge.assets.origin import Model
from unity_bridge.live.options import CSharpOptions
from unity_bridge.runner import GivenScenario, RunOptions, as_scenario, run, runnable
from unity_bridge.runner.scenes import SceneTrace
from unity_bridge.storage.scenes import LoadedScene
from unity_bridge.structure.targets import Signal
from unity_bridge.structure.wording import count
from unity_bridge.systems import system_of

_SCENARIO_ENDINGS = (".yaml", ".yml", ".json")


def coverage(
    subject: Model | StrPath | Iterable[StrPath],
    scenarios: Iterable[GivenScenario] | StrPath = (),
    *,
    exclude: str | Sequence[str] = (),
    missing_scripts: MissingScripts = "error",
    progress: Callable[[int, int], object] | None = None,
    **options: Unpack[RunOptions],
) -> Coverage:
    """Runs assets through scenarios, and reports what the runs did and did not reach.

    Args:
        subject: A model, or one or more assets, scenes, prefabs or folders.
        scenarios: Scenarios, their files, or folders of those. Without any, each asset gets one default run. Among
            several assets, a scenario goes to the one that its file is named after, or else to each that accepts it.
        exclude: Patterns for the files and folders to leave out.
        missing_scripts: With "null", a script without a Python class loads as Unity loads a script that is gone.
        progress: Called after each asset, with the number done and the total.
        **options: Passed on to `run`, such as `stubs`, `host` or `csharp`. Here `seed` is 0 by default.
    """
    options["seed"] = options.get("seed") or 0
    sources = Sources([] if isinstance(subject, Model) else files.listed(subject), exclude)
    subjects = [subject] if isinstance(subject, Model) else list(sources)
    if not subjects and not sources.problems:
        raise BridgeError("there is no graph, state machine, tree, dialog or Behavior3 file to cover")
    runs = _Runs(subjects, _read_all(scenarios), missing_scripts, options)
    for done, each in enumerate(subjects, 1):
        runs.play_all(each)
        if progress:
            progress(done, len(subjects))
    runs.refuse_unused()
    assets = [sources.measured(model, runs.signals.get(key)) for key, model in runs.models.items()]
    return Coverage(assets, [*sources.problems, *runs.problems])


class _Given(NamedTuple):
    scenario: Scenario
    path: Path | None

    @property
    def names(self) -> set[str]:
        """The asset names that the file's path suggests: `Guard` for `Guard.ambush.yaml` or `Guard/ambush.yaml`."""
        if self.path is None:
            return set()
        words = self.path.stem.split(".")
        return {self.path.parent.name, *(".".join(words[:end]) for end in range(1, len(words) + 1))}


class _Offered(ScenarioFile):
    """A scenario that notes whether it caused an error, which means that it does not suit the asset."""

    was_refused = False

    def __init__(self, scenario: Scenario) -> None:
        super().__init__(scenario)
        self._original = scenario

    def blame(self, error: BridgeError, keys: Sequence[str | int]) -> BridgeError:
        self.was_refused = True
        return self._original.blame(error, keys) if isinstance(self._original, ScenarioFile) else error


class _Runs:
    def __init__(
        self,
        subjects: Sequence[Model | LoadedScene],
        scenarios: list[_Given],
        missing_scripts: MissingScripts,
        options: RunOptions,
    ) -> None:
        self._scenarios, self._missing_scripts, self._options = scenarios, missing_scripts, options
        self._is_alone = len(subjects) == 1
        stems = {_stem(subject) for subject in subjects}
        self._owners = [set() if self._is_alone else given.names & stems for given in scenarios]
        self._accepted: set[int] = set()
        self._used_stubs: set[object] = set()
        self._refusals: dict[int, BridgeError] = {}
        self._refused_stubs: set[object] = set()
        self.models: dict[Path | None, Model] = {}
        self.signals: dict[Path | None, Counter[Signal]] = {}
        self._failures: dict[str, dict[StrPath | None, BridgeError]] = {}
        self._thrown: list[str] = []

    @property
    def problems(self) -> list[str]:
        """A cause that stops many assets, such as missing assemblies, is told once."""
        told = []
        for first, *others in (list(errors.values()) for errors in self._failures.values()):
            told.append(f"{first}\n  and so for {count(len(others), 'other asset')}" if others else str(first))
        return [*told, *self._thrown]

    def play_all(self, subject: Model | LoadedScene) -> None:
        options = self._options_for(subject)
        subject = runnable(subject, csharp=options.get("csharp", False))
        for model in models_in(subject):
            self.models.setdefault(_key(model), model)
        for number, (given, owners) in enumerate(zip(self._scenarios, self._owners, strict=True)):
            if owners and _stem(subject) not in owners:
                continue
            offered = _Offered(given.scenario)
            try:
                self._count(subject, given, self._run(subject, offered, options))
            except BridgeError as error:
                if self._is_alone or (offered.was_refused and len(owners) == 1):
                    raise
                if offered.was_refused:
                    self._refusals.setdefault(number, error)
                    continue
                self._used_stubs.update(options.get("stubs") or ())
                self._failures.setdefault(error.message, {}).setdefault(subject.path, error)
            self._accepted.add(number)

    def refuse_unused(self) -> None:
        """A scenario or a stub that suits no asset at all has a mistake in it."""
        for number in sorted(self._refusals.keys() - self._accepted):
            error = self._refusals[number]
            error.message = f"no asset accepts this scenario; for the first, {error.message}"
            raise error
        for key in self._refused_stubs - self._used_stubs:
            raise BridgeError(f"the stub {getattr(key, '__name__', key)!r} matches nothing in any of the assets")

    def _options_for(self, subject: Model | LoadedScene) -> RunOptions:
        """The options for one asset. Among several, one whose system has no C# runs in Python."""
        options: Any = self._options | {"stubs": dict(self._options.get("stubs") or {})}
        if not (self._is_alone or isinstance(subject, LoadedScene) or system_of(subject).live_plan):
            for name in ("csharp", *CSharpOptions.__annotations__):
                options.pop(name, None)
        return cast(RunOptions, options)

    def _run(self, subject: Any, scenario: Scenario, options: Any) -> Trace[Any]:
        """Runs the asset. Among several assets, a stub that this one does not use is dropped from `options`."""
        while True:
            try:
                trace: Trace[Any] = run(subject, scenario, self._missing_scripts, **options)
            except UnusedStubError as error:
                if self._is_alone or error.key not in options["stubs"]:
                    raise
                self._refused_stubs.add(error.key)
                del options["stubs"][error.key]
            else:
                self._used_stubs.update(options["stubs"])
                return trace

    def _count(self, subject: Any, given: _Given, trace: Trace[Any]) -> None:
        played = [(subject, trace)]
        if isinstance(trace, SceneTrace):
            played = [(model, trace[name]) for name, model in trace.scene.running_models().items()]
        for model, own in played:
            signals = system_of(model).criteria().signals(own.events)
            self.signals.setdefault(_key(model), Counter()).update(signals)
        if error := trace.error:
            which = f"the run of {given.path}" if given.path else "a run"
            threw = f"{which} threw {error.type}{error.detail and ': '}{error.detail}"
            self._thrown.append(str(BridgeError(threw, path=subject.path)))


def _read_all(scenarios: Iterable[GivenScenario] | StrPath) -> list[_Given]:
    if isinstance(scenarios, dict):
        raise BridgeError("expected a list of scenarios, but got a mapping", help="write [scenario]")
    found = []
    for given in [scenarios] if isinstance(scenarios, str | os.PathLike) else scenarios:
        if isinstance(given, str | os.PathLike):
            found += [_Given(as_scenario(path), path) for path in _scenario_files(Path(given))]
        else:
            found.append(_Given(as_scenario(given), None))
    return found or [_Given({}, None)]


def _scenario_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if found := sorted(each for each in path.rglob("*") if each.suffix.lower() in _SCENARIO_ENDINGS):
        return found
    raise BridgeError(f"this folder has no scenario, which ends in {', '.join(_SCENARIO_ENDINGS)}", path=path)


def _key(model: Model) -> Path | None:
    return None if model.path is None else files.real_path(model.path)


def _stem(subject: Model | LoadedScene) -> str:
    return Path(subject.path or "").stem
