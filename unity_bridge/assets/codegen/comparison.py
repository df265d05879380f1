"""Compares an asset with the one that a script builds, field by field, and assigns what the builder left different."""

from collections.abc import Callable, Iterator
from typing import Any

from pyruntime.errors import BridgeError
from pyruntime.schema import Asset, Field, Record, Serialized, Struct
from unity_bridge.assets.codegen.source import Source

IsCompared = Callable[[Record, Field], bool]


def make_equal(source: Source, asset: Asset, is_compared: IsCompared) -> None:
    """Adds the assignments after which the script's asset equals this one. Raises if assignments cannot do that."""
    if assignments := [f"{at} = {source.literal(value)}" for at, value in _differences(source, asset, is_compared)]:
        source.paragraph("# Where the asset differs from what the builder makes.", *assignments)
        for place, _ in _differences(source, asset, is_compared):
            raise BridgeError(f"the value of {place}")


def _differences(source: Source, asset: Asset, is_compared: IsCompared) -> Iterator[tuple[str, Any]]:
    """Each place in the script's asset that differs, with the value that it should have. Names every object."""
    rebuilt = source.run()[source.names[asset]]
    if type(rebuilt) is not type(asset):
        raise BridgeError(f"its class, {type(asset).__name__}", line=asset.line)
    counterparts: dict[Serialized, Serialized] = {asset: rebuilt}
    taken = {rebuilt}
    pairs: list[tuple[Record, Record, str]] = [(asset, rebuilt, source.names[asset])]
    values: list[tuple[str, Any, Any]] = []
    for old, new, place in pairs:
        if isinstance(old, Serialized) and isinstance(new, Serialized):
            place = source.names.setdefault(old, place)
            values.append((f"{place}.name", old.name, new.name))
        for declared in (declared for declared in old.fields().values() if is_compared(old, declared)):
            at, wanted, made = f"{place}.{declared.name}", getattr(old, declared.name), getattr(new, declared.name)
            items = [(at, wanted, made)]
            if isinstance(wanted, list) and len(wanted) == len(made):
                items = [(f"{at}[{index}]", *both) for index, both in enumerate(zip(wanted, made, strict=True))]
            for at, one, other in items:
                if isinstance(one, Struct) and (one.reference_fields() or isinstance(wanted, list)):
                    pairs.append((one, other, at))
                    continue
                values.append((at, one, other))
                is_new = isinstance(one, Serialized) and not declared.back and one not in counterparts
                if is_new and type(other) is type(one) and other not in taken:
                    counterparts[one] = other
                    taken.add(other)
                    pairs.append((one, other, at))
    for place, one, other in values:
        if not (counterparts.get(one, one) is other if isinstance(one, Serialized) else repr(one) == repr(other)):
            yield place, one
