"""`rename`: gives a variable another name in every asset that has it, or in none."""

from collections.abc import Iterable
from functools import reduce
from operator import getitem
from typing import Any, NamedTuple

from pyruntime.errors import BridgeError, StrPath
from unity_bridge import files
from unity_bridge.project.changes import Changes
from unity_bridge.project.project import Project
from unity_bridge.usage.behaviours import read_behaviour
from unity_bridge.usage.scenario_mentions import mentions
from unity_bridge.usage.sources import Source, paths_under, project_around, read_all
from unity_bridge.usage.use import Use, shown
from unity_bridge.usage.variables import Variables, hits_of, spelling_hint
from unity_bridge.validation.behaviour_files import looks_whole


class Rewrite(NamedTuple):
    path: str
    before: bytes
    after: bytes


class Renaming(NamedTuple):
    rewrites: list[Rewrite]
    renamed: list[Use]
    left: list[Use]
    """The project's other strings, C# literals, scenarios, recordings and Python with the old name."""


def rename(old: str, new: str, paths: StrPath | Iterable[StrPath], *, write: bool = True) -> Renaming:
    """Renames a variable in each asset that has it. All the files are written, or none.

    If the process is killed outright, each file is still whole, and the same call renames the rest.

    Args:
        old: The variable's name now. Case counts.
        new: Its new name, which none of those assets may have already.
        paths: The files and folders in which to rename, all in one project. The rest of that project is only searched
            for strings that may need the new name.
        write: With False, the result is worked out and no file changes.
    """
    _check_names(old, new)
    if not (tops := files.listed(paths)):
        raise BridgeError("expected the files or folders in which to rename")
    project = project_around(tops)
    chosen = dict.fromkeys(paths_under(tops, project))
    around = paths_under([project.root], project) if project else []
    variables, result = Variables(project), Renaming([], [], [])
    for source in read_all(path for path in {**chosen, **dict.fromkeys(around)} if not path.endswith(".meta")):
        if source.path in chosen and _rename_in(source, old, new, variables, result):
            continue
        if source.form == "unread":
            result.left.append(Use(shown(source.path), 0, "unread", detail=source.data.decode()))
        else:
            result.left.extend(use for use in variables.search(source, old) if not use.certain)
    if not result.rewrites:
        hint = spelling_hint(old, chosen, project) or "`unity-bridge refs NAME` shows where a variable is"
        raise BridgeError(f"no asset under these paths has a variable {old!r}; nothing was written", help=hint)
    mentioned = list(mentions(old, [project.root] if project else filter(files.is_folder, tops)))
    listed = {use.path for use in mentioned}
    left = [*mentioned, *(use for use in result.left if use.path not in listed)]
    result = Renaming(sorted(result.rewrites), sorted(result.renamed), sorted(left))
    if write:
        _write(result.rewrites)
    return result


def renamed_bytes(source: Source, old: str, new: str, project: Project | None) -> bytes | None:
    """What `rename` would write for one asset that is in memory. None if it would leave the file alone."""
    _check_names(old, new)
    result = Renaming([], [], [])
    return result.rewrites[0].after if _rename_in(source, old, new, Variables(project), result) else None


def _check_names(old: str, new: str) -> None:
    if not all(isinstance(name, str) and name for name in (old, new)):
        raise BridgeError("a variable's name must be text, and not empty")
    if old == new or new != new.strip() or not new.isprintable():
        hint = "give another name, on one line and with no space around it"
        raise BridgeError(f"cannot rename {old!r} to {new!r}", help=hint)


def _rename_in(source: Source, old: str, new: str, variables: Variables, result: Renaming) -> bool:
    """Adds the file to the result if it has the variable. Raises if it may have it, and cannot be renamed."""
    if not hits_of(source, old) and looks_whole(source.data):
        return False
    try:
        asset = read_behaviour(source, variables.project)
    except BridgeError as error:
        error.message += "; nothing was written"
        raise
    if not asset or not (found := list(variables.occurrences(asset, old))):
        return False
    if asset.borrows_variables():
        raise BridgeError(
            "the asset refers to a variable of another file, so a rename could break it; nothing was written",
            path=shown(source.path),
            help="give it variables of its own",
        )
    if not any(each.kind == "variable" for each in found):
        return False
    if taken := asset.model.find_variable(new):
        message = f"there is already a variable {new!r}; nothing was written"
        raise BridgeError(message, path=shown(source.path), line=taken.line, help="choose another name")
    for each, use in zip(found, asset.uses(found), strict=True):
        (result.renamed if use.certain else result.left).append(use)
        if use.certain and each.is_text:
            holder: Any = reduce(getitem, each.steps[:-1], each.entry.fields)  # type: ignore[arg-type]
            holder[each.steps[-1]] = new
    result.rewrites.append(Rewrite(shown(source.path), source.data, asset.file.to_bytes()))
    return True


def _write(rewrites: list[Rewrite]) -> None:
    changes = Changes(None)
    with files.locked(*(rewrite.path for rewrite in rewrites)):
        for path, before, after in rewrites:
            if files.existing_bytes(path) != before:
                raise BridgeError("the file changed during the rename; nothing was written", path=path)
            changes.add(path, after, replace=True)
        with files.uninterrupted():
            changes.write()
