"""A dialog's run as a transcript. Verbose adds every call on the game, and the C#'s own log lines."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from pyruntime.dialog import DialogTrace, External, Turn
from pyruntime.dialog.context import ContextCall
from pyruntime.dialog.trace import DialogFrame
from pyruntime.running import Event, LogLine
from unity_bridge.structure.highlights import Beat, States
from unity_bridge.structure.narration import Narrator, input_lines
from unity_bridge.structure.wording import literal
from unity_bridge.systems.dialog.description import import_notes


class DialogNarrator(Narrator[DialogTrace]):
    def report(self) -> list[str]:
        lines = []
        for frame, events in self.trace.steps_with_events(with_unfinished=True):
            if frame:
                lines += input_lines(event.value for event in events if event.kind == "input")
                lines.append(f"step {frame.number}: {self._heading(frame)}")
                lines += [f"  {line}" for line in self._turn_lines(frame.turn, events)]
            lines += [f"{'  ' if frame else ''}{level}: {message}" for level, message in self.logged(events)]
        return lines + self.ending()

    def shows(self, line: LogLine) -> bool:
        return self.verbose or line.level != "log"

    def notes(self) -> Iterable[str]:
        return import_notes(self.model)

    def outcome(self) -> list[str]:
        return []

    def when(self, frame: DialogFrame) -> str:
        return f"Step {frame.number}"

    def beats(self, frame: DialogFrame | None, events: Sequence[Event], before: DialogFrame | None) -> Iterator[Beat]:
        """The choice of an option, and then all that its actions do. One that does nothing visible is still a beat."""
        yield from (beat._replace(states={}) for beat in super().beats(frame, events, before))  # Nothing plays yet.
        by_id, action, is_silent = self.structure.by_id, None, False
        marks: dict[str | None, str] = {}
        heading = self._heading(frame) if frame else ""
        for position, (_, kind, element, value) in enumerate(events):
            if kind == "start" and by_id[element].kind == "option":
                rivals = {
                    other: state for other, state in (_eligible(events) if heading else {}).items() if other != element
                }
                yield Beat(position, heading or by_id[element].label, rivals | marks | {element: "active"})
                marks[element], heading = "running", ""
            elif kind == "start":
                action, is_silent = element, True
                marks.pop(element, None)
            elif action:
                line = self._event_line(kind, value) or (by_id[action].text if kind == "end" and is_silent else "")
                marks[action] = "cancelled" if kind == "cancel" else marks.get(action, "active")
                if line:
                    is_silent = False
                    yield Beat(position, line, dict(marks))
            if kind == "end":
                marks[element], action = "cancelled" if marks[element] == "cancelled" else "done", None

    def end_lines(self, frame: DialogFrame, events: Sequence[Event], before: DialogFrame | None) -> list[str]:
        return [] if frame.turn.all_played else [self._heading(frame)]

    def end_states(self, frame: DialogFrame, events: Sequence[Event]) -> States:
        return _eligible(events)

    def change_lines(self, before: Mapping[str, Any], after: Mapping[str, Any], events: Sequence[Event]) -> list[str]:
        """Returns nothing, since the transcript shows a change at the action that makes it."""
        return []

    def _heading(self, frame: DialogFrame) -> str:
        turn = frame.turn
        others = ", ".join(str(index) for index in turn.eligible if index not in turn.all_played)
        if not turn.all_played:
            if frame is self.trace.unfinished:
                return "stopped before any option played"
            return f"eligible: {others}" if others else "no option is eligible"
        played = f"option{'s' if len(turn.all_played) > 1 else ''} {', '.join(map(str, turn.all_played))}"
        return f"{played} (also eligible: {others})" if others else played

    def _event_line(self, kind: str, value: Any) -> str:
        match kind:
            case "call":
                return call_text(value, self.trace.externals.get, self.verbose)
            case "answer":
                return f"> {'(no answer)' if value is None else value}"
            case "value":
                return f"{value[0]} = {literal(value[1])}"
        return "(cancelled)" if kind == "cancel" else ""

    def _turn_lines(self, turn: Turn, events: Sequence[Event]) -> Iterator[str]:
        yield from filter(
            None, (self._event_line(each.kind, each.value) for each in events if each.kind in ("call", "answer"))
        )
        if turn.cancelled:
            yield "(cancelled)"
        for name in dict.fromkeys(call[1] for call in turn.calls if call[0] == "ValueChanged"):
            yield f"{name} = {literal(turn.values[name])}"


def call_text(call: ContextCall, external: Callable[[str], External | None], verbose: bool) -> str:
    """Empty for a call that a player would not notice."""
    match call:
        case ("ShowSubtitle", text, seconds):
            return f"{literal(text)}{'' if seconds is None else f' ({literal(seconds)} s)'}"
        case ("ShowInputs", prompt, choices):
            return f"ask {literal(prompt)}: {' | '.join(choices)}"
        case ("TriggerAction", name):
            return f"trigger {name}"
        case ("PlayVoice" | "PlayCutscene" as method, guid):
            found = external(guid) if guid else None
            return f"{method.removeprefix('Play').lower()} {(found and found.path) or guid or 'none'}"
        case ("HideSubtitles" | "StopVoice" | "ValueChanged", *_) if not verbose:
            return ""
    return f"{call[0]}({', '.join(map(literal, call[1:]))})"


def _eligible(events: Sequence[Event]) -> dict[str | None, str]:
    return {event.element: "eligible" for event in events if event.kind == "eligible"}
