"""Starts a custom task: its C# and its Python twin. No file is ever overwritten."""

import json
import os
import re
from itertools import takewhile
from pathlib import Path
from string import Template

from pyruntime.errors import BridgeError, StrPath
from unity_bridge import files
from unity_bridge.project.assemblies import (
    GRAPH_ASSEMBLY,
    assembly_files,
    assembly_of,
    check_can_join_graph_assembly,
    check_task_compiles,
)
from unity_bridge.project.changes import Changes
from unity_bridge.project.csharp.classes import mirror, python_name
from unity_bridge.project.csharp.hooks import overridden_hooks
from unity_bridge.project.csharp.scripts import Scripts
from unity_bridge.project.csharp.skeleton import skeleton
from unity_bridge.project.csharp.syntax import Declaration
from unity_bridge.project.former_guids import former_guids
from unity_bridge.project.guids import GuidIndex
from unity_bridge.project.meta import meta_path
from unity_bridge.project.project import Project

_TEMPLATES = Path(__file__).with_name("templates")
_NAME = re.compile(r"[A-Z][A-Za-z0-9_]*")  # The capital also rules out every C# keyword.


def new_task(
    name: str,
    *,
    folder: StrPath | None = None,
    namespace: str = "Game.Tasks",
    python_folder: StrPath | None = None,
    asmref: bool = False,
) -> list[Path]:
    """Writes NAME.cs, its `.meta` and the twin. Returns the new files.

    `asmref` also puts the folder into the package's assembly, as the Graph Window lists no other tasks.
    """
    project = Project.find(folder or ".")
    _check_names(name, namespace, project)
    script = Path(folder or _default_folder(project, asmref), f"{name}.cs")
    if project:
        if not project.imports(script) or project.streams(script):
            raise BridgeError("Unity would not compile a script here", path=script, help="choose a folder under Assets")
        if asmref:
            check_can_join_graph_assembly(project)
        else:
            check_task_compiles(script, project)
    changes, words = Changes(project), {"name": name, "namespace": namespace}
    changes.add_text(script, _filled("task.cs.txt", words))
    if not (guid := changes.add_meta(script)):
        raise BridgeError("a .meta file without a GUID is in the way", path=f"{script}.meta", help="delete it")
    changes.add_text(_twin_path(name, project, python_folder), _filled("task.py.txt", words | {"guid": guid}))
    if asmref and assembly_of(script, project) != GRAPH_ASSEMBLY:
        _check_folder_is_free(files.absolute(script).parent, project)
        reference = script.with_name(f"{GRAPH_ASSEMBLY}.asmref")
        changes.add_text(reference, json.dumps({"reference": GRAPH_ASSEMBLY}, indent=4) + "\n")
        changes.add_meta(reference)
    return changes.write()


def new_twin(script: StrPath, *, python_folder: StrPath | None = None, guid: str | None = None) -> list[Path]:
    """Writes the skeleton of the Python twin of a C# class, and the script's `.meta` if it has none.

    `guid` is for that `.meta`. "new" asks for a fresh one, even if something seems to use an older one.
    """
    files.read_bytes(script)
    project, path = Project.find(script), files.absolute(script)
    scripts = project.scripts if project else Scripts(GuidIndex(list))
    if (declaration := scripts.in_file(path)) is None:
        raise BridgeError("no C# class was found in this file", path=script)
    changes, twin = Changes(project), _twin_path(declaration.short_name, project, python_folder)
    twins = _existing_twins(declaration.short_name, twin)
    if project and _lacks_meta(path, project):
        guid = changes.add_meta(path, guid=_chosen_guid(guid, project, declaration, twins))
        for folder in takewhile(project.imports, path.parents):
            changes.add_meta(folder, folder=True)
    elif guid is not None:
        raise BridgeError("--guid is for a project's script that lacks its .meta; nothing was written", path=script)
    elif twins:
        raise BridgeError(
            f"a twin named {declaration.short_name} or a module of its name already exists; nothing was written",
            path=twins[0],
            help="edit that file or, for a fresh skeleton, give --python-folder another folder",
        )
    if not twins:
        hooks = overridden_hooks(scripts.lineage(declaration))
        changes.add_text(twin, skeleton(mirror(scripts, declaration, guid), hooks))
    return changes.write()


def _lacks_meta(script: Path, project: Project) -> bool:
    """Whether Unity would write a `.meta` for the script. It adds none to a package in its cache."""
    is_cached = script.is_relative_to(project.root / "Library")
    return project.imports(script) and not is_cached and not os.path.lexists(meta_path(script))


def _existing_twins(class_name: str, usual: Path) -> list[Path]:
    """The module that the twin would be written to, and those beside it that declare a class of the name."""
    heading = re.compile(rf"^class {re.escape(class_name)}\(".encode(), re.MULTILINE)
    modules = filter(files.is_file, sorted(usual.parent.glob("*.py")))
    return [module for module in modules if module == usual or heading.search(files.read_bytes(module))]


def _chosen_guid(given: str | None, project: Project, declaration: Declaration, twins: list[Path]) -> str:
    fresh = project.new_guid(declaration.path)
    if given is None:
        former = former_guids(project, declaration, twins)
        if former and fresh not in former:
            listed = ", ".join(f"{old} in {project.asset_path(user) or user.name}" for old, user in former.items())
            raise BridgeError(
                f"the script's .meta may have been lost, as a GUID that no script has is still in use: {listed}; "
                "nothing was written",
                path=declaration.path,
                help=f"restore the .meta, or add --guid {next(iter(former))} if that was this script's, "
                "or --guid new if the script is new",
            )
    if given in (None, "new"):
        return fresh
    guid = str(given).lower()
    if not re.fullmatch("(?!0{32})[0-9a-f]{32}", guid):
        raise BridgeError(f"a GUID is 32 hex digits that are not all 0, unlike {given!r}")
    if owner := project.path_of(guid):
        raise BridgeError("this file already has that GUID; nothing was written", path=owner)
    return guid


def _check_names(name: str, namespace: str, project: Project | None) -> None:
    in_use = {"Task", "Input", "Output", "ValueType", "RuntimeTaskData", "RuntimeValueData", "Behaviours", "Memory"}
    in_use |= {"Sync", "Total", "Title", "OnEnable", "In", "Out", "TaskRun", "Cell", "None", "True", "False"}
    for word in (name, *namespace.split(".")):
        if not _NAME.fullmatch(word):
            raise BridgeError(
                f"{word!r} cannot name a class or a namespace",
                help="start with a capital, and use ASCII letters and digits, as in RollDice",
            )
    if name in in_use or (clash := in_use.intersection(namespace.split(".")) - {"Behaviours"}):
        raise BridgeError(f"the task's own code uses the name {name if name in in_use else min(clash)}; choose another")
    full_name = f"{namespace}.{name}"
    if (project.scripts if project else Scripts(GuidIndex(list))).declares(full_name):
        raise BridgeError(f"{full_name} already exists; nothing was written", help="choose another name or namespace")


def _default_folder(project: Project | None, asmref: bool) -> Path:
    if project is None or project.imports("."):
        return Path()
    return project.root / "Assets" / ("GraphTasks" if asmref else "Tasks")


def _check_folder_is_free(folder: Path, project: Project | None) -> None:
    """Refuses a folder with other scripts, which an assembly reference would cut off from the game's code."""
    others = [*assembly_files(folder), *map(Path, GuidIndex(lambda: [folder]).files(".cs"))]
    if others or (project and not project.imports(folder)):
        cause = f"it holds {others[0].name}" if others else "every script of the project would go with it"
        raise BridgeError(
            f"cannot move this folder into {GRAPH_ASSEMBLY}: {cause}; nothing was written",
            path=folder,
            help="give --folder a new folder, just for tasks",
        )


def _twin_path(class_name: str, project: Project | None, python_folder: StrPath | None) -> Path:
    """Where a twin goes: by default outside Assets, so that Unity imports neither it nor its `__pycache__`."""
    return Path(python_folder or (project.root / "tasks" if project else "."), f"{python_name(class_name, ())}.py")


def _filled(template: str, words: dict[str, str]) -> str:
    return Template(files.read_text(_TEMPLATES / template)).substitute(words)
