"""The fields and methods that a script's class certainly lacks."""

import re
from functools import cached_property
from typing import Self

from unity_bridge.project.csharp.scripts import Lineage, Scripts
from unity_bridge.project.csharp.syntax import read_source
from unity_bridge.project.instances import HEADER

_ENGINE_BASES = ("MonoBehaviour", "ScriptableObject", "StateMachineBehaviour")
# What those classes have that a UnityEvent can call.
_ENGINE_METHODS = re.compile(
    r"set_(enabled|name|tag|hideFlags|useGUILayout|runInEditMode)|SendMessage(Upwards)?|BroadcastMessage|SetDirty"
    r"|(Cancel)?Invoke(Repeating)?|(Start|Stop)Coroutine|StopAllCoroutines|OnState(Machine)?(Enter|Exit|Update|Move|IK)"
)
_ENGINE_FIELDS = frozenset({*HEADER, "serializedVersion", "references"})


class ClassOutline:
    def __init__(self, lineage: Lineage) -> None:
        self._parts, self._root = lineage.parts(), lineage.root
        self.name = self._parts[0].short_name
        members = [member for part in self._parts for member in part.members]
        inherited = [field.key for field in self._root.fields().values()] if self._root else []
        self._fields = _ENGINE_FIELDS.union(inherited, *((member.name, *member.former_names) for member in members))

    @classmethod
    def of(cls, scripts: Scripts, guid: str) -> Self | None:
        """None unless the project has the source of the class and its bases, up to the engine's or a system's."""
        if not (declaration := scripts.by_guid(guid)):
            return None
        lineage = scripts.lineage(declaration)
        is_known = lineage.root or lineage.foreign_base.removeprefix("UnityEngine.") in _ENGINE_BASES
        return cls(lineage) if is_known else None

    def lacks_field(self, key: str) -> bool:
        return key not in self._fields and not self._may_hide(key.removeprefix("<").partition(">")[0])

    def lacks_method(self, name: str, parameters: int | None = None) -> bool:
        """With `parameters`, only a method that takes so many counts. The methods of a system's class are not known."""
        if self._root or _ENGINE_METHODS.fullmatch(name) or self._may_hide(name):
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
