"""`coverage`: what some runs did and did not reach."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Unpack, cast

from pyruntime.errors import BridgeError, StrPath
from pyruntime.running import Scenario, Trace
from pyruntime.schema import MissingScripts
from pyruntime.schema.snapshot import UnusedStubError
from unity_bridge import files
from unity_bridge.analysis.coverage_report import Coverage
from unity_bridge.analysis.coverage_sources import Sources, models_in
from unity_bridge.analysis.scenario_matching import ScenarioMatcher
from unity_bridge.assets.origin import Model
from unity_bridge.live.options import CSharpOptions
from unity_bridge.runner import GivenScenario, RunOptions, run, runnable
from unity_bridge.runner.scenes import SceneTrace
from unity_bridge.storage.scenes import LoadedScene
from unity_bridge.structure.targets import Signal
from unity_bridge.structure.wording import count
from unity_bridge.systems import system_of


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
    if not subjects and not sources.errors:
        raise BridgeError("there is no graph, state machine, tree, dialog or Behavior3 file to cover")
    # A scenario that is named after an unreadable asset is still that asset's.
    paths = [*(each.path for each in subjects), *(error.path for error in sources.errors)]
    runs = _Runs(ScenarioMatcher(scenarios, paths), missing_scripts, options)
    for done, each in enumerate(subjects, 1):
        runs.play_all(each)
        if progress:
            progress(done, len(subjects))
    runs.refuse_unused()
    assets = [sources.measured(model, runs.signals.get(key)) for key, model in runs.models.items()]
    return Coverage(assets, errors=[*sources.errors, *runs.errors()], problems=runs.thrown)


class _Runs:
    def __init__(self, scenarios: ScenarioMatcher, missing_scripts: MissingScripts, options: RunOptions) -> None:
        self._scenarios, self._missing_scripts, self._options = scenarios, missing_scripts, options
        self._is_alone = scenarios.is_alone
        self._used_stubs: set[object] = set()
        self._refused_stubs: set[object] = set()
        self.models: dict[Path | None, Model] = {}
        self.signals: dict[Path | None, Counter[Signal]] = {}
        self._failures: dict[str, dict[StrPath | None, BridgeError]] = {}
        self.thrown: list[str] = []

    def errors(self) -> Iterator[BridgeError]:
        """A cause that stops many assets, such as missing assemblies, is told once."""
        for first, *others in (list(errors.values()) for errors in self._failures.values()):
            also = f" (and so for {count(len(others), 'other asset')})" if others else ""
            yield BridgeError(first.message + also, path=first.path, line=first.line, help=first.help)

    def play_all(self, subject: Model | LoadedScene) -> None:
        options = self._options_for(subject)
        subject = runnable(subject, csharp=options.get("csharp", False))
        for model in models_in(subject):
            self.models.setdefault(_key(model), model)
        for offer, outcome in self._scenarios.attempts(subject.path, lambda offer: self._run(subject, offer, options)):
            if not isinstance(outcome, BridgeError):
                self._count(subject, offer.path, outcome)
            elif self._is_alone or offer.was_refused:
                raise outcome
            else:
                self._used_stubs.update(options.get("stubs") or ())
                self._failures.setdefault(outcome.message, {}).setdefault(subject.path, outcome)

    def refuse_unused(self) -> None:
        """A scenario or a stub that suits no asset at all has a mistake in it."""
        for error in self._scenarios.unsuited():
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

    def _count(self, subject: Any, scenario: Path | None, trace: Trace[Any]) -> None:
        played = [(subject, trace)]
        if isinstance(trace, SceneTrace):
            played = [(model, trace[name]) for name, model in trace.scene.running_models().items()]
        for model, own in played:
            signals = system_of(model).criteria().signals(own.events)
            self.signals.setdefault(_key(model), Counter()).update(signals)
        if error := trace.error:
            which = f"the run of {scenario}" if scenario else "a run"
            threw = f"{which} threw {error.type}{error.detail and ': '}{error.detail}"
            self.thrown.append(str(BridgeError(threw, path=subject.path)))


def _key(model: Model) -> Path | None:
    return None if model.path is None else files.real_path(model.path)
