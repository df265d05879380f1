"""What an action sees of the game: `IDialogContext`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from pyruntime.running.events import Subject
from pyruntime.schema import AssetRef
from pyruntime.vars.component import HookRun

if TYPE_CHECKING:
    from pyruntime.dialog.speaker import Speaker

ContextCall = tuple[Any, ...]
"""A method of the C# context and its arguments: `("ShowSubtitle", "Hello.", 1.5)`. Assets are given by GUID."""


class External(NamedTuple):
    """An audio clip or a cutscene."""

    guid: str
    path: str = ""
    length: float | None = None


class Host:
    """The game's dialog panel. Subclass it to follow a dialog as it plays, and to answer."""

    def hear(self, speaker: "Speaker", call: ContextCall) -> None:
        """Called for each call on the game, such as showing a subtitle."""

    def answer(self, prompt: str, choices: Sequence[str]) -> str | None:
        """Called when no scripted answer is left. None dismisses the question."""
        return None


class ActionRun(HookRun):
    """One action in one instance."""

    __slots__ = ("answer", "cancelled", "subject")

    component: "Speaker"

    def __init__(self, component: "Speaker", subject: Subject) -> None:
        self.component, self.subject, self._memory = component, subject, None
        self.answer: str | None = None
        """After a wait that follows `ShowInputs`, the text picked."""
        self.cancelled = False

    def call(self, method: str, *arguments: Any) -> None:
        """Makes a call on the game, by the name of the C# context's method."""
        self.component.tell((method, *arguments))

    def find(self, reference: AssetRef | None) -> External | None:
        """The clip or cutscene that a field refers to. As in Unity, one that is not there is None."""
        if reference is None:
            return None
        key = reference.guid or reference.path
        found = self.component.external(key)
        if found is None:
            self.component.notes[f"the asset {key} was not found, so it played as if it were unset"] = None
        return found

    def length_of(self, clip: External) -> float | None:
        if clip.length is None:
            note = f"the length of {clip.path or clip.guid} is not known; to time its subtitle, give it in `externals`"
            self.component.notes[note] = None
        return clip.length
