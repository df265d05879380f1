"""The GUIDs that a project has lost, by its Git history. They tell a deleted file from one in an absent package."""

import os
import re
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from pyruntime.errors import BridgeError
from unity_bridge import files
from unity_bridge.project.git import Repository
from unity_bridge.project.meta import guid_in
from unity_bridge.project.packages import MANIFEST
from unity_bridge.project.project import Project

_RAW_CHANGES = ("--raw", "-z", "--no-abbrev", "--no-renames", "--no-relative", "--diff-filter=DM")
_RECORD = re.compile(rb"commit (\w+) \w*( ?)[\w ]*\0|:\d+ \d+ (\w+) (\w+) ([DM])\0([^\0]+)\0")


class Loss(NamedTuple):
    """How a GUID left the project."""

    path: str
    """The file that had it, from the project's folder. It is the `.meta` if only that was deleted."""
    commit: str | None
    """None if the change is not committed yet."""
    is_deleted: bool
    """Otherwise its `.meta` got another GUID."""

    def __str__(self) -> str:
        when = f"in commit {self.commit[:10]}" if self.commit else "since the last commit"
        return f"{self.path} {'was deleted' if self.is_deleted else 'got another GUID'} {when}"


class _MetaChange(NamedTuple):
    loss: Loss
    is_merge: bool
    old_blob: str
    new_blob: str


class History:
    """Git is not run until the first question. One pass over the log then answers them all."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._root = files.real_path(project.root)
        self._repository = Repository.find(self._root)
        self.loss_of = cache(self._loss_of)

    @cached_property
    def why_incomplete(self) -> str | None:
        """Why some deleted files may not be known. None if the whole history can be read."""
        if not self._repository:
            return "there is no Git history to tell which files were deleted"
        if self._why_unusable:
            return self._why_unusable
        if self._is_partial or self._repository.line("rev-parse", "--is-shallow-repository") == "true":
            return "this shallow or partial clone lacks the history that tells which files were deleted"
        return None

    def _loss_of(self, guid: str) -> Loss | None:
        """How a GUID that no file on disk has was lost. None unless it is certain that no other checkout has it."""
        if not self._repository or self._why_unusable or not (loss := self._losses.get(guid)):
            return None
        # A file that was only taken out of Git, as bought assets are, is still on the team's machines.
        if self._may_be_in_a_package(loss) or self._repository.ignores(self._root / loss.path):
            return None
        is_file_left = loss.is_deleted and files.exists(self._root / loss.path)
        return loss._replace(path=f"{loss.path}.meta") if is_file_left else loss

    @cached_property
    def _why_unusable(self) -> str | None:
        """Why the history proves nothing: a deleted file may have moved to where this checkout cannot see it."""
        assert self._repository
        try:
            entries = list(self._repository.index_entries())
        except BridgeError as error:
            return f"the Git history cannot be read ({error.message.splitlines()[0]})"
        for entry in entries:
            if entry.is_submodule or entry.is_skipped:
                path = self._repository.root / entry.name
                is_absent = not any(path.glob("*")) if entry.is_submodule else not files.exists(path)
                if is_absent and path.is_relative_to(self._root) and self._was_imported(self._inside(path)):
                    return f"{entry.name} is not checked out, so deleted files cannot be told from moved ones"
        return None

    @cached_property
    def _is_partial(self) -> bool:
        assert self._repository
        return bool(re.search(r"(?m)\.(promisor=true|partialclone=)", self._repository.line("config", "--list")))

    @cached_property
    def _losses(self) -> dict[str, Loss]:
        assert self._repository
        try:
            changes = list(self._meta_changes(self._repository))
            wanted = {blob for change in changes for blob in (change.old_blob, change.new_blob)}
            if self._is_partial:  # Git would download the others, one at a time.
                wanted &= self._repository.local_objects()
            guids = {blob: guid_in(data) for blob, data in self._repository.blobs(wanted)}
        except BridgeError as error:
            self._why_unusable = f"the Git history cannot be read ({error.message.splitlines()[0]})"
            return {}
        latest: dict[str, _MetaChange] = {}
        for change in changes:
            if (guid := guids.get(change.old_blob)) and guid != guids.get(change.new_blob):
                later = latest.setdefault(guid, change)
                if later.is_merge and later.loss.path == change.loss.path:  # The merge only passed the change on.
                    latest[guid] = change
        return {guid: change.loss for guid, change in latest.items()}

    def _meta_changes(self, repository: Repository) -> Iterator[_MetaChange]:
        """Each deletion or edit of a `.meta` that Unity imported, newest first."""
        if not repository.tree_of("HEAD"):
            return
        folder = self._root.relative_to(repository.root).as_posix()
        log = "log", "-m", "--full-history", "--date-order", "--no-show-signature", "--format=commit %H %P"
        listing = repository.run("diff-index", *_RAW_CHANGES, "HEAD", "--", folder)
        listing += repository.run("-c", "log.diffMerges=separate", *log, *_RAW_CHANGES, "HEAD", "--", folder)
        commit, is_merge, prefix = None, False, "" if folder == "." else f"{folder}/"
        for commit_id, more_parents, old, new, status, name in _RECORD.findall(listing):
            if commit_id:
                commit, is_merge = commit_id.decode(), bool(more_parents)
            elif name.endswith(b".meta"):
                path = os.fsdecode(name).removeprefix(prefix).removesuffix(".meta")
                if self._was_imported(path):
                    yield _MetaChange(Loss(path, commit, status == b"D"), is_merge, old.decode(), new.decode())

    def _inside(self, path: Path) -> str:
        return path.relative_to(self._root).as_posix()

    def _was_imported(self, path: str) -> bool:
        """Whether Unity imported the path. Deleting a `Library` that was committed by mistake loses no GUID."""
        return "~/" not in path and (self._project.is_package or path.startswith(("Assets/", "Packages/")))

    def _may_be_in_a_package(self, loss: Loss) -> bool:
        """Whether the file's folder seems to have been replaced by a package that is not on disk."""
        packages = self._project.packages
        unseen = (packages.missing | packages.stale).keys() - {MANIFEST}
        gone = [folder for folder in Path(loss.path).parents if not files.exists(self._root / folder)]
        if not (unseen and gone):
            return False
        if gone[-1].parent.name == "Packages" or gone[-1].name == "Packages":
            return True
        names = {_letters(name.split(".", 2)[-1]) for name in unseen} | {_letters(name) for name in unseen}
        names |= {_letters(name.rpartition(".")[2]) for name in unseen if not name.startswith("com.unity.")}
        if any(_letters(folder.name) in names for folder in gone):
            return True
        added = self._added_to_manifest(loss.commit)
        return any(f'"{name}"' in added for name in unseen if not name.startswith("com.unity."))

    def _added_to_manifest(self, commit: str | None) -> str:
        assert self._repository
        command = ("diff-tree", "-m", commit) if commit else ("diff-index", "HEAD")
        patch = self._repository.line(*command, "-p", "--", str(self._root / MANIFEST))
        return "".join(line for line in patch.splitlines() if line.startswith("+"))


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()
