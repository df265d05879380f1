"""`load` and `save`, which pick the format and call its reader or writer."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, overload

from pyruntime.allocation import collector_paused
from pyruntime.errors import BridgeError, StrPath, not_found
from pyruntime.schema import Asset
from unity_bridge import files
from unity_bridge.assets.baseline import Baseline
from unity_bridge.assets.formats import Format, looks_like_json
from unity_bridge.assets.origin import Model, origin_of, unity_file
from unity_bridge.assets.reader import NotAModelError, main_class, read_asset
from unity_bridge.project.project import Project
from unity_bridge.systems import OWN_FORMATS, system_named, system_of
from unity_bridge.unityyaml import UnityFile

if TYPE_CHECKING:
    from pyruntime import behavior3, dialog, graph, hfsm, tree

    AnyModel = graph.Graph | hfsm.Layer | tree.Tree | dialog.Dialog | behavior3.Document

ModelT = TypeVar("ModelT", bound=Model)

_JSON_FORMATS = ("json", *OWN_FORMATS)
FORMATS = ("asset", *_JSON_FORMATS, "python")


@overload
def load(path: StrPath, *, project: Project | None = None) -> "AnyModel": ...
@overload
def load(path: StrPath, expected: type[ModelT], *, project: Project | None = None) -> ModelT: ...
def load(path: StrPath, expected: type[Model] | None = None, *, project: Project | None = None) -> Any:
    """Reads a graph, state machine, tree, dialog or Behavior3 file. The content tells which it is.

    Args:
        path: An `.asset`, `.json` or `.b3` file.
        expected: The class that the model must have. Any other is an error, and a type checker knows what comes back.
        project: The project whose C# names an asset's scripts. By default it is the one around the file.
    """
    with collector_paused():
        model = with_baseline(from_bytes(files.read_bytes(path), path, project))
    if expected and not isinstance(model, expected):
        raise BridgeError(f"expected a {expected.__name__}, but this is a {type(model).__name__}", path=path)
    return model


def with_baseline(model: Model) -> Model:
    """Makes a model that was just read remember its values, so that a save encodes only what has changed."""
    if isinstance(model, Asset) and unity_file(model):
        origin_of(model).baseline = Baseline(model.stored)
    return model


def load_any(path: StrPath) -> Model | UnityFile:
    """The model in a file or, for a Unity file that belongs to no system, its objects."""
    return any_from_bytes(files.read_bytes(path), path)


def any_from_bytes(data: bytes, path: StrPath | None = None) -> Model | UnityFile:
    if looks_like_json(data):
        return from_bytes(data, path)
    file = UnityFile.from_bytes(data, path)
    cls = main_class(file)
    return read_asset(file) if cls and cls.system else file


def from_bytes(data: bytes, path: StrPath | None = None, project: Project | None = None) -> Model:
    if not looks_like_json(data):
        return read_asset(UnityFile.from_bytes(data, path), project)
    from unity_bridge.assets.jsontext import parse_json  # A run of an asset does without JSON.

    document = parse_json(data, path)
    name = next((name for name in _JSON_FORMATS if _json_format(name).recognises(document.data)), None)
    if name is None:
        raise NotAModelError("this JSON is not a model, a Behavior3 file or a dialog", path=path)
    try:
        model = _json_format(name).read(document)
    except BridgeError as error:
        raise error.at(path) from None
    origin = origin_of(model)
    model.path, origin.format, origin.document = path, name, origin.document or document
    if path is not None:
        origin.known_files.remember(path, data)
    return model


def save(
    model: Model,
    path: StrPath,
    *,
    format: str | None = None,
    overwrite: bool = False,
    lossy: bool = False,
    project: Project | None = None,
) -> None:
    """Writes a model, with its `.meta` where Unity needs one.

    A built model keeps the ids, places and unknown fields of whatever it has in common with the file that it replaces.

    Args:
        model: A loaded or built model of any system.
        path: The file to write. It ends in `.asset`, `.json`, `.b3` or `.py`.
        format: "asset", "json", "dialog-json", "behavior3" or "python". By default the path's ending decides, and
            loaded JSON keeps its format.
        overwrite: Allow replacing a different file that the model was not loaded from.
        lossy: Allow leaving out what the format cannot hold.
        project: The project to save into. Pass one to many saves, and its GUIDs are indexed only once.
    """
    from unity_bridge.assets.export import export_asset, export_file  # Most commands never save.

    if not hasattr(model, "system"):
        raise BridgeError(f"expected a model to save, but got {type(model).__name__}", help="write save(model, path)")
    try:
        project, format = project or Project.find(path), format or _implied_format(model, path)
        if format != "asset" and Path(path).suffix.lower() == ".asset":
            raise BridgeError(f"Unity could not read {format!r} in an .asset file", help="give the file another ending")
        if conversion := origin_of(model).conversion:
            conversion.before_save(path, format, lossy)
        old = _replaced_model(model, path, format, project)
        if format == "asset":
            state = system_of(model).editor_state if old else None
            export_asset(model, path, project, overwrite=overwrite, old=old, editor_state=state)
        elif format == "python":
            export_file(model, path, system_of(model).write_script(model, path, lossy), project, overwrite=overwrite)
        else:
            export_file(model, path, _json_format(format).write(model, path, lossy, old), project, overwrite=overwrite)
    except BridgeError as error:
        raise error.at(path) from None


def to_bytes(model: Model, path: StrPath, project: Project | None = None) -> bytes:
    """What a save would put in the file at `path`, which the model was read from."""
    origin = origin_of(model)
    if origin.conversion:
        origin.conversion.before_save(path, origin.format, False)
    if isinstance(model, Asset) and origin.format == "asset":
        from unity_bridge.assets.writer import write_asset

        return write_asset(model, project).to_bytes()
    return _json_format(origin.format or "").write(model, path, False, None)


def _replaced_model(model: Model, path: StrPath, format: str, project: Project | None) -> Model | None:
    """The model in the file that a save replaces, if the saved model has no text of its own in that format."""
    origin = origin_of(model)
    has_own_text = origin.format == format or (origin.has_unity_text and format in ("asset", "json"))
    if has_own_text or format == "python" or not files.is_file(path):
        return None
    data = files.read_or_empty(path)
    if (own := unity_file(model)) and own.to_bytes() == data:  # The model's own last save.
        return None
    try:
        old = from_bytes(data, path, project)
    except BridgeError:
        return None
    return old if (old.system, origin_of(old).format) == (model.system, format) else None


def _implied_format(model: Model, path: StrPath) -> str:
    loaded_as = origin_of(model).format
    json = loaded_as if loaded_as in _JSON_FORMATS else "json" if isinstance(model, Asset) else model.system
    by_ending = {".asset": "asset", ".json": json, ".b3": "behavior3", ".py": "python"}
    if (ending := Path(path).suffix.lower()) not in by_ending:
        raise BridgeError(f"cannot tell the format from the name; end it in {', '.join(by_ending)}")
    return by_ending[ending]


def _json_format(name: str) -> Format:
    if name == "json":
        from unity_bridge.storage.model_json import read, recognises, write

        return Format(recognises, read, write)
    if (owner := system_named(OWN_FORMATS.get(name, ""))) and owner.own_format:
        return owner.own_format()
    raise not_found("format", name, FORMATS)
