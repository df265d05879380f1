"""The types that a serialized field can have. `check` gives a value as the C# field would hold it."""

from abc import abstractmethod
from collections.abc import Callable
from numbers import Real
from os import PathLike
from pathlib import PurePath
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from pyruntime.dotnet import INT32_RANGE, INT64_RANGE, CSharpEnum, float32
from pyruntime.errors import BridgeError, StrPath

if TYPE_CHECKING:
    from pyruntime.schema.records import Serialized, Struct


class AssetRef(NamedTuple):
    """An object in another file, such as a prefab or an audio clip.

    Args:
        guid: The GUID in that file's `.meta`.
        file_id: The object's fileID in that file.
        type: Unity's `type` of the reference: 2 for a native asset, 3 for an imported one such as a prefab.
        path: Where the file is in the project, if known. Once there is a GUID, the path is only a label.
    """

    guid: str
    file_id: int
    type: int = 3
    path: str = ""

    @classmethod
    def at(cls, path: StrPath) -> "AssetRef":
        """A prefab by its project `path`, such as `Assets/Prefabs/Orc.prefab`. It gets its GUID when it is saved."""
        return cls("", 0, path=PurePath(path).as_posix())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AssetRef) and self._key() == other._key()

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self._key())

    def _key(self) -> tuple[str, int, int]:
        return self.guid or self.path, self.file_id, self.type


class Kind:
    """The type of a field. It is not an `ABC`, which would make each `isinstance` several times slower."""

    name: str
    holds_references = holds_structs = False

    @abstractmethod
    def default(self) -> Any: ...

    @abstractmethod
    def check(self, value: Any) -> Any: ...

    def leaves(self) -> "list[Kind]":
        """The kinds of the single values that it holds, through lists and structs."""
        return [self]

    def refuse(self, value: object) -> BridgeError:
        return BridgeError(f"expected {self.name}, but got {value!r}")


class Primitive(Kind):
    def __init__(self, name: str, zero: Any, accepts: Callable[[Any], bool], convert: Callable[[Any], Any]) -> None:
        self.name, self._zero, self._accepts, self._convert = name, zero, accepts, convert

    def default(self) -> Any:
        return self._zero

    def check(self, value: Any) -> Any:
        if not self._accepts(value) and not self._accepts(value := from_numpy(value)):
            raise self.refuse(value)
        return self._convert(value)


def from_numpy(value: Any) -> Any:
    """Turns a NumPy scalar or array into Python's own bool, number or list. Any other value stays as it is."""
    return value.tolist() if hasattr(value, "dtype") and hasattr(value, "tolist") else value


def _is_number(value: Any) -> bool:
    if isinstance(value, int):
        return not isinstance(value, bool) and value.bit_length() < 1024
    return isinstance(value, (float, Real))


def _fits(bounds: range) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, int) and not isinstance(value, bool) and int(value) in bounds


BOOL = Primitive("a bool", False, lambda value: isinstance(value, int) and value in (0, 1), bool)
INT = Primitive("a 32-bit integer", 0, _fits(INT32_RANGE), int)
LONG = Primitive("a 64-bit integer", 0, _fits(INT64_RANGE), int)
FLOAT = Primitive("a number", 0.0, _is_number, float32)
DOUBLE = Primitive("a number", 0.0, _is_number, float)
STRING = Primitive("text", "", lambda value: isinstance(value, str), str)
EXTERNAL = Primitive(
    "a path, an AssetRef or None",
    None,
    lambda value: isinstance(value, AssetRef | str | PathLike | None),
    lambda value: AssetRef.at(value) if isinstance(value, str | PathLike) else value,
)

Long = Annotated[int, LONG]
Double = Annotated[float, DOUBLE]


def _with_article(cls: type) -> str:
    """`an Entry`, but `a UnityEvent`."""
    return f"{'an' if cls.__name__[0] in 'AEIO' else 'a'} {cls.__name__}"


class EnumOf(Kind):
    def __init__(self, enum: type[CSharpEnum]) -> None:
        self.name, self.enum = _with_article(enum), enum

    def default(self) -> CSharpEnum:
        return self.enum(0)

    def check(self, value: Any) -> CSharpEnum:
        if isinstance(value, self.enum):
            return value
        if type(value := from_numpy(value)) is not int or value not in INT32_RANGE:
            raise self.refuse(value)
        return self.enum(value)


class Reference(Kind):
    """Another object of the same file, or None."""

    holds_references = True

    def __init__(self, target: "type[Serialized]") -> None:
        self.name, self.target = f"{_with_article(target)} or None", target

    def default(self) -> None:
        return None

    def check(self, value: Any) -> Any:
        if value is None or isinstance(value, self.target):
            return value
        if isinstance(definition := getattr(value, "definition", None), self.target):  # What `var` gives.
            return definition
        raise self.refuse(value)


class Inline(Kind):
    """A struct, saved inside its owner."""

    holds_structs = True

    def __init__(self, struct: "type[Struct]") -> None:
        self.name, self.struct = _with_article(struct), struct
        self.holds_references = bool(struct.reference_fields())

    def default(self) -> "Struct":
        return self.struct()

    def leaves(self) -> list[Kind]:
        return [leaf for declared in self.struct.fields().values() for leaf in declared.kind.leaves()]

    def check(self, value: Any) -> Any:
        if isinstance(value, tuple):
            return self.struct(*value)
        if not isinstance(value, self.struct):
            raise self.refuse(value)
        return value


class ListOf(Kind):
    def __init__(self, item: Kind) -> None:
        self.name, self.item = "a list", item
        self.holds_references, self.holds_structs = item.holds_references, item.holds_structs

    def default(self) -> list[Any]:
        return []

    def leaves(self) -> list[Kind]:
        return self.item.leaves()

    def check(self, value: Any) -> list[Any]:
        if not isinstance(value, (list, tuple)) and not isinstance(value := from_numpy(value), list):
            raise self.refuse(value)
        return [self.item.check(item) for item in value]
