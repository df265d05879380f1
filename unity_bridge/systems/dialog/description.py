"""A dialog as a writer thinks of it: each option, when it is eligible, and what it says and does."""

from collections.abc import Mapping
from functools import partial

from pyruntime.dialog import Action, Dialog, Effect, EffectType, Input, Set, Talk, TalkMultiple
from pyruntime.schema.scripts import is_built_in
from pyruntime.vars import ValueType
from unity_bridge.structure.elements import Edge, Element, Structure
from unity_bridge.structure.items import Item, Items, Ref, asset_items
from unity_bridge.structure.looks import Look
from unity_bridge.structure.wording import literal, with_settings
from unity_bridge.systems.vars.description import conditions_text, with_variables


def describe(dialog: Dialog) -> Structure:
    """A dialog has no canvas, so each option heads a row of its actions."""
    structure, top = with_variables(dialog, "Dialog", "right"), dialog.element_id
    types = {value.name: value.type for value in dialog.values if value}
    for index, (option, diff_id) in enumerate(zip(dialog.options, _diff_ids(dialog), strict=True)):
        label, option_id = f"option {index}", dialog.option_id(index)
        when = f"when {conditions_text(option.conditions)}" if option.conditions else "always"
        element = Element(option_id, "option", top, label, when, option, list(filter(None, option.conditions)))
        look = partial(Look, label.title(), style="entry", shape="card", lines=[when], fields=[("when", when)])
        structure.add(
            element._replace(holder=(top, "options"), lines=[f"{label}, {when}:"], look=look, diff_id=diff_id)
        )
        previous = option_id
        for action in option.actions or [None]:
            if action is None:
                structure.remark(option_id, "(a null entry)" if option.actions else "(no actions)")
                continue
            lines = _action_lines(action, types)
            structure.add(
                Element(
                    action.element_id,
                    "action",
                    option_id,
                    _class_name(action),
                    "; ".join(line.strip() for line in lines),
                    action,
                    [action],
                    holder=(diff_id, "actions"),
                    lines=lines,
                    name=f"an action in {label}",
                    where=f"in {label}",
                    look=partial(_look, action, lines),
                )
            )
            structure.edges.append(Edge("child", previous, previous := action.element_id))
    structure.notes += import_notes(dialog)
    return structure


def import_notes(dialog: Dialog) -> list[str]:
    imported = dialog.origin and dialog.origin.conversion
    return [f"lost on import: {loss}" for loss in imported.all_losses()] if imported else []


def items(dialog: Dialog) -> Items:
    """The file holds the options inline. Each becomes an item, so that it is paired as objects are."""
    found, owner = dict(asset_items(dialog)), dialog.element_id
    fields = found[owner].fields
    if dialog.options:
        ids = _diff_ids(dialog)
        for number, (id, option) in enumerate(zip(ids, fields["options"], strict=True)):
            when = conditions_text(dialog.options[number].conditions)
            found[id] = Item("option", f"option {number}", option, inside=owner, hint=when)
        fields["options"] = list(map(Ref, ids))
    # The package's JSON holds neither ids nor the name that the editor gives every action, and an import leaves none.
    is_imported = bool(dialog.origin and dialog.origin.conversion)
    for action in (action for option in dialog.options for action in option.actions if action):
        if item := found.get(action.element_id):
            found[action.element_id] = item._replace(incidental="m_Name")
            if is_imported:
                item.fields["m_Name"] = "Boolean"
    variables = {value.element_id for value in dialog.values if value}
    found |= {id: item._replace(id_may_shift=True) for id, item in found.items() if id != owner and id not in variables}
    if is_imported:
        found |= {id: item._replace(inside=owner, id_is_made_up=True) for id, item in found.items() if id != owner}
    return found


def _diff_ids(dialog: Dialog) -> list[str]:
    """Identifies each option across versions by the first object that it holds, since its index can shift."""
    ids: dict[str, None] = {}
    for index, option in enumerate(dialog.options):
        first = next(filter(None, [*option.actions, *option.conditions]), None)
        diff_id = f"option of {first.element_id if first else 0}"
        ids[f"{diff_id} at {index}" if diff_id in ids else diff_id] = None
    return list(ids)


def _class_name(action: Action) -> str:
    """Returns the script's class. The object's own name is no use, as the editor names every action Boolean."""
    return action.script.short_name or "unknown action"


def _action_lines(action: Action, types: Mapping[str, ValueType]) -> list[str]:
    match action if is_built_in(type(action)) else None:  # A subclass may do anything.
        case Talk(text=text, duration=duration, audio_clip=clip):
            return [f"say {literal(text)} ({f'voice {literal(clip)}' if clip else f'{literal(duration)} s'})"]
        case TalkMultiple(entries=entries, audio_clip=clip):
            said = [f"say {literal(entry.text)} ({literal(entry.duration)} s)" for entry in entries]
            return [f"voice {literal(clip)}", *(f"  {line}" for line in said)] if clip else said or ["say nothing"]
        case Set(var_name=name) as setter:
            constant = setter.constant(types.get(name))
            return [f"set {name} (no effect)" if constant is None else f"set {name} to {literal(constant)}"]
        case Input(prompt=prompt, options=choices):
            effects = [", ".join(map(_effect_text, choice.actions)) for choice in choices]
            answers = zip(choices, effects, strict=True)
            return [f"ask {literal(prompt)}", *(f"  {literal(at.text)}{text and ': '}{text}" for at, text in answers)]
    return [with_settings(_class_name(action), action)]


def _effect_text(effect: Effect) -> str:
    match effect.type:
        case EffectType.TRIGGER_ACTION:
            return f"trigger {effect.state_name}"
        case EffectType.CHANGE_VALUE:
            return f"set {effect.var_name} to true"
        case EffectType.CUTSCENE:
            return f"cutscene {literal(effect.cutscene)}"
    return "nothing"


def _look(action: Action, lines: list[str]) -> Look:
    style = "empty" if action.unknown else {Input: "control", Set: "plain"}.get(type(action), "action")
    title = _class_name(action) if action.unknown else type(action).__name__
    return Look(title, _class_name(action), style=style, shape="card", lines=lines, fields=[("does", "\n".join(lines))])
