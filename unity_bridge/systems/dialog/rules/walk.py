"""Where a dialog can get to by itself: the first eligible option plays, and the game sets nothing."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from pyruntime.dialog import Dialog, Host, Input, Plan, Set, Speaker, Talk, TalkMultiple
from pyruntime.dotnet import DotNetException
from pyruntime.errors import BridgeError, LimitError
from pyruntime.running.observing import unobserved
from pyruntime.vars.nodes import breadth_first
from unity_bridge.structure.exploring.choices import Choices
from unity_bridge.structure.rules import analysis

_MAX_WORK = 1_000_000
_WORK_PER_TURN = 40  # A turn takes as long as testing this many options.


@analysis
class Walk(Host):
    """Plays every series of answers. It is not complete if an action is the project's own, or if there are too many."""

    def __init__(self, dialog: Dialog) -> None:
        self.played: set[int] = set()
        self.silence: dict[str, Any] | None = None
        """The variables, the first time that no option is eligible."""
        self._answers = Choices()
        actions = [action for option in dialog.options for action in option.actions]
        self.knows_all_actions = all(type(action) in (Talk, TalkMultiple, Set, Input) for action in actions)
        self._turns_left = _MAX_WORK // (_WORK_PER_TURN + len(dialog.options) + len(dialog.values))
        self.is_complete = False
        if self.knows_all_actions:
            with suppress(DotNetException, BridgeError), unobserved():
                speaker = Plan(dialog).create(host=self)
                list(breadth_first([speaker.checkpoint()], partial(self._states_after, speaker)))
                self.is_complete = True

    def answer(self, prompt: str, choices: Sequence[str]) -> str | None:
        return self._answers.pick([None, *dict.fromkeys(choices)])

    def _states_after(self, speaker: Speaker, state: Any) -> Iterator[Any]:
        """Plays one turn from a checkpoint, once for each series of answers, and yields the checkpoint after it."""
        for _ in self._answers:
            self._turns_left -= 1
            if self._turns_left < 0:
                raise LimitError("the dialog has too many states")
            speaker.rewind(state)
            turn = speaker.step()
            speaker.log.clear()
            self.played.update(turn.all_played)
            if turn.played is None and self.silence is None:
                self.silence = turn.values
            yield speaker.checkpoint()
