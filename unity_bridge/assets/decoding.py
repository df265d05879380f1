"""From a field's text to its typed value."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, Protocol

from pyruntime.dotnet import INT32_RANGE, INT64_RANGE
from pyruntime.errors import BridgeError
from pyruntime.schema import AssetRef, Field, Record, Serialized, kinds
from pyruntime.schema.kinds import Kind
from pyruntime.schema.records import per_class
from unity_bridge.unityyaml import Fields
from unity_bridge.unityyaml.numbers import read_double, read_float, read_int, unpack


class Resolver(Protocol):
    def resolve(self, reference: Any, expected: type[Serialized]) -> Serialized | None: ...


Decoder = Callable[[Any, Resolver], Any]


class FieldError(BridgeError):
    """Something is wrong inside a nested value. `steps` are the keys and indexes that lead to it."""

    def __init__(self, message: str, *steps: str | int, help: str | None = None) -> None:
        super().__init__(message, help=help)
        self.steps = steps


def located(step: str | int, error: BridgeError) -> FieldError:
    """The error, as seen from one key or index further out."""
    return FieldError(error.message, step, *getattr(error, "steps", ()), help=error.help)


def packed_code(kind: kinds.ListOf) -> str | None:
    """The `struct` format of an element, if Unity packs such a list into one run of hex digits."""
    codes: dict[Kind, str] = {kinds.BOOL: "?", kinds.INT: "i", kinds.LONG: "q"}
    return "i" if isinstance(kind.item, kinds.EnumOf) else codes.get(kind.item)


def fill(record: Record, raw: Fields, resolver: Resolver) -> None:
    """Sets every declared field from `raw`. One that is absent gets its default."""
    values = record.__dict__
    values["raw_as_loaded"] = raw
    for name, key, target, read, decode, declared in _decoders(type(record)):
        text = raw.get(key)
        try:
            # This loop is most of the time spent on a model, so the usual cases make as few calls as they can.
            if text is None:
                values[name] = declared.new_default()
            elif target:
                values[name] = resolver.resolve(text, target)
            elif type(text) is not str or read is None:
                values[name] = decode(text, resolver)
            else:
                values[name] = text if read is str else read(text)
        except BridgeError as error:
            raise located(key, error) from None


@per_class
def _decoders(cls: type[Record]) -> list[tuple[str, str, Any, Callable[[str], Any] | None, Decoder, Field]]:
    """For each field: the class that it refers to or what reads its text, if either applies, and its decoder."""
    return [
        (name, key, getattr(kind, "target", None), text_reader(kind), decoder(kind), cls.fields()[name])
        for name, key, kind, *_ in cls.fields().values()
    ]


@cache
def text_reader(kind: Kind) -> Callable[[str], Any] | None:
    """What reads a scalar of this kind, or None. It caches, as the same few numbers fill most files."""
    if isinstance(kind, kinds.EnumOf):
        return lru_cache(maxsize=1024)(lambda text: kind.enum(_bounded(text, INT32_RANGE)))
    if kind in _SCALAR_READERS:
        return lru_cache(maxsize=1024)(_SCALAR_READERS[kind])
    return str if kind is kinds.STRING else None


@cache
def decoder(kind: Kind) -> Decoder:
    match kind:
        case kinds.Reference(target=target):
            return lambda raw, resolver: resolver.resolve(raw, target)
        case kinds.ListOf():
            return _list_decoder(kind)
        case kinds.Inline():
            return _struct_decoder(kind)
        case kinds.EXTERNAL:
            return lambda raw, _: read_asset_ref(raw)
    read = text_reader(kind)
    return lambda raw, _: read(raw) if read and isinstance(raw, str) else _refuse(kind.name, raw)


def read_file_id(raw: Any) -> int:
    if not isinstance(raw, dict) or not isinstance(raw.get("fileID"), str):
        _refuse("a reference such as {fileID: 0}", raw)
    return read_int(raw["fileID"])


def read_asset_ref(raw: Any) -> AssetRef | None:
    """Reads a reference; None if it is null. One within the file has an empty GUID."""
    file_id = read_file_id(raw)
    return AssetRef(str(raw.get("guid", "")), file_id, read_int(str(raw.get("type", "0")))) if file_id else None


def _list_decoder(kind: kinds.ListOf) -> Decoder:
    decode_item, code = decoder(kind.item), packed_code(kind)
    target = kind.item.target if isinstance(kind.item, kinds.Reference) else None

    def decode(raw: Any, resolver: Resolver) -> list[Any]:
        if isinstance(raw, list):
            if target:
                return [resolver.resolve(item, target) for item in raw]
            return [decode_item(item, resolver) for item in raw]
        if code and isinstance(raw, str):
            return kind.check(unpack(raw, code))
        return [] if raw == "" else _refuse("a list", raw)

    return decode


def _struct_decoder(kind: kinds.Inline) -> Decoder:
    def decode(raw: Any, resolver: Resolver) -> Record:
        struct = object.__new__(kind.struct)
        fill(struct, raw if isinstance(raw, dict) else {} if raw == "" else _refuse(kind.name, raw), resolver)
        return struct

    return decode


def _bounded(text: str, bounds: range) -> int:
    if (number := read_int(text)) not in bounds:
        raise BridgeError(f"{number} is too large for its field")
    return number


def _refuse(expected: str, raw: Any) -> Any:
    found = repr(raw[:40]) if isinstance(raw, str) else "a list" if isinstance(raw, list) else "a map"
    raise BridgeError(f"expected {expected}, but found {found}")


_SCALAR_READERS: dict[Kind, Callable[[str], Any]] = {
    kinds.BOOL: lambda text: bool(read_int(text)),
    kinds.INT: lambda text: _bounded(text, INT32_RANGE),
    kinds.LONG: lambda text: _bounded(text, INT64_RANGE),
    kinds.FLOAT: read_float,
    kinds.DOUBLE: read_double,
}
