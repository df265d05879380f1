"""A dialog's run as a transcript. Verbose adds every call on the game, and the C#'s own log lines."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from pyruntime.dialog import DialogTrace, External, Turn
from pyruntime.dialog.context import ContextCall
from pyruntime.dialog.trace import DialogFrame
from pyruntime.running import Event, LogLine
from unity_bridge.structure.narration import Narrator, input_lines, override
from unity_bridge.structure.wording import literal
from unity_bridge.systems.dialog.description import import_notes


class DialogNarrator(Narrator[DialogTrace]):
    unit = "step"

    @override
    def report(self) -> list[str]:
        lines = []
        for frame, events in self.trace.steps_with_events():
            if frame:
                lines += input_lines(event.value for event in events if event.kind == "input")
                lines.append(f"step {frame.number}: {_heading(frame.turn)}")
                lines += [f"  {line}" for line in self._turn_lines(frame.turn, events)]
            logged = (event.value for event in events if event.kind == "log" and self.shows(event.value))
            lines += [f"{'  ' if frame else ''}{line.level}: {line.message}" for line in logged]
        return lines + self.ending()

    @override
    def shows(self, line: LogLine) -> bool:
        return self.verbose or line.level != "log"

    @override
    def notes(self) -> Iterable[str]:
        return import_notes(self.model)

    @override
    def caption(self, frame: DialogFrame) -> str:
        return f"Step {frame.number}: {' and '.join(frame.titles) or 'nothing'} plays"

    @override
    def replay_line(self, event: Event) -> LogLine | None:
        is_subtitle = event.kind == "call" and event.value[0] == "ShowSubtitle"
        return LogLine("log", event.value[1]) if is_subtitle else super().replay_line(event)

    def _turn_lines(self, turn: Turn, events: Sequence[Event]) -> Iterator[str]:
        for _, kind, _, value in events:
            if kind == "call" and (text := call_text(value, self.trace.externals.get, self.verbose)):
                yield text
            elif kind == "answer":
                yield f"> {'(no answer)' if value is None else value}"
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


def _heading(turn: Turn) -> str:
    others = ", ".join(str(index) for index in turn.eligible if index not in turn.all_played)
    if not turn.all_played:
        return f"eligible: {others}" if others else "no option is eligible"
    played = f"option{'s' if len(turn.all_played) > 1 else ''} {', '.join(map(str, turn.all_played))}"
    return f"{played} (also eligible: {others})" if others else played
