"""Where a dialog can get to by itself: the first eligible option plays, and the game sets nothing."""

from collections.abc import Sequence
from typing import Any

from pyruntime.dialog import Dialog, Host, Input, Plan, Set, Speaker, Talk, TalkMultiple
from pyruntime.dotnet import DotNetException
from pyruntime.errors import BridgeError
from pyruntime.running.observing import unobserved
from unity_bridge.structure.exploring.choices import Choices
from unity_bridge.structure.rules import analysis

_MAX_WORK = 1_000_000
_WORK_PER_TURN = 40  # A turn takes as long as testing this many options.


@analysis
class Walk(Host):
    """Plays every answer. It knows nothing if an action is the project's own, or if there are too many states."""

    def __init__(self, dialog: Dialog) -> None:
        self.played: set[int] = set()
        self.silence: dict[str, Any] | None = None
        """The variables, the first time that no option is eligible."""
        self._answers = Choices()
        actions = [action for option in dialog.options for action in option.actions]
        self.knows_all_actions = all(type(action) in (Talk, TalkMultiple, Set, Input) for action in actions)
        turns = _MAX_WORK // (_WORK_PER_TURN + len(dialog.options) + len(dialog.values))
        try:
            with unobserved():
                self.is_complete = self.knows_all_actions and self._explore(Plan(dialog).create(host=self), turns)
        except (DotNetException, BridgeError):
            self.is_complete = False

    def answer(self, prompt: str, choices: Sequence[str]) -> str | None:
        return self._answers.pick([None, *dict.fromkeys(choices)])

    def _explore(self, speaker: Speaker, turns_left: int) -> bool:
        seen = set(queue := [speaker.checkpoint()])
        for state in queue:
            for _ in self._answers:
                if (turns_left := turns_left - 1) < 0:
                    return False
                speaker.rewind(state)
                turn = speaker.step()
                speaker.log.clear()
                self.played.update(turn.all_played)
                if turn.played is None and self.silence is None:
                    self.silence = turn.values
                if (after := speaker.checkpoint()) not in seen:
                    seen.add(after)
                    queue.append(after)
        return True
