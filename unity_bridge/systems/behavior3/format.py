"""The Behavior3 editor's JSON: a tree export, a project, a `.b3` file or a node export."""

from pathlib import Path

from pyruntime.behavior3 import Behavior3Model, BehaviorTree, Document
from pyruntime.behavior3.dumping import project_file, refuse_lost_settings
from pyruntime.behavior3.shapes import ShapeError, check_shape, is_behavior3
from pyruntime.errors import BridgeError, StrPath
from unity_bridge.assets.formats import Format
from unity_bridge.assets.jsontext import JsonDocument
from unity_bridge.assets.jsontext.editing import json_bytes
from unity_bridge.assets.origin import Model, origin_of


def read(document: JsonDocument) -> Model:
    model = Document(document.data)
    try:
        check_shape(model)
    except ShapeError as error:
        raise error.at(document.path, document.locate(*error.where)[0]) from None
    return model


def write(model: Model, path: StrPath, lossy: bool, old: Model | None = None) -> bytes:
    """A loaded file keeps its shape. A tree made in Python becomes a tree export, or a project if `path` is a `.b3`."""
    if not isinstance(model, Behavior3Model):
        raise BridgeError(f"a {type(model).__name__} cannot be saved as a Behavior3 file")
    if isinstance(model, BehaviorTree) and not lossy:
        refuse_lost_settings(model)
    document = model.as_document()
    if isinstance(model, BehaviorTree) and Path(path).suffix.lower() == ".b3":
        document = Document(project_file(document.data, Path(path).stem))
    check_shape(document)
    if isinstance(old, Document):
        from unity_bridge.systems.behavior3.replacing import data_over

        json_bytes(document.data)  # For its errors.
        return json_bytes(data_over(document, old), origin_of(old).document)
    return json_bytes(document.data, origin_of(model).document)


FORMAT = Format(is_behavior3, read, write)
