"""The main object of a dialog asset, and the methods that build one as the editor would save it."""

from collections.abc import Iterator
from typing import ClassVar, Self, TypeVar

from pyruntime.dialog.actions import (
    Action,
    Choice,
    Effect,
    EffectType,
    Input,
    Set,
    Talk,
    TalkMultiple,
    TextRange,
    clip_at,
    cutscene_at,
)
from pyruntime.errors import BridgeError
from pyruntime.schema import Struct, field
from pyruntime.vars import Condition, ValueType, assignable
from pyruntime.vars.authoring import AuthoredLayer, ConditionList, Expression, Var
from pyruntime.vars.model import CONSTANTS

ActionT = TypeVar("ActionT", bound=Action)


class Option(Struct):
    """Something to say. Each method adds an action and, but for `add`, returns the option, so that calls chain."""

    conditions: list[Condition | None]
    actions: list[Action | None]
    dialog: "Dialog | None" = field(back=True)

    def add(self, action: ActionT) -> ActionT:
        """Adds any `action`, and returns it."""
        if not isinstance(action, Action):
            raise BridgeError(f"expected an instance of Action, but got {action!r}")
        action.name = action.name or "Boolean"  # The editor names every action so.
        self.actions.append(action)
        return action

    def say(self, text: str, seconds: float = 2, *, clip: str | None = None) -> Self:
        """Adds a subtitle.

        Args:
            text: What is said.
            seconds: How long it shows.
            clip: The project path of an audio clip. Its length replaces `seconds`.
        """
        self.add(Talk(text=text, duration=0 if clip else seconds, audio_clip=clip_at(clip) if clip else None))
        return self

    def say_lines(self, *lines: tuple[str, float], clip: str | None = None) -> Self:
        """Adds several subtitles.

        Args:
            *lines: Each subtitle, as `(text, seconds)`.
            clip: The project path of an audio clip that plays under them all.
        """
        self.add(
            TalkMultiple(
                entries=[TextRange(seconds, text) for text, seconds in lines],
                audio_clip=clip_at(clip) if clip else None,
            )
        )
        return self

    def set(self, variable: Var, value: bool | int | float | str) -> Self:
        """Adds an action that gives a `variable`, from `dialog.var`, a constant `value`."""
        if not isinstance(variable, Var):
            raise BridgeError(f"expected a variable, but got {variable!r}", help="get one with dialog.var(name)")
        constant = assignable(variable.name, variable.definition.type, value)
        self.add(Set(var_name=variable.name, **{CONSTANTS[variable.definition.type]: constant}))
        return self

    def ask(self, prompt: str, *choices: Choice | str) -> Self:
        """Adds a question with this `prompt`. Each of the `choices` is a text, or the result of `choice`."""
        self.add(Input(prompt=prompt, options=[choice(each) if isinstance(each, str) else each for each in choices]))
        return self


def choice(text: str, *, sets: Var | None = None, triggers: str = "", cutscene: str | None = None) -> Choice:
    """An answer for `Option.ask`. Its effects happen in the order of these arguments.

    Args:
        text: What the player picks.
        sets: A Bool variable to make true.
        triggers: A name to pass to the game's `TriggerAction`.
        cutscene: The project path of a cutscene to play.
    """
    effects = []
    if sets is not None:
        if not isinstance(sets, Var) or sets.definition.type != ValueType.BOOL:
            raise BridgeError(f"a choice can only set a Bool variable, not {sets!r}")
        effects.append(Effect(EffectType.CHANGE_VALUE, var_name=sets.name))
    if triggers:
        effects.append(Effect(EffectType.TRIGGER_ACTION, state_name=triggers))
    if cutscene:
        effects.append(Effect(EffectType.CUTSCENE, cutscene=cutscene_at(cutscene)))
    return Choice(text, effects)


class Dialog(AuthoredLayer, guid="27cda646c69e6e94caf7e5cc59f08944", csharp="Behaviours.Dialogs.Dialog"):
    """A flat list of options. Nothing links them: progress is held in variables."""

    system: ClassVar[str] = "dialog"

    options: list[Option]

    def option(self, when: Expression | None = None) -> Option:
        """Adds a last option, and returns it. It is eligible if the condition `when` holds, or by default always."""
        option = Option(self.conditions(when, name=""), [], self)
        self.options.append(option)
        return option

    @staticmethod
    def option_id(index: int) -> str:
        """The id of an option in events and edits. It has no fileID, since the dialog holds it inline."""
        return f"option {index}"

    def condition_lists(self) -> Iterator[ConditionList]:
        for number, option in enumerate(self.options):
            yield ConditionList(option.conditions, f"option {number}", self, ("options", number, "conditions"))

    def remove(self, option: Option) -> None:
        """Removes an `option` with its conditions and actions."""
        kept = [other for other in self.options if other is not option]
        if len(kept) == len(self.options):
            raise BridgeError("that is not an option of this dialog", path=self.path)
        self.options = kept
        self.discard(*filter(None, [*option.conditions, *option.actions]))
