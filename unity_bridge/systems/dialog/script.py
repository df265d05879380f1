"""A Python script that rebuilds a dialog."""

from pyruntime.dialog import Action, Choice, Dialog, EffectType, Input, Set, Talk, TalkMultiple, choice
from pyruntime.dialog.actions import STORED_TYPES
from pyruntime.errors import StrPath
from pyruntime.vars import Value, ValueType
from pyruntime.vars.authoring import Var
from unity_bridge.assets.codegen.layers import condition_list, when, write_layer, write_variables
from unity_bridge.assets.codegen.source import Source, call, is_one_line, listed

_Variables = dict[str, tuple[Value, str]]
"""Each variable by its name, with its name in the script."""


def write(model: Dialog, path: StrPath, lossy: bool) -> bytes:
    return write_layer(model, path, lossy, noun="dialog", variable="dialog", write_lines=_write_dialog)


def _write_dialog(source: Source, dialog: Dialog) -> None:
    source.taken.add("option")
    source.lines.append(f"dialog = {source.name_of(Dialog)}({source.literal(dialog.name)})")
    handles = write_variables(source, dialog, "dialog")
    variables = {value.name: (value, name) for value, name in handles.items()}
    for option in dialog.options:
        test = when(source, option.conditions, handles)
        opening = f"dialog.option({test or ''})"
        short = {action: _short_form(source, action, variables) for action in option.actions if action}
        calls = [text or call(".add", [source.construct(action)]) for action, text in short.items()]
        if option.conditions and not test:
            calls.insert(0, f".conditions = {condition_list(source, option.conditions)}")
        elif all(short.values()) and is_one_line(chained := opening + "".join(calls)):
            source.lines.append(chained)
            continue
        source.paragraph(f"option = {opening}", *(f"option{text}" for text in calls), "")


def _short_form(source: Source, action: Action, variables: _Variables) -> str | None:
    """The option's own method for an action. Those take a clip by its path alone, which would lose its GUID."""
    if type(action) is Talk and not action.audio_clip:
        return call(".say", [source.literal(action.text), source.literal(action.duration)])
    if type(action) is TalkMultiple and not action.audio_clip:
        lines = [f"({source.literal(line.text)}, {source.literal(line.duration)})" for line in action.entries]
        return call(".say_lines", lines)
    if type(action) is Input:
        return call(
            ".ask", [source.literal(action.prompt), *(_choice(source, one, variables) for one in action.options)]
        )
    if type(action) is Set and action.var_name in variables:
        value, name = variables[action.var_name]
        return call(".set", [name, source.literal(action.constant(value.type))]) if value.type in STORED_TYPES else None
    return None


def _choice(source: Source, wanted: Choice, variables: _Variables) -> str:
    effects = {effect.type: effect for effect in wanted.actions}
    setter, trigger = effects.get(EffectType.CHANGE_VALUE), effects.get(EffectType.TRIGGER_ACTION)
    value, name = variables.get(setter.var_name, (None, "")) if setter else (None, "")
    sets = Var(value) if value and value.type == ValueType.BOOL else None
    if choice(wanted.text, sets=sets, triggers=trigger.state_name if trigger else "") != wanted:
        actions = listed("[", [source.construct(effect) for effect in wanted.actions], "]")
        return call(source.name_of(Choice), [source.literal(wanted.text), actions])
    settings = {"sets": name} if setter else {}
    if trigger:
        settings["triggers"] = source.literal(trigger.state_name)
    text = source.literal(wanted.text)
    return call(source.name_of(choice), [text, *source.keywords(settings)]) if settings else text
