"""`validate`, and the other ways to check files or a model."""

import contextlib
import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from pyruntime.errors import BridgeError, StrPath
from pyruntime.registry import scope
from pyruntime.schema import Asset
from unity_bridge import files
from unity_bridge.assets.origin import Model
from unity_bridge.assets.plugins import import_tasks
from unity_bridge.project.evidence import Guids
from unity_bridge.structure.rules.findings import Diagnostic
from unity_bridge.structure.rules.site import Site
from unity_bridge.validation.baseline import Baseline, CheckedFile
from unity_bridge.validation.contents import Contents
from unity_bridge.validation.discovery import META, discover
from unity_bridge.validation.engine import run_rules
from unity_bridge.validation.fixes import Repair
from unity_bridge.validation.inspection import FileToCheck, Inspector, findings_in
from unity_bridge.validation.job import Job, UncheckedGuid
from unity_bridge.validation.places import Locator
from unity_bridge.validation.settings import Selection, Settings

if TYPE_CHECKING:
    from concurrent.futures import Executor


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
    visited: dict[str, CheckedFile]
    """`checked`, and the files and folders of which only the `.meta` is looked at."""
    unchecked_guids: list[UncheckedGuid]
    excluded: int
    """How many files and folders were left out. A folder counts as one."""
    absent_baselines: list[Path]
    """Those that a config names. They are an error only when there is a finding to look up."""

    @property
    def metas(self) -> int:
        """How many paths had their `.meta` checked. A package of scripts has nothing else."""
        return sum(bool(each.outcome.guid or each.outcome.diagnostics) for each in self.visited.values())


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
    """Checks files and folders for faults.

    Args:
        paths: A file or folder, or several.
        notes: Also report harmless findings.
        select: Run only these rules, given by name, by code or by the start of a code.
        ignore: Leave these rules out, given in the same way.
        exclude: Patterns for the files and folders to leave out.
        config: The file to use in place of the nearest `unity-bridge.toml`.
        baseline: A file of accepted findings, which are hidden. By default it is the config's; False uses none.
        staged: Also check that the next commit of the working folder's repository keeps each file with its `.meta`.
        fix: Make the repairs that change no run.
        unsafe_fixes: With `fix`, also make those that delete data or change behaviour.
        write: With False, repairs are worked out but not saved.
        plugins: Modules, files or folders with your own rules and classes. They are forgotten afterwards.
        executor: A `concurrent.futures.Executor` to do the work, in place of `jobs`.
        jobs: The most processes to use; by default one for each core. A small job uses only this process.
        progress: Called after each file, with the number done and the total.

    Returns:
        The findings, sorted by path and line. `check` also tells what was skipped or repaired.
    """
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
    """Works as `validate` does, and gives the whole report. A repair that cannot be saved is listed, not raised."""
    with scope() if plugins else contextlib.nullcontext():
        for source in _listed(plugins):
            import_tasks(source)
        settings = Settings(Selection(_listed(select), _listed(ignore), notes), _listed(exclude), config)
        baselines = cache(Baseline)
        if baseline:
            baselines(os.fspath(baseline))
        excluded: set[str] = set()

        def excludes(path: str) -> bool:
            if is_excluded := settings.excludes(path):
                excluded.add(os.path.normpath(path))
            return is_excluded

        job = Job(discover(files.listed(paths), excludes), settings)
        job.inspect(executor, jobs, progress)
        job.drop_orphans_in_use(will_prune=fix and unsafe_fixes)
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
        visited = job.checked_files(is_narrowed=bool(select or ignore))
        unchecked = job.unchecked()
        reasons = dict(Counter(entry.reason for entry in unchecked))
        absent = [path for path in settings.baselines() if baseline is None and not files.exists(path)]
        return Report(
            findings, checked, binary, reasons, accepted, repairs, unwritten, visited, unchecked, len(excluded), absent
        )


def check_model(model: Model, *, notes: bool = False) -> list[Diagnostic]:
    """Checks a model in memory with its system's rules. `notes` adds the harmless findings.

    The rules about files, such as `missing-meta`, need `validate`.
    """
    path, inspector = os.fspath(model.path or ""), Inspector()
    site, selection = Site(None, Guids(None), None, set()), Selection(notes=notes)
    if path:
        selection = Settings(selection).selection_for(path)
        site, _ = inspector.site_of(FileToCheck(path, path, selection))
    contents, file_ids = Contents("checked", model=model), model.planned_file_ids() if isinstance(model, Asset) else {}
    locator = Locator(path or "<unsaved>", document=contents.document, file_ids=file_ids)
    return sorted(locator.shown(findings_in(contents, site, selection), selection), key=_order)


def check_loaded(model: Model, path: StrPath) -> list[Diagnostic]:
    """Checks the file from which a model was just loaded, with notes and with no baseline."""
    settings = Settings(Selection(notes=True))
    job = Job(discover([path], settings.excludes), settings, model)
    job.inspect(None, 1, None)
    job.drop_orphans_in_use(will_prune=False)
    return sorted(job.diagnostics(), key=_order)


def _staged_diagnostics(settings: Settings, found: list[Diagnostic]) -> list[Diagnostic]:
    from unity_bridge.project.git import Repository
    from unity_bridge.validation.staged import unpaired_files

    already_told = {files.absolute(entry.path) for entry in found if entry.name in ("missing-meta", "stray-meta")}
    diagnostics = []
    for path, unpaired in unpaired_files(Repository.around(".")):
        owner = path.removesuffix(META)
        if not settings.excludes(owner) and files.absolute(path) not in already_told:
            selection = settings.selection_for(owner)
            diagnostics += Locator(str(Path(path))).shown(run_rules(selection, unpaired), selection)
    return diagnostics


def _listed(values: Sequence[str]) -> tuple[str, ...]:
    return (values,) if isinstance(values, str) else tuple(values)


def _order(entry: Diagnostic) -> tuple[str, int, int, str, str]:
    return entry.path, entry.line, entry.column, entry.code, entry.message
