"""Which files of a work tree may differ from a revision. Those of submodules count as the repository's own."""

import os
from collections.abc import Sequence

from pyruntime.errors import BridgeError
from unity_bridge import files
from unity_bridge.changes.revisions.changed_files import ChangedFiles, is_within, submodule_tree
from unity_bridge.project.folders import is_skipped
from unity_bridge.project.git import Entry, Repository
from unity_bridge.project.meta import read_guid

_CHECK_OUT = "run `git submodule update --init --recursive`"


class WorkTreeChanges(ChangedFiles):
    def __init__(self, repository: Repository, tree: str, scopes: Sequence[str]) -> None:
        super().__init__(repository, scopes)
        self._compare(repository, tree, "")

    def has_new_file(self, name: str) -> bool:
        return files.exists(self.root / name) and not files.is_folder(self.root / name)

    def stored_now(self, name: str) -> bytes:
        return files.read_bytes(self.root / name)

    def _new_guid(self, meta: str) -> str | None:
        return read_guid(self.root / meta)

    def _compare(self, repository: Repository, tree: str, prefix: str) -> None:
        commits = self._read_tree(repository, tree, prefix, self.old_files)
        index = list(repository.index_entries())
        untracked = repository.words("ls-files", "--others", "--exclude-standard", "--", *self._pathspecs(prefix))
        # Git lists a repository that it does not track as a folder.
        submodules = {entry.name for entry in index if entry.is_submodule}
        submodules |= {name.removesuffix("/") for name in untracked if name.endswith("/")}
        self._added |= {prefix + name for name in untracked if not name.endswith("/")}
        self._read_diff(repository, [tree], prefix)
        for entry in index:
            if entry.is_assumed_unchanged or entry.is_skipped:
                self._look_past_mark(entry, prefix + entry.name)
        # A file that has become a submodule, or the reverse, is listed as changed.
        for name in (prefix + name for name in submodules | commits.keys()):
            if self._pairs.pop(name, None):
                (self._gone if name in self.old_files else self._added).add(name)
        for name in sorted(name for name in submodules | commits.keys() if self._near(f"{prefix}{name}/")):
            try:
                now = [entry for entry in index if entry.name == name and entry.is_submodule]
                self._compare_submodule(repository, tree, prefix, name, commits.get(name), now)
            except BridgeError as error:
                self.errors[prefix + name] = error.at(files.relative(self.root / prefix / name))

    def _look_past_mark(self, entry: Entry, name: str) -> None:
        """Compares a file that is marked assume-unchanged or skip-worktree, which Git ignores but Unity reads."""
        if name in self.old_files and is_within(name, self._scopes):
            if files.is_file(self.root / name):
                self._pairs[name] = name
            elif not entry.is_skipped:
                self._gone.add(name)

    def _compare_submodule(
        self, parent: Repository, tree: str, prefix: str, name: str, commit: str | None, now: list[Entry]
    ) -> None:
        folder = parent.root / name
        if files.exists(folder / ".git"):
            submodule = Repository(folder)
            self._compare(
                submodule, submodule_tree(submodule, commit) if commit else submodule.empty_tree(), f"{prefix}{name}/"
            )
        elif now and (files.is_folder(folder) or now[0].is_skipped):
            with files.os_errors(folder, "read the folder"):
                has_files = files.is_folder(folder) and not all(map(is_skipped, os.listdir(folder)))  # noqa: PTH208
            if has_files or {entry.object_id for entry in now} != {commit}:
                raise BridgeError("this submodule may have changed, but is not checked out", help=_CHECK_OUT)
        elif commit:
            self._remove_submodule(parent, tree, prefix, name, commit)

    def _remove_submodule(self, parent: Repository, tree: str, prefix: str, name: str, commit: str) -> None:
        if (submodule := parent.stored_submodule(tree, name)) is None:
            raise BridgeError(
                "this submodule was removed, and this clone does not have the files that it held",
                path=files.relative(self.root / prefix / name),
                help=f"check out the revision once and {_CHECK_OUT}, or name other paths",
            )
        tree, prefix = submodule_tree(submodule, commit), f"{prefix}{name}/"
        for inner, inner_commit in self._read_tree(submodule, tree, prefix, self.old_files).items():
            if self._near(f"{prefix}{inner}/"):
                self._remove_submodule(submodule, tree, prefix, inner, inner_commit)
        self._gone |= {old for old in self.old_files if old.startswith(prefix) and is_within(old, self._scopes)}
