"""`validate`: finds the files, checks each, and then checks what only shows across files."""

import contextlib
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from pyruntime.errors import BridgeError, StrPath
from pyruntime.registry import scope
from pyruntime.schema import Asset
from unity_bridge import files
from unity_bridge.assets.origin import Model
from unity_bridge.assets.plugins import import_tasks
from unity_bridge.project.evidence import Guids
from unity_bridge.project.project import absolute
from unity_bridge.structure.rules.findings import Diagnostic
from unity_bridge.structure.rules.site import Site
from unity_bridge.validation.baseline import Baseline, Coverage
from unity_bridge.validation.contents import Contents
from unity_bridge.validation.discovery import META, discover
from unity_bridge.validation.engine import run_rules
from unity_bridge.validation.fixes import Repair, repair
from unity_bridge.validation.inspection import Inspector, Outcome, Target, findings_in
from unity_bridge.validation.places import Locator
from unity_bridge.validation.rules.files import SharedGuid
from unity_bridge.validation.settings import Selection, Settings
from unity_bridge.validation.usage import project_files, used_objects
from unity_bridge.validation.workers import inspect_all

if TYPE_CHECKING:
    from concurrent.futures import Executor


class UncheckedGuid(NamedTuple):
    guid: str
    reason: str
    paths: list[str]
    """The files that refer to it."""


class Report(NamedTuple):
    findings: list[Diagnostic]
    checked: list[str]
    binary: int
    """How many binary assets were skipped."""
    unchecked: dict[str, int]
    """Each reason why GUIDs could not be checked, and how many it concerns."""
    accepted: int
    """How many findings a baseline hid."""
    repairs: list[Repair]
    unwritten: list[BridgeError]
    """Why a repaired file could not be saved."""
    visited: dict[str, Coverage]
    """`checked`, and the files and folders of which only the `.meta` is looked at."""
    unchecked_guids: list[UncheckedGuid]


def validate(
    paths: StrPath | Iterable[StrPath],
    *,
    notes: bool = False,
    select: Sequence[str] = (),
    ignore: Sequence[str] = (),
    exclude: Sequence[str] = (),
    config: StrPath | None = None,
    baseline: StrPath | Literal[False] | None = None,
    staged: bool = False,
    fix: bool = False,
    unsafe_fixes: bool = False,
    write: bool = True,
    plugins: Sequence[str] = (),
    executor: "Executor | None" = None,
    jobs: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> list[Diagnostic]:
    """The errors and warnings in files and folders, in a fixed order. `check` explains the options, and tells more."""
    report = check(**locals())
    if report.unwritten:
        raise report.unwritten[0]
    return report.findings


def check(
    paths: StrPath | Iterable[StrPath],
    *,
    notes: bool = False,
    select: Sequence[str] = (),
    ignore: Sequence[str] = (),
    exclude: Sequence[str] = (),
    config: StrPath | None = None,
    baseline: StrPath | Literal[False] | None = None,
    staged: bool = False,
    fix: bool = False,
    unsafe_fixes: bool = False,
    write: bool = True,
    plugins: Sequence[str] = (),
    executor: "Executor | None" = None,
    jobs: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Checks files and folders.

    `baseline=False` sets aside the config file's. With `write=False`, repairs are worked out but not saved.
    `staged` also checks that the next commit of the working folder's repository keeps each file with its `.meta`.
    `plugins` are modules, files or folders with your rules and classes; they are imported here and in each worker,
    and forgotten afterwards.
    """
    with scope() if plugins else contextlib.nullcontext():
        for source in _listed(plugins):
            import_tasks(source)
        settings = Settings(Selection(_listed(select), _listed(ignore), notes), _listed(exclude), config)
        baselines = cache(Baseline)
        if baseline:
            baselines(os.fspath(baseline))
        job = _Job(discover(files.listed(paths), settings.excludes), settings)
        job.inspect(executor, jobs, progress)
        job.spare_orphans_in_use(will_prune=fix and unsafe_fixes)
        repairs, unwritten = job.repair(unsafe=unsafe_fixes, write=write) if fix else ([], [])

        def is_new(entry: Diagnostic) -> bool:
            path = settings.config_for(entry.path).baseline if baseline is None else baseline
            return not (path and baselines(os.fspath(path)).accepts(entry))

        found = list(job.diagnostics())
        found += _staged_diagnostics(settings, found) if staged else []
        found.sort(key=_order)
        findings = list(filter(is_new, found))
        checked = [path for path, outcome in job.outcomes.items() if outcome.kind == "checked"]
        binary = Counter(outcome.kind for outcome in job.outcomes.values())["binary"]
        accepted = len(found) - len(findings)
        visited = job.coverage(is_narrowed=bool(select or ignore))
        unchecked = job.unchecked()
        reasons = dict(Counter(entry.reason for entry in unchecked))
        return Report(findings, checked, binary, reasons, accepted, repairs, unwritten, visited, unchecked)


def check_model(model: Model, *, notes: bool = False) -> list[Diagnostic]:
    """What its system's rules find in a model as it is now. The rules for files need `validate`."""
    path, inspector = os.fspath(model.path or ""), Inspector()
    site, selection = Site(None, Guids(None), None, set()), Selection(notes=notes)
    if path:
        selection = Settings(selection).selection_for(path)
        site, _ = inspector.site_of(Target(path, path, selection))
    contents, file_ids = Contents("checked", model=model), model.planned_file_ids() if isinstance(model, Asset) else {}
    locator = Locator(path or "<unsaved>", document=contents.document, file_ids=file_ids)
    return sorted(locator.shown(findings_in(contents, site, selection), selection), key=_order)


def check_loaded(model: Model, path: StrPath) -> list[Diagnostic]:
    """All that `validate` finds, with notes and no baseline, in the file from which a model was just loaded."""
    settings = Settings(Selection(notes=True))
    job = _Job(discover([path], settings.excludes), settings, model)
    job.inspect(None, 1, None)
    job.spare_orphans_in_use(will_prune=False)
    return sorted(job.diagnostics(), key=_order)


class _Job:
    def __init__(self, paths: dict[str, bool], settings: Settings, loaded: Model | None = None) -> None:
        self._inspector = Inspector(loaded)
        here = os.getcwd()  # noqa: PTH109
        self._targets = {
            path: Target(os.path.join(here, path), path, settings.selection_for(path), named)  # noqa: PTH118
            for path, named in paths.items()
        }
        self.outcomes: dict[str, Outcome] = {}

    def inspect(
        self, executor: "Executor | None", jobs: int | None, progress: Callable[[int, int], None] | None
    ) -> None:
        with contextlib.closing(inspect_all(list(self._targets.values()), self._inspector, executor, jobs)) as outcomes:
            for path, outcome in zip(self._targets, outcomes, strict=True):
                self.outcomes[path] = outcome
                if progress:
                    progress(len(self.outcomes), len(self._targets))

    def spare_orphans_in_use(self, *, will_prune: bool) -> None:
        """Searches the project for each seeming orphan. Outside a project, it searches the files that are near."""

        def is_suspect(outcome: Outcome) -> bool:
            # One repair can make an orphan for the next to prune.
            return (will_prune and outcome.fixable) or any(at.name == "orphan-object" for at in outcome.diagnostics)

        for guids, owners in self._by_project().items():
            suspects = [guid for guid, paths in owners.items() if any(is_suspect(self.outcomes[at]) for at in paths)]
            if not suspects:
                continue
            folders = {Path(path).parent for guid in suspects for path in owners[guid]}
            near = chain(self._targets, (str(path) for folder in folders for path in folder.glob("*")))
            for guid, used in used_objects(suspects, project_files(guids.project) if guids.project else near).items():
                for path in owners[guid] if used != set() else ():
                    self._targets[path] = self._targets[path]._replace(used_by_other_files=used)
                    self.outcomes[path] = self._inspector.inspect(self._targets[path])

    def repair(self, *, unsafe: bool, write: bool) -> tuple[list[Repair], list[BridgeError]]:
        repairs, unwritten = [], []
        for path, target in self._targets.items():
            if not self.outcomes[path].fixable:
                continue
            planned = repair(target, self._inspector, unsafe=unsafe)
            try:
                if write and planned:
                    known = files.KnownFiles()
                    known.remember(path, planned.before)
                    known.write(path, planned.after, may_replace_others=False)
                    self.outcomes[path] = self._inspector.inspect(target)
            except BridgeError as error:
                unwritten.append(error)
                continue
            repairs += [planned] if planned else []
            if write and unsafe:  # What is left has been tried, so it is not offered again.
                left = self.outcomes[path].diagnostics
                left[:] = [entry._replace(fix=None) for entry in left]
        return repairs, unwritten

    def diagnostics(self) -> Iterator[Diagnostic]:
        for outcome in self.outcomes.values():
            yield from outcome.diagnostics
        for guids, owners in self._by_project().items():
            yield from self._shared_guids(guids, owners)

    def coverage(self, *, is_narrowed: bool) -> dict[str, Coverage]:
        return {
            path: Coverage(self.outcomes[path], target.selection, is_narrowed) for path, target in self._targets.items()
        }

    def unchecked(self) -> list[UncheckedGuid]:
        users: dict[tuple[str, str], list[str]] = defaultdict(list)
        for path, outcome in self.outcomes.items():
            for guid in outcome.unchecked:
                users[guid, outcome.why_unchecked].append(path)
        return [UncheckedGuid(guid, reason, paths) for (guid, reason), paths in sorted(users.items())]

    def _shared_guids(self, guids: Guids, owners: dict[str, list[str]]) -> Iterator[Diagnostic]:
        project = guids.project
        duplicates = project.guids.duplicates() if project else {}
        for guid, paths in owners.items():
            if project:
                imported_paths = duplicates.get(guid, [])
                paths = [path for path in paths if imported_paths and absolute(path) in imported_paths]
                others = [_near(other, paths[0]) for other in imported_paths if paths and other != absolute(paths[0])]
            else:
                paths = list(filter(files.exists, paths))  # Unity deletes a .meta whose file is gone.
                others = paths[1:]
            if others:
                meta = paths[0] + META
                locator = Locator(meta, data := files.read_bytes(meta))
                shared = SharedGuid(guid, [paths[0], *others], data.partition(b"guid:")[0].count(b"\n") + 1)
                selection = self._targets[paths[0]].selection
                yield from locator.shown(run_rules(selection, shared), selection)

    def _by_project(self) -> dict[Guids, dict[str, list[str]]]:
        """The files that have each GUID."""
        owners: dict[Guids, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for path, outcome in self.outcomes.items():
            if outcome.guid:
                owners[self._guids_around(path)][outcome.guid].append(path)
        return owners

    def _guids_around(self, path: str) -> Guids:
        return self._inspector.guids_around(self._targets[path].path)


def _staged_diagnostics(settings: Settings, found: list[Diagnostic]) -> list[Diagnostic]:
    from unity_bridge.project.git import Repository
    from unity_bridge.validation.staged import parted_files

    already_told = {absolute(entry.path) for entry in found if entry.name in ("missing-meta", "stray-meta")}
    diagnostics = []
    for path, parted in parted_files(Repository.around(".")):
        owner = path.removesuffix(META)
        if not settings.excludes(owner) and absolute(path) not in already_told:
            selection = settings.selection_for(owner)
            diagnostics += Locator(str(Path(path))).shown(run_rules(selection, parted), selection)
    return diagnostics


def _near(path: Path, like: str) -> str:
    """Spells a path from the working folder, if `like` is spelled so."""
    return str(path if Path(like).is_absolute() else files.shortened(path, Path.cwd()))


def _listed(values: Sequence[str]) -> tuple[str, ...]:
    return (values,) if isinstance(values, str) else tuple(values)


def _order(entry: Diagnostic) -> tuple[str, int, int, str, str]:
    return entry.path, entry.line, entry.column, entry.code, entry.message
