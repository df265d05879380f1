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
    """A copy of each element's source, and all the new objects. They still refer to what belongs to the `others`."""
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
    """The list to which a copy of the element belongs. A variable has none, as its name would be taken."""
    records = (record for entry in asset.owned_objects() for record in with_structs(entry))
    for record in records if element.kind != "variable" else ():
        for declared in record.reference_fields():
            held = getattr(record, declared.name)
            if not declared.back and isinstance(held, list) and any(each is element.source for each in held):
                return held
    raise refusal("duplicate", element)
