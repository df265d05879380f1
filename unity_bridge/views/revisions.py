"""Compares the files in a Git work tree with those of a revision."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pyruntime.errors import BridgeError, StrPath
from unity_bridge import files
from unity_bridge.assets.formats import looks_like_json
from unity_bridge.assets.io import any_from_bytes
from unity_bridge.assets.reader import NotAModelError
from unity_bridge.project.meta import guid_in, read_guid
from unity_bridge.unityyaml import BinaryAssetError
from unity_bridge.validation.discovery import META, may_be_our_json
from unity_bridge.views.changes.change import Change
from unity_bridge.views.diff import Subject, diff_loaded

_SURELY_UNITY = (".asset", ".unity", ".prefab", META, ".b3")

_Names = tuple[str, str]
"""A file's name then and now. One of them is empty if the file was added or deleted."""


class FileChanges(NamedTuple):
    path: str
    changes: list[Change]
    error: BridgeError | None = None
    """Why the file could not be compared."""


def diff_revision(revision: str, paths: Sequence[StrPath] = ()) -> Iterator[FileChanges]:
    """The Unity and Behavior3 files under `paths` that differ from `revision`, untracked ones included."""
    if ".." in revision:
        raise BridgeError(
            f"{revision!r} is a range, but one revision is compared with the work tree",
            help="for what a branch has changed, give the commit that `git merge-base main HEAD` prints",
        )
    scopes: dict[tuple[Path, str], list[str]] = {}
    for given in paths or ["."]:
        path = Path(given).absolute()
        folder = next(folder for folder in (path, *path.parents) if folder.is_dir())
        root = Path(os.fsdecode(_git(folder, "rev-parse", "--show-toplevel").rstrip(b"\r\n")))
        tree = _git(root, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}").decode().strip()
        scope = files.relative(files.real_path(folder) / path.relative_to(folder), root)
        if not path.exists() and not _git(root, "ls-tree", "--name-only", tree, "--", scope):
            raise BridgeError(f"there is no such file, here or in {revision}", path=given)
        scopes.setdefault((root, tree), []).append(scope)
    for (root, tree), within in scopes.items():
        yield from _repository_changes(root, tree, within)


def _repository_changes(root: Path, tree: str, scopes: list[str]) -> Iterator[FileChanges]:
    changed = dict.fromkeys(_changed(root, tree, scopes))
    for names in changed:
        shown = files.relative(root / (names[1] or names[0]))
        try:
            changes = _compare(root, tree, *names, shown)
            if _owners(names) != names and _owners(names) in changed:  # A .meta comes and goes with its file.
                changes = [change for change in changes if change.object]
            if changes:
                yield FileChanges(shown, changes)
        except BridgeError as error:
            yield FileChanges(shown, [], error)


def _changed(root: Path, tree: str, scopes: list[str]) -> list[_Names]:
    words = iter(
        _names(_git(root, "diff", "--name-status", "-z", "--find-renames", "--no-relative", tree, "--", *scopes))
    )
    added = set(_names(_git(root, "ls-files", "--others", "--exclude-standard", "-z", "--", *scopes)))
    gone: set[str] = set()
    pairs: dict[str, str] = {}
    for status in words:
        old = new = next(words)
        if status[0] == "R":
            new = next(words)
        # Unity's files are so much alike that Git takes unrelated ones for a rename. Their GUIDs say which are.
        if status in ("A", "D") or (old != new and (root / f"{new.removesuffix(META)}{META}").exists()):
            added.update([new] * (status != "D"))
            gone.update([old] * (status != "A"))
        else:
            pairs[old] = new
    pairs |= {name: name for name in gone & added}
    pairs |= _moved(root, tree, gone - pairs.keys(), added - pairs.keys())
    names = {*pairs.items(), *((name, "") for name in gone - pairs.keys())}
    names |= {("", name) for name in added - set(pairs.values())}
    return sorted(names, key=lambda pair: pair[1] or pair[0])


def _moved(root: Path, tree: str, gone: set[str], added: set[str]) -> dict[str, str]:
    """From old names to new ones, for the files whose `.meta` turns up elsewhere, and for those `.meta` files."""
    homes = {guid: name for name in added if name.endswith(META) and (guid := read_guid(root / name))}
    metas = {
        name: homes.pop(guid)
        for name in sorted(gone)
        if homes
        and name.endswith(META)
        and (guid := guid_in(_git(root, "cat-file", "blob", f"{tree}:{name}"))) in homes
        if guid
    }
    owners = (_owners(pair) for pair in metas.items())
    return metas | {old: new for old, new in owners if old in gone and new in added}


def _owners(names: _Names) -> _Names:
    return names[0].removesuffix(META), names[1].removesuffix(META)


def _compare(root: Path, tree: str, old_name: str, new_name: str, shown: str) -> list[Change]:
    if (root / new_name).is_dir() and new_name:  # A submodule.
        return []
    new = files.read_bytes(root / new_name) if new_name else b""
    old = (
        _git(root, "cat-file", "--filters", f"{tree}:{old_name}")
        if old_name and (not new or _is_ours(new, shown))
        else b""
    )
    if not _is_ours(new or old, shown):
        return []
    if not old_name or not new_name:
        wanted = not looks_like_json(new or old) or _parsed(new or old, shown)
        return [Change("added" if new_name else "removed", "the file")] if wanted else []
    renaming = [Change("changed", "the file", old_name, new_name, "the path")] if old_name != new_name else []
    try:
        before, after = _parsed(old, shown, " (in the revision)"), _parsed(new, shown)
    except BinaryAssetError:
        sizes = f"{len(old):,} bytes", f"{len(new):,} bytes"
        return renaming + ([Change("changed", "the file", *sizes, "binary content of")] if old != new else [])
    if before and after:
        return renaming + diff_loaded(before, after)
    return [Change("added" if after else "removed", "the model")] if before or after else []


def _is_ours(data: bytes, name: str) -> bool:
    is_json = name.endswith(".json") and looks_like_json(data)
    return name.endswith(_SURELY_UNITY) or b"%TAG !u! " in data[:32] or is_json


def _parsed(data: bytes, path: str, where: str = "") -> Subject | None:
    """None for JSON that is some other tool's."""
    try:
        return any_from_bytes(data, path)
    except NotAModelError:
        return None
    except BridgeError as error:
        if looks_like_json(data) and not path.endswith(".b3") and not may_be_our_json(data):
            return None
        error.message += where
        raise


def _names(output: bytes) -> list[str]:
    return [os.fsdecode(name) for name in output.split(b"\0")[:-1]]


def _git(folder: Path, *arguments: str) -> bytes:
    with files.os_errors("git", "run it"):
        done = subprocess.run(["git", "--literal-pathspecs", *arguments], cwd=folder, capture_output=True, check=False)
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
        reason = reason.replace(
            "Needed a single revision", f"there is no revision {arguments[-1].removesuffix('^{tree}')!r}"
        )
        raise BridgeError(f"git: {reason}")
    return done.stdout
