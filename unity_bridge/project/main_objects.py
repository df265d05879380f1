"""What Unity refers to when a file is dropped on a field."""

from pyruntime.errors import BridgeError
from pyruntime.schema import AssetRef
from pyruntime.schema.asset import MAIN_FILE_ID
from unity_bridge.project.project import Project
from unity_bridge.unityyaml import UnityFile

_AUDIO = (".wav", ".ogg", ".mp3", ".aif", ".aiff", ".flac")
_AUDIO_CLIP_ID = 8300000
_SAVED_BY_UNITY = (".asset", ".playable", ".mat", ".anim", ".controller")
_TYPE_IMPORTED, _TYPE_SAVED = 3, 2

USUAL_ENDINGS = (".prefab", ".playable", *_AUDIO)


def main_object(path: str, project: Project | None) -> AssetRef:
    """A reference to the main object of the file at an asset path. Raises if only Unity's importer knows that."""
    if project is None:
        raise BridgeError(f"the file {path!r} can be found only in a project")
    file = project.locate(path)
    if file.suffix == ".prefab":
        return project.prefab(path)
    if project.asset_path(file) != path or not (guid := project.guid_of(path)):
        raise BridgeError(f"the project has no {path!r}, or it has no .meta", help="give the path from Assets/ on")
    if file.suffix.lower() in _AUDIO:
        return AssetRef(guid, _AUDIO_CLIP_ID, _TYPE_IMPORTED, path)
    file_ids = [entry.file_id for entry in UnityFile.load(file).objects] if file.suffix in _SAVED_BY_UNITY else []
    if MAIN_FILE_ID not in file_ids and len(file_ids) != 1:
        raise BridgeError(f"cannot tell which object of {path!r} is meant", help="assign this one in Unity")
    return AssetRef(guid, MAIN_FILE_ID if MAIN_FILE_ID in file_ids else file_ids[0], _TYPE_SAVED, path)
