"""One object of an asset as a JSON object, and back."""

from itertools import islice
from typing import Any

from pyruntime.errors import BridgeError, did_you_mean
from pyruntime.running import check_keys
from pyruntime.schema import Script, Serialized, kinds
from pyruntime.schema.scripts import CS_FILE_ID, declared_classes
from unity_bridge.assets.decoding import FieldError, located
from unity_bridge.assets.modeljson.values import Values, inside, read_id, unexpected
from unity_bridge.assets.plugins import load_entry_points
from unity_bridge.assets.reader import script_of
from unity_bridge.assets.script_resolver import script_to_save
from unity_bridge.assets.writer import standard_header
from unity_bridge.project.project import Project
from unity_bridge.unityyaml import Fields, UnityFile, UnityObject
from unity_bridge.unityyaml.objects import MONO_BEHAVIOUR
from unity_bridge.unityyaml.values import RepeatedKey

_HEADER_KEYS = list(standard_header(Script(), "", 0))
_WORDS = {str: "text", int: "a number", bool: "true or false", list: "a list"}
_KEYS: dict[str, Any] = {
    "id": str,
    "class": str,
    "script": str,
    "scriptName": str,
    "name": str,
    "type": str,
    "classId": int,
    "stripped": bool,
    "header": dict | None,
    "fields": dict,
    "source": list,
}


class Objects:
    def __init__(self, project: Project | None, newline: str) -> None:
        self._project, self._newline, self._values = project, newline, Values(project)
        self._classes = _classes_by_name()

    def to_json(self, entry: Serialized, source: UnityObject) -> dict[str, Any]:
        """Describes an object. One whose script has no Python class is typed by the class that it was read as."""
        cls = self._declared_base(type(entry))
        fields, guid = source.fields, script_of(source).guid
        described: dict[str, Any] = {"id": str(source.file_id)}
        if cls:
            described["class"] = cls.script.name
        if guid != (cls.script.guid if cls else ""):
            described["script"] = guid
            if entry.script.name:
                described["scriptName"] = entry.script.name
        if (source.type_name, source.class_id) != ("MonoBehaviour", MONO_BEHAVIOUR):
            described |= {"type": source.type_name, "classId": source.class_id}
        if source.stripped:
            described["stripped"] = True
        if _has_standard_header(fields):
            usual = _header(cls, guid, fields["m_Name"])
            if fields["m_Name"]:
                described["name"] = fields["m_Name"]
            if unusual := {key: fields[key] for key in usual if fields[key] != usual[key]}:
                described["header"] = self._values.fields_to_json(None, unusual)
            fields = dict(islice(fields.items(), len(usual), None))
        else:
            described["header"] = None
        return described | {"fields": self._values.fields_to_json(cls, fields)}

    def from_json(self, described: Any) -> UnityObject:
        for key, value in check_keys(described, _KEYS, "an object").items():
            if not isinstance(value, _KEYS[key]):
                raise located(key, unexpected(_WORDS.get(_KEYS[key], "an object"), value))
        cls = inside("class", self._class, described["class"]) if "class" in described else None
        fields = inside("fields", self._values.fields_from_json, cls, described.get("fields", {}))
        if (unusual := described.get("header", {})) is not None:
            guid = described.get("script", "")
            if cls and "script" not in described:
                guid = script_to_save(cls.script, self._project).guid
            header = _header(cls, guid, described.get("name", ""))
            if unusual:
                header |= inside("header", self._values.fields_from_json, None, unusual)
            if not header.keys().isdisjoint(fields):
                raise FieldError(f"{min(header.keys() & fields.keys())} belongs in `header`", "fields")
            fields = header | fields
        elif "name" in described:
            raise FieldError("an object without a header has its name in `fields`, as m_Name", "name")
        built = UnityObject(
            inside("id", read_id, described.get("id")),
            inside("classId", kinds.INT.check, described.get("classId", MONO_BEHAVIOUR)),
            described.get("type", "MonoBehaviour"),
            fields,
            stripped=described.get("stripped", False),
        )
        if "source" not in described:
            return built
        return inside("source", self._with_source_text, built, cls, described["source"])

    def _with_source_text(self, built: UnityObject, cls: type[Serialized] | None, lines: list[Any]) -> UnityObject:
        """The object with the text that it had, except for the fields whose values have been edited since."""
        text = self._newline.join(kinds.ListOf(kinds.STRING).check(lines))
        old = UnityFile.from_bytes(text.encode(errors="backslashreplace")).objects[0]
        if any(getattr(old, name) != getattr(built, name) for name in ("file_id", "class_id", "type_name", "stripped")):
            return built
        unedited = self._values.fields_from_json(cls, self._values.fields_to_json(cls, old.fields))
        old.fields = {
            key: old.fields[key] if key in unedited and unedited[key] == value else value
            for key, value in built.fields.items()
        }
        return old

    def _declared_base(self, cls: type[Serialized]) -> type[Serialized] | None:
        bases = (base for base in cls.__mro__ if issubclass(base, Serialized))
        return next((base for base in bases if self._classes.get(base.script.name) is base), None)

    def _class(self, name: str) -> type[Serialized]:
        if name not in self._classes:
            load_entry_points()
            self._classes = _classes_by_name()
        if name not in self._classes:
            raise BridgeError(
                f"no Python class is declared as {name!r}; {did_you_mean(name, self._classes)}",
                help="import your own classes before loading (--tasks MODULE)",
            )
        return self._classes[name]


def _has_standard_header(fields: Fields) -> bool:
    keys = list(islice(fields, len(_HEADER_KEYS)))
    return keys == _HEADER_KEYS and RepeatedKey not in map(type, keys) and isinstance(fields["m_Name"], str)


def _classes_by_name() -> dict[str, type[Serialized]]:
    return {cls.script.name: cls for cls in declared_classes()}


def _header(cls: type[Serialized] | None, guid: str, name: str) -> Fields:
    file_id = cls.script.file_id if cls and cls.script.guid == guid else CS_FILE_ID
    return standard_header(Script(guid, file_id), name, cls.hide_flags if cls else 0)
