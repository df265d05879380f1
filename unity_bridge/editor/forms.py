"""The side panel: an element's settings as rows with controls, and what is typed there as a value."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import PurePath
from typing import Any

from pyruntime.errors import BridgeError
from pyruntime.schema import AssetRef, kinds
from pyruntime.schema.records import shallow_copy
from pyruntime.schema.scripts import is_built_in
from unity_bridge.project.csharp.lookups import variable_fields
from unity_bridge.project.main_objects import USUAL_ENDINGS, main_object
from unity_bridge.project.project import Project
from unity_bridge.structure.edits import BaseEditor, Set, Setting
from unity_bridge.structure.elements import Element
from unity_bridge.structure.wording import literal, words

Row = dict[str, Any]
Steps = Sequence[str | int]
"""A setting's field, then the keys and indexes that lead into it."""

_NUMBERS = {kinds.INT: int, kinds.LONG: int, kinds.FLOAT: float, kinds.DOUBLE: float}
_ADD = [{"title": "Add", "symbol": "+", "value": {"list": "add"}}]
_ITEM_BUTTONS = [
    {"title": title, "symbol": symbol, "value": {"list": action}}
    for action, title, symbol in (("up", "Move up", "↑"), ("down", "Move down", "↓"), ("remove", "Remove", "✕"))
]
_MOST_SUGGESTIONS = 500


def form(editor: BaseEditor, element: Element, project: Project | None) -> dict[str, Any]:
    """Its `parts` are the children that have no box of their own."""
    children = (each for each in editor.structure.elements if each.parent == element.id and each.kind != "remark")
    settings = _settings(editor, element, project)
    rows = (_rows(setting, [setting.field], setting.title or words(setting.field), project) for setting in settings)
    return {
        "id": element.id,
        "kind": element.kind,
        "label": element.label,
        "text": element.text,
        "can_rename": element.kind in editor.named_kinds,
        "name": editor.name_of(element),
        "fields": [row for each in rows for row in each],
        "parts": [form(editor, child, project) for child in children if not child.look],
    }


def typed_edit(editor: BaseEditor, edit: Set, project: Project | None) -> Set:
    """Turns a row's name and its control's value into the field and the value that the builder takes."""
    field, *steps = edit.field if isinstance(edit.field, list) and edit.field else [edit.field]
    element = editor.element(edit.element)
    for setting in _settings(editor, element, project):
        if setting.field == field:
            return Set(element.id, setting.field, _changed(setting, steps, edit.value, project))
    raise BridgeError(f"{element.label!r} has no setting {field!r}")


def _settings(editor: BaseEditor, element: Element, project: Project | None) -> Iterator[Setting]:
    """A text that the project's C# certainly uses as a variable's name becomes a choice among the variables."""
    part = element.parts[0] if element.parts else None
    is_own = part and (part.unknown or not is_built_in(type(part)))
    names_variable = variable_fields(project.scripts, part.script.guid) if project and part and is_own else {}
    for setting in editor.settings(element):
        if setting.kind is kinds.STRING and names_variable.get(setting.field):
            names = (each.label for each in editor.structure.elements if each.kind == "variable")
            titles = {"": "(none)"} | {name: name for name in names if name}
            titles.setdefault(setting.value, f"{setting.value} (no such variable)")
            setting = setting._replace(choices=[(title, name) for name, title in titles.items()])
        yield setting


def _inner(setting: Setting) -> dict[str | int, Setting]:
    """The items of a list, or the fields of a struct."""
    kind, value = setting.kind, setting.value
    if isinstance(kind, kinds.ListOf) and not kind.item.holds_references:
        return {index: Setting("", item, kind.item) for index, item in enumerate(value)}
    if isinstance(kind, kinds.Inline):
        fields = (each for each in value.settings() if each.name not in value.unused_fields())
        return {each.key: Setting(each.name, getattr(value, each.name), each.kind) for each in fields}
    return {}


def _choices(setting: Setting) -> dict[str, tuple[str, Any]]:
    """By the text that stands for each on the page."""
    choices = list(setting.choices)
    if isinstance(setting.kind, kinds.EnumOf):
        choices = [(member.label, member) for member in setting.kind.enum]
    if choices and all(value != setting.value for _, value in choices):
        choices.append((literal(setting.value), setting.value))
    return {value if isinstance(value, str) else title: (title, value) for title, value in choices}


def _control(setting: Setting) -> str:
    kind = setting.kind
    if _choices(setting):
        return "choice"
    if isinstance(kind, kinds.Inline) or (isinstance(kind, kinds.ListOf) and not kind.item.holds_references):
        return "heading"
    if kind is kinds.STRING:  # A one-line control would drop the line breaks.
        return "lines" if "\n" in setting.value or setting.field in ("text", "prompt") else "text"
    others = {kinds.BOOL: "checkbox", kinds.EXTERNAL: "text", **dict.fromkeys(_NUMBERS, "number")}
    return others.get(kind, "readonly") if isinstance(kind, kinds.Primitive) else "readonly"


def _rows(setting: Setting, steps: Steps, title: str, project: Project | None) -> Iterator[Row]:
    control, choices, value, suggestions = _control(setting), _choices(setting), setting.value, setting.suggestions
    if choices:
        value = next(text for text, (_, each) in choices.items() if each == value)
    elif setting.kind is kinds.EXTERNAL:
        value, suggestions = literal(value) if value else "", _files_like(setting.value, project)
    elif not isinstance(value, bool | str):
        value = "" if control == "heading" else literal(value)
    is_list = control == "heading" and isinstance(setting.kind, kinds.ListOf)
    yield {
        "name": steps[0] if len(steps) == 1 else list(steps),
        "title": title,
        "control": control,
        "value": value,
        "choices": [{"value": text, "title": title} for text, (title, _) in choices.items()],
        "suggestions": list(suggestions),
        "help": setting.help,
        "depth": len(steps) - 1,
        "next_item": [*steps, len(setting.value)] if is_list else None,
        "buttons": _ADD if is_list else _ITEM_BUTTONS if isinstance(steps[-1], int) else [],
    }
    for step, inner in _inner(setting).items():
        inner_title = words(step) if isinstance(step, str) else f"{_singular(title)} {step + 1}"
        yield from _rows(inner, [*steps, step], inner_title, project)


def _singular(title: str) -> str:
    return f"{title[:-3]}y" if title.endswith("ies") else title.removesuffix("s")


def _files_like(reference: AssetRef | None, project: Project | None) -> list[str]:
    endings = [PurePath(reference.path).suffix] if reference and reference.path else USUAL_ENDINGS
    found = islice(project.guids.files(*endings), _MOST_SUGGESTIONS) if project else ()
    return sorted(path for each in found if project and (path := project.asset_path(each)))


def _changed(setting: Setting, steps: Steps, given: Any, project: Project | None) -> Any:
    """A new value for the setting, in which the part at `steps` is as given. The old value stays as it is."""
    action = given.get("list") if isinstance(given, dict) else None
    if not steps:
        if action == "add" and isinstance(setting.kind, kinds.ListOf) and _control(setting) == "heading":
            return [*setting.value, setting.kind.item.default()]
        return _parsed(setting, given, project)
    step, inner = steps[0], _inner(setting)
    if not isinstance(step, str | int) or step not in inner:
        raise BridgeError(f"there is no part {step!r} in this setting")
    if isinstance(step, str):
        struct = shallow_copy(setting.value)
        setattr(struct, inner[step].field, _changed(inner[step], steps[1:], given, project))
        return struct
    items = list(setting.value)
    if len(steps) > 1 or action not in ("up", "down", "remove"):
        items[step] = _changed(inner[step], steps[1:], given, project)
    elif action == "remove":
        del items[step]
    else:
        items.insert(max(step - 1, 0) if action == "up" else step + 1, items.pop(step))
    return items


def _parsed(setting: Setting, given: Any, project: Project | None) -> Any:
    control, kind, is_text = _control(setting), setting.kind, isinstance(given, str)
    if control in ("heading", "readonly") or is_text == (control == "checkbox"):
        raise BridgeError(f"this setting cannot be given the value {given!r}")
    if control == "choice":
        if given not in (choices := _choices(setting)):
            raise BridgeError(f"{given!r} is not among the choices")
        return choices[given][1]
    if kind is kinds.EXTERNAL:
        return main_object(given.strip(), project) if given.strip() else None
    if isinstance(kind, kinds.Primitive) and kind in _NUMBERS:
        try:
            return _NUMBERS[kind](given)
        except ValueError:
            raise kind.refuse(given) from None
    return setting.parse(given) if setting.parse else given
