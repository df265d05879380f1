"""Rules for a commit that has a file without its `.meta`, or the reverse."""

from collections.abc import Iterator
from typing import NamedTuple

from unity_bridge.structure.rules import Finding, Severity, at_line, rule


class StagedWithoutMeta(NamedTuple):
    is_folder: bool
    is_meta_on_disk: bool


class StagedWithoutFile(NamedTuple):
    is_file_on_disk: bool


@rule("UNI020", "unstaged-meta", Severity.ERROR)
def unstaged_meta(staged: StagedWithoutMeta) -> Iterator[Finding]:
    """The next commit has a file or folder that Unity imports, but not its `.meta`.

    Each other checkout then gives it a GUID of its own, and loses the references to it and its import settings. This
    is checked by `--staged`, and so by the pre-commit hook.
    """
    yield Finding(
        at_line(),
        f"the commit would have this {'folder' if staged.is_folder else 'file'} without its .meta",
        "`git add` the .meta, and see that no .gitignore hides it"
        if staged.is_meta_on_disk
        else "restore the .meta, or if there never was one let Unity make it; then `git add` it",
    )


@rule("UNI021", "meta-without-file", Severity.ERROR)
def meta_without_file(staged: StagedWithoutFile) -> Iterator[Finding]:
    """The next commit has a `.meta`, but not the file that it belongs to.

    Unity deletes such a `.meta` in each other checkout. That of a folder may stand alone, since Git keeps no empty
    folder. This is checked by `--staged`, and so by the pre-commit hook.
    """
    yield Finding(
        at_line(),
        "the commit would have this .meta without its file",
        "`git add` the file, or take the .meta out with `git rm --cached`"
        if staged.is_file_on_disk
        else "`git rm` the .meta, or restore the file",
    )
