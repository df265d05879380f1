"""What a comparison with a work tree and one of two commits share: the files that differ, paired by name or GUID."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pyruntime.errors import BridgeError
from unity_bridge.project.git import Entry, Repository
from unity_bridge.project.meta import guid_in
from unity_bridge.validation.discovery import META

Names = tuple[str, str]
"""A file's name then and now. One of them is empty if the file was added or deleted."""


class StoredFile(NamedTuple):
    repository: Repository
    entry: Entry

    def stored(self) -> bytes:
        """The bytes that Git holds, which for a file in Git LFS are a pointer."""
        return self.repository.run("cat-file", "blob", self.entry.object_id)

    def checked_out(self) -> bytes:
        """The bytes after Git's filters, which may download the file."""
        return self.repository.run("cat-file", "--filters", f"--path={self.entry.name}", self.entry.object_id)


class ChangedFiles(ABC):
    """The files under `scopes` that may differ from a tree. All names start at the top of the outermost repository."""

    def __init__(self, repository: Repository, scopes: Sequence[str]) -> None:
        self.root, self._scopes = repository.root, scopes
        self.old_files: dict[str, StoredFile] = {}
        self.errors: dict[str, BridgeError] = {}
        """Why a submodule could not be compared."""
        self._gone: set[str] = set()
        self._added: set[str] = set()
        self._pairs: dict[str, str] = {}

    @abstractmethod
    def has_new_file(self, name: str) -> bool: ...

    @abstractmethod
    def stored_now(self, name: str) -> bytes:
        """The new side's bytes, as far as they are at hand without running a filter."""

    def checked_out_now(self, name: str, stored: bytes) -> bytes:
        return stored

    def may_have_held(self, scope: str) -> bool:
        """Whether the revision had something of this name, or could not be asked."""
        return any(is_within(name, [scope]) for name in self.old_files) or is_within(scope, self.errors)

    def names(self) -> list[Names]:
        gone, added = (
            {name for name in side if not is_within(name, self.errors)} for side in (self._gone, self._added)
        )
        pairs = self._pairs | {name: name for name in gone & added}
        pairs |= self._moved(gone - pairs.keys(), added - pairs.keys())
        names = {*pairs.items(), *((name, "") for name in gone - pairs.keys())}
        names |= {("", name) for name in added - set(pairs.values())}
        return sorted(names, key=lambda pair: pair[1] or pair[0])

    def _read_tree(self, repository: Repository, tree: str, prefix: str, into: dict[str, StoredFile]) -> dict[str, str]:
        """Takes note of the tree's files, and returns the commit of each of its submodules."""
        commits = {}
        for entry in repository.tree_entries(tree):
            if entry.is_submodule:
                commits[entry.name] = entry.object_id
            else:
                into[prefix + entry.name] = StoredFile(repository, entry)
        return commits

    def _read_diff(self, repository: Repository, trees: list[str], prefix: str) -> None:
        options = "--name-status", "--find-renames", "--no-relative", "--ignore-submodules=all"
        words = iter(repository.words("diff", *options, *trees, "--", *self._pathspecs(prefix)))
        for status in words:
            old = new = prefix + next(words)
            if status[0] == "R":
                new = prefix + next(words)
            # Unity's files are so much alike that Git takes unrelated ones for a rename. Their GUIDs say which are.
            if status in ("A", "D") or (old != new and self.has_new_file(new.removesuffix(META) + META)):
                self._added.update([new] if status != "D" else [])
                self._gone.update([old] if status != "A" else [])
            else:
                self._pairs[old] = new

    def _new_guid(self, meta: str) -> str | None:
        return guid_in(self.stored_now(meta))

    def _pathspecs(self, prefix: str) -> list[str]:
        return ["." if is_within(prefix, [scope]) else scope.removeprefix(prefix) for scope in self._near(prefix)]

    def _near(self, prefix: str) -> list[str]:
        """The scopes that cover a folder or lie in it."""
        return [scope for scope in self._scopes if is_within(prefix, [scope]) or scope.startswith(prefix)]

    def _moved(self, gone: set[str], added: set[str]) -> dict[str, str]:
        """From old names to new ones, for the files whose `.meta` turns up elsewhere, and for those `.meta` files."""
        new_metas = [name for name in added if name.endswith(META)] if gone else []
        homes = {guid: name for name in new_metas if (guid := self._new_guid(name))}
        metas = {
            name: homes.pop(guid)
            for name in sorted(gone)
            if homes and name.endswith(META) and (guid := guid_in(self.old_files[name].stored())) in homes
            if guid
        }
        return metas | {old: new for old, new in map(owners, metas.items()) if old in gone and new in added}


def owners(names: Names) -> Names:
    return names[0].removesuffix(META), names[1].removesuffix(META)


def is_within(name: str, scopes: Iterable[str]) -> bool:
    return any(scope == "." or f"{name}/".startswith(f"{scope}/") for scope in scopes)


def submodule_tree(submodule: Repository, commit: str) -> str:
    if (tree := submodule.tree_of(commit)) is None:
        raise BridgeError(
            f"the revision has this submodule at the commit {commit}, which this clone lacks",
            help="fetch that commit in the submodule",
        )
    return tree
