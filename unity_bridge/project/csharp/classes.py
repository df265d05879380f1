"""Makes a Python class from a C# one: its fields and ports, but none of its behaviour."""

import keyword
import re
from collections.abc import Container
from typing import Any, NamedTuple

from pyruntime.dotnet import CSharpEnum
from pyruntime.errors import BridgeError
from pyruntime.graph import Task
from pyruntime.schema import AssetRef, Color, Record, Serialized, Struct, field
from unity_bridge.project.csharp.constants import NotConstantError
from unity_bridge.project.csharp.library import LIBRARY_TYPES
from unity_bridge.project.csharp.scripts import Lineage, Scripts
from unity_bridge.project.csharp.serialization import field_type, serialized_members, storage_of
from unity_bridge.project.csharp.syntax import Declaration, Member, check_encoding
from unity_bridge.project.csharp.tasks import TaskScript, read_task
from unity_bridge.project.meta import meta_path, read_guid


class Mirror(NamedTuple):
    cls: type[Serialized]
    """The class is not registered, and its objects are `unknown`, so a run refuses them unless they are stubbed."""
    task: TaskScript | None
    left_out: list[str]
    """The serialized fields that it does not declare. A file that lacks a field gets the C# default for it."""


def mirror(scripts: Scripts, declaration: Declaration, guid: str | None = None, without: Container[str] = ()) -> Mirror:
    """Makes the class, less the fields in `without`. `guid` is for a script whose `.meta` has yet to be written."""
    lineage, task = scripts.lineage(declaration), read_task(scripts, declaration)
    guid = guid or read_guid(meta_path(declaration.path)) or ""
    if lineage.root is None:
        base = f"; its base {lineage.foreign_base} is not among the project's scripts" if lineage.foreign_base else ""
        raise _refusal(declaration, f"does not derive from a class of the Behaviour packages{base}")
    if task and task.unread:
        check_encoding(declaration.path)
        raise _refusal(declaration, f"has {task.unread}, so its ports are not known")
    maker = _Maker(scripts)
    body = maker.body(lineage, lineage.root, without) | {"unknown": True}
    cls: Any = type(declaration.short_name, (lineage.root,), body, guid=guid, csharp=declaration.name, abstract=True)
    if task and issubclass(cls, Task):
        cls.default_title, cls.ports, cls.handlers = task.title, task.ports, {}
        cls.as_step = cls.as_value = cls.pitfall = ""
    return Mirror(cls, task, maker.left_out)


def _refusal(declaration: Declaration, problem: str) -> BridgeError:
    return BridgeError(f"{declaration.name} {problem}", path=declaration.path, line=declaration.line)


def python_name(csharp_name: str, taken: Container[str]) -> str:
    """The name in snake case, changed if need be so that it is neither a keyword nor `taken`."""
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", re.sub(r"^m_|^<|>k__BackingField$", "", csharp_name))
    name = re.sub(r"\W", "_", words.lower()).strip("_")
    name = name if name.isidentifier() else f"n{name}" if f"n{name}".isidentifier() else "unnamed"
    while keyword.iskeyword(name) or name in taken:
        name += "_"
    return name


class _Maker:
    def __init__(self, scripts: Scripts) -> None:
        self._scripts = scripts
        self._types: dict[str, Any] = {}
        self.left_out: list[str] = []

    def body(self, lineage: Lineage, base: type[Record], without: Container[str] = ()) -> dict[str, Any]:
        annotations: dict[str, Any] = {}
        body: dict[str, Any] = {"__annotations__": annotations, "__module__": __name__}
        taken = {*dir(base), *base.fields(), "field", "bool", "int", "float", "str", "list", "at", "inside"}
        constructed = self._constructed(lineage)
        for member, part in serialized_members(self._scripts, lineage):
            try:
                hint, default = self._field(member, part, self._default(member, part, constructed))
            except (NotConstantError, BridgeError):
                self.left_out.append(f"{member.type} {member.name}")
                continue
            taken.add(name := python_name(member.name, taken))
            if member.name not in without:
                annotations[name], body[name] = hint, field(default, key=member.name)
        return body

    def _constructed(self, lineage: Lineage) -> dict[str, Any] | None:
        """What the constructors leave in fields. None unless all that they do is to give fields constants."""
        parts = lineage.parts(bases_first=True)
        names = {member.name for part in parts for member in part.members}
        values: dict[str, Any] = {}
        for part in parts:
            if part.constructed is None or part.constructed.keys() - names:
                return None
            try:
                values |= {name: self._scripts.value(node, part) for name, node in part.constructed.items()}
            except NotConstantError:
                return None
        return values

    def _default(self, member: Member, context: Declaration, constructed: dict[str, Any] | None) -> Any:
        if constructed is None or member.is_conditional:
            raise NotConstantError
        if member.name in constructed:
            return constructed[member.name]
        return self._scripts.value(member.value, context) if member.value else None

    def _field(self, member: Member, context: Declaration, default: Any) -> tuple[Any, Any]:
        # A managed reference is saved apart from its owner. A dot marks an explicit interface property's field.
        if "SerializeReference" in member.attributes or "." in member.name:
            raise NotConstantError
        item_name, listed, _ = field_type(member, context)
        item = self._type(item_name, context)
        if listed and isinstance(default, tuple):
            default = next((given for given in default if isinstance(given, list)), None)  # A number is a capacity.
        if item is Color and isinstance(default, tuple) and len(default) == 3:
            default += (1,)
        if default and isinstance(item, type) and item.__module__ == __name__ and issubclass(item, Struct):
            raise NotConstantError  # What a constructor does with its arguments is not known.
        hint = list[item] if listed else item  # type: ignore[valid-type]
        type("Trial", (Struct,), {"__annotations__": {"value": hint}, "value": default})()
        return hint, default

    def _type(self, name: str, context: Declaration) -> Any:
        if (known := LIBRARY_TYPES.get(name.rpartition(".")[2])) and not self._scripts.own_type(name, context):
            return known
        found = self._scripts.resolve_plain(name, context)
        if not isinstance(found, Declaration):
            return (found or _refuse()) | None
        if found.name not in self._types:
            self._types[found.name] = None  # A class that holds itself is left out.
            self._types[found.name] = self._declared_type(found)
        return self._types[found.name] or _refuse()

    def _declared_type(self, declaration: Declaration) -> Any:
        storage = storage_of(self._scripts, declaration)
        if storage == "enum":
            members: dict[str, int] = {}
            for name, number in self._scripts.enum_members(declaration).items():
                members[python_name(name, {known.lower() for known in members}).upper()] = number
            is_32_bit = declaration.bases in ((), ("int",))
            return CSharpEnum(declaration.short_name, members, module=__name__) if is_32_bit else None  # type: ignore
        if storage == "inline":
            return type(declaration.short_name, (Struct,), self.body(self._scripts.lineage(declaration), Struct))
        return AssetRef | None if storage == "reference" else None


def _refuse() -> Any:
    raise NotConstantError
