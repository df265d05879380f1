"""Tells the behaviour assets among a project's files from the rest, also when a file is damaged."""

import re

from pyruntime import ASSET_SYSTEMS
from pyruntime.errors import BridgeError, StrPath
from unity_bridge import files
from unity_bridge.assets.formats import has_variables, looks_like_json
from unity_bridge.assets.origin import Model
from unity_bridge.assets.reader import NotAModelError
from unity_bridge.project.meta import binary_guid
from unity_bridge.project.project import Project
from unity_bridge.storage.io import from_bytes
from unity_bridge.unityyaml.errors import RESTORE, root_cause
from unity_bridge.validation.discovery import may_be_our_json

# An object of the engine's own, a settings file's MonoBehaviour, or an asset's main object as far as its script.
_MAIN_OBJECT = re.compile(rb"--- !u!(?:(?!114 )\d+ &|114 &(?:\d\d?\s|11400000\s(?s:.*?)m_Script: \{[^}]*\}))")
_FILE_ID = re.compile(rb"--- !u!\d+ &(-?\d{1,20})")
_LOCAL_REFERENCE = re.compile(rb"\{fileID: ([1-9]\d{0,19})\}\r?\n")


def may_be_behaviour(data: bytes) -> bool:
    """False only if an `.asset` with these bytes is certain to be something else."""
    if b"\0" in data[:64] and not data.startswith((b"\xff\xfe", b"\xfe\xff")):
        is_wiped = not data[:64].strip(b"\0")  # As a crash leaves a file. A binary asset has a header.
        return is_wiped or any(binary_guid(guid) in data for guid in ASSET_SYSTEMS.values())
    if looks_like_json(data):
        return may_be_our_json(data)
    has_a_systems_script = any(guid.encode() in data for guid in ASSET_SYSTEMS.values())
    return has_a_systems_script or has_variables(data) or not _MAIN_OBJECT.search(data)


def load_if_model(path: StrPath, project: Project | None = None) -> Model | None:
    """The model in a file, or None if it is certain to hold none. Raises if it is damaged, and may have held one."""
    return model_in(files.read_bytes(path), path, project)


def model_in(data: bytes, path: StrPath, project: Project | None = None) -> Model | None:
    """As `load_if_model`, for a file that has been read."""
    if str(path).lower().endswith(".asset") and not may_be_behaviour(data):
        return None
    try:
        model = from_bytes(data, path, project)
    except NotAModelError:
        if _FILE_ID.search(data) and not _MAIN_OBJECT.search(data) and str(path).lower().endswith(".asset"):
            raise _cut_short("it has no main object", data, path) from None
        return None
    if file_id := _object_past_the_end(data):
        raise _cut_short(f"it lacks the object &{file_id} that it refers to", data, path)
    return model


def looks_whole(data: bytes) -> bool:
    """Whether an `.asset` shows no sign of a cut or a conflict. This is much quicker than reading it."""
    has_an_end = data.endswith(b"\n") and _MAIN_OBJECT.search(data) is not None
    return has_an_end and not _object_past_the_end(data) and not (b"<<<<<<<" in data and root_cause(data))


def _object_past_the_end(data: bytes) -> int | None:
    """A fileID that is referred to and would come after the last object, since Unity writes them in order."""
    last, wanted = (max(map(int, each.findall(data)), default=None) for each in (_FILE_ID, _LOCAL_REFERENCE))
    return wanted if last and wanted and wanted > last else None


def _cut_short(detail: str, data: bytes, path: StrPath) -> BridgeError:
    return BridgeError(f"the file seems to be truncated: {detail}", path=path, line=data.count(b"\n"), help=RESTORE)
