"""The source of a Python twin that has a C# class's declarations, and refuses to run until it is filled in."""

import inspect
import keyword
import re
import sys
from collections.abc import Mapping
from types import FunctionType
from typing import Any

from pyruntime.dotnet import CSharpEnum
from pyruntime.graph import In, Out, Task
from pyruntime.schema import Field, Record, Struct, added_fields, kinds
from pyruntime.schema.kinds import Kind
from unity_bridge.project.csharp import classes
from unity_bridge.project.csharp.classes import Mirror, python_name
from unity_bridge.project.csharp.tasks import TaskScript
from unity_bridge.project.pyliterals import float_literal, text_literal

_CAMEL_CASE = re.compile(r"[a-z][a-z0-9]*(?:[A-Z][a-z0-9]+)*")  # Such a key follows from its Python name.
_CLASS_NAME = re.compile(r"\b(?:([\w.]+)\.)?(?!None\b)([A-Z]\w*)")
_ANNOTATIONS = {kinds.BOOL: "bool", kinds.INT: "int", kinds.FLOAT: "float", kinds.STRING: "str"}
_SCHEMA_ANNOTATIONS = {kinds.LONG: "Long", kinds.DOUBLE: "Double", kinds.EXTERNAL: "AssetRef"}


def skeleton(mirror: Mirror, hooks: Mapping[str, FunctionType]) -> str:
    """`hooks` are the methods that the C# overrides. A graph's task has handlers in their place."""
    return _Writer(mirror).module(hooks)


class _Writer:
    def __init__(self, mirror: Mirror) -> None:
        self._mirror = mirror
        self._imports: dict[str, dict[str, None]] = {}
        self._definitions: dict[type, list[str]] = {}

    def module(self, hooks: Mapping[str, FunctionType]) -> str:
        cls, task, left_out = self._mirror
        base: Any = cls.__bases__[0]
        if task and base.handlers:
            base = Task  # The handlers of the package's tasks are private, so C# does not inherit them.
        keywords = {"guid": cls.script.guid, "csharp": cls.script.name}
        if task and task.title != cls.__name__:
            keywords["title"] = task.title
        arguments = [self._name(base), *(f"{key}={text_literal(value)}" for key, value in keywords.items() if value)]
        parts = [
            self._ports(task) if task else [],
            self._fields(cls, base),
            [f"# Not declared, and kept as the file has it: {member}" for member in left_out],
            *(self._handlers(task, cls) if task else (self._hook(name, hook) for name, hook in hooks.items())),
        ]
        imported = {name for names in self._imports.values() for name in names}
        name = f"{cls.__name__}_" if cls.__name__ in imported or keyword.iskeyword(cls.__name__) else cls.__name__
        blocks = [*self._definitions.values(), _class(f"{name}({', '.join(arguments)})", parts)]
        imports = [f"from {home} import {', '.join(sorted(names))}" for home, names in sorted(self._imports.items())]
        return "\n\n\n".join("\n".join(block) for block in (imports, *blocks)) + "\n"

    def _ports(self, task: TaskScript) -> list[str]:
        return ["ports = (", *(f"    {self._port(port)}," for port in task.ports), ")"] if task.ports else []

    def _port(self, port: In | Out) -> str:
        arguments = [text_literal(port.title)]
        arguments += [self._value(port.type)] if not port.is_execution else []
        arguments += [f"order={port.order}"] if port.order != 1 else []
        return f"{self._name(type(port))}({', '.join(arguments)})"

    def _handlers(self, task: TaskScript, cls: type[Record]) -> list[list[str]]:
        titles, taken = {port.title for port in task.ports}, {*dir(cls), *cls.fields(), "handles"}
        handlers = []
        for name, (method, *_) in task.methods.items():
            if name in titles or (len(method.parameters) == 1 and method.parameters[0].endswith("TaskData")):
                taken.add(function := python_name(name, taken))
                returns = "None" if method.returns == "void" else f"{self._import('pyruntime.vars', 'Cell')} | None"
                handlers.append([
                    f"@{self._import('pyruntime.graph', 'handles')}({text_literal(name)})",
                    f"def {function}(self, run: {self._import('pyruntime.graph', 'TaskRun')}) -> {returns}:",
                    self._unwritten(name),
                ])  # fmt: skip
        return handlers

    def _hook(self, csharp_name: str, hook: FunctionType) -> list[str]:
        package = ".".join(hook.__module__.split(".")[:2])

        def imported(name: re.Match[str]) -> str:
            return self._import(package if hasattr(sys.modules[package], name[2]) else name[1], name[2])

        signature = _CLASS_NAME.sub(imported, str(inspect.signature(hook)).replace("'", ""))
        return [f"def {hook.__name__}{signature}:", self._unwritten(csharp_name)]

    def _unwritten(self, method: str) -> str:
        todo = f"write what {self._mirror.cls.__name__}.{method} does in C#"
        return f"    raise NotImplementedError({text_literal(todo)})"

    def _fields(self, cls: type[Record], base: type[Record]) -> list[str]:
        return [self._field(declared) for declared in added_fields(cls, base)]

    def _field(self, declared: Field) -> str:
        line = f"{declared.name}: {self._annotation(declared.kind)}"
        default = [self._value(declared.default)] if declared.default is not None else []
        if declared.name.endswith("_") or not _CAMEL_CASE.fullmatch(declared.key):
            arguments = ", ".join([*default, f"key={text_literal(declared.key)}"])
            default = [f"{self._import('pyruntime.schema', 'field')}({arguments})"]
        return " = ".join([line, *default])

    def _annotation(self, kind: Kind) -> str:
        match kind:
            case kinds.ListOf(item=item):
                return f"list[{self._annotation(item)}]"
            case kinds.Reference(target=target):
                return f"{self._name(target)} | None"
            case kinds.Inline(struct=named) | kinds.EnumOf(enum=named):
                return self._name(named)
        assert isinstance(kind, kinds.Primitive)
        name = _ANNOTATIONS.get(kind) or self._import("pyruntime.schema", _SCHEMA_ANNOTATIONS[kind])
        return f"{name} | None" if kind is kinds.EXTERNAL else name

    def _value(self, value: Any) -> str:
        match value:
            case CSharpEnum():
                member = f".{value.name}" if value.name.isidentifier() else f"({int(value)})"
                return self._name(type(value)) + member
            case Struct():
                return f"{self._name(type(value))}({', '.join(map(self._value, value.astuple()))})"
            case list():
                return f"[{', '.join(map(self._value, value))}]"
            case float():
                return float_literal(value)
        return text_literal(value) if isinstance(value, str) else repr(value)

    def _name(self, cls: Any) -> str:
        """Imports the class or, if it mirrors a type of the project, defines it."""
        if cls.__module__ != classes.__name__:
            package = ".".join(cls.__module__.split(".")[:2])
            is_exported = getattr(sys.modules[package], cls.__name__, None) is cls
            return self._import(package if is_exported else cls.__module__, cls.__name__)
        if cls not in self._definitions:
            if issubclass(cls, CSharpEnum):
                body = [f"{name} = {int(member)}" for name, member in cls.__members__.items()]
            else:
                body = self._fields(cls, Struct)
            self._definitions[cls] = _class(f"{cls.__name__}({self._name(cls.__bases__[0])})", [body])
        return str(cls.__name__)

    def _import(self, module: str, name: str) -> str:
        self._imports.setdefault(module, {})[name] = None
        return name


def _class(heading: str, parts: list[list[str]]) -> list[str]:
    body = [f"    {line}".rstrip() for part in parts if part for line in ("", *part)][1:]
    has_code = any(line and not line.lstrip().startswith("#") for line in body)
    return [f"class {heading}:", *body, *([] if has_code else ["    pass"])]
