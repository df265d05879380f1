"""Compiles a dialog once, for any number of speakers."""

from collections.abc import Iterator, Mapping
from typing import Any

from pyruntime.dialog.context import External
from pyruntime.dialog.dialog import Dialog
from pyruntime.dialog.scenario import Cue, DialogInputs
from pyruntime.dialog.speaker import BoundOption, Speaker
from pyruntime.dialog.stubs import stub_for
from pyruntime.dialog.trace import DialogTrace
from pyruntime.dotnet import DotNetException
from pyruntime.running import RunOptions, Scenario, Thrown, instance_options
from pyruntime.schema import MissingScripts, Stubs, snapshot
from pyruntime.vars.conditions import compile_conditions
from pyruntime.vars.scenario import perform
from pyruntime.vars.variables import VariableTable

MAX_UNANSWERED_STEPS = 1000


class Plan:
    """An immutable, compiled dialog. Later edits to the model do not reach it, and threads can share it."""

    def __init__(
        self, dialog: Dialog, *, missing_scripts: MissingScripts = "error", stubs: Stubs | None = None
    ) -> None:
        compiled = snapshot(dialog, stub_for, missing_scripts, stubs, None)
        self.notes = compiled.run_notes
        self._name = compiled.name
        self._failure: DotNetException | None = None
        try:
            table = self._table = VariableTable(compiled.values)
            self._options = [
                BoundOption(compile_conditions(at.conditions, table), at.actions) for at in compiled.options
            ]
        except DotNetException as thrown:
            self._failure = thrown

    def create(self, variables: Mapping[str, Any] | None = None, **options: Any) -> Speaker:
        """Raises the `DotNetException` that `CreateRuntimeDialog` throws in the C#.

        The options are `external`, `seed`, `random`, `host`, `blackboard`, `max_calls` and `listener`.
        """
        if self._failure:
            raise type(self._failure)(*self._failure.args)
        speaker = Speaker(self._table, self._name, self._options, **options)
        for name, value in (variables or {}).items():
            speaker[name] = value
        return speaker


def run(dialog: Dialog, scenario: Scenario, options: RunOptions) -> DialogTrace:
    inputs = DialogInputs(dialog, scenario)
    plan = Plan(dialog, missing_scripts=options.missing_scripts, stubs=options.stubs)
    trace, speaker = DialogTrace(), None

    def external(guid: str) -> External | None:
        if guid not in trace.externals:
            trace.externals[guid] = _find(guid, inputs, options)
        return trace.externals[guid]

    try:
        speaker = plan.create(external=external, **instance_options(scenario, options))
        trace.log, trace.draws, speaker.notes = speaker.log, speaker.random.draws, inputs.notes
        speaker.answers += inputs.answers
        perform(speaker, inputs.before_start)
        for cue in _until_it_repeats(speaker, trace) if inputs.cues is None else inputs.cues:
            perform(speaker, cue.sets)
            trace.steps.append(speaker.step(*cue.choose, play=cue.play, cancel_at_wait=cue.cancel_at_wait))
            trace.inputs.append(cue.sets)
        trace.saved = speaker.saved()
        if speaker.answers:
            inputs.notes[f"no question was left for the answers {list(speaker.answers)}"] = None
    except DotNetException as thrown:
        trace.error = Thrown.of(thrown, frame=speaker.frame if speaker else -1)
    trace.notes += [*plan.notes, *inputs.notes]
    return trace


def _find(guid: str, inputs: DialogInputs, options: RunOptions) -> External | None:
    """In the scenario, or else in the project. A recorded case lists all that there was."""
    if guid in inputs.externals or "steps" in inputs.scenario or not options.asset_path:
        return inputs.externals.get(guid)
    if path := options.asset_path(guid):
        return External(guid, path, inputs.externals[path].length if path in inputs.externals else None)
    return None


def _until_it_repeats(speaker: Speaker, trace: DialogTrace) -> Iterator[Cue]:
    """Goes on until no option is eligible, or the variables come round again with no answer given since."""
    seen: set[str] = set()
    while (state := repr(speaker.slots)) not in seen:
        if len(seen) == MAX_UNANSWERED_STEPS:
            speaker.notes[f"stopped after {MAX_UNANSWERED_STEPS:,} steps; a scenario can ask for more"] = None
            return
        seen.add(state)
        scripted = len(speaker.answers)
        yield Cue([], [])
        if len(speaker.answers) < scripted or any(answer is not None for answer in trace.steps[-1].answers):
            seen.clear()
