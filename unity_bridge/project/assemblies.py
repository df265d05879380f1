"""Which assembly a script is compiled into, and whether a task there could use the Graph package."""

import contextlib
from pathlib import Path

from pyruntime.errors import BridgeError
from pyruntime.graph import Task
from pyruntime.schema import Script
from pyruntime.vars import Value
from unity_bridge import files
from unity_bridge.project.behaviour_packages import GRAPH_PACKAGE, VARS_PACKAGE, may_have_unseen_copy, uses
from unity_bridge.project.folders import is_skipped
from unity_bridge.project.packages import MANIFEST, read_json
from unity_bridge.project.project import Project

GRAPH_ASSEMBLY = "Behaviour.Graph"
PREDEFINED = "Assembly-CSharp"
_VARS_ASSEMBLY = "Behaviour.Vars"
_BY_GUID = {"dc0c77aae415e4b05abdce0fb7043d7c": GRAPH_ASSEMBLY, "cf8582daf038147c78175c90e9d8ad1a": _VARS_ASSEMBLY}
_OWN_FOLDER = "use --asmref with a new folder"


def assembly_files(folder: Path) -> list[Path]:
    return sorted(path for path in (*folder.glob("*.asmdef"), *folder.glob("*.asmref")) if not is_skipped(path.name))


def assembly_of(script: Path, project: Project | None) -> str:
    """The script's assembly, by the nearest folder with an assembly definition or a reference to one."""
    for folder in files.absolute(script).parents:
        if found := assembly_files(folder):
            name = _setting(found[0], "name" if found[0].suffix == ".asmdef" else "reference")
            if not isinstance(name, str):
                raise BridgeError("this is not a valid assembly definition or reference", path=found[0])
            return _name_of(name, project)
        if not project or not project.imports(folder):
            break
    return PREDEFINED


def check_can_join_graph_assembly(project: Project) -> None:
    """Raises if it is certain that an `.asmref` to the Graph package's assembly would lead nowhere."""
    home = _graph_assembly(project)
    if home == GRAPH_ASSEMBLY or (home is None and _may_be_unseen(project)):
        return
    raise BridgeError(
        f"the project's copy of the Graph package is not the assembly {GRAPH_ASSEMBLY}, so no task can join that; "
        "nothing was written",
        path=project.root,
        help=f"restore the package's {GRAPH_ASSEMBLY}.asmdef",
    )


def check_task_compiles(script: Path, project: Project) -> None:
    """Raises if it is certain that a task at this path could not use the Graph package and Vars."""
    assembly = assembly_of(script, project)
    if assembly == PREDEFINED and not str(project.asset_path(script)).startswith("Assets/"):
        raise BridgeError(
            "Unity would not compile a package's script that has no assembly definition", path=script, help=_OWN_FOLDER
        )
    graph = _graph_assembly(project)
    if graph is None or assembly == graph:
        return
    definition = _definition(assembly, project)
    if definition is None and assembly != PREDEFINED and not assembly.startswith("Behaviour."):
        if _may_be_unseen(project):
            return
        raise BridgeError(f"the folder's .asmref names {assembly}, which the project lacks", path=script.parent)
    needed = dict.fromkeys(filter(None, (graph, _home(VARS_PACKAGE, _VARS_ASSEMBLY, Value.script, project))))
    if unseen := [name for name in needed if not _sees(assembly, definition, name, project)]:
        raise BridgeError(
            f"a task here would not compile: its assembly, {assembly}, does not refer to {' or '.join(unseen)}; "
            "nothing was written",
            path=definition or script.parent,
            help=f"add the reference to the assembly definition, or {_OWN_FOLDER}" if definition else _OWN_FOLDER,
        )


def _sees(assembly: str, definition: Path | None, other: str, project: Project) -> bool:
    """Whether code in `assembly` can use `other`. That takes a direct reference."""
    if assembly == PREDEFINED:
        return _setting(_definition(other, project), "autoReferenced") is not False
    references = _setting(definition, "references")
    names = [_name_of(str(reference), project) for reference in references] if isinstance(references, list) else []
    return other in (assembly, *names)


def _graph_assembly(project: Project) -> str | None:
    """The assembly of the Graph package's code, or None if that is not known. Raises if the project cannot have it."""
    home = _home(GRAPH_PACKAGE, GRAPH_ASSEMBLY, Task.script, project)
    if home is None and not _may_be_unseen(project) and not any(project.guids.files(f"{GRAPH_ASSEMBLY}.dll")):
        raise BridgeError(
            "the project lacks the Behaviour Graph package, without which no task compiles; nothing was written",
            path=project.root,
            help=f"add {GRAPH_PACKAGE} and {VARS_PACKAGE} to {MANIFEST}",
        )
    return home


def _home(package: str, assembly: str, script: Script, project: Project) -> str | None:
    """The assembly that a package's code is in. None if the project shows neither it nor a copy of its `script`."""
    if uses(project.packages, package) or _definition(assembly, project):
        return assembly
    path = project.path_of(script.guid, ".cs")
    with contextlib.suppress(BridgeError):  # A copy that came without its .meta files has other GUIDs.
        path = path or project.scripts.by_name(script.name).path
    return assembly_of(path, project) if path else None


def _may_be_unseen(project: Project) -> bool:
    """Whether a package that cannot be searched may hold a copy. With no manifest, there are only Unity's own."""
    return files.exists(project.root / MANIFEST) and may_have_unseen_copy(project.packages)


def _definition(assembly: str, project: Project) -> Path | None:
    paths = map(Path, project.guids.files(".asmdef"))
    return next((path for path in paths if _setting(path, "name") == assembly), None)


def _name_of(reference: str, project: Project | None) -> str:
    """The assembly that a reference means. It is written as a name, or as `GUID:` and the definition's GUID."""
    guid = reference.removeprefix("GUID:")
    path = project.path_of(guid, ".asmdef") if project and guid != reference else None
    return str(_setting(path, "name")) if path else _BY_GUID.get(guid, reference)


def _setting(path: Path | None, key: str) -> object:
    return (read_json(path) or {}).get(key) if path else None
