"""Renames and removes variables with what `rename` and `refs` know, which includes the fields of the project's C#."""

from pyruntime.errors import BridgeError
from unity_bridge.changes.rename import renamed_bytes
from unity_bridge.editor.open_asset import OpenAsset
from unity_bridge.structure.edits import Remove, Rename
from unity_bridge.structure.elements import Element
from unity_bridge.usage.sources import Source
from unity_bridge.usage.variables import Variables


def change_variable(asset: OpenAsset, variable: Element, edit: Rename | Remove) -> None:
    """Those commands read only Unity's files, and pick a variable by its name. The builder does the other cases."""
    name, elements = variable.source.name, asset.editor().structure.elements
    namesakes = [each for each in elements if each.kind == "variable" and each.source.name == name]
    if name and len(namesakes) == 1:
        source = Source(str(asset.path), "unity", asset.model_bytes())
        if isinstance(edit, Remove):
            uses = (use for use in Variables(asset.project).search(source, name) if use.kind == "use")
            if users := ", ".join(dict.fromkeys(repr(use.object) for use in uses)):
                raise BridgeError(f"the variable {name!r} is still used by {users}", help="change those first")
        elif edit.label != name and (data := renamed_bytes(source, name, edit.label, asset.project)):
            asset.replace_model(data)
            return
    asset.editor().apply(edit)
