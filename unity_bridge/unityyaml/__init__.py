"""Unity's text files as objects whose fields are text. Lossless, and knows no script."""

from unity_bridge.unityyaml.errors import BinaryAssetError, DuplicateFileIdError, MergeConflictError
from unity_bridge.unityyaml.file import UnityFile
from unity_bridge.unityyaml.objects import UnityObject
from unity_bridge.unityyaml.values import FieldPath, Fields, all_values, path_text, references

__all__ = [
    "BinaryAssetError",
    "DuplicateFileIdError",
    "FieldPath",
    "Fields",
    "MergeConflictError",
    "UnityFile",
    "UnityObject",
    "all_values",
    "path_text",
    "references",
]
