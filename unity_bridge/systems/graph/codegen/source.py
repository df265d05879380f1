"""The text of a script: its names, imports, literals and line breaks. A user's text only ever becomes a literal."""

import builtins
import keyword
import re
import sys
import sysconfig
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pyruntime.dotnet import CSharpEnum
from pyruntime.errors import BridgeError
from pyruntime.graph import Task, tasks, working
from pyruntime.schema import AssetRef, Serialized, Struct
from pyruntime.schema.scripts import is_built_in
from unity_bridge import files
from unity_bridge.project.pyliterals import float_literal, text_literal

WIDTH = 100
DEFAULT_NODES = "default_nodes"
_RESERVED = {"g", "graph", "ub", "sys", "Path", "HERE", "project", "tasks", "working", *dir(builtins)}
_RESERVED |= {"AssetRef", "Operation", "Value", "ValueType", DEFAULT_NODES, *keyword.kwlist}


class Source:
    def __init__(self, folder: Path, project_root: Path | None) -> None:
        self.lines: list[str] = []
        self.imported: dict[str, Any] = {}
        """What each name that `imports` and `set_up` define stands for."""
        self.imports: dict[str, str] = {}
        """By the name that each defines."""
        self.set_up: dict[str, None] = {}
        self._folder, self._project_root = folder, project_root
        self._taken = set(_RESERVED)
        self._numbers: Counter[str] = Counter()
        self._classes: dict[type, str] = {}

    def assign(self, hint: str, text: str) -> str:
        """Adds a line that gives `text` a new name like `hint`, and returns the name."""
        words = re.findall("[a-z0-9]+", re.sub("(?<=[a-z0-9])(?=[A-Z])", "_", hint[:40]).lower())
        name = self._new_name("_".join(words if words and words[0][0].isalpha() else ["value", *words]))
        self.lines.append(f"{name} = {text}")
        return name

    def literal(self, value: Any) -> str:
        match value:
            case str():
                return text_literal(value)
            case CSharpEnum() if value.name in type(value).__members__ and _is_importable(type(value)):
                return f"{self.class_name(type(value))}.{value.name}"
            case CSharpEnum():
                return str(int(value))
            case float():
                return float_literal(value)
            case AssetRef():
                return self._reference(value)
            case Struct():
                return f"({', '.join(map(self.literal, value.astuple()))}{',' * (len(value.astuple()) == 1)})"
            case list():
                return f"[{', '.join(map(self.literal, value))}]"
            case Serialized():
                raise BridgeError(f"a field that refers to {value!r}", line=value.line)
        return repr(value)

    def _reference(self, reference: AssetRef) -> str:
        guid, file_id, kind, path = map(self.literal, reference)
        if reference.guid:
            return f"{self.class_name(AssetRef)}({guid}, {file_id}, {kind}{f', {path}' * bool(reference.path)})"
        if reference.path:
            return f"{self.class_name(AssetRef)}.at({path})"
        raise BridgeError(f"a field that refers to the object &{file_id}")

    def class_name(self, cls: type) -> str:
        if cls not in self._classes:
            self._classes[cls] = self._import(cls)
        return self._classes[cls]

    def _import(self, cls: type) -> str:
        for name, module in (("tasks", tasks), ("working", working)):
            if getattr(module, cls.__name__, None) is cls and issubclass(cls, Task):
                self.imports[name] = f"from pyruntime.graph import {name}"
                self.imported[name] = module
                return f"{name}.{cls.__name__}"
        is_ours = is_built_in(cls)
        name = cls.__name__ if is_ours else self._new_name(re.sub(r"\W", "_", cls.__name__, flags=re.ASCII))
        self.imported[name] = cls
        if issubclass(cls, Task) and cls.unknown and self._project_root:
            self.set_up[f"project = ub.Project({self._path(self._project_root)})"] = None
            self.set_up[f"{name} = project.task({self.literal(cls.script.name)})"] = None
        elif is_ours:
            self.imports[name] = f"from {'.'.join(cls.__module__.split('.')[:2])} import {name}"
        elif _is_importable(cls):
            statement = f"from {cls.__module__} import {cls.__name__}" + f" as {name}" * (name != cls.__name__)
            if folder := _search_folder(cls.__module__):
                self.set_up |= dict.fromkeys([f"sys.path.append(str({self._path(folder)}))", statement])
            else:
                self.imports[name] = statement
        else:
            raise BridgeError(f"the class {cls.__name__}, which is not at the top of a module that a script can import")
        return name

    def _path(self, folder: Path) -> str:
        """From the script, so that it works in any checkout."""
        relative = files.relative(files.real_path(folder), self._folder)
        return "HERE" if relative == "." else f"HERE / {self.literal(relative)}"

    def _new_name(self, stem: str) -> str:
        name = stem
        while name in self._taken:
            self._numbers[stem] += 1
            name = f"{stem}_{self._numbers[stem] + 1}"
        self._taken.add(name)
        return name

    def keywords(self, settings: Mapping[str, str]) -> list[str]:
        """Arguments by name. A port's title need not be one that Python allows."""
        return [
            f"{name}={text}"
            if name.isascii() and name.isidentifier() and not keyword.iskeyword(name) and name != "__debug__"
            else f"**{{{self.literal(name)}: {text}}}"
            for name, text in settings.items()
        ]


def call(function: str, arguments: Sequence[str]) -> str:
    if is_one_line(text := f"{function}({', '.join(arguments)})"):
        return text
    return function + bracketed("(", "\n".join(f"{argument}," for argument in arguments), ")")


def is_one_line(text: str) -> bool:
    return len(text) <= WIDTH and "\n" not in text


def bracketed(opening: str, text: str, closing: str) -> str:
    return f"{opening}\n{text}".replace("\n", "\n    ") + f"\n{closing}"


def _is_importable(cls: type) -> bool:
    module = sys.modules.get(cls.__module__)
    file = Path(getattr(module, "__file__", None) or "")
    is_named_as_file = cls.__module__.rpartition(".")[2] == (file.parent.name if file.stem == "__init__" else file.stem)
    is_name = all(part.isidentifier() and not keyword.iskeyword(part) for part in cls.__module__.split("."))
    return is_name and is_named_as_file and cls.__module__ != "__main__" and getattr(module, cls.__name__, None) is cls


def _search_folder(module: str) -> Path | None:
    """Where Python has to look for a module, unless it is installed."""
    file = files.real_path(sys.modules[module].__file__ or "")
    folder = file.parents[module.count(".") + (file.stem == "__init__")]
    return None if folder == files.real_path(sysconfig.get_path("purelib")) else folder
