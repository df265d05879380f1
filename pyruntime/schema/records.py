"""The base classes. An annotated attribute is a serialized field; `value_id` is saved as `valueId`."""

import copy
import re
import sys
import typing
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache, cached_property
from types import MappingProxyType, NoneType
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, NamedTuple, Protocol, Self, TypeVar

from pyruntime.dotnet import CSharpEnum
from pyruntime.errors import BridgeError, did_you_mean
from pyruntime.schema import kinds
from pyruntime.schema.hooks import refuse_misspelt_hooks
from pyruntime.schema.kinds import AssetRef, Kind
from pyruntime.schema.scripts import CS_FILE_ID, is_built_in, register
from pyruntime.schema.scripts import Script as Script

FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])
RecordT = TypeVar("RecordT", bound="Record")

_PRIMITIVES = {bool: kinds.BOOL, int: kinds.INT, float: kinds.FLOAT, str: kinds.STRING}


class _Options(NamedTuple):
    default: Any = None
    key: str | None = None
    back: bool = False
    internal: bool = False


def field(default: Any = None, *, key: str | None = None, back: bool = False, internal: bool = False) -> Any:
    """Gives a field another `key` in the file, or says what it is for.

    A `back`-reference owns nothing. An `internal` field holds the asset's structure or the editor's own state, and so
    is not one of the settings that a designer fills in.
    """
    return _Options(default, key, back, internal or back)


class Field(NamedTuple):
    name: str
    key: str
    kind: Kind
    default: Any
    back: bool
    internal: bool

    def new_default(self) -> Any:
        return self.kind.default() if self.default is None else copy.deepcopy(self.default)


class DeferredRaw(Protocol):
    """Builds a record's `raw` when that is first asked for, which in a large asset is seldom."""

    def fields(self) -> dict[str, Any]: ...


class Record:
    """Anything with serialized fields. An assignment is checked, and rounded as the C# field would round it."""

    if TYPE_CHECKING:
        raw_as_loaded: dict[str, Any] | None
        """What `raw` starts as. Only for reading, since a save does not look for changes in it."""
        deferred_raw: DeferredRaw | None
        """Takes the place of `raw_as_loaded`."""
        former_keys: Mapping[str, str]
        """For a renamed field, the key that the file still has it under."""

    raw_as_loaded, deferred_raw, former_keys = None, None, MappingProxyType({})

    @cached_property
    def raw(self) -> dict[str, Any] | None:
        """The fields as the file has them, as text. Those that the class does not declare are saved from here."""
        return self.deferred_raw.fields() if self.deferred_raw else self.raw_as_loaded

    def __init__(self, /, **values: Any) -> None:
        vars(self).update({name: declared.new_default() for name, declared in self.fields().items()})
        for name, value in values.items():
            setattr(self, name, value)

    @classmethod
    @cache
    def fields(cls) -> dict[str, Field]:
        """In serialized order. Worked out on first use, so that classes can name each other."""
        found: dict[str, Field] = {}
        for base in reversed(cls.__bases__):
            if issubclass(base, Record):
                found |= base.fields()
        for name in found.keys() & vars(cls).keys():
            found[name] = found[name]._replace(default=found[name].kind.check(_options(cls, name).default))
        for name, hint in _own_hints(cls).items():
            default, key, back, internal = _options(cls, name)
            kind = _kind_of(hint, f"{cls.__name__}.{name}")
            key = key or re.sub(r"(?<=[a-z0-9])_([a-z0-9])", lambda match: match[1].upper(), name)
            found[name] = Field(name, key, kind, None if default is None else kind.check(default), back, internal)
        return found

    @classmethod
    @cache
    def reference_fields(cls) -> tuple[Field, ...]:
        return tuple(declared for declared in cls.fields().values() if declared.kind.holds_references)

    @classmethod
    @cache
    def struct_fields(cls) -> tuple[Field, ...]:
        return tuple(declared for declared in cls.fields().values() if declared.kind.holds_structs)

    @classmethod
    @cache
    def settings(cls) -> tuple[Field, ...]:
        """The fields that a designer fills in."""
        return tuple(declared for declared in cls.fields().values() if not declared.internal)

    def saved_text(self, key: str) -> str | None:
        """The text under a key of the file, whether or not the class declares that field."""
        name = self._name_of(key)
        text = getattr(self, name) if name else (self.raw or {}).get(key)
        return text if isinstance(text, str) else None

    def set_saved_text(self, key: str, text: str) -> None:
        if name := self._name_of(key):
            setattr(self, name, text)
        else:
            self.raw = {**(self.raw or {}), key: text}

    def _assignable(self) -> list[str]:
        properties = (name for name, member in vars(type(self)).items() if isinstance(member, property) and member.fset)
        return [*self.fields(), *properties]

    def _name_of(self, key: str) -> str | None:
        return next((declared.name for declared in self.fields().values() if declared.key == key), None)

    def checked(self, declared: Field, value: Any) -> Any:
        try:
            return declared.kind.check(value)
        except BridgeError as error:
            raise BridgeError(f"{type(self).__name__}.{declared.name}: {error.message}") from None

    if not TYPE_CHECKING:  # Type checkers would take any attribute for valid.

        def __setattr__(self, name, value):
            if declared := self.fields().get(name):
                value = self.checked(declared, value)
            elif not name.startswith("_") and not hasattr(type(self), name):
                raise BridgeError(
                    f"{type(self).__name__} has no field {name!r}; {did_you_mean(name, self._assignable())}"
                )
            object.__setattr__(self, name, value)


class Struct(Record):
    """A serializable C# struct or plain class, saved inside its owner. Its fields can be given by position."""

    serialized_version: ClassVar[int | None] = None

    def __init__(self, *by_position: Any, **by_name: Any) -> None:
        if len(by_position) > len(self.fields()):
            raise BridgeError(f"{type(self).__name__} has only the fields {', '.join(self.fields())}")
        super().__init__(**dict(zip(self.fields(), by_position, strict=False)), **by_name)

    def unused_fields(self) -> Collection[str]:
        """The names of the fields that have no effect, given what the others hold."""
        return ()

    def astuple(self) -> tuple[Any, ...]:
        return tuple(getattr(self, name) for name in self.fields())

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.astuple() == other.astuple()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={getattr(self, name)!r}' for name in self.fields())})"


class Serialized(Record):
    """A ScriptableObject, declared as `class Wait(Task, guid="...", csharp="Game.Wait")`.

    An object whose script has no class loads as the class that refers to it expects, with `unknown` set.
    """

    hide_flags: ClassVar[int] = 0
    can_be_stubbed: ClassVar[bool] = False
    """True for the classes that hold behaviour: tasks, states, services and actions."""

    if TYPE_CHECKING:
        name: str
        script: Script
        file_id: int | None
        line: int | None
        unknown: bool
        external_ref: AssetRef | None
        """Set on the placeholder for an object that is in another file."""
        load_error: BridgeError | None
        """Why the object, as it was loaded, must not run."""

    name, script, file_id, line, unknown, external_ref, load_error = "", Script(), None, None, False, None, None

    def __init_subclass__(
        cls,
        *,
        guid: str = "",
        csharp: str = "",
        file_id: int = CS_FILE_ID,
        hidden: bool | None = None,
        abstract: bool = False,
    ) -> None:
        """`file_id` is for a class in a DLL. An `abstract` class has no C# copied."""
        if not is_built_in(cls):
            refuse_misspelt_hooks(cls)
        cls.script = Script(guid, file_id, csharp or cls.__name__)
        if hidden is not None:
            cls.hide_flags = int(hidden)
        if not abstract:
            register(cls)

    @classmethod
    def placeholder_class(cls, raw: dict[str, Any]) -> type[Self]:
        """The class to read an unknown script as, given its fields."""
        return cls

    def labels(self) -> list[str]:
        """The names by which a stub can pick this object."""
        names = [self.script.name, self.script.short_name, self.script.guid]
        return names if self.unknown else [*names, type(self).__name__]

    @property
    def element_id(self) -> str:
        """The id by which events, edits and the asset's structure refer to the object."""
        return str(self.file_id or self.external_ref)

    def identity(self) -> str:
        """What tells a new object from its siblings. Its fileID derives from this, so should not change with edits."""
        return self.name

    def __repr__(self) -> str:
        kind = f"unknown {type(self).__name__} {self.script}" if self.unknown else type(self).__name__
        title = self.name or getattr(self, "title", "")
        return f"<{kind}{f' {title!r}' if title else ''}{f' &{self.file_id}' if self.file_id else ''}>"


_set_attributes = vars(Record)["__dict__"].__set__  # Goes past `Record.__setattr__`.


def per_class(function: FunctionT) -> FunctionT:
    """`functools.cache` for a function of a class, which mypy would otherwise refuse as unhashable."""
    return typing.cast(FunctionT, cache(function))


def shallow_copy(record: RecordT) -> RecordT:
    """As `copy.copy`, without its detour through the pickle protocol."""
    copied = object.__new__(type(record))
    _set_attributes(copied, record.__dict__.copy())
    return copied


def with_structs(record: Record) -> Iterator[Record]:
    """The record, and each struct inside it."""
    yield record
    for declared in record.struct_fields():
        value = getattr(record, declared.name)
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, Struct):
                yield from with_structs(item)


def added_fields(cls: type[Record], base: type[Record]) -> list[Field]:
    """The fields of `cls` that `base` does not have."""
    inherited = base.fields()
    return [declared for name, declared in cls.fields().items() if name not in inherited]


def _options(cls: type, name: str) -> _Options:
    value = vars(cls).get(name)
    return value if isinstance(value, _Options) else _Options(value)


def _own_hints(cls: type[Record]) -> dict[str, Any]:
    own = {name: hint for name, hint in cls.__annotations__.items() if "ClassVar" not in str(hint) and name[0] != "_"}
    if clash := own.keys() & vars(Serialized).keys() if issubclass(cls, Serialized) else own.keys() & vars(Record):
        name = clash.pop()
        raise BridgeError(
            f"{cls.__name__}.{name}: that name is taken", help=f"write {name}_: ... = field(key={name!r})"
        )
    module = sys.modules.get(cls.__module__)
    holder = type("Holder", (), {"__annotations__": own})
    names = vars(module) if module else {}
    try:
        return typing.get_type_hints(holder, names, names, include_extras=True)
    except NameError:
        # Classes that refer to each other cannot all import each other, so look in the whole package.
        return typing.get_type_hints(holder, _neighbours(cls) | names, names, include_extras=True)


def _neighbours(cls: type) -> dict[str, type]:
    package = cls.__module__.rpartition(".")[0]
    classes: list[type] = [Record]
    for known in classes:
        classes += known.__subclasses__()
    return {known.__name__: known for known in classes if known.__module__.rpartition(".")[0] == package}


def _kind_of(hint: Any, where: str) -> Kind:
    arguments = [argument for argument in typing.get_args(hint) if argument is not NoneType]
    if typing.get_origin(hint) is Annotated and isinstance(arguments[1], Kind):
        return arguments[1]
    if typing.get_origin(hint) is list:
        return kinds.ListOf(_kind_of(arguments[0], where))
    target = arguments[0] if NoneType in typing.get_args(hint) and len(arguments) == 1 else hint
    if target is AssetRef:
        return kinds.EXTERNAL
    if isinstance(target, type) and issubclass(target, Serialized):
        return kinds.Reference(target)
    if hint in _PRIMITIVES:
        return _PRIMITIVES[hint]
    if isinstance(hint, type) and issubclass(hint, CSharpEnum):
        return kinds.EnumOf(hint)
    if isinstance(hint, type) and issubclass(hint, Struct):
        return kinds.Inline(hint)
    raise BridgeError(
        f"{where}: Unity cannot serialize {hint}",
        help="use bool, int, float, str, Long, Double, a CSharpEnum, a Struct, AssetRef, another class, or a list",
    )
