"""Plays a dialog at the terminal: subtitles are printed, and answers are read from standard input."""

import sys
from collections.abc import Sequence
from typing import Unpack

from pyruntime.dialog import Dialog, DialogTrace, Host, Speaker
from pyruntime.dialog.context import ContextCall
from pyruntime.running import Scenario
from pyruntime.schema import MissingScripts
from unity_bridge.cli.output import print_note, print_text
from unity_bridge.runner import RunOptions, run
from unity_bridge.systems.dialog import SYSTEM
from unity_bridge.systems.dialog.narration import call_text


def play(
    dialog: Dialog, scenario: Scenario, verbose: bool, missing_scripts: MissingScripts, **options: Unpack[RunOptions]
) -> DialogTrace:
    options["host"] = _Terminal(verbose)
    trace: DialogTrace = run(dialog, scenario, missing_scripts, **options)
    narrator = SYSTEM.narrate(dialog, trace, verbose=verbose)
    lines = [f"{line.level}: {line.message}" for line in trace.log if narrator.shows(line)]
    if trace.steps and not trace.steps[-1].eligible:
        lines.append("no option is eligible")
    print_text("\n".join(lines + narrator.ending()))
    return trace


class _Terminal(Host):
    def __init__(self, verbose: bool) -> None:
        self._verbose = verbose

    def hear(self, speaker: Speaker, call: ContextCall) -> None:
        if call[0] != "ShowInputs":
            print_text(call_text(call, speaker.external, self._verbose))

    def answer(self, prompt: str, choices: Sequence[str]) -> str | None:
        print_text("\n".join([prompt, *(f"  {number}. {text}" for number, text in enumerate(choices, 1))]))
        # A choice's own text comes last, and so wins over a number or a different case.
        spellings = {text.strip().casefold(): text for text in reversed(choices)}
        spellings = {str(number): text for number, text in enumerate(choices, 1)} | spellings
        spellings |= {text: text for text in choices}
        while choices and (typed := _read_line()):
            if (answer := spellings.get(typed, spellings.get(typed.casefold()))) is not None:
                print_text(f"> {answer}")
                return answer
            print_note(f"{typed!r} is not a choice; give its number or its text, or nothing to walk away")
        print_text("> (no answer)")
        return None


def _read_line() -> str:
    if sys.stdin is None:
        return ""
    if sys.stdin.isatty():
        print_note("Type a number, or nothing to walk away:")
    return sys.stdin.buffer.readline().decode("utf-8-sig", "replace").strip()
