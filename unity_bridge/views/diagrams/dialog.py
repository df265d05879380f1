"""A dialog has no canvas, so each option is a row: its conditions, then its actions in order."""

import textwrap
from collections.abc import Sequence

from pyruntime.dialog import Action, Dialog, Input, Option, Set, run
from pyruntime.running import LogLine, RunOptions, Scenario
from unity_bridge.views.conditions import conditions_text
from unity_bridge.views.diagrams.diagram import LINK, Box, Diagram, Wire
from unity_bridge.views.diagrams.replay import Replay
from unity_bridge.views.diagrams.rows import origin_fields, own_fields, variables_of
from unity_bridge.views.outlines.dialog import action_lines, action_name

_WIDTH, _GAP, _LETTERS, _MOST_LINES = 250, 36, 36, 12


def diagram(dialog: Dialog) -> Diagram:
    drawn = Diagram(dialog.name, "Dialog", variables_of(dialog))
    sheet = drawn.add_sheet(drawn.title, "right")
    ids = dialog.planned_file_ids()
    top = 0.0
    for index, option in enumerate(dialog.options):
        conditions = [ids.get(condition) for condition in option.conditions if condition]
        row = [drawn.add_box(sheet, _option_box(index, option), [(index, 0), *conditions])]
        for column, action in enumerate(option.actions, 1):
            row.append(drawn.add_box(sheet, _action_box(dialog, action), [(index, column), action and ids.get(action)]))
            drawn.add_wire(Wire(row[-2], row[-1], style=LINK), [(index, column)])
        for column, box in enumerate(row):
            box.place(column * (_WIDTH + _GAP), top, _WIDTH, 40 + 16 * max(len(box.lines), 1))
        top += max(box.height for box in row) + _GAP
    return drawn


def _option_box(index: int, option: Option) -> Box:
    when = conditions_text(option.conditions)
    lines = _wrapped([f"when {when}" if when else "always"])
    return Box(f"Option {index}", style="entry", shape="card", lines=lines, fields=[("when", when or "always")])


def _action_box(dialog: Dialog, action: Action | None) -> Box:
    if action is None:
        return Box("(a null entry)", style="empty", shape="card")
    kind, lines = action_name(action), action_lines(dialog, action)
    # Choices and subtitles are nested lists, which read better as worded.
    fields = [
        (key, text) for key, text in own_fields(action, Action) if key not in ("options", "entries") or action.unknown
    ]
    return Box(
        kind if action.unknown else type(action).__name__,
        kind=kind,
        style="empty" if action.unknown else {Input: "control", Set: "plain"}.get(type(action), "action"),
        shape="card",
        lines=_wrapped(lines),
        fields=[("does", "\n".join(lines)), *fields, *origin_fields(action, action)],
    )


def _wrapped(lines: Sequence[str]) -> list[str]:
    rows = []
    for line in lines:
        indent = "     " * line.startswith(" ")
        rows += textwrap.wrap(line[: _LETTERS * (_MOST_LINES + 1)], _LETTERS, subsequent_indent=indent)
    return rows if len(rows) <= _MOST_LINES else [*rows[: _MOST_LINES - 1], "…"]


def record(replay: Replay, dialog: Dialog, scenario: Scenario, options: RunOptions) -> None:
    trace = run(dialog, scenario, options)
    replay.expect_log(trace.log)
    replay.diagram.notices += trace.notes
    for number, step in enumerate(trace.steps):
        played = [] if step.played is None else [(step.played, column) for column in range(step.performed + 1)]
        replay.add(
            f"Step {number}: {'nothing plays' if step.played is None else f'option {step.played} plays'}",
            {(index, 0): "success" for index in step.eligible if index != step.played}
            | dict.fromkeys(reversed(played), "active"),
            wires=played,
            variables=step.values,
            log=[*(LogLine("log", text) for text in step.subtitles), *replay.take_log(number)],
        )
    replay.end_with(trace.error)
