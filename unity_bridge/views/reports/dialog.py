"""A dialog's run as a transcript. Verbose adds every call on the game, and the C#'s own log lines."""

from collections.abc import Callable, Iterator

from pyruntime.dialog import Dialog, DialogTrace, External, Step
from pyruntime.dialog.context import ContextCall
from unity_bridge.structure.wording import literal
from unity_bridge.views.outlines.dialog import import_notes
from unity_bridge.views.timeline import call_lines, ending, log_lines


def report(dialog: Dialog, trace: DialogTrace, verbose: bool) -> list[str]:
    logged = log_lines(line for line in trace.log if verbose or line.level != "log")
    lines = []
    for number, (step, inputs) in enumerate(zip(trace.steps, trace.inputs, strict=True)):
        lines += [*call_lines(inputs), f"step {number}: {_heading(step)}"]
        lines += [f"  {line}" for line in (*_step_lines(step, trace, verbose), *logged.pop(number, []))]
    return lines + [line for thrown_in in logged.values() for line in thrown_in] + closing(dialog, trace)


def closing(dialog: Dialog, trace: DialogTrace) -> list[str]:
    return ending(trace.error, trace.variables, [*trace.notes, *import_notes(dialog)], "step")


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


def _heading(step: Step) -> str:
    others = ", ".join(str(index) for index in step.eligible if index != step.played)
    if step.played is None:
        return f"eligible: {others}" if others else "no option is eligible"
    return f"option {step.played}" + (f" (also eligible: {others})" if others else "")


def _step_lines(step: Step, trace: DialogTrace, verbose: bool) -> Iterator[str]:
    answers = iter(step.answers)
    for call in step.calls:
        if text := call_text(call, trace.externals.get, verbose):
            yield text
        if call[0] == "ShowInputs":
            yield f"> {'(no answer)' if (answer := next(answers, None)) is None else answer}"
    if step.cancelled:
        yield "(cancelled)"
    for name in dict.fromkeys(call[1] for call in step.calls if call[0] == "ValueChanged"):
        yield f"{name} = {literal(step.values[name])}"
