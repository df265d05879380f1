"""Reads what the page sends. Nothing in it is trusted to have the right shape."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar, get_args

from pyruntime.errors import BridgeError
from unity_bridge.editor.forms import typed_edit
from unity_bridge.editor.open_asset import OpenAsset
from unity_bridge.editor.variables import change_variable
from unity_bridge.structure.edits import Edit, Link, Move, Remove, Rename, Set

ValueT = TypeVar("ValueT")

_EDITS = {cls.__name__: cls for cls in get_args(Edit)}
_TYPES: dict[str, Any] = {"place": list, "position": int, "fields": dict, "field": str | list, "value": object}
"""Any other argument is text."""
_IDS = ("parent", "element", "source", "target")
_FARTHEST = 1e7


def argument(body: Any, name: str, expected: type[ValueT], default: ValueT | None = None) -> ValueT:
    value = body.get(name, default) if isinstance(body, Mapping) else None
    if not isinstance(value, expected):
        raise BridgeError(f"the request's `{name}` is missing or of the wrong type")
    return value


def apply_edits(asset: OpenAsset, entries: Sequence[Any]) -> list[str | None]:
    """Gives what each edit added. In a later one, the id `$0` stands for what the first added."""
    added: list[str | None] = []
    with asset.changing():
        if is_deletion := all(argument(entry, "edit", str) == "Remove" for entry in entries):
            entries = _in_order_of_removal(asset, entries)
        for entry in entries:
            edit, editor = _edit(entry, added), asset.editor()
            edit = typed_edit(editor, edit, asset.project) if isinstance(edit, Set) else edit
            if isinstance(edit, Rename | Remove) and (element := editor.element(edit.element)).kind == "variable":
                change_variable(asset, element, edit)
                added.append(None)
            else:
                added.append(editor.draw_link(edit) if isinstance(edit, Link) else editor.apply(edit))
            # A drag or a deletion of many nodes goes by the elements as they were, and so describes them only once.
            if not (is_deletion or (isinstance(edit, Move) and edit.place)):
                asset.forget_structure()
    return added


def _in_order_of_removal(asset: OpenAsset, entries: Sequence[Any]) -> list[Any]:
    """Each element goes before any that would take it along, or that it uses."""
    editor = asset.editor()
    ids = {editor.element(argument(entry, "element", str)).id for entry in entries}
    doomed = [element for element in reversed(editor.structure.elements) if element.id in ids]
    doomed.sort(key=lambda element: element.kind != "transition")
    return [{"edit": "Remove", "element": element.id} for element in doomed]


def _edit(entry: Any, added: Sequence[str | None]) -> Edit:
    if (cls := _EDITS.get(argument(entry, "edit", str))) is None:
        raise BridgeError(f"there is no edit {entry['edit']!r}")
    given = [name for name in cls._fields if entry.get(name) is not None or name not in cls._field_defaults]
    arguments = {name: argument(entry, name, _TYPES.get(name, str)) for name in given}
    new_ids = {f"${number}": id for number, id in enumerate(added) if id}
    arguments |= {name: new_ids[arguments[name]] for name in _IDS if arguments.get(name) in new_ids}
    if "place" in arguments:
        arguments["place"] = _place(arguments["place"])
    edit: Edit = cls(**arguments)
    return edit


def _place(given: list[Any]) -> tuple[float, float]:
    match given:
        case [int() | float() as x, int() | float() as y] if abs(x) < _FARTHEST and abs(y) < _FARTHEST:
            return x, y
    raise BridgeError(f"{given!r} is not a place on the canvas")
