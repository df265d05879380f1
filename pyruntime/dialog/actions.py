"""What an option does when it plays. `execute` is the C#'s coroutine: each `yield` waits for the player."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from pyruntime.dotnet import CSharpEnum, float_text
from pyruntime.schema import AssetRef, Serialized, Struct
from pyruntime.vars import ValueType
from pyruntime.vars.model import CONSTANTS

if TYPE_CHECKING:
    from pyruntime.dialog.context import ActionRun

Waits = Iterator[None]

STORED_TYPES = (ValueType.BOOL, ValueType.INTEGER, ValueType.FLOAT, ValueType.STRING)
"""The types of variable that `Set` writes and that a storage keeps."""


def clip_at(path: str, guid: str = "") -> AssetRef:
    """An audio clip by its project path. Without a GUID, it gets one when it is saved."""
    return AssetRef(guid, 8300000, 3, path)


def cutscene_at(path: str, guid: str = "") -> AssetRef:
    return AssetRef(guid, 11400000, 2, path)


class Action(Serialized, guid="10aaf5ac98cc267428abdc147848f256", csharp="Behaviours.Dialogs.DialogActionBase"):
    """Waits once. A subclass declares fields and overrides `execute`, which need not yield."""

    can_be_stubbed = True

    def execute(self, run: "ActionRun") -> Waits | None:
        """Called when the action's turn comes. As a generator, each `yield` waits for the player."""
        return iter([None])

    def cancel(self, run: "ActionRun") -> None:
        """Called at the wait at which the dialog is cancelled."""


class Talk(Action, guid="6dc1dfb3363a199408e95b54b06135b8", csharp="Behaviours.Dialogs.DialogActionTalk"):
    """One subtitle. With a clip, the clip's length replaces `duration`."""

    duration: float
    text: str
    audio_clip: AssetRef | None

    def execute(self, run: "ActionRun") -> Waits:
        duration: float | None = self.duration
        if clip := run.find(self.audio_clip):
            duration = run.length_of(clip)
            run.call("PlayVoice", clip.guid)
        run.call("ShowSubtitle", self.text, duration)
        yield
        run.call("HideSubtitles")

    def cancel(self, run: "ActionRun") -> None:
        run.call("StopVoice")


class TextRange(Struct):
    duration: float
    text: str


class TalkMultiple(
    Action, guid="c84d059254554117ba1057087badaee6", csharp="Behaviours.Dialogs.DialogActionTalkMultiple"
):
    """Several subtitles over one clip."""

    audio_clip: AssetRef | None
    entries: list[TextRange]

    def execute(self, run: "ActionRun") -> Waits:
        if clip := run.find(self.audio_clip):
            run.call("PlayVoice", clip.guid)
        for entry in self.entries:
            run.log(f"ShowSubtitle({entry.text}, {float_text(entry.duration)})")
            run.call("ShowSubtitle", entry.text, entry.duration)
            yield
            if run.cancelled:
                return
        run.call("HideSubtitles")

    def cancel(self, run: "ActionRun") -> None:
        run.call("HideSubtitles")
        run.call("StopVoice")


class Set(Action, guid="60e27811b84851b4c99bb59fbe2e321d", csharp="Behaviours.Dialogs.DialogActionSet"):
    """Sets a variable to a constant.

    Writes the constant that fits the variable's type. Any other variable, or none, is skipped silently.
    """

    var_name: str
    b_constant: bool
    i_constant: int
    f_constant: float
    s_constant: str

    def constant(self, value_type: ValueType | None) -> Any:
        """What it writes to a variable of this type, or None."""
        return getattr(self, CONSTANTS[value_type]) if value_type is not None and value_type in STORED_TYPES else None

    def execute(self, run: "ActionRun") -> None:
        if (constant := self.constant(run.component.table.types.get(self.var_name))) is not None:
            run[self.var_name] = constant


class EffectType(CSharpEnum):
    NONE = -1
    TRIGGER_ACTION = 0
    CHANGE_VALUE = 1
    CUTSCENE = 2


_EFFECT_FIELDS = {
    EffectType.TRIGGER_ACTION: "state_name",
    EffectType.CHANGE_VALUE: "var_name",
    EffectType.CUTSCENE: "cutscene",
}


class Effect(Struct):
    """`InputOptionAction`: one thing that picking a choice does."""

    type: EffectType
    var_name: str
    state_name: str
    cutscene: AssetRef | None

    def unused_fields(self) -> list[str]:
        return [name for effect_type, name in _EFFECT_FIELDS.items() if effect_type != self.type]

    def apply(self, run: "ActionRun") -> None:
        match self.type:
            case EffectType.TRIGGER_ACTION:
                run.call("TriggerAction", self.state_name)
            case EffectType.CHANGE_VALUE:
                run.component.set_bool(self.var_name, True)
            case EffectType.CUTSCENE:
                cutscene = run.find(self.cutscene)
                run.call("PlayCutscene", cutscene and cutscene.guid)


class Choice(Struct):
    """`InputOption`."""

    text: str
    actions: list[Effect]


class Input(Action, guid="4de094afa0f24e89950779b6d66ddd49", csharp="Behaviours.Dialogs.DialogAddInputAction"):
    """A question. The answer is a text, so of two choices with one text only the first can be picked."""

    prompt: str
    options: list[Choice]

    def execute(self, run: "ActionRun") -> Waits:
        run.log("[PanelSubtitles] context.ShowInputs")
        run.call("ShowInputs", self.prompt, [choice.text for choice in self.options])
        yield
        for effect in next((choice.actions for choice in self.options if choice.text == run.answer), ()):
            effect.apply(run)

    def cancel(self, run: "ActionRun") -> None:
        run.call("HideSubtitles")
        run.call("StopVoice")
