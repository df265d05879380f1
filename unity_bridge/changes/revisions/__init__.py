"""Compares the files in a Git work tree with those of a revision, or those of two revisions."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from pyruntime.errors import BridgeError, StrPath
from unity_bridge import files
from unity_bridge.assets.formats import looks_like_json
from unity_bridge.assets.origin import Model
from unity_bridge.assets.reader import NotAModelError
from unity_bridge.changes.change import Change
from unity_bridge.changes.diff import Subject, diff_loaded
from unity_bridge.changes.revisions.assets import RevisionAssets
from unity_bridge.changes.revisions.changed_files import ChangedFiles, StoredFile, owners
from unity_bridge.changes.revisions.commits import CommitChanges
from unity_bridge.changes.revisions.worktree import WorkTreeChanges
from unity_bridge.project.git import Repository
from unity_bridge.project.project import Project, find_root
from unity_bridge.storage.io import any_from_bytes
from unity_bridge.structure.scene_names import ProjectAssets
from unity_bridge.unityyaml import BinaryAssetError, UnityFile
from unity_bridge.unityyaml.errors import LFS_POINTER
from unity_bridge.validation.discovery import META, may_be_our_json

_SURELY_UNITY = (".asset", ".unity", ".prefab", META, ".b3")
_USUALLY_UNITY = (
    ".anim", ".brush", ".controller", ".cubemap", ".flare", ".fontsettings", ".giparams", ".guiskin", ".lighting",
    ".mask", ".mat", ".mixer", ".overridecontroller", ".physicmaterial", ".physicsmaterial", ".physicsmaterial2d",
    ".playable", ".preset", ".rendertexture", ".scenetemplate", ".shadervariants", ".signal", ".spriteatlas",
    ".spriteatlasv2", ".terrainlayer", ".vfx",
)  # fmt: skip
"""For a file of which only a Git LFS pointer is at hand."""

_AssetsOf = Callable[[str], tuple[ProjectAssets, ProjectAssets]]


class FileChanges(NamedTuple):
    path: str
    changes: list[Change]
    error: BridgeError | None = None
    """Why the file could not be compared."""
    load_models: Callable[[], list[Model | None]] = lambda: [None, None]
    """Gives the old and the new version. One is None if that side lacks the file, or it is no behaviour asset there."""


def diff_revision(revision: str, paths: Sequence[StrPath] = ()) -> Iterator[FileChanges]:
    """The Unity and Behavior3 files under `paths` that differ from `revision`, untracked ones included.

    As in `git diff`, `A..B` compares two commits, and `A...B` compares B with the commit at which it left A.
    """
    scopes: dict[Repository, dict[str, StrPath]] = {}
    for given in paths or ["."]:
        path = Path(given).absolute()
        folder = next(filter(files.is_folder, (path, *path.parents)))
        repository = _repository_meant(folder)
        scope = files.relative(files.real_path(folder) / path.relative_to(folder), repository.root)
        scopes.setdefault(repository, {})[scope] = given
    for repository, within in scopes.items():
        old, new = _trees(repository, revision)
        changed = (
            CommitChanges(repository, old, new, list(within)) if new else WorkTreeChanges(repository, old, list(within))
        )
        for scope, given in within.items():
            if not files.exists(given) and not changed.may_have_held(scope):
                raise BridgeError(f"there is no such file, here or in {revision}", path=given)
        yield from _changes(changed, _assets_finder(repository, old, new))


def _trees(repository: Repository, revision: str) -> tuple[str, str | None]:
    """The old tree and the new one, which is None for the work tree."""

    def tree(name: str) -> str:
        if (found := repository.tree_of(name)) is None:
            raise BridgeError(f"git: there is no revision {name!r}")
        return found

    left, dots, right = revision.partition("..." if "..." in revision else "..")
    if not dots:
        return tree(revision), None
    left, right = left or "HEAD", right or "HEAD"
    old, new = tree(left), tree(right)
    if dots == "..":
        return old, new
    try:
        return tree(repository.line("merge-base", "--end-of-options", left, right)), new
    except BridgeError:
        raise BridgeError(
            f"{left} and {right} have no commit in common in this clone",
            help="in a shallow clone, run `git fetch --unshallow`",
        ) from None


def _assets_finder(repository: Repository, old: str, new: str | None) -> _AssetsOf:
    """Each side names files as it had them. The files of one project share what has been read."""

    @cache
    def assets_of(root: Path | None) -> tuple[ProjectAssets, ProjectAssets]:
        project = Project.find(root)
        before, after = (
            RevisionAssets(project, repository, tree) if project and tree else ProjectAssets(project)
            for tree in (old, new)
        )
        return before, after

    return lambda path: assets_of(find_root(path))


def _repository_meant(folder: Path) -> Repository:
    """The repository whose revision is meant: for a submodule's folder, the superproject that the user is in."""
    own = Repository.around(folder)
    outer: Repository | None = own
    while outer and not files.real_path(".").is_relative_to(outer.root):
        outer = outer.superproject()
    return outer or own


def _changes(compared: ChangedFiles, assets_of: _AssetsOf) -> Iterator[FileChanges]:
    for name, failure in compared.errors.items():
        yield FileChanges(files.relative(compared.root / name), [], failure)
    changed = dict.fromkeys(compared.names())
    for names in changed:
        shown = files.relative(compared.root / (names[1] or names[0]))
        try:
            changes = _compare(compared, *names, shown, assets_of)
            if owners(names) != names and owners(names) in changed:  # A .meta comes and goes with its file.
                changes = [change for change in changes if change.object]
            if changes:
                yield FileChanges(shown, changes, load_models=partial(_models, compared, *names, shown))
        except BridgeError as error:
            yield FileChanges(shown, [], error.at(shown))


def _compare(compared: ChangedFiles, old_name: str, new_name: str, shown: str, assets_of: _AssetsOf) -> list[Change]:
    if not new_name:
        return [Change("removed", "the file")] if _was_ours(compared.old_files[old_name], shown) else []
    if not compared.has_new_file(new_name) and files.is_folder(compared.root / new_name):  # A link to a folder.
        return []
    new = compared.stored_now(new_name)
    if _may_be_ours(new, shown) and (old_name or new_name.endswith(".json")):
        new = compared.checked_out_now(new_name, new)
    if not old_name:
        return [Change("added", "the file")] if _is_ours(new, shown) else []
    old_file = compared.old_files[old_name]
    stored = old_file.stored()
    if not (_may_be_ours(new, shown) or (not stored.startswith(LFS_POINTER) and _is_ours(stored, shown))):
        return []
    old = new if _stands_for(stored, new) else old_file.checked_out()
    if (old_name, old) == (new_name, new):
        return []
    renaming = [Change("changed", "the file", old_name, new_name, "the path")] if old_name != new_name else []
    try:
        before, after = _parsed(old, shown, " (in the revision)"), _parsed(new, shown)
    except BinaryAssetError:
        sizes = f"{len(old):,} bytes", f"{len(new):,} bytes"
        return renaming + ([Change("changed", "the file", *sizes, "binary content of")] if old != new else [])
    if before and after:
        return renaming + diff_loaded(before, after, *assets_of(shown))
    return [Change("added" if after else "removed", "the model")] if before or after else []


def _models(compared: ChangedFiles, old_name: str, new_name: str, shown: str) -> list[Model | None]:
    if not shown.lower().endswith((".asset", ".b3", ".json")):
        return [None, None]
    old = old_name and compared.old_files[old_name].checked_out()
    new = new_name and compared.checked_out_now(new_name, compared.stored_now(new_name))
    try:
        sides = [_parsed(data, shown) if isinstance(data, bytes) else None for data in (old, new)]
    except BinaryAssetError:
        return [None, None]
    return [None if isinstance(side, UnityFile) else side for side in sides]


def _was_ours(old_file: StoredFile, name: str) -> bool:
    """Whether a deleted file was one that is compared. Filters may download it, so they run only on JSON."""
    return _is_ours(old_file.checked_out() if name.endswith(".json") else old_file.stored(), name)


def _is_ours(data: bytes, name: str) -> bool:
    is_json = name.endswith(".json") or looks_like_json(data)
    return _may_be_ours(data, name) and (not is_json or _parsed(data, name) is not None)


def _may_be_ours(data: bytes, name: str) -> bool:
    if name.endswith(_SURELY_UNITY):
        return True
    if data.startswith(LFS_POINTER):
        return name.lower().endswith((*_USUALLY_UNITY, ".json"))
    return b"%TAG !u! " in data[:32] or (name.endswith(".json") and looks_like_json(data))


def _stands_for(stored: bytes, data: bytes) -> bool:
    """Whether what Git holds is this content, or a Git LFS pointer to it."""
    from hashlib import sha256

    return stored == data or (stored.startswith(LFS_POINTER) and sha256(data).hexdigest().encode() in stored)


def _parsed(data: bytes, path: str, where: str = "") -> Subject | None:
    """Reads a file's bytes for comparing. None for JSON that is some other tool's."""
    try:
        return any_from_bytes(data, path)
    except NotAModelError:
        return None
    except BridgeError as error:
        if looks_like_json(data) and not path.endswith(".b3") and not may_be_our_json(data):
            return None
        error.message += where
        raise
