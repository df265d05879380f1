"""Which files differ between two commits. Those of submodules count as the repository's own."""

from collections.abc import Sequence

from pyruntime.errors import BridgeError
from unity_bridge import files
from unity_bridge.changes.revisions.changed_files import ChangedFiles, StoredFile, is_within, submodule_tree
from unity_bridge.project.git import Repository


class CommitChanges(ChangedFiles):
    def __init__(self, repository: Repository, old_tree: str, new_tree: str, scopes: Sequence[str]) -> None:
        super().__init__(repository, scopes)
        self.new_files: dict[str, StoredFile] = {}
        self._compare(repository, old_tree, new_tree, "")

    def has_new_file(self, name: str) -> bool:
        return name in self.new_files

    def stored_now(self, name: str) -> bytes:
        return self.new_files[name].stored()

    def checked_out_now(self, name: str, stored: bytes) -> bytes:
        return self.new_files[name].checked_out()

    def may_have_held(self, scope: str) -> bool:
        return super().may_have_held(scope) or any(is_within(name, [scope]) for name in self.new_files)

    def _compare(self, repository: Repository, old_tree: str, new_tree: str, prefix: str) -> None:
        old = self._read_tree(repository, old_tree, prefix, self.old_files)
        new = self._read_tree(repository, new_tree, prefix, self.new_files)
        self._read_diff(repository, [old_tree, new_tree], prefix)
        for name in sorted(old | new):
            if self._pairs.pop(prefix + name, None):  # A file has become a submodule, or the reverse.
                (self._gone if name in new else self._added).add(prefix + name)
            is_asked_for = any(scope.startswith(f"{prefix}{name}/") for scope in self._scopes)
            if (old.get(name) != new.get(name) or is_asked_for) and self._near(f"{prefix}{name}/"):
                try:
                    submodule = _submodule(repository, new_tree if name in new else old_tree, name)
                    before, after = (
                        submodule_tree(submodule, side[name]) if name in side else submodule.empty_tree()
                        for side in (old, new)
                    )
                    self._compare(submodule, before, after, f"{prefix}{name}/")
                except BridgeError as error:
                    self.errors[prefix + name] = error.at(files.relative(self.root / prefix / name))


def _submodule(parent: Repository, tree: str, name: str) -> Repository:
    if files.exists(parent.root / name / ".git"):
        return Repository(parent.root / name)
    if stored := parent.stored_submodule(tree, name):
        return stored
    raise BridgeError(
        "this submodule has changed, but is not in this clone", help="run `git submodule update --init --recursive`"
    )
