"""`conform`: checks that Python and the original runtime agree on some files."""

import os
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from pathlib import Path

from pyruntime.errors import BridgeError, StrPath
from pyruntime.running import MAX_CALLS, Scenario
from pyruntime.schema import MissingScripts
from unity_bridge import files
from unity_bridge.analysis.scenario_matching import ScenarioMatcher, listed_scenarios
from unity_bridge.assets.origin import Model
from unity_bridge.conformance.cases import find_cases
from unity_bridge.conformance.results import Report, Result
from unity_bridge.conformance.session import Session
from unity_bridge.conformance.twins_reached import unreached_note
from unity_bridge.live.options import CSharpOptions, Paths, Runtime
from unity_bridge.runner import GivenScenario
from unity_bridge.validation.discovery import without_metas
from unity_bridge.validation.settings import Globs


def conform(
    paths: Paths = (),
    *,
    recorded: bool = False,
    record: bool = False,
    recordings: StrPath | None = None,
    scenario: Scenario | Callable[[Model], Scenario] | None = None,
    scenarios: Iterable[GivenScenario] | StrPath = (),
    exclude: str | Sequence[str] = (),
    seed: int = 0,
    generate: int = 0,
    systems: str | Iterable[str] = (),
    out: StrPath = ".",
    assemblies: Paths = (),
    unity: StrPath | None = None,
    engine_sources: Paths = (),
    runtime: Runtime | None = None,
    timeout: float | None = None,
    missing_scripts: MissingScripts = "error",
    max_calls: int = MAX_CALLS,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Compares Python's traces with the C#'s: live if there are assemblies, and otherwise with recordings.

    Args:
        paths: Assets, recordings (`NAME.expected.json`), or folders that hold them.
        recorded: Replay recordings, even if there are assemblies.
        record: Write what the C# did to each asset's recording.
        recordings: The folder of the recordings, if they are not beside the assets.
        scenario: The inputs of a live run, or a function that gives them for a model. They override the recording's.
        scenarios: Scenarios, their files, or folders of those. Each is a live run of the assets that `coverage` would
            give it to. `scenario` overrides their inputs.
        exclude: Patterns for the files and folders to leave out.
        seed: Seeds the random draws and the generated assets.
        generate: How many random assets of each system to compare as well.
        systems: The systems to generate assets for; by default all that the assemblies have.
        out: The folder in which to save a generated asset that differs.
        assemblies: Folders of compiled assemblies, in addition to the project's `Library/ScriptAssemblies`.
        unity: A Unity installation or a folder of its engine assemblies, to use in place of the stand-in.
        engine_sources: C# files, or folders of them, to add to the engine stand-in.
        runtime: "mono" or "coreclr"; by default Mono, if it is installed.
        timeout: The seconds that the C# may take for one run; 20 by default.
        missing_scripts: With "null", a script that both sides lack loads as null, and is not an error.
        max_calls: The limit on handler calls in one step.
        progress: Called after each case, with the number done and the total.

    Returns:
        A report, which is true if it passed. A case that cannot be compared is listed there, and is not raised.
    """
    places = without_metas(paths)
    given = listed_scenarios(scenarios)
    if recorded and (assemblies or unity or record or generate or scenario or given):
        raise BridgeError(
            "--recorded runs no C#, so --assemblies, --unity, --record, --generate and inputs do not go with it"
        )
    cases = find_cases(places, recordings)
    if exclude:  # Finding a recording's asset means reading the recording.
        is_excluded = Globs.of(exclude).match
        cases = [case for case in cases if not is_excluded(str(case.asset or case.asset_file))]
    assets = {case: asset for case in cases if (asset := case.asset_file)} if given else {}
    has_many_scenarios = len(given) > 1 or any(
        isinstance(each, str | os.PathLike) and files.is_folder(each) for each in given
    )
    if has_many_scenarios:  # The scenarios are the cases, so one for each asset is enough.
        cases = list({asset: case for case, asset in assets.items()}.values())
    elif record and (scenario or given):
        # A variant such as `Damage.low.expected.json` exists for its own inputs, so it only gets new ones if named.
        named = set(map(files.absolute, places))
        cases = [case for case in cases if not case.is_variant or files.absolute(case.recording) in named]
    matcher = ScenarioMatcher(given, list(set(assets.values()))) if given else None
    session = Session(
        csharp=CSharpOptions(
            assemblies=assemblies, unity=unity, engine_sources=engine_sources, runtime=runtime, timeout=timeout
        ),
        recorded=recorded,
        record=record,
        scenario=scenario,
        scenarios=matcher,
        has_many_scenarios=has_many_scenarios,
        seed=seed,
        missing_scripts=missing_scripts,
        max_calls=max_calls,
    )
    place, wanted = places[0] if places else ".", [systems] if isinstance(systems, str) else list(systems)
    systems = session.systems_to_generate(place, wanted) if generate else []
    generated = session.check_generated(place, systems, generate, Path(out))
    results, total = list[Result](), len(cases) + len(systems) * generate
    for done, own in enumerate(chain(map(session.check, cases), ([result] for result in generated)), 1):
        results += own
        if progress:
            progress(min(done, total), total)
    results += [Result(str(error.path), "error", problem=error) for error in (matcher.unsuited() if matcher else ())]
    if not results:
        raise BridgeError(
            "there is nothing to compare: no asset and no recording was found",
            help="name assets, recordings (NAME.expected.json) or folders that hold them",
        )
    return Report(results, session.runtime, [*session.notes, *unreached_note(results)])
