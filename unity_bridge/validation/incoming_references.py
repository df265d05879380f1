"""Finds which objects of a few files the other files refer to."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from pyruntime.errors import BridgeError
from unity_bridge import files
from unity_bridge.project.folders import walk
from unity_bridge.project.meta import binary_guid
from unity_bridge.project.project import Project
from unity_bridge.unityyaml.errors import BinaryAssetError, root_cause
from unity_bridge.validation.discovery import ALWAYS_OURS, META, is_unity_text

# As YAML, as JSON (escaped or not) and as the query of a UI Toolkit address.
_REFERENCE = re.compile(rb"""fileID[\\"':= ]+(-?\d{1,20})(?:[\\"',&\s]|amp;)+guid[\\"':= ]+([0-9a-fA-F]{32})""")
_MAY_REFER = (*ALWAYS_OURS, META, ".json", ".shadergraph", ".shadersubgraph", ".uxml", ".uss")


def project_files(project: Project) -> Iterator[str]:
    settings = (prefix + name for prefix, names in walk([project.root / "ProjectSettings"]) for name in names)
    return chain(project.guids.files(""), settings)


def used_objects(guids: Sequence[str], paths: Iterable[str]) -> dict[str, set[int] | None]:
    """For each GUID, the fileIDs that the files at `paths` refer to. None where that could be any of them."""
    used: dict[str, set[int] | None] = {guid: set() for guid in guids}
    for path in paths:
        try:
            if not files.is_file(path) or not (path.lower().endswith(_MAY_REFER) or is_unity_text(path)):
                continue
            data = files.read_bytes(path)
        except BridgeError:
            return dict.fromkeys(guids)
        if isinstance(root_cause(data[:64]), BinaryAssetError):
            used |= {guid: None for guid in guids if binary_guid(guid) in data}
            continue
        for file_id, spelled in set(_REFERENCE.findall(data)):
            if (file_ids := used.get(spelled.decode().lower())) is not None:
                file_ids.add(int(file_id))
    return used
