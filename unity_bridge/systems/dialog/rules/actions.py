"""Actions that throw, or that do nothing."""

from collections.abc import Iterator
from typing import NamedTuple, TypeVar

from pyruntime.dialog import Action, Dialog, Effect, EffectType, Input, Set, Talk, TalkMultiple
from pyruntime.dialog.actions import STORED_TYPES
from pyruntime.vars import ValueType
from unity_bridge.structure.rules import Finding, Place, Severity, at, rule
from unity_bridge.systems.dialog.json.format import import_of
from unity_bridge.systems.vars.checks import add_or_pick, null_entry, null_indexes, repeats
from unity_bridge.systems.vars.condition_rules import Conditions

ActionT = TypeVar("ActionT", bound=Action)


class Write(NamedTuple):
    name: str
    types: tuple[ValueType, ...]
    """Those that it can write."""
    place: Place
    label: str


def actions_of(dialog: Dialog, cls: type[ActionT]) -> Iterator[tuple[str, ActionT]]:
    for number, option in enumerate(dialog.options):
        yield from ((f"option {number}", action) for action in option.actions if isinstance(action, cls))


def writes_of(dialog: Dialog) -> Iterator[Write]:
    for label, action in actions_of(dialog, Set):
        yield Write(action.var_name, STORED_TYPES, at(action, "var_name"), label)
    for label, effect, place in _effects(dialog):
        if effect.type == EffectType.CHANGE_VALUE:
            yield Write(effect.var_name, (ValueType.BOOL,), place, label)


@rule("DLG001", "null-action", Severity.ERROR)
def null_action(dialog: Dialog) -> Iterator[Finding]:
    """An option lists a null action, so playing it throws `NullReferenceException`, and so does an export."""
    for number, option in enumerate(dialog.options):
        for index in null_indexes(option.actions):
            yield null_entry(at(dialog, "options", number, "actions", index), f"option {number} has a null action")


@rule("DLG002", "write-without-effect", Severity.WARNING)
def write_without_effect(dialog: Dialog, found: Conditions) -> Iterator[Finding]:
    """A Set action or a ChangeValue names no variable, or one of a type that it cannot write.

    Set writes Bool, Integer, Float and String variables, and skips others silently. ChangeValue only makes a Bool true.
    """
    for name, types, place, label in writes_of(dialog):
        if name not in found.variables and found.complete:
            message = f"{label} sets {name!r}, and there is no such variable"
            yield Finding(place, message, add_or_pick(name, found.variables))
        elif name in found.variables and found.variables[name].type not in types:
            message = f"{label} cannot set the {found.variables[name].type.label} {name!r}"
            yield Finding(place, message, f"set a variable of type {' or '.join(kind.label for kind in types)}")


@rule("DLG003", "repeated-choice", Severity.WARNING)
def repeated_choice(dialog: Dialog) -> Iterator[Finding]:
    """Two choices of a question have the same text. Answers are matched by text, so the second cannot be picked."""
    for label, action in actions_of(dialog, Input):
        for index, choice, _ in repeats(action.options, lambda choice: choice.text):
            message = f"{label} offers {choice.text!r} twice, and both do what the first does"
            yield Finding(at(action, "options", index, "text"), message, "give each choice its own text")


@rule("DLG004", "question-without-choices", Severity.WARNING)
def question_without_choices(dialog: Dialog) -> Iterator[Finding]:
    """An Input action has no choices, so the player can only dismiss it."""
    for label, action in actions_of(dialog, Input):
        if not action.options:
            message = f"{label} asks {action.prompt!r} with no choices"
            yield Finding(at(action, "options"), message, "add a choice, or use a Talk action")


@rule("DLG005", "empty-choice-action", Severity.WARNING)
def empty_choice_action(dialog: Dialog) -> Iterator[Finding]:
    """A choice has a TriggerAction with no name or a Cutscene with no asset. The game is called all the same."""
    imported = import_of(dialog)
    unlinked = {id(link.owner) for link in imported.unlinked} if imported else ()
    for label, effect, place in _effects(dialog):
        if effect.type == EffectType.TRIGGER_ACTION and not effect.state_name:
            yield Finding(place, f"{label} triggers an action with no name", "fill in stateName, or delete it")
        elif effect.type == EffectType.CUTSCENE and not effect.cutscene and id(effect) not in unlinked:
            yield Finding(place, f"{label} plays a cutscene, but has none", "pick a timeline, or delete it")


@rule("DLG006", "odd-subtitle", Severity.NOTE)
def odd_subtitle(dialog: Dialog) -> Iterator[Finding]:
    """A subtitle is empty, lasts no time, or has a duration that its clip's length replaces."""
    for label, action in actions_of(dialog, Action):
        lines: list[tuple[str, float, Place]] = []
        if isinstance(action, TalkMultiple):
            lines = [(line.text, line.duration, at(action, "entries", n)) for n, line in enumerate(action.entries)]
        elif isinstance(action, Talk):
            lines = [(action.text, action.duration, at(action, "duration"))]
        voiced = isinstance(action, Talk) and action.audio_clip is not None
        for text, duration, place in lines:
            if not text.strip():
                yield Finding(place, f"{label} shows an empty subtitle", "write the line, or delete it")
            elif voiced and duration:
                yield Finding(place, f"in {label}, {text!r} lasts as long as its clip", "set the duration to 0")
            elif not voiced and not duration > 0:
                yield Finding(place, f"in {label}, {text!r} is shown for no time", "give it a duration")


def _effects(dialog: Dialog) -> Iterator[tuple[str, Effect, Place]]:
    for label, action in actions_of(dialog, Input):
        for number, choice in enumerate(action.options):
            for index, effect in enumerate(choice.actions):
                yield f"{choice.text!r} in {label}", effect, at(action, "options", number, "actions", index)
