"""The model JSON, for every system that is stored in a Unity asset."""

import json
from importlib import import_module
from typing import Any

from pyruntime import ASSET_SYSTEMS
from pyruntime.allocation import collector_paused
from pyruntime.errors import BridgeError, StrPath, did_you_mean
from pyruntime.running import check_keys
from pyruntime.schema import Asset
from unity_bridge.assets.decoding import FieldError
from unity_bridge.assets.jsontext import JsonDocument
from unity_bridge.assets.modeljson.layout import Layout
from unity_bridge.assets.modeljson.objects import Objects
from unity_bridge.assets.modeljson.values import inside
from unity_bridge.assets.origin import Model
from unity_bridge.assets.reader import read_asset
from unity_bridge.assets.replacing.objects import replacement
from unity_bridge.assets.writer import write_asset
from unity_bridge.project.project import Project
from unity_bridge.systems import system_of
from unity_bridge.unityyaml import UnityFile, UnityObject, path_text

FORMAT = "unity-bridge"
VERSION = 1

_LAYOUT_KEYS = dict(zip(("newline", "bom", "preamble", "finalNewline", "wrap", "sorted"), Layout._fields, strict=True))
_dumps = json.JSONEncoder(ensure_ascii=False).encode


def recognises(data: object) -> bool:
    return isinstance(data, dict) and data.get("format") == FORMAT


@collector_paused()
def write(model: Model, path: StrPath, lossy: bool, old: Model | None = None) -> bytes:
    if not isinstance(model, Asset):
        raise BridgeError(f"a {type(model).__name__} is not a Unity asset, so it has no model JSON")
    project = Project.find(model.path) or Project.find(path)
    if isinstance(old, Asset) and (replaced := replacement(model, old, project, system_of(model).editor_state)):
        names = {entry.script.guid: entry.script.name for entry in (*old.stored, *model.objects())}
        model = read_asset(UnityFile.from_bytes(replaced.file.to_bytes()), project, names)
    file = write_asset(model, project)
    layout, sources = Layout.of(file.to_bytes(), file)
    converter, stored = Objects(project, layout.newline), {entry.file_id: entry for entry in model.stored}
    described = {source.file_id: converter.to_json(stored[source.file_id], source) for source in file.objects}
    rebuilt = [converter.from_json(entry) for entry in described.values()]
    layout, unusual = _closest(layout, rebuilt, sources)
    for file_id, source in unusual.items():
        described[file_id]["source"] = source.split(layout.newline)
    order = [entry.file_id or 0 for entry in model.objects()] if layout.sorted else described
    usual, given = Layout()._asdict(), layout._asdict()
    text = {key: given[name] for key, name in _LAYOUT_KEYS.items() if given[name] != usual[name]}
    head = {"format": FORMAT, "version": VERSION, "system": model.system} | ({"text": text} if text else {})
    # A lone surrogate cannot be UTF-8, and its backslash form is also its JSON escape.
    return _laid_out(head | {"objects": [described[key] for key in order]}).encode(errors="backslashreplace") + b"\n"


@collector_paused()
def read(document: JsonDocument) -> Model:
    try:
        return _read(document)
    except FieldError as error:
        where = path_text(error.steps)
        raise BridgeError(f"{where}: {error.message}", line=document.locate(*error.steps)[0], help=error.help) from None


def _closest(layout: Layout, rebuilt: list[UnityObject], sources: list[str]) -> tuple[Layout, dict[int, str]]:
    """The wrapping that gives most of the file's own text again, and the text of each object that it does not."""
    outcomes = []
    for candidate in (layout, layout._replace(wrap=False)):
        compared = zip(rebuilt, sources, candidate.texts(rebuilt), strict=True)
        outcomes.append((candidate, {entry.file_id: source for entry, source, text in compared if source != text}))
        if not outcomes[-1][1]:
            break
    return min(outcomes, key=lambda outcome: len(outcome[1]))


def _laid_out(value: Any, depth: int = 0) -> str:
    """One field a line, so that an edit is a small diff. A short field stays on its line."""
    text = _dumps(value) if depth > 3 or not value or not isinstance(value, (dict, list)) else None
    if text and (len(text) <= 100 or not isinstance(value, (dict, list)) or depth > 8):
        return text
    margin = "\n" + "  " * depth
    if isinstance(value, list):
        return "[" + ",".join([f"{margin}  {_laid_out(item, depth + 1)}" for item in value]) + f"{margin}]"
    entries = [f"{margin}  {_dumps(key)}: {_laid_out(item, depth + 1)}" for key, item in value.items()]
    return "{" + ",".join(entries) + f"{margin}}}"


def _read(document: JsonDocument) -> Asset:
    data = document.data
    _check_head(data)
    for steps in document.repeated_keys():
        raise FieldError("the key is given twice, so one of its values would be lost", *steps)
    layout, project = inside("text", _read_layout, data.get("text", {})), Project.find(document.path)
    objects = inside("objects", _read_objects, data.get("objects"), Objects(project, layout.newline))
    positions = {entry.file_id: at for at, entry in enumerate(objects)}
    names = {
        given["script"]: given["scriptName"] for given in data["objects"] if given.keys() >= {"script", "scriptName"}
    }
    try:
        asset = read_asset(UnityFile.from_bytes(layout.to_bytes(objects)), project, names)
    except BridgeError as error:
        raise BridgeError(f"the objects do not make an asset: {error.message}") from None
    if asset.system != data["system"]:
        raise FieldError(f"the object 11400000 is a {type(asset).__name__}", "system")
    for entry in asset.stored:
        entry.line = document.locate("objects", positions.get(entry.file_id or 0, 0))[0]
    return asset


def _check_head(data: dict[str, Any]) -> None:
    """Also imports the classes of the system that the file names."""
    version, system = data.get("version"), data.get("system")
    if type(version) is int and version > VERSION:
        message = f"the file has version {version}, and only {VERSION} is known"
        raise FieldError(message, "version", help="upgrade unity-bridge")
    if type(version) is not int or version != VERSION:
        raise FieldError(f"expected the number {VERSION}", "version")
    check_keys(data, ("format", "version", "system", "text", "objects"), "the file")
    if str(system) not in ASSET_SYSTEMS:
        raise FieldError(f"there is no system {system!r}; {did_you_mean(str(system), ASSET_SYSTEMS)}", "system")
    import_module(f"pyruntime.{system}")


def _read_layout(given: Any) -> Layout:
    for key, value in check_keys(given, _LAYOUT_KEYS, "the layout").items():
        is_text = key in ("newline", "preamble")
        if not isinstance(value, str if is_text else bool) or (key == "newline" and value not in ("\n", "\r\n")):
            raise FieldError(f"this cannot be {_dumps(value)[:40]}", key)
    return Layout(**{_LAYOUT_KEYS[key]: value for key, value in given.items()})


def _read_objects(listed: Any, converter: Objects) -> list[UnityObject]:
    if not isinstance(listed, list):
        raise BridgeError("expected a list")
    objects: dict[int, UnityObject] = {}
    for at, described in enumerate(listed):
        built = inside(at, converter.from_json, described)
        if objects.setdefault(built.file_id, built) is not built or not built.file_id:
            raise FieldError(f"the id {built.file_id} is taken", at, help="give each object an id of its own")
    return list(objects.values())
