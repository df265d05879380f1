"""A dialog as a writer thinks of it: each option, when it is eligible, and what it says and does."""

from collections.abc import Mapping

from pyruntime.dialog import Action, Dialog, Effect, EffectType, Input, Set, Talk, TalkMultiple
from pyruntime.vars import ValueType
from unity_bridge.structure.wording import literal, section, variable_lines
from unity_bridge.systems.dialog.json.format import import_of
from unity_bridge.views.conditions import conditions_text
from unity_bridge.views.parts import unknown_notes, with_fields


def outline(dialog: Dialog) -> list[str]:
    lines = [f"Dialog {dialog.name}", *section("variables", variable_lines(dialog))]
    types = _types(dialog)
    for number, option in enumerate(dialog.options):
        when = f"when {conditions_text(option.conditions)}" if option.conditions else "always"
        told = [line for action in option.actions for line in _action_lines(action, types)]
        lines += section(f"option {number}, {when}", told or ["(no actions)"])
    actions = [(action_name(action), action) for option in dialog.options for action in option.actions if action]
    return lines + section("notes", [*unknown_notes(actions), *import_notes(dialog)])


def action_lines(dialog: Dialog, action: Action | None) -> list[str]:
    return _action_lines(action, _types(dialog) if isinstance(action, Set) else {})


def import_notes(dialog: Dialog) -> list[str]:
    imported = import_of(dialog)
    return [f"lost on import: {loss}" for loss in imported.all_losses()] if imported else []


def _types(dialog: Dialog) -> dict[str, ValueType]:
    return {value.name: value.type for value in dialog.values if value}


def action_name(action: Action) -> str:
    """Its own name is no help, as the editor names every action Boolean."""
    return action.script.short_name or "unknown action"


def _action_lines(action: Action | None, types: Mapping[str, ValueType]) -> list[str]:
    if action is None:
        return ["(a null entry)"]
    match action if type(action).__module__ == Talk.__module__ else None:  # A subclass may do anything.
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
    return [with_fields(action_name(action), action, Action)]


def _effect_text(effect: Effect) -> str:
    match effect.type:
        case EffectType.TRIGGER_ACTION:
            return f"trigger {effect.state_name}"
        case EffectType.CHANGE_VALUE:
            return f"set {effect.var_name} to true"
        case EffectType.CUTSCENE:
            return f"cutscene {literal(effect.cutscene)}"
    return "nothing"
