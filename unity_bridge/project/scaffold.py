"""Starts a custom task: its C# and its Python twin. No file is ever overwritten."""

import json
import re
from pathlib import Path
from string import Template

from pyruntime.errors import BridgeError, StrPath
from unity_bridge import files
from unity_bridge.project.changes import Changes
from unity_bridge.project.csharp.classes import mirror, python_name
from unity_bridge.project.csharp.scripts import Scripts
from unity_bridge.project.csharp.skeleton import skeleton
from unity_bridge.project.guids import GuidIndex
from unity_bridge.project.project import Project, absolute

GRAPH_ASSEMBLY = "Behaviour.Graph"
_GRAPH_ASSEMBLY_GUID = "GUID:dc0c77aae415e4b05abdce0fb7043d7c"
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
    if project and not project.imports(script):
        raise BridgeError("Unity would not compile a script here", path=script, help="choose a folder under Assets")
    changes, words = Changes(project), {"name": name, "namespace": namespace}
    changes.add(script, _filled("task.cs.txt", words, changes))
    if not (guid := changes.add_meta(script)):
        raise BridgeError("a .meta file without a GUID is in the way", path=f"{script}.meta", help="delete it")
    changes.add(_twin_path(name, project, python_folder), _filled("task.py.txt", words | {"guid": guid}, changes))
    if asmref and not is_in_graph_assembly(script, project):
        _check_folder_is_free(absolute(script).parent, project)
        reference = script.with_name(f"{GRAPH_ASSEMBLY}.asmref")
        changes.add(reference, _encoded(json.dumps({"reference": GRAPH_ASSEMBLY}, indent=4) + "\n", changes))
        changes.add_meta(reference)
    return changes.write()


def new_twin(script: StrPath, *, python_folder: StrPath | None = None) -> list[Path]:
    """Writes the skeleton of the Python twin of a C# class."""
    files.read_bytes(script)
    project = Project.find(script)
    scripts = project.scripts if project else Scripts(GuidIndex(list))
    if (declaration := scripts.in_file(absolute(script))) is None:
        raise BridgeError("no C# class was found in this file", path=script)
    changes, text = Changes(project), skeleton(mirror(scripts, declaration))
    changes.add(_twin_path(declaration.short_name, project, python_folder), _encoded(text, changes))
    return changes.write()


def is_in_graph_assembly(script: Path, project: Project | None) -> bool:
    """The nearest folder with an assembly definition, or a reference to one, decides."""
    for folder in absolute(script).parents:
        if found := _assembly_files(folder):
            named = re.search(r'"(?:reference|name)"\s*:\s*"([^"]*)"', files.read_text(found[0]))
            return bool(named and named[1] in (GRAPH_ASSEMBLY, _GRAPH_ASSEMBLY_GUID))
        if not project or not project.imports(folder):
            break
    return False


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
    """A reference takes in every script under its folder, and cuts them off from the rest of the game's code."""
    others = [*_assembly_files(folder), *map(Path, GuidIndex(lambda: [folder]).files(".cs"))]
    if others or (project and not project.imports(folder)):
        cause = f"it holds {others[0].name}" if others else "every script of the project would go with it"
        raise BridgeError(
            f"cannot move this folder into {GRAPH_ASSEMBLY}: {cause}; nothing was written",
            path=folder,
            help="give --folder a new folder, just for tasks",
        )


def _assembly_files(folder: Path) -> list[Path]:
    return sorted([*folder.glob("*.asmdef"), *folder.glob("*.asmref")])


def _twin_path(class_name: str, project: Project | None, python_folder: StrPath | None) -> Path:
    """Outside Assets, where Unity would import it and its `__pycache__`."""
    return Path(python_folder or (project.root / "tasks" if project else "."), f"{python_name(class_name, ())}.py")


def _filled(template: str, words: dict[str, str], changes: Changes) -> bytes:
    return _encoded(Template(files.read_text(_TEMPLATES / template)).substitute(words), changes)


def _encoded(text: str, changes: Changes) -> bytes:
    return re.sub(r"\r?\n", changes.newline, text).encode()
