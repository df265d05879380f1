"""The text of a script: its names, imports, literals and line breaks. A user's text only ever becomes a literal."""

import builtins
import keyword
import re
import sys
import sysconfig
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from pyruntime.dotnet import CSharpEnum
from pyruntime.errors import BridgeError
from pyruntime.schema import AssetRef, Record, Serialized, Struct
from pyruntime.schema.scripts import is_built_in
from unity_bridge import files
from unity_bridge.project.pyliterals import float_literal, text_literal

WIDTH = 100
_RESERVED = {"ub", "sys", "Path", "HERE", "project", *dir(builtins), *keyword.kwlist}


class Source:
    def __init__(self, folder: Path, project_root: Path | None) -> None:
        self.lines: list[str] = []
        self.names: dict[Serialized, str] = {}
        """The expression by which the script refers to each object that it has made."""
        self.namespace: dict[str, Any] = {}
        """What the imports stand for, and what `run` has built."""
        self.taken = set(_RESERVED)
        self._folder, self._project_root = folder, project_root
        self._imports: dict[str, str] = {}  # The module of each name.
        self._set_up: dict[str, None] = {}
        self._used: set[str] = set()
        self._lines_run = 0
        self._numbers: Counter[str] = Counter()
        self._imported: dict[Any, str] = {}

    def run(self) -> dict[str, Any]:
        """Runs the new lines, and returns their variables. They hold nothing of the user's but literals."""
        for line in self.lines[self._lines_run :]:
            code = compile(line, "<script>", "exec")
            self._used.update(code.co_names)
            exec(code, self.namespace)
        self._lines_run = len(self.lines)
        return self.namespace

    def heading(self) -> list[list[str]]:
        """The paragraphs that import and define what the lines use."""
        self.run()
        by_module: dict[str, list[str]] = {}
        for name in sorted(self._used & self._imports.keys()):
            by_module.setdefault(self._imports[name], []).append(name)
        imports = [f"from {module} import {', '.join(names)}" for module, names in sorted(by_module.items())]
        standard = ["import sys"] if any(line.startswith("sys.") for line in self._set_up) else []
        set_up = ["HERE = Path(__file__).resolve().parent", *self._set_up] if self._set_up else []
        return [[*standard, "from pathlib import Path"], ["import unity_bridge as ub", *imports], set_up]

    def paragraph(self, *lines: str) -> None:
        """Adds the lines after a blank one."""
        self.lines += ["", *lines] if self.lines and self.lines[-1] else lines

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
                return f"{self.name_of(type(value))}.{value.name}"
            case CSharpEnum():
                return str(int(value))
            case float():
                return float_literal(value)
            case AssetRef():
                return self._reference(value)
            case Struct():
                items = [self.literal(item) for item in value.astuple()]
                return f"({items[0]},)" if len(items) == 1 else f"({', '.join(items)})"
            case list():
                return f"[{', '.join(map(self.literal, value))}]"
            case Serialized() if value in self.names:
                return self.names[value]
            case Serialized():
                raise BridgeError(f"a field that refers to {value!r}", line=value.line)
        return repr(value)

    def _reference(self, reference: AssetRef) -> str:
        guid, file_id, kind, path = map(self.literal, reference)
        if not (reference.guid or reference.path):
            raise BridgeError(f"a field that refers to the object &{file_id}")
        if reference == AssetRef.at(reference.path):
            return f"{self.name_of(AssetRef)}.at({path})"
        return f"{self.name_of(AssetRef)}({', '.join([guid, file_id, kind, *([path] if reference.path else [])])})"

    def settings(self, record: Record) -> dict[str, str]:
        """The literal of each setting that is not at its default. References to unnamed objects are left for later."""
        return {
            declared.name: self.literal(value)
            for declared in record.settings()
            if repr(value := getattr(record, declared.name)) != repr(declared.new_default())
            and (not declared.kind.holds_references or (isinstance(value, Serialized) and value in self.names))
        }

    def construct(self, record: Record | None, **more: str) -> str:
        """The call that makes a record with its settings, such as `Wait(time=2.0)`."""
        if record is None:
            return "None"
        return call(self.name_of(type(record)), self.keywords(more | self.settings(record)))

    def import_module(self, module: ModuleType) -> None:
        """Makes the script refer to the module's classes through it, as in `tasks.Add`."""
        package, _, name = module.__name__.rpartition(".")
        self._imports[name], self.namespace[name] = package, module
        self.taken.add(name)
        classes = (cls for cls in vars(module).values() if isinstance(cls, type))
        self._imported |= {
            cls: f"{name}.{cls.__name__}" for cls in classes if cls.__module__.startswith(module.__name__)
        }

    def name_of(self, cls: Any) -> str:
        """Imports a class or a function, and returns its name in the script."""
        if cls not in self._imported:
            name = self._imported[cls] = self._new_name(re.sub(r"\W", "_", cls.__name__, flags=re.ASCII))
            self.namespace[name] = cls
            self._import(cls, name)
        return self._imported[cls]

    def _import(self, cls: Any, name: str) -> None:
        if getattr(cls, "unknown", False) and self._project_root:
            self._set_up[f"project = ub.Project({self._path(self._project_root)})"] = None
            self._set_up[f"{name} = project.task({self.literal(cls.script.name)})"] = None
            return
        if not _is_importable(cls):
            raise BridgeError(f"the class {cls.__name__}, which is not at the top of a module that a script can import")
        module = ".".join(cls.__module__.split(".")[:2]) if is_built_in(cls) else cls.__module__
        if not is_built_in(cls) and (folder := _search_folder(module)):
            self._set_up[f"sys.path.append(str({self._path(folder)}))"] = None
        elif name == cls.__name__:
            self._imports[name] = module
            return
        alias = "" if name == cls.__name__ else f" as {name}"
        self._set_up[f"from {module} import {cls.__name__}{alias}"] = None

    def _path(self, folder: Path) -> str:
        """Spells a folder relative to the script, so that it works in any checkout."""
        relative = files.relative(files.real_path(folder), self._folder)
        return "HERE" if relative == "." else f"HERE / {self.literal(relative)}"

    def _new_name(self, stem: str) -> str:
        name = stem
        while name in self.taken:
            self._numbers[stem] += 1
            name = f"{stem}_{self._numbers[stem] + 1}"
        self.taken.add(name)
        return name

    def keywords(self, settings: Mapping[str, str]) -> list[str]:
        """Spells keyword arguments. A name that Python does not allow, as a port's title may be, goes in a `**{}`."""
        return [
            f"{name}={text}"
            if name.isascii() and name.isidentifier() and not keyword.iskeyword(name) and name != "__debug__"
            else f"**{{{self.literal(name)}: {text}}}"
            for name, text in settings.items()
        ]


def call(function: str, arguments: Sequence[str]) -> str:
    return listed(f"{function}(", arguments, ")")


def listed(opening: str, items: Sequence[str], closing: str) -> str:
    """Puts items between brackets, on one line if they fit, and otherwise on a line each."""
    if is_one_line(text := f"{opening}{', '.join(items)}{closing}") or not items:
        return text
    return bracketed(opening, "\n".join(f"{item}," for item in items), closing)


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
