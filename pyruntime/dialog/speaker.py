"""One running instance of a dialog: `RuntimeDialog`, with the runner that the package leaves to the game."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from pyruntime.dialog.actions import STORED_TYPES, Action
from pyruntime.dialog.context import ActionRun, ContextCall, External, Host
from pyruntime.dialog.trace import DialogFrame, DialogTrace, Turn
from pyruntime.dotnet import NullReferenceException
from pyruntime.errors import BridgeError, did_you_mean
from pyruntime.running import AgentOptions, too_many_calls
from pyruntime.running.events import Subject
from pyruntime.vars import ValueType
from pyruntime.vars.cells import assignable
from pyruntime.vars.component import Component
from pyruntime.vars.conditions import Test
from pyruntime.vars.variables import OFFSETS, VariableTable

FindExternal = Callable[[str], External | None]
Pick = int | Literal["all"] | None


class NotEligibleError(BridgeError):
    """The option that was asked for cannot play now."""


class NotAChoiceError(BridgeError):
    """The answer that was given is none of the question's choices."""

    answer = ""


class CompiledOption(NamedTuple):
    subject: Subject
    test: Test
    actions: Sequence[Action | None]


class Speaker(Component[DialogTrace]):
    """One running instance of a dialog. `Plan.create` makes it."""

    checks_answers = False
    """Whether an answer that is not a choice is an error. Otherwise it does nothing, as in the C#."""

    def __init__(
        self,
        table: VariableTable,
        name: str,
        compiled: Sequence[CompiledOption],
        trace: DialogTrace | None,
        options: AgentOptions,
    ) -> None:
        super().__init__(table, trace, options)
        self.name, self._options = name, compiled
        self.external: FindExternal = lambda guid: None
        self.answers: deque[str | None] = deque()
        """Scripted answers, for the questions that a step has none of its own for."""
        self.notes: dict[str, None] = {}
        self._panel = self.host if isinstance(self.host, Host) else None
        self._action_runs: dict[Action, ActionRun] = {}
        self._remembering: dict[ActionRun, None] = {}
        """Those that have used their memory, which are all that a checkpoint has to look at."""
        self._progress: _Progress | None = None
        self._interrupted: tuple[list[int], _Progress] | None = None
        """The eligible options and the progress of a step that an exception ended."""

    def eligible(self) -> list[int]:
        """The options whose conditions hold."""
        slots = self.slots
        return [index for index, option in enumerate(self._options) if option.test(slots)]

    def step(
        self, *choose: str | None, option: Pick = None, play: bool = True, cancel_at_wait: int | None = None
    ) -> Turn:
        """Plays one option to its end. Raises the `DotNetException` that the C# would.

        Args:
            *choose: The answers to its questions, each as a choice's text. None dismisses a question.
            option: The index of an eligible option; by default the first. With "all", each option plays if it is
                eligible when its turn comes, as in the package's quick start.
            play: If false, the step only finds which options are eligible.
            cancel_at_wait: Cancels the dialog at this subtitle or question, counted from 0.
        """
        eligible = self.eligible()
        if option not in (None, "all", *eligible):
            raise NotEligibleError(f"option {option} is not eligible now; these are: {eligible}")
        picked: Iterable[int] = [option] if isinstance(option, int) else eligible[:1]
        if option == "all":
            picked = (index for index, each in enumerate(self._options) if each.test(self.slots))
        for index in eligible if self.emit else ():
            self._tell_of("eligible", self._options[index].subject)
        now = self._progress = _Progress(choose, cancel_at_wait)
        try:
            for index in picked if play else ():
                self._play(index, now)
                if now.cancelled:
                    break
        except Exception:
            self._interrupted = eligible, now
            raise
        finally:
            self._progress = None
        if now.scripted and not now.cancelled:
            self.notes[f"step {self.frame} had no question for the answers {list(now.scripted)}"] = None
        turn = self._end_turn(eligible, now)
        self.frame += 1
        return turn

    def record_unfinished(self, dt: float) -> None:
        self._end_turn(*self._interrupted or ([], _Progress((), None)))
        self.trace.mark_unfinished()

    def take_turn(self, choose: Sequence[str | None], play: Pick | bool, cancel_at_wait: int | None) -> None:
        """`step`, in the terms of a scenario."""
        option = None if isinstance(play, bool) else play
        self.step(*choose, option=option, play=play is not False, cancel_at_wait=cancel_at_wait)

    def saved(self) -> dict[str, Any]:
        """What `SaveRuntimeValues` stores."""
        return {key: self.slots[slot] for key, _, _, slot in self._stored()}

    def restore(self, saved: Mapping[str, Any]) -> None:
        """`LoadRuntimeValues`: takes back what `saved` gave. As in the C#, a variable that is not in it is zeroed."""
        for key, name, value_type, slot in self._stored():
            self.slots[slot] = assignable(name, value_type, saved.get(key, type(self.slots[slot])()))

    def tell(self, call: ContextCall) -> None:
        if now := self._progress:
            now.calls.append(call)
            if call[0] == "ShowInputs":
                now.question = call[1:]
            if self.emit:
                self.emit(("call", now.action, call))
            if self._panel:
                self._panel.hear(self, call)

    def _end_turn(self, eligible: list[int], now: "_Progress") -> Turn:
        turn = Turn(eligible, now.played, now.calls, now.waits, self.variables, now.answers, now.cancelled)
        if self.recording:
            frame = DialogFrame()
            frame.turn = turn
            self._record(frame, [self._options[index].subject for index in now.played], turn.values)
        return turn

    def _play(self, index: int, now: "_Progress") -> None:
        option = self._options[index]
        now.played.append(index)
        self._tell_of("start", option.subject)
        for action in option.actions:
            if action is None:
                raise NullReferenceException(f"the actions of option {index} have a null entry")
            if (run := self._action_runs.get(action)) is None:
                run = self._action_runs[action] = ActionRun(self, Subject(action.element_id, action.script.short_name))
            try:
                self._execute(action, run, now)
            finally:
                if run._memory is not None:
                    self._remembering[run] = None
            if now.cancelled:
                break
        self._tell_of("end", option.subject)

    def _execute(self, action: Action, run: ActionRun, now: "_Progress") -> None:
        run.answer, run.cancelled, now.action = None, False, run.subject
        self._tell_of("start", run.subject)
        for _ in action.execute(run) or ():
            if now.waits >= self.max_calls:
                raise too_many_calls(self.max_calls)
            question, now.question = now.question, None
            if now.waits == now.cancel_at_wait:
                run.cancelled = now.cancelled = True
                self._tell_of("cancel", run.subject)
                action.cancel(run)
            elif question:
                run.answer = self._answer(now, *question)
                now.answers.append(run.answer)
                self._tell_of("answer", run.subject, run.answer)
            now.waits += 1
        self._tell_of("end", run.subject)

    def _answer(self, now: "_Progress", prompt: str, choices: list[str]) -> str | None:
        if scripted := now.scripted or self.answers:
            answer = scripted.popleft()
        else:
            answer = self._panel.answer(prompt, choices) if self._panel else None
        if answer is not None and answer not in choices:
            hint = did_you_mean(answer, choices)
            if self.checks_answers:
                error = NotAChoiceError(f"the answer {answer!r} is not a choice; {hint}")
                error.answer = answer
                raise error
            self.notes[f"the answer {answer!r} is not a choice, so it did nothing; {hint}"] = None
        return answer

    def _tell_of(self, kind: str, subject: object, value: Any = None) -> None:
        if self.emit:
            self.emit((kind, subject, value))

    def _set(self, name: str, offset: int, value: Any) -> None:
        super()._set(name, offset, value)
        if name in self._bases:
            self.tell(("ValueChanged", name))

    def _runs(self) -> Iterable[ActionRun]:
        return self._remembering

    def _save(self) -> tuple[Hashable, Any]:
        state, memory = super()._save()
        return (state, tuple(self.answers)), memory

    def _load(self, state: Any, memory: Any) -> None:
        super()._load(state[0], memory)
        self.answers = deque(state[1])

    def _stored(self) -> Iterator[tuple[str, str, ValueType, int]]:
        """The storage key, name, type and slot of each variable that a storage keeps."""
        for name, value_type, base in self.table.listed:
            if value_type in STORED_TYPES:
                yield f"{self.name}-{name}", name, value_type, base + OFFSETS[value_type]


class _Progress:
    """A turn while it plays."""

    action: Subject | None = None
    question: ContextCall | None = None
    waits, cancelled = 0, False

    def __init__(self, scripted: Iterable[str | None], cancel_at_wait: int | None) -> None:
        self.scripted, self.cancel_at_wait = deque(scripted), cancel_at_wait
        self.played: list[int] = []
        self.calls: list[ContextCall] = []
        self.answers: list[str | None] = []
