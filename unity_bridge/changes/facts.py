"""What a designer would say about a model, one statement at a time."""

from collections.abc import Iterator, Mapping, Sequence, Sized
from typing import Any, NamedTuple

from pyruntime.schema import Serialized, added_fields
from pyruntime.vars import Condition, ILayer
from pyruntime.vars.model import SLOTS
from unity_bridge.structure.wording import variable_text
from unity_bridge.views.parts import field_texts

Thing = Serialized | str | None
"""An object, or the id of an item."""


class Fact(NamedTuple):
    """With no `aspect`, it says what the thing is, which is all that is told of a thing that was added or removed."""

    about: Thing
    subject: str
    text: str
    aspect: str = ""
    verb: str = ""
    covers: Sequence[tuple[Thing, str]] = ()
    """The objects, each with its keys between spaces, that need no line of their own once this fact has one."""
    things: Sequence[Thing] | None = None
    """If given, the fact is the same while these are, whatever they are called."""
    is_order: bool = False
    """Whether only the order of `things` counts, and not which have come or gone."""
    is_cosmetic: bool = False
    """Whether that order means so little that it is not spelt out, and a re-created thing has no place in it."""
    sibling_position: str = ""
    """Where among its siblings the thing is, which is told if it was added or removed."""


def id_of(thing: Thing) -> str:
    return thing if isinstance(thing, str) else str(thing.file_id if thing else 0)


def own_keys(entry: Serialized | None, base: type[Serialized]) -> str:
    """The keys that an object's class adds to `base`. For an unknown script, those that its wording shows."""
    if entry and entry.unknown:
        return " ".join(field_texts(entry, base))
    return " ".join(field.key for field in added_fields(type(entry), base)) if entry else ""


def script_key(entry: Serialized | None) -> str:
    """The key of the script, if the object's wording tells which it is. An unknown one has only a title."""
    return "" if entry and entry.unknown else "m_Script"


def order(
    about: Thing, subject: str, what: str, labels: Mapping[Any, str], covers: Sequence[tuple[Thing, str]]
) -> Fact:
    return Fact(about, subject, ", ".join(labels.values()), f"the order of {what}", "", covers, list(labels), True)


def places(labels: Mapping[Any, str]) -> dict[Any, str]:
    """Where each of several siblings stands, as words to go after its name."""
    after = [f", after {label}" for label in labels.values()]
    return dict(zip(labels, [", first" * (len(labels) > 1), *after], strict=False))


def turn(number: int, siblings: Sized) -> str:
    """The sibling_position of a thing whose siblings have no short names. `number` counts from 1."""
    return f", number {number} of {len(siblings)}" if len(siblings) > 1 else ""


def condition_covers(conditions: Sequence[Condition | None]) -> list[tuple[Thing, str]]:
    return [(condition, own_keys(condition, Serialized)) for condition in conditions]


def variable_facts(layer: ILayer) -> Iterator[Fact]:
    values = [value for value in layer.values if value]
    for value in values:
        slot = value.fields()[SLOTS[value.type]].key if value.type in SLOTS else ""
        yield Fact(value, f"variable {value.name}", variable_text(value), covers=[(value, f"type {slot}")])
        yield Fact(value, "variable", value.name, "the name", covers=[(value, "m_Name")])
    yield order(layer, layer.name, "variables", {value: value.name for value in values}, [(layer, "values")])
