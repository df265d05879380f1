"""A scene or prefab with every field as Unity would load it: overrides reach into lists and structs."""

import re
from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import Any

from pyruntime.errors import LimitError
from unity_bridge.project.hierarchy import MAX_OBJECTS, Hierarchy, ScenePart
from unity_bridge.project.instances import file_id, mappings
from unity_bridge.unityyaml import Fields, UnityFile
from unity_bridge.unityyaml.values import with_file_ids

_STEP = re.compile(r"Array\.data\[(\d+)\]|managedReferences\[(-?\d+)\]|(Array\.size|[^.]+)")


class Expansion(Hierarchy):
    def in_order(self, file: UnityFile) -> Iterator[tuple[int, ScenePart, int]]:
        """Each part, with its fileID and the GameObject above its own.

        A GameObject comes after its parent and its earlier siblings, and is followed by its components, in their order.
        """
        parts = self.parts(file)
        owned: dict[int, list[int]] = {}
        below: dict[int, list[int]] = {}
        for key, part in parts.items():
            owned.setdefault(part.owner, []).append(key)
            if part.kind == "Transform" and part.owner in parts:
                below.setdefault(part.father, []).append(key)
        roots = next((entry.fields.get("m_Roots") for entry in file.objects if entry.type_name == "SceneRoots"), None)
        pending = [(transform, 0) for transform in reversed(_ordered(below.pop(0, []), roots))]
        while pending:
            transform, parent = pending.pop()
            owner = parts[transform].owner
            listed = [item.get("component") for item in mappings(parts[owner].fields.get("m_Component"))]
            for key in dict.fromkeys([owner, transform, *_ordered(owned[owner], listed)]):
                yield key, parts[key], parent
            children = _ordered(below.pop(transform, []), parts[transform].fields.get("m_Children"))
            pending += [(child, owner) for child in reversed(children)]

    def _overridden(self, fields: Fields, overrides: Fields, here: Callable[[int], int]) -> Fields:
        changed: Fields = with_file_ids(fields, lambda old: str(here(file_id({"fileID": old}))))
        for path in sorted(overrides, key=lambda path: (path.count("."), not path.endswith(".size"))):
            _override(changed, path, overrides[path])
        return changed


def _ordered(keys: list[int], references: Any) -> list[int]:
    """Sorts fileIDs in the order of the references. Those that a prefab instance added come last."""
    ranks = {file_id(reference): rank for rank, reference in enumerate(mappings(references))}
    return sorted(keys, key=lambda key: ranks.get(key, len(ranks)))


def _override(fields: Fields, path: str, value: Any) -> None:
    """Applies one override by its property path. Like Unity, it ignores a path that leads nowhere."""
    holder: Any = {"": fields}
    key: Any = ""
    for index, managed, name in _STEP.findall(path):
        inner = holder[key] if isinstance(holder, list) else holder.get(key)
        if managed:
            entry = holder, key = _managed_entry(fields, managed), "data"
            if path.endswith("]") and path.count("[") == 1:  # The value names the entry's class.
                assembly, _, full_name = str(value).partition(" ")
                entry[0]["type"] = {"class": full_name, "ns": "", "asm": assembly}
                return
        elif not index and name != "Array.size":
            holder[key] = inner if isinstance(inner, dict) else {}
            holder, key = holder[key], name
        elif not isinstance(inner, list):  # How wide packed numbers are is known only to the C#.
            holder[key] = inner if isinstance(inner, dict) else {"packed": inner or ""}
            holder, key = holder[key], index or "size"
        elif not index:
            _resize(inner, value)
            return
        elif int(index) < len(inner):
            holder, key = inner, int(index)
        else:
            return
    old = holder[key] if isinstance(holder, list) else holder.get(key)
    holder[key] = {"rid": value} if isinstance(old, dict) and "rid" in old else value


def _resize(items: list[Any], size: Any) -> None:
    """Resizes a list as Unity does: new items repeat the last."""
    wanted = int(size) if str(size).isdecimal() else len(items)
    if wanted > MAX_OBJECTS:
        raise LimitError(f"an override makes a list longer than the limit of {MAX_OBJECTS:,} items")
    items[:] = [*items[:wanted], *(deepcopy(items[-1] if items else "") for _ in range(wanted - len(items)))]


def _managed_entry(fields: Fields, rid: str) -> Fields:
    block = fields["references"] = block if isinstance(block := fields.get("references"), dict) else {}
    entries = block["RefIds"] = mappings(block.get("RefIds"))
    if not any(entry.get("rid") == rid for entry in entries):
        entries.append({"rid": rid})
    found: Fields = next(entry for entry in entries if entry.get("rid") == rid)
    return found
