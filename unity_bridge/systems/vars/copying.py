"""Copies elements of an asset object by object, so that fields which no class declares are copied too."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from pyruntime.schema import Asset, Record, Serialized, links
from pyruntime.schema.copies import relinked
from pyruntime.schema.records import shallow_copy, with_structs
from unity_bridge.structure.edits import refusal
from unity_bridge.structure.elements import Element


def copy_elements(
    elements: Sequence[Element], others: Iterable[Element]
) -> tuple[list[Record], Collection[Serialized]]:
    """Returns a copy of each element's source, and all new objects. Objects of the `others` are not copied."""
    shared = {part for each in others for part in (each.source, *each.parts) if isinstance(part, Serialized)}
    originals: list[Record] = [element.source for element in elements]
    copies = {entry: shallow_copy(entry) for entry in originals if isinstance(entry, Serialized)}
    for record in originals:  # It grows as what they own is found.
        for declared, target in links(record):
            if not (declared.back or target.external_ref or target in shared or target in copies):
                copies[target] = shallow_copy(target)
                originals.append(target)
    tops = [copies[top] if isinstance(top, Serialized) else shallow_copy(top) for top in originals[: len(elements)]]
    for copy in copies.values():
        copy.file_id = copy.line = None
    for record in [*copies.values(), *(top for top in tops if not isinstance(top, Serialized))]:
        relinked(record, lambda target: copies.get(target, target))
    return tops, set(copies.values())


def list_holding(asset: Asset, element: Element) -> list[Any]:
    """Returns the list that holds the element. It refuses a variable, whose copy would have the same name."""
    records = (record for entry in asset.owned_objects() for record in with_structs(entry))
    for record in records if element.kind != "variable" else ():
        for declared in record.reference_fields():
            held = getattr(record, declared.name)
            if not declared.back and isinstance(held, list) and any(each is element.source for each in held):
                return held
    raise refusal("duplicate", element)
