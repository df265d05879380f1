"""`refs`: works out whether a name is a file, a script or a variable, and searches for it."""

import os
from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path

from pyruntime import ASSET_SYSTEMS
from pyruntime.allocation import collector_paused
from pyruntime.errors import BridgeError, StrPath
from pyruntime.schema.scripts import declared_classes
from unity_bridge import files
from unity_bridge.project.components import COMPONENTS
from unity_bridge.project.meta import is_guid, meta_path, read_guid
from unity_bridge.project.project import Project
from unity_bridge.usage.assets import FileSearch, SoughtFile, loadable
from unity_bridge.usage.sources import paths_under, project_around, read_all
from unity_bridge.usage.use import Use, shown
from unity_bridge.usage.variables import Variables, spelling_hint


def refs(thing: StrPath | None = None, paths: StrPath | Iterable[StrPath] = (), *, unused: bool = False) -> list[Use]:
    """Lists who uses a file, a script or a variable.

    Args:
        thing: A path, a GUID, or the name of a file, a script or a variable.
        paths: The files and folders to search; by default the whole project.
        unused: List the behaviour assets and variables that nothing uses instead. `thing` is then one more path.

    Returns:
        The uses, with the certain ones first.
    """
    tops = files.listed(paths)
    if unused:
        from unity_bridge.usage import unused as search

        tops = tops if thing is None else files.listed(thing) + tops
        return search.unused(tops, project_around(tops)).found
    if not isinstance(thing, str | os.PathLike) or not (name := os.fspath(thing)):
        raise BridgeError("expected a file, a GUID, or the name of a script or a variable")
    is_on_disk = files.exists(meta_path(name.removesuffix(".meta"))) if Path(name).name else False
    project = project_around(tops or ([Path(name).parent] if is_on_disk else []))
    if not tops and not project and not files.exists("package.json"):
        raise BridgeError("this is not inside a Unity project or package", help="name the folder to search as well")
    everything = paths_under([project.root] if project else tops or ["."], project)
    target = _target(name, project)
    targets = [target] if target else _named(name, everything)
    found = _search(paths_under(tops, project) if tops else everything, targets, None if target else name, project)
    if not targets and all(use.kind == "unread" for use in found):
        if Path(name).suffix or Path(name).name != name:
            files.read_bytes(name)  # For its error, which suggests the file that was meant.
        scripts = (Path(path).stem for path in everything if path.endswith(".cs"))
        hint = spelling_hint(name, everything, project, scripts) or "names are case-sensitive"
        raise BridgeError(f"found no file, script or variable {name!r}", help=hint)
    return found


@collector_paused()
def _search(
    paths: Sequence[str], targets: list[SoughtFile], variable: str | None, project: Project | None
) -> list[Use]:
    by_guid = {target.guid: target for target in targets}  # Copies of a file can share one.
    searches, variables = [FileSearch(target, project) for target in by_guid.values()], Variables(project)
    found = {use for target in targets if target.path for use in loadable(target.path)}
    for source in read_all(path for path in paths if targets or not path.endswith(".meta")):
        if source.form == "unread":
            found.add(Use(shown(source.path), 0, "unread", detail=source.data.decode()))
            continue
        for search in searches:
            found.update(search.search(source))
        found.update(variables.search(source, variable) if variable else ())
    return sorted(found, key=lambda use: (not use.certain, use))


def _target(name: str, project: Project | None) -> SoughtFile | None:
    """The file that a path or a GUID stands for."""
    if is_guid(name):
        return SoughtFile(name.lower(), project.path_of(name) if project else None)
    name = name.removesuffix(".meta")
    for path in (files.absolute(name), project.locate(name) if project else files.absolute(name)):
        if guid := read_guid(meta_path(path)):
            return SoughtFile(guid, path)
        if files.is_file(path) and path.suffix:
            hint = "restore its .meta file, or give the GUID that it had"
            raise BridgeError("the file has no GUID, so nothing can refer to it", path=name, help=hint)
    return None


def _named(name: str, paths: Sequence[str]) -> list[SoughtFile]:
    """The files with this name, and the scripts: the project's own, or else the Behaviour packages'."""
    endings = (f"{os.sep}{name}", f"{os.sep}{name.rpartition('.')[2]}.cs")
    named = [Path(path) for path in paths if path.endswith(endings)]
    if found := [SoughtFile(guid, path) for path in named if (guid := read_guid(meta_path(path)))]:
        return found
    for system in ASSET_SYSTEMS:
        import_module(f"pyruntime.{system}")
    known = {cls.script.guid: cls.script.name for cls in declared_classes() if cls.script.guid}
    known |= {guid: component.class_name for guid, component in COMPONENTS.items()}
    return [SoughtFile(guid) for guid, full_name in known.items() if f".{full_name}".endswith(f".{name}")]
