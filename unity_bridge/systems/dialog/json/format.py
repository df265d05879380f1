"""The JSON that the Dialog package's own menu exports and imports. It cannot hold all that an asset can."""

from pyruntime.dialog import Dialog
from pyruntime.errors import BridgeError, StrPath
from unity_bridge.assets.externals import Externals
from unity_bridge.assets.formats import Format
from unity_bridge.assets.jsontext import JsonDocument
from unity_bridge.assets.origin import Model, origin_of
from unity_bridge.systems.dialog.json.exporter import Export
from unity_bridge.systems.dialog.json.importer import Import
from unity_bridge.systems.dialog.json.losses import loss_error
from unity_bridge.systems.dialog.json.newtonsoft import dumps


def recognises(data: object) -> bool:
    """Whether the JSON looks like a dialog. The package's own importer would take any object at all."""
    if not isinstance(data, dict):
        return False
    options = data.get("options")
    return data.keys() <= {"name", "enabled", "values", "options"} or (
        isinstance(options, list)
        and ("values" in data or any(isinstance(at, dict) and at.keys() & {"conditions", "actions"} for at in options))
    )


def read(document: JsonDocument) -> Dialog:
    imported = Import(document)
    origin_of(imported.dialog).conversion = imported
    return imported.dialog


def write(model: Model, path: StrPath, lossy: bool, old: Model | None = None) -> bytes:
    if not isinstance(model, Dialog):
        raise BridgeError(f"a {type(model).__name__} cannot be saved as a dialog's JSON")
    imported = import_of(model)
    export = Export(model, Externals(model.path, path).path_of, imported, keep_unlinked=not lossy)
    if export.losses and not lossy:
        raise loss_error(export.losses).at(model.path)
    if not imported and isinstance(old, Dialog) and (replaced := import_of(old)):
        if Export(old, Externals(path).path_of, None, keep_unlinked=True).data == export.data:
            return replaced.document.source
        imported = replaced  # For its encoding and line endings.
    source = imported.document.text if imported else ""
    text = dumps(export.data, "\r\n" if "\r\n" in source else "\n") + source[len(source.rstrip()) :]
    return imported.document.encode(text) if imported else text.encode(errors="replace")


def import_of(dialog: Dialog) -> Import | None:
    """How the dialog was imported, if it came from this format."""
    conversion = origin_of(dialog).conversion
    return conversion if isinstance(conversion, Import) else None


FORMAT = Format(recognises, read, write)
