"""Finds files that the next commit would have without their `.meta`, or the reverse. It reads Git's index."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from unity_bridge import files
from unity_bridge.project.folders import is_skipped
from unity_bridge.project.git import Repository
from unity_bridge.project.meta import guid_in, is_of_a_folder, meta_path, read_guid
from unity_bridge.project.project import Project, find_root
from unity_bridge.validation.discovery import META
from unity_bridge.validation.rules.commits import StagedWithoutFile, StagedWithoutMeta


def unpaired_files(repository: Repository) -> Iterator[tuple[str, StagedWithoutFile | StagedWithoutMeta]]:
    """Looks only at what the commit changes. Each path starts from the working folder."""
    # Unlike a listing of the index, this leaves out what `git add -N` has only announced.
    after = set(_staged(repository, repository.empty_tree()))
    changes = _staged(repository)
    before = {name for name in after if changes.get(name) != "A"} | {name for name in changes if name not in after}
    folders = _folders(after)
    projects = cache(Project)

    def needs_meta(name: str) -> bool:
        path = repository.root / name
        project = projects(root) if (root := find_root(path.parent)) else None
        if project and project.asset_path(path):
            return project.needs_meta(path)
        # A package can have a repository of its own.
        had_meta = name + META in before and guid_in(repository.run("cat-file", "blob", f"HEAD:{name}{META}"))
        return not is_skipped(path.name) and bool(had_meta or read_guid(meta_path(path)))

    for name in sorted({name.removesuffix(META) for name in changes} | (folders - _folders(before))):
        path, meta = repository.root / name, name + META
        if name in after or name in folders:
            if meta not in after and needs_meta(name):
                yield files.relative(path), StagedWithoutMeta(name in folders, files.exists(meta_path(path)))
        elif (
            meta in after
            and changes.get(meta) != "U"
            and _is_of_a_file(repository.run("cat-file", "blob", f":0:{meta}"), path)
        ):
            yield files.relative(meta_path(path)), StagedWithoutFile(files.exists(path))


def _staged(repository: Repository, *tree: str) -> dict[str, str]:
    """The status letter of each name in which the index differs from a tree, or by default from the last commit."""
    options = "--cached", "--name-status", "--no-renames", "--no-relative", "--ignore-submodules=none"
    words = repository.words("diff", *options, *tree, "--")
    return dict(zip(words[1::2], words[::2], strict=True))


def _folders(names: Iterable[str]) -> set[str]:
    folders = set()
    for name in names:
        while (name := name.rpartition("/")[0]) and name not in folders:
            folders.add(name)
    return folders


def _is_of_a_file(meta: bytes, path: Path) -> bool:
    return guid_in(meta) is not None and not is_of_a_folder(meta) and not files.is_folder(path)
