"""What other files need to know of a prefab: its root, and whether it may run an asset."""

import re
from functools import cache
from pathlib import Path

from pyruntime.errors import BridgeError
from pyruntime.schema import AssetRef
from unity_bridge import files
from unity_bridge.project.components import COMPONENTS
from unity_bridge.project.hierarchy import Hierarchy, Locate, prefab_path
from unity_bridge.unityyaml import UnityFile

PREFAB_FILE_ID = b"100100000"
"""The fileID with which an instance refers to its prefab."""

_SOURCE = re.compile(PREFAB_FILE_ID + rb",\s*guid: *([0-9a-fA-F]{32})")


def root_reference(path: Path, guid: str, locate: Locate) -> AssetRef:
    """Refers to the prefab's root GameObject, as dragging the prefab into a field does."""
    file = UnityFile.load(path)
    parts = Hierarchy(locate).parts(file)
    is_old = any(entry.type_name == "Prefab" for entry in file.objects)  # Before Unity 2018.3, prefabs had no importer.
    for part in parts.values():
        if (
            part.kind == "Transform"
            and not part.father
            and (root := parts.get(part.owner))
            and root.kind == "GameObject"
        ):
            return AssetRef(guid, part.owner, 2 if is_old else 3)
    raise BridgeError(
        "the prefab's root GameObject cannot be found, as in a variant of a model or of a missing prefab",
        path=path,
        help="give AssetRef(guid, file_id), copied from a file that refers to this prefab",
    )


class PrefabSurvey:
    """Searches the text of prefabs, which spares parsing the many that are only scenery."""

    def __init__(self, locate: Locate) -> None:
        self._locate, self._search_once = locate, cache(self._search)

    def has_component(self, guid: str) -> bool:
        """Whether the prefab, or one inside it, names the script of a Flowgraph, an Animator or a Behaviour."""
        pending, seen = [guid], {guid}
        for prefab in pending:
            has_own, inner = self._search_once(prefab)
            if has_own:
                return True
            pending += inner - seen
            seen |= inner
        return False

    def _search(self, guid: str) -> tuple[bool, set[str]]:
        data = files.read_or_empty(path) if (path := prefab_path(guid, self._locate)) else b""
        return any(script.encode() in data for script in COMPONENTS), set(map(bytes.decode, _SOURCE.findall(data)))
