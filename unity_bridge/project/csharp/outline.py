"""The fields and methods that a script's class certainly lacks."""

import re
from functools import cached_property
from typing import Self

from unity_bridge.project.csharp.scripts import Scripts
from unity_bridge.project.csharp.syntax import Declaration, read_source
from unity_bridge.project.instances import HEADER

_ENGINE_BASES = ("MonoBehaviour", "ScriptableObject", "StateMachineBehaviour")
# What those classes have that a UnityEvent can call.
_ENGINE_METHODS = re.compile(
    r"set_(enabled|name|tag|hideFlags|useGUILayout|runInEditMode)|SendMessage(Upwards)?|BroadcastMessage|SetDirty"
    r"|(Cancel)?Invoke(Repeating)?|(Start|Stop)Coroutine|StopAllCoroutines|OnState(Machine)?(Enter|Exit|Update|Move|IK)"
)
_ENGINE_FIELDS = frozenset({*HEADER, "serializedVersion", "references"})


class ClassOutline:
    def __init__(self, parts: list[Declaration]) -> None:
        """`parts` are those of the class and then of its bases."""
        self.name, self._parts = parts[0].short_name, parts
        members = [member for part in parts for member in part.members]
        self._fields = _ENGINE_FIELDS.union(*((member.name, *member.former_names) for member in members))

    @classmethod
    def of(cls, scripts: Scripts, guid: str) -> Self | None:
        """None unless the project has the source of the class and of all its bases, up to the engine's."""
        if not (declaration := scripts.by_guid(guid)):
            return None
        lineage = scripts.lineage(declaration)
        return cls(lineage.parts()) if lineage.foreign_base.removeprefix("UnityEngine.") in _ENGINE_BASES else None

    def lacks_field(self, key: str) -> bool:
        return key not in self._fields and not self._may_hide(key.removeprefix("<").partition(">")[0])

    def lacks_method(self, name: str, parameters: int | None = None) -> bool:
        """With `parameters`, only a method that takes so many counts."""
        if _ENGINE_METHODS.fullmatch(name) or self._may_hide(name):
            return False
        if name.startswith("set_") and re.search(rf"\b{re.escape(name[4:])}\b", self._source):
            return False  # Properties are not parsed, so any use of the name counts.
        counts = {len(method.parameters) for part in self._parts for method in part.methods if method.name == name}
        return not counts if parameters is None else parameters not in counts

    def _may_hide(self, name: str) -> bool:
        """Whether the name may be declared where the parser does not see it: in another `#if` branch, or an error."""
        return self._is_partly_parsed and re.search(rf"\b{re.escape(name)}\b", self._source) is not None

    @cached_property
    def _is_partly_parsed(self) -> bool:
        return any(part.is_broken for part in self._parts) or re.search(r"(?m)^\s*#\s*if", self._source) is not None

    @cached_property
    def _source(self) -> str:
        paths = dict.fromkeys(part.path for part in self._parts)
        return "\n".join(read_source(path) for path in paths)
