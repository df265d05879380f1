"""One running instance of a dialog: `RuntimeDialog`, with the runner that the package leaves to the game."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from pyruntime.dialog.actions import STORED_TYPES, Action
from pyruntime.dialog.context import ActionRun, ContextCall, External, Host
from pyruntime.dotnet import NullReferenceException, float_to_json
from pyruntime.errors import BridgeError, did_you_mean
from pyruntime.running import too_many_calls
from pyruntime.vars import ValueType
from pyruntime.vars.cells import assignable
from pyruntime.vars.component import Component
from pyruntime.vars.conditions import Test
from pyruntime.vars.variables import OFFSETS, VariableTable, values_to_json


class BoundOption(NamedTuple):
    test: Test
    actions: Sequence[Action | None]


class Step(NamedTuple):
    """One turn to speak. Options are given by index."""

    eligible: list[int]
    played: int | None
    calls: list[ContextCall]
    waits: int
    values: dict[str, Any]
    answers: list[str | None]
    """One for each question that was not cancelled. None is a dismissal."""
    performed: int
    """How many of the option's actions began: all, unless it was cancelled."""
    cancelled: bool

    @property
    def subtitles(self) -> list[str]:
        return [call[1] for call in self.calls if call[0] == "ShowSubtitle"]

    def to_dict(self) -> dict[str, Any]:
        return {
            "eligible": self.eligible,
            "played": self.played,
            "calls": [[float_to_json(item) if type(item) is float else item for item in call] for call in self.calls],
            "waits": self.waits,
            "values": values_to_json(self.values),
        }


class Speaker(Component):
    """Made by `Plan.create`."""

    def __init__(
        self,
        table: VariableTable,
        name: str,
        bound: Sequence[BoundOption],
        *,
        external: Callable[[str], External | None] = lambda guid: None,
        **options: Any,
    ) -> None:
        super().__init__(table, **options)
        self.name, self.external, self._options = name, external, bound
        self.answers: deque[str | None] = deque()
        """Scripted answers, for the questions that a step has none of its own for."""
        self.notes: dict[str, None] = {}
        self.frame = 0
        self._panel = self.host if isinstance(self.host, Host) else None
        self._onward, self.listener = self.listener, self._hear
        self._runs: dict[Action, ActionRun] = {}
        self._turn: _Turn | None = None

    def eligible(self) -> list[int]:
        """The options whose conditions hold."""
        slots = self.slots
        return [index for index, (test, _) in enumerate(self._options) if test(slots)]

    def step(
        self, *choose: str | None, option: int | None = None, play: bool = True, cancel_at_wait: int | None = None
    ) -> Step:
        """Plays the first eligible option, or another eligible one, to its end. Its questions get the answers given.

        Raises the `DotNetException` that the C# would.
        """
        eligible = self.eligible()
        if option is not None and option not in eligible:
            raise BridgeError(f"option {option} is not eligible now; these are: {eligible}")
        played = None if not (play and eligible) else eligible[0] if option is None else option
        turn = self._turn = _Turn(choose, cancel_at_wait)
        try:
            for action in () if played is None else self._options[played].actions:
                if action is None:
                    raise NullReferenceException(f"the actions of option {played} have a null entry")
                self._execute(action, turn)
                if turn.cancelled:
                    break
        finally:
            self._turn = None
        if turn.scripted and not turn.cancelled:
            self.notes[f"step {self.frame} had no question for the answers {list(turn.scripted)}"] = None
        self.frame += 1
        return Step(
            eligible, played, turn.calls, turn.waits, self.variables, turn.answers, turn.performed, turn.cancelled
        )

    def saved(self) -> dict[str, Any]:
        """What `SaveRuntimeValues` stores."""
        return {key: self.slots[slot] for key, _, _, slot in self._stored()}

    def restore(self, saved: Mapping[str, Any]) -> None:
        """`LoadRuntimeValues`. As in the C#, a variable that is not stored loses its starting value."""
        for key, name, value_type, slot in self._stored():
            self.slots[slot] = assignable(name, value_type, saved.get(key, type(self.slots[slot])()))

    def tell(self, call: ContextCall) -> None:
        if turn := self._turn:
            turn.calls.append(call)
            if call[0] == "ShowInputs":
                turn.question = call[1:]
            if self._panel:
                self._panel.hear(self, call)

    def _execute(self, action: Action, turn: "_Turn") -> None:
        run = self._runs.get(action) or self._runs.setdefault(action, ActionRun(self))
        run.answer, run.cancelled = None, False
        turn.performed += 1
        for _ in action.execute(run) or ():
            if turn.waits >= self.max_calls:
                raise too_many_calls(self.max_calls)
            question, turn.question = turn.question, None
            if turn.waits == turn.cancel_at_wait:
                run.cancelled = turn.cancelled = True
                action.cancel(run)
            elif question:
                run.answer = self._answer(turn, *question)
                turn.answers.append(run.answer)
            turn.waits += 1

    def _answer(self, turn: "_Turn", prompt: str, choices: list[str]) -> str | None:
        if scripted := turn.scripted or self.answers:
            answer = scripted.popleft()
        else:
            answer = self._panel.answer(prompt, choices) if self._panel else None
        if answer is not None and answer not in choices:
            self.notes[f"the answer {answer!r} is not a choice, so it did nothing; {did_you_mean(answer, choices)}"] = (
                None
            )
        return answer

    def _stored(self) -> Iterator[tuple[str, str, ValueType, int]]:
        """The storage key, name, type and slot of each variable that a storage keeps."""
        for name, value_type, base in self.table.listed:
            if value_type in STORED_TYPES:
                yield f"{self.name}-{name}", name, value_type, base + OFFSETS[value_type]

    def _hear(self, kind: str, name: str) -> None:
        self.tell(("ValueChanged", name))
        if self._onward:
            self._onward(kind, name)

    def __repr__(self) -> str:
        return f"<Speaker {self.name!r}, {self.variables}>"


class _Turn:
    """A step while it plays."""

    def __init__(self, scripted: Iterable[str | None], cancel_at_wait: int | None) -> None:
        self.scripted, self.cancel_at_wait = deque(scripted), cancel_at_wait
        self.calls: list[ContextCall] = []
        self.answers: list[str | None] = []
        self.question: ContextCall | None = None
        self.waits, self.performed, self.cancelled = 0, 0, False
