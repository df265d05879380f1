"""Where a dialog can get to by itself: the first eligible option plays, and the game sets nothing."""

from typing import Any

from pyruntime.dialog import Dialog, Input, Plan, Set, Speaker, Talk, TalkMultiple
from pyruntime.dotnet import DotNetException
from pyruntime.errors import BridgeError
from pyruntime.running import Checkpoint
from pyruntime.running.observing import unobserved
from unity_bridge.structure.rules import analysis

_MAX_WORK = 1_000_000
_WORK_PER_TURN = 40  # A turn takes as long as testing this many options.


@analysis
class Walk:
    """Plays every answer. It knows nothing if an action is the project's own, or if there are too many states."""

    def __init__(self, dialog: Dialog) -> None:
        self.played: set[int] = set()
        self.silence: dict[str, Any] | None = None
        """The variables, the first time that no option is eligible."""
        actions = [action for option in dialog.options for action in option.actions]
        self.knows_all_actions = all(type(action) in (Talk, TalkMultiple, Set, Input) for action in actions)
        turns = _MAX_WORK // (_WORK_PER_TURN + len(dialog.options) + len(dialog.values))
        try:
            with unobserved():
                self.is_complete = self.knows_all_actions and self._explore(Plan(dialog).create(), turns)
        except (DotNetException, BridgeError):
            self.is_complete = False

    def _explore(self, speaker: Speaker, turns_left: int) -> bool:
        seen = {start := speaker.checkpoint()}
        queue: list[tuple[Checkpoint, list[str | None]]] = [(start, [])]
        for state, answers in queue:
            if len(queue) > turns_left:
                return False
            speaker.rewind(state)
            turn = speaker.step(*answers)
            speaker.log.clear()
            self.played.update(turn.all_played)
            if turn.played is None and self.silence is None:
                self.silence = turn.values
            # The questions past those answers were dismissed. Each of their choices is another way to go.
            questions = [call[2] for call in turn.calls if call[0] == "ShowInputs"]
            for number in range(len(answers), len(questions)):
                queue += [(state, [*turn.answers[:number], choice]) for choice in dict.fromkeys(questions[number])]
            if (after := speaker.checkpoint()) not in seen:
                seen.add(after)
                queue.append((after, []))
        return True
