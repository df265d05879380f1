"""The versions of any Unity text file."""

from collections.abc import Sequence
from functools import cache, cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from pyruntime.errors import BridgeError, StrPath
from unity_bridge.changes.merge.order import merge_order
from unity_bridge.changes.merge.parts import Dispute, PartMerge
from unity_bridge.changes.merge.removals import Removals
from unity_bridge.changes.merge.root_order import RootOrders, with_number
from unity_bridge.changes.merge.scene_rules import SceneRules, traits_of
from unity_bridge.changes.merge.unity_text import ObjectWriter, Style, TextPart, is_stripped, joined, split_objects
from unity_bridge.changes.merge.values import Clash
from unity_bridge.changes.merge.versions import Source, Versions, changed_one
from unity_bridge.project.instances import file_id, guid, instance_file_id
from unity_bridge.structure.merging import Parts, Sides, Trait, same
from unity_bridge.unityyaml import UnityFile
from unity_bridge.unityyaml.file import wraps_references

if TYPE_CHECKING:
    from unity_bridge.changes.merge.wording import Names
    from unity_bridge.structure.rules.findings import Diagnostic
    from unity_bridge.structure.scene_names import ProjectAssets


class UnityVersions(Versions):
    def __init__(self, sources: Sequence[Source], path: StrPath | None) -> None:
        super().__init__(sources, path)
        self.style = Style._make(map(changed_one, *(Style.of(source.data) for source in sources)))
        splits: list[tuple[bytes, Parts]] = []
        for source in sources:
            with source.blamed():
                splits.append(self._split(source.data, splits[0][1] if splits else None))
        self._directives = changed_one(*(directives for directives, _ in splits))
        self.texts = Sides(*(parts for _, parts in splits))
        """The objects as the files spell them."""
        self._root_orders: RootOrders | None = None
        self._removals = Removals(path)
        self.lift()

    def lift(self) -> None:
        self.rules = SceneRules(self._removals)
        if any(b" m_RootOrder" in source.data for source in self.sources):
            self._root_orders = RootOrders(self.texts)
        self.sides = self.texts
        self.tell_new_parts_apart()
        self.texts = self.sides
        if self._root_orders:
            self._root_orders.renumber(self.new_ids)

    def ids_to_change(self) -> tuple[dict[str, str], dict[str, str]]:
        """In a prefab, a stripped object's fileID follows from that of its instance."""
        changes = super().ids_to_change()
        for ids, side in zip(changes, self.sides[1:], strict=True):
            for id, part in side.items() if ids else ():
                if is_stripped(part) and (instance := next(iter(part.targets(Trait.PARENT)), "")) in ids:
                    source = file_id(part.fields.get("m_CorrespondingSourceObject"))
                    if int(id) == instance_file_id(source, int(instance)):
                        ids[id] = str(instance_file_id(source, int(ids[instance])))
        return changes

    def render(self, parts: Parts, *, ours_win: bool = True) -> bytes:
        numbers = self._root_orders.numbers(parts, ours_win=ours_win)[0] if self._root_orders else {}
        parts = self.rules.lower(parts)
        writer = ObjectWriter(self.style.newline, cache(lambda: wraps_references(self.sources[1].data)))
        texts = {}
        for id in self._in_file_order(parts):
            part = parts[id]
            text = part.text or writer.text(part, [side.get(id) for side in self.texts])
            texts[id] = part.kind, with_number(text, numbers[id]) if id in numbers else text
        return joined(self._directives, texts, self.style)

    def check(self, merge: PartMerge) -> list[Dispute]:
        """The merge itself keeps links and the hierarchy sound, so the validator is needed for little else."""
        found = super().check(merge) if self._has_component_that_may_throw(merge) else []
        found += self._removals.new_uses(merge)
        roots = len(_roots(merge.merged, merge.touched))
        if roots > max(1, *(len(_roots(side, merge.touched)) for side in self.sides[1:])) and self._is_prefab:
            found.append(Dispute("error", "", "roots", "each side gives the prefab another top object"))
        return found

    def order_disputes(self, parts: Parts) -> list[Dispute]:
        parents = self._root_orders.numbers(parts, ours_win=True)[1] if self._root_orders else {}
        clashes = {
            id: Clash(("the children",), Trait.NONE, orders[0], orders[1], orders[2], "order")
            for id, orders in parents.items()
        }
        return [Dispute("field", id, clash=clash) for id, clash in clashes.items()]

    def errors(self, data: bytes) -> "list[Diagnostic]":
        from unity_bridge.changes.merge.checks import errors_in

        return errors_in(data, UnityFile.from_bytes(data))

    def names(self, version: int, assets: "ProjectAssets") -> "Names":
        from unity_bridge.changes.merge.wording import ObjectNames

        return ObjectNames(self.sides[version], assets)

    def _split(self, data: bytes, base: Parts | None) -> tuple[bytes, Parts]:
        try:
            directives, parts = split_objects(data, self.style.newline, traits_of)
            for id, part in parts.items():
                assert isinstance(part, TextPart)
                if not part.kind or (base is not None and not same(base.get(id), part)):
                    _ = part.body  # Damage that a side brings in must not pass for an edit.
        except BridgeError:
            UnityFile.from_bytes(data)  # For its error, which has the line and the cause.
            raise
        return directives, parts

    def _in_file_order(self, parts: Parts) -> list[str]:
        if self._is_sorted:
            return sorted(parts, key=int)
        order = merge_order([*self.texts.base], [*self.texts.ours], [*self.texts.theirs], parts, ours_win=True)
        return list(dict.fromkeys([*order.items, *parts]))

    @cached_property
    def _is_sorted(self) -> bool:
        """Unity sorts a scene's objects by fileID, but for `SceneRoots`, whose fileID is the highest anyway."""
        sides = zip(self.texts[1:], self.new_ids[1:], strict=True)
        orders = ([int(id) for id in side if id not in ids.values()] for side, ids in sides)
        return all(first < second for order in orders for first, second in pairwise(order))

    @cached_property
    def _is_prefab(self) -> bool:
        is_scene = any(b"\nRenderSettings:" in each.data or b"\nSceneRoots:" in each.data for each in self.sources)
        is_named_scene = str(self.path).lower().endswith(".unity")
        return not (is_scene or is_named_scene) and len(_roots(self.sides.base, self.sides.base)) == 1

    def _has_component_that_may_throw(self, merge: PartMerge) -> bool:
        scripts = [part for part in merge.merged.values() if part.kind == "114 MonoBehaviour"]
        if not scripts:
            return False
        from unity_bridge.project.components import COMPONENTS, why_it_throws

        guids = [each.encode() for each in COMPONENTS if any(each.encode() in side.data for side in self.sources)]
        suspects = (part for part in scripts if guids and (not part.text or any(each in part.text for each in guids)))
        kinds = ((COMPONENTS.get(guid(part.fields.get("m_Script"))), part.fields) for part in suspects)
        return any(kind and why_it_throws(kind, fields) for kind, fields in kinds)


def _roots(parts: Parts, among: Sequence[str] | Parts) -> list[str]:
    placed = (id for id in among if id in parts and parts[id].traits.keys() & {"m_Father", "m_TransformParent"})
    return [id for id in placed if not parts[id].targets(Trait.PARENT) and parts[id].kind != "1001 Prefab"]
