"""The versions of a system's own JSON."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pyruntime.errors import BridgeError, StrPath
from pyruntime.schema import Asset
from unity_bridge.assets.jsontext import parse_json
from unity_bridge.assets.jsontext.editing import json_bytes
from unity_bridge.changes.merge.checks import errors_in
from unity_bridge.changes.merge.versions import Source, Versions
from unity_bridge.storage.io import from_bytes
from unity_bridge.structure.merging import Parts, Sides
from unity_bridge.structure.rules.findings import Diagnostic
from unity_bridge.systems import system_of

if TYPE_CHECKING:
    from unity_bridge.changes.merge.wording import Names
    from unity_bridge.structure.scene_names import ProjectAssets


class JsonVersions(Versions):
    def __init__(self, sources: Sequence[Source], path: StrPath | None) -> None:
        super().__init__(sources, path)
        self._models, lifted = [], list[Parts]()
        for source in sources:
            with source.blamed():
                model = from_bytes(source.data)
                if isinstance(model, Asset) or not (make_rules := system_of(model).merge_rules):
                    raise BridgeError("this JSON is an export of an asset", help="merge the asset, and export it again")
                self.rules = make_rules()
                self._models.append(model)
                lifted.append(self.rules.lift({}, model, lifted[0] if lifted else None))
        self.sides = Sides(*lifted)
        self._layout = parse_json(sources[1].data)
        self.tell_new_parts_apart()

    def render(self, parts: Parts, *, ours_win: bool = True) -> bytes:
        (file,) = self.rules.lower(parts).values()
        return json_bytes(file.fields["json"], self._layout)

    def errors(self, data: bytes) -> list[Diagnostic]:
        try:
            return errors_in(data, model=from_bytes(data))
        except BridgeError as error:
            return errors_in(data, error=error)

    def names(self, version: int, assets: "ProjectAssets") -> "Names":
        from unity_bridge.changes.merge.wording import ElementNames

        return ElementNames(self._models[version], self.sides[version], self.new_ids[version], assets)
