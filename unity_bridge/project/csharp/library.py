"""What is known of the types and constants that scripts take from .NET, the engine and Behaviour Vars."""

import math
from typing import Any

from pyruntime.dotnet import INT32_RANGE
from pyruntime.schema import AssetRef, Color, Double, Long, Rect, Vector2, Vector3
from pyruntime.vars import Operand, Operation, ValueType

_ENUMS = (ValueType, Operation, Operand)
_ENGINE_OBJECTS = """
    AnimationClip AudioClip AudioSource Behaviour Camera Component Font GameObject Material Mesh MonoBehaviour Object
    ParticleSystem Rigidbody Rigidbody2D RuntimeAnimatorController ScriptableObject Shader Sprite TextAsset Texture
    Texture2D TimelineAsset Transform
"""

LIBRARY_TYPES: dict[str, Any] = {
    "bool": bool,
    "int": int,
    "long": Long,
    "float": float,
    "double": Double,
    "string": str,
    **{known.__name__: known for known in (Vector2, Vector3, Color, Rect, *_ENUMS)},
    **dict.fromkeys(_ENGINE_OBJECTS.split(), AssetRef | None),
}
"""The annotation for a field of each type."""

LIBRARY_CONSTANTS: dict[str, Any] = {
    **{f"{enum.__name__}.{member.label}": member for enum in _ENUMS for member in enum},
    "string.Empty": "",
    "int.MinValue": INT32_RANGE[0],
    "int.MaxValue": INT32_RANGE[-1],
    "float.MaxValue": 3.4028235e38,
    "float.PositiveInfinity": math.inf,
    "Mathf.Infinity": math.inf,
    "Mathf.PI": math.pi,
    "Vector2.zero": (0, 0),
    "Vector2.one": (1, 1),
    "Vector2.up": (0, 1),
    "Vector2.right": (1, 0),
    "Vector3.zero": (0, 0, 0),
    "Vector3.one": (1, 1, 1),
    "Vector3.up": (0, 1, 0),
    "Vector3.right": (1, 0, 0),
    "Vector3.forward": (0, 0, 1),
    "Color.black": (0, 0, 0, 1),
    "Color.white": (1, 1, 1, 1),
    "Color.red": (1, 0, 0, 1),
    "Color.green": (0, 1, 0, 1),
    "Color.blue": (0, 0, 1, 1),
}
