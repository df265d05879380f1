"""`conform`: do Python and the original runtime agree on these files?"""

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pyruntime.errors import BridgeError, StrPath
from pyruntime.graph import Graph
from pyruntime.graph.plan import settings_of
from pyruntime.running import MAX_CALLS, Scenario, check_keys
from pyruntime.schema import MissingScriptError, MissingScripts
from unity_bridge import files
from unity_bridge.assets.origin import Model
from unity_bridge.assets.reader import NotAModelError
from unity_bridge.conformance.cases import Case, find_cases
from unity_bridge.conformance.equality import same
from unity_bridge.conformance.host import PACKAGE_ASSEMBLIES, TIMEOUT, DotNetProcess
from unity_bridge.conformance.live import Live
from unity_bridge.conformance.recordings import Recording, sibling, write_recording
from unity_bridge.conformance.replay import replay
from unity_bridge.conformance.results import Report, Result
from unity_bridge.conformance.toolchain import RUNTIME_NAMES, Runtime, SetUpError
from unity_bridge.project.project import Project, absolute, find_root
from unity_bridge.storage.io import load
from unity_bridge.unityyaml import BinaryAssetError

Paths = StrPath | Iterable[StrPath]

_COMPILED = "Library/ScriptAssemblies"
_WRITE_RECORDING = "write that file: a scenario, with the keys of `run --format json` that you expect"
_SUPPLY_CLASS = "import its class (--tasks MODULE) or, if the script is gone, pass --missing-scripts null"
_GRAPHS_ONLY = "the C# is run live for graphs only"
_GIVE_ASSEMBLIES = "name the folder with the compiled Behaviour.Graph.dll (--assemblies DIR)"


class Options(NamedTuple):
    """The keywords of `conform`."""

    assemblies: Paths = ()
    """Folders of compiled assemblies; by default the project's `Library/ScriptAssemblies`."""
    recorded: bool = False
    """Replay recordings, even if there are assemblies."""
    record: bool = False
    recordings: StrPath | None = None
    """The folder of the recordings, if they are not beside the assets."""
    scenario: Scenario | Callable[[Model], Scenario] | None = None
    """The `set` and `draws` of a live run, over those of the graph's recording."""
    seed: int = 0
    generate: int = 0
    out: StrPath = "."
    """The folder for a generated graph that differs."""
    missing_scripts: MissingScripts = "error"
    max_calls: int = MAX_CALLS
    runtime: Runtime | None = None
    engine_sources: Paths = ()
    timeout: float = TIMEOUT


def conform(paths: Paths = (), *, progress: Callable[[int, int], None] | None = None, **options: Any) -> Report:
    """Compares Python's traces with the C#'s: live if there are assemblies, and otherwise with recordings.

    The keywords are those of `Options`. A case that cannot be compared is in the report, and is not raised.
    """
    chosen, places = Options(**check_keys(options, Options._fields, "conform")), files.listed(paths)
    if chosen.recorded and (chosen.assemblies or chosen.record or chosen.generate or chosen.scenario):
        raise BridgeError("--recorded runs no C#, so --assemblies, --record, --generate and inputs do not go with it")
    cases = find_cases(places, chosen.recordings)
    if chosen.record and chosen.scenario:  # A variant exists for its own inputs, so others reach it only by name.
        named = set(map(absolute, places))
        cases = [case for case in cases if not case.is_variant or absolute(case.recording) in named]
    results: list[Result] = []
    with contextlib.closing(Session(chosen)) as session:
        total = len(cases) + chosen.generate
        for done, result in enumerate(session.results(cases, places[0] if places else "."), 1):
            results += [result] if result else []
            if progress:
                progress(min(done, total), total)
    if not results:
        raise BridgeError(
            "there is nothing to compare: no graph and no recording was found",
            help="name graph assets, recordings (NAME.expected.json) or folders that hold them",
        )
    return Report(results, session.runtime, session.notes)


class Session:
    """One call of `conform`, with a C# process for each set of assemblies."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._hosts: dict[tuple[StrPath, ...], DotNetProcess] = {}
        self._projects: dict[Path | None, Project | None] = {}
        self._lives: dict[Project | None, Live | None] = {}
        self.runtime: str | None = None
        self.notes: list[str] = []

    def results(self, cases: Sequence[Case], place: StrPath) -> Iterator[Result | None]:
        yield from map(self.check, cases)
        if self._options.generate:
            from unity_bridge.conformance.search import Search

            if (live := self._live(place)) is None:
                raise SetUpError("--generate runs the C#, but there are no assemblies", help=_GIVE_ASSEMBLIES)
            search = Search(live, self._options.seed, Path(self._options.out))
            yield from search.results(self._options.generate)
            self.notes += search.notes

    def check(self, case: Case) -> Result | None:
        """None for a file in a folder that is none of our business."""
        try:
            return self._check(case)
        except SetUpError:
            raise
        except BridgeError as error:
            name = case.asset or case.recording
            if isinstance(error, MissingScriptError) and "--stub" in (error.help or ""):
                error.help = _SUPPLY_CLASS  # A stub would prove nothing, so `conform` takes none.
            return Result(str(name), "error", problem=error.at(name))

    def close(self) -> None:
        for host in self._hosts.values():
            host.close()

    def _check(self, case: Case) -> Result | None:
        recording = Recording(case.recording) if os.path.lexists(case.recording) else None
        asset = case.asset or Recording(case.recording).asset
        if recording and not asset.exists():
            return _without_asset(recording)
        try:
            model = load(asset, project=self._project(asset))
        except (NotAModelError, BinaryAssetError) as error:
            if case.named or recording:
                raise
            return Result(str(asset), "skipped", problem=error) if isinstance(error, BinaryAssetError) else None
        if recording and recording.asset.exists() and not recording.asset.samefile(asset):
            raise BridgeError(
                f"{recording.path} is the recording of {recording.asset}",
                help="give this asset another name, or its recordings another folder",
            )
        if isinstance(model, Graph) and (live := self._live(asset)):
            return self._check_live(live, model, asset, case.recording, recording)
        return self._check_recorded(model, case, recording)

    def _check_recorded(self, model: Model, case: Case, recording: Recording | None) -> Result:
        options, is_graph = self._options, isinstance(model, Graph)
        if is_graph and (options.record or options.scenario):
            needs = "recording" if options.record else "a run with other inputs than the recorded ones"
            raise SetUpError(f"{needs} needs the C#, but there are no assemblies", help=_GIVE_ASSEMBLIES)
        if recording:
            if case.named and (options.record or options.scenario):
                message = f"this cannot be recorded or given other inputs, since {_GRAPHS_ONLY}"
                raise BridgeError(message, help=f"edit {case.recording} by hand")
            if not is_graph and (options.assemblies or options.record or options.scenario) and not self.notes:
                self.notes.append(f"{_GRAPHS_ONLY}; the other assets were compared with their recordings")
            return replay(model, recording, options.missing_scripts, options.max_calls)
        problem = BridgeError(
            f"there is nothing to compare with: {case.recording} does not exist, and "
            + (_GRAPHS_ONLY if not is_graph else "no C# was run" if options.recorded else "there are no assemblies"),
            path=model.path,
            help=f"{_GIVE_ASSEMBLIES}, and add --record to keep the result" if is_graph else _WRITE_RECORDING,
        )
        return Result(str(model.path), "error" if is_graph or case.named else "skipped", problem=problem)

    def _check_live(self, live: Live, graph: Graph, asset: Path, place: Path, recording: Recording | None) -> Result:
        options, recorded = self._options, recording.data if recording else {}
        given = options.scenario(graph) if callable(options.scenario) else options.scenario or {}
        if stale := [name for name in settings_of(recorded) if not graph.find_variable(name)]:
            message = f"the recording sets the variable {stale[0]!r}, which the graph does not have"
            raise BridgeError(message, path=place, help="edit its `set`, or delete it and record again")
        inputs = {**recorded, **given, "set": {**settings_of(recorded), **settings_of(given)}}
        trace = live.trace(graph, inputs, seed=options.seed, max_calls=options.max_calls)
        result = live.compare(str(asset), graph, trace, max_calls=options.max_calls)
        faults, cosmetic = live.mismatches(graph)
        notes = list(cosmetic)
        if given.get("draws") is not None and not same(given["draws"], trace["draws"]):
            raise BridgeError("the C# asked for other random draws than the scenario has", help="leave `draws` out")
        if gone := [str(entry.script) for entry in graph.owned_objects() if entry.unknown]:
            notes.append(f"both sides took these scripts as gone: {', '.join(dict.fromkeys(gone))}")
        if result.status == "differs" and recorded.get("set"):
            notes.append(f"the variables were set as in {place}")
        if options.record:
            write_recording(place, asset, trace, live.host.runtime, recorded.get("note"))
            result = result._replace(recording=str(place))
        elif recording and not given and recording.is_outdated_by(trace, live.host.runtime):
            notes.append(f"the C# no longer gives what {place} holds; if that is meant, record it again (--record)")
        return result._replace(status="differs" if faults else result.status, declarations=faults, notes=notes)

    def _project(self, place: StrPath) -> Project | None:
        """One for all its files, so that its scripts are indexed once."""
        if (root := find_root(place)) not in self._projects:
            self._projects[root] = Project.find(root)
        return self._projects[root]

    def _live(self, place: StrPath) -> Live | None:
        """None if there are no assemblies for this file."""
        options, project = self._options, self._project(place)
        if project not in self._lives:
            folders = tuple(files.listed(options.assemblies))
            if project and not folders and (project.root / _COMPILED / PACKAGE_ASSEMBLIES[0]).is_file():
                folders = (project.root / _COMPILED,)
            is_live = folders and not options.recorded
            self._lives[project] = Live(self._host(folders), project, options.missing_scripts) if is_live else None
        return self._lives[project]

    def _host(self, folders: tuple[StrPath, ...]) -> DotNetProcess:
        if folders not in self._hosts:
            options = self._options
            sources = files.listed(options.engine_sources)
            self._hosts[folders] = DotNetProcess(
                folders, runtime=options.runtime, engine_sources=sources, timeout=options.timeout
            )
            self.runtime = RUNTIME_NAMES[self._hosts[folders].runtime]
        return self._hosts[folders]


def _without_asset(recording: Recording) -> Result:
    if sibling(recording.path, ".input.json").exists():
        problem = BridgeError("it records the import of a dialog's JSON, and not a run", path=recording.path)
        return Result(str(recording.path), "skipped", problem=problem)
    raise BridgeError(
        f"the recording's asset {recording.asset} does not exist",
        path=recording.path,
        help="if the asset has moved, record it again and delete this file",
    )
