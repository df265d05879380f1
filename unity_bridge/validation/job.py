"""One run of `validate`: checks each file, and then what only shows across files."""

import contextlib
import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pyruntime.errors import BridgeError
from unity_bridge import files
from unity_bridge.assets.origin import Model
from unity_bridge.project.evidence import Guids
from unity_bridge.structure.rules.findings import Diagnostic
from unity_bridge.validation.baseline import CheckedFile
from unity_bridge.validation.discovery import META
from unity_bridge.validation.engine import run_rules
from unity_bridge.validation.fixes import Repair, repair
from unity_bridge.validation.incoming_references import project_files, used_objects
from unity_bridge.validation.inspection import FileResult, FileToCheck, Inspector
from unity_bridge.validation.places import Locator
from unity_bridge.validation.rules.files import SharedGuid
from unity_bridge.validation.settings import Settings
from unity_bridge.validation.workers import inspect_all

if TYPE_CHECKING:
    from concurrent.futures import Executor


class UncheckedGuid(NamedTuple):
    guid: str
    reason: str
    paths: list[str]
    """The files that refer to it."""


class Job:
    def __init__(self, paths: dict[str, bool], settings: Settings, loaded: Model | None = None) -> None:
        self._inspector = Inspector(loaded)
        here = os.getcwd()  # noqa: PTH109
        self._targets = {
            path: FileToCheck(os.path.join(here, path), path, settings.selection_for(path), named)  # noqa: PTH118
            for path, named in paths.items()
        }
        self.outcomes: dict[str, FileResult] = {}

    def inspect(
        self, executor: "Executor | None", jobs: int | None, progress: Callable[[int, int], None] | None
    ) -> None:
        with contextlib.closing(inspect_all(list(self._targets.values()), self._inspector, executor, jobs)) as outcomes:
            for path, outcome in zip(self._targets, outcomes, strict=True):
                self.outcomes[path] = outcome
                if progress:
                    progress(len(self.outcomes), len(self._targets))

    def drop_orphans_in_use(self, *, will_prune: bool) -> None:
        """Withdraws `orphan-object` findings for objects that other files refer to.

        It searches the whole project or, outside one, the files being checked and those beside the asset.
        """

        def is_suspect(outcome: FileResult) -> bool:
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

    def checked_files(self, *, is_narrowed: bool) -> dict[str, CheckedFile]:
        return {
            path: CheckedFile(self.outcomes[path], target.selection, is_narrowed)
            for path, target in self._targets.items()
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
                imported = duplicates.get(guid, [])
                paths = [path for path in paths if imported and files.absolute(path) in imported]
                others = [
                    _spelled_like(other, paths[0]) for other in imported if paths and other != files.absolute(paths[0])
                ]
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
        """For each project, the checked files that have each GUID."""
        owners: dict[Guids, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for path, outcome in self.outcomes.items():
            if outcome.guid:
                owners[self._guids_around(path)][outcome.guid].append(path)
        return owners

    def _guids_around(self, path: str) -> Guids:
        return self._inspector.guids_around(self._targets[path].path)


def _spelled_like(path: Path, like: str) -> str:
    """Makes the path relative to the working folder, unless `like` is absolute."""
    return str(path if Path(like).is_absolute() else files.shortened(path, Path.cwd()))
